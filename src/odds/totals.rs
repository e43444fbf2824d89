//! The totals of many dice, as polynomials: the coefficient of x to the k is the weight of k above the least total.

use super::budget::Budget;
use crate::value::Fault;
use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};

/// A die's polynomial to the power `count`, by J.C.P. Miller's recurrence. Its first weight is not 0.
pub(super) fn power(die: &[UBig], count: usize, budget: &mut Budget) -> Result<Vec<UBig>, Fault> {
    let length = (die.len() - 1).saturating_mul(count).saturating_add(1);
    let size = dashu_base::BitTest::bit_len(&die.iter().sum::<UBig>()).saturating_mul(count) / 8;
    budget.hold(length.saturating_mul(24 + size))?;
    if count == 1 {
        return Ok(die.to_vec());
    }
    if let [fails, passes] = die {
        let mut weights = vec![fails.pow(count)];
        budget.multiply(3 * count, &weights[0], passes)?;
        (0..count).for_each(|passed| {
            weights.push(&weights[passed] * (passes * (count - passed)) / (fails * (passed + 1)))
        });
        return Ok(weights);
    }
    // With S = (1 - x)P, which has few terms when most faces weigh the same, Q = P^n has
    // Q'·A = n·Q·B, where A = (1 - x)S and B = (1 - x)S' + S.
    let steps = differences(die.iter().cloned().map(IBig::from));
    let a = differences(steps.iter().cloned());
    let slope = differences(steps.iter().enumerate().skip(1).map(|(power, step)| step * power));
    let b = slope.iter().zip(&steps).map(|(slope, step)| (slope + step) * count);
    let terms: Vec<(usize, &IBig, IBig)> = (1..)
        .zip(&a[1..])
        .zip(b)
        .map(|((back, a), b)| (back, a, b))
        .filter(|(_, a, b)| !a.is_zero() || !b.is_zero())
        .collect();
    let is_symmetric = die.iter().eq(die.iter().rev());
    let mut weights = vec![die[0].pow(count)];
    for next in 1..if is_symmetric { length.div_ceil(2) } else { length } {
        budget.multiply(terms.len() + 2, &weights[next - 1], &die[0])?;
        let earlier = terms.iter().take_while(|(back, ..)| *back <= next);
        let sum: IBig = earlier
            .map(|(back, a, b)| (b - *a * (next - back)) * weights[next - back].as_ibig())
            .sum();
        weights.push(sum.unsigned_abs() / (&die[0] * next));
    }
    while weights.len() < length {
        weights.push(weights[length - 1 - weights.len()].clone());
    }
    Ok(weights)
}

pub(super) fn convolve(a: &[UBig], b: &[UBig], budget: &mut Budget) -> Result<Vec<UBig>, Fault> {
    let mut product = vec![UBig::ZERO; a.len() + b.len() - 1];
    for (offset, weight) in a.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
        budget.multiply(b.len(), weight, &b[b.len() / 2])?;
        product[offset..].iter_mut().zip(b).for_each(|(sum, other)| *sum += weight * other);
    }
    Ok(product)
}

/// The total of the highest `kept` of `count` dice, with `kept` from 1 to `count`.
///
/// For each face that the lowest kept die may show, some number of dice beat it, and their total is a
/// power of the die's higher part. Horner's rule sums those powers.
pub(super) fn highest(
    die: &[UBig],
    count: usize,
    kept: usize,
    budget: &mut Budget,
) -> Result<Vec<UBig>, Fault> {
    let (dropped, length) = (count - kept, (die.len() - 1).saturating_mul(kept).saturating_add(1));
    let all: UBig = die.iter().sum();
    budget.hold(
        length.saturating_mul(
            3 * (24 + dashu_base::BitTest::bit_len(&all).saturating_mul(count) / 8),
        ),
    )?;
    let (mut totals, mut below) = (vec![UBig::ZERO; length], UBig::ZERO);
    let (ways_to_beat, most) = (binomials(count, kept), all.pow(count));
    for (face, weight) in die.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
        let up_to = &below + weight;
        let steps = differences(die[face + 1..].iter().cloned().map(IBig::from));
        let steps: Vec<(usize, &IBig)> =
            (1..).zip(&steps).filter(|(_, step)| !step.is_zero()).collect();
        // `fill` is the ways in which `rest` dice show this face or less, with at most `dropped` of them less.
        let (mut fill, mut too_many) = (up_to.pow(dropped), below.pow(dropped + 1));
        let mut sum: Vec<IBig> = Vec::new();
        budget.multiply(die.len() / 8 + 3, &most, &most)?;
        for rest in dropped + 1..=count {
            fill = fill * &up_to - &too_many;
            too_many = too_many * weight * rest / (rest - dropped);
            budget.multiply((sum.len() + die.len()) * (steps.len() + 1) / 2, &most, weight)?;
            sum = multiply_by_steps(sum, &steps);
            sum[0] += &ways_to_beat[count - rest] * &fill;
        }
        totals[face * kept..]
            .iter_mut()
            .zip(sum)
            .for_each(|(total, weight)| *total += weight.unsigned_abs());
        below = up_to;
    }
    Ok(totals)
}

/// Multiplies by the polynomial whose coefficients change by these steps. The result is never empty.
fn multiply_by_steps(factor: Vec<IBig>, steps: &[(usize, &IBig)]) -> Vec<IBig> {
    let length =
        steps.last().filter(|_| !factor.is_empty()).map_or(1, |(last, _)| factor.len() + last - 1);
    let mut running = IBig::ZERO;
    let coefficient = |power: usize| {
        for (term, step) in steps
            .iter()
            .filter_map(|(offset, step)| Some((factor.get(power.checked_sub(*offset)?)?, *step)))
        {
            match i8::try_from(step) {
                Ok(1) => running += term,
                Ok(-1) => running -= term,
                _ => running += term * step,
            }
        }
        running.clone()
    };
    (0..length).map(coefficient).collect()
}

/// The coefficients times (1 - x).
fn differences(coefficients: impl Iterator<Item = IBig>) -> Vec<IBig> {
    let mut last = IBig::ZERO;
    coefficients
        .chain([IBig::ZERO])
        .map(|next| &next - std::mem::replace(&mut last, next.clone()))
        .collect()
}

/// The ways to pick 0, 1 and so on up to `most` of `count`.
pub(super) fn binomials(count: usize, most: usize) -> Vec<UBig> {
    let mut ways = vec![UBig::ONE];
    (0..most).for_each(|picked| ways.push(&ways[picked] * (count - picked) / (picked + 1)));
    ways
}
