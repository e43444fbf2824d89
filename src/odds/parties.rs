//! Follows all the outcomes of a roll together, in parties that split where a test tells them apart.
//!
//! Most of a roll's outcomes take one of a few ways, and nothing more is wanted of them afterwards.
//! Such a party leads to one state, which is found once. Only sums and tests of small whole numbers
//! are done here, and the machine is left as it was. The rest, and all that can fail, is the walk's.

use super::plan::Mode;
use super::roles::Role;
use super::scope::Scope;
use crate::program::{Instruction, Register};
use crate::run::Machine;
use crate::syntax::Arithmetic;
use crate::value::{Op, Value, number};
use smallvec::SmallVec;
use std::mem::ManuallyDrop;
use std::ops::Range;

/// The most instructions that one outcome is followed for. The machine can then stop a runaway loop.
const MOST_STEPS: usize = 200;

pub(super) const MOST_OUTCOMES: usize = u16::MAX as usize;

/// A register, and each value that may be rolled into it.
pub(super) type Roll<'r> = (Register, &'r [Value]);

/// An outcome's place in the first roll's values, in the second's, in a column, and in a list of one.
type Member = [u16; 4];
const IN_COLUMN: usize = 2;
const ALONE: usize = 3;

pub(super) struct Parties<'r> {
    rolls: &'r [Roll<'r>],
    /// What each outcome has in some registers, for the parties in which those differ.
    columns: SmallVec<[(Register, Vec<Value>); 2]>,
    each: Vec<Party>,
    /// Each outcome's party.
    places: Vec<u16>,
    /// The work that it has taken.
    pub steps: usize,
}

struct Party {
    position: usize,
    steps: usize,
    members: Range<usize>,
    /// The registers that differ from the machine's.
    changes: SmallVec<[(Register, Held); 6]>,
}

#[derive(Clone, Copy)]
enum Held {
    Shared(i64),
    Rolled(usize),
    Column(usize),
}

enum Results {
    Shared(i64),
    /// They are in [`Walker::results`].
    Various,
}

struct Walker<'r, 'm> {
    parties: Parties<'r>,
    machine: &'m Machine<'m>,
    /// Each party's are together.
    members: Vec<Member>,
    /// Of the last operation, one for each member of its party.
    results: Vec<i64>,
    waiting: Vec<Party>,
}

impl<'r> Parties<'r> {
    /// The outcomes of one roll, or each of those with each of a second roll's in turn, which go on from
    /// `position`. There must be no more than [`MOST_OUTCOMES`].
    pub fn new(rolls: &'r [Roll<'r>], position: usize, scope: &Scope, machine: &Machine) -> Self {
        let mut members = Vec::with_capacity(rolls[0].1.len() * width(rolls));
        for first in 0..rolls[0].1.len() as u16 {
            for second in 0..width(rolls) as u16 {
                members.push([first, second, members.len() as u16, 0]);
            }
        }
        let count = members.len();
        let changes = (0..).zip(rolls).map(|(roll, (to, _))| (*to, Held::Rolled(roll))).collect();
        let (columns, each, places) = (SmallVec::new(), Vec::new(), vec![0; count]);
        let mut walker = Walker {
            parties: Parties { rolls, columns, each, places, steps: count },
            machine,
            members,
            results: vec![0; count],
            waiting: Vec::new(),
        };
        let mut next = Some(Party { position, steps: 0, members: 0..count, changes });
        while let Some(mut party) = next {
            while walker.step(&mut party, scope).is_some() {}
            let Parties { each, places, .. } = &mut walker.parties;
            for member in &walker.members[party.members.clone()] {
                places[usize::from(member[IN_COLUMN])] = each.len() as u16;
            }
            each.push(party);
            next = walker.waiting.pop();
        }
        walker.parties
    }

    /// For each party, whether its members differ in nothing that still matters.
    pub fn are_alike(&self, scope: &Scope) -> impl Iterator<Item = bool> {
        self.each.iter().map(|party| {
            party.changes.iter().all(|(register, held)| {
                matches!(held, Held::Shared(_)) || !scope.plan.is_live(party.position, *register)
            })
        })
    }

    pub fn party_of(&self, outcome: usize) -> usize {
        self.places[outcome] as usize
    }

    /// Brings a machine, which is as it was before the roll, to where an outcome has got. Gives that position.
    pub fn catch_up(&self, outcome: usize, machine: &mut Machine) -> usize {
        let (party, width) = (&self.each[self.party_of(outcome)], width(self.rolls));
        for &(register, held) in &party.changes {
            match held {
                Held::Shared(int) => machine.set_int(register, int),
                Held::Rolled(roll) => {
                    let place = if roll == 0 { outcome / width } else { outcome % width };
                    machine.put(register, &self.rolls[roll].1[place])
                }
                Held::Column(column) => machine.put(register, &self.columns[column].1[outcome]),
            }
        }
        party.position
    }
}

