//! Jsonnet, as Tanka and Argo CD use it. A program that is about pools is named and not run.

use std::collections::BTreeSet;

use super::Form;
use super::engine::{Job, Named, Scope};
use crate::manifest::recognise::CHECK;
use crate::repository::{Mentions, Tree, path};

pub(super) struct Jsonnet;

impl Form for Jsonnet {
    fn reads(&self, file: &str, tree: &Tree) -> BTreeSet<String> {
        if !path::has_extension(file, &["jsonnet", "libsonnet"]) {
            return BTreeSet::new();
        }
        let text = tree.text(file).unwrap_or_default();
        let imports = text.lines().filter(|line| line.contains("import"));
        // Tanka also looks in `lib` and `vendor` at the top of its project.
        let libraries = path::ancestors(path::parent(file))
            .flat_map(|it| ["lib", "vendor"].map(|name| path::child(it, name)));
        let libraries = Vec::from_iter(libraries.filter(|it| tree.exists(it)));
        let directories = libraries.iter().map(String::as_str);
        let directories = Vec::from_iter(directories.chain([path::parent(file)]));
        Mentions::from(&directories, &Vec::from_iter(imports).join("\n"), tree).files(tree)
    }

    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let tree = scope.tree();
        let text = path::has_extension(file, &["jsonnet"]).then(|| tree.text(file).ok())??;
        let named = named(text);
        Some(vec![scope.named(
            file,
            "Jsonnet",
            named,
            &self.reads(file, tree),
        )])
    }
}

pub(super) fn named(description: String) -> Named {
    Named {
        reason: "diff does not run Jsonnet; render both revisions, and check the result".into(),
        command: CHECK.into(),
        description,
        has_remote_parts: false,
    }
}
