//! A `for` whose turns are independent is not a loop to `odds`. Each turn is a die, whose faces are
//! what it adds to a list or to some tallies.

use super::engine::{Engine, Search};
use super::fork::Fork;
use super::mixed::Mixed;
use super::nesting::is_the_games_own;
use super::scope::Scope;
use super::sweep::{self, ABSENT, Group};
use super::tallies::Mixture;
use super::views::{Uses, Views};
use super::weights::Spread;
use crate::limits;
use crate::program::{Each, Items, Register};
use crate::value::{Fault, Pool, Value};
use dashu_int::UBig;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

impl Engine<'_> {
    fn body_of<'s>(
        &mut self,
        scope: &'s Scope,
        position: usize,
        each: &Each,
    ) -> Option<&'s Rc<Scope>> {
        let site = scope.site(position);
        let body = site.inner.get_or_init(|| self.turn(scope, each.body.clone())).as_ref();
        body.filter(|_| !site.is_dependent.get() && !self.machine.has_supply())
    }

    fn unrolled_items(&self, each: &Each) -> Option<(Register, u32)> {
        let (Items::Pool { pool, .. } | Items::List(pool)) = each.items else { return None };
        Some((pool, self.unrolled_in(pool)?))
    }

    /// Whether there is nothing to do with a loop but to run it.
    pub(super) fn is_plain_loop(&mut self, search: &Search, position: usize, each: &Each) -> bool {
        self.unrolled_items(each).is_none()
            && self.body_of(search.scope, position, each).is_none_or(|body| !body.can_vary)
    }

    pub(super) fn each(
        &mut self,
        search: &Search,
        position: usize,
        each: &Each,
    ) -> Result<Fork, Fault> {
        let (scope, unrolled) = (search.scope, self.unrolled_items(each));
        // The pool is moved just after this, and the loop's own copy is then all that may be left of it.
        let is_spent = unrolled.is_none_or(|(pool, _)| !scope.plan.is_live(position + 2, pool));
        let dice = match unrolled {
            Some((_, pool)) => self.all_dice(&Value::Unrolled(pool))?,
            None => None,
        };
        if is_spent
            && unrolled.is_some() == dice.is_some()
            && let Some(body) = self.body_of(scope, position, each)
        {
            match self.try_turns(search, each, body, dice.as_ref())? {
                Some(spread) => return Ok(Fork { next: each.end, ..Fork::through(spread, body) }),
                None => scope.site(position).is_dependent.set(true),
            }
        }
        if let Some((register, pool)) = unrolled {
            if let Some(fork) = self.add_up(search, position, register, pool)? {
                return Ok(fork);
            }
            if let Some(dice) = dice {
                if !is_spent
                    && let Some(body) = self.body_of(scope, position, each)
                    && let Some(spread) = self.counts_first(search, each, body, register, &dice)?
                {
                    let to = [register].into_iter().collect();
                    return Ok(Fork { to, next: each.end, ..Fork::through(spread, body) });
                }
                return self.by_faces(search, position, each, &dice, is_spent);
            }
        }
        Ok(Fork::of(self.surely(Vec::new()), [], position + 1))
    }

    /// For a loop that picks from a pool which is only counted afterwards. Those counts are rolled
    /// first. Gives a pool that has them, and then what the loop leaves in its body's outputs.
    fn counts_first(
        &mut self,
        search: &Search,
        each: &Each,
        body: &Rc<Scope>,
        register: Register,
        dice: &Mixed,
    ) -> Result<Option<Rc<Spread>>, Fault> {
        let views = self.views_at(search, each.end, register);
        let written = search.scope.plan.at(each.end).live.views(register);
        let mut read_later = written.into_iter().flat_map(Views::bounds).chain([&register]);
        if views.is_whole
            || views.total
            || views.reads_ends()
            || body.gathered.is_empty()
            || read_later.any(|it| body.changed.registers.contains(it))
        {
            return Ok(None);
        }
        let mut kinds = IndexSet::<_, FxBuildHasher>::default();
        let class = |face: &Value| {
            let takes = views.counts.iter().map(|(test, bounds)| test.takes(face, bounds));
            kinds.insert_full((*face != ABSENT).then(|| takes.collect::<Vec<bool>>())).0
        };
        let classes: Vec<usize> = dice.values.iter().map(class).collect();
        let (mut values, mut weights) = (Vec::new(), Vec::new());
        for split in dice.split(&classes, &mut self.budget)? {
            let part = dice.with(split.groups.iter().map(|(_, it)| it.clone()).collect());
            let left = self.try_turns(search, each, body, Some(&part))?;
            let Some(left) = left.filter(|left| left.is_certain()) else { return Ok(None) };
            let run = |(class, group): &(usize, Group)| {
                let face = &dice.values[classes.iter().position(|own| own == class)?];
                (*face != ABSENT).then(|| (face.clone(), group.count))
            };
            values.push(Pool::new(split.groups.iter().filter_map(run)).into());
            values.extend_from_slice(&left.values);
            weights.push(split.weight);
        }
        let rolled = (values, weights, sweep::ways(&dice.hand, dice.is_dealt));
        self.spread_of(rolled, 1 + body.outputs.len()).map(Some)
    }

    /// [`Engine::independent_turns`], with the machine put back as it was.
    fn try_turns(
        &mut self,
        search: &Search,
        each: &Each,
        body: &Rc<Scope>,
        dice: Option<&Mixed>,
    ) -> Result<Option<Rc<Spread>>, Fault> {
        let before: Vec<Value> = Self::values(&self.machine, &body.changed).cloned().collect();
        let item = self.machine.copy(each.item);
        let spread = self.independent_turns(search, each, body, dice);
        self.restore(&body.changed, &before);
        self.machine.set(each.item, item);
        match spread {
            // If the fault can really come about, the loop itself will meet it.
            Err(fault) if is_the_games_own(&fault) => Ok(None),
            spread => spread,
        }
    }

    /// What the loop leaves in its body's outputs, unless its turns depend on each other.
    fn independent_turns(
        &mut self,
        search: &Search,
        each: &Each,
        body: &Rc<Scope>,
        dice: Option<&Mixed>,
    ) -> Result<Option<Rc<Spread>>, Fault> {
        let column =
            |register: &Register| body.outputs.registers.iter().position(|it| it == register);
        let tallies: Vec<usize> = body.tallies.iter().filter_map(column).collect();
        let gathered = match body.gathered[..] {
            [] => None,
            [list] => {
                let views = self.views_at(search, each.end, list);
                if views.uses.has(Uses::ORDERED.and(Uses::GROWN)) {
                    return Ok(None);
                }
                column(&list).map(|column| (column, self.machine.copy(list)))
            }
            _ => return Ok(None),
        };
        let added: Vec<usize> =
            tallies.iter().copied().chain(gathered.as_ref().map(|it| it.0)).collect();
        let turns = match dice {
            Some(dice) => self.turns_by_face(search, each, body, dice, &added)?,
            None => self.turns_by_item(search, each, body, &added)?,
        };
        let (Some(turns), is_dealt) = (turns, dice.is_some_and(|dice| dice.is_dealt)) else {
            return Ok(None);
        };
        let mut base: Vec<Value> = Self::values(&self.machine, &body.outputs).cloned().collect();
        tallies.iter().for_each(|tally| base[*tally] = Value::Int(0));
        let Some((column, earlier)) = gathered else {
            return self.tally(base, &tallies, &turns, is_dealt);
        };
        let is_one_item = |outcome: &[Value]| {
            outcome[column].as_list().is_ok_and(|items| items.len() < 2)
                && tallies.iter().all(|tally| outcome[*tally] == Value::Int(0))
        };
        if !turns.iter().flat_map(Mixture::outcomes).all(is_one_item) {
            return Ok(None);
        }
        let item =
            |outcome: &[Value]| Ok(outcome[column].as_list()?.first().unwrap_or(&ABSENT).clone());
        let lots = turns.iter().map(|turn| turn.lot(ABSENT, item, &mut self.budget));
        let items = Mixed::new(lots.collect::<Result<_, _>>()?, is_dealt, &mut self.budget)?;
        base[column] = self.put_off_mixed(items, &Pool::of(earlier.as_list()?.iter().cloned()))?;
        Ok(Some(self.surely(base)))
    }

    /// For items that are known. Whatever else a turn changes must not depend on chance, and is left changed.
    fn turns_by_item(
        &mut self,
        search: &Search,
        each: &Each,
        body: &Rc<Scope>,
        added: &[usize],
    ) -> Result<Option<Vec<Mixture>>, Fault> {
        let is_read = body.inputs.registers.contains(&each.item);
        let are_alike = !is_read && added.len() == body.outputs.len();
        let listed = match each.items {
            Items::Range { .. } => Value::Nothing,
            Items::List(items) | Items::Pool { pool: items, .. } => self.machine.copy(items),
        };
        let (count, items): (usize, Box<dyn Iterator<Item = Value>>) = match (each.items, &listed) {
            (Items::Range { first, last }, _) => {
                let ends = self.machine.get(first).as_int().zip(self.machine.get(last).as_int());
                let Some((first, last)) = ends else { return Ok(None) };
                let count = last.saturating_sub(first).saturating_add(1).max(0);
                (count.try_into().unwrap_or(usize::MAX), Box::new((first..=last).map(Value::Int)))
            }
            (_, Value::Pool(pool)) => (pool.len()?, Box::new(pool.items()?.cloned())),
            (_, list) => (list.as_list()?.len(), Box::new(list.as_list()?.iter().cloned())),
        };
        if count > limits::ITEMS.most {
            return Ok(None);
        }
        let mut turns = IndexMap::<*const Spread, (Rc<Spread>, u32), FxBuildHasher>::default();
        for item in items.take(if are_alike { 1 } else { count }) {
            self.machine.set(each.item, item);
            let spread = self.outcomes(body, &[], search.returned)?;
            self.budget.spend(10 + spread.values.len())?;
            let Some(first) = spread.outcomes().next() else { return Ok(None) };
            if !only_adds(&spread, first, added) {
                return Ok(None);
            }
            self.restore(&body.outputs, first);
            let copies = if are_alike { count as u32 } else { 1 };
            turns.entry(Rc::as_ptr(&spread)).or_insert((spread.clone(), 0)).1 += copies;
        }
        let die = |(spread, count)| Mixture {
            parts: vec![(Some(spread), UBig::ONE)],
            total: UBig::ONE,
            count,
        };
        Ok(Some(turns.into_values().map(die).collect()))
    }

    /// For dice that are not rolled, and so come in no known order. No turn may change anything else.
    fn turns_by_face(
        &mut self,
        search: &Search,
        each: &Each,
        body: &Rc<Scope>,
        dice: &Mixed,
        added: &[usize],
    ) -> Result<Option<Vec<Mixture>>, Fault> {
        let before: Vec<Value> = Self::values(&self.machine, &body.outputs).cloned().collect();
        let mut spreads = vec![None; dice.values.len()];
        for face in (0..spreads.len()).rev().filter(|face| dice.shows(*face)) {
            self.machine.put(each.item, &dice.values[face]);
            let spread = self.outcomes(body, &[], search.returned)?;
            self.budget.spend(10 + spread.values.len())?;
            if !only_adds(&spread, &before, added) || (dice.is_dealt && !spread.is_certain()) {
                return Ok(None);
            }
            spreads[face] = Some(spread);
        }
        Ok(Some(mixtures(dice, &spreads)))
    }
}

/// Whether each outcome is as `like`, but for the values that are added to.
fn only_adds(spread: &Spread, like: &[Value], added: &[usize]) -> bool {
    let is_like = |outcome: &[Value]| {
        outcome.iter().zip(like).enumerate().all(|(at, (a, b))| added.contains(&at) || a == b)
    };
    spread.stops.is_empty() && spread.outcomes().all(is_like)
}

/// The dice, with the outcomes of each face.
pub(super) fn mixtures(dice: &Mixed, spreads: &[Option<Rc<Spread>>]) -> Vec<Mixture> {
    let mixture = |group: &Group| {
        let parts = spreads.iter().cloned().zip(group.weights.iter().cloned());
        let parts = parts.filter(|(_, weight)| !weight.is_zero()).collect();
        Mixture { parts, total: group.total.clone(), count: group.count }
    };
    dice.hand.iter().map(mixture).collect()
}
