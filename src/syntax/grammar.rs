//! Runs the grammar, and gives what it matched as a plain tree.

use pest::Parser;
use pest::iterators::Pair;
use std::ops::Range;

pub(super) use generated::Rule;

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/sandtable.pest"]
    pub(super) struct Grammar;
}

/// One match of a rule, without the spaces after it. Every kind of junk is [`Rule::junk`].
#[derive(Debug)]
pub(super) struct Node {
    pub rule: Rule,
    pub start: usize,
    pub end: usize,
    pub children: Vec<Node>,
}

/// What `rule` matches in masked text, or the place where it gave up.
pub(super) fn parse(rule: Rule, masked: &str) -> Result<Vec<Node>, usize> {
    match generated::Grammar::parse(rule, masked) {
        Ok(pairs) => Ok(pairs.filter(|pair| pair.as_rule() != Rule::EOI).map(Node::new).collect()),
        Err(error) => Err(match error.location {
            pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _)) => at,
        }),
    }
}

/// Runs `work` with enough stack for the deepest nesting that the limits allow.
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const BYTES: usize = 4 << 20;
    stacker::maybe_grow(BYTES, BYTES, work)
}

/// Whether the start of one word or cell fits `rule`.
pub(super) fn starts_as(rule: Rule, text: &str) -> bool {
    // Brackets are left out, as only the mask bounds their depth.
    let word = text.split(['(', '[', '{']).next().unwrap_or_default();
    generated::Grammar::parse(rule, word).is_ok()
}

/// Whether the whole of `text` is one word.
pub(super) fn is_word(text: &str) -> bool {
    generated::Grammar::parse(Rule::word, text).is_ok_and(|pairs| pairs.as_str() == text)
}

/// Whether `word` means something to the grammar, in some place.
pub(super) fn is_keyword(word: &str) -> bool {
    [Rule::reserved, Rule::operator_word, Rule::opening_word, Rule::clause_word]
        .into_iter()
        .any(|rule| starts_as(rule, word))
}

impl Node {
    fn new(pair: Pair<Rule>) -> Node {
        let start = pair.as_span().start();
        let end = start + pair.as_str().trim_end_matches([' ', '\n']).len();
        let rule = match pair.as_rule() {
            Rule::head_junk | Rule::cell_junk | Rule::item_junk | Rule::inner_junk => Rule::junk,
            rule => rule,
        };
        Node { rule, start, end, children: pair.into_inner().map(Node::new).collect() }
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn holds_rows(&self) -> bool {
        matches!(self.rule, Rule::rows | Rule::table_rows | Rule::chart_rows | Rule::when_rows)
    }

    pub fn child(&self, rule: Rule) -> Option<&Node> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.child(rule).is_some()
    }

    pub fn all(&self, rule: Rule) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.rule == rule)
    }
}
