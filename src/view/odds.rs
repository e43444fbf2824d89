//! What `odds` and `sim` find.

use crate::odds::{Counts, Odds, Outcome, Reduced};
use crate::value::Datum;
use dashu_int::UBig;
use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

/// How many standard deviations hold 95% of a normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;

#[derive(Debug, Clone)]
pub(crate) enum Distribution {
    Exact(Odds),
    Simulated { counts: Counts, seed: u64 },
}

impl Distribution {
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        let (exact, counted) = match self {
            Distribution::Exact(odds) => (&odds.outcomes[..], &[][..]),
            Distribution::Simulated { counts, .. } => (&[][..], &counts.outcomes[..]),
        };
        exact.iter().map(|(it, _)| it).chain(counted.iter().map(|(it, _)| it))
    }

    /// Each outcome with its chance, or with its part of the trials.
    pub fn chances(&self) -> Vec<(&Outcome, RBig)> {
        match self {
            Distribution::Exact(odds) => {
                odds.outcomes.iter().map(|(it, chance)| (it, chance.to_big())).collect()
            }
            Distribution::Simulated { counts, .. } => {
                let part = |count: u64| RBig::from_parts(count.into(), counts.trials.into());
                counts.outcomes.iter().map(|(it, count)| (it, part(*count))).collect()
            }
        }
    }

    /// Each outcome with its [`share`].
    pub fn shares(&self) -> Vec<(&Outcome, f64)> {
        match self {
            Distribution::Exact(odds) => odds
                .outcomes
                .iter()
                .map(|(it, chance)| (it, share_of(chance.to_f64(), chance.denominator())))
                .collect(),
            Distribution::Simulated { counts, .. } => {
                let share = |count: u64| count as f64 / counts.trials as f64;
                counts.outcomes.iter().map(|(it, count)| (it, share(*count))).collect()
            }
        }
    }

    /// Whether "at least" means something.
    pub fn is_ordered(&self) -> bool {
        let (Distribution::Exact(Odds { is_ordered, .. })
        | Distribution::Simulated { counts: Counts { is_ordered, .. }, .. }) = self;
        *is_ordered
    }

    /// Whether some `choose` was taken at random.
    pub fn is_guessed(&self) -> bool {
        let (Distribution::Exact(Odds { guessed, .. })
        | Distribution::Simulated { counts: Counts { guessed, .. }, .. }) = self;
        *guessed
    }

    /// The mean of the outcomes that were found, if they are all numbers.
    pub fn rough_mean(&self) -> Option<f64> {
        let terms = self.shares().into_iter().map(|(outcome, share)| match outcome {
            Outcome::Value(Datum::Number(number)) => Some(number.to_f64().value() * share),
            _ => None,
        });
        terms.sum::<Option<f64>>().filter(|mean| mean.is_finite())
    }
}

/// All that a chart of it needs.
#[derive(Serialize)]
struct Charted<'a> {
    outcomes: Vec<ChartedOutcome<'a>>,
    is_ordered: bool,
    is_guessed: bool,
    /// These two are known if it was simulated.
    trials: Option<u64>,
    seed: Option<String>,
}

/// A value or a stop. `at_least` and `at_most` are known for values that have an order.
#[derive(Serialize)]
struct ChartedOutcome<'a> {
    value: Option<&'a Datum>,
    number: Option<f64>,
    stopped: Option<&'a str>,
    exactly: f64,
    at_least: Option<f64>,
    at_most: Option<f64>,
    /// The exact chance, if it is short enough to read.
    fraction: Option<String>,
    /// The 95% interval, if it was simulated.
    interval: Option<(f64, f64)>,
}

impl Serialize for Distribution {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (exact, trials, seed) = match self {
            Distribution::Exact(odds) => (&odds.outcomes[..], None, None),
            Distribution::Simulated { counts, seed } => (&[][..], Some(counts.trials), Some(seed)),
        };
        let shares = self.shares();
        let mut outcomes = Vec::from_iter(shares.iter().enumerate().map(|(at, &(it, exactly))| {
            let (value, stopped) = match it {
                Outcome::Value(value) => (Some(value), None),
                Outcome::Stopped(why) => (None, Some(why.as_str())),
            };
            let chance = exact.get(at).map(|(_, chance)| chance);
            let fraction = chance.filter(|it| is_short(it.denominator())).map(Reduced::to_string);
            let (number, interval) = (it.number(), trials.map(|all| interval(exactly, all)));
            let (at_least, at_most) = (None, None);
            ChartedOutcome {
                value,
                number,
                stopped,
                exactly,
                at_least,
                at_most,
                fraction,
                interval,
            }
        }));
        let is_ordered = self.is_ordered();
        let ordered = outcomes.partition_point(|it| is_ordered && it.value.is_some());
        let (mut rising, mut falling) = (0.0, 0.0);
        for (low, high) in (0..ordered).zip((0..ordered).rev()) {
            (rising, falling) = (rising + shares[low].1, falling + shares[high].1);
            outcomes[low].at_most = Some(f64::min(rising, 1.0));
            outcomes[high].at_least = Some(f64::min(falling, 1.0));
        }
        let (is_guessed, seed) = (self.is_guessed(), seed.map(u64::to_string));
        Charted { outcomes, is_ordered, is_guessed, trials, seed }.serialize(out)
    }
}

/// Whether a fraction with this denominator is short enough to be worth showing beside its percentage.
pub(crate) fn is_short(denominator: &UBig) -> bool {
    const LARGEST: u32 = 99_999;
    *denominator <= LARGEST.into()
}

/// A chance as a float that is 0 or 1 only if the chance is exactly that.
pub(crate) fn share(chance: &RBig) -> f64 {
    share_of(chance.to_f64().value(), chance.denominator())
}

/// The same from the nearest float, and the denominator in lowest terms.
fn share_of(near: f64, denominator: &UBig) -> f64 {
    if denominator.is_one() { near } else { uncertain(near) }
}

/// Keeps a share that is known to be neither 0 nor 1 from being rounded to one of them.
pub(crate) fn uncertain(share: f64) -> f64 {
    share.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON)
}

/// Wilson's 95% interval for a share that was seen in so many trials.
pub(crate) fn interval(share: f64, trials: u64) -> (f64, f64) {
    let pull = Z * Z / trials as f64;
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    let end = |reach: f64| uncertain((share + pull / 2.0 + reach) / (1.0 + pull));
    (end(-reach), if share >= 1.0 { 1.0 } else { end(reach) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_has_the_share_at_the_edge_of_chance_from_either_end() {
        for (share, trials) in [(0.5, 100), (0.01, 100), (0.3, 1_000_000)] {
            let (low, high) = interval(share, trials);
            for end in [low, high] {
                let deviations = (share - end).abs() / (end * (1.0 - end) / trials as f64).sqrt();
                assert!((deviations - 1.96).abs() < 1e-3, "{share} of {trials}: {end}");
            }
            assert!(low < share && share < high);
        }
        assert_eq!(interval(1.0, 10).1, 1.0);
    }
}
