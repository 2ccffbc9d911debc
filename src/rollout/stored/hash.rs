//! The rollout hash, version `v1`. `docs/reference/hash.md` gives the recipe.

use super::lines;
use crate::base::digest::{SHORT, sha256};
use crate::describe::pool::Pool;

/// The value of `poolwarden.io/rollout-hash`.
pub fn rollout_hash(pools: &[Pool<'_>]) -> String {
    let mut parts: Vec<_> = pools
        .iter()
        .map(|pool| (&pool.name, pool_hash(pool)))
        .collect();
    parts.sort_unstable();
    let parts: Vec<_> = parts
        .iter()
        .map(|(name, hash)| [name, "=", hash].concat())
        .collect();
    ["v1:", &parts.join(",")].concat()
}

pub fn pool_hash(pool: &Pool<'_>) -> String {
    let hashed = pool.cells.iter().filter(|cell| cell.is_hashed);
    sha256(&lines::lines(hashed), SHORT)
}
