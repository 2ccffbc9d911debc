//! A Kubernetes object: what rules read of it, and what goes back to the API server.

use crate::json::{self, Json, Misfit, Plan, Shape, quantities};
use crate::limits;

const OWNER: Shape = Shape::Fields(&[("apiVersion", Shape::Text), ("controller", Shape::Flag)]);
const METADATA: Shape = Shape::Fields(&[
    ("annotations", Shape::TEXT_MAP),
    ("finalizers", Shape::TEXTS),
    ("labels", Shape::TEXT_MAP),
    ("name", Shape::Text),
    ("namespace", Shape::Text),
    ("ownerReferences", Shape::List(&OWNER)),
]);

/// The top-level members that rules read, with the types that they rely on.
pub type Sections = &'static [(&'static str, Shape)];

#[derive(Clone)]
pub struct Object<'a> {
    /// As it came, mostly unread, with our edits.
    stored: Json<'a>,
    /// The same, with the sections read.
    view: Json<'a>,
    /// Of the view. Rules ask for these most.
    labels: Json<'a>,
    annotations: Json<'a>,
    /// For a manifest that names no namespace.
    default_namespace: Json<'a>,
    is_edited: bool,
}

impl<'a> Object<'a> {
    /// Only the metadata can be used until [`Object::read`] has passed.
    #[inline(never)]
    pub fn new(stored: &Json<'a>, default_namespace: &Json<'a>) -> Self {
        let metadata = stored.get("metadata");
        Object {
            labels: metadata.get("labels").clone(),
            annotations: metadata.get("annotations").clone(),
            stored: stored.clone(),
            view: stored.clone(),
            default_namespace: default_namespace.clone(),
            is_edited: false,
        }
    }

    /// Reads and checks the sections. One that `earlier` has byte for byte is shared with it,
    /// and so is the status, since the API server ignores a submitted one.
    pub fn read(&mut self, sections: Sections, earlier: Option<&Object<'a>>) -> Result<(), Misfit> {
        if !matches!(self.stored, Json::Map(_)) {
            return Err(Misfit::new("", "must be a map"));
        }
        let checked = METADATA.check(self.metadata());
        checked.map_err(|misfit| misfit.under("metadata"))?;
        for (name, shape) in sections {
            let stored = self.stored.get(name);
            let shared =
                earlier.filter(|earlier| *name == "status" || earlier.stored.get(name) == stored);
            let section = match shared {
                Some(earlier) => earlier.view.get(name).clone(),
                None => {
                    let section =
                        read_section(stored, shape).map_err(|misfit| misfit.under(name))?;
                    match earlier {
                        Some(earlier) => section.sharing(earlier.view.get(name)),
                        None => section,
                    }
                }
            };
            if section.is_set() || stored.is_set() {
                self.view = self.view.with(&[name], section);
            }
        }
        Ok(())
    }

    pub fn at(&self, path: &str) -> &Json<'a> {
        self.view.at(path)
    }

    /// A section as it came, whether or not it can be read.
    pub fn stored(&self, section: &str) -> &Json<'a> {
        self.stored.get(section)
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
        match self.metadata().get("namespace").text() {
            "" => self.default_namespace.text(),
            namespace => namespace,
        }
    }

    pub fn label(&self, key: &str) -> &Json<'a> {
        self.labels.get(key)
    }

    pub fn annotations(&self) -> &Json<'a> {
        &self.annotations
    }

    pub fn annotation(&self, key: &str) -> &Json<'a> {
        self.annotations().get(key)
    }

    pub fn finalizers(&self) -> &Json<'a> {
        self.metadata().get("finalizers")
    }

    pub fn is_terminating(&self) -> bool {
        self.metadata().get("deletionTimestamp").is_set()
    }

    pub fn set(&mut self, path: &[&'a str], value: Json<'a>) {
        self.stored = self.stored.with(path, value.clone());
        if let ["metadata", ..] = path {
            let metadata = self.stored.get("metadata");
            self.labels = metadata.get("labels").clone();
            self.annotations = metadata.get("annotations").clone();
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

fn read_section<'a>(stored: &Json<'a>, shape: &Shape) -> Result<Json<'a>, Misfit> {
    let section = match stored {
        Json::Raw(raw) if raw.get().len() > limits::SECTION_BYTES => Json::Excess,
        Json::Raw(raw) => json::parse(raw.get(), Plan::Tree)
            .map_err(|_| Misfit::new("", "holds a number or an escape that is out of range"))?,
        other => other.clone(),
    };
    shape.check(&section)?;
    // A quantity takes over four bytes, so the usual section needs no counting.
    let is_large = matches!(stored, Json::Raw(raw) if raw.get().len() > 4 * limits::QUANTITIES);
    if is_large && quantities::count(&section) > limits::QUANTITIES {
        return Err(Misfit::past(limits::QUANTITIES, "quantities"));
    }
    Ok(section)
}

/// The two sides of a write. There is no old one on CREATE.
#[derive(Clone, Copy)]
pub struct Write<'w, 'a> {
    pub old: Option<&'w Object<'a>>,
    pub new: &'w Object<'a>,
}

impl<'w, 'a> Write<'w, 'a> {
    pub fn new(old: &'w Option<Object<'a>>, new: &'w Object<'a>) -> Self {
        let old = old.as_ref();
        Write { old, new }
    }

    /// Whether an UPDATE changes what is at this path. Absent equals empty.
    pub fn changes(&self, path: &str) -> bool {
        self.old.is_some_and(|old| {
            let (old, new) = (old.at(path), self.new.at(path));
            old != new && old.pruned() != new.pruned()
        })
    }
}
