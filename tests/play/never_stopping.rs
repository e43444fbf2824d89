//! Undoing, redoing and resuming give the same game as playing straight on.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SET_UP: &str = "die odd_one { 1, 1, 4 }\nlet kept = 3d6\nlet mixed = (at: guard, share: 1/3, by: [Red])\nrule bonus { 0 }\n";

/// Each of them rolls or changes something, so that `undo` takes back just that line.
const MOVES: [&str; 14] = [
    "draw cards",
    "hand += take(cards); discard(cards, hand[count(hand)])",
    "if count(hand) < 2 { hand += take(cards) }; d2",
    "shuffle cards; d2",
    "guard.strength = 18; militia.strength = 18; guard.weapon = d4; hit guard",
    "add(Unit, name: \"New arrival\", side: choose(all Side, \"Whose?\"))",
    "choose(all Unit, \"Who?\").strength -= d3",
    "militia.weapon = (d3)d6ro<2kl2 + 1",
    "militia.weapon = odd_one; d2",
    "let kept = 4d6!",
    "let kept = (2d6 rolling 7); d2",
    "mixed = (at: militia, share: mixed.share * 1000000007 / d6, by: all Side)",
    "rule bonus { turn }",
    "amend deck cards { 2 | \"Fog\" do { turn += 2 } }",
];

const LOOK: &str = "turn\nlast\nhand\nammo(Red)\nall Unit\n(all Unit).strength\n(all Unit).side\nmilitia.weapon\nroll(militia.weapon)\n\
    left cards\ndiscards cards\nkept\nmixed\nbonus\n8 of draw(cards)\n(all Unit).strength\nturn\nd1000000\n";

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn detours_leave_no_mark(seed: u32, steps in prop::collection::vec((0..MOVES.len(), 0..5u8, 0..MOVES.len()), 1..16)) {
        let (sandbox, seed) = (sandbox(), seed.to_string());
        let (mut straight, mut sittings) = (SET_UP.to_owned(), SET_UP.to_owned());
        for (line, detour, other) in steps {
            let (line, other) = (MOVES[line], MOVES[other]);
            straight += &format!("{line}\n");
            // A form feed marks where the program is stopped and started again.
            sittings += &match detour {
                0 => format!("{line}\n\x0c"),
                1 => format!("{other}\nundo\n{line}\n"),
                2 => format!("{other}\n{line}\nundo\n\x0cundo\n{line}\n"),
                3 => format!("{line}\nundo\n\x0credo\n"),
                _ => format!("{line}\nreload\n"),
            };
        }
        let start = ["game.rules", "--seed", &seed];
        values(&sandbox, &[&start[..], &["--save", "g"]].concat(), "");
        sittings.split('\x0c').for_each(|lines| _ = values(&sandbox, &["--save", "g"], lines));
        let resumed = values(&sandbox, &["--save", "g"], LOOK);
        let never_stopped = values(&sandbox, &start, &format!("{straight}\"END\"\n{LOOK}"));
        prop_assert_eq!(Some(resumed.as_str()), never_stopped.split("END|").nth(1));
    }
}
