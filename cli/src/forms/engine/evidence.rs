//! Whether something that was not rendered can hold a pool. This follows from the text of charts,
//! values and manifests, and never from what a release is called.

use super::{Job, Scope, Task};
use crate::manifest::recognise;
use crate::render::job::Location;
use crate::repository::{kustomization, path};

/// The extensions of files that can only talk about pools, or show them.
const PROSE: [&str; 13] = [
    "md", "markdown", "mdx", "rst", "adoc", "txt", "html", "svg", "png", "jpg", "jpeg", "gif",
    "pdf",
];

/// How the names of files begin that list charts and paths for a bot or for reviewers.
const HOUSEKEEPING: [&str; 4] = ["renovate.json", ".renovaterc", "dependabot.y", "CODEOWNERS"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// All of it is in sight, and none of it is about pools.
    NoPools,
    /// A part is out of sight, such as a chart in a registry.
    Unknown,
    /// It names a guarded kind, or ARC's chart or its values.
    Pools,
}

impl Scope<'_> {
    /// Whether a file is only for people or their bots. A kustomization can list a manifest under
    /// any name.
    pub fn is_prose(&self, file: &str) -> bool {
        let is_housekeeping = HOUSEKEEPING
            .iter()
            .any(|it| path::name(file).starts_with(it));
        (is_housekeeping || path::has_extension(file, &PROSE))
            && self.index().includers(file).is_empty()
    }

    pub fn names_pools(&self, file: &str) -> bool {
        self.evidence_in([file]) == Evidence::Pools
    }

    pub fn evidence_in(&self, files: impl IntoIterator<Item = impl AsRef<str>>) -> Evidence {
        let mut most = Evidence::NoPools;
        for file in files {
            most = most.max(self.evidence_of_file(file.as_ref()));
            if most == Evidence::Pools {
                break;
            }
        }
        most
    }

    fn evidence_of_file(&self, file: &str) -> Evidence {
        let tree = self.tree();
        let (names_pools, is_opaque) = match self.index().facts(file) {
            _ if !tree.has(file) || self.is_prose(file) => (false, false),
            Some(facts) => (facts.names_pools, facts.deploys || facts.is_unreadable),
            None => match tree.text(file) {
                Ok(text) => (recognise::names_pools(&text, self.options.kinds), false),
                Err(_) => (false, true),
            },
        };
        if names_pools {
            Evidence::Pools
        } else if is_opaque || self.has_remote_parts(file) {
            Evidence::Unknown
        } else {
            Evidence::NoPools
        }
    }

    /// Whether a file brings in a base or a chart whose text is not in the repository.
    pub fn has_remote_parts(&self, file: &str) -> bool {
        let tree = self.tree();
        if kustomization::is_file_name(file) {
            let entries = kustomization::references(&tree.value(file).unwrap_or_default());
            entries.iter().any(|entry| recognise::is_remote(entry))
        } else if path::name(file) == "Chart.yaml" {
            let urls = tree.dependency_urls(path::parent(file));
            (urls.iter()).any(|url| !url.is_empty() && !url.starts_with("file://"))
        } else {
            path::has_extension(file, &["tgz"]) || tree.unreadable_at(file).is_some()
        }
    }

    pub fn evidence(&self, job: &Job) -> Evidence {
        let (texts, is_opaque) = match &job.task {
            Task::Release(release) => {
                let values = release.values.iter().map(|it| &*it.text);
                let texts = values.chain(release.parameters.iter().map(String::as_str));
                let texts = Vec::from_iter(texts.chain([&*release.chart.name])).join("\n");
                (texts, !matches!(release.chart.location, Location::Local(_)))
            }
            Task::Named(named) => (named.description.clone(), named.has_remote_parts),
            Task::Impossible { description, .. } => (description.clone(), true),
            Task::File(_) | Task::Generated(_) => (String::new(), true),
            Task::Overlay(overlay) => (serde_json::json!(overlay.edits).to_string(), false),
        };
        if recognise::names_pools(&texts, self.options.kinds) {
            return Evidence::Pools;
        }
        let inputs = job.inputs.iter().map(String::as_str);
        let in_files = self.evidence_in(self.index().descendants(self.tree(), inputs));
        match is_opaque {
            true => in_files.max(Evidence::Unknown),
            false => in_files,
        }
    }

    /// Whether an edit of this file can change a pool, if some tool deploys it among others. That
    /// is not so for prose, for another application's manifest, or for a part of a chart or an
    /// overlay without pools.
    pub fn may_bear_on_pools(&self, file: &str) -> bool {
        let (tree, index) = (self.tree(), self.index());
        if !tree.has(file) || self.is_prose(file) {
            return false;
        } else if index.matters(file) || self.evidence_in([file]) != Evidence::NoPools {
            return true;
        }
        let is_in_chart = tree.charts_around(file).next().is_some();
        let is_kustomization = kustomization::is_file_name(file);
        let is_part = is_in_chart || is_kustomization || index.is_patch(file);
        if !is_part && tree.may_be_manifest(file) {
            return false;
        }
        let mut wholes = index.readers(file);
        if !is_part && wholes.is_empty() {
            return true;
        }
        wholes.insert(file.into());
        let parts = index.descendants(tree, wholes.iter().map(String::as_str));
        self.evidence_in(parts) != Evidence::NoPools
    }
}
