//! The objects that an estimate sees, and the time at which it sees them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::eviction::{PDB, Pdbs};
use super::object::{Kind, Object};
use super::pods::Pods;
use super::time::Time;

pub(crate) const NODE: Kind = Kind {
    group: "",
    name: "Node",
    plural: "nodes",
    versions: &["v1"],
    fields: &["spec.providerID", "spec.taints"],
};

/// Something that could not be read or worked out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Gap {
    pub what: String,
    pub reason: String,
    /// The cluster does not serve the kind, or the dump has none. No read has failed.
    pub is_absent: bool,
}

impl Gap {
    pub fn new(what: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            reason: reason.into(),
            is_absent: false,
        }
    }

    pub fn absent(what: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            is_absent: true,
            ..Self::new(what, reason)
        }
    }
}

/// Where a fleet gets its objects. It asks once for each list, and only for those that it needs.
pub(crate) trait Supply {
    /// Without a namespace, those of all namespaces.
    fn list(&self, kind: &'static Kind, namespace: Option<&str>) -> Result<Vec<Object>, Gap>;
    fn pods(&self) -> Result<Rc<Pods>, Gap>;
    /// Whether one list of all namespaces should stand in for a list of each.
    fn prefers_whole_lists(&self) -> bool;
}

/// What a list is searched by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Label(&'static str),
    Annotation(&'static str),
    Field(&'static str),
    /// The name of the owner of this kind.
    Owner(&'static str),
}

/// A namespace, and a name or the value of a [`Key`].
type Address = (String, String);
type Index = HashMap<Address, Vec<Rc<Object>>>;

/// The objects of one kind. Each search builds an index on its first use.
#[derive(Default)]
pub(crate) struct Listing {
    objects: BTreeMap<Address, Rc<Object>>,
    indexes: RefCell<HashMap<Key, Index>>,
}

impl Listing {
    pub fn all(&self) -> impl Iterator<Item = &Rc<Object>> {
        self.objects.values()
    }

    pub fn within<'l>(&'l self, namespace: &'l str) -> impl Iterator<Item = &'l Rc<Object>> {
        let from = self.objects.range((namespace.to_owned(), String::new())..);
        (from.map(|(_, object)| object)).take_while(move |it| it.namespace == namespace)
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<Rc<Object>> {
        self.objects.get(&(namespace.into(), name.into())).cloned()
    }

    /// The objects of a namespace whose key has this value, by name.
    pub fn find(&self, namespace: &str, key: Key, value: &str) -> Vec<Rc<Object>> {
        let mut indexes = self.indexes.borrow_mut();
        let index = indexes.entry(key).or_insert_with(|| self.index(key));
        let found = index.get(&(namespace.into(), value.into()));
        found.cloned().unwrap_or_default()
    }

    fn index(&self, key: Key) -> Index {
        let mut index = Index::new();
        for object in self.all() {
            let value = match key {
                Key::Label(key) => object.label(key),
                Key::Annotation(key) => object.annotation(key),
                Key::Field(path) => object.at(path).as_str(),
                Key::Owner(kind) => object.owner(kind),
            };
            if let Some(value) = value {
                let address = (object.namespace.clone(), value.to_owned());
                index.entry(address).or_default().push(object.clone());
            }
        }
        index
    }
}

type Listed = Result<Rc<Listing>, Gap>;

pub(crate) struct Fleet<'s> {
    pub now: Time,
    supply: &'s dyn Supply,
    /// Objects as a planned change leaves them. They take the place of the stored ones.
    edited: Vec<Rc<Object>>,
    listings: RefCell<HashMap<(String, Option<String>), Listed>>,
    pods: OnceCell<Result<Rc<Pods>, Gap>>,
    pdbs: OnceCell<Result<Pdbs, Gap>>,
    /// What a system has worked out about the whole fleet, by the name that it gave to that.
    findings: RefCell<HashMap<&'static str, Option<Rc<Object>>>>,
}

impl<'s> Fleet<'s> {
    pub fn new(supply: &'s dyn Supply, now: Time, edited: Vec<Rc<Object>>) -> Self {
        Self {
            now,
            supply,
            edited,
            listings: RefCell::default(),
            pods: OnceCell::new(),
            pdbs: OnceCell::new(),
            findings: RefCell::default(),
        }
    }

    /// At least the objects of this namespace. An empty namespace stands for all.
    pub fn list(&self, kind: &'static Kind, namespace: &str) -> Listed {
        let is_whole = namespace.is_empty() || self.supply.prefers_whole_lists();
        let namespace = (!is_whole).then_some(namespace);
        let key = (kind.resource(), namespace.map(str::to_owned));
        let mut listings = self.listings.borrow_mut();
        let listed = listings.entry(key).or_insert_with(|| {
            let stored = self.supply.list(kind, namespace)?.into_iter().map(Rc::new);
            let edited = self.edited.iter().filter(|it| it.is_a(kind)).cloned();
            let entry = |it: Rc<Object>| ((it.namespace.clone(), it.name.clone()), it);
            Ok(Rc::new(Listing {
                objects: stored.chain(edited).map(entry).collect(),
                indexes: RefCell::default(),
            }))
        });
        listed.clone()
    }

    /// As [`Self::list`], for a kind that a fleet need not have. A failed read is still a gap.
    pub fn list_if_any(&self, kind: &'static Kind, namespace: &str) -> Listed {
        match self.list(kind, namespace) {
            Err(gap) if gap.is_absent => Ok(Rc::default()),
            listed => listed,
        }
    }

    pub fn pods(&self) -> Result<&Pods, Gap> {
        let pods = self.pods.get_or_init(|| self.supply.pods());
        pods.as_deref().map_err(Gap::clone)
    }

    pub fn pdbs(&self) -> Result<&Pdbs, Gap> {
        let read = || self.supply.list(&PDB, None).map(Pdbs::new);
        self.pdbs.get_or_init(read).as_ref().map_err(Gap::clone)
    }

    /// Runs a search of the whole fleet once, however many pools ask for its result.
    pub fn search_once(
        &self,
        name: &'static str,
        search: impl FnOnce() -> Option<Rc<Object>>,
    ) -> Option<Rc<Object>> {
        let mut findings = self.findings.borrow_mut();
        findings.entry(name).or_insert_with(search).clone()
    }
}
