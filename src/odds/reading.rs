//! What `odds` does where a pool that has not been rolled is read.
//!
//! A pool is not rolled where it is written, but where it is first read. By then the bounds of its
//! tests are mostly known, and so is the rest of its round. It is rolled no more than it must be.

use super::chain::false_loop;
use super::engine::{Engine, Search};
use super::fork::Fork;
use super::mixed::{Lot, Mixed};
use super::plan::Plan;
use super::pools::Roll;
use super::roles::Role;
use super::sweep::{self, ABSENT, Group, absent_among};
use super::unrolled::{Rolled, Source, Step};
use super::views::Views;
use super::weights::Spread;
use crate::limits;
use crate::program::{Instruction, Register};
use crate::syntax::{End, Suffix};
use crate::value::{Fault, Op, Pool, Value, number};
use dashu_int::UBig;
use std::rc::Rc;

impl Engine<'_> {
    pub(super) fn unrolled_in(&self, register: Register) -> Option<u32> {
        if let Value::Unrolled(pool) = self.machine.get(register) { Some(*pool) } else { None }
    }

    /// How a register is read from a position on.
    pub(super) fn views_at(&self, search: &Search, position: usize, it: Register) -> Views<Value> {
        match search.scope.plan.at(position).live.views(it) {
            Some(views) => self.resolve(search, views),
            None => Views::NONE,
        }
    }

    /// How the result of an instruction is read. A bound that is this very result is not known yet.
    pub(super) fn views_of_result(
        &self,
        search: &Search,
        after: usize,
        to: Register,
    ) -> Views<Value> {
        match search.scope.plan.at(after).live.views(to) {
            Some(views) if views.bounds().any(|bound| *bound == to) => Views::whole(),
            Some(views) => self.resolve(search, views),
            None => Views::NONE,
        }
    }

    fn resolve(&self, search: &Search, views: &Views<Register>) -> Views<Value> {
        let returned = &self.pools.views[search.returned];
        views.map(|bound| Some(self.machine.copy(*bound)), returned).settled()
    }

    /// The result of an instruction that hands its pools on or reads them without rolling them, if this is one.
    pub(super) fn handed_on(
        &mut self,
        plan: &Plan,
        position: usize,
    ) -> Result<Option<Value>, Fault> {
        let program = self.machine.program;
        if let Instruction::Apply { op, arguments, .. } = &program.code[position]
            && let Some(pool) = arguments.first().and_then(|it| self.unrolled_in(*it))
            && let Some(value) = self.foregone(op, pool)
        {
            return Ok(Some(value));
        }
        let point = plan.at(position);
        let is_spent = || {
            let mut waiting = point.pools.iter().filter(|it| self.unrolled_in(**it).is_some());
            waiting.all(|it| plan.is_spent(program, position, *it))
        };
        match &program.code[position] {
            Instruction::Move { from, .. } if is_spent() => Ok(Some(self.machine.copy(*from))),
            Instruction::Apply { op, arguments, .. } => match (&**op, &arguments[..]) {
                (Op::Items, [pool]) if point.role == Role::Carry && is_spent() => {
                    Ok(Some(self.machine.copy(*pool)))
                }
                (Op::Pool, [only]) if is_spent() => Ok(Some(self.machine.copy(*only))),
                (Op::Pool, parts) if is_spent() => self.joined(parts),
                (Op::Keep(end), [pool, count]) if is_spent() => self.kept(*end, *pool, *count),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// What an operation gives of a pool however its dice fall, if that is plain to see.
    fn foregone(&self, op: &Op, pool: u32) -> Option<Value> {
        let pool = &self.pools.unrolled[pool as usize];
        match (op, &pool.source) {
            (Op::Length, _) if pool.steps.iter().any(Step::changes_size) => None,
            (Op::Length, Source::Die(_)) => {
                Some(Value::count(pool.count as usize + pool.known.known_len()?))
            }
            (Op::Extreme(end), Source::Mixed(mixed)) if pool.steps.is_empty() => {
                let (known, mixed) = (pool.known.faces().ok()?, &self.pools.mixed[*mixed]);
                let (best, _) = if *end == End::Highest { known.first()? } else { known.last()? };
                let rival = &mixed.values[mixed.edge(*end)?];
                let is_sure = if *end == End::Highest { best >= rival } else { best <= rival };
                is_sure.then(|| best.clone())
            }
            _ => None,
        }
    }

    fn joined(&mut self, parts: &[Register]) -> Result<Option<Value>, Fault> {
        let (mut lots, mut known, mut kinds) = (Vec::<Lot>::new(), Pool::new([]), [false; 2]);
        for part in parts {
            let own = match self.machine.copy(*part) {
                Value::Unrolled(pool) => {
                    let Some(mixed) = self.as_mixed(pool)? else { return Ok(None) };
                    lots.extend(mixed.lots());
                    kinds[usize::from(mixed.is_dealt)] = true;
                    self.known(pool).clone()
                }
                Value::Pool(pool) => Pool::clone(&pool),
                list => Pool::of(list.as_list()?.iter().cloned()),
            };
            self.budget.spend(8 + own.runs().len() + known.runs().len())?;
            known = Pool::join(&[&known, &own])?;
        }
        let dice = lots.iter().map(|lot| lot.count as usize).sum::<usize>();
        let is_seen = known.faces().is_ok();
        if kinds == [true; 2] || !is_seen || dice + known.len()? > limits::ITEMS.most {
            return Ok(None);
        }
        let mixed = Mixed::new(lots, kinds[1], &mut self.budget)?;
        self.put_off_mixed(mixed, &known).map(Some)
    }

    fn kept(&mut self, end: End, pool: Register, count: Register) -> Result<Option<Value>, Fault> {
        let Some(number) = self.unrolled_in(pool) else { return Ok(None) };
        let count = number::to_count(self.machine.get(count), "the number to keep")?;
        let mut pool = self.pools.unrolled[number as usize].clone();
        if pool.known != Pool::new([]) {
            let Some(all) = self.all_dice(&Value::Unrolled(number))? else { return Ok(None) };
            pool = self.unrolled_of(all)?;
        }
        // Where dice may be absent, only the end that they are kept from is in a known place.
        let turns =
            |step: &Step| !matches!(step, Step::Suffix(Suffix::Keep(own, _)) if *own == end);
        if let Source::Mixed(mixed) = pool.source
            && absent_among(&self.pools.mixed[mixed].values).is_some()
            && pool.steps.iter().any(turns)
        {
            return Ok(None);
        }
        let keep = Suffix::Keep(end, count.min(u32::MAX as usize) as u32);
        self.put_off(pool.then(Step::Suffix(keep))).map(|pool| Some(Value::Unrolled(pool)))
    }

    /// The total or the count of a pool, if that is what the instruction takes and all that is wanted of it.
    pub(super) fn last_figure(
        &mut self,
        search: &Search,
        position: usize,
    ) -> Result<Option<(u32, Views<Value>)>, Fault> {
        let program = self.machine.program;
        let Instruction::Apply { op, arguments, .. } = &program.code[position] else {
            return Ok(None);
        };
        let views = match &**op {
            _ if !search.scope.plan.is_spent(program, position, arguments[0]) => return Ok(None),
            Op::Total => Views::total(),
            Op::Count(test) if arguments[1..].iter().all(|it| self.unrolled_in(*it).is_none()) => {
                Views::count(test, arguments[1..].iter().map(|it| self.machine.copy(*it)).collect())
            }
            _ => return Ok(None),
        };
        Ok(self.unrolled_in(arguments[0]).map(|pool| (pool, views)))
    }

    /// The instruction at `position` reads a pool that has not been rolled.
    pub(super) fn read_pool(
        &mut self,
        search: &Search,
        position: usize,
        register: Register,
        pool: u32,
    ) -> Result<Fork, Fault> {
        let (scope, program) = (search.scope, self.machine.program);
        let instruction = &program.code[position];
        let result = |spread| Fork::of(spread, instruction.sets(), position + 1);
        if let Some(Some(round)) = scope.site(position).round.get() {
            return Ok(Fork::through(self.outcomes(round, &[], search.returned)?, round));
        }
        // Another plan of the same code may still want the pool afterwards.
        if scope.plan.at(position).spends_first
            && let Some(known) = self.pools.figures.get(&(position, pool))
        {
            return Ok(result(known.clone()));
        }
        if let Some(fork) = self.add_up_through_rolls(search, position, register, pool)? {
            return Ok(fork);
        }
        if let Some((pool, views)) = self.last_figure(search, position)? {
            let is_written = |bound: &Register| program.constants.contains(*bound as usize);
            return match instruction.reads()[1..].iter().all(is_written) {
                true => self.figure_at(position, pool, || views).map(result),
                false => self.roll_numbers(pool, views).map(result),
            };
        }
        if let Instruction::Apply { op, .. } = instruction {
            let spread = match **op {
                Op::FirstRun => self.first_run(pool)?,
                Op::Matches | Op::Cancel | Op::Beats => self.opposed(search, position)?,
                _ => None,
            };
            if let Some(spread) = spread {
                return Ok(result(spread));
            }
        }
        let views = self.views_at(search, position, register);
        let figures = views.counts.len() + usize::from(views.total);
        if (views.is_whole || (figures > 1 && !views.reads_ends()))
            && let Some(fork) = self.add_up(search, position, register, pool)?
        {
            return Ok(fork);
        }
        let is_round_start = !scope.is_routine && position == scope.code.start;
        let round = || if scope.is_routine { self.round(scope, position) } else { None };
        if !is_round_start
            && !matches!(instruction, Instruction::Call { .. })
            && let Some(round) = scope.site(position).round.get_or_init(round)
        {
            return Ok(Fork::through(self.outcomes(round, &[], search.returned)?, round));
        }
        if views.is_whole
            && let Instruction::Apply { to, op, arguments } = instruction
            && arguments[0] == register
            && *to != register
            && let Some(spread) = self.counted(search, position, op, arguments, pool)?
        {
            return Ok(Fork::of(spread, [*to, register], position + 1));
        }
        // This is the one step that leaves the game where it was. It can't be taken for a loop so long
        // as the state shows that it was taken: one pool fewer waits, or one has a face fewer, and only the
        // game puts one off.
        if !scope.key(position).registers.contains(&register) {
            return Err(false_loop());
        }
        if views.is_whole
            && let Instruction::Apply { op, .. } = instruction
            && let Op::Extreme(end) = **op
            && let Some(pools) = self.narrowed(pool, end)?
        {
            return Ok(Fork::of(pools, [register], position));
        }
        Ok(Fork::of(self.roll_pools(pool, views)?, [register], position))
    }

    /// Rolls only how many dice show the face at one end, since the pool's best die may be a later bound.
    fn narrowed(&mut self, pool: u32, end: End) -> Result<Option<Rc<Spread>>, Fault> {
        const MOST_FACES: usize = 200;
        let (roll, known) = (Roll::Narrowed { pool, end }, self.known(pool).clone());
        if let Some(pools) = self.rolled(&roll) {
            return Ok(Some(pools));
        }
        let mixed = self.as_mixed(pool)?.filter(|mixed| mixed.values.len() <= MOST_FACES);
        let (Some(mixed), Ok(_)) = (mixed, known.faces()) else { return Ok(None) };
        let Some(edge) = mixed.edge(end) else { return Ok(None) };
        let work = |engine: &mut Self| {
            engine.splits_at(&mixed, edge, |engine, copies, rest| {
                let shown = Pool::new([(mixed.values[edge].clone(), copies)]);
                engine.put_off_mixed(rest, &Pool::join(&[&known, &shown])?)
            })
        };
        self.roll(roll, 1, work).map(Some)
    }

    /// Rolls only as much of a pool as one count needs, since later readings are not known yet.
    fn counted(
        &mut self,
        search: &Search,
        position: usize,
        op: &Op,
        arguments: &[Register],
        pool: u32,
    ) -> Result<Option<Rc<Spread>>, Fault> {
        let bounds = arguments[1..].iter().map(|bound| self.machine.copy(*bound));
        let views = match op {
            Op::Count(test) => Views::count(test, bounds.collect()),
            Op::Length => Views { length: true, ..Views::NONE },
            _ => return Ok(None),
        };
        let takes = |face: &Value| {
            *face != ABSENT && views.counts.iter().all(|(test, bounds)| test.takes(face, bounds))
        };
        let known = self.known(pool).clone();
        let (Some(mixed), Ok(certain)) = (self.as_mixed(pool)?, known.faces()) else {
            return Ok(None);
        };
        if !search.scope.plan.is_live(position + 1, arguments[0]) {
            return Ok(None);
        }
        let certain: u32 = certain.iter().filter(|run| takes(&run.0)).map(|run| run.1).sum();
        let classes: Vec<usize> = mixed.values.iter().map(|face| takes(face).into()).collect();
        let roll = Roll::Counted { pool, views: self.views_number(views.clone())? };
        let work = |engine: &mut Self| {
            engine.splits(&mixed, &classes, |engine, split| {
                let rest = mixed.with(split.groups.iter().map(|(_, it)| it.clone()).collect());
                let passed = Value::Int((certain + split.count(1)).into());
                Ok(vec![passed, engine.put_off_mixed(rest, &known)?])
            })
        };
        self.roll(roll, 2, work).map(Some)
    }

    /// Rolls only how many dice show the highest face that any can.
    fn first_run(&mut self, pool: u32) -> Result<Option<Rc<Spread>>, Fault> {
        if let Some(known) = self.rolled(&Roll::FirstRun { pool }) {
            return Ok(Some(known));
        }
        let Some(mixed) = self.all_dice(&Value::Unrolled(pool))? else { return Ok(None) };
        let Some(top) = mixed.edge(End::Highest) else { return Ok(None) };
        let work = |engine: &mut Self| {
            engine.splits_at(&mixed, top, |engine, copies, rest| {
                let (has_more, face) = (!rest.hand.is_empty(), mixed.values[top].clone());
                let rest = engine.put_off_mixed(rest, &Pool::new([]))?;
                Ok(Pool::first_run(rest, face, copies, has_more))
            })
        };
        self.roll(Roll::FirstRun { pool }, 1, work).map(Some)
    }

    /// What `outcome` makes of each number of dice that may show one face, with the dice that don't.
    fn splits_at(
        &mut self,
        mixed: &Mixed,
        face: usize,
        outcome: impl Fn(&mut Self, u32, Mixed) -> Result<Value, Fault>,
    ) -> Result<Rolled, Fault> {
        let classes: Vec<usize> = (0..mixed.values.len()).map(|it| (it == face).into()).collect();
        self.splits(mixed, &classes, |engine, split| {
            let others = split.groups.iter().filter(|(class, _)| *class == 0);
            let rest = mixed.with(others.map(|(_, it)| it.clone()).collect::<Vec<Group>>());
            Ok(vec![outcome(engine, split.count(1), rest)?])
        })
    }

    /// The values that `outcome` makes of each way for some dice to fall among classes of faces.
    pub(super) fn splits(
        &mut self,
        mixed: &Mixed,
        classes: &[usize],
        outcome: impl Fn(&mut Self, &super::mixed::Split) -> Result<Vec<Value>, Fault>,
    ) -> Result<Rolled, Fault> {
        let (mut values, mut weights) = (Vec::new(), Vec::<UBig>::new());
        for split in mixed.split(classes, &mut self.budget)? {
            values.extend(outcome(self, &split)?);
            weights.push(split.weight);
        }
        Ok((values, weights, sweep::ways(&mixed.hand, mixed.is_dealt)))
    }
}
