//! Finds each new object's predecessor: same group, kind, namespace and name.

use std::collections::HashMap;

use crate::manifest::source::{InputError, Manifest};
use crate::report::unchecked::{Cause, Unchecked};

/// The old objects, and which of them have a successor.
pub(crate) struct Predecessors<'a> {
    manifests: &'a [Manifest<'a>],
    /// For objects that name none.
    namespace: Option<&'a str>,
    by_name: HashMap<Name<'a>, HashMap<Option<&'a str>, Vec<usize>>>,
    is_paired: Vec<bool>,
}

type Name<'a> = (&'a str, &'a str, &'a str);

fn name<'a>(manifest: &Manifest<'a>) -> Name<'a> {
    (manifest.group(), manifest.kind, manifest.name)
}

impl<'a> Predecessors<'a> {
    pub fn new(manifests: &'a [Manifest<'a>], namespace: Option<&'a str>) -> Self {
        let mut by_name: HashMap<_, HashMap<_, Vec<_>>> = HashMap::new();
        for (index, manifest) in manifests
            .iter()
            .enumerate()
            .filter(|(_, manifest)| !manifest.name.is_empty())
        {
            let namespaces = by_name.entry(name(manifest)).or_default();
            namespaces
                .entry(manifest.namespace.or(namespace))
                .or_default()
                .push(index);
        }
        Self {
            manifests,
            namespace,
            by_name,
            is_paired: vec![false; manifests.len()],
        }
    }

    /// Every old object that `new` may stand for. An unknown namespace matches any.
    pub fn claim(&mut self, new: &Manifest<'a>) -> Vec<&'a Manifest<'a>> {
        let Some(namespaces) = self.by_name.get(&name(new)) else {
            return Vec::new();
        };
        let namespace = new.namespace.or(self.namespace);
        let mut indices = match namespaces.get(&namespace).or_else(|| namespaces.get(&None)) {
            Some(indices) => indices.clone(),
            None if namespace.is_none() => namespaces.values().flatten().copied().collect(),
            None => Vec::new(),
        };
        indices.sort_unstable();
        for &index in &indices {
            self.is_paired[index] = true;
        }
        indices
            .into_iter()
            .map(|index| &self.manifests[index])
            .collect()
    }

    /// What no new object claimed, except what a controller made and so no manifest holds.
    pub fn unclaimed(&self) -> impl Iterator<Item = &'a Manifest<'a>> {
        let is_controlled = |manifest: &Manifest<'_>| {
            let mut owners = manifest
                .metadata("ownerReferences")
                .into_iter()
                .flat_map(|owners| owners.items());
            owners.any(|owner| {
                owner
                    .get("controller")
                    .is_some_and(|flag| flag.to_value() == true)
            })
        };
        let unpaired = self
            .manifests
            .iter()
            .zip(&self.is_paired)
            .filter(|(_, is_paired)| !**is_paired);
        unpaired
            .map(|(manifest, _)| manifest)
            .filter(move |manifest| !manifest.name.is_empty() && !is_controlled(manifest))
    }
}

/// The one candidate, or an error where the choice could change the verdict.
pub(crate) fn only<'a>(
    new: &Manifest<'_>,
    candidates: &[&'a Manifest<'a>],
) -> Result<Option<&'a Manifest<'a>>, InputError> {
    let Some((first, others)) = candidates.split_first() else {
        return Ok(None);
    };
    let Some(other) = others
        .iter()
        .find(|other| other.node.to_value() != first.node.to_value())
    else {
        return Ok(Some(first));
    };
    let advice = if first.namespace == other.namespace {
        "give one version of each object"
    } else {
        "say which namespace is meant"
    };
    let place = |old: &Manifest<'_>| format!("{}:{}", old.source.name, old.line());
    Err(new.error(format!(
        "{} {} matches two old objects, at {} and {}; {advice}",
        new.kind,
        new.name,
        place(first),
        place(other)
    )))
}

pub(crate) fn duplicate(first: &Manifest<'_>, second: &Manifest<'_>) -> Unchecked {
    let reason = format!(
        "it appears twice, also at {}:{}; each was judged as a whole object, which is wrong for a patch",
        first.source.name,
        first.line()
    );
    Unchecked::object(Cause::Duplicate, second, reason)
}

/// The new objects for which one of those that are `gone` was probably meant: a namesake in
/// another namespace or, if nothing at all found its predecessor, any object of the same kind.
pub(crate) fn near_misses(
    created: &[&Manifest<'_>],
    gone: &[&Manifest<'_>],
    any_paired: bool,
) -> Vec<Unchecked> {
    let by_name: HashMap<_, _> = gone.iter().map(|old| (name(old), old)).collect();
    let by_kind: HashMap<_, _> = (gone.iter().filter(|_| !any_paired))
        .map(|old| ((old.group(), old.kind), old))
        .collect();
    let near_miss = |new: &&Manifest<'_>| {
        let old = (by_name.get(&name(new))).or(by_kind.get(&(new.group(), new.kind)))?;
        let reason = format!(
            "it counts as new, because it does not pair with the old {}; if that is meant, give both the same namespace and name",
            old.title()
        );
        Some(Unchecked::object(Cause::Unpaired, new, reason))
    };
    created.iter().filter_map(near_miss).collect()
}
