//! Approvals and denials under Helm, which applies a release one object at a time.

use anyhow::{Context, Result, ensure};
use poolwarden::keys::{APPROVE_ROLLOUT, PROTECT};
use poolwarden_e2e::cluster::{Invocation, Overlay};
use poolwarden_e2e::process::Output;
use serde_json::{Value, json};

use crate::chart::Release;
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
        // Each denied upgrade made a revision too, so the first approved one is the third.
        let rollback = |revision| namespace.invoke("helm", &format!("rollback release {revision}"));
        rollback(1).refused()?.says("needs approval")?;
        rollback(3).run()?;
    }
    Ok("two upgrades are approved in the values, and only the last can be rolled back".to_owned())
}

pub fn a_refusal_leaves_it_whole(stage: &Stage) -> Result<String> {
    let values = json!({"mode": "protect", "addOns": {"approval": true}});
    let _release = Release::install(stage, &values)?;
    let namespace = stage.namespace("whole")?;
    upgrade(&namespace).run()?;
    let set = "autoscalingrunnerset release";
    let delete_role = || namespace.kubectl("delete role release-gha-rs-manager --dry-run=server");
    delete_role().refused()?;

    let denial = namespace.invoke("helm", "uninstall release").refused()?;
    let tokens = printed_tokens(&denial.says("needs approval")?)?;
    expect_objects(&namespace, 5, 0)?;

    (namespace.kubectl(&format!("annotate {set} {APPROVE_ROLLOUT}={tokens}"))).run()?;
    delete_role().run()?;
    uninstall(&namespace)?;
    Ok("a denied uninstall leaves nothing Terminating, and an approved one nothing".to_owned())
}

pub fn leads_out_of_denials(stage: &Stage) -> Result<String> {
    let server = install(stage, json!({}))?;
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

    // Without the add-on's lookups, only the set itself can be refused.
    drop(server);
    let _server = stage.install(&Overlay::default())?;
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
