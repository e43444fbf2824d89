//! The keys of a table's rows and columns: their pieces, their overlaps, and what an amendment takes over.

use super::bounds::Bounds;
use crate::check::Checker;
use crate::check::budget::MAKING;
use crate::diagnostic::{Code, Diagnostic};
use crate::load;
use crate::model::{Expr, Type};
use crate::sorting::Arrange;
use crate::source::Span;
use crate::syntax::{Comparison, ExprKind, Pattern, PatternKind, Patterns};
use crate::value::{Clause, Edge, Keys, Names, Piece, Value, number};
use crate::wording::listed;

/// What one side of a table is looked up by.
pub(crate) struct Domain {
    pub ty: Type,
    /// The key, as it is written.
    pub span: Span,
    /// Every key that can come up, in order, where they can be listed exactly.
    pub listed: Option<Vec<Value>>,
    /// The range that the key's own type holds it to.
    pub range: Option<(i64, i64)>,
    /// On `d%` or `d100`, `00` is 100.
    pub is_percentile: bool,
    /// What `clamp`, `min` or `max` holds it to, where its keys are not listed.
    pub bounds: Option<Bounds>,
    /// Whether it is the dice of a key alone, which its natural rows look at.
    pub is_natural: bool,
}

impl Domain {
    /// Whether a row with this key is looked up by it.
    pub fn owns(&self, key: &Patterns) -> bool {
        self.is_natural == self.is_for_dice(key)
    }

    /// Whether the key is a natural one. A spreadsheet's can be only among numbers.
    pub fn is_for_dice(&self, key: &Patterns) -> bool {
        match &key.any[..] {
            [Pattern { kind: PatternKind::Cell(text), span }] => {
                (self.is_natural || self.ty == Type::Number)
                    && text.contains(['n', 'N'])
                    && load::cell_patterns(text, *span, &load::CellType::Number)
                        .is_ok_and(|read| read.is_natural)
            }
            _ => key.is_natural,
        }
    }

    /// What stands before each of its keys.
    pub fn prefix(&self) -> &'static str {
        if self.is_natural { "natural " } else { "" }
    }
}

/// The key of one row or column.
#[derive(Clone, PartialEq)]
pub(crate) struct Heading {
    pub span: Span,
    pub pieces: Vec<Piece>,
    pub is_else: bool,
    pub is_broken: bool,
}

/// Headings as they are laid over each other.
pub(crate) struct KeyLayout {
    pub keys: Keys,
    pub headings: Vec<Heading>,
    /// Whether only whole numbers count as keys.
    pub is_whole: bool,
}

impl Heading {
    pub fn has_same_key(&self, other: &Heading) -> bool {
        (&self.pieces, self.is_else) == (&other.pieces, other.is_else)
    }
}

impl KeyLayout {
    pub fn new<'h>(domain: &Domain, headings: impl Iterator<Item = &'h Heading>) -> KeyLayout {
        let mut ends = headings
            .flat_map(|heading| &heading.pieces)
            .flat_map(|piece| [&piece.low, &piece.high])
            .filter_map(Edge::value);
        let is_whole = domain.ty == Type::Number
            && domain.listed.as_ref().map_or_else(
                || ends.all(number::is_whole),
                |keys| keys.iter().all(number::is_whole),
            );
        KeyLayout { keys: Keys::default(), headings: Vec::new(), is_whole }
    }

    /// The piece as far as it can hold a key.
    pub fn real(&self, piece: &Piece) -> Option<Piece> {
        if self.is_whole { piece.whole() } else { Some(piece.clone()) }
    }

    /// Lays a heading over the others. Gives each that it took from, with a piece taken, or none for `else`.
    pub fn lay(&mut self, heading: Heading) -> Vec<(usize, Option<Piece>)> {
        let position = self.headings.len() as u32;
        let mut taken = Vec::new();
        for piece in &heading.pieces {
            let shared = self.keys.touching(piece).filter_map(|(other, owner)| {
                Some((*owner as usize, Some(self.real(&other.meet(piece)?)?)))
            });
            taken.extend(shared.filter(|(owner, _)| *owner != position as usize));
            self.keys.give(piece.clone(), position);
        }
        if heading.is_else {
            taken.extend(self.keys.otherwise.replace(position).map(|owner| (owner as usize, None)));
        }
        self.headings.push(heading);
        taken
    }

    /// What each heading has left, in order.
    pub fn remains(&self) -> Vec<Vec<Piece>> {
        let mut remains = vec![Vec::new(); self.headings.len()];
        self.keys.pieces().for_each(|(piece, owner)| remains[*owner as usize].push(piece.clone()));
        remains.iter_mut().for_each(|pieces| pieces.arrange());
        remains
    }

    /// Takes out the heading that has exactly this key, as written or as it now stands.
    pub fn remove(&mut self, key: &Heading) -> Option<usize> {
        if key.is_else {
            return self.keys.otherwise.take().map(|owner| owner as usize);
        }
        let owner = key.pieces.iter().find_map(|piece| self.keys.touching(piece).next())?.1;
        let written = &self.headings[owner as usize].pieces;
        let owned: Vec<Piece> = written
            .iter()
            .flat_map(|piece| self.keys.touching(piece))
            .filter(|(_, other)| *other == owner)
            .map(|(piece, _)| piece.clone())
            .collect();
        let real = |pieces: &[Piece]| {
            pieces
                .iter()
                .filter_map(|piece| self.real(piece))
                .collect::<std::collections::BTreeSet<_>>()
        };
        let is_exact = *written == key.pieces || real(&owned) == real(&key.pieces);
        is_exact.then(|| {
            owned.iter().for_each(|piece| self.keys.clear(piece));
            owner as usize
        })
    }
}