impl Party {
    #[inline(always)]
    fn held(&self, register: Register) -> Option<Held> {
        self.changes.iter().find(|(own, _)| *own == register).map(|(_, held)| *held)
    }
}

impl Walker<'_, '_> {
    /// Takes a party past one instruction. If it gives nothing, it has changed nothing.
    #[inline(always)]
    fn step(&mut self, party: &mut Party, scope: &Scope) -> Option<()> {
        let (position, point) = (party.position, scope.plan.at(party.position));
        if position == scope.code.end || point.is_loop_head || party.steps == MOST_STEPS {
            return None;
        }
        let mut next = position + 1;
        match self.machine.program.code[position] {
            _ if point.mode == Mode::Skip => {}
            _ if point.role != Role::Plain => return None,
            Instruction::Each(_) => {
                let waits = |value: &Value| matches!(value, Value::Unrolled(_));
                let may_wait = |pool: &Register| match party.held(*pool) {
                    None => waits(self.machine.get(*pool)),
                    Some(Held::Rolled(roll)) => self.parties.rolls[roll].1.iter().any(waits),
                    Some(Held::Shared(_) | Held::Column(_)) => false,
                };
                if point.pools.iter().any(may_wait) {
                    return None;
                }
            }
            Instruction::Jump { target } => next = target as usize,
            Instruction::Branch { comparison, left, right, target } => {
                let holds = self.work_out(party, [left, right], |a, b| {
                    Some(comparison.holds(a.as_int()?.cmp(&b.as_int()?)).into())
                })?;
                match holds {
                    Results::Shared(0) => {}
                    Results::Shared(_) => next = target as usize,
                    Results::Various => self.split(party, target as usize),
                }
            }
            Instruction::Move { to, from } => {
                self.set(party, to, [from, from], |it, _| it.as_int())?
            }
            Instruction::Add { to, left, right } => {
                self.set(party, to, [left, right], calculation(Arithmetic::Add))?
            }
            Instruction::Subtract { to, left, right } => {
                self.set(party, to, [left, right], calculation(Arithmetic::Subtract))?
            }
            Instruction::Calculate { op, to, left, right } => {
                self.set(party, to, [left, right], calculation(op))?
            }
            Instruction::Apply { to, ref op, ref arguments } => match (&**op, &arguments[..]) {
                (Op::Index, &[pool, place]) => {
                    self.set(party, to, [pool, place], |a, b| Op::Index.quickly(a, Some(b), 2))?
                }
                (op, &[a, b]) => self.set(party, to, [a, b], |a, b| op.quickly(a, Some(b), 2))?,
                (op, &[a]) => self.set(party, to, [a, a], |a, _| op.quickly(a, None, 1))?,
                _ => return None,
            },
            _ => return None,
        }
        (party.position, party.steps) = (next, party.steps + 1);
        self.parties.steps += 2;
        Some(())
    }

