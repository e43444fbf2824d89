//! What `odds` does at each instruction beyond what play does, as far as a plan can tell.

use super::plan::{Mode, Plan, can_stay_a_pool};
use super::reach::{Reach, Reaches};
use super::views::Uses;
use crate::program::{Instruction, Items, Program, Register, RoutineId};
use crate::syntax::Arithmetic;
use crate::value::Op;
use fixedbitset::FixedBitSet;
use std::ops::Range;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Plain,
    /// It makes a term of a sum of independent terms, which is put off.
    Term,
    /// It adds or scales such terms.
    Part,
    /// It is the last part, where the whole sum is rolled.
    Sum,
    /// It would list a pool's items, but the pool will do.
    Carry,
    /// It adds to a list of which not everything is seen.
    Gather,
    /// It unsets a field that nothing will read.
    Forget,
    /// It draws for the `of` at this position, after which the deck does not matter.
    Deal(usize),
    Each,
    /// It takes more work than play counts for it.
    Costly,
}

/// Completes each point of a plan, once what is live there is known.
pub(super) fn assign(plan: &mut Plan, program: &Program, reaches: &Reaches) {
    let code = program.routines[plan.routine].code.clone();
    for position in code.clone() {
        let role = role(plan, program, position, reaches);
        if matches!(program.code[position], Instruction::Forget { .. }) && role != Role::Forget {
            plan.at_mut(position).mode = Mode::Skip;
        }
        plan.at_mut(position).role = role;
    }
    find_sums(plan, program, code.clone(), reaches);
    for position in code {
        let instruction = &program.code[position];
        // A loop's turns can be taken one by one only if they find every other pool rolled.
        let (own, body) = match instruction {
            Instruction::Each(each) => (None, each.body.clone()),
            Instruction::Repeat(repeat) => (None, repeat.body.clone()),
            _ => (Some(instruction), 0..0),
        };
        let is_run = |at: &usize| plan.at(*at).mode != Mode::Skip;
        let readers = own.into_iter().chain(body.filter(is_run).map(|at| &program.code[at]));
        let mut pools: smallvec::SmallVec<_> = readers
            .flat_map(Instruction::reads)
            .filter(|it| plan.pools.contains(*it as usize) && plan.is_live(position, *it))
            .collect();
        pools.dedup();
        let spends_first = matches!(instruction, Instruction::Apply { arguments, .. }
            if pools.len() == 1 && pools[0] == arguments[0] && plan.is_spent(program, position, pools[0]));
        let point = plan.at_mut(position);
        point.spends_first = spends_first;
        if !matches!(point.role, Role::Part | Role::Sum) {
            point.pools = pools;
        }
        let is_run = matches!(point.mode, Mode::Check | Mode::Run) && !point.is_loop_head;
        point.plain_cost = match instruction {
            _ if !is_run || point.role != Role::Plain || !point.pools.is_empty() => 0,
            Instruction::Apply { op, .. } if !gives_little(op) => 7,
            Instruction::Apply { .. } => 2,
            _ => 1,
        };
    }
}

fn gives_little(op: &Op) -> bool {
    use Op::*;
    matches!(op, Min | Max | Abs | Clamp | Round(_) | Length | Index | Field(_) | CardValue | Total)
}

