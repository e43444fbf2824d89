//! The cases of a question, side by side.

mod grid;
mod notes;
mod ranges;
pub(super) mod rows;
mod sweep;
mod table;

use super::labels::value_label;
use super::odds::{bar, bare_odds, interval_text, odds};
use super::{Look, Styled, paint};
use crate::diagnostic::Faults;
use crate::odds::Outcome;
use crate::plain::plain;
use crate::report::figures::{percent, short_fraction};
use crate::value::Datum;
use crate::view::{Answer, CaseAnswer, CaseLayout, CaseOdds, Distribution, StudyAnswer};
use rows::{Column, Rows};

pub(crate) fn answer(answer: &Answer, width: usize) -> Styled {
    let body = match &answer.layout {
        CaseLayout::One => return one(answer, width),
        CaseLayout::Flags => flags(answer, width),
        CaseLayout::Table { headings, shares } => table::table(answer, headings, shares, width),
        CaseLayout::Numbers => ranges::numbers(answer, width),
        CaseLayout::Grid { figure, rows, columns, cells } => {
            grid::Grids { answer, figure: *figure, rows, columns }.draw(cells, width)
        }
    };
    body + notes::of_cases(answer, width)
}

/// Its title, and what it asks.
pub(crate) fn study_heading(study: &StudyAnswer, width: usize) -> Styled {
    let mut text = paint(Look::Strong, &study.title).wrapped(width, "", "");
    if let Some(description) = &study.description {
        text += Styled::from(description.replace('\n', " ")).wrapped(width, "", "");
    }
    let has_titles =
        study.answer.as_ref().is_ok_and(|it| it.lines.len() > 1 && !it.names.is_empty());
    text + paint(Look::Faint, one_line(&study.question)).wrapped(width, "", "  ")
        + if has_titles { "\n" } else { "" }
}

/// Each outcome of each case, after the case's line and values, with tabs between.
pub(crate) fn bare_answer(answer: &Answer) -> String {
    let mut text = String::new();
    for case in &answer.cases {
        let values = case.values.iter().map(value_label);
        let keys = [one_line(&answer.lines[case.line])].into_iter().chain(values);
        let keys: String = keys.filter(|_| !answer.is_plain()).map(|key| key + "\t").collect();
        let rows = case.odds.as_ref().map(|odds| bare_odds(&odds.distribution));
        text.extend(rows.iter().flat_map(|rows| rows.lines()).map(|row| format!("{keys}{row}\n")));
    }
    text
}

/// Such as "`d6 + n` with n = 2", or nothing for the only case of a plain line.
pub(crate) fn case_name(answer: &Answer, case: &CaseAnswer) -> String {
    name_of(&answer.lines, &answer.names, case.line, &case.values)
}

pub(super) fn name_of(lines: &[String], names: &[String], line: usize, values: &[Datum]) -> String {
    let line = (lines.len() > 1).then(|| one_line(&lines[line]));
    let values = names.iter().zip(values).map(|(name, it)| format!("{name} = {}", value_label(it)));
    let values = Some(Vec::from_iter(values).join(", ")).filter(|values| !values.is_empty());
    Vec::from_iter(line.into_iter().chain(values)).join(" for ")
}

fn one(answer: &Answer, width: usize) -> Styled {
    let Some(case) = answer.cases.first() else { return Styled::default() };
    let mut text = Styled::default();
    if !answer.is_plain() {
        text += paint(Look::Strong, case_name(answer, case)).wrapped(width, "", "");
    }
    let Some(found) = &case.odds else { return text };
    text + odds(&found.distribution, width) + notes::of_one(answer, case, found, width)
}

fn flags(answer: &Answer, width: usize) -> Styled {
    const LONGEST_BAR: usize = 40;
    let chance = |odds: &CaseOdds| odds.figures.chance.unwrap_or(0.0);
    let mut columns = vec![Column::of_cases(answer, "chance", |odds| percent(chance(odds), 2))];
    if answer.odds().all(|odds| odds.trials().is_some()) {
        let cell = |odds: &CaseOdds| match &odds.distribution {
            Distribution::Simulated { counts, .. } => interval_text(chance(odds), counts.trials),
            Distribution::Exact(_) => String::new(),
        };
        columns.push(Column::of_cases(answer, "95% interval", cell).optional());
    } else if 2 * answer.odds().filter_map(exact_chance).count() > answer.cases.len() {
        let cell = |odds: &CaseOdds| exact_chance(odds).unwrap_or_default();
        columns.push(Column::of_cases(answer, "exact", cell).optional());
    }
    columns.extend(Column::stopped(answer).into_iter().chain(Column::given(answer)));
    Rows::of(answer).draw(columns, width, |row, room| {
        let chance = answer.cases[row].odds.as_ref().map_or(0.0, chance);
        bar(chance * room.min(LONGEST_BAR) as f64)
    })
}

/// The chance of `true`, if it is a short fraction.
fn exact_chance(odds: &CaseOdds) -> Option<String> {
    let Distribution::Exact(odds) = &odds.distribution else { return None };
    match odds.outcomes.iter().find(|(it, _)| *it == Outcome::Value(Datum::Flag(true))) {
        Some((_, chance)) => short_fraction(&chance.to_big()),
        None => odds.unresolved.is_zero().then(|| "0".to_owned()),
    }
}

/// What stands in a row whose case failed.
pub(super) fn failure(faults: &Faults) -> Option<(Look, String)> {
    Some((Look::Bad, format!("no odds: {}", faults.first_error()?.message)))
}

/// What was written over several lines, as it would be typed on one.
pub(super) fn one_line(text: &str) -> String {
    plain(&crate::syntax::on_one_line(text)).into_owned()
}
