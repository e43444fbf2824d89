//! A stretch of code whose outcomes are remembered by what it reads: a routine, a round of dice, or the body of an `of`.

use super::cards::Classes;
use super::engine::{Engine, Search};
use super::plan::{Mode, Plan};
use super::reach::Reach;
use super::roles::Role;
use super::shares::Stretch;
use crate::model::{Purpose, Slot};
use crate::program::{Instruction, Register, Repeat};
use crate::sorting::Arrange;
use crate::value::Value;
use fixedbitset::FixedBitSet;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// The longest round of dice that is looked for, in instructions.
const LONGEST_ROUND: usize = 1_000;

pub(super) struct Scope {
    /// Tells it from the engine's other scopes.
    pub number: usize,
    pub plan: Rc<Plan>,
    pub code: Range<usize>,
    pub inputs: Places,
    /// For a routine, its result comes before these.
    pub outputs: Places,
    /// All that it may change.
    pub changed: Places,
    /// Registers that it only adds to. They start from 0 and give what to add, so their values are not inputs.
    pub tallies: Vec<Register>,
    /// Lists that it only adds to. They start empty.
    pub gathered: Vec<Register>,
    pub is_routine: bool,
    /// Whether it has dice, draws or decisions.
    pub can_vary: bool,
    sites: Vec<Site>,
}

/// What is known of one instruction in a scope, once it has been reached.
#[derive(Default)]
pub(super) struct Site {
    /// What tells one state here from another.
    pub key: OnceCell<Places>,
    /// The scope that is called here, or the body of the loop that starts here, if any.
    pub inner: OnceCell<Option<Rc<Scope>>>,
    /// What matters after a roll here, apart from its result.
    pub rest: OnceCell<Option<Places>>,
    /// The rest of the loop's turn, from here.
    pub turn: OnceCell<Option<Rc<Scope>>>,
    pub round: OnceCell<Option<Rc<Scope>>>,
    /// For each pool that is read here, the code from here that only adds up its dice.
    pub additive: RefCell<Additive>,
    /// For a draw, whether the cards of each of these classes do the same in every state.
    pub cards_alike: RefCell<Option<(Classes, Rc<[bool]>)>>,
    /// Whether the turns of the loop here have been found to depend on each other.
    pub is_dependent: Cell<bool>,
    /// How many times in a row it has saved nothing to follow the outcomes of a roll here in parties.
    pub vain_parties: Cell<u8>,
}

type Additive = BTreeMap<(Register, Stretch), Option<Rc<Scope>>>;

#[derive(Debug, Clone, Default)]
pub(super) struct Places {
    pub registers: Vec<Register>,
    pub slots: Vec<Slot>,
}

impl Places {
    pub fn len(&self) -> usize {
        self.registers.len() + self.slots.len()
    }

    fn live_at(&self, plan: &Plan, position: usize) -> Places {
        let live = &plan.at(position).live;
        Places {
            registers: live
                .registers()
                .filter(|register| self.registers.binary_search(register).is_ok())
                .collect(),
            slots: self
                .slots
                .iter()
                .copied()
                .filter(|slot| live.slots.contains(slot.index()))
                .collect(),
        }
    }

    fn new(registers: &FixedBitSet, slots: &FixedBitSet) -> Places {
        Places {
            registers: registers.ones().map(|one| one as Register).collect(),
            slots: slots.ones().map(Slot::new).collect(),
        }
    }
}

impl Scope {
    pub fn site(&self, position: usize) -> &Site {
        &self.sites[position - self.code.start]
    }

    pub fn key(&self, position: usize) -> &Places {
        self.site(position).key.get_or_init(|| self.changed.live_at(&self.plan, position))
    }
}

