//! The rollout hash, version `v1`. `docs/reference/hash.md` gives the recipe.

use std::collections::BTreeMap;

use super::lines;
use crate::base::digest::{SHORT, sha256};
use crate::base::limits;
use crate::describe::pool::{Cell, Pool};
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

/// The value of `poolwarden.io/rollout-hash`, or the warning that says why there is none.
pub fn rollout_hash(pools: &[Pool<'_>]) -> Result<String, Note> {
    let Some(hashes) = pool_hashes(pools) else {
        let message = format!(
            "the pools repeat over {} MiB of shared text, so their hash was not updated; shorten the longest value that they share",
            limits::HASHED_BYTES >> 20
        );
        return Err(Note::new(Rule::RolloutHash, "metadata.annotations", message).warning());
    };
    let parts: Vec<_> = hashes
        .iter()
        .map(|(name, hash)| [name, "=", hash].concat())
        .collect();
    Ok(["v1:", &parts.join(",")].concat())
}

/// `None` past [`limits::HASHED_BYTES`].
pub fn pool_hashes<'p>(pools: &'p [Pool<'_>]) -> Option<BTreeMap<&'p str, String>> {
    let is_hashed = |cell: &Cell<'_>| cell.is_hashed;
    let mut by_name = lines::by_pool(pools, is_hashed);
    let mut cells = pools.iter().flat_map(|pool| &pool.cells);
    if !cells.any(|cell| cell.is_hashed && lines::is_abridged(&cell.value)) {
        by_name
            .values_mut()
            .for_each(|text| *text = sha256(text, SHORT));
        return Some(by_name);
    }
    // The hash is of the whole text, which is long here. Pools that are alike need it only once.
    let mut by_abridged_text = BTreeMap::<&str, String>::new();
    let mut hashes = BTreeMap::new();
    let mut room = limits::HASHED_BYTES;
    for (name, abridged) in &by_name {
        if !by_abridged_text.contains_key(abridged.as_str()) {
            let namesakes = pools.iter().filter(|pool| pool.name == *name);
            let cells = namesakes.map(|pool| pool.cells.iter().filter(|cell| cell.is_hashed));
            let whole: String = cells.map(lines::whole_lines).collect();
            room = room.checked_sub(whole.len())?;
            by_abridged_text.insert(abridged, sha256(&whole, SHORT));
        }
        hashes.insert(*name, by_abridged_text.get(abridged.as_str())?.clone());
    }
    Some(hashes)
}
