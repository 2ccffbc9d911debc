//! The checks of the rule `suspect-config`, each of which the settings can silence on its own.

use super::rules::Rule;
use crate::base::unknown_name::UnknownName;

/// Each check: the part of its id after the rule's, and what it finds.
macro_rules! config_checks {
    ($($variant:ident $name:literal $summary:literal,)*) => {
        /// One check of [`Rule::SuspectConfig`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ConfigCheck {
            $(#[doc = $summary] $variant,)*
        }

        impl ConfigCheck {
            /// Every check.
            pub const ALL: &[ConfigCheck] = &[$(ConfigCheck::$variant),*];
            const NAMES: &[&str] = &[$($name),*];

            /// What it finds, in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(ConfigCheck::$variant => $summary,)* }
            }
        }
    };
}

// The names are public, so none is ever renamed or removed. The order is that of the manual.
config_checks! {
    // Several systems.
    ReferenceKind "reference-kind" "A reference to the wrong kind: no template where one is cloned, a template where none is, a misspelt node class, or an autoscaler's target.",
    Platform "platform" "A pool that needs an operating system or architecture which its node class, role or distribution cannot give.",
    KubeletLabel "kubelet-label" "A node label with which the kubelet refuses to start.",
    ReplicaBounds "replica-bounds" "An autoscaler's bounds that contradict each other or the pool's size.",
    Downgrade "downgrade" "A move to a lower minor version.",
    SkippedMinor "skipped-minor" "A control plane's upgrade that skips a minor version.",
    VersionSkew "version-skew" "Workers that are ahead of their control plane, or too far behind it.",
    FixedSetting "fixed-setting" "An edit of a running cluster's distribution, network plugin, address ranges or domain.",

    // Both of ARC's APIs.
    ContainerImage "container-image" "A container without an image.",
    PodNames "pod-names" "A container's name that is missing or used twice.",
    RunnerCommand "runner-command" "GitHub's runner image without a command.",
    JobPodName "job-pod-name" "A name so long that, in kubernetes mode, all job pods get the same one.",

    // ARC's runner scale sets.
    GithubUrl "github-url" "A `githubConfigUrl` without a scheme, or with `.git`.",
    VaultConfig "vault-config" "Half a vault configuration.",
    RestartPolicy "restart-policy" "Runners that restart with a spent registration.",
    AccountName "account-name" "A service account's name of over 63 characters.",
    ListenerOs "listener-os" "A listener's node selector that drops the default operating system.",
    MetadataBlock "metadata-block" "A metadata block without annotations, on which ARC 0.14.2 panics.",
    ArgoLabel "argo-label" "Argo CD's instance label, which ARC copies to its own objects.",
    MovedSet "moved-set" "A new `githubConfigUrl` on a registered set.",
    SecondListener "second-listener" "An edit that leaves the old listener running beside the new one, from ARC 0.13.1 to 0.14.",
    ScaleSetLabels "scale-set-labels" "An edit of `runnerScaleSetLabels`, which GitHub never gets.",
    SharedScaleSet "shared-scale-set" "Two runner sets with the same name, runner group and URL at GitHub.",

    // ARC's runner deployments.
    TemplateName "template-name" "A fixed name in the runners' template.",
    RunnerSetName "runner-set-name" "A RunnerSet's name of 47 to 63 characters.",
    SidecarVolume "sidecar-volume" "A Docker sidecar whose volume is turned off.",
    HashSelector "hash-selector" "A selector on the value of the template's hash.",
    MetricPair "metric-pair" "Two metrics that ARC cannot combine.",
    StuckAtZero "stuck-at-zero" "An autoscaler that can never leave zero runners.",
    ScaleTriggers "scale-triggers" "Triggers that ARC ignores, or counts twice.",

    // Gardener.
    HiddenKubelet "hidden-kubelet" "A Shoot-level kubelet edit that a pool's own block hides.",
    ImpliedOperation "implied-operation" "A rotation beside one that covers it, which would need two approvals.",

    // HyperShift.
    PausedUntil "paused-until" "A `pausedUntil` that cannot be read.",
    RollingUpdate "rolling-update" "The strategy `RollingUpdate` without its block.",
    NoPullSecret "no-pull-secret" "A HostedCluster without a pull Secret.",
    PullSecretCopy "pull-secret-copy" "A new pull Secret with the old one's content.",
    OldRelease "old-release" "A release older than 4.14.",
    VmPatch "vm-patch" "A KubeVirt VM patch that is no JSON list.",

    // Cluster API.
    ReplicasDropped "replicas-dropped" "An update that leaves `replicas` out, so that it falls to 1.",
    TopologyRolloutAfter "topology-rollout-after" "A `spec.topology.rolloutAfter`, which does nothing.",
    OwnedObject "owned-object" "A person's edit of an object that a topology or a MachineDeployment writes.",

    // Karpenter.
    EmptyBudgets "empty-budgets" "A new empty list of disruption budgets or of their reasons, which limits nothing.",
    BudgetSchedule "budget-schedule" "A disruption budget's schedule that cannot be read.",
    BudgetGap "budget-gap" "Disruption budgets that leave drift without a limit, or that limit a reason only during a window.",
    BudgetWindow "budget-window" "A scheduled budget that a smaller standing one always overrules, or that stays active for longer than it seems.",
    UnpacedExpiry "unpaced-expiry" "A chosen `expireAfter` beside a budget of 0, which does not hold expiry.",
    NodeLimit "node-limit" "A NodePool's limit that leaves no room to launch or replace a node.",
    RequirementKey "requirement-key" "A well-known label in the wrong domain.",
    RequirementValue "requirement-value" "A requirement with an unknown value, or one that no node can meet.",
    UserData "user-data" "User data that the image family cannot read.",
    ImageName "image-name" "An AMI's name that belongs to another family, or that fits every Kubernetes version.",
    UnusedDisk "unused-disk" "A size or `rootVolume` on a disk that the image family does not use for pods.",
    RepeatedTaint "repeated-taint" "One key and effect twice among a NodePool's taints.",
    LatestImage "latest-image" "An EC2NodeClass's move from a pinned image to `@latest`.",

    // Rancher.
    NoRole "no-role" "A machine pool without a role, or a new Cluster without a pool for each role.",
    NoVersion "no-version" "A provisioned Cluster without a Kubernetes version.",
    DroppedSetting "dropped-setting" "A setting that Rancher leaves out of the machines' configuration.",
    EtcdQuorum "etcd-quorum" "An update that removes half or more of the etcd machines.",
    StuckDrain "stuck-drain" "A drain that waits for the pods of DaemonSets.",
    ZeroConcurrency "zero-concurrency" "An upgrade concurrency that becomes 0, which means all at once.",
}

