//! Approvals and denials under Helm, which applies a release one object at a time.

use anyhow::{Context, Result, ensure};
use poolwarden::keys::{APPROVE_ROLLOUT, PROTECT};
use poolwarden_e2e::cluster::Invocation;
use poolwarden_e2e::process::Output;
use serde_json::{Value, json};

use crate::helm::{objects, uninstall, upgrade};
use crate::protection::{install, printed_tokens};
use crate::stage::{Namespace, Said, Stage};

fn with_values(namespace: &Namespace, values: &Value) -> Invocation {
    upgrade(namespace).args(&["--values=-"]).input(values)
}

fn approving(mut values: Value, denial: &Output) -> Result<Value> {
    values["annotations"][APPROVE_ROLLOUT] = printed_tokens(denial)?.into();
    Ok(values)
}

/// Helm keeps only a denial's own text, so the command is taken from there.
fn run_last_command(stage: &Stage, denial: &Output) -> Result<()> {
    let (_, rest) = denial
        .stderr
        .rsplit_once("kubectl patch ")
        .context("no command")?;
    let line = rest.lines().next().unwrap_or_default();
    // An uninstall prints the whole denial in quotes.
    let command = format!("kubectl patch {}", line.trim_end_matches('"'));
    stage
        .cluster
        .invoke("sh")
        .args(&["-ec", &command])
        .run()
        .map(drop)
}

fn expect_objects(namespace: &Namespace, live: usize, terminating: usize) -> Result<()> {
    let objects = objects(namespace)?;
    let is_terminating = |object: &&Value| object["metadata"]["deletionTimestamp"].is_string();
    let found = objects.iter().filter(is_terminating).count();
    let counts = (objects.len() - found, found);
    ensure!(
        counts == (live, terminating),
        "{counts:?} objects are live and terminating"
    );
    Ok(())
}

pub fn approves_through_values(stage: &Stage) -> Result<String> {
    let _server = install(stage, json!({}))?;
    for (name, way) in [
        ("values-client", "--server-side=false"),
        ("values-server", "--server-side=true"),
    ] {
        let namespace = stage.namespace(name)?;
        upgrade(&namespace).args(&[way]).run()?;
        for tag in [2, 3] {
            let values = json!({"image": format!("runner:{tag}")});
            let denial = with_values(&namespace, &values).args(&[way]).refused()?;
            let denial = denial
                .says("Helm release's values")?
                .says(&format!("-> runner:{tag}; "))?;
            with_values(&namespace, &approving(values, &denial)?)
                .args(&[way])
                .run()?;
        }
        namespace.invoke("helm", "rollback release 1").run()?;
    }
    Ok("two upgrades are approved in the values, and rolled back in one".to_owned())
}

pub fn leads_out_of_denials(stage: &Stage) -> Result<String> {
    let _server = install(stage, json!({}))?;
    let namespace = stage.namespace("stranded")?;
    upgrade(&namespace).run()?;
    let values = json!({"kubernetesMode": true, "annotations": {PROTECT: "true"}});
    let denial = with_values(&namespace, &values).refused()?;
    namespace.invoke("helm", "rollback release 1").run()?;
    expect_objects(&namespace, 5, 3)?;
    run_last_command(stage, &denial)?;
    expect_objects(&namespace, 5, 0)?;
    with_values(&namespace, &approving(values, &denial)?).run()?;
    expect_objects(&namespace, 8, 0)?;

    let denial = namespace
        .invoke("helm", "uninstall release")
        .refused()?
        .says("[protected]")?;
    expect_objects(&namespace, 1, 7)?;
    run_last_command(stage, &denial)?;
    namespace.invoke("helm", "rollback release 4").run()?;
    expect_objects(&namespace, 8, 0)?;

    namespace
        .kubectl(&format!("annotate autoscalingrunnerset release {PROTECT}-"))
        .run()?;
    uninstall(&namespace)?;
    Ok(
        "the printed command mends a rollback of a denied upgrade, and a denied uninstall"
            .to_owned(),
    )
}
