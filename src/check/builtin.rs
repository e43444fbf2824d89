//! The built-in functions.

use super::{Checker, Expr, Node, Question, Type, Usage};
use crate::source::Span;
use crate::syntax::{self, Argument, Arithmetic, Comparison, End, ExprKind, Pattern};
use crate::value::{Clause, Op, Rounding, Test, Value};

macro_rules! builtins {
    ($($builtin:ident $name:literal $arguments:expr, $example:literal, $summary:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Builtin { $($builtin),* }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$(Builtin::$builtin),*];

            pub fn name(self) -> &'static str { match self { $(Builtin::$builtin => $name),* } }

            /// How many arguments it takes.
            pub fn arguments(self) -> std::ops::RangeInclusive<usize> { match self { $(Builtin::$builtin => $arguments),* } }

            pub fn example(self) -> &'static str { match self { $(Builtin::$builtin => $example),* } }

            pub fn summary(self) -> &'static str { match self { $(Builtin::$builtin => $summary),* } }
        }
    };
}

const ANY: usize = usize::MAX;

builtins! {
    Min "min" 1..=ANY, "min(a, b)", "The least of several numbers, or of one list";
    Max "max" 1..=ANY, "max(a, b)", "The greatest of several numbers, or of one list";
    Sum "sum" 1..=ANY, "sum(units.strength)", "The total of several numbers, or of one list";
    Abs "abs" 1..=1, "abs(margin)", "A number without its sign";
    Clamp "clamp" 3..=3, "clamp(x, low, high)", "A number, held between two others";
    Floor "floor" 1..=2, "floor(7/2)", "Rounds down, to a whole number or to a step";
    Ceil "ceil" 1..=2, "ceil(17, 5)", "Rounds up, to a whole number or to a step";
    Round "round" 1..=2, "round(7/2)", "Rounds to the nearest, with halves away from zero";
    Count "count" 1..=ANY, "count(10d6, 5+)", "How many items there are, or how many fit a pattern";
    Highest "highest" 1..=2, "highest(4d6, 3)", "The highest item, or with a count, a pool of the highest";
    Lowest "lowest" 1..=2, "lowest(2d6)", "The lowest item, or with a count, a pool of the lowest";
    Without "without" 2..=2, "without(hand, card)", "A list or pool, less one copy of an item";
    Pool "pool" 1..=ANY, "pool(2d6, 3d8)", "Mixes dice or lists into one pool";
    Roll "roll" 1..=1, "roll(weapon)", "The score of held dice";
    Reroll "reroll" 2..=ANY, "reroll(4d6, < 3)", "Rolls dice, and rolls once more those that fit a pattern";
    Top "top" 1..=1, "top(d12+1)", "The highest score that held dice can give";
    Bonus "bonus" 1..=1, "bonus(d12+1)", "The number added to held dice";
    Rung "rung" 1..=1, "rung(Shaken)", "A position on a ladder, from 1";
    Contains "contains" 2..=2, "contains(text, part)", "Whether a text holds a part, or a list holds an item";
    Number "number" 1..=1, "number(\"Lose 2\")", "The first number in a text";
    Add "add" 1..=ANY, "add(Unit, name: \"Reserve\")", "Brings a new unit into play";
    Choose "choose" 1..=2, "choose(all Unit, \"Which unit?\")", "A player's decision";
    Draw "draw" 1..=1, "draw(deck)", "Turns a card, discards it and runs its effects";
    Shuffle "shuffle" 1..=1, "shuffle(deck)", "Rebuilds a deck, less the cards that are out";
    Left "left" 1..=1, "left(deck)", "The undrawn cards";
    Discards "discards" 1..=1, "discards(deck)", "The discarded cards";
    Take "take" 1..=2, "take(deck)", "Takes the next card, or a named one, without its effects";
    Discard "discard" 2..=2, "discard(deck, card)", "Gives a taken card back to the discards";
    Play "play" 2..=2, "play(deck, card)", "Discards a taken card and runs its effects";
    Put "put" 2..=2, "put(deck, card)", "Gives a taken card back to the undrawn cards";
    Chance "chance" 1..=1, "chance(2d6 >= 7)", "The exact chance of a condition, in tests and typed lines";
    Mean "mean" 1..=1, "mean(2d6)", "The exact average of a number, in tests and typed lines";
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::ALL.iter().copied().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
    }

    /// Whether its first argument is a deck.
    pub fn takes_deck(self) -> bool {
        use Builtin::*;
        matches!(self, Draw | Shuffle | Left | Discards | Take | Discard | Play | Put)
    }
}

