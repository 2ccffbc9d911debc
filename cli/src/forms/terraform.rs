//! Terraform, OpenTofu and Terragrunt. A module is named and not rendered, because only a plan
//! knows its values, and making one runs providers with the user's credentials.
//!
//! A module is a directory. One of its files, the entry, stands for it in the index. The files are
//! read as text, which errs towards too many references and works on a file that does not parse.

use std::collections::BTreeSet;

use super::Form;
use super::engine::{Job, Named, Scope};
use crate::repository::{Mentions, Tree, path};
use crate::systems::arc_scale_sets::controller::CONTROLLER;

const REASON: &str = "diff does not run Terraform; check a plan of the root module";
const COMMAND: &str = "terraform plan -out=tfplan && terraform show -json tfplan >plan.json && \
    poolwarden check --terraform-plan plan.json";
const TERRAGRUNT: &str = "terragrunt.hcl";
/// The expressions for the directory that a path starts from.
const HERE: [&str; 3] = ["${path.module}", "${path.root}", "${path.cwd}"];

pub(super) struct Terraform;

impl Form for Terraform {
    fn reads(&self, file: &str, tree: &Tree) -> BTreeSet<String> {
        match is_entry(file, tree) {
            true => read_by(path::parent(file), tree),
            false => BTreeSet::new(),
        }
    }

    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let (tree, directory) = (scope.tree(), path::parent(file));
        if is_entry(file, tree) {
            let what = format!("Terraform module {}", path::shown(directory));
            Some(vec![job(file, &what, read_by(directory, tree), scope)])
        } else if is_variables(file) && entry(directory, tree).is_none() {
            let modules = modules_that_take(file, tree).into_iter();
            let files = modules
                .flat_map(|it| read_by(it, tree))
                .chain([file.into()]);
            Some(vec![job(
                file,
                "Terraform variables",
                files.collect(),
                scope,
            )])
        } else {
            (is_code(file) || is_variables(file) || is_template(file, scope)).then(Vec::new)
        }
    }
}

fn job(file: &str, what: &str, files: BTreeSet<String>, scope: &Scope<'_>) -> Job {
    let tree = scope.tree();
    // Elsewhere a text file is prose, but here it can be a node's user data.
    let is_own = |it: &&String| is_code(it) || is_variables(it) || it.ends_with(".txt");
    let texts = files.iter().filter(is_own).flat_map(|it| tree.text(it));
    let description = Vec::from_iter(texts).join("\n");
    let named = Named {
        reason: REASON.into(),
        command: COMMAND.into(),
        // A new version of ARC's controller can delete pools that are described elsewhere.
        has_remote_parts: description.contains(CONTROLLER),
        description,
    };
    let mut job = scope.named(file, what, named, &files);
    if is_code(file) {
        // The entry can differ between the revisions, and tells a reader less than an edited file.
        job.setting.via = vec![what.into()];
        let edited = files
            .intersection(&scope.repository.changed)
            .find(|it| is_own(it) && path::parent(it) == path::parent(file));
        job.own_file = edited.cloned().or(job.own_file);
    }
    job.claimed.extend(files.iter().filter(is_own).cloned());
    // What an Application in the module deploys is rendered, and Terraform never reads that.
    let inputs = files.iter().flat_map(|it| scope.index().inputs(tree, it));
    job.inputs = inputs.collect();
    job.claimed.retain(|it| job.inputs.contains(it));
    job
}

fn is_code(file: &str) -> bool {
    [".tf", ".tf.json", ".tofu", ".tofu.json"]
        .iter()
        .any(|ending| file.ends_with(ending))
        || path::name(file) == TERRAGRUNT
}

fn is_variables(file: &str) -> bool {
    file.ends_with(".tfvars") || file.ends_with(".tfvars.json")
}

/// Whether Terraform fills the file in before it is a manifest. Both revisions get the same answer,
/// since a pool would otherwise seem to come or go.
fn is_template(file: &str, scope: &Scope<'_>) -> bool {
    let scopes = [*scope, scope.other()];
    let is_read = |scope: &Scope<'_>| scope.index().mentioners(file).iter().any(|it| is_code(it));
    let has_marks = |text: String| text.contains("${") || text.contains("%{");
    scopes.iter().any(is_read)
        && scope.tree().charts_around(file).next().is_none()
        && (scopes.iter()).any(|it| it.tree().text(file).is_ok_and(has_marks))
}

fn files_in<'t>(directory: &'t str, tree: &'t Tree) -> impl Iterator<Item = &'t str> {
    (tree.within(directory)).filter(move |file| path::parent(file) == directory)
}

