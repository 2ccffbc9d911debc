//! Values that ARC's chart insists on, and that a repository need not hold.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::values::{first_value, read_value};
use crate::manifest::recognise::{SCALE_SET_CHART, SCALE_SET_VALUES};
use crate::render::job::{Release, given, text};
use crate::repository::kustomization::items;

/// ARC's chart looks its controller up in the cluster, unless this value names it.
pub const CONTROLLER: &str = "controllerServiceAccount";

/// The keys under which ARC's chart gets its values. An empty one stands for the top.
pub fn known_homes(release: &Release, chart: &Path) -> BTreeSet<String> {
    let description = read_value(&chart.join("Chart.yaml"));
    let is_arc = |name: &str| name.starts_with(SCALE_SET_CHART) && !name.contains("-controller");
    let dependencies = items(&description["dependencies"]).iter();
    let homes = dependencies
        .filter(|it| is_arc(&text(&it["name"])))
        .map(|it| given(&it["alias"]).map_or(text(&it["name"]), str::to_owned));
    let name = given(&description["name"]).unwrap_or(&release.chart.name);
    homes.chain(is_arc(name).then(String::new)).collect()
}

pub fn likely_homes(release: &Release, chart: &Path) -> BTreeSet<String> {
    let mut homes = BTreeSet::from([String::new(), SCALE_SET_CHART.into()]);
    for layer in layers(release, chart) {
        let sections = layer.as_object().into_iter().flatten();
        let likely =
            sections.filter(|(_, it)| SCALE_SET_VALUES.iter().any(|key| it.get(key).is_some()));
        homes.extend(likely.map(|(key, _)| key.clone()));
    }
    homes
}

/// The last layer of values. It holds only what the repository leaves out or blank, as a copy of
/// the chart's own values does when a pipeline passes the credentials.
pub fn stand_ins(release: &Release, chart: &Path, homes: BTreeSet<String>) -> Value {
    let mut wanted: Vec<(&[&str], Value)> = vec![
        (&[CONTROLLER, "name"], json!("arc-gha-rs-controller")),
        (&[CONTROLLER, "namespace"], json!("arc-systems")),
    ];
    if release.lacks_values {
        wanted.push((&["githubConfigUrl"], json!("https://github.com/unknown")));
        wanted.push((&["githubConfigSecret"], json!({"github_token": "unknown"})));
    }
    // Most charts are not ARC's, and their values need not be read.
    let layers = LazyCell::new(|| layers(release, chart));
    let mut all = Map::new();
    for home in homes {
        let mut values = Map::new();
        for (keys, value) in &wanted {
            let is_missing = layers.iter().all(|layer| {
                let own = if home.is_empty() {
                    layer
                } else {
                    &layer[&home]
                };
                is_blank(keys.iter().fold(own, |it, key| &it[key]))
            });
            if is_missing {
                let top = values.entry(keys[0]).or_insert(Value::Null);
                *keys[1..].iter().fold(top, |it, key| &mut it[key]) = value.clone();
            }
        }
        match home.is_empty() {
            true => all.extend(values),
            false => drop(all.insert(home, values.into())),
        }
    }
    all.into()
}

/// The chart's own values, and those of the release.
fn layers(release: &Release, chart: &Path) -> Vec<Value> {
    let mut layers = vec![read_value(&chart.join("values.yaml"))];
    layers.extend((release.values.iter()).map(|it| first_value(it.text.as_bytes())));
    layers
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.values().all(is_blank),
        _ => text(value).is_empty(),
    }
}
