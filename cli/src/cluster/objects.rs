//! The one way to stored objects, whether they are in a cluster or in a dump of one.

use std::rc::Rc;

use serde_json::Value;

use super::error::ClusterError;
use crate::estimate::pods::Pods;

/// A cluster, a watched cluster, or a dump.
pub trait Objects {
    /// Whether an absent kind may only have been left out.
    fn is_dump(&self) -> bool {
        false
    }

    /// The namespace of objects that name none.
    fn default_namespace(&self) -> &str;

    /// The name and the groups that the server knows the login by, if it tells.
    fn identity(&self) -> Option<(String, Vec<String>)> {
        None
    }

    /// Hands over each object of a kind. It is false if the kind is not there at all.
    ///
    /// # Errors
    /// The list failed, possibly after some objects were handed over.
    fn list(&self, selection: Selection<'_>, visit: &mut dyn FnMut(Value)) -> Read<bool>;

    /// One answer for each address, in their order.
    fn get_all(&self, wanted: &[Address<'_>]) -> Vec<Read<Stored>>;

    /// The pods of all namespaces. `None` if the kind is not there at all.
    ///
    /// # Errors
    /// The list failed.
    fn pods(&self) -> Read<Option<Rc<Pods>>>;

    /// The object at one address.
    ///
    /// # Errors
    /// It cannot be told whether there is one.
    fn get(&self, address: Address<'_>) -> Read<Stored> {
        let answer = self.get_all(&[address]).pop();
        answer.unwrap_or(Ok(Stored::Absent))
    }

    /// False only if the namespace is known not to be there.
    ///
    /// # Errors
    /// It cannot be read.
    fn has_namespace(&self, name: &str) -> Read<bool> {
        let stored = self.get(Address::core("Namespace", "", name))?;
        Ok(!matches!(stored, Stored::Absent))
    }
}

/// A failed read never means that something is absent.
pub type Read<T> = Result<T, ClusterError>;

/// Which objects to list.
#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    /// Empty for the core group.
    pub group: &'a str,
    /// A leading `*` stands for any start.
    pub kind: &'a str,
    /// A cluster answers in the one of these that it likes best, or else in any other.
    pub versions: &'a [&'a str],
    /// `None` for all. A cluster-scoped kind ignores it.
    pub namespace: Option<&'a str>,
    /// A label selector. It spares a cluster work, and a dump ignores it.
    pub labels: Option<&'a str>,
    /// Keeps the data of Secrets on the server.
    pub is_metadata_only: bool,
}

impl<'a> Selection<'a> {
    /// Every object of a kind.
    pub fn of(group: &'a str, kind: &'a str, versions: &'a [&'a str]) -> Self {
        Self {
            group,
            kind,
            versions,
            ..Self::default()
        }
    }

    /// Only those of one namespace, if there is one.
    pub fn within(self, namespace: Option<&'a str>) -> Self {
        Self { namespace, ..self }
    }
}

/// Where one object would be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address<'a> {
    /// A cluster answers in this version, and a dump in the one that it has.
    pub api_version: &'a str,
    /// Such as `NodePool`.
    pub kind: &'a str,
    /// A cluster-scoped kind ignores it.
    pub namespace: &'a str,
    /// The object's name.
    pub name: &'a str,
}

impl<'a> Address<'a> {
    /// That of an object of the core group.
    pub(crate) fn core(kind: &'a str, namespace: &'a str, name: &'a str) -> Self {
        Self {
            api_version: "v1",
            kind,
            namespace,
            name,
        }
    }
}

/// What is at an address.
pub enum Stored {
    /// The object, as `kubectl get` prints it.
    Found(Value),
    /// The kind is there, and has no such object.
    Absent,
    /// The cluster does not serve the kind in that version, or the dump has none of it.
    NoSuchKind,
}

impl Stored {
    pub(crate) fn found(self) -> Option<Value> {
        match self {
            Self::Found(object) => Some(object),
            _ => None,
        }
    }
}

/// An object as it is kept in memory: as text, and without the long lists that nothing reads.
pub(super) fn packed(mut object: Value) -> Box<str> {
    for path in ["/metadata/managedFields", "/status/images"] {
        let (parent, key) = path.rsplit_once('/').unwrap_or_default();
        if let Some(Value::Object(parent)) = object.pointer_mut(parent) {
            parent.remove(key);
        }
    }
    object.to_string().into()
}

pub(super) fn unpacked(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_default()
}
