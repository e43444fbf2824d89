//! A pool that has not been rolled yet, and what its suffixes make of its dice.

use super::adding_on;
use super::budget::Budget;
use super::seen::Found;
use super::sweep::{self, Group, Merged, Sweep};
use super::totals::binomials;
use super::views::Views;
use super::weights::least_common_multiple;
use crate::sorting::Arrange;
use crate::syntax::{End, Explosion, Suffix};
use crate::value::{Dice, Die, Fault, ItemTest, Pool, Value, number};
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use std::ops::Range;
use std::rc::Rc;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Unrolled {
    pub source: Source,
    pub count: u32,
    pub steps: Vec<Step>,
    /// What joins the dice afterwards: any bonus, and the dice that stood in a reroll.
    pub known: Pool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Die(Die),
    /// The number of some mixed dice among those that the engine has met. They have their own counts.
    Mixed(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Suffix(Suffix),
    Reroll(ItemTest, Vec<Value>),
}

/// Different faces, lowest first, with their weights.
pub(super) struct Faces {
    pub values: Rc<[Value]>,
    pub die: Group,
}

/// Groups of like dice. A pool is a mixture of such hands.
pub(super) type Hand = Vec<Group>;

/// A pool after its rerolls and explosions, with only its keeping and dropping still to do.
pub(super) struct Layout {
    pub values: Rc<[Value]>,
    pub hands: Vec<(Hand, RBig)>,
    pub keeps: Vec<Suffix>,
    pub is_dealt: bool,
}

/// Outcomes, their weights, and the total of those.
pub(super) type Rolled = (Vec<Value>, Vec<UBig>, UBig);

impl Step {
    pub fn changes_size(&self) -> bool {
        match self {
            Step::Suffix(Suffix::Explode(how)) => !how.adds_on,
            Step::Suffix(suffix) => matches!(suffix, Suffix::Keep(..) | Suffix::Drop(..)),
            Step::Reroll(..) => false,
        }
    }
}

impl Faces {
    pub fn new(faces: impl Iterator<Item = (Value, UBig)>, total: UBig) -> Faces {
        let mut merged = std::collections::BTreeMap::<Value, UBig>::new();
        faces.for_each(|(value, weight)| *merged.entry(value).or_default() += weight);
        let (values, weights): (Vec<_>, Vec<_>) = merged.into_iter().unzip();
        Faces { values: values.into(), die: Group::new(1, weights, total) }
    }
}

impl Unrolled {
    pub fn of(dice: &Dice, count: u32) -> Result<Unrolled, Fault> {
        let steps = dice.suffixes.iter().copied().map(Step::Suffix).collect();
        Ok(Unrolled {
            source: Source::Die(dice.die.clone()),
            count,
            steps,
            known: Pool::new([]).plus(&dice.bonus)?,
        })
    }

    pub fn then(&self, step: Step) -> Unrolled {
        Unrolled { steps: self.steps.iter().cloned().chain([step]).collect(), ..self.clone() }
    }

    /// Whether each face explodes.
    fn exploding(&self, faces: &Faces, how: Explosion) -> Vec<bool> {
        let explodes =
            |face| matches!(&self.source, Source::Die(die) if die.explodes_on(face, how));
        faces.values.iter().map(explodes).collect()
    }

    /// For a pool of one die's faces. Exploding dice are followed until less than `tolerance` is left.
    pub fn lay_out(
        &self,
        faces: &Faces,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Layout, Fault> {
        let mut hands: Vec<(Hand, RBig)> =
            vec![(vec![Group { count: self.count, ..faces.die.clone() }], RBig::ONE)];
        let (mut keeps, mut widened): (Vec<Suffix>, Option<Faces>) = Default::default();
        for step in &self.steps {
            let faces = widened.as_ref().unwrap_or(faces);
            if let Step::Suffix(keep @ (Suffix::Keep(..) | Suffix::Drop(..))) = step {
                keeps.push(*keep);
                continue;
            }
            if !keeps.is_empty() {
                let (values, keeps) = (faces.values.clone(), std::mem::take(&mut keeps));
                let kept = Layout { values, hands, keeps, is_dealt: false };
                let (found, total) = kept.mix(&Views::whole(), None, budget)?;
                let hand = |found: &Found| {
                    found
                        .runs
                        .iter()
                        .map(|(face, count)| {
                            Group::certain(*count, *face as usize, faces.values.len())
                        })
                        .collect()
                };
                let groups: usize = found.iter().map(|found| found.runs.len()).sum();
                budget.hold(groups.saturating_mul(100 + 24 * faces.values.len()))?;
                hands = found
                    .iter()
                    .map(|found| {
                        (hand(found), RBig::from_parts(found.weight.clone().into(), total.clone()))
                    })
                    .collect();
            }
            let explodes = match step {
                Step::Suffix(Suffix::Explode(how)) => self.exploding(faces, *how),
                _ => Vec::new(),
            };
            if let Step::Suffix(Suffix::Explode(Explosion { adds_on: true, .. })) = step {
                widened = Some(adding_on::apply(&mut hands, faces, &explodes, tolerance, budget)?);
                continue;
            }
            let mut next: IndexMap<Hand, RBig> = IndexMap::new();
            for (hand, chance) in hands {
                budget.spend(20 * hand.len() * faces.values.len())?;
                let after = match step {
                    Step::Suffix(Suffix::Explode(_)) => {
                        explode(&hand, &faces.die, &explodes, tolerance, budget)?
                    }
                    _ => vec![(
                        hand.iter().map(|group| reroll(group, step, faces)).collect(),
                        RBig::ONE,
                    )],
                };
                let groups = after.first().map_or(0, |(hand, _)| hand.len());
                budget.hold(after.len() * 200 + groups * 24 * faces.values.len())?;
                after.into_iter().for_each(|(hand, share)| {
                    *next.entry(tidy(hand)).or_default() += share * &chance
                });
            }
            hands = next.into_iter().collect();
        }
        let values = widened.as_ref().unwrap_or(faces).values.clone();
        Ok(Layout { values, hands, keeps, is_dealt: false })
    }
}

impl Layout {
    /// One pool for each way that the views can come out, once the `known` dice have joined it.
    pub fn pools(
        &self,
        known: &Pool,
        views: &Views<Value>,
        budget: &mut Budget,
    ) -> Result<Rolled, Fault> {
        let views = &if known.runs().is_empty() { views.clone() } else { views.of_parts() };
        let (found, total) = self.mix(views, None, budget)?;
        let runs = |found: &Found| found.runs.len() + known.runs().len();
        budget.hold(found.iter().map(|found| 160 + 24 * runs(found)).sum())?;
        let is_alone = *known == Pool::new([]);
        rolled(found, total, |found| {
            let pool = found.pool(&self.values, views)?;
            Ok(if is_alone { pool } else { Pool::join(&[&pool, known])? }.into())
        })
    }

    /// The one total or count that the views see, plus `known`. With `scores`, the total is of those.
    pub fn numbers(
        &self,
        known: &Value,
        views: &Views<Value>,
        scores: Option<&[Value]>,
        budget: &mut Budget,
    ) -> Result<Rolled, Fault> {
        if let ([(hand, chance)], Some(known)) = (&self.hands[..], known.as_int())
            && chance.is_one()
            && known.unsigned_abs() < 1 << 40
        {
            self.hold_ways(budget)?;
            if let Some((totals, _)) = self.sweep(hand, views, scores).figure(budget)? {
                let (mut values, mut weights) =
                    (Vec::with_capacity(totals.weights.len()), totals.weights);
                let possible = (0..).zip(&weights).filter(|(_, weight)| !weight.is_zero());
                let first = known + totals.first;
                values.extend(possible.map(|(above, _)| Value::Int(first + above * totals.stride)));
                weights.retain(|weight| !weight.is_zero());
                return Ok((values, weights, sweep::ways(hand, self.is_dealt)));
            }
        }
        let (found, total) = self.mix(views, scores, budget)?;
        rolled(found, total, |found| match found.seen.counts.first() {
            Some(count) => number::add(known, &Value::Int((*count).into())),
            None => number::add(known, &found.seen.total),
        })
    }

    /// The most dice that it can have.
    pub fn most_dice(&self) -> u32 {
        self.hands.iter().map(|(hand, _)| window(hand, &self.keeps).len() as u32).max().unwrap_or(0)
    }

    fn sweep<'a>(
        &'a self,
        hand: &'a Hand,
        views: &'a Views<Value>,
        scores: Option<&'a [Value]>,
    ) -> Sweep<'a> {
        let (values, window) = (&self.values, window(hand, &self.keeps));
        Sweep { values, scores, hand, is_dealt: self.is_dealt, window, views }
    }

    /// Counts the memory of the number of ways for the dice to fall.
    fn hold_ways(&self, budget: &mut Budget) -> Result<(), Fault> {
        let size = |group: &Group| group.count as usize * super::budget::words(&group.total);
        budget.hold(self.hands.iter().flat_map(|(hand, _)| hand).map(size).sum())
    }

    /// The outcomes of all the hands, over one denominator.
    fn mix(
        &self,
        views: &Views<Value>,
        scores: Option<&[Value]>,
        budget: &mut Budget,
    ) -> Result<(Vec<Found>, UBig), Fault> {
        let Layout { hands, is_dealt, .. } = self;
        let sweep = |hand, budget: &mut Budget| self.sweep(hand, views, scores).run(budget);
        self.hold_ways(budget)?;
        let ways = |hand: &Hand| sweep::ways(hand, *is_dealt);
        if let [(hand, chance)] = &hands[..]
            && chance.is_one()
        {
            return Ok((sweep(hand, budget)?, ways(hand)));
        }
        let shares: Vec<RBig> = hands.iter().map(|(hand, chance)| chance / ways(hand)).collect();
        let total = least_common_multiple(shares.iter().map(RBig::denominator));
        let (mut mixed, held) = (Merged::default(), budget.bytes);
        for ((hand, _), share) in hands.iter().zip(shares) {
            let scale = dashu_base::UnsignedAbs::unsigned_abs(share.numerator())
                * (&total / share.denominator());
            for Found { seen, runs, weight } in sweep(hand, budget)? {
                budget.multiply(4, &scale, &weight)?;
                mixed.add(seen, || runs, weight * &scale, budget)?;
            }
            budget.bytes = held + mixed.bytes;
        }
        Ok((mixed.finish(), total))
    }
}

