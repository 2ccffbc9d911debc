//! `poolwarden status` and `poolwarden check --live`.

use anyhow::{Context, Result, ensure};
use poolwarden::keys::{ROLLOUT_HASH, TRACK_CREDENTIALS};
use poolwarden_e2e::cluster::User;
use poolwarden_e2e::process::Output;
use poolwarden_testkit::path::edited;
use serde_json::{Value, json};

use crate::chart::Release;
use crate::helm;
use crate::samples::{self, HOSTED_CLUSTER, NODE_POOL, RUNNER_DEPLOYMENT, SCALE_SET};
use crate::stage::{Namespace, Said, Stage, annotation, same};

fn values() -> Value {
    json!({
        "mode": "protect",
        "addOns": {"approval": true, "lookups": true},
        "settings": {"kinds": [samples::farm_kind()]},
    })
}

fn secret(token: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "github", "labels": {TRACK_CREDENTIALS: "true"}},
        "stringData": {"github_token": token},
    })
}

fn status(namespace: &Namespace) -> Result<Value> {
    namespace
        .kubectl("poolwarden status --output=json")
        .run()?
        .json()
}

/// A row of a pool or of another object.
fn row<'a>(report: &'a Value, name: &str) -> Result<&'a Value> {
    let lists = ["pools", "objects"]
        .into_iter()
        .filter_map(|key| report[key].as_array());
    let found = lists.flatten().find(|row| row["name"] == name);
    found.with_context(|| format!("no {name} in {report:#}"))
}

/// No controller runs here, so a pool without a status is also `unknown`, which is left out.
fn expect_states(report: &Value, expected: &[(&str, &[&str])]) -> Result<()> {
    expected.iter().try_for_each(|(name, states)| {
        let found = row(report, name)?["states"].as_array().into_iter();
        let known = found.flatten().filter(|state| *state != "unknown");
        same(name, &known.cloned().collect::<Value>(), &json!(states))
    })
}

fn run_next_command(stage: &Stage, row: &Value) -> Result<Output> {
    let command = row["reasons"][0]["next"][0]
        .as_str()
        .context("no command")?;
    stage.cluster.invoke("sh").args(&["-ec", command]).run()
}

pub fn finds_every_state(stage: &Stage) -> Result<String> {
    samples::install_farms(stage)?;
    let namespace = stage.namespace("status")?;
    stage.cluster.set_webhooks(&[])?;
    namespace.apply(samples::faulty())?;
    let _release = Release::install(stage, &values())?;

    namespace.apply(RUNNER_DEPLOYMENT.original())?;
    let half_done = r#"{"status":{"replicas":12,"updatedReplicas":6}}"#;
    let patch = "patch runnerdeployment builders --subresource=status --type=merge --patch";
    namespace.kubectl(&format!("{patch}={half_done}")).run()?;

    for name in ["paused", "stuck"] {
        let mut pool = NODE_POOL.original();
        pool["metadata"] =
            json!({"name": name, "finalizers": ["hypershift.openshift.io/finalizer"]});
        pool["spec"]["pausedUntil"] = json!((name == "paused").to_string());
        namespace.apply(&pool)?;
        if name == "stuck" {
            namespace.approve_and_delete(&pool)?;
        }
    }

    let mut set = SCALE_SET.original();
    set["metadata"]["annotations"] = json!({TRACK_CREDENTIALS: "restart"});
    namespace.apply(secret("canary-1"))?;
    namespace.apply(&set)?;
    expect_states(&status(&namespace)?, &[("linux", &[])])?;
    namespace.apply(secret("canary-2"))?;

    namespace.apply(samples::farm("south", "1"))?;
    let leftover = leave_chart_objects_behind(&namespace)?;

    let report = status(&namespace)?;
    expect_states(
        &report,
        &[
            ("builders", &["rolling"]),
            ("paused", &["held"]),
            ("linux", &["stale-credentials"]),
            ("stuck", &["terminating"]),
            (&leftover, &["terminating"]),
            ("faulty", &["faulty"]),
            ("south", &[]),
        ],
    )?;
    same("what was not read", &report["unread"], &json!([]))?;
    ensure!(
        !report.to_string().contains("canary"),
        "a Secret's data is shown"
    );
    let stored = namespace.stored(RUNNER_DEPLOYMENT.original())?;
    let hash = row(&report, "builders")?["hash"]
        .as_str()
        .context("no hash")?;
    ensure!(
        annotation(&stored, ROLLOUT_HASH)?.ends_with(hash),
        "the hash is not the policy's"
    );

    for name in ["paused", "linux", &leftover] {
        run_next_command(stage, row(&report, name)?)?;
    }
    let report = status(&namespace)?;
    expect_states(&report, &[("paused", &[]), ("linux", &[])])?;
    ensure!(
        row(&report, &leftover).is_err(),
        "{leftover} is still there"
    );

    // This user may list what the lookups add-on lists, and little else.
    let mut limited = stage.cluster.command("poolwarden", User::PolicyServer);
    limited.args(["status", "--all-namespaces", "--output=json"]);
    let report = Output::of(&mut limited, "")?.succeeded()?.json()?;
    row(&report, "paused")?;
    let unread = report["unread"].to_string();
    ensure!(
        unread.contains(".rke-machine-config.cattle.io is forbidden"),
        "{unread}"
    );
    Ok("rolling, held, stale, stuck and faulty are found; the offered commands work; a forbidden kind is named".to_owned())
}

