//! A values file that no release names: one for ARC's chart, or one for the chart that `--chart`
//! gives.

use super::Form;
use super::engine::{Job, Scope, Task};
use super::flux::Variables;
use crate::manifest::recognise::{self, NO_CHART, SCALE_SET_CHART};
use crate::render::job::{Chart, Values};

pub(super) struct ValuesFile;

impl Form for ValuesFile {
    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let options = scope.options;
        let given = scope.given_values(file);
        // The file of `--values` is no change if both revisions get the same text.
        if given.is_some_and(|it| it.fixed_text.is_some()) {
            return Some(Vec::new());
        }
        let only_chart = (options.charts.keys().next()).filter(|_| options.charts.len() == 1);
        let is_asked_for =
            only_chart.is_some() && (given.is_some() || options.selection.names(file));
        let text = (!scope.is_prose(file)).then(|| scope.tree().text(file).ok())??;
        let source = scope.tree().parse(file, text.as_bytes()).ok()?;
        let root = source.stream.roots().next()?;
        if !source.is_other_data() || !(is_asked_for || recognise::is_scale_set_values(root)) {
            return None;
        }
        let name = only_chart.map_or(SCALE_SET_CHART, |name| name);
        let chart = Chart::unknown(name, "", NO_CHART.into());
        let values = Values {
            text: Variables::only(options.variables).substitute(&text).text,
            file: Some(file.into()),
        };
        let task = scope.unnamed_release(file, chart, Some(values));
        Some(vec![release_of(file, task, scope)])
    }
}

/// The root for a release that only its values file describes.
pub(super) fn release_of(file: &str, task: Task, scope: &Scope<'_>) -> Job {
    Job {
        what: "values file".into(),
        own_file: Some(file.into()),
        ..scope.root(file, "values", file, task)
    }
}
