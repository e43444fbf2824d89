//! `sandtable play`

use super::console::{Console, Next};
use super::{Outcome, Output, arguments};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::session::Absent;
use crate::syntax::is_unfinished;
use std::io::{BufRead, IsTerminal, Read};

pub(super) fn run(arguments: arguments::Play, out: Output) -> Outcome {
    let is_terminal = std::io::stdin().is_terminal();
    let console = Console::open(&arguments, out, is_terminal)?;
    if is_terminal { super::repl::run(console) } else { piped(console) }
}

/// Runs the lines of standard input, up to the first that fails.
fn piped(mut console: Console) -> Outcome {
    let mut input = std::io::stdin().lock();
    let mut text = String::new();
    loop {
        let room = (limits::FILE_BYTES.most + 1).saturating_sub(text.len());
        let read = input.by_ref().take(room as u64).read_line(&mut text).map_err(|error| {
            Diagnostic::error("encoding", format!("the input can't be read: {error}"))
                .help("save the lines as plain text in UTF-8")
        })?;
        limits::FILE_BYTES.check(text.len())?;
        if read > 0 && is_unfinished(&text) {
            continue;
        }
        let line = text.trim_start_matches('\u{feff}').trim_end();
        if text.is_empty() || console.enter(line, &mut Absent)? == Next::Quit {
            return Ok(());
        }
        text.clear();
    }
}