pub(super) fn rolled(
    found: Vec<Found>,
    total: UBig,
    value: impl Fn(&Found) -> Result<Value, Fault>,
) -> Result<Rolled, Fault> {
    let values = found.iter().map(value).collect::<Result<_, Fault>>()?;
    Ok((values, found.into_iter().map(|found| found.weight).collect(), total))
}

/// The positions, highest die first, that are left after keeping and dropping.
fn window(hand: &Hand, keeps: &[Suffix]) -> Range<u32> {
    keeps.iter().fold(0..hand.iter().map(|group| group.count).sum(), |window: Range<u32>, keep| {
        let (end, kept) = match *keep {
            Suffix::Keep(end, kept) => (end, kept.min(window.end - window.start)),
            Suffix::Drop(end, dropped) => {
                (end.opposite(), (window.end - window.start).saturating_sub(dropped))
            }
            _ => return window,
        };
        if end == End::Highest {
            window.start..window.start + kept
        } else {
            window.end - kept..window.end
        }
    })
}

/// Rerolled dice are still alike and independent: only their weights change.
fn reroll(group: &Group, step: &Step, faces: &Faces) -> Group {
    let fits = |face: &Value| match step {
        Step::Suffix(suffix) => Dice::rerolls(*suffix, face),
        Step::Reroll(test, bounds) => test.takes(face, bounds),
    };
    let is_barred =
        |face: &Value| matches!(step, Step::Suffix(Suffix::RerollUntilClear(..))) && fits(face);
    let fresh: Vec<UBig> = faces
        .values
        .iter()
        .zip(&*faces.die.weights)
        .map(|(face, weight)| if is_barred(face) { UBig::ZERO } else { weight.clone() })
        .collect();
    let (fresh_total, own) =
        (fresh.iter().sum::<UBig>(), || faces.values.iter().zip(&*group.weights));
    let rerolled: UBig = own().filter(|(face, _)| fits(face)).map(|(_, weight)| weight).sum();
    let weights = own().zip(&fresh).map(|((face, weight), fresh)| {
        &rerolled * fresh + if fits(face) { UBig::ZERO } else { weight * &fresh_total }
    });
    Group::new(group.count, weights.collect(), &group.total * &fresh_total)
}

