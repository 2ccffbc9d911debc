//! Judges what a plan of Terraform or OpenTofu writes to Kubernetes.

mod plan;
mod release;
mod resource;
mod secrets;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rayon::prelude::*;

use crate::admission::{Inputs, assess};
use crate::manifest::change::Change;
use crate::manifest::kinds::Kinds;
use crate::manifest::source::{InputError, Manifest};
use crate::manifest::{pairing, recognise};
use crate::render::job::Capabilities;
use crate::render::{Limits, Renderer};
use crate::report::{Cause, Origin, Place, Report, Unchecked};
use plan::Plan;
use resource::{HELM, Objects, Reader};

/// A plan, and how to render its Helm releases.
#[derive(Debug)]
pub struct TerraformPlan {
    /// The output of `terraform show -json`, or `-` for standard input.
    pub file: PathBuf,
    /// By a chart's name, the path or URL to take it from. `{version}` stands for its version.
    pub charts: BTreeMap<String, String>,
    /// The cluster's version, for charts.
    pub kube_version: Option<String>,
    /// The APIs that the cluster serves, for charts.
    pub api_versions: Vec<String>,
    /// What `helm` may do.
    pub limits: Limits,
}

impl TerraformPlan {
    /// The old and new objects of `inputs` are not read.
    ///
    /// # Errors
    /// The file is no plan, or the settings are invalid.
    pub fn assess(&self, inputs: &Inputs) -> Result<Report, Box<dyn Error>> {
        let file = self.file.display().to_string();
        let bytes = self.bytes().map_err(|error| error.to_string());
        let plan =
            (bytes.and_then(|it| Plan::read(&it))).map_err(|why| format!("{file}: {why}"))?;
        let (policies, mut world) = inputs.prepare(None)?;
        let kinds = policies.kinds();
        let reader = Reader {
            file: &file,
            directory: self.file.parent().unwrap_or(Path::new("")),
            renderer: Renderer::new(&self.charts, self.limits, &env::current_dir()?)?,
            capabilities: Capabilities {
                kube_version: self.kube_version.clone(),
                api_versions: self.api_versions.clone(),
            }
            .or_serving(&kinds),
            kinds: &kinds,
        };
        let read = |writes: bool| -> Vec<Objects<'_>> {
            let resources = plan.resources().par_iter();
            let wanted = resources.filter(|it| it.change.writes() == writes);
            wanted.filter_map(|it| reader.objects(it)).collect()
        };
        let mut all = read(true);
        // Pools that stay as they are can still use a class, or have a controller, that changes.
        if all.iter().any(|it| it.bears_on_pools) {
            all.extend(read(false));
        }

        let (mut changes, mut gaps) = (Vec::new(), Vec::new());
        for objects in &all {
            let address = &objects.resource.address;
            match writes(objects, &kinds) {
                Ok(own) => changes.extend(own.into_iter().map(|change| Change {
                    origin: Some(origin(address, &file)),
                    ..change
                })),
                Err(error) => gaps.push(Unchecked::new(
                    Cause::RenderFailed,
                    address,
                    &file,
                    error.cause,
                )),
            }
            gaps.extend(objects.gaps.iter().cloned());
        }
        for deferred in &plan.deferred_changes {
            let resource = &deferred.resource_change;
            let reason = "Terraform plans it only in a later run";
            gaps.push(Unchecked::new(
                Cause::NotRendered,
                &resource.address,
                &file,
                reason,
            ));
        }
        if plan.errored {
            let reason = "planning failed, so changes can be missing";
            gaps.push(Unchecked::new(
                Cause::RenderFailed,
                "the plan",
                &file,
                reason,
            ));
        }
        // What a deleted Application or HelmRelease had deployed may go with it.
        let deleted = changes
            .iter()
            .filter(|it| it.new.is_none() && !kinds.guards(it.subject()));
        gaps.extend(deleted.filter_map(|it| recognise::unguarded(it.subject(), &kinds)));
        let mut report = assess(&changes, &policies, &mut world, |_| {})?;
        report.unchecked.extend(gaps);
        if all.iter().any(|it| it.updates_local_chart) {
            report.notes.push("A local chart is rendered as it is now on both sides, so an edit of the chart itself is not forecast.".into());
        }
        report.hide(&secrets::of(&plan));
        Ok(report)
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        if self.file != Path::new("-") {
            return fs::read(&self.file);
        }
        let mut bytes = Vec::new();
        io::copy(&mut io::stdin(), &mut bytes).and(Ok(bytes))
    }
}

/// The requests that the provider sends for one resource.
fn writes<'a>(objects: &'a Objects<'_>, kinds: &Kinds) -> Result<Vec<Change<'a>>, InputError> {
    let planned = &objects.resource.change;
    let (old, new) = (objects.old.as_slice(), objects.new.as_slice());
    let paired = |old, new| Ok::<_, InputError>(pairing::changes(old, new, kinds, None)?.0);
    // A replacement deletes the old objects, even if the new ones have the same names.
    let mut changes = match planned.does("delete") {
        true => [paired(old, &[])?, paired(&[], new)?].concat(),
        false => paired(old, new)?,
    };
    let is_left_behind = |old: &Manifest<'_>| {
        let policy = old
            .metadata("annotations")
            .and_then(|it| it.text("helm.sh/resource-policy"));
        planned.does("forget")
            || planned.before["apply_only"] == true
            || (objects.resource.kind == HELM && policy == Some("keep"))
    };
    changes.retain(|it| it.new.is_some() || !is_left_behind(it.subject()));
    for change in &mut changes {
        change.is_strict = true;
        let [old, new] = [&change.old, &change.new].map(|it| Some(it.as_ref()?.node.to_value()));
        if let Some(manifest) = change
            .new
            .clone()
            .filter(|_| old == new || !planned.writes())
        {
            *change = Change::bystander(manifest, String::new());
        }
    }
    Ok(changes)
}

fn origin(address: &str, file: &str) -> Origin {
    Origin {
        via: vec![address.into()],
        manifest: Place {
            file: file.into(),
            line: 1,
            path: String::new(),
        },
        values: None,
        overlay: None,
        patches: Vec::new(),
    }
}
