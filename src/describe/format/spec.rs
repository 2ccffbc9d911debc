//! A kind as it is written, in a system's folder or in the settings. The keys are public, and
//! the comments on them go into `settings.schema.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::written::{OneOrMore, Scalar, ShortOrLong};
use crate::outcome::forecast::{Certainty, Cover, Effect};

/// A kind whose objects describe pools.
#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map")]
pub struct KindSpec {
    /// Its API group.
    pub group: String,
    /// Its name, such as MachineDeployment.
    pub kind: String,
    /// Its resource name, such as machinedeployments.
    pub plural: String,
    /// Namespaced unless it says Cluster.
    pub scope: Option<ObjectScope>,
    /// The API versions whose paths these are. Another version is not judged.
    pub versions: Vec<String>,
    /// Judge objects of any version by these paths.
    #[serde(default)]
    pub any_version: bool,
    /// Whether approval applies. The default is true.
    pub gated: Option<bool>,
    /// Whether objects get the hash annotation. The default is true.
    pub stamped: Option<bool>,
    /// Whether the members go when the object is deleted. The default is true.
    pub owns_members: Option<bool>,
    /// The path of the runners' pod spec, which gets the settings' defaults.
    pub pod_spec: Option<String>,
    /// The finalizers that the rule finalizer-removed guards.
    #[serde(default)]
    pub finalizers: Vec<FinalizerSpec>,
    /// A condition on the stored object's metadata: a controller owns it, so it has no pools and
    /// is never denied.
    pub managed: Option<ConditionSpec>,
    /// Paths, and the types that they must have. `[]` stands for each item of a list.
    #[serde(default)]
    pub shape: BTreeMap<String, ValueType>,
    /// Prefixes of annotations that can replace members, for an object that cannot be read.
    #[serde(default)]
    pub rolling_annotations: Vec<String>,
    /// Named conditions.
    #[serde(default)]
    pub facts: BTreeMap<String, ConditionSpec>,
    /// Named lists of effects. The first match wins, and no match means no effect.
    #[serde(default)]
    pub effects: BTreeMap<String, Vec<CaseSpec>>,
    /// The sets of members that are replaced together.
    #[serde(default)]
    pub pools: Vec<PoolSpec>,
    /// Built-in kinds only: the pools of each object that a lookup finds for this one.
    #[serde(default)]
    #[cfg_attr(feature = "reference", schemars(skip))]
    pub members: Vec<PoolSpec>,
}

#[derive(Deserialize, PartialEq)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
pub enum ObjectScope {
    Namespaced,
    Cluster,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct FinalizerSpec {
    pub name: String,
    /// Completes "without the finalizer NAME, …".
    pub leak: String,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ValueType {
    Any,
    String,
    Integer,
    Boolean,
    List,
    Map,
    StringList,
    StringMap,
}

/// The name of a fact, or a test.
pub type ConditionSpec = ShortOrLong<String, Box<TestSpec>>;

/// One of all, any, not, changed and ownedBy; or a path with one of is, set, above and
/// versionBelow.
#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    rename_all = "camelCase",
    expecting = "a fact's name or a map"
)]
pub struct TestSpec {
    pub all: Option<Vec<ConditionSpec>>,
    pub any: Option<Vec<ConditionSpec>>,
    pub not: Option<ConditionSpec>,
    /// The write changes one of these paths.
    pub changed: Option<OneOrMore>,
    /// The object's controller is of this API group.
    pub owned_by: Option<String>,
    #[cfg_attr(feature = "reference", schemars(skip))]
    pub code: Option<String>,
    pub path: Option<String>,
    /// Where the path is read. The default is the side that is being described.
    pub of: Option<Subject>,
    /// Steps to take before the test.
    pub form: Option<Vec<FormSpec>>,
    /// The value is one of these.
    pub is: Option<Vec<Scalar>>,
    /// Whether there is a value.
    pub set: Option<bool>,
    /// The value is an integer above this one.
    pub above: Option<i64>,
    /// The value is a version below this one.
    pub version_below: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Old,
    New,
    /// The list item or member that the pool stands for, like a path that starts with a dot.
    Member,
}

/// The name of a form, or one that takes an argument.
pub type FormSpec = ShortOrLong<String, FormWithArgument>;

