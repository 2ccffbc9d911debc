//! `deploy/chart`, installed by the real Helm.

use anyhow::{Result, ensure};
use poolwarden::keys::ROLLOUT_HASH;
use poolwarden::registry::SYSTEMS;
use poolwarden_e2e::cluster::{Invocation, Overlay};
use poolwarden_e2e::server::PolicyServer;
use poolwarden_e2e::{repository_path, yaml_documents};
use serde_json::{Value, json};

use crate::samples::{self, NODE_POOL};
use crate::stage::{Said, Stage, annotation, same};

const MODULE: &str = concat!(
    "registry://registry.example.com/poolwarden:v",
    env!("CARGO_PKG_VERSION")
);
const OURS: &str = "--selector=app.kubernetes.io/name=poolwarden";
const KINDS: &str = "clusteradmissionpolicies,clusterroles,clusterrolebindings";

/// The chart, with its policies in force. It is uninstalled when this is dropped.
pub struct Release<'a> {
    stage: &'a Stage,
    server: Option<PolicyServer>,
}

impl<'a> Release<'a> {
    pub fn install(stage: &'a Stage, values: &Value) -> Result<Self> {
        // Other steps leave their RBAC, which has the same names.
        stage.cluster.kubectl(&["delete", KINDS, OURS]).run()?;
        let mut release = Self {
            stage,
            server: None,
        };
        release.upgrade(values)?;
        Ok(release)
    }

    /// The webhooks stay in force.
    pub fn stop_server(&mut self) {
        self.server = None;
    }

    fn upgrade(&mut self, values: &Value) -> Result<()> {
        let Stage {
            cluster,
            implementation,
        } = self.stage;
        helm(self.stage, &["upgrade", "--install"], values)?.run()?;
        let mut list = (cluster.kubectl(&["get", "clusteradmissionpolicies", "--output=json"]))
            .run()?
            .json()?;
        let policies: Vec<Value> = serde_json::from_value(list["items"].take())?;
        self.server = Some(cluster.serve(&[], &policies, implementation)?);
        Ok(())
    }
}

impl Drop for Release<'_> {
    fn drop(&mut self) {
        // The step `chart` checks that this works.
        let _ = (self
            .stage
            .cluster
            .invoke("helm")
            .args(&["uninstall", "poolwarden"]))
        .output();
    }
}

fn helm(stage: &Stage, verb: &[&str], values: &Value) -> Result<Invocation> {
    let mut values = values.clone();
    if values.get("module").is_none() {
        values["module"] = json!(MODULE);
    }
    std::fs::write(
        stage.cluster.folder().join("values.json"),
        values.to_string(),
    )?;
    let chart = repository_path("deploy/chart");
    let rest = [
        "poolwarden",
        &chart.to_string_lossy(),
        "--values=values.json",
    ];
    Ok(stage.cluster.invoke("helm").args(verb).args(&rest))
}

pub fn installs_and_upgrades(stage: &Stage) -> Result<String> {
    let namespace = stage.namespace("chart")?;
    let mut release = Release::install(stage, &json!({}))?;
    let mains = "--selector=app.kubernetes.io/component=pools";
    let mains = stage
        .cluster
        .kubectl(&["get", "clusteradmissionpolicies", mains, "--output=name"]);
    let found = mains.run()?.stdout.lines().count();
    ensure!(found == SYSTEMS.len(), "it found {found} systems");
    namespace.apply(samples::faulty())?.says("[scale-bounds]")?;

    samples::install_farms(stage)?;
    release.upgrade(&json!({
        "mode": "protect",
        "addOns": {"approval": true, "audit": true, "lookups": true},
        "settings": {"kinds": [samples::farm_kind()], "approval": {"minAffected": 5}},
    }))?;
    namespace.apply(NODE_POOL.original())?;
    let denied = namespace.kubectl("apply").manifest(NODE_POOL.edited());
    denied.refused()?.says("minAffected is 5")?;

    let apply = |image| {
        namespace
            .kubectl("apply")
            .manifest(samples::farm("north", image))
    };
    apply("1").run()?.quiet()?;
    annotation(
        &namespace.stored(samples::farm("north", "1"))?,
        ROLLOUT_HASH,
    )?;
    let denied = apply("2").refused()?.says("[rollout-approval]")?;
    namespace.paste_commands(&denied)?;
    apply("2").run()?.says("[rollout] ")?;

    release.stop_server();
    apply("3").refused()?.says("poolwarden-declared-gate")?;
    let finalizers =
        r#"patch farm north --type=merge --patch={"metadata":{"finalizers":["example.com/a"]}}"#;
    namespace.kubectl(finalizers).run()?;

    drop(release);
    let left = stage
        .cluster
        .kubectl(&["get", KINDS, OURS, "--output=name"])
        .run()?
        .stdout;
    ensure!(left.is_empty(), "an uninstall leaves {left}");
    Ok(format!(
        "finds {found} systems, starts in monitor mode, then gates a built-in and a declared kind"
    ))
}

