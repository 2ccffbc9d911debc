//! The objects that a job gives, of which only those that can bear on a pool are kept.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::{Job, Scope, Task};
use crate::forms::flux::sops;
use crate::forms::form_of;
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise;
use crate::manifest::source::{InputError, Manifest};
use crate::render::Output;
use crate::render::job::{Omissions, given, text};
use crate::report::secrets::Secrets;
use crate::repository::path;
use crate::systems::arc_scale_sets::controller::Controller;

/// Where kustomize says an object came from.
const ORIGIN: &str = "config.kubernetes.io/origin";
const SUBSTITUTE: &str = "kustomize.toolkit.fluxcd.io/substitute";

pub(crate) struct Rendered {
    pub value: Value,
    pub role: Role,
    pub job: Arc<Job>,
    /// The file with its own document, unless a chart made it.
    pub file: Option<String>,
    pub omissions: Omissions,
    /// The values in it that came from a Secret.
    pub secrets: Secrets,
    /// The suppliers that the same job gave.
    siblings: Arc<OnceLock<Vec<Weak<Rendered>>>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Role {
    Guarded,
    /// ARC's controller, whose version decides which scale sets stay.
    Controller,
    /// Some form deploys from it.
    Deployer,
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

    /// Whether a change of it is judged or named.
    pub fn is_comparable(&self) -> bool {
        matches!(
            self.role,
            Role::Guarded | Role::Controller | Role::Lookalike(_)
        )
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
pub(super) fn read(
    job: &Arc<Job>,
    output: &Output,
    scope: Scope<'_>,
) -> Result<Vec<Arc<Rendered>>, String> {
    let (revision, kinds) = (scope.revision, scope.options.kinds);
    let name = match &job.task {
        Task::File(file) => file,
        _ => "the output",
    };
    let parse = |text: &str| revision.tree.parse(name, text.as_bytes());
    let siblings = Arc::new(OnceLock::new());
    let mut objects = Vec::new();
    let mut read_document = |text: &str, mut omissions: Omissions, may_substitute: bool| {
        let variables = job.setting.variables.as_ref().filter(|_| may_substitute);
        let substituted = variables.map(|variables| variables.substitute(text));
        let source = [parse(substituted.as_ref().map_or(text, |it| &it.text))?];
        let mut secrets = job.setting.secrets.clone();
        if let Some(substituted) = substituted {
            omissions.extend(substituted.omissions);
            secrets.extend(&substituted.secrets);
        }
        for manifest in Manifest::all_in(&source)? {
            kinds.check_spelling(&manifest)?;
            let Some(role) = role(&manifest, kinds) else {
                continue;
            };
            let mut value = as_deployed(&manifest, job, kinds);
            let mut omissions = omissions.clone();
            // What looks up an encrypted ConfigMap or Secret says which of its values it misses.
            if !is_supplier(manifest.group(), manifest.kind) {
                omissions.extend(sops::mask(&mut value));
            }
            objects.push(Arc::new(Rendered {
                file: take_origin(&mut value, job).filter(|file| revision.tree.has(file)),
                value,
                role,
                job: job.clone(),
                omissions,
                secrets: secrets.clone(),
                siblings: siblings.clone(),
            }));
        }
        Ok::<(), InputError>(())
    };
    let mut omissions = job.setting.omissions.clone();
    omissions.extend(output.omissions.clone());
    let outcome = match &job.task {
        // Each document has omissions of its own. Kustomize writes the separators in just this way.
        Task::Overlay(_) => output.text.split("\n---\n").try_for_each(|text| {
            let is_exempt = text.contains(&format!("{SUBSTITUTE}: disabled"));
            read_document(&format!("{text}\n"), omissions.clone(), !is_exempt)
        }),
        _ => read_document(&output.text, omissions, true),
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
    } else if kind == "Deployment" && Controller::of(&manifest.node.to_value()).is_some() {
        Some(Role::Controller)
    } else if form_of(group, kind).is_some() {
        Some(Role::Deployer)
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
        Task::Generated(_) => return job.parent.as_ref()?.file.clone(),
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