/// Exactly one of its keys.
#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a form's name or a map")]
pub struct FormWithArgument {
    /// Keeps only these keys of a map.
    pub only: Option<Vec<String>>,
    /// Drops these keys of a map.
    pub without: Option<Vec<String>>,
    /// Any other value is absent.
    pub keep: Option<Vec<Scalar>>,
    /// These values are absent.
    pub drop: Option<Vec<Scalar>>,
    /// Any value becomes this one.
    pub r#as: Option<Scalar>,
    /// Steps for each item of a list.
    pub items: Option<Vec<FormSpec>>,
    /// Steps for each value of a map.
    pub values: Option<Vec<FormSpec>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct CaseSpec {
    pub when: Option<ConditionSpec>,
    pub effect: Effect,
    pub certainty: Option<Certainty>,
    /// A line of help, for inputs that have none of their own.
    pub note: Option<String>,
    /// The case weakens the forecast, and hash and token go by the next one that matches.
    #[serde(default, rename = "forecastOnly")]
    pub forecast_only: bool,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map")]
pub struct PoolSpec {
    /// The name of a single pool.
    pub name: Option<String>,
    /// A list with one pool for each item. A path that starts with a dot is then the item's.
    pub each: Option<String>,
    /// The key of an item's name. The default is name.
    pub name_at: Option<String>,
    /// The pool exists only if this holds.
    pub when: Option<ConditionSpec>,
    /// An item without its own block at the key takes the shared one at the value, whole.
    #[serde(default)]
    pub inherit: BTreeMap<String, String>,
    /// What the members are. The default is nodes.
    pub unit: Option<Unit>,
    /// The size is the largest of these paths and numbers. It is unknown if none is set.
    #[serde(default)]
    pub count: CountsSpec,
    /// Tells when the pool shrinks. Without it, that follows from count.
    pub size: Option<SizeSpec>,
    /// The first match defers the pool's changes.
    #[serde(default)]
    pub holds: Vec<HoldSpec>,
    /// Lines of help for an effect on this pool.
    #[serde(default)]
    pub notes: Vec<NoteSpec>,
    /// The values that matter to the pool.
    pub inputs: Vec<InputSpec>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Nodes,
    Runners,
    Listeners,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a path, a number or a map")]
pub struct CountSpec {
    pub path: Option<String>,
    /// The size if the path is not set.
    pub default: Option<u64>,
    #[cfg_attr(feature = "reference", schemars(skip))]
    pub code: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct HoldSpec {
    pub when: Option<ConditionSpec>,
    /// Completes "deferred …".
    pub text: String,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct NoteSpec {
    pub effect: Effect,
    pub when: Option<ConditionSpec>,
    pub text: String,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map")]
pub struct InputSpec {
    /// One path, or a list that makes one row each. `*` is the top level of a kind without a spec.
    pub path: Option<OneOrMore>,
    /// The path to read if the first has no text.
    pub r#else: Option<String>,
    /// In place of a path: true if this fact holds, else absent.
    pub fact: Option<String>,
    #[cfg_attr(feature = "reference", schemars(skip))]
    pub code: Option<String>,
    /// Its name in hash and token. The default is the path, without a leading dot.
    pub name: Option<String>,
    /// The forecast names the first of these paths that the write changes.
    #[serde(default)]
    pub shown_at: Vec<String>,
    /// If false, the row has no effect and is not hashed.
    pub when: Option<ConditionSpec>,
    /// Steps to the normal form. The default is [pruned], and [] is as written.
    pub form: Option<Vec<FormSpec>>,
    /// replace, in-place, remove, restart, new-only, or the name of a list in effects.
    pub effect: String,
    /// The default is will.
    pub certainty: Option<Certainty>,
    /// Judges by both values: unless-default, turned-on, newly-set or swap-is-likely.
    pub weigh: Option<String>,
    /// The form of a second row, which is only may and is not hashed.
    pub twin: Option<Vec<FormSpec>>,
    /// The default is true for a replace or in-place that is surer than may.
    pub hashed: Option<bool>,
    /// false keeps the row out of approval.
    pub gated: Option<bool>,
    /// The row needs approval only if approval.covers has this word, such as hibernate.
    pub cover: Option<Cover>,
    /// true, or the endings of the paths whose values may be shown. The default is none.
    pub print: Option<ShortOrLong<bool, Vec<String>>>,
    /// A line of help.
    pub note: Option<String>,
    #[cfg_attr(feature = "reference", schemars(skip))]
    pub advise: Option<String>,
    /// now, if the pool's holds do not hold it; or holds of its own, which come before those.
    pub timing: Option<ShortOrLong<Now, Vec<HoldSpec>>>,
    /// 3 for a row that is added once hashes and tokens are stored, so that those stay valid. 2 is
    /// the same, except that the tokens of states always hold the row.
    pub since: Option<u64>,
    /// If false, the row is not forecast. Hash and token are as without this.
    pub forecast_if: Option<ConditionSpec>,
    /// Further steps after form, which only the forecast takes.
    pub forecast_form: Option<Vec<FormSpec>>,
    /// The row stays in hash and token, and leaves the forecast.
    #[serde(default)]
    pub retired: bool,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Now {
    Now,
}

pub type CountsSpec = Vec<ShortOrLong<Scalar, CountSpec>>;

/// Each key is written like count.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "a map")]
pub struct SizeSpec {
    /// The number of members that the controller keeps. If it is set, max and min do not count.
    pub exact: CountsSpec,
    /// The upper bound of an autoscaler.
    pub max: CountsSpec,
    /// Its lower bound.
    pub min: CountsSpec,
    /// How many members there are now.
    pub current: CountsSpec,
}
