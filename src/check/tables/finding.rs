//! A table's rows in their order, and how the one for a key is found: among the natural rows
//! first, and then by fixed keys or from the top.

use super::coverage::Side;
use super::layers::Layer;
use super::rows::Domain;
use crate::check::Checker;
use crate::diagnostic::{Code, Fix, Help, MissingKey};
use crate::model::{Branch, DefinitionId, Expr, Meaning, Node, Row, Type};
use crate::sorting::Arrange;
use crate::source::Span;
use crate::syntax::{self, Axis, Comparison, ExprKind, Pattern, PatternKind, Patterns, TableRow};
use crate::value::{Keys, Op, Value};

/// What the search of the natural rows gives when none fits.
const NO_ROW: u32 = u32::MAX;

/// What a table is looked up by.
pub(crate) struct RowKey<'k> {
    pub axis: &'k Axis,
    pub domain: Domain,
    pub natural: Option<Domain>,
}

pub(crate) struct FoundRows<'a> {
    /// Without their cells.
    pub rows: Vec<Row>,
    /// Each as it is written, with its layer.
    pub sources: Vec<(usize, &'a TableRow)>,
    /// Gives the position of the row.
    pub position: Expr,
    pub is_read_from_top: bool,
}

/// The natural rows, or the others.
struct RowSet<'a> {
    rows: Vec<Row>,
    sources: Vec<(usize, &'a TableRow)>,
    /// Unless the rows are read from the top.
    keys: Option<Keys>,
}

impl<'a> Checker<'a> {
    /// `read` gives the key, and then any natural roll.
    pub fn find_rows(
        &mut self,
        id: DefinitionId,
        layers: &[Layer<'a>],
        by: &RowKey,
        read: &[Expr],
    ) -> FoundRows<'a> {
        let changed = layers.iter().rev().find(|(_, it)| it.on.is_some() || !it.removed.is_empty());
        let heading = changed.map_or(by.axis.key.span, |layer| layer.0.name.span);
        let domains = || [&by.domain].into_iter().chain(&by.natural);
        let worked_out: Vec<bool> =
            domains().map(|domain| self.has_parameter_keys(layers, domain)).collect();
        let mut sets = Vec::new();
        for (domain, uses_parameter) in domains().zip(&worked_out) {
            sets.push(
                match *uses_parameter || (!domain.is_natural && worked_out.contains(&true)) {
                    true => self.rows_from_top(layers, domain),
                    false => self.fixed_rows(id, layers, (by.axis, domain), heading),
                },
            );
        }

        // Rows stay as they are written, but an amended table has its natural rows first.
        let mut order: Vec<(usize, usize)> = (0..sets.len())
            .rev()
            .flat_map(|set| (0..sets[set].rows.len()).map(move |row| (set, row)))
            .collect();
        if layers.len() == 1 && sets.len() > 1 {
            order.arrange_by_key(|(set, row)| sets[*set].sources[*row].1.key.span);
        }
        let mut places: Vec<Vec<u32>> = sets.iter().map(|set| vec![0; set.rows.len()]).collect();
        (0..).zip(&order).for_each(|(place, (set, row))| places[*set][*row] = place);
        let searches = sets.iter_mut().zip(domains()).zip(places.iter().zip(read));
        let searches: Vec<Expr> = searches
            .map(|((set, domain), (places, key))| {
                self.search(id, set, (by.axis, domain), places, key)
            })
            .collect();
        let position = match (&searches[..], read) {
            ([others, naturals], [_, roll]) => {
                self.natural_first(roll, naturals.clone(), others.clone())
            }
            _ => searches[0].clone(),
        };
        let each =
            order.iter().map(|&(set, row)| (sets[set].rows[row].clone(), sets[set].sources[row]));
        let (rows, sources) = each.unzip();
        FoundRows { rows, sources, position, is_read_from_top: worked_out.contains(&true) }
    }

    fn natural_first(&mut self, roll: &Expr, naturals: Expr, others: Expr) -> Expr {
        let (span, mut steps) = (roll.span, Vec::new());
        let is_rolled = roll.clone().is(Comparison::NotEqual, Value::Nothing);
        let found =
            Expr::if_else(is_rolled, naturals, Expr::int(NO_ROW.into(), span), Type::Number, span);
        let found = self.body.bind(found, &mut steps);
        let fits = found.clone().is(Comparison::NotEqual, Value::Int(NO_ROW.into()));
        Expr::after(steps, Expr::if_else(fits, found, others, Type::Number, span))
    }

    fn fixed_rows(
        &mut self,
        id: DefinitionId,
        layers: &[Layer<'a>],
        (axis, domain): (&Axis, &Domain),
        heading: Span,
    ) -> RowSet<'a> {
        let laid = self.lay_rows(layers, domain);
        let columns = layers.iter().rev().map(|(_, table)| table.columns.len()).find(|it| *it > 0);
        let side = Side {
            table: id,
            part: "row",
            domain,
            layout: &laid.layout,
            rounding: axis.rounding.filter(|_| !domain.is_natural),
            heading,
            cells: columns.unwrap_or(1),
        };
        let (rows, sources, keys) = self.standing_rows(&laid, layers, &side);
        RowSet { rows, sources, keys: Some(keys) }
    }

