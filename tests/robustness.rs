//! Damaged input is refused or played, but never crashes, and its text never commands the terminal.

mod common;

use common::Sandbox;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sandtable::{Error, Game};
use std::path::Path;

/// Swapping these for one another mostly keeps the syntax, so that the checker is what is tried.
const VALUES: &str = "0 1 -1 7/2 9223372036854775807 d6 2d6 dF 3d6! true none todo it \"a\" [] [1] \
    [[]] [none] (a:1,b:true) {} Red text number dice flag min count highest roll top draw left all";
const MARKS: [&str; 14] =
    ["", " ", "\n", ",", ";", "\t", "\"", "|", "-", ".", "(", "}", "é", "\u{1b}"];

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn texts_in(folder: &str, ending: &str) -> Vec<String> {
    let walk = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let paths = walk.sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == ending));
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// A word's place, and what takes it: a value, a mark, or another word of the same text.
type Edits = Vec<(Index, u8, Index)>;

fn edits() -> impl Strategy<Value = Edits> {
    prop::collection::vec((any::<Index>(), 0..5_u8, any::<Index>()), 1..3)
}

fn edited(text: &str, edits: &Edits) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let values: Vec<_> = VALUES.split(' ').collect();
    let mut text = text.to_owned();
    for (place, kind, other) in edits {
        let mut words = Vec::new();
        let mut start = 0;
        for word in text.split_inclusive(|c| !is_in_word(c)) {
            let length = word.trim_end_matches(|c| !is_in_word(c)).len();
            words.extend((length > 0).then_some(start..start + length));
            start += word.len();
        }
        if words.is_empty() {
            break;
        }
        let new = match kind {
            0 => *other.get(&MARKS),
            1 | 2 => *other.get(&values),
            _ => &text[other.get(&words).clone()],
        };
        let old = place.get(&words);
        text = [&text[..old.start], new, &text[old.end..]].concat();
    }
    text
}

/// A case's declarations, and each of its tests as a line to play.
fn cases() -> Vec<(String, Vec<String>)> {
    let split = |text: &String| {
        let mut parts = text.split("\ntest \"");
        let rules = parts.next()?.to_owned();
        let bodies = parts.filter_map(|test| test.split_once("{\n")?.1.split_once("\n}"));
        let as_line =
            |body: &str| body.replace("expect refused ", "").replace("expect ", "let _x = ");
        Some((rules, bodies.map(|(body, _)| as_line(body)).collect::<Vec<_>>()))
    };
    let cases = texts_in("tests/cases/play", "rules");
    cases.iter().filter_map(split).filter(|(_, lines)| !lines.is_empty()).collect()
}

/// The code `internal` means that the checker let a type error through.
fn sound<T>(result: Result<T, Error>) -> Option<T> {
    for fault in result.as_ref().err().into_iter().flat_map(|error| &error.diagnostics) {
        assert_ne!(fault.code, "internal", "{fault:?}");
        assert!(!fault.message.contains(is_command), "{fault:?}");
    }
    result.ok()
}

fn play(files: &[(&str, &str)], lines: &[impl AsRef<str>]) {
    if let Some(game) = sound(Game::load(&[files[0].0], files, 1)) {
        lines.iter().for_each(|line| drop(sound(game.clone().roll(line.as_ref()))));
    }
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1815),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_rules_are_refused_or_played((rules, lines) in select(cases()), edits in edits()) {
        play(&[("a.rules", &edited(&rules, &edits))], &lines);
    }

    #[test]
    fn damaged_lines_are_refused_or_played((rules, lines) in select(cases()), edits in edits()) {
        play(&[("a.rules", &rules)], &Vec::from_iter(lines.iter().map(|it| edited(it, &edits))));
    }

    #[test]
    fn damaged_spreadsheets_are_refused_or_played(which in 1..5_usize, edits in edits()) {
        let names = ["spreadsheets.rules", "units.csv", "villages.csv", "fire.csv", "pips.csv"];
        let mut texts = names.map(|name| read(&format!("tests/cases/house/{name}")));
        texts[which] = edited(&texts[which], &edits);
        let files = Vec::from_iter(names.into_iter().zip(texts.iter().map(String::as_str)));
        play(&files, &["(all Unit).strength", "villages", "fire(2) + 1", "draw(pips) + 1"]);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_damaged_game_is_refused_or_played(edits in edits()) {
        let own = texts_in("rules/arriba", "rules").into_iter().filter(|it| !it.contains("\ntest \""));
        let whole = own.collect::<String>();
        let kept = whole.lines().filter(|line| !["use ", "title ", "#"].iter().any(|it| line.starts_with(it)));
        let rules = Vec::from_iter(kept).join("\n");
        static WHOLE: std::sync::Once = std::sync::Once::new();
        WHOLE.call_once(|| drop(Game::load(&["a.rules"], &[("a.rules", &rules)], 1).unwrap()));
        play(&[("a.rules", &edited(&rules, &edits))], &["event", "draw activation", "fire durruti quintos"]);
    }
}

