//! What still matters at each point of a routine, given what its caller wants of it.
//!
//! States that differ only in what no longer matters are one state. An instruction is left out if
//! nothing needs its result and it can't fail, so a tally that is never read costs nothing.

use super::engine::Engine;
use super::live::Live;
use super::reach::Reach;
use super::roles::{self, Role};
use super::views::{Uses, Views};
use crate::model::Slot;
use crate::program::{Instruction, Items, Program, Register, RoutineId};
use crate::syntax::{Arithmetic, End};
use crate::value::{Fault, Op, Value};
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) struct Plan {
    pub routine: RoutineId,
    pub start: usize,
    /// One for each instruction, and one for the end.
    pub points: Vec<Point>,
    /// The registers that may hold a pool that has not been rolled.
    pub pools: FixedBitSet,
    pub wanted: Wanted,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    pub result: bool,
    /// In order.
    pub slots: Vec<Slot>,
}

#[derive(Clone, Default)]
pub(super) struct Point {
    /// What matters just before the instruction.
    pub live: Live,
    pub mode: Mode,
    pub role: Role,
    pub is_loop_head: bool,
    /// If the machine's own step is all that it takes, what that costs. Otherwise 0.
    pub plain_cost: u8,
    /// The registers that may hold an unrolled pool, and must be rolled before the instruction.
    /// They are all live, so rolling one always leads to a different state.
    pub pools: SmallVec<[Register; 2]>,
    /// Whether the one such register is an operation's first argument, and is not read again.
    pub spends_first: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Skip,
    /// A field that is not needed must still not be one of `none`.
    CheckUnit,
    /// It runs, but its result is not needed.
    Check,
    Run,
}

impl Plan {
    #[inline]
    pub fn at(&self, position: usize) -> &Point {
        &self.points[position - self.start]
    }

    pub fn at_mut(&mut self, position: usize) -> &mut Point {
        &mut self.points[position - self.start]
    }

    pub fn is_live(&self, position: usize, register: Register) -> bool {
        self.at(position).live.has(register)
    }

    /// Whether the instruction is the last to read what the register holds.
    pub fn is_spent(&self, program: &Program, position: usize, register: Register) -> bool {
        let instruction = &program.code[position];
        let is_read_once = match instruction {
            Instruction::Apply { arguments, .. } => is_once(arguments, register),
            _ => is_once(&instruction.reads(), register),
        };
        is_read_once
            && (instruction.sets() == Some(register) || !self.is_live(position + 1, register))
    }
}

