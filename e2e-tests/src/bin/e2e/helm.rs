//! A release of a chart that is shaped like ARC's.

use anyhow::{Result, ensure};
use poolwarden_e2e::cluster::{Invocation, Overlay};
use poolwarden_e2e::repository_path;
use serde_json::{Value, json};

use crate::stage::{Namespace, Said, Stage, same};

const KINDS: &str = "secrets,serviceaccounts,roles,rolebindings,autoscalingrunnersets";
pub const CONTROLLER: &str = "system:serviceaccount:arc-systems:arc-gha-rs-controller";

pub fn install_upgrade_uninstall(stage: &Stage) -> Result<String> {
    let _server = stage.install(&Overlay::default())?;
    let namespace = stage.namespace("helm")?;
    upgrade(&namespace).run()?.quiet()?;
    let installed = objects(&namespace)?;
    ensure!(installed.len() == 5, "{} objects", installed.len());
    let runner_set = installed
        .iter()
        .find(|it| it["kind"] == "AutoscalingRunnerSet");
    let annotations = runner_set.and_then(|set| set["metadata"]["annotations"].as_object());
    let cleanup_list = annotations.into_iter().flatten();
    let cleanup_list =
        cleanup_list.filter(|(key, _)| key.starts_with("actions.github.com/cleanup-"));
    let released = Vec::from_iter(cleanup_list.map(|(_, name)| name));
    for object in &installed {
        let metadata = &object["metadata"];
        let name = &metadata["name"];
        ensure!(metadata["finalizers"].is_array(), "{name} is unprotected");
        let covered = Some(object) == runner_set || released.contains(&name);
        ensure!(covered, "the cleanup list lacks {name}");
    }

    upgrade(&namespace).run()?.quiet()?;
    same(
        "the release",
        &json!(objects(&namespace)?),
        &json!(installed),
    )?;
    let new_image = "--set=image=registry.example.com/runner:2";
    let rendered = with_chart(&namespace, "template")
        .args(&[new_image])
        .run()?;
    let preview = namespace
        .kubectl("apply --server-side --force-conflicts --dry-run=server --warnings-as-errors");
    preview
        .manifest(rendered.stdout)
        .refused()?
        .says("Warning: [rollout] ")?;
    let dry_run = upgrade(&namespace).args(&[new_image, "--dry-run=server"]);
    dry_run.run()?.quiet()?;
    upgrade(&namespace)
        .args(&[new_image])
        .run()?
        .says("[rollout] ")?;

    uninstall(&namespace)?;
    Ok(
        "finalizers and cleanup list are added; upgrades keep them and warn; uninstall completes"
            .to_owned(),
    )
}

pub fn upgrade(namespace: &Namespace) -> Invocation {
    with_chart(namespace, "upgrade --install")
}

fn with_chart(namespace: &Namespace, verb: &str) -> Invocation {
    let chart = repository_path("e2e-tests/fixtures/chart");
    let helm = namespace.invoke("helm", verb);
    helm.args(&["release", &chart.to_string_lossy()])
}

/// Uninstalls the release, and takes off the finalizers as ARC's controller would.
pub fn uninstall(namespace: &Namespace) -> Result<()> {
    namespace.invoke("helm", "uninstall release").run()?;
    let waiting = objects(namespace)?;
    ensure!(!waiting.is_empty(), "no finalizer held anything back");
    let release =
        namespace.kubectl(r#"patch --type=merge --patch={"metadata":{"finalizers":null}}"#);
    let release = release.args(&["--as", CONTROLLER, "--as-group=system:masters"]);
    release.objects(&waiting).run()?.quiet()?;
    same("what is left", &json!(objects(namespace)?), &json!([]))
}

pub fn objects(namespace: &Namespace) -> Result<Vec<Value>> {
    let get = format!("get {KINDS} --selector=app.kubernetes.io/part-of=gha-rs --output=json");
    let mut list = namespace.kubectl(&get).run()?.json()?;
    Ok(serde_json::from_value(list["items"].take())?)
}
