//! Holds the engine against plain enumeration of `run`, and `sim` against the engine.

mod methods;
mod programs;

use super::{Effort, Odds, Outcome, odds, simulate};
use crate::check::{self, CheckedLine, LineScope};
use crate::diagnostic::Code;
use crate::load::{self, Files, LoadRequest};
use crate::model::Model;
use crate::program::{Notes, Program, RoutineId};
use crate::run::{self, Game, Host, Machine, Trace};
use crate::syntax;
use crate::value::Names;
use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;
use std::collections::HashMap;

struct OneFile<'a>(&'a str);

impl Files for OneFile<'_> {
    fn read(&self, _path: &str, _most: usize) -> std::io::Result<Vec<u8>> {
        Ok(self.0.into())
    }
}

fn start(rules: &str) -> (Model, Game) {
    let (book, mut faults) = load::load(
        &OneFile(rules),
        &LoadRequest { rules: vec!["game.rules".into()], ..LoadRequest::default() },
    );
    let (model, more) = check::check(book.into(), &[], check::Names::Forgotten);
    faults.extend(more);
    let errors: Vec<String> = faults
        .iter()
        .filter(|fault| fault.is_error())
        .map(|fault| crate::report::text::diagnostic(fault, &model.book.sources, false, 200))
        .collect();
    assert!(errors.is_empty(), "{}", errors.concat());
    let game = run::start(&model, run::blank(&model)).unwrap();
    (model, game)
}

fn question(model: &Model, text: &str) -> CheckedLine {
    let mut sources = model.book.sources.clone();
    let file = sources.add("line", text);
    let Ok(syntax::Line::Statements(statements)) = syntax::parse_line(file, text, &|_| None) else {
        panic!("{text}")
    };
    let scope = LineScope { is_question: true, ..LineScope::default() };
    let checked = check::check_line(model, &sources, &scope, &statements);
    checked.unwrap_or_else(|faults| panic!("{text}: {faults:?}"))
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
    line: &CheckedLine,
    game: &Game,
) -> Option<Result<HashMap<Outcome, RBig>, Code>> {
    const MOST_PATHS: usize = 1_500;
    let program = Program::new(model, &line.functions, [line.main], Notes::Kept);
    let (mut path, mut chances) = (EveryPath::default(), HashMap::new());
    loop {
        let mut machine = Machine::new(&program, model, game.clone());
        let outcome = match machine.run(RoutineId::FIRST, &[], &mut path, &mut Trace::default()) {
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
    let reduced = |(outcome, chance): (Outcome, super::Reduced)| {
        assert_eq!(chance.to_string(), chance.to_big().to_string());
        (outcome, chance.to_big())
    };
    odds.outcomes.into_iter().map(reduced).collect()
}

fn from_environment(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|number| number.parse().unwrap())
}

/// Tries `cases` from a fixed seed, or as `PROPTEST_CASES` and `PROPTEST_RNG_SEED` say.
/// `compare` gives the number of lines that were small enough to compare.
fn search<S: Strategy>(
    cases: u32,
    strategy: S,
    compare: impl Fn(S::Value) -> Result<u32, TestCaseError>,
) {
    let cases = from_environment("PROPTEST_CASES").map_or(cases, |cases| cases as u32);
    let mut runner = TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(from_environment("PROPTEST_RNG_SEED").unwrap_or(1)),
        failure_persistence: None,
        max_shrink_iters: 1_000,
        ..Config::default()
    });
    let compared = Cell::new(0);
    let outcome =
        runner.run(&strategy, |case| compare(case).map(|lines| compared.update(|all| all + lines)));
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    println!("{} lines agree", compared.get());
    assert!(compared.get() >= cases / 2, "too few lines were small enough to compare");
}

/// Gives 1 if the line could be enumerated, and otherwise 0.
fn compare_with_enumeration(model: &Model, game: &Game, text: &str) -> Result<u32, TestCaseError> {
    let line = question(model, text);
    let Some(expected) = enumerate(model, &line, game) else { return Ok(0) };
    prop_assert_ne!(&expected, &Err(Code::Internal), "{}", text);
    match (odds(model, &line, game, Effort::USUAL), expected) {
        (Ok(odds), Ok(expected)) => prop_assert_eq!(by_outcome(odds), expected, "{}", text),
        // A line that can fail in two ways may be found to fail in either.
        (Err(fault), Err(_)) => prop_assert_ne!(fault.code, Code::Internal, "{}", text),
        (found, expected) => prop_assert!(false, "{text}: {found:?} is not {expected:?}"),
    }
    Ok(1)
}

#[test]
fn the_engine_agrees_with_enumeration() {
    search(100, programs::game(), |(rules, lines)| {
        let (model, game) = start(&format!("{}{rules}", programs::RULES));
        lines.iter().map(|text| compare_with_enumeration(&model, &game, text)).sum()
    });
}

