//! Plays each game's scripted battle through the real binary, on many seeds.

mod common;

use common::Sandbox;
use std::collections::BTreeSet;

const ARRIBA: &str = include_str!("../examples/arriba/battle.txt");
const COWPENS: &str = include_str!("../examples/cowpens/battle.txt");

#[test]
fn low_on_ammo_joins_arribas_deck_on_turn_four() {
    for seed in 1..=20 {
        let battle = play("arriba", ARRIBA, seed, &[]);
        let turns: Vec<&str> = battle.split("  Turn ").skip(1).collect();
        assert_eq!(turns.len(), 6, "seed {seed}");
        for (turn, played) in (1..).zip(turns) {
            let cards = usize::from(turn >= 4);
            let context = format!("seed {seed}, turn {played}");
            assert!(played.starts_with(&format!("{turn} has {cards} Low on Ammo.")), "{context}");
            assert_eq!(played.matches("drew Low on Ammo").count(), cards, "{context}");
            assert!(turn >= 4 || !played.contains("Low on ammunition"), "{context}");
        }
        for sign in ["drew Event", "damage:", "guts:", "Low on ammunition", "joins the game"] {
            assert!(battle.contains(sign), "seed {seed} has no `{sign}`");
        }
    }
}

#[test]
fn cowpens_ends_after_turn_seven_with_the_result_that_its_losses_give() {
    let script =
        format!("{COWPENS}\nturn\nphase\nregiments_lost American\nregiments_lost British\n");
    let mut results = BTreeSet::new();
    for seed in 1..=8 {
        let battle = play("cowpens", &script, seed, &["--quiet"]);
        let lines: Vec<&str> = battle.lines().collect();
        let [.., result, turn, phase, american, british] = lines[..] else { panic!("{battle}") };
        let [american, british] = [american, british].map(|lost| lost.parse::<u8>().unwrap());
        let expected = match (american >= 2, british >= 3) {
            (true, false) => "BritishWin",
            (false, true) => "AmericanWin",
            _ => "Draw",
        };
        assert_eq!([turn, phase, result], ["7", "Over", expected], "seed {seed}");
        results.insert(expected);
    }
    assert!(results.len() > 1, "every battle ended in {results:?}");
}

/// What a script prints. Every line of it must succeed.
fn play(game: &str, script: &str, seed: u32, flags: &[&str]) -> String {
    let seed = seed.to_string();
    let ran = Sandbox::with(&[]).run(&[&["play", game, "--seed", &seed], flags].concat(), script);
    assert_eq!(ran.code, 0, "{game}, seed {seed}: {}", ran.err);
    ran.out
}
