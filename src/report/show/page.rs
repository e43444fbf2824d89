//! Lays out what `show` and `help` say, within a width.

use crate::report::grid::{Grid, GridRow};
use crate::report::plain;
use crate::report::style::{FAINT, MARKED, PLAIN, STRONG, paint};
use crate::syntax::Origin;
use anstyle::Style;
use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};
use indexmap::IndexSet;
use serde_json::{Map, Value as Json};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

const INDENT: &str = "  ";
const GAP: usize = 2;
/// A column that holds more than this is wrapped, and not given a band of its own.
const WIDEST: usize = 28;

/// One answer, both for a person and for a program.
#[derive(Debug, Clone)]
pub(crate) struct Page {
    /// Styled, and ends with a line end.
    pub text: String,
    pub json: Map<String, Json>,
    width: usize,
}

impl Page {
    pub fn new(width: usize) -> Page {
        Page { text: String::new(), json: Map::new(), width: width.clamp(30, 200) }
    }

    pub fn set(&mut self, key: &str, value: impl serde::Serialize) {
        self.json.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
    }

    /// Starts a new part.
    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.wrapped(STRONG, text, "", "    ");
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    pub fn line(&mut self, style: Style, text: &str) {
        self.wrapped(style, text, INDENT, INDENT);
    }

    /// Lines that must not be broken, such as source or what is to be typed.
    pub fn verbatim(&mut self, style: Style, text: &str) {
        for line in text.lines() {
            self.text += &format!("{INDENT}{}\n", paint(style, line));
        }
    }

    /// A `##` description. Its lines were broken for the file, not for this width.
    pub fn prose(&mut self, text: &str) {
        for paragraph in text.split("\n\n") {
            self.line(PLAIN, &paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }

    fn wrapped(&mut self, style: Style, text: &str, first: &str, rest: &str) {
        let options =
            textwrap::Options::new(self.width).initial_indent(first).subsequent_indent(rest);
        for line in textwrap::wrap(&plain(text), options) {
            self.text += &format!("{}\n", paint(style, line));
        }
    }

    /// A grid with its notes. A row is marked unless it is as the whole, `whole`, is.
    pub fn grid(&mut self, grid: &Grid, whole: &Origin) {
        let mut heading = grid.heading.clone();
        heading.push(String::new());
        let rows = grid.rows.iter().map(|row| [&row.cells[..], &[remarks(row, whole)]].concat());
        self.columns(Some(heading), rows.collect());
        let reasons = grid.rows.iter().filter_map(|row| row.origin.assumed.as_ref());
        for why in
            reasons.filter(|why| whole.assumed.as_ref() != Some(why)).collect::<IndexSet<_>>()
        {
            self.line(MARKED, &format!("assumed: {why}"));
        }
    }

    /// Lines up cells. Empty columns are left out, and those that don't fit follow in further
    /// bands, each led by the first column.
    pub fn columns(&mut self, heading: Option<Vec<String>>, rows: Vec<Vec<String>>) {
        let Some(count) = rows.first().map(Vec::len) else { return };
        let is_used = |column: &usize| rows.iter().any(|row| !row[*column].is_empty());
        let used: Vec<usize> = [0].into_iter().chain((1..count).filter(is_used)).collect();
        let pick =
            |row: &Vec<String>| used.iter().map(|at| plain(&row[*at]).into_owned()).collect();
        let cells: Vec<Vec<String>> = heading.iter().chain(&rows).map(pick).collect();
        for (position, band) in self.bands(&widths(&cells)).into_iter().enumerate() {
            if position > 0 {
                self.gap();
            }
            self.band(&cells, band, heading.is_some());
        }
    }

    /// Whether the rows need neither wrapping nor a second band.
    pub fn fits(&self, rows: &[Vec<String>]) -> bool {
        widths(rows).iter().map(|width| width + GAP).sum::<usize>() <= self.width
    }

    fn bands(&self, widths: &[usize]) -> Vec<Range<usize>> {
        let needs = |column: usize| widths[column].min(WIDEST) + GAP;
        let (mut bands, mut start, mut taken) = (Vec::new(), 1, needs(0));
        for column in 1..widths.len() {
            // A few columns are better wrapped than parted.
            if taken + needs(column) > self.width && column > start && widths.len() > 4 {
                bands.push(start..column);
                (start, taken) = (column, needs(0));
            }
            taken += needs(column);
        }
        bands.push(start..widths.len());
        bands
    }

    fn band(&mut self, cells: &[Vec<String>], band: Range<usize>, has_heading: bool) {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
        table.set_width(self.width as u16);
        table.add_rows(cells.iter().map(|row| [&row[..1], &row[band.clone()]].concat()));
        // The narrowest columns stay whole, while that leaves room to wrap the others.
        let widths = table.column_max_content_widths();
        let leaves_room = |most: &u16| {
            let needs = |width: &u16| usize::from(if width <= most { *width } else { 20 }) + GAP;
            widths.iter().map(needs).sum::<usize>() <= self.width
        };
        let most = (0..=WIDEST as u16).rev().find(leaves_room).unwrap_or(12);
        let is_short = widths.iter().map(|width| *width <= most);
        for (column, is_short) in table.column_iter_mut().zip(is_short) {
            column.set_padding((GAP as u16, 0));
            if is_short {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        for (position, line) in table.lines().enumerate() {
            let style = if has_heading && position == 0 { FAINT } else { PLAIN };
            self.text += &format!("{}\n", paint(style, line.trim_end()));
        }
    }
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    (0..rows.first().map_or(0, Vec::len)).map(widest).collect()
}

fn remarks(row: &GridRow, whole: &Origin) -> String {
    let mark = mark(&row.origin, whole);
    row.note.iter().chain(&mark).map(String::as_str).collect::<Vec<_>>().join(" ")
}

/// Such as "[house rule: rain.rules]", for what differs from the whole that it is part of.
pub(crate) fn mark(origin: &Origin, whole: &Origin) -> Option<String> {
    let house = origin.house.as_ref().filter(|_| origin.house != whole.house);
    let assumed = origin.assumed.as_ref().filter(|_| origin.assumed != whole.assumed);
    let marks: Vec<String> = (house.map(|file| format!("house rule: {file}")).into_iter())
        .chain(assumed.map(|_| "assumed".to_owned()))
        .collect();
    (!marks.is_empty()).then(|| format!("[{}]", marks.join(", ")))
}
