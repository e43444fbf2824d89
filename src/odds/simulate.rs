//! Rolls a line many times, on all cores.

use super::outcome::Tabulator;
use super::paths::Paths;
use super::reach::Reaches;
use super::{Counts, Effort};
use crate::check::CheckedLine;
use crate::limits;
use crate::model::{Model, Purpose, Slot};
use crate::program::{Notes, Program, RoutineId};
use crate::run::{self, By, Game, Generator, Machine, NoTrace, Tracer};
use crate::value::{Fault, Pile, Value, cancelled};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rustc_hash::FxHashMap;

/// Each batch has its own generator, so the counts don't depend on which core rolls it.
const BATCH: u64 = 1 << 13;
const STEPS_BETWEEN_POLLS: usize = 1 << 20;

/// `progress` is told of each batch of trials that is done.
pub(crate) fn simulate(
    model: &Model,
    line: &CheckedLine,
    game: &Game,
    trials: u64,
    seed: u64,
    effort: Effort,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Counts, Fault> {
    let program = Program::new(model, &line.functions, [line.main], Notes::DroppedForSim);
    let reaches = Reaches::new(&program, model);
    let tabulator = Tabulator::new(model, game, &line.ty, &reaches);
    // Claims put themselves back, unless the trial is stopped.
    let written: Vec<Slot> = reaches.routines[RoutineId::FIRST]
        .writes
        .ones()
        .map(Slot::new)
        .filter(|slot| model.slots.get(*slot) != Some(&Purpose::Passing))
        .collect();
    let game = &with_decks_built(model, game, &written);
    let mut generator = Generator::seeded(seed);
    let batches = (0..trials.div_ceil(BATCH))
        .map(move |batch| (BATCH.min(trials - batch * BATCH), generator.split()));
    let fresh = || (Machine::new(&program, model, game.clone()), Tally::default());
    let roll = |(mut machine, mut tally): (_, Tally), (size, generator)| {
        tally.roll(&mut machine, size, generator, (game, &written, &tabulator.naming), effort)?;
        progress(size);
        Ok::<_, Fault>((machine, tally))
    };
    let tallies =
        batches.par_bridge().try_fold(fresh, roll).map(|rolled| rolled.map(|(_, tally)| tally));
    let tally = tallies.try_reduce(Tally::default, |mut all, mut more| {
        more.spill();
        more.finished
            .into_iter()
            .for_each(|(values, count)| *all.finished.entry(values).or_default() += count);
        more.stopped
            .into_iter()
            .for_each(|(why, count)| *all.stopped.entry(why).or_default() += count);
        all.guessed.0 |= more.guessed.0;
        Ok(all)
    });
    let mut tally = tally?;
    tally.spill();
    let outcomes = tabulator.tabulate(
        tally.finished.iter().map(|(values, count)| (&values[..], *count)),
        tally.stopped.iter().map(|(why, count)| (why, *count)),
        |count| count,
    );
    Ok(Counts { trials, outcomes, is_ordered: tabulator.is_ordered(), guessed: tally.guessed.0 })
}

/// The game, with each deck made up that would be the same whenever a trial first drew from it.
fn with_decks_built(model: &Model, game: &Game, written: &[Slot]) -> Game {
    let mut game = game.clone();
    for slot in written {
        let (Some(Purpose::Deck(deck)), Value::Nothing) =
            (model.slots.get(*slot), &game.slots[*slot])
        else {
            continue;
        };
        let program = Program::new(model, &[], [model.definitions[*deck].function], Notes::Dropped);
        let reach = &Reaches::new(&program, model).routines[RoutineId::FIRST];
        if written.iter().any(|slot| reach.reads.contains(slot.index())) {
            continue;
        }
        let mut machine = Machine::new(&program, model, game.clone());
        let rows = machine.run(RoutineId::FIRST, &[], &mut Generator::seeded(0), &mut NoTrace);
        // A fault is left for the trial that comes to it.
        if let Ok(pile) = rows.and_then(|rows| Pile::build(rows.as_list()?, None)) {
            game.slots[*slot] = Value::Pile(pile.into());
        }
    }
    game
}

/// A line's value, and then the slots that name its units.
type Finish = smallvec::SmallVec<[Value; 1]>;

#[derive(Default)]
struct Tally {
    /// Each leaf is a finish, or the reason for a stop.
    paths: Paths<Result<Finish, Value>>,
    /// Words, flags and small numbers are counted by position, with no hashing.
    small: Vec<(Value, u64)>,
    finished: FxHashMap<Finish, u64>,
    stopped: FxHashMap<Value, u64>,
    /// What the different outcomes weigh together.
    weight: usize,
    guessed: Guessed,
}

/// Notes only whether a `choose` was left to chance.
#[derive(Default)]
struct Guessed(bool);

impl Tracer for Guessed {
    fn decided(&mut self, by: By) {
        self.0 |= by == By::Chance;
    }
}

impl Tally {
    fn roll(
        &mut self,
        machine: &mut Machine,
        trials: u64,
        mut generator: Generator,
        (start, written, naming): (&Game, &[Slot], &[Slot]),
        effort: Effort,
    ) -> Result<(), Fault> {
        const SMALL: usize = 512;
        self.small.resize(SMALL, (Value::Nothing, 0));
        let (mut unpolled, mut explored) = (0, 0);
        let mut paths = std::mem::take(&mut self.paths);
        if (effort.is_interrupted)() {
            return Err(cancelled());
        }
        for _ in 0..trials {
            let Some(mut explorer) = paths.follow(&mut generator) else { continue };
            explored += 1;
            unpolled += std::mem::take(&mut machine.steps);
            if unpolled >= STEPS_BETWEEN_POLLS {
                unpolled = 0;
                if (effort.is_interrupted)() {
                    return Err(cancelled());
                }
            }
            match machine.run_to_register(RoutineId::FIRST, &mut explorer, &mut self.guessed) {
                Ok(result) => {
                    let value = machine.get(result);
                    explorer.finish(|| {
                        let finish = finish(value, &machine.game, naming);
                        let size = finish.iter().map(Value::weight).sum();
                        (Ok(finish), size)
                    });
                    let position = match *value {
                        Value::Int(int) => int.wrapping_add(SMALL as i64 / 8) as usize,
                        Value::Word { index, .. } => index as usize,
                        Value::Flag(flag) => flag.into(),
                        _ => SMALL,
                    };
                    match self.small.get_mut(position) {
                        Some((_, count @ 1..)) => *count += 1,
                        Some(first) => *first = (value.clone(), 1),
                        None => self.count(finish(value, &machine.game, naming))?,
                    }
                }
                Err(fault) if run::is_stop(&fault) => {
                    let why = Value::text(fault.message);
                    explorer.finish(|| (Err(why.clone()), why.weight()));
                    self.weight += if self.stopped.contains_key(&why) { 0 } else { why.weight() };
                    *self.stopped.entry(why).or_default() += 1;
                    self.check_size()?;
                    machine.game.clone_from(start);
                }
                Err(fault) => return Err(fault),
            }
            for slot in written {
                machine.game.slots[*slot] = start.slots[*slot].clone();
            }
        }
        self.paths = paths;
        // A full tree that most trials leave only slows them.
        if self.paths.is_full() && explored > trials * 3 / 4 {
            self.count_leaves();
        }
        Ok(())
    }

    fn count_leaves(&mut self) {
        for (leaf, count) in self.paths.fell().into_iter().filter(|(_, count)| *count > 0) {
            match leaf {
                Ok(finish) => *self.finished.entry(finish).or_default() += count,
                Err(why) => *self.stopped.entry(why).or_default() += count,
            }
        }
    }

    #[inline(never)]
    fn count(&mut self, key: Finish) -> Result<(), Fault> {
        let count = self.finished.entry(key).or_insert_with_key(|key| {
            self.weight += key.iter().map(Value::weight).sum::<usize>();
            0
        });
        *count += 1;
        self.check_size()
    }

    fn check_size(&self) -> Result<(), Fault> {
        limits::OUTCOMES.check(self.finished.len() + self.stopped.len())?;
        Ok(limits::OUTCOME_ITEMS.check(self.weight)?)
    }

    fn spill(&mut self) {
        self.count_leaves();
        for (value, count) in self.small.drain(..).filter(|(_, count)| *count > 0) {
            *self.finished.entry([value].into()).or_default() += count;
        }
    }
}

fn finish(value: &Value, game: &Game, naming: &[Slot]) -> Finish {
    [value].into_iter().chain(naming.iter().map(|slot| &game.slots[*slot])).cloned().collect()
}
