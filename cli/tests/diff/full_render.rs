//! Deploys a whole repository in the plainest way, as a yardstick for `diff`. It takes no short cut
//! and shares no code with `diff`. It knows only the keys that the layouts use.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Repo;

/// Every object that a cluster gets from `root`, or `None` if a deployer would fail.
pub fn deploy(repo: &Repo, root: &str) -> Option<Vec<Value>> {
    let mut objects = directory(repo, root)?;
    let mut next = 0;
    while let Some(object) = objects.get(next) {
        let api = text(&object["apiVersion"]).split('/').next()?;
        let made = match (api, text(&object["kind"])) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => {
                kustomization(repo, object, &objects)?
            }
            ("helm.toolkit.fluxcd.io", "HelmRelease") => helm_release(repo, object, &objects)?,
            ("argoproj.io", "Application") => application(repo, object)?,
            ("argoproj.io", "ApplicationSet") => application_set(repo, object)?,
            _ => Vec::new(),
        };
        objects.extend(made);
        next += 1;
    }
    Some(objects)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn documents(text: &str) -> Option<Vec<Value>> {
    let stream = poolwarden_cli::yaml::read(text.as_bytes()).ok()?;
    let values = stream.roots().map(|root| root.to_value());
    Some(values.filter(Value::is_object).collect())
}

fn run(repo: &Repo, tool: &str, arguments: &[&str]) -> Option<Vec<Value>> {
    let run = repo.output(repo.command(tool).args(arguments));
    documents(&run.stdout).filter(|_| run.status == 0)
}

fn entries(directory: &Path) -> Option<Vec<String>> {
    let entries = fs::read_dir(directory).ok()?;
    let mut names = Vec::from_iter(entries.flat_map(|it| it.unwrap().file_name().into_string()));
    names.sort();
    Some(names)
}

fn directory(repo: &Repo, path: &str) -> Option<Vec<Value>> {
    let names = entries(&repo.path(path)).filter(|_| !path.is_empty())?;
    if names.iter().any(|name| name == "kustomization.yaml") {
        return run(repo, "kustomize", &["build", path]);
    }
    let files = names.iter().filter(|name| name.ends_with(".yaml"));
    let objects = files.map(|name| documents(&repo.read(&format!("{path}/{name}"))));
    Some(objects.collect::<Option<Vec<_>>>()?.concat())
}

/// Replaces each `open`, name and `close` by that name's value.
fn fill(value: &Value, [open, close]: [&str; 2], variables: &Value) -> Option<Value> {
    let mut written = value.to_string();
    for (name, value) in variables.as_object()? {
        written = written.replace(&format!("{open}{name}{close}"), text(value));
    }
    serde_json::from_str(&written).ok()
}

fn data<'o>(reference: &Value, objects: &'o [Value]) -> Option<&'o Value> {
    let mut maps = objects.iter().filter(|it| it["kind"] == reference["kind"]);
    Some(&maps.find(|it| it["metadata"]["name"] == reference["name"])?["data"])
}

fn kustomization(repo: &Repo, object: &Value, objects: &[Value]) -> Option<Vec<Value>> {
    let spec = &object["spec"];
    let mut made = json!(directory(repo, text(&spec["path"]))?);
    for reference in list(&spec["postBuild"]["substituteFrom"]) {
        made = fill(&made, ["${", "}"], data(reference, objects)?)?;
    }
    Some(list(&made).to_vec())
}

fn helm(repo: &Repo, name: &Value, chart: &str, layers: Vec<String>) -> Option<Vec<Value>> {
    let mut arguments = vec![
        "template".to_owned(),
        text(name).into(),
        repo.path(chart).display().to_string(),
    ];
    for (index, layer) in layers.iter().enumerate() {
        repo.write(&format!("../layer-{index}"), layer);
        arguments.push(format!("--values=../layer-{index}"));
    }
    run(
        repo,
        "helm",
        &Vec::from_iter(arguments.iter().map(String::as_str)),
    )
}

fn helm_release(repo: &Repo, object: &Value, objects: &[Value]) -> Option<Vec<Value>> {
    let spec = &object["spec"];
    let mut layers = Vec::new();
    for reference in list(&spec["valuesFrom"]) {
        layers.push(data(reference, objects)?["values.yaml"].as_str()?.into());
    }
    layers.push(spec["values"].to_string());
    let chart = text(&spec["chart"]["spec"]["chart"]);
    helm(repo, &object["metadata"]["name"], chart, layers)
}

fn application(repo: &Repo, object: &Value) -> Option<Vec<Value>> {
    let source = &object["spec"]["source"];
    let path = text(&source["path"]);
    if !repo.path(path).join("Chart.yaml").exists() {
        return directory(repo, path).filter(|_| source["helm"].is_null());
    }
    let files = list(&source["helm"]["valueFiles"]).iter();
    let layers = files.map(|file| fs::read_to_string(repo.path(path).join(text(file))).ok());
    helm(
        repo,
        &object["metadata"]["name"],
        path,
        layers.collect::<Option<_>>()?,
    )
}

fn application_set(repo: &Repo, object: &Value) -> Option<Vec<Value>> {
    let mut template = object["spec"]["template"].as_object()?.clone();
    template.insert("apiVersion".into(), "argoproj.io/v1alpha1".into());
    template.insert("kind".into(), "Application".into());
    let (template, mut sets) = (template.into(), Vec::new());
    for generator in list(&object["spec"]["generators"]) {
        sets.extend(list(&generator["list"]["elements"]).iter().cloned());
        for entry in list(&generator["git"]["directories"]) {
            let parent = repo.path(text(&entry["path"]).strip_suffix("/*")?);
            let names = entries(&parent).unwrap_or_default().into_iter();
            // Git has no empty directories.
            let names =
                names.filter(|it| entries(&parent.join(it)).is_some_and(|it| !it.is_empty()));
            sets.extend(names.map(|name| json!({"path.basename": name})));
        }
    }
    sets.iter()
        .map(|set| fill(&template, ["{{", "}}"], set))
        .collect()
}
