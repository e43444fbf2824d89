//! What a typed line does, and how it fails.

use super::*;
use serde_json::json;

#[test]
fn lets_and_declarations_last_and_keep_the_state() {
    let lines = "let x = 7/2\nturn += 1\nrule twice(n) {\n  2 * n\n}\ntwice x\nturn\nrule twice(n) { 3 * n }\ntwice turn";
    assert_eq!(values(&sandbox(), &["game.rules"], lines), "7|2|6");
}

#[test]
fn a_declaration_takes_the_place_of_a_let() {
    assert_eq!(values(&sandbox(), &[], "let x = 1\nstate x = 5\nx\nundo\nx"), "5|1");
}

#[test]
fn a_failed_line_changes_nothing_but_the_dice() {
    let (sandbox, start) = (sandbox(), ["game.rules", "--seed", "4"]);
    let rolls = values(&sandbox, &start, "d1000000\nd1000000");
    let failing = "turn = d1000000; require false else \"no\"";
    assert_fails(
        &sandbox.run(&[&["play", "--save", "g"], &start[..]].concat(), failing),
        "no [refused]",
    );
    let second = rolls.split('|').nth(1).unwrap();
    assert_eq!(values(&sandbox, &["--save", "g"], "turn\nd1000000"), format!("1|{second}"));
}

#[test]
fn undo_is_never_a_reroll_and_passes_over_looks() {
    let seen = values(
        &sandbox(),
        &["game.rules"],
        "d1000000\nundo\nd1000000\nturn = 5\nturn\nundo\nturn\nredo\nturn",
    );
    let seen = Vec::from_iter(seen.split('|'));
    assert_eq!((seen[0], &seen[2..]), (seen[1], &["5", "1", "5"][..]));
    assert_fails(&sandbox().run(&[], "undo"), "nothing to undo");
    assert_fails(&sandbox().run(&[], "d6\nundo\nd6\nredo"), "nothing to redo");
}

#[test]
fn every_line_gives_one_object() {
    let lines = "\n# a comment\nturn += 1\n7/2\n[guard]\n(a: Red, b: true)\nnone\nundo\ndice auto\nlog\ntest\nsave g\nreload\nstate x = 1\nquit";
    let ran = sandbox().run(&["play", "game.rules", "--json"], lines);
    let values: Json = objects(&ran).iter().map(|object| object["value"].clone()).collect();
    let expected = json!([null, null, null, "7/2", ["guard"], {"a": "Red", "b": true}, null, null, null, null, null, null, null, null, null]);
    assert_eq!((values, ran.code), (expected, 0));
}

#[test]
fn a_pipe_stops_at_the_first_failure_and_at_an_open_bracket() {
    let ran = sandbox().run(&[], "\u{feff}1\r\nnonsense\r\n2\r\n");
    assert_eq!((ran.code, ran.out.as_str()), (1, "1\n"));
    assert_fails(&sandbox().run(&[], "max(1,\n2"), "never closed");
    assert_fails(&sandbox().run(&[], "assumed \"why\"\n"), "error");
}

#[test]
fn a_games_own_name_wins_unless_a_colon_leads() {
    assert_eq!(
        values(&sandbox(), &[], "rule undo { 7 }\nlet log = 1\nlog += 1\nundo\n:undo\nlog"),
        "7|1"
    );
    assert_fails(&sandbox().run(&[], ":undoo"), "did you mean `undo`");
    assert_fails(&sandbox().run(&[], "show + 1"), "`show`");
    assert_eq!(values(&sandbox(), &[], "let x = 1\nx = 2\n## Oops\nundo # back\nx"), "1");
}

#[test]
fn a_pool_is_its_total_with_items_that_no_roll_shows() {
    let ran = sandbox().run(&[], "deck pips { 1 | 2; 2 | 3 }\nleft pips\n2d6 rolling [3, 4]");
    assert_eq!(ran.out, "  declared pips\n8 (3, 3, 2)\n  2d6: 3, 4 = 7 (your roll)\n7\n");
}

#[test]
fn own_dice_come_from_the_next_lines_of_a_pipe() {
    assert_eq!(
        values(&sandbox(), &["game.rules"], "dice mine\n2d6 + 1\n3 4\ndraw cards\ndusk\nturn"),
        "8|Dusk|2"
    );
    assert_fails(&sandbox().run(&[], "dice mine\nd6\n7\n3"), "can't roll 7");
    assert_fails(&sandbox().run(&[], "dice mine\nd6"), "the input ended");
}

#[test]
fn errors_that_arise_only_in_play_name_their_cause() {
    let rules = "state zero = 0\nstate nobody: U = none\nkind U { n: 0 to 3 = 1 }\nroster U {\nid | n\nu | 1\n}\n\
        table t(n) on n { 1-2 | 5 }\ndeck one { 1 | 1 }\nrule down_for_ever(n) gives number { down_for_ever(n) }";
    let sandbox = Sandbox::with(&[("r.rules", rules)]);
    for (line, saying) in [
        ("1 / zero", "zero"),
        ("nobody.n", "`none`"),
        ("u.n = zero + 4", "0 to 3"),
        ("t(zero + 9)", "9"),
        ("draw one; draw one", "no cards left"),
        ("[1][zero + 2]", "1 item"),
        ("(zero - 1)d6", "-1"),
        ("d(zero)", "0 sides"),
        ("down_for_ever 1", "200 calls"),
        ("while zero == 0 { u.n = 1 }", "10,000,000 steps"),
        ("d6 rolling 7", "can't roll 7"),
        ("d6 rolling 1, 2", "unused"),
        ("when zero { 1 | 2 }", "0"),
    ] {
        let ran = sandbox.run(&["roll", "-r", "r.rules", "--json", line], "");
        let message = objects(&ran)[0]["error"]["message"].to_string();
        assert!(ran.code == 1 && message.contains(saying), "{line}: {message}");
    }
    let ran = sandbox.run(&["roll", "-r", "r.rules", "t 9"], "");
    assert!(ran.err.contains("[r.rules:8:") && ran.err.contains("[line:1:"), "{}", ran.err);
}

#[test]
fn the_log_goes_turn_by_turn_and_its_text_stays_text() {
    let sandbox = sandbox();
    let lines = "d6 rolling 2\nturn += 1\nsay \"``` <b>\"\nd8\nundo\nlog report.md\nlog report.md";
    values(&sandbox, &["game.rules"], lines);
    let page = std::fs::read_to_string(sandbox.path("report.md")).unwrap();
    let expected = "# Skirmish\n\n## Turn 1\n\n```text\n> d6 rolling 2\n  d6: 2 (your roll)\n2\n> turn += 1\n  turn: 1 → 2\n```\n\n\
        ## Turn 2\n\n````text\n> say \"``` <b>\"\n  ``` <b>\n````\n";
    assert!(page.starts_with(expected), "{page}");

    std::fs::write(sandbox.path("report.md"), format!("My notes\n{page}")).unwrap();
    assert_fails(&sandbox.run(&[], "log report.md"), "already holds");
    assert_fails(&sandbox.run(&[], "log game.rules"), "already holds");
}
