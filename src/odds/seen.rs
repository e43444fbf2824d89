//! What some views see of a pool, built up as its items come.

use super::budget::{Budget, words};
use super::series::Series;
use super::views::Views;
use crate::value::{Fault, Pool, Value, number};
use dashu_int::UBig;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::Hash;

/// Faces, each with its number of dice. A face is mostly given by its position among the faces.
pub(super) type Runs<F = u32> = SmallVec<[(F, u32); 4]>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Seen<F = u32> {
    pub total: Value,
    pub length: u32,
    pub counts: SmallVec<[u32; 2]>,
    /// Highest first.
    pub ends: Runs<F>,
    /// The faces at the places that are read.
    pub marks: SmallVec<[u32; 2]>,
}

pub(super) struct Found {
    pub seen: Seen,
    /// A pool that looks like that, but perhaps for its total. Empty if no face is seen.
    pub runs: Runs,
    pub weight: UBig,
}

impl<F: Ord + Clone> Seen<F> {
    pub fn blank(views: &Views<Value>) -> Self {
        Seen {
            total: Value::Int(0),
            length: 0,
            counts: smallvec::smallvec![0; views.counts.len()],
            ends: SmallVec::new(),
            marks: SmallVec::new(),
        }
    }

    /// Adds to the ends, and drops from between them what the views don't reach.
    pub fn add_to_ends(&mut self, face: &F, copies: u32, views: &Views<Value>) {
        if !views.is_whole && views.highest == 0 && views.lowest == 0 {
            return;
        }
        match self.ends.binary_search_by(|(own, _)| face.cmp(own)) {
            Ok(run) => self.ends[run].1 += copies,
            Err(run) => self.ends.insert(run, (face.clone(), copies)),
        }
        let size: u32 = self.ends.iter().map(|run| run.1).sum();
        let (unseen, mut start) = (views.highest..size.saturating_sub(views.lowest), 0);
        if !views.is_whole && !unseen.is_empty() {
            self.ends.retain(|(_, copies)| {
                let run = start..start + *copies;
                *copies -= overlap(&run, &unseen);
                start = run.end;
                *copies > 0
            });
        }
    }
}

pub(super) fn overlap(a: &std::ops::Range<u32>, b: &std::ops::Range<u32>) -> u32 {
    a.end.min(b.end).saturating_sub(a.start.max(b.start))
}

impl Found {
    pub fn bytes_in_table(&self) -> usize {
        bytes_in_table(&self.seen, &self.runs) + 8 * words(&self.weight)
    }

    /// A pool that the views can't tell from those that this stands for.
    pub fn pool(&self, values: &[Value], views: &Views<Value>) -> Result<Pool, Fault> {
        if !views.reads_faces() {
            return Ok(Pool::of_total(self.seen.total.clone(), Some(self.seen.length)));
        }
        let runs = self.runs.iter().map(|(face, count)| (values[*face as usize].clone(), *count));
        let pool = Pool::new(runs);
        if !views.total {
            return Ok(pool);
        }
        let short = number::add(&self.seen.total, &number::negate(&pool.total()?)?)?;
        pool.plus(&short)
    }
}

fn bytes_in_table(seen: &Seen, runs: &Runs) -> usize {
    330 + 16 * (runs.len() + seen.ends.len() + seen.total.weight())
}

/// What each face is to the views.
pub(super) struct Reader<'a> {
    pub views: &'a Views<Value>,
    values: &'a [Value],
    /// What each face adds to the total.
    pub amounts: &'a [Value],
    /// If it is set, a total is no part of what is seen, but its place in a series, in steps of this.
    pub stride: Option<i64>,
}

impl<'a> Reader<'a> {
    pub fn new(views: &'a Views<Value>, values: &'a [Value], amounts: &'a [Value]) -> Self {
        Reader { views, values, amounts, stride: None }
    }

