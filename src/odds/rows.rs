//! Finds a state's row: the state that each outcome of its next fork leads to.

use super::budget::bytes_of_weight;
use super::chain::{ENDLESS, START, State};
use super::engine::{Engine, STOPPED, Search, is_endless_loop};
use super::fork::Fork;
use super::parties::{MOST_OUTCOMES, Parties};
use super::scope::Scope;
use super::walk::Reached;
use super::weights::{Spread, Weights};
use crate::program::{Instruction, Register};
use crate::value::{Fault, Value, number};
use dashu_base::BitTest;
use smallvec::SmallVec;
use std::rc::Rc;

/// Parties are not worth forming of fewer outcomes than this, or where they have failed so often.
const FEWEST_FOR_PARTIES: usize = 6;
const MOST_VAIN_PARTIES: u8 = 3;

/// Where a state can lead, and with what weights.
pub(super) type Row = (Vec<State>, Rc<Weights>);

impl Engine<'_> {
    /// The row of the machine's state at `position`.
    pub(super) fn row(&mut self, search: &mut Search, position: usize) -> Result<Row, Fault> {
        let position = match self.walk(search, position, true)? {
            Reached::Fork(position) => position,
            only => return Ok((vec![self.state(search, only)?], self.certain.clone())),
        };
        let fork = match self.rest_of_turn(search, position) {
            Some(rest) => {
                self.outcomes(rest, &[], search.returned).map(|it| Fork::through(it, rest))
            }
            None => self.fork(search, position),
        };
        let fork = fork.map_err(|it| self.machine.place(it, position))?;
        let (key, spread) = (search.scope.key(position), &fork.spread);
        if search.states.len() == START as usize + 1 && self.is_returned(search.scope, &fork) {
            search.passed_on = Some(spread.clone());
            return Ok((Vec::new(), spread.weights.clone()));
        }
        let mut before = SmallVec::<[Value; 8]>::new();
        key.registers.iter().for_each(|register| before.push(self.machine.copy(*register)));
        key.slots.iter().for_each(|slot| before.push(self.machine.game.slots[*slot].clone()));
        let before = &before[..];
        let restored = before.len() + spread.width;
        self.budget.spend(spread.weights.each.len() * (restored / 2))?;
        let sequel = self.sequel(search, position, &fork)?;
        if sequel.is_none()
            && (FEWEST_FOR_PARTIES..=MOST_OUTCOMES).contains(&spread.values.len())
            && let Some(row) = self.row_by_parties(search, position, &fork, before)?
        {
            return Ok(row);
        }
        let mut targets = Vec::with_capacity(spread.weights.each.len());
        for outcome in spread.outcomes() {
            let known = sequel.and_then(|sequel| search.sequels.place(sequel, &outcome[0]));
            if let Some(target) = known.and_then(|known| search.sequels.target(known)) {
                targets.push(target);
                continue;
            }
            self.restore(key, before);
            self.take(&fork, outcome)?;
            let reached = self.walk(search, fork.next, false)?;
            let target = self.state(search, reached)?;
            known.into_iter().for_each(|known| search.sequels.learn(known, target));
            targets.push(target);
        }
        for why in &spread.stops {
            targets.push(self.stopped(search, why)?);
        }
        Ok((targets, spread.weights.clone()))
    }

    /// The row of a fork with one result, if parties are likely to save work.
    #[inline(never)]
    fn row_by_parties(
        &mut self,
        search: &mut Search,
        position: usize,
        fork: &Fork,
        before: &[Value],
    ) -> Result<Option<Row>, Fault> {
        let (scope, Spread { values, width, stops, weights }) = (search.scope, &*fork.spread);
        let vain = &scope.site(position).vain_parties;
        let (&[to], 1, [], ..MOST_VAIN_PARTIES) = (&fork.to[..], width, &stops[..], vain.get())
        else {
            return Ok(None);
        };
        let second = self.second_pool(search, position, fork);
        let second = second.map_err(|it| self.machine.place(it, position))?;
        let mut rolls: SmallVec<[_; 2]> = smallvec::smallvec![(to, &values[..])];
        rolls.extend(second.as_ref().map(|(to, spread)| (*to, &spread.values[..])));
        let outcomes = rolls.iter().map(|(_, values)| values.len()).product();
        let parties = Parties::new(&rolls, fork.next, scope, &self.machine);
        self.budget.spend(parties.steps)?;
        let mut shared: SmallVec<[_; 8]> = parties.are_alike(scope).map(|it| (it, None)).collect();
        let (mut targets, mut places) = (Vec::new(), Vec::with_capacity(outcomes));
        for outcome in 0..outcomes {
            let (is_alike, known) = &mut shared[parties.party_of(outcome)];
            places.push(known.unwrap_or(targets.len()));
            if known.is_none() {
                *known = is_alike.then_some(targets.len());
                self.restore(scope.key(position), before);
                let next = parties.catch_up(outcome, &mut self.machine);
                let reached = self.walk(search, next, false)?;
                targets.push(self.state(search, reached)?);
            }
        }
        vain.set(if 2 * targets.len() > outcomes { vain.get() + 1 } else { 0 });
        let more = match &second {
            Some((_, spread)) => &spread.weights,
            None if targets.len() == outcomes => return Ok(Some((targets, weights.clone()))),
            None => &self.certain,
        };
        self.budget.multiply(outcomes, &weights.total, &more.total)?;
        // The row's own memory is counted where it is kept.
        let (held, bits) = (self.budget.bytes, weights.total.bit_len() + more.total.bit_len());
        self.budget.hold(targets.len().saturating_mul(2 * bytes_of_weight(bits)))?;
        let weights = weights.gathered(more, &places, targets.len());
        self.budget.bytes = held;
        Ok(Some((targets, Rc::new(weights))))
    }

    /// Where a loop reads the ends of two pools, the second is rolled straight after the first. At a
    /// search's start no other state could share the ones between, so the two may as well be one roll.
    fn second_pool(
        &mut self,
        search: &Search,
        position: usize,
        first: &Fork,
    ) -> Result<Option<(Register, Rc<Spread>)>, Fault> {
        let (point, code) = (search.scope.plan.at(position), &self.machine.program.code);
        let is_first = |register: Register| first.to.contains(&register);
        if search.states.len() != START as usize + 1
            || first.next != position
            || !matches!(code[position], Instruction::Each(_))
            || point.live.bounds().any(is_first)
        {
            return Ok(None);
        }
        let mut others = point.pools.iter().copied().filter(|it| !is_first(*it));
        let Some((register, pool)) = others.find_map(|it| Some((it, self.unrolled_in(it)?))) else {
            return Ok(None);
        };
        let views = self.views_at(search, position, register);
        if views.is_whole || !views.reads_ends() {
            return Ok(None);
        }
        let spread = self.roll_pools(pool, views)?;
        let outcomes = first.spread.values.len().saturating_mul(spread.values.len());
        Ok((1..=MOST_OUTCOMES).contains(&outcomes).then_some((register, spread)))
    }

    /// Whether a fork's outcomes are given back as they are, and are all that is wanted of the scope.
    fn is_returned(&self, scope: &Scope, fork: &Fork) -> bool {
        let is_result = |it: &Instruction| matches!(it, Instruction::Return { value } if fork.to[..] == [*value]);
        scope.is_routine
            && scope.plan.wanted.result
            && scope.outputs.len() == 0
            && fork.spread.width == 1
            && self.machine.program.code.get(fork.next).is_some_and(is_result)
            && !fork.spread.values.iter().any(|value| matches!(value, Value::Unrolled(_)))
    }

    /// Puts one of a fork's outcomes in its places.
    #[inline(always)]
    pub(super) fn take(&mut self, fork: &Fork, outcome: &[Value]) -> Result<(), Fault> {
        let (results, outputs) = outcome.split_at(fork.to.len());
        for (at, to) in fork.to.iter().enumerate() {
            self.machine.put(*to, &results[at]);
        }
        match &fork.inner {
            Some(inner) if !inner.tallies.is_empty() => {
                let (registers, slots) = outputs.split_at(inner.outputs.registers.len());
                for (at, value) in registers.iter().enumerate() {
                    let register = &inner.outputs.registers[at];
                    match inner.tallies.contains(register) {
                        true => self.add_to(*register, value)?,
                        false => self.machine.put(*register, value),
                    }
                }
                for (at, value) in slots.iter().enumerate() {
                    self.machine.game.slots[inner.outputs.slots[at]] = value.clone();
                }
            }
            Some(inner) => self.restore(&inner.outputs, outputs),
            None => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn add_to(&mut self, tally: Register, amount: &Value) -> Result<(), Fault> {
        let own = &mut self.machine.registers[tally as usize];
        match (own, amount) {
            (Value::Int(own), Value::Int(amount)) if let Some(sum) = own.checked_add(*amount) => {
                *own = sum
            }
            (own, _) => *own = number::add(own, amount)?,
        }
        Ok(())
    }

    pub(super) fn stopped(&mut self, search: &mut Search, why: &Value) -> Result<State, Fault> {
        if is_endless_loop(why) {
            return Ok(ENDLESS);
        }
        search.states.number(STOPPED, [why].into_iter(), &mut self.budget)
    }

    #[inline(always)]
    fn state(&mut self, search: &mut Search, reached: Reached) -> Result<State, Fault> {
        match &reached {
            Reached::Stop(why) => return self.stopped(search, why),
            Reached::Head(_) => search.has_loop = true,
            Reached::Fork(_) | Reached::End | Reached::Result(_) => {}
        }
        let (tag, result, places) = reached.parts(search.scope);
        let result = result.map(|result| self.machine.get(result));
        search.states.number_of(tag, result, places, &self.machine, &mut self.budget)
    }
}