impl Engine<'_> {
    pub(super) fn plan(&mut self, routine: RoutineId, wanted: Wanted) -> Result<Rc<Plan>, Fault> {
        if let Some(plan) = self.plans.get(&(routine, wanted.clone())) {
            return Ok(plan.clone());
        }
        self.plan_in_turn(routine, wanted)
    }

    pub(super) fn make_plan(
        &mut self,
        routine: RoutineId,
        wanted: Wanted,
    ) -> Result<Rc<Plan>, Fault> {
        let program = self.machine.program;
        let code = program.routines[routine].code.clone();
        let mut points = vec![Point::default(); code.len() + 1];
        let has_loop = code.clone().any(|position| {
            program.code[position].targets().iter().any(|target| *target as usize <= position)
        });
        let counter_steps: BTreeMap<usize, (Register, Register)> =
            program.code[code.clone()].iter().filter_map(counter_step).collect();
        // The last pass in which each point grew. One is looked at again only if it leads to a newer one.
        let mut grown = vec![0; points.len()];
        for pass in 1.. {
            let mut grew = false;
            for position in code.clone().rev() {
                let instruction = &program.code[position];
                let is_newer =
                    |next: usize| grown[next - code.start] + usize::from(next <= position) >= pass;
                let mut onward = instruction.targets().iter().map(|target| *target as usize);
                if pass > 1 && !is_newer(position + 1) && !onward.any(is_newer) {
                    continue;
                }
                let mut live = if instruction.falls_through() {
                    points[position + 1 - code.start].live.clone()
                } else {
                    Live::default()
                };
                instruction
                    .targets()
                    .iter()
                    .for_each(|target| _ = live.add(&points[*target as usize - code.start].live));
                self.budget.hold(40 * (1 + live.registers().len()) + live.slots.len() / 8)?;
                if let Some(&(counter, last)) = counter_steps.get(&position) {
                    live.count_on(counter, last);
                }
                let mode = self.go_back(instruction, &mut live, &wanted)?;
                let point = &mut points[position - code.start];
                (point.mode, point.is_loop_head) = (mode, program.loop_heads.contains(position));
                if pass == 1 {
                    point.live = live;
                } else if !point.live.add(&live) {
                    continue;
                }
                (grown[position - code.start], grew) = (pass, has_loop);
            }
            if !grew {
                break;
            }
        }
        let pools = roles::unrolled_registers(program, routine, &self.may_hold_pool);
        let mut plan = Plan { routine, start: code.start, points, pools, wanted: wanted.clone() };
        roles::assign(&mut plan, program, &self.reaches);
        let plan = Rc::new(plan);
        self.plans.insert((routine, wanted), plan.clone());
        Ok(plan)
    }

    /// Turns what matters after an instruction into what matters before it.
    fn go_back(
        &mut self,
        instruction: &Instruction,
        live: &mut Live,
        wanted: &Wanted,
    ) -> Result<Mode, Fault> {
        let program = self.machine.program;
        let read = |live: &mut Live, register: Register, views: &Views<Register>| {
            _ = !program.constants.contains(register as usize) && live.read(register, views)
        };
        if let Instruction::Call { to, routine, arguments } = instruction
            && let callee = &self.reaches.routines[*routine]
            && !(callee.is_plain() && self.takes_no_pool(arguments))
            && !program.routines[*routine].is_recursive
        {
            let (asked, first) =
                (live.wanted(*to, callee, false), program.routines[*routine].first);
            asked.slots.iter().for_each(|slot| live.slots.remove(slot.index()));
            let (plan, result) = (self.plan(*routine, asked)?, live.set(*to));
            let entry = &plan.at(plan.start).live;
            let outside = |bound: &Register| {
                program
                    .constants
                    .contains(*bound as usize)
                    .then_some(*bound)
                    .or_else(|| arguments.get(bound.checked_sub(first)? as usize).copied())
            };
            for (views, argument) in (first..)
                .zip(arguments)
                .filter_map(|(parameter, argument)| Some((entry.views(parameter)?, argument)))
            {
                read(live, *argument, &views.map(outside, result.as_ref().unwrap_or(&Views::NONE)));
            }
            live.slots.union_with(&entry.slots);
            return Ok(Mode::Run);
        }
        let result = instruction.sets().map(|to| live.set(to));
        let is_needed = match instruction {
            Instruction::Note { .. } => return Ok(Mode::Skip),
            Instruction::Each(_) | Instruction::Forget { .. } => {
                // The loop's own code reads what these do, unless nothing in it matters.
                if let Instruction::Forget { unit, .. } = instruction {
                    read(live, *unit, &Views::whole());
                } else {
                    instruction.reads().iter().for_each(|it| read(live, *it, &Views::NONE));
                }
                return Ok(Mode::Run);
            }
            Instruction::Append { list, .. } => live.has(*list),
            Instruction::Store { slot, .. } | Instruction::StoreField { slot, .. } => {
                live.slots.contains(slot.index())
            }
            _ => result.as_ref().is_none_or(Option::is_some),
        };
        match instruction {
            Instruction::LoadField { unit, .. } | Instruction::StoreField { unit, .. }
                if !is_needed =>
            {
                read(live, *unit, &Views::whole());
                return Ok(Mode::CheckUnit);
            }
            _ if !is_needed && never_fails(instruction, program) => return Ok(Mode::Skip),
            Instruction::Store { slot, .. } => live.slots.remove(slot.index()),
            Instruction::Return { .. } => {
                wanted.slots.iter().for_each(|slot| live.slots.grow_and_insert(slot.index()))
            }
            _ => {}
        }
        let mut reach = Reach::default();
        self.reaches.add(instruction, &mut reach);
        live.slots.union_with(&reach.reads);
        if let Instruction::Call { .. } = instruction {
            // It runs whole, so it may read what it writes, as a field's column is.
            live.slots.union_with(&reach.writes);
        }
        let result = result.flatten().unwrap_or(Views::NONE);
        for (place, register) in instruction.reads().into_iter().enumerate() {
            match instruction {
                Instruction::Return { .. } if !wanted.result => {}
                Instruction::Return { .. } => read(live, register, &Views::used(Uses::RETURNED)),
                Instruction::Move { .. } => read(live, register, &result),
                Instruction::Append { .. } if place == 0 => {
                    read(live, register, &Views::used(Uses::GROWN))
                }
                Instruction::Append { list, .. }
                    if !live.views(*list).is_some_and(Views::reads_items) => {}
                Instruction::Apply { op, arguments, .. } => {
                    read(live, register, &views_of(op, place, arguments, &result, program))
                }
                _ => read(live, register, &Views::whole()),
            }
        }
        Ok(if is_needed { Mode::Run } else { Mode::Check })
    }

    /// A plain routine is simply run, unless it might be handed a pool that is better rolled coarsely.
    pub(super) fn takes_no_pool(&self, arguments: &[Register]) -> bool {
        !arguments.iter().any(|argument| self.may_hold_pool.contains(*argument as usize))
    }
}

