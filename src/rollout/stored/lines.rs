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
pub fn lines<'c, 'a: 'c>(mut cells: impl Iterator<Item = &'c Cell<'a>>) -> String {
    sorted_lines(&mut cells, text)
}

/// The same with no value [abridged](is_abridged).
pub fn whole_lines<'c, 'a: 'c>(mut cells: impl Iterator<Item = &'c Cell<'a>>) -> String {
    sorted_lines(&mut cells, whole_text)
}

fn sorted_lines<'c, 'a: 'c>(
    cells: &mut dyn Iterator<Item = &'c Cell<'a>>,
    text: fn(&'c Value<'a>) -> &'c str,
) -> String {
    let line = |cell: &'c Cell<'a>| match text(&cell.value) {
        "" => None,
        text => Some([&cell.row.name, "=", text, "\n"].concat()),
    };
    let mut lines: Vec<_> = cells.filter_map(line).collect();
    lines.sort_unstable();
    lines.concat()
}

/// The value as it stands in a token's text.
pub fn text<'v>(value: &'v Value<'_>) -> &'v str {
    let whole = whole_text(value);
    if is_abridged(value) {
        value.abridged_text.get_or_init(|| sha256(whole, FULL))
    } else {
        whole
    }
}

/// Whether it is a long string that many pools share. Repeating it for each would cost their
/// number times its length, so its digest stands in for it.
pub fn is_abridged(value: &Value<'_>) -> bool {
    let repetitions = value.uses.get().saturating_sub(1);
    repetitions > 0
        && !value.is_kept_whole.get()
        && repetitions.saturating_mul(whole_text(value).len()) > limits::REPEATED_BYTES
}

/// Runs a test of tokens with no value abridged, which is how release 0.1 made them. It is false
/// if that changes nothing, or if that release could not have made any.
pub fn holds_unabridged(sides: [&[Pool<'_>]; 2], test: &dyn Fn() -> bool) -> bool {
    let (mut values, mut bytes) = (Vec::new(), 0_usize);
    for pool in sides.into_iter().flatten() {
        for cell in pool.cells.iter().filter(|cell| is_abridged(&cell.value)) {
            bytes = bytes.saturating_add(whole_text(&cell.value).len());
            values.push(&cell.value);
        }
    }
    if values.is_empty() || bytes > limits::UNABRIDGED_BYTES {
        return false;
    }
    let keep_whole = |is_kept| values.iter().for_each(|it| it.is_kept_whole.set(is_kept));
    keep_whole(true);
    let holds = test();
    keep_whole(false);
    holds
}

/// A scalar's JSON, the digest of a list's or map's, or nothing for an absent value.
fn whole_text<'v>(value: &'v Value<'_>) -> &'v str {
    if value.written.is_null() {
        return "";
    }
    value.stored_text.get_or_init(|| match value.normal() {
        Json::Null => String::new(),
        normal if normal.is_container() => digest(value),
        normal => normal.to_json(),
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
