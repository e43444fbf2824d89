//! A Markov chain over states, solved exactly, one strongly connected component at a time.

use super::budget::{Budget, words};
use super::states::USUAL_STATES;
use super::weights::{Bases, Factors, Weights, reduce};
use super::words::{add_product, divide_exactly};
use crate::diagnostic::{Code, REPORT_IT};
use crate::value::{Fault, fault};
use dashu_base::Gcd;
use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cmp::Reverse;
use std::rc::Rc;

pub(super) type State = u32;

/// The state in which a loop that never ends is left.
pub(super) const ENDLESS: State = 0;
pub(super) const START: State = 1;

/// A state with no row is an ending, or has not been followed.
#[derive(Default)]
pub(super) struct Chain {
    rows: Vec<Option<Row>>,
    targets: Vec<State>,
}

#[derive(Clone)]
struct Row {
    /// Where its targets start, one for each weight.
    first: usize,
    weights: Rc<Weights>,
}

/// Only a `while` can bring a game back to a state. Any other way round must never be solved as a loop.
#[cold]
pub(super) fn false_loop() -> Fault {
    fault(
        Code::Internal,
        "`odds` came back to a state that the rules can't come back to",
        REPORT_IT,
    )
}

impl Chain {
    pub fn set_row(&mut self, state: State, targets: &[State], weights: Rc<Weights>) {
        if self.rows.is_empty() {
            self.rows.reserve(USUAL_STATES);
            self.targets.reserve(2 * USUAL_STATES);
        }
        while self.rows.len() <= state as usize {
            self.rows.push(None);
        }
        self.rows[state as usize] = Some(Row { first: self.targets.len(), weights });
        self.targets.extend_from_slice(targets);
    }

    /// Forgets the rows from `state` on.
    pub fn cut(&mut self, state: State) {
        self.rows.truncate(state as usize);
    }

    #[inline]
    fn row(&self, state: State) -> Option<(&[State], &Weights)> {
        let row = self.rows.get(state as usize)?.as_ref()?;
        Some((&self.targets[row.first..][..row.weights.each.len()], &row.weights))
    }

    #[inline]
    fn has_row(&self, state: State) -> bool {
        matches!(self.rows.get(state as usize), Some(Some(_)))
    }

    fn targets(&self, state: State) -> &[State] {
        self.row(state).map_or(&[], |(targets, _)| targets)
    }

