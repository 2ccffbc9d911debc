//! The rule registry. `docs/reference/rules.md`, the settings schema and `poolwarden explain` come
//! from it.

use serde::{Serialize, Serializer};

use crate::base::unknown_name::UnknownName;

/// What a rule does when it finds something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Nothing.
    Off,
    /// Changes the object, without a warning.
    Fix,
    /// Admits with a warning.
    Warn,
    /// Refuses the write.
    Deny,
}

impl Action {
    /// The word for it in the settings.
    pub fn as_str(self) -> &'static str {
        match self {
            Action::Off => "off",
            Action::Fix => "fix",
            Action::Warn => "warn",
            Action::Deny => "deny",
        }
    }
}

/// Each rule: its id, its actions with the default first, and its summary.
/// Its explanation is `rules/<id>.md`.
macro_rules! rules {
    ($($variant:ident $id:literal [$default:ident $(, $other:ident)*] $summary:literal,)*) => {
        /// A rule, which settings and messages name by its id.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $summary] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$variant),*];
            const IDS: &[&str] = &[$($id),*];

            /// Its name in settings and messages.
            pub fn id(self) -> &'static str {
                match self { $(Rule::$variant => $id,)* }
            }

            /// What it does unless the settings say otherwise.
            pub fn default_action(self) -> Action {
                match self { $(Rule::$variant => Action::$default,)* }
            }

            /// What it can be set to.
            pub fn actions(self) -> &'static [Action] {
                match self {
                    $(Rule::$variant => &[Action::$default, $(Action::$other,)* Action::Off],)*
                }
            }

            /// What it does, in one sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Rule::$variant => $summary,)* }
            }

            /// What it checks, why, and what to do, in Markdown.
            pub fn explanation(self) -> &'static str {
                match self { $(Rule::$variant => include_str!(concat!("rules/", $id, ".md")),)* }
            }
        }
    };
}

rules! {
    Rollout "rollout" [Warn] "Says which pools an update replaces, updates in place, restarts or does not reach.",
    RolloutHash "rollout-hash" [Fix] "Keeps a hash of each pool's configuration in an annotation.",
    RolloutApproval "rollout-approval" [Deny, Warn] "Asks for an acknowledgement of a large rollout, once `approval` is set.",
    SelectorDefault "selector-default" [Fix, Warn] "Fills in the selector that ARC assumes.",
    SelectorMismatch "selector-mismatch" [Deny, Warn] "Finds a selector that is malformed or misses its own runners.",
    SelectorBroad "selector-broad" [Warn, Deny] "Finds a selector that matches every runner, or that ARC can never settle on.",
    FinalizerMissing "finalizer-missing" [Fix, Warn, Deny] "Adds the finalizers that the scale-set chart's objects need for a clean uninstall.",
    CleanupList "cleanup-list" [Fix, Warn] "Keeps a runner set's list of the objects to release complete.",
    FinalizerRemoved "finalizer-removed" [Warn, Deny] "Says what leaks when a person removes a known finalizer.",
    FinalizerUnowned "finalizer-unowned" [Warn, Deny] "Finds a finalizer that ARC will never remove.",
    CredentialsChanged "credentials-changed" [Warn] "Notices that a tracked Secret changed, and gets the new content delivered.",
    CredentialsInvalid "credentials-invalid" [Deny, Warn] "Finds an edit that breaks a pull Secret or a GitHub Secret in use.",
    NameTooLong "name-too-long" [Deny, Warn] "Finds a name that does not fit the labels that ARC makes from it.",
    ScaleBounds "scale-bounds" [Deny, Warn] "Finds a runner set whose minimum is above its maximum.",
    RunnerTemplate "runner-template" [Deny, Warn] "Finds a template from which no working runner can be made.",
    GithubTarget "github-target" [Deny, Warn] "Finds runners that cannot register with GitHub.",
    AutoscalerConfig "autoscaler-config" [Deny, Warn] "Finds a HorizontalRunnerAutoscaler that can never scale.",
    VersionLabel "version-label" [Deny, Warn] "Finds a runner set that the controller would delete for its version label.",
    InPlaceImmutable "in-place-immutable" [Deny, Warn] "Finds a change that an in-place Gardener pool cannot take.",
    MissingReference "missing-reference" [Warn] "Finds a new reference to a missing or unusable object, and the deletion of one in use.",
    DroppedAnnotation "dropped-annotation" [Warn, Deny] "Finds an update that drops what a controller recorded on the object.",
    ScaleToZero "scale-to-zero" [Warn, Deny] "Finds an update that leaves a pool without a size, or a cluster without nodes that it needs.",
    SuspectConfig "suspect-config" [Warn] "Finds configuration that is accepted but is unlikely to do what was meant.",
    MalformedObject "malformed-object" [Warn] "Says that an object could not be read, and so was not judged.",
    Freeze "freeze" [Deny, Warn] "Holds every change that would need approval, while `freeze` is set.",
    Protected "protected" [Deny, Warn] "Refuses to delete an object that is marked as protected.",
    PoolDefault "pool-default" [Fix, Warn] "Gives a new runner pool the node selector and tolerations of `defaults`.",
    PodRefused "pod-refused" [Warn, Deny] "Finds a runner's pod that the API server would refuse.",
}

impl Rule {
    /// Whether it is among the rules that `gate: true` leaves on. None of them may mutate.
    pub(crate) fn runs_in_gate(self) -> bool {
        matches!(self, Rule::RolloutApproval | Rule::Freeze | Rule::Protected)
    }

    /// The rule with this id.
    pub fn from_id(id: &str) -> Result<Rule, UnknownName> {
        let rule = Rule::ALL.iter().find(|rule| rule.id() == id);
        rule.copied()
            .ok_or_else(|| UnknownName::new("rule", id, Rule::IDS))
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
