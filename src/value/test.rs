//! Patterns as `count` and `reroll` apply them to each item.

use super::{Value, number};
use crate::syntax::Comparison;
use std::sync::Arc;

/// Takes what any clause takes. The bounds are worked out in play, and given in the clauses' order.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Test(pub Arc<[Clause]>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Clause {
    /// Has one bound.
    Compare(Comparison),
    /// Has two.
    Range,
    Odd,
    Even,
    Anything,
}

impl Test {
    pub fn takes<'a>(&self, value: &Value, bounds: impl IntoIterator<Item = &'a Value>) -> bool {
        let mut bounds = bounds.into_iter();
        let mut compare = |comparison: Comparison| {
            bounds.next().is_some_and(|bound| comparison.holds(value.cmp(bound)))
        };
        self.0.iter().any(|clause| match clause {
            Clause::Compare(comparison) => compare(*comparison),
            // Not `&&`: both bounds must be used up.
            Clause::Range => compare(Comparison::AtLeast) & compare(Comparison::AtMost),
            Clause::Odd => number::is_odd(value) == Some(true),
            Clause::Even => number::is_odd(value) == Some(false),
            Clause::Anything => true,
        })
    }
}
