//! Exact and simulated odds as a bar chart, JSON or CSV.

mod chart;
pub(super) mod columns;
mod export;
pub(super) mod figures;
pub(super) mod fold;
#[cfg(test)]
mod tests;

use crate::odds::{Counts, Odds, Outcome};

/// What `odds` or `sim` found.
#[derive(Debug, Clone)]
pub(crate) enum Findings {
    Exact(Odds),
    Simulated { counts: Counts, seed: u64 },
}

impl Findings {
    /// Each outcome with its [`figures::share`].
    fn shares(&self) -> Vec<(&Outcome, f64)> {
        match self {
            Findings::Exact(odds) => {
                odds.outcomes.iter().map(|(it, chance)| (it, figures::share_of(chance))).collect()
            }
            Findings::Simulated { counts, .. } => {
                let share = |count: u64| count as f64 / counts.trials as f64;
                counts.outcomes.iter().map(|(it, count)| (it, share(*count))).collect()
            }
        }
    }

    /// What the reader must know of a `choose` on the way, if there was one.
    pub fn remark(&self) -> Option<&'static str> {
        let (Findings::Exact(Odds { guessed, .. })
        | Findings::Simulated { counts: Counts { guessed, .. }, .. }) = self;
        guessed.then_some(GUESSED)
    }
}

pub(super) const GUESSED: &str = "a player's `choose` was taken evenly at random";

/// An outcome on one line.
fn label(outcome: &Outcome) -> String {
    let text = match outcome {
        Outcome::Value(value) => value.bracketed(),
        Outcome::Stopped(why) => format!("stopped: {why}"),
    };
    if text.is_empty() { "\"\"".to_owned() } else { super::plain(&text).replace('\n', " ") }
}
