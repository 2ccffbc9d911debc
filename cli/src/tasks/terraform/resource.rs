//! The Kubernetes objects that one resource stands for, before and after the apply.

use std::path::Path;

use serde_json::Value;

use super::plan::Resource;
use super::release::{self, release};
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise;
use crate::manifest::source::{Manifest, Source};
use crate::render::Renderer;
use crate::render::job::{Capabilities, Location, Omissions, Release, given, text};
use crate::report::{Cause, Unchecked};
use crate::systems::arc_scale_sets::controller::{CONTROLLER, Controller};

pub const HELM: &str = "helm_release";
const KUBECTL: &str = "kubectl_manifest";
const KUBERNETES: &str = "kubernetes_manifest";

pub struct Reader<'a> {
    pub file: &'a str,
    /// The directory of the plan.
    pub directory: &'a Path,
    pub renderer: Renderer,
    pub capabilities: Capabilities,
    pub kinds: &'a Kinds,
}

pub struct Objects<'p> {
    pub resource: &'p Resource,
    /// Neither side is given if it could not be compared with the other.
    pub old: Option<Source>,
    pub new: Option<Source>,
    pub gaps: Vec<Unchecked>,
    /// Whether a side holds a guarded object or ARC's controller.
    pub bears_on_pools: bool,
    pub updates_local_chart: bool,
}