fn role(plan: &Plan, program: &Program, position: usize, reaches: &Reaches) -> Role {
    let after = |register: &Register| plan.at(position + 1).live.views(*register);
    let mut loops = (plan.start..position).rev().map(|at| (at, &program.code[at]));
    match &program.code[position] {
        Instruction::Each(each) => {
            let mut body = Reach::default();
            program.code[each.body.clone()].iter().for_each(|it| reaches.add(it, &mut body));
            let is_over_dice = matches!(each.items, Items::Pool { .. });
            if body.can_vary || is_over_dice { Role::Each } else { Role::Plain }
        }
        Instruction::Apply { to, op, .. } => match **op {
            Op::Items if after(to).is_some_and(can_stay_a_pool) => Role::Carry,
            Op::Shuffle | Op::Take(_) | Op::GiveBack(..) | Op::Cards(_) => Role::Costly,
            _ => Role::Plain,
        },
        Instruction::Append { list, .. } => match after(list) {
            Some(views) if !views.uses.has(Uses::ORDERED) => Role::Gather,
            _ => Role::Plain,
        },
        Instruction::Forget { slot, unit } => {
            let end = loops.find_map(|(_, hint)| match hint {
                Instruction::Each(each) if each.item == *unit => Some(each.end),
                _ => None,
            });
            let is_live = |at: usize| plan.at(at).live.slots.contains(slot.index());
            let is_spent = end.is_some_and(|end| !is_live(end)) && is_live(position);
            if is_spent { Role::Forget } else { Role::Plain }
        }
        Instruction::Draw { .. } if !reaches.has_rolling => {
            let Some((at, Instruction::Repeat(repeat))) =
                loops.take(64).find(|(_, hint)| hint.loop_end().is_some())
            else {
                return Role::Plain;
            };
            let (mut body, end) = (Reach::default(), &plan.at(repeat.end).live);
            program.code[repeat.body.clone()].iter().for_each(|it| reaches.add(it, &mut body));
            let is_last = end.slots.is_disjoint(&body.writes) && plan.is_live(position, repeat.to);
            let is_deal = repeat.is_deal && repeat.body.contains(&position) && is_last;
            if is_deal { Role::Deal(at) } else { Role::Plain }
        }
        _ => Role::Plain,
    }
}

/// The instructions that make one sum, so far.
#[derive(Default)]
struct OpenSum {
    terms: Vec<usize>,
    parts: Vec<usize>,
}

/// Marks the sums of two or more rolls, each read once, that lie within a straight run of code.
fn find_sums(plan: &mut Plan, program: &Program, code: Range<usize>, reaches: &Reaches) {
    let mut breaks = FixedBitSet::with_capacity(code.len() + 1);
    for position in code.clone() {
        let (instruction, mut at) = (&program.code[position], |it| breaks.insert(it - code.start));
        instruction.targets().iter().for_each(|target| at(*target as usize));
        match instruction {
            Instruction::Each(each) => [position, each.body.end].into_iter().for_each(at),
            Instruction::Repeat(repeat) => [position, repeat.body.end].into_iter().for_each(at),
            _ if !instruction.targets().is_empty() => at(position),
            _ => {}
        }
    }
    let (mut open, mut closed) = (Vec::<(Register, OpenSum)>::new(), Vec::new());
    for position in code.clone() {
        if breaks.contains(position - code.start) {
            closed.extend(open.drain(..).map(|(_, sum)| sum));
        }
        let (instruction, mode) = (&program.code[position], plan.at(position).mode);
        if mode == Mode::Skip {
            continue;
        }
        let reads = instruction.reads();
        let touches = |it: &Register| reads.contains(it) || instruction.sets() == Some(*it);
        let operands: Vec<_> = open.extract_if(.., |(register, _)| touches(register)).collect();
        let is_linear = match instruction {
            Instruction::Add { .. } | Instruction::Subtract { .. } => true,
            Instruction::Calculate { op, .. } => *op == Arithmetic::Multiply && operands.len() == 1,
            _ => false,
        };
        let mut sum = OpenSum::default();
        for (register, mut operand) in operands {
            if is_linear && mode == Mode::Run && plan.is_spent(program, position, register) {
                sum.terms.append(&mut operand.terms);
                sum.parts.append(&mut operand.parts);
            } else {
                closed.push(operand);
            }
        }
        let is_term = match instruction {
            Instruction::Roll { is_total, .. } => *is_total,
            Instruction::Call { routine, .. } => reaches.routines[*routine].can_vary,
            Instruction::Apply { op, arguments, .. } => {
                matches!(**op, Op::Total | Op::Count(_))
                    && plan.pools.contains(arguments[0] as usize)
                    && plan.is_spent(program, position, arguments[0])
            }
            _ => false,
        };
        if !sum.terms.is_empty() {
            sum.parts.push(position);
        } else if is_term && mode == Mode::Run {
            sum.terms.push(position);
        }
        open.extend(instruction.sets().filter(|_| !sum.terms.is_empty()).map(|to| (to, sum)));
    }
    for sum in closed.into_iter().chain(open.into_iter().map(|(_, sum)| sum)) {
        if let ([_, _, ..], Some((last, parts))) = (&sum.terms[..], sum.parts.split_last()) {
            sum.terms.iter().for_each(|term| plan.at_mut(*term).role = Role::Term);
            parts.iter().for_each(|part| plan.at_mut(*part).role = Role::Part);
            plan.at_mut(*last).role = Role::Sum;
        }
    }
}

