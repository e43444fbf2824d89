//! Following the help of an error makes things better: the text that it suggests checks.

mod common;

use common::Sandbox;
use serde_json::Value;

const GAME: &str = r#"
ladder Nerve { Rout, Steady }
choice Arm { Foot, LightHorse }
die battle { 0, 1, 2 }
kind Unit { nerve: Nerve = Steady; arm: Arm = Foot; effect: text = ""; pins: number = 0; ready: flag = true }
roster Unit { id; a; b; Venice }
rule fire(firer: Unit, target: Unit, range) {
  if d6 > range { target.nerve = Rout }
  "{firer} fires"
}
table shock on d2 { 1 | "Rout"; 2 | "Holds" }
"#;

/// The message and help of each error in `rules`, after [`GAME`].
fn errors(rules: &str) -> Vec<(String, String)> {
    let sandbox = Sandbox::with(&[("game.rules", &format!("{rules}\n{GAME}"))]);
    let found: Value =
        serde_json::from_str(&sandbox.run(&["check", "--json", "game.rules"], "").out).unwrap();
    let text = |fault: &Value, part: &str| fault[part].as_str().unwrap_or_default().to_owned();
    let faults = found["diagnostics"].as_array().unwrap().iter();
    let errors = faults.filter(|fault| fault["severity"] == "error");
    errors.map(|fault| (text(fault, "message"), text(fault, "help"))).collect()
}

/// The help of the only error.
#[track_caller]
fn help(rules: &str) -> String {
    let errors = errors(rules);
    let [(_, help)] = &errors[..] else { panic!("{rules}\n{errors:#?}") };
    help.clone()
}

#[track_caller]
fn assert_checks(rules: &str) {
    assert_eq!(errors(rules), [], "{rules}");
}

/// In each, the slip stands between `«` and `»`. Its one error suggests the fix, and with that it checks.
#[track_caller]
fn assert_fixes(slips: &[(&str, &str)]) {
    for (marked, fix) in slips {
        let (before, rest) = marked.split_once('«').unwrap();
        let (slip, after) = rest.split_once('»').unwrap();
        let help = help(&[before, slip, after].concat());
        assert!(help.contains(&format!("`{fix}`")), "{marked}: {help}");
        assert_checks(&[before, fix, after].concat());
    }
}

