//! The life of each of Cluster API's kinds, with every add-on that can deny or warn.

use anyhow::{Context, Result, ensure};
use poolwarden::keys::{APPROVE_ROLLOUT, ROLLOUT_HASH};
use poolwarden_e2e::cluster::{Overlay, upstream_crds};
use serde_json::{Value, json};

use crate::protection::printed_tokens;
use crate::samples::{MACHINE_DEPLOYMENT, Sample, sample};
use crate::stage::{Namespace, Said, Stage, annotation, same};

const TOPOLOGY: Sample = sample!("Cluster", "cluster-api/topology.yaml", "v1.33.4" => "v1.33.5");
const CLASS: Sample = sample!("ClusterClass", "cluster-api/cluster-class.yaml", "web-1" => "web-2");
const V1BETA1: Sample =
    sample!("KubeadmControlPlane", "cluster-api/control-plane-v1beta1.yaml", "'14'" => "'30'");

/// What the policy does with a kind.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    StampedAndGated,
    Stamped,
    Gated,
    Warned,
}

/// Each sample, and what its edit must be told.
const LIVES: [(Sample, Treatment, &str); 8] = [
    (
        MACHINE_DEPLOYMENT,
        Treatment::StampedAndGated,
        "will be replaced (up to 12 nodes)",
    ),
    (
        sample!("MachineSet", "cluster-api/machine-set.yaml", "v1.33.4" => "v1.33.5"),
        Treatment::Stamped,
        "will keep the old value",
    ),
    (
        sample!("MachinePool", "cluster-api/machine-pool.yaml", "v1.33.4" => "v1.33.5"),
        Treatment::StampedAndGated,
        "will likely be replaced",
    ),
    (
        sample!("KubeadmControlPlane", "cluster-api/control-plane.yaml", "'14'" => "'30'"),
        Treatment::StampedAndGated,
        "extraArgs[audit-log-maxage].value",
    ),
    (
        TOPOLOGY,
        Treatment::Gated,
        "\"db\" will be replaced (up to 4 nodes)",
    ),
    (
        CLASS,
        Treatment::Warned,
        "\"cluster-api-tenant/shop/web\" may be replaced (up to 12 nodes)",
    ),
    (
        sample!("KubeadmConfigTemplate", "cluster-api/config-template.yaml", "'110'" => "'250'"),
        Treatment::Warned,
        "changes no running machine",
    ),
    (
        sample!("DevMachineTemplate", "cluster-api/machine-template.yaml", "node:1" => "node:2"),
        Treatment::Warned,
        "changes no running machine",
    ),
];

pub fn guards_each_kind(stage: &Stage) -> Result<String> {
    // Before the server starts, since its lists may lag.
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace("cluster-api")?;
    namespace.apply(CLASS.original())?;
    let mut tenant = TOPOLOGY.original();
    tenant["spec"]["topology"]["classRef"]["namespace"] = json!(namespace.name);
    stage.namespace("cluster-api-tenant")?.apply(tenant)?;

    let _server = stage.install(&Overlay::with(&["approval", "lookups"]))?;
    for (sample, treatment, forecast) in &LIVES {
        life_of(&namespace, sample, *treatment, forecast).context(sample.kind)?;
    }
    move_away(&namespace).context("a move")?;
    let mut versions = "v1beta2";
    if upstream_crds()?.is_some() {
        store_control_planes_in(stage, "v1beta1")?;
        let forecast = "extraArgs[audit-log-maxage].value";
        let life = life_of(&namespace, &V1BETA1, Treatment::StampedAndGated, forecast);
        store_control_planes_in(stage, "v1beta2")?;
        life.context("v1beta1")?;
        versions = "v1beta2, and a control plane in v1beta1";
    }
    let kinds = LIVES.len();
    Ok(format!(
        "{kinds} kinds applied, edited, gated and deleted in {versions}; a move passes"
    ))
}

fn life_of(
    namespace: &Namespace,
    sample: &Sample,
    treatment: Treatment,
    forecast: &str,
) -> Result<()> {
    let (original, mut edited) = (sample.original(), sample.edited());
    namespace.apply(&original)?.quiet()?;
    let is_gated = matches!(treatment, Treatment::StampedAndGated | Treatment::Gated);
    if is_gated {
        let denied = namespace.kubectl("apply").manifest(&edited).refused()?;
        let denied = denied.says("denied the request: [rollout-approval]")?;
        // The printed command would use v1beta2, and nothing here converts a v1beta1 object.
        edited["metadata"]["annotations"][APPROVE_ROLLOUT] = json!(printed_tokens(&denied)?);
    }
    namespace.apply(&edited)?.says(forecast)?;
    let stored = namespace.stored(&edited)?;
    same("the spec", &stored["spec"], &edited["spec"])?;
    same(
        "the finalizers",
        &stored["metadata"]["finalizers"],
        &Value::Null,
    )?;
    let is_stamped = annotation(&stored, ROLLOUT_HASH).is_ok();
    ensure!(
        is_stamped == matches!(treatment, Treatment::StampedAndGated | Treatment::Stamped),
        "stamped: {is_stamped}"
    );
    let delete = || namespace.kubectl("delete").manifest(&edited);
    // A MachineSet's edit replaces nothing, but its deletion does.
    if is_gated || treatment == Treatment::Stamped {
        let tokens = printed_tokens(&delete().refused()?)?;
        let annotate = format!("annotate --overwrite {APPROVE_ROLLOUT}={tokens}");
        namespace.kubectl(&annotate).manifest(&edited).run()?;
    }
    delete().run().map(drop)
}

/// The writes that `clusterctl move` makes in the cluster that it leaves.
fn move_away(namespace: &Namespace) -> Result<()> {
    let mut object = MACHINE_DEPLOYMENT.original();
    object["metadata"]["finalizers"] = json!(["cluster.x-k8s.io/machinedeployment"]);
    namespace.apply(&object)?.quiet()?;
    let patch = |flags: &str, path: &str, value: Value| {
        let patch = json!([{"op": "replace", "path": path, "value": value}]);
        let command = namespace.kubectl(&format!("patch --type=json --patch={patch} {flags}"));
        command.manifest(&object).run()
    };
    let strip = |flags| patch(flags, "/metadata/finalizers", json!([]));
    strip("--dry-run=server")?.says("[finalizer-removed]")?;

    let mark = json!({"clusterctl.cluster.x-k8s.io/delete-for-move": ""});
    patch("--dry-run=none", "/metadata/annotations", mark.clone())?.quiet()?;
    let marked = namespace.stored(&object)?;
    same("the annotations", &marked["metadata"]["annotations"], &mark)?;
    let delete = namespace.kubectl("delete --wait=false");
    delete.manifest(&object).run()?.quiet()?;
    strip("--dry-run=none")?.quiet()?;
    let gone = namespace.kubectl("get").manifest(&object).refused()?;
    gone.says("NotFound").map(drop)
}

/// Without upstream's conversion webhook, only the stored version keeps all its fields.
fn store_control_planes_in(stage: &Stage, version: &str) -> Result<()> {
    let name = "kubeadmcontrolplanes.controlplane.cluster.x-k8s.io";
    let get = stage
        .cluster
        .kubectl(&["get", "crd", name, "--output=json"]);
    let mut crd = get.run()?.json()?;
    for served in crd["spec"]["versions"]
        .as_array_mut()
        .context("no versions")?
    {
        served["storage"] = json!(served["name"] == version);
    }
    stage
        .cluster
        .kubectl(&["replace"])
        .manifest(crd)
        .run()
        .map(drop)
}
