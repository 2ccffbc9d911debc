//! Whether a NodePool and its node class fit together, seen from either of them.

use super::image_family::platform;
use super::requirements::{REQUIREMENTS, TEMPLATE_LABELS, allowed_by};
use crate::base::text::quoted_list;
use crate::checks::context::{Context, Listing};
use crate::checks::mistakes::{only_new, writes_any};
use crate::checks::{DeletionEffects, references};
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

pub const CLASS_REFERENCE: &str = "spec.template.spec.nodeClassRef";
const CLASS_NAME: &str = "spec.template.spec.nodeClassRef.name";
const CLASSES: [Resource; 2] = [Resource::Ec2NodeClasses, Resource::AksNodeClasses];

fn refers_to(pool: &Object<'_>, group: &str, kind: &str) -> bool {
    let reference = pool.at(CLASS_REFERENCE);
    reference.get("group").text() == group && reference.get("kind").text() == kind
}

/// The NodePools that name the class under review.
pub fn pools(context: Context<'_>) -> Listing<'_> {
    let (class, name) = (context.kind.description, context.write.new.name());
    let query = context.neighbours().having(CLASS_NAME, name);
    let mut listing = context.list(Resource::KarpenterNodePools, &query, Rule::Rollout)?;
    if let Ok(pools) = &mut listing {
        // Another provider's class can have the same name.
        pools.retain(|pool| refers_to(pool, &class.group, &class.kind));
    }
    Some(listing)
}

/// A reference that has only the group or only the kind of a known class.
pub fn misspelt_kind(pool: &Object<'_>) -> Vec<Note> {
    let [group, kind] = ["group", "kind"].map(|key| pool.at(CLASS_REFERENCE).get(key).text());
    let is_near = |class: &&Resource| {
        (class.group() == group || class.kind().eq_ignore_ascii_case(kind))
            && !refers_to(pool, class.group(), class.kind())
    };
    let note = |class: &Resource| {
        let (group, kind) = (class.group(), class.kind());
        let text = format!(
            "names a kind that does not exist, so Karpenter ignores this pool; create the pool with the group {group} and the kind {kind}"
        );
        Note::at(ConfigCheck::ReferenceKind, CLASS_REFERENCE, &text)
    };
    CLASSES.iter().find(is_near).map(note).into_iter().collect()
}

/// Checks the class of the NodePool under review, if the write changes what the pool asks of it.
pub fn check_from_pool(context: Context<'_>) -> Vec<Note> {
    let (write, pool) = (context.write, context.write.new);
    let is_named = |class: &&Resource| refers_to(pool, class.group(), class.kind());
    let Some(&resource) = CLASSES.iter().find(is_named) else {
        return Vec::new();
    };
    let mut notes = Vec::from_iter(references::check(context, resource, CLASS_NAME, |class| {
        let text = "is being deleted, so the pool launches nothing; name another class";
        class.is_terminating().then_some(text)
    }));
    let name = pool.at(CLASS_NAME).text();
    if context.policy.runs(ConfigCheck::Platform)
        && writes_any(write, &[CLASS_NAME, REQUIREMENTS, TEMPLATE_LABELS])
        && let Some(Ok(class)) = context.cluster.get(resource, pool, name)
    {
        let quoted = quoted_list(&[name]);
        for (label, value) in platform(&class) {
            notes.extend(only_new(write, &|side| {
                let text = format!("rules out {value}, and the class {quoted} offers nothing else, so the pool launches nothing; correct {label}, or the class's images");
                let is_unfit = side.at(CLASS_NAME).text() == name && !allowed_by(side)(label, value);
                Vec::from_iter(is_unfit.then(|| Note::at(ConfigCheck::Platform, REQUIREMENTS, &text)))
            }));
        }
    }
    notes
}

/// Checks the pools of the class under review, if the write changes the platform that it offers.
pub fn check_from_class(context: Context<'_>) -> Option<Note> {
    if !context.policy.runs(ConfigCheck::Platform) {
        return None;
    }
    let earlier = context.write.old.map(platform).unwrap_or_default();
    let mut offered = platform(context.write.new);
    offered.retain(|it| !earlier.contains(it));
    offered.into_iter().find_map(|(label, value)| {
        let pools = match pools(context)? {
            Ok(pools) => pools,
            // On an update, the forecast has already said that the list is missing.
            Err(incomplete) => return context.write.old.is_none().then_some(incomplete),
        };
        let unfit = pools.iter().filter(|pool| !allowed_by(pool)(label, value));
        let names: Vec<_> = unfit.map(Object::name).collect();
        let message = format!(
            "this class offers only {value}, so a NodePool whose {label} rules that out launches nothing: {}; choose images that fit (the family Custom counts as linux)",
            quoted_list(&names)
        );
        (!names.is_empty()).then(|| Note::new(ConfigCheck::Platform, "spec", message))
    })
}

pub fn of_deletion(context: Context<'_>) -> DeletionEffects {
    references::still_in_use(
        pools(context),
        Resource::KarpenterNodePools,
        &|_| true,
        "no node is removed, but those pools can launch and replace none, and the class stays Terminating while a node uses it; move the pools to another class first",
    )
}
