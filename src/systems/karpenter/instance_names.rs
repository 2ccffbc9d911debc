//! What the name of an EC2 instance type says about its other labels.

use super::requirements::{REQUIREMENTS, allowed_by};
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

const FAMILY: &str = "karpenter.k8s.aws/instance-family";
const TYPE: &str = "node.kubernetes.io/instance-type";

/// The labels of a type such as `m7g.large`, or of a family such as `m7g`. `None` for a name that
/// is built in another way, such as `u-6tb1`, `mac2` or another cloud's.
fn labels_of(name: &str) -> Option<[(&'static str, &str); 4]> {
    let family = name.split('.').next()?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (category, rest) = family.split_at_checked(family.find(is_digit)?)?;
    let attributes = rest.trim_start_matches(is_digit);
    let generation = rest.strip_suffix(attributes)?;
    let is_regular = category != "mac" && !family.trim_end_matches("-flex").contains(['-', '_']);
    let is_arm = attributes.starts_with('g') || family == "a1";
    is_regular.then_some([
        (FAMILY, family),
        ("karpenter.k8s.aws/instance-category", category),
        ("karpenter.k8s.aws/instance-generation", generation),
        ("kubernetes.io/arch", if is_arm { "arm64" } else { "amd64" }),
    ])
}

/// A list of types or families of which the pool's other requirements leave none.
pub fn all_ruled_out(pool: &Object<'_>) -> Vec<Note> {
    let allows = allowed_by(pool);
    let obstacle = |name: &Json<'_>| {
        let labels = labels_of(name.text())?;
        let refused = labels.iter().find(|(key, value)| !allows(key, value));
        refused.map(|(key, _)| *key)
    };
    let note = |entry: &Json<'_>| {
        let (key, names) = (entry.get("key").text(), entry.get("values").items());
        let is_of_aws = key == FAMILY || (key == TYPE && names.first()?.text().contains('.'));
        if !is_of_aws || entry.get("operator").text() != "In" {
            return None;
        }
        let obstacles: Option<Vec<_>> = names.iter().map(obstacle).collect();
        let other = obstacles?.into_iter().find(|other| *other != key)?;
        let text = format!(
            "allows no instance, because each value of {key} fails another entry, such as {other}; remove one of the two"
        );
        Some(Note::at(ConfigCheck::RequirementValue, REQUIREMENTS, &text))
    };
    Vec::from_iter(pool.at(REQUIREMENTS).items().iter().find_map(note))
}
