//! Loading, from files held in memory.
