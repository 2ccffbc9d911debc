//! What rules see of [`Lookups`]: only the allowed kinds, each question asked once.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::value::RawValue;

use super::{Failure, Lookups, Resource};
use crate::json::{self, Json, NULL, Plan, Shape};
use crate::object::{Object, Sections};
use crate::report::Report;
use crate::text::is_object_name;
use crate::{Rule, Settings};

const SECTIONS: Sections = &[
    ("data", Shape::TEXT_MAP),
    ("spec", Shape::MAP),
    ("status", Shape::Any),
    ("stringData", Shape::TEXT_MAP),
];

type Reply = Result<Rc<str>, Failure>;

pub struct Cluster<'r> {
    settings: &'r Settings,
    lookups: &'r mut dyn Lookups,
    /// By kind and name. A list has no name.
    replies: Vec<(Resource, String, Reply)>,
}

pub enum Answer<'t> {
    Found(Object<'t>),
    Absent,
    Unknown(Failure),
}

/// The reply to a get.
pub struct Fetched {
    name: String,
    reply: Reply,
}

/// The reply to a list.
pub struct Listing {
    resource: Resource,
    reply: Reply,
}

impl<'r> Cluster<'r> {
    pub fn new(settings: &'r Settings, lookups: &'r mut dyn Lookups) -> Self {
        Cluster {
            settings,
            lookups,
            replies: Vec::new(),
        }
    }

    pub fn allows(&self, resource: Resource) -> bool {
        self.settings.lookups().contains(&resource)
    }

    /// Gets what `from` refers to, in its own namespace. `None` if the settings forbid it.
    pub fn get(&mut self, resource: Resource, from: &Object<'_>, name: &str) -> Option<Fetched> {
        self.allows(resource).then(|| Fetched {
            name: name.to_owned(),
            // The host puts the name into a URL path.
            reply: if is_object_name(name) {
                self.ask(resource, from.namespace(), name)
            } else {
                Err(Failure::NotFound)
            },
        })
    }

    /// Lists a kind. `None` if the settings forbid it.
    pub fn list(&mut self, resource: Resource) -> Option<Listing> {
        self.allows(resource).then(|| Listing {
            resource,
            reply: self.ask(resource, "", ""),
        })
    }

    fn ask(&mut self, resource: Resource, namespace: &str, name: &str) -> Reply {
        let mut replies = self.replies.iter();
        if let Some((.., reply)) =
            replies.find(|(kind, asked, _)| *kind == resource && asked == name)
        {
            return reply.clone();
        }
        let bytes = match name {
            "" => self.lookups.list(resource),
            name => self.lookups.get(resource, namespace, name),
        };
        let reply: Reply = bytes.and_then(|bytes| {
            str::from_utf8(&bytes)
                .map(Rc::from)
                .map_err(|_| Failure::Garbled)
        });
        self.replies
            .push((resource, name.to_owned(), reply.clone()));
        reply
    }
}

impl Fetched {
    pub fn answer<'t>(&'t self) -> Answer<'t> {
        match &self.reply {
            Ok(text) => {
                let object = named_object(text).filter(|object| object.name() == self.name);
                let read =
                    |mut object: Object<'t>| object.read(SECTIONS, None).ok().map(|()| object);
                object
                    .and_then(read)
                    .map_or(Answer::Unknown(Failure::Garbled), Answer::Found)
            }
            Err(Failure::NotFound) => Answer::Absent,
            Err(failure) => Answer::Unknown(*failure),
        }
    }
}

impl Listing {
    /// For a kind that need not be installed: it then has no objects.
    pub fn if_served(mut self) -> Self {
        if self.reply == Err(Failure::NotServed) {
            self.reply = Ok(r#"{"items":[]}"#.into());
        }
        self
    }

    /// The live objects of one namespace, sorted by name. `None` if they are not all known,
    /// which is reported under `rule`.
    pub fn in_namespace(
        &self,
        namespace: &str,
        rule: Rule,
        report: &mut Report<'_>,
    ) -> Option<Vec<Object<'_>>> {
        let failure = match self.reply.as_ref().map(|text| items(text, namespace)) {
            Ok(Some(objects)) => return Some(objects),
            Ok(None) => Failure::Garbled,
            Err(failure) => *failure,
        };
        let (plural, cause) = (self.resource.plural(), failure.cause());
        let message = format!("could not list {plural}, so this answer is incomplete: {cause}");
        report.warn(rule, "", &message);
        None
    }
}

/// One unreadable item spoils the list: leaving it out would make a rollout look smaller.
fn items<'t>(text: &'t str, namespace: &str) -> Option<Vec<Object<'t>>> {
    let list = json::parse(text, Plan::Shallow).ok()?;
    let Json::Raw(items) = *list.get("items") else {
        return None;
    };
    let mut by_name = BTreeMap::new();
    for item in serde_json::from_str::<Vec<&RawValue>>(items.get()).ok()? {
        let mut object = named_object(item.get())?;
        if object.namespace() == namespace && !object.is_terminating() {
            object.read(SECTIONS, None).ok()?;
            by_name.insert(object.name().to_owned(), object);
        }
    }
    Some(by_name.into_values().collect())
}

fn named_object(text: &str) -> Option<Object<'_>> {
    let object = Object::new(&json::parse(text, Plan::Object).ok()?, NULL);
    Some(object).filter(|object| !object.name().is_empty())
}
