//! The pools of one object at rest.

use std::fmt;

use crate::base::text::without_controls;
use crate::describe::pool::Pool;
use crate::json::shape::ShapeError;
use crate::json::{self, Plan};
use crate::kube::object::{Object, WriteSides};
use crate::kube::request::GroupKind;
use crate::review::catalog;
use crate::rollout::stored::hash::pool_hashes;
use crate::settings::Settings;

/// One pool of an object.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolInfo {
    /// Its name in the forecast and in the hash annotation.
    pub name: String,
    /// What its members are: `nodes`, `runners` or `listeners`.
    pub unit: &'static str,
    /// The best upper bound on its members, if the object gives one.
    pub count: Option<u64>,
    /// What holds its changes. It completes "deferred …".
    pub hold: Option<String>,
    /// Its 16 hex digits in the hash annotation. Empty if the pools are past the limit for a hash.
    pub hash: String,
}

/// Why the pools of an object cannot be told. It never quotes a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnreadableObject(String);

/// The pools of an object, given as JSON with its `apiVersion` and `kind`. An object of an
/// unknown kind has none, and neither has one that a controller manages.
///
/// ```
/// let object = r#"{
///     "apiVersion": "actions.summerwind.dev/v1alpha1", "kind": "RunnerDeployment",
///     "metadata": {"name": "ci"}, "spec": {"replicas": 4}
/// }"#;
/// let pools = poolwarden::pools(object, &poolwarden::Settings::default())?;
/// assert_eq!((pools[0].name.as_str(), pools[0].count), ("runners", Some(4)));
/// # Ok::<(), poolwarden::UnreadableObject>(())
/// ```
pub fn pools(object: &str, settings: &Settings) -> Result<Vec<PoolInfo>, UnreadableObject> {
    let json = json::parse(object, Plan::Object);
    let json = json.map_err(|error| UnreadableObject(format!("the object is {error}")))?;
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| json.get(key).opened());
    let (group, version) = api_version
        .text()
        .split_once('/')
        .unwrap_or(("", api_version.text()));
    let name = GroupKind {
        group,
        kind: kind.text(),
    };
    let Some(kind) =
        catalog::named(settings, name).find(|kind| !kind.description().pools.is_empty())
    else {
        return Ok(Vec::new());
    };
    let (kind, mut object) = (kind.described, Object::new(&json, ""));
    if kind.is_managed(&object) {
        return Ok(Vec::new());
    }
    let read = kind
        .check_version(version)
        .and_then(|()| kind.read(&mut object, None));
    read.map_err(|ShapeError { path, problem }| {
        UnreadableObject(without_controls(format!("{path} {problem}")))
    })?;
    // Conditions that read the stored side must find it, so this is a write that changes nothing.
    let write = WriteSides {
        old: Some(&object),
        new: &object,
    };
    let pools = kind.pools(&object, write);
    let hashes = pool_hashes(&pools).unwrap_or_default();
    let info = |pool: &Pool<'_>| PoolInfo::new(pool, hashes.get(&*pool.name));
    Ok(pools.iter().map(info).collect())
}

impl PoolInfo {
    fn new(pool: &Pool<'_>, hash: Option<&String>) -> Self {
        PoolInfo {
            name: pool.name.clone(),
            unit: pool.rules.unit.plural(),
            count: pool.count,
            hold: pool.held.map(ToString::to_string),
            hash: hash.cloned().unwrap_or_default(),
        }
    }
}

impl fmt::Display for UnreadableObject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UnreadableObject {}
