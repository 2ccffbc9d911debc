//! The jobs that Flux or Argo CD would run for one of their objects.

mod argo;
mod flux;
mod helm_release;
pub(crate) mod roots;
mod suppliers;
pub(crate) mod walk;

use std::sync::Arc;

use serde_json::Value;

use crate::forms::suppliers::Suppliers;
use crate::manifest::recognise::Deployer;
use crate::render::job::{Doubt, Job, Setting, Task};
use crate::render::object::Rendered;
use crate::repository::{Repository, Revision};

/// One deployer, while its jobs are worked out.
pub(crate) struct Deployment<'a> {
    object: &'a Arc<Rendered>,
    revision: &'a Revision,
    repository: &'a Repository,
    suppliers: &'a Suppliers<'a>,
    setting: Setting,
    used: Vec<Arc<Rendered>>,
}

pub(crate) fn jobs(
    object: &Arc<Rendered>,
    deployer: Deployer,
    suppliers: &Suppliers<'_>,
) -> Vec<Job> {
    let inherited = &object.job.setting;
    let mut deployment = Deployment {
        object,
        revision: suppliers.revision,
        repository: suppliers.walker.repository,
        suppliers,
        setting: Setting {
            via: inherited
                .via
                .iter()
                .cloned()
                .chain([object.title()])
                .collect(),
            cluster: inherited.cluster.clone(),
            doubts: object.doubts.clone(),
            ..Setting::default()
        },
        used: Vec::new(),
    };
    let spec = &object.value["spec"];
    let tasks = match deployer {
        Deployer::FluxKustomization => vec![deployment.flux_kustomization(spec)],
        Deployer::HelmRelease => vec![deployment.helm_release(spec)],
        Deployer::Application => deployment.application(spec),
        Deployer::Other => vec![Task::impossible("poolwarden cannot render this kind", spec)],
    };
    let job = |task| Job {
        parent: Some(object.clone()),
        suppliers: deployment.used.clone(),
        ..Job::new(deployment.revision, task, deployment.setting.clone())
    };
    tasks.into_iter().map(job).collect()
}

impl Deployment<'_> {
    /// Notes that the rendering does without `what`.
    fn miss(&mut self, reason: impl Into<String>, what: &Value) {
        (self.setting.doubts).insert(reason.into(), Doubt::Missing(what.to_string()));
    }

    /// Notes the revision that a path is deployed at, since only the working tree is rendered.
    fn pin(&mut self, revision: &Value) {
        let title = self.object.title();
        let reason =
            format!("{title} moves to another Git revision, and what that holds is not rendered");
        (self.setting.doubts).insert(reason, Doubt::Pinned(revision.to_string()));
    }

    /// The object that a `kind`, a `name` and perhaps a `namespace` refer to.
    fn look_up(&mut self, reference: &Value, from: &Rendered) -> Option<Arc<Rendered>> {
        let found = self.suppliers.find(reference, from)?;
        self.setting.doubts.extend(found.doubts.clone());
        self.used.push(found.clone());
        Some(found)
    }
}
