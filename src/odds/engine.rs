//! Carries a program's states forward, merging equal ones, and solves the chain that they form.

use super::Effort;
use super::budget::Budget;
use super::cards::Decks;
use super::chain::{Chain, ENDLESS, START, State};
use super::known_loops::{KnownLoops, LoopKey};
use super::nesting::Nesting;
use super::plan::{Plan, Wanted};
use super::pools::{Pools, intern};
use super::reach::Reaches;
use super::roles;
use super::scope::{Places, Scope};
use super::sequels::Sequels;
use super::size::Footprint;
use super::states::{States, is_shared};
use super::views::Views;
use super::weights::{Bases, Factors, LONG, SHORT, Spread, Weights, round_down};
use crate::diagnostic::Code;
use crate::program::RoutineId;
use crate::run::Machine;
use crate::value::{Fault, Value};
use dashu_int::UBig;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The tags of states that are not positions in the code.
pub(super) const FINISHED: u32 = u32::MAX;
pub(super) const STOPPED: u32 = u32::MAX - 1;
/// The start has a tag of its own, as it is never a place to merge.
const STARTING: u32 = u32::MAX - 2;

const NEVER_ENDS: &str = "this loop never ends";

/// Whether the reason of a stop is that of [`ENDLESS`].
pub(super) fn is_endless_loop(why: &Value) -> bool {
    why.as_text().is_ok_and(|it| it == NEVER_ENDS)
}

/// The work spent on finding the end of something whose remainder is already too small to matter.
pub(super) const GRACE: usize = 3_000_000;

pub(super) struct Engine<'a> {
    pub machine: Machine<'a>,
    pub budget: Budget<'a>,
    pub reaches: Reaches,
    pub bases: Bases,
    pub pools: Pools,
    pub decks: Decks,
    /// The plain calls that have been made, and their results.
    pub plain_calls: (States, Vec<Value>),
    /// The weights of what has one outcome.
    pub certain: Rc<Weights>,
    pub may_hold_pool: FixedBitSet,
    pub plans: FxHashMap<(RoutineId, Wanted), Rc<Plan>>,
    pub routine_scopes: FxHashMap<(RoutineId, Wanted), Rc<Scope>>,
    pub scopes: usize,
    /// What has no end is followed until less than this is left.
    pub tolerance: f64,
    /// How many more calls may be made inside this one.
    pub room: usize,
    /// Whether a call was left unresolved for lack of room.
    pub was_cut: bool,
    pub guessed: bool,
    pub nesting: Nesting,
    /// Kept only for a question with several cases.
    pub known_loops: Option<KnownLoops>,
    /// Each scope with its inputs, and its outcomes. Those cut short hold only for the same room.
    asked: States,
    answers: Vec<Option<Rc<Spread>>>,
    cut_answers: FxHashMap<(u32, usize), Rc<Spread>>,
    /// Of the outcomes that are remembered.
    pub footprint: Footprint,
    /// The scopes that have been seen to have no end.
    endless: FxHashSet<usize>,
}

/// One scope being solved for one set of inputs.
pub(super) struct Search<'s> {
    pub scope: &'s Scope,
    /// The number of the views with which the routine's result is read.
    pub returned: usize,
    pub states: States,
    pub sequels: Sequels,
    pub has_loop: bool,
    /// The head of a loop that it is sure to come to, and so ends as.
    pub first_loop: Option<LoopKey>,
    /// The outcomes of its first fork, if those are simply its own.
    pub passed_on: Option<Rc<Spread>>,
}

/// All that it takes to go on with a search, and to put the machine back when it ends.
pub(super) struct Inquiry {
    scope: Rc<Scope>,
    pub question: u32,
    returned: usize,
    pub room: usize,
    /// What the scope may change, and whether a call had been cut, before it began.
    before: Vec<Value>,
    was_cut: bool,
    progress: Progress,
}

struct Progress {
    /// These two are lent to the [`Search`] while it runs.
    states: States,
    has_loop: bool,
    chain: Chain,
    held: usize,
    /// The first state with no row, and the one at which to look again for a loop with no end.
    next: State,
    next_look: State,
    /// The steps that had been spent at its start.
    began: usize,
    is_endless: bool,
    enough: Option<State>,
}

