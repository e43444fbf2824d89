//! The public Rust API. All of it is promised for good, so it stays small.

mod results;

pub use results::{Diagnostic, Error, Fraction, Odds, Outcome, Roll, Value};

use crate::diagnostic::Faults;
use crate::load::{InMemory, LoadRequest};
use crate::odds::Effort;
use crate::report::text::trace;
use crate::session::{Rules, Session};

/// Every error and warning in some rules, which are named as for [`Game::load`]. Tests are left out.
pub fn check(rules: &[&str], files: &[(&str, &str)]) -> Vec<Diagnostic> {
    let faults = match load(rules, files) {
        Ok(rules) => rules
            .fresh_game()
            .err()
            .unwrap_or_else(|| Faults::new(rules.warnings, &rules.model.book.sources)),
        Err(faults) => faults,
    };
    Error::from(faults).diagnostics
}

/// A game in progress. A clone is a separate game, with the same dice to come.
///
/// ```
/// let mut game = sandtable::Game::load(&["arriba"], &[], 7)?;
/// assert_eq!(game.roll("event at 6")?.value.unwrap().to_string(), "Panic");
/// assert_eq!(game.odds("event")?.outcomes[0].1.to_string(), "1/8");
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Game(Session);

impl Game {
    /// Starts a game. `rules` are bundled games or paths, stacked in order, and may be empty.
    /// `files` gives each path with its text: nothing is read from disk.
    ///
    /// # Errors
    /// If a file is missing or the rules have errors.
    pub fn load(rules: &[&str], files: &[(&str, &str)], seed: u64) -> Result<Game, Error> {
        Ok(Game(Session::open(load(rules, files)?, seed)?))
    }

    /// Plays one line, as the REPL would. A `choose` is taken at random.
    ///
    /// # Errors
    /// If the line is wrong or the rules refuse it. Nothing has then changed but the dice.
    pub fn roll(&mut self, line: &str) -> Result<Roll, Error> {
        let played =
            self.0.run(line, &InMemory(&[]), Effort::USUAL).map_err(|stopped| stopped.faults)?;
        let lines = trace::lines(&played.events, usize::MAX);
        let trace = lines.iter().map(|line| line.bare().trim().to_owned()).collect();
        Ok(Roll { value: played.value.map(Value::new), trace })
    }

    /// The exact odds of a line, from the game as it stands.
    ///
    /// # Errors
    /// If the line is wrong, can fail, or takes more than about ten seconds' work.
    pub fn odds(&self, line: &str) -> Result<Odds, Error> {
        Ok(Odds::new(self.0.odds(line, 1, &())?))
    }
}

fn load(rules: &[&str], files: &[(&str, &str)]) -> Result<Rules, Faults> {
    let rules = rules.iter().map(ToString::to_string).collect();
    Rules::load(&InMemory(files), LoadRequest { rules, ..LoadRequest::default() })
}
