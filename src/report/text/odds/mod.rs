//! Odds as a bar chart that fits the terminal.

pub(super) mod fold;
pub(super) mod layout;

use super::columns::GAP;
use super::labels::{stop_label, value_label};
use super::{Look, Styled, paint};
use crate::odds::{Odds, Outcome};
use crate::report::figures::{self, decimal, decimal_of_long, percent, short_fraction};
use crate::value::Datum;
use crate::view::{Distribution, interval, share, uncertain};
use crate::wording::{counted, grouped};
use fold::{Fold, fold};
use layout::{Figures, Layout};

const SHORTEST_BAR: usize = 8;
const LONGEST_BAR: usize = 40;

/// No line is wider than `width`, if that leaves room for a letter and a chance.
pub(super) fn odds(found: &Distribution, width: usize) -> Styled {
    let shares = found.shares();
    let is_ordered = found.is_ordered();
    let folds = fold(&shares, is_ordered);
    let mut rows: Vec<f64> =
        folds.iter().map(|fold| fold.members.iter().map(|at| shares[*at].1).sum()).collect();
    if shares.len() > 1 {
        rows.iter_mut().for_each(|share| *share = uncertain(*share));
    }

    let cells = rows.iter().map(|share| percent(*share, 2)).collect();
    let mut columns =
        vec![Figures { heading: "chance", look: Look::Plain, cells, is_optional: false }];
    columns.extend(precision(found, &folds, &rows));
    if is_ordered && rows.len() > 1 {
        columns.push(at_least(found, &shares, &folds, &rows));
    }
    let layout = Layout::new(&folds, columns, width, GAP + SHORTEST_BAR);
    let longest = layout.spare.saturating_sub(GAP).min(LONGEST_BAR);
    let likeliest = rows.iter().copied().fold(0.0, f64::max);
    let mut chart = layout.draw(|row| bar(rows[row] / likeliest * longest as f64));
    for (look, text) in footnotes(found, &shares, folds.len()) {
        for line in textwrap::wrap(&text, width) {
            chart += paint(look, line) + "\n";
        }
    }
    chart
}

/// Each outcome with its exact chance or its count, after a tab.
pub(super) fn bare_odds(found: &Distribution) -> String {
    let line = |outcome, figure: String| format!("{}\t{figure}\n", bare_label(outcome));
    match found {
        Distribution::Exact(odds) => {
            let unresolved =
                (!odds.unresolved.is_zero()).then(|| format!("unresolved\t{}\n", odds.unresolved));
            let lines = odds.outcomes.iter().map(|(it, chance)| line(it, chance.to_string()));
            lines.chain(unresolved).collect()
        }
        Distribution::Simulated { counts, .. } => {
            counts.outcomes.iter().map(|(it, count)| line(it, count.to_string())).collect()
        }
    }
}

/// The exact fractions if the likely ones are short, or a simulation's intervals.
fn precision(found: &Distribution, folds: &[Fold], rows: &[f64]) -> Option<Figures> {
    let (heading, cells): (_, Vec<String>) = match found {
        Distribution::Exact(odds) => {
            let fraction = |fold: &Fold| match *fold.members {
                [only] => short_fraction(&odds.outcomes[only].1.to_big()),
                _ => None,
            };
            ("exact", folds.iter().map(|fold| fraction(fold).unwrap_or_default()).collect())
        }
        Distribution::Simulated { counts, .. } => {
            let cells = rows.iter().map(|share| interval_text(*share, counts.trials));
            ("95% interval", cells.collect())
        }
    };
    let shown: f64 =
        cells.iter().zip(rows).filter(|(cell, _)| !cell.is_empty()).map(|it| it.1).sum();
    (shown > 0.5).then_some(Figures { heading, look: Look::Faint, cells, is_optional: true })
}

pub(super) fn interval_text(share: f64, trials: u64) -> String {
    let (low, high) = interval(share, trials);
    format!("{}–{}", percent(low, 2).trim_end_matches('%'), percent(high, 2))
}

fn at_least(
    found: &Distribution,
    shares: &[(&Outcome, f64)],
    folds: &[Fold],
    rows: &[f64],
) -> Figures {
    let is_value = |fold: &Fold| matches!(shares[fold.members[0]].0, Outcome::Value(_));
    let is_whole = folds.iter().all(is_value)
        && !matches!(found, Distribution::Exact(odds) if !odds.unresolved.is_zero());
    let (mut cells, mut sum) = (vec![String::new(); rows.len()], 0.0);
    for row in (0..rows.len()).rev().filter(|row| is_value(&folds[*row])) {
        sum += rows[row];
        cells[row] = percent(if row == 0 && is_whole { 1.0 } else { uncertain(sum) }, 2);
    }
    Figures { heading: "at least", look: Look::Plain, cells, is_optional: true }
}

fn footnotes(found: &Distribution, shares: &[(&Outcome, f64)], rows: usize) -> Vec<(Look, String)> {
    let mut notes = Vec::new();
    let rough_mean = || Some(format!("mean about {}", decimal(found.rough_mean()?)));
    match found {
        Distribution::Exact(Odds { mean: Some(mean), .. }) => {
            notes.push((Look::Strong, format!("mean {}", figures::mean(mean))));
        }
        Distribution::Exact(odds) if odds.unresolved.is_zero() => {}
        Distribution::Exact(odds) => {
            let left = share(&odds.unresolved);
            let mean = rough_mean().filter(|_| left < 1e-9);
            notes.extend(mean.map(|mean| (Look::Strong, mean + ", without what is unresolved")));
            let left = figures::remainder(left);
            notes.push((
                Look::Marked,
                format!("unresolved: {left}, which was not followed to its end"),
            ));
        }
        Distribution::Simulated { counts, seed } => {
            notes.extend(rough_mean().map(|mean| (Look::Strong, mean)));
            let trials = counted(counts.trials as usize, "trial");
            notes.push((Look::Faint, format!("estimated from {trials}, seed {seed}")));
        }
    }
    if rows < shares.len() {
        let all = grouped(shares.len());
        notes.push((Look::Faint, format!("`--csv` and `--json` list all {all} outcomes")));
    }
    notes.extend(odds_remark(found).map(|remark| (Look::Marked, remark.to_owned())));
    notes
}

/// Whole and half blocks only, since a Windows console's fonts have no others.
pub(super) fn bar(length: f64) -> Styled {
    let halves = (length * 2.0).round() as usize;
    let blocks = "█".repeat(halves / 2) + &"▌".repeat(halves % 2);
    if halves == 0 {
        Styled::default()
    } else {
        Styled::from(" ".repeat(GAP)) + paint(Look::Accent, blocks)
    }
}

pub(super) const GUESSED: &str = "a player's `choose` was taken evenly at random";

/// What the reader must know of a `choose` on the way, if there was one.
pub(crate) fn odds_remark(found: &Distribution) -> Option<&'static str> {
    found.is_guessed().then_some(GUESSED)
}

/// An outcome on one line, with its decimal if it is a long fraction.
fn label(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Value(Datum::Number(number)) if let Some(decimal) = decimal_of_long(number) => {
            format!("{number} ({decimal})")
        }
        _ => bare_label(outcome),
    }
}

fn bare_label(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Value(value) => value_label(value),
        Outcome::Stopped(why) => stop_label(why),
    }
}
