//! Saves in version 1 of the format, which every release must open. Never make them again.

use super::*;

/// In each game the players set these values, declared `double`, and took back `turn = 4`.
const FIXTURES: [(&str, &str, &str); 4] = [
    (
        "arriba",
        "durruti.pins\npoints(Republican)\ndiscards activation\nfoe == iron",
        "2|5|Durruti|true",
    ),
    ("npow", "guard.strength\nline_cut(French)\nfoe == ligne", "9|true|true"),
    ("cowpens", "cav1.hex\nsk1.disordered\nfoe == leg1", "905|true|true"),
    (
        "hell-broke-loose",
        "swiss.stands\nfrench.army_die\ndiscards(sequence(french))\nfoe == swiss",
        "7|d6|March|true",
    ),
];

#[test]
fn version_1_opens_under_its_own_rules_and_under_todays() {
    for (game, lines, expected) in FIXTURES {
        let path = format!("{}/tests/saves/v1/{game}.save", env!("CARGO_MANIFEST_DIR"));
        let sandbox = Sandbox::with(&[("g", &std::fs::read_to_string(path).unwrap())]);
        // No dice had been rolled, so the first is the first of seed 7.
        let own =
            values(&sandbox, &["--save", "g"], &format!("{lines}\ndouble turn\nredo\nturn\nd6"));
        assert_eq!(own, format!("{expected}|6|4|1"), "{game}");
        assert_eq!(values(&sandbox, &[game, "--save", "g"], lines), expected, "{game}");
    }
}
