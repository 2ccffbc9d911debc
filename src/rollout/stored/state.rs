//! Tokens that name a state of an object's pools.
//!
//! A change's own token fails once something else has changed in between. These let approved
//! changes pass when they are applied together: see [`super::history`].

use std::collections::BTreeMap;

use super::lines;
use crate::base::digest::{FULL, SHORT, sha256};
use crate::describe::format::model::{Description, Row, Source};
use crate::describe::pool::Pool;
use crate::json::path::Path;
use crate::kube::object::{Object, WriteSides};
use crate::outcome::forecast::Cover;

/// The tokens of the states before and after a write.
///
/// Users have stored tokens that lack the rows with `since: 3`. So those rows count only in a write
/// where nothing else tells the two states apart.
pub fn state_tokens(
    kind: &Description,
    write: WriteSides<'_>,
    cover: Cover,
    [old, new]: [&[Pool<'_>]; 2],
) -> [String; 2] {
    let tokens = |with_newest| {
        [(write.stored(), old), (write.new, new)]
            .map(|(object, pools)| token_of_rows(kind, object, cover, pools, with_newest))
    };
    let released = tokens(false);
    let differ = |[before, after]: &[String; 2]| before != after;
    let mut rows = kind.pools.iter().flat_map(|pool| pool.rows.iter());
    if differ(&released) || !rows.any(|row| row.is_newest && row.can_need(cover)) {
        return released;
    }
    Some(tokens(true)).filter(differ).unwrap_or(released)
}

/// A letter that is no hex digit, so that YAML never reads the token as a number, and 15 digits.
///
/// It covers every row that could ever count under `cover`, and not those that do in one write,
/// so that a state has the same token on the way there and on the way back.
pub fn state_token(
    kind: &Description,
    object: &Object<'_>,
    cover: Cover,
    pools: &[Pool<'_>],
) -> String {
    token_of_rows(kind, object, cover, pools, false)
}

fn token_of_rows(
    kind: &Description,
    object: &Object<'_>,
    cover: Cover,
    pools: &[Pool<'_>],
    with_newest: bool,
) -> String {
    let letter = match cover {
        Cover::Rollout => "s",
        Cover::Restart => "r",
        Cover::ScaleDown => "n",
        Cover::Hibernate => "h",
        Cover::Delete => "x",
    };
    let counts = |row: &Row| row.can_need(cover) && (with_newest || !row.is_newest);
    let written = written_in_place_of_code(kind, object, &counts);
    let is_chosen = |row: &Row| counts(row) && !written.contains_key(&*row.name);
    let text = |pool: &Pool<'_>| {
        let cells = pool.cells.iter().filter(|cell| is_chosen(cell.row));
        let size = pool.size.upper.filter(|_| cover == Cover::ScaleDown);
        let size = size.map(|(size, _)| format!("size={size}\n"));
        [
            "pool ",
            &pool.name,
            "\n",
            &lines::lines(cells),
            &size.unwrap_or_default(),
        ]
        .concat()
    };
    let mut texts: Vec<_> = pools.iter().map(text).collect();
    texts.extend(
        written
            .iter()
            .map(|(name, digest)| format!("{name}={digest}\n")),
    );
    texts.sort_unstable();
    let parts = [
        letter,
        &kind.group,
        &kind.kind,
        object.namespace(),
        object.name(),
        &texts.concat(),
    ];
    let mut token = letter.to_owned() + &sha256(&parts.join("\n"), SHORT);
    token.truncate(SHORT);
    token
}

/// A function's value can depend on the other side of the write, which a state must not. So where
/// such a row is named after a path that is set, what is written there stands in for it.
fn written_in_place_of_code<'k>(
    kind: &'k Description,
    object: &Object<'_>,
    counts: &dyn Fn(&Row) -> bool,
) -> BTreeMap<&'k str, String> {
    let mut digests = BTreeMap::new();
    for row in kind.pools.iter().flat_map(|pool| pool.rows.iter()) {
        let source = kind
            .readings
            .get(row.reading)
            .map(|reading| &reading.source);
        let is_code = matches!(source, Some(Source::Code(_) | Source::CodeByPool(_)));
        if !is_code || !counts(row) || digests.contains_key(&*row.name) {
            continue;
        }
        if let Ok(path) = Path::parse(&row.name)
            && let written = object.view().follow(&path.0)
            && written.is_set()
        {
            digests.insert(&*row.name, sha256(&written.to_json(), FULL));
        }
    }
    digests
}

/// Whether a word has the form of a token of either sort.
pub fn is_token(word: &str) -> bool {
    let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    let mut bytes = word.bytes();
    word.len() == SHORT
        && bytes
            .next()
            .is_some_and(|first| first.is_ascii_digit() || first.is_ascii_lowercase())
        && bytes.all(is_digit)
}