    /// The fewest of the first `rows` rows, more or less, that leave under `tolerance` without an ending.
    pub fn rows_enough(
        &self,
        rows: usize,
        states: usize,
        is_ending: impl Fn(State) -> bool,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Option<State>, Fault> {
        let (mut enough, mut rows) = (None, rows.min(self.rows.len()));
        while rows > 0 && self.open_chance(rows, states, &is_ending, tolerance, budget)? < tolerance
        {
            (enough, rows) = (Some(rows as State), rows * 3 / 4);
        }
        Ok(enough)
    }

    /// At least the chance of reaching no ending by the first `rows` rows.
    fn open_chance(
        &self,
        rows: usize,
        states: usize,
        is_ending: impl Fn(State) -> bool,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<f64, Fault> {
        const MOST_SWEEPS: usize = 300;
        let mut mass = vec![0.0; states];
        mass[START as usize] = 1.0;
        let mut open = 1.0;
        for _ in 0..MOST_SWEEPS {
            for (state, (targets, weights)) in
                (0..rows).filter_map(|state| Some((state, self.row(state as State)?)))
            {
                let here = std::mem::take(&mut mass[state]);
                targets
                    .iter()
                    .zip(weights.roughly())
                    .for_each(|(target, chance)| mass[*target as usize] += here * chance);
                budget.spend(2 + targets.len() / 4)?;
            }
            budget.spend(states / 4)?;
            let unfinished = |states: std::ops::Range<usize>| {
                states
                    .filter(|state| !is_ending(*state as State))
                    .map(|state| mass[state])
                    .sum::<f64>()
            };
            let beyond = unfinished(rows..states);
            open = beyond + unfinished(0..rows);
            if open < tolerance || beyond >= tolerance {
                break;
            }
        }
        Ok(open)
    }

    /// The weight with which each state is the last, their common denominator, and its factors.
    pub fn solve(
        mut self,
        states: usize,
        is_loop_head: impl Fn(State) -> bool,
        bases: &mut Bases,
        budget: &mut Budget,
    ) -> Result<(Vec<UBig>, UBig, Factors), Fault> {
        let leads_to_endings = |state| !self.targets(state).iter().any(|it| self.has_row(*it));
        if let Some(start) = self.row(START)
            && self.rows.len() <= USUAL_STATES
            && start.0.iter().all(|state| leads_to_endings(*state))
        {
            return self.solve_shallow(start, states, bases, budget);
        }
        let (mut order, components) = self.components(states);
        let mut ranks = vec![usize::MAX; if components.is_empty() { 0 } else { states }];
        for component in components {
            let members = &mut order[component];
            if !members.iter().any(|state| is_loop_head(*state)) {
                return Err(false_loop());
            }
            // The heads of loops go last: the states between them cost little to eliminate.
            members.sort_unstable_by_key(|state| (is_loop_head(*state), Reverse(*state)));
            members.iter().enumerate().for_each(|(rank, state)| ranks[*state as usize] = rank);
            self.eliminate(members, &ranks, bases, budget)?;
            members.iter().for_each(|state| ranks[*state as usize] = usize::MAX);
            members.reverse();
        }
        order.reverse();

        let common = self.common_factors(&order, states, budget)?;
        let size = 24 + bases.bits(&common) / 8;
        budget.hold(size)?;
        let denominator = bases.product(&common);

        let mut open = Buffers::new(states, denominator.as_words().len());
        open.get(START).0.copy_from_slice(denominator.as_words());
        let mut share = Vec::new();
        for state in order {
            let Some((targets, weights)) = self.row(state) else { continue };
            let Some(mass) = open.take(state) else { continue };
            share.clear();
            if let [total] = weights.total.as_words() {
                share.extend_from_slice(mass);
                if *total > 1 {
                    divide_exactly(&mut share, *total);
                }
                while share.pop_if(|word| *word == 0).is_some() {}
            } else {
                share.extend_from_slice((UBig::from_words(mass) / &weights.total).as_words());
            }
            budget.bytes -= size;
            budget.multiply_words(2 + targets.len(), &share, weights.total.as_words())?;
            let (is_long, mut next) = (share.len() > 4, 0);
            while let Some(&target) = targets.get(next) {
                let (first, (sum, is_fresh)) = (next, open.get(target));
                next += 1;
                // Neighbours often lead to one state, and adding their weights first saves long products.
                while is_long && targets.get(next) == Some(&target) {
                    next += 1;
                }
                match &weights.each[first..next] {
                    [weight] => add_product(sum, &share, weight.as_words()),
                    run => add_product(sum, &share, run.iter().sum::<UBig>().as_words()),
                }
                if is_fresh {
                    budget.hold(size)?;
                }
            }
        }
        let last = |state| open.take(state).map_or(UBig::ZERO, UBig::from_words);
        Ok(((0..states as State).map(last).collect(), denominator, common))
    }

    /// The same where every way ends within two steps, as most of a sweep's do, and so needs no order.
    fn solve_shallow(
        &self,
        (targets, first): (&[State], &Weights),
        states: usize,
        bases: &Bases,
        budget: &mut Budget,
    ) -> Result<(Vec<UBig>, UBig, Factors), Fault> {
        let mut mass = vec![UBig::ZERO; states];
        budget.hold(first.bytes())?;
        if self.rows.len() == START as usize + 1 {
            targets.iter().zip(&first.each).for_each(|(to, weight)| mass[*to as usize] += weight);
            return Ok((mass, first.total.clone(), first.factors.clone()));
        }
        let mut shares: [UBig; USUAL_STATES] = Default::default();
        let mut common = Factors::default();
        for (to, weight) in targets.iter().zip(&first.each) {
            match self.row(*to) {
                Some(_) => shares[*to as usize] += weight,
                None => mass[*to as usize] += weight,
            }
        }
        let seconds = || {
            (0..).zip(&shares).filter_map(|(state, share)| {
                self.row(state).filter(|_| !share.is_zero()).map(|row| (share, row))
            })
        };
        seconds().for_each(|(_, (_, second))| common.cover(&second.factors));
        budget.hold(states * (24 + (bases.bits(&common) + bases.bits(&first.factors)) / 8))?;
        let whole = bases.product(&common);
        budget.multiply(states, &whole, &first.total)?;
        mass.iter_mut().filter(|it| !it.is_zero()).for_each(|it| *it *= &whole);
        for (share, (endings, second)) in seconds() {
            let share = share * bases.product(&common.over(&second.factors));
            budget.multiply(2 + endings.len(), &share, &second.total)?;
            endings.iter().zip(&second.each).for_each(|(to, it)| mass[*to as usize] += &share * it);
        }
        common.times(&first.factors);
        Ok((mass, whole * &first.total, common))
    }

    /// The factors of a denominator that every path's divides, so that each step is whole-number arithmetic.
    fn common_factors(
        &self,
        order: &[State],
        states: usize,
        budget: &mut Budget,
    ) -> Result<Factors, Fault> {
        let rows = || order.iter().filter_map(|state| Some((*state, self.row(*state)?)));
        let mut used = Factors::default();
        rows().for_each(|(_, (_, weights))| used.cover(&weights.factors));
        // A processor compares eight powers at once.
        let width = if used.len() > 3 { used.len().next_multiple_of(8) } else { used.len() };
        let mut common = vec![0; width];
        let (mut needs, mut need) = (Buffers::new(states, width), common.clone());
        let held = budget.bytes;
        needs.get(START);
        for (state, (targets, weights)) in rows() {
            let Some(own) = needs.take(state) else { continue };
            need.copy_from_slice(own);
            used.places_of(&weights.factors).for_each(|(place, power)| need[place] += power);
            let cover = |other: &mut [u32]| {
                other.iter_mut().zip(&need).for_each(|(other, need)| *other = (*other).max(*need))
            };
            budget.spend((2 + targets.len()) * (1 + used.len() / 16))?;
            let mut is_last = true;
            for target in targets.iter().filter(|target| self.has_row(**target)) {
                cover(needs.get(*target).0);
                is_last = false;
            }
            if is_last {
                cover(&mut common);
            }
            budget.bytes = held + size_of_val(&needs.all[..]);
            budget.hold(0)?;
        }
        budget.bytes = held;
        Ok(used.with_powers(&common))
    }

    /// Tarjan's method. Gives the states with rows, each after all that it leads to outside its own
    /// component, and the place of each component that has a cycle.
    fn components(&self, states: usize) -> (Vec<State>, Vec<std::ops::Range<usize>>) {
        const DONE: u32 = u32::MAX;
        let (mut order, mut cyclic) = (Vec::new(), Vec::new());
        // Each state's depth in `open`, from 1, or the least depth that it is known to reach.
        let (mut lowest, mut open, mut path) =
            (vec![0u32; states], vec![START], vec![(START, 1u32, self.targets(START).iter())]);
        lowest[START as usize] = 1;
        while let Some((state, depth, rest)) = path.last_mut() {
            let (state, depth) = (*state as usize, *depth);
            let reached = match rest.next() {
                Some(&target) if !self.has_row(target) => continue,
                Some(&target) if lowest[target as usize] == 0 => {
                    open.push(target);
                    lowest[target as usize] = open.len() as u32;
                    path.push((target, open.len() as u32, self.targets(target).iter()));
                    continue;
                }
                Some(&target) => lowest[target as usize],
                None => {
                    path.pop();
                    if lowest[state] == depth {
                        let start = order.len();
                        order.extend(
                            open.drain(depth as usize - 1..)
                                .inspect(|member| lowest[*member as usize] = DONE),
                        );
                        let has_cycle = order.len() > start + 1
                            || self.targets(state as State).contains(&(state as State));
                        cyclic.extend(has_cycle.then_some(start..order.len()));
                    }
                    lowest[state]
                }
            };
            if let Some((state, ..)) = path.last() {
                lowest[*state as usize] = lowest[*state as usize].min(reached);
            }
        }
        (order, cyclic)
    }

    /// Rewrites each member's row to lead only to later members and out of the component.
    fn eliminate(
        &mut self,
        members: &[State],
        ranks: &[usize],
        bases: &mut Bases,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        for (own_rank, &state) in members.iter().enumerate() {
            let Some((targets, weights)) = self.row(state) else { continue };
            let is_earlier =
                |target: &State| Some(ranks[*target as usize]).filter(|rank| *rank < own_rank);
            if !targets.iter().any(|target| *target == state || is_earlier(target).is_some()) {
                continue;
            }
            let mut row: IndexMap<State, UBig, _> =
                IndexMap::with_capacity_and_hasher(2 * targets.len(), FxBuildHasher);
            targets
                .iter()
                .zip(&weights.each)
                .for_each(|(target, weight)| *row.entry(*target).or_default() += weight);
            let (mut total, mut reduced_size) = (weights.total.clone(), words(&weights.total));
            while let Some(earliest) = row.keys().filter_map(is_earlier).min() {
                let (through, weight) =
                    (members[earliest], row.swap_remove(&members[earliest]).unwrap_or_default());
                let Some((onward, next)) = self.row(through) else { continue };
                let common = (&weight).gcd(&next.total);
                let (weight, scale) = (weight / &common, &next.total / &common);
                budget.multiply(4 + row.len() + onward.len(), &total, &next.total)?;
                row.values_mut().chain([&mut total]).for_each(|own| *own *= &scale);
                onward
                    .iter()
                    .zip(&next.each)
                    .for_each(|(target, next)| *row.entry(*target).or_default() += &weight * next);
                if words(&total) > 2 * reduced_size + 4 {
                    budget.multiply(20 + 2 * row.len(), &total, &total)?;
                    reduce(row.values_mut(), &mut total);
                    reduced_size = words(&total);
                }
            }
            total -= row.swap_remove(&state).unwrap_or_default();
            if total.is_zero() {
                (row, total) = ([(ENDLESS, UBig::ONE)].into_iter().collect(), UBig::ONE);
            }
            budget.multiply(20 + 2 * row.len(), &total, &total)?;
            budget.hold(row.len() * (32 + 8 * words(&total)))?;
            let (targets, each): (Vec<State>, Vec<UBig>) = row.into_iter().unzip();
            self.set_row(state, &targets, Rc::new(bases.weights(each, total, &Factors::default())));
        }
        Ok(())
    }
}

/// Some zeros for each state that wants them. Those of a state that is done with are used again.
struct Buffers<T> {
    all: Vec<T>,
    width: usize,
    /// Each state's place among the buffers, from 1, or 0 if it has none.
    places: Vec<u32>,
    free: Vec<u32>,
    made: u32,
}

impl<T: Copy + Default> Buffers<T> {
    fn new(states: usize, width: usize) -> Self {
        Buffers { all: Vec::new(), width, places: vec![0; states], free: Vec::new(), made: 0 }
    }

    #[inline(always)]
    fn at(&mut self, place: u32) -> &mut [T] {
        &mut self.all[(place as usize - 1) * self.width..][..self.width]
    }

    /// Gives whether it is new too.
    #[inline(always)]
    fn get(&mut self, state: State) -> (&mut [T], bool) {
        match self.places[state as usize] {
            0 => (self.make(state), true),
            place => (self.at(place), false),
        }
    }

    #[inline(never)]
    fn make(&mut self, state: State) -> &mut [T] {
        let place = self.free.pop().unwrap_or_else(|| {
            self.made += 1;
            self.all.resize(self.made as usize * self.width, T::default());
            self.made
        });
        self.places[state as usize] = place;
        self.at(place).fill(T::default());
        self.at(place)
    }

    fn take(&mut self, state: State) -> Option<&[T]> {
        let place = Some(std::mem::take(&mut self.places[state as usize])).filter(|it| *it > 0)?;
        self.free.push(place);
        Some(self.at(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::odds::Effort;

    #[test]
    fn only_a_way_round_through_a_while_is_a_loop() {
        let solve = |is_loop_head: bool| {
            let (mut chain, mut bases) = (Chain::default(), Bases::default());
            let certain = bases.weights(vec![UBig::ONE], UBig::ONE, &Factors::default());
            chain.set_row(START, &[START], Rc::new(certain));
            let mut budget = Budget::new(Effort::USUAL);
            chain.solve(2, |_| is_loop_head, &mut bases, &mut budget)
        };
        assert_eq!(solve(true).unwrap().0[ENDLESS as usize], UBig::ONE);
        assert_eq!(solve(false).unwrap_err().code, Code::Internal);
    }
}
