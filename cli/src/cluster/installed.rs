//! The poolwarden policies that a cluster or a dump has.

use serde_json::Value;

use super::error::ClusterError;
use super::objects::{Objects, Read, Selection};
use crate::admission::policies::{KUBEWARDEN, POLICY_KINDS, is_poolwardens};
use crate::manifest::source::Source;

/// What the cluster shows of its policies.
pub(crate) struct Installed {
    /// `None` if there is no policy of poolwarden's.
    pub policies: Option<Source>,
    /// Why namespaced policies are left out. Few users may list them, and few clusters have any.
    pub without_namespaced: Option<ClusterError>,
}

impl Installed {
    pub fn read(objects: &dyn Objects) -> Read<Self> {
        let [cluster_wide, namespaced] = POLICY_KINDS;
        let mut found = policies(objects, cluster_wide)?;
        let mut without_namespaced = None;
        match policies(objects, namespaced) {
            Ok(more) => found.extend(more),
            Err(error @ ClusterError::Forbidden(_)) => without_namespaced = Some(error),
            Err(error) => return Err(error),
        }
        let source = || Source::of_objects("the cluster's policies", &found);
        Ok(Self {
            policies: (!found.is_empty()).then(source).transpose()?,
            without_namespaced,
        })
    }
}

fn policies(objects: &dyn Objects, kind: &str) -> Read<Vec<Value>> {
    let mut found = Vec::new();
    objects.list(Selection::of(KUBEWARDEN, kind, &["v1"]), &mut |policy| {
        found.extend(is_poolwardens(&policy).then_some(policy));
    })?;
    Ok(found)
}