#[test]
fn any_dice_read_in_any_way_agree_with_enumeration() {
    let (model, game) = start(programs::RULES);
    search(400, programs::dice_reading(), |text| {
        let line = question(&model, &text);
        let Some(expected) = enumerate(&model, &line, &game) else { return Ok(0) };
        let found =
            odds(&model, &line, &game, Effort::USUAL).map(by_outcome).map_err(|fault| fault.code);
        prop_assert_eq!(found, expected);
        Ok(1)
    });
}

#[test]
fn each_method_agrees_with_enumeration() {
    let (model, game) = start(&format!("{}{}", programs::RULES, methods::RULES));
    search(720, methods::line(), |text| compare_with_enumeration(&model, &game, &text));
}

#[test]
fn the_best_few_dice_agree_with_enumeration_at_every_depth() {
    let (model, game) = start(&format!("{}{}", programs::RULES, methods::RULES));
    for pool in ["5d2", "4d4", "4d1", "(4 of skew)", "5d3kh4", "4d3dl", "3d3ro1", "pool(3d3, 2)"] {
        for depth in 1..=5 {
            let text = format!(
                "let r = {pool}; let t = count(r); \
                 for i in 1 to min({depth}, count(r)) {{ t = t * 7 + r[i] }}; t"
            );
            assert_eq!(compare_with_enumeration(&model, &game, &text).unwrap(), 1, "{text}");
        }
    }
}

#[test]
fn two_pools_that_a_loop_pairs_off_agree_with_enumeration() {
    let (model, game) = start(&format!("{}{}", programs::RULES, methods::RULES));
    let pools = ["3d3", "2d4", "1d6", "2d1", "(2 of skew)", "3d3kl2", "(2d4 where it > 1)"];
    let turns = [
        "if r[i] > s[i] { t += 1 } else { u -= 1 }",
        "t = t * 9 + r[i] - s[i]",
        "if i == 1 and r[i] == s[i] { u += d2 } else if s[i] > 2 { t = r[i] }",
        "t += count(s, >= r[i])",
        "require r[i] + s[i] != 5 else \"five\"",
    ];
    for (first, second) in pools.iter().flat_map(|first| pools.map(|second| (first, second))) {
        for turn in turns {
            let text = format!(
                "let t = 0; let u = 0; let r = {first}; let s = {second}; \
                 for i in 1 to min(count(r), count(s)) {{ {turn} }}; [t, u]"
            );
            assert_eq!(compare_with_enumeration(&model, &game, &text).unwrap(), 1, "{text}");
        }
    }
}

/// Each count lies within five standard deviations of what the exact odds expect.
fn assert_sim_fits(model: &Model, line: &CheckedLine, game: &Game, exact: &Odds, trials: u64) {
    let counts: HashMap<Outcome, u64> =
        simulate(model, line, game, trials, 7, Effort::USUAL, &|_| ())
            .unwrap()
            .outcomes
            .into_iter()
            .collect();
    assert!(counts.keys().all(|seen| exact.outcomes.iter().any(|(outcome, _)| outcome == seen)));
    for (outcome, chance) in &exact.outcomes {
        let (chance, count) = (chance.to_f64(), counts.get(outcome).copied().unwrap_or(0) as f64);
        let expected = chance * trials as f64;
        assert!(
            (count - expected).abs() <= 5.0 * (expected * (1.0 - chance)).sqrt() + 4.0,
            "{outcome:?}: {count} against {expected}"
        );
    }
}

#[test]
fn sim_agrees_with_the_engine() {
    search(6, programs::game(), |(rules, lines)| {
        let (model, game) = start(&format!("{}{rules}", programs::RULES));
        let mut compared = 0;
        for line in lines.iter().map(|text| question(&model, text)) {
            if let Some(Ok(_)) = enumerate(&model, &line, &game) {
                let exact = odds(&model, &line, &game, Effort::USUAL).unwrap();
                assert_sim_fits(&model, &line, &game, &exact, 2_000);
                compared += 1;
            }
        }
        Ok(compared)
    });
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
        "3d4!!",
        "4d4!!kh2",
        "count(3d4!!3, 5+)",
        "3d3kl2!!",
        "2d3!!ro1",
        "2d3!!!",
        "count(3d4!3)",
        "2d4ro4!3kh2",
        "2dAv!",
        "dF!!0",
    ];
    let (model, game) = start("");
    for text in lines {
        let line = question(&model, text);
        let exact = odds(&model, &line, &game, Effort::USUAL).unwrap();
        assert!(exact.unresolved.to_f64().value() < 1e-12, "{text}");
        assert_sim_fits(&model, &line, &game, &exact, 30_000);
    }
}
