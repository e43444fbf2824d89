//! Small pieces of English that messages share.

use std::borrow::Cow;
use std::fmt::Display;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// In Unicode's composed form (NFC), so that an accent is the same however it was typed.
pub(crate) fn composed(text: &str) -> String {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return text.to_owned();
    }
    crate::small_core::leave_to_full_core();
    text.nfc().collect()
}

/// The key under which a name is found in any letter case.
pub(crate) fn lower_case(name: &str) -> Cow<'_, str> {
    match name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        true => name.into(),
        false if name.is_ascii() => name.to_ascii_lowercase().into(),
        false => name.to_lowercase().into(),
    }
}

/// `charge_home` as "Charge home".
pub(crate) fn readable(name: &str) -> String {
    capitalised(name.replace('_', " ").trim())
}

/// With one space between its words, and none around them.
pub(crate) fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub(crate) fn without_quotes(text: &str) -> String {
    text.replace(['"', '“', '”'], "")
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `FallsBack` as "Falls Back", and `MoveAndFire` as "Move and Fire". Dice such as `dF` stay whole.
pub(crate) fn words(source: &str) -> String {
    let (mut text, mut in_capitalised, mut previous) = (String::new(), false, ' ');
    for (at, mut letter) in source.char_indices() {
        if !is_in_name(previous) {
            in_capitalised = letter.is_uppercase();
        } else if in_capitalised && previous.is_lowercase() && letter.is_uppercase() {
            text.push(' ');
            let joins = |word| {
                source[at..]
                    .strip_prefix(word)
                    .is_some_and(|rest| rest.starts_with(char::is_uppercase))
            };
            if ["And", "Or", "Of", "The", "To"].into_iter().any(joins) {
                letter.make_ascii_lowercase();
            }
        }
        text.push(if letter == '_' { ' ' } else { letter });
        previous = letter;
    }
    text
}

pub(crate) fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether two names differ at most in letter case.
pub(crate) fn same_but_case(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    let (a, b) = (a.chars(), b.chars());
    a.flat_map(char::to_lowercase).eq(b.flat_map(char::to_lowercase))
}

/// The position of `name` by its exact spelling, or else of the only name that differs in case.
pub(crate) fn find_name<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<usize> {
    let (mut alike, mut matches) = (None, 0);
    for (position, candidate) in names.enumerate() {
        if candidate == name {
            return Some(position);
        }
        if same_but_case(candidate, name) {
            (alike, matches) = (Some(position), matches + 1);
        }
    }
    alike.filter(|_| matches == 1)
}

/// Whether `name` starts with `prefix`, in any case of letters.
pub(crate) fn has_prefix(name: &str, prefix: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    prefix.chars().flat_map(char::to_lowercase).all(|letter| letters.next() == Some(letter))
}

/// The position of the only name that starts with `prefix`. It may be there several times.
pub(crate) fn only_with_prefix<'a>(
    prefix: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<usize> {
    let mut fitting = names.enumerate().filter(|(_, name)| has_prefix(name, prefix));
    let (position, first) = fitting.next()?;
    fitting.all(|(_, other)| other == first).then_some(position)
}

/// "did you mean `x`?", if one of `names` is a likely spelling of `name`.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    likely_name(name, names).map(ask_if_meant)
}

/// How every help that offers a spelling begins.
pub(crate) const DID_YOU_MEAN: &str = "did you mean";

pub(crate) fn ask_if_meant(name: &str) -> String {
    format!("{DID_YOU_MEAN} `{name}`?")
}

/// The one of `names` that is the likeliest spelling of `name`, if any is likely.
pub(crate) fn likely_name<'a>(
    name: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST: usize = 64;
    const MOST_TRIED: usize = 2_000;
    if name.len() > LONGEST {
        return None;
    }
    let wanted = name.to_lowercase();
    let slips = wanted.chars().count().div_ceil(3).min(3);
    names
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= 2 * slips)
        .take(MOST_TRIED)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= slips && 2 * *distance < wanted.chars().count())
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "a, b and c", or with `or`. A long list is cut short.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    const MOST: usize = 20;
    let mut rest = items.into_iter();
    let mut shown: Vec<String> = rest.by_ref().take(MOST).map(|item| item.to_string()).collect();
    match rest.count() {
        0 => {}
        more => shown.push(format!("{} more", grouped(more))),
    }
    match shown.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => shown.concat(),
    }
}

/// [`listed`], for names as they are typed.
pub(crate) fn listed_names<T: Display>(names: impl IntoIterator<Item = T>, last: &str) -> String {
    listed(names.into_iter().map(|name| std::fmt::from_fn(move |f| write!(f, "`{name}`"))), last)
}

/// As text is written in a rules file.
pub(crate) fn quoted(text: &str) -> String {
    let escaped =
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "\\{").replace('\n', "\\n");
    format!("\"{escaped}\"")
}

/// "1 row" or "3 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A count with commas between its thousands.
pub(crate) fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}
