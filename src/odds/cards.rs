//! Draws. Cards that the line treats alike are one class, of which the first card left is always drawn.
//!
//! All the cards of a deck start as one class. At each draw every card of a class is tried, and if
//! they don't all lead to the same state the class is split, and the work starts again.

use super::engine::{Engine, Search};
use super::fork::Fork;
use super::mixed::{Lot, Mixed};
use super::nesting::{Nesting, is_the_games_own};
use super::roles::Role;
use super::views::Views;
use super::walk::Reached;
use crate::program::{Instruction, Program, Register, Repeat};
use crate::run::Machine;
use crate::value::{Card, Fault, Op, Pile, Place, Pool, Value, mistyped};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

/// What it takes to make and drop the pile that one card leaves, apart from copying its counts.
const STEPS_FOR_A_CARD: usize = 70;
/// After this many fresh starts a deck's cards are all told apart.
const MOST_RESTARTS: usize = 6;
/// How many calls with one outcome a card is followed through.
const MOST_CALLS: usize = 8;

/// The positions of the cards of each class in a pile.
pub(super) type Classes = Rc<[Vec<usize>]>;

pub(super) struct Decks {
    /// Those whose cards may be taken for each other, by name.
    mergeable: FxHashMap<Arc<str>, Deck>,
    is_stale: bool,
}

#[derive(Default)]
struct Deck {
    /// A card that is not here is in class 0.
    classes: FxHashMap<Arc<Card>, usize>,
    last_class: usize,
    /// The classes of the cards that were last asked about.
    latest: Option<(Arc<Vec<Arc<Card>>>, Classes)>,
    /// Whether one card has stood for others in the work so far.
    has_merged: bool,
    restarts: usize,
}

