//! A game's log, turn by turn.

use super::plain;
use super::style::{FAINT, STRONG, paint};
use crate::session::Entry;

/// For the screen.
pub(crate) fn text(log: &[&Entry]) -> String {
    let turn = |turn: &[&Entry]| {
        let heading =
            turn[0].turn.as_ref().map(|turn| paint(STRONG, format!("Turn {turn}")) + "\n");
        heading.unwrap_or_default() + &plain(&transcript(turn))
    };
    match log {
        [] => paint(FAINT, "nothing has happened yet") + "\n",
        _ => turns(log).map(turn).collect(),
    }
}

/// For a battle report. The lines stand in code blocks, so that no name can turn into markup.
pub(crate) fn markdown(title: &str, log: &[&Entry]) -> String {
    let mut page = format!("# {}\n", escaped(title));
    for turn in turns(log) {
        if let Some(turn) = &turn[0].turn {
            page += &format!("\n## Turn {}\n", escaped(turn));
        }
        let lines = transcript(turn);
        let longest = lines.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        page += &format!("\n{fence}text\n{}{fence}\n", plain(&lines));
    }
    page
}

fn turns<'a>(log: &'a [&'a Entry]) -> impl Iterator<Item = &'a [&'a Entry]> {
    log.chunk_by(|a, b| a.turn == b.turn)
}

fn transcript(entries: &[&Entry]) -> String {
    let lines = entries.iter().flat_map(|entry| {
        let trace = entry.trace.iter().map(|line| format!("  {line}"));
        [format!("> {}", entry.line)].into_iter().chain(trace).chain(entry.result.clone())
    });
    lines.map(|line| line + "\n").collect()
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\n' => " ".to_owned(),
        _ if "\\`*_[]<>&#!|~$".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    plain(text).chars().map(escape).collect()
}
