//! Text to an owned syntax tree with spans.

mod declaration;
mod expression;

pub(crate) use declaration::*;
pub(crate) use expression::*;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};

/// Reads a file as far as it can be read, with all its faults.
pub(crate) fn parse_file(_file: FileId, _text: &str) -> (File, Vec<Diagnostic>) {
    unimplemented!()
}

/// What a player typed.
#[derive(Debug, Clone)]
pub(crate) enum Line {
    Statements(Vec<Expr>),
    Declarations(File),
}

/// How a name takes arguments, which decides how a line without brackets reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Arity {
    pub needs_arguments: bool,
    /// A built-in function of one argument takes the whole sum: `roll 3d6 +2`.
    pub takes_whole_sum: bool,
}

/// Reads a typed line. `arity` knows the names that can be called.
pub(crate) fn parse_line(
    _file: FileId,
    _text: &str,
    _arity: &dyn Fn(&str) -> Option<Arity>,
) -> Result<Line, Vec<Diagnostic>> {
    unimplemented!()
}

/// Whether a typed line goes on: a bracket is open, or it is only `##` or `assumed` lines so far.
pub(crate) fn is_unfinished(_text: &str) -> bool {
    unimplemented!()
}

/// Reads `text` as one expression. Every node gets the span `place`.
pub(crate) fn parse_expression(_text: &str, _place: Span) -> Result<Expr, Diagnostic> {
    unimplemented!()
}

/// Reads `text` as the key of a row. Every node gets the span `place`.
pub(crate) fn parse_patterns(_text: &str, _place: Span) -> Result<Patterns, Diagnostic> {
    unimplemented!()
}
