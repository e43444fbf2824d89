//! What `odds` does at the instructions that `run` leaves to chance or to a call.

use super::engine::{Engine, Search};
use super::mixed::{Lot, Mixed};
use super::plan::Mode;
use super::roles::Role;
use super::scope::Scope;
use super::unrolled::{Step, Unrolled};
use super::views::Views;
use super::weights::{Factors, Spread};
use crate::model::Slot;
use crate::program::{Instruction, Register, Repeat, RoutineId};
use crate::run::{Generator, NoTrace};
use crate::value::{Fault, Value, mistyped};
use dashu_int::UBig;
use smallvec::SmallVec;
use std::rc::Rc;

/// The outcomes of an instruction, and where each goes.
pub(super) struct Fork {
    pub spread: Rc<Spread>,
    /// These take each outcome's first values.
    pub to: SmallVec<[Register; 2]>,
    /// Its outputs take the rest.
    pub inner: Option<Rc<Scope>>,
    pub next: usize,
}

impl Fork {
    pub fn of(spread: Rc<Spread>, to: impl IntoIterator<Item = Register>, next: usize) -> Fork {
        Fork { spread, to: to.into_iter().collect(), inner: None, next }
    }

    /// Past a stretch of code with these outcomes.
    pub fn through(spread: Rc<Spread>, scope: &Rc<Scope>) -> Fork {
        Fork { spread, to: SmallVec::new(), inner: Some(scope.clone()), next: scope.code.end }
    }
}

