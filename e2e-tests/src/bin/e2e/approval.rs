//! The approval add-on, with its fail-closed gate behind the mutating policy.

use anyhow::Result;
use poolwarden_e2e::cluster::Overlay;
use serde_json::json;

use crate::protection::install;
use crate::samples::{self, HOSTED_CLUSTER, NODE_POOL, Sample};
use crate::stage::{Namespace, Said, Stage};

pub fn round_trip(stage: &Stage) -> Result<String> {
    // Without lookups, a class counts as large whether or not a sample pool uses it.
    let _server = install(stage, json!({"lookups": []}))?;
    let namespace = stage.namespace("approval")?;
    samples::for_each(|sample| {
        namespace.apply(sample.original())?;
        if sample.is_gated() {
            approve_edit(&namespace, sample)?;
        }
        namespace
            .apply(sample.edited())?
            .says("Warning: [rollout] ")?;
        namespace
            .apply(sample.original())?
            .says("Warning: [rollout] ")?;
        Ok(())
    })?;
    Ok("denied, approved with the printed command, applied, rolled back".to_owned())
}

pub fn counts_node_pools(stage: &Stage) -> Result<String> {
    stage.cluster.set_webhooks(&[])?;
    // Before the server starts, since its lists may lag.
    let populate = |name: &str, replicas: u32| {
        let namespace = stage.namespace(name)?;
        let mut pool = NODE_POOL.original();
        pool["spec"]["replicas"] = json!(replicas);
        namespace.apply(pool)?;
        namespace.apply(HOSTED_CLUSTER.original())?;
        anyhow::Ok(namespace)
    };
    let (small, large) = (populate("few-nodes", 2)?, populate("many-nodes", 12)?);

    let _server = stage.install(&Overlay::with(&["approval", "lookups"]))?;
    let edited = HOSTED_CLUSTER.edited();
    small.apply(&edited)?.says("\"workers\"")?.says("2 nodes")?;
    approve_edit(&large, &HOSTED_CLUSTER)?;
    large.apply(&edited)?.says("12 nodes")?;
    Ok("a HostedCluster edit needs approval for 12 nodes, and none for 2".to_owned())
}

pub fn approve_edit(namespace: &Namespace, sample: &Sample) -> Result<()> {
    let denied = namespace
        .kubectl("apply")
        .manifest(sample.edited())
        .refused()?;
    let denied = denied.says("denied the request: [rollout-approval]")?;
    namespace.paste_commands(&denied).map(drop)
}
