//! Every outcome of a program, with exact weights, or counted by simulation.

mod adding_on;
mod additive;
mod best_few;
mod bounds;
mod budget;
mod cards;
mod cases;
mod chain;
mod each;
mod engine;
mod exact;
mod explain;
mod faces;
mod fork;
mod kept;
mod known_loops;
mod lists;
mod live;
mod mixed;
mod nesting;
mod opposed;
mod outcome;
mod parties;
mod paths;
mod placing;
mod plan;
mod pools;
mod reach;
mod reading;
mod reduced;
mod roles;
mod rows;
mod scope;
mod seen;
mod sequels;
mod series;
mod shares;
mod simulate;
mod size;
mod states;
mod sums;
mod sweep;
mod tallies;
#[cfg(test)]
mod tests;
mod totals;
mod unrolled;
mod views;
mod walk;
mod weights;
mod words;

pub(crate) use cases::{Case, Solved, odds_of_cases};
pub(crate) use exact::{answer, odds, row_chances};
pub(crate) use reduced::Reduced;
pub(crate) use simulate::simulate;

use crate::value::Datum;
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
    pub outcomes: Vec<(Outcome, Reduced)>,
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

impl Effort<'static> {
    /// The usual budget, where nothing can interrupt.
    pub const USUAL: Self = Effort { times: 1, is_interrupted: &|| false };
}
