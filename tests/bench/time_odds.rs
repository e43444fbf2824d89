//! Times the odds of one line of `problems.rules`, from its text to its reduced fractions.

use sandtable::{Game, Outcome};
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let line = std::env::args().nth(1).ok_or("give a line")?;
    let game =
        Game::load(&["problems.rules"], &[("problems.rules", include_str!("problems.rules"))], 0)?;
    let began = Instant::now();
    let odds = game.odds(&line)?;
    let seconds = began.elapsed().as_secs_f64();
    let entry = |(outcome, chance): &(Outcome, sandtable::Fraction)| {
        (outcome.to_string().to_lowercase(), chance.to_string().into())
    };
    let odds: serde_json::Map<_, _> = odds.outcomes.iter().map(entry).collect();
    println!("{}", serde_json::json!({ "seconds": seconds, "odds": odds }));
    Ok(())
}
