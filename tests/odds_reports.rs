//! How `odds` and `sim` show what they find.

mod common;

use common::Sandbox;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

const RULES: &str = r#"
ladder Nerve { Rout, Shaken, Steady }
table nerve on d6 { 1 | Rout; 2-3 | Shaken; 4-6 | Steady }
table draft on d4 { 1-3 | 1; 4 | todo "later" }
table risky on d6 { 1 | "=1+1"; 2 | "1-2"; 3 | "@home"; 4 | "-a, b"; 5 | "2 hits"; 6 | "+1" }
table wordy on d4 { 1-3 | "A very long result that goes on and on, 戦闘 and all, past any edge"; 4 | "Short" }
deck cards { 1 | "Ace"; 1 | "King" }
"#;

fn run(arguments: &[&str], input: &str) -> common::Ran {
    Sandbox::with(&[("a.rules", RULES)]).run(arguments, input)
}

fn odds(words: &[&str]) -> String {
    let ran = run(&[&["odds", "-r", "a.rules"], words].concat(), "");
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out
}

/// Each line's words, without the bars.
fn rows(chart: &str) -> Vec<String> {
    let words =
        |line: &str| line.replace(['█', '▌'], "").split_whitespace().collect::<Vec<_>>().join(" ");
    chart.lines().map(words).collect()
}

#[test]
fn numbers_get_fractions_at_least_and_a_mean() {
    let shown = rows(&odds(&["2d6"]));
    assert_eq!(
        [&shown[1], &shown[6], &shown[12]],
        ["2 2.78% 1/36 100%", "7 16.67% 1/6 58.33%", "mean 7"]
    );
}

#[test]
fn a_ladder_gets_at_least_and_text_does_not() {
    assert_eq!(rows(&odds(&["nerve"]))[2], "Shaken 33.33% 1/3 83.33%");
    assert!(!odds(&["risky"]).contains("at least"));
}

#[test]
fn the_nearly_certain_is_not_shown_as_certain() {
    assert_eq!(rows(&odds(&["40d6 > 40"]))[1..], ["false <0.01%", "true >99.99%"]);
}

#[test]
fn a_chart_fits_any_width() {
    let sandbox = Sandbox::with(&[("a.rules", RULES)]);
    for width in [12, 20, 33, 50, 80] {
        for (command, line) in [("odds", "wordy"), ("odds", "3d6!"), ("sim", "d6")] {
            let mut run = sandbox.command(&[command, "-r", "a.rules", line]);
            let chart =
                String::from_utf8(run.env("COLUMNS", width.to_string()).output().unwrap().stdout)
                    .unwrap();
            assert!(
                chart.contains('%') && chart.lines().all(|line| line.width() <= width),
                "{width}:\n{chart}"
            );
        }
    }
}

#[test]
fn long_lists_are_folded_on_screen_and_whole_elsewhere() {
    assert_eq!(rows(&odds(&["d1000"]))[1], "1 to 50 5.00% 100%");
    assert_eq!(odds(&["d1000", "--csv"]).lines().count(), 1001);
    assert!(odds(&["\"n{d100}\""]).contains("70 other outcomes"));
    let exploding = odds(&["d6!"]);
    assert!(exploding.contains("or more") && exploding.contains("unresolved"), "{exploding}");
    assert!(odds(&["d6!", "--csv"]).ends_with(",unresolved\n"));
}

#[test]
fn a_stop_comes_last_and_leaves_no_mean() {
    let found: Value = serde_json::from_str(&odds(&["draft", "--json"])).unwrap();
    assert_eq!(found["outcomes"][0], json!({ "value": 1, "chance": "3/4", "p": 0.75 }));
    assert!(found["outcomes"][1]["stopped"].as_str().unwrap().contains("later"));
    assert_eq!((&found["mean"], &found["unresolved"]), (&Value::Null, &json!("0")));
    assert_eq!(rows(&odds(&["draft"]))[1], "1 75.00% 3/4 75.00%");
}

#[test]
fn a_spreadsheet_reads_text_as_text_and_numbers_as_numbers() {
    assert_eq!(
        odds(&["d2 / 2 - 2", "--csv"]),
        "value,chance,p,stopped\n-1.5,'1/2,0.5,\n-1,'1/2,0.5,\n"
    );
    assert!(odds(&["d2 / 3", "--csv"]).contains("\n'1/3,"));
    let risky = odds(&["risky", "--csv"]);
    let records = csv::Reader::from_reader(risky.as_bytes()).into_records();
    let values: Vec<String> = records.map(|record| record.unwrap()[0].to_owned()).collect();
    assert_eq!(values, ["'=1+1", "'1-2", "'@home", "'-a, b", "2 hits", "'+1"]);
}

#[test]
fn quiet_odds_are_the_values_and_their_chances() {
    assert_eq!(odds(&["nerve", "--quiet"]), "Rout\t1/6\nShaken\t1/3\nSteady\t1/2\n");
}

#[test]
fn a_choice_left_to_chance_is_owned_up_to() {
    assert!(odds(&["choose([1, 2], \"Which?\")"]).contains("at random"));
    assert!(!odds(&["d2"]).contains("at random"));
}

#[test]
fn a_simulation_gives_counts_and_intervals_and_no_bar_in_a_pipe() {
    let ran = run(&["sim", "-n", "5000", "--seed", "7", "--json", "d4"], "");
    let found: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((&found["trials"], &found["seed"], ran.err.as_str()), (&json!(5000), &json!(7), ""));
    let figures = |name: &str| -> Vec<f64> {
        found["outcomes"].as_array().unwrap().iter().map(|it| it[name].as_f64().unwrap()).collect()
    };
    assert_eq!(figures("count").iter().sum::<f64>(), 5000.0);
    // 2 × 1.96 × √(1/4 × 3/4 / 5000)
    let mut widths = figures("high").into_iter().zip(figures("low")).map(|(high, low)| high - low);
    assert!(widths.all(|width| (width - 0.024).abs() < 0.001));
}

#[test]
fn in_play_they_start_from_the_game_and_leave_it_alone() {
    let play = |input| run(&["play", "a.rules", "--seed", "3", "--quiet"], input).out;
    let plain = play("draw cards\nd1000000\ndraw cards\n");
    let plain: Vec<&str> = plain.lines().collect();
    let asked =
        play("draw cards\nodds draw cards\nsim -n 1,000 draw cards\nd1000000\ndraw cards\n");
    let [first, roll, last] = plain[..] else { panic!("{plain:?}") };
    assert_eq!(asked, format!("{first}\n{last}\t1\n{last}\t1000\n{roll}\n{last}\n"));
}

#[test]
fn a_misused_command_says_how_to_write_it() {
    for line in ["odds", "sim -n", "sim -n many d6", "sim -n 0 d6", "sim -n 5"] {
        let ran = run(&["play"], line);
        assert!(ran.code == 1 && ran.err.contains("write it as in"), "{line}: {}", ran.err);
    }
}
