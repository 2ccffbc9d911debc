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
        let tree = scope.tree();
        let is_loose_data = is_data_file(file)
            && scope.repository.changed.contains(file)
            && !file.starts_with('.')
            && !tree.may_be_manifest(file)
            && !scope.names_pools(file);
        if !is_loose_data {
            return None;
        }
        let mut nearby = tree.within(path::parent(path::parent(file)));
        let program = nearby.find(|it| is_program(it) && makes_pools_from(it, file, scope))?;
        let named = Named {
            reason: format!(
                "{program} seems to make pools from it, and diff runs no program; run that on both revisions, and check the result"
            ),
            command: CHECK.into(),
            description: (tree.value(file)).map_or_else(|error| error, |it| it.to_string()),
            has_remote_parts: true,
        };
        Some(vec![scope.named(file, "file", named, [])])
    }
}

fn is_program(file: &str) -> bool {
    path::has_extension(file, &PROGRAMS)
}

/// Whether a program names the file or its directory, and is about pools or starts one that is.
fn makes_pools_from(program: &str, file: &str, scope: &Scope<'_>) -> bool {
    let text = scope.tree().text(program).unwrap_or_default();
    let words = || text.split(|c: char| !c.is_alphanumeric() && !"/._-*".contains(c));
    let names_file = |word: &str| {
        let last = word
            .rsplit('/')
            .find(|it| !it.is_empty() && !it.contains('*'));
        last == Some(path::name(file))
            || (word.contains('/') && last == Some(path::name(path::parent(file))))
    };
    // A path often begins with a variable, which stands for some directory above the program.
    let starts_generator = |word: &str| {
        let rest = word.split_once('/').map_or(word, |(_, rest)| rest);
        let mut places = path::ancestors(program).filter_map(|it| path::join(it, rest));
        is_program(word) && places.any(|it| scope.names_pools(&it))
    };
    words().any(names_file) && (scope.names_pools(program) || words().any(starts_generator))
}
