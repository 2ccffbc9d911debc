//! Decides a kind's conditions, each at most once for a side or for a pool.

use std::cell::Cell;

use super::format::model::{Description, Expectation, FactId, Place, Subject, Test};
use super::forms::{is_among, normalise};
use super::functions::{Functions, Member, Side};
use super::pool::Origin;
use crate::json::path::Path;
use crate::json::{Json, NULL};
use crate::kube::version::Version;

pub struct Facts<'a> {
    description: &'a Description,
    functions: &'a Functions,
    /// With the item of the pool that is being described.
    pub side: Side<'a>,
    inherit: &'a [(Path, Path)],
    decided: Vec<Cell<Option<bool>>>,
}

impl<'a> Facts<'a> {
    pub fn new(description: &'a Description, functions: &'a Functions, side: Side<'a>) -> Self {
        Facts {
            description,
            functions,
            side,
            inherit: &[],
            decided: vec![Cell::new(None); description.facts.len()],
        }
    }

    /// Turns to the next pool, and forgets what held only for the last one.
    pub fn enter(
        &mut self,
        item: &'a Json<'a>,
        member: Option<&'a Member<'a>>,
        inherit: &'a [(Path, Path)],
    ) {
        (self.side.item, self.side.member, self.inherit) = (item, member, inherit);
        for (fact, decided) in self.description.facts.iter().zip(&self.decided) {
            if fact.is_per_pool {
                decided.set(None);
            }
        }
    }

    /// No condition is one that always holds.
    pub fn allow(&self, when: Option<FactId>) -> bool {
        when.is_none_or(|fact| self.hold(fact))
    }

    pub fn hold(&self, id: FactId) -> bool {
        let (Some(fact), Some(decided)) = (self.description.facts.get(id), self.decided.get(id))
        else {
            return false;
        };
        let holds = decided.get().unwrap_or_else(|| self.decide(&fact.test));
        decided.set(Some(holds));
        holds
    }

    fn decide(&self, test: &Test) -> bool {
        let Side { object, write, .. } = self.side;
        match test {
            Test::All(facts) => facts.iter().all(|fact| self.hold(*fact)),
            Test::Any(facts) => facts.iter().any(|fact| self.hold(*fact)),
            Test::Not(fact) => !self.hold(*fact),
            Test::Changed(paths) => paths
                .iter()
                .any(|path| write.changes_part(&|side| side.view().follow(&path.0))),
            Test::OwnedBy(group) => object.is_controlled_from(group),
            Test::Code(function) => function
                .among(self.functions.conditions)
                .is_some_and(|holds| holds(self.side)),
            Test::Value(subject, place, form, expectation) => {
                let value = match subject {
                    Some(Subject::Old) => write
                        .old
                        .map_or(NULL, |old| old.view().follow(&place.path.0)),
                    Some(Subject::New) => write.new.view().follow(&place.path.0),
                    Some(Subject::Member) | None => self.read(place).0,
                };
                meets(&normalise(value, form, self.functions), expectation)
            }
        }
    }

    /// The value at a place. An item without a block of its own takes the shared one, whole.
    pub fn read(&self, place: &Place) -> (&'a Json<'a>, Origin) {
        let (root, steps) = (self.side.object.view(), &*place.path.0);
        if !place.is_in_item {
            return (root.follow(steps), Origin::Own);
        }
        for (position, (own, shared)) in self.inherit.iter().enumerate() {
            if let Some(rest) = steps.strip_prefix(&*own.0)
                && self.side.item.follow(&own.0).is_null()
            {
                return (
                    root.follow(&shared.0).follow(rest),
                    Origin::Inherited(position),
                );
            }
        }
        (self.side.item.follow(steps), Origin::Own)
    }
}

fn meets(value: &Json<'_>, expectation: &Expectation) -> bool {
    match *expectation {
        Expectation::Is(ref literals) => is_among(value, literals),
        Expectation::Set(is_set) => value.is_set() == is_set,
        Expectation::Above(bound) => value.int() > Some(bound),
        Expectation::VersionBelow(major, minor, patch) => Version::parse(value.text())
            .is_some_and(|version| version < Version(major, minor, patch)),
    }
}
