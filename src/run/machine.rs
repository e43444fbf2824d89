//! The registers and the one step function, which `run` and `odds` share.

use super::{Game, GameNames};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Model, Purpose, SUPPLY, Slot, Stop};
use crate::program::{Instruction, Program, Register, RoutineId};
use crate::syntax::Arithmetic;
use crate::value::{Fault, Names, Op, Value, fault, mistyped, no_unit, number};
use crate::wording::listed;
use std::sync::Arc;

/// Copies a value, writing the common kinds straight into their place. A clone is built in pieces
/// and then moved whole, which stalls the processor for longer than an instruction otherwise takes.
macro_rules! copy_into {
    ($place:expr, $value:expr) => {
        match $value {
            &Value::Int(int) => overwrite(&mut $place, || Value::Int(int)),
            other => {
                // Keeps the test for a number ahead of the jump table for the rest.
                std::hint::cold_path();
                match other {
                    &Value::Word { choice, index } => {
                        overwrite(&mut $place, || Value::Word { choice, index })
                    }
                    &Value::Unit { kind, index } => {
                        overwrite(&mut $place, || Value::Unit { kind, index })
                    }
                    &Value::Flag(flag) => overwrite(&mut $place, || Value::Flag(flag)),
                    Value::Nothing => overwrite(&mut $place, || Value::Nothing),
                    &Value::Unrolled(pool) => overwrite(&mut $place, || Value::Unrolled(pool)),
                    other => $place = clone_shared(other),
                }
            }
        }
    };
}

#[derive(Clone)]
pub(crate) struct Machine<'a> {
    pub program: &'a Program,
    pub model: &'a Model,
    pub registers: Vec<Value>,
    pub game: Game,
    /// The work done so far. Set it to 0 for each new line or trial.
    pub steps: usize,
    /// In a test, a roll after the last value of a `rolling` is an error.
    pub is_test: bool,
    /// The starting value that was last found not to be worked out yet.
    pub(super) missed: Option<(Slot, Option<u32>)>,
    pub(super) callers: Vec<Caller>,
    /// The registers of the routines that have been called again before they returned.
    pub(super) set_aside: Vec<Value>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Caller {
    pub position: u32,
    pub to: Register,
    pub routine: RoutineId,
    pub is_recursive: bool,
}

