//! A script, a Makefile or a CI workflow that installs pools from a chart or a template. It is
//! named and not run.

use std::collections::BTreeSet;

use super::Form;
use super::engine::{Evidence, Job, Named, Scope};
use crate::manifest::recognise::DIFF;
use crate::repository::{Mentions, Tree, path};

const REASON: &str = "it installs pools, and diff runs no script; pass its values or variables";

pub(super) struct Script;

impl Form for Script {
    fn reads(&self, file: &str, tree: &Tree) -> BTreeSet<String> {
        let text = commands(file, tree).unwrap_or_default();
        Mentions::from(&["", path::parent(file)], &text, tree).files(tree)
    }

    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let named = Named {
            reason: REASON.into(),
            command: format!("{DIFF} --values FILE --set KEY=VALUE --var KEY=VALUE"),
            description: commands(file, scope.tree())?,
            has_remote_parts: false,
        };
        let mut job = scope.named(file, "script", named, &self.reads(file, scope.tree()));
        // Only `--chart` and `--values` can stand in for the script, so its files stay roots.
        job.claimed.clear();
        (scope.evidence(&job) == Evidence::Pools).then(|| vec![job])
    }
}

/// The commands of a script that install a chart, and its lines that set variables for them. Of a
/// script that fills in a template, any line can count.
fn commands(file: &str, tree: &Tree) -> Option<String> {
    const NAMES: [&str; 6] = [
        "Makefile",
        "justfile",
        "Justfile",
        "Taskfile.y",
        "Jenkinsfile",
        ".gitlab-ci.y",
    ];
    let is_script = path::has_extension(file, &["sh", "bash", "mk"])
        || file.starts_with(".github/workflows/")
        || NAMES.iter().any(|it| path::name(file).starts_with(it));
    let text = is_script.then(|| tree.text(file).ok())??;
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let installs = |line: &str| {
        let mut words = line.split_whitespace();
        words.any(|word| word.ends_with("helm"))
            && words.any(|it| ["install", "upgrade"].contains(&it))
    };
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with('#'));
    let fills_template =
        |line: &str| line.contains("envsubst") || (line.contains("kubectl") && line.contains("<<"));
    if lines.clone().any(fills_template) {
        return Some(Vec::from_iter(lines).join("\n"));
    }
    let installing = Vec::from_iter(lines.clone().filter(|line| installs(line))).join("\n");
    let sets_variable = |line: &&str| {
        let name = line
            .trim_start_matches("export ")
            .split(['=', ':', '?', ' '])
            .next();
        let uses = |name| ["$", "${", "$(", "env.", "{{."].map(|mark| format!("{mark}{name}"));
        name.is_some_and(|it| !it.is_empty() && uses(it).iter().any(|it| installing.contains(it)))
    };
    // In a folded block of YAML, the options follow on lines of their own.
    let related =
        lines.filter(|it| sets_variable(it) || it.starts_with("--") || it.starts_with("-f "));
    let related = Vec::from_iter(related).join("\n");
    (!installing.is_empty()).then(|| format!("{installing}\n{related}"))
}
