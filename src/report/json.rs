//! Values, traces and failures as JSON. Fields may be added, but never changed.

use super::Located;
use super::plain::is_unsafe;
use crate::run::{By, Event, Fate};
use crate::session::{Faults, Played};
use crate::syntax::Origin;
use crate::value::Datum;
use serde_json::{Value as Json, json};

/// One line, in which no character can act on a terminal.
pub(crate) fn line(object: &Json) -> String {
    let mut line = String::new();
    for letter in object.to_string().chars() {
        match is_unsafe(letter) {
            true => line.push_str(&format!("\\u{:04x}", u32::from(letter))),
            false => line.push(letter),
        }
    }
    line + "\n"
}

pub(crate) fn played(played: &Played, seed: u64) -> Json {
    json!({ "value": played.value.as_ref().map(value), "seed": seed, "trace": trace(&played.events) })
}

pub(crate) fn failure(faults: &Faults) -> Json {
    json!({ "error": faults.first_error().map(|fault| Located::new(fault, &faults.sources)) })
}

pub(crate) fn value(datum: &Datum) -> Json {
    match datum {
        Datum::Nothing => Json::Null,
        Datum::Flag(flag) => json!(flag),
        Datum::Number(number) => {
            let written = number.to_string();
            written.parse().map_or(Json::String(written), Json::Number)
        }
        Datum::Word(text) | Datum::Text(text) | Datum::Dice(text) => json!(text),
        Datum::Unit { id, .. } => json!(id),
        Datum::List(items) => items.iter().map(value).collect(),
        Datum::Record(fields) => record(fields),
    }
}

fn record(fields: &[(String, Datum)]) -> Json {
    fields.iter().map(|(name, field)| (name.clone(), value(field))).collect()
}

pub(crate) fn trace(events: &[Event]) -> Json {
    events.iter().map(event).collect()
}

fn event(event: &Event) -> Json {
    match event {
        Event::Roll { dice, faces, unshown, total, against, counts, subject, is_reroll, by } => {
            let face =
                |(face, its): &(Datum, Fate)| json!({ "face": value(face), "fate": fate(*its) });
            json!({
                "event": "roll", "dice": dice, "faces": faces.iter().map(face).collect::<Json>(),
                "more_faces": unshown, "total": total.as_ref().map(value),
                "against": record(against), "counts": record(counts), "subject": subject,
                "reroll": is_reroll, "by": who(*by),
            })
        }
        Event::Modifier { reason, amount, multiplies, count, subject, origin } => marked(
            origin,
            json!({
                "event": "modifier", "reason": reason, "amount": value(amount),
                "multiplies": multiplies, "count": value(count), "subject": subject,
            }),
        ),
        Event::Row { table, key, row, column, value: given, note, origin } => {
            let column = column.as_ref().map(|column| {
                json!({ "key": value(&column.key), "heading": column.heading, "shifted_from": column.shifted_from })
            });
            marked(
                origin,
                json!({ "event": "row", "table": table, "key": value(key), "row": row, "column": column,
                    "value": given.as_ref().map(value), "note": note }),
            )
        }
        Event::Card { deck, verb, card, note, left, by, origin } => marked(
            origin,
            json!({
                "event": "card", "deck": deck, "action": verb, "card": value(card), "note": note,
                "left": left, "by": who(*by),
            }),
        ),
        Event::Shuffle { deck, cards } => {
            json!({ "event": "shuffle", "deck": deck, "cards": cards })
        }
        Event::Decision { question, answer, by } => {
            json!({ "event": "choice", "question": question, "answer": value(answer), "by": who(*by) })
        }
        Event::Shift { from, steps, to } => {
            json!({ "event": "shift", "from": value(from), "steps": value(steps), "to": value(to) })
        }
        Event::Change { what, from, to, wanted, .. } => json!({
            "event": "change", "what": what, "from": value(from), "to": value(to),
            "wanted": wanted.as_ref().map(value),
        }),
        Event::Say(text) => json!({ "event": "say", "text": text }),
        Event::Added { id, name } => json!({ "event": "added", "id": id, "name": name }),
        Event::Origin { name, origin } => {
            marked(origin, json!({ "event": "origin", "name": name }))
        }
        Event::UnusedClaim { factor, target } => {
            json!({ "event": "unused-claim", "factor": factor, "for": target })
        }
        Event::More(count) => json!({ "event": "more", "count": count }),
    }
}

fn marked(origin: &Origin, mut event: Json) -> Json {
    (event["assumed"], event["house"]) = (json!(origin.assumed), json!(origin.house));
    event
}

fn who(by: By) -> &'static str {
    if by == By::Player { "player" } else { "chance" }
}

pub(super) fn fate(fate: Fate) -> &'static str {
    match fate {
        Fate::Kept => "kept",
        Fate::Dropped => "dropped",
        Fate::Rerolled => "rerolled",
        Fate::Exploded => "exploded",
    }
}
