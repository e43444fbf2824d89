//! What house rules change, row by row, and what that does to the odds.

mod changes;
mod listing;
mod shift;
mod text;

pub(crate) use changes::{Change, changes};
pub(crate) use shift::Shift;

use serde_json::{Value as Json, json};

pub(crate) struct Diff {
    pub changes: Vec<Change>,
    pub shifts: Vec<Shift>,
}

impl Diff {
    pub fn json(&self) -> Json {
        json!({ "changes": self.changes, "odds": self.shifts.iter().map(Shift::json).collect::<Json>() })
    }
}
