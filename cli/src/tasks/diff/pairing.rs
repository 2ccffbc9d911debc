//! Finds each rendered object's predecessor.

use std::collections::HashMap;
use std::hash::Hash;

use crate::forms::engine::Rendered;

#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// In the order of the new objects.
    pub pairs: Vec<(Option<&'a Rendered>, &'a Rendered)>,
    pub gone: Vec<&'a Rendered>,
}

pub(super) fn identity(object: &Rendered) -> (&str, &str, &str, Option<&str>, &str) {
    let cluster = &object.job.setting.cluster;
    (
        cluster,
        object.group(),
        object.kind(),
        object.namespace(),
        object.name(),
    )
}

/// Clusters have objects of the same name. So an object pairs first with the one that was rendered
/// the same way, and only then with a namesake that has moved.
pub(super) fn pair<'a>(old: Vec<&'a Rendered>, new: Vec<&'a Rendered>) -> Pairing<'a> {
    let mut pairing = Pairing {
        pairs: new.into_iter().map(|object| (None, object)).collect(),
        gone: old,
    };
    let via = |object: &'a Rendered| &object.job.setting.via;
    pairing.join(true, |it| (identity(it), via(it), &it.value));
    pairing.join(true, |it| (identity(it), via(it)));
    pairing.join(false, |it| (identity(it), via(it).first()));
    pairing.join(true, |it| (identity(it), &it.value));
    pairing.join(false, identity);
    pairing
}

impl<'a> Pairing<'a> {
    /// Pairs what is left by a key. Where several share one, only `in_order` pairs them.
    fn join<K: Hash + Eq>(&mut self, in_order: bool, key: impl Fn(&'a Rendered) -> K) {
        let mut groups: HashMap<K, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for (index, object) in self.gone.iter().enumerate() {
            groups.entry(key(object)).or_default().0.push(index);
        }
        for (index, (old, new)) in self.pairs.iter().enumerate() {
            if let Some((_, successors)) = groups.get_mut(&key(new)).filter(|_| old.is_none()) {
                successors.push(index);
            }
        }
        let mut is_paired = vec![false; self.gone.len()];
        for (olds, news) in groups.into_values() {
            if in_order || (olds.len(), news.len()) == (1, 1) {
                for (old, new) in olds.into_iter().zip(news) {
                    self.pairs[new].0 = Some(self.gone[old]);
                    is_paired[old] = true;
                }
            }
        }
        let mut is_paired = is_paired.into_iter();
        self.gone.retain(|_| is_paired.next() == Some(false));
    }

    /// By the index of each object that is gone, the new one that seems to take its place: the
    /// only one of its kind from the same deployer, or else from anywhere.
    pub fn successors(&self) -> Vec<Option<&'a Rendered>> {
        let created = Vec::from_iter(
            self.pairs
                .iter()
                .filter(|(old, _)| old.is_none())
                .map(|pair| pair.1),
        );
        let keys = |it: &'a Rendered| {
            [Some(&it.job.setting.via), None].map(|via| (it.group(), it.kind(), via))
        };
        let mut groups: HashMap<_, (usize, Vec<&Rendered>)> = HashMap::new();
        for key in self.gone.iter().flat_map(|it| keys(it)) {
            groups.entry(key).or_default().0 += 1;
        }
        for object in created {
            for key in keys(object) {
                groups.entry(key).or_default().1.push(object);
            }
        }
        let successor = |old: &&'a Rendered| {
            keys(old).iter().find_map(|key| match groups.get(key) {
                Some((1, created)) if created.len() == 1 => created.first().copied(),
                _ => None,
            })
        };
        self.gone.iter().map(successor).collect()
    }
}
