//! Ctrl-C, as a flag that long work polls.

use crate::odds::Effort;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C cancels the work in hand, and does not end the program.
pub(super) fn catch() {
    // Without the handler Ctrl-C ends the program, which loses nothing.
    _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
}

pub(super) fn clear() {
    IS_INTERRUPTED.store(false, Ordering::Relaxed);
}

/// `times` the usual budget, stopped by Ctrl-C.
pub(super) fn effort(times: u32) -> Effort<'static> {
    Effort { times, is_interrupted: &|| IS_INTERRUPTED.load(Ordering::Relaxed) }
}
