//! What Flux's source makes of this repository: whether it is this one, and which files it has.

use std::cell::RefCell;
use std::collections::HashMap;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::{Value, json};

use super::title_of;
use crate::forms::engine::{Deployment, Scope};
use crate::render::job::{given, text};
use crate::repository::kustomization::items;
use crate::repository::{Tree, name_in_url, path};

const IGNORE_FILE: &str = ".sourceignore";

/// The keys of a GitRepository that are applied here, or that do not bear on its files.
const KNOWN_KEYS: &str = "url ref ignore sparseCheckout interval timeout secretRef provider \
    serviceAccountName proxySecretRef verify suspend recurseSubmodules gitImplementation accessFrom";

/// The files that Flux takes from the repository.
pub(super) struct Artifact<'a> {
    tree: &'a Tree,
    /// Whether the source is another repository.
    pub is_foreign: bool,
    own_rules: Gitignore,
    /// If any, only these directories are checked out.
    sparse: Vec<String>,
    /// By directory, the rules of its `.sourceignore`.
    rules: RefCell<HashMap<String, Gitignore>>,
}

impl<'a> Artifact<'a> {
    fn whole(tree: &'a Tree) -> Self {
        Self {
            tree,
            is_foreign: false,
            own_rules: Gitignore::empty(),
            sparse: Vec::new(),
            rules: RefCell::default(),
        }
    }

    /// Finding a source can take a build. So that is done only if it changed, if it may leave
    /// files out, or for the root, which every repository has.
    pub fn of(reference: &Value, is_root: bool, deployment: &mut Deployment<'a>) -> Self {
        let scope = deployment.scope;
        let mut artifact = Self::whole(scope.tree());
        let title = deployment.object.title();
        let moves = format!("{title} moves to another source, and what that holds is not rendered");
        deployment.pin(moves, &title_of(reference).into());
        let has_changed = deployment.suppliers.has_changed(&text(&reference["name"]));
        if !is_root && !has_changed && !scope.index().has_filtered_source {
            return artifact;
        }
        // Another kind of source is built from some directory, and hardly ever from the root.
        let is_git = given(&reference["kind"]).is_none_or(|kind| kind == "GitRepository");
        artifact.is_foreign = is_root && !is_git;
        if let Some(source) = deployment.suppliers.find(reference, deployment.object) {
            let spec = &source.value["spec"];
            deployment.pin_revision(&json!([name_in_url(&text(&spec["url"])), spec["ref"]]));
            if is_git {
                deployment.miss_unknown_keys(&source.title(), "spec", spec, KNOWN_KEYS);
                artifact.is_foreign = is_root && scope.repository.is_foreign(&text(&spec["url"]));
                artifact.own_rules = rules(&text(&spec["ignore"]));
                let sparse = items(&spec["sparseCheckout"]).iter();
                (artifact.sparse).extend(sparse.filter_map(|it| path::join("", &text(it))));
            }
        }
        artifact
    }

    /// The source's own rules win over a file's, and an inner file's over an outer one's.
    pub fn leaves_out(&self, file: &str) -> bool {
        let verdict = |rules: &Gitignore, directory| {
            let found = rules.matched_path_or_any_parents(path::below(directory, file)?, false);
            (!found.is_none()).then(|| found.is_ignore())
        };
        let by_file = |directory| {
            let read = || self.tree.text(&path::child(directory, IGNORE_FILE));
            let mut known = self.rules.borrow_mut();
            let own = known.entry(String::from(directory));
            verdict(
                own.or_insert_with(|| rules(&read().unwrap_or_default())),
                directory,
            )
        };
        let is_checked_out = |directory: &String| {
            path::below(directory, file).is_some()
                || path::ancestors(directory).any(|it| it == path::parent(file))
        };
        let verdict = verdict(&self.own_rules, "");
        let verdict = verdict.or_else(|| path::ancestors(path::parent(file)).find_map(by_file));
        verdict == Some(true) || !(self.sparse.is_empty() || self.sparse.iter().any(is_checked_out))
    }
}

fn rules(text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    for line in text.lines() {
        // Flux skips a line that is no pattern, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The files that an edited `.sourceignore` lets in or shuts out.
pub(super) fn newly_filtered(scope: &Scope<'_>) -> Vec<String> {
    let [one, other] = [scope.tree(), scope.other().tree()].map(Artifact::whole);
    let edited = (scope.repository.changed.iter()).filter(|it| path::name(it) == IGNORE_FILE);
    let files = edited.flat_map(|file| scope.tree().within(path::parent(file)));
    let files = files.filter(|file| one.leaves_out(file) != other.leaves_out(file));
    files.map(str::to_owned).collect()
}
