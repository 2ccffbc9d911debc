//! Finds out whether a change is made of several that were approved one by one.
//!
//! Each input that differs is either changed yet or not, which gives the states in between. A
//! step counts if its token was made from the state before it, or from the start, as it is for
//! two branches that are merged, or to the end, as it is for their rollback.

use std::collections::BTreeMap;

use super::lines;
use super::token::{changed_texts, token};
use crate::describe::format::model::Description;
use crate::describe::pool::Pool;
use crate::kube::object::Object;

/// There are 3ⁿ steps between the states of n inputs.
const MOST_INPUTS: usize = 4;
const MOST_POOLS: usize = 20;

pub fn is_approved_in_steps(
    kind: &Description,
    object: &Object<'_>,
    [old, new]: [&[Pool<'_>]; 2],
    is_given: &dyn Fn(&str) -> bool,
) -> bool {
    let pairs = || old.iter().zip(new);
    let is_comparable = old.len() == new.len()
        && old.len() <= MOST_POOLS
        && pairs().all(|(old, new)| old.name == new.name && std::ptr::eq(old.rules, new.rules));
    if !is_comparable {
        return false;
    }
    let mut inputs = Vec::new();
    for (before, after) in pairs().flat_map(|(old, new)| old.cells.iter().zip(&new.cells)) {
        let is_same = before.needs_approval() == after.needs_approval()
            && (!after.needs_approval() || lines::text(&before.value) == lines::text(&after.value));
        if !is_same && (after.row.is_later || inputs.len() > MOST_INPUTS) {
            return false;
        }
        if !is_same && !inputs.contains(&&after.row.name) {
            inputs.push(&after.row.name);
        }
    }
    if !(2..=MOST_INPUTS).contains(&inputs.len()) {
        return false;
    }
    // A state is a set of changed inputs, with one bit for each.
    let texts_of = |state: usize| {
        let is_changed = |name| {
            inputs
                .iter()
                .position(|it| *it == name)
                .is_some_and(|bit| state >> bit & 1 == 1)
        };
        let mut texts = BTreeMap::new();
        for (old, new) in pairs() {
            let cells = old.cells.iter().zip(&new.cells);
            let cells = cells.map(|(before, after)| {
                if is_changed(&after.row.name) {
                    after
                } else {
                    before
                }
            });
            let cells = cells.filter(|cell| cell.needs_approval() && !cell.row.is_later);
            texts.insert(old.name.as_str(), lines::lines(cells));
        }
        texts
    };
    let states: Vec<_> = (0..1 << inputs.len()).map(texts_of).collect();
    let is_step = |from: usize, to: usize| {
        states
            .get(from)
            .zip(states.get(to))
            .is_some_and(|(from, to)| {
                let [before, after] = changed_texts(from, to);
                is_given(&token(kind, object, [&before, &after]))
            })
    };
    let (mut reached, end) = (vec![0], states.len() - 1);
    for state in 1..states.len() {
        let mut earlier = reached.iter().filter(|&&from| from & state == from);
        if earlier.any(|&from| {
            is_step(from, state) || is_step(0, state ^ from) || is_step(end ^ state ^ from, end)
        }) {
            reached.push(state);
        }
    }
    reached.last() == Some(&end)
}