pub(crate) enum Flow {
    Next,
    Jump(usize),
    /// A call, a return, a matter of chance or a note: what it means depends on who is running the code.
    Outside,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, model: &'a Model, game: Game) -> Self {
        let registers = program.registers.clone();
        Machine {
            program,
            model,
            registers,
            game,
            steps: 0,
            is_test: false,
            missed: None,
            callers: Vec::new(),
            set_aside: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn step(&mut self, instruction: &Instruction) -> Result<Flow, Fault> {
        match instruction {
            Instruction::Move { to, from } => self.transfer(*to, *from),
            Instruction::Add { to, left, right } => {
                self.calculate(Arithmetic::Add, *to, *left, *right)?
            }
            Instruction::Subtract { to, left, right } => {
                self.calculate(Arithmetic::Subtract, *to, *left, *right)?
            }
            Instruction::Calculate { op, to, left, right } => {
                self.calculate(*op, *to, *left, *right)?
            }
            Instruction::Shift { to, word, steps, rungs } => {
                match (self.get(*word), self.get(*steps)) {
                    (&Value::Word { choice, index }, &Value::Int(steps)) => {
                        let index =
                            steps.saturating_add(index.into()).max(0).min(i64::from(*rungs) - 1)
                                as u32;
                        overwrite(&mut self.registers[*to as usize], || Value::Word {
                            choice,
                            index,
                        });
                    }
                    _ => self.apply(*to, &Op::Shift(*rungs), &[*word, *steps])?,
                }
            }
            Instruction::Apply { to, op, arguments } => self.apply(*to, op, arguments)?,
            Instruction::Append { list, item, .. } => self.append(*list, *item)?,
            Instruction::Load { to, slot } => match &self.game.slots[*slot] {
                Value::Unset => return Err(self.miss(*slot, None)),
                value => copy_into!(self.registers[*to as usize], value),
            },
            Instruction::Store { slot, from } => {
                copy_into!(self.game.slots[*slot], &self.registers[*from as usize])
            }
            Instruction::LoadField { to, slot, unit } => {
                let index = self.unit(*slot, *unit)?;
                match self.game.column(*slot).get(index as usize) {
                    Some(Value::Unset) | None => return Err(self.miss(*slot, Some(index))),
                    Some(value) => copy_into!(self.registers[*to as usize], value),
                }
            }
            Instruction::StoreField { slot, unit, from } => {
                self.store_field(*slot, *unit, *from)?
            }
            Instruction::Claimed { to, slot, subject } => match &self.game.slots[*slot] {
                Value::Int(count) => self.set_int(*to, *count),
                Value::Nothing => self.set_int(*to, 0),
                claims => self.set(*to, claimed(claims, self.get(*subject))),
            },
            Instruction::Supply { results } => self.supply(self.copy(*results))?,
            Instruction::EndSupply => self.supply(Value::Nothing)?,
            Instruction::Jump { target } => return Ok(Flow::Jump(*target as usize)),
            Instruction::Branch { comparison, left, right, target } => {
                let order = match (self.get(*left), self.get(*right)) {
                    (Value::Int(left), Value::Int(right)) => left.cmp(right),
                    (Value::Flag(left), Value::Flag(right)) => left.cmp(right),
                    _ => self.compare(*left, *right),
                };
                return Ok(if comparison.holds(order) {
                    Flow::Jump(*target as usize)
                } else {
                    Flow::Next
                });
            }
            Instruction::Switch { position, targets } => {
                let target = self
                    .get(*position)
                    .as_int()
                    .and_then(|position| targets.get(position as usize));
                return Ok(Flow::Jump(*target.ok_or_else(mistyped)? as usize));
            }
            Instruction::Can { to, routine, arguments } => self.can(*routine, arguments, *to)?,
            Instruction::Each(_) | Instruction::Forget { .. } => {}
            Instruction::Stop { stop, arguments } => return Err(self.stop(stop, arguments)),
            _ => return Ok(Flow::Outside),
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> &Value {
        &self.registers[register as usize]
    }

    #[inline(always)]
    pub fn copy(&self, register: Register) -> Value {
        self.get(register).clone()
    }

    #[inline(always)]
    pub fn transfer(&mut self, to: Register, from: Register) {
        copy_into!(self.registers[to as usize], &self.registers[from as usize]);
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: Value) {
        self.registers[register as usize] = value;
    }

    #[inline(always)]
    pub fn put(&mut self, register: Register, value: &Value) {
        copy_into!(self.registers[register as usize], value);
    }

    #[inline(always)]
    pub fn set_int(&mut self, register: Register, int: i64) {
        overwrite(&mut self.registers[register as usize], || Value::Int(int));
    }

    pub fn names(&self) -> GameNames<'_> {
        self.game.names(self.model)
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.steps += steps;
        Ok(limits::STEPS.check(self.steps)?)
    }

    /// Gives a fault its place in the rules, and the place in the line that led there.
    #[cold]
    pub fn place(&self, mut fault: Fault, position: usize) -> Fault {
        let span = *fault.span.get_or_insert(self.program.spans[position]);
        let outermost =
            self.callers.first().map(|caller| self.program.spans[caller.position as usize]);
        if let Some(call) = outermost.filter(|call| *call != span && fault.related.is_empty()) {
            fault.related.push((call, "while working this out".to_owned()));
        }
        fault
    }

    #[inline(always)]
    fn calculate(
        &mut self,
        op: Arithmetic,
        to: Register,
        left: Register,
        right: Register,
    ) -> Result<(), Fault> {
        if let (Value::Int(a), Value::Int(b)) = (self.get(left), self.get(right))
            && let Some(result) = number::quickly(op, *a, *b)
        {
            self.set_int(to, result);
            return Ok(());
        }
        self.calculate_slowly(op, to, left, right)
    }

    #[inline(never)]
    fn calculate_slowly(
        &mut self,
        op: Arithmetic,
        to: Register,
        left: Register,
        right: Register,
    ) -> Result<(), Fault> {
        self.spend(number::cost(self.get(left), self.get(right)))?;
        self.set(to, number::calculate(op, self.get(left), self.get(right))?);
        Ok(())
    }

    #[inline(never)]
    fn compare(&mut self, left: Register, right: Register) -> std::cmp::Ordering {
        // Each reading of a state with parameters asks this of its value, however long that is.
        if *self.get(right) != Value::Unset {
            self.steps += (self.get(left).weight() + self.get(right).weight()) / 4;
        }
        self.get(left).cmp(self.get(right))
    }

    #[inline(always)]
    fn apply(&mut self, to: Register, op: &Op, arguments: &[Register]) -> Result<(), Fault> {
        let quick = match *arguments {
            [a] => op.quickly(self.get(a), None, 1),
            [a, b] => op.quickly(self.get(a), Some(self.get(b)), 2),
            _ => None,
        };
        let Some(int) = quick else { return self.apply_slowly(to, op, arguments) };
        self.set_int(to, int);
        Ok(())
    }

    #[inline(never)]
    fn apply_slowly(&mut self, to: Register, op: &Op, arguments: &[Register]) -> Result<(), Fault> {
        let (mut steps, names) = (0, self.names());
        let result = match *arguments {
            [a] => op.apply(&[self.get(a)], &names, &mut steps),
            [a, b] => op.apply(&[self.get(a), self.get(b)], &names, &mut steps),
            _ => op.apply(
                &arguments
                    .iter()
                    .map(|argument| self.get(*argument))
                    .collect::<smallvec::SmallVec<[_; 8]>>(),
                &names,
                &mut steps,
            ),
        };
        self.set(to, result?);
        self.spend(steps)
    }

    #[inline(never)]
    fn append(&mut self, list: Register, item: Register) -> Result<(), Fault> {
        let item = self.copy(item);
        let Value::List(items) = &mut self.registers[list as usize] else { return Err(mistyped()) };
        limits::ITEMS.check(items.len() + 1)?;
        let steps = item.weight() + steps_to_own(items);
        Arc::make_mut(items).push(item);
        self.spend(steps)
    }

    #[inline(never)]
    fn store_field(&mut self, slot: Slot, unit: Register, from: Register) -> Result<(), Fault> {
        let (index, value) = (self.unit(slot, unit)?, self.copy(from));
        let Value::List(column) = &mut self.game.slots[slot] else {
            return Err(mistyped());
        };
        self.steps += steps_to_own(column);
        *Arc::make_mut(column).get_mut(index as usize).ok_or_else(mistyped)? = value;
        Ok(())
    }

    /// The position of a unit whose field is wanted.
    #[inline(always)]
    pub fn unit(&self, slot: Slot, unit: Register) -> Result<u32, Fault> {
        match (self.get(unit), self.model.slots.get(slot)) {
            (Value::Unit { index, .. }, _) => Ok(*index),
            (_, Some(Purpose::Field { kind, field })) => {
                Err(no_unit(&self.model.kinds[*kind].fields[*field].name))
            }
            _ => Err(mistyped()),
        }
    }

    #[cold]
    fn miss(&mut self, slot: Slot, unit: Option<u32>) -> Fault {
        self.missed = Some((slot, unit));
        fault(
            Code::Circular,
            "this starting value is worked out from itself",
            "work it out from something else",
        )
    }

    /// Starts a `rolling` with its results, or ends one with nothing.
    #[inline(never)]
    fn supply(&mut self, results: Value) -> Result<(), Fault> {
        let is_end = results == Value::Nothing;
        match std::mem::replace(&mut self.game.slots[SUPPLY], results) {
            Value::List(_) if !is_end => Err(fault(
                Code::Misplaced,
                "`rolling` can't stand inside another `rolling`",
                "give all the values in one list",
            )),
            Value::List(unused) if !unused.is_empty() => {
                let unused = listed(unused.iter().map(|value| self.names().spell(value)), "and");
                let help = "give one value for each roll, card and question, and no more; the faces of one roll go together, as in `[3, 4]`";
                Err(fault(
                    Code::UnusedResult,
                    format!("{unused} went unused: nothing more was rolled"),
                    help,
                ))
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn stop(&self, stop: &Stop, arguments: &[Register]) -> Fault {
        let message = || {
            arguments.first().map_or(String::new(), |message| self.names().show(self.get(*message)))
        };
        match stop {
            Stop::Refusal => Box::new(Diagnostic::error(Code::Refused, message())),
            Stop::Todo => fault(
                Code::Todo,
                message(),
                "this part of the rules is not written yet: write it, or roll again",
            ),
            Stop::Error { code, help } => fault(*code, message(), *help),
            Stop::Expectation(expected, sides) => {
                let seen = sides
                    .iter()
                    .zip(arguments)
                    .filter(|(_, side)| *self.get(**side) != Value::Unset);
                let seen = listed(
                    seen.map(|(written, side)| {
                        format!("`{written}` was {}", self.names().spell(self.get(*side)))
                    }),
                    "and",
                );
                let outcome = if seen.is_empty() { "that did not hold" } else { &seen };
                Box::new(Diagnostic::error(
                    Code::ExpectFailed,
                    format!("expected `{expected}`, but {outcome}"),
                ))
            }
        }
    }
}

#[inline(always)]
fn overwrite(place: &mut Value, value: impl FnOnce() -> Value) {
    #[cold]
    #[inline(never)]
    fn clear(place: &mut Value) {
        *place = Value::Nothing;
    }
    if !place.is_inline() {
        clear(place);
    }
    std::mem::forget(std::mem::replace(place, value()));
}

#[inline(never)]
fn clone_shared(value: &Value) -> Value {
    value.clone()
}

/// What it costs to change a list that something else may share.
fn steps_to_own(items: &Arc<Vec<Value>>) -> usize {
    if Arc::strong_count(items) > 1 { items.len() / 2 } else { 0 }
}

/// The innermost count that applies. A claim for someone is the outer claims, its count and its target.
fn claimed(mut claims: &Value, subject: &Value) -> Value {
    while let Value::List(layer) = claims
        && let [outer, count, target] = &layer[..]
    {
        if is_claim_for(target, subject) {
            return count.clone();
        }
        claims = outer;
    }
    if claims.is_number() { claims.clone() } else { Value::Int(0) }
}

/// Whether a claim for `target` holds in a list with this first argument.
pub(super) fn is_claim_for(target: &Value, subject: &Value) -> bool {
    let holds =
        |list: &Value, item: &Value| matches!(list, Value::List(items) if items.contains(item));
    target == subject || holds(subject, target) || holds(target, subject)
}
