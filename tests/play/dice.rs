//! Dice and draws are fair, and a seed always gives the same ones.

use super::*;
use std::collections::BTreeMap;

/// Worked out apart from the program, from the definitions of SplitMix64, xoshiro256++ and Lemire's method.
#[test]
fn a_seeded_sequence_is_pinned() {
    let rolled = values(&sandbox(), &["--seed", "7"], "d6\nd6\nd6\nd6\nd20\nd20\nd100\nd1000000");
    assert_eq!(rolled, "1|2|5|3|20|10|73|329840");
}

#[test]
fn dice_draws_and_choices_are_fair() {
    const TRIALS: usize = 12_000;
    let rules = "die average { 2, 3, 3, 4, 4, 5 }\ndeck bag { 1 | 1; 2 | 2; 3 | 3 }";
    let sandbox = Sandbox::with(&[("r.rules", rules)]);
    // Each line, the weights of its results from the lowest, and chi-squared's 99.9% point for them.
    let cases: [(&str, &[u32], f64); 7] = [
        ("d6", &[1; 6], 20.52),
        ("d20", &[1; 20], 43.82),
        ("d66", &[1; 36], 66.62),
        ("2d6", &[1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1], 29.59),
        ("average", &[1, 2, 2, 1], 16.27),
        ("choose([1, 2, 3], \"Which?\")", &[1; 3], 13.82),
        ("shuffle(bag); 10 * draw(bag) + draw(bag)", &[2, 3, 2, 2, 6, 3, 6, 6], 24.32),
    ];
    for (line, weights, critical) in cases {
        for seed in ["1", "2"] {
            let trials = format!("for trial in 1 to {TRIALS} {{ {line} }}");
            let mut counts = BTreeMap::<u32, f64>::new();
            for result in values(&sandbox, &["r.rules", "--seed", seed], &trials).split(", ") {
                *counts.entry(result.parse().unwrap()).or_default() += 1.0;
            }
            let each = TRIALS as f64 / f64::from(weights.iter().sum::<u32>());
            let expected = weights.iter().map(|weight| f64::from(*weight) * each);
            let statistic: f64 =
                counts.values().zip(expected).map(|(seen, due)| (seen - due).powi(2) / due).sum();
            assert!(counts.len() == weights.len() && statistic < critical, "{line}: {counts:?}");
        }
    }
}
