//! A fraction in lowest terms that may share its denominator, as most chances of one line can.

use dashu_int::{IBig, UBig};
use dashu_ratio::{RBig, Relaxed};
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Reduced {
    numerator: IBig,
    denominator: Arc<UBig>,
}

impl Reduced {
    /// The two must have no common factor.
    pub(super) fn new(numerator: UBig, denominator: Arc<UBig>) -> Reduced {
        Reduced { numerator: numerator.into(), denominator }
    }

    pub fn denominator(&self) -> &UBig {
        &self.denominator
    }

    pub fn to_f64(&self) -> f64 {
        self.relaxed().to_f64().value()
    }

    /// The library takes nobody's word for lowest terms, so this costs a gcd.
    pub fn to_big(&self) -> RBig {
        self.relaxed().canonicalize()
    }

    fn relaxed(&self) -> Relaxed {
        Relaxed::from_parts(self.numerator.clone(), self.denominator().clone())
    }
}

impl From<RBig> for Reduced {
    fn from(number: RBig) -> Reduced {
        let (numerator, denominator) = number.into_parts();
        Reduced { numerator, denominator: denominator.into() }
    }
}

impl Ord for Reduced {
    fn cmp(&self, other: &Reduced) -> Ordering {
        (&self.numerator * other.denominator()).cmp(&(&other.numerator * self.denominator()))
    }
}

impl PartialOrd for Reduced {
    fn partial_cmp(&self, other: &Reduced) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Reduced {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.denominator.is_one() {
            true => write!(out, "{}", self.numerator),
            false => write!(out, "{}/{}", self.numerator, self.denominator),
        }
    }
}

impl fmt::Debug for Reduced {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.relaxed(), out)
    }
}
