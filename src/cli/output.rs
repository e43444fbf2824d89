//! Results go to standard output, and diagnostics to standard error.

use super::arguments::Form;
use crate::report::{self, json, plain, trace};
use crate::session::{Faults, Played, Stopped};
use std::io::{ErrorKind, Write};

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub json: bool,
    pub quiet: bool,
}

impl Output {
    pub fn new(colour: clap::ColorChoice, Form { json, quiet }: Form) -> Output {
        match colour {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        Output { json, quiet }
    }

    /// The terminal's columns, or else those of `COLUMNS`.
    pub fn width(self) -> usize {
        const USUAL: usize = 100;
        let measured = terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
        measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).unwrap_or(USUAL)
    }

    /// Writes styled text, which has its own line ends. If nothing reads it any more, the program ends.
    pub fn print(self, text: &str) {
        let mut stream = anstream::stdout().lock();
        match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
            Err(error) => {
                self.note(&format!("error: the output can't be written: {error}\n"));
                std::process::exit(1)
            }
        }
    }

    /// Like [`Output::print`], to standard error.
    pub fn note(self, text: &str) {
        // There is nowhere left to report a failure of this.
        _ = anstream::stderr().lock().write_all(text.as_bytes());
    }

    pub fn object(self, object: &serde_json::Value) {
        self.print(&json::line(object));
    }

    /// Errors and warnings, as text on standard error.
    pub fn diagnostics(self, faults: &Faults) {
        let width = self.width();
        for fault in &faults.list {
            self.note(&report::render(fault, &faults.sources, true, width));
        }
    }

    /// The errors that ended a command or a line.
    pub fn failure(self, faults: &Faults) {
        let errors = faults.list.iter().filter(|fault| fault.is_error()).cloned();
        match self.json {
            true if faults.first_error().is_some() => self.object(&json::failure(faults)),
            _ => self.diagnostics(&Faults::new(errors, &faults.sources)),
        }
    }

    /// A line's result. The first `shown` events have been seen already.
    pub fn played(self, played: &Played, shown: usize, seed: u64) {
        self.diagnostics(&played.warnings);
        if self.json {
            self.object(&json::played(played, seed));
        } else if !self.quiet {
            self.print(&trace::played(played, shown, self.width()));
        } else if let Some(value) = &played.value {
            self.print(&format!("{}\n", plain(&trace::value(value))));
        }
    }

    /// Shows what a failed line did before it stopped, and gives its faults.
    pub fn stopped(self, stopped: Stopped, shown: usize) -> Faults {
        if !self.json && !self.quiet {
            self.note(&trace::text(stopped.events.get(shown..).unwrap_or_default(), self.width()));
        }
        stopped.faults
    }
}
