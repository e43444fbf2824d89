//! The exact odds of a line, and `chance` and `mean`.

use super::budget::Budget;
use super::engine::{Engine, GRACE};
use super::outcome::Tabulator;
use super::plan::Wanted;
use super::views::Views;
use super::weights::Spread;
use super::words::add_product;
use super::{Effort, Odds, Outcome};
use crate::check::CheckedLine;
use crate::diagnostic::Code;
use crate::limits;
use crate::model::{
    DefinitionId, Detail, Expr, Formula, Function, Local, Model, Node, Slot, Statistic, Type,
};
use crate::program::{Notes, Program, RoutineId};
use crate::run::{Game, Machine};
use crate::value::{Datum, Fault, Value, fault, number};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::rc::Rc;

/// What has no end is followed until less than this is left.
pub(super) const REMAINDER: f64 = 1e-12;

/// What each item of an outcome takes once it is named.
const BYTES_TO_SPELL: usize = 64;

/// The exact odds of a line that was checked as a question. Past the budget it fails with the code `odds-budget`.
pub(crate) fn odds(
    model: &Model,
    line: &CheckedLine,
    game: &Game,
    effort: Effort,
) -> Result<Odds, Fault> {
    let program = Program::new(model, &line.functions, [line.main], Notes::DroppedForOdds);
    let mut engine = Engine::new(Machine::new(&program, model, game.clone()), effort);
    let tabulator = Tabulator::new(model, game, &line.ty, &engine.reaches);
    let spread = engine.resolve_fully(RoutineId::FIRST, &[], tabulator.naming.clone())?;
    // With no other holder, its weights need not be copied.
    engine.forget();
    tabulated(&mut engine, spread, &tabulator)
}

pub(super) fn tabulated(
    engine: &mut Engine,
    spread: Rc<Spread>,
    tabulator: &Tabulator,
) -> Result<Odds, Fault> {
    let weights = &spread.weights;
    engine.budget.multiply(weights.each.len() * 10, &weights.total, &weights.total)?;
    // Outcomes may share their parts, but each is spelt out in full.
    for value in spread.outcomes().filter_map(<[Value]>::first) {
        engine.budget.hold(BYTES_TO_SPELL * (value.weight() - 1))?;
    }
    let unresolved = weights.unresolved();
    let mean = if unresolved.is_zero() { mean(&spread, &mut engine.budget)? } else { None };
    let Spread { values, width, stops, weights } = Rc::unwrap_or_clone(spread);
    let mut weights = Rc::unwrap_or_clone(weights);
    let mut finished = std::mem::take(&mut weights.each);
    let stopped = finished.split_off(finished.len() - stops.len());
    let (finished, stopped) = (values.chunks(width).zip(finished), stops.iter().zip(stopped));
    let in_lowest_terms = engine.bases.lowest_terms(&weights);
    let outcomes = tabulator.tabulate(finished, stopped, in_lowest_terms);
    Ok(Odds {
        mean,
        outcomes,
        unresolved,
        is_ordered: tabulator.is_ordered(),
        guessed: engine.guessed,
    })
}

/// The exact chance of each of a table's rows, in order, if its key needs no arguments.
pub(crate) fn row_chances(
    model: &Model,
    table: DefinitionId,
    game: &Game,
    effort: Effort,
) -> Option<Vec<RBig>> {
    let definition = &model.definitions[table];
    let Detail::Table(Some(shape)) = &definition.detail else { return None };
    let call = |function, arguments| Expr::call(function, arguments, Type::Number, shape.on);
    let (mut steps, mut arguments) = (Vec::new(), Vec::new());
    for (local, parameter) in (0..).map(Local::new).zip(&definition.parameters) {
        let is_read = model.functions[shape.pick_row]
            .body
            .contains(&|node| matches!(node, Node::Local(read) if *read == local));
        let value = match parameter
            .default
            .clone()
            .or((!is_read).then_some(Formula::Constant(Value::Nothing)))?
        {
            Formula::Constant(value) => Expr::constant(value, parameter.ty.clone(), shape.on),
            Formula::Function(default) => call(default, arguments.clone()),
        };
        arguments.push(Expr::local(local, parameter.ty.clone(), shape.on));
        steps.push(arguments[local.index()].set(value));
    }
    let function = Function {
        name: "".into(),
        parameters: 0,
        locals: arguments.len(),
        body: Expr::after(steps, call(shape.pick_row, arguments)),
        fixed: None,
    };
    let line = CheckedLine {
        functions: vec![function],
        main: model.functions.next_id(),
        ty: Type::Number,
        lets: Vec::new(),
        expansions: Vec::new(),
        warnings: Vec::new(),
    };
    let mut chances = vec![RBig::ZERO; shape.rows.len()];
    for (outcome, chance) in
        odds(model, &line, game, effort).ok().filter(|odds| odds.unresolved.is_zero())?.outcomes
    {
        let Outcome::Value(Datum::Number(row)) = outcome else { return None };
        chances[usize::try_from(row.numerator()).ok()?] = chance.to_big();
    }
    Some(chances)
}

