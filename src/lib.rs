//! Sandtable: a small language for wargame rules.

mod diagnostic;
mod limits;
mod load;
mod report;
mod source;
mod syntax;
mod wording;
