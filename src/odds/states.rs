//! Numbers each different list of values, in the order first met.

use super::budget::Budget;
use super::scope::Places;
use super::size::{Footprint, Meter};
use crate::run::Machine;
use crate::value::{Fault, Value};
use hashbrown::HashTable;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What a state takes apart from its values: its place in the table, its row, and its part in solving.
const STATE_BYTES: usize = 120;
const STEPS_TO_FIND: usize = 6;
/// More states than this don't fit in a processor's cache, and each takes longer to find.
const NEAR_STATES: usize = 100_000;
const STEPS_TO_FIND_FAR: usize = 45;

/// Most searches find no more states than this.
pub(super) const USUAL_STATES: usize = 14;

#[derive(Default)]
pub(super) struct States {
    values: Vec<Value>,
    /// Each state's tag, and the end of its values.
    entries: Vec<(u32, u32)>,
    table: HashTable<(u32, u32)>,
    footprint: Footprint,
    /// The memory that the budget has been charged for them.
    pub bytes: usize,
}

impl States {
    /// With room for a search of the usual size, which then never has to grow.
    pub fn with_room() -> States {
        States {
            values: Vec::with_capacity(2 * USUAL_STATES),
            entries: Vec::with_capacity(USUAL_STATES),
            table: HashTable::with_capacity(USUAL_STATES),
            ..States::default()
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, state: u32) -> (u32, &[Value]) {
        let (tag, end) = self.entries[state as usize];
        let start = state.checked_sub(1).map_or(0, |before| self.entries[before as usize].1);
        (tag, &self.values[start as usize..end as usize])
    }

    /// The number of a state, which the budget is charged for finding and for keeping.
    pub fn number<'v>(
        &mut self,
        tag: u32,
        values: impl Iterator<Item = &'v Value> + Clone,
        budget: &mut Budget,
    ) -> Result<u32, Fault> {
        let mut hasher = Meter::default();
        values.clone().for_each(|value| hash(value, &mut hasher));
        let short = self.short_hash(tag, hasher, budget)?;
        match self.find(tag, short, |own| {
            let mut own = own.iter();
            values.clone().all(|it| own.next().is_some_and(|own| is_same(own, it)))
                && own.len() == 0
        }) {
            Some(state) => Ok(state),
            None => {
                values.for_each(|value| self.keep(value));
                self.insert(tag, short, budget)
            }
        }
    }

    /// The same for one value, if any, and then what a machine has in some places.
    #[inline(always)]
    pub fn number_of(
        &mut self,
        tag: u32,
        first: Option<&Value>,
        places: &Places,
        machine: &Machine,
        budget: &mut Budget,
    ) -> Result<u32, Fault> {
        let mut hasher = Meter::default();
        if let Some(first) = first {
            hash(first, &mut hasher);
        }
        for register in &places.registers {
            hash(machine.get(*register), &mut hasher);
        }
        for slot in &places.slots {
            hash(&machine.game.slots[*slot], &mut hasher);
        }
        let short = self.short_hash(tag, hasher, budget)?;
        let is_same = |own: &[Value]| {
            let mut own = own.iter();
            let mut is_next = |value| own.next().is_some_and(|own| is_same(own, value));
            first.is_none_or(&mut is_next)
                && places.registers.iter().all(|register| is_next(machine.get(*register)))
                && places.slots.iter().all(|slot| is_next(&machine.game.slots[*slot]))
        };
        if let Some(state) = self.find(tag, short, is_same) {
            return Ok(state);
        }
        first.into_iter().for_each(|first| self.keep(first));
        places.registers.iter().for_each(|register| self.keep(machine.get(*register)));
        places.slots.iter().for_each(|slot| self.keep(&machine.game.slots[*slot]));
        self.insert(tag, short, budget)
    }

    #[inline(always)]
    fn short_hash(&self, tag: u32, mut hasher: Meter, budget: &mut Budget) -> Result<u32, Fault> {
        hasher.write_u32(tag);
        hasher.write_u8(0);
        let finding = if self.len() > NEAR_STATES { STEPS_TO_FIND_FAR } else { STEPS_TO_FIND };
        budget.spend(finding + hasher.steps()).map(|()| hasher.finish() as u32)
    }

    #[inline(always)]
    fn find(&self, tag: u32, short: u32, is_same: impl Fn(&[Value]) -> bool) -> Option<u32> {
        for &(state, own) in self.table.iter_hash(widen(short)) {
            if own == short
                && let (own_tag, own_values) = self.get(state)
                && own_tag == tag
                && is_same(own_values)
            {
                return Some(state);
            }
        }
        None
    }

    #[inline(always)]
    fn keep(&mut self, value: &Value) {
        match *value {
            Value::Int(int) => self.values.push(Value::Int(int)),
            Value::Unrolled(pool) => self.values.push(Value::Unrolled(pool)),
            _ => self.values.push(value.clone()),
        }
    }

    /// Makes a state of the values that have just been added.
    #[inline(never)]
    fn insert(&mut self, tag: u32, short: u32, budget: &mut Budget) -> Result<u32, Fault> {
        let start = self.entries.last().map_or(0, |(_, end)| *end as usize);
        let state = self.entries.len() as u32;
        self.entries.push((tag, self.values.len() as u32));
        self.table.insert_unique(widen(short), (state, short), |(_, short)| widen(*short));
        let bytes = STATE_BYTES + self.footprint.add(&self.values[start..]);
        self.bytes += bytes;
        budget.hold(bytes).map(|()| state)
    }
}

#[inline(always)]
fn hash(value: &Value, hasher: &mut Meter) {
    #[inline(never)]
    fn slowly(value: &Value, mut hasher: Meter) -> Meter {
        match value {
            Value::List(items) => {
                hasher.write_usize(items.len());
                items.iter().for_each(|item| hash(item, &mut hasher));
            }
            other => other.hash(&mut hasher),
        }
        hasher
    }
    match value {
        Value::Int(int) => hasher.write_i64(*int),
        Value::Unrolled(pool) => hasher.write_u32(!*pool),
        // By value, so that the hasher can stay in the processor's registers.
        _ => *hasher = slowly(value, std::mem::take(hasher)),
    }
}

#[inline(always)]
fn is_same(a: &Value, b: &Value) -> bool {
    #[inline(never)]
    fn slowly(a: &Value, b: &Value) -> bool {
        is_shared(a, b) || a == b
    }
    if let (Value::Int(a), Value::Int(b)) = (a, b) { a == b } else { slowly(a, b) }
}

/// Whether they are one and the same list, pool or pile, and so need no comparing or copying.
#[inline(always)]
pub(super) fn is_shared(a: &Value, b: &Value) -> bool {
    !a.is_inline()
        && match (a, b) {
            (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b),
            (Value::Pool(a), Value::Pool(b)) => Arc::ptr_eq(a, b),
            (Value::Pile(a), Value::Pile(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
}

/// The table wants its top bits to vary too.
#[inline]
fn widen(short: u32) -> u64 {
    u64::from(short) << 32 | u64::from(short)
}
