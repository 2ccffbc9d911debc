//! Karpenter's and Rancher's kinds, from creation to deletion.

use anyhow::{Result, ensure};
use poolwarden::keys::ROLLOUT_HASH;
use poolwarden_e2e::cluster::{Overlay, upstream_crds};
use poolwarden_e2e::process::Output;
use poolwarden_testkit::{documents, entries, upstream};
use serde_json::{Value, json};

use crate::approval::approve_edit;
use crate::samples::{
    AKS_CLASS, EC2_CLASS, KARPENTER_POOL, MACHINE_CONFIG, RANCHER_CLUSTER, Sample,
};
use crate::stage::{Namespace, Said, Skipped, Stage, annotation, same};

pub fn karpenter(stage: &Stage) -> Result<String> {
    // Before the server starts, since its lists may lag.
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace("karpenter")?;
    let pool = KARPENTER_POOL.original();
    namespace.apply(&pool)?;
    patch(
        &namespace,
        &pool,
        "--subresource=status",
        &json!({"status": {"nodes": 24}}),
    )?;
    let unguarded = namespace.stored(&pool)?;

    let _server = stage.install(&Overlay::with(&["approval", "audit", "lookups"]))?;
    let stamped = patch(
        &namespace,
        &pool,
        "--output=json",
        &json!({"metadata": {"labels": {"a": "b"}}}),
    )?;
    let stamped = stamped.quiet()?.json()?;
    annotation(&stamped, ROLLOUT_HASH)?;
    same(
        "the spec with its empty values",
        &stamped["spec"],
        &unguarded["spec"],
    )?;

    namespace.apply(EC2_CLASS.original())?.quiet()?;
    gate(
        &namespace,
        &EC2_CLASS,
        "pool \"general\" will be replaced (up to 24 nodes)",
    )?;
    gate(
        &namespace,
        &KARPENTER_POOL,
        "(up to 24 nodes): spec.template.spec.expireAfter",
    )?;
    // No pool names the Azure class, though one names its namesake.
    namespace.apply(AKS_CLASS.original())?.quiet()?;
    namespace.apply(AKS_CLASS.edited())?.quiet()?;

    delete(&namespace, &KARPENTER_POOL, None)?;
    delete(
        &namespace,
        &EC2_CLASS,
        Some("karpenter.k8s.aws/termination"),
    )?;
    delete(
        &namespace,
        &AKS_CLASS,
        Some("karpenter.azure.com/termination"),
    )?;
    Ok("empty values stay; a class is counted over its pools, gated and deleted".to_owned())
}

pub fn rancher(stage: &Stage) -> Result<String> {
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace("rancher")?;
    namespace.apply(RANCHER_CLUSTER.original())?;

    let _server = stage.install(&Overlay::with(&["approval", "audit", "lookups"]))?;
    namespace.apply(MACHINE_CONFIG.original())?.quiet()?;
    gate(
        &namespace,
        &MACHINE_CONFIG,
        "\"shop/workers\" will likely be replaced (up to 12 nodes): instanceType",
    )?;
    gate(
        &namespace,
        &RANCHER_CLUSTER,
        "\"servers\" will be updated in place (up to 3 nodes)",
    )?;
    for mut config in [MACHINE_CONFIG.original(), MACHINE_CONFIG.edited()] {
        config["metadata"]["name"] = "servers".into();
        namespace.apply(config)?;
    }

    delete(
        &namespace,
        &RANCHER_CLUSTER,
        Some("wrangler.cattle.io/provisioning-cluster-remove"),
    )?;
    delete(&namespace, &MACHINE_CONFIG, None)?;
    Ok("a machine config needs approval for 12 machines, and none for 3".to_owned())
}

pub fn upstreams_manifests(stage: &Stage) -> Result<String> {
    upstream_crds()?.ok_or(Skipped("the manifests are in POOLWARDEN_UPSTREAM"))?;
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace("fleet-default")?;
    let folders = ["karpenter", "rancher"].map(|system| upstream().join("manifests").join(system));
    let files = folders.iter().flat_map(|folder| entries(folder));
    let objects = Vec::from_iter(files.flat_map(|file| documents(&file)));
    let without_metadata = |object: &Value| {
        let create = namespace.kubectl("create --dry-run=server --output=json");
        let mut stored = create.manifest(object).run()?.quiet()?.json()?;
        let is_stamped = annotation(&stored, ROLLOUT_HASH).is_ok();
        stored["metadata"].take();
        anyhow::Ok((stored, is_stamped))
    };
    let unguarded = objects
        .iter()
        .map(without_metadata)
        .collect::<Result<Vec<_>>>()?;

    let _server = stage.install(&Overlay::default())?;
    for (object, (expected, _)) in objects.iter().zip(&unguarded) {
        let (stored, is_stamped) = without_metadata(object)?;
        ensure!(is_stamped, "no hash on {}", object["metadata"]);
        same("the stored object", &stored, expected)?;
    }
    Ok(format!(
        "{} objects get no warning, and only their hash",
        objects.len()
    ))
}

fn gate(namespace: &Namespace, sample: &Sample, forecast: &str) -> Result<()> {
    approve_edit(namespace, sample)?;
    namespace.apply(sample.edited())?.says(forecast).map(drop)
}

fn patch(namespace: &Namespace, object: &Value, flag: &str, patch: &Value) -> Result<Output> {
    let command = namespace.kubectl(&format!("patch --type=merge {flag} --patch={patch}"));
    command.manifest(object).run()
}

/// With the finalizer that its controller would add, which a person then strips.
fn delete(namespace: &Namespace, sample: &Sample, finalizer: Option<&str>) -> Result<()> {
    let object = sample.original();
    let set_finalizers = |list| {
        patch(
            namespace,
            &object,
            "--output=name",
            &json!({"metadata": {"finalizers": list}}),
        )
    };
    set_finalizers(Vec::from_iter(finalizer))?.quiet()?;
    if matches!(object["kind"].as_str(), Some("NodePool" | "Cluster")) {
        let deleted = namespace.approve_and_delete(&object)?;
        deleted.says("the object is deleted")?;
    } else {
        let deletion = namespace.kubectl("delete --wait=false");
        deletion.manifest(&object).run()?.quiet()?;
    }
    if finalizer.is_some() {
        set_finalizers(Vec::new())?.says("Warning: [finalizer-removed] ")?;
    }
    let gone = namespace.kubectl("get").manifest(&object).refused()?;
    gone.says("NotFound").map(drop)
}
