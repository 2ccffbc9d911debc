//! Finds each new object's predecessor: same group, kind, namespace and name.

use std::collections::{HashMap, HashSet};

use super::change::Change;
use super::kinds::Kinds;
use super::recognise;
use super::source::{InputError, Manifest, Source};
use crate::report::{Cause, Unchecked};

/// A change for each new object, then a deletion for each old one that is left. `namespace` is for
/// objects that name none.
pub(crate) fn changes<'a>(
    old: &'a [Source],
    new: &'a [Source],
    kinds: &Kinds,
    namespace: Option<&str>,
) -> Result<(Vec<Change<'a>>, Vec<Unchecked>), InputError> {
    let (mut new, mut old) = (Manifest::all_in(new)?, Manifest::all_in(old)?);
    kinds.drop_namespaces(&mut new);
    kinds.drop_namespaces(&mut old);
    let mut predecessors = Predecessors::new(&old, namespace);
    let (mut changes, mut gaps, mut created) = (Vec::new(), Vec::new(), Vec::new());
    let (mut seen, mut any_paired) = (HashMap::new(), false);
    for manifest in &new {
        kinds.check_spelling(manifest)?;
        let candidates = predecessors.claim(manifest);
        let change = Change::new(candidates.first().copied().cloned(), Some(manifest.clone()));
        if kinds.guards(manifest) || candidates.iter().any(|old| kinds.guards(old)) {
            refuse_ambiguity(manifest, &candidates)?;
            manifest.check_name()?;
            any_paired |= !candidates.is_empty();
            if !manifest.name.is_empty() {
                let goes_to = change.namespace(namespace).unwrap_or("default").to_owned();
                let first = seen.insert((name(manifest), goes_to), manifest);
                gaps.extend(first.map(|first| duplicate(first, manifest)));
                created.extend(candidates.is_empty().then_some(manifest));
            }
        }
        changes.push(change);
    }
    let mut listed = HashSet::new();
    let gone = predecessors.unclaimed();
    let gone = Vec::from_iter(gone.filter(|old| listed.insert((name(old), old.namespace))));
    gaps.extend(near_misses(&created, &gone, any_paired));
    let nameless = old.iter().filter(|old| old.name.is_empty());
    let unpaired = gone.iter().copied().chain(nameless);
    gaps.extend(unpaired.filter_map(|old| unjudged_loss(old, kinds)));
    let (gone_alone, created_alone) = (alone_of_kind(&gone), alone_of_kind(&created));
    changes.extend(gone.iter().map(|&old| {
        let kind = (old.group(), old.kind);
        let successor = gone_alone[&kind].and(created_alone.get(&kind).copied().flatten());
        Change {
            renamed_to: successor.map(Manifest::title),
            ..Change::new(Some(old.clone()), None)
        }
    }));
    Ok((changes, gaps))
}

/// Why an old object without a successor may hide a rollout or a deletion. A fault in it is no
/// reason to stop, since the change may be the one that mends it.
fn unjudged_loss(old: &Manifest<'_>, kinds: &Kinds) -> Option<Unchecked> {
    let unpaired = |fault: InputError| {
        let reason = format!("no new object can pair with this old one: {}", fault.cause);
        Unchecked::object(Cause::Unpaired, old, reason)
    };
    if kinds.guards(old) {
        return old.check_name().err().map(unpaired);
    }
    let misspelled = kinds.check_spelling(old).err().map(unpaired);
    misspelled.or_else(|| recognise::unguarded(old, kinds).filter(|_| !old.name.is_empty()))
}

/// By group and kind, the object if it is the only one.
fn alone_of_kind<'m>(
    manifests: &[&'m Manifest<'m>],
) -> HashMap<(&'m str, &'m str), Option<&'m Manifest<'m>>> {
    let mut by_kind = HashMap::new();
    for &manifest in manifests {
        let entry = by_kind.entry((manifest.group(), manifest.kind));
        entry
            .and_modify(|only| *only = None)
            .or_insert(Some(manifest));
    }
    by_kind
}

/// The old objects, and which of them have a successor.
struct Predecessors<'m, 'a> {
    manifests: &'m [Manifest<'a>],
    /// For objects that name none.
    namespace: Option<&'m str>,
    by_name: HashMap<Name<'m>, HashMap<Option<&'m str>, Vec<usize>>>,
    is_paired: Vec<bool>,
}

type Name<'a> = (&'a str, &'a str, &'a str);

fn name<'a>(manifest: &Manifest<'a>) -> Name<'a> {
    (manifest.group(), manifest.kind, manifest.name)
}

impl<'m, 'a> Predecessors<'m, 'a> {
    fn new(manifests: &'m [Manifest<'a>], namespace: Option<&'m str>) -> Self {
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
    fn claim(&mut self, new: &Manifest<'m>) -> Vec<&'m Manifest<'a>> {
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
    fn unclaimed(&self) -> impl Iterator<Item = &'m Manifest<'a>> {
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

/// Refuses candidates among which the choice could change the verdict.
fn refuse_ambiguity(new: &Manifest<'_>, candidates: &[&Manifest<'_>]) -> Result<(), InputError> {
    let Some((first, others)) = candidates.split_first() else {
        return Ok(());
    };
    let differs = |other: &&&Manifest<'_>| other.node.to_value() != first.node.to_value();
    let Some(other) = others.iter().find(differs) else {
        return Ok(());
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

fn duplicate(first: &Manifest<'_>, second: &Manifest<'_>) -> Unchecked {
    let reason = format!(
        "it appears twice, also at {}:{}; each was judged as a whole object, which is wrong for a patch",
        first.source.name,
        first.line()
    );
    Unchecked::object(Cause::Duplicate, second, reason)
}

/// The new objects for which one of those that are `gone` was probably meant: a namesake in
/// another namespace or, if nothing at all found its predecessor, any object of the same kind.
fn near_misses(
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