/// Uninstalls a release whose runner set goes without releasing anything. Gives one object's name.
fn leave_chart_objects_behind(namespace: &Namespace) -> Result<String> {
    let small = "--set=maxRunners=2";
    helm::upgrade(namespace).args(&[small]).run()?;
    let of_chart = "--selector=app.kubernetes.io/part-of=gha-rs";
    let set = namespace.kubectl(&format!(
        "get autoscalingrunnersets {of_chart} --output=name"
    ));
    let set = set.run()?.stdout;
    namespace.invoke("helm", "uninstall release").run()?;
    let strip = r#"--type=merge --patch={"metadata":{"finalizers":null}}"#;
    namespace
        .kubectl(&format!("patch {} {strip}", set.trim()))
        .run()?;
    let name = format!("get secrets {of_chart} --output=jsonpath={{.items[0].metadata.name}}");
    Ok(namespace.kubectl(&name).run()?.stdout)
}

pub fn live_token_is_the_servers(stage: &Stage) -> Result<String> {
    samples::install_farms(stage)?;
    let _release = Release::install(stage, &values())?;
    let namespace = stage.namespace("live")?;
    let check = |manifest: &Value| {
        namespace
            .invoke("poolwarden", "check - --live --output=json")
            .input(manifest)
    };
    let mut compared = 0;
    let mut compare = |original: Value, edited: Value| {
        namespace.apply(&original)?;
        let verdict = check(&edited).refused()?.json()?["objects"][0].take();
        let token = verdict["approvalToken"].as_str().context("no token")?;
        let server = namespace.kubectl("apply --dry-run=server").manifest(edited);
        server
            .refused()?
            .says(&format!("approve-rollout={token}"))?;
        compared += 1;
        anyhow::Ok(())
    };
    // A HostedCluster and a node class are counted over their NodePools.
    namespace.apply(NODE_POOL.original())?;
    let on_azure = json!({
        "metadata.name": "azure",
        "spec.template.spec.nodeClassRef.group": "karpenter.azure.com",
        "spec.template.spec.nodeClassRef.kind": "AKSNodeClass",
    });
    namespace.apply(edited(&samples::KARPENTER_POOL.original(), &on_azure))?;
    samples::for_each(|sample| match sample.is_gated() {
        true => compare(sample.original(), sample.edited()),
        false => Ok(()),
    })?;
    compare(samples::farm("west", "1"), samples::farm("west", "2"))?;
    let said = check(&HOSTED_CLUSTER.edited()).refused()?.stdout;
    ensure!(
        said.contains("\"pool\": \"workers\""),
        "no lookup shows in {said}"
    );

    let folder = stage.cluster.folder();
    let kubeconfig = std::fs::read_to_string(folder.join("Admin.kubeconfig"))?;
    std::fs::write(
        folder.join("expired"),
        kubeconfig.replace("Admin-", "Expired-"),
    )?;
    let expired = check(&NODE_POOL.edited()).args(&["--kubeconfig=expired"]);
    let expired = expired.refused()?.says("log in again")?;
    ensure!(
        expired.stdout.is_empty(),
        "an expired login gives a verdict"
    );
    Ok(format!(
        "{compared} tokens equal the server's, under the installed settings; an expired login is an error"
    ))
}
