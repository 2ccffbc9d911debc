//! Which edits of a chart can change a pool under values that were not tried.

use serde_json::Value;

use super::{both_versions, is_template, top_keys, values_used_in};
use crate::forms::engine::{Evidence, Job, Scope};
use crate::render::Output;
use crate::repository::files::is_data_file;
use crate::repository::path;

/// The edited files of a chart whose effect on pools its render may not show, each with what it
/// is. `job` is of the revision in `scope`. The pools are those that the other revision and this
/// one gave.
pub(crate) fn edits_left_open(
    job: &Job,
    output: &Output,
    [other_pools, pools]: [Vec<&Value>; 2],
    scope: &Scope<'_>,
) -> Vec<(&'static str, String)> {
    let (options, tree) = (scope.options, scope.tree());
    let has_given_values = !options.values.is_empty() || !options.parameters.is_empty();
    if (has_given_values && !pools.is_empty()) || scope.evidence(job) != Evidence::Pools {
        return Vec::new();
    }
    let templates = Vec::from_iter(job.inputs.iter().filter(|it| may_shape_pools(it, scope)));
    // Helm names each template that gave any output.
    let is_off = |file: &&String| {
        let name = file.rsplit("templates/").next().unwrap_or_default();
        !is_helper(file)
            && scope.names_pools(file)
            && !output.text.contains(&format!("templates/{name}\n"))
    };
    let has_hidden_pools = pools.is_empty() || templates.iter().any(is_off);
    let is_shown = other_pools != pools && !has_hidden_pools;
    let text = String::from_iter(templates.iter().flat_map(|file| tree.text(file)));
    let used = values_used_in(templates.iter().copied(), scope);
    let chart = job.local_chart().unwrap_or_default();
    let description = tree.value(&path::child(chart, "Chart.yaml"));
    let dependencies = description.unwrap_or_default()["dependencies"].to_string();
    let is_used = |key: &String| {
        let is_passed_on = key == "global"
            || dependencies.contains(key)
            || tree.is_chart(&path::child(chart, &format!("charts/{key}")));
        is_passed_on || used.contains(key) || used.contains("")
    };
    let is_used_of_description = |key: &String| match &**key {
        "version" => has_hidden_pools && text.contains(".Chart.Version"),
        "appVersion" => has_hidden_pools && text.contains(".Chart.AppVersion"),
        key => key == "dependencies",
    };
    let what_is_open = |file: &String| {
        if is_template(file) {
            let scopes = [*scope, scope.other()];
            return (scopes.iter().any(|it| may_shape_pools(file, it))).then_some("template");
        } else if is_shown || scope.is_prose(file) {
            return None;
        }
        let [old, new] = both_versions(file, scope);
        let mut changed = (top_keys(&old).chain(top_keys(&new))).filter(|it| old[it] != new[it]);
        if path::name(file) == "Chart.yaml" {
            changed.any(is_used_of_description).then_some("chart")
        } else if is_data_file(file) && changed.any(is_used) {
            Some("values file")
        } else {
            let is_read = path::name(file) != "values.yaml" && text.contains(".Files");
            (is_read || path::has_extension(file, &["tgz", "lock"])).then_some("file")
        }
    };
    // A file that was deleted is among the inputs of only one revision.
    let mut inputs = job.task.inputs(scope.other().revision);
    inputs.extend(job.inputs.iter().cloned());
    let edited = inputs.intersection(&scope.repository.changed);
    (edited.filter_map(|file| Some((what_is_open(file)?, file.clone())))).collect()
}

fn is_helper(file: &str) -> bool {
    path::name(file).starts_with('_')
}

/// A template that spells out no kind takes its objects from helpers, files or values.
fn may_shape_pools(file: &str, scope: &Scope<'_>) -> bool {
    let spells_out_kind = |text: String| {
        let mut kinds = text.lines().filter_map(|line| line.strip_prefix("kind:"));
        kinds.any(|kind| !kind.contains("{{"))
    };
    is_template(file)
        && scope.tree().has(file)
        && !scope.is_prose(file)
        && (is_helper(file)
            || scope.names_pools(file)
            || !scope.tree().text(file).is_ok_and(spells_out_kind))
}
