//! The canonical form of a pool's inputs. **`v1` is a stored format**: see `docs/reference/hash.md`.

use std::collections::BTreeMap;

use super::{Input, Pool};
use crate::digest::{SHORT, sha256};
use crate::json::Json;

/// The value of `poolwarden.io/rollout-hash`.
pub fn rollout_hash(pools: &[Pool<'_>]) -> String {
    let forms = canonical_forms(pools, |input| input.is_hashed);
    let hash = |(name, form): (&&str, &String)| [name, "=", &sha256(form, SHORT)].concat();
    let hashes: Vec<_> = forms.iter().map(hash).collect();
    ["v1:", &hashes.join(",")].concat()
}

/// For each pool by name, one line `path=value` for each chosen input that is set, by path.
pub fn canonical_forms<'p>(
    pools: &'p [Pool<'_>],
    is_chosen: fn(&Input<'_>) -> bool,
) -> BTreeMap<&'p str, String> {
    let mut recent = Recent::default();
    let mut forms = BTreeMap::new();
    for pool in pools {
        let mut lines: Vec<String> = Vec::with_capacity(pool.inputs.len());
        for (position, input) in pool.inputs.iter().enumerate() {
            if is_chosen(input) && input.value.is_set() {
                let Some(line) = recent.line(position, input) else {
                    continue;
                };
                lines.insert(lines.partition_point(|earlier| *earlier < line), line);
            }
        }
        forms.insert(&*pool.name, lines.concat());
    }
    forms
}

/// The last line made at each position. Pools often share a large input, such as the pod
/// template or an inherited block, and it is then hashed once.
#[derive(Default)]
struct Recent<'p, 'a>(Vec<Option<(&'p Input<'a>, Option<String>)>>);

impl<'p, 'a> Recent<'p, 'a> {
    fn line(&mut self, position: usize, input: &'p Input<'a>) -> Option<String> {
        if self.0.len() <= position {
            self.0.resize(position + 1, None);
        }
        let slot = self.0.get_mut(position)?;
        let is_same = |earlier: &Input<'a>| {
            earlier.path == input.path
                && std::ptr::fn_addr_eq(earlier.normalise, input.normalise)
                && earlier.value == input.value
        };
        if !slot.as_ref().is_some_and(|(earlier, _)| is_same(earlier)) {
            *slot = Some((input, line(input)));
        }
        slot.as_ref()?.1.clone()
    }
}

fn line(input: &Input<'_>) -> Option<String> {
    let value = input.normal();
    let text = match value {
        Json::Null => return None,
        Json::List(_) | Json::Map(_) => input.digest(&value),
        _ => value.to_json(),
    };
    Some([input.path, "=", &text, "\n"].concat())
}
