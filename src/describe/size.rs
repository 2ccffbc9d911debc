//! How large a pool is meant to be.

use super::format::model::Count;

#[derive(Clone, Copy, Default)]
pub struct Size<'a> {
    /// The most members that the configuration allows, and where it says so.
    pub upper: Option<(u64, &'a Count)>,
    /// How many there are for certain: the configuration demands them, or the status shows them.
    pub certain: Option<u64>,
    /// How many the status shows.
    pub current: Option<u64>,
}
