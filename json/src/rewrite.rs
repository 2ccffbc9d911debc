//! Derives one [`Json`] from another. What stays the same is shared, and allocates nothing.

use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;

use crate::Json;

/// A new value, or None for one that stays as it is.
pub type Amendment<'a> = Option<Json<'a>>;

impl<'a> Json<'a> {
    /// A map with each member replaced; those that become null are dropped.
    pub fn rewrite(&self, mut member: impl FnMut(&str, &Json<'a>) -> Json<'a>) -> Json<'a> {
        self.rewrite_by(&mut member)
    }

    /// It is not generic, so the module holds one copy of it and not one for each caller.
    fn rewrite_by(&self, member: &mut dyn FnMut(&str, &Json<'a>) -> Json<'a>) -> Json<'a> {
        self.amended(self.amend_members(&mut |key, old| old.amendment(member(key, old))))
    }

    /// A list with each item replaced.
    pub fn each(&self, item: &dyn Fn(&Json<'a>) -> Json<'a>) -> Json<'a> {
        self.amended(self.amend_items(&|old| old.amendment(item(old))))
    }

    /// [`Json::rewrite`] for a walk over a whole tree, which clones only what it changes.
    pub fn amend_members(
        &self,
        amend: &mut dyn FnMut(&str, &Json<'a>) -> Amendment<'a>,
    ) -> Amendment<'a> {
        let members = self.members();
        let mut rest = members.iter();
        while let Some((key, old)) = rest.next() {
            let new = amend(key, old);
            if new.is_none() && old.is_set() {
                continue;
            }
            let mut kept = Vec::with_capacity(members.len());
            kept.extend(members.iter().take(members.len() - rest.len() - 1).cloned());
            let mut keep = |key: &Cow<'a, str>, value: Json<'a>| {
                if value.is_set() {
                    kept.push((key.clone(), value));
                }
            };
            keep(key, old.amended(new));
            rest.for_each(|(key, old)| keep(key, old.amended(amend(key, old))));
            return Some(Json::Map(kept.into()));
        }
        None
    }

    /// The same for [`Json::each`].
    pub fn amend_items(&self, amend: &dyn Fn(&Json<'a>) -> Amendment<'a>) -> Amendment<'a> {
        let items = self.items();
        let mut rest = items.iter();
        while let Some(old) = rest.next() {
            if let Some(new) = amend(old) {
                let before = items.iter().take(items.len() - rest.len() - 1).cloned();
                let after = rest.map(|old| old.amended(amend(old)));
                return Some(Json::List(before.chain([new]).chain(after).collect()));
            }
        }
        None
    }

    pub fn amended(&self, amendment: Amendment<'a>) -> Json<'a> {
        amendment.unwrap_or_else(|| self.clone())
    }

    fn amendment(&self, new: Json<'a>) -> Amendment<'a> {
        (!new.is_clone_of(self)).then_some(new)
    }

    /// Equality that looks into no container or text, and so can give a false no.
    fn is_clone_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Json::Text(left), Json::Text(right)) => std::ptr::eq::<str>(&**left, &**right),
            (Json::List(left), Json::List(right)) => Rc::ptr_eq(left, right),
            (Json::Map(left), Json::Map(right)) => Rc::ptr_eq(left, right),
            _ => self == other,
        }
    }

    pub fn only(&self, keys: &[impl Deref<Target = str>]) -> Json<'a> {
        self.rewrite(|key, value| value.when(keys.iter().any(|listed| **listed == *key)))
    }

    pub fn without(&self, keys: &[impl Deref<Target = str>]) -> Json<'a> {
        self.rewrite(|key, value| value.when(!keys.iter().any(|listed| **listed == *key)))
    }

    /// This value if the condition holds, else null.
    pub fn when(&self, condition: bool) -> Json<'a> {
        if condition { self.clone() } else { Json::Null }
    }

    /// Null for a map without members. Unlike [`Json::pruned`], it keeps empty label values.
    pub fn unless_empty(&self) -> Json<'a> {
        self.when(!self.members().is_empty())
    }

    /// For a list whose order means nothing. Null if it is empty.
    pub fn sorted_by_name(&self) -> Json<'a> {
        let named = self
            .items()
            .iter()
            .map(|item| (item.name().to_owned().into(), item.pruned()));
        Json::list(
            Json::map(named)
                .members()
                .iter()
                .map(|(_, item)| item.clone()),
        )
        .pruned()
    }

    /// Without nulls, and without empty strings, lists and maps, at any depth. List items stay.
    pub fn pruned(&self) -> Json<'a> {
        match self {
            Json::Text(text) => self.when(!text.is_empty()),
            Json::List(items) if items.is_empty() => Json::Null,
            Json::List(_) => self.each(&Json::pruned),
            Json::Map(_) => self.rewrite(|_, value| value.pruned()).unless_empty(),
            other => other.clone(),
        }
    }
}