/// What [`Host::odds`](crate::run::Host::odds) gives, and whether that is good only to nine places.
pub(crate) fn answer(
    question: Statistic,
    machine: &Machine,
    routine: RoutineId,
    arguments: &[Value],
    effort: Effort,
) -> Result<(Value, bool), Fault> {
    const MOST_TIGHTENINGS: usize = 4;
    // Inside a `rolling`, the results that are given must be used in the order of play.
    let own = (!machine.has_supply()).then(|| machine.program.for_odds(machine.model, routine));
    let (program, routine) =
        own.as_ref().map_or((machine.program, routine), |own| (own, RoutineId::FIRST));
    let mut engine =
        Engine::new(Machine::new(program, machine.model, machine.game.clone()), effort);
    let word = if question == Statistic::Chance { "chance" } else { "mean" };
    let no_answer = |why: &str| {
        fault(
            Code::NoExactAnswer,
            format!("this has no exact {word}, since {why}"),
            "`odds` shows every outcome, with whatever is left over",
        )
    };
    let mut left = RBig::from(2);
    for _ in 0..=MOST_TIGHTENINGS {
        let spread = match engine.resolve_fully(routine, arguments, Vec::new()) {
            Err(fault) if left <= RBig::ONE && fault.code != Code::Cancelled => break,
            spread => spread?,
        };
        if let Some(why) = spread.stops.first() {
            return Err(no_answer(&format!("it can be stopped: {}", why.as_text()?)));
        }
        let left_before = std::mem::replace(&mut left, spread.weights.unresolved());
        if left.is_zero() {
            let exact =
                mean(&spread, &mut engine.budget)?.unwrap_or_else(|| spread.chance_of_true());
            return Ok((number::checked(exact)?, false));
        }
        if let Some(near) = super::bounds::simplest(question, &spread) {
            return Ok((number::checked(near)?, true));
        }
        if left >= left_before {
            break;
        }
        engine.tighten();
    }
    Err(no_answer(match left.to_f64_fast() < REMAINDER {
        true => "it can go on without end, and its values grow as fast as their chances shrink",
        false => "it can go on without end, and too much of it is unresolved",
    }))
}

/// Known if every outcome is a number.
fn mean(spread: &Spread, budget: &mut Budget) -> Result<Option<RBig>, Fault> {
    let is_number = |outcome: &[Value]| outcome.first().is_some_and(Value::is_number);
    if !spread.stops.is_empty() || !spread.outcomes().all(is_number) {
        return Ok(None);
    }
    // What the whole numbers come to, above zero and below it.
    let mut sums = [(); 2].map(|()| vec![0; spread.weights.total.as_words().len() + 2]);
    let mut rest = RBig::ZERO;
    for (outcome, weight) in spread.outcomes().zip(&spread.weights.each) {
        match &outcome[0] {
            Value::Int(int) => {
                let size = UBig::from(int.unsigned_abs());
                add_product(&mut sums[usize::from(*int < 0)], weight.as_words(), size.as_words())
            }
            other => {
                let share = number::to_big(other)? * weight;
                budget.multiply(24, rest.denominator(), share.denominator())?;
                rest += share;
            }
        }
    }
    let [above, below] = sums.map(|sum| IBig::from(UBig::from_words(&sum)));
    Ok(Some((rest + (above - below)) / &spread.weights.total))
}

impl Engine<'_> {
    /// Follows calls deeper, and endless things further, until the remainder is small enough.
    pub(super) fn resolve_fully(
        &mut self,
        routine: RoutineId,
        arguments: &[Value],
        slots: Vec<Slot>,
    ) -> Result<Rc<Spread>, Fault> {
        const MOST_TIGHTENINGS: usize = 3;
        let plan = self.plan(routine, Wanted { result: true, slots })?;
        let (scope, whole, deepest) =
            (self.routine_scope(plan), self.views_number(Views::whole())?, limits::CALL_DEPTH.most);
        let attempt = |engine: &mut Self, room: usize| {
            let held = engine.budget.bytes;
            loop {
                (engine.room, engine.was_cut) = (room, false);
                let spread = engine.outcomes(&scope, arguments, whole);
                if !engine.decks.take_stale() {
                    return spread;
                }
                engine.forget();
                engine.known_loops = engine.known_loops.take().map(|_| Default::default());
                engine.budget.bytes = held;
            }
        };
        let is_recursive = self.machine.program.routines.iter().any(|routine| routine.is_recursive);
        let (mut room, mut tightenings) = (if is_recursive { 25 } else { deepest }, 0);
        loop {
            let spread = attempt(self, room)?;
            let is_small = spread.weights.unresolved().to_f64_fast() < REMAINDER;
            if self.was_cut && room < deepest && is_small {
                // It may yet have an end within the limit, and then it has an exact answer.
                let most_steps = self.budget.most_steps;
                self.budget.most_steps = most_steps.min(3 * self.budget.steps + GRACE);
                let deeper = attempt(self, deepest);
                self.budget.most_steps = most_steps;
                return match deeper {
                    Ok(deeper) if !self.was_cut => Ok(deeper),
                    Err(fault) if ![Code::Limit, Code::OddsBudget].contains(&fault.code) => {
                        Err(fault)
                    }
                    _ => Ok(spread),
                };
            } else if self.was_cut && room < deepest {
                room = deepest.min(2 * room);
            } else if is_small || self.was_cut || tightenings == MOST_TIGHTENINGS {
                return Ok(spread);
            } else {
                tightenings += 1;
                self.tighten();
            }
        }
    }
}
