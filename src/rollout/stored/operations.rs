//! One-off operations, such as a rotation that an annotation asks for.
//!
//! The controller removes the annotation, so each run is the same change from the same state. To
//! make a token good for one run, the policy counts the approved runs on the object.

use super::lines;
use crate::base::digest::{SHORT, sha256};
use crate::base::keys::OPERATIONS;
use crate::base::limits;
use crate::describe::pool::{Cell, Pool};
use crate::kube::object::{Object, WriteSides};

pub struct Operation<'a> {
    /// A digest of what is asked for.
    id: String,
    /// The stored record: `id:runs` for each operation, the newest first.
    record: Vec<(&'a str, &'a str)>,
    earlier_runs: u64,
}

/// An annotation that the hash leaves out, and that counts only when it is set, is a request.
fn is_request(cell: &Cell<'_>) -> bool {
    cell.needs_approval()
        && !cell.is_hashed
        && cell.row.forecast.weigher.is_some()
        && cell.row.name.starts_with("metadata.annotations")
        && cell.value.normal().is_set()
}

impl<'a> Operation<'a> {
    /// The operation that a write asks for anew, if any.
    pub fn of(write: WriteSides<'a>, sides: [&[Pool<'_>]; 2]) -> Option<Self> {
        let stored: &'a Object<'a> = write.stored();
        let [old, new] = sides.map(|pools| lines::by_pool(pools, is_request));
        let asked = new.iter().filter(|(pool, text)| {
            !text.is_empty() && old.get(*pool).is_some_and(|old| old != *text)
        });
        let asked = String::from_iter(asked.flat_map(|(pool, text)| [pool, "\n", text.as_str()]));
        if asked.is_empty() {
            return None;
        }
        let id = sha256(&asked, SHORT);
        let entries = stored.annotation(OPERATIONS).text().split(',');
        let record = Vec::from_iter(entries.filter_map(|entry| entry.split_once(':')));
        let runs = record.iter().find(|(known, _)| *known == id);
        Some(Operation {
            // A count that cannot be read still says that there was a run.
            earlier_runs: runs.map_or(0, |(_, runs)| runs.parse().unwrap_or(1)),
            id,
            record,
        })
    }

    /// The only token that approves the change, if the operation has run before.
    pub fn token_of_rerun(&self, token_of_change: &str) -> Option<String> {
        let runs = self.earlier_runs;
        (runs > 0).then(|| sha256(&format!("{token_of_change}\n{runs}"), SHORT))
    }

    /// The record's value after this run.
    pub fn record_with_run(&self) -> String {
        let own = format!("{}:{}", self.id, self.earlier_runs.saturating_add(1));
        let others = self.record.iter().filter(|(id, _)| *id != self.id);
        let others = others.map(|(id, runs)| format!("{id}:{runs}"));
        let entries = [own].into_iter().chain(others);
        Vec::from_iter(entries.take(limits::APPROVAL_TOKENS)).join(",")
    }
}