#[test]
fn todo_is_refused_where_a_fixed_value_is_needed() {
    for rules in [
        "die a { 2, todo }",
        "setting later = todo\ndie a { 2, later }",
        "table t on d6 { (todo) | 1; else | 2 }",
        "setting later = todo\nstate x: 0 to later = 1",
    ] {
        let faults = sandtable::check(&["a.rules"], &[("a.rules", rules)]);
        assert!(faults.iter().any(|it| it.code == "not-constant"), "{rules}: {faults:?}");
    }
}

#[test]
fn a_parameter_whose_default_is_todo_is_a_number() {
    let mut game =
        Game::load(&["a.rules"], &[("a.rules", "rule r(a = todo) { a + 1 }")], 1).unwrap();
    assert_eq!(game.roll("r(2)").unwrap().value.unwrap().to_string(), "3");
    assert_eq!(game.roll("r(true)").unwrap_err().diagnostics[0].code, "wrong-type");
}

fn is_command(letter: char) -> bool {
    (letter.is_control() && letter != '\n') || letter == '\u{202e}'
}

/// Clears the screen in two ways, sets the title, rings, rubs out and reverses.
const CODES: &str = "MARK\u{1b}[2J\u{9b}2J\u{1b}]0;x\u{7}\u{8}\u{7f}\u{202e}";

const MARKED_RULES: &str = r#"title "@"
## @
kind Unit { motto: text = "@" }
roster Unit from "units.csv"
state banner = "@"
setting cry = "@"
assumed "@"
table event on d2 { 1-2 | "@" | "@" do { say "@"; banner = "@!" } }
table listed on d2 from "rows.csv"
modifiers factors { high | +1 | "@" }
deck cards { 1 | "@" | "@" }
rule refuse { require false else "@" }
rule draft { todo "@" } # @
test "@" { expect event == "@?" }
"#;

#[test]
fn control_codes_never_reach_the_terminal() {
    // Windows allows no control codes in a file's name.
    let name = if cfg!(unix) { format!("{CODES}.rules") } else { "MARK.rules".to_owned() };
    let (name, broken) = (name.as_str(), format!("broken{name}"));
    let texts = [
        (name, MARKED_RULES),
        (&broken, "rule @ { \"@\" + 1 }\nuse \"@\""),
        ("house.rules", "replace setting cry = \"@?\"\namend table event { 2 | \"@?\" }"),
        ("units.csv", "id,name\nguard,@"),
        ("rows.csv", "roll,result,note\n1-2,@,@"),
        ("bad.rules", "table t on d2 gives number from \"rows.csv\""),
    ]
    .map(|(name, text)| (name, text.replace('@', CODES)));
    let sandbox = Sandbox::with(&texts.each_ref().map(|(name, text)| (*name, text.as_str())));

    let mut commands = vec![
        (vec!["check", name, "--assumed"], ""),
        (vec!["check", &broken], ""),
        (vec!["check", &broken, "--json"], ""),
        (vec!["check", "bad.rules"], ""),
        (vec!["test", name], ""),
        (vec!["fmt", "--check", name, &broken], ""),
        (vec!["diff", name, "house.rules", "-e", "event"], ""),
        (vec!["new", name], ""),
        (vec!["sheet", &broken, "-o", "sheet.html"], ""),
        (
            vec!["play", name],
            "event\nshow\nshow guard\nshow cards\nhelp\nhelp Unit\nhelp event\nlog\nundo\nredo\ntest\n",
        ),
    ];
    for line in
        ["event", "[listed, draw(cards), guard.name, \"{factors}\"] with high", "refuse", "draft"]
    {
        for form in ["--seed=1", "--quiet", "--json"] {
            commands.push((vec!["roll", form, "-r", name, line], ""));
        }
        for form in ["--effort=1", "--quiet", "--json", "--csv"] {
            commands.push((vec!["odds", form, "-r", name, line], ""));
        }
        commands.push((vec!["sim", "-n", "10", "-r", name, line], ""));
    }
    for (arguments, input) in commands {
        // With colour on, nothing is stripped on the way out.
        let ran = sandbox.run(&[&["--color", "always"], &arguments[..]].concat(), input);
        let shown = ran.out + &ran.err;
        let mut parts = shown.split("\u{1b}[");
        let first = parts.next().unwrap();
        let after_colour = |part| -> Option<&str> {
            str::trim_start_matches(part, |c: char| c.is_ascii_digit() || c == ';')
                .strip_prefix('m')
        };
        let is_plain = |text: &str| !text.contains(is_command);
        assert!(shown.contains("MARK"), "{arguments:?} showed none of the text: {shown:?}");
        assert!(
            is_plain(first) && parts.all(|part| after_colour(part).is_some_and(is_plain)),
            "{arguments:?}: {shown:?}"
        );
    }
}

#[test]
fn text_that_starts_like_a_formula_stays_text_in_a_csv() {
    for text in ["=1+1", "+A1", "-A1", "@SUM(A1)"] {
        let ran = Sandbox::with(&[]).run(&["odds", "--csv", &format!("\"{text}\"")], "");
        assert!(ran.out.lines().nth(1).unwrap().starts_with(&format!("'{text},")), "{ran:?}");
    }
}