/// Each die that explodes ends in a die that does not, after some more that do. These are the top faces.
fn explode(
    hand: &Hand,
    die: &Group,
    explodes: &[bool],
    tolerance: f64,
    budget: &mut Budget,
) -> Result<Vec<(Hand, RBig)>, Fault> {
    let top = die.weights.len() - 1;
    let share = |group: &Group, is_top: bool| -> Vec<UBig> {
        let each = group.weights.iter().zip(explodes);
        each.map(|(weight, own)| if *own == is_top { weight.clone() } else { UBig::ZERO }).collect()
    };
    let weight_of_top = |group: &Group| share(group, true).iter().sum::<UBig>();
    let chance_of_top =
        |group: &Group| RBig::from_parts(weight_of_top(group).into(), group.total.clone());
    let on_top = |group: &Group, count: usize| {
        (count > 0).then(|| Group::new(count as u32, share(group, true), weight_of_top(group)))
    };
    let below_top = |group: &Group, count: usize| {
        let total = &group.total - weight_of_top(group);
        (count > 0).then(|| Group::new(count as u32, share(group, false), total))
    };
    let power = |chance: &RBig, power: usize| {
        RBig::from_parts(chance.numerator().pow(power), chance.denominator().pow(power))
    };
    let mut first: Vec<(Hand, usize, RBig)> = vec![(Vec::new(), 0, RBig::ONE)];
    for group in hand {
        let (count, chance) = (group.count as usize, chance_of_top(group));
        budget
            .hold(first.len().saturating_mul(count + 1).saturating_mul(300 + count + 24 * top))?;
        let splits = binomials(count, count).into_iter().enumerate();
        let splits: Vec<_> = splits
            .map(|(tops, ways)| {
                (tops, power(&chance, tops) * power(&(RBig::ONE - &chance), count - tops) * ways)
            })
            .filter(|(_, share)| !share.is_zero())
            .collect();
        let split = |(hand, earlier, chance): &(Hand, usize, RBig),
                     (tops, share): &(usize, RBig)| {
            (
                hand.iter()
                    .cloned()
                    .chain(below_top(group, count - tops))
                    .chain(on_top(group, *tops))
                    .collect(),
                earlier + tops,
                chance * share,
            )
        };
        first = first
            .iter()
            .flat_map(|so_far| splits.iter().map(|share| split(so_far, share)))
            .collect();
    }
    let again = chance_of_top(die);
    let most = most_tops(
        first.iter().map(|(_, tops, chance)| (*tops, chance.to_f64_fast())),
        again.to_f64_fast(),
        tolerance,
        budget,
    )?;
    let mut hands = Vec::new();
    for (rest, chains, chance) in first {
        let (mut chance, ends) =
            (chance * power(&(RBig::ONE - &again), chains), below_top(die, chains));
        for tops in chains..=if chains == 0 { 0 } else { most } {
            budget.multiply(40, chance.denominator(), chance.denominator())?;
            budget.hold(24 * top)?;
            let hand = rest.iter().cloned().chain(ends.clone()).chain(on_top(die, tops - chains));
            hands.push((hand.collect(), chance.clone()));
            chance = chance * &again * RBig::from(tops) / RBig::from(tops + 1 - chains);
        }
    }
    Ok(hands)
}

