//! Rosters on the reference sheet, with boxes to tick off.

use super::Printer;
use super::marks::{marks, marks_within};
use super::prose::{described, heading};
use super::reference::{PAGE_LETTERS, Panel};
use super::tables::{room_for, spreads};
use crate::check::{Field, Kind, Storage, Type};
use crate::syntax::Origin;
use crate::value::{Names, Value};
use crate::wording::same_but_case;
use maud::{Markup, html};

/// A longer track is a line to write on.
const MOST_BOXES: i64 = 40;

/// A stored field, with each unit's starting value.
struct Column<'a> {
    field: &'a Field,
    values: &'a [Value],
    /// The ends of its range, if it gets boxes.
    track: Option<(i64, i64)>,
}

impl Printer<'_> {
    /// One panel for the kind's units, or one for each side if they are listed side by side.
    pub(super) fn rosters(&self, kind: &Kind) -> Vec<Panel> {
        let units: Vec<usize> = (0..kind.units.len()).collect();
        let mut columns = self.columns(kind);
        let names = self.game.column(kind.ids + 1);
        let first_word = columns.iter().position(|it| matches!(it.field.ty, Type::Choice(_)));
        let side = first_word.filter(|at| parts_into_sides(columns[*at].values));
        let side = side.map(|at| columns.remove(at).values);
        let forces = units.chunk_by(|a, b| side.is_none_or(|side| side[*a] == side[*b]));
        let panel = |units: &[usize]| {
            let title = match side {
                Some(side) => self.model.show(&side[units[0]]),
                None => heading(&kind.name),
            };
            self.force(kind, &title, units, names, &columns)
        };
        forces.map(panel).collect()
    }

    /// What each field on the rosters means.
    pub(super) fn roster_legend(&self, kind: &Kind) -> Markup {
        html! { @if !kind.units.is_empty() { p.legend {
            @for Column { field, .. } in self.columns(kind) {
                @if let Some(text) = &field.description {
                    b { (heading(&field.name)) } ": " (described(text)) " "
                }
            }
        } } }
    }

    /// The fields that a roster fills in or that differ between units, and those that get boxes.
    fn columns<'a>(&'a self, kind: &'a Kind) -> Vec<Column<'a>> {
        let stored =
            kind.fields.iter().enumerate().skip(1).filter_map(|(at, field)| match field.storage {
                Storage::Stored { slot, .. } => Some((at, field, slot)),
                Storage::WorkedOut(_) => None,
            });
        // Where the rules wear some ranges down, the others are ratings.
        let has_wear = stored.clone().any(|(_, field, slot)| {
            matches!(field.ty, Type::Range(..)) && self.changeable.is_assigned(slot)
        });
        let columns = stored.filter_map(|(at, field, slot)| {
            let track = match field.ty {
                Type::Range(low, high) if !has_wear || self.changeable.is_assigned(slot) => {
                    Some((low, high))
                }
                _ => None,
            };
            let values = self.game.column(slot);
            let is_given = kind.units.iter().any(|unit| unit.cells[at].is_some());
            let differs = values.windows(2).any(|pair| pair[0] != pair[1]);
            (track.is_some() || is_given || differs).then_some(Column { field, values, track })
        });
        columns.collect()
    }

    fn force(
        &self,
        kind: &Kind,
        title: &str,
        units: &[usize],
        names: &[Value],
        columns: &[Column],
    ) -> Panel {
        let show = |value: &Value| match value {
            Value::Nothing => "–".to_owned(),
            _ => self.game.names(self.model).show(value),
        };
        let (flags, mut columns): (Vec<&Column>, Vec<&Column>) =
            columns.iter().partition(|column| column.field.ty == Type::Flag);
        columns.sort_by_key(|column| column.track.is_some());
        let traits = |unit: usize| {
            let set = flags.iter().filter(|flag| flag.values[unit] == Value::Flag(true));
            set.map(|flag| flag.field.name.replace('_', " ")).collect::<Vec<_>>().join(", ")
        };
        let width = |column: &&Column| {
            let cells = units.iter().map(|unit| room_for(&show(&column.values[*unit])));
            let least = if column.track.is_some() { 14 } else { 0 };
            cells.fold(room_for(&column.field.name.replace('_', " ")).max(least), usize::max)
        };
        let widths: Vec<usize> = columns.iter().map(width).collect();
        let shared = |of: fn(&Origin) -> &Option<String>| {
            let mut all = units.iter().map(|unit| of(&kind.units[*unit].origin).clone());
            all.next().flatten().filter(|_| all.all(|mark| mark.is_some()))
        };
        let origin = Origin { assumed: shared(|it| &it.assumed), house: shared(|it| &it.house) };
        let html = html! {
            section.panel.wide {
                header { h3 { (title) (marks(&origin)) } }
                @for run in spreads(&widths, PAGE_LETTERS - 24) { table.roster {
                    thead { tr {
                        th { (heading(&kind.name)) }
                        @for Column { field, .. } in &columns[run.clone()] {
                            th { (heading(&field.name)) (marks(&field.origin)) }
                        }
                    } }
                    tbody { @for &unit in units { tr {
                        th {
                            (show(&names[unit])) (marks_within(&kind.units[unit].origin, &origin))
                            @if !same_but_case(&show(&names[unit]), &kind.units[unit].id) { " " code.claim { (kind.units[unit].id) } }
                            " " i.note { (traits(unit)) }
                        }
                        @for column in &columns[run.clone()] {
                            td data-label=(heading(&column.field.name)) {
                                @match (column.track, &column.values[unit]) {
                                    (Some(ends), Value::Int(start)) => (track(*start, ends)),
                                    (_, value) => (show(value)),
                                }
                            }
                        }
                    } } }
                } }
            }
        };
        Panel { html, is_wide: true }
    }
}

/// Whether there are a few values, and the units of each stand together.
fn parts_into_sides(values: &[Value]) -> bool {
    let runs = values.chunk_by(|a, b| a == b).count();
    let different = values.iter().collect::<rustc_hash::FxHashSet<_>>().len();
    runs > 1 && runs == different && 3 * runs <= values.len()
}

/// A box for each step down from `start`, or for each step up if it starts at the bottom.
fn track(start: i64, (low, high): (i64, i64)) -> Markup {
    let boxes = if start > low { start } else { high }.saturating_sub(low);
    html! {
        span.track {
            @if start != 0 { b { (start) } }
            @if boxes > MOST_BOXES { span.blank {} } @else {
                span.boxes { @for first in (0..boxes).step_by(5) {
                    span { @for _ in first..boxes.min(first + 5) { span.box {} } }
                } }
            }
        }
    }
}
