//! Runs the code between one state and the next, with the machine's own step function.

use super::engine::{Engine, FINISHED, STOPPED, Search};
use super::plan::{Mode, Point};
use super::roles::Role;
use super::scope::{Places, Scope};
use crate::program::{Instruction, Register};
use crate::run::{self, Flow};
use crate::value::{Fault, Op, Value};
use std::sync::Arc;

/// A refusal is built as an error, with its message.
const STEPS_TO_STOP: usize = 30;

/// Each has one word, so that it is handed back in the processor's registers.
pub(super) enum Reached {
    /// The head of a `while`.
    Head(usize),
    /// Something with several outcomes.
    Fork(usize),
    End,
    /// The end, with the register of the result.
    Result(usize),
    Stop(Box<Value>),
}

impl Reached {
    /// What makes the state: its tag, a register, and then some more places.
    #[inline]
    pub fn parts<'s>(&self, scope: &'s Scope) -> (u32, Option<Register>, &'s Places) {
        static NOWHERE: Places = Places { registers: Vec::new(), slots: Vec::new() };
        match *self {
            Reached::Head(position) | Reached::Fork(position) => {
                (position as u32, None, scope.key(position))
            }
            Reached::End => (FINISHED, None, &scope.outputs),
            Reached::Result(result) => (FINISHED, Some(result as Register), &scope.outputs),
            Reached::Stop(_) => (STOPPED, None, &NOWHERE),
        }
    }
}

impl Engine<'_> {
    #[inline]
    pub(super) fn must_roll_first(&self, point: &Point) -> bool {
        point.pools.iter().any(|pool| matches!(self.machine.get(*pool), Value::Unrolled(_)))
    }

    /// `is_leaving` says that `position` is the state being followed, and so is not a place to stop.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        search: &Search,
        mut position: usize,
        is_leaving: bool,
    ) -> Result<Reached, Fault> {
        self.machine.steps = 0;
        let reached = match self.advance(search, &mut position, is_leaving) {
            Ok(reached) => reached,
            Err(fault) if run::is_stop(&fault) => {
                self.machine.steps += STEPS_TO_STOP;
                Reached::Stop(Value::text(fault.message).into())
            }
            Err(fault) => return Err(self.machine.place(fault, position)),
        };
        self.budget.spend(self.machine.steps)?;
        Ok(reached)
    }

    #[inline(never)]
    fn advance(
        &mut self,
        search: &Search,
        position: &mut usize,
        is_leaving: bool,
    ) -> Result<Reached, Fault> {
        let (scope, code) = (search.scope, &self.machine.program.code[..]);
        let (points, first, end) = (&scope.plan.points[..], scope.plan.start, scope.code.end);
        let (mut at, mut steps, mut left) = (*position, 0, is_leaving.then_some(*position));
        let reached = loop {
            if at == end {
                break Reached::End;
            }
            let (instruction, point) = (&code[at], &points[at - first]);
            *position = at;
            steps += usize::from(point.plain_cost);
            let mut is_stepped = point.plain_cost > 0;
            if !is_stepped {
                if point.is_loop_head && left.take() != Some(at) {
                    break Reached::Head(at);
                }
                steps += 2;
                if point.mode == Mode::Skip {
                    at += 1;
                    continue;
                }
                is_stepped = point.role == Role::Plain
                    && point.mode != Mode::CheckUnit
                    && !self.must_roll_first(point);
            }
            let flow = if is_stepped { self.machine.step(instruction)? } else { Flow::Outside };
            at = match flow {
                Flow::Next => at + 1,
                Flow::Jump(target) => {
                    if target <= at {
                        self.machine.spend(std::mem::take(&mut steps))?;
                    }
                    target
                }
                Flow::Outside => match instruction {
                    Instruction::Return { value } if !self.must_roll_first(point) => {
                        let is_wanted = scope.plan.wanted.result;
                        break if is_wanted {
                            Reached::Result(*value as usize)
                        } else {
                            Reached::End
                        };
                    }
                    _ => match self.own_step(search, at)? {
                        Some(next) => next,
                        None => break Reached::Fork(at),
                    },
                },
            };
        };
        self.machine.steps += steps;
        Ok(reached)
    }

    /// Does an instruction that is not simply the machine's, unless it forks. Gives the position to go on from.
    #[inline(never)]
    fn own_step(&mut self, search: &Search, position: usize) -> Result<Option<usize>, Fault> {
        let (instruction, point) =
            (&self.machine.program.code[position], search.scope.plan.at(position));
        match (point.mode, point.role, instruction) {
            (
                Mode::CheckUnit,
                _,
                Instruction::LoadField { slot, unit, .. }
                | Instruction::StoreField { slot, unit, .. },
            ) => _ = self.machine.unit(*slot, *unit)?,
            // Each round of a battle comes here, so it is spared the tests of `without_forking`.
            (Mode::Run, Role::Plain, &Instruction::Roll { is_total: false, to, dice, count })
                if point.pools.is_empty() && !self.machine.has_supply() =>
            {
                let pool = self.put_off_roll(dice, count)?;
                self.machine.set(to, Value::Unrolled(pool));
            }
            (_, Role::Plain | Role::Deal(_), _) => return self.without_forking(search, position),
            _ => return self.play_role(search, position),
        }
        Ok(Some(position + 1))
    }

    #[inline(never)]
    fn play_role(&mut self, search: &Search, position: usize) -> Result<Option<usize>, Fault> {
        let (instruction, point) =
            (&self.machine.program.code[position], search.scope.plan.at(position));
        let waits = self.must_roll_first(point);
        match (point.role, instruction) {
            (Role::Term, _) if self.put_off_term(search, position)? => {}
            (Role::Part, _) if self.add_terms(instruction)? => {}
            (Role::Sum, _) if self.has_terms(instruction) => return Ok(None),
            (Role::Each, Instruction::Each(each)) => {
                let is_idle = !waits && self.is_plain_loop(search, position, each);
                return Ok(is_idle.then_some(position + 1));
            }
            _ if waits => return self.without_forking(search, position),
            (Role::Carry, Instruction::Apply { to, arguments, .. }) => {
                self.machine.transfer(*to, arguments[0])
            }
            (Role::Gather, &Instruction::Append { list, item }) => {
                self.gather(search, position, list, item)?
            }
            (Role::Forget, Instruction::Forget { slot, unit }) => {
                let unit = self.machine.unit(*slot, *unit)? as usize;
                if let Value::List(column) = &mut self.machine.game.slots[*slot] {
                    self.machine.steps += column.len() / 2;
                    Arc::make_mut(column)[unit] = Value::Nothing;
                }
            }
            _ => match (self.machine.step(instruction)?, instruction) {
                (Flow::Outside, _) => return self.without_forking(search, position),
                (_, Instruction::Apply { to, op, .. }) => {
                    self.budget.spend(steps_beyond_play(op, self.machine.get(*to)))?
                }
                _ => {}
            },
        }
        Ok(Some(position + 1))
    }
}

/// Play counts steps only to stop a runaway line, and lets some work go for less than it takes.
fn steps_beyond_play(op: &Op, result: &Value) -> usize {
    match (op, result) {
        (Op::Shuffle, Value::Pile(pile)) => 40 * pile.counts.len(),
        (Op::Take(_) | Op::GiveBack(..), moved) => 16 * moved.weight(),
        (Op::Cards(_), Value::Pool(cards)) => 4 * cards.runs().len(),
        _ => 1,
    }
}
