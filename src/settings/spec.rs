//! The settings as they are written. The comments on the keys go into `settings.schema.json`.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;

use crate::describe::format::spec::KindSpec;
use crate::describe::format::written::Scalar;
use crate::json::typed::on_its_own;

/// The settings of the poolwarden policy.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SettingsSpec {
    /// What each rule does about its findings.
    #[serde(deserialize_with = "on_its_own")]
    #[cfg_attr(feature = "reference", schemars(schema_with = "super::schema::rules"))]
    pub rules: BTreeMap<String, Scalar>,
    /// Unset, forecasts only warn.
    #[serde(deserialize_with = "on_its_own")]
    #[cfg_attr(feature = "reference", schemars(extend("required" = ["minAffected"])))]
    pub approval: Option<ApprovalSpec>,
    /// What the policy may read from the cluster.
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
    pub exempt_users: Vec<String>,
    /// true for the fail-closed policy, which only asks for approval and never mutates.
    #[serde(deserialize_with = "on_its_own")]
    pub gate: Option<bool>,
    /// Kinds to guard besides the built-in ones, or in their place.
    #[serde(deserialize_with = "on_its_own")]
    pub kinds: Vec<KindSpec>,
    /// The first that matches an object overrides the top level, key by key.
    #[serde(deserialize_with = "on_its_own")]
    pub scopes: Vec<ScopeSpec>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ApprovalSpec {
    /// An update that replaces, updates in place or removes at least this many runners or nodes
    /// needs approval.
    #[cfg_attr(feature = "reference", schemars(range(min = 1)))]
    pub min_affected: Option<i64>,
}

/// Other settings for some objects. With both namespaces and selector, both must match.
#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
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
}
