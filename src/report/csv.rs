//! Every outcome, for spreadsheets.

use crate::diagnostic::Faults;
use crate::json::Json;
use crate::odds::{Outcome, Reduced};
use crate::plain::plain;
use crate::value::Datum;
use crate::view::{Answer, Distribution, Grid, StudyAnswer, interval};
use csv::{Terminator, WriterBuilder};
use dashu_ratio::RBig;
use indexmap::IndexSet;

const EXACT: &[&str] = &["value", "chance", "p", "stopped"];
const SIMULATED: &[&str] = &["value", "count", "p", "low", "high", "stopped"];

/// Stands before text that a spreadsheet would take for something else. No cell has a tab of its own.
const GUARD: char = '\t';

pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub fn of_answer(answer: &Answer) -> Table {
        table(&[(None, Ok(answer))])
    }

    /// With a column for every name in any of them.
    pub fn of_studies(studies: &[StudyAnswer]) -> Table {
        table(&Vec::from_iter(studies.iter().map(|it| (Some(&*it.title), it.answer.as_ref()))))
    }

    pub fn of_grid(grid: &Grid) -> Table {
        let cell =
            |text: &String| if text.parse::<i64>().is_ok() { text.clone() } else { guarded(text) };
        let rows = [&grid.heading].into_iter().chain(grid.rows.iter().map(|row| &row.cells));
        Table(rows.map(|row| row.iter().map(cell).collect()).collect())
    }

    /// Each guard is a `'`.
    pub fn for_programs(&self) -> String {
        self.written(&WriterBuilder::new()).replace(GUARD, "'")
    }

    /// Excel takes a file for UTF-8 only by its byte order mark. It shows a `'`, but not a tab.
    pub fn for_spreadsheets(&self) -> String {
        let mut style = WriterBuilder::new();
        // A cell that holds the comment character is put in quotes, which keep its tab from being trimmed.
        style.terminator(Terminator::CRLF).comment(Some(GUARD as u8));
        format!("\u{feff}{}", self.written(&style))
    }

    fn written(&self, style: &WriterBuilder) -> String {
        let mut writer = style.from_writer(Vec::new());
        for record in &self.0 {
            // Rows of one length, written to memory, can't fail.
            _ = writer.write_record(record);
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }
}

/// A failure has a row too, with its message where a stop's reason would be.
fn table(answers: &[(Option<&str>, Result<&Answer, &Faults>)]) -> Table {
    let found = || answers.iter().filter_map(|(_, answer)| answer.ok());
    let has_titles = answers.iter().any(|(title, _)| title.is_some());
    let has_lines = has_titles || found().any(|answer| !answer.is_plain());
    let names = IndexSet::<&String>::from_iter(found().flat_map(|answer| &answer.names));
    let is_simulated = found().flat_map(Answer::odds).any(|odds| odds.trials().is_some());
    let figures = if is_simulated { SIMULATED } else { EXACT };
    let keys = [has_titles.then_some("title"), has_lines.then_some("line")].into_iter().flatten();
    let keys = Vec::from_iter(keys);
    let heading = |name: &&String| match keys.iter().chain(figures).any(|taken| taken == *name) {
        true => format!("for {name}"),
        false => guarded(name),
    };
    let headings = keys.iter().map(ToString::to_string).chain(names.iter().map(heading));
    let mut rows = vec![Vec::from_iter(headings.chain(figures.iter().map(ToString::to_string)))];
    let failed = |faults: &Faults| {
        let why = faults.first_error().map(|fault| format!("error: {}", fault.message));
        row(&Outcome::Stopped(why.unwrap_or_default()), vec![String::new(); figures.len() - 2])
    };
    for (title, answer) in answers {
        let title = Vec::from_iter(title.map(guarded));
        match answer {
            Err(faults) => {
                rows.push([title, vec![String::new(); 1 + names.len()], failed(faults)].concat())
            }
            Ok(answer) => {
                for case in &answer.cases {
                    let mut keys = title.clone();
                    keys.extend(has_lines.then(|| guarded(&answer.lines[case.line])));
                    keys.extend(names.iter().map(|name| {
                        let at = answer.names.iter().position(|own| own == *name);
                        at.map(|at| cell(&case.values[at])).unwrap_or_default()
                    }));
                    let own = match &case.odds {
                        Some(odds) => outcomes(&odds.distribution),
                        None => case.error.iter().map(failed).collect(),
                    };
                    rows.extend(own.into_iter().map(|row| [keys.clone(), row].concat()));
                }
            }
        }
    }
    Table(rows)
}

/// What is unresolved has a last row, so that the chances add up to 1.
fn outcomes(found: &Distribution) -> Vec<Vec<String>> {
    match found {
        Distribution::Exact(odds) => {
            let unresolved = Outcome::Stopped("unresolved".to_owned());
            let left = Some(&odds.unresolved).filter(|left| !left.is_zero());
            let rows = odds.outcomes.iter().map(|(outcome, chance)| row(outcome, exact(chance)));
            rows.chain(left.map(|left| row(&unresolved, exact(&left.clone().into())))).collect()
        }
        Distribution::Simulated { counts, .. } => {
            let rows = counts.outcomes.iter().zip(found.shares());
            let rows = rows.map(|((outcome, count), (_, share))| {
                let (low, high) = interval(share, counts.trials);
                row(outcome, vec![count.to_string(), float(share), float(low), float(high)])
            });
            rows.collect()
        }
    }
}

fn row(outcome: &Outcome, figures: Vec<String>) -> Vec<String> {
    let (value, stopped) = match outcome {
        Outcome::Value(value) => (cell(value), String::new()),
        Outcome::Stopped(why) => (String::new(), guarded(why)),
    };
    [vec![value], figures, vec![stopped]].concat()
}

fn exact(chance: &Reduced) -> Vec<String> {
    vec![guarded(&chance.to_string()), float(chance.to_f64())]
}

/// With the same digits as in JSON.
fn float(number: f64) -> String {
    Json::from(number).to_string()
}

/// A number stays one wherever a short decimal says it exactly.
fn cell(value: &Datum) -> String {
    match value {
        Datum::Number(number) if number.is_int() => number.to_string(),
        Datum::Number(number)
            if (number * RBig::from(1_000_000)).is_int() && number.to_f64().value().abs() < 1e9 =>
        {
            number.to_f64().value().to_string()
        }
        Datum::Unit { id, .. } => guarded(id),
        _ => guarded(&value.bracketed()),
    }
}

/// With a guard before whatever a spreadsheet would take for a formula, a number, a time or a date.
fn guarded(text: &str) -> String {
    let start = text.trim_start();
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_figures = start.starts_with(|it: char| it.is_ascii_digit() || it == '.')
        && (!start.contains(char::is_alphabetic)
            || start.contains(['-', '/']) && !start.contains(' '));
    if is_formula || is_figures {
        format!("{GUARD}{}", plain(text))
    } else {
        plain(text).into_owned()
    }
}
