//! HyperShift's NodePools and HostedClusters, and what they refer to.

mod checks;
mod cluster;
mod node_pool;
mod platforms;
mod pull_secret;
mod referenced;
mod strategy;

use crate::credentials;
use crate::finalizers::Finalizer;
use crate::json::Shape;
use crate::lookup::Resource;
use crate::registry::{Kind, Members, System};

const API: (&str, &str) = ("hypershift.openshift.io", "v1beta1");
const FINALIZER: &str = "hypershift.openshift.io/finalizer";
const OIDC_LEAK: &str = "a deletion leaves the OIDC documents in their bucket";

const RELEASE: Shape = Shape::Fields(&[("image", Shape::Text)]);
const PLATFORM: Shape = Shape::Fields(&[("type", Shape::Text)]);
const NODE_POOL_SPEC: Shape = Shape::Fields(&[
    ("autoScaling", Shape::Fields(&[("max", Shape::Int)])),
    ("clusterName", Shape::Text),
    ("config", Shape::List(&Shape::REFERENCE)),
    (
        "management",
        Shape::Fields(&[("replace", Shape::MAP), ("upgradeType", Shape::Text)]),
    ),
    ("nodeLabels", Shape::TEXT_MAP),
    ("pausedUntil", Shape::Text),
    ("platform", PLATFORM),
    ("release", RELEASE),
    ("replicas", Shape::Int),
    ("tuningConfig", Shape::List(&Shape::REFERENCE)),
]);
const CLUSTER_SPEC: Shape = Shape::Fields(&[
    ("additionalTrustBundle", Shape::REFERENCE),
    (
        "configuration",
        Shape::Fields(&[("image", Shape::MAP), ("proxy", Shape::MAP)]),
    ),
    ("pausedUntil", Shape::Text),
    ("platform", PLATFORM),
    ("pullSecret", Shape::REFERENCE),
    ("release", RELEASE),
    ("sshKey", Shape::REFERENCE),
]);

pub static SYSTEM: System = System {
    id: "hypershift",
    title: "HyperShift",
    controllers: &["system:serviceaccount:hypershift:operator"],
    lookups: &[
        Resource::Secrets,
        Resource::NodePools,
        Resource::HostedClusters,
    ],
    kinds: &[
        Kind {
            gated: true,
            sections: &[("spec", NODE_POOL_SPEC), ("status", Shape::Any)],
            finalizers: &[Finalizer {
                name: FINALIZER,
                leak: "a deletion leaves the machines, their templates and the token Secrets behind",
            }],
            faults: checks::node_pool,
            remark: checks::node_pool_edit,
            pools: Some(node_pool::describe),
            rolling_annotations: &["hypershift.openshift.io/"],
            ..Kind::new(API, "NodePool", "nodepools")
        },
        Kind {
            gated: true,
            sections: &[("spec", CLUSTER_SPEC)],
            // Not openshift.io/destroy-cluster: a person's CLI removes that one.
            finalizers: &[
                Finalizer {
                    name: FINALIZER,
                    leak: "a deletion leaves the control plane, its etcd and the cloud resources behind",
                },
                Finalizer {
                    name: "hypershift.io/aws-oidc-discovery",
                    leak: OIDC_LEAK,
                },
                Finalizer {
                    name: "hypershift.io/gcp-oidc-discovery",
                    leak: OIDC_LEAK,
                },
                Finalizer {
                    name: "hypershift.openshift.io/dedicated-request-serving-scheduler",
                    leak: "a deletion does not release the cluster's dedicated nodes",
                },
            ],
            mutate: pull_secret::track,
            faults: checks::cluster,
            remark: checks::cluster_edit,
            pools: Some(cluster::describe),
            members: Some(Members {
                resource: Resource::NodePools,
                describe: cluster::describe_members,
            }),
            rolling_annotations: &["hypershift.openshift.io/"],
            ..Kind::new(API, "HostedCluster", "hostedclusters")
        },
        credentials::referenced("Secret", "secrets", referenced::secret_edit),
        credentials::referenced("ConfigMap", "configmaps", referenced::config_map_edit),
    ],
};
