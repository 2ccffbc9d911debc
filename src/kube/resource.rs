//! The kinds that lookups can read. Each system's `system.yaml` says which it uses.

use crate::base::unknown_name::UnknownName;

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
    /// Karpenter's NodePools.
    KarpenterNodePools,
    /// Rancher's provisioning Clusters.
    RancherClusters,
    /// Cluster API's Clusters.
    CapiClusters,
    /// Cluster API's ClusterClasses, which are never listed.
    ClusterClasses,
}

#[derive(PartialEq)]
enum Calls {
    Get,
    List,
    GetAndList,
}

struct Facts {
    /// In the settings: the plural, followed by the group where that is not one of the first four.
    word: &'static str,
    api_version: &'static str,
    kind: &'static str,
    calls: Calls,
}

impl Resource {
    /// Every such kind.
    pub const ALL: &[Resource] = &[
        Resource::Secrets,
        Resource::NodePools,
        Resource::HostedClusters,
        Resource::AutoscalingRunnerSets,
        Resource::KarpenterNodePools,
        Resource::RancherClusters,
        Resource::CapiClusters,
        Resource::ClusterClasses,
    ];

    fn facts(self) -> Facts {
        const HYPERSHIFT: &str = "hypershift.openshift.io/v1beta1";
        let (word, api_version, kind, calls) = match self {
            Resource::Secrets => ("secrets", "v1", "Secret", Calls::Get),
            Resource::NodePools => ("nodepools", HYPERSHIFT, "NodePool", Calls::List),
            Resource::HostedClusters => (
                "hostedclusters",
                HYPERSHIFT,
                "HostedCluster",
                Calls::GetAndList,
            ),
            Resource::AutoscalingRunnerSets => (
                "autoscalingrunnersets",
                "actions.github.com/v1alpha1",
                "AutoscalingRunnerSet",
                Calls::List,
            ),
            Resource::KarpenterNodePools => (
                "nodepools.karpenter.sh",
                "karpenter.sh/v1",
                "NodePool",
                Calls::List,
            ),
            Resource::RancherClusters => (
                "clusters.provisioning.cattle.io",
                "provisioning.cattle.io/v1",
                "Cluster",
                Calls::List,
            ),
            Resource::CapiClusters => (
                "clusters.cluster.x-k8s.io",
                "cluster.x-k8s.io/v1beta2",
                "Cluster",
                Calls::List,
            ),
            Resource::ClusterClasses => (
                "clusterclasses.cluster.x-k8s.io",
                "cluster.x-k8s.io/v1beta2",
                "ClusterClass",
                Calls::Get,
            ),
        };
        Facts {
            word,
            api_version,
            kind,
            calls,
        }
    }

    pub(crate) fn from_word(word: &str) -> Result<Resource, UnknownName> {
        let found = Self::ALL.iter().find(|resource| resource.word() == word);
        found.copied().ok_or_else(|| {
            let valid: Vec<_> = Self::ALL.iter().map(|resource| resource.word()).collect();
            UnknownName::of_value("kind", word, &valid)
        })
    }

    /// Its word in the `lookups` setting.
    pub fn word(self) -> &'static str {
        self.facts().word
    }

    /// Its resource name.
    pub fn plural(self) -> &'static str {
        self.word().split('.').next().unwrap_or_default()
    }

    /// Its `kind`.
    pub fn kind(self) -> &'static str {
        self.facts().kind
    }

    /// Its `apiVersion`.
    pub fn api_version(self) -> &'static str {
        self.facts().api_version
    }

    /// Its API group, empty for the core group.
    pub fn group(self) -> &'static str {
        self.api_version()
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    /// Whether rules get single objects of it, which needs the verb `get`.
    pub fn is_fetched(self) -> bool {
        self.facts().calls != Calls::List
    }

    /// Whether rules list it, which needs the verbs `list` and `watch`.
    pub fn is_listed(self) -> bool {
        self.facts().calls != Calls::Get
    }
}
