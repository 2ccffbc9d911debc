//! Kubewarden's lookup errors are plain text, so only a real server can confirm
//! that the policy tells them apart.

use anyhow::Result;
use poolwarden::keys::TRACK_CREDENTIALS;
use poolwarden_e2e::cluster::Overlay;
use poolwarden_e2e::process::wait_until;
use serde_json::json;

use crate::samples::SCALE_SET;
use crate::stage::{Said, Stage};

pub fn admit_and_name_the_cause(stage: &Stage) -> Result<String> {
    let namespace = stage.namespace("lookup-failures")?;
    let mut set = SCALE_SET.original();
    set["metadata"]["annotations"] = json!({TRACK_CREDENTIALS: "restart"});
    let create = || {
        namespace
            .kubectl("create --dry-run=server")
            .manifest(&set)
            .run()
    };

    let server = stage.install(&Overlay {
        spec: Some(json!({"settings": {"lookups": ["secrets"]}})),
        ..Overlay::default()
    })?;
    create()?.says("not granted")?;
    drop(server);

    let _server = stage.install(&Overlay::with(&["lookups"]))?;
    create()?.says("not found")?;

    let ours = "--selector=app.kubernetes.io/name=poolwarden";
    stage
        .cluster
        .kubectl(&["delete", "clusterrolebindings", ours])
        .run()?;
    wait_until("the grant to end", || {
        Ok(create()?.says("not found").is_err())
    })?;
    create()?.says("RBAC has forbidden")?;
    Ok("not granted, not found and forbidden each admit, and say which it is".to_owned())
}
