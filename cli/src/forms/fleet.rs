//! Rancher's Fleet. Its bundles are named and not rendered, because their values depend on the
//! labels of clusters.

use std::collections::BTreeSet;

use super::Form;
use super::engine::{Deployment, Job, Named, Scope, Task, is_set};
use crate::manifest::recognise::CHECK;
use crate::render::job::given;
use crate::repository::kustomization::items;
use crate::repository::{Mentions, Tree, path};

const REASON: &str = "diff does not render Fleet's bundles; render both revisions with the values \
    of each target, and check the result";

pub(super) struct Fleet;

impl Form for Fleet {
    /// A bundle holds its directory, except for the bundles below it.
    fn reads(&self, file: &str, tree: &Tree) -> BTreeSet<String> {
        if !is_bundle(file) {
            return BTreeSet::new();
        }
        let directory = path::parent(file);
        let inner = tree
            .within(directory)
            .filter(|it| is_bundle(it) && *it != file);
        let inner = BTreeSet::from_iter(inner.map(path::parent));
        let is_own = |file: &&str| !path::ancestors(file).any(|it| inner.contains(it));
        let text = tree.text(file).unwrap_or_default();
        let mut files = Mentions::from(&[directory], &text, tree).files(tree);
        files.extend(tree.within(directory).filter(is_own).map(str::to_owned));
        files
    }

    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let tree = scope.tree();
        let bundle = is_bundle(file).then(|| tree.value(file))?;
        let bundle = bundle.ok().filter(|it| it.get("kind").is_none())?;
        let targets = [&bundle]
            .into_iter()
            .chain(items(&bundle["targetCustomizations"]));
        let is_remote = |chart| {
            let local = path::join(path::parent(file), chart);
            !local.is_some_and(|it| tree.is_chart(&it))
        };
        let mut charts = targets.map(|target| &target["helm"]);
        let has_remote_parts =
            charts.any(|it| is_set(&it["repo"]) || given(&it["chart"]).is_some_and(is_remote));
        let named = named(bundle.to_string(), has_remote_parts);
        let reads = self.reads(file, tree);
        Some(vec![scope.named(file, "Fleet bundle", named, &reads)])
    }

    fn recognises(&self, group: &str, kind: &str) -> bool {
        group == "fleet.cattle.io" && ["GitRepo", "HelmOp"].contains(&kind)
    }

    /// The bundles in this repository are found through their own files.
    fn expand(&self, deployment: &mut Deployment<'_>) -> Vec<Job> {
        let named = named(deployment.spec().to_string(), true);
        vec![deployment.job(Task::Named(named))]
    }
}

fn is_bundle(file: &str) -> bool {
    ["fleet.yaml", "fleet.yml"].contains(&path::name(file))
}

fn named(description: String, has_remote_parts: bool) -> Named {
    Named {
        reason: REASON.into(),
        command: format!("helm template NAME CHART --values TARGET >NEW && {CHECK}"),
        description,
        has_remote_parts,
    }
}
