//! What rules see of [`Lookups`]: only the allowed kinds, each question asked once.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::value::RawValue;

use super::{Failure, Lookups, Resource};
use crate::json::{self, Json, NULL, Plan, Shape};
use crate::object::{Object, Sections};
use crate::report::Report;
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

/// The reply to a list, known to hold a list.
pub struct Listing(Rc<str>);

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
        // The host puts the name into a URL path.
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-.".contains(&byte);
        let is_name = name.len() <= 253
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(is_name_byte);
        self.allows(resource).then(|| Fetched {
            name: name.to_owned(),
            reply: if is_name {
                self.once(resource, name, &|lookups| {
                    lookups.get(resource, from.namespace(), name)
                })
            } else {
                Err(Failure::NotFound)
            },
        })
    }

    /// `None` if the settings forbid it, or if it fails, which is reported under `rule`.
    pub fn list(
        &mut self,
        resource: Resource,
        rule: Rule,
        report: &mut Report<'_>,
    ) -> Option<Listing> {
        if !self.allows(resource) {
            return None;
        }
        let failure = match self.once(resource, "", &|lookups| lookups.list(resource)) {
            Ok(text) if items(&text).is_some() => return Some(Listing(text)),
            Ok(_) => Failure::Garbled,
            Err(Failure::NotServed) => return Some(Listing("".into())),
            Err(failure) => failure,
        };
        let (plural, cause) = (resource.plural(), failure.cause());
        let message = format!("could not list {plural}, so this answer is incomplete: {cause}");
        report.warn(rule, "", &message);
        None
    }

    fn once(
        &mut self,
        resource: Resource,
        name: &str,
        ask: &dyn Fn(&mut dyn Lookups) -> Result<Vec<u8>, Failure>,
    ) -> Reply {
        let mut replies = self.replies.iter();
        if let Some((.., reply)) =
            replies.find(|(kind, asked, _)| *kind == resource && asked == name)
        {
            return reply.clone();
        }
        let reply: Reply = ask(self.lookups).and_then(|bytes| {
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
    pub fn answer(&self) -> Answer<'_> {
        match &self.reply {
            Ok(text) => read(text, &|object| object.name() == self.name)
                .map_or(Answer::Unknown(Failure::Garbled), Answer::Found),
            Err(Failure::NotFound) => Answer::Absent,
            Err(failure) => Answer::Unknown(*failure),
        }
    }
}

impl Listing {
    /// The live objects of one namespace, sorted by name.
    pub fn in_namespace(&self, namespace: &str) -> Vec<Object<'_>> {
        let is_wanted =
            |object: &Object<'_>| object.namespace() == namespace && !object.is_terminating();
        let items = items(&self.0).unwrap_or_default().into_iter();
        let objects: Vec<_> = items
            .filter_map(|item| read(item.get(), &is_wanted))
            .collect();
        let mut order = BTreeMap::new();
        order.extend(objects.iter().map(Object::name).zip(0..));
        order
            .values()
            .filter_map(|index: &usize| objects.get(*index).cloned())
            .collect()
    }
}

/// The items of a list reply, if it is one and each is a map.
fn items(text: &str) -> Option<Vec<&RawValue>> {
    let list = json::parse(text, Plan::Shallow).ok()?;
    let Json::Raw(items) = *list.get("items") else {
        return None;
    };
    let items: Vec<&RawValue> = serde_json::from_str(items.get()).ok()?;
    items
        .iter()
        .all(|item| item.get().starts_with('{'))
        .then_some(items)
}

fn read<'t>(text: &'t str, is_wanted: &dyn Fn(&Object<'_>) -> bool) -> Option<Object<'t>> {
    let mut object = Object::new(&json::parse(text, Plan::Object).ok()?, NULL);
    (is_wanted(&object) && object.read(SECTIONS, None).is_ok()).then_some(object)
}