/// Where a loop over a range steps its counter, with that register and the one of its last value.
fn counter_step(instruction: &Instruction) -> Option<(usize, (Register, Register))> {
    let Instruction::Each(each) = instruction else { return None };
    let Items::Range { first, last } = each.items else { return None };
    (first == each.item).then_some((each.body.end, (first, last)))
}

fn is_once(registers: &[Register], register: Register) -> bool {
    registers.iter().filter(|it| **it == register).count() == 1
}

/// How an operation reads one of its arguments, if that is a pool or a list.
fn views_of(
    op: &Op,
    place: usize,
    arguments: &[Register],
    result: &Views<Register>,
    program: &Program,
) -> Views<Register> {
    let depth = |end: Option<End>| match program.constant_in(arguments[1]) {
        Some(depth) => Views::depth(end, depth),
        None => Views {
            depths: vec![(end, arguments[1])],
            ..if end.is_none() { Views::used(Uses::ORDERED) } else { Views::NONE }
        },
    };
    match (op, place) {
        (Op::Pool, _) => result.of_parts(),
        (Op::Cancel | Op::Beats, _) | (Op::Matches | Op::FirstRun, 0) => Views::items(),
        (Op::Items, 0) if can_stay_a_pool(result) => result.clone(),
        (Op::Items, 0) => Views::items(),
        (Op::Sorted, _) if arguments[0] == arguments[1] => result.before_sorting(),
        (Op::Total, 0) => Views::total(),
        (Op::Length, 0) => Views { length: true, ..Views::NONE },
        (Op::Count(test), 0) => Views::count(test, arguments[1..].to_vec()),
        (Op::Extreme(end), 0) => Views::depth(Some(*end), &Value::Int(1)),
        (Op::Keep(end), 0) => depth(Some(*end)),
        (Op::Index, 0) => depth(None),
        _ => Views::whole(),
    }
}

/// Whether a pool will do for the list of its items. Its total won't, as that takes in a bonus, and
/// some face must be read, or it would pass with only its total given.
pub(super) fn can_stay_a_pool(list: &Views<Register>) -> bool {
    list.reads_faces()
        && !list.is_whole
        && !list.total
        && !list.uses.has(Uses::GROWN.and(Uses::RETURNED).and(Uses::POOLED))
}

fn never_fails(instruction: &Instruction, program: &Program) -> bool {
    use Instruction::*;
    match instruction {
        Move { .. }
        | Add { .. }
        | Subtract { .. }
        | Append { .. }
        | Load { .. }
        | Store { .. }
        | Claimed { .. } => true,
        Calculate { op, right, .. } => {
            *op == Arithmetic::Multiply
                || program.constant_in(*right).is_some_and(|divisor| *divisor != Value::Int(0))
        }
        Apply { op, .. } => op.never_fails(),
        _ => false,
    }
}
