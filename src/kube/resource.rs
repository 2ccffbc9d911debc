//! The kinds that lookups can read. Each system's `system.yaml` says which it uses.

use crate::base::unknown_name::UnknownName;

#[derive(PartialEq)]
enum Calls {
    Get,
    List,
    GetAndList,
}

struct Facts {
    word: &'static str,
    api_version: &'static str,
    kind: &'static str,
    calls: Calls,
}

/// Each kind: its word in the settings, its `apiVersion` and `kind`, and how rules read it. The
/// word is the plural, followed by the group in all but the first four.
macro_rules! resources {
    ($($variant:ident $word:literal $api_version:literal $kind:literal $calls:ident $about:literal,)*) => {
        /// A kind that the `lookups` setting can allow.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Resource {
            $(#[doc = $about] $variant,)*
        }

        impl Resource {
            /// Every such kind.
            pub const ALL: &[Resource] = &[$(Resource::$variant),*];

            fn facts(self) -> &'static Facts {
                match self {
                    $(Resource::$variant => &Facts {
                        word: $word,
                        api_version: $api_version,
                        kind: $kind,
                        calls: Calls::$calls,
                    },)*
                }
            }
        }
    };
}

resources! {
    Secrets "secrets" "v1" "Secret" Get "Secrets, which are never listed.",
    NodePools "nodepools" "hypershift.openshift.io/v1beta1" "NodePool" GetAndList "HyperShift's NodePools.",
    HostedClusters "hostedclusters" "hypershift.openshift.io/v1beta1" "HostedCluster" GetAndList "HyperShift's HostedClusters.",
    AutoscalingRunnerSets "autoscalingrunnersets" "actions.github.com/v1alpha1" "AutoscalingRunnerSet" GetAndList "ARC's AutoscalingRunnerSets.",
    KarpenterNodePools "nodepools.karpenter.sh" "karpenter.sh/v1" "NodePool" GetAndList "Karpenter's NodePools.",
    RancherClusters "clusters.provisioning.cattle.io" "provisioning.cattle.io/v1" "Cluster" List "Rancher's provisioning Clusters.",
    CapiClusters "clusters.cluster.x-k8s.io" "cluster.x-k8s.io/v1beta2" "Cluster" List "Cluster API's Clusters.",
    ClusterClasses "clusterclasses.cluster.x-k8s.io" "cluster.x-k8s.io/v1beta2" "ClusterClass" Get "Cluster API's ClusterClasses.",
    MachineDeployments "machinedeployments.cluster.x-k8s.io" "cluster.x-k8s.io/v1beta2" "MachineDeployment" GetAndList "Cluster API's MachineDeployments.",
    MachineSets "machinesets.cluster.x-k8s.io" "cluster.x-k8s.io/v1beta2" "MachineSet" GetAndList "Cluster API's MachineSets.",
    MachinePools "machinepools.cluster.x-k8s.io" "cluster.x-k8s.io/v1beta2" "MachinePool" GetAndList "Cluster API's MachinePools.",
    KubeadmControlPlanes "kubeadmcontrolplanes.controlplane.cluster.x-k8s.io" "controlplane.cluster.x-k8s.io/v1beta2" "KubeadmControlPlane" GetAndList "Cluster API's KubeadmControlPlanes.",
    Ec2NodeClasses "ec2nodeclasses.karpenter.k8s.aws" "karpenter.k8s.aws/v1" "EC2NodeClass" Get "Karpenter's node classes on AWS.",
    AksNodeClasses "aksnodeclasses.karpenter.azure.com" "karpenter.azure.com/v1beta1" "AKSNodeClass" Get "Karpenter's node classes on Azure.",
    RunnerDeployments "runnerdeployments.actions.summerwind.dev" "actions.summerwind.dev/v1alpha1" "RunnerDeployment" List "ARC's RunnerDeployments.",
    RunnerReplicaSets "runnerreplicasets.actions.summerwind.dev" "actions.summerwind.dev/v1alpha1" "RunnerReplicaSet" List "ARC's RunnerReplicaSets.",
    RunnerSets "runnersets.actions.summerwind.dev" "actions.summerwind.dev/v1alpha1" "RunnerSet" List "ARC's RunnerSets.",
    Shoots "shoots.core.gardener.cloud" "core.gardener.cloud/v1beta1" "Shoot" List "Gardener's Shoots.",
}

/// The API group of an `apiVersion`, empty for the core group.
pub fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

impl Resource {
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

    /// The `apiVersion` to ask for where an older installation does not serve the first.
    pub fn older_api_version(self) -> Option<&'static str> {
        match self.api_version() {
            "cluster.x-k8s.io/v1beta2" => Some("cluster.x-k8s.io/v1beta1"),
            "controlplane.cluster.x-k8s.io/v1beta2" => {
                Some("controlplane.cluster.x-k8s.io/v1beta1")
            }
            "karpenter.azure.com/v1beta1" => Some("karpenter.azure.com/v1alpha2"),
            _ => None,
        }
    }

    /// Its API group, empty for the core group.
    pub fn group(self) -> &'static str {
        group_of(self.api_version())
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
