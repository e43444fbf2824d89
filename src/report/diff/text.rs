//! A diff as a person reads it.

use super::changes::Verb;
use super::{Change, Diff, Shift};
use crate::report::odds::GUESSED;
use crate::report::odds::columns::{Column, Layout};
use crate::report::odds::figures::{mean, percent, share, short_fraction};
use crate::report::odds::fold::fold;
use crate::report::plain;
use crate::report::style::{BAD, FAINT, GOOD, MARKED, PLAIN, STRONG, paint};
use anstyle::Style;
use dashu_ratio::RBig;

const SIDES: [&str; 2] = ["before", "after"];

impl Diff {
    pub fn text(&self, width: usize) -> String {
        let mut parts: Vec<String> = self.changes.iter().map(|it| change(it, width)).collect();
        if parts.is_empty() {
            parts.push(wrapped(PLAIN, "", "no rule is added, changed or removed", width));
        }
        parts.extend(self.shifts.iter().map(|it| shift(it, width)));
        parts.join("\n")
    }
}

fn change(change: &Change, width: usize) -> String {
    let verb = match change.change {
        Verb::Added => "added",
        Verb::Changed => "changed",
        Verb::Removed => "removed",
    };
    let mut text = wrapped(STRONG, "", &format!("{verb} {} {}", change.kind, change.name), width);
    for row in &change.rows {
        text.extend(row.before.iter().map(|row| wrapped(BAD, "  - ", row, width)));
        text.extend(row.after.iter().map(|row| wrapped(GOOD, "  + ", row, width)));
    }
    text
}

fn shift(shift: &Shift, width: usize) -> String {
    let mut text = wrapped(STRONG, "", &format!("odds {}", shift.line), width);
    let odds = shift.odds();
    if odds.iter().any(Option::is_some) {
        text += &side_by_side(shift, width);
    }
    let known = || SIDES.iter().zip(odds).filter_map(|(side, odds)| Some((side, odds?)));
    let means =
        known().filter_map(|(side, odds)| Some(format!("{} {side}", mean(odds.mean.as_ref()?))));
    let means: Vec<String> = means.collect();
    let mut notes =
        Vec::from_iter((!means.is_empty()).then(|| format!("mean {}", means.join(", "))));
    for (side, odds) in known().filter(|(_, odds)| !odds.unresolved.is_zero()) {
        notes.push(format!("unresolved {side}: {}", percent(share(&odds.unresolved), 2)));
    }
    for (side, found) in SIDES.iter().zip(&shift.sides) {
        let fault = found.as_ref().and_then(|found| found.as_ref().err()?.first_error());
        notes.extend(fault.map(|fault| format!("no odds {side}: {}", fault.message)));
    }
    notes.extend(known().any(|(_, odds)| odds.guessed).then(|| GUESSED.to_owned()));
    notes.extend(
        (known().count() == 2 && shift.is_even()).then(|| "these odds do not change".to_owned()),
    );
    text + &notes.iter().map(|note| wrapped(MARKED, "", note, width)).collect::<String>()
}

fn side_by_side(shift: &Shift, width: usize) -> String {
    let (outcomes, odds) = (shift.outcomes(), shift.odds());
    let shares = outcomes.iter().map(|(it, [old, new])| (*it, share(old).max(share(new))));
    let folds = fold(&shares.collect::<Vec<_>>(), odds.iter().flatten().all(|it| it.is_ordered));
    let [old, new] = [0, 1].map(|side| -> Vec<RBig> {
        let sum = |members: &[usize]| {
            members.iter().fold(RBig::ZERO, |sum, at| sum + &outcomes[*at].1[side])
        };
        folds.iter().map(|fold| sum(&fold.members)).collect()
    });
    let mut columns = Vec::new();
    for (side, chances) in [&old, &new].into_iter().enumerate().filter(|it| odds[it.0].is_some()) {
        let cells = chances.iter().map(|chance| percent(share(chance), 2)).collect();
        columns.push(Column { heading: SIDES[side], style: PLAIN, cells, is_optional: false });
        let fraction = |chance: &RBig| short_fraction(chance).filter(|_| !chance.is_int());
        let cells = chances.iter().map(|chance| fraction(chance).unwrap_or_default()).collect();
        columns.push(Column { heading: "", style: FAINT, cells, is_optional: true });
    }
    if odds.iter().all(Option::is_some) {
        let cells = old.iter().zip(&new).map(|(old, new)| match new.cmp(old) {
            std::cmp::Ordering::Less => format!("-{}", percent(share(&(old - new)), 2)),
            std::cmp::Ordering::Equal => String::new(),
            std::cmp::Ordering::Greater => format!("+{}", percent(share(&(new - old)), 2)),
        });
        columns.push(Column {
            heading: "change",
            style: STRONG,
            cells: cells.collect(),
            is_optional: true,
        });
    }
    Layout::new(&folds, columns, width, 0).draw(|_| String::new())
}

fn wrapped(style: Style, mark: &str, text: &str, width: usize) -> String {
    let indent = if mark.is_empty() { "" } else { "      " };
    let options = textwrap::Options::new(width).initial_indent(mark).subsequent_indent(indent);
    textwrap::wrap(&plain(text), options)
        .into_iter()
        .map(|line| paint(style, line) + "\n")
        .collect()
}