/// The register in which an instruction may leave a pool that has not been rolled.
fn unrolls_into(instruction: &Instruction, can_vary: bool) -> Option<Register> {
    match instruction {
        Instruction::Roll { is_total: false, .. } | Instruction::Reroll(_) => instruction.sets(),
        Instruction::Repeat(repeat) if !repeat.is_total => Some(repeat.to),
        Instruction::Each(each) => match each.items {
            Items::Pool { rest, .. } if can_vary => Some(rest),
            _ => None,
        },
        Instruction::Append { list, .. } if can_vary => Some(*list),
        _ => None,
    }
}

/// Adds the registers that a pool is passed on to without being rolled. Gives whether there were any.
fn pass_on(instruction: &Instruction, pools: &mut FixedBitSet) -> bool {
    let (to, from) = match instruction {
        Instruction::Move { to, from } => (*to, std::slice::from_ref(from)),
        Instruction::Apply { to, op, arguments } => match **op {
            Op::Pool | Op::Keep(_) | Op::Items => (*to, &arguments[..]),
            _ => return false,
        },
        _ => return false,
    };
    let is_new =
        !pools.contains(to as usize) && from.iter().any(|from| pools.contains(*from as usize));
    if is_new {
        pools.grow_and_insert(to as usize);
    }
    is_new
}

/// Every register of a routine that may hold a pool that has not been rolled.
pub(super) fn unrolled_registers(
    program: &Program,
    routine: RoutineId,
    may_hold_pool: &FixedBitSet,
) -> FixedBitSet {
    let routine = &program.routines[routine];
    let code = &program.code[routine.code.clone()];
    let handed =
        routine.variables.iter().copied().filter(|it| may_hold_pool.contains(*it as usize));
    let own = code.iter().filter_map(|instruction| unrolls_into(instruction, true));
    let mut pools: FixedBitSet = handed.chain(own).map(|register| register as usize).collect();
    while code.iter().fold(false, |grew, instruction| pass_on(instruction, &mut pools) | grew) {}
    pools
}

/// The registers that a rolled pool may reach by being moved, passed or returned.
pub(super) fn may_hold_pool(program: &Program, reaches: &Reaches) -> FixedBitSet {
    let mut pools = FixedBitSet::new();
    for (id, routine) in program.routines.entries() {
        let code = program.code[routine.code.clone()].iter();
        let own = code.filter_map(|it| unrolls_into(it, reaches.routines[id].can_vary));
        own.for_each(|register| pools.grow_and_insert(register as usize));
    }
    // Missing one only makes its pool finer than it need be, so a few passes will do.
    for _ in 0..if pools.is_clear() { 0 } else { 3 } {
        for instruction in &program.code {
            pass_on(instruction, &mut pools);
            let Instruction::Call { to, routine, arguments } = instruction else { continue };
            let callee = &program.routines[*routine];
            let result = match program.code[callee.code.clone()].last() {
                Some(Instruction::Return { value }) => Some((*value, *to)),
                _ => None,
            };
            for (from, to) in arguments.iter().copied().zip(callee.first..).chain(result) {
                if pools.contains(from as usize) {
                    pools.grow_and_insert(to as usize);
                }
            }
        }
    }
    pools
}
