//! The ways of losing a pool that edit no template, against the chart's approval add-on.

use anyhow::Result;
use poolwarden::keys::PROTECT;
use poolwarden_e2e::process::wait_until;
use poolwarden_testkit::path::edited;
use serde_json::{Value, json};

use crate::chart::Release;
use crate::protection::by;
use crate::samples::{MACHINE_DEPLOYMENT, NODE_POOL};
use crate::stage::{Namespace, Said, Stage, same};

const AUTOSCALER: &str = "system:serviceaccount:kube-system:cluster-autoscaler";
const POOL: &str = "nodepools.hypershift.openshift.io workers";

fn pool_of(replicas: u32) -> Value {
    edited(&NODE_POOL.original(), &json!({"spec.replicas": replicas}))
}

/// A namespace whose objects are older than the policy server, so that its lists have them.
fn populated<'a>(stage: &'a Stage, name: &str, objects: &[Value]) -> Result<Namespace<'a>> {
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace(name)?;
    namespace.kubectl("create").objects(objects).run()?;
    Ok(namespace)
}

fn with_a_freeze(stage: &Stage) -> Result<Release<'_>> {
    let scope = json!({"namespaces": ["frozen-*"], "freeze": {"message": "until 4 January"}});
    let values =
        json!({"mode": "protect", "addOns": {"approval": true}, "settings": {"scopes": [scope]}});
    Release::install(stage, &values)
}

pub fn scale_is_judged(stage: &Stage) -> Result<String> {
    let open = populated(stage, "scale-open", &[pool_of(30)])?;
    let frozen = populated(stage, "frozen-scale", &[pool_of(30)])?;
    let _release = with_a_freeze(stage)?;
    let scale = |it: &Namespace, size: u32| it.kubectl(&format!("scale {POOL} --replicas={size}"));

    let denial = scale(&open, 0).refused()?.says("needs approval")?;
    open.paste_commands(&denial.says("30 nodes")?)?;
    scale(&open, 0).run()?;

    scale(&frozen, 29).refused()?.says("until 4 January")?;
    scale(&frozen, 31).run()?.quiet()?;
    by(scale(&frozen, 0), AUTOSCALER, "any").run()?.quiet()?;
    for namespace in [open, frozen] {
        let stored = namespace.stored(pool_of(0))?;
        same("the size", &stored["spec"]["replicas"], &json!(0))?;
    }
    Ok("kubectl scale waits for its token and obeys a freeze; an autoscaler passes".to_owned())
}

pub fn deletions_are_judged(stage: &Stage) -> Result<String> {
    let plain_cluster = json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Cluster",
        "metadata": {"name": "shop"},
        "spec": {"paused": false},
    });
    let workers = edited(
        &MACHINE_DEPLOYMENT.original(),
        &json!({"spec.replicas": 33}),
    );
    let mut protected = pool_of(1);
    protected["metadata"]["annotations"] = json!({PROTECT: "true"});
    let objects = [pool_of(36), plain_cluster.clone(), workers];
    let open = populated(stage, "delete-open", &objects)?;
    let frozen = populated(stage, "frozen-delete", &[pool_of(2)])?;
    let guarded = populated(stage, "delete-protected", &[protected])?;
    let _release = with_a_freeze(stage)?;

    for (object, count) in [(pool_of(36), "36 nodes"), (plain_cluster, "33 nodes")] {
        let delete = || open.kubectl("delete").manifest(&object);
        let denial = delete().refused()?.says("needs approval")?.says(count)?;
        open.paste_commands(&denial)?;
        delete().run()?;
    }
    for target in [POOL, "namespace frozen-delete"] {
        let delete = frozen.kubectl(&format!("delete --wait=false {target}"));
        delete.refused()?.says("until 4 January")?;
    }
    let delete = || guarded.kubectl("delete --wait=false namespace delete-protected");
    guarded.paste_commands(&delete().refused()?.says("[protected]")?)?;
    // The pools of a namespace come from a list, which may lag.
    wait_until("the namespace to be free", || {
        Ok(delete().output()?.success)
    })?;
    Ok("a pool, a Cluster without a topology and a namespace are each held, then freed".to_owned())
}
