//! What keeps a terminating object.

use std::collections::HashMap;

use poolwarden::{KindInfo, shell_word};
use serde_json::{Value, json};

use super::rows::{Identity, Reason, Row, State};
use super::signs::{self, Released};

fn is_terminating(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

fn finalizers(object: &Value) -> Vec<&str> {
    let all = object["metadata"]["finalizers"].as_array();
    all.into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

/// One for each finalizer. Empty unless the object is terminating.
pub(super) fn reasons(identity: &Identity, object: &Value) -> Vec<Reason> {
    if !is_terminating(object) {
        return Vec::new();
    }
    match &finalizers(object)[..] {
        [] => {
            let message = "no finalizer holds it, so it is about to go";
            vec![State::Terminating.because(message, identity.kubectl("get"))]
        }
        names => names.iter().map(|name| held_by(identity, name)).collect(),
    }
}

fn held_by(identity: &Identity, name: &str) -> Reason {
    let known = signs::all(|it| &it.finalizers).find(|known| {
        known.names.iter().any(|known| known == name) && identity.is_among(&known.kinds)
    });
    let waits_for = known.map_or("whatever added it to remove it", |known| &known.waits_for);
    let namespace = shell_word(identity.namespace.as_deref().unwrap_or("default"));
    let next = match known.and_then(|known| known.next.as_ref()) {
        Some(command) => command.replace("{namespace}", &namespace),
        None => identity.kubectl("describe"),
    };
    State::Terminating.because(format!("the finalizer {name} waits for {waits_for}"), next)
}

/// Matches objects that wait for another's deletion with the objects that name them.
#[derive(Default)]
pub(super) struct Releases {
    /// By the namespace, kind and name that they release: each with whether it is terminating.
    owners: HashMap<(Option<String>, &'static str, String), (Identity, bool)>,
    /// Each with its finalizers.
    waiting: Vec<(Identity, Vec<String>)>,
    /// The kinds whose list failed, as `Kind.group`.
    unread: Vec<String>,
}

impl Releases {
    pub fn note(&mut self, owner: &Identity, object: &Value) {
        let rules = signs::all(|it| &it.released).filter(|rule| owner.is_a(&rule.by));
        for (annotation, kind) in rules.flat_map(|rule| &rule.annotations) {
            if let Some(name) = object["metadata"]["annotations"][annotation].as_str() {
                let key = (owner.namespace.clone(), kind.as_str(), name.to_owned());
                (self.owners).insert(key, (owner.clone(), is_terminating(object)));
            }
        }
    }

    pub fn note_unread(&mut self, kind: &KindInfo<'_>) {
        self.unread.push(format!("{}.{}", kind.kind, kind.group));
    }

    /// Takes an object whose fate is known only once all others are read.
    pub fn keeps_for_later(&mut self, identity: &Identity, object: &Value) -> bool {
        let names = finalizers(object);
        let is_waiting = is_terminating(object)
            && names
                .iter()
                .filter_map(|name| rule_for(name))
                .any(|rule| rule.annotations.values().any(|kind| *kind == identity.kind));
        if is_waiting {
            let names = names.into_iter().map(str::to_owned).collect();
            self.waiting.push((identity.clone(), names));
        }
        is_waiting
    }

    /// `place` says where owners were looked for.
    pub fn rows(&self, place: &str) -> impl Iterator<Item = Row> {
        self.waiting.iter().map(move |(identity, names)| {
            let reason = |(index, name): (usize, &String)| match rule_for(name) {
                Some(rule) => self.fate(identity, (index, rule), place),
                None => held_by(identity, name),
            };
            Row::of(
                identity.clone(),
                names.iter().enumerate().map(reason).collect(),
            )
        })
    }

    fn fate(&self, held: &Identity, (index, rule): (usize, &Released), place: &str) -> Reason {
        let kind = rule.by.split('.').next().unwrap_or_default();
        let key = (
            held.namespace.clone(),
            held.kind.as_str(),
            held.name.clone(),
        );
        let owners: &HashMap<_, _> = &self.owners;
        let (fate, next) = match owners.get(&key) {
            Some((owner, true)) => (
                format!("waits for the deletion of {kind} \"{}\" to end", owner.name),
                owner.kubectl("describe"),
            ),
            Some((owner, false)) => (
                format!(
                    "stays until {kind} \"{}\" is deleted, which may still use this",
                    owner.name
                ),
                owner.kubectl("describe"),
            ),
            None if self.unread.contains(&rule.by) => (
                format!(
                    "waits for the deletion of an {kind} that names it, and those could not be read"
                ),
                held.kubectl("describe"),
            ),
            None => (
                format!("will never be removed: no {kind} {place} names it"),
                removal(held, index, &rule.finalizer),
            ),
        };
        State::Terminating.because(format!("the finalizer {} {fate}", rule.finalizer), next)
    }
}

fn rule_for(finalizer: &str) -> Option<&'static Released> {
    signs::all(|it| &it.released).find(|rule| rule.finalizer == finalizer)
}

/// Removes this one finalizer, and fails if the list has changed in the meantime.
fn removal(held: &Identity, index: usize, finalizer: &str) -> String {
    let path = format!("/metadata/finalizers/{index}");
    let patch =
        json!([{"op": "test", "path": path, "value": finalizer}, {"op": "remove", "path": path}]);
    format!(
        "{} --type json -p {}",
        held.kubectl("patch"),
        shell_word(&patch.to_string())
    )
}
