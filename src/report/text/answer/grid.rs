//! Two `for`s as a shaded grid of one figure.

use super::rows::{cut, line_title};
use crate::report::figures::{fixed, percent};
use crate::report::text::columns::{GAP, spread};
use crate::report::text::labels::value_label;
use crate::report::text::{Look, Styled, paint};
use crate::value::Datum;
use crate::view::{Answer, Figure};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// From the least to the greatest. A Windows console's fonts have all of these.
const SHADES: [&str; 5] = [" ", "░", "▒", "▓", "█"];
const LONGEST_LABEL: usize = 20;

pub(super) struct Grids<'a> {
    pub answer: &'a Answer,
    pub figure: Figure,
    pub rows: &'a [Datum],
    pub columns: &'a [Datum],
}

/// How much room each cell is given.
#[derive(Clone, Copy)]
struct Fit {
    places: usize,
    gap: usize,
    shades: usize,
}

/// Each is tried in turn, until the grid fits in one band.
const FITS: [Fit; 4] = [
    Fit { places: 1, gap: 2, shades: 2 },
    Fit { places: 1, gap: 1, shades: 1 },
    Fit { places: 0, gap: 1, shades: 1 },
    Fit { places: 0, gap: 0, shades: 1 },
];

/// A figure as it is written, and its shade.
type Cell = (String, &'static str);

impl Grids<'_> {
    pub fn draw(&self, lines: &[Vec<Vec<Option<usize>>>], width: usize) -> Styled {
        let figures = || (0..self.answer.cases.len()).filter_map(|case| self.figure_of(case));
        let scale = match self.figure {
            Figure::Chance => 0.0..1.0,
            Figure::Mean => figures().fold(f64::MAX, f64::min)..figures().fold(f64::MIN, f64::max),
        };
        let labels = |values: &[Datum]| {
            Vec::from_iter(values.iter().map(|value| cut(&value_label(value), LONGEST_LABEL)))
        };
        let (side, top) = (labels(self.rows), labels(self.columns));
        let corner = cut(&self.answer.names[0], LONGEST_LABEL);
        let left = side.iter().map(|label| label.width()).fold(corner.width(), usize::max) + 1;
        let laid_out = |fit: Fit| {
            let row =
                |row: &Vec<_>| Vec::from_iter(row.iter().map(|it| self.cell(*it, fit, &scale)));
            let cells = Vec::from_iter(lines.iter().flatten().map(row));
            let column = |(at, heading): (usize, &String)| {
                cells.iter().map(|row| row[at].0.width()).fold(heading.width(), usize::max)
                    + fit.gap
            };
            (fit, Vec::from_iter(top.iter().enumerate().map(column)), cells)
        };
        let taken = |fit: Fit, widths: &[usize]| {
            left + widths.iter().map(|width| width + fit.shades).sum::<usize>()
        };
        let could_fit = |fit: &Fit| top.len() * (2 * fit.places + 2 + fit.gap + fit.shades) < width;
        let mut tried = FITS.into_iter().filter(could_fit).map(laid_out);
        let found = tried.find(|(fit, widths, _)| taken(*fit, widths) <= width);
        let (fit, widths, cells) = found.unwrap_or_else(|| laid_out(FITS[2]));

        let is_numbers = self.rows.iter().all(|value| matches!(value, Datum::Number(_)));
        let label = |look, text: &str| match is_numbers {
            true => spread("", paint(look, text), left - 1) + " ",
            false => spread(paint(look, text), Styled::default(), left),
        };
        let band = |cells: &[Vec<Cell>], band: Range<usize>| {
            let mut text = Styled::from(" ".repeat(left + fit.gap));
            text += paint(Look::Faint, &self.answer.names[1]) + "\n";
            let mut line = label(Look::Faint, &corner);
            for at in band.clone() {
                line +=
                    spread("", paint(Look::Strong, &top[at]), widths[at]) + " ".repeat(fit.shades);
            }
            text += line.trim_end() + "\n";
            for (name, row) in side.iter().zip(cells) {
                let mut line = label(Look::Strong, name);
                for at in band.clone() {
                    line.add_painted(Look::Plain, &format!("{:>1$}", row[at].0, widths[at]));
                    (0..fit.shades).for_each(|_| line.add_painted(Look::Accent, row[at].1));
                }
                text += line.trim_end() + "\n";
            }
            text
        };
        let mut parts = Vec::new();
        for (line, cells) in self.answer.lines.iter().zip(cells.chunks(side.len())) {
            let mut title = (lines.len() > 1).then(|| line_title(line, width));
            let mut start = 0;
            while start < top.len() {
                let ends = start + 1..=top.len();
                let end = ends.take_while(|end| taken(fit, &widths[start..*end]) <= width).last();
                let end = end.unwrap_or(start + 1);
                parts.push(title.take().unwrap_or_default() + band(cells, start..end));
                start = end;
            }
        }
        Styled::join(parts, "\n") + self.key(&scale, width)
    }

    fn figure_of(&self, case: usize) -> Option<f64> {
        self.figure.of(&self.answer.cases[case].odds.as_ref()?.figures)
    }

    fn cell(&self, case: Option<usize>, fit: Fit, scale: &Range<f64>) -> Cell {
        let Some(case) = case else { return (String::new(), SHADES[0]) };
        let Some(figure) = self.figure_of(case) else {
            let mark = if self.answer.cases[case].odds.is_some() { "–" } else { "!" };
            return (mark.to_owned(), SHADES[0]);
        };
        let mut text = match self.figure {
            Figure::Chance => percent(figure, fit.places).replace('%', ""),
            Figure::Mean => {
                let is_small = scale.start.abs().max(scale.end.abs()) < 100.0;
                fixed(figure, fit.places + usize::from(is_small))
            }
        };
        if self.answer.cases[case].is_estimate() {
            text.insert(0, '~');
        }
        let part = (figure - scale.start) / (scale.end - scale.start);
        let shade = (part * SHADES.len() as f64 + 1e-9) as usize;
        (text, SHADES[shade.min(SHADES.len() - 1)])
    }

    fn key(&self, scale: &Range<f64>, width: usize) -> Styled {
        let mut key = paint(
            Look::Faint,
            match self.figure {
                Figure::Chance => "chance of true, in per cent",
                Figure::Mean => "mean",
            },
        );
        for (at, shade) in SHADES.iter().enumerate().skip(1).filter(|_| scale.start < scale.end) {
            let from = scale.start + (scale.end - scale.start) * at as f64 / SHADES.len() as f64;
            let from = match self.figure {
                Figure::Chance => fixed(100.0 * from, 0),
                Figure::Mean => fixed(from, 2),
            };
            key += Styled::from(" ".repeat(GAP)) + paint(Look::Accent, shade);
            key += paint(Look::Faint, format!(" {from}+"));
        }
        key.wrapped(width, "", "")
    }
}