impl Checker<'_> {
    pub fn heading(&mut self, written: &Patterns, domain: &Domain) -> Heading {
        let mut heading = Heading {
            span: written.span,
            pieces: Vec::new(),
            is_else: false,
            is_broken: domain.ty == Type::Never,
        };
        written.any.iter().for_each(|pattern| self.add_pattern(pattern, domain, &mut heading));
        heading.pieces.arrange();
        heading
    }

    fn add_pattern(&mut self, pattern: &Pattern, domain: &Domain, heading: &mut Heading) {
        if let PatternKind::Cell(text) = &pattern.kind {
            match load::cell_patterns(text, pattern.span, &self.cell_type(&domain.ty)) {
                Ok(read) => {
                    read.any.iter().for_each(|pattern| self.add_pattern(pattern, domain, heading))
                }
                Err(fault) => {
                    self.report(fault);
                    heading.is_broken = true;
                }
            }
            return;
        }
        let (clause, mut bounds) = self.clause(pattern, &domain.ty);
        if domain.is_percentile {
            self.read_double_zero(pattern, &mut bounds);
        }
        let values: Option<Vec<Value>> =
            bounds.iter().map(|bound| self.require_constant(bound, "a row's key")).collect();
        let Some(values) = values.filter(|_| self.runs_forwards(&bounds, pattern.span)) else {
            heading.is_broken = true;
            return;
        };
        heading.is_else |= clause == Clause::Anything;
        let pieces = pieces(clause, &values);
        let is_range = clause != Clause::Compare(Comparison::Equal);
        match is_range.then(|| self.values_of(&domain.ty, pattern.span)).flatten() {
            Some(words) => heading.pieces.extend(
                words
                    .iter()
                    .filter(|word| pieces.iter().any(|piece| piece.holds(word)))
                    .map(Piece::only),
            ),
            None => heading.pieces.extend(pieces),
        }
    }

    fn read_double_zero(&self, pattern: &Pattern, bounds: &mut [Expr]) {
        let is_range = matches!(pattern.kind, PatternKind::Range(..));
        let is_literal = matches!(&pattern.kind, PatternKind::Compare(_, bound) | PatternKind::Range(_, bound) if matches!(bound.kind, ExprKind::Number(_)));
        let is_double_zero = |bound: &Expr| {
            bound.as_constant() == Some(&Value::Int(0)) && self.ends_in_double_zero(bound.span)
        };
        if let Some(last) = bounds.last_mut().filter(|last| is_literal && is_double_zero(last)) {
            *last = Expr::int(100, last.span);
        }
        if let Some(first) = bounds
            .first_mut()
            .filter(|first| is_range && first.span != pattern.span && is_double_zero(first))
        {
            *first = Expr::int(100, first.span);
        }
    }

    /// A spreadsheet's bounds all have the place of their cell, so only its end can be told.
    pub(super) fn ends_in_double_zero(&self, bound: Span) -> bool {
        self.sources.text(bound).trim_end_matches(|c: char| !c.is_ascii_digit()).ends_with("00")
    }

    /// Every value of a choice or a flag.
    pub fn values_of(&self, ty: &Type, span: Span) -> Option<Vec<Value>> {
        match ty {
            Type::Choice(choice) => {
                let count = self.model.choices[*choice].words.len();
                self.budget
                    .spend(2 * MAKING * count, span)
                    .then(|| self.model.words(*choice).collect())
            }
            Type::Flag => Some(vec![Value::Flag(false), Value::Flag(true)]),
            _ => None,
        }
    }

    /// `part` is "row" or "column".
    pub fn report_overlap(
        &mut self,
        part: &str,
        earlier: Span,
        later: Span,
        shared: Option<Piece>,
    ) {
        let shared = shared.map_or("`else`".to_owned(), |piece| self.speak_of(&[piece], "and"));
        let fault =
            Diagnostic::error(Code::TableOverlap, format!("two {part}s take {shared}")).at(later);
        self.report(
            fault
                .also(earlier, format!("the other {part}"))
                .help(format!("change one of them, so that only one {part} takes {shared}")),
        );
    }

    /// Pieces in a sentence: "3, 9 to 12 and 15 or more".
    pub fn speak_of(&self, pieces: &[Piece], last: &str) -> String {
        listed(pieces.iter().map(|piece| self.spell_piece(piece, KeyStyle::Spoken)), last)
    }

    /// Pieces as the key of a row: "3, 9-12, 15+".
    pub fn spell_key(&self, pieces: &[Piece]) -> String {
        Vec::from_iter(pieces.iter().map(|it| self.spell_piece(it, KeyStyle::Row))).join(", ")
    }

    /// Pieces as a key in a spreadsheet, which makes a date of `9-12` and may drop the plus of `15+`.
    pub fn spell_cell(&self, pieces: &[Piece]) -> String {
        Vec::from_iter(pieces.iter().map(|it| self.spell_piece(it, KeyStyle::Cell))).join(", ")
    }

    fn spell_piece(&self, piece: &Piece, style: KeyStyle) -> String {
        let is_key = style != KeyStyle::Spoken;
        let spell = |value: &Value| self.model.spell(value);
        let is_plain =
            |value: &Value| style == KeyStyle::Row && value.as_int().is_some_and(|int| int >= 0);
        let range = match (&piece.low, &piece.high) {
            (Edge::At(low, false), Edge::At(high, true)) if low == high => return spell(low),
            (Edge::At(low, false), Edge::At(high, true)) if is_plain(low) && is_plain(high) => {
                format!("{}-{}", spell(low), spell(high))
            }
            (Edge::At(low, false), Edge::At(high, true)) => {
                format!("{} to {}", spell(low), spell(high))
            }
            (Edge::At(low, _), Edge::At(high, _)) => {
                format!("between {} and {}", spell(low), spell(high))
            }
            (Edge::At(low, false), _) if is_plain(low) => format!("{}+", spell(low)),
            (Edge::At(low, false), _) => format!("{} or more", spell(low)),
            (Edge::At(low, true), _) => {
                format!("{} {}", if is_key { ">" } else { "more than" }, spell(low))
            }
            (_, Edge::At(high, true)) => format!("{} or less", spell(high)),
            (_, Edge::At(high, false)) => {
                format!("{} {}", if is_key { "<" } else { "less than" }, spell(high))
            }
            _ => String::new(),
        };
        match piece.odd {
            Some(odd) => {
                format!("{} {range}", if odd { "odd" } else { "even" }).trim_end().to_owned()
            }
            None => range,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum KeyStyle {
    Spoken,
    Row,
    Cell,
}

fn pieces(clause: Clause, bounds: &[Value]) -> Vec<Piece> {
    let (below, above) =
        (|high| Piece::between(Edge::Bottom, high), |low| Piece::between(low, Edge::Top));
    match (clause, bounds) {
        (Clause::Compare(Comparison::Equal), [value]) => vec![Piece::only(value)],
        (Clause::Compare(Comparison::NotEqual), [value]) => {
            vec![below(Edge::before(value)), above(Edge::after(value))]
        }
        (Clause::Compare(Comparison::Less), [value]) => vec![below(Edge::before(value))],
        (Clause::Compare(Comparison::AtMost), [value]) => vec![below(Edge::after(value))],
        (Clause::Compare(Comparison::Greater), [value]) => vec![above(Edge::after(value))],
        (Clause::Compare(Comparison::AtLeast), [value]) => vec![above(Edge::before(value))],
        (Clause::Range, [low, high]) if low <= high => {
            vec![Piece::between(Edge::before(low), Edge::after(high))]
        }
        (Clause::Odd | Clause::Even, _) => {
            vec![Piece { odd: Some(clause == Clause::Odd), ..above(Edge::Bottom) }]
        }
        _ => Vec::new(),
    }
}
