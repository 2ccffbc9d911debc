//! One object that deploys others, while its form works out its jobs.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::job::Setting;
use super::suppliers::Suppliers;
use super::{Job, Rendered, Scope, Task};
use crate::forms::form_of;
use crate::render::job::{Omission, Values};
use crate::repository::Mentions;

pub(crate) struct Deployment<'a> {
    pub object: &'a Arc<Rendered>,
    pub scope: Scope<'a>,
    pub suppliers: &'a Suppliers<'a>,
    /// For the jobs that are made from now on.
    pub setting: Setting,
    /// Files that shaped those jobs without being rendered, such as a file of overrides.
    pub consulted: BTreeSet<String>,
    used: Vec<Arc<Rendered>>,
}

pub(super) fn jobs(object: &Arc<Rendered>, suppliers: &Suppliers<'_>) -> Vec<Job> {
    let inherited = &object.job.setting;
    let mut deployment = Deployment {
        object,
        scope: suppliers.scope,
        suppliers,
        setting: Setting {
            via: [&inherited.via[..], &[object.title()]].concat(),
            cluster: inherited.cluster.clone(),
            omissions: object.omissions.clone(),
            secrets: object.secrets.clone(),
            ..Setting::default()
        },
        consulted: BTreeSet::new(),
        used: Vec::new(),
    };
    let form = form_of(object.group(), object.kind());
    form.map_or(Vec::new(), |form| form.expand(&mut deployment))
}

impl<'a> Deployment<'a> {
    pub fn spec(&self) -> &'a Value {
        &self.object.value["spec"]
    }

    pub fn job(&self, task: Task) -> Job {
        let mut job = Job::new(self.scope.revision, task);
        job.what = self.object.title();
        job.setting = self.setting.clone();
        job.inputs.extend(self.consulted.iter().cloned());
        job.parent = Some(self.object.clone());
        job.suppliers.clone_from(&self.used);
        job
    }

    /// A job that is not rendered, and that would read the paths which `part` of the spec names.
    pub fn unrendered(&self, task: Task, part: &Value) -> Job {
        let tree = self.scope.tree();
        let mut job = self.job(task);
        let files = Mentions::of_deployer(&part.to_string(), tree).files(tree);
        self.scope.add_reads(&mut job, &files);
        job
    }

    /// Notes that the rendering does without `what`.
    pub fn miss(&mut self, reason: impl Into<String>, what: &Value) {
        (self.setting.omissions).insert(reason.into(), Omission::Missing(what.to_string()));
    }

    /// Notes something that only counts if it differs between the revisions.
    pub fn pin(&mut self, reason: impl Into<String>, what: &Value) {
        (self.setting.omissions).insert(reason.into(), Omission::Pinned(what.to_string()));
    }

    /// Notes the repository and revision that a path comes from, since only the working tree is rendered.
    pub fn pin_revision(&mut self, revision: &Value) {
        let title = self.object.title();
        let reason = format!(
            "{title} moves to another Git revision or repository, and what that holds is not rendered"
        );
        self.pin(reason, revision);
    }

    /// Notes each key of `value` that is set and not among the `known`, which are separated by
    /// white space. A known `a.b` covers the key `b` in the map `a`, or in each item of the list.
    pub fn miss_unknown_keys(&mut self, owner: &str, place: &str, value: &Value, known: &str) {
        let known = Vec::from_iter(known.split_whitespace());
        let mut pending = vec![(String::new(), value)];
        while let Some((path, value)) = pending.pop() {
            let inner = if path.is_empty() { "" } else { "." };
            let prefix = format!("{path}{inner}");
            let has_known_parts = known.iter().any(|key| key.starts_with(&prefix));
            match value {
                _ if known.contains(&&*path) || !is_set(value) => {}
                Value::Array(items) if has_known_parts => {
                    pending.extend(items.iter().map(|item| (path.clone(), item)));
                }
                Value::Object(fields) if has_known_parts => {
                    pending.extend(
                        fields
                            .iter()
                            .map(|(key, it)| (format!("{prefix}{key}"), it)),
                    );
                }
                _ => {
                    let key = format!("{place}.{path}");
                    let key = key.trim_matches('.');
                    self.miss(format!("diff does not apply {key} of {owner}"), value);
                }
            }
        }
    }

    /// The object that a `kind`, a `name` and perhaps a `namespace` refer to.
    pub fn look_up(&mut self, reference: &Value, from: &Rendered) -> Option<Arc<Rendered>> {
        let found = self.suppliers.find(reference, from)?;
        self.setting.omissions.extend(found.omissions.clone());
        self.setting.secrets.extend(&found.secrets);
        self.used.push(found.clone());
        Some(found)
    }

    /// A values file, if the repository has it. One that is there and cannot be read is noted.
    pub fn values_file(&mut self, file: &str) -> Option<Values> {
        let tree = self.scope.tree();
        let entry = tree.unreadable_at(file).unwrap_or(file);
        let content = tree.content(entry)?;
        Some(
            Values::from_file(self.scope.revision, entry).unwrap_or_else(|reason| {
                self.miss(reason, &format!("{content:?}").into());
                self.consulted.insert(entry.into());
                Values::inline(&serde_json::json!({}))
            }),
        )
    }
}

/// Whether a value says anything. Flux and Argo CD treat an empty one as they treat none.
pub(crate) fn is_set(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.values().any(is_set),
        Value::Bool(true) | Value::Number(_) => true,
    }
}

/// Merges maps key by key, as Helm merges values. Anything else in `upper` replaces what is below.
pub(crate) fn lay_over(lower: &mut Value, upper: &Value) {
    match (lower, upper) {
        (Value::Object(lower), Value::Object(upper)) => {
            for (key, value) in upper {
                lay_over(lower.entry(key).or_insert(Value::Null), value);
            }
        }
        (lower, upper) => *lower = upper.clone(),
    }
}
