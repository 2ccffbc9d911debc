//! The generator that finds directories or files in Git.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::{Value, json};

use super::generators::Parameters;
use super::template::Style;
use super::{functions, is_default_branch};
use crate::forms::engine::{Scope, lay_over};
use crate::render::job::{given, text};
use crate::repository::kustomization::items;
use crate::repository::{path, with_wildcards};

pub(super) const KNOWN_KEYS: &str = "repoURL revision directories.path directories.exclude \
    files.path files.exclude pathParamPrefix values template requeueAfterSeconds";

pub(super) fn parameters(
    spec: &Value,
    style: &Style<'_>,
    scope: Scope<'_>,
) -> Result<Vec<Parameters>, String> {
    let tree = scope.tree();
    let finds_files = items(&spec["directories"]).is_empty();
    let entries = items(&spec[if finds_files { "files" } else { "directories" }]);
    let [included, excluded] = [false, true].map(|it| globs(entries, it, finds_files));
    let (included, excluded) = (included?, excluded?);
    let mut paths = BTreeSet::new();
    for file in tree.within("") {
        match finds_files {
            true => drop(paths.insert(file)),
            false => paths.extend(path::ancestors(path::parent(file)).filter(|directory| {
                !directory.is_empty() && !directory.split('/').any(|it| it.starts_with('.'))
            })),
        }
    }
    paths.retain(|path| included.is_match(path) && !excluded.is_match(path));
    // Like a source's path, what matches here is taken to be meant, whatever the URL.
    let matches_anywhere = entries.iter().any(|it| text(&it["path"]).starts_with('*'));
    if (paths.is_empty() || matches_anywhere)
        && scope.repository.is_foreign(&text(&spec["repoURL"]))
    {
        return Err("its git generator reads another repository".into());
    }
    let mut sets = Vec::new();
    for found in paths {
        let file = finds_files.then_some(found);
        let contents = match file.map_or(Ok(Value::Null), |file| tree.value(file)) {
            Ok(Value::Array(list)) => list
                .iter()
                .map(|it| Parameters::new(style.shaped(it)))
                .collect(),
            Ok(content) => vec![Parameters::new(style.shaped(&content))],
            Err(reason) => vec![Parameters::unknown(reason, spec)],
        };
        for mut set in contents {
            set.files.extend(file.map(str::to_owned));
            lay_over(
                &mut set.values,
                &about_path(found, finds_files, spec, style),
            );
            if let Some(values) = spec.get("values") {
                match style.fill(values, &set.values) {
                    Ok(values) => {
                        lay_over(&mut set.values, &style.shaped(&json!({"values": values})))
                    }
                    Err(reason) => set.unknown = Parameters::unknown(reason, spec).unknown,
                }
            }
            sets.push(set);
        }
    }
    Ok(sets)
}

/// In a pattern for files a `*` also matches slashes, as it does in Argo CD by default.
fn globs(entries: &[Value], is_excluded: bool, finds_files: bool) -> Result<GlobSet, String> {
    let mut set = GlobSetBuilder::new();
    for entry in entries
        .iter()
        .filter(|it| (it["exclude"] == true) == is_excluded)
    {
        // An action is left here if it needs a parameter that only Argo CD knows.
        let (mut pattern, _) = with_wildcards(&text(&entry["path"]), "{{", "}}");
        pattern = match finds_files {
            true => path::join("", &pattern).unwrap_or_default(),
            false => pattern.replace("**", "*"),
        };
        let glob = GlobBuilder::new(&pattern)
            .literal_separator(!finds_files)
            .build();
        set.add(glob.map_err(|_| format!("{pattern} is no valid pattern"))?);
    }
    set.build().map_err(|error| error.to_string())
}

/// The parameters that say where a directory or a file is.
fn about_path(found: &str, is_file: bool, spec: &Value, style: &Style<'_>) -> Value {
    let directory = if is_file {
        path::shown(path::parent(found))
    } else {
        found
    };
    let segments = Vec::from_iter(directory.split('/'));
    let mut about = json!({});
    let file = is_file.then(|| ("filename", path::name(found)));
    for (key, name) in [("basename", segments[segments.len() - 1])]
        .into_iter()
        .chain(file)
    {
        about[key] = name.into();
        about[format!("{key}Normalized")] = functions::normalize(name).into();
    }
    let prefix = given(&spec["pathParamPrefix"]);
    if style.is_go {
        lay_over(
            &mut about,
            &json!({"path": directory, "segments": segments}),
        );
        let about = json!({"path": about});
        return prefix.map_or(about.clone(), |prefix| json!({prefix: about}));
    }
    let key = prefix.map_or("path".into(), |prefix| format!("{prefix}.path"));
    let mut flat = style.shaped(&json!({&key: about}));
    for (index, segment) in segments.into_iter().enumerate() {
        flat[format!("{key}[{index}]")] = segment.into();
    }
    flat[key] = directory.into();
    flat
}

/// The revisions of these generators, and of those in them, that are not the default branch.
pub(super) fn pinned_revisions(generators: &Value) -> Vec<String> {
    let of_one = |generator: &Value| {
        let own = Some(text(&generator["git"]["revision"])).filter(|it| !is_default_branch(it));
        let inner = ["matrix", "merge"].map(|it| pinned_revisions(&generator[it]["generators"]));
        own.into_iter().chain(inner.concat())
    };
    items(generators).iter().flat_map(of_one).collect()
}