impl Progress {
    fn new(began: usize, is_endless: bool) -> Self {
        Progress {
            states: States::default(),
            has_loop: false,
            chain: Chain::default(),
            held: 0,
            next: START,
            next_look: 32,
            began,
            is_endless,
            enough: None,
        }
    }
}

impl<'a> Engine<'a> {
    pub fn new(machine: Machine<'a>, effort: Effort<'a>) -> Self {
        let (reaches, mut bases) = (Reaches::new(machine.program, machine.model), Bases::default());
        Engine {
            may_hold_pool: roles::may_hold_pool(machine.program, &reaches),
            reaches,
            decks: Decks::new(machine.program),
            certain: Rc::new(bases.weights(vec![UBig::ONE], UBig::ONE, &Factors::default())),
            machine,
            budget: Budget::new(effort),
            bases,
            pools: Pools::default(),
            plain_calls: Default::default(),
            plans: FxHashMap::default(),
            routine_scopes: FxHashMap::default(),
            scopes: 0,
            tolerance: 1e-14,
            room: 0,
            was_cut: false,
            guessed: false,
            nesting: Nesting::default(),
            known_loops: None,
            asked: States::default(),
            answers: Vec::new(),
            cut_answers: FxHashMap::default(),
            footprint: Footprint::default(),
            endless: FxHashSet::default(),
        }
    }

    /// Forgets what was followed only as far as the old tolerance.
    pub fn tighten(&mut self) {
        self.tolerance *= 1e-6;
        self.forget();
    }

    pub fn forget(&mut self) {
        self.answers.fill(None);
        self.cut_answers.clear();
        self.pools.forget();
        self.footprint = Footprint::default();
    }

