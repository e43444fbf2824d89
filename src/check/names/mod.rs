//! What each name means.

mod cursor;
pub(super) mod register;
pub(super) mod remember;
pub(super) mod slips;
pub(super) mod symbols;
pub(super) mod typed;
