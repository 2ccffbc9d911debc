//! Two runner sets that would share one scale set at GitHub.

use super::faults::URL;
use crate::base::text::quoted_list;
use crate::checks::context::Context;
use crate::kube::lookups::Query;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

const SCALE_SET_NAME: &str = "spec.runnerScaleSetName";

fn scale_set_name<'o>(set: &'o Object<'_>) -> &'o str {
    match set.at(SCALE_SET_NAME).text() {
        "" => set.name(),
        name => name,
    }
}

/// The controller adopts the scale set that has the same place, runner group and name.
fn share_a_scale_set(one: &Object<'_>, other: &Object<'_>) -> bool {
    let identity = |set: &Object<'_>| {
        let group = match set.at("spec.runnerGroup").text() {
            "" => "default",
            group => group,
        };
        let place = set.at(URL).text().trim_end_matches('/');
        [place, group].map(str::to_ascii_lowercase)
    };
    scale_set_name(one) == scale_set_name(other) && identity(one) == identity(other)
}

pub fn shared_scale_set(context: Context<'_>) -> Option<Note> {
    let (set, resource) = (context.write.new, Resource::AutoscalingRunnerSets);
    let is_unchanged = |old| share_a_scale_set(old, set);
    if !context.cluster.allows(resource) || context.write.old.is_some_and(is_unchanged) {
        return None;
    }
    // GitHub knows nothing of namespaces, so all of them are searched.
    let query = Query::default().mentioning(scale_set_name(set));
    let sets = match context.list(resource, &query, ConfigCheck::SharedScaleSet)? {
        Ok(sets) => sets,
        Err(incomplete) => return Some(incomplete),
    };
    let other = sets.iter().find(|other| {
        (other.namespace(), other.name()) != (set.namespace(), set.name())
            && share_a_scale_set(set, other)
    })?;
    let other = quoted_list(&[&[other.namespace(), "/", other.name()].concat()]);
    let text = format!(
        "names the same scale set at GitHub as {other}, so one listener fails, and deleting either set deregisters both; choose another name or runnerGroup"
    );
    Some(Note::at(ConfigCheck::SharedScaleSet, SCALE_SET_NAME, &text))
}
