//! Every outcome, for programs and spreadsheets.

use super::Findings;
use super::figures::interval;
use crate::odds::Outcome;
use crate::report::{json, plain};
use crate::value::Datum;
use dashu_ratio::{RBig, Relaxed};
use serde_json::{Value as Json, json};

impl Findings {
    pub fn json(&self) -> Json {
        let outcomes = self.figures().into_iter().map(|(outcome, figures)| {
            let first = match outcome {
                Outcome::Value(value) => ("value", json::value(value)),
                Outcome::Stopped(why) => ("stopped", json!(why)),
            };
            Json::from_iter([first].into_iter().chain(self.headings().iter().copied().zip(figures)))
        });
        let outcomes: Json = outcomes.collect();
        let mut object = match self {
            Findings::Exact(odds) => json!({
                "outcomes": outcomes,
                "mean": odds.mean.as_ref().map(RBig::to_string),
                "unresolved": odds.unresolved.to_string(),
            }),
            Findings::Simulated { counts, seed } => {
                json!({ "trials": counts.trials, "seed": seed, "outcomes": outcomes })
            }
        };
        if self.remark().is_some() {
            object["random_choice"] = json!(true);
        }
        object
    }

    /// What is unresolved has a last row, so that the chances add up to 1.
    pub fn csv(&self) -> String {
        let (mut rows, unresolved) = (self.figures(), Outcome::Stopped("unresolved".to_owned()));
        if let Findings::Exact(odds) = self
            && !odds.unresolved.is_zero()
        {
            rows.push((&unresolved, exact(odds.unresolved.as_relaxed())));
        }
        let heading = ["value"].iter().chain(self.headings()).chain(&["stopped"]);
        let rows = rows.into_iter().map(|(outcome, figures)| {
            let (value, stopped) = match outcome {
                Outcome::Value(value) => (cell(value), String::new()),
                Outcome::Stopped(why) => (String::new(), guarded(why)),
            };
            let figures =
                figures.iter().map(|it| it.as_str().map_or_else(|| it.to_string(), guarded));
            [value].into_iter().chain(figures).chain([stopped]).collect()
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in [heading.map(|it| it.to_string()).collect::<Vec<_>>()].into_iter().chain(rows)
        {
            // Rows of one length, written to memory, can't fail.
            _ = writer.write_record(record);
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn headings(&self) -> &'static [&'static str] {
        match self {
            Findings::Exact(_) => &["chance", "p"],
            Findings::Simulated { .. } => &["count", "p", "low", "high"],
        }
    }

    /// Each outcome, with a figure for each of the headings.
    fn figures(&self) -> Vec<(&Outcome, Vec<Json>)> {
        match self {
            Findings::Exact(odds) => {
                odds.outcomes.iter().map(|(outcome, chance)| (outcome, exact(chance))).collect()
            }
            Findings::Simulated { counts, .. } => {
                let rows =
                    counts.outcomes.iter().zip(self.shares()).map(|((outcome, count), (_, p))| {
                        let (low, high) = interval(p, counts.trials);
                        (outcome, vec![json!(count), json!(p), json!(low), json!(high)])
                    });
                rows.collect()
            }
        }
    }
}

fn exact(chance: &Relaxed) -> Vec<Json> {
    vec![json!(chance.to_string()), json!(chance.to_f64().value())]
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

/// With a `'` before whatever a spreadsheet would take for a formula, a number, a time or a date.
fn guarded(text: &str) -> String {
    let start = text.trim_start();
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_figures = start.starts_with(|it: char| it.is_ascii_digit() || it == '.')
        && (!start.contains(char::is_alphabetic)
            || start.contains(['-', '/']) && !start.contains(' '));
    let needs_mark = is_formula || is_figures;
    format!("{}{}", if needs_mark { "'" } else { "" }, plain(text))
}
