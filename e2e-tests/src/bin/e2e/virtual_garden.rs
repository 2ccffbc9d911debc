//! Shoots in a second API server, connected by the commands of `docs/guide/shoots.md`.

use std::fs;

use anyhow::{Context, Result, bail};
use poolwarden::keys::ROLLOUT_HASH;
use poolwarden_e2e::cluster::{Cluster, Overlay, User};
use poolwarden_e2e::process::{Output, wait_until};
use poolwarden_e2e::repository_path;
use poolwarden_e2e::server::{Policy, PolicyServer};
use serde_json::{Value, json};

use crate::samples::SHOOT;
use crate::stage::{Namespace, Said, Stage, annotation};

pub fn guards_shoots(stage: &Stage) -> Result<String> {
    let page = fs::read_to_string(repository_path("docs/guide/shoots.md"))?;
    let blocks = page.split("```sh\n").skip(1);
    let blocks = Vec::from_iter(blocks.filter_map(|rest| rest.split("```").next()));
    let [connect, dry_run, connect_gate, disconnect] = blocks[..] else {
        bail!("the page has {} blocks of commands, not 4", blocks.len());
    };
    let server = install_in_runtime(stage)?;
    let address = format!("server={}", server.address());
    let connect = connect.replacen("server=policy-server-default.kubewarden.svc", &address, 1);
    let connect_both = [&connect, connect_gate].concat();

    let garden = Cluster::start()?;
    garden.install_crds_without_schema("core.gardener.cloud")?;
    std::os::unix::fs::symlink(repository_path("deploy"), garden.folder().join("deploy"))?;
    let (original, edited) = (SHOOT.original(), SHOOT.edited());
    fs::write(garden.folder().join("shoot.yaml"), edited.to_string())?;
    let project = Namespace::new(&garden, "default");
    let paste = |script: &str| {
        let mut shell = garden.command("sh", User::Admin);
        shell.env("RUNTIME", stage.cluster.kubeconfig(User::Admin));
        shell.env("GARDEN", garden.kubeconfig(User::Admin));
        Output::of(shell.args(["-ec", script]), "")
    };
    let await_answer = |text: &str| wait_until(text, || Ok(paste(dry_run)?.stderr.contains(text)));

    project.apply(&original)?;
    paste(dry_run)?
        .succeeded()?
        .quiet()
        .context("before the connection")?;

    paste(&connect)?.succeeded()?;
    await_answer("Warning: [rollout] ")?;
    paste(&connect_both)?.succeeded()?;
    project.paste_commands(&paste(dry_run)?.failed()?)?;
    project.apply(&edited)?.says("Warning: [rollout] ")?;
    annotation(&project.stored(&edited)?, ROLLOUT_HASH)?;

    // Each further edit of the file differs from what is stored, and is not approved.
    let unapproved = edited.to_string().replace("m5.xlarge", "m5.2xlarge");
    fs::write(garden.folder().join("shoot.yaml"), unapproved)?;
    outdate_ca(&garden)?;
    await_answer("x509: certificate signed by unknown authority")?;
    paste(&connect_both)?.succeeded()?;
    await_answer("denied the request: [rollout-approval]")?;

    drop(server);
    await_answer(r#"failed calling webhook "poolwarden-gardener-shoots-gate."#)?;
    paste(disconnect)?.succeeded()?;
    wait_until("edits to pass again", || Ok(paste(dry_run)?.success))?;
    Ok("unguarded until connected; then forecast, gated and approved; a new CA and an uninstall as documented".to_owned())
}

/// As Kubewarden's controller does it, down to the names under which the policies are served.
fn install_in_runtime(stage: &Stage) -> Result<PolicyServer> {
    let runtime = &stage.cluster;
    let mut manifests = runtime.render(&Overlay::with(&["approval"]))?;
    manifests.retain(|it| it["metadata"]["labels"]["poolwarden.io/system"] == "gardener-shoots");
    let manifests = runtime.apply_rbac(manifests)?;
    let served = |manifest: &Value| {
        let mut policy = Policy::from_manifest(manifest)?;
        policy.name.insert_str(0, "clusterwide-");
        Ok(policy)
    };
    let policies = manifests.iter().map(served).collect::<Result<Vec<_>>>()?;
    let server = PolicyServer::start(runtime, &stage.implementation, &policies)?;
    let webhooks = manifests.iter().map(|it| runtime.webhook_for(it, &server));
    runtime.set_webhooks(&Vec::from_iter(webhooks))?;
    Ok(server)
}

/// Has the garden trust a CA that the PolicyServer's certificate is not from.
fn outdate_ca(garden: &Cluster) -> Result<()> {
    let path = "/webhooks/0/clientConfig/caBundle";
    let patch = json!([{"op": "replace", "path": path, "value": garden.identity.ca_bundle()}]);
    for configuration in [
        "mutatingwebhookconfiguration/poolwarden-gardener-shoots",
        "validatingwebhookconfiguration/poolwarden-gardener-shoots-gate",
    ] {
        let command = [
            "patch",
            configuration,
            "--type=json",
            "--patch",
            &patch.to_string(),
        ];
        garden.kubectl(&command).run()?;
    }
    Ok(())
}
