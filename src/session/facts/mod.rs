//! A whole game as one flat map from names to JSON values. Saving, undoing and moving to new rules all go through it.
//!
//! The names and the forms of the values are part of the save format, which `docs/saves.md` describes.

mod dice;
mod pile;
mod read;
mod recipe;
mod value;
mod write;

pub(crate) use recipe::Recipe;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

pub(crate) type Facts = BTreeMap<String, Json>;

pub(super) const GENERATOR: &str = "generator";
const SEED: &str = "seed";

/// A change to some facts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Patch {
    #[serde(default, skip_serializing_if = "Facts::is_empty")]
    pub set: Facts,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unset: Vec<String>,
}

impl Patch {
    /// Sets those of `new` that differ from `old`.
    pub fn onto(old: &Facts, mut new: Facts) -> Patch {
        new.retain(|name, value| old.get(name) != Some(value));
        Patch { set: new, unset: Vec::new() }
    }

    /// Turns `old` into `new`.
    pub fn between(old: &Facts, new: Facts) -> Patch {
        let unset = old.keys().filter(|name| !new.contains_key(*name)).cloned().collect();
        Patch { unset, ..Patch::onto(old, new) }
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.unset.is_empty()
    }

    /// Gives the patch that takes this one back.
    pub fn apply(self, facts: &mut Facts) -> Patch {
        let mut back = Patch::default();
        back.set.extend(self.unset.iter().filter_map(|name| facts.remove_entry(name)));
        for (name, value) in self.set {
            match facts.insert(name.clone(), value) {
                Some(old) => _ = back.set.insert(name, old),
                None => back.unset.push(name),
            }
        }
        back
    }
}

/// The one field of an object such as `{"word": "Red"}`.
fn tagged(json: &Json) -> Option<(&str, &Json)> {
    json.as_object()?.iter().next().map(|(tag, inner)| (tag.as_str(), inner))
}

fn count(json: &Json) -> Option<u32> {
    json.as_u64()?.try_into().ok()
}
