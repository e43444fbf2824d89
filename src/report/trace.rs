//! What happened in a line, as a player reads it.

use super::json::fate;
use super::plain;
use super::style::{ACCENT, FAINT, MARKED, STRONG, paint};
use crate::run::{By, Column, Event, Fate};
use crate::session::Played;
use crate::syntax::Origin;
use crate::value::Datum;
use crate::wording::{counted, grouped};
use dashu_ratio::RBig;
use indexmap::{IndexMap, IndexSet};
use textwrap::core::display_width;

/// The trace, indented and wrapped. Each line has its line end.
pub(crate) fn text(events: &[Event], width: usize) -> String {
    lines(events, width).iter().map(|line| wrapped(line, width)).collect()
}

/// What was declared or taken for a prefix, the trace after its first `shown` events, and the value.
pub(crate) fn played(played: &Played, shown: usize, width: usize) -> String {
    let taken = played.expansions.iter().map(|(prefix, name)| format!("{prefix} = {name}"));
    let declared = played.declared.iter().map(|name| format!("declared {name}"));
    let lead = taken.chain(declared).collect::<Vec<_>>().join(", ");
    let lead = if lead.is_empty() { lead } else { wrapped(&paint(FAINT, lead), width) };
    let result = result(played).map(|result| result + "\n").unwrap_or_default();
    lead + &text(played.events.get(shown..).unwrap_or_default(), width) + &result
}

/// The value, with a pool's items if they have not been seen.
pub(crate) fn result(played: &Played) -> Option<String> {
    let items = played.items.as_ref().map(|items| paint(FAINT, format!(" ({items})")));
    Some(paint(STRONG, value(played.value.as_ref()?)) + &items.unwrap_or_default())
}

/// A value on its own, where an empty list must still be seen.
pub(crate) fn value(datum: &Datum) -> String {
    match datum {
        Datum::List(items) if items.is_empty() => datum.bracketed(),
        _ => datum.to_string(),
    }
}

/// One line for each thing that happened, not yet wrapped. `width` only bounds the modifiers' column.
pub(crate) fn lines(events: &[Event], width: usize) -> Vec<String> {
    let subjects: IndexSet<&String> = (events.iter())
        .filter_map(|event| match event {
            Event::Modifier { subject, .. } => subject.as_ref(),
            _ => None,
        })
        .collect();
    let modifiers: Vec<_> =
        events.iter().map(|event| modifier(event, subjects.len() > 1)).collect();
    let widest = |part: fn(&[String; 3]) -> &String, most: usize| {
        let widths = modifiers.iter().flatten().map(|parts| display_width(part(parts)));
        widths.filter(|width| *width <= most).max().unwrap_or(0)
    };
    let amounts = widest(|parts| &parts[1], width);
    let reasons = widest(|parts| &parts[0], width.saturating_sub(amounts + 4));
    let aligned = |[reason, amount, marks]: &[String; 3]| {
        let gap = (reasons + amounts).saturating_sub(display_width(reason) + display_width(amount));
        format!("{reason}  {}{amount}{marks}", " ".repeat(gap))
    };
    let lines = events.iter().zip(&modifiers);
    lines
        .filter_map(|(event, modifier)| modifier.as_ref().map(aligned).or_else(|| line(event)))
        .chain(origins(events))
        .collect()
}

fn wrapped(line: &str, width: usize) -> String {
    let options = textwrap::Options::new(width.max(20))
        .initial_indent("  ")
        .subsequent_indent("    ")
        .break_words(false)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(line, options) + "\n"
}

/// Its reason, its amount and its marks.
fn modifier(event: &Event, names_subject: bool) -> Option<[String; 3]> {
    let Event::Modifier { reason, amount, multiplies, subject, origin, .. } = event else {
        return None;
    };
    let whose = subject.as_ref().filter(|_| names_subject).map(|name| format!("{name}: "));
    let sign = match amount {
        _ if *multiplies => "×",
        Datum::Number(number) if *number >= RBig::ZERO => "+",
        _ => "",
    };
    let reason = plain(&(whose.unwrap_or_default() + reason)).into_owned();
    Some([reason, format!("{sign}{amount}"), marks(origin)])
}

