//! How loops end from the states that they have been started in.
//!
//! A battle of 20 against 20 soon comes to 19 against 19. If an earlier case began there, the rest
//! is known, so each case of a sweep costs about one round.

use super::chain::{START, State};
use super::engine::{Engine, FINISHED, Search, is_endless_loop};
use super::rows::Row;
use super::weights::Spread;
use crate::value::{Fault, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A scope, a place in it, and all that the rest of the scope depends on.
pub(super) type LoopKey = Vec<Value>;

#[derive(Default)]
pub(super) struct KnownLoops {
    endings: FxHashMap<LoopKey, Rc<Spread>>,
    key: LoopKey,
    /// How often the head of a loop has been met in a state that is not known.
    passes: usize,
}

impl KnownLoops {
    pub fn take_passes(&mut self) -> usize {
        std::mem::take(&mut self.passes)
    }

    pub fn learn(&mut self, key: LoopKey, spread: &Rc<Spread>) {
        // Weight may have gone these two ways before the loop was reached.
        if !spread.stops.iter().any(is_endless_loop) && spread.weights.unresolved().is_zero() {
            self.endings.insert(key, spread.clone());
        }
    }
}

impl Engine<'_> {
    /// The row of a state, which the machine is in, straight to its endings if those are known.
    /// A search that is sure to come to its first loop's head will find them, and keeps the key.
    pub(super) fn known_row(
        &mut self,
        search: &mut Search,
        state: State,
        position: usize,
    ) -> Result<Option<Row>, Fault> {
        let (scope, machine) = (search.scope, &self.machine);
        let is_head = machine.program.loop_heads.contains(position);
        let Some(known) = self.known_loops.as_mut().filter(|_| is_head) else { return Ok(None) };
        let (inputs, changed) = (&scope.inputs, &scope.changed);
        let registers = inputs.registers.iter().filter(|it| !changed.registers.contains(it));
        let slots = inputs.slots.iter().filter(|it| !changed.slots.contains(it));
        known.key.clear();
        known.key.extend([scope.number, position, search.returned].map(Value::count));
        known.key.extend(Self::values(machine, scope.key(position)).cloned());
        known.key.extend(registers.map(|register| machine.copy(*register)));
        known.key.extend(slots.map(|slot| machine.game.slots[*slot].clone()));
        self.budget.spend(known.key.iter().map(Value::weight).sum())?;
        let Some(spread) = known.endings.get(&known.key).cloned() else {
            known.passes += 1;
            // It is the start, or all that the start leads to.
            if state == START || search.states.len() == START as usize + 2 {
                search.first_loop = Some(known.key.clone());
            }
            return Ok(None);
        };
        let mut targets = Vec::with_capacity(spread.weights.each.len());
        for outcome in spread.outcomes() {
            targets.push(search.states.number(FINISHED, outcome.iter(), &mut self.budget)?);
        }
        for why in &spread.stops {
            targets.push(self.stopped(search, why)?);
        }
        Ok(Some((targets, spread.weights.clone())))
    }
}
