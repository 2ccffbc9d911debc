//! The objects that a job gives, of which only those that can bear on a pool are kept.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::Output;
use super::job::{Doubts, Job, Task, given, text};
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise::{self, Deployer};
use crate::manifest::source::{InputError, Manifest};
use crate::repository::{Revision, path};

/// Where kustomize says an object came from.
const ORIGIN: &str = "config.kubernetes.io/origin";
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub(crate) struct Rendered {
    pub value: Value,
    pub role: Role,
    pub job: Arc<Job>,
    /// The file with its own document, unless a chart made it.
    pub file: Option<String>,
    pub doubts: Doubts,
    /// The suppliers that the same job gave.
    siblings: Arc<OnceLock<Vec<Weak<Rendered>>>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Role {
    Guarded,
    Deployer(Deployer),
    /// It looks like a guarded object, for this reason.
    Lookalike(String),
    /// It matters only if something looks it up.
    Context,
}

impl Rendered {
    pub fn group(&self) -> &str {
        let api_version = self.value["apiVersion"].as_str().unwrap_or_default();
        api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        given(&self.value["metadata"]["namespace"])
    }

    pub fn title(&self) -> String {
        match self.namespace() {
            Some(namespace) => format!("{} {namespace}/{}", self.kind(), self.name()),
            None => format!("{} {}", self.kind(), self.name()),
        }
    }

    /// Whether Flux can look it up by name.
    pub fn is_supplier(&self) -> bool {
        is_supplier(self.group(), self.kind())
    }

    /// The entries of a ConfigMap or a Secret.
    pub fn data(&self) -> BTreeMap<String, String> {
        let entries = |key| self.value[key].as_object().into_iter().flatten();
        let decoded = |value: &Value| {
            let written = text(value);
            let bytes = STANDARD
                .decode(String::from_iter(written.split_whitespace()))
                .ok();
            let bytes = bytes.filter(|_| self.kind() == "Secret");
            bytes.map_or(written, |bytes| {
                String::from_utf8_lossy(&bytes).into_owned()
            })
        };
        let stored = entries("data").map(|(key, value)| (key.clone(), decoded(value)));
        let plain = entries("stringData").map(|(key, value)| (key.clone(), text(value)));
        stored.chain(plain).collect()
    }

    pub fn siblings(&self) -> impl Iterator<Item = Arc<Self>> {
        self.siblings
            .get()
            .into_iter()
            .flatten()
            .filter_map(Weak::upgrade)
    }

    /// This object, then what deployed it, and so on.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |object| object.job.parent.as_deref())
    }
}

fn is_supplier(group: &str, kind: &str) -> bool {
    matches!(
        (group, kind),
        ("", "ConfigMap" | "Secret") | ("source.toolkit.fluxcd.io", _)
    )
}

/// Reads a job's output, and does to it what its deployer would.
pub(crate) fn read(
    job: &Arc<Job>,
    output: &Output,
    revision: &Revision,
    kinds: &Kinds,
) -> Result<Vec<Arc<Rendered>>, String> {
    let name = match &job.task {
        Task::File(file) => file,
        _ => "the output",
    };
    let parse = |text: &str| revision.tree.parse(name, text.as_bytes());
    let siblings = Arc::new(OnceLock::new());
    let mut objects = Vec::new();
    let mut read_document = |text: &str, mut doubts: Doubts, may_substitute: bool| {
        let variables = job.setting.variables.as_ref().filter(|_| may_substitute);
        let substituted = variables.map(|variables| variables.substitute(text, &mut doubts));
        let source = [parse(substituted.as_deref().unwrap_or(text))?];
        for manifest in Manifest::all_in(&source)? {
            kinds.check_spelling(&manifest)?;
            let Some(role) = role(&manifest, kinds) else {
                continue;
            };
            let mut value = as_deployed(&manifest, job, kinds);
            objects.push(Arc::new(Rendered {
                file: take_origin(&mut value, job).filter(|file| revision.tree.has(file)),
                value,
                role,
                job: job.clone(),
                doubts: doubts.clone(),
                siblings: siblings.clone(),
            }));
        }
        Ok::<(), InputError>(())
    };
    let mut doubts = job.setting.doubts.clone();
    doubts.extend(output.doubts.clone());
    let outcome = match &job.task {
        // Each document has doubts of its own. Kustomize writes the separators in just this way.
        Task::Overlay(_) => output.text.split("\n---\n").try_for_each(|text| {
            let is_exempt = text.contains(&format!("{SUBSTITUTE}: disabled"));
            read_document(&format!("{text}\n"), doubts.clone(), !is_exempt)
        }),
        _ => read_document(&output.text, doubts, true),
    };
    outcome.map_err(|error| match job.task {
        Task::File(_) => error.to_string(),
        _ => format!("its output cannot be read: {}", error.cause),
    })?;
    let suppliers = objects.iter().filter(|object| object.is_supplier());
    let _ = siblings.set(suppliers.map(Arc::downgrade).collect());
    Ok(objects)
}

fn role(manifest: &Manifest<'_>, kinds: &Kinds) -> Option<Role> {
    let (group, kind) = (manifest.group(), manifest.kind);
    if kinds.guards(manifest) {
        Some(Role::Guarded)
    } else if let Some(deployer) = Deployer::of(group, kind) {
        Some(Role::Deployer(deployer))
    } else if is_supplier(group, kind) || (group, kind) == ("", "Namespace") {
        Some(Role::Context)
    } else {
        recognise::lookalike(manifest, kinds).map(Role::Lookalike)
    }
}

fn as_deployed(manifest: &Manifest<'_>, job: &Job, kinds: &Kinds) -> Value {
    let is_cluster_scoped = manifest.kind == "Namespace"
        || (kinds.find(manifest.group(), manifest.kind)).is_some_and(|it| it.is_cluster_scoped);
    let namespace = manifest.namespace.or(job.setting.namespace.as_deref());
    let mut value = manifest.sent_to(namespace.filter(|_| !is_cluster_scoped));
    let Some(Value::Object(metadata)) = value.get_mut("metadata") else {
        return value;
    };
    for key in ["labels", "annotations"] {
        if let Some(common) = job.setting.metadata[key].as_object() {
            let own = metadata.get(key).and_then(Value::as_object);
            let mut all = own.cloned().unwrap_or_default();
            all.extend(common.clone());
            metadata.insert(key.into(), all.into());
        }
    }
    value
}

/// The file that an object came from. The annotation that tells it is no part of the object.
fn take_origin(value: &mut Value, job: &Job) -> Option<String> {
    let directory = match &job.task {
        Task::File(file) => return Some(file.clone()),
        Task::Overlay(overlay) => &overlay.directory,
        _ => return None,
    };
    let metadata = value.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let origin = annotations.remove(ORIGIN)?;
    if annotations.is_empty() {
        metadata.remove("annotations");
    }
    let origin = crate::yaml::read(origin.as_str()?.as_bytes()).ok()?;
    let origin = origin.roots().next()?;
    path::join(
        directory,
        origin.text("path").or(origin.text("configuredIn"))?,
    )
}
