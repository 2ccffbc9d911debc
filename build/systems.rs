//! Reads each `system.yaml` with its kinds, and writes the expression behind `SYSTEMS`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::describe::format::compile::{FunctionNames, Origin, Role, compile};
use crate::describe::format::spec::KindSpec;
use crate::emit::{Emit, joined};
use crate::json::{self, Plan};
use crate::kube::resource::Resource;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct SystemSpec {
    id: String,
    title: String,
    #[serde(default)]
    controllers: Vec<String>,
    #[serde(default)]
    controller_accounts: Vec<String>,
    #[serde(default)]
    lookups: Vec<String>,
    /// For each of `lookups` that is listed, the field masks.
    #[serde(default)]
    listed_fields: BTreeMap<String, Vec<String>>,
    kinds: Vec<KindEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct KindEntry {
    /// The kind's file, without `.yaml`.
    file: String,
    /// The name of a static in the system's `mod.rs`, if the kind has checks.
    checks: Option<String>,
    /// If any, only objects with one of these labels are judged. Null stands for any value.
    #[serde(default)]
    labels: BTreeMap<String, Option<String>>,
    #[serde(default)]
    needs_lookups: bool,
    /// Whether a cluster can have the system without this kind.
    #[serde(default)]
    optional: bool,
}

pub fn source(root: &Path) -> Result<String, String> {
    let entries = root.read_dir().map_err(|error| error.to_string())?;
    let mut folders: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    let mut systems = Vec::new();
    for folder in &folders {
        for spec in read_yaml::<Vec<SystemSpec>>(&folder.join("system.yaml"))? {
            systems.push(system(folder, &spec)?);
        }
    }
    Ok(format!("&[{}]", systems.join(",\n")))
}

fn read_yaml<T: serde::de::DeserializeOwned>(file: &Path) -> Result<T, String> {
    let in_file = |error: &dyn std::error::Error| format!("{}: {error}", file.display());
    let text = fs::read_to_string(file).map_err(|error| in_file(&error))?;
    serde_yaml::from_str(&text).map_err(|error| in_file(&error))
}

fn system(folder: &Path, spec: &SystemSpec) -> Result<String, String> {
    let resource = |word: &String| match Resource::from_word(word) {
        Ok(resource) => Ok(format!("Resource::{resource:?}")),
        Err(unknown) => Err(format!("{}/system.yaml: {unknown}", folder.display())),
    };
    let lookups = spec.lookups.iter().map(resource);
    let masks = spec.listed_fields.iter();
    let masks = masks.map(|(word, fields)| Ok(format!("({}, &{fields:?})", resource(word)?)));
    let kinds = spec.kinds.iter().map(|entry| kind(folder, entry));
    Ok(format!(
        "&System {{ id: {:?}, title: {:?}, controllers: &{:?}, controller_accounts: &{:?}, lookups: &[{}], listed_fields: &[{}], kinds: &[{}] }}",
        spec.id,
        spec.title,
        spec.controllers,
        spec.controller_accounts,
        lookups.collect::<Result<Vec<_>, String>>()?.join(", "),
        masks.collect::<Result<Vec<_>, String>>()?.join(", "),
        kinds.collect::<Result<Vec<_>, String>>()?.join(",\n"),
    ))
}

fn kind(folder: &Path, entry: &KindEntry) -> Result<String, String> {
    let file = folder.join(format!("{}.yaml", entry.file));
    let text = read_yaml::<serde_json::Value>(&file)?.to_string();
    let tree = json::parse(&text, Plan::Tree).map_err(|error| error.to_string())?;
    let mut problems = Vec::new();
    let spec = json::typed::read::<KindSpec>(&tree, "", &mut problems);
    let compiled = match spec {
        Some(spec) if problems.is_empty() => compile(&spec, Origin::BuiltIn, ""),
        _ => Err(problems),
    };
    let (description, functions) = compiled.map_err(|problems| {
        let messages = problems.into_iter().map(|problem| problem.message);
        format!("{}: {}", file.display(), joined(messages))
    })?;

    let module = format!(
        "crate::systems::{}",
        folder.file_name().unwrap_or_default().display()
    );
    let checks = entry.checks.as_ref();
    let labels = entry.labels.iter();
    Ok(format!(
        "Kind {{ group: {:?}, version: {:?}, kind: {:?}, plural: {:?}, gated: {}, needs_lookups: {}, is_optional: {}, labels: &[{}], checks: &{}, functions: &{}, description: &{} }}",
        description.group,
        description.versions[0],
        description.kind,
        description.plural,
        description.is_gated,
        entry.needs_lookups,
        entry.optional,
        joined(labels.map(|(key, value)| format!("Label {{ key: {key:?}, value: {value:?} }}"))),
        checks.map_or("Checks::NONE".to_owned(), |name| format!(
            "{module}::{name}"
        )),
        function_table(&module, &functions),
        description.emit(),
    ))
}

fn function_table(module: &str, functions: &FunctionNames) -> String {
    let fields = [
        ("forms", Role::Form),
        ("values", Role::Value),
        ("conditions", Role::Condition),
        ("counts", Role::Count),
        ("weighers", Role::Weigher),
        ("advisers", Role::Adviser),
    ];
    let fields = fields.map(|(field, role)| {
        let names = functions.get(&role).into_iter().flatten();
        let paths = names.map(|name| format!("{module}::functions::{}", name.replace('-', "_")));
        format!("{field}: &[{}]", joined(paths))
    });
    format!("Functions {{ {} }}", joined(fields))
}