const PREFIX: &str = "suspect-config/";

impl ConfigCheck {
    /// Its name in settings and messages, such as `suspect-config/restart-policy`.
    pub fn id(self) -> String {
        [PREFIX, Self::NAMES.get(self as usize).unwrap_or(&"")].concat()
    }

    /// The check with this id. `None` if the id is not of the form `suspect-config/…`.
    pub fn from_id(id: &str) -> Option<Result<ConfigCheck, UnknownName>> {
        let name = id.strip_prefix(PREFIX)?;
        let mut named = Self::ALL.iter().zip(Self::NAMES);
        let found = named.find_map(|(check, known)| (*known == name).then_some(*check));
        Some(found.ok_or_else(|| UnknownName::new("check of suspect-config", name, Self::NAMES)))
    }
}

/// What a note is said under: a rule or, for `suspect-config`, one of its checks.
#[derive(Clone, Copy, PartialEq)]
pub struct Topic {
    pub rule: Rule,
    pub check: Option<ConfigCheck>,
}

impl From<Rule> for Topic {
    fn from(rule: Rule) -> Self {
        Topic { rule, check: None }
    }
}

impl From<ConfigCheck> for Topic {
    fn from(check: ConfigCheck) -> Self {
        Topic {
            rule: Rule::SuspectConfig,
            check: Some(check),
        }
    }
}
