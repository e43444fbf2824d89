//! Odds as a bar chart that fits the terminal.

use super::figures::{self, decimal, interval, percent, short_fraction, uncertain};
use super::fold::{Fold, fold};
use super::{Findings, label};
use crate::odds::{Counts, Odds, Outcome};
use crate::report::style::{ACCENT, FAINT, MARKED, PLAIN, STRONG, paint};
use crate::value::Datum;
use crate::wording::{counted, grouped};
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

const GAP: usize = 2;
const SHORTEST_BAR: usize = 8;
const LONGEST_BAR: usize = 40;
/// A label is wrapped down to this width before any figure is left out.
const SHORTEST_LABEL: usize = 16;

struct Column {
    heading: &'static str,
    style: Style,
    cells: Vec<String>,
}

impl Column {
    fn width(&self) -> usize {
        self.cells.iter().map(|cell| cell.width()).fold(self.heading.len(), usize::max)
    }

    fn cell(&self, width: usize, row: Option<usize>) -> String {
        let (style, text) = row.map_or((FAINT, self.heading), |row| (self.style, &self.cells[row]));
        " ".repeat(GAP + width - text.width()) + &paint(style, text)
    }
}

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
        let mut columns = vec![Column { heading: "chance", style: PLAIN, cells }];
        columns.extend(self.precision(&folds, &rows));
        if is_ordered && rows.len() > 1 {
            columns.push(self.at_least(&shares, &folds, &rows));
        }
        let mut chart = draw(&folds, &rows, columns, width);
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
                    [only] => short_fraction(&odds.outcomes[only].1),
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
        (shown > 0.5).then_some(Column { heading, style: FAINT, cells })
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
        Column { heading: "at least", style: PLAIN, cells }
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

fn draw(folds: &[Fold], shares: &[f64], mut columns: Vec<Column>, width: usize) -> String {
    let widest = folds.iter().map(|fold| fold.label.width()).max().unwrap_or(0);
    let taken = |columns: &[Column]| columns.iter().map(|it| GAP + it.width()).sum::<usize>();
    let least = widest.min(SHORTEST_LABEL) + GAP + SHORTEST_BAR;
    while columns.len() > 1 && least + taken(&columns) > width {
        columns.remove(1);
    }
    let room = width.saturating_sub(taken(&columns));
    let label_width = widest.min(room.saturating_sub(GAP + SHORTEST_BAR).max(SHORTEST_LABEL));
    let label_width = label_width.min(room).max(1);
    let bar_width = room.saturating_sub(label_width + GAP).min(LONGEST_BAR);

    let widths: Vec<usize> = columns.iter().map(Column::width).collect();
    let figures = |row: Option<usize>| -> String {
        columns.iter().zip(&widths).map(|(column, width)| column.cell(*width, row)).collect()
    };
    let is_number =
        |fold: &Fold| fold.label.starts_with(|it: char| it == '-' || it.is_ascii_digit());
    let aligns_right = widest == label_width && folds.iter().all(is_number);
    let tallest = shares.iter().copied().fold(0.0, f64::max);
    let mut chart = format!("{}{}\n", " ".repeat(label_width), figures(None));
    for (row, fold) in folds.iter().enumerate() {
        let lines = textwrap::wrap(&fold.label, label_width);
        let (label, padding) =
            (&lines[0], " ".repeat(label_width.saturating_sub(lines[0].width())));
        chart += &if aligns_right { padding + label } else { format!("{label}{padding}") };
        chart += &figures(Some(row));
        let bar = bar(shares[row] / tallest * bar_width as f64);
        if !bar.is_empty() {
            chart += &(" ".repeat(GAP) + &paint(ACCENT, bar));
        }
        chart.push('\n');
        lines[1..].iter().for_each(|line| chart += &format!("{line}\n"));
    }
    chart
}

/// Whole and half blocks only, since a Windows console's fonts have no others.
fn bar(length: f64) -> String {
    let halves = (length * 2.0).round() as usize;
    "█".repeat(halves / 2) + &"▌".repeat(halves % 2)
}
