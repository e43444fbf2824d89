//! Bounds the work that grows with the product of two sizes, such as units and their fields.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::limits::CHECKING;
use crate::source::Span;
use std::cell::Cell;

/// Comparing two names is one step. Making a value or an expression, and keeping it, is this many.
pub(super) const MAKING: usize = 20;

#[derive(Default)]
pub(super) struct Budget {
    steps: Cell<usize>,
    ran_out_at: Cell<Option<Span>>,
}

impl Budget {
    /// Whether there is room for the work. Once there is none, every expression reads as broken.
    pub fn spend(&self, steps: usize, span: Span) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > CHECKING.most && self.has_room() {
            self.ran_out_at.set(Some(span));
        }
        self.has_room()
    }

    pub fn has_room(&self) -> bool {
        self.ran_out_at.get().is_none()
    }

    pub fn fault(&self) -> Option<Diagnostic> {
        Some(CHECKING.passed().at(self.ran_out_at.get()?))
    }
}

impl Checker<'_> {
    /// Searching the names is slow, and no one reads the help of a hundredth fault.
    pub(super) fn suggest<'n>(
        &self,
        name: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Option<String> {
        self.is_worth_helping().then(|| crate::wording::did_you_mean(name, names))?
    }

    pub(super) fn is_worth_helping(&self) -> bool {
        const MOST_FAULTS: usize = 100;
        self.diagnostics.len() + self.body.diagnostics.len() < MOST_FAULTS
    }
}
