//! Helmfile. Its releases are named and not rendered, because its templates can run programs.
//!
//! A Helmfile is a template, and often no YAML before it is rendered. So this reads it as text.

use std::collections::BTreeSet;

use super::Form;
use super::engine::{Job, Named, Scope};
use crate::manifest::recognise::CHECK;
use crate::repository::{Mentions, Tree, path};

const REASON: &str = "diff does not run Helmfile; render both revisions for each environment, and \
    check the result";

pub(super) struct Helmfile;

/// One item of `releases`, with all else that its Helmfile says.
struct Release {
    file: String,
    own_text: String,
    shared_text: String,
    files: BTreeSet<String>,
}

impl Form for Helmfile {
    fn reads(&self, file: &str, tree: &Tree) -> BTreeSet<String> {
        let releases = releases(file, tree).into_iter();
        (releases.flat_map(|it| it.files.into_iter().chain([it.file]))).collect()
    }

    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let tree = scope.tree();
        let job = |release: Release| {
            let chart = value_of("chart", &release.own_text);
            let directories = [path::parent(&release.file), path::parent(file)];
            let local = Mentions::from(&directories, &format!("chart: {chart}"), tree);
            let named = Named {
                reason: REASON.into(),
                command: format!("helmfile --environment NAME template >NEW && {CHECK}"),
                has_remote_parts: local.places().next().is_none(),
                description: format!("{}{}", release.shared_text, release.own_text),
            };
            let what = format!("Helmfile release {}", value_of("name", &release.own_text));
            scope.named(&release.file, what.trim_end(), named, &release.files)
        };
        let jobs = Vec::from_iter(releases(file, tree).into_iter().map(job));
        (!jobs.is_empty()).then_some(jobs)
    }
}

fn is_template(file: &str) -> bool {
    path::has_extension(file, &["yaml", "yml", "gotmpl"])
}

/// The releases of a Helmfile, and of the Helmfiles that it names.
fn releases(root: &str, tree: &Tree) -> Vec<Release> {
    let mut releases = Vec::new();
    if !root.contains("helmfile") || !is_template(root) {
        return releases;
    }
    let mut seen = BTreeSet::from([root.to_owned()]);
    let mut pending = vec![(root.to_owned(), String::new(), BTreeSet::new())];
    while let Some((file, inherited_text, mut files)) = pending.pop() {
        let text = tree.text(&file).unwrap_or_default();
        if !is_helmfile(&text) {
            continue;
        }
        let directories = [path::parent(&file), path::parent(root)];
        let (shared_text, own_texts) = split(&text);
        let mut inner = Vec::new();
        for named in named_files(&shared_text, &directories, tree) {
            match tree.text(&named).is_ok_and(|it| is_helmfile(&it)) {
                true => inner.extend(seen.insert(named.clone()).then_some(named)),
                false => drop(files.insert(named)),
            }
        }
        let shared_text = inherited_text + &shared_text;
        pending.extend((inner.into_iter()).map(|it| (it, shared_text.clone(), files.clone())));
        releases.extend(own_texts.into_iter().map(|own_text| Release {
            files: &files | &named_files(&own_text, &directories, tree),
            file: file.clone(),
            shared_text: shared_text.clone(),
            own_text,
        }));
    }
    releases
}

fn is_helmfile(text: &str) -> bool {
    (text.lines()).any(|line| line.starts_with("releases:") || line.starts_with("helmfiles:"))
}

/// The files that a text names, and those that these name in turn, as a base or a template does.
fn named_files(text: &str, directories: &[&str], tree: &Tree) -> BTreeSet<String> {
    let (mut files, mut texts) = (BTreeSet::new(), vec![text.to_owned()]);
    while let Some(text) = texts.pop() {
        for file in Mentions::from(directories, &text, tree).files(tree) {
            let is_followed = is_template(&file) && tree.charts_around(&file).next().is_none();
            if files.insert(file.clone()) && is_followed {
                texts.extend(tree.text(&file).ok().filter(|it| !is_helmfile(it)));
            }
        }
    }
    files
}

/// The text outside `releases`, and that of each item in it. Comments are left out.
fn split(text: &str) -> (String, Vec<String>) {
    let (mut shared, mut releases) = (String::new(), Vec::<String>::new());
    // Inside `releases` this is set, and holds the indentation of the items once that is known.
    let mut list: Option<Option<usize>> = None;
    for line in text.lines() {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with('#') {
            continue;
        } else if line.starts_with(char::is_alphabetic) || line.starts_with("---") {
            list = line.starts_with("releases:").then_some(None);
        } else if let Some(indentation) = list.as_mut().filter(|_| content.starts_with('-')) {
            let own = line.len() - content.len();
            releases.extend((*indentation.get_or_insert(own) == own).then(String::new));
        }
        // A line that is only an action can decide about any release.
        let is_own = matches!(list, Some(Some(_))) && !line.starts_with("{{");
        let part = releases.last_mut().filter(|_| is_own);
        part.unwrap_or(&mut shared).extend([line, "\n"]);
    }
    if releases.is_empty() && shared.contains("releases:") {
        releases.push(String::new());
    }
    (shared, releases)
}

/// What follows the first `key:` in a release.
fn value_of<'t>(key: &str, release: &'t str) -> &'t str {
    let mut lines = release.lines().map(|it| it.trim_start_matches([' ', '-']));
    let value = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    value.unwrap_or_default().trim()
}
