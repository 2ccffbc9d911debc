//! ARC's `actions.github.com` API, and the objects that its chart makes.

mod chart;
mod checks;
mod cleanup;
mod pools;
mod rotation;

use crate::credentials::referenced;
use crate::finalizers::{self, Finalizer};
use crate::json::Shape;
use crate::lookup::Resource;
use crate::registry::{Kind, System};
use crate::review::Review;

const RBAC: (&str, &str) = ("rbac.authorization.k8s.io", "v1");
const VERSION_LABEL: &str = "app.kubernetes.io/version";

const SET_FINALIZER: Finalizer = Finalizer {
    name: "autoscalingrunnerset.actions.github.com/finalizer",
    leak: "a deletion leaves the listener and the GitHub registration behind, and the chart's objects stay Terminating",
};
const CLEANUP_PROTECTION: Finalizer = Finalizer {
    name: "actions.github.com/cleanup-protection",
    leak: "an uninstall can remove this object while the controller still needs it, and the runner set then hangs",
};

const CONTAINER: Shape = Shape::Fields(&[("image", Shape::Text), ("name", Shape::Text)]);
const POD: Shape = Shape::Fields(&[
    (
        "metadata",
        Shape::Fields(&[("annotations", Shape::TEXT_MAP)]),
    ),
    (
        "spec",
        Shape::Fields(&[("containers", Shape::List(&CONTAINER))]),
    ),
]);
const SPEC: Shape = Shape::Fields(&[
    ("githubConfigSecret", Shape::Text),
    ("githubConfigUrl", Shape::Text),
    ("listenerTemplate", POD),
    ("maxRunners", Shape::Int),
    ("minRunners", Shape::Int),
    ("template", POD),
]);

pub static SYSTEM: System = System {
    id: "arc-scale-sets",
    title: "ARC runner scale sets",
    // The controller's name is up to whoever installs it, so nothing depends on it.
    controllers: &[],
    lookups: &[Resource::Secrets, Resource::AutoscalingRunnerSets],
    kinds: &[
        Kind {
            gated: true,
            sections: &[("spec", SPEC), ("status", Shape::Any)],
            finalizers: &[SET_FINALIZER],
            must_be_created: chart::made_set,
            mutate: mutate_set,
            faults: checks::faults,
            remark: checks::edit,
            pools: Some(pools::describe),
            ..Kind::new(
                ("actions.github.com", "v1alpha1"),
                "AutoscalingRunnerSet",
                "autoscalingrunnersets",
            )
        },
        chart_object(("", "v1"), "Secret", "secrets"),
        chart_object(("", "v1"), "ServiceAccount", "serviceaccounts"),
        chart_object(RBAC, "Role", "roles"),
        chart_object(RBAC, "RoleBinding", "rolebindings"),
        referenced("Secret", "secrets", rotation::secret_edit),
        referenced("ConfigMap", "configmaps", rotation::certificate_edit),
    ],
};

const fn chart_object(
    api: (&'static str, &'static str),
    kind: &'static str,
    plural: &'static str,
) -> Kind {
    Kind {
        labels: &[chart::PART_OF],
        finalizers: &[CLEANUP_PROTECTION],
        mutate: |review| {
            if chart::made_object(review.request.at("kind.kind").text(), &review.new) {
                finalizers::require(review, &CLEANUP_PROTECTION);
            }
        },
        ..Kind::new(api, kind, plural)
    }
}

fn mutate_set(review: &mut Review<'_, '_>) {
    if review.old.is_none() && chart::made_set(&review.new) {
        finalizers::require(review, &SET_FINALIZER);
    }
    cleanup::complete(review);
    rotation::track(review);
}
