//! Chances as whole weights over one denominator, which is kept in factors so that no sum needs a gcd.

use super::Reduced;
use super::size::Footprint;
use super::words::{add_product, subtract_multiple};
use crate::value::Value;
use dashu_base::{BitTest, DivRem, Gcd};
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

const SMALL_PRIMES: [u8; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// If the weights come to less than the total, the rest is unresolved.
#[derive(Debug, Clone)]
pub(super) struct Weights {
    pub each: Vec<UBig>,
    pub total: UBig,
    pub factors: Factors,
    rough: OnceCell<Vec<f64>>,
    /// Of the total, once the weights have been summed.
    left: OnceCell<UBig>,
}

/// What can come of a roll, a call or a stretch of code.
#[derive(Debug, Clone)]
pub(super) struct Spread {
    /// `width` values for each outcome in turn.
    pub values: Vec<Value>,
    pub width: usize,
    /// The reason of each outcome that is a stop. Their weights come last.
    pub stops: Vec<Value>,
    pub weights: Rc<Weights>,
}

impl Spread {
    pub fn without_stops(values: Vec<Value>, width: usize, weights: Rc<Weights>) -> Rc<Spread> {
        Rc::new(Spread { values, width, stops: Vec::new(), weights })
    }

    /// Whether it has one outcome, which is sure to come and is not a stop.
    pub fn is_certain(&self) -> bool {
        self.stops.is_empty() && self.weights.each == [UBig::ONE] && self.weights.total.is_one()
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.weights.each.len() - self.stops.len())
            .map(|outcome| &self.values[outcome * self.width..][..self.width])
    }

    /// The weights of the outcomes, and those of the stops.
    pub fn split_at_stops(&self) -> (&[UBig], &[UBig]) {
        self.weights.each.split_at(self.weights.each.len() - self.stops.len())
    }

    /// The chance of the outcomes whose first value is `true`.
    pub fn chance_of_true(&self) -> RBig {
        let weighted = self.outcomes().zip(&self.weights.each);
        let holding = weighted.filter(|(outcome, _)| outcome[0] == Value::Flag(true));
        self.weights.chance(&holding.map(|(_, weight)| weight).sum())
    }

    pub fn bytes(&self, footprint: &mut Footprint) -> usize {
        150 + footprint.add(self.values.iter().chain(&self.stops)) + self.weights.bytes()
    }
}

impl Weights {
    pub fn bytes(&self) -> usize {
        180 + self.each.len() * (24 + self.total.bit_len() / 8)
    }

    pub fn unresolved(&self) -> RBig {
        let left = self.left.get_or_init(|| {
            let mut left = SmallVec::<[_; 8]>::from_slice(self.total.as_words());
            self.each.iter().for_each(|weight| subtract_multiple(&mut left, weight.as_words(), 1));
            UBig::from_words(&left)
        });
        if left.is_zero() { RBig::ZERO } else { self.chance(left) }
    }

    /// Each of these times each of the others in turn, added to the weight at its place, of `count` in all.
    pub fn gathered(&self, others: &Weights, places: &[usize], count: usize) -> Weights {
        let (total, mut factors) = (&self.total * &others.total, self.factors.clone());
        factors.times(&others.factors);
        let width = total.as_words().len();
        let mut sums = vec![0; count * width];
        for (weight, places) in self.each.iter().zip(places.chunks(others.each.len())) {
            for (other, place) in others.each.iter().zip(places) {
                add_product(
                    &mut sums[place * width..][..width],
                    weight.as_words(),
                    other.as_words(),
                );
            }
        }
        let each = sums.chunks(width).map(UBig::from_words).collect();
        Weights { each, total, factors, rough: OnceCell::new(), left: OnceCell::new() }
    }

    pub fn chance(&self, weight: &UBig) -> RBig {
        RBig::from_parts(weight.clone().into(), self.total.clone())
    }

    /// Each chance as a float, which only ever steers the search.
    pub fn roughly(&self) -> &[f64] {
        let shift = |number: &UBig| number.bit_len().saturating_sub(64);
        let top = |number: &UBig| u64::try_from(number >> shift(number)).unwrap_or(0) as f64;
        let rough = |weight| {
            top(weight) / top(&self.total)
                * 0.5f64.powi((shift(&self.total) - shift(weight)).min(2_000) as i32)
        };
        self.rough.get_or_init(|| self.each.iter().map(rough).collect())
    }
}

/// Each base's number with its power, in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Factors(SmallVec<[(u32, u32); 4]>);

impl Factors {
    pub fn times(&mut self, other: &Factors) {
        self.merge(other, |a, b| a + b);
    }

