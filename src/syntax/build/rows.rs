//! The rows of tables, decks and lists of modifiers, which end in optional parts.

use super::Builder;
use super::cells::RowForm;
use super::printed::PrintedForms;
use crate::limits::NESTING;
use crate::syntax::grammar::{Node, Rule, is_word};
use crate::syntax::{Deck, DeckRow, ModifierRow, Modifiers, Origin, Patterns, Table, TableRow};

const TABLE_ROW: RowForm = RowForm {
    starts_with_name: false,
    note: Some("a note"),
    fills_note: false,
    may_be_text: true,
    printed: PrintedForms::Results,
    suffixes: &[Rule::effects],
    help: "a table's row is `1-3 | value`, then `| \"note\"` and `do { … }` if it needs them",
};
const DECK_ROW: RowForm = RowForm {
    starts_with_name: false,
    note: Some("a note"),
    fills_note: true,
    may_be_text: true,
    printed: PrintedForms::None,
    suffixes: &[Rule::for_each, Rule::only_if, Rule::effects],
    help: "a deck's row is `copies | card`, then any of `| \"note\"`, `for x in list`, \
           `if condition` and `do { … }`, in that order",
};
const MODIFIER_ROW: RowForm = RowForm {
    starts_with_name: true,
    note: Some("a reason"),
    fills_note: false,
    may_be_text: false,
    printed: PrintedForms::None,
    suffixes: &[Rule::each, Rule::only_if],
    help: "a modifier's row is `name | +1 | \"Reason\"`, with `each` after the amount or \
           `if condition` at the end",
};

