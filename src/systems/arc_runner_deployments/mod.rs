//! ARC's `actions.summerwind.dev` API.

mod autoscaler;
mod checks;
mod pools;
mod rendering;
mod selectors;

use crate::finalizers::Finalizer;
use crate::json::Shape;
use crate::lookup::Resource;
use crate::object::{Object, Sections};
use crate::registry::{Kind, System};
use crate::selector;

const API: (&str, &str) = ("actions.summerwind.dev", "v1alpha1");
const TEMPLATE_HASH: &str = "runner-template-hash";

const RUNNER_FINALIZER: Finalizer = Finalizer {
    name: "runner.actions.summerwind.dev",
    leak: "the controller can keep this runner's GitHub client in memory until it restarts",
};

const TEMPLATE: Shape = Shape::Fields(&[
    (
        "metadata",
        Shape::Fields(&[
            ("annotations", Shape::TEXT_MAP),
            ("finalizers", Shape::TEXTS),
            ("labels", Shape::TEXT_MAP),
        ]),
    ),
    ("spec", Shape::MAP),
]);
const POOL_SPEC: Shape = Shape::Fields(&[
    ("replicas", Shape::Int),
    ("selector", selector::SHAPE),
    ("template", TEMPLATE),
]);
const POOL_SECTIONS: Sections = &[("spec", POOL_SPEC), ("status", Shape::Any)];

pub static SYSTEM: System = System {
    id: "arc-runner-deployments",
    title: "ARC runner deployments",
    // The controller's ServiceAccount has no usual name. Its writes are known by their owner.
    controllers: &[],
    lookups: &[Resource::Secrets],
    kinds: &[
        Kind {
            gated: true,
            sections: POOL_SECTIONS,
            mutate: |review| selectors::default(review, selectors::DEPLOYMENT_NAME),
            faults: checks::deployment,
            remark: |review| checks::credentials(review, checks::TEMPLATE_CREDENTIALS),
            pools: Some(pools::deployment),
            ..Kind::new(API, "RunnerDeployment", "runnerdeployments")
        },
        Kind {
            gated: true,
            sections: POOL_SECTIONS,
            is_managed: is_owned_by_arc,
            faults: checks::replica_set,
            remark: checks::replica_set_edit,
            pools: Some(pools::replica_set),
            ..Kind::new(API, "RunnerReplicaSet", "runnerreplicasets")
        },
        Kind {
            gated: true,
            sections: POOL_SECTIONS,
            mutate: |review| selectors::default(review, selectors::SET_NAME),
            faults: checks::runner_set,
            remark: |review| checks::credentials(review, checks::CREDENTIALS),
            pools: Some(pools::runner_set),
            ..Kind::new(API, "RunnerSet", "runnersets")
        },
        Kind {
            sections: &[("spec", Shape::MAP)],
            finalizers: &[RUNNER_FINALIZER],
            is_managed: is_owned_by_arc,
            faults: checks::runner,
            remark: checks::runner_edit,
            ..Kind::new(API, "Runner", "runners")
        },
        Kind {
            sections: &[("spec", autoscaler::SPEC)],
            faults: autoscaler::faults,
            remark: |review| checks::credentials(review, checks::CREDENTIALS),
            ..Kind::new(
                API,
                "HorizontalRunnerAutoscaler",
                "horizontalrunnerautoscalers",
            )
        },
    ],
};

fn is_owned_by_arc(object: &Object<'_>) -> bool {
    object
        .at("metadata.ownerReferences")
        .items()
        .iter()
        .any(|owner| {
            let group = owner.get("apiVersion").text().split('/').next();
            owner.get("controller").is_true() && group == Some(API.0)
        })
}
