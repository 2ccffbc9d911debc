//! The rollout hash, version `v1`. `docs/reference/hash.md` gives the recipe.

use std::collections::BTreeMap;

use super::lines;
use crate::base::digest::{SHORT, sha256};
use crate::describe::pool::Pool;

/// The value of `poolwarden.io/rollout-hash`.
pub fn rollout_hash(pools: &[Pool<'_>]) -> String {
    let parts: Vec<_> = pool_hashes(pools)
        .iter()
        .map(|(name, hash)| [name, "=", hash].concat())
        .collect();
    ["v1:", &parts.join(",")].concat()
}

pub fn pool_hashes<'p>(pools: &'p [Pool<'_>]) -> BTreeMap<&'p str, String> {
    let mut by_name = lines::by_pool(pools, |cell| cell.is_hashed);
    for text in by_name.values_mut() {
        *text = sha256(text, SHORT);
    }
    by_name
}