fn line(event: &Event) -> Option<String> {
    let said = |text: String| plain(&text).into_owned();
    Some(match event {
        Event::Roll { dice, faces, unshown, total, against, is_reroll, by } => {
            let against = against.iter().map(|(name, figure)| format!("{name} {figure}, "));
            let again = if *is_reroll { "reroll " } else { "" };
            said(format!("{}{again}{dice}: ", against.collect::<String>()))
                + &thrown(faces, *unshown, total.as_ref())
                + &own(*by, "your roll")
        }
        Event::Row { table, key, row, column, note, origin } => {
            let column = column.as_ref().map(column_used).unwrap_or_default();
            said(format!("{table}: row {}{column}", taken(row, key)))
                + &marks(origin)
                + &noted(note)
        }
        Event::Card { deck, verb, card, note, left, by, origin } => {
            said(format!("{deck}: {verb} "))
                + &paint(ACCENT, card)
                + &own(*by, "your card")
                + &format!(", {} left", grouped(*left as usize))
                + &marks(origin)
                + &noted(note)
        }
        Event::Shuffle { deck, cards } => {
            said(format!("{deck}: shuffled, {}", counted(*cards as usize, "card")))
        }
        Event::Decision { question, answer, by } => {
            let how = if *by == By::Chance { " (chosen at random)" } else { "" };
            said(format!("{question} ")) + &paint(ACCENT, answer) + how
        }
        Event::Shift { from, steps, to } => {
            let steps = steps.to_string();
            let way =
                steps.strip_prefix('-').map_or(format!("up {steps}"), |n| format!("down {n}"));
            said(format!("{from} {way} → {to}"))
        }
        Event::Change { what, from, to, wanted } => {
            let stop = wanted.as_ref().map(|wanted| format!(" (stops there, short of {wanted})"));
            let (from, to) = (from.bracketed(), to.bracketed());
            said(format!("{what}: {from} → {to}{}", stop.unwrap_or_default()))
        }
        Event::Say(text) => paint(STRONG, text),
        Event::Added { id, name } => said(format!("{name} joins the game as `{id}`")),
        Event::UnusedClaim { factor, target } => {
            let target = target.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
            paint(MARKED, format!("`{factor}`{target} was claimed, but not used"))
        }
        Event::More(count) => paint(FAINT, format!("… and {} more", grouped(*count))),
        Event::Modifier { .. } | Event::Origin { .. } => return None,
    })
}

/// Such as "5, 4, (1 dropped), 3 = 12".
fn thrown(faces: &[(Datum, Fate)], unshown: usize, total: Option<&Datum>) -> String {
    let face = |(face, its): &(Datum, Fate)| match its {
        Fate::Kept => paint(ACCENT, face),
        Fate::Exploded => paint(ACCENT, format!("{face}!")),
        Fate::Dropped | Fate::Rerolled => paint(FAINT, format!("({face} {})", fate(*its))),
    };
    let more = (unshown > 0).then(|| format!("and {} more", grouped(unshown)));
    let shown = faces.iter().map(face).chain(more).collect::<Vec<_>>().join(", ");
    match (faces, total) {
        ([], Some(total)) => paint(ACCENT, total),
        ([(only, _)], Some(total)) if only == total => shown,
        (_, Some(total)) => format!("{shown} = {}", paint(ACCENT, total)),
        (_, None) => shown,
    }
}

/// A row's key or a column's heading, and what was looked up if that reads differently.
fn taken(label: &str, key: &Datum) -> String {
    let is_same = label == key.to_string() || label == key.spelling();
    if is_same { label.to_owned() } else { format!("{label} (for {key})") }
}

fn column_used(Column { key, heading, shifted_from }: &Column) -> String {
    match shifted_from {
        Some(from) => format!(", column {} shifted to {heading}", taken(from, key)),
        None => format!(", column {}", taken(heading, key)),
    }
}

fn own(by: By, what: &str) -> String {
    if by == By::Player { format!(" ({what})") } else { String::new() }
}

fn noted(note: &Option<String>) -> String {
    note.as_ref().map(|note| format!(" — {}", plain(note))).unwrap_or_default()
}

fn labels(origin: &Origin) -> impl Iterator<Item = String> {
    let house = origin
        .house
        .as_ref()
        .map(|path| format!("house rule {}", path.rsplit('/').next().unwrap_or(path)));
    house.into_iter().chain(origin.assumed.as_ref().map(|_| "assumed".to_owned()))
}

fn marks(origin: &Origin) -> String {
    labels(origin).map(|label| format!(" {}", paint(MARKED, format!("[{label}]")))).collect()
}

/// One line for all the assumed and changed declarations that were used.
fn origins(events: &[Event]) -> Option<String> {
    let mut names: IndexMap<String, IndexSet<&str>> = IndexMap::new();
    for event in events {
        if let Event::Origin { name, origin } = event {
            labels(origin).for_each(|label| _ = names.entry(label).or_default().insert(name));
        }
    }
    let groups = names.into_iter().map(|(label, names)| {
        paint(MARKED, format!("[{label}: {}]", Vec::from_iter(names).join(", ")))
    });
    Some(groups.collect::<Vec<_>>().join(" ")).filter(|line| !line.is_empty())
}
