//! A loop over a pool whose turns depend on each other goes face by face. Faces that it treats
//! alike are first made one, and those that it passes over are left out.

use super::engine::{Engine, Search};
use super::fork::Fork;
use super::mixed::{Lot, Mixed};
use super::nesting::is_the_games_own;
use super::plan::Mode;
use super::pools::Roll;
use super::reach::Reach;
use super::roles::Role;
use super::scope::Scope;
use super::sweep::ABSENT;
use crate::program::{Each, Instruction, Items, Register};
use crate::run::Flow;
use crate::value::{Fault, Pool, Value, mistyped};
use fixedbitset::FixedBitSet;
use std::ops::Range;

/// How far into a turn to look.
const MOST_STEPS: usize = 500;

/// Where a turn has got to on its item alone, and what it then holds.
type Start = (usize, Vec<Value>);

impl Engine<'_> {
    /// Goes into the loop at `position`, which is over these dice.
    pub(super) fn by_faces(
        &mut self,
        search: &Search,
        position: usize,
        each: &Each,
        dice: &Mixed,
        is_spent: bool,
    ) -> Result<Fork, Fault> {
        let Items::Pool { pool: register, rest } = each.items else { return Err(mistyped()) };
        let (pool, none) = (self.unrolled_in(register).ok_or_else(mistyped)?, Pool::new([]));
        let faces = self.faces_alike(search.scope, each, dice)?;
        if is_spent {
            let stand_in = |(face, weight): (Value, _)| {
                (dice.values.binary_search(&face).map_or(ABSENT, |at| faces[at].clone()), weight)
            };
            let lot =
                |lot: Lot| Lot { faces: lot.faces.into_iter().map(stand_in).collect(), ..lot };
            let fewer =
                Mixed::new(dice.lots().map(lot).collect(), dice.is_dealt, &mut self.budget)?;
            let fewer = self.put_off_mixed(fewer, &none)?;
            return Ok(Fork::of(self.surely(vec![fewer]), [rest], position + 2));
        }
        // The pool is read again afterwards, so it is rolled as far as the loop can tell, and no further.
        let kinds: indexmap::IndexSet<&Value> = faces.iter().collect();
        let classes: Vec<usize> = faces.iter().filter_map(|it| kinds.get_index_of(it)).collect();
        let bonus = none.plus(self.known(pool).bonus())?;
        let spread = self.roll(Roll::Classes { pool, faces: faces.clone() }, 2, |engine| {
            engine.splits(dice, &classes, |engine, split| {
                let runs = split.groups.iter().map(|(class, it)| (kinds[*class].clone(), it.count));
                let looped = Pool::new(runs.filter(|(face, _)| *face != ABSENT)).into();
                let left = dice.with(split.groups.iter().map(|(_, it)| it.clone()).collect());
                Ok(vec![looped, engine.put_off_mixed(left, &bonus)?])
            })
        })?;
        Ok(Fork::of(spread, [rest, register], position + 2))
    }

    /// For each face, the first of its run of faces that the loop can't tell apart, or `ABSENT` if it does nothing.
    fn faces_alike(
        &mut self,
        scope: &Scope,
        each: &Each,
        dice: &Mixed,
    ) -> Result<Vec<Value>, Fault> {
        let (mut changed, mut reach) = (FixedBitSet::new(), Reach::default());
        for instruction in &self.machine.program.code[each.body.clone()] {
            instruction.changes().into_iter().for_each(|it| changed.grow_and_insert(it as usize));
            self.reaches.add(instruction, &mut reach);
        }
        let (mut faces, mut last) = (Vec::new(), None::<(Start, &Value)>);
        for (at, face) in dice.values.iter().enumerate() {
            let start = match dice.shows(at) {
                true => {
                    let turn = (each.body.start, &each.body);
                    self.run_alone(scope, turn, (each.item, face), &changed, &reach.writes)?
                }
                false => (each.body.end, Vec::new()),
            };
            if start.0 == each.body.end {
                faces.push(ABSENT);
                continue;
            }
            let first = last.take().filter(|(own, _)| *own == start).map_or(face, |(_, it)| it);
            faces.push(first.clone());
            last = Some((start, first));
        }
        Ok(faces)
    }

    /// Runs some code from a position, for as long as it depends only on one item and on what is not
    /// `changed` or `written`.
    pub(super) fn run_alone(
        &mut self,
        scope: &Scope,
        (mut position, code): (usize, &Range<usize>),
        (item, face): (Register, &Value),
        changed: &FixedBitSet,
        written: &FixedBitSet,
    ) -> Result<Start, Fault> {
        let (program, plan, mut own) = (self.machine.program, &scope.plan, vec![item]);
        self.machine.put(item, face);
        self.machine.steps = 0;
        for _ in 0..MOST_STEPS {
            if !code.contains(&position) {
                break;
            }
            let (instruction, point) = (&program.code[position], plan.at(position));
            if point.mode == Mode::Skip {
                position += 1;
                continue;
            }
            let mut reach = Reach::default();
            self.reaches.add(instruction, &mut reach);
            let is_known = |it: &u32| own.contains(it) || !changed.contains(*it as usize);
            if point.role != Role::Plain
                || point.mode == Mode::CheckUnit
                || point.is_loop_head
                || !reach.is_plain()
                || !reach.reads.is_disjoint(written)
                || !instruction.reads().iter().all(is_known)
                || self.must_roll_first(point)
                || instruction.changes().is_some_and(|to| plan.is_live(code.end, to))
            {
                break;
            }
            let flow = match instruction {
                Instruction::Call { to, routine, arguments } if self.takes_no_pool(arguments) => {
                    let result = self.plain_call(*routine, arguments);
                    result.map(|result| self.machine.set(*to, result)).map(|()| Flow::Next)
                }
                _ => self.machine.step(instruction),
            };
            position = match flow {
                Ok(Flow::Next) => position + 1,
                Ok(Flow::Jump(target)) => target,
                Err(fault) if !is_the_games_own(&fault) => return Err(fault),
                Ok(Flow::Outside) | Err(_) => break,
            };
            own.extend(instruction.changes().filter(|to| !own.contains(to)));
            self.machine.steps += 20;
        }
        self.budget.spend(20 + self.machine.steps)?;
        let held = plan.at(position).live.registers();
        // A register that one face has set and another has not must not pass for the same.
        let held = held.filter(|it| changed.contains(*it as usize) || *it == item);
        let value = |it: u32| if own.contains(&it) { self.machine.copy(it) } else { Value::Unset };
        Ok((position, held.map(value).collect()))
    }
}
