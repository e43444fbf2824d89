//! What the public API gives back. No type of a dependency shows here, so any may be swapped.

use crate::diagnostic::Faults;
use crate::odds::{self, Reduced};
use crate::report::text;
use crate::value::Datum;
use crate::view::Located;
use std::fmt;

/// What a line came to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roll {
    /// `None` if the line gives no value.
    pub value: Option<Value>,
    /// The reasons, as lines of plain text for people. Their wording may change.
    pub trace: Vec<String>,
}

/// A value of the language. It displays as it would be filled into text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Value(Datum);

/// An exact number. It displays in lowest terms, as `7/2`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(Reduced);

/// The exact odds of a line.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Odds {
    /// Each outcome with its chance, in the order of their type, with stopped ones last.
    pub outcomes: Vec<(Outcome, Fraction)>,
    /// Known if every outcome is a number and nothing is unresolved.
    pub mean: Option<Fraction>,
    /// What is left of something without an end, such as exploding dice.
    pub unresolved: Fraction,
}

/// One way in which a line can end.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It gives this value.
    Value(Value),
    /// A refusal, a `todo` or an endless loop stops it, for this reason.
    Stopped(String),
}

/// An error or a warning. It displays as the command line reports it, without colour.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// `false` for a warning.
    pub is_error: bool,
    /// A stable name for this kind of fault, such as `table-gap` or `refused`.
    pub code: &'static str,
    /// The fault.
    pub message: String,
    /// The fix.
    pub help: Option<String>,
    /// The file, if the fault has a place.
    pub file: Option<String>,
    /// From 1.
    pub line: Option<usize>,
    /// From 1, in characters.
    pub column: Option<usize>,
    report: String,
}

/// Why rules could not be loaded, or a line failed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Value {
    /// The number, if it is one. A pool of numbers is its total.
    pub fn as_number(&self) -> Option<Fraction> {
        if let Datum::Number(number) = &self.0 {
            Some(Fraction(number.clone().into()))
        } else {
            None
        }
    }

    /// The value as `--json` writes it.
    pub fn to_json(&self) -> String {
        crate::report::json::value(&self.0).to_string()
    }

    pub(super) fn new(datum: Datum) -> Value {
        Value(datum)
    }
}

impl Fraction {
    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }
}

impl Odds {
    pub(super) fn new(odds: odds::Odds) -> Odds {
        let outcome = |outcome| match outcome {
            odds::Outcome::Value(datum) => Outcome::Value(Value(datum)),
            odds::Outcome::Stopped(why) => Outcome::Stopped(why),
        };
        let outcomes = odds
            .outcomes
            .into_iter()
            .map(|(its, chance)| (outcome(its), Fraction(chance)))
            .collect();
        Odds {
            outcomes,
            mean: odds.mean.map(|mean| Fraction(mean.into())),
            unresolved: Fraction(odds.unresolved.into()),
        }
    }
}

impl From<Faults> for Error {
    fn from(faults: Faults) -> Error {
        const WIDTH: usize = 100;
        let diagnostics = faults.list.iter().map(|fault| {
            let Located { code, message, help, file, line, column, .. } =
                Located::new(fault, &faults.sources);
            let report = text::diagnostic(fault, &faults.sources, false, WIDTH);
            Diagnostic {
                is_error: fault.is_error(),
                code: code.as_str(),
                message,
                help,
                file,
                line,
                column,
                report,
            }
        });
        Error { diagnostics: diagnostics.collect() }
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().filter(|fault| fault.is_error).try_for_each(|fault| fault.fmt(out))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.report)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0.to_string())
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0.to_string())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Outcome::Value(value) => value.fmt(out),
            Outcome::Stopped(why) => out.pad(&format!("stopped: {why}")),
        }
    }
}