    pub fn values<'m>(
        machine: &'m Machine,
        places: &'m Places,
    ) -> impl Iterator<Item = &'m Value> + Clone {
        let slots = places.slots.iter().map(|slot| &machine.game.slots[*slot]);
        places.registers.iter().map(|register| machine.get(*register)).chain(slots)
    }

    #[inline(always)]
    pub fn restore(&mut self, places: &Places, values: &[Value]) {
        let (registers, slots) = values.split_at(places.registers.len());
        for (register, value) in places.registers.iter().zip(registers) {
            match (&mut self.machine.registers[*register as usize], value) {
                (Value::Int(own), Value::Int(int)) => *own = *int,
                (Value::Unrolled(own), Value::Unrolled(pool)) => *own = *pool,
                (own, _) => put_back(own, value),
            }
        }
        for (slot, value) in places.slots.iter().zip(slots) {
            put_back(&mut self.machine.game.slots[*slot], value);
        }
    }

    /// The outcomes of a scope from the machine as it stands, which it leaves as it was.
    /// `arguments` are a routine's, and `returned` is how its result is read.
    pub fn outcomes(
        &mut self,
        scope: &Rc<Scope>,
        arguments: &[Value],
        returned: usize,
    ) -> Result<Rc<Spread>, Fault> {
        let question = self.question(scope, arguments, returned)?;
        if let Some(answer) = self.remembered(question) {
            return Ok(answer);
        }
        if let Some(fault) = self.nesting.take_failure(question) {
            return Err(fault);
        }
        let before: Vec<Value> = Self::values(&self.machine, &scope.changed).cloned().collect();
        self.budget.spend(100 + 2 * before.len())?;
        (self.machine.program.routines[scope.plan.routine].first..)
            .zip(arguments)
            .for_each(|(parameter, argument)| self.machine.put(parameter, argument));
        scope.tallies.iter().for_each(|tally| self.machine.set(*tally, Value::Int(0)));
        scope.gathered.iter().for_each(|list| self.machine.set(*list, Value::list(Vec::new())));
        let was_cut = std::mem::take(&mut self.was_cut);
        let progress = Progress::new(self.budget.steps, self.endless.contains(&scope.number));
        self.solve(Box::new(Inquiry {
            scope: scope.clone(),
            question,
            returned,
            room: self.room,
            before,
            was_cut,
            progress,
        }))
    }

    /// The number of a scope with all that it reads.
    pub fn question(
        &mut self,
        scope: &Scope,
        arguments: &[Value],
        returned: usize,
    ) -> Result<u32, Fault> {
        let (machine, tag, views) = (&self.machine, scope.number as u32, Value::count(returned));
        let question = if scope.is_routine {
            let first = machine.program.routines[scope.plan.routine].first;
            let argument = |register: &u32| {
                arguments.get((register - first) as usize).unwrap_or(&Value::Nothing)
            };
            let slots = scope.inputs.slots.iter().map(|slot| &machine.game.slots[*slot]);
            let inputs = scope.inputs.registers.iter().map(argument).chain(slots);
            self.asked.number(tag, inputs.chain([&views]), &mut self.budget)?
        } else {
            self.asked.number_of(tag, Some(&views), &scope.inputs, machine, &mut self.budget)?
        };
        self.answers.resize_with(self.asked.len(), || None);
        self.budget.spend(4 + 3 * scope.inputs.len())?;
        Ok(question)
    }

    pub fn remembered(&mut self, question: u32) -> Option<Rc<Spread>> {
        self.answers[question as usize].clone().or_else(|| {
            let answer = self.cut_answers.get(&(question, self.room)).cloned();
            self.was_cut |= answer.is_some();
            answer
        })
    }

    pub fn remember(&mut self, question: u32, answer: &Rc<Spread>) -> Result<(), Fault> {
        match self.was_cut {
            true => _ = self.cut_answers.insert((question, self.room), answer.clone()),
            false => self.answers[question as usize] = Some(answer.clone()),
        }
        self.budget.hold(answer.bytes(&mut self.footprint))
    }

    /// Goes on with an inquiry, until it is answered or has to be suspended.
    pub fn pursue(&mut self, mut inquiry: Box<Inquiry>) -> Result<Rc<Spread>, Fault> {
        let Inquiry { scope, returned, progress, .. } = &mut *inquiry;
        let mut search = Search {
            scope,
            returned: *returned,
            states: std::mem::take(&mut progress.states),
            sequels: Sequels::default(),
            has_loop: progress.has_loop,
            first_loop: None,
            passed_on: None,
        };
        let answer = self.search(&mut search, progress);
        self.budget.bytes = self.budget.bytes.saturating_sub(search.sequels.rests.bytes);
        if self.nesting.is_unwinding() {
            (progress.states, progress.has_loop) = (search.states, search.has_loop);
            return Err(self.nesting.suspend(*inquiry));
        }
        let first_loop = search.first_loop.take();
        drop(search);
        let answer = self.record(&inquiry, answer)?;
        if let (Some(known), Some(key)) = (&mut self.known_loops, first_loop) {
            known.learn(key, &answer);
        }
        Ok(answer)
    }

    fn record(
        &mut self,
        inquiry: &Inquiry,
        answer: Result<Rc<Spread>, Fault>,
    ) -> Result<Rc<Spread>, Fault> {
        let Inquiry { question, was_cut, .. } = *inquiry;
        self.restore(&inquiry.scope.changed, &inquiry.before);
        let answer = answer?;
        let kept = self.remember(question, &answer);
        self.was_cut |= was_cut;
        kept.map(|()| answer)
    }

    #[inline(never)]
    fn begin(&mut self, search: &mut Search) -> Result<(), Fault> {
        let scope = search.scope;
        search.states = States::with_room();
        // This is `ENDLESS`. Few searches come to it, so its reason is made only by those.
        search.states.number(STOPPED, [].into_iter(), &mut self.budget)?;
        let start = Self::values(&self.machine, scope.key(scope.code.start));
        search.states.number(STARTING, start, &mut self.budget).map(drop)
    }

    fn search(
        &mut self,
        search: &mut Search,
        progress: &mut Progress,
    ) -> Result<Rc<Spread>, Fault> {
        if search.states.len() == 0 {
            self.begin(search)?;
        }
        let (scope, began, is_endless) = (search.scope, progress.began, progress.is_endless);
        let Progress { chain, held, next, next_look, enough, .. } = progress;
        // A loop that has an end is solved exactly, so one is followed well beyond the rows that would do.
        while (*next as usize) < search.states.len() {
            let followed = self.follow(search, *next, chain, held);
            if self.nesting.is_unwinding() {
                return Err(Nesting::signal());
            }
            let is_stuck = followed.as_ref().is_err_and(|fault| {
                fault.code == Code::Limit || (fault.code == Code::OddsBudget && enough.is_some())
            });
            let is_due = next >= next_look && (is_endless || self.budget.steps - began > GRACE);
            if search.has_loop && enough.is_none() && (is_due || is_stuck) {
                *next_look = *next + *next / 2;
                let is_ending = |state: State| search.states.get(state).0 >= STOPPED;
                *enough = chain.rows_enough(
                    *next as usize,
                    search.states.len(),
                    is_ending,
                    self.tolerance,
                    &mut self.budget,
                )?;
            }
            if let Some(rows) = enough.filter(|rows| is_stuck || is_endless || *next / 4 >= *rows) {
                chain.cut(rows);
                self.endless.insert(scope.number);
                break;
            }
            followed.map_err(|fault| self.explain_states(fault, search))?;
            *next += 1;
        }
        let spread = match search.passed_on.take() {
            Some(spread) => Ok(spread),
            None => self.conclude(search, std::mem::take(chain)).map(Rc::new),
        };
        let spread = spread.map_err(|fault| self.explain_states(fault, search));
        self.budget.bytes = self.budget.bytes.saturating_sub(*held + search.states.bytes);
        spread
    }

    /// Gives a state its row. `held` counts the memory of the rows, which goes when the search ends.
    fn follow(
        &mut self,
        search: &mut Search,
        state: State,
        chain: &mut Chain,
        held: &mut usize,
    ) -> Result<(), Fault> {
        let (tag, values) = search.states.get(state);
        if tag >= STOPPED {
            return Ok(());
        }
        let position = if tag == STARTING { search.scope.code.start } else { tag as usize };
        self.restore(search.scope.key(position), values);
        let (targets, weights) = match self.known_row(search, state, position)? {
            Some(known) => known,
            None => self.row(search, position)?,
        };
        if search.passed_on.is_some() {
            return Ok(());
        }
        // Weights that are shared were counted where they are remembered.
        let is_shared = Rc::strong_count(&weights) > 1;
        let bytes = 8 * targets.len() + if is_shared { 0 } else { weights.bytes() };
        chain.set_row(state, &targets, weights);
        *held += bytes;
        self.budget.hold(bytes)
    }

    #[inline(never)]
    fn conclude(&mut self, search: &Search, chain: Chain) -> Result<Spread, Fault> {
        const MANY_STATES: usize = 2_000;
        let (states, heads, held) =
            (&search.states, &self.machine.program.loop_heads, self.budget.bytes);
        let is_loop_head = |state: State| heads.contains(states.get(state).0 as usize);
        let (mut mass, mut total, factors) =
            chain.solve(states.len(), is_loop_head, &mut self.bases, &mut self.budget)?;
        self.budget.bytes = held;
        let most_bits = if mass.len() > MANY_STATES { SHORT } else { LONG };
        let is_rounded = self.was_cut && round_down(&mut mass, &mut total, most_bits);
        let (mut values, mut stops, mut each) = (Vec::new(), Vec::new(), Vec::new());
        for (ending, kept) in [(FINISHED, &mut values), (STOPPED, &mut stops)] {
            for (state, weight) in (ENDLESS..)
                .zip(&mut mass)
                .filter(|(state, weight)| !weight.is_zero() && states.get(*state).0 == ending)
            {
                match state {
                    ENDLESS => kept.push(Value::text(NEVER_ENDS)),
                    _ => kept.extend_from_slice(states.get(state).1),
                }
                each.push(std::mem::take(weight));
            }
        }
        self.budget.multiply(20, &total, &total)?;
        let width = search.scope.outputs.len()
            + usize::from(search.scope.is_routine && search.scope.plan.wanted.result);
        let weights = match is_rounded {
            true => self.bases.weights(each, total, &Factors::default()),
            false => self.bases.factored(each, total, factors),
        };
        Ok(Spread { values, width, stops, weights: Rc::new(weights) })
    }

    /// The number of some views, by which they can be part of a key.
    pub fn views_number(&mut self, views: Views<Value>) -> Result<usize, Fault> {
        intern(&mut self.pools.views, views, &mut self.budget)
    }
}

#[inline(never)]
fn put_back(place: &mut Value, value: &Value) {
    if !is_shared(place, value) {
        *place = value.clone();
    }
}
