//! Rule `pool-default`: a team's node selector and tolerations for new runner pools.
//!
//! An annotation records what was filled in. **It is a stored format.** Later writes go by it and
//! never by the settings, so that no change of the settings can roll a pool.

use super::Proposal;
use super::context::Context;
use crate::base::keys::DEFAULTS;
use crate::base::limits;
use crate::json::path::Path;
use crate::json::{self, Json, Plan};
use crate::kube::object::Object;
use crate::outcome::note::{Level, Note};
use crate::outcome::policy::PodDefaults;
use crate::outcome::rules::Rule;

const SELECTOR: &str = "nodeSelector";
const TOLERATIONS: &str = "tolerations";
const VERSION: &str = "v1:";

/// One of the two fields, and a key in it.
type Entry<'a> = (&'a str, &'a str);

pub fn proposals(context: Context<'_>) -> Vec<Proposal> {
    let Some(path) = &context.kind.description.pod_spec else {
        return Vec::new();
    };
    let pod = context.write.new.view().follow(&path.0);
    let has_types = matches!(pod, Json::Map(_))
        && matches!(pod.get(SELECTOR), Json::Null | Json::Map(_))
        && matches!(pod.get(TOLERATIONS), Json::Null | Json::List(_));
    match context.write.old {
        _ if !has_types || context.policy.is_gate => Vec::new(),
        Some(old) => carry(old, context.write.new, path),
        // A copy of a pool that exists, such as a restored one, stays as it is.
        None if context.write.new.is_restored() || context.request.is_audit() => Vec::new(),
        None => fill(context, &context.policy.pod_defaults, path),
    }
}

fn fill(context: Context<'_>, defaults: &PodDefaults, path: &Path) -> Vec<Proposal> {
    let object = context.write.new;
    let pod = object.view().follow(&path.0);
    let tolerations = json::parse(&defaults.tolerations, Plan::Tree).unwrap_or_default();
    let labels = defaults.node_selector.iter();
    let labels = Json::map(labels.map(|(key, value)| (key.into(), value.as_str().into())));
    let source = Json::single(SELECTOR, labels).with(&[TOLERATIONS], tolerations);
    let mut missing = entries_in(&source);
    missing.retain(|entry| value_at(pod, *entry).is_null());
    if missing.is_empty() || !context.policy.is_on(Rule::PoolDefault) {
        return Vec::new();
    }
    if !context.policy.fixes(Rule::PoolDefault) {
        let text = format!(
            "lacks these defaults of the policy's settings: {}",
            listed(&missing)
        );
        return vec![Proposal::Say(Note::at(
            Rule::PoolDefault,
            &path.to_string(),
            &text,
        ))];
    }
    let mut entries = recorded(object).unwrap_or_default();
    entries.retain(|entry| !missing.contains(entry));
    entries.extend(&missing);
    edits(object, path, &source, &missing, &entries)
}

fn carry(old: &Object<'_>, new: &Object<'_>, path: &Path) -> Vec<Proposal> {
    let Some(mut entries) = recorded(old) else {
        return Vec::new();
    };
    let (before, after) = (old.view().follow(&path.0), new.view().follow(&path.0));
    let wanted = recorded(new);
    entries.retain(|entry| {
        let (stored, submitted) = (value_at(before, *entry), value_at(after, *entry));
        // Another value is the pool's own from now on.
        let is_default = stored.is_set() && (submitted.is_null() || submitted == stored);
        is_default && wanted.as_ref().is_none_or(|wanted| wanted.contains(entry))
    });
    let mut omitted = entries.clone();
    omitted.retain(|entry| value_at(after, *entry).is_null());
    edits(new, path, before, &omitted, &entries)
}

/// Copies `added` from `source` into the pod, and records `entries`.
fn edits(
    object: &Object<'_>,
    path: &Path,
    source: &Json<'_>,
    added: &[Entry<'_>],
    entries: &[Entry<'_>],
) -> Vec<Proposal> {
    let record = [VERSION, &listed(entries)].concat();
    // What is not recorded could not be carried, and the next replace would roll the pool.
    let has_room = object.has_room_for(DEFAULTS, &record);
    let mut proposals = vec![Proposal::Annotate {
        rule: Rule::PoolDefault,
        key: DEFAULTS,
        value: record,
        notes: Vec::new(),
    }];
    if added.is_empty() || !has_room {
        return proposals;
    }
    let pod = object.view().follow(&path.0);
    let labels = source
        .get(SELECTOR)
        .rewrite(|key, value| value.when(added.contains(&(SELECTOR, key))));
    if !labels.members().is_empty() {
        let all = pod.get(SELECTOR).members().iter().chain(labels.members());
        proposals.push(Proposal::SetInPod(
            SELECTOR,
            Json::map(all.cloned()).owned(),
        ));
    }
    let is_added =
        |toleration: &&Json<'_>| added.contains(&(TOLERATIONS, toleration.get("key").text()));
    let (own, whole) = (pod.get(TOLERATIONS).items(), source.get(TOLERATIONS));
    if whole.items().iter().any(|it| is_added(&it)) {
        // Their order is part of the pod's hash, so a list that is otherwise the same keeps it.
        let is_same = whole.items().iter().filter(|it| !is_added(it)).eq(own);
        let appended = own
            .iter()
            .chain(whole.items().iter().filter(is_added))
            .cloned();
        let list = if is_same {
            whole.clone()
        } else {
            Json::list(appended)
        };
        proposals.push(Proposal::SetInPod(TOLERATIONS, list.owned()));
    }
    let note = Note::at(
        Rule::PoolDefault,
        &path.to_string(),
        &format!("got {}", listed(added)),
    );
    proposals.push(Proposal::Say(note.with_level(Level::Fixed)));
    proposals
}

fn entries_in<'a>(pod: &'a Json<'a>) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> = pod
        .get(SELECTOR)
        .members()
        .iter()
        .map(|(key, _)| (SELECTOR, &**key))
        .collect();
    for toleration in pod.get(TOLERATIONS).items() {
        let entry = (TOLERATIONS, toleration.get("key").text());
        entries.extend((!entries.contains(&entry)).then_some(entry));
    }
    entries
}

/// A label's value, or the first toleration of that key.
fn value_at<'a>(pod: &'a Json<'a>, (field, key): Entry<'_>) -> &'a Json<'a> {
    let mut tolerations = pod.get(field).items().iter();
    let toleration = tolerations.find(|toleration| toleration.get("key").text() == key);
    toleration.unwrap_or_else(|| pod.get(field).get(key))
}

fn listed(entries: &[Entry<'_>]) -> String {
    Vec::from_iter(entries.iter().map(|(field, key)| format!("{field}={key}"))).join(",")
}

fn recorded<'a>(object: &'a Object<'a>) -> Option<Vec<Entry<'a>>> {
    let words = object
        .annotation(DEFAULTS)
        .text()
        .strip_prefix(VERSION)?
        .split(',');
    let entries = words.filter_map(|word| word.trim().split_once('='));
    let entries = entries.filter(|(field, _)| [SELECTOR, TOLERATIONS].contains(field));
    Some(entries.take(2 * limits::HOUSE_RULES).collect())
}