impl Checker<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        usage: Usage,
        hint: Option<&Type>,
        span: Span,
    ) -> Expr {
        if builtin == Builtin::Add {
            return self.add_unit(arguments, span);
        }
        if let Some(name) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            let message =
                format!("`{}` takes its arguments by position, not by name", builtin.name());
            return self.fail(
                "wrong-arguments",
                name.span,
                message,
                format!("write it as in `{}`", builtin.example()),
            );
        }
        let written: Vec<&syntax::Expr> =
            arguments.iter().map(|argument| &argument.value).collect();
        if builtin.takes_deck() && !written.is_empty() {
            return self.deck_function(builtin, &written, usage, span);
        }
        if !builtin.arguments().contains(&written.len()) {
            return self.miscounted(builtin, &written, span);
        }
        let first = written[0];
        match builtin {
            Builtin::Min => self.extreme_of(End::Lowest, &written, span),
            Builtin::Max => self.extreme_of(End::Highest, &written, span),
            Builtin::Sum => self.sum_of(&written, span),
            Builtin::Abs => self.of_numbers(Op::Abs, &written, span),
            Builtin::Clamp => self.of_numbers(Op::Clamp, &written, span),
            Builtin::Floor => self.of_numbers(Op::Round(Rounding::Floor), &written, span),
            Builtin::Ceil => self.of_numbers(Op::Round(Rounding::Ceil), &written, span),
            Builtin::Round => self.of_numbers(Op::Round(Rounding::Nearest), &written, span),
            Builtin::Highest => self.end_of(End::Highest, first, written.get(1).copied(), span),
            Builtin::Lowest => self.end_of(End::Lowest, first, written.get(1).copied(), span),
            Builtin::Without => {
                let (items, item) = self.settled_items(first, None);
                let (ty, unwanted) = (items.ty.clone(), self.expect(written[1], &item));
                self.operate(Op::Without, vec![items, unwanted], ty, span)
            }
            Builtin::Pool => self.mix(&written, span),
            Builtin::Roll => self.roll_held(first, usage, span),
            Builtin::Top | Builtin::Bonus => {
                let dice = self.expect(first, &Type::Dice);
                self.operate(
                    if builtin == Builtin::Top { Op::Top } else { Op::Bonus },
                    vec![dice],
                    Type::Number,
                    span,
                )
            }
            Builtin::Rung => {
                let rung = self.rung(first, None);
                self.operate(Op::Rung, vec![rung], Type::Number, span)
            }
            Builtin::Contains => self.contains(first, written[1], span),
            Builtin::Number => {
                let text = self.expect(first, &Type::TEXT);
                self.operate(Op::NumberIn, vec![text], Type::Number, span)
            }
            Builtin::Choose => {
                let (options, item) =
                    self.settled_items(first, hint.filter(|hint| hint.item().is_none()));
                let question = written.get(1).map_or(Expr::text("Which one?", span), |question| {
                    self.expect(question, &Type::TEXT)
                });
                let (of_units, options) = (matches!(item, Type::Unit(_)), self.as_list(options));
                Expr::new(Node::Choose { of_units }, vec![options, question], item, span)
            }
            Builtin::Chance => self.question(Question::Chance, first, span),
            Builtin::Mean => self.question(Question::Mean, first, span),
            Builtin::Count if written.len() == 1 => self.count(first, &[], span),
            _ => self.fail(
                "wrong-arguments",
                span,
                format!("write `{}` in full here", builtin.name()),
                format!("as in `{}`", builtin.example()),
            ),
        }
    }

    pub(super) fn miscounted(
        &mut self,
        builtin: Builtin,
        written: &[&syntax::Expr],
        span: Span,
    ) -> Expr {
        let wanted = builtin.arguments();
        let (code, fault) = match written.len() {
            given if given < *wanted.start() => (
                "missing-argument",
                format!("needs {}", crate::wording::counted(*wanted.start(), "argument")),
            ),
            _ => (
                "wrong-arguments",
                format!("takes at most {}", crate::wording::counted(*wanted.end(), "argument")),
            ),
        };
        let help = super::call::swallowed_commas(written.last().copied())
            .map_or(format!("write it as in `{}`", builtin.example()), str::to_owned);
        self.fail(code, span, format!("`{}` {fault}", builtin.name()), help)
    }

    fn of_numbers(&mut self, op: Op, written: &[&syntax::Expr], span: Span) -> Expr {
        let numbers = written.iter().map(|number| self.expect(number, &Type::Number)).collect();
        self.operate(op, numbers, Type::Number, span)
    }

    fn extreme_of(&mut self, end: End, written: &[&syntax::Expr], span: Span) -> Expr {
        let (op, name, other) = if end == End::Highest {
            (Op::Max, "max", "highest")
        } else {
            (Op::Min, "min", "lowest")
        };
        if let [only] = written {
            let (items, item) = self.settled_items(only, None);
            if matches!(items.ty, Type::Pool(_)) {
                let help = format!(
                    "for the {other} die of a pool write `{other}({})`",
                    self.written(only.span)
                );
                return self.fail(
                    "wrong-type",
                    span,
                    format!("`{name}` of one pool could mean its total or its {other} die"),
                    help,
                );
            }
            return self.operate(Op::Extreme(end), vec![items], item, span);
        }
        let first = self.value(written[0], None);
        let ty = if self.model.is_ladder(&first.ty) { first.ty.clone() } else { Type::Number };
        let mut values = vec![self.coerce(first, &ty)];
        values.extend(written[1..].iter().map(|value| self.expect(value, &ty)));
        self.operate(op, values, ty, span)
    }

    fn sum_of(&mut self, written: &[&syntax::Expr], span: Span) -> Expr {
        let first = self.value(written[0], None);
        if written.len() == 1 && !first.ty.is_numeric() {
            let items = self.coerce(first, &Type::list(Type::Number));
            return self.operate(Op::Total, vec![items], Type::Number, span);
        }
        let mut numbers = vec![self.coerce(first, &Type::Number)];
        numbers.extend(written[1..].iter().map(|number| self.expect(number, &Type::Number)));
        if numbers.len() > crate::limits::NESTING.most {
            return Expr::apply(
                Op::Total,
                vec![Expr::apply(Op::List, numbers, Type::list(Type::Number), span)],
                Type::Number,
                span,
            );
        }
        numbers
            .into_iter()
            .reduce(|sum, number| self.calculate(Arithmetic::Add, sum, number, span))
            .map_or(Expr::int(0, span), |sum| sum.at(span))
    }

    fn end_of(
        &mut self,
        end: End,
        items: &syntax::Expr,
        count: Option<&syntax::Expr>,
        span: Span,
    ) -> Expr {
        let is_one_die = matches!(&items.kind, ExprKind::Dice(dice) if dice.count.is_none());
        if is_one_die && count.is_some_and(|count| self.is_dice(count)) {
            let help = "to compare two rolls write `max(a, b)` or `min(a, b)`";
            return self.fail(
                "wrong-arguments",
                span,
                "the second argument here is how many dice to keep, not another roll",
                help,
            );
        }
        let (items, item) = self.settled_items(items, None);
        match count.map(|count| self.expect(count, &Type::Number)) {
            Some(count) => self.operate(Op::Keep(end), vec![items, count], Type::pool(item), span),
            None => self.operate(Op::Extreme(end), vec![items], item, span),
        }
    }

    fn mix(&mut self, written: &[&syntax::Expr], span: Span) -> Expr {
        let as_items = |written: &&syntax::Expr| {
            let value = self.value(written, None);
            let item = value.ty.item().map(Type::settled);
            match (item, &value.ty) {
                (Some(item), _) => self.coerce(value, &Type::pool(item)),
                (None, ty) if self.model.holds_dice(ty) => {
                    self.mismatch(&value, &Type::pool(Type::Number))
                }
                (None, _) => {
                    let value = self.settle(value);
                    let (ty, span) = (value.ty.clone(), value.span);
                    let one = self.operate(Op::List, vec![value], Type::list(ty.clone()), span);
                    self.coerce(one, &Type::pool(ty))
                }
            }
        };
        let mut pools: Vec<Expr> = written.iter().map(as_items).collect();
        let ty = self.join(&mut pools, None, "part of the pool");
        self.operate(Op::Pool, pools, ty, span)
    }

    pub(super) fn count(&mut self, items: &syntax::Expr, patterns: &[Pattern], span: Span) -> Expr {
        if patterns.is_empty() {
            let (items, _) = self.items(items, None);
            return self.operate(Op::Length, vec![items], Type::Number, span);
        }
        let (items, item) = self.settled_items(items, None);
        let (test, bounds) = self.test_of(patterns, &item);
        self.operate(
            Op::Count(test),
            [items].into_iter().chain(bounds).collect(),
            Type::Number,
            span,
        )
    }

    fn contains(&mut self, whole: &syntax::Expr, part: &syntax::Expr, span: Span) -> Expr {
        let whole = self.value(whole, None);
        let Some(item) = whole.ty.item().map(Type::settled) else {
            let parts = vec![self.coerce(whole, &Type::TEXT), self.expect(part, &Type::TEXT)];
            return self.operate(Op::Contains, parts, Type::Flag, span);
        };
        let parts = vec![self.coerce(whole, &Type::list(item.clone())), self.expect(part, &item)];
        let copies = Expr::apply(
            Op::Count(Test([Clause::Compare(Comparison::Equal)].into())),
            parts,
            Type::Number,
            span,
        );
        copies.is(Comparison::Greater, Value::Int(0))
    }
}
