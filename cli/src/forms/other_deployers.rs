//! The objects that deploy others and have no form of their own, such as k3s's HelmChart.

use super::Form;
use super::engine::{Deployment, Job, Task};
use crate::manifest::recognise;

pub(super) struct OtherDeployers;

impl Form for OtherDeployers {
    fn recognises(&self, group: &str, kind: &str) -> bool {
        recognise::is_unrendered_deployer(group, kind)
    }

    fn expand(&self, deployment: &mut Deployment<'_>) -> Vec<Job> {
        let spec = deployment.spec();
        let task = Task::impossible("poolwarden cannot render this kind", spec);
        vec![deployment.unrendered(task, spec)]
    }
}
