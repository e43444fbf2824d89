//! Help where text and other values are mixed up. Quotes in the wrong place hide a fault, and don't mend it.

use crate::check::Checker;
use crate::diagnostic::{Code, Help};
use crate::model::{Detail, Expr, Meaning, Node, Type};
use crate::source::Span;
use crate::syntax::{self, ExprKind, Pattern, PatternKind};
use crate::wording::{listed_names, quoted, same_but_case};

impl Checker<'_> {
    /// How to make text of a value. A name, a figure or dice are more likely meant as they are written.
    pub fn as_text_help(&self, value: &Expr) -> Help {
        let written = self.sources.text(value.span).trim();
        let is_literal = value.as_constant().is_some()
            || matches!(value.totalled().unwrap_or(value).node(), Node::Roll { dice, .. } if dice.as_constant().is_some());
        match value.node() {
            _ if written.contains(['\n', '\r']) => "give text here".into(),
            Node::Roll { .. } if is_literal => {
                format!("write `{}`, or `\"{{{written}}}\"` for the score", quoted(written)).into()
            }
            _ if is_literal && !written.contains(['"', '“']) => Help::quote(written),
            _ => format!("to show its value as text, write `\"{{{written}}}\"`").into(),
        }
    }

    /// For a fixed text among numbers.
    pub fn as_number_help(&self, value: &Expr) -> Option<String> {
        let text = value.as_constant()?.as_text().ok()?.trim();
        let is_cell = self.is_in_table();
        Some(match text {
            "-" | "–" | "—" if is_cell => format!("write `{text}`, without the quotes"),
            _ if text.parse::<i64>().is_ok() => format!("write `{text}`, without the quotes"),
            _ if is_cell => "give a number here, or `-` for none".to_owned(),
            _ => "give a number here".to_owned(),
        })
    }

    /// For a fixed text that spells one of the words of `ty`.
    pub fn as_word_help(&self, value: &Expr, ty: &Type) -> Option<Help> {
        let &Type::Choice(choice) = ty else { return None };
        let text = value.as_constant()?.as_text().ok()?.replace(' ', "");
        let word =
            self.model.choices[choice].words.iter().find(|word| same_but_case(word, &text))?;
        Some(Help::write(word.clone()))
    }

    /// A roster's cell. A name that won't do as its text is that text without quotes, whatever else it names.
    pub fn stat(&mut self, cell: &syntax::Expr, ty: &Type) -> Expr {
        let before = self.body.diagnostics.len();
        let value = self.expect(cell, ty);
        if let (ExprKind::Name(name), Type::Text(_)) = (&cell.kind, ty) {
            let faults = self.body.diagnostics[before..].iter_mut();
            for fault in faults.filter(|fault| fault.code != Code::UnknownName) {
                *fault = fault.clone().help(Help::quote(name));
            }
        }
        value
    }

    /// Reports words without quotes in a cell of type `ty`.
    pub fn unquoted(&mut self, words: &str, ty: &Type, span: Span) -> Expr {
        let text = words.trim_matches(['\'', '‘', '’']);
        let joined = words.split([' ', '-']).collect::<Vec<_>>();
        let word = [joined.concat(), joined.join("_")].into_iter().find_map(|name| {
            let mut alike = self.model.symbols.alike(&name).iter();
            alike.find(|symbol| symbol.meaning.has_type(Some(ty))).map(|symbol| symbol.name.clone())
        });
        let (message, help) = match ty {
            _ if let Some(help) = self.counted_die(words, span) => {
                ("a count of dice needs `of`".to_owned(), help.into())
            }
            _ if let Some(help) = self.roll_again(words, ty) => {
                (format!("there is no `{words}`"), help.into())
            }
            _ if let Some(call) = self.bare_call(words, span) => {
                ("in a file, a call needs brackets".to_owned(), Help::write(call))
            }
            Type::Text(_) | Type::Never => {
                ("text needs double quotes".to_owned(), Help::quote(text))
            }
            _ => (
                format!("`{}` is not {}", self.written(span), self.model.describe(ty)),
                match (word, ty) {
                    (Some(word), _) => Help::write(word),
                    (None, &Type::Choice(choice)) => {
                        let words = listed_names(&self.model.choices[choice].words, "or");
                        format!("it can be {words}").into()
                    }
                    _ if ty.is_numeric() => {
                        "give a number or a sum; words belong in a note, or in a comment after `#`"
                            .into()
                    }
                    _ => format!("give {} here", self.model.describe(ty)).into(),
                },
            ),
        };
        self.fail(Code::Syntax, span, message, help)
    }

    /// The call that words such as `morale guard` would be at the prompt.
    fn bare_call(&self, words: &str, span: Span) -> Option<String> {
        let (name, rest) = words.split_once(' ')?;
        let callee = &self.model.definitions[self.model.definition_named(name)?];
        let arguments: Vec<&str> = rest.split([' ', ',']).filter(|it| !it.is_empty()).collect();
        let is_known = |word: &&str| {
            word.parse::<i64>().is_ok() || !matches!(self.find(word, span, None, false), Ok(None))
        };
        let is_call = matches!(callee.detail, Detail::Rule | Detail::Table(_));
        (is_call && arguments.iter().all(is_known))
            .then(|| format!("{name}({})", arguments.join(", ")))
    }

    /// For those words in a table's cell.
    pub fn roll_again(&self, words: &str, ty: &Type) -> Option<String> {
        let table = &self.model.definitions[self.body.definition?];
        let words = words.trim_end_matches(['.', '!']);
        let is_plain = ["roll again", "reroll"].iter().any(|it| same_but_case(words, it));
        (is_plain && matches!(table.detail, Detail::Table(_))).then_some(())?;
        let names: Vec<&str> = table.parameters.iter().map(|it| it.name.as_str()).collect();
        let arguments =
            if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
        let mut help =
            format!("a table rolls again by its own name: write `{}{arguments}`", table.name);
        if !table.result_is_given {
            let ty = if *ty == Type::Never { &Type::TEXT } else { ty };
            help += &format!(", and put `gives {}` in its heading", self.model.type_name(ty));
        }
        Some(help)
    }

    /// Reports a rule's text that is tested for a word, in the test at `test`. Gives whether it did.
    pub fn tests_text_for_word(
        &mut self,
        subject: &Expr,
        patterns: &[Pattern],
        test: Option<Span>,
    ) -> bool {
        let words = patterns.iter().filter_map(|pattern| match &pattern.kind {
            PatternKind::Compare(_, bound) | PatternKind::Range(bound, _) => Some(bound),
            _ => None,
        });
        matches!(subject.ty, Type::Text(_))
            && words
                .filter_map(|bound| self.word_in(bound))
                .next()
                .is_some_and(|word| self.text_is_not_word(subject, &word, test))
    }

    fn word_in(&self, written: &syntax::Expr) -> Option<Expr> {
        let ExprKind::Name(name) = &written.kind else { return None };
        let word = self.find(name, written.span, None, false).ok()?;
        word.filter(|it| matches!(it, Meaning::Word { .. }))?.constant(written.span)
    }

    /// The same, where the word has been checked.
    pub fn text_is_not_word(&mut self, subject: &Expr, word: &Expr, test: Option<Span>) -> bool {
        if !matches!((&subject.ty, &word.ty), (Type::Text(_), Type::Choice(_))) {
            return false;
        }
        let call = subject
            .walk()
            .find(|part| part.span == subject.span && matches!(part.node(), Node::Call { .. }));
        let (Type::Text(texts), Some(_), Some(Node::Call { function, arguments })) =
            (&subject.ty, word.as_constant(), call.map(Expr::node))
        else {
            return false;
        };
        let Some(giver) = self.model.definitions.iter().find(|it| it.function == *function) else {
            return false;
        };
        let (name, called) = (self.sources.text(word.span), self.sources.text(subject.span));
        let message = format!("`{}` gives text, so it is never the word `{name}`", giver.name);
        let known = texts.iter().flat_map(|texts| &texts.known);
        let mut span = word.span;
        let help = if let Some(text) = known.clone().find(|text| same_but_case(text, name)) {
            format!("write `{}`", quoted(text))
        } else if let Some(place) = self.place_of_word(arguments, &word.ty) {
            span = test.unwrap_or(span);
            let whole = test.map(|test| self.sources.text(test)).filter(|it| it.contains(called));
            let test =
                whole.map_or(format!("{place} is {name}"), |it| it.replacen(called, &place, 1));
            format!("ask about `{place}` afterwards: write `{{ {called}; {test} }}`")
        } else if known.clone().next().is_some() {
            format!("it gives {}", listed_names(known.map(|text| quoted(text)), "or"))
        } else {
            format!(
                "have `{}` give the word itself, and tell the players the text with `say`",
                giver.name
            )
        };
        self.fail(Code::WrongType, span, message, help);
        true
    }

    /// A field of the last unit among `arguments` that holds a word of this type, or else such a state.
    fn place_of_word(&self, arguments: &[Expr], ty: &Type) -> Option<String> {
        let field = arguments.iter().rev().find_map(|unit| {
            let Type::Unit(kind) = unit.ty else { return None };
            let field = self.model.kinds[kind].fields.iter().find(|field| field.ty == *ty)?;
            let unit = self.sources.text(unit.span);
            (!unit.contains('(')).then(|| format!("{unit}.{}", field.name))
        });
        let mut states = self.model.definitions.iter().filter(|it| {
            matches!(it.detail, Detail::State { .. })
                && it.parameters.is_empty()
                && it.result == *ty
        });
        field.or_else(|| states.next().map(|state| state.name.clone()))
    }
}
