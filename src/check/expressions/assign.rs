//! `let`, `=`, `+=` and `-=`.

use crate::check::declarations::state::store_entry;
use crate::check::{Checker, Usage};
use crate::diagnostic::Code;
use crate::model::{Detail, Expr, Meaning, Node, Note, Slot, Storage, Type};
use crate::source::Span;
use crate::syntax::{self, Argument, Arithmetic, Assign, ExprKind, Name, TypeExpr};
use crate::value::{Op, Value};
use crate::wording::DID_YOU_MEAN;
use std::sync::Arc;

/// Something that can be given a value.
struct Target {
    place: Destination,
    name: Arc<str>,
    /// Can be worked out any number of times.
    read: Expr,
}

enum Destination {
    Local,
    Slot(Slot),
    /// With its key.
    Entry(Slot, Expr),
    /// With its unit.
    Field(Slot, Expr),
}

impl Target {
    /// The unit or the arguments that it belongs to, or nothing.
    fn owner(&self, span: Span) -> Expr {
        match &self.place {
            Destination::Entry(_, owner) | Destination::Field(_, owner) => owner.clone(),
            Destination::Local | Destination::Slot(_) => Expr::nothing(span),
        }
    }

    fn store(&self, value: Expr, span: Span) -> Expr {
        match &self.place {
            Destination::Local => self.read.set(value),
            Destination::Slot(slot) => Expr::store(*slot, value, span),
            Destination::Entry(slot, key) => store_entry(*slot, key.clone(), value),
            Destination::Field(slot, unit) => Expr::statement(
                Node::StoreField { slot: *slot, unit: unit.clone(), value },
                self.read.span,
            ),
        }
    }
}

