//! Rolls a hand of dice face by face, with binomial weights, keeping only what the views can see.

use super::budget::Budget;
use super::placing::{self, Placing};
use super::seen::{Found, Partial, Reader, Runs, Seen, extended, overlap};
use super::totals::{self, Term, Totals};
use super::views::Views;
use super::weights::reduce;
use crate::value::{Fault, Value, number};
use dashu_int::UBig;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::ops::Range;
use std::rc::Rc;

/// The face of a die that is not in the pool after all, as when a `where` has left it out.
pub(super) const ABSENT: Value = Value::Unset;

const FOUND_BYTES: usize = 200;
/// With more groups than this, it is quicker to roll each by itself.
const MOST_GROUPS: usize = 6;

/// Dice that are alike and independent.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub count: u32,
    /// One for each face.
    pub weights: Rc<[UBig]>,
    pub total: UBig,
}

#[derive(Clone)]
pub(super) struct Sweep<'a> {
    pub values: &'a [Value],
    /// What each face adds to the total, if that is not its value.
    pub scores: Option<&'a [Value]>,
    pub hand: &'a [Group],
    /// Whether each group is of cards that are dealt from one pack, whose copies are its weights.
    pub is_dealt: bool,
    /// The positions that are kept, highest die first. If dice may be absent it reaches to one end.
    pub window: Range<u32>,
    pub views: &'a Views<Value>,
}

/// Faces that the views can't tell apart.
struct Class {
    face: u32,
    /// Whether each count takes them.
    takes: SmallVec<[bool; 8]>,
}

impl Group {
    pub fn new(count: u32, mut weights: Vec<UBig>, mut total: UBig) -> Group {
        reduce(&mut weights, &mut total);
        Group { count, weights: weights.into(), total }
    }

    pub fn certain(count: u32, face: usize, faces: usize) -> Group {
        Group {
            count,
            weights: (0..faces).map(|other| UBig::from(other == face)).collect(),
            total: UBig::ONE,
        }
    }
}

/// All the ways for a hand to fall.
pub(super) fn ways(hand: &[Group], is_dealt: bool) -> UBig {
    hand.iter().map(|group| placing::ways(&group.total, group.count, is_dealt)).product()
}

pub(super) fn absent_among(values: &[Value]) -> Option<u32> {
    // Only `none` sorts before it.
    values.iter().take(2).position(|value| *value == ABSENT).map(|face| face as u32)
}

/// The step between the totals of these amounts, if a series of those of so many dice would be dense.
pub(super) fn stride_of(amounts: &[Value], count: u32) -> Option<i64> {
    let amounts = amounts.iter().filter(|amount| **amount != ABSENT).map(small);
    let mut amounts: Vec<i64> = amounts.collect::<Option<_>>()?;
    amounts.push(0);
    amounts.sort_unstable();
    amounts.dedup();
    let stride = amounts.iter().map(|it| it.unsigned_abs()).fold(0, totals::common_stride).max(1);
    let faces = amounts.into_iter().map(|amount| (amount, UBig::ONE)).collect();
    totals::is_dense(&[Term { faces, count: count as usize }], stride).then_some(stride as i64)
}

/// A whole number of which any pool's total fits in a word.
fn small(amount: &Value) -> Option<i64> {
    amount.as_int().filter(|amount| amount.unsigned_abs() < 1 << 40)
}

