//! Plain manifests, and any other file about pools that no form has recognised.

use super::Form;
use super::engine::{Job, Named, Scope, Task};
use crate::manifest::recognise::CHECK;
use crate::repository::files::is_data_file;

const NO_MANIFEST: &str =
    "it is about pools, but is no manifest, overlay or chart; render it, and check the result";

pub(super) struct Manifests;

impl Form for Manifests {
    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let matters = |scope: &Scope<'_>| scope.index().matters(file);
        let is_data = || (scope.tree().source(file)).is_ok_and(|it| it.is_other_data());
        let job = if is_data_file(file) && !is_data() {
            let task =
                (matters(scope) || matters(&scope.other())).then(|| Task::File(file.into()))?;
            scope.root(file, "file", file, task)
        } else if scope.names_pools(file) {
            let named = Named {
                reason: NO_MANIFEST.into(),
                command: CHECK.into(),
                description: scope.tree().text(file).ok()?,
                has_remote_parts: false,
            };
            scope.named(file, "file", named, [])
        } else {
            return None;
        };
        Some(vec![job])
    }
}