impl Checker<'_> {
    pub fn declare_local(
        &mut self,
        name: &Name,
        written: Option<&TypeExpr>,
        value: &syntax::Expr,
    ) -> Expr {
        let known = written
            .map(|ty| self.written_type(ty))
            .or_else(|| self.body.widened.get(&name.span).cloned());
        let value = match &known {
            Some(ty) if written.is_some() => self.expect(value, ty),
            Some(ty) => {
                let value = self.value(value, None);
                self.coerce(value, ty)
            }
            None => self.value(value, None),
        };
        let local = self.body.temporary(known.unwrap_or_else(|| value.ty.unranged()), name.span);
        self.introduce(&local, name);
        if let Some(local) = local.as_local() {
            self.body.variable(local).is_inferred = written.is_none();
        }
        local.set(value)
    }

    pub fn assign(
        &mut self,
        op: Assign,
        place: &syntax::Expr,
        written: &syntax::Expr,
        span: Span,
    ) -> Expr {
        let mut steps = Vec::new();
        let Some(target) = self.target(place, &mut steps) else { return Expr::nothing(span) };
        let ty = target.read.ty.clone();
        let is_collection = ty.item().is_some() && !ty.is_numeric();
        let (new, wanted) = match op {
            Assign::Set => {
                let value = self.value(written, Some(&ty));
                (self.fitted(&target, value), None)
            }
            Assign::Subtract if is_collection => {
                let help = format!(
                    "write `{0} = without({0}, {1})`",
                    self.written(place.span),
                    self.written(written.span)
                );
                return self
                    .fail(Code::WrongType, span, "`-=` does not take an item out of a list", help)
                    .typed(Type::Nothing);
            }
            Assign::Add if is_collection => {
                let Some(list) = self.appended(&target, written, &mut steps, span) else {
                    return Expr::steps(steps, span);
                };
                (list, None)
            }
            _ => self.adjusted(&target, op == Assign::Add, written, &mut steps, span),
        };
        let is_local = matches!(target.place, Destination::Local);
        if is_local && wanted.is_none() {
            steps.push(target.read.set(new));
            return Expr::steps(steps, span);
        }
        let new = self.body.bind(new, &mut steps);
        let (name, owner, wanted) =
            (target.name.clone(), target.owner(span), wanted.unwrap_or(new.clone()));
        let note = Note::Change {
            name,
            is_local,
            owner,
            from: target.read.clone(),
            to: new.clone(),
            wanted,
        };
        steps.extend([Expr::note(note, span), target.store(new, span)]);
        Expr::steps(steps, span)
    }

    fn is_inferred(&mut self, read: &Expr) -> bool {
        read.as_local().is_some_and(|local| self.body.variable(local).is_inferred)
    }

    /// The value as the target's type. A local's inferred type is widened to take it, if it can be.
    fn fitted(&mut self, target: &Target, value: Expr) -> Expr {
        let ty = &target.read.ty;
        if let Some(local) = target.read.as_local()
            && self.is_inferred(&target.read)
            && let Some(wider) =
                self.model.unify(ty, &value.ty.unranged()).filter(|wider| wider != ty)
        {
            let variable = self.body.variable(local);
            variable.ty = wider.clone();
            let declared = variable.span;
            self.body.widened.insert(declared, wider);
            self.body.must_retry = true;
            return value;
        }
        match ty {
            &Type::Range(low, high) if value.ty != *ty => {
                let (span, number) = (value.span, self.coerce(value, &Type::Number));
                self.operate(
                    Op::InRange(low, high, format!("`{}`", target.name).into()),
                    vec![number],
                    ty.clone(),
                    span,
                )
            }
            _ if ty.is_vague() && self.model.unify(ty, &value.ty).as_ref() != Some(ty) => {
                self.mismatch(&value, ty)
            }
            _ => self.coerce(value, ty),
        }
    }

    /// The new value after `+=` or `-=`, and for a range, what it would have been without its ends.
    fn adjusted(
        &mut self,
        target: &Target,
        adds: bool,
        written: &syntax::Expr,
        steps: &mut Vec<Expr>,
        span: Span,
    ) -> (Expr, Option<Expr>) {
        let ty = &target.read.ty;
        if !ty.is_numeric() {
            let (name, sign) = (self.written(target.read.span), if adds { "+=" } else { "-=" });
            let help = match ty {
                _ if self.model.is_ladder(ty) => {
                    format!("write `{name} = {name} {} 1`", if adds { "up" } else { "down" })
                }
                Type::Text(_) => format!("write `{name} = \"{{{name}}} and more\"`"),
                _ => "give it a whole new value with `=`".to_owned(),
            };
            return (
                self.fail(
                    Code::WrongType,
                    span,
                    format!("`{sign}` can't change {}", self.model.describe(ty)),
                    help,
                ),
                None,
            );
        }
        let amount = self.expect(written, &Type::Number);
        // The amount comes first, in case working it out changes the target too.
        let amount = if matches!(target.place, Destination::Local) {
            amount
        } else {
            self.body.share(amount, steps)
        };
        let old = self.coerce(target.read.clone(), &Type::Number);
        let sum = self.calculate(
            if adds { Arithmetic::Add } else { Arithmetic::Subtract },
            old,
            amount,
            span,
        );
        let &Type::Range(low, high) = ty else { return (self.fitted(target, sum), None) };
        let wanted = self.body.bind(sum, steps);
        let held = Expr::apply(
            Op::Clamp,
            vec![wanted.clone(), Expr::int(low, span), Expr::int(high, span)],
            Type::Number,
            span,
        );
        (self.fitted(target, held), Some(wanted))
    }

    /// The list after `+=`, unless the steps have already changed it in place.
    fn appended(
        &mut self,
        target: &Target,
        written: &syntax::Expr,
        steps: &mut Vec<Expr>,
        statement: Span,
    ) -> Option<Expr> {
        let (read, span) = (&target.read, written.span);
        let item = read.ty.item().cloned().unwrap_or(Type::Never);
        let is_literal_list =
            matches!(written.kind, ExprKind::List(_) | ExprKind::Binary(syntax::Binary::Of, ..));
        let hint =
            if is_literal_list && item.item().is_none() { read.ty.clone() } else { item.clone() };
        let mut more = self.value(written, Some(&hint).filter(|_| item != Type::Never));
        self.hold_figure(&mut more, Some(&item));
        let is_several = more.ty.item().is_some_and(|own| self.model.fits(own, &item));
        if !is_several
            && matches!((&target.place, &read.ty), (Destination::Local, Type::List(_)))
            && self.model.unify(&item, &more.ty.unranged()) == Some(item.clone())
        {
            steps.push(read.append(self.coerce(more, &item)));
            return None;
        }
        let more = self.body.bind(more, steps);
        let ty = Type::list(more.ty.unranged());
        let more = if is_several { more } else { Expr::apply(Op::List, vec![more], ty, span) };
        if matches!(target.place, Destination::Local) || !matches!(read.ty, Type::List(_)) {
            let joined = self.join_lists(read.clone(), more, span);
            return Some(self.fitted(target, joined));
        }
        let empty = Expr::constant(Value::list(Vec::new()), read.ty.clone(), read.span);
        let more = self.join_lists(empty, more, span);
        let more = self.fitted(target, more);
        let more = self.body.bind(more, steps);
        self.grow_stored(target, more, steps, statement);
        None
    }

    /// Takes the list out of its place, adds to it, and puts it back. While nothing else holds the
    /// list it is not copied, so the cost is that of the new items.
    fn grow_stored(&mut self, target: &Target, more: Expr, steps: &mut Vec<Expr>, span: Span) {
        let last =
            if let Node::Block(reading) = target.read.node() { reading.last() } else { None };
        let list = match last {
            // Reading a state with parameters leaves the list in a local already.
            Some(local)
                if local.as_local().is_some() && matches!(target.place, Destination::Entry(..)) =>
            {
                steps.push(target.read.clone());
                local.clone()
            }
            _ => self.body.bind(target.read.clone(), steps),
        };
        let item = self.body.temporary(list.ty.item().cloned().unwrap_or(Type::Never), span);
        let (name, owner) = (target.name.clone(), target.owner(span));
        let note = Note::Gain { name, owner, list: list.clone(), items: more.clone() };
        steps.extend([
            target.store(Expr::nothing(span), span),
            item.for_each(more, list.append(item.clone())),
            Expr::note(note, span),
            target.store(list.clone(), span),
            list.set(Expr::nothing(span)),
        ]);
    }

    fn target(&mut self, written: &syntax::Expr, steps: &mut Vec<Expr>) -> Option<Target> {
        let span = written.span;
        let (message, help) = match &written.kind {
            ExprKind::Name(name) => {
                return self.named_target(&Name { text: name.clone(), span }, None, span, steps);
            }
            ExprKind::Call(name, arguments) => {
                return self.named_target(name, Some(arguments), span, steps);
            }
            ExprKind::Index(..) => {
                ("an item of a list can't be given a value", "make a new list, and assign that")
            }
            ExprKind::Field(owner, name) => match self.value(owner, None) {
                unit @ Expr { ty: Type::Unit(kind), .. } => {
                    let field = self.stored_field(kind, name)?;
                    let Storage::Stored { slot, .. } = self.model.kinds[kind].fields[field].storage
                    else {
                        return None;
                    };
                    let unit = self.body.bind(unit, steps);
                    let name = self.model.kinds[kind].fields[field].name.as_str().into();
                    return Some(Target {
                        read: self.read_field(unit.clone(), kind, field, span),
                        place: Destination::Field(slot, unit),
                        name,
                    });
                }
                Expr { ty: Type::Never, .. } => return None,
                Expr { ty: Type::Record(_), .. } => (
                    "a field of a record can't be given a value",
                    "make a new record, and assign that",
                ),
                Expr { ty: Type::List(_), .. } => (
                    "only one unit's field can be given a value at a time",
                    "go through the list with `for`",
                ),
                _ => (
                    "only a unit has fields to give a value to",
                    "if this is a parameter, write its type, as in `unit: Unit`",
                ),
            },
            ExprKind::Broken => return None,
            _ => (
                "this can't be given a value",
                "put a name or a unit's field before `=`, or compare with `==`",
            ),
        };
        self.fail(Code::CannotAssign, span, message, help);
        None
    }

    fn named_target(
        &mut self,
        name: &Name,
        given: Option<&[Argument]>,
        span: Span,
        steps: &mut Vec<Expr>,
    ) -> Option<Target> {
        let label: Arc<str> = name.text.as_str().into();
        let likely_new = matches!(
            self.find(&name.text, name.span, None, given.is_some()),
            Ok(None | Some(Meaning::Builtin(_)))
        );
        let faults = self.body.diagnostics.len();
        let meaning = self.resolve(&name.text, name.span, None, given.is_some());
        let introduce = format!("to make a new name write `let {label} = …`");
        let help = match meaning {
            None => {
                let fault = self.body.diagnostics.get_mut(faults).filter(|_| likely_new)?;
                fault.help = fault
                    .help
                    .take()
                    .filter(|help| help.starts_with(DID_YOU_MEAN))
                    .or(Some(introduce));
                return None;
            }
            Some(Meaning::Local(read)) if given.is_none() => {
                return Some(Target {
                    place: Destination::Local,
                    name: label,
                    read: read.at(span),
                });
            }
            Some(Meaning::Kept(position)) => {
                return Some(Target {
                    place: Destination::Slot(self.kept_slot(position)),
                    name: label,
                    read: self.kept(position, span),
                });
            }
            Some(Meaning::Definition(id)) => match self.model.definitions[id].detail {
                Detail::State { slot: Some(slot), .. } => {
                    let (mut first, arguments) =
                        self.arguments(id, given.unwrap_or_default(), span)?;
                    steps.append(&mut first);
                    let arguments: Vec<Expr> = arguments
                        .into_iter()
                        .map(|argument| self.body.bind(argument, steps))
                        .collect();
                    let place = if arguments.is_empty() {
                        Destination::Slot(slot)
                    } else {
                        Destination::Entry(slot, self.key(arguments.clone(), span))
                    };
                    let name = self.model.definitions[id].name.as_str().into();
                    return Some(Target {
                        place,
                        name,
                        read: self.read_state(id, arguments, Usage::Needed, span),
                    });
                }
                Detail::Broken => return None,
                Detail::Setting { .. } => format!(
                    "a setting stays as it is: write `replace setting {label} = …`, or declare it as `state`"
                ),
                _ => introduce,
            },
            Some(_) => introduce,
        };
        self.fail(Code::CannotAssign, span, format!("`{label}` can't be given a value"), help);
        None
    }
}
