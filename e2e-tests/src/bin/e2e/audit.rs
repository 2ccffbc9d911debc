//! Requests as Kubewarden's audit scanner makes them.

use anyhow::{Result, ensure};
use poolwarden::registry::{SYSTEMS, System};
use poolwarden_e2e::cluster::Overlay;
use poolwarden_e2e::server::review;
use serde_json::{Value, json};

use crate::samples;
use crate::stage::Stage;

pub fn reports_stored_faults(stage: &Stage) -> Result<String> {
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace("audit")?;
    samples::for_each(|sample| namespace.apply(sample.original()).map(drop))?;
    namespace.apply(samples::faulty())?;

    let settings = json!({"rules": {samples::SHARED_SET: "off"}});
    let server = stage.install(&Overlay::with(&["approval", "audit"]).and_settings(settings))?;
    let client = stage.cluster.identity.client();
    let scan = |object: &Value| {
        let has_kind = |system: &&&System| {
            system
                .kinds
                .iter()
                .any(|kind| samples::is_of_kind(object, kind))
        };
        let system = SYSTEMS.iter().find(has_kind).map_or("", |system| system.id);
        let url = server.url("audit", &format!("poolwarden-{system}"));
        review(&client, &url, &audit_request(object))
    };
    samples::for_each(|sample| {
        let response = scan(&namespace.stored(sample.original())?)?;
        // The scanner reports a message even on a pass.
        let clean = response["allowed"] == true && response["status"].is_null();
        ensure!(clean, "a sound object gives {response}");
        Ok(())
    })?;

    let mut faulty = namespace.stored(samples::faulty())?;
    let response = scan(&faulty)?;
    let message = response["status"]["message"].as_str().unwrap_or_default();
    let fails = response["allowed"] == false && response["status"]["code"] != 500;
    ensure!(
        fails && message.starts_with("[scale-bounds]"),
        "a fault gives {response}"
    );

    faulty["metadata"]["deletionTimestamp"] = faulty["metadata"]["creationTimestamp"].clone();
    let response = scan(&faulty)?;
    ensure!(
        response["allowed"] == true,
        "a terminating object gives {response}"
    );
    Ok("sound and terminating objects pass; a stored fault fails with its rule".to_owned())
}

/// A CREATE of the stored object by nobody, with the kind in place of the resource.
fn audit_request(object: &Value) -> Value {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    json!({
        "uid": object["metadata"]["uid"],
        "kind": {"group": group, "version": version, "kind": object["kind"]},
        "resource": {"group": group, "version": version, "resource": object["kind"]},
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "operation": "CREATE",
        "userInfo": {},
        "object": object,
        "oldObject": null,
        "options": null,
    })
}
