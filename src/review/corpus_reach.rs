//! Checks that `tests/corpus/` changes every row. It can pin a row's part in hashes and tokens
//! only if it does.

use std::collections::BTreeSet;

use super::catalog::{self, KnownKind};
use crate::describe::format::model::Row;
use crate::describe::pool::Cell;
use crate::kube::object::WriteSides;
use crate::kube::request::Request;
use crate::settings::Settings;

/// The first row of this name holds only for a NodePool that is looked up, which no hash or token sees.
const ONLY_FOR_MEMBERS: &str =
    "HostedCluster.hypershift.openshift.io: spec.configuration.apiServer.tlsSecurityProfile";

/// Names repeat among the pools of one kind, so a row is known by its address.
fn changed_rows(kind: KnownKind<'_>, request: &Request<'_>) -> Vec<*const Row> {
    let (mut old, mut new) = (request.object("oldObject"), request.object("object"));
    let kind = kind.described;
    if kind.read(&mut old, None).is_err() || kind.read(&mut new, None).is_err() {
        return Vec::new();
    }
    let write = WriteSides {
        old: Some(&old),
        new: &new,
    };
    let (old_pools, new_pools) = (kind.pools(&old, write), kind.pools(&new, write));
    let is_stored = |cell: &Cell<'_>| cell.is_hashed || cell.cover().is_some();
    let mut rows = Vec::new();
    for pool in &new_pools {
        let namesakes = old_pools
            .iter()
            .filter(|it| it.identity() == pool.identity());
        for (then, now) in namesakes.flat_map(|it| it.cells.iter().zip(&pool.cells)) {
            if then.value.normal() != now.value.normal() && (is_stored(then) || is_stored(now)) {
                rows.push(std::ptr::from_ref(now.row));
            }
        }
    }
    rows
}

fn can_be_stored(row: &Row) -> bool {
    let mut cases = row.cases.iter().filter(|case| !case.is_forecast_only);
    cases.any(|case| {
        row.cover_in(case).is_some() || row.is_hashed.unwrap_or(case.is_hashed_by_default())
    })
}

#[test]
fn the_corpus_changes_every_row_that_a_hash_or_a_token_can_hold() {
    let settings = Settings::default();
    let mut changed = BTreeSet::new();
    for case in poolwarden_testkit::corpus::corpus() {
        let text = case.request.to_string();
        let request = Request::parse(&text).unwrap();
        if request.is_update() {
            let kinds = catalog::named(&settings, request.group_kind());
            changed.extend(kinds.flat_map(|kind| changed_rows(kind, &request)));
        }
    }
    let mut missing = Vec::new();
    for kind in catalog::all(&settings).map(KnownKind::description) {
        let rows = kind.pools.iter().flat_map(|pool| pool.rows.iter());
        for row in rows.filter(|row| can_be_stored(row)) {
            if !changed.contains(&std::ptr::from_ref(row)) {
                missing.push(format!("{}.{}: {}", kind.kind, kind.group, row.name));
            }
        }
    }
    assert_eq!(
        missing,
        [ONLY_FOR_MEMBERS],
        "no case of tests/corpus/ changes these rows"
    );
}