impl Decks {
    pub fn new(program: &Program) -> Decks {
        let (mut drawn, mut told_apart) = (Vec::new(), FxHashSet::default());
        let (mut are_listed, mut is_reshuffled) = (program.has_rolling(), false);
        for instruction in &program.code {
            match instruction {
                Instruction::Draw { deck, place, .. } => drawn.push((deck, *place)),
                Instruction::Apply { op, arguments, .. } => match &**op {
                    Op::Take(deck) | Op::GiveBack(deck, _) => _ = told_apart.insert(deck),
                    Op::Cards(_) => are_listed = true,
                    Op::Shuffle => {
                        is_reshuffled |= !program.constants.contains(arguments[1] as usize)
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        // A shuffle leaves out the very cards that are out.
        let out = drawn.iter().filter(|(_, place)| *place == Place::Out && is_reshuffled);
        told_apart.extend(out.map(|(deck, _)| *deck));
        let names = drawn.iter().map(|(deck, _)| *deck);
        let names = names.filter(|deck| !are_listed && !told_apart.contains(deck));
        Decks {
            mergeable: names.map(|deck| (deck.clone(), Deck::default())).collect(),
            is_stale: false,
        }
    }

    /// Whether a class has been split after it was drawn from, so that the work must start again.
    pub fn take_stale(&mut self) -> bool {
        if self.is_stale {
            self.mergeable.values_mut().for_each(|deck| deck.has_merged = false);
        }
        std::mem::take(&mut self.is_stale)
    }

    fn classes(&mut self, name: &str, pile: &Pile) -> Classes {
        let Some(deck) = self.mergeable.get_mut(name) else {
            return (0..pile.cards.len()).map(|card| vec![card]).collect();
        };
        if let Some((_, classes)) =
            deck.latest.as_ref().filter(|it| Arc::ptr_eq(&it.0, &pile.cards))
        {
            return classes.clone();
        }
        let mut classes = IndexMap::<usize, Vec<usize>, FxBuildHasher>::default();
        for (position, card) in pile.cards.iter().enumerate() {
            classes.entry(deck.classes.get(card).copied().unwrap_or(0)).or_default().push(position);
        }
        deck.latest.insert((pile.cards.clone(), classes.into_values().collect())).1.clone()
    }

    /// Splits a class by what its cards have been seen to do. Gives whether that tells any apart.
    fn split<K: Hash + Eq>(
        &mut self,
        name: &str,
        pile: &Pile,
        class: &[usize],
        seen: Vec<K>,
    ) -> bool {
        let kinds: IndexSet<&K, FxBuildHasher> = seen.iter().collect();
        let Some(deck) = self.mergeable.get_mut(name).filter(|_| kinds.len() > 1) else {
            return false;
        };
        for (card, seen) in class.iter().zip(&seen) {
            let kind = kinds.get_index_of(seen).unwrap_or_default();
            deck.classes.insert(pile.cards[*card].clone(), deck.last_class + 1 + kind);
        }
        (deck.last_class, deck.latest) = (deck.last_class + kinds.len(), None);
        self.is_stale |= deck.has_merged;
        true
    }

    /// Fails if the work must start again.
    fn go_on(&mut self, name: &str) -> Result<(), Fault> {
        let Some(deck) = self.mergeable.get_mut(name).filter(|_| self.is_stale) else {
            return Ok(());
        };
        deck.restarts += 1;
        if deck.restarts > MOST_RESTARTS {
            self.mergeable.remove(name);
        }
        Err(Nesting::signal())
    }

    fn give_up(&mut self, name: &str) -> Result<(), Fault> {
        self.is_stale |= self.mergeable.remove(name).is_some_and(|deck| deck.has_merged);
        if self.is_stale { Err(Nesting::signal()) } else { Ok(()) }
    }
}

impl Engine<'_> {
    pub(super) fn draw(&mut self, search: &Search, position: usize) -> Result<Fork, Fault> {
        let code = &self.machine.program.code;
        let Instruction::Draw { place, to, pile, deck } = &code[position] else {
            return Err(mistyped());
        };
        let pile = self.machine.copy(*pile);
        let pile = pile.as_pile()?;
        if let Role::Deal(repeat) = search.scope.plan.at(position).role
            && let Instruction::Repeat(repeat) = &code[repeat]
            && let Some(fork) = self.deal(search, repeat, deck, pile)?
        {
            return Ok(fork);
        }
        let key = search.scope.key(position);
        let before: Vec<Value> = Self::values(&self.machine, key).cloned().collect();
        loop {
            let (classes, held) = (self.decks.classes(deck, pile), self.budget.bytes);
            self.budget.hold(classes.len() * (200 + 12 * pile.counts.len()))?;
            self.budget.bytes = held;
            self.budget.spend(STEPS_FOR_A_CARD * classes.len() + pile.counts.len())?;
            let (mut outcomes, mut is_split) = (Vec::new(), false);
            let always_alike = self.always_alike(search, position, pile, &classes);
            self.restore(key, &before);
            for (class, is_alike) in classes.iter().zip(&*always_alike?) {
                let left = |card: &usize| pile.counts[*card].left;
                let Some(first) = class.iter().find(|card| left(card) > 0) else { continue };
                let drawn = Machine::drawn(pile, *first, *place);
                if !is_alike {
                    let after = &drawn.as_list()?[0];
                    let seen = self.try_cards(search, (position, *to, &before), after, class);
                    self.restore(key, &before);
                    match seen {
                        Ok(seen) => is_split |= self.decks.split(deck, pile, class, seen),
                        Err(fault) if !is_the_games_own(&fault) => return Err(fault),
                        // The card may be one that can't come up here, so the fault proves nothing.
                        Err(_) => {
                            is_split = self.decks.give_up(deck).map(|()| true)?;
                            break;
                        }
                    }
                }
                outcomes.push((drawn, class.iter().map(left).sum()));
            }
            self.decks.go_on(deck)?;
            if !is_split {
                let merges = classes.iter().any(|class| class.len() > 1);
                self.decks
                    .mergeable
                    .get_mut(&**deck)
                    .into_iter()
                    .for_each(|it| it.has_merged |= merges);
                return Ok(Fork::of(self.evenly(outcomes.into_iter()), [*to], position + 1));
            }
        }
    }

    /// For each class, whether the code after a draw has done with its cards, and has done the same
    /// for each, before it looks at anything else. They then need not be tried in every state.
    fn always_alike(
        &mut self,
        search: &Search,
        position: usize,
        pile: &Pile,
        classes: &Classes,
    ) -> Result<Rc<[bool]>, Fault> {
        let (scope, program) = (search.scope, self.machine.program);
        let known = &scope.site(position).cards_alike;
        if let Some((_, alike)) = known.borrow().as_ref().filter(|it| Rc::ptr_eq(&it.0, classes)) {
            return Ok(alike.clone());
        }
        let mut alike: Vec<bool> = classes.iter().map(|class| class.len() < 2).collect();
        if let Some(draw) = program.plain_draw(position).filter(|it| it.end <= scope.code.end)
            && !scope.plan.is_live(draw.end, draw.pair)
        {
            let mut changed = program.constants.clone();
            changed.toggle_range(..);
            let written = (0..self.machine.game.slots.len()).collect();
            for (class, alike) in classes.iter().zip(&mut alike).filter(|(_, alike)| !**alike) {
                let mut run = |card: usize| {
                    let card = (draw.card, &Value::Card(pile.cards[card].clone()));
                    self.run_alone(scope, (draw.end, &scope.code), card, &changed, &written)
                };
                let first = run(class[0])?;
                *alike = true;
                for card in &class[1..] {
                    *alike = *alike && run(*card)? == first;
                }
            }
        }
        Ok(known.borrow_mut().insert((classes.clone(), alike.into())).1.clone())
    }

    /// Numbers the different states that the cards of a class lead to, if each leaves this pile.
    fn try_cards(
        &mut self,
        search: &Search,
        (position, to, before): (usize, Register, &[Value]),
        after: &Value,
        class: &[usize],
    ) -> Result<Vec<usize>, Fault> {
        let (scope, cards) = (search.scope, &after.as_pile()?.cards);
        let (mut states, mut seen) = (Vec::<(u32, Vec<Value>)>::new(), Vec::new());
        for card in class {
            self.restore(scope.key(position), before);
            self.machine
                .set(to, Value::list(vec![after.clone(), Value::Card(cards[*card].clone())]));
            let reached = self.walk_through_calls(search, position + 1)?;
            let (tag, result, places) = reached.parts(scope);
            let why = if let Reached::Stop(why) = &reached { Some(&**why) } else { None };
            let values = why.into_iter().chain(result.map(|result| self.machine.get(result)));
            let values = values.chain(Self::values(&self.machine, places));
            // Only the latest few are looked through. To tell like cards apart is never wrong.
            let is_same =
                |(own, kept): &(u32, Vec<Value>)| *own == tag && kept.iter().eq(values.clone());
            let recent = states.len().saturating_sub(32);
            let found = states[recent..].iter().position(is_same).map(|found| recent + found);
            seen.push(found.unwrap_or(states.len()));
            states.extend(found.is_none().then(|| (tag, values.clone().cloned().collect())));
            self.budget.spend(20 + before.len() + (states.len() - recent) * places.len())?;
        }
        Ok(seen)
    }

    /// A card's effects are a call, and mostly one that leaves nothing to chance.
    fn walk_through_calls(
        &mut self,
        search: &Search,
        mut position: usize,
    ) -> Result<Reached, Fault> {
        for _ in 0..MOST_CALLS {
            let reached = self.walk(search, position, false)?;
            let Reached::Fork(at) = reached else { return Ok(reached) };
            let Instruction::Call { routine, .. } = &self.machine.program.code[at] else {
                return Ok(reached);
            };
            if self.machine.program.routines[*routine].is_recursive || !self.holds_card(search, at)
            {
                return Ok(reached);
            }
            let fork = self.fork(search, at)?;
            if !fork.spread.is_certain() {
                return Ok(reached);
            }
            self.take(&fork, &fork.spread.values)?;
            position = fork.next;
        }
        self.walk(search, position, false)
    }

    fn holds_card(&self, search: &Search, position: usize) -> bool {
        let mut values = Self::values(&self.machine, search.scope.key(position));
        values.any(|value| matches!(value, Value::Card(_)))
    }

    /// All the cards that an `of` has still to draw, as a hand that is not looked at yet.
    fn deal(
        &mut self,
        search: &Search,
        repeat: &Repeat,
        deck: &str,
        pile: &Pile,
    ) -> Result<Option<Fork>, Fault> {
        let count = self.machine.get(repeat.count).as_int();
        let Some(count) = count.filter(|count| (2..=pile.left().into()).contains(count)) else {
            return Ok(None);
        };
        // Which cards of a class are gone was not kept, so the hand must not be able to tell either.
        let views = self.views_at(search, repeat.end, repeat.to);
        let is_counted = !(repeat.is_total || views.is_whole || views.total || views.reads_ends());
        let look = |card: &usize| {
            let value = &pile.cards[*card].value;
            let takes = views.counts.iter().map(|(test, bounds)| test.takes(value, bounds));
            (takes.collect::<Vec<bool>>(), (!is_counted).then_some(value))
        };
        self.budget.spend(20 * pile.counts.len())?;
        for class in self.decks.classes(deck, pile).iter().filter(|class| class.len() > 1) {
            self.decks.split(deck, pile, class, class.iter().map(look).collect());
        }
        self.decks.go_on(deck)?;
        let faces = pile.entries().map(|(card, counts)| (card.value.clone(), counts.left.into()));
        let hand = Lot { faces: faces.collect(), total: pile.left().into(), count: count as u32 };
        let (hand, earlier) =
            (Mixed::new(vec![hand], true, &mut self.budget)?, self.machine.get(repeat.to));
        let known = match repeat.is_total {
            true => Pool::new([]).plus(earlier)?,
            false => Pool::of(earlier.as_list()?.iter().cloned()),
        };
        let hand = super::unrolled::Unrolled { known, ..self.unrolled_of(hand)? };
        let hand = self.put_off(hand)?;
        let spread = match repeat.is_total {
            true => self.roll_numbers(hand, Views::total())?,
            false => self.surely(vec![Value::Unrolled(hand)]),
        };
        Ok(Some(Fork::of(spread, [repeat.to], repeat.end)))
    }
}
