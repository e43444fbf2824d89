//! Numbers each different list of values, in the order first met.

use crate::value::Value;
use hashbrown::HashTable;
use std::hash::{Hash, Hasher};

#[derive(Default)]
pub(super) struct States {
    values: Vec<Value>,
    /// Each state's tag, and the end of its values.
    entries: Vec<(u32, u32)>,
    table: HashTable<(u32, u32)>,
}

impl States {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, state: u32) -> (u32, &[Value]) {
        let (tag, end) = self.entries[state as usize];
        let start = state.checked_sub(1).map_or(0, |before| self.entries[before as usize].1);
        (tag, &self.values[start as usize..end as usize])
    }

    /// The number of a state, and whether it is new.
    #[inline]
    pub fn number<'v>(
        &mut self,
        tag: u32,
        values: impl Iterator<Item = &'v Value> + Clone,
    ) -> (u32, bool) {
        let mut hasher = rustc_hash::FxHasher::with_seed(tag as usize);
        for value in values.clone() {
            match value {
                Value::Int(int) => hasher.write_i64(*int),
                other => other.hash(&mut hasher),
            }
        }
        hasher.write_u8(0);
        let short = hasher.finish() as u32;
        let is_same = |(state, own): &(u32, u32)| {
            *own == short && {
                let (own_tag, own_values) = self.get(*state);
                own_tag == tag && own_values.iter().eq(values.clone())
            }
        };
        if let Some((state, _)) = self.table.find(widen(short), is_same) {
            return (*state, false);
        }
        let state = self.entries.len() as u32;
        self.values.extend(values.cloned());
        self.entries.push((tag, self.values.len() as u32));
        self.table.insert_unique(widen(short), (state, short), |(_, short)| widen(*short));
        (state, true)
    }

    /// About the bytes that a new state has taken, and the steps that finding it takes.
    pub fn cost(&self, state: u32) -> usize {
        fn own(value: &Value) -> usize {
            // What others share was counted when it was made.
            16 + match value {
                Value::List(items) if std::sync::Arc::strong_count(items) <= 2 => {
                    48 + items.iter().map(own).sum::<usize>()
                }
                Value::List(items) => items.len(),
                Value::Pool(pool) => 140 + 24 * pool.runs().len().saturating_sub(4),
                Value::Pile(pile) => 80 + 12 * pile.counts.len(),
                Value::Map(map) => 400 + map.values().map(own).sum::<usize>() + 40 * map.len(),
                Value::Text(_) | Value::Big(_) | Value::Record(_) => 32 * value.weight(),
                _ => 0,
            }
        }
        120 + self.get(state).1.iter().map(own).sum::<usize>() * 3 / 2
    }
}

/// The table wants its top bits to vary too.
#[inline]
fn widen(short: u32) -> u64 {
    u64::from(short) << 32 | u64::from(short)
}
