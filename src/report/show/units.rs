//! Rosters and single units, as they are in play.

use super::{Page, View, mark};
use crate::check::{Field, Storage, Type};
use crate::report::grid::work_out_each;
use crate::report::style::{FAINT, MARKED};
use crate::syntax::Origin;
use crate::value::{Names, Value};
use serde_json::Value as Json;

/// One heading, then a cell for each unit.
type Column = Vec<String>;

/// The stored fields, in one band if that can be done.
pub(super) fn at_a_glance(view: View, kind: u32, page: &mut Page) {
    roster(view, kind, false, page);
}

/// Every field, the worked-out ones too.
pub(super) fn in_full(view: View, kind: u32, page: &mut Page) {
    roster(view, kind, true, page);
    page.set("units", roster_json(view, kind));
}

fn roster(view: View, kind: u32, is_full: bool, page: &mut Page) {
    let (declared, units) = (&view.model.kinds[kind as usize], view.values_of(&Type::Unit(kind)));
    let column = |heading: &str, cells: Vec<String>| [vec![heading.to_owned()], cells].concat();
    let ids: Vec<String> = units.iter().map(|unit| view.names().spell(unit)).collect();
    let mut columns: Vec<Column> = vec![column("id", ids.clone())];
    // A column for each flag would be mostly `false`, so each unit lists those that hold.
    let mut flags = vec![Vec::new(); units.len()];
    let is_wanted = |field: &&Field| is_full || matches!(field.storage, Storage::Stored { .. });
    for field in declared.fields.iter().filter(is_wanted) {
        let values = values(view, field, &units);
        if field.ty == Type::Flag {
            let held =
                flags.iter_mut().zip(values).filter(|(_, it)| *it == Some(Value::Flag(true)));
            held.for_each(|(flags, _)| flags.push(field.name.as_str()));
            continue;
        }
        let cells: Vec<String> = values.iter().map(|value| cell(view, value.as_ref())).collect();
        if cells != ids && cells.iter().any(|cell| !cell.is_empty()) {
            columns.push(column(&field.name, cells));
        }
    }
    let whole = view.model.origin(declared.definition);
    let remarks = flags.iter().enumerate().map(|(index, flags)| {
        let marked = declared.units.get(index).and_then(|unit| mark(&unit.origin, whole));
        format!("{} {}", flags.join(", "), marked.unwrap_or_default()).trim().to_owned()
    });
    let mut remarks: Vec<String> = remarks.collect();
    // What every unit is marked with is said once, below.
    let origins = || declared.units.iter().map(|unit| &unit.origin);
    let shared = origins().next().filter(|first| origins().all(|origin| origin == *first));
    let shared = shared.and_then(|origin| mark(origin, whole));
    if shared.is_some() {
        remarks = flags.iter().map(|flags| flags.join(", ")).collect();
    }
    if remarks.iter().any(|remark| !remark.is_empty()) {
        columns.push(column("", remarks));
    }

    let mut alike = Vec::new();
    if !page.fits(&rows(&columns)) && units.len() > 1 {
        let is_alike = |column: &mut Column| {
            !column[0].is_empty() && column[1..].iter().all(|cell| *cell == column[1])
        };
        alike.extend(columns.extract_if(1.., is_alike).map(|it| format!("{} {}", it[0], it[1])));
    }
    if !page.fits(&rows(&columns)) && !is_full {
        columns.retain(|column| column[0] != "name");
    }
    let mut rows = rows(&columns);
    page.columns(Some(rows.remove(0)), rows);
    if !alike.is_empty() {
        page.line(FAINT, &format!("all have {}", alike.join(", ")));
    }
    shared.iter().for_each(|shared| page.line(MARKED, shared));
}

fn rows(columns: &[Column]) -> Vec<Vec<String>> {
    let row = |row: usize| columns.iter().map(|column| column[row].clone()).collect();
    (0..columns[0].len()).map(row).collect()
}

/// A unit goes by its id, which is short and can be typed.
fn cell(view: View, value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Nothing) => String::new(),
        Some(unit @ Value::Unit { .. }) => view.names().spell(unit),
        Some(value) => view.names().show(value),
    }
}

/// A worked-out field has no value for a unit where working it out fails.
fn values(view: View, field: &Field, units: &[Value]) -> Vec<Option<Value>> {
    match field.storage {
        Storage::WorkedOut(id) => work_out_each(view.model, view.game, id, units.chunks(1)),
        Storage::Stored { slot, .. } => (units.iter())
            .map(|unit| match unit {
                Value::Unit { index, .. } => view.game.column(slot).get(*index as usize).cloned(),
                _ => None,
            })
            .collect(),
    }
}

pub(super) fn unit(view: View, kind: u32, index: u32, page: &mut Page) {
    let (declared, unit) = (&view.model.kinds[kind as usize], [Value::Unit { kind, index }]);
    let names = view.names();
    let (id, name) = names.unit(kind, index);
    let origin = declared.units.get(index as usize).map(|it| it.origin.clone()).unwrap_or_default();
    let called = if id == name { String::new() } else { format!(", {name}") };
    page.heading(&format!("{} {id}{called}", declared.name));
    page.set("name", id);
    page.set("is", "unit");
    super::declaration::provenance(&origin, origin.house.as_slice(), page);
    let rows = declared.fields.iter().skip(1).map(|field| {
        let value = values(view, field, &unit).remove(0).map(|value| view.text(&value));
        let about = field.description.iter().map(|text| text.replace('\n', " "));
        let about: Vec<String> = about.chain(mark(&field.origin, &Origin::default())).collect();
        vec![field.name.clone(), value.unwrap_or_default(), about.join(" ")]
    });
    page.columns(None, rows.collect());
    page.set("fields", objects(view, kind, &unit).remove(0));
}

pub(super) fn roster_json(view: View, kind: u32) -> Json {
    objects(view, kind, &view.values_of(&Type::Unit(kind))).into()
}

fn objects(view: View, kind: u32, units: &[Value]) -> Vec<Json> {
    let mut objects: Vec<Json> =
        units.iter().map(|unit| serde_json::json!({ "id": view.json(unit) })).collect();
    for field in &view.model.kinds[kind as usize].fields {
        for (object, value) in objects.iter_mut().zip(values(view, field, units)) {
            object[&field.name] = view.json(&value.unwrap_or_default());
        }
    }
    objects
}