pub fn agrees_with_the_other_ways(stage: &Stage) -> Result<String> {
    let rendered = |values: Value| -> Result<Vec<Value>> {
        yaml_documents(&helm(stage, &["template"], &values)?.run()?.stdout)
    };
    let ids = Vec::from_iter(SYSTEMS.iter().map(|system| system.id));
    let all = json!({"approval": true, "audit": true, "lookups": true});
    for (add_ons, overlay) in [
        (json!({}), &[][..]),
        (all, &["approval", "audit", "lookups"]),
    ] {
        let chart = rendered(json!({"systems": ids, "addOns": add_ons, "mode": "protect"}))?;
        let folders = stage.cluster.render(&Overlay::with(overlay))?;
        same("the chart", &comparable(chart), &comparable(folders))?;
    }

    let mut settings = json!({"kinds": [samples::farm_kind()], "approval": {"minAffected": 5}});
    let chart = rendered(
        json!({"systems": [], "settings": settings, "addOns": {"approval": true}, "mode": "protect"}),
    )?;
    let printed = stage
        .cluster
        .invoke("poolwarden")
        .args(&["policies", "--settings=-"]);
    // The chart's add-on turns this lookup on by itself.
    settings["lookups"] = json!(["farms.example.com"]);
    let printed = yaml_documents(&printed.input(&settings).run()?.stdout)?;
    ensure!(printed.len() == 4, "{} objects", printed.len());
    same(
        "the declared kind's policies",
        &comparable(chart),
        &comparable(printed),
    )?;

    let wrong = [
        (
            json!({"settings": {"approval": {"minAfected": 3}}}),
            "minAfected",
        ),
        (json!({"settings": {"rules": {"rolout": "off"}}}), "rolout"),
        (
            json!({"settings": {"rules": {"rollout": "deny"}}}),
            "rollout",
        ),
        (
            json!({"settings": {"lookups": ["secrets"]}}),
            "addOns.lookups",
        ),
        (json!({"mode": "enforce"}), "mode"),
        (json!({"addOns": {"aproval": true}}), "aproval"),
        (json!({"systems": ["arc"]}), "systems"),
        (
            json!({"systems": ids, "gateConditions": [{"name": "a"}]}),
            "expression",
        ),
    ];
    for (values, word) in &wrong {
        helm(stage, &["template"], values)?.refused()?.says(word)?;
        let validate = stage
            .cluster
            .invoke("poolwarden")
            .args(&["validate", "values.json"]);
        let said = validate.refused()?.stdout;
        ensure!(said.contains(word), "no {word} in {said}");
    }
    let without_module = json!({"systems": ids, "module": ""});
    helm(stage, &["template"], &without_module)?
        .refused()?
        .says("set module")?;
    Ok(format!(
        "equals the folders and `poolwarden policies`; Helm and `validate` each refuse {} mistakes",
        wrong.len()
    ))
}

/// By kind and name, without what is meant to differ.
fn comparable(objects: Vec<Value>) -> Value {
    let entry = |mut object: Value| {
        let metadata = object["metadata"].take();
        let is_labelled = metadata["labels"]["app.kubernetes.io/component"] == "labelled";
        if let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut) {
            spec.retain(|key, _| key != "mode" && key != "policyServer");
            if is_labelled {
                // Nothing that they see is gated.
                spec["settings"]["approval"].take();
            }
        }
        (format!("{} {}", object["kind"], metadata["name"]), object)
    };
    Value::Object(objects.into_iter().map(entry).collect())
}