impl Reader<'_> {
    /// `None` if the resource has nothing to do with pools.
    pub fn objects<'p>(&self, resource: &'p Resource) -> Option<Objects<'p>> {
        let planned = &resource.change;
        let gap = |cause, reason: &str| Unchecked::new(cause, &resource.address, self.file, reason);
        let mut objects = Objects {
            resource,
            old: None,
            new: None,
            gaps: Vec::new(),
            bears_on_pools: false,
            updates_local_chart: false,
        };
        let names_pools = self.names_pools(resource);
        let has_local_chart = resource.kind == HELM
            && matches!(
                self.release(&planned.after).chart.location,
                Location::Local(_)
            );
        let inputs: &[&str] = match &*resource.kind {
            // Pulling the chart of every release that stays as it is would take long.
            _ if !planned.writes() && !names_pools && !has_local_chart => return None,
            KUBECTL => &["yaml_body", "override_namespace"],
            KUBERNETES => &["manifest"],
            // The version of a new release, or of a local chart, is unknown only as a result.
            HELM if planned.before.is_null() || has_local_chart => &release::INPUTS[1..],
            HELM => &release::INPUTS,
            _ if planned.writes() && names_pools => {
                let reason =
                    "it names a guarded kind, and poolwarden does not read this type of resource";
                objects.gaps.push(gap(Cause::NotRendered, reason));
                return Some(objects);
            }
            _ => return None,
        };
        let unknown = planned.unknown(inputs);
        let sides = [
            (&planned.before, planned.writes()),
            (&planned.after, unknown.is_none()),
        ];
        let mut failure = None;
        let [(old, old_omissions), (new, new_omissions)] = sides.map(|(attributes, is_wanted)| {
            let side =
                (is_wanted && !attributes.is_null()).then(|| self.side(resource, attributes));
            side.and_then(|it| it.map_err(|reason| failure = Some(reason)).ok())
                .unzip()
        });
        objects.bears_on_pools = old.iter().chain(&new).any(|it| self.bears_on_pools(it));
        objects.updates_local_chart =
            has_local_chart && planned.does("update") && objects.bears_on_pools;
        if failure.is_some() || unknown.is_some() {
            // What a replacement deletes goes, whatever takes its place.
            objects.old = old.filter(|_| planned.does("delete"));
        } else {
            (objects.old, objects.new) = (old, new);
        }

        if let Some(reason) = failure {
            let cause = match planned.writes() && (objects.bears_on_pools || names_pools) {
                true => Cause::RenderFailed,
                false => Cause::NotRendered,
            };
            objects.gaps.push(gap(cause, &reason));
        } else if let Some(attribute) = unknown {
            if objects.bears_on_pools || !self.is_other_kind(&planned.after) {
                let reason =
                    format!("all or a part of its {attribute} is known only after the apply");
                objects.gaps.push(gap(Cause::NotRendered, &reason));
            }
        } else if planned.writes() && objects.new.is_some() {
            let omissions = old_omissions
                .zip(new_omissions)
                .filter(|(old, new)| old != new);
            let mut reasons =
                Vec::from_iter(omissions.iter().flat_map(|it| it.1.keys()).map(|it| &**it));
            if objects.bears_on_pools || names_pools {
                reasons.extend(left_out(resource, inputs, has_local_chart));
            }
            objects
                .gaps
                .extend(reasons.into_iter().map(|it| gap(Cause::PartlyRendered, it)));
        }
        Some(objects)
    }

    fn release(&self, attributes: &Value) -> Release {
        Release {
            capabilities: self.capabilities.clone(),
            ..release(attributes, self.directory)
        }
    }

    fn side(&self, resource: &Resource, attributes: &Value) -> Result<(Source, Omissions), String> {
        let (written, omissions) = match &*resource.kind {
            KUBECTL => (text(&attributes["yaml_body"]), Omissions::new()),
            // An imported resource has no manifest yet.
            KUBERNETES if attributes["manifest"].is_null() => {
                (attributes["object"].to_string(), Omissions::new())
            }
            KUBERNETES => (attributes["manifest"].to_string(), Omissions::new()),
            _ => {
                let output = self.renderer.release_on_disk(&self.release(attributes))?;
                (output.text, output.omissions)
            }
        };
        let placed = |it: &Manifest<'_>| match &*resource.kind {
            HELM => it.sent_to(it.namespace.or(given(&attributes["namespace"]))),
            _ => it.sent_to(given(&attributes["override_namespace"]).or(it.namespace)),
        };
        let read = || {
            let source = [Source::read(self.file, written.as_bytes())?];
            Source::of_objects(
                self.file,
                &Vec::from_iter(Manifest::all_in(&source)?.iter().map(placed)),
            )
        };
        let source =
            read().map_err(|error| format!("its objects cannot be read: {}", error.cause))?;
        Ok((source, omissions))
    }

    fn bears_on_pools(&self, source: &Source) -> bool {
        let manifests = Manifest::all_in(std::slice::from_ref(source)).unwrap_or_default();
        (manifests.iter())
            .any(|it| self.kinds.guards(it) || Controller::of(&it.node.to_value()).is_some())
    }

    fn names_pools(&self, resource: &Resource) -> bool {
        let written = format!("{} {}", resource.change.before, resource.change.after);
        recognise::names_pools(&written, self.kinds) || written.contains(CONTROLLER)
    }

    /// Whether the plan shows that a manifest with unknown parts is of a kind without any bearing.
    fn is_other_kind(&self, attributes: &Value) -> bool {
        let manifest = &attributes["manifest"];
        let api_version = given(&manifest["apiVersion"]).or(given(&attributes["api_version"]));
        let kind = given(&manifest["kind"]).or(given(&attributes["kind"]));
        api_version.zip(kind).is_some_and(|(api_version, kind)| {
            let group = api_version.split_once('/').map_or("", |it| it.0);
            (self.kinds.find(group, kind)).is_none_or(|it| !it.labels.is_empty())
                && !recognise::names_deployer(&format!("{api_version} {kind}"))
        })
    }
}

/// What the forecast for a new or updated resource has to do without.
fn left_out(resource: &Resource, inputs: &[&str], has_local_chart: bool) -> Vec<&'static str> {
    let (before, after) = (&resource.change.before, &resource.change.after);
    let is_set = |key: &str| !after[key].is_null() && after[key] != Value::Array(Vec::new());
    let differs = |key: &&str| before[key] != after[key];
    let undoes_drift =
        !inputs.iter().any(differs) && ["yaml_incluster", "object"].iter().any(differs);
    let is_update = resource.change.does("update");
    [
        (is_set("postrender"), "its post-renderer is not run"),
        (is_set("set_wo_revision"), "a plan does not hold the values of set_wo"),
        (after["reuse_values"] == true, "reuse_values adds values that only the cluster has"),
        (
            is_update && has_local_chart && !differs(&"chart") && differs(&"version") && is_set("version"),
            "its local chart has a new version, and the old one is not at hand; give --chart with {version} in the path",
        ),
        (is_update && undoes_drift, "the apply undoes an edit that was made in the cluster, which is not forecast"),
    ]
    .into_iter()
    .filter_map(|(applies, reason)| applies.then_some(reason))
    .collect()
}
