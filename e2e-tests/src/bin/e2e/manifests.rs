//! The files under `deploy/`.

use anyhow::{Result, ensure};
use poolwarden::Settings;
use poolwarden_e2e::cluster::{Overlay, User, upstream_crds};
use poolwarden_e2e::repository_path;

use crate::stage::{Skipped, Stage};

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

/// The YAML blocks of the install page add up to one kustomization.
pub fn as_documented(stage: &Stage) -> Result<String> {
    let page = std::fs::read_to_string(repository_path("docs/guide/install.md"))?;
    let blocks = page.split("```yaml\n").skip(1);
    let mut blocks = Vec::from_iter(blocks.filter_map(|rest| rest.split("```").next()));
    // The others continue the list of patches.
    blocks.sort_by_key(|block| block.starts_with("components:"));
    let mut objects = stage.cluster.kustomize(&blocks.concat())?;
    objects.retain(|object| object["kind"] == "ClusterAdmissionPolicy");
    let mut gates = 0;
    for spec in objects.iter().map(|policy| &policy["spec"]) {
        let is_gate = spec["mutating"] == false;
        gates += usize::from(is_gate);
        let module = spec["module"].as_str().unwrap_or_default();
        let patched = module
            .ends_with(concat!("/policies/poolwarden:v", env!("CARGO_PKG_VERSION")))
            && spec["mode"] == "monitor"
            && (spec["settings"]["rules"]["finalizer-removed"] == "deny") != is_gate
            && spec["matchConditions"].to_string().contains("not-arc") == is_gate;
        ensure!(patched, "the page's patches give {spec}");
        Settings::parse(&spec["settings"].to_string())?;
    }
    ensure!(gates == 1, "the page's add-ons give {gates} gates");
    Ok(format!(
        "the overlay of docs/guide/install.md gives {} policies, patched as it says",
        objects.len()
    ))
}

pub fn grant_least_access(stage: &Stage) -> Result<String> {
    let wrong_order = stage
        .cluster
        .render(&Overlay::with(&["lookups", "approval"]));
    let refused = wrong_order.is_err_and(|e| e.to_string().contains("/spec/settings/lookups"));
    ensure!(refused, "an approval gate without lookups can be built");

    let _server = stage.install(&Overlay::with(&ADD_ONS))?;
    let server = User::PolicyServer.name();
    let scanner = "system:serviceaccount:kubewarden:audit-scanner";
    for (user, verb, resource, expected) in [
        (server, "get", "secrets", "yes"),
        (server, "list", "secrets", "no"),
        (server, "update", "secrets", "no"),
        (server, "watch", "nodepools.hypershift.openshift.io", "yes"),
        (server, "list", "shoots", "no"),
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