fn entry(directory: &str, tree: &Tree) -> Option<String> {
    let main = Some(path::child(directory, "main.tf")).filter(|it| tree.has(it));
    main.or_else(|| Some(files_in(directory, tree).find(|it| is_code(it))?.into()))
}

fn is_entry(file: &str, tree: &Tree) -> bool {
    is_code(file) && entry(path::parent(file), tree).is_some_and(|it| it == file)
}

/// The files of a module and of those that it calls, and the files that any of them names.
fn read_by(root: &str, tree: &Tree) -> BTreeSet<String> {
    let own_files = |module: &str| {
        let own = files_in(module, tree).filter(|it| is_code(it) || is_variables(it));
        Vec::from_iter(own.map(str::to_owned))
    };
    // Terragrunt looks for the files that it includes in every directory above.
    let uses_terragrunt = tree.has(&path::child(root, TERRAGRUNT));
    let starts =
        Vec::from_iter(path::ancestors(root).take(if uses_terragrunt { usize::MAX } else { 1 }));
    let (mut files, mut pending) = (BTreeSet::new(), own_files(root));
    while let Some(file) = pending.pop() {
        if !files.insert(file.clone()) {
            continue;
        }
        // A path without `path.module` starts where Terraform runs, even in a called module.
        let mut directories = vec![path::parent(&file)];
        directories.extend(starts.iter().filter(|it| **it != path::parent(&file)));
        let (sources, text) = split(&tree.text(&file).unwrap_or_default());
        for source in sources {
            let places = directories.iter().filter_map(|it| path::join(it, &source));
            let called = places.map(|it| own_files(&it)).find(|it| !it.is_empty());
            pending.extend(called.into_iter().flatten());
        }
        for named in Mentions::from(&directories, &text, tree).files(tree) {
            if uses_terragrunt && named.ends_with(".hcl") {
                pending.push(named);
            } else if !is_code(&named) {
                files.insert(named);
            }
        }
    }
    files
}

/// The paths of the local modules that a file calls, and the rest of its text without comments.
fn split(text: &str) -> (Vec<String>, String) {
    let text = HERE
        .iter()
        .fold(text.to_owned(), |text, it| text.replace(it, "."));
    let text = text.replace("find_in_parent_folders()", TERRAGRUNT);
    let (mut sources, mut rest) = (Vec::new(), String::new());
    for line in text.lines().map(str::trim) {
        if let Some(source) = assigned("source", line) {
            // Terragrunt can begin a path with a function that gives a directory above.
            let computed = source.rsplit_once('}').map(|(_, path)| format!(".{path}"));
            sources.extend(computed.or(source.starts_with('.').then(|| source.into())));
        } else if !line.starts_with('#') && !line.starts_with("//") {
            // A local chart's path needs no slash.
            let chart = assigned("chart", line).filter(|it| !it.contains(['/', '$']));
            rest.extend(chart.map(|it| format!("{it}/Chart.yaml ")));
            rest.extend([&line.replace("${get_terragrunt_dir()}", "."), "\n"]);
        }
    }
    (sources, rest)
}

/// The string that a line of HCL or JSON gives to an attribute.
fn assigned<'l>(attribute: &str, line: &'l str) -> Option<&'l str> {
    line.match_indices(attribute).find_map(|(at, _)| {
        let is_whole = !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let after = line[at + attribute.len()..].trim_start_matches(['"', ' ', '\t']);
        let value = after
            .strip_prefix(['=', ':'])?
            .trim_start()
            .strip_prefix('"')?;
        // Quotes can be nested in `${…}`.
        let start = value
            .rfind("\")}")
            .filter(|_| value.starts_with("${"))
            .map_or(0, |it| it + 1);
        let end = start + value[start..].find('"')?;
        is_whole.then(|| &value[..end])
    })
}

/// The modules that declare a variable which this file sets. A pipeline can pass
/// such a file to any of them with `-var-file`.
fn modules_that_take<'t>(variables: &str, tree: &'t Tree) -> BTreeSet<&'t str> {
    let text = tree.text(variables).unwrap_or_default();
    let keys = text.lines().filter_map(|line| line.split_once(['=', ':']));
    let keys = BTreeSet::from_iter(keys.map(|(key, _)| key.trim_matches([' ', '\t', '"', '{'])));
    let declares_one = |file: &&str| {
        let text = tree.text(file).unwrap_or_default();
        let mut declared = text
            .lines()
            .filter_map(|it| it.trim().strip_prefix("variable "));
        declared
            .any(|it| keys.contains(it.split('{').next().unwrap_or(it).trim_matches([' ', '"'])))
    };
    let code = tree.within("").filter(|it| is_code(it));
    code.filter(declares_one).map(path::parent).collect()
}
