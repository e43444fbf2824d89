//! One slip in a table shows in many cells, and is reported once.

use crate::check::Checker;
use crate::check::expressions::printed::RECORD_HELP;
use crate::check::names::register::word_of;
use crate::check::names::slips::OR_ELSE;
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::model::Type;
use crate::syntax::{self, ExprKind, Printed};
use crate::wording::{DID_YOU_MEAN, counted, listed_names, quoted};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// What follows the `choice` to declare, in the help for undeclared words.
pub(crate) const OR_AS_TEXT: &str = "; or if they are text, ";

impl Checker<'_> {
    /// Merges the errors since `before` that have one cause. They are those of `cells`, of type `ty`.
    pub fn gather_faults(&mut self, before: usize, cells: &[&syntax::Expr], ty: &Type) {
        if self.body.diagnostics.len() == before {
            return;
        }
        let by_place: FxHashMap<_, _> = cells.iter().map(|cell| (cell.span, *cell)).collect();
        let cell_of = |fault: &Diagnostic| by_place.get(&fault.span?).filter(|_| fault.is_error());
        // A word may also be the name of a function or a kind, as `Draw` is.
        let word = |fault: &Diagnostic| match &cell_of(fault)?.kind {
            ExprKind::Name(name) | ExprKind::Cell(name) if fault.code == Code::UnknownName => {
                Some(name.trim()).filter(|name| name.chars().all(syntax::is_in_name))
            }
            ExprKind::Name(name) if name.starts_with(char::is_uppercase) => {
                matches!(fault.code, Code::MissingArgument).then_some(name.as_str())
            }
            _ => None,
        };
        let mut faults = self.body.diagnostics.split_off(before);
        for fault in faults.iter_mut().filter(|fault| fault.code == Code::MissingArgument) {
            if let Some(help) =
                cell_of(fault).and_then(|cell| word_of(cell)).and_then(|it| self.roll_again(it, ty))
            {
                (fault.code, fault.help) = (Code::Syntax, Some(help));
            }
        }
        // Only now is the type known that each name should have had.
        for fault in &mut faults {
            if let Some(name) = word(fault) {
                fault.fixes.retain(|fix| matches!(fix, Fix::Write(_)));
                fault.fixes.extend(self.other_readings(name, Some(ty)));
            }
        }
        let words: IndexSet<&str> = faults.iter().filter_map(word).collect();
        let unknown: Vec<&Diagnostic> = faults.iter().filter(|it| word(it).is_some()).collect();
        let is_misspelt = |it: &&Diagnostic| {
            it.help
                .as_ref()
                .is_some_and(|help| help.starts_with(DID_YOU_MEAN) && !help.contains(OR_ELSE))
        };
        // Quotes would not mend even one word among numbers.
        if let [first, rest @ ..] = &unknown[..]
            && (!rest.is_empty()
                || (*ty != Type::Never
                    && ty.is_numeric()
                    && words[0].starts_with(char::is_uppercase)))
            && !unknown.iter().all(is_misspelt)
        {
            let is = if words.len() == 1 { "is not a known name" } else { "are not known names" };
            let message = format!("{} {is}", listed_names(&words, "and"));
            let fault =
                Diagnostic { span: first.span, ..Diagnostic::error(Code::UnknownName, message) };
            let mut fault = fault.help(self.words_help(&words, cells, ty));
            for mut one in faults.extract_if(.., |it| word(it).is_some()) {
                one.fixes.retain(|fix| !matches!(fix, Fix::Write(_)));
                match one.span == fault.span {
                    true => fault.fixes.extend(one.fixes),
                    false => fault.stand_for(one),
                }
            }
            faults.push(fault);
        }

        let mut alike: IndexMap<_, (Diagnostic, usize)> = IndexMap::new();
        for fault in faults {
            // A heading has room for one record, however the cells differ.
            let wants_record = fault.help.as_ref().is_some_and(|it| it.starts_with(RECORD_HELP));
            let cause = (!wants_record).then(|| (fault.message.clone(), fault.help.clone()));
            match cell_of(&fault) {
                Some(_) if let Some((first, count)) = alike.get_mut(&cause) => {
                    first.stand_for(fault);
                    *count += 1;
                }
                Some(_) => _ = alike.insert(cause, (fault, 1)),
                None => self.report(fault),
            }
        }
        for (mut fault, count) in alike.into_values() {
            if count > 1 {
                fault.message += &format!(", here and in {}", counted(count - 1, "more cell"));
            }
            self.report(fault);
        }
    }

    fn words_help(&self, unknown: &IndexSet<&str>, cells: &[&syntax::Expr], ty: &Type) -> String {
        let has = |test: fn(&Printed) -> bool| {
            cells.iter().any(|cell| matches!(&cell.kind, ExprKind::Printed(form) if test(form)))
        };
        let as_text = format!("put each in quotes, as in `{}`", quoted(unknown[0]));
        // `D1` is taken for a die until it is declared.
        let dice = cells
            .iter()
            .filter(|it| matches!(it.kind, ExprKind::Dice(_)))
            .filter_map(|it| word_of(it));
        let is_word = |cell: &&syntax::Expr| {
            word_of(cell).is_some() || matches!(cell.kind, ExprKind::Printed(_) | ExprKind::Todo(_))
        };
        let mut words: IndexSet<&str> = unknown.clone();
        let name = match ty {
            &Type::Choice(choice) => {
                let choice = &self.model.choices[choice];
                let all = choice.words.iter().map(String::as_str).chain(words);
                return match choice.is_ladder || choice.words.len() > 20 {
                    true => format!("add what is new to `{}`", choice.name),
                    false => format!(
                        "add what is new: `choice {} {{ {} }}`",
                        choice.name,
                        Vec::from_iter(all).join(", ")
                    ),
                };
            }
            Type::Text(_) => return as_text,
            _ if has(|form| matches!(form, Printed::Unquoted(_))) && *ty == Type::Never => {
                return as_text;
            }
            _ if self
                .body
                .definition
                .is_some_and(|id| self.model.definitions[id].result_is_given)
                || !cells.iter().all(is_word) =>
            {
                let is_figure = |cell: &&syntax::Expr| matches!(cell.kind, ExprKind::Number(_));
                let is_free = self
                    .body
                    .definition
                    .is_some_and(|id| !self.model.definitions[id].result_is_given);
                let or = match is_free && cells.iter().all(|cell| is_word(cell) || is_figure(cell))
                {
                    true => "; or to mix figures and letters, put every result in quotes",
                    false => ", or declare what is missing",
                };
                return format!(
                    "the other results are each {}: give that here too{or}",
                    self.model.describe(ty)
                );
            }
            _ => ["Result", "Outcome", "Effect", "TableResult"]
                .into_iter()
                .find(|name| self.model.symbols.alike(name).is_empty()),
        };
        words.extend(dice);
        let has_dash = has(|form| matches!(form, Printed::Dash(_)));
        words.extend(has_dash.then_some("NoEffect"));
        let (name, words) = (name.unwrap_or("NewResult"), Vec::from_iter(words).join(", "));
        let dash = if has_dash { " and put `NoEffect` for each dash" } else { "" };
        let is_shadowed = cells.iter().any(|it| matches!(it.kind, ExprKind::Dice(_)));
        let gives = if is_shadowed {
            format!(", with `gives {name}` in the heading")
        } else {
            String::new()
        };
        format!("declare `choice {name} {{ {words} }}`{dash}{gives}{OR_AS_TEXT}{as_text}")
    }
}
