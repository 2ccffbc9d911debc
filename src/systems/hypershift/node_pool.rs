//! What a NodePool's own fields do to its nodes.

use super::platforms;
use super::strategy::{self, Class, Strategy, tag_version};
use crate::engine::{Certainty, Effect, Input, Pool};
use crate::json::Json;
use crate::object::{Object, Write};

pub const CANONICAL_IMAGES: &str =
    r#"metadata.annotations["hypershift.openshift.io/canonical-data-plane-images"]"#;
const HAPROXY_IMAGE: &str = r#"metadata.annotations["hypershift.openshift.io/haproxy-image"]"#;

/// The input at a path, which may name an annotation.
pub fn field<'a>(object: &Object<'a>, path: &'static str) -> Input<'a> {
    let key = path
        .strip_prefix("metadata.annotations[\"")
        .and_then(|rest| rest.strip_suffix("\"]"));
    Input::new(
        path,
        key.map_or_else(|| object.at(path), |key| object.annotation(key)),
    )
}

pub fn only_true<'a>(value: &Json<'a>) -> Json<'a> {
    value.when(value.is_true() || value.text() == "true")
}

pub fn describe<'a>(object: &Object<'a>, write: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let strategy = Strategy::of(object);
    let config = |certainty, path| strategy.feeds(Class::Config, certainty, field(object, path));
    let joining = |path| {
        let input = field(object, path).causes(Effect::NewOnly, Certainty::Will);
        input.note("labels and taints are set only when a node joins; set them on the running nodes yourself")
    };
    let mut inputs = vec![
        config(Certainty::Will, "spec.release.image").weighed(other_release).printable(),
        config(Certainty::Will, "spec.config").normalised(|list| list.sorted_by_name()).weighed(other_documents),
        (config(Certainty::May, "spec.tuningConfig").normalised(|list| list.sorted_by_name()))
            .note("tuning rolls the pool if it yields a machine config: a PerformanceProfile or kernel arguments do, sysctls alone do not"),
        config(Certainty::Will, "spec.osImageStream.name").weighed(platforms::unless_default).printable(),
        config(Certainty::Likely, HAPROXY_IMAGE).normalised(|image| Json::from(image.text().trim().to_owned()).pruned()).printable(),
        config(Certainty::May, CANONICAL_IMAGES).normalised(only_true),
        // Leaving UPI hands the machines to HyperShift, with whatever changed meanwhile.
        config(Certainty::May, "spec.platform.ibmcloud.providerType")
            .normalised(|provider| provider.when(provider.text() == "UPI")),
        joining("spec.nodeLabels").normalised(|labels| labels.unless_empty()),
        joining("spec.taints"),
    ];
    platforms::add_inputs(object, write, &mut inputs);
    let mut pool = strategy::pool("nodes", object, write.old, inputs);
    if strategy == Strategy::Unmanaged {
        pool = pool.note(
            Effect::NewOnly,
            "HyperShift manages no machines on this platform; replace the nodes yourself",
        );
    }
    vec![pool]
}

/// HyperShift hashes the release's version, which two spellings of an image can share.
fn other_release(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let differs = tag_version(old)
        .zip(tag_version(new))
        .is_some_and(|(old, new)| old != new);
    Some(if differs {
        Certainty::Will
    } else {
        Certainty::Likely
    })
}

/// It hashes the documents, so a ConfigMap that takes another's place could be its copy.
fn other_documents(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let is_swap = old.items().len() == new.items().len();
    Some(if is_swap {
        Certainty::Likely
    } else {
        Certainty::Will
    })
}
