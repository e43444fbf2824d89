//! Sandtable: a small language for wargame rules.
//!
//! [`Game`] loads rules, rolls lines and gives their exact odds, and [`check()`] lists what is wrong
//! with them. Neither touches a file or a terminal. `examples/chat_bot.rs` is a place to start.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod check;
mod cli;
mod diagnostic;
mod embed;
#[cfg(fuzzing)]
#[path = "../tests/fuzz/hooks.rs"]
pub mod fuzzing;
mod limits;
mod load;
mod odds;
mod program;
mod report;
mod run;
mod session;
mod source;
mod syntax;
mod value;
mod wording;

pub use cli::command_line;
pub use embed::{Diagnostic, Error, Fraction, Game, Odds, Outcome, Roll, Value, check};

/// Runs one level of a recursion whose depth the user's rules decide, growing the stack if need be.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, level)
}