    /// Does an operation for each member of a party, or once for them all if they have the same operands.
    #[inline(always)]
    fn work_out(
        &mut self,
        party: &Party,
        operands: [Register; 2],
        operation: impl Fn(&Value, &Value) -> Option<i64>,
    ) -> Option<Results> {
        let Walker { parties, machine, results, .. } = self;
        let held = [party.held(operands[0]), party.held(operands[1])];
        // A whole number has nothing to drop.
        let shared = |at: usize| {
            ManuallyDrop::new(Value::Int(if let Some(Held::Shared(int)) = held[at] {
                int
            } else {
                0
            }))
        };
        let shared = [shared(0), shared(1)];
        let values = |at: usize| match held[at] {
            None => (std::slice::from_ref(machine.get(operands[at])), ALONE),
            Some(Held::Shared(_)) => (std::slice::from_ref(&*shared[at]), ALONE),
            Some(Held::Rolled(roll)) => (parties.rolls[roll].1, roll),
            Some(Held::Column(column)) => (&parties.columns[column].1[..], IN_COLUMN),
        };
        let ((a, in_a), (b, in_b)) = (values(0), values(1));
        if let ([a], [b]) = (a, b) {
            return operation(a, b).map(Results::Shared);
        }
        let members = &self.members[party.members.clone()];
        let results = &mut results[..members.len()];
        for (result, member) in results.iter_mut().zip(members) {
            *result = operation(&a[usize::from(member[in_a])], &b[usize::from(member[in_b])])?;
        }
        parties.steps += members.len() / 2;
        let is_shared = results.iter().all(|result| *result == results[0]);
        Some(if is_shared { Results::Shared(results[0]) } else { Results::Various })
    }

    #[inline(always)]
    fn set(
        &mut self,
        party: &mut Party,
        register: Register,
        operands: [Register; 2],
        operation: impl Fn(&Value, &Value) -> Option<i64>,
    ) -> Option<()> {
        let held = match self.work_out(party, operands, operation)? {
            Results::Shared(int) => Held::Shared(int),
            Results::Various => Held::Column(self.fill_column(party, register)),
        };
        match party.changes.iter_mut().find(|(own, _)| *own == register) {
            Some((_, own)) => *own = held,
            None => party.changes.push((register, held)),
        }
        Some(())
    }

    /// Puts the members' results in the register's column, and gives its number.
    fn fill_column(&mut self, party: &Party, register: Register) -> usize {
        let columns = &mut self.parties.columns;
        let column = columns.iter().position(|(own, _)| *own == register).unwrap_or(columns.len());
        if column == columns.len() {
            columns.push((register, self.members.iter().map(|_| Value::Int(0)).collect()));
        }
        let values = &mut columns[column].1[..];
        for (member, result) in self.members[party.members.clone()].iter().zip(&self.results) {
            if let Value::Int(own) = &mut values[usize::from(member[IN_COLUMN])] {
                *own = *result;
            }
        }
        column
    }

    /// Makes the members that have passed a test a new party, which waits at `target`.
    fn split(&mut self, party: &mut Party, target: usize) {
        let (members, mut failed) = (&mut self.members[party.members.clone()], 0);
        for (at, result) in self.results[..members.len()].iter().enumerate() {
            members.swap(at, failed);
            failed += usize::from(*result == 0);
        }
        let members = party.members.start + failed..party.members.end;
        party.members.end = members.start;
        let changes = SmallVec::from_slice(&party.changes);
        self.waiting.push(Party { position: target, steps: party.steps + 1, members, changes });
        self.parties.steps += 8;
    }
}

/// How many outcomes there are for each of the first roll's.
fn width(rolls: &[Roll]) -> usize {
    rolls.get(1).map_or(1, |(_, values)| values.len())
}

fn calculation(op: Arithmetic) -> impl Fn(&Value, &Value) -> Option<i64> {
    move |a, b| number::quickly(op, a.as_int()?, b.as_int()?)
}