    /// What gives the place of the row of `set` that takes `key`.
    fn search(
        &mut self,
        id: DefinitionId,
        set: &mut RowSet,
        (axis, domain): (&Axis, &Domain),
        places: &[u32],
        key: &Expr,
    ) -> Expr {
        let span = key.span;
        if let Some(mut keys) = set.keys.take() {
            keys.renumber(places);
            keys.otherwise = keys.otherwise.or(domain.is_natural.then_some(NO_ROW));
            let lookup = self.lookup(id, "row", keys, axis.rounding);
            return Expr::apply(Op::Lookup(lookup), vec![key.clone()], Type::Number, span);
        }
        let mut steps = Vec::new();
        let patterns = set.sources.iter().flat_map(|(_, row)| &row.key.any);
        let key = self.subject(key.clone(), patterns, &mut steps);
        let (mut branches, mut otherwise) = (Vec::new(), Expr::int(NO_ROW.into(), span));
        for ((_, row), place) in set.sources.iter().zip(places) {
            let body = Expr::int((*place).into(), span);
            if row.key.is_else() {
                otherwise = body;
                continue;
            }
            let patterns = row.key.any.iter().map(|it| self.with_hundred(it, domain));
            let condition = self.matches(&key, &patterns.collect::<Vec<_>>(), row.key.span);
            branches.push(Branch { condition, body });
        }
        Expr::after(steps, Expr::new(Node::If { branches, otherwise }, Type::Number, span))
    }

    /// On `d%`, `00` is 100.
    fn with_hundred(&self, pattern: &Pattern, domain: &Domain) -> Pattern {
        let mut pattern = pattern.clone();
        if let PatternKind::Compare(_, last) | PatternKind::Range(_, last) = &mut pattern.kind
            && domain.is_percentile
            && matches!(&last.kind, ExprKind::Number(number) if number.is_zero())
            && self.ends_in_double_zero(last.span)
        {
            last.kind = ExprKind::Number(100.into());
        }
        pattern
    }

    /// Whether the table as first declared has a key that uses a parameter. An `amend` may not.
    fn has_parameter_keys(&mut self, layers: &[Layer], domain: &Domain) -> bool {
        let first_in = |checker: &Self, table: &syntax::Table| {
            let mut keys = table.rows.iter().map(|row| &row.key).filter(|key| domain.owns(key));
            keys.find(|key| checker.uses_parameter(key, &domain.ty)).map(|key| key.span)
        };
        if self.body.declared.is_empty() {
            return false;
        }
        let is_worked_out = first_in(self, layers[0].1).is_some();
        for (amend, table) in &layers[1..] {
            let (name, word) = (&amend.name, if table.is_chart { "chart" } else { "table" });
            let (span, message) = match first_in(self, table) {
                _ if is_worked_out => (
                    name.span,
                    format!("the keys of `{}` use a parameter, so it can't be amended", name.text),
                ),
                Some(key) => (key, "the keys of an `amend` can't use a parameter".to_owned()),
                None => continue,
            };
            let help = format!("give all of its rows again, with `replace {word} {}`", name.text);
            self.fail(Code::CannotAmend, span, message, help);
            return true;
        }
        is_worked_out
    }

    fn uses_parameter(&self, key: &Patterns, ty: &Type) -> bool {
        let mut waiting = key.bounds();
        while let Some(part) = waiting.pop() {
            if let ExprKind::Name(name) = &part.kind
                && let Ok(Some(Meaning::Local(_))) = self.find(name, part.span, Some(ty), false)
            {
                return true;
            }
            waiting.extend(part.children());
        }
        false
    }

    fn rows_from_top(&mut self, layers: &[Layer<'a>], domain: &Domain) -> RowSet<'a> {
        let (declaration, table) = layers[0];
        let written: Vec<&TableRow> =
            table.rows.iter().filter(|row| domain.owns(&row.key)).collect();
        let elses: Vec<Span> =
            written.iter().filter(|row| row.key.is_else()).map(|row| row.key.span).collect();
        let is_broken =
            |row: &&TableRow| row.key.bounds().iter().any(|it| matches!(it.kind, ExprKind::Broken));
        match elses[..] {
            [first, second, ..] => self.report_overlap("row", first, second, None),
            [] if !domain.is_natural && layers.len() == 1 && !written.iter().any(is_broken) => {
                let name = &declaration.name;
                let message = format!(
                    "the keys of `{}` use a parameter, so it needs an `else` row",
                    name.text
                );
                let row = format!("else{}", " | todo".repeat(table.columns.len().max(1)));
                let help = format!("make `else` the key of its last row, or add `{row}`");
                let keys = vec![MissingKey { spelling: "else".to_owned(), from: None }];
                let fix = Fix::Rows { keys, cells: table.columns.len().max(1) };
                self.fail(Code::TableGap, name.span, message, Help::from(help).fix(fix));
            }
            _ => {}
        }
        let rows = written.iter().map(|row| Row {
            label: self.label_of(&row.key),
            pieces: Vec::new(),
            cells: Vec::new(),
            note: row.note.clone(),
            effects: row.effects.as_ref().map(|effects| effects.span),
            origin: Default::default(),
        });
        RowSet {
            rows: rows.collect(),
            sources: written.iter().map(|row| (0, *row)).collect(),
            keys: None,
        }
    }
}
