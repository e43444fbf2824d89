//! Every outcome, for programs.

use super::{failure, value};
use crate::json::{Json, object};
use crate::odds::Outcome;
use crate::value::Datum;
use crate::view::{
    Answer, CaseAnswer, CaseChange, Diff, Distribution, Kept, OddsChange, StudyAnswer, interval,
};
use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

/// What more there is to say of one outcome of a case.
type Extra<'a> = &'a dyn Fn(&CaseAnswer, &Outcome) -> Option<Json>;

pub(crate) fn answer(answer: &Answer) -> Json {
    cases(answer, &|_, _| None)
}

pub(crate) fn study(study: &StudyAnswer) -> Json {
    object! { "title": &study.title }.and(study.answer.as_ref().map_or_else(failure, answer))
}

fn cases(answer: &Answer, extra: Extra) -> Json {
    if let (true, [only]) = (answer.is_plain(), &answer.cases[..]) {
        return case(only, extra);
    }
    let keyed = |it: &CaseAnswer| {
        let values: Json = answer.names.iter().cloned().zip(it.values.iter().map(value)).collect();
        object! { "line": &answer.lines[it.line], "for": values }.and(case(it, extra))
    };
    object! { "cases": Json::list(answer.cases.iter().map(keyed)) }
}

fn case(case: &CaseAnswer, extra: Extra) -> Json {
    let Some(found) = &case.odds else { return case.error.as_ref().map_or(object! {}, failure) };
    let object = odds(&found.distribution, &|outcome| extra(case, outcome).unwrap_or_default());
    let object = match &found.given {
        Some(Kept::Chance(chance)) => object.with("given", chance.to_string()),
        Some(Kept::Trials { kept, all }) => object.with("trials", all).with("given", kept),
        None => object,
    };
    if case.is_estimate() { object.with("past_budget", true) } else { object }
}

fn odds(found: &Distribution, extra: &dyn Fn(&Outcome) -> Json) -> Json {
    let object = match found {
        Distribution::Exact(odds) => {
            let outcomes = odds.outcomes.iter().map(|(it, chance)| {
                let figures = object! { "chance": chance.to_string(), "p": chance.to_f64() };
                outcome(it).and(figures).and(extra(it))
            });
            object! {
                "outcomes": Json::list(outcomes),
                "mean": odds.mean.as_ref().map(RBig::to_string),
                "unresolved": odds.unresolved.to_string(),
            }
        }
        Distribution::Simulated { counts, seed } => {
            let outcomes =
                counts.outcomes.iter().zip(found.shares()).map(|((it, count), (_, p))| {
                    let (low, high) = interval(p, counts.trials);
                    let figures = object! { "count": count, "p": p, "low": low, "high": high };
                    outcome(it).and(figures).and(extra(it))
                });
            object! { "trials": counts.trials, "seed": seed, "outcomes": Json::list(outcomes) }
        }
    };
    if found.is_guessed() { object.with("random_choice", true) } else { object }
}

fn outcome(outcome: &Outcome) -> Json {
    match outcome {
        Outcome::Value(it) => object! { "value": value(it) },
        Outcome::Stopped(why) => object! { "stopped": why },
    }
}

pub(crate) fn diff(diff: &Diff) -> Json {
    let change = |change: &OddsChange| {
        let pairs = change.cases();
        let lucky = FxHashSet::from_iter(pairs.iter().flat_map(lucky_outcomes));
        let luck = |case: &CaseAnswer, outcome: &Outcome| {
            let is_lucky = lucky.contains(&(case.line, &case.values[..], outcome));
            is_lucky.then(|| object! { "could_be_luck": true })
        };
        let [before, after] = change.sides.each_ref().map(|side| match side {
            Some(Ok(answer)) => cases(answer, &luck),
            Some(Err(faults)) => failure(faults),
            None => Json::Null,
        });
        let title = change.title.as_ref().map_or(object! {}, |title| object! { "title": title });
        title.and(object! { "line": &change.line, "before": before, "after": after })
    };
    object! { "changes": Json::of(&diff.changes), "odds": Json::list(diff.odds.iter().map(change)) }
}

/// Each outcome whose change could be luck, after its case's line and values.
fn lucky_outcomes<'a>(case: &CaseChange<'a>) -> Vec<(usize, &'a [Datum], &'a Outcome)> {
    let outcomes = case.outcomes().into_iter();
    let lucky = outcomes.filter(|(_, [old, new])| case.could_be_luck([old, new]));
    lucky.map(|(outcome, _)| (case.line, case.values, outcome)).collect()
}