/// The number of top faces in all beyond which less than `tolerance` lies.
fn most_tops(
    chains: impl Iterator<Item = (usize, f64)>,
    again: f64,
    tolerance: f64,
    budget: &mut Budget,
) -> Result<usize, Fault> {
    // `open[k]` is the chance that k dice have yet to end, after as many top faces as have been counted.
    let mut starts: Vec<(usize, f64)> = chains.collect();
    starts.arrange_by_key(|(chains, _)| *chains);
    let mut open = vec![0.0; starts.last().map_or(0, |(chains, _)| *chains) + 1];
    for tops in 0.. {
        budget.spend(open.len() + starts.len())?;
        starts
            .iter()
            .filter(|(chains, _)| *chains == tops)
            .for_each(|(chains, chance)| open[*chains] += chance);
        let mut carried = 0.0;
        for chance in open.iter_mut().skip(1).rev() {
            let here = *chance + carried;
            (*chance, carried) = (here * again, here * (1.0 - again));
        }
        let later: f64 =
            starts.iter().filter(|(chains, _)| *chains > tops).map(|(_, chance)| chance).sum();
        if later + open.iter().skip(1).sum::<f64>() < tolerance {
            return Ok(tops);
        }
    }
    Ok(0)
}

/// With like dice in one group, and the groups in order, so that equal hands are seen to be equal.
pub(super) fn tidy(hand: Hand) -> Hand {
    let mut counts = std::collections::BTreeMap::<(Rc<[UBig]>, UBig), u32>::new();
    hand.into_iter()
        .filter(|group| group.count > 0)
        .for_each(|group| *counts.entry((group.weights, group.total)).or_default() += group.count);
    counts.into_iter().map(|((weights, total), count)| Group { count, weights, total }).collect()
}