impl Engine<'_> {
    /// Does the instruction if it has only one outcome for now. Gives the position to go on from.
    pub(super) fn without_forking(
        &mut self,
        search: &Search,
        position: usize,
    ) -> Result<Option<usize>, Fault> {
        let (instruction, plan) = (&self.machine.program.code[position], &search.scope.plan);
        let (point, machine) = (plan.at(position), &self.machine);
        let (is_needed, waits) = (point.mode == Mode::Run, self.must_roll_first(point));
        let pool = match instruction {
            Instruction::Move { to, .. } | Instruction::Apply { to, .. } => {
                let Some(pool) = self.handed_on(plan, position)? else { return Ok(None) };
                self.machine.set(*to, pool);
                return Ok(Some(position + 1));
            }
            Instruction::Reroll(reroll) if !machine.has_supply() => {
                Some(match self.unrolled_in(reroll.pool) {
                    Some(pool) => self.pools.unrolled[pool as usize].then(Step::Reroll(
                        reroll.test.clone(),
                        reroll.bounds.iter().map(|bound| machine.copy(*bound)).collect(),
                    )),
                    None => machine.split(reroll).and_then(|(known, dice)| {
                        Ok(Unrolled { known, ..Unrolled::of(&dice, dice.count)? })
                    })?,
                })
            }
            _ if waits => return Ok(None),
            Instruction::Call { to, routine, arguments }
                if self.reaches.routines[*routine].is_plain() && self.takes_no_pool(arguments) =>
            {
                let result = self.plain_call(*routine, arguments)?;
                self.machine.set(*to, result);
                return Ok(Some(position + 1));
            }
            Instruction::Call { .. } | Instruction::Return { .. } => return Ok(None),
            Instruction::Repeat(repeat) => return self.put_off_repeat(search, position, repeat),
            Instruction::Draw { pile, .. } if machine.get(*pile).as_pile()?.left() == 0 => None,
            _ if machine.has_supply() || !is_needed => None,
            Instruction::Roll { is_total: false, to, dice, count } => {
                let pool = self.put_off_roll(*dice, *count)?;
                self.machine.set(*to, Value::Unrolled(pool));
                return Ok(Some(position + 1));
            }
            Instruction::Choose { options, .. } if machine.get(*options).as_list()?.len() < 2 => {
                None
            }
            _ => return Ok(None),
        };
        self.machine.steps += 8;
        let value = match pool {
            Some(pool) => Value::Unrolled(self.put_off(pool)?),
            // If nothing reads the result, any one will show whether it can be had at all.
            None => self.machine.take_certainty(position)?,
        };
        self.machine.set(instruction.sets().ok_or_else(mistyped)?, value);
        Ok(Some(position + 1))
    }

    /// Runs a routine that has one outcome and changes nothing. If it has a loop, that is remembered.
    pub(super) fn plain_call(
        &mut self,
        routine: RoutineId,
        arguments: &[Register],
    ) -> Result<Value, Fault> {
        let (machine, reach) = (&self.machine, &self.reaches.routines[routine]);
        let mut call = None;
        if reach.has_loop {
            let slots = reach.reads.ones().map(|slot| &machine.game.slots[Slot::new(slot)]);
            let slots: SmallVec<[&Value; 8]> = slots.collect();
            let inputs = arguments.iter().map(|it| machine.get(*it)).chain(slots.iter().copied());
            let (calls, tag) = (&mut self.plain_calls, routine.index() as u32);
            let number = calls.0.number(tag, inputs, &mut self.budget)? as usize;
            if let Some(result) = calls.1.get(number).filter(|it| **it != Value::Unset) {
                return Ok(result.clone());
            }
            call = Some(number);
        }
        let arguments: SmallVec<[Value; 4]> =
            arguments.iter().map(|it| machine.copy(*it)).collect();
        let result =
            self.machine.run(routine, &arguments, &mut Generator::seeded(0), &mut NoTrace)?;
        if let Some(number) = call {
            self.plain_calls.1.resize(self.plain_calls.0.len(), Value::Unset);
            self.plain_calls.1[number] = result.clone();
            self.budget.hold(self.footprint.add([&result]))?;
        }
        Ok(result)
    }

    /// An `of` whose results are independent is a pool of dice with those results for faces. Any other is a loop.
    fn put_off_repeat(
        &mut self,
        search: &Search,
        position: usize,
        repeat: &Repeat,
    ) -> Result<Option<usize>, Fault> {
        match self.repeated_pool(search, position, repeat)? {
            None => Ok(Some(position + 1)),
            Some(_) if repeat.is_total => Ok(None),
            Some(pool) => {
                self.machine.set(repeat.to, Value::Unrolled(pool));
                Ok(Some(repeat.end))
            }
        }
    }

    fn repeated_pool(
        &mut self,
        search: &Search,
        position: usize,
        repeat: &Repeat,
    ) -> Result<Option<u32>, Fault> {
        let count = self
            .machine
            .get(repeat.count)
            .as_int()
            .filter(|count| (2..=crate::limits::ITEMS.most as i64).contains(count));
        let body =
            search.scope.site(position).inner.get_or_init(|| self.repeated(search.scope, repeat));
        let (Some(count), Some(body), false) = (count, body, self.machine.has_supply()) else {
            return Ok(None);
        };
        let steps = self.machine.steps;
        let results = self.outcomes(body, &[], search.returned)?;
        self.machine.steps = steps;
        if !results.stops.is_empty() || results.values.is_empty() {
            return Ok(None);
        }
        let lot = Lot::of_outcomes(&results, count as u32);
        let dice = Mixed::new(vec![lot], false, &mut self.budget)?;
        let pool = self.unrolled_of(dice)?;
        self.put_off(pool).map(Some)
    }

    pub(super) fn fork(&mut self, search: &Search, position: usize) -> Result<Fork, Fault> {
        let (program, plan) = (self.machine.program, &search.scope.plan);
        let (instruction, point) = (&program.code[position], plan.at(position));
        // A pool that the caller has done with goes to the callee as it is.
        let is_handed_over = |pool: Register| match instruction {
            Instruction::Call { routine, arguments, .. } => {
                let mut parameters = (program.routines[*routine].first..).zip(arguments);
                plan.is_spent(program, position, pool)
                    && !program.routines[*routine].is_recursive
                    && parameters
                        .any(|(to, it)| *it == pool && self.may_hold_pool.contains(to as usize))
            }
            _ => false,
        };
        let waiting =
            |it: &Register| Some((*it, self.unrolled_in(*it).filter(|_| !is_handed_over(*it))?));
        if let Some((register, pool)) = point.pools.iter().find_map(waiting) {
            return self.read_pool(search, position, register, pool);
        }
        let spread = match instruction {
            _ if point.role == Role::Sum => self.roll_sum(instruction)?,
            Instruction::Call { to, routine, arguments } => {
                return self.call(search, position, *to, *routine, arguments);
            }
            Instruction::Each(each) => return self.each(search, position, each),
            Instruction::Repeat(repeat) => {
                let pool = self.repeated_pool(search, position, repeat)?.ok_or_else(mistyped)?;
                let totals = self.roll_numbers(pool, Views::total())?;
                return Ok(Fork::of(totals, [repeat.to], repeat.end));
            }
            Instruction::Roll { dice, count, .. } => {
                let pool = self.put_off_roll(*dice, *count)?;
                self.figure_at(position, pool, Views::total)?
            }
            Instruction::Draw { .. } => return self.draw(search, position),
            Instruction::Choose { options, question, .. } => {
                self.guessed |= *self.machine.get(*question) != Value::Nothing;
                self.evenly(
                    self.machine.copy(*options).as_list()?.iter().map(|option| (option.clone(), 1)),
                )
            }
            _ => return Err(mistyped()),
        };
        Ok(Fork::of(spread, instruction.sets(), position + 1))
    }

    pub(super) fn evenly(&mut self, copies: impl Iterator<Item = (Value, u32)>) -> Rc<Spread> {
        let (values, each): (Vec<Value>, Vec<UBig>) =
            copies.map(|(value, copies)| (value, UBig::from(copies))).unzip();
        let total = each.iter().sum();
        let weights = self.bases.weights(each, total, &Factors::default());
        Spread::without_stops(values, 1, Rc::new(weights))
    }

    /// One outcome, with these values.
    pub(super) fn surely(&self, values: Vec<Value>) -> Rc<Spread> {
        let width = values.len();
        Spread::without_stops(values, width, self.certain.clone())
    }

    fn call(
        &mut self,
        search: &Search,
        position: usize,
        to: Register,
        routine: RoutineId,
        arguments: &[Register],
    ) -> Result<Fork, Fault> {
        let (site, after) = (search.scope.site(position), &search.scope.plan.at(position + 1).live);
        let is_recursive = self.machine.program.routines[routine].is_recursive;
        if site.inner.get().is_none() {
            let plan = self
                .plan(routine, after.wanted(to, &self.reaches.routines[routine], is_recursive))?;
            let callee = self.routine_scope(plan);
            site.inner.get_or_init(|| Some(callee));
        }
        let callee = site.inner.get().and_then(Option::as_ref).ok_or_else(mistyped)?;
        let views = match after.has(to) {
            true => self.views_of_result(search, position + 1, to),
            false => Views::whole(),
        };
        let returned = self.views_number(views)?;
        let arguments: SmallVec<[Value; 4]> =
            arguments.iter().map(|argument| self.machine.copy(*argument)).collect();
        let spread = if self.room == 0 {
            self.was_cut = true;
            let unresolved = self.bases.weights(Vec::new(), UBig::ONE, &Factors::default());
            Spread::without_stops(Vec::new(), 1, Rc::new(unresolved))
        } else {
            self.room -= 1;
            let spread = self.outcomes(callee, &arguments, returned);
            self.room += 1;
            spread?
        };
        let to = callee.plan.wanted.result.then_some(to);
        Ok(Fork { inner: Some(callee.clone()), ..Fork::of(spread, to, position + 1) })
    }
}