impl Sweep<'_> {
    /// The weights are out of the hand's [`ways`].
    pub fn run(&self, budget: &mut Budget) -> Result<Vec<Found>, Fault> {
        if let Some(found) = self.one_figure(budget)? {
            return Ok(found);
        }
        if let Some(found) = self.best_few(budget)? {
            return Ok(found);
        }
        match self.hand.len() {
            2.. if !self.is_ordered() => self.group_by_group(budget),
            groups if groups > MOST_GROUPS => self.group_by_group(budget),
            _ => self.face_by_face(budget),
        }
    }

    fn dice(&self) -> u32 {
        self.hand.iter().map(|group| group.count).sum()
    }

    fn is_all_kept(&self) -> bool {
        self.window.len() as u32 == self.dice()
    }

    /// Whether it matters which faces are higher.
    fn is_ordered(&self) -> bool {
        self.views.is_whole || self.views.reads_ends() || !self.is_all_kept()
    }

    fn reader(&self) -> Reader<'_> {
        Reader::new(self.views, self.values, self.scores.unwrap_or(self.values))
    }

    /// The quick way, where all that is seen is one total, one count or the length. Gives what each
    /// face adds to that, too.
    pub fn figure(&self, budget: &mut Budget) -> Result<Option<(Totals, Vec<i64>)>, Fault> {
        let (views, absent) = (self.views, absent_among(self.values));
        let is_length = views.length && absent.is_some();
        let figures = usize::from(views.total) + usize::from(is_length) + views.counts.len();
        if figures != 1 || views.is_whole || views.reads_ends() || self.is_dealt {
            return Ok(None);
        }
        let amount = |face: usize| match views.counts.first() {
            _ if self.values[face] == ABSENT => Some(0),
            Some((test, bounds)) => Some(test.takes(&self.values[face], bounds).into()),
            None if is_length => Some(1),
            None => small(&self.scores.unwrap_or(self.values)[face]),
        };
        let Some(amounts) = (0..self.values.len()).map(amount).collect::<Option<Vec<i64>>>() else {
            return Ok(None);
        };
        budget.hold(self.hand.len() * 32 * amounts.len())?;
        let Some(totals) = self.totals(&amounts, absent.is_some(), budget)? else {
            return Ok(None);
        };
        budget.hold(totals.weights.len() * FOUND_BYTES).map(|()| Some((totals, amounts)))
    }

    fn one_figure(&self, budget: &mut Budget) -> Result<Option<Vec<Found>>, Fault> {
        let Some((totals, amounts)) = self.figure(budget)? else { return Ok(None) };
        let (views, absent) = (self.views, absent_among(self.values));
        let is_length = views.length && absent.is_some();
        let length = if views.length { self.window.len() as u32 } else { 0 };
        let blank = Seen { length, ..Seen::blank(views) };
        let showing = |wanted| (0..).zip(&amounts).find(|(_, it)| **it == wanted).map(|it| it.0);
        let (passing, failing) = (showing(1), showing(0).filter(|_| absent.is_none()));
        let weights = (0..).zip(totals.weights).filter(|(_, weight)| !weight.is_zero());
        let found = weights.map(|(above, weight)| {
            let (figure, mut seen, mut runs) =
                (totals.first + above * totals.stride, blank.clone(), Runs::new());
            match seen.counts.first_mut() {
                Some(count) => {
                    *count = figure as u32;
                    runs.extend(passing.map(|face| (face, *count)));
                    runs.extend(failing.map(|face| (face, self.dice() - *count)));
                }
                None if is_length => seen.length = figure as u32,
                None => seen.total = Value::Int(figure),
            }
            Found { seen, runs, weight }
        });
        Ok(Some(found.collect()))
    }

    fn totals(
        &self,
        amounts: &[i64],
        has_absent: bool,
        budget: &mut Budget,
    ) -> Result<Option<Totals>, Fault> {
        let term = |group: &Group| {
            let shown = amounts.iter().copied().zip(group.weights.iter().cloned());
            let mut faces: Vec<_> = shown.filter(|(_, weight)| !weight.is_zero()).collect();
            faces.sort_by_key(|(amount, _)| *amount);
            faces.dedup_by(|later, earlier| {
                later.0 == earlier.0 && {
                    earlier.1 += &later.1;
                    true
                }
            });
            (!faces.is_empty()).then_some(Term { faces, count: group.count as usize })
        };
        let Some(mut terms) = self.hand.iter().map(term).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let (is_highest, kept) = (self.window.start == 0, self.window.len());
        if self.is_all_kept() {
            return totals::sum(terms, budget);
        }
        let is_plain = self.views.total && self.scores.is_none() && !has_absent && kept > 0;
        match terms.pop().filter(|_| terms.is_empty() && is_plain) {
            Some(term) if is_highest || self.window.end == self.dice() => {
                super::kept::total(term, kept, is_highest, budget)
            }
            _ => Ok(None),
        }
    }

    /// The faces in the order that they are placed, and their weights in each group. Those that the
    /// views can't tell apart are one, and absent dice come last.
    fn classes(
        &self,
        is_upward: bool,
        budget: &mut Budget,
    ) -> Result<(Vec<Class>, Placing), Fault> {
        let (views, reader, faces) = (self.views, self.reader(), self.values.len() as u32);
        budget.hold(self.values.len() * (150 + 8 * views.counts.len() + 24 * self.hand.len()))?;
        let absent = absent_among(self.values);
        let order = (0..faces).map(|face| if is_upward { face } else { faces - 1 - face });
        let (mut classes, mut weights) = (Vec::new(), vec![Vec::<UBig>::new(); self.hand.len()]);
        let mut numbers = IndexMap::<_, usize, FxBuildHasher>::default();
        for face in order.filter(|face| Some(*face) != absent).chain(absent) {
            if self.hand.iter().all(|group| group.weights[face as usize].is_zero()) {
                continue;
            }
            let (takes, fresh) = (reader.takes(face), classes.len());
            let amount = views.total.then(|| &reader.amounts[face as usize]);
            let class = match views.is_whole || views.reads_ends() || Some(face) == absent {
                true => fresh,
                false => *numbers.entry((takes.clone(), amount)).or_insert(fresh),
            };
            if class == fresh {
                classes.push(Class { face, takes });
                weights.iter_mut().for_each(|weights| weights.push(UBig::ZERO));
                // Where only some dice are kept, faces are alike only if none lies between them.
                if !self.is_all_kept() {
                    numbers.retain(|_, class| *class == fresh);
                }
            }
            for (weights, group) in weights.iter_mut().zip(self.hand) {
                weights[class] += &group.weights[face as usize];
            }
        }
        Ok((classes, Placing::new(self.hand, weights, self.is_dealt)))
    }

    /// Whether to start from the lowest face. The end that is nearer to all that is seen is best.
    fn is_upward(&self) -> bool {
        let (views, window, dice) = (self.views, &self.window, self.dice());
        match () {
            _ if absent_among(self.values).is_some() && !self.is_all_kept() => window.start > 0,
            _ if !views.places.is_empty() => false,
            _ if views.is_whole || views.total || !views.counts.is_empty() => {
                dice - window.end < window.start
            }
            _ => views.highest == 0,
        }
    }

    fn face_by_face(&self, budget: &mut Budget) -> Result<Vec<Found>, Fault> {
        let (dice, absent, is_upward) = (self.dice(), absent_among(self.values), self.is_upward());
        // Places count from the top, and so can't be told on the way up.
        let mut views = if is_upward { self.views.of_parts() } else { self.views.clone() };
        views.length &= absent.is_some();
        let (window, near, far) = match is_upward {
            true => (dice - self.window.end..dice - self.window.start, views.lowest, views.highest),
            false => (self.window.clone(), views.highest, views.lowest),
        };
        let sees_all =
            views.is_whole || views.total || views.length || !views.counts.is_empty() || far > 0;
        let near = views.places.iter().copied().fold(near, u32::max);
        let limit = window.end.min(window.start.saturating_add(if sees_all { dice } else { near }));

        let (classes, mut placing) = self.classes(is_upward, budget)?;
        let mut reader = Reader::new(&views, self.values, self.scores.unwrap_or(self.values));
        reader.stride = stride_of(reader.amounts, window.len() as u32).filter(|_| views.total);
        // The dice that are not looked at are made up, to give a pool of the right size.
        let filler = classes.last().filter(|_| absent.is_none()).map(|class| class.face);
        let filled = |runs: Runs, placed: u32| match filler {
            Some(filler) => extended(&runs, filler, overlap(&(placed..dice), &window)),
            None => runs,
        };
        let (most, held) = (ways(self.hand, self.is_dealt), budget.bytes);
        let (mut open, mut done) = (Partial::starting(0, &views, &most), Partial::new(&most));
        if limit == 0 {
            for ((_, seen), (runs, one)) in std::mem::take(&mut open.states) {
                done.add((0, seen), || filled(runs, 0), (&one, 0, &placing.all_ways()), budget)?;
            }
        }
        for (number, class) in classes.iter().enumerate() {
            if open.states.is_empty() {
                break;
            }
            let (moves, mut next) = (placing.advance(number, limit, budget)?, Partial::new(&most));
            for ((left, seen), (runs, series)) in &open.states {
                let position = moves[*left as usize].position;
                for step in &moves[*left as usize].each {
                    let placed = position..position + step.placed;
                    let kept =
                        if Some(class.face) == absent { 0 } else { overlap(&placed, &window) };
                    let mut seen = seen.clone();
                    let shift = reader.add(&mut seen, (class.face, &class.takes), kept, budget)?;
                    let is_here = |place: &&u32| {
                        let at = window.start.saturating_add(**place - 1);
                        kept > 0 && placed.contains(&at) && at < window.end
                    };
                    seen.marks.extend(views.places.iter().filter(is_here).map(|_| class.face));
                    let (runs, weight) =
                        (|| extended(runs, class.face, kept), (series, shift, &step.ways));
                    match step.next {
                        Some(left) => next.add((left, seen), runs, weight, budget)?,
                        None => {
                            done.add((0, seen), || filled(runs(), placed.end), weight, budget)?
                        }
                    }
                }
            }
            open = next;
            budget.bytes = held + open.bytes + done.bytes;
        }
        let mut found = done.finish(reader.stride, budget)?;
        if self.views.length && absent.is_none() {
            found.iter_mut().for_each(|found| found.seen.length = window.len() as u32);
        }
        Ok(found)
    }

    /// Rolls each group by itself, and puts together what is seen of them.
    fn group_by_group(&self, budget: &mut Budget) -> Result<Vec<Found>, Fault> {
        let parts = match self.is_upward() {
            _ if self.is_all_kept() => self.views.of_parts(),
            true => Views { lowest: self.dice() - self.window.start, ..Views::NONE },
            false => Views { highest: self.window.end, ..Views::NONE },
        };
        let mut all =
            vec![Found { seen: Seen::blank(&parts), runs: Runs::new(), weight: UBig::ONE }];
        let held = budget.bytes;
        for group in self.hand {
            let (hand, window) = (std::slice::from_ref(group), 0..group.count);
            let own = Sweep { hand, window, views: &parts, ..self.clone() }.run(budget)?;
            let mut joined = Merged::default();
            for (earlier, own) in all.iter().flat_map(|it| own.iter().map(move |own| (it, own))) {
                budget.multiply(6 + 2 * own.seen.ends.len(), &earlier.weight, &own.weight)?;
                budget.spend(number::cost(&earlier.seen.total, &own.seen.total))?;
                let mut seen = earlier.seen.clone();
                seen.total = number::add(&seen.total, &own.seen.total)?;
                seen.length += own.seen.length;
                seen.counts.iter_mut().zip(&own.seen.counts).for_each(|(count, own)| *count += own);
                own.seen.ends.iter().for_each(|(face, run)| seen.add_to_ends(face, *run, &parts));
                let runs = || earlier.runs.iter().chain(&own.runs).copied().collect();
                joined.add(seen, runs, &earlier.weight * &own.weight, budget)?;
            }
            budget.bytes = held + joined.bytes;
            all = joined.finish();
        }
        if self.is_all_kept() {
            return Ok(all);
        }
        // What is kept is now known, and each such pool is read as the views would.
        let (views, mut merged) = (self.views.of_parts(), Merged::default());
        let reader = Reader::new(&views, self.values, self.scores.unwrap_or(self.values));
        for Found { seen: Seen { mut ends, .. }, weight, .. } in all {
            let (mut seen, mut position, mut window) =
                (Seen::blank(&views), 0, self.window.clone());
            if self.is_upward() {
                ends.reverse();
                window = self.dice() - window.end..self.dice() - window.start;
            }
            for (face, copies) in &mut ends {
                let run = position..position + *copies;
                (position, *copies) = (run.end, overlap(&run, &window));
                reader.add(&mut seen, (*face, &reader.takes(*face)), *copies, budget)?;
            }
            merged.add(seen, || ends, weight, budget)?;
        }
        Ok(merged.finish())
    }
}

/// Outcomes, with those that look the same taken for one.
#[derive(Default)]
pub(super) struct Merged {
    found: IndexMap<Seen, Found, FxBuildHasher>,
    pub bytes: usize,
}

impl Merged {
    pub fn add(
        &mut self,
        seen: Seen,
        runs: impl FnOnce() -> Runs,
        weight: UBig,
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        match self.found.entry(seen) {
            Entry::Occupied(earlier) => earlier.into_mut().weight += weight,
            Entry::Vacant(place) => {
                let seen = place.key().clone();
                let bytes = place.insert(Found { seen, runs: runs(), weight }).bytes_in_table();
                self.bytes += bytes;
                budget.hold(bytes)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Vec<Found> {
        self.found.into_values().collect()
    }
}
