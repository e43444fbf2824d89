//! Names, formulas and descriptions, as a rulebook would print them.

use maud::{Markup, html};

/// `morale_factors` as "Morale factors".
pub(super) fn heading(name: &str) -> String {
    let spaced = name.replace(['_', '-'], " ");
    let mut letters = spaced.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `2d6 + guts_factors(unit) - unit.pins` as "2d6 + guts factors − unit’s pins".
pub(super) fn formula(source: &str) -> String {
    if source.contains(['"', '“']) {
        let inner = source.strip_prefix(['"', '“']).and_then(|it| it.strip_suffix(['"', '”']));
        return inner.filter(|inner| !inner.contains('"')).unwrap_or(source).to_owned();
    }
    let (mut text, mut rest) = (String::new(), source);
    while let Some(letter) = rest.chars().next() {
        let word = text.rsplit(|it: char| !is_in_name(it)).next().unwrap_or_default();
        let follows_name = word.starts_with(char::is_alphabetic);
        // A name of several words says enough without the names that it is handed.
        let handed = rest.strip_prefix('(').filter(|_| follows_name && word.contains('_'));
        let handed = handed.and_then(|inner| {
            inner
                .trim_start_matches(|it| is_in_name(it) || it == ',' || it == ' ')
                .strip_prefix(')')
        });
        match handed {
            None if letter == '.' && follows_name => text.push_str("’s "),
            None => text.push(letter),
            Some(_) => {}
        }
        rest = handed.unwrap_or(&rest[letter.len_utf8()..]);
    }
    let signs =
        [("_", " "), ("*", "×"), (">=", "≥"), ("<=", "≤"), ("!=", "≠"), ("==", "="), ("-", "−")];
    signs.iter().fold(text, |text, (typed, printed)| text.replace(typed, printed))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A row's key or a column's heading, with the dashes of print.
pub(super) fn key(label: &str) -> String {
    if label.contains(['"', '“']) {
        return label.replace(['"', '“', '”'], "");
    }
    if label == "else" {
        return "other".to_owned();
    }
    let mut previous = ' ';
    let dashed =
        label.chars().map(|letter| match (std::mem::replace(&mut previous, letter), letter) {
            ('0'..='9', '-') => '–',
            (_, '-') => '−',
            _ => letter,
        });
    dashed.collect::<String>().replace("<=", "≤").replace(">=", "≥")
}

/// A description, with what is between backticks set as something to type.
pub(super) fn described(text: &str) -> Markup {
    html! {
        @for (position, part) in text.split('`').enumerate() {
            @if position % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_read_as_print() {
        assert_eq!(
            formula("2d6 + guts_factors(unit) - unit.pins"),
            "2d6 + guts factors − unit’s pins"
        );
        assert_eq!(formula("max(a, b) * 0.5 >= d(n)"), "max(a, b) × 0.5 ≥ d(n)");
        assert_eq!(formula("\"{n} hits - no_more\""), "{n} hits - no_more");
    }

    #[test]
    fn a_range_and_a_minus_get_their_own_dashes() {
        assert_eq!([key("2-5"), key("-7 to -1"), key("\"a-b\"")], ["2–5", "−7 to −1", "a-b"]);
    }
}
