//! Holds the engine against plain enumeration of `run`, and `sim` against the engine.

mod programs;

use super::{Effort, Odds, Outcome, odds, simulate};
use crate::check::{self, Line, LineScope, Model};
use crate::load::{self, Files, Request};
use crate::program::{Notes, Program};
use crate::run::{self, Game, Host, Machine, Trace};
use crate::syntax;
use crate::value::Names;
use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::HashMap;

const EFFORT: Effort = Effort { times: 1, is_interrupted: &|| false };

struct OneFile<'a>(&'a str);

impl Files for OneFile<'_> {
    fn read(&self, _path: &str, _most: usize) -> std::io::Result<Vec<u8>> {
        Ok(self.0.into())
    }
}

fn prepare(rules: &str, text: &str) -> (Model, Line, Game) {
    let (book, mut faults) = load::load(
        &OneFile(rules),
        &Request { rules: vec!["game.rules".into()], ..Request::default() },
    );
    let (model, more) = check::check(book.into(), &[]);
    faults.extend(more);
    let mut sources = model.book.sources.clone();
    let errors: Vec<String> = faults
        .iter()
        .filter(|fault| fault.is_error())
        .map(|fault| crate::report::render(fault, &sources, false, 200))
        .collect();
    assert!(errors.is_empty(), "{}", errors.concat());
    let file = sources.add("line", text);
    let Ok(syntax::Line::Statements(statements)) = syntax::parse_line(file, text, &|_| None) else {
        panic!("{text}")
    };
    let line = check::check_line(
        &model,
        &sources,
        &LineScope { is_question: true, ..LineScope::default() },
        &statements,
    )
    .unwrap();
    let game = run::start(&model, run::blank(&model)).unwrap();
    (model, line, game)
}

/// Takes every path in turn, as an odometer does.
#[derive(Default)]
struct EveryPath {
    picks: Vec<(u32, u32)>,
    used: usize,
}

impl Host for EveryPath {
    fn below(&mut self, bound: u32) -> u32 {
        if self.used == self.picks.len() {
            self.picks.push((0, bound));
        }
        self.used += 1;
        self.picks[self.used - 1].0
    }
}

/// The odds by running the traced program down every path, or the code of an error on one.
/// Gives nothing if there are too many paths, as one that is too unlikely shows.
fn enumerate(
    model: &Model,
    line: &Line,
    game: &Game,
) -> Option<Result<HashMap<Outcome, RBig>, &'static str>> {
    const MOST_PATHS: usize = 1_500;
    let program = Program::new(model, &line.functions, [line.main], Notes::Kept);
    let (mut path, mut chances) = (EveryPath::default(), HashMap::new());
    loop {
        let mut machine = Machine::new(&program, model, game.clone());
        let outcome = match machine.run(0, &[], &mut path, &mut Trace::default()) {
            Ok(value) => Outcome::Value(machine.names().datum(&value)),
            Err(fault) if run::is_stop(&fault) => Outcome::Stopped(fault.message),
            Err(fault) => return Some(Err(fault.code)),
        };
        let ways = path
            .picks
            .iter()
            .try_fold(1usize, |ways, (_, bound)| ways.checked_mul(*bound as usize));
        *chances.entry(outcome).or_default() +=
            RBig::ONE / RBig::from(ways.filter(|ways| *ways <= MOST_PATHS)?);
        while path.picks.pop_if(|(pick, bound)| *pick + 1 == *bound).is_some() {}
        let Some((pick, _)) = path.picks.last_mut() else { return Some(Ok(chances)) };
        (*pick, path.used) = (*pick + 1, 0);
    }
}

fn by_outcome(odds: Odds) -> HashMap<Outcome, RBig> {
    let reduced = |(outcome, chance): (Outcome, dashu_ratio::Relaxed)| {
        assert_eq!(chance.to_string(), chance.clone().canonicalize().to_string());
        (outcome, chance.canonicalize())
    };
    odds.outcomes.into_iter().map(reduced).collect()
}

fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 300,
        max_global_rejects: 100_000,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_engine_agrees_with_enumeration((rules, text) in programs::program()) {
        let (model, line, game) = prepare(&rules, &text);
        let expected = enumerate(&model, &line, &game);
        prop_assume!(expected.is_some());
        prop_assert_ne!(&expected, &Some(Err("internal")));
        match (odds(&model, &line, &game, EFFORT), expected.unwrap()) {
            (Ok(odds), Ok(expected)) => prop_assert_eq!(by_outcome(odds), expected),
            (Err(fault), Err(_)) => prop_assert_ne!(fault.code, "internal"),
            (found, expected) => prop_assert!(false, "{found:?} is not {expected:?}"),
        }
    }

    #[test]
    fn any_dice_read_in_any_way_agree_with_enumeration(text in programs::dice_reading()) {
        let (model, line, game) = prepare(programs::RULES, &text);
        let expected = enumerate(&model, &line, &game);
        prop_assume!(expected.is_some());
        let found = odds(&model, &line, &game, EFFORT).map(by_outcome).map_err(|fault| fault.code);
        prop_assert_eq!(found, expected.unwrap());
    }
}

/// Each count lies within five standard deviations of what the exact odds expect.
fn assert_sim_fits(model: &Model, line: &Line, game: &Game, exact: &Odds, trials: u64) {
    let counts: HashMap<Outcome, u64> = simulate(model, line, game, trials, 7, EFFORT, &|_| ())
        .unwrap()
        .outcomes
        .into_iter()
        .collect();
    assert!(counts.keys().all(|seen| exact.outcomes.iter().any(|(outcome, _)| outcome == seen)));
    for (outcome, chance) in &exact.outcomes {
        let (chance, count) =
            (chance.to_f64().value(), counts.get(outcome).copied().unwrap_or(0) as f64);
        let expected = chance * trials as f64;
        assert!(
            (count - expected).abs() <= 5.0 * (expected * (1.0 - chance)).sqrt() + 4.0,
            "{outcome:?}: {count} against {expected}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn sim_agrees_with_the_engine((rules, text) in programs::program()) {
        let (model, line, game) = prepare(&rules, &text);
        prop_assume!(enumerate(&model, &line, &game).is_some());
        let exact = odds(&model, &line, &game, EFFORT);
        prop_assume!(exact.is_ok());
        assert_sim_fits(&model, &line, &game, &exact.unwrap(), 2_000);
    }
}

#[test]
fn dice_without_an_end_agree_with_sim() {
    let lines = [
        "3d4!",
        "count(4d4!, 3+)",
        "4d4!kh2",
        "3d4kh2!",
        "3d4rr1!",
        "3d4!ro1",
        "4d4kl2rr<3",
        "count(2d3!)",
        "highest(3 of d4!)",
    ];
    for text in lines {
        let (model, line, game) = prepare("", text);
        let exact = odds(&model, &line, &game, EFFORT).unwrap();
        assert!(exact.unresolved.to_f64().value() < 1e-12, "{text}");
        assert_sim_fits(&model, &line, &game, &exact, 30_000);
    }
}
