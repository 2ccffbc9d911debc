//! The places from which an annotation may reach an object, the likeliest first.

use std::collections::HashSet;

use poolwarden::keys::APPROVE_ROLLOUT;
use serde_json::Value;

use super::target::{self, Holder, Target};
use super::workspace::Workspace;
use crate::manifest::recognise::{SCALE_SET_CHART, SCALE_SET_VALUES};
use crate::report::{Origin, Place, Reviewed};
use crate::repository::kustomization::FILE_NAMES;

/// The values in which charts take annotations. The first is that of ARC's.
const ANNOTATION_VALUES: [&str; 3] = [
    "annotations",
    "commonAnnotations",
    "resource.autoscalingRunnerSet.metadata.annotations",
];
const ANNOTATIONS: &str = "metadata.annotations";

/// `is_shared` tells whether the edited file bears on other objects too.
pub(super) fn of(
    reviewed: &Reviewed,
    is_shared: bool,
    workspace: &mut Workspace,
) -> Result<Vec<Target>, String> {
    let object = &reviewed.object;
    let Some(origin) = &reviewed.origin else {
        let document = workspace.document(&object.file, object.line, &object.name)?;
        if document.value()["kind"] == "AdmissionReview" {
            return Err("it is a recorded request, and no manifest".into());
        }
        return Ok(vec![document.target(&keys(ANNOTATIONS))]);
    };
    let edited = &object.file;
    // For a release, the manifest is that of its deployer, and the token goes into the values.
    let inline = origin
        .values
        .as_ref()
        .filter(|values| !values.path.is_empty());
    let tails = match &origin.values {
        Some(values) => value_paths(&values_at(values, workspace)),
        None => vec![keys(ANNOTATIONS)],
    };
    let mut targets = Vec::new();
    for tail in &tails {
        let mut found = Vec::new();
        if origin.values.is_none() || inline.is_some() {
            let path = inline.map(|values| keys(&values.path)).unwrap_or_default();
            found = in_manifests(origin, reviewed, (&path, tail), workspace);
        } else if let Some(values) = &origin.values {
            found.extend(
                workspace
                    .document(&values.file, 1, "")
                    .map(|it| it.target(tail)),
            );
        }
        targets.extend(found);
    }
    // Values can also come from a file that a generator or `helmCharts` reads.
    let is_values =
        |value: &Value| value.get("kind").is_none() && value.get("apiVersion").is_none();
    let document = workspace.document(edited, 1, "").ok();
    if let Some(document) = document
        .filter(|it| is_values(it.value()) && it.value().is_object() && !is_kustomization(edited))
    {
        let mut own = (value_paths(document.value()).into_iter()).map(|it| document.target(&it));
        // A token in a file that other objects share comes after the object's own places.
        let position = if is_shared {
            targets.len() / tails.len()
        } else {
            0
        };
        targets.splice(position..position, own.next());
        targets.extend(own);
    }
    let mut seen = HashSet::new();
    targets.retain(|target| seen.insert(target.clone()));
    Ok(targets)
}

/// The object's or the deployer's own document, its patches, and a new patch in its overlay.
fn in_manifests(
    origin: &Origin,
    reviewed: &Reviewed,
    (values, tail): (&[String], &[String]),
    workspace: &mut Workspace,
) -> Vec<Target> {
    let edited = &reviewed.object.file;
    let Place { file, line, .. } = &origin.manifest;
    let own = workspace.document(file, *line, &reviewed.object.name).ok();
    let own =
        own.filter(|it| origin.values.is_some() || it.value()["kind"] == reviewed.object.kind);
    let written = |pointer| {
        own.as_ref()?
            .value()
            .pointer(pointer)?
            .as_str()
            .map(str::to_owned)
    };
    let kind = written("/kind").unwrap_or_else(|| reviewed.object.kind.clone());
    let name = written("/metadata/name").unwrap_or_else(|| reviewed.object.name.clone());
    let patches = origin
        .patches
        .iter()
        .filter_map(|file| workspace.object(file, &kind, &name));
    let mut documents = Vec::from_iter(patches);
    documents.extend(own);

    let path = [values, tail].concat();
    let mut ranked = Vec::new();
    for document in &documents {
        let held = target::at(document.value(), values);
        let target = match held.is_string() {
            true => Target {
                holder: Holder::Text(document.target(values).path),
                path: tail.to_vec(),
                ..document.target(&[])
            },
            false => document.target(&path),
        };
        // A patch that sets the annotation overrides all below it.
        let has_token = !target::at(held, tail)[APPROVE_ROLLOUT].is_null();
        let is_patch = document.file != *file;
        let rank = match (is_patch, document.file == *edited) {
            (true, _) if has_token => 0,
            (_, true) => 1,
            (true, false) => 2,
            // A base is shared with overlays that this change may not concern.
            (false, false) if is_kustomization(edited) => 4,
            (false, false) => 2,
        };
        ranked.push((rank, target));
    }
    // A patch cannot reach into a list of sources or into a string.
    let is_patchable = !path.iter().any(|key| key == "sources" || key == "source");
    if let Some(overlay) = origin.overlay.as_ref().filter(|_| is_patchable)
        && let Ok(document) = workspace.document(overlay, 1, "")
    {
        let holder = Holder::Patch { kind, name };
        ranked.push((
            3,
            Target {
                holder,
                ..document.target(&path)
            },
        ));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, target)| target).collect()
}

fn values_at(place: &Place, workspace: &mut Workspace) -> Value {
    let Ok(document) = workspace.document(&place.file, place.line, "") else {
        return Value::Null;
    };
    match target::at(document.value(), &keys(&place.path)) {
        Value::String(text) => target::parse(text).unwrap_or_default(),
        values => values.clone(),
    }
}

/// Where in these values a chart may take annotations: under a subchart's name, or at the top.
fn value_paths(values: &Value) -> Vec<Vec<String>> {
    let sections = values.as_object().into_iter().flatten();
    let subcharts = sections.filter(|(key, section)| {
        *key == SCALE_SET_CHART
            || SCALE_SET_VALUES
                .iter()
                .any(|key| section.get(key).is_some())
    });
    let homes = Vec::from_iter(
        subcharts
            .map(|(key, _)| vec![key.clone()])
            .chain([Vec::new()]),
    );
    let paths = ANNOTATION_VALUES.iter().flat_map(|value| {
        homes
            .iter()
            .map(|home| [home.clone(), keys(value)].concat())
    });
    paths.collect()
}

/// The keys of a path such as `spec.sources[0].helm`.
fn keys(path: &str) -> Vec<String> {
    let keys = path.split(['.', '[', ']']).filter(|key| !key.is_empty());
    keys.map(str::to_owned).collect()
}

fn is_kustomization(file: &str) -> bool {
    file.rsplit('/')
        .next()
        .is_some_and(|name| FILE_NAMES.contains(&name))
}
