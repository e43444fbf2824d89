//! `roll`, `check`, `test` and `games`.

use super::*;
use std::process::Stdio;

const BASE: &str = "setting bonus = 1\nrule score { bonus }\ntest \"base\" { expect score == 1 }";

#[test]
fn roll_joins_its_words_and_takes_flags_anywhere() {
    for (line, value) in
        [(&["3d1", "+", "2"][..], "5"), (&["d1", "-1"], "0"), (&["-2d1", "-d1"], "-3")]
    {
        assert_eq!(sandbox().run(&[&["roll"], line, &["--quiet"]].concat(), "").out.trim(), value);
    }
    let ran =
        sandbox().run(&["roll", "guard.strength", "-r", "game.rules", "--set", "start=9"], "");
    assert_eq!(ran.out, "9\n");
    assert_eq!(sandbox().run(&["roll"], "").code, 2);
}

#[test]
fn a_picked_seed_survives_javascript_and_repeats_the_roll() {
    let first = objects(&sandbox().run(&["roll", "--json", "5d1000"], ""));
    let seed = first[0]["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53);
    assert_eq!(
        objects(&sandbox().run(&["roll", "--json", "5d1000", "--seed", &seed.to_string()], "")),
        first
    );
}

#[test]
fn colour_is_asked_for_and_a_strangers_codes_are_not() {
    assert!(sandbox().run(&["roll", "--color", "always", "d6"], "").out.contains('\u{1b}'));
    for form in ["--json", "--quiet", "--seed=1"] {
        let out = sandbox().run(&["roll", form, "say \"\u{1b}[2J\"; \"\u{9b}\""], "").out;
        assert!(!out.contains(['\u{1b}', '\u{9b}']), "{out}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = sandbox();
    let mut command = sandbox.command(&["roll", "1 to 100000"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_house_rule_never_breaks_its_bases_tests() {
    let house = "replace setting bonus = 2\ntest \"house\" { expect score == 2 }";
    let using = format!("use \"base.rules\"\n{house}");
    let sandbox = Sandbox::with(&[
        ("all/base.rules", BASE),
        ("all/using.rules", &using),
        ("house.rules", house),
    ]);
    for rules in
        [&["all"][..], &["all/base.rules", "house.rules"], &["all/base.rules", "all/using.rules"]]
    {
        assert_eq!(sandbox.run(&[&["test"], rules].concat(), "").out, "2 passed, 0 failed\n");
        assert_eq!(sandbox.run(&[&["check"], rules].concat(), "").out, "0 errors, 0 warnings\n");
    }
    assert_eq!(sandbox.run(&["test", "all/using.rules"], "").out, "1 passed, 0 failed\n");
    assert_eq!(
        values(&sandbox, &["all/base.rules"], "test \"typed\" { expect true }\ntest"),
        "2 passed, 0 failed"
    );
}

#[test]
fn a_failed_test_shows_its_trace_and_both_sides() {
    let sandbox = Sandbox::with(&[
        ("a.rules", "test \"low\" { expect d6 == 6 rolling 2 }"),
        ("base.rules", BASE),
    ]);
    let ran = sandbox.run(&["test", "a.rules", "base.rules"], "");
    assert_fails(&ran, "was 2");
    assert!(ran.out.contains("d6: 2") && ran.out.ends_with("1 passed, 1 failed\n"), "{}", ran.out);
    assert_fails(
        &sandbox.run(&["test", "base.rules", "--set", "bonos=1"], ""),
        "did you mean `bonus`",
    );
}

#[test]
fn check_reports_each_fault_once_with_tests_and_starting_values() {
    let sandbox = Sandbox::with(&[
        ("all/draft.rules", "assumed \"a guess\"\ntable t on d2 { 1 | 1; 2 | todo }"),
        ("all/user.rules", "use \"draft.rules\""),
        ("start.rules", "state a = 0\nstate b = 1 / a"),
        ("tested.rules", "test \"t\" { expect nonsense }"),
    ]);
    let ran = sandbox.run(&["check", "all", "--assumed"], "");
    assert!(
        ran.code == 0 && ran.out.ends_with("a guess\n0 errors, 1 warning, 1 assumed\n"),
        "{ran:?}"
    );
    assert_fails(&sandbox.run(&["check", "all", "--strict"], ""), "[todo]");
    assert_fails(&sandbox.run(&["check", "start.rules"], ""), "start.rules:2");
    assert_fails(&sandbox.run(&["check", "tested.rules"], ""), "nonsense");
    assert_eq!(sandbox.run(&["check", "missing.rules"], "").out, "1 error, 0 warnings\n");
    assert_eq!(
        sandbox.run(&["roll", "-r", "tested.rules", "-r", "all/draft.rules", "1"], "").err,
        ""
    );
    assert_eq!(sandbox.run(&["play", "all/draft.rules"], "").err.lines().count(), 1);
}

#[test]
fn games_lists_the_bundled_games() {
    let out = sandbox().run(&["games"], "").out;
    let names = Vec::from_iter(out.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(names, ["arriba", "cowpens", "hell-broke-loose", "npow"]);
}
