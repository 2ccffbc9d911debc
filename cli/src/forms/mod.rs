//! The ways in which a repository says what to deploy.
//!
//! Each way is a [`Form`] in a file of its own, with one line in [`FORMS`]. `engine` is the part
//! that all of them share: it starts at the changed files, asks the forms what to render, renders
//! that in both revisions, and accounts for every change that it could not follow.

mod argo;
mod chart;
pub(crate) mod engine;
mod fleet;
mod flux;
mod generator;
mod helmfile;
mod jsonnet;
mod kustomize;
mod manifests;
mod other_deployers;
mod script;
mod terraform;
mod values_file;

use std::collections::BTreeSet;

use crate::repository::Tree;
use engine::{Deployment, Job, Scope};

/// The first form that recognises a file or an object gets it.
const FORMS: &[&dyn Form] = &[
    &argo::Application,
    &argo::ApplicationSet,
    &flux::Kustomization,
    &flux::HelmRelease,
    &fleet::Fleet,
    &other_deployers::OtherDeployers,
    &terraform::Terraform,
    &helmfile::Helmfile,
    &jsonnet::Jsonnet,
    &script::Script,
    &kustomize::Kustomize,
    &chart::OwnChart,
    &values_file::ValuesFile,
    &generator::Generator,
    &manifests::Manifests,
];

/// One way of deploying. A form starts from files, such as a kustomization, or from objects that
/// another render gives, such as a HelmRelease. It implements the methods for what it starts from.
trait Form: Sync {
    /// The files and directories that `file` makes this form read. An edit of one of them leads
    /// back to `file`. This is asked about every file, so look at the name first.
    fn reads(&self, _file: &str, _tree: &Tree) -> BTreeSet<String> {
        BTreeSet::new()
    }

    /// The jobs that start at a file which nothing else deploys, or `None` if the file is not this
    /// form's.
    fn roots(&self, _file: &str, _scope: &Scope<'_>) -> Option<Vec<Job>> {
        None
    }

    /// Whether objects of this group and kind deploy in this form.
    fn recognises(&self, _group: &str, _kind: &str) -> bool {
        false
    }

    /// The jobs that one such object stands for.
    fn expand(&self, _deployment: &mut Deployment<'_>) -> Vec<Job> {
        Vec::new()
    }

    /// Files whose bytes are the same in both revisions, but which the change affects.
    fn also_affected(&self, _scope: &Scope<'_>) -> Vec<String> {
        Vec::new()
    }
}

/// The paths that a file makes any form read.
pub(crate) fn reads(file: &str, tree: &Tree) -> BTreeSet<String> {
    (FORMS.iter().flat_map(|form| form.reads(file, tree))).collect()
}

fn form_of(group: &str, kind: &str) -> Option<&'static dyn Form> {
    (FORMS.iter().copied()).find(|form| form.recognises(group, kind))
}
