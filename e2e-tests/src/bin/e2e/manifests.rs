//! The files under `deploy/`.

use std::fs;

use anyhow::{Result, bail, ensure};
use poolwarden_e2e::cluster::{Overlay, User, upstream_crds};
use poolwarden_e2e::{repository_path, yaml_documents};
use serde_json::json;

use crate::stage::{Skipped, Stage, same};

const ADD_ONS: [&str; 3] = ["approval", "audit", "lookups"];

pub fn accepted_by_the_crd(stage: &Stage) -> Result<String> {
    let reason = "Kubewarden's CRD is among those of POOLWARDEN_UPSTREAM";
    upstream_crds()?.ok_or(Skipped(reason))?;
    let mut count = 0;
    for choice in 0..1 << ADD_ONS.len() {
        let mut add_ons = ADD_ONS.to_vec();
        let mut bits = (0..).map(|bit| choice >> bit & 1 == 1);
        add_ons.retain(|_| bits.next() == Some(true));
        let objects = stage.cluster.render(&Overlay::with(&add_ons))?;
        let apply = ["apply", "--dry-run=server", "--validate=strict"];
        stage.cluster.kubectl(&apply).objects(&objects).run()?;
        count = objects.len();
    }
    Ok(format!(
        "all {count} objects are accepted, in every combination of add-ons"
    ))
}

pub fn add_ons_work_in_any_order(stage: &Stage) -> Result<String> {
    let rendered = |add_ons: &[_]| stage.cluster.render(&Overlay::with(add_ons));
    let usual = json!(rendered(&ADD_ONS)?);
    for mut order in [ADD_ONS, ["lookups", "audit", "approval"]] {
        for _ in ADD_ONS {
            order.rotate_left(1);
            same(&order.join(", "), &json!(rendered(&order)?), &usual)?;
        }
    }
    Ok("all six orders give the same objects".to_owned())
}

/// Follows "Write the overlay" on the Kustomize page, in a folder that stands for a clone.
pub fn as_documented(stage: &Stage) -> Result<String> {
    let page = fs::read_to_string(repository_path("docs/guide/kustomize.md"))?;
    let blocks = Vec::from_iter(page.split("```").skip(1).step_by(2));
    let blocks = Vec::from_iter(blocks.iter().filter_map(|it| it.split_once('\n')));
    let [
        ("yaml", settings),
        ("sh", commands),
        ("yaml", kustomization),
        ..,
    ] = blocks[..]
    else {
        bail!("the page has other blocks than this step follows");
    };
    let clone = stage.cluster.folder();
    std::os::unix::fs::symlink(repository_path("deploy"), clone.join("deploy"))?;
    fs::create_dir(clone.join("my-cluster"))?;
    fs::write(clone.join("my-cluster/settings.yaml"), settings)?;
    fs::write(clone.join("my-cluster/kustomization.yaml"), kustomization)?;
    stage.cluster.invoke("sh").args(&["-ec", commands]).run()?;
    let built = stage.cluster.kubectl(&["kustomize", "my-cluster"]).run()?;
    let validate = stage.cluster.invoke("poolwarden").args(&["validate", "-"]);
    validate.input(&built.stdout).run()?;

    let mut objects = yaml_documents(&built.stdout)?;
    objects.retain(|object| object["kind"] == "ClusterAdmissionPolicy");
    let mut gates = 0;
    for spec in objects.iter().map(|policy| &policy["spec"]) {
        let is_gate = spec["mutating"] == false;
        gates += usize::from(is_gate);
        let module = spec["module"].as_str().unwrap_or_default();
        let patched = module
            .ends_with(concat!("/policies/poolwarden:v", env!("CARGO_PKG_VERSION")))
            && spec["mode"] == "monitor"
            && spec["settings"]["rules"]["finalizer-removed"] == "deny"
            && spec["failurePolicy"] == "Ignore"
            && spec["matchConditions"].to_string().contains("on-call") == is_gate;
        ensure!(patched, "the page's patches give {spec}");
    }
    ensure!(gates == 1, "the page's add-ons give {gates} gates");
    Ok(format!(
        "the overlay of docs/guide/kustomize.md gives {} policies, patched as it says",
        objects.len()
    ))
}

pub fn grant_least_access(stage: &Stage) -> Result<String> {
    let _server = stage.install(&Overlay::with(&ADD_ONS))?;
    let server = User::PolicyServer.name();
    let scanner = "system:serviceaccount:kubewarden:audit-scanner";
    for (user, verb, resource, expected) in [
        (server, "get", "secrets", "yes"),
        (server, "list", "secrets", "no"),
        (server, "update", "secrets", "no"),
        (server, "watch", "nodepools.hypershift.openshift.io", "yes"),
        (server, "list", "shoots", "yes"),
        (server, "update", "shoots", "no"),
        (scanner, "list", "shoots", "yes"),
        (scanner, "list", "runnerdeployments", "yes"),
        (scanner, "get", "secrets", "no"),
    ] {
        let question = ["auth", "can-i", verb, resource, "--as", user];
        let answer = stage.cluster.kubectl(&question).output()?.stdout;
        let answer = answer.trim();
        ensure!(answer == expected, "may {user} {verb} {resource}: {answer}");
    }
    Ok("the add-ons grant reads only, and nobody may list Secrets".to_owned())
}
