//! The highest few of some like dice, where each of those is read and the rest are not.
//!
//! No two ways for those to fall look the same, so they are simply listed, with nothing to merge.

use super::budget::{Budget, bytes_of_weight};
use super::seen::{Found, Runs, Seen, extended};
use super::sweep::{Group, Sweep, absent_among};
use crate::value::Fault;
use dashu_base::BitTest;
use dashu_int::UBig;

/// What an outcome takes beyond its weight and its runs.
const OUTCOME_BYTES: usize = 250;

/// What one face can do once some dice have beaten it.
struct Shares {
    /// The ways for 1, 2 and so on of the others to show it, while that still leaves some to be read.
    partly: Vec<UBig>,
    /// The ways for all the others to fall, with this face on all that are still to be read.
    finally: UBig,
}

impl Sweep<'_> {
    /// Gives nothing if more is read than that.
    pub(super) fn best_few(&self, budget: &mut Budget) -> Result<Option<Vec<Found>>, Fault> {
        let (views, size) = (self.views, self.window.end);
        let sees_more = views.is_whole || views.total || views.lowest > 0;
        let is_plain =
            !self.is_dealt && self.window.start == 0 && absent_among(self.values).is_none();
        let ([group], read @ 1.., [], [], false, true) = (
            self.hand,
            views.highest.min(size),
            &views.places[..],
            &views.counts[..],
            sees_more,
            is_plain,
        ) else {
            return Ok(None);
        };
        let bytes = bytes_of_weight(group.total.bit_len().saturating_mul(group.count as usize));
        budget.hold(bytes.saturating_mul((read as usize).saturating_pow(2) / 2 + 1))?;
        let most = group.total.pow(group.count as usize);
        let faces = (0..).zip(group.weights.iter()).filter(|(_, weight)| !weight.is_zero());
        let faces: Vec<(u32, &UBig)> = faces.collect();
        let length = if views.length { size } else { 0 };
        let (mut open, mut found) = (vec![(0, Runs::new(), UBig::ONE)], Vec::new());
        let mut below = group.total.clone();
        for &(face, weight) in faces.iter().rev() {
            below -= weight;
            // Until a face has gone by, no dice can have beaten this one.
            let placings = if found.is_empty() { 1 } else { read };
            budget.multiply(
                (4 + 2 * read as usize).saturating_mul(placings as usize),
                &most,
                &most,
            )?;
            let shares = |placed| Shares::new(group, placed, read, weight, &below);
            let shares: Vec<Shares> = (0..placings).map(shares).collect();
            for at in 0..open.len() {
                let (placed, runs, ways) = &open[at];
                let (placed, runs, ways) = (*placed, Runs::from_slice(runs), ways.clone());
                let Shares { partly, finally } = &shares[placed as usize];
                budget.multiply(1 + partly.len(), &ways, finally)?;
                budget.hold((1 + partly.len()) * (OUTCOME_BYTES + bytes + 24 * runs.len()))?;
                for (copies, more) in (1..).zip(partly) {
                    open.push((placed + copies, extended(&runs, face, copies), &ways * more));
                }
                let ends = extended(&runs, face, read - placed);
                // The dice that are not looked at are made up, to give a pool of the right size.
                let runs = extended(&ends, faces[0].0, size - read);
                let seen = Seen { length, ends, ..Seen::blank(views) };
                found.push(Found { seen, runs, weight: ways * finally });
            }
        }
        Ok(Some(found))
    }
}

impl Shares {
    /// `weight` is the face's, and `below` that of all the lower faces.
    fn new(group: &Group, placed: u32, read: u32, weight: &UBig, below: &UBig) -> Shares {
        let (left, wanted) = ((group.count - placed) as usize, (read - placed) as usize);
        if below.is_zero() {
            return Shares { partly: Vec::new(), finally: weight.pow(left) };
        }
        // By Horner's rule, the ways in which fewer than `wanted` show it, but for a power of `below`.
        let (mut partly, mut too_few) = (Vec::<UBig>::new(), UBig::ONE);
        for copies in 1..wanted {
            let ways = partly.last().unwrap_or(&UBig::ONE) * weight * (left + 1 - copies) / copies;
            too_few = too_few * below + &ways;
            partly.push(ways);
        }
        let finally = (below + weight).pow(left) - too_few * below.pow(left + 1 - wanted);
        Shares { partly, finally }
    }
}
