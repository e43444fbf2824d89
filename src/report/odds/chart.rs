//! Odds as a bar chart that fits the terminal.

use super::columns::{Column, GAP, Layout};
use super::figures::{self, decimal, interval, percent, short_fraction, uncertain};
use super::fold::{Fold, fold};
use super::{Findings, label};
use crate::odds::{Counts, Odds, Outcome};
use crate::report::style::{ACCENT, FAINT, MARKED, PLAIN, STRONG, paint};
use crate::value::Datum;
use crate::wording::{counted, grouped};
use anstyle::Style;

const SHORTEST_BAR: usize = 8;
const LONGEST_BAR: usize = 40;

impl Findings {
    /// No line is wider than `width`, if that leaves room for a letter and a chance.
    pub fn chart(&self, width: usize) -> String {
        let shares = self.shares();
        let (Findings::Exact(Odds { is_ordered, .. })
        | Findings::Simulated { counts: Counts { is_ordered, .. }, .. }) = *self;
        let folds = fold(&shares, is_ordered);
        let mut rows: Vec<f64> =
            folds.iter().map(|fold| fold.members.iter().map(|at| shares[*at].1).sum()).collect();
        if shares.len() > 1 {
            rows.iter_mut().for_each(|share| *share = uncertain(*share));
        }

        let cells = rows.iter().map(|share| percent(*share, 2)).collect();
        let mut columns =
            vec![Column { heading: "chance", style: PLAIN, cells, is_optional: false }];
        columns.extend(self.precision(&folds, &rows));
        if is_ordered && rows.len() > 1 {
            columns.push(self.at_least(&shares, &folds, &rows));
        }
        let layout = Layout::new(&folds, columns, width, GAP + SHORTEST_BAR);
        let longest = layout.spare.saturating_sub(GAP).min(LONGEST_BAR);
        let likeliest = rows.iter().copied().fold(0.0, f64::max);
        let mut chart = layout.draw(|row| bar(rows[row] / likeliest * longest as f64));
        for (style, text) in self.footnotes(&shares, folds.len()) {
            for line in textwrap::wrap(&text, width) {
                chart += &(paint(style, line) + "\n");
            }
        }
        chart
    }

    /// Each outcome with its exact chance or its count, after a tab.
    pub fn bare(&self) -> String {
        let line = |outcome, figure: String| format!("{}\t{figure}\n", label(outcome));
        match self {
            Findings::Exact(odds) => {
                let unresolved = (!odds.unresolved.is_zero())
                    .then(|| format!("unresolved\t{}\n", odds.unresolved));
                let lines = odds.outcomes.iter().map(|(it, chance)| line(it, chance.to_string()));
                lines.chain(unresolved).collect()
            }
            Findings::Simulated { counts, .. } => {
                counts.outcomes.iter().map(|(it, count)| line(it, count.to_string())).collect()
            }
        }
    }

    /// The exact fractions if the likely ones are short, or a simulation's intervals.
    fn precision(&self, folds: &[Fold], rows: &[f64]) -> Option<Column> {
        let (heading, cells): (_, Vec<String>) = match self {
            Findings::Exact(odds) => {
                let fraction = |fold: &Fold| match *fold.members {
                    [only] => short_fraction(&odds.outcomes[only].1.clone().canonicalize()),
                    _ => None,
                };
                ("exact", folds.iter().map(|fold| fraction(fold).unwrap_or_default()).collect())
            }
            Findings::Simulated { counts, .. } => {
                let cells = rows.iter().map(|share| {
                    let (low, high) = interval(*share, counts.trials);
                    format!("{}–{}", percent(low, 2).trim_end_matches('%'), percent(high, 2))
                });
                ("95% interval", cells.collect())
            }
        };
        let shown: f64 =
            cells.iter().zip(rows).filter(|(cell, _)| !cell.is_empty()).map(|it| it.1).sum();
        (shown > 0.5).then_some(Column { heading, style: FAINT, cells, is_optional: true })
    }

    fn at_least(&self, shares: &[(&Outcome, f64)], folds: &[Fold], rows: &[f64]) -> Column {
        let is_value = |fold: &Fold| matches!(shares[fold.members[0]].0, Outcome::Value(_));
        let is_whole = folds.iter().all(is_value)
            && !matches!(self, Findings::Exact(odds) if !odds.unresolved.is_zero());
        let (mut cells, mut sum) = (vec![String::new(); rows.len()], 0.0);
        for row in (0..rows.len()).rev().filter(|row| is_value(&folds[*row])) {
            sum += rows[row];
            cells[row] = percent(if row == 0 && is_whole { 1.0 } else { uncertain(sum) }, 2);
        }
        Column { heading: "at least", style: PLAIN, cells, is_optional: true }
    }

    fn footnotes(&self, shares: &[(&Outcome, f64)], rows: usize) -> Vec<(Style, String)> {
        let mut notes = Vec::new();
        let rough_mean = || {
            let terms = shares.iter().map(|(outcome, share)| match outcome {
                Outcome::Value(Datum::Number(number)) => Some(number.to_f64().value() * share),
                _ => None,
            });
            let mean = terms.sum::<Option<f64>>().filter(|mean| mean.is_finite())?;
            Some(format!("mean about {}", decimal(mean)))
        };
        match self {
            Findings::Exact(Odds { mean: Some(mean), .. }) => {
                notes.push((STRONG, format!("mean {}", figures::mean(mean))));
            }
            Findings::Exact(odds) if odds.unresolved.is_zero() => {}
            Findings::Exact(odds) => {
                let left = figures::share(&odds.unresolved);
                let mean = rough_mean().filter(|_| left < 1e-9);
                notes.extend(mean.map(|mean| (STRONG, mean + ", without what is unresolved")));
                let left = if left < 1e-4 { format!("{left:.1e}") } else { percent(left, 2) };
                notes.push((
                    MARKED,
                    format!("unresolved: {left}, which was not followed to its end"),
                ));
            }
            Findings::Simulated { counts, seed } => {
                notes.extend(rough_mean().map(|mean| (STRONG, mean)));
                let trials = counted(counts.trials as usize, "trial");
                notes.push((FAINT, format!("estimated from {trials}, seed {seed}")));
            }
        }
        if rows < shares.len() {
            let all = grouped(shares.len());
            notes.push((FAINT, format!("`--csv` and `--json` list all {all} outcomes")));
        }
        notes.extend(self.remark().map(|remark| (MARKED, remark.to_owned())));
        notes
    }
}

/// Whole and half blocks only, since a Windows console's fonts have no others.
fn bar(length: f64) -> String {
    let halves = (length * 2.0).round() as usize;
    let blocks = "█".repeat(halves / 2) + &"▌".repeat(halves % 2);
    if halves == 0 { blocks } else { " ".repeat(GAP) + &paint(ACCENT, blocks) }
}