#[test]
fn quotes_are_suggested_only_where_they_mend_the_fault() {
    assert_fixes(&[
        ("roster Unit { id | name; c | «Venice» }", r#""Venice""#),
        ("roster Unit { id | name; c | «Foot» }", r#""Foot""#),
        ("roster Unit { id | name; c | «Unit» }", r#""Unit""#),
        ("roster Unit { id | name; c | «Old Guard» }", r#""Old Guard""#),
        ("roster Unit { id | name; c | «3+» }", r#""3+""#),
        ("roster Unit { id | arm; c | «Light Horse» }", "LightHorse"),
        ("table t on d2 { 1 | Foot; 2 | «Light horse» }", "LightHorse"),
        ("table t on d2 { 1 | «Don't fire!»; 2 | \"Fire\" }", r#""Don't fire!""#),
        ("table t on d2 { 1 | «all units halt»; 2 | \"Fire\" }", r#""all units halt""#),
        ("table t on d2 { 1 | «Retreat if under fire»; 2 | - }", r#""Retreat if under fire""#),
        ("table t on d2 { 1 | «+1 to hit»; 2 | \"Fire\" }", r#""+1 to hit""#),
        ("table t on d1 gives text { 1 | «Halt and reload» }", r#""Halt and reload""#),
        ("table t on d2 { 1 | Foot; 2 | «\"Light horse\"» }", "LightHorse"),
        ("rule r { a.arm == «\"Foot\"» }", "Foot"),
        ("roster Unit { id | ready; c | «Y» }", "true"),
        ("table t on d3 { 1 | «2»; 2 | \"a\"; 3 | \"b\" }", r#""2""#),
        ("table t on d3 { 1 | «d6»; 2 | \"a\"; 3 | \"b\" }", r#""d6""#),
        ("table t on d3 { 1 | «2/1»; 2 | \"a\"; 3 | \"b\" }", r#""2/1""#),
        ("table t on d3 { 1 | «\"-\"»; 2 | 1; 3 | 2 }", "-"),
        ("table t on d3 { 1 | «N/A»; 2 | 1; 3 | 2 }", "-"),
        ("table t on d2 { 1-2 | 1 | «Guns jam» do { a.pins += 1 } }", r#""Guns jam""#),
        ("table t(u: Unit) on d2 { 1-2 | 1 | «u.effect» }", "do { say u.effect }"),
        ("deck d { 1 | c | «c.effect» for c in all Unit }", r#""{c.effect}""#),
        ("deck d { 1 | 1 | «c» for c in all Unit }", r#""{c}""#),
        ("deck d { 1 | «Heavy rain» for n in 1 to 3 }", r#""Heavy rain""#),
        ("deck d { 1 | r for r in 1 to 13«, s in all Arm» }", " for s in all Arm"),
        ("deck d { 1 | r | \"x\" for r in 1 to 13«, s in all Arm» }", " for s in all Arm"),
        ("modifiers m { worn | -1 | «Worn out» if a.pins > 2 }", r#""Worn out""#),
        ("rule r(n) gives text { «n + 1» }", r#""{n + 1}""#),
        ("rule r { shock is «Rout» }", r#""Rout""#),
        ("rule r { a.name == «Venice» }", r#""Venice""#),
    ]);
    let long = "Every unit within sight of the general falls back a full move and rests";
    assert_fixes(&[(&format!("table t on d2 {{ 1-2 | «{long}» }}"), &format!("\"{long}\""))]);
    for among_numbers in [
        "table t on d3 { 1 | No effect; 2 | 1; 3 | 2 }",
        "table t on d3 { 1 | NoEffect; 2 | 1; 3 | 2 }",
        "modifiers m { bases | +1 per base }",
        "deck d { two each | \"March\" }",
        "rule r { for unit in units { say unit } }",
    ] {
        assert!(!help(among_numbers).contains("write `\""), "{among_numbers}");
    }
}

#[test]
fn figures_and_letters_in_one_table_are_all_put_in_quotes() {
    assert!(
        help("table t on d4 { 1 | -; 2 | 1; 3 | R; 4 | RR }").contains("every result in quotes")
    );
    assert_checks(r#"table t on d4 { 1 | "-"; 2 | "1"; 3 | "R"; 4 | "RR" }"#);
}

#[test]
fn a_rule_that_gives_text_is_not_tested_for_a_word() {
    let fixed = "{ fire(a, b, 3); b.nerve is Rout }";
    assert_fixes(&[
        ("test \"t\" { expect chance(«fire(a, b, 3) is Rout») == 1/2 }", fixed),
        ("rule r { «fire(a, b, 3) == Rout» }", "{ fire(a, b, 3); b.nerve == Rout }"),
    ]);
    assert!(errors("rule r { fire(a, b, 3) is Rout }")[0].0.contains("`fire` gives text"));
    let rules = format!("{GAME}test \"t\" {{ expect chance({fixed}) == 1/2 }}");
    assert_eq!(Sandbox::with(&[("a.rules", &rules)]).run(&["test", "a.rules"], "").code, 0);
}

#[test]
fn other_notations_are_shown_as_we_write_them() {
    assert_fixes(&[
        ("table t on d2 { 1-2 | «fire a b 3» }", "fire(a, b, 3)"),
        ("rule r { «3battle» }", "3 of battle"),
        ("rule r { count(«3dBattle», 2) }", "3 of battle"),
        ("table t on d2 { 1-2 | «3 battle» }", "3 of battle"),
        ("rule r { «d{1, 2}» }", "random([1, 2])"),
        ("rule r { count(«3d{0, 0, -1}», 0) }", "3 of random([0, 0, -1])"),
        ("table t on «d{1..3}» { else | 1 }", "random(1 to 3)"),
        ("rule r { «any(all Unit where it.ready)» }", "count(all Unit where it.ready) > 0"),
        ("rule r { «any(all Unit, it.pins > 1)» }", "count(all Unit where it.pins > 1) > 0"),
        ("rule r { «any((all Unit).ready)» }", "count((all Unit).ready, true) > 0"),
        ("rule r { «any(3d6 >= 5)» }", "count(3d6, >= 5) > 0"),
        ("rule r { «len(all Unit)» }", "count(all Unit)"),
        ("table t(n) on d2 gives number { 1 | n; 2 | «Roll again» }", "t(n)"),
        ("table t on d2 gives number { 1 | 1; 2 | «Reroll» }", "t"),
        ("table t on d6 { «nat 6» | 1; else | 2 }", "natural 6"),
    ]);
    assert!(
        help("table t on d2 { 1 | 1; 2 | roll again }").contains("`t`, and put `gives number`")
    );
    assert!(help("rule r { if d6 == 6 { roll again } }").contains("`reroll(d6, 1)`"));
    assert!(help("rule r { for i in 1 to 3, j in 1 to 3 { say j } }").contains("second loop"));
}

#[test]
fn older_helps_suggest_text_that_checks() {
    assert_fixes(&[
        ("rule r { true «&&» false }", "and"),
        ("rule r { «2-5» }", "2 - 5"),
        ("rule r { «4+» }", "4"),
        ("rule r { «max(3d6)» }", "highest(3d6)"),
        ("rule r(n) { «2 * n of d6» }", "(2 * n) of d6"),
        ("rule r(gun: dice) { 1 + «gun» }", "roll(gun)"),
        ("rule r(gun: dice) { «3 of gun» }", "3 of roll(gun)"),
        ("rule r(n) { «nd6» }", "(n)d6"),
        ("rule r { 1 + «a.ready» }", "if a.ready { 1 } else { 0 }"),
        ("rule r { if «a.pins» { say 1 } }", "a.pins > 0"),
        ("rule r { let xs = [1]; «xs -= 1» }", "xs = without(xs, 1)"),
        ("table t on d6 { «6-1» | 1 }", "1-6"),
        ("table t «d6» { else | 1 }", "on d6"),
        ("modifiers m { «long range» | -1 }", "long_range"),
        ("rule r { a.«pnis» }", "pins"),
    ]);
}

/// The text in backquotes that starts with `start`.
fn suggested<'a>(help: &'a str, start: &str) -> &'a str {
    help.split('`').find(|part| part.starts_with(start)).unwrap_or_else(|| panic!("{help}"))
}

#[test]
fn cells_that_are_no_fractions_are_shown_their_record() {
    for cells in ["1 | 1/0; 2 | 2/0", "1 | 1/-; 2 | 2/1", "1 | Rout/1; 2 | Steady/-"] {
        let help = help(&format!("table t on d2 {{ {cells} }}"));
        assert_checks(&format!("table t on d2 {} {{ {cells} }}", suggested(&help, "gives")));
    }
}

#[test]
fn undeclared_words_are_one_error_with_their_choice() {
    for rows in ["1 | Miss | Miss; 2 | Miss | Hit; 3 | Hit | Draw", "1-2 | AE | D1; 3 | D2 | AE"] {
        let heading = "chart c(n: 1 to 2) on d3 across n";
        let help = help(&format!("{heading} {{ d3 | 1 | 2; {rows} }}"));
        let gives = if help.contains("`gives") { suggested(&help, "gives") } else { "" };
        let choice = suggested(&help, "choice");
        assert_checks(&format!("{choice}\n{heading} {gives} {{ d3 | 1 | 2; {rows} }}"));
    }
}

#[test]
fn words_that_a_choice_lacks_are_one_error_with_the_whole_choice() {
    let help = help("table t on d4 { 1 | Foot; 2 | Guns; 3 | Camels; 4 | Guns }");
    assert_eq!(suggested(&help, "choice"), "choice Arm { Foot, LightHorse, Guns, Camels }");
}

#[test]
fn a_pasted_markdown_table_is_one_error_with_its_rows() {
    for (heading, table) in [
        ("table t on d6", "| Roll | Result |\n|---|---|\n| 1-2 | Rain |\n| 3-6 | Fog |"),
        ("table t on d6", "| D6 | Hits |\n|:-:|--:|\n| 1–2 | - |\n| 3+ | d3 |"),
        (
            "table t on d6",
            "Die roll | Event | Effect\n---|---|---\n**1** | Storm; mud | Move 6\" (at most)\n2-6 | It's fine | 50% more",
        ),
        ("table t on d6", "Roll | Result\n1-3 | Rain\n4-6 | Thick fog"),
        ("table t on d2", "| # | Event |\n|---|---|\n| 1 | Heavy rain |\n| 2 | Fog |"),
        ("deck d", "| Card | Copies |\n|---|---|\n| Forced march | 2 |\n| Rally | 1 |"),
        (
            "chart c(n: 1 to 2) on d2 across n",
            "| d2 | 1 | 2 |\n|-|-|-|\n| 1 | No effect | Pinned |\n| 2 | Falls back | - |",
        ),
        ("chart c(n: 1 to 2) on d2 across n", "| d2 | 1 | 2 |\n|-|-|-|\n| 1-2 | Miss | Pinned |"),
        ("roster Unit", "| Name | Arm | Ready |\n|-|-|-|\n| Old Guard | Light Horse | yes |"),
        ("modifiers m", "| Factor | Modifier |\n|-|-|\n| In cover | -1 |\n| Aimed | +2 |"),
    ] {
        let help = help(&format!("{heading} {{\n{table}\n}}"));
        assert!(help.contains("from \"file.md\"") || heading.starts_with("modifiers"), "{help}");
        let rows: Vec<&str> = help.lines().filter(|line| line.starts_with("  ")).collect();
        assert_checks(&format!("{heading} {{\n{}\n}}", rows.join("\n")));
    }
    let help = help("| 2D6 | Result |\n|---|---|\n| 2-6 | Light rain |\n| 7-12 | Fog |");
    let lines: Vec<&str> = help.lines().collect();
    assert_checks(&lines[1..lines.len() - 1].join("\n"));
}

#[test]
fn a_block_around_rows_is_shown_where_its_head_goes() {
    for (declared, head, rows) in [
        ("deck d", "for i in 1 to 5", &["1 | i"][..]),
        ("deck d", "for i in 1 to 5", &["1 | i", "2 | i + 5"]),
        ("deck d", "if a.ready", &["1 | 2"]),
        ("modifiers m", "if a.ready", &["cover | -1", "uphill | -2"]),
    ] {
        let help = help(&format!("{declared} {{\n{head} {{\n{}\n}}\n}}", rows.join("\n")));
        assert!(help.ends_with(&format!("end each row with `{head}`")), "{help}");
        let rows: String = rows.iter().map(|row| format!("{row} {head}\n")).collect();
        assert_checks(&format!("{declared} {{\n{rows}}}"));
    }
}
