//! Every outcome of a program, with exact weights, or counted by simulation.

use crate::check::{Line, Model, Question};
use crate::program::RoutineId;
use crate::run::{Game, Machine};
use crate::value::{Datum, Fault, Value, mistyped};
use dashu_ratio::RBig;

/// How a line can end.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Outcome {
    Value(Datum),
    /// A refusal, a `todo`, or a loop that never ends, with the reason.
    Stopped(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Odds {
    /// In the order of their type, with the stopped ones last.
    pub outcomes: Vec<(Outcome, RBig)>,
    /// Known if every outcome is a number and nothing is unresolved.
    pub mean: Option<RBig>,
    pub unresolved: RBig,
    /// Whether the outcomes are numbers or rungs, so that "at least" means something.
    pub is_ordered: bool,
    /// Whether some `choose` was taken at random.
    pub guessed: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Counts {
    pub trials: u64,
    /// In the same order as [`Odds::outcomes`].
    pub outcomes: Vec<(Outcome, u64)>,
    pub is_ordered: bool,
    pub guessed: bool,
}

/// How far to go, and how to be stopped.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    /// `--effort`, which multiplies the budget.
    pub times: u32,
    /// Polled often. An interrupted line fails with the code `cancelled`.
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

/// The exact odds of a line that was checked as a question. Past the budget it fails with the code `odds-budget`.
pub(crate) fn odds(
    _model: &Model,
    _line: &Line,
    _game: &Game,
    _effort: Effort,
) -> Result<Odds, Fault> {
    Err(mistyped())
}

/// The exact chance of each of a table's rows, in order, if it needs no arguments.
pub(crate) fn row_chances(
    _model: &Model,
    _table: crate::check::DefinitionId,
    _game: &Game,
    _effort: Effort,
) -> Option<Vec<RBig>> {
    None
}

/// What [`Host::odds`](crate::run::Host::odds) gives.
pub(crate) fn answer(
    _question: Question,
    _machine: &Machine,
    _routine: RoutineId,
    _arguments: &[Value],
    _effort: Effort,
) -> Result<Value, Fault> {
    Err(mistyped())
}

/// Rolls a line `trials` times on all cores. `progress` is told of each batch of trials that is done.
pub(crate) fn simulate(
    _model: &Model,
    _line: &Line,
    _game: &Game,
    _trials: u64,
    _seed: u64,
    _effort: Effort,
    _progress: &(dyn Fn(u64) + Sync),
) -> Result<Counts, Fault> {
    Err(mistyped())
}
