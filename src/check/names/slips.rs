//! What a name that is not known was likely meant to be.

use crate::check::Checker;
use crate::diagnostic::{Code, Diagnostic, Fix, Help};
use crate::model::{Builtin, Detail, Meaning, Type};
use crate::source::Span;
use crate::syntax::{Argument, Binary, ExprKind};
use crate::wording::listed_names;

/// Functions from other notations, each with ours.
const FOREIGN_FUNCTIONS: &[(&[&str], &str)] = &[
    (&["len", "length", "size"], "count"),
    (&["sort"], "sorted"),
    (&["unique", "uniq"], "distinct"),
    (&["pick", "rand", "sample"], "random"),
    (&["avg", "average"], "mean"),
    (&["total"], "sum"),
    (&["ceiling"], "ceil"),
];

/// What parts a likely spelling from another reading, in a help that has both.
pub(crate) const OR_ELSE: &str = " Or ";

impl Checker<'_> {
    /// How we write a call of a function that other notations have.
    pub fn our_way(&self, name: &str, given: &[Argument]) -> Option<String> {
        let parts: Vec<&str> = given.iter().map(|it| self.sources.text(it.value.span)).collect();
        let name = name.to_lowercase();
        if let Some((_, ours)) = FOREIGN_FUNCTIONS.iter().find(|(names, _)| names.contains(&&*name))
        {
            return Some(format!("write `{ours}({})`", parts.join(", ")));
        }
        if name != "any" && name != "some" {
            return None;
        }
        let test = match (given.last().map(|it| &it.value.kind), &parts[..]) {
            (Some(ExprKind::Binary(Binary::Where, ..)), [items]) => (*items).to_owned(),
            (Some(ExprKind::Binary(Binary::Compare(how), items, bound)), [_]) => {
                let [items, bound] = [items, bound].map(|it| self.sources.text(it.span));
                format!("{items}, {} {bound}", how.sign())
            }
            (Some(ExprKind::Field(..)), [flags]) => format!("{flags}, true"),
            (_, [items]) => (*items).to_owned(),
            (_, [items, test])
                if test.split(|c: char| !c.is_alphanumeric()).any(|it| it == "it") =>
            {
                format!("{items} where {test}")
            }
            (_, [items, value]) => format!("{items}, {value}"),
            _ => "xs where it > 2".to_owned(),
        };
        Some(format!("count the items that fit: write `count({test}) > 0`"))
    }

    /// `3battle`, `3dbattle` or `d_battle`, for a named die.
    pub fn counted_die(&self, name: &str, span: Span) -> Option<String> {
        let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = &name[..name.len() - rest.len()];
        let rest = rest.trim_start_matches([' ', '_']);
        let after_d = rest.strip_prefix(['d', 'D']).map(|it| it.trim_start_matches('_'));
        let die = [rest].into_iter().chain(after_d).find_map(|die| {
            match self.find(die, span, None, false) {
                Ok(Some(Meaning::Definition(id))) => Some(&self.model.definitions[id])
                    .filter(|it| matches!(it.detail, Detail::Die(_))),
                _ => None,
            }
        })?;
        let of = if count.is_empty() { String::new() } else { format!("{count} of ") };
        Some(format!("write `{of}{}`", die.name))
    }

    /// The fix for a name that is really a count of dice, a factor or a flag to give.
    fn likely_slip(&self, name: &str) -> Option<String> {
        let counted_dice = name.rsplit_once(['d', 'D']).filter(|(count, sides)| {
            sides.parse::<u32>().is_ok() && self.body.locals_like(count).next().is_some()
        });
        if let Some((count, sides)) = counted_dice {
            return Some(format!("put a number of dice in brackets: `({count})d{sides}`"));
        }
        let mut declarations =
            self.book.entries.values().filter_map(|entry| entry.versions.last()).take(1_000);
        declarations.find_map(|declaration| match &declaration.body {
            crate::syntax::Body::Modifiers(list) if list.rows.iter().take(100).any(|row| row.name.text == name && row.condition.is_none()) => {
                Some(format!("it is a factor of `{}`: a player claims it by ending a line with `with {name}`", declaration.name.text))
            }
            _ if self.line.is_some() && declaration.parameters.iter().any(|parameter| parameter.name.text == name && parameter.default.is_some()) => {
                Some(format!("to give a parameter by name, write `{name}: ` and its value"))
            }
            _ => None,
        })
    }

    pub(super) fn unknown(
        &self,
        name: &str,
        span: Span,
        hint: Option<&Type>,
        is_called: bool,
    ) -> Diagnostic {
        let fault =
            Diagnostic::error(Code::UnknownName, format!("`{name}` is not a known name")).at(span);
        if let Some(unseen) = self.model.symbols.alike(name).first() {
            let file = self.sources.name(unseen.span.file());
            return fault.help(format!(
                "it is declared in {file}, which this file does not use: add a `use` line for it"
            ));
        }
        if !self.is_worth_helping() {
            return fault.help("check the spelling, or declare it first");
        }
        let expected: Vec<&str> = self
            .model
            .symbols
            .all()
            .take(10_000)
            .filter(|symbol| symbol.meaning.has_type(hint))
            .map(|symbol| symbol.name.as_str())
            .collect();
        let declared = self.model.seen_from(span.file(), self.model.symbols.all()).take(10_000);
        let fields = self.body.own_unit.iter().flat_map(|own| &self.model.kinds[own.kind].fields);
        let known = (self
            .body
            .local_names()
            .chain(fields.map(|field| field.name.as_str()))
            .chain(self.surroundings().map(|(name, _)| name)))
        .chain(declared.map(|symbol| symbol.name.as_str()))
        .chain(Builtin::ALL.iter().filter(|_| is_called).map(|builtin| builtin.name()));
        let likely =
            Help::likely(name, expected.iter().copied()).or_else(|| Help::likely(name, known));
        let as_text = format!("if it is text, write `\"{name}\"`");
        let mut fixes = likely.clone().map(|help| help.fixes).unwrap_or_default();
        fixes.extend(self.other_readings(name, hint).filter(|_| !is_called));
        let text = match (name, likely) {
            _ if let Some(help) = self.likely_slip(name).or_else(|| self.counted_die(name, span)) => help,
            ("again", _) => "to roll a table or rule again, write its name; to roll again only on some results, write as in `reroll(d6, 1)`".to_owned(),
            ("break", _) => "`break` works only inside a `for` or a `while`".to_owned(),
            ("continue", _) => "to pass over some items, write as in `for unit in units if unit.ready { … }`".to_owned(),
            ("original", _) => "`original` works only inside a `replace`".to_owned(),
            ("it", _) => "`it` works only in a table's row, a card's effects, a kind's field, after `where`, in `most`, `least` and `sorted`, or in the `given` of a line that has a value".to_owned(),
            ("vs" | "given", _) => crate::syntax::QUESTION_WORDS.to_owned(),
            ("yes" | "no" | "True" | "False" | "TRUE" | "FALSE", _) => "a flag is `true` or `false`".to_owned(),
            (_, Some(likely)) if matches!(hint, None | Some(Type::Text(_))) && name.starts_with(char::is_uppercase) => format!("{likely}{OR_ELSE}{as_text}"),
            (_, Some(likely)) => likely.text,
            _ if hint == Some(&Type::Flag) && !is_called && name.starts_with(char::is_uppercase) => "a flag is `true` or `false`".to_owned(),
            ("up", _) => "for a key with an open end, write as in `2 or less` or `5 or more`".to_owned(),
            _ if let Some(times) = name.strip_prefix('x').filter(|it| it.parse::<u32>().is_ok()) => format!("to multiply, write `* {times}` after a value, or `{times}` in a list of `multipliers`"),
            _ if !expected.is_empty() => format!("this can be {}", listed_names(expected, "or")),
            _ if is_called => "check the spelling, or declare it as a rule".to_owned(),
            _ if hint.is_none() && name.starts_with(char::is_uppercase) => format!("{as_text}; or declare it as a word, as in `choice Result {{ {name} }}`"),
            _ if matches!(hint, Some(Type::Text(_))) => as_text,
            _ => "check the spelling, or declare it first".to_owned(),
        };
        fault.help(Help { text, fixes })
    }

    /// What an unknown name could be where a `ty` is wanted: text, or a new word.
    pub fn other_readings(
        &self,
        name: &str,
        ty: Option<&Type>,
    ) -> impl Iterator<Item = Fix> + use<> {
        let quote = || Some(Fix::Quote(name.to_owned()));
        let word = |choice| Some(Fix::Word { choice });
        let readings = match ty {
            None | Some(Type::Never) if name.starts_with(char::is_uppercase) => {
                [quote(), word(None)]
            }
            Some(Type::Text(_) | Type::Never) => [quote(), None],
            // Only its writer knows where a new rung goes.
            Some(Type::Choice(id)) if !self.model.choices[*id].is_ladder => {
                [word(Some(self.model.choices[*id].name.clone())), None]
            }
            _ => [None, None],
        };
        readings.into_iter().flatten()
    }
}
