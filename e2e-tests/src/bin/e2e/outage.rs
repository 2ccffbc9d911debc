//! The webhooks are in force, but their server is stopped.

use anyhow::Result;
use poolwarden::registry::SYSTEMS;
use poolwarden_e2e::cluster::Overlay;
use serde_json::json;

use crate::chart::Release;
use crate::helm;
use crate::protection::by;
use crate::samples::{self, NODE_POOL, RUNNER_DEPLOYMENT};
use crate::stage::{Namespace, Said, Stage};

pub fn blocks_only_gated_changes(stage: &Stage) -> Result<String> {
    let server = stage.install(&Overlay::with(&["approval", "lookups"]))?;
    let namespace = stage.namespace("outage")?;
    helm::upgrade(&namespace).run()?;
    samples::for_each(|sample| namespace.apply(sample.original()).map(drop))?;
    drop(server);

    controllers_pass(&namespace)?;
    helm::uninstall(&namespace)?;
    samples::for_each(|sample| {
        let object = sample.original();
        let edit = namespace.kubectl("apply").manifest(sample.edited());
        if sample.is_gated() {
            edit.refused()?
                .says("failed calling webhook")?
                .says("-gate.")?;
        } else {
            edit.run()?;
        }
        let patch = |patch: &str| {
            let command = namespace.kubectl(&format!("patch --type=merge --patch={patch}"));
            command.manifest(&object).run()
        };
        patch(r#"{"metadata":{"finalizers":["example.com/held"]}}"#)?;
        namespace
            .kubectl("delete --wait=false")
            .manifest(&object)
            .run()?;
        patch(r#"{"metadata":{"finalizers":null,"annotations":null}}"#)?;
        let gone = namespace.kubectl("get").manifest(&object).refused()?;
        gone.says("NotFound")?;
        Ok(())
    })?;
    Ok("creation, controllers, deletion and helm uninstall go on; gated edits wait".to_owned())
}

pub fn lets_the_exempt_pass(stage: &Stage) -> Result<String> {
    let settings = json!({"exemptGroups": ["on-call"], "exemptUsers": ["oncall-*"]});
    let values = json!({"mode": "protect", "addOns": {"approval": true}, "settings": settings});
    let mut release = Release::install(stage, &values)?;
    let namespace = stage.namespace("outage-on-call")?;
    namespace.apply(NODE_POOL.original())?;
    let edit = || {
        let apply = namespace.kubectl("apply --dry-run=server");
        apply.manifest(NODE_POOL.edited())
    };
    by(edit(), "ann", "on-call").run()?.says("exempt")?;

    release.stop_server();
    let scale = || namespace.kubectl("scale nodepools.hypershift.openshift.io workers");
    let writes: [&dyn Fn() -> _; 2] = [&edit, &|| scale().args(&["--replicas=0"])];
    for write in writes {
        let refusal = by(write(), "bob", "dev").refused()?;
        refusal.says("failed calling webhook")?;
        by(write(), "ann", "on-call").run()?;
        by(write(), "oncall-eve", "dev").run()?;
    }
    scale().args(&["--replicas=20"]).run()?;
    Ok("an exempt group and user edit and scale down, and anyone scales up".to_owned())
}

pub fn refuses_nothing_in_monitor_mode(stage: &Stage) -> Result<String> {
    let values = json!({"addOns": {"approval": true}, "settings": {"freeze": true}});
    let mut release = Release::install(stage, &values)?;
    let namespace = stage.namespace("outage-monitor")?;
    samples::for_each(|sample| namespace.apply(sample.original()).map(drop))?;
    release.stop_server();
    let kinds = samples::for_each(|sample| namespace.apply(sample.edited()).map(drop))?;
    (namespace.kubectl("scale nodepools.hypershift.openshift.io workers --replicas=0")).run()?;
    Ok(format!("edits of {kinds} kinds and a scale-down pass"))
}

fn controllers_pass(namespace: &Namespace) -> Result<()> {
    let hypershift = SYSTEMS.iter().filter(|system| system.id == "hypershift");
    for pattern in hypershift.flat_map(|system| system.controllers) {
        let edit = namespace.kubectl("apply --dry-run=server --as-group=system:masters");
        let edit = edit.args(&["--as", &pattern.replace('*', "any")]);
        edit.manifest(NODE_POOL.edited()).run()?;
    }

    let owner = namespace.stored(RUNNER_DEPLOYMENT.original())?;
    let mut replica_set = RUNNER_DEPLOYMENT.original();
    replica_set["kind"] = json!("RunnerReplicaSet");
    replica_set["metadata"]["ownerReferences"] = json!([{
        "apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": true,
        "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"],
    }]);
    namespace.apply(&replica_set)?;
    replica_set["spec"]["replicas"] = json!(0);
    namespace.apply(&replica_set).map(drop)
}
