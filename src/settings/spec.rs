//! The settings as they are written. The comments on the keys go into `settings.schema.json`.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::Toleration;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;

use crate::describe::format::spec::KindSpec;
use crate::describe::format::written::{Scalar, ShortOrLong};
use crate::json::typed::on_its_own;
use crate::outcome::forecast::Cover;

/// The settings of the poolwarden policy.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SettingsSpec {
    /// What each rule does about its findings.
    #[serde(deserialize_with = "on_its_own")]
    #[cfg_attr(feature = "reference", schemars(schema_with = "super::schema::rules"))]
    pub rules: BTreeMap<String, Scalar>,
    /// Makes large changes wait for approval. {} turns it on with the defaults.
    #[serde(deserialize_with = "on_its_own")]
    pub approval: Option<ApprovalSpec>,
    /// What the policy may read from the cluster. A declared kind is named as plural.group.
    #[serde(deserialize_with = "on_its_own")]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::lookups")
    )]
    pub lookups: Vec<String>,
    /// Usernames that are never denied. A trailing * matches any rest.
    #[serde(deserialize_with = "on_its_own")]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub exempt_users: Option<Vec<String>>,
    /// Groups whose members are never denied. A trailing * matches any rest.
    #[serde(deserialize_with = "on_its_own")]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub exempt_groups: Option<Vec<String>>,
    /// Denies every change that approval.covers names, whatever its size and its tokens.
    #[serde(deserialize_with = "on_its_own")]
    pub freeze: Option<FreezeSpec>,
    /// Finalizers of your own.
    #[serde(deserialize_with = "on_its_own")]
    pub finalizers: FinalizersSpec,
    /// What a new runner pool's pod template gets where it is silent.
    #[serde(deserialize_with = "on_its_own")]
    pub defaults: DefaultsSpec,
    /// true for the fail-closed policy, which only enforces approval, a freeze and protection,
    /// and never mutates.
    #[serde(deserialize_with = "on_its_own")]
    pub gate: Option<bool>,
    /// Kinds to guard besides the built-in ones, or in their place.
    #[serde(deserialize_with = "on_its_own")]
    pub kinds: Vec<KindSpec>,
    /// The first that matches an object overrides the top level, key by key. Later ones that
    /// match can only add protection.
    #[serde(deserialize_with = "on_its_own")]
    pub scopes: Vec<ScopeSpec>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ApprovalSpec {
    /// A change that affects at least this many runners or nodes needs approval. The default is 10.
    #[cfg_attr(feature = "reference", schemars(range(min = 1)))]
    pub min_affected: Option<i64>,
    /// What needs approval. The default is [rollout, scale-down, hibernate, delete].
    pub covers: Option<Vec<Cover>>,
    /// Only these can add a token.
    pub approvers: Option<IdentitiesSpec>,
    /// true: whoever added a token cannot also use it.
    pub second_person: Option<bool>,
}

/// A trailing * matches any rest.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct IdentitiesSpec {
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub users: Vec<String>,
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub groups: Vec<String>,
}

/// false lifts a freeze within a scope.
pub type FreezeSpec = ShortOrLong<bool, FreezeMessage>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "true, false or a map"
)]
pub struct FreezeMessage {
    /// Shown in each denial: until when, and whom to ask.
    pub message: String,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct FinalizersSpec {
    /// Added to each new object with pools, and guarded.
    pub required: Option<Vec<String>>,
    /// Guarded, and never reported as unowned.
    pub known: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DefaultsSpec {
    /// Labels, each added unless the pod selects by that key.
    pub node_selector: Option<BTreeMap<String, String>>,
    /// Each is added unless the pod has a toleration of that key.
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::tolerations")
    )]
    pub tolerations: Option<Vec<Toleration>>,
}

/// Other settings for some objects. With both namespaces and selector, both must match.
#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ScopeSpec {
    /// Names of namespaces. A trailing * matches any rest.
    #[serde(default)]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub namespaces: Option<Vec<String>>,
    /// Selects by the labels of the stored object.
    #[serde(default)]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::selector")
    )]
    pub selector: Option<LabelSelector>,
    /// Rules that it does not name keep their action from the top level.
    #[serde(default, deserialize_with = "on_its_own")]
    #[cfg_attr(feature = "reference", schemars(schema_with = "super::schema::rules"))]
    pub rules: BTreeMap<String, Scalar>,
    #[serde(default, deserialize_with = "on_its_own")]
    pub approval: Option<ApprovalSpec>,
    #[serde(default, deserialize_with = "on_its_own")]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub exempt_users: Option<Vec<String>>,
    #[serde(default, deserialize_with = "on_its_own")]
    #[cfg_attr(
        feature = "reference",
        schemars(schema_with = "super::schema::patterns")
    )]
    pub exempt_groups: Option<Vec<String>>,
    #[serde(default, deserialize_with = "on_its_own")]
    pub freeze: Option<FreezeSpec>,
    #[serde(default, deserialize_with = "on_its_own")]
    pub finalizers: FinalizersSpec,
    #[serde(default, deserialize_with = "on_its_own")]
    pub defaults: DefaultsSpec,
}
