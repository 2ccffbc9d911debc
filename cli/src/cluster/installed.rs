//! The poolwarden policies that a cluster has.

use serde_json::Value;

use super::{Cluster, ClusterError, Selection};
use crate::admission::policies::{KUBEWARDEN, POLICY_KINDS, is_poolwardens};
use crate::manifest::source::Source;

/// What the cluster shows of its policies.
pub(crate) struct Installed {
    /// `None` if there is no policy of poolwarden's.
    pub policies: Option<Source>,
    /// Why namespaced policies are left out. Few users may list them, and few clusters have any.
    pub without_namespaced: Option<ClusterError>,
}

impl Cluster {
    pub(crate) fn installed(&self) -> Result<Installed, ClusterError> {
        let [cluster_wide, namespaced] = POLICY_KINDS;
        let mut found = self.policies(cluster_wide)?;
        let mut without_namespaced = None;
        match self.policies(namespaced) {
            Ok(more) => found.extend(more),
            Err(error @ ClusterError::Forbidden(_)) => without_namespaced = Some(error),
            Err(error) => return Err(error),
        }
        let source = || Source::of_objects("the cluster's policies", &found);
        Ok(Installed {
            policies: (!found.is_empty()).then(source).transpose()?,
            without_namespaced,
        })
    }

    fn policies(&self, kind: &str) -> Result<Vec<Value>, ClusterError> {
        let mut found = Vec::new();
        if let Some(collection) = self.find_kind(KUBEWARDEN, kind, &["v1"])? {
            self.list(&collection, Selection::default(), &mut |policy| {
                found.extend(is_poolwardens(&policy).then_some(policy));
            })?;
        }
        Ok(found)
    }
}
