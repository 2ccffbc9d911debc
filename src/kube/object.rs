//! A Kubernetes object: what rules read of it, and what goes back to the API server.

use super::quantity;
use crate::base::held::Held;
use crate::base::limits;
use crate::json::path::member_path;
use crate::json::shape::{Field, Shape, ShapeError, field};
use crate::json::{self, Json, Plan};

static OWNER: Shape = Shape::Fields(Held::Static(&[
    field("apiVersion", Shape::Text),
    field("controller", Shape::Flag),
]));
static METADATA: Shape = Shape::Fields(Held::Static(&[
    field("annotations", Shape::TEXT_MAP),
    field("finalizers", Shape::TEXTS),
    field("labels", Shape::TEXT_MAP),
    field("name", Shape::Text),
    field("namespace", Shape::Text),
    field("ownerReferences", Shape::List(Held::Static(&OWNER))),
]));

/// The top-level members that configure nothing.
const ENVELOPE: [&str; 4] = ["apiVersion", "kind", "metadata", "status"];

#[derive(Clone)]
pub struct Object<'a> {
    /// As it came, mostly unread, with our edits.
    stored: Json<'a>,
    /// The same, with the sections read.
    view: Json<'a>,
    /// For a manifest that names no namespace. `None` for a kind that has none.
    default_namespace: Option<&'a str>,
    is_edited: bool,
}

impl<'a> Object<'a> {
    /// Only the metadata can be used until [`Object::read`] has passed.
    pub fn new(stored: &Json<'a>, default_namespace: &'a str) -> Self {
        Object {
            stored: stored.clone(),
            view: stored.clone(),
            default_namespace: Some(default_namespace),
            is_edited: false,
        }
    }

    /// The API server drops the namespace that a manifest gives to a cluster-scoped object.
    pub fn drop_namespace(&mut self) {
        self.default_namespace = None;
    }

    /// Reads and checks the sections: the top-level members that rules read. One that `earlier`
    /// has byte for byte is shared with it, and so is the status, since the API server ignores a
    /// submitted one.
    pub fn read(
        &mut self,
        sections: &'a [Field],
        earlier: Option<&Object<'a>>,
    ) -> Result<(), ShapeError> {
        if !matches!(self.stored, Json::Map(_)) {
            return Err(ShapeError::new("", "must be a map"));
        }
        let checked = METADATA.check(self.metadata());
        checked.map_err(|error| error.under("metadata"))?;
        for (name, shape) in sections {
            let stored = self.stored.get(name);
            let shared =
                earlier.filter(|earlier| **name == *"status" || earlier.stored.get(name) == stored);
            let section = match shared {
                Some(earlier) => earlier.view.get(name).clone(),
                None => read_section(stored, shape).map_err(|error| error.under(name))?,
            };
            if section.is_set() || stored.is_set() {
                self.view = self.view.with(&[&**name], section);
            }
        }
        Ok(())
    }

    /// Reads the configuration of a kind that has no `spec`. Together, its members have the room
    /// of one section.
    pub fn read_top_level(&mut self) -> Result<(), ShapeError> {
        let members = self.stored.members();
        if members.len() > limits::ENTRIES {
            return Err(ShapeError::past(limits::ENTRIES, "entries"));
        }
        let (mut read, mut values) = (Vec::new(), 0);
        for (key, stored) in members {
            if ENVELOPE.contains(&&**key) {
                read.push((key.clone(), stored.clone()));
                continue;
            }
            let value = read_section(stored, &Shape::Any);
            let value = value.map_err(|error| error.under(&member_path("", key)))?;
            values += values_in(&value);
            if values > limits::SECTION_VALUES {
                return Err(ShapeError::excess());
            }
            read.push((key.clone(), value));
        }
        self.view = Json::map(read);
        Ok(())
    }

