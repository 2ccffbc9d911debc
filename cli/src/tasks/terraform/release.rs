//! What the Helm provider installs for the attributes of a `helm_release`.

use std::path::Path;

use serde_json::Value;

use crate::render::job::{Chart, Location, Release, Values, given, text};
use crate::repository::kustomization::items;

/// The attributes that decide what a release renders, with the version first.
pub const INPUTS: [&str; 9] = [
    "version",
    "name",
    "namespace",
    "chart",
    "repository",
    "values",
    "set",
    "set_list",
    "set_sensitive",
];

/// A local chart is sought from `directory`, and then from the current one.
pub fn release(attributes: &Value, directory: &Path) -> Release {
    let parameter = |entry: &Value| {
        let option = match entry["type"].as_str() {
            Some("string") => "--set-string",
            Some("literal") => "--set-literal",
            _ => "--set",
        };
        let value = match &entry["value"] {
            Value::Array(list) => {
                format!("{{{}}}", Vec::from_iter(list.iter().map(text)).join(","))
            }
            Value::Null => "null".into(),
            value => text(value),
        };
        format!("{option}={}={value}", text(&entry["name"]))
    };
    let layer = |values: &Value| Values {
        text: text(values),
        file: None,
    };
    let sets = ["set", "set_list", "set_sensitive"]
        .iter()
        .flat_map(|key| items(&attributes[key]));
    Release {
        name: text(&attributes["name"]),
        namespace: given(&attributes["namespace"]).map(str::to_owned),
        chart: chart(attributes, directory),
        values: items(&attributes["values"]).iter().map(layer).collect(),
        parameters: sets.map(parameter).collect(),
        lacks_values: !attributes["set_wo_revision"].is_null(),
        ..Release::default()
    }
}

fn chart(attributes: &Value, directory: &Path) -> Chart {
    let [repository, name, version] =
        ["repository", "chart", "version"].map(|key| text(&attributes[key]));
    let path = Path::new(&repository).join(&name);
    let location = if name.contains("://") {
        Location::Remote {
            url: name.clone(),
            is_plain_http: false,
        }
    } else if repository.contains("://") {
        return Chart::in_repository(&repository, &name, &version, false);
    } else if let Some(found) = [directory.join(&path), path]
        .iter()
        .find(|it| !name.is_empty() && it.exists())
    {
        Location::Local(found.display().to_string())
    } else {
        Location::Unknown(format!(
            "there is no chart at {name}; run poolwarden in the root module's directory, or give --chart"
        ))
    };
    Chart {
        location,
        ..Chart::unknown(&name, &version, String::new())
    }
}