impl Engine<'_> {
    pub(super) fn routine_scope(&mut self, plan: Rc<Plan>) -> Rc<Scope> {
        let key = (plan.routine, plan.wanted.clone());
        if let Some(scope) = self.routine_scopes.get(&key) {
            return scope.clone();
        }
        let (routine, slots) =
            (&self.machine.program.routines[plan.routine], plan.wanted.slots.clone());
        let mut scope = Scope {
            is_routine: true,
            outputs: Places { registers: Vec::new(), slots },
            ..self.scope(plan, routine.code.clone())
        };
        // A call sets the parameters, and a recursive one must leave the caller's registers as they were.
        scope.changed.registers = routine.variables.clone();
        scope.changed.registers.arrange();
        self.routine_scopes.entry(key).or_insert(Rc::new(scope)).clone()
    }

    /// The code from the first reading of a pool to the last, if it reads less than is live around it.
    pub(super) fn round(&mut self, outer: &Scope, start: usize) -> Option<Rc<Scope>> {
        let (plan, code) = (&outer.plan, &self.machine.program.code);
        let mut pools: Vec<Register> = Vec::new();
        let (mut end, mut reach) = (start, start + 1);
        while end < reach || pools.iter().any(|pool| plan.is_live(end, *pool)) {
            let targets = || code[end].targets().iter().map(|target| *target as usize);
            if end == outer.code.end
                || end - start == LONGEST_ROUND
                || matches!(code[end], Instruction::Return { .. })
                || targets().any(|target| target <= start)
                || matches!(plan.at(end).role, Role::Deal(repeat) if repeat < start)
            {
                return None;
            }
            reach = targets().chain(code[end].loop_end()).fold(reach, usize::max);
            let is_pool = |register: &Register| plan.pools.contains(*register as usize);
            let unrolled = plan
                .at(end)
                .pools
                .iter()
                .copied()
                .filter(|pool| matches!(self.machine.get(*pool), Value::Unrolled(_)));
            pools.extend(unrolled.chain(code[end].sets().filter(is_pool).filter(|_| {
                matches!(code[end], Instruction::Roll { .. } | Instruction::Reroll(_))
            })));
            end += 1;
        }
        let mut scope = self.scope(plan.clone(), start..end);
        self.find_tallies(&mut scope, false);
        let around = outer.key(start);
        let saves =
            around.registers.iter().any(|register| !scope.inputs.registers.contains(register))
                || around.slots.iter().any(|slot| !scope.inputs.slots.contains(slot));
        (saves && scope.code != outer.code).then(|| Rc::new(scope))
    }

    /// The code from a roll in a loop to the end of the turn, if it rolls again and does not read how
    /// many turns are left. It is then worked out once for all the turns.
    pub(super) fn rest_of_turn<'s>(
        &mut self,
        search: &Search<'s>,
        start: usize,
    ) -> Option<&'s Rc<Scope>> {
        let (outer, code) = (search.scope, &self.machine.program.code);
        let rest = || {
            let loops = (outer.code.start..start).rev().take(LONGEST_ROUND);
            let mut loops = loops.filter_map(|at| match &code[at] {
                Instruction::Each(each) => Some((at, each.body.clone())),
                Instruction::Repeat(repeat) => Some((at, repeat.body.clone())),
                _ => None,
            });
            let (hint, body) = loops.find(|(_, body)| body.contains(&start))?;
            let varies = |at: &usize| {
                let mut reach = Reach::default();
                self.reaches.add(&code[*at], &mut reach);
                reach.can_vary
            };
            // A card must be followed to where it is read, to see which others are like it.
            let is_draw = |at: usize| matches!(code[at], Instruction::Draw { .. });
            let rest = start..body.end;
            if rest.clone().filter(varies).count() < 2
                || rest.clone().any(is_draw)
                || body.end > outer.code.end
                || leaves(code, &rest, start + 1)
            {
                return None;
            }
            let mut scope = self.scope(outer.plan.clone(), rest);
            self.find_tallies(&mut scope, false);
            // The loop's own code, before and after its body, is what keeps count.
            let own = (hint..body.start).chain(body.end..code[hint].loop_end()?);
            let mut counters = own.filter_map(|at| code[at].sets());
            let is_saved = |it: Register| {
                outer.key(start).registers.contains(&it)
                    && !scope.inputs.registers.contains(&it)
                    && !scope.tallies.contains(&it)
            };
            counters.any(is_saved).then(|| Rc::new(scope))
        };
        outer.site(start).turn.get_or_init(rest).as_ref()
    }

    /// Takes the figures that a scope only adds to out of its inputs. Unless it is a loop's body, a
    /// sum that is put off may reach across its ends.
    pub(super) fn find_tallies(&self, scope: &mut Scope, is_body: bool) {
        let is_in_sum = |tally: Register| {
            let mut sums = scope.code.clone();
            sums.any(|at| {
                matches!(scope.plan.at(at).role, Role::Part | Role::Sum)
                    && self.machine.program.code[at].sets() == Some(tally)
            })
        };
        let mut tallies = self.only_added_to(scope, |instruction, tally| match *instruction {
            Instruction::Add { to, left, right } | Instruction::Subtract { to, left, right } => {
                to == tally && left == tally && right != tally
            }
            _ => false,
        });
        tallies.retain(|tally| is_body || !is_in_sum(*tally));
        scope.inputs.registers.retain(|register| !tallies.contains(register));
        scope.tallies = tallies;
    }

    /// The scope's outputs that it uses only in the one way.
    fn only_added_to(
        &self,
        scope: &Scope,
        adds: impl Fn(&Instruction, Register) -> bool,
    ) -> Vec<Register> {
        let is_added_to = |register: &Register| {
            scope.code.clone().all(|position| {
                let (point, instruction) =
                    (scope.plan.at(position), &self.machine.program.code[position]);
                let mut bounds = point.live.bounds();
                let is_used = || {
                    instruction.sets() == Some(*register) || instruction.reads().contains(register)
                };
                !bounds.any(|bound| bound == *register)
                    && (point.mode == Mode::Skip || adds(instruction, *register) || !is_used())
            })
        };
        let outputs = scope.outputs.registers.iter().copied();
        outputs.filter(|it| scope.inputs.registers.contains(it)).filter(is_added_to).collect()
    }

    /// The body of an `of`, if its results are independent: it changes nothing that matters afterwards.
    pub(super) fn repeated(&mut self, outer: &Scope, repeat: &Repeat) -> Option<Rc<Scope>> {
        let scope = self.body(outer, repeat.body.clone())?;
        let is_alone = scope.outputs.registers == [repeat.item] && scope.outputs.slots.is_empty();
        is_alone.then(|| Rc::new(scope))
    }

    /// One turn of a `for`.
    pub(super) fn turn(&mut self, outer: &Scope, body: Range<usize>) -> Option<Rc<Scope>> {
        let mut scope = self.body(outer, body)?;
        self.find_tallies(&mut scope, true);
        scope.gathered = self.only_added_to(&scope, |instruction, gathered| {
            matches!(instruction, Instruction::Append { list, item } if *list == gathered && item != list)
        });
        scope.inputs.registers.retain(|register| !scope.gathered.contains(register));
        Some(Rc::new(scope))
    }

    /// The body of a loop, if it always comes to its end. Any pool from outside is rolled before it.
    fn body(&mut self, outer: &Scope, body: Range<usize>) -> Option<Scope> {
        let code = &self.machine.program.code[body.clone()];
        if code.is_empty() || leaves(&self.machine.program.code, &body, body.start) {
            return None;
        }
        let mut scope = self.scope(outer.plan.clone(), body.clone());
        let is_changed =
            |register: &Register| code.iter().any(|it| it.changes() == Some(*register));
        scope.outputs.registers.retain(is_changed);
        // It leaves claims and `rolling`s as it found them.
        let is_passing =
            |slot: &Slot| self.machine.model.slots.get(*slot) == Some(&Purpose::Passing);
        scope.outputs.slots.retain(|slot| !is_passing(slot));
        Some(scope)
    }

    pub(super) fn scope(&mut self, plan: Rc<Plan>, code: Range<usize>) -> Scope {
        let (mut touched, mut changed, mut reach) =
            (FixedBitSet::new(), FixedBitSet::new(), Reach::default());
        // How finely a pool is rolled depends on the bounds that it will meet, even after this scope.
        let bounds = (code.start..=code.end).flat_map(|at| plan.at(at).live.bounds());
        bounds.for_each(|bound| touched.grow_and_insert(bound as usize));
        for position in code.clone() {
            let (instruction, point) = (&self.machine.program.code[position], plan.at(position));
            if point.mode == Mode::Skip {
                continue;
            }
            self.reaches.add(instruction, &mut reach);
            instruction
                .reads()
                .into_iter()
                .for_each(|register| touched.grow_and_insert(register as usize));
            // A loop may roll a part of its pool, and leave the rest for later.
            let looped = matches!(instruction, Instruction::Each(_)).then(|| instruction.reads());
            let looped =
                looped.into_iter().flatten().filter(|it| plan.pools.contains(*it as usize));
            instruction
                .changes()
                .into_iter()
                .chain(looped)
                .chain(point.pools.iter().copied())
                .for_each(|register| changed.grow_and_insert(register as usize));
        }
        touched.union_with(&changed);
        reach.reads.union_with(&reach.writes);
        let (touched, changed) =
            (Places::new(&touched, &reach.reads), Places::new(&changed, &reach.writes));
        self.scopes += 1;
        Scope {
            number: self.scopes,
            inputs: touched.live_at(&plan, code.start),
            outputs: changed.live_at(&plan, code.end),
            changed,
            tallies: Vec::new(),
            gathered: Vec::new(),
            is_routine: false,
            can_vary: reach.can_vary,
            sites: code.clone().map(|_| Site::default()).collect(),
            code,
            plan,
        }
    }
}

/// Whether a stretch of code can return, or jump to before `first` or past its own end.
fn leaves(code: &[Instruction], stretch: &Range<usize>, first: usize) -> bool {
    let is_outside = |target: &u32| !(first..=stretch.end).contains(&(*target as usize));
    code[stretch.clone()].iter().any(|instruction| {
        matches!(instruction, Instruction::Return { .. })
            || instruction.targets().iter().any(is_outside)
    })
}