impl Builder<'_> {
    pub(super) fn table(&mut self, mut table: Table, block: Option<&Node>, amends: bool) -> Table {
        let Some(block) = block else { return table };
        for removal in block.all(Rule::keyed_removal) {
            let keys = self.row_keys(removal);
            if !self.leftovers(removal, "write `remove` and the row's key alone")
                && self.may_remove(removal, amends)
            {
                table.removed.push(keys);
            }
        }
        if table.is_chart {
            self.chart(&mut table, block);
        } else {
            table.rows = block.all(Rule::keyed_row).map(|row| self.table_row(row)).collect();
        }
        table
    }

    pub(super) fn row_keys(&mut self, row: &Node) -> Patterns {
        let keys = row.child(Rule::keys).unwrap_or(row);
        let first_word = &self.source.text[self.place_of(keys.start)];
        if keys.has(Rule::junk) && matches!(first_word, "do" | "assumed") {
            self.misplaced_line(keys);
        }
        self.keys(keys)
    }

    fn misplaced_line(&mut self, node: &Node) {
        let place = self.place_of(node.start);
        let word = self.shown(place.clone());
        let help = match word.as_str() {
            "assumed" => {
                "put it on the line above the whole declaration, or above an `amend` with these rows"
            }
            _ => "move it to the end of the row above",
        };
        self.error(place, format!("`{word}` can't start a row"), help);
    }

    /// Refuses an `if` or a `for` with rows in its braces, if this is one.
    fn is_block_of_rows(&mut self, row: &Node, form: &RowForm) -> bool {
        let (place, mask) = (self.place_of(row.start), &self.source.mask[row.range()]);
        let ending = match &self.source.text[place.clone()] {
            "if" => Rule::only_if,
            "for" => Rule::for_each,
            _ => return false,
        };
        let (Some(open), Some(bar)) = (mask.find('{'), mask.find('|')) else { return false };
        if bar < open || inner_cells(row).len() > 1 || !form.suffixes.contains(&ending) {
            return false;
        }
        let (word, head) = (self.shown(place.clone()), self.shown(row.start..row.start + open));
        let help = format!("leave out the braces, and end each row with `{}`", head.trim());
        self.error(place, format!("`{word}` can't stand around rows"), help);
        true
    }

    pub(super) fn lacks_value(&mut self, row: &Node) {
        let help =
            "put a `|` and a value after the key, as in `1-3 | \"Quiet\"`, or `| todo` for now";
        self.error(row.range(), "this row has no value", help);
    }

    fn table_row(&mut self, row: &Node) -> TableRow {
        let before = self.faults;
        let key = self.row_keys(row);
        let tail = self.tail(row, &row.all(Rule::cell).collect::<Vec<_>>(), &TABLE_ROW);
        let key = if self.faults == before { key } else { self.broken_keys(row) };
        let effects = tail.suffix(Rule::effects).map(|effects| self.body(effects));
        TableRow { key, cells: vec![tail.value], note: tail.note, effects }
    }

    pub(super) fn deck(&mut self, node: &Node, block: Option<&Node>, amends: bool) -> Deck {
        let mut deck =
            Deck { reshuffles: node.has(Rule::reshuffles), rows: Vec::new(), removed: Vec::new() };
        for row in block.iter().flat_map(|block| block.children) {
            match row.rule {
                Rule::row => deck.rows.extend(self.deck_row(row)),
                Rule::removal => {
                    deck.removed.extend(self.removed(row, amends).map(|card| self.expression(card)))
                }
                _ => self.refuse_one_of(row),
            }
        }
        deck
    }

    fn deck_row(&mut self, row: &Node) -> Option<DeckRow> {
        if self.is_block_of_rows(row, &DECK_ROW) {
            return None;
        }
        let cells = inner_cells(row);
        let (first, rest) = cells.split_first()?;
        self.check_first_cell(first, rest, &DECK_ROW);
        let copies = self.cell_value(
            first,
            &RowForm { note: None, may_be_text: false, suffixes: &[], ..DECK_ROW },
        );
        let tail = self.tail(row, rest, &DECK_ROW);
        if let Some(extra) = tail.suffixes(Rule::for_each).nth(NESTING.most) {
            self.report(self.place_of(extra.start), NESTING.passed());
            return None;
        }
        let each = tail.suffixes(Rule::for_each).filter_map(|each| {
            Some((
                self.new_name(&each.children[0], "each item")?,
                self.expression(&each.children[1]),
            ))
        });
        let each = each.collect();
        Some(DeckRow {
            span: self.span(row.range()),
            copies,
            each,
            condition: tail.suffix(Rule::only_if).map(|only| self.expression(&only.children[0])),
            effects: tail.suffix(Rule::effects).map(|effects| self.body(effects)),
            card: tail.value,
            note: tail.note,
            filled_note: tail.filled_note,
            origin: Origin::default(),
        })
    }

    pub(super) fn modifiers(
        &mut self,
        node: &Node,
        block: Option<&Node>,
        amends: bool,
    ) -> Modifiers {
        let multiplies = node.rule == Rule::multipliers;
        let mut list = Modifiers { multiplies, rows: Vec::new(), removed: Vec::new() };
        let mut groups = 0;
        for row in block.iter().flat_map(|block| block.children) {
            let Some(group) = row.child(Rule::rows) else {
                self.modifier_line(&mut list, row, None, amends);
                continue;
            };
            for inner in group.children {
                self.modifier_line(&mut list, inner, Some(groups), amends);
            }
            self.leftovers(row, "start it on a new line");
            groups += 1;
        }
        list
    }

    fn modifier_line(
        &mut self,
        list: &mut Modifiers,
        row: &Node,
        group: Option<usize>,
        amends: bool,
    ) {
        match row.rule {
            Rule::row => list.rows.extend(self.modifier_row(row, group)),
            Rule::removal => {
                list.removed.extend(
                    self.removed(row, amends).and_then(|name| self.new_name(name, "a modifier")),
                );
            }
            _ => self.refuse_one_of(row),
        }
    }

    fn modifier_row(&mut self, row: &Node, group: Option<usize>) -> Option<ModifierRow> {
        if self.is_block_of_rows(row, &MODIFIER_ROW) {
            return None;
        }
        let cells = inner_cells(row);
        let (first, rest) = cells.split_first()?;
        let first_word = self.token_at(first.start).filter(|word| word.end < first.end);
        let is_whole = self
            .faultless(|builder| builder.check_first_cell(first, rest, &MODIFIER_ROW))
            .is_some();
        let name = match first_word.map(|word| self.name_at(word.range())) {
            Some(name) if !is_whole => Some(name).filter(|name| is_word(&name.text)),
            _ => self.new_name(first, "a modifier"),
        };
        let tail = self.tail(row, rest, &MODIFIER_ROW);
        Some(ModifierRow {
            each: tail.suffix(Rule::each).is_some(),
            condition: tail.suffix(Rule::only_if).map(|only| self.expression(&only.children[0])),
            name: name?,
            amount: tail.value,
            reason: tail.note,
            group,
            origin: Origin::default(),
        })
    }

    /// Refuses a row of one cell, or one whose first cell runs into the next.
    fn check_first_cell(&mut self, first: &Node, rest: &[&Node], form: &RowForm) {
        let help = form.help;
        let word = &self.source.text[self.place_of(first.start)];
        let signed = first
            .child(Rule::expression)
            .and_then(|value| value.child(Rule::add).or(value.child(Rule::subtract)));
        let is_named = form.starts_with_name && word.starts_with(char::is_alphabetic);
        if rest.is_empty() && matches!(word, "do" | "if" | "for" | "assumed") {
            self.misplaced_line(first);
        } else if let Some(next) =
            signed.filter(|sign| is_named && self.source.mask[..sign.start].ends_with(' '))
        {
            self.missing(next, "a `|`", help);
        } else if let Some(junk) = first.child(Rule::junk).filter(|_| rest.is_empty() || !is_named)
        {
            self.missing(junk, "a `|`", help);
        } else if rest.is_empty() {
            self.error(first.range(), "this row has only one cell", help);
        }
    }

    pub(super) fn refuse_one_of(&mut self, row: &Node) {
        if row.rule == Rule::one_of {
            let help = "`one of` groups the rows of a list of modifiers, one level deep";
            self.error(self.place_of(row.start), "`one of` can't stand here", help);
        }
    }

    /// What a sound `remove` row names.
    pub(super) fn removed<'n>(&mut self, row: &'n Node<'n>, amends: bool) -> Option<&'n Node<'n>> {
        let is_sound = self.may_remove(row, amends)
            && !self.leftovers(row, "write one `remove` for each row, on a line of its own");
        row.child(Rule::expression).filter(|_| is_sound)
    }
}

/// The cells of a row, without the empty one before a first pipe. A row of empty cells has none.
pub(super) fn inner_cells<'n>(row: &'n Node<'n>) -> Vec<&'n Node<'n>> {
    let cells: Vec<&Node> = row.all(Rule::cell).collect();
    if cells.iter().all(|cell| cell.is_empty()) {
        return Vec::new();
    }
    cells[usize::from(cells[0].is_empty())..].to_vec()
}
