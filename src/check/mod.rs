//! Names, types and coverage: from a rulebook to a typed tree.

mod assign;
mod body;
mod budget;
mod builtin;
mod call;
mod claims;
mod coerce;
mod constant;
mod control;
mod coverage;
mod deck;
mod definition;
mod dice;
mod effects;
mod expectation;
mod expression;
mod kind;
mod layers;
mod line;
mod lists;
mod model;
mod modifiers;
mod operators;
mod pattern;
mod register;
mod rows;
mod signature;
mod state;
mod symbols;
mod table;
mod tree;
mod types;

pub(crate) use builtin::Builtin;
pub(crate) use line::{Line, LineScope, check_line};
pub(crate) use model::*;
pub(crate) use tree::*;
pub(crate) use types::Type;

use crate::diagnostic::Diagnostic;
use crate::load::Rulebook;
use crate::source::{FileId, Sources, Span};
use body::Body;
use std::borrow::Cow;
use std::sync::Arc;

/// Checks every declaration, and the tests of the files in `tested`.
/// The model may be run only if no diagnostic is an error.
pub(crate) fn check(book: Arc<Rulebook>, tested: &[FileId]) -> (Model, Vec<Diagnostic>) {
    let model = Model { book: book.clone(), slots: vec![Purpose::Passing], ..Model::default() };
    let mut checker = Checker::new(Cow::Owned(model), &book, &book.sources, None);
    checker.register();
    for id in checker.model.in_force.clone() {
        checker.finish(id);
    }
    checker.kinds();
    checker.finish_the_rest();
    checker.warn_of_unreachable_rows();
    for file in tested {
        book.files[*file].tests.iter().for_each(|test| checker.test(test));
    }
    let effects = checker.settle_effects();
    let mut diagnostics = checker.take_diagnostics();
    checker.forgive_what_was_replaced(&mut diagnostics);
    (Model { functions: checker.functions, effects, ..checker.model.into_owned() }, diagnostics)
}

struct Checker<'a> {
    /// A typed line only reads it.
    model: Cow<'a, Model>,
    book: &'a Rulebook,
    sources: &'a Sources,
    line: Option<&'a LineScope<'a>>,
    body: Body,
    budget: budget::Budget,
    /// The functions that are not in the model yet.
    functions: Vec<Function>,
    diagnostics: Vec<Diagnostic>,
    /// Calls that were taken to give no value, as their rule was still being checked.
    presumed_valueless: rustc_hash::FxHashMap<DefinitionId, Vec<Span>>,
    /// Warnings that hold unless some rule looks the table up with `at`.
    unreachable_rows: Vec<(DefinitionId, Diagnostic)>,
    looked_up_at: rustc_hash::FxHashSet<DefinitionId>,
    /// The declarations that some expression names.
    used: rustc_hash::FxHashSet<DefinitionId>,
}

/// What becomes of an expression's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Usage {
    Needed,
    /// It ends a rule or a line, which may or may not give one.
    Optional,
    Discarded,
}

impl<'a> Checker<'a> {
    fn new(
        model: Cow<'a, Model>,
        book: &'a Rulebook,
        sources: &'a Sources,
        line: Option<&'a LineScope<'a>>,
    ) -> Self {
        Checker {
            model,
            book,
            sources,
            line,
            body: Body::default(),
            budget: Default::default(),
            functions: Vec::new(),
            diagnostics: Vec::new(),
            presumed_valueless: Default::default(),
            unreachable_rows: Vec::new(),
            looked_up_at: Default::default(),
            used: Default::default(),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.body.diagnostics.push(diagnostic);
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().chain(&self.body.diagnostics).any(Diagnostic::is_error)
    }

    /// Reports an error, and gives what stands in for the faulty expression.
    fn fail(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Expr {
        self.report(Diagnostic::error(code, message).at(span).help(help));
        Expr::broken(span)
    }

    fn warn(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.report(Diagnostic::warning(code, message).at(span).help(help));
    }

    /// The source at `span`, cut short to fit in a message.
    fn written(&self, span: Span) -> String {
        const MOST: usize = 50;
        let whole = self.sources.text(span).trim();
        let shown: String =
            whole.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(MOST).collect();
        if shown.len() < whole.len() { format!("{shown}…") } else { shown }
    }

    fn new_slot(&mut self, purpose: Purpose) -> Slot {
        self.model.to_mut().slots.push(purpose);
        self.model.slots.len() as Slot - 1
    }

    fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        // Any other fault may only come of what was left unchecked.
        if let Some(fault) = self.budget.fault() {
            return vec![fault];
        }
        let found: indexmap::IndexSet<Diagnostic> =
            self.diagnostics.drain(..).chain(self.body.diagnostics.drain(..)).collect();
        let mut found: Vec<Diagnostic> = found.into_iter().collect();
        found.sort_by_key(|diagnostic| diagnostic.span);
        found
    }
}
