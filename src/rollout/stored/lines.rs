//! The text that hashes and tokens are made of.

use std::collections::BTreeMap;

use crate::base::digest::{FULL, sha256};
use crate::base::limits;
use crate::describe::pool::{Cell, Pool, Value};
use crate::json::Json;

/// For each pool by name, the lines of its chosen cells. Pools of one name share a text.
pub fn by_pool<'p>(
    pools: &'p [Pool<'_>],
    is_chosen: fn(&Cell<'_>) -> bool,
) -> BTreeMap<&'p str, String> {
    let mut texts = BTreeMap::<_, String>::new();
    for pool in pools {
        let chosen = pool.cells.iter().filter(|cell| is_chosen(cell));
        *texts.entry(pool.name.as_str()).or_default() += &lines(chosen);
    }
    texts
}

/// A line `name=value` for each cell that has a value. Whole lines are sorted, and equal ones stay.
pub fn lines<'c, 'a: 'c>(cells: impl Iterator<Item = &'c Cell<'a>>) -> String {
    let line = |cell: &Cell<'_>| match text(&cell.value) {
        "" => None,
        text => Some([&cell.row.name, "=", text, "\n"].concat()),
    };
    let mut lines: Vec<_> = cells.filter_map(line).collect();
    lines.sort_unstable();
    lines.concat()
}

/// A scalar's JSON, the digest of a list's or map's, or nothing for an absent value.
pub fn text<'v>(value: &'v Value<'_>) -> &'v str {
    if value.written.is_null() {
        return "";
    }
    value.stored_text.get_or_init(|| match value.normal() {
        Json::Null => String::new(),
        normal if normal.is_container() => digest(value),
        normal => {
            // Each pool's text is hashed by itself, so a long string that many pools share would
            // cost their number times its length.
            let json = normal.to_json();
            let repeated_bytes = json
                .len()
                .saturating_mul(value.uses.get().saturating_sub(1));
            if repeated_bytes > limits::REPEATED_BYTES {
                sha256(&json, FULL)
            } else {
                json
            }
        }
    })
}

fn digest(value: &Value<'_>) -> String {
    let normal = value.normal();
    let Some(digests) = &value.digests else {
        return sha256(&normal.to_json(), FULL);
    };
    if let Some((_, digest)) = digests.borrow().iter().find(|(known, _)| known == normal) {
        return digest.clone();
    }
    let digest = sha256(&normal.to_json(), FULL);
    digests.borrow_mut().push((normal.clone(), digest.clone()));
    digest
}