    /// Makes this a multiple of `other` too.
    #[inline]
    pub fn cover(&mut self, other: &Factors) {
        if self.0.is_empty() {
            return self.0.extend_from_slice(&other.0);
        }
        self.merge(other, u32::max);
    }

    /// What is left when these are divided by some of themselves.
    pub fn over(&self, divisor: &Factors) -> Factors {
        let mut rest = self.clone();
        rest.merge(divisor, |a, b| a - b);
        rest.0.retain(|(_, power)| *power > 0);
        rest
    }

    /// The place among these of each of another's bases, which must all be here, with its power there.
    pub fn places_of(&self, other: &Factors) -> impl Iterator<Item = (usize, u32)> {
        other.0.iter().map(|(base, power)| (self.0.partition_point(|own| own.0 < *base), *power))
    }

    /// The same bases with other powers.
    pub fn with_powers(&self, powers: &[u32]) -> Factors {
        let each = self.0.iter().zip(powers).filter(|(_, power)| **power > 0);
        Factors(each.map(|((base, _), power)| (*base, *power)).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the bases are all small primes.
    fn is_smooth(&self) -> bool {
        self.0.iter().all(|(base, _)| (*base as usize) < SMALL_PRIMES.len())
    }

    #[inline]
    fn merge(&mut self, other: &Factors, combine: impl Fn(u32, u32) -> u32) {
        let mut place = 0;
        for &(base, power) in &other.0 {
            while self.0.get(place).is_some_and(|own| own.0 < base) {
                place += 1;
            }
            match self.0.get_mut(place) {
                Some(own) if own.0 == base => own.1 = combine(own.1, power),
                _ => self.0.insert(place, (base, power)),
            }
        }
    }
}

/// The numbers that denominators are built from: small primes, and whatever those leave.
pub(super) struct Bases(IndexSet<UBig, rustc_hash::FxBuildHasher>);

impl Default for Bases {
    fn default() -> Self {
        Bases(SMALL_PRIMES.into_iter().map(UBig::from).collect())
    }
}

impl Bases {
    /// Weights in lowest terms, given all the total's factors. Where those are small it needs no gcd.
    pub fn factored(
        &mut self,
        mut each: Vec<UBig>,
        mut total: UBig,
        mut factors: Factors,
    ) -> Weights {
        if !factors.is_smooth() {
            return self.weights(each, total, &factors);
        }
        for (base, power) in &mut factors.0 {
            let shared = |most, weight: &UBig| {
                Some(take_out_prime(&mut weight.clone(), *base as usize, most)).filter(|it| *it > 0)
            };
            if let Some(shared) = each.iter().try_fold(*power, shared) {
                let divisor = self.0[*base as usize].pow(shared as usize);
                each.iter_mut().chain([&mut total]).for_each(|it| *it /= &divisor);
                *power -= shared;
            }
        }
        factors.0.retain(|(_, power)| *power > 0);
        Weights { each, total, factors, rough: OnceCell::new(), left: OnceCell::new() }
    }

    /// Weights in lowest terms. `likely` are factors that the total may have.
    pub fn weights(&mut self, mut each: Vec<UBig>, mut total: UBig, likely: &Factors) -> Weights {
        reduce(&mut each, &mut total);
        let (mut rest, mut factors) = (total.clone(), Factors::default());
        let larger = likely
            .0
            .iter()
            .map(|(base, _)| *base)
            .filter(|base| *base as usize >= SMALL_PRIMES.len());
        for base in (0..SMALL_PRIMES.len() as u32).chain(larger) {
            let power = match base as usize {
                _ if rest.is_one() => break,
                small if small < SMALL_PRIMES.len() => take_out_prime(&mut rest, small, u32::MAX),
                large => take_out(&mut rest, &self.0[large]),
            };
            if power > 0 {
                factors.0.push((base, power));
            }
        }
        if !rest.is_one() {
            factors.times(&Factors([(self.0.insert_full(rest).0 as u32, 1)].into_iter().collect()));
        }
        Weights { each, total, factors, rough: OnceCell::new(), left: OnceCell::new() }
    }

    /// Gives each weight's chance in lowest terms. Dividing by the total's known primes is far quicker
    /// than a gcd, and most weights leave one of a few denominators.
    pub fn lowest_terms(&self, weights: &Weights) -> impl FnMut(UBig) -> Reduced {
        let factors = &weights.factors.0[..];
        // The total's divisors are numbered, with a digit for each prime's power.
        let more =
            |divisors: u64, (_, power): &(u32, u32)| divisors.checked_mul(u64::from(*power) + 1);
        let is_smooth = weights.factors.is_smooth() && factors.iter().try_fold(1, more).is_some();
        let (mut totals, mut powers) = (FxHashMap::default(), [0; SMALL_PRIMES.len()]);
        move |mut weight| {
            if !is_smooth {
                return weights.chance(&weight).into();
            }
            let mut divisor = 0;
            for (&(base, most), power) in factors.iter().zip(&mut powers) {
                *power = take_out_prime(&mut weight, base as usize, most);
                divisor = divisor * (u64::from(most) + 1) + u64::from(*power);
            }
            let total = || &weights.total / self.product(&weights.factors.with_powers(&powers));
            Reduced::new(weight, totals.entry(divisor).or_insert_with(|| Arc::new(total())).clone())
        }
    }

    pub fn product(&self, factors: &Factors) -> UBig {
        factors.0.iter().map(|(base, power)| self.0[*base as usize].pow(*power as usize)).product()
    }

    pub fn bits(&self, factors: &Factors) -> usize {
        factors
            .0
            .iter()
            .map(|(base, power)| self.0[*base as usize].bit_len() * *power as usize)
            .sum()
    }
}

/// The bits that weights with a remainder may have, if there are many of them and if there are few.
pub(super) const SHORT: usize = 160;
pub(super) const LONG: usize = 4_096;

/// A rule that calls itself twice squares its denominator and doubles its outcomes at each level.
/// Its answer has a remainder anyway, so weights of more than `most_bits` are rounded down, and what
/// they lose joins the remainder. Gives whether they were.
pub(super) fn round_down(each: &mut [UBig], total: &mut UBig, most_bits: usize) -> bool {
    const KEPT: usize = SHORT / 2;
    let is_long = total.bit_len() > most_bits;
    if is_long {
        each.iter_mut().for_each(|weight| *weight = (&*weight << KEPT) / &*total);
        *total = UBig::ONE << KEPT;
    }
    is_long
}

/// Divides out all the copies of `base`, and gives their number.
fn take_out(number: &mut UBig, base: &UBig) -> u32 {
    let (quotient, remainder) = (&*number).div_rem(base);
    if !remainder.is_zero() {
        return 0;
    }
    *number = quotient;
    1 + number.remove(base).unwrap_or(0) as u32
}

/// The same for up to `most` copies of a small prime, by its position. It tries a word of them at once.
fn take_out_prime(number: &mut UBig, position: usize, most: u32) -> u32 {
    const WORDFULS: [(u32, u64); SMALL_PRIMES.len()] = {
        let (mut wordfuls, mut at) = ([(0, 0); SMALL_PRIMES.len()], 0);
        while at < wordfuls.len() {
            let prime = SMALL_PRIMES[at] as u64;
            wordfuls[at] = (u64::MAX.ilog(prime), prime.pow(u64::MAX.ilog(prime)));
            at += 1;
        }
        wordfuls
    };
    let (prime, (tried, wordful)) = (u64::from(SMALL_PRIMES[position]), WORDFULS[position]);
    if prime == 2 {
        let twos = number.trailing_zeros().unwrap_or(0).min(most as usize);
        *number >>= twos;
        return twos as u32;
    }
    let mut found = 0;
    if let Ok(mut word @ 1..) = u64::try_from(&*number) {
        while found < most && word % prime == 0 {
            (word, found) = (word / prime, found + 1);
        }
        *number = word.into();
        return found;
    }
    loop {
        let (mut rest, wanted) = (&*number % wordful, tried.min(most - found));
        let mut copies = if rest == 0 { wanted } else { 0 };
        while copies < wanted && rest % prime == 0 {
            (rest, copies) = (rest / prime, copies + 1);
        }
        if copies > 0 {
            *number /= prime.pow(copies);
        }
        found += copies;
        if copies < tried {
            return found;
        }
    }
}

pub(super) fn least_common_multiple<'n>(numbers: impl Iterator<Item = &'n UBig>) -> UBig {
    numbers.fold(UBig::ONE, |all, number| number / (&all).gcd(number) * all)
}

pub(super) fn reduce<'w>(each: impl IntoIterator<Item = &'w mut UBig>, total: &mut UBig) {
    let mut each: SmallVec<[&mut UBig; 16]> = each.into_iter().collect();
    let mut common = total.clone();
    for weight in &each {
        if common.is_one() {
            return;
        }
        common = (&common).gcd(&**weight);
    }
    if !common.is_one() {
        each.iter_mut().for_each(|weight| **weight /= &common);
        *total /= common;
    }
}
