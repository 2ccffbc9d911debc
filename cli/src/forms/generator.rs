//! A program of the repository's own that writes pools from data files. It is named and not run.
//!
//! Such a data file has a format that only the program knows, so nothing in it tells of pools.

use super::Form;
use super::engine::{Job, Named, Scope};
use crate::manifest::recognise::CHECK;
use crate::repository::files::is_data_file;
use crate::repository::path;

const PROGRAMS: [&str; 7] = ["sh", "bash", "py", "rb", "js", "ts", "go"];

pub(super) struct Generator;

impl Form for Generator {
    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let (tree, directory) = (scope.tree(), path::parent(file));
        let is_loose_data = is_data_file(file)
            && scope.repository.changed.contains(file)
            && !file.starts_with('.')
            && !tree.may_be_manifest(file)
            && !scope.names_pools(file);
        if !is_loose_data {
            return None;
        }
        // The program lies beside the file's directory, and names that directory or the file.
        let names_it = |text: String| {
            let is_in_path = |c: char| c.is_alphanumeric() || "/._-*".contains(c);
            let mut paths = text.split(|c| !is_in_path(c));
            paths.any(|word| {
                let mut parts = word
                    .rsplit('/')
                    .filter(|it| !it.is_empty() && !it.contains('*'));
                parts.next().is_some_and(|last| {
                    last == path::name(file)
                        || (word.contains('/') && last == path::name(directory))
                })
            })
        };
        let program = tree.within(path::parent(directory)).find(|it| {
            path::has_extension(it, &PROGRAMS)
                && scope.names_pools(it)
                && tree.text(it).is_ok_and(names_it)
        })?;
        let named = Named {
            reason: format!(
                "{program} seems to make pools from it, and diff runs no program; run that on both revisions, and check the result"
            ),
            command: CHECK.into(),
            description: tree
                .value(file)
                .map_or_else(|error| error, |it| it.to_string()),
            has_remote_parts: true,
        };
        Some(vec![scope.named(file, "file", named, [])])
    }
}
