//! Reading other objects from the cluster.

mod cluster;
mod snapshot;

pub(crate) use cluster::{Answer, Cluster, Fetched, Listing};
pub use snapshot::Snapshot;

use crate::UnknownName;

/// Where other objects come from. Answers are JSON, and are not trusted to be well formed.
pub trait Lookups {
    /// One object, fresh from the API server.
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure>;
    /// All objects of a kind in all namespaces, as `{"items": […]}`.
    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure>;
}

/// A kind that the `lookups` setting can allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Resource {
    /// Secrets, which are never listed.
    Secrets,
    /// HyperShift's NodePools.
    NodePools,
    /// HyperShift's HostedClusters.
    HostedClusters,
    /// ARC's AutoscalingRunnerSets.
    AutoscalingRunnerSets,
}

impl Resource {
    /// Every such kind.
    pub const ALL: &[Resource] = &[
        Resource::Secrets,
        Resource::NodePools,
        Resource::HostedClusters,
        Resource::AutoscalingRunnerSets,
    ];

    pub(crate) fn from_plural(word: &str) -> Result<Resource, UnknownName> {
        let found = Self::ALL.iter().find(|resource| resource.plural() == word);
        found.copied().ok_or_else(|| {
            let valid: Vec<_> = Self::ALL.iter().map(|resource| resource.plural()).collect();
            UnknownName::of_value("kind", word, &valid)
        })
    }

    /// Its resource name, which is also its word in the settings.
    pub fn plural(self) -> &'static str {
        match self {
            Resource::Secrets => "secrets",
            Resource::NodePools => "nodepools",
            Resource::HostedClusters => "hostedclusters",
            Resource::AutoscalingRunnerSets => "autoscalingrunnersets",
        }
    }

    /// Its `kind`.
    pub fn kind(self) -> &'static str {
        match self {
            Resource::Secrets => "Secret",
            Resource::NodePools => "NodePool",
            Resource::HostedClusters => "HostedCluster",
            Resource::AutoscalingRunnerSets => "AutoscalingRunnerSet",
        }
    }

    /// Its `apiVersion`.
    pub fn api_version(self) -> &'static str {
        match self {
            Resource::Secrets => "v1",
            Resource::NodePools | Resource::HostedClusters => "hypershift.openshift.io/v1beta1",
            Resource::AutoscalingRunnerSets => "actions.github.com/v1alpha1",
        }
    }

    /// Its API group, empty for the core group.
    pub fn group(self) -> &'static str {
        self.api_version()
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    /// Whether rules get single objects of it, which needs the verb `get`.
    pub fn is_fetched(self) -> bool {
        matches!(self, Resource::Secrets | Resource::HostedClusters)
    }

    /// Whether rules list it, which needs the verbs `list` and `watch`.
    pub fn is_listed(self) -> bool {
        !self.listed_fields().is_empty()
    }

    /// What rules read of a listed object besides its metadata: the list's field masks.
    pub fn listed_fields(self) -> &'static [&'static str] {
        match self {
            Resource::Secrets => &[],
            Resource::NodePools => &[
                "spec.autoScaling",
                "spec.clusterName",
                "spec.config",
                "spec.management",
                "spec.pausedUntil",
                "spec.platform",
                "spec.release",
                "spec.replicas",
                "spec.tuningConfig",
                "status.conditions.status",
                "status.conditions.type",
                "status.nodesInfo",
                "status.replicas",
                "status.version",
            ],
            Resource::HostedClusters => &[
                "spec.additionalTrustBundle",
                "spec.pausedUntil",
                "spec.pullSecret",
                "spec.sshKey",
            ],
            Resource::AutoscalingRunnerSets => &[
                "spec.githubConfigSecret",
                "spec.githubServerTLS",
                "spec.maxRunners",
                "spec.minRunners",
                "spec.proxy.http.credentialSecretRef",
                "spec.proxy.https.credentialSecretRef",
                "spec.vaultConfig.type",
                "status.currentRunners",
            ],
        }
    }
}

/// Why a lookup gave no object. Only `NotFound` means that there is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The object does not exist.
    NotFound,
    /// The cluster does not have this kind.
    NotServed,
    /// RBAC refuses the policy server.
    Forbidden,
    /// The policy's `contextAwareResources` lack this kind.
    NotGranted,
    /// The answer is not the object that was asked for.
    Garbled,
    /// Anything else.
    Other,
}

impl Failure {
    /// Kubewarden's errors are plain text, without a code. That text is never passed on.
    pub fn from_host_error(text: &str) -> Self {
        let says = |words| text.contains(words);
        if says("has not been granted access") {
            Failure::NotGranted
        } else if says("Forbidden") && says("ApiError") {
            Failure::Forbidden
        } else if says("Cannot find ") && says(" named '") {
            Failure::NotFound
        } else if says("Cannot find resource ") || says("error finding resource") {
            Failure::NotServed
        } else {
            Failure::Other
        }
    }

    pub(crate) fn cause(self) -> &'static str {
        match self {
            Failure::NotFound => "it was not found",
            Failure::NotServed => "the cluster does not serve this kind",
            Failure::Forbidden => "RBAC has forbidden it to the policy server",
            Failure::NotGranted => "it is not granted in the policy's contextAwareResources",
            Failure::Garbled => "the reply was garbled",
            Failure::Other => "the lookup failed; see the policy server's log",
        }
    }
}
