//! Decides a kind's conditions, each at most once for a side or for a pool.

use std::cell::{Cell, RefCell};

use super::format::model::{Description, Expectation, FactId, Place, Subject, Test};
use super::forms::{is_among, normalise};
use super::functions::{Functions, Member, Side};
use super::pool::Origin;
use crate::json::path::{Path, Step};
use crate::json::{Json, NULL};
use crate::kube::version::Version;

pub struct Facts<'a> {
    description: &'a Description,
    functions: &'a Functions,
    /// With the item of the pool that is being described.
    pub side: Side<'a>,
    inherit: &'a [(Path, Path)],
    decided: Vec<Cell<Option<bool>>>,
    /// The results of the paths that search a list of the object by name.
    searched: RefCell<Vec<(&'a Path, &'a Json<'a>)>>,
}

/// The value at a place.
pub struct Found<'a> {
    pub value: &'a Json<'a>,
    pub origin: Origin,
    /// Whether it lies outside the pool's item, where other pools can find it too.
    pub is_shared: bool,
}

impl<'a> Facts<'a> {
    pub fn new(description: &'a Description, functions: &'a Functions, side: Side<'a>) -> Self {
        Facts {
            description,
            functions,
            side,
            inherit: &[],
            decided: vec![Cell::new(None); description.facts.len()],
            searched: RefCell::default(),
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

    fn decide(&self, test: &'a Test) -> bool {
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
                    Some(Subject::Member) | None => self.read(place).value,
                };
                meets(&normalise(value, form, self.functions), expectation)
            }
        }
    }

    /// An item without a block of its own takes the shared one, whole.
    pub fn read(&self, place: &'a Place) -> Found<'a> {
        let found = |value, origin, is_shared| Found {
            value,
            origin,
            is_shared,
        };
        if !place.is_in_item {
            return found(self.in_object(&place.path), Origin::Own, true);
        }
        let steps = &*place.path.0;
        for (position, (own, shared)) in self.inherit.iter().enumerate() {
            if let Some(rest) = steps.strip_prefix(&*own.0)
                && self.side.item.follow(&own.0).is_null()
            {
                let value = self.in_object(shared).follow(rest);
                return found(value, Origin::Inherited(position), true);
            }
        }
        found(self.side.item.follow(steps), Origin::Own, false)
    }

    /// The value at the first place or, if that holds no text, at the fallback.
    pub fn read_or(&self, place: &'a Place, fallback: &'a Option<Place>) -> Found<'a> {
        match (self.read(place), fallback) {
            (found, Some(fallback)) if found.value.text().is_empty() => Found {
                origin: Origin::Fallback,
                ..self.read(fallback)
            },
            (found, _) => found,
        }
    }

    /// Every pool can ask for the same path, so a list is searched only the first time.
    fn in_object(&self, path: &'a Path) -> &'a Json<'a> {
        let follow = || self.side.object.view().follow(&path.0);
        if self.side.item.is_null() || !path.0.iter().any(|step| matches!(step, Step::Named(_))) {
            return follow();
        }
        let mut searched = self.searched.borrow_mut();
        if let Some((_, value)) = searched.iter().find(|it| std::ptr::eq(it.0, path)) {
            return value;
        }
        let value = follow();
        searched.push((path, value));
        value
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