    /// What [`Object::read_top_level`] has read.
    pub fn top_level(&self) -> Json<'a> {
        self.view.without(&ENVELOPE)
    }

    /// The same members as they came, whether or not they can be read.
    pub fn stored_top_level(&self) -> Json<'a> {
        self.stored.without(&ENVELOPE)
    }

    pub fn at(&self, path: &str) -> &Json<'a> {
        self.view.at(path)
    }

    /// The whole object, with its sections read.
    pub fn view(&self) -> &Json<'a> {
        &self.view
    }

    /// A section as it came, whether or not it can be read.
    pub fn stored(&self, section: &str) -> &Json<'a> {
        self.stored.get(section)
    }

    /// The whole object as it came.
    pub fn as_sent(&self) -> &Json<'a> {
        &self.stored
    }

    pub fn metadata(&self) -> &Json<'a> {
        self.view.get("metadata")
    }

    pub fn spec(&self) -> &Json<'a> {
        self.view.get("spec")
    }

    pub fn name(&self) -> &str {
        self.metadata().name()
    }

    pub fn namespace(&self) -> &str {
        match (
            self.default_namespace,
            self.metadata().get("namespace").text(),
        ) {
            (None, _) => "",
            (Some(namespace), "") | (Some(_), namespace) => namespace,
        }
    }

    pub fn labels(&self) -> &Json<'a> {
        self.metadata().get("labels")
    }

    pub fn label(&self, key: &str) -> &Json<'a> {
        self.labels().get(key)
    }

    pub fn annotations(&self) -> &Json<'a> {
        self.metadata().get("annotations")
    }

    pub fn annotation(&self, key: &str) -> &Json<'a> {
        self.annotations().get(key)
    }

    pub fn finalizers(&self) -> &Json<'a> {
        self.metadata().get("finalizers")
    }

    /// Whether its controller is an object of this API group.
    pub fn is_controlled_from(&self, group: &str) -> bool {
        let mut owners = self.metadata().get("ownerReferences").items().iter();
        owners.any(|owner| {
            let owner_group = owner.get("apiVersion").text().split('/').next();
            owner.get("controller").is_true() && owner_group == Some(group)
        })
    }

    /// Whether Velero brings it back from a backup.
    pub fn is_restored(&self) -> bool {
        self.label("velero.io/restore-name").is_set()
    }

    /// Whether it can go back to the API server without loss, even if it is unreadable. A part of
    /// the metadata that is past the limits is not kept.
    pub fn is_kept_whole(&self) -> bool {
        let maps = [self.metadata(), self.labels(), self.annotations()];
        let mut members = maps.into_iter().flat_map(Json::members);
        members.all(|(_, value)| !matches!(value, Json::Excess))
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata().get("deletionTimestamp").is_set()
    }

    pub fn set(&mut self, path: &[&'a str], value: Json<'a>) {
        self.stored = self.stored.with(path, value.clone());
        if let ["metadata", ..] = path {
            let metadata = self.stored.get("metadata");
            self.view = self.view.with(&["metadata"], metadata.clone());
        } else {
            self.view = self.view.with(path, value);
        }
        self.is_edited = true;
    }

    /// Whether the API server would still take the object with this annotation.
    pub fn has_room_for(&self, key: &str, value: &str) -> bool {
        let others = self.annotations().members().iter();
        let others = others.filter(|(other, _)| other != key);
        let used: usize = others
            .map(|(key, value)| key.len() + value.text().len())
            .sum();
        used + key.len() + value.len() <= limits::ANNOTATION_BYTES
    }

    /// The whole object, if it was edited.
    pub fn mutated(&self) -> Option<&Json<'a>> {
        self.is_edited.then_some(&self.stored)
    }
}

fn read_section<'a>(stored: &Json<'a>, shape: &Shape) -> Result<Json<'a>, ShapeError> {
    let section = match stored {
        Json::Raw(raw) if raw.len() > limits::SECTION_BYTES => Json::Excess,
        Json::Raw(raw) => json::parse(raw, Plan::Tree)
            .map_err(|_| ShapeError::new("", "holds a number or an escape that is out of range"))?,
        other => other.clone(),
    };
    shape.check(&section)?;
    // A quantity takes over four bytes, so the usual section needs no counting.
    let is_large = matches!(stored, Json::Raw(raw) if raw.len() > 4 * limits::QUANTITIES);
    if is_large && quantity::count_in(&section) > limits::QUANTITIES {
        return Err(ShapeError::past(limits::QUANTITIES, "quantities"));
    }
    Ok(section)
}

fn values_in(value: &Json<'_>) -> usize {
    let members = value.members().iter().map(|(_, member)| member);
    1 + members.chain(value.items()).map(values_in).sum::<usize>()
}

/// The two sides of a write. There is no old one on CREATE.
#[derive(Clone, Copy)]
pub struct WriteSides<'a> {
    pub old: Option<&'a Object<'a>>,
    pub new: &'a Object<'a>,
}

impl<'a> WriteSides<'a> {
    /// The object as the cluster has it, or will have it after a CREATE. What must not be
    /// claimed by the same write that profits from it is read here.
    pub fn stored(self) -> &'a Object<'a> {
        self.old.unwrap_or(self.new)
    }

    pub fn any(self, test: impl Fn(&Object<'a>) -> bool) -> bool {
        test(self.new) || self.old.is_some_and(test)
    }

    /// Whether an UPDATE changes what is at this dotted path. Absent equals empty.
    pub fn changes(self, path: &str) -> bool {
        self.changes_part(&|side| side.at(path))
    }

    pub fn changes_part(self, part: &dyn Fn(&'a Object<'a>) -> &'a Json<'a>) -> bool {
        self.old.is_some_and(|old| {
            let (old, new) = (part(old), part(self.new));
            old != new && old.pruned() != new.pruned()
        })
    }
}