    pub fn takes(&self, face: u32) -> SmallVec<[bool; 8]> {
        let value = &self.values[face as usize];
        self.views.counts.iter().map(|(test, bounds)| test.takes(value, bounds)).collect()
    }

    /// Gives how far the series must be moved up. `takes` is that of the face.
    #[inline]
    pub fn add(
        &self,
        seen: &mut Seen,
        (face, takes): (u32, &[bool]),
        copies: u32,
        budget: &mut Budget,
    ) -> Result<i64, Fault> {
        if copies == 0 {
            return Ok(0);
        }
        seen.length += if self.views.length { copies } else { 0 };
        for (count, takes) in seen.counts.iter_mut().zip(takes) {
            *count += copies * u32::from(*takes);
        }
        seen.add_to_ends(&face, copies, self.views);
        if !self.views.total {
            return Ok(0);
        }
        let amount = &self.amounts[face as usize];
        if let (Some(stride), Value::Int(amount)) = (self.stride, amount) {
            return Ok(amount / stride * i64::from(copies));
        }
        if amount.as_int().is_none() || seen.total.as_int().is_none() {
            budget.spend(4 * number::cost(&seen.total, amount))?;
        }
        let more = number::multiply(amount, &Value::Int(copies.into()))?;
        seen.total = number::add(&seen.total, &more)?;
        Ok(0)
    }
}

/// The states of a roll that is under way, by how far it has got and what has been seen.
pub(super) struct Partial<K> {
    pub states: IndexMap<(K, Seen), (Runs, Series), FxBuildHasher>,
    pub bytes: usize,
    /// The words of one weight.
    width: usize,
}

impl<K: Hash + Eq> Partial<K> {
    /// With room for weights up to `most`.
    pub fn new(most: &UBig) -> Self {
        Partial { states: IndexMap::default(), bytes: 0, width: words(most) }
    }

    pub fn starting(key: K, views: &Views<Value>, most: &UBig) -> Self {
        let mut partial = Partial::new(most);
        let certain = (Runs::new(), Series::of(&[UBig::ONE], 1, most));
        partial.states.insert((key, Seen::blank(views)), certain);
        partial
    }

    /// Adds `from` times `ways`, moved up by `shift`.
    #[inline]
    pub fn add(
        &mut self,
        key: (K, Seen),
        runs: impl FnOnce() -> Runs,
        (from, shift, ways): (&Series, i64, &UBig),
        budget: &mut Budget,
    ) -> Result<(), Fault> {
        budget.spend(16 + key.1.ends.len() + from.len() * self.width * words(ways) / 6)?;
        let mut bytes = 0;
        let (_, series) = match self.states.entry(key) {
            Entry::Occupied(state) => state.into_mut(),
            Entry::Vacant(state) => {
                let runs = runs();
                bytes = bytes_in_table(&state.key().1, &runs);
                state.insert((runs, from.cleared()))
            }
        };
        let before = series.len();
        series.add(from, shift, ways);
        bytes += 12 * self.width * (series.len() - before);
        self.bytes += bytes;
        budget.hold(bytes)
    }

    pub fn finish(self, stride: Option<i64>, budget: &mut Budget) -> Result<Vec<Found>, Fault> {
        let mut found = Vec::with_capacity(self.states.len());
        for ((_, seen), (runs, series)) in self.states {
            if series.len() > 1 {
                budget.hold(series.len() * (bytes_in_table(&seen, &runs) + 8 * self.width))?;
            }
            for (place, weight) in series.weights().filter(|(_, weight)| !weight.is_zero()) {
                let total = stride.map_or(seen.total.clone(), |stride| Value::Int(place * stride));
                found.push(Found {
                    seen: Seen { total, ..seen.clone() },
                    runs: runs.clone(),
                    weight,
                });
            }
        }
        Ok(found)
    }
}

pub(super) fn extended(runs: &Runs, face: u32, count: u32) -> Runs {
    let mut runs = Runs::from_slice(runs);
    if count > 0 {
        runs.push((face, count));
    }
    runs
}
