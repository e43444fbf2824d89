//! Files and spreadsheets to one merged set of declarations.

mod rulebook;

pub(crate) use rulebook::*;

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{Expr, Patterns};

/// Where files come from. Paths use `/`. The bundled games need none.
pub(crate) trait Files {
    /// The file's bytes. More than `most` need not be read.
    fn read(&self, path: &str, most: usize) -> std::io::Result<Vec<u8>>;

    /// One name for all the paths that lead to a file, so that it loads once.
    fn identity(&self, path: &str) -> String {
        path.to_owned()
    }
}

/// What to load.
#[derive(Debug, Clone, Default)]
pub(crate) struct Request {
    /// Paths and bundled games, stacked in order.
    pub rules: Vec<String>,
    /// Each `--set NAME=VALUE`, which replaces that setting's value.
    pub settings: Vec<(String, String)>,
    /// The text of each declaration typed in play. They form a last file, in which declaring a name again replaces it.
    pub typed: Vec<String>,
}

/// Loads what it can, with all the faults.
pub(crate) fn load(_files: &dyn Files, _request: &Request) -> (Rulebook, Vec<Diagnostic>) {
    unimplemented!()
}

/// What a spreadsheet's cell should hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum CellType {
    Number,
    Flag,
    Text,
    Dice,
    /// A word, or a unit's id.
    Name,
    List(Box<CellType>),
    Record(Vec<(String, CellType)>),
}

/// Reads an `ExprKind::Cell` as a literal of its type.
pub(crate) fn cell_value(_text: &str, _span: Span, _ty: &CellType) -> Result<Expr, Diagnostic> {
    unimplemented!()
}

/// Reads a `PatternKind::Cell` as the key of a row or column.
pub(crate) fn cell_patterns(
    _text: &str,
    _span: Span,
    _ty: &CellType,
) -> Result<Patterns, Diagnostic> {
    unimplemented!()
}
