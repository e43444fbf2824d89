//! The total of the highest or lowest few of some like dice.
//!
//! For each face that the last kept die may show, some number of dice beat it, and their total is a
//! power of the die's better part. Horner's rule sums those powers.

use super::budget::{Budget, bytes_of_weight, words};
use super::series::{Multiplier, Series};
use super::totals::{Term, Totals, binomials, is_dense};
use super::words::{add_product, subtract_product};
use crate::value::Fault;
use dashu_base::BitTest;
use dashu_int::UBig;

struct Keeping {
    count: usize,
    kept: usize,
    /// The ways to pick each number of dice that beat the last kept one.
    ways_to_beat: Vec<UBig>,
    /// The ways for all the dice to fall.
    most: UBig,
}

/// `kept` is from 1 to the number of dice. Gives nothing if the totals lie too far apart.
pub(super) fn total(
    mut term: Term,
    kept: usize,
    is_highest: bool,
    budget: &mut Budget,
) -> Result<Option<Totals>, Fault> {
    let (count, stride) = (std::mem::replace(&mut term.count, kept), term.stride().max(1));
    if !is_dense(std::slice::from_ref(&term), stride) {
        return Ok(None);
    }
    let all = term.faces.iter().map(|(_, weight)| weight).sum::<UBig>();
    let length = ((term.span() / stride) as usize).saturating_mul(kept).saturating_add(1);
    budget.hold(length.saturating_mul(4 * bytes_of_weight(all.bit_len().saturating_mul(count))))?;
    let mut die = term.polynomial();
    if !is_highest {
        die.reverse();
    }
    let keeping =
        Keeping { count, kept, ways_to_beat: binomials(count, kept), most: all.pow(count) };
    let widest = keeping.ways_to_beat.iter().map(words).max().unwrap_or(0) + kept / 64;
    let mut weights = match die.iter().all(UBig::is_one) && widest <= die.len() {
        true => keeping.of_fair_dice(die.len(), budget)?,
        false => keeping.of_any_dice(die, budget)?,
    };
    if !is_highest {
        weights.reverse();
    }
    Ok(Some(Totals { first: term.faces[0].0 * kept as i64, stride: stride as i64, weights }))
}

impl Keeping {
    fn of_any_dice(&self, mut die: Vec<UBig>, budget: &mut Budget) -> Result<Vec<UBig>, Fault> {
        let Keeping { count, kept, ref ways_to_beat, ref most } = *self;
        let (one, dropped) = (Series::of(&[UBig::ONE], 1, most), count - kept);
        let (mut totals, mut below) = (Series::empty(most), UBig::ZERO);
        for face in 0..die.len() {
            let weight = std::mem::take(&mut die[face]);
            if weight.is_zero() {
                continue;
            }
            let (up_to, better) = (&below + &weight, &die[face..]);
            budget.spend(if kept > 1 { 20 * better.len() } else { 0 })?;
            let better = (kept > 1).then(|| Multiplier::new(better, 1));
            // `fill` is the ways in which `rest` dice show this face or less, with at most `dropped` of them less.
            let (mut fill, mut too_many) = (up_to.pow(dropped), below.pow(dropped + 1));
            let mut sum = Series::empty(most);
            budget.multiply(3 + 4 * kept, most, &weight)?;
            budget.multiply(2, most, most)?;
            for rest in dropped + 1..=count {
                fill = fill * &up_to - &too_many;
                too_many = too_many * &weight * rest / (rest - dropped);
                if let Some(better) = better.as_ref().filter(|_| rest > dropped + 1) {
                    budget.spend(4 * die.len() + sum.len() * words(most) * better.passes() / 6)?;
                    sum = sum.times(better);
                }
                sum.add(&one, 0, &(&ways_to_beat[count - rest] * &fill));
            }
            totals.add(&sum, (face * kept) as i64, &UBig::ONE);
            below = up_to;
        }
        Ok(totals.weights().map(|(_, weight)| weight).collect())
    }

    /// The m faces above one are x(1 - x^m) / (1 - x). The top of that has powers with few terms, and
    /// the bottom is the same for every face, so one running sum for each kept die serves them all.
    fn of_fair_dice(&self, sides: usize, budget: &mut Budget) -> Result<Vec<UBig>, Fault> {
        let Keeping { count, kept, ref ways_to_beat, ref most } = *self;
        let (width, dropped) = (most.as_words().len(), count - kept);
        let mut totals = vec![0; ((sides - 1) * kept + 1) * width];
        budget.multiply(2 * sides, most, most)?;
        // As in `of_any_dice`, for every face at once.
        let mut fills: Vec<UBig> = (1..=sides).map(|it| UBig::from(it).pow(dropped)).collect();
        let below = (1..sides).map(|faces| &fills[faces - 1] * faces);
        let mut too_many: Vec<UBig> = [UBig::ZERO].into_iter().chain(below).collect();
        for better in (0..kept).rev() {
            let (rest, mut terms) = (count - better, binomials(better, better));
            let (ways, widest) =
                (&ways_to_beat[better], &terms[better / 2] * &ways_to_beat[better]);
            budget.multiply(sides * (better + 5), most, &widest)?;
            // The products are quickest by terms of one word.
            let is_short = widest.as_words().len() == 1;
            terms.iter_mut().filter(|_| is_short).for_each(|term| *term *= ways);
            budget.spend(sides * kept * words(most) / 4)?;
            for face in 0..sides {
                let (fill, too_many) = (&mut fills[face], &mut too_many[face]);
                *fill *= face + 1;
                *fill -= &*too_many;
                *too_many *= rest;
                *too_many /= rest - dropped;
                let scaled = (!is_short).then(|| &*fill * ways);
                let fill = scaled.as_ref().unwrap_or(fill).as_words();
                for (power, term) in terms.iter().enumerate() {
                    let at = (face * kept + better + (sides - 1 - face) * power) * width;
                    let Some(total) = totals.get_mut(at..at + width) else { break };
                    match power % 2 {
                        0 => add_product(total, fill, term.as_words()),
                        _ => subtract_product(total, fill, term.as_words()),
                    }
                }
            }
            let mut sums = totals.chunks_exact_mut(width).filter(|_| better > 0);
            let Some(mut last) = sums.next() else { continue };
            for sum in sums {
                let mut carry = false;
                for (word, earlier) in sum.iter_mut().zip(last) {
                    (*word, carry) = word.carrying_add(*earlier, carry);
                }
                last = sum;
            }
        }
        Ok(totals.chunks(width).map(UBig::from_words).collect())
    }
}
