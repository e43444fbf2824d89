//! Sandtable: a small language for wargame rules.

mod check;
mod cli;
mod diagnostic;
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

/// Runs one level of a recursion whose depth the user's rules decide, growing the stack if need be.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, level)
}
