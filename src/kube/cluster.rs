//! What checks see of the cluster: only the allowed kinds, each question asked once.

use std::collections::BTreeMap;

use elsa::FrozenBTreeMap;

use super::lookups::{Failure, Lookups, Query};
use super::object::Object;
use super::resource::Resource;
use crate::base::text::is_object_name;
use crate::json::shape::{Field, Shape, field};
use crate::json::{self, Json, Plan};

static SECTIONS: [Field; 4] = [
    field("data", Shape::TEXT_MAP),
    field("spec", Shape::MAP),
    field("status", Shape::Any),
    field("stringData", Shape::TEXT_MAP),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Get {
        resource: Resource,
        namespace: String,
        name: String,
    },
    Select(Resource, Query),
    ListDeclared {
        api_version: String,
        kind: String,
    },
}

impl Question {
    pub fn put_to(&self, lookups: &mut dyn Lookups) -> Result<String, Failure> {
        let bytes = match self {
            Question::Get {
                resource,
                namespace,
                name,
            } => lookups.get(*resource, namespace, name),
            Question::Select(resource, query) => lookups.select(*resource, query),
            Question::ListDeclared { api_version, kind } => {
                lookups.list_declared(api_version, kind)
            }
        };
        String::from_utf8(bytes?).map_err(|_| Failure::Garbled)
    }
}

pub struct Cluster<'r> {
    allowed: &'r [Resource],
    ask: &'r dyn Fn(&Question) -> Result<String, Failure>,
    /// It only grows, so the objects that checks get can borrow from it.
    replies: FrozenBTreeMap<Question, Box<Result<String, Failure>>>,
}

impl<'r> Cluster<'r> {
    pub fn new(
        allowed: &'r [Resource],
        ask: &'r dyn Fn(&Question) -> Result<String, Failure>,
    ) -> Self {
        Cluster {
            allowed,
            ask,
            replies: FrozenBTreeMap::new(),
        }
    }

    pub fn allows(&self, resource: Resource) -> bool {
        self.allowed.contains(&resource)
    }

    /// Gets what `from` refers to, in its own namespace, if it has one. `None` if the settings forbid it.
    pub fn get(
        &self,
        resource: Resource,
        from: &Object<'_>,
        name: &str,
    ) -> Option<Result<Object<'_>, Failure>> {
        self.if_possible(resource, || {
            // The host puts the name into a URL path.
            if !is_object_name(name) {
                return Err(Failure::NotFound);
            }
            let text = self.reply(Question::Get {
                resource,
                namespace: from.namespace().to_owned(),
                name: name.to_owned(),
            })?;
            let object = named_object(text).filter(|object| object.name() == name);
            object.and_then(with_sections).ok_or(Failure::Garbled)
        })
    }

    /// The live objects that fit the query, sorted by name. `None` if the settings forbid it.
    pub fn select(
        &self,
        resource: Resource,
        query: &Query,
    ) -> Option<Result<Vec<Object<'_>>, Failure>> {
        self.if_possible(resource, || {
            let text = self.reply(Question::Select(resource, query.clone()))?;
            items(text, query).ok_or(Failure::Garbled)
        })
    }

    /// The same for a kind that the settings declare. The caller sees to it that they allow this.
    pub fn select_declared(
        &self,
        (api_version, kind): (String, String),
        query: &Query,
    ) -> Option<Result<Vec<Object<'_>>, Failure>> {
        match self.reply(Question::ListDeclared { api_version, kind }) {
            Err(Failure::OutOfSight) => None,
            reply => Some(reply.and_then(|text| items(text, query).ok_or(Failure::Garbled))),
        }
    }

    fn if_possible<T>(
        &self,
        resource: Resource,
        ask: impl FnOnce() -> Result<T, Failure>,
    ) -> Option<Result<T, Failure>> {
        let answer = self.allows(resource).then(ask);
        answer.filter(|answer| !matches!(answer, Err(Failure::OutOfSight)))
    }

    fn reply(&self, question: Question) -> Result<&str, Failure> {
        let reply = self.replies.get(&question).unwrap_or_else(|| {
            let reply = Box::new((self.ask)(&question));
            self.replies.insert(question, reply)
        });
        reply.as_deref().map_err(|failure| *failure)
    }
}

/// One unreadable item spoils the list: leaving it out would make a rollout look smaller.
fn items<'t>(text: &'t str, query: &Query) -> Option<Vec<Object<'t>>> {
    let list = json::parse(text, Plan::Shallow).ok()?;
    let Json::List(items) = list.get("items").opened() else {
        return None;
    };
    let mut by_name = BTreeMap::new();
    for item in items.iter() {
        let Json::Raw(item) = item else {
            return None;
        };
        let object = named_object(item)?;
        let namespace = query.namespace.as_deref();
        let is_leaving = object.is_terminating() && !query.includes_terminating;
        if is_leaving || namespace.is_some_and(|name| name != object.namespace()) {
            continue;
        }
        let object = with_sections(object)?;
        let field = query.field.as_ref();
        if field.is_none_or(|(path, value)| object.at(path).text() == value) {
            let key = (object.name().to_owned(), object.namespace().to_owned());
            by_name.insert(key, object);
        }
    }
    Some(by_name.into_values().collect())
}

fn named_object(text: &str) -> Option<Object<'_>> {
    let object = Object::new(&json::parse(text, Plan::Object).ok()?, "");
    Some(object).filter(|object| !object.name().is_empty())
}

fn with_sections(mut object: Object<'_>) -> Option<Object<'_>> {
    object.read(&SECTIONS, None).ok().map(|()| object)
}
