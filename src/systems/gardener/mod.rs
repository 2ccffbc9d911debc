//! Gardener's Shoots, and the Workers that gardenlet makes from them.

mod in_place;
mod inputs;
mod operations;
mod provider;
mod recipe;
mod shoot;
mod timing;
mod worker;

use crate::finalizers::Finalizer;
use crate::json::Shape;
use crate::registry::{Kind, System};

const KUBELET: Shape = Shape::Fields(&[
    ("cpuManagerPolicy", Shape::Text),
    ("evictionHard", Shape::TEXT_MAP),
    ("kubeReserved", Shape::MAP),
]);
const KUBERNETES: Shape = Shape::Fields(&[("kubelet", KUBELET), ("version", Shape::Text)]);
const IMAGE: Shape = Shape::Fields(&[("name", Shape::Text), ("version", Shape::Text)]);
const VOLUME: Shape = Shape::Fields(&[("size", Shape::Text), ("type", Shape::Text)]);
const SWITCH: Shape = Shape::Fields(&[("enabled", Shape::Flag)]);

const SHOOT_POOL: Shape = Shape::Fields(&[
    ("cri", Shape::REFERENCE),
    ("dataVolumes", Shape::List(&VOLUME)),
    ("kubernetes", KUBERNETES),
    (
        "machine",
        Shape::Fields(&[("image", IMAGE), ("type", Shape::Text)]),
    ),
    ("maximum", Shape::Int),
    ("updateStrategy", Shape::Text),
    ("volume", VOLUME),
    ("zones", Shape::TEXTS),
]);
const SHOOT_SPEC: Shape = Shape::Fields(&[
    ("hibernation", SWITCH),
    (
        "kubernetes",
        Shape::Fields(&[
            ("kubelet", Shape::Inherited(&KUBELET)),
            ("kubeProxy", SWITCH),
            ("version", Shape::Inherited(&Shape::Text)),
        ]),
    ),
    (
        "provider",
        Shape::Fields(&[("workers", Shape::Pools(&SHOOT_POOL))]),
    ),
    (
        "systemComponents",
        Shape::Fields(&[("nodeLocalDNS", SWITCH)]),
    ),
]);
const WORKER_POOL: Shape = Shape::Fields(&[
    ("dataVolumes", Shape::List(&VOLUME)),
    ("kubeletConfig", KUBELET),
    ("kubernetesVersion", Shape::Text),
    ("machineImage", IMAGE),
    ("machineType", Shape::Text),
    ("maximum", Shape::Int),
    ("nodeAgentSecretName", Shape::Text),
    ("updateStrategy", Shape::Text),
    ("volume", VOLUME),
]);

const CONTROLLERS: &[&str] = &[
    "gardener.cloud:system:seed:*",
    "gardener.cloud:system:shoot:*",
    "system:serviceaccount:garden:gardenlet",
    "system:serviceaccount:garden:gardener-controller-manager",
    "system:serviceaccount:kube-system:gardener-controller-manager",
];

pub static SHOOTS: System = System {
    id: "gardener-shoots",
    title: "Gardener Shoots (garden cluster)",
    controllers: CONTROLLERS,
    lookups: &[],
    kinds: &[Kind {
        gated: true,
        sections: &[("spec", SHOOT_SPEC), ("status", Shape::Any)],
        finalizers: &[
            Finalizer {
                name: "gardener",
                leak: "a deletion leaves the control plane, the machines and the infrastructure behind",
            },
            Finalizer {
                name: "gardener.cloud/reference-protection",
                leak: "the Secrets and ConfigMaps that this Shoot refers to can keep their finalizer for ever",
            },
        ],
        remark: shoot::remark,
        pools: Some(shoot::describe),
        rolling_annotations: &[operations::NOW, operations::AT_MAINTENANCE],
        ..Kind::new(("core.gardener.cloud", "v1beta1"), "Shoot", "shoots")
    }],
};

/// Not gated: gardenlet writes Workers, and a denial would stall its reconcile.
pub static WORKERS: System = System {
    id: "gardener-workers",
    title: "Gardener Workers (seed cluster)",
    controllers: CONTROLLERS,
    lookups: &[],
    kinds: &[Kind {
        sections: &[(
            "spec",
            Shape::Fields(&[("pools", Shape::Pools(&WORKER_POOL))]),
        )],
        finalizers: &[Finalizer {
            name: "extensions.gardener.cloud/worker",
            leak: "a deletion leaves the MachineDeployments and their machines behind",
        }],
        remark: worker::remark,
        pools: Some(worker::describe),
        ..Kind::new(
            ("extensions.gardener.cloud", "v1alpha1"),
            "Worker",
            "workers",
        )
    }],
};
