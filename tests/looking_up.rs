//! `show` and `help`.

mod common;

use common::Sandbox;
use serde_json::{Value, json};

const HOUSE: &str = "use \"game.rules\"
amend table event on d8 {\n 6-7 | \"Snow\"\n 8 | todo \"a flood\"\n}
assumed \"A guess\"
amend modifiers morale_factors {\n rain | -1 | \"Rain\"\n}
amend roster Unit {\n id | strength\n militia | 9\n}
replace setting bravery = 3
";

fn play(rules: &str, lines: &str, flags: &[&str]) -> String {
    let files = [("game.rules", include_str!("fixtures/skirmish.rules")), ("house.rules", HOUSE)];
    let ran = Sandbox::with(&files).run(&[&["play", rules], flags].concat(), lines);
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out
}

fn objects(rules: &str, lines: &str) -> Vec<Value> {
    play(rules, lines, &["--json"])
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Each of `lines` must be a line of the output, but for its spacing.
#[track_caller]
fn assert_shows(rules: &str, typed: &str, lines: &[&str]) {
    let out = play(rules, typed, &[]);
    let shown: Vec<_> =
        out.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")).collect();
    for line in lines {
        assert!(shown.iter().any(|shown| shown == line), "no {line:?} in:\n{out}");
    }
}

#[test]
fn show_gives_the_game_as_it_stands() {
    let typed = "supply(Blue) -= 1; guard.shaken = true; draw cards; let x = 7\nshow";
    let lines = ["turn 1", "supply Red 3, Blue 2", "let x 7", "guard Old Guard Red 16 shaken"];
    assert_shows("game.rules", typed, &lines);
    assert_shows("game.rules", typed, &["cards 2 left, 1 discarded"]);
}

#[test]
fn show_goes_closer() {
    for (typed, lines) in [
        ("show old guard", &["Unit guard, Old Guard", "strength 16 Men still standing."][..]),
        ("gunners.strength = 0\nshow Unit", &["gunners gunners Red 0 spent"]),
        ("draw cards rolling \"March\"\nshow cards", &["March 1 1", "Halt 1"]),
        ("show morale", &["let target = unit.strength + morale_factors(unit)"]),
        ("show Morale", &["Rout < Shaken < Pass"]),
        ("show losses", &["assumed: Our own figures", "roll 1 or less > 1", "4-6 1 2"]),
        ("show flanked", &["supports +1 each Steady friends"]),
    ] {
        assert_shows("game.rules", typed, lines);
    }
}

#[test]
fn what_a_house_rule_changed_is_marked_with_its_file() {
    let rows = ["1-4 Quiet", "5 Rain Muskets misfire.", "6-7 Snow [house rule: house.rules]"];
    assert_shows("house.rules", "show event", &rows);
    assert_shows("house.rules", "show bravery", &["house rule: house.rules", "3"]);
    assert_shows(
        "house.rules",
        "show",
        &["militia* Minutemen Blue 9", "* [house rule: house.rules]"],
    );
    assert_shows("house.rules", "help morale", &["assumed: A guess"]);
}

#[test]
fn help_explains_rules_functions_and_commands() {
    let rule =
        ["rule morale(unit: Unit, shift = 0)", "Test when charged.", "morale guard with flanked"];
    assert_shows("game.rules", "help morale", &rule);
    assert_shows("game.rules", "help morale", &["flanked -4 Attacked in the flank"]);
    assert_shows("game.rules", "help", &["fire Shoot at an enemy.", "deck cards"]);
    assert_shows("game.rules", "help ceil\nhelp dice", &["ceil(17, 5)", "dice mine|auto"]);
    assert!(!play("game.rules", "help morale\nhelp", &[]).contains("fog"));
}

#[test]
fn json_is_one_object_a_line() {
    let [game, rule] = &objects("game.rules", "show\nhelp morale")[..] else { panic!() };
    assert_eq!(game["show"]["state"], json!({ "turn": 1, "supply(Red)": 3, "supply(Blue)": 3 }));
    assert_eq!(game["show"]["units"]["Unit"][2]["strength"], 8);
    assert_eq!(game["show"]["decks"]["cards"]["left"], 3);
    assert_eq!(rule["help"]["factors"][1]["amount"], "+1 each");
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let ran = Sandbox::with(&[]).run(&["play", "arriba"], "show evnt");
    assert!(ran.code == 1 && ran.err.contains("did you mean `event`?"), "{}", ran.err);
}

#[test]
fn every_page_of_every_game_fits_80_columns_and_lines_to_try_run() {
    for game in ["arriba", "cowpens", "hell-broke-loose", "npow"] {
        let help = objects(game, "help").remove(0);
        let names = help["help"]["names"].as_array().unwrap();
        let typed = |command: &str, skipped: &str| -> String {
            let names = names.iter().filter(|name| name["is"] != skipped);
            names.map(|name| format!(":{command} {}\n", name["name"].as_str().unwrap())).collect()
        };
        let folder = Sandbox::with(&[]);
        let mut narrow = assert_cmd::Command::from_std(folder.command(&["play", game]));
        narrow.env("COLUMNS", "80").write_stdin(format!("show\nhelp\n{}", typed("show", "rule")));
        let out = String::from_utf8(narrow.assert().success().get_output().stdout.clone()).unwrap();
        assert_eq!(out.lines().find(|line| line.chars().count() > 80), None);

        let pages = objects(game, &typed("help", ""));
        let runs = pages.iter().map(|page| &page["help"]).filter(|page| page["refusal"].is_null());
        let lines: Vec<&str> = runs.filter_map(|page| page["try"].as_str()).collect();
        assert!(lines.len() > 10, "{game}");
        for line in lines.iter().step_by(5) {
            play(game, line, &["--seed", "1"]);
        }
    }
}
