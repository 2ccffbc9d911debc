//! Applies a compiled kind to objects.

use super::facts::Facts;
use super::format::model::{Description, Naming};
use super::functions::{Functions, Member, Side};
use super::pool::Pool;
use super::side::Describer;
use crate::json::NULL;
use crate::json::path::item_path;
use crate::json::shape::ShapeError;
use crate::kube::object::{Object, WriteSides};
use crate::kube::request::GroupKind;

#[derive(Clone, Copy)]
pub struct DescribedKind<'a> {
    pub description: &'a Description,
    pub functions: &'a Functions,
}

impl Description {
    pub fn group_kind(&self) -> GroupKind<'_> {
        GroupKind {
            group: &self.group,
            kind: &self.kind,
        }
    }

    /// Whether it stands for every kind of its group that has some ending.
    pub fn is_wildcard(&self) -> bool {
        self.kind.starts_with('*')
    }

    /// The top-level members, other than the metadata, in which a requester can change a pool.
    pub fn configuration_sections(&self) -> impl Iterator<Item = &str> {
        let names = self.sections.iter().map(|(name, _)| &**name);
        names.filter(|name| *name != "status")
    }
}

impl<'a> DescribedKind<'a> {
    /// Reads the object's sections, and checks all that describing it relies on.
    pub fn read(
        self,
        object: &mut Object<'a>,
        earlier: Option<&Object<'a>>,
    ) -> Result<(), ShapeError> {
        if self.description.reads_top_level {
            object.read_top_level()?;
        }
        object.read(&self.description.sections, earlier)
    }

    /// Refuses an object of an API version in which the kind's paths may not hold.
    pub fn check_version(self, version: &str) -> Result<(), ShapeError> {
        let Description {
            versions,
            is_for_any_version,
            ..
        } = self.description;
        if *is_for_any_version || versions.iter().any(|known| **known == *version) {
            return Ok(());
        }
        let known: Vec<_> = versions.iter().map(|version| &**version).collect();
        let problem = format!(
            "is none of the versions that this kind is described for ({})",
            known.join(", ")
        );
        Err(ShapeError::new("apiVersion", problem))
    }

    /// Whether a controller makes and owns this object. Only its metadata need be read.
    pub fn is_managed(self, object: &'a Object<'a>) -> bool {
        self.description.managed.is_some_and(|managed| {
            let write = WriteSides {
                old: None,
                new: object,
            };
            Facts::new(self.description, self.functions, Side::new(object, write)).hold(managed)
        })
    }

    /// The pools of `object`, which is one side of `write`.
    pub fn pools(self, object: &'a Object<'a>, write: WriteSides<'a>) -> Vec<Pool<'a>> {
        let mut describer = self.describer(object, write);
        for rules in self.description.pools.iter() {
            match &rules.naming {
                Naming::Single(name) => {
                    describer.add_pool(rules, (name.to_string(), None), NULL, None)
                }
                Naming::Each(list, name_key) => {
                    let list_path = list.to_string();
                    for item in object.view().follow(&list.0).items() {
                        let name = item.get(name_key).text();
                        let path = item_path(&list_path, name);
                        describer.add_pool(rules, (name.to_owned(), Some(path)), item, None);
                    }
                }
                Naming::Member(_) => {}
            }
        }
        describer.pools
    }

    /// The pools of other objects, as `object` configures them.
    pub fn member_pools(
        self,
        object: &'a Object<'a>,
        write: WriteSides<'a>,
        members: &'a [Member<'a>],
    ) -> Vec<Pool<'a>> {
        let mut describer = self.describer(object, write);
        for member in members {
            for rules in self.description.members.iter() {
                let name = match &rules.naming {
                    Naming::Member(Some(pool)) => format!("{}/{pool}", member.object.name()),
                    _ => member.object.name().to_owned(),
                };
                describer.add_pool(rules, (name, None), member.object.view(), Some(member));
            }
        }
        describer.pools
    }

    fn describer(self, object: &'a Object<'a>, write: WriteSides<'a>) -> Describer<'a> {
        Describer::new(self.description, self.functions, Side::new(object, write))
    }
}
