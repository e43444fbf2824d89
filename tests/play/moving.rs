//! A game moves to new rules by name.

use super::*;

const PLAYED: &str = "turn = 3\nguard.strength = 15\nlast = militia\nammo(Blue) = 1\nadd(Unit, name: \"Late\", side: Blue)\n\
    draw cards rolling \"Quiet\"\nlet foe = Blue";
const MOVE: [&str; 3] = ["game.rules", "--save", "g"];

/// A game in progress, whose rules file has since been edited.
fn edited(edits: &[(&str, &str)]) -> Sandbox {
    let sandbox = sandbox();
    values(&sandbox, &MOVE, PLAYED);
    let edit = |rules: String, (old, new): &(&str, &str)| {
        assert!(rules.contains(old), "{old}");
        rules.replace(old, new)
    };
    std::fs::write(sandbox.path("game.rules"), edits.iter().fold(GAME.to_owned(), edit)).unwrap();
    sandbox
}

#[test]
fn values_follow_their_names_and_new_ones_start_afresh() {
    let edits = [
        ("Red, Blue", "Green, Blue, Red"),
        ("  guard   |", "  scouts | | Green\n  guard   |"),
        ("  side: Side\n", "  pins: number = 2\n  side: Side\n"),
    ];
    let asked = "turn\nguard.strength\nlast\nfoe\nlate.side\nlate.pins\nscouts.strength\nammo(Blue)\nammo(Green)\nall Unit";
    let expected = "3|15|militia|Blue|Blue|2|12|1|3|scouts, Old Guard, militia, Late";
    assert_eq!(values(&edited(&edits), &MOVE, asked), expected);
    assert_eq!(values(&edited(&edits), &["--save", "g"], &format!("reload\n{asked}")), expected);
}

#[test]
fn without_rules_a_save_keeps_its_own_and_bad_files_change_nothing() {
    let sandbox = edited(&[("kind Unit {", "kind Unit")]);
    assert_fails(&sandbox.run(&["play", "--save", "g"], "reload"), "game.rules");
    assert_eq!(values(&sandbox, &["--save", "g"], "guard.strength"), "15");
}

#[test]
fn cards_keep_their_effects_when_rows_move_and_new_ones_wait_for_a_shuffle() {
    let sandbox = edited(&[("  2 | \"Quiet\"\n", "  4 | \"Rain\" do { turn = 99 }\n")]);
    let lines = "count(left(cards))\ndraw cards rolling \"Quiet\"\ndraw cards rolling \"Dusk\"\n\
        draw cards rolling \"Old Guard\"\nturn\nguard.strength\nshuffle cards\ncount(left(cards))";
    assert_eq!(values(&sandbox, &MOVE, lines), "5|Quiet|Dusk|Old Guard|4|14|8");
}

#[test]
fn a_value_with_no_place_is_kept_and_comes_back() {
    let sandbox = edited(&[("turn", "round"), ("  guard   | \"Old Guard\" | Red\n", "")]);
    let ran = sandbox.run(&["play", "game.rules", "--save", "g"], "round += 1");
    assert!(
        ran.code == 0 && ran.err.contains("`turn`") && ran.err.contains("`guard.strength`"),
        "{ran:?}"
    );
    std::fs::write(sandbox.path("game.rules"), GAME).unwrap();
    assert_eq!(values(&sandbox, &MOVE, "turn\nguard.strength\nundo\nround"), "3|15|2");
}

#[test]
fn a_misfit_changes_nothing_and_its_help_works() {
    for (edit, saying, mend) in [
        (("0 to 18", "0 to 12"), "`guard.strength` is 15", "guard.strength = 12"),
        (("  militia |             | Blue\n", ""), "`last` is militia", "last = none"),
    ] {
        let sandbox = edited(&[edit]);
        let before = std::fs::read(sandbox.path("g")).unwrap();
        assert_fails(&sandbox.run(&["play", "game.rules", "--save", "g"], ""), saying);
        assert_eq!(std::fs::read(sandbox.path("g")).unwrap(), before);
        assert_eq!(values(&sandbox, &["--save", "g"], &format!("{mend}\nreload\nturn")), "3");
    }
}

#[test]
fn settings_and_typed_declarations_go_along_while_they_apply() {
    let sandbox = sandbox();
    values(
        &sandbox,
        &["game.rules", "--save", "g", "--set", "start=5"],
        "rule foes { count(hand) }",
    );
    assert_eq!(values(&sandbox, &MOVE, "start\nfoes"), "5|0");
    assert_eq!(
        values(&sandbox, &["--save", "g", "--set", "start=6"], "start\nguard.strength"),
        "6|5"
    );
    std::fs::write(
        sandbox.path("game.rules"),
        GAME.replace("hand", "held").replace("start", "full"),
    )
    .unwrap();
    let ran = sandbox.run(&["play", "--quiet", "--save", "g"], "reload\nfull\nundo\nfoes");
    assert_eq!(
        (ran.out.as_str(), ran.err.matches("no longer applies").count()),
        ("12\n0\n", 2),
        "{ran:?}"
    );
}
