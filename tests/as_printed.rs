//! Cells, dice and cards as they are printed: in play, with the player's own dice, and in a save.

mod common;

use common::Sandbox;

const RULES: &str = r#"
state turn = 1
kind Gun { hits_on: number; damage: dice }
roster Gun {
  id     | hits_on | damage
  swivel | 5+      | 2
  cannon | -       | dAv+1
}
table raid(drm = 0) on 2d6 + drm gives (ours: number, theirs: number) from "raid.csv"
table rally on d6 { 1-3 | "Runs" do { turn += 1 }; 4-6 | "Stands" }
deck cards { 1 | "{a}{b}" | "Dealt in turn {turn}." for a in 1 to 2 for b in 1 to 2 do { turn = a + b } }
"#;

fn game() -> Sandbox {
    Sandbox::with(&[("g.rules", RULES), ("raid.csv", "Natural 2,-\n6 or less,2/1\n7+,–/1\n")])
}

/// What the lines print, with single spaces.
fn play(sandbox: &Sandbox, lines: &str) -> String {
    let ran = sandbox.run(&["play", "g.rules", "--save", "g.save"], lines);
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(shown: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(shown.contains(part), "no {part:?} in:\n{shown}"));
}

#[test]
fn show_gives_a_cell_as_written_until_it_changes() {
    let shown = play(&game(), "show raid\nshow Gun\nswivel.hits_on = 4\nshow swivel\n");
    assert_has(
        &shown,
        &["Natural 2 -\n", "2/1", "–/1", "swivel 5+ 2", "cannon - dAv+1", "hits_on 4\n"],
    );
}

#[test]
fn a_view_gives_a_cell_as_written_too() {
    let rules = "kind Gun { hits_on: number; bore: number }\nview Gun { hits_on; bore }\n\
        roster Gun { id | hits_on | bore; pak | 5+ | 3.7 }";
    let shown = play(&Sandbox::with(&[("g.rules", rules)]), "show\npak.hits_on = 4\nshow\n");
    assert_has(&shown, &["pak 5+ 3.7", "pak 4 3.7"]);
}

#[test]
fn the_player_gives_explosions_and_random_picks_but_no_fixed_score() {
    let lines =
        "dice mine\nroll swivel.damage\n3d6!!kh2\n6 1 6 6 2 3\nrandom all Gun\ncan\nraid 9\n2\n";
    let shown = play(&game(), lines);
    assert_has(
        &shown,
        &["\n2\n", "6+6+3, (1 dropped), 6+2 = 23", "cannon (your pick)", "(ours: 0, theirs: 0)"],
    );
}

#[test]
fn the_trace_of_a_reroll_shows_both_tries() {
    let shown = play(&game(), "reroll(rally, \"Runs\") rolling 2, 5\nturn\n");
    assert_has(&shown, &["d6: 2", "turn: 1 → 2\n reroll: Runs is undone\n d6: 5", "Stands\n1\n"]);
}

#[test]
fn a_save_keeps_new_dice_and_each_card_with_its_note_and_variables() {
    let sandbox = game();
    play(&sandbox, "swivel.damage = 3\ncannon.damage = 2dAv!!4kh1\nshuffle cards\nturn = 9\n");
    let shown = play(&sandbox, "show Gun\ndraw cards rolling \"21\"\n");
    assert_has(&shown, &["swivel 5+ 3", "2dAv!!4kh1", "Dealt in turn 1.", "turn: 9 → 3"]);
}

#[test]
fn random_is_not_called_a_guessed_decision() {
    let ran = game().run(&["odds", "-r", "g.rules", "--json", "random(all Gun)"], "");
    assert!(ran.code == 0 && !ran.out.contains("random_choice"), "{ran:?}");
}

#[test]
fn a_diff_sees_the_order_of_rows_that_are_read_from_the_top() {
    let sandbox = Sandbox::with(&[
        ("a.rules", "table t(n) on d6 { <= n | 1; odd | 2; else | 3 }"),
        ("b.rules", "replace table t(n) on d6 { odd | 2; <= n | 1; else | 3 }"),
    ]);
    assert_has(&sandbox.run(&["diff", "a.rules", "b.rules"], "").out, &["odd, <= n, else"]);
}

#[test]
fn what_the_new_forms_do_not_allow_is_refused() {
    for (rules, message) in [
        ("table t on d6 + d6 { natural 2 | 1; else | 2 }", "one lot of dice"),
        ("table t(n) on n { natural 2 | 1; else | 2 }", "has none"),
        ("table t on d6 { natural 1-2 | 1; natural 2 | 1; else | 2 }", "two rows take 2"),
        ("table t on d6 { natural 1 | 1; 2+ | 2 }", "has no row for it"),
        ("table t(n) on d6 { <= n | 1; > n | 2 }", "needs an `else`"),
        ("table t(n) on d6 { <= n | 1; else | 2 }\namend table t { 6 | 3 }", "can't be amended"),
        ("choice C { A, B }\ntable t on d2 { 1 | A; 2 | - }", "`A` or `B`"),
        ("table t on d2 gives (a: number, b: number) { 1-2 | 1/2/3 }", "3 parts"),
        ("table t on d2 { 1-2 | 3+ }", "is not a value"),
        ("rule r(gun: dice) { gun == 2 }", "not a number"),
        ("rule r(gun: dice) { gun is 2 }", "not held dice"),
        ("rule r(n) gives dice { n }", "not held dice"),
        ("rule pair { 2d6 }\nrule r { reroll(pair, 1) }", "rolls the dice itself"),
        ("deck d { 1 | 1 }\nrule r { reroll(take(d), 1) }", "rolls the dice itself"),
        ("rule r { break }", "only inside"),
        ("rule r { for i in 1 to 3 { 2 of { break } } }", "can't leave"),
        ("rule r { d6!!1 }", "never stop"),
    ] {
        let ran = Sandbox::with(&[("g.rules", rules)]).run(&["check", "g.rules"], "");
        assert!(ran.code == 1 && ran.err.contains(message), "{rules}\n{}", ran.err);
    }
}

#[test]
fn a_held_key_needs_only_the_rows_that_it_can_reach() {
    for key in ["clamp(d6 + n, 1, 6)", "max(1, min(d6 + n, 6))", "clamp(n, 0, 5) + 1", "min(d8, 6)"]
    {
        let rules = format!("table t(n) on {key} {{ 1-3 | 1; 4-6 | 2 }}");
        let ran = Sandbox::with(&[("g.rules", &rules)]).run(&["check", "--strict", "g.rules"], "");
        assert_eq!(ran.code, 0, "{key}\n{}", ran.err);
    }
}

#[test]
fn noughts_are_a_hundred_on_percentile_dice_whether_or_not_a_key_is_worked_out() {
    for noughts in ["00", "000"] {
        for (heading, top) in [("t", "50"), ("t(skill = 50)", "skill")] {
            let rows =
                format!("1 to {top} | \"Works\"\n96-{noughts} | \"Fumble\"\nelse | \"Fails\"");
            let rules = format!("table {heading} on d% {{\n{rows}\n}}\n");
            let shown = play(&Sandbox::with(&[("g.rules", &rules)]), "chance(t == \"Fumble\")\n");
            assert_has(&shown, &["1/20"]);
        }
    }
}
