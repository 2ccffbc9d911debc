//! The kinds that the settings declare.

use crate::base::held::List;
use crate::base::limits;
use crate::base::problem::Problem;
use crate::describe::format::compile::{Origin, compile};
use crate::describe::format::model::Description;
use crate::describe::format::spec::KindSpec;
use crate::json::path::item_path;
use crate::json::shape::{Shape, field};
use crate::json::{Json, typed};
use crate::kube::request::GroupKind;

/// With `only`, no other kind is read.
pub fn read(
    list: &Json<'_>,
    only: Option<GroupKind<'_>>,
    problems: &mut Vec<Problem>,
) -> Vec<Description> {
    if list.items().len() > limits::DECLARED_KINDS {
        let rest = format!("is past the limit of {} entries", limits::DECLARED_KINDS);
        problems.push(Problem::at("kinds", rest));
        return Vec::new();
    }
    let mut kinds: Vec<Description> = Vec::new();
    for (position, json) in list.items().iter().enumerate() {
        let name = GroupKind {
            group: json.get("group").text(),
            kind: json.get("kind").text(),
        };
        if only.is_some_and(|only| only != name) {
            continue;
        }
        let at = item_path("kinds", position);
        let is_repeated = kinds.iter().any(|known| known.group_kind() == name);
        match compiled(json, &at) {
            Ok(_) if is_repeated => {
                problems.push(Problem::at(&at, "declares a group and kind a second time"))
            }
            Ok(kind) => kinds.push(kind),
            Err(found) => {
                problems.extend(found);
                kinds.extend((name.group.contains('.') && !is_repeated).then(|| stand_in(json)));
            }
        }
    }
    kinds
}

pub fn lookup_word(plural: &str, group: &str) -> String {
    format!("{plural}.{group}")
}

/// The words of `lookups` that name one of these kinds.
pub fn among_lookups(list: &Json<'_>, lookups: &[String]) -> Vec<String> {
    let word = |kind: &Json<'_>| lookup_word(kind.get("plural").text(), kind.get("group").text());
    let words = list.items().iter().take(limits::DECLARED_KINDS).map(word);
    words.filter(|word| lookups.contains(word)).collect()
}

fn compiled(json: &Json<'_>, at: &str) -> Result<Description, Vec<Problem>> {
    let mut problems = Vec::new();
    match typed::read::<KindSpec>(json, at, &mut problems) {
        Some(spec) if problems.is_empty() => Ok(compile(&spec, Origin::Declared, at)?.0),
        _ => Err(problems),
    }
}

/// Takes the place of an invalid kind while the policy runs on invalid settings. It is described
/// for no version, so its objects count as unreadable, and a change of their spec needs approval.
fn stand_in(json: &Json<'_>) -> Description {
    let [group, kind, plural, scope] =
        ["group", "kind", "plural", "scope"].map(|key| json.get(key).text());
    undescribed_kind(group, kind, plural, scope == "Cluster")
}

/// A kind of which only the names are known.
pub fn undescribed_kind(
    group: &str,
    kind: &str,
    plural: &str,
    is_cluster_scoped: bool,
) -> Description {
    Description {
        group: group.into(),
        kind: kind.into(),
        plural: plural.into(),
        versions: List::default(),
        is_for_any_version: false,
        is_cluster_scoped,
        is_gated: true,
        is_stamped: false,
        owns_members: true,
        pod_spec: None,
        finalizers: List::default(),
        managed: None,
        sections: vec![field("spec", Shape::Any)].into(),
        reads_top_level: false,
        rolling_annotations: List::default(),
        rolling_metadata: List::default(),
        facts: List::default(),
        readings: List::default(),
        pools: List::default(),
        members: List::default(),
    }
}
