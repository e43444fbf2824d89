//! The cases of a question, which share one engine and so all that it has worked out.

use super::budget::Budget;
use super::engine::Engine;
use super::exact::{REMAINDER, tabulated};
use super::known_loops::KnownLoops;
use super::outcome::Tabulator;
use super::weights::{Factors, Spread};
use super::{Counts, Effort, Odds, Outcome};
use crate::check::CheckedQuestion;
use crate::diagnostic::Code;
use crate::model::Model;
use crate::program::{Notes, Program};
use crate::run::{Game, Machine};
use crate::sorting::Arrange;
use crate::value::{Fault, Value};
use dashu_int::UBig;
use dashu_ratio::RBig;
use std::rc::Rc;

/// An engine that has come to hold this much is dropped, so that each case has its budget of memory.
const MOST_BYTES_KEPT: usize = 100 << 20;

/// One of a question's lines, by its position, with a value for each closing `for`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Case {
    pub line: usize,
    pub values: Vec<Value>,
}

pub(crate) enum Solved {
    Whole(Odds),
    /// The odds of what a `given` keeps, and the chance of that.
    Given(Odds, RBig),
    NeverHolds,
}

/// Works out each case, and tells `found` of it with its position. An error from that ends the work.
pub(crate) fn odds_of_cases<E>(
    model: &Model,
    question: &CheckedQuestion,
    game: &Game,
    cases: &[&Case],
    effort: Effort,
    mut found: impl FnMut(usize, Result<Solved, Fault>) -> Result<(), E>,
) -> Result<(), E> {
    let roots = question.lines.iter().map(|(function, _)| *function);
    let program = Program::new(model, &question.functions, roots, Notes::DroppedForOdds);
    // A loop mostly runs its figures down, so the small cases are steps on the way for the large.
    let mut order = Vec::from_iter(0..cases.len());
    order.arrange_by_key(|at| cases[*at]);
    let (mut shared, mut held) = (None, 0);
    for line in order.chunk_by_mut(|a, b| cases[*a].line == cases[*b].line) {
        for step in 0..line.len() {
            let engine = shared.get_or_insert_with(|| {
                let mut engine = Engine::new(Machine::new(&program, model, game.clone()), effort);
                engine.known_loops = (cases.len() > 1).then(KnownLoops::default);
                engine
            });
            let solved = engine.case(question, game, cases[line[step]], effort);
            let passes = engine.known_loops.as_mut().map_or(0, KnownLoops::take_passes);
            if step == 0 && passes > line.len().isqrt() {
                // The smallest was a long way from its end, so this loop runs its figures up.
                line[1..].reverse();
            }
            held += engine.budget.bytes;
            // What is left of a failure, a guess or something endless would show in later answers.
            let is_clean = matches!(&solved, Ok(Solved::Whole(odds) | Solved::Given(odds, _))
                if !odds.guessed && odds.unresolved.is_zero());
            if !is_clean || held > MOST_BYTES_KEPT {
                (shared, held) = (None, 0);
            }
            found(line[step], solved)?;
        }
    }
    Ok(())
}

impl<'a> Engine<'a> {
    fn case(
        &mut self,
        question: &CheckedQuestion,
        game: &Game,
        case: &Case,
        effort: Effort<'a>,
    ) -> Result<Solved, Fault> {
        const MOST_TIGHTENINGS: usize = 8;
        self.budget = Budget::new(effort);
        let (function, ty) = &question.lines[case.line];
        let routine = self.machine.program.routine_of(*function);
        let tabulator = Tabulator::of_routine(routine, self.machine.model, game, ty, &self.reaches);
        let resolve = |engine: &mut Self| {
            engine.resolve_fully(routine, &case.values, tabulator.naming.clone())
        };
        let mut spread = resolve(self)?;
        if !question.has_given {
            return Ok(Solved::Whole(tabulated(self, spread, &tabulator)?));
        }
        // A rare `given` scales the remainder up, so what has no end must be followed further.
        for _ in 0..MOST_TIGHTENINGS {
            let left = spread.weights.unresolved();
            if left.is_zero() || (&left / (&left + kept(&spread))).to_f64_fast() < REMAINDER {
                break;
            }
            self.tighten();
            match resolve(self) {
                Ok(further) if further.weights.unresolved() < left => spread = further,
                Err(fault) if fault.code == Code::Cancelled => return Err(fault),
                Ok(_) => break,
                // What was found before will do, but there must be work left to write it out.
                Err(_) => {
                    self.budget = Budget::new(effort);
                    break;
                }
            }
        }
        let chance = kept(&spread);
        if chance.is_zero() {
            return Ok(Solved::NeverHolds);
        }
        let (each, stopped) = spread.split_at_stops();
        let total = &spread.weights.total - stopped.iter().sum::<UBig>();
        let weights = Rc::new(self.bases.weights(each.to_vec(), total, &Factors::default()));
        let scaled =
            Spread { values: spread.values.clone(), stops: Vec::new(), weights, ..*spread };
        Ok(Solved::Given(tabulated(self, scaled.into(), &tabulator)?, chance))
    }
}

/// The chance that it is not stopped, and is known not to be.
fn kept(spread: &Spread) -> RBig {
    spread.weights.chance(&spread.split_at_stops().0.iter().sum::<UBig>())
}

impl Counts {
    /// As if the trials that were stopped had never been made. `None` if they all were.
    pub fn given(mut self) -> Option<Counts> {
        self.outcomes.retain(|(outcome, _)| matches!(outcome, Outcome::Value(_)));
        self.trials = self.outcomes.iter().map(|(_, count)| count).sum();
        (self.trials > 0).then_some(self)
    }
}
