//! Writes a tree with every bracket shown, for comparing readings.

use crate::syntax::{Argument, Binary, Expr, ExprKind, Pattern, PatternKind, Sides, TextPart};

pub(super) fn shape(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Name(name) => name.clone(),
        ExprKind::Text(parts) => format!("'{}'", parts.iter().map(text_part).collect::<String>()),
        ExprKind::Dice(dice) => {
            let sides = match &dice.sides {
                Sides::Number(sides) => shape(sides),
                other => format!("{other:?}"),
            };
            let suffixes: String = dice.suffixes.iter().map(|s| format!(".{s:?}")).collect();
            format!("{}d{sides}{suffixes}", joined(&dice.count, shape))
        }
        ExprKind::List(items) => format!("[{}]", joined(items, shape)),
        ExprKind::Record(fields) => format!("record({})", joined(fields, argument)),
        ExprKind::All(kind) => format!("(all {})", kind.text),
        ExprKind::Call(name, given) => format!("{}({})", name.text, joined(given, argument)),
        ExprKind::PatternCall(name, items, any) => {
            format!("{}({}; {})", name.text, shape(items), joined(any, pattern))
        }
        ExprKind::Field(owner, name) => format!("{}.{}", shape(owner), name.text),
        ExprKind::Index(list, position) => format!("{}[{}]", shape(list), shape(position)),
        ExprKind::Unary(operator, value) => format!("({operator:?} {})", shape(value)),
        ExprKind::Binary(operator, left, right) => {
            let operator = match operator {
                Binary::Arithmetic(inner) => format!("{inner:?}"),
                Binary::Compare(inner) => format!("{inner:?}"),
                other => format!("{other:?}"),
            };
            format!("({} {operator} {})", shape(left), shape(right))
        }
        ExprKind::Is(value, any) => format!("({} is {})", shape(value), joined(any, pattern)),
        ExprKind::With { body, claims, .. } => {
            let claims = joined(claims, |claim| {
                format!(
                    "{}:{}:{}",
                    joined(&claim.count, shape),
                    claim.factor.text,
                    joined(&claim.target, shape)
                )
            });
            format!("({} with {claims})", shape(body))
        }
        ExprKind::Rolling(body, values) => {
            format!("({} rolling {})", shape(body), joined(values, shape))
        }
        ExprKind::Block(statements) => format!("{{{}}}", joined(statements, shape)),
        ExprKind::If(branches, last) => {
            let branches = joined(branches, |(test, block)| shape(test) + &shape(block));
            format!("if {branches} else {}", joined(last.as_deref(), shape))
        }
        ExprKind::When(subject, rows) => {
            let row = |(keys, value): &(crate::syntax::Patterns, Expr)| {
                format!("{} | {}", joined(&keys.any, pattern), shape(value))
            };
            format!("when {} {{{}}}", shape(subject), joined(rows, row))
        }
        ExprKind::Let(name, _, value) => format!("let {} = {}", name.text, shape(value)),
        ExprKind::Assign(how, place, value) => format!("{} {how:?} {}", shape(place), shape(value)),
        ExprKind::Require(test, why) => format!("require {} else {}", shape(test), shape(why)),
        other => format!("{other:?}"),
    }
}

pub(super) fn joined<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

pub(super) fn pattern(pattern: &Pattern) -> String {
    match &pattern.kind {
        PatternKind::Compare(test, bound) => format!("{test:?} {}", shape(bound)),
        PatternKind::Range(low, high) => format!("{}..{}", shape(low), shape(high)),
        other => format!("{other:?}"),
    }
}

fn argument(argument: &Argument) -> String {
    joined(&argument.name, |name| format!("{}: ", name.text)) + &shape(&argument.value)
}

fn text_part(part: &TextPart) -> String {
    match part {
        TextPart::Literal(text) => text.clone(),
        TextPart::Filled(value) => format!("<{}>", shape(value)),
    }
}
