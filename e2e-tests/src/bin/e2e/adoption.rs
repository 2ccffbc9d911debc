//! Installing the policy over objects that were there first.

use anyhow::Result;
use poolwarden::keys::ROLLOUT_HASH;
use poolwarden_e2e::cluster::Overlay;
use serde_json::json;

use crate::samples;
use crate::stage::{Said, Stage, annotation, same};

pub fn changes_no_spec(stage: &Stage) -> Result<String> {
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace("adoption")?;
    samples::for_each(|sample| namespace.apply(sample.original()).map(drop))?;
    namespace.apply(samples::faulty())?;

    let _server = stage.install(&Overlay::with(&["approval"]))?;
    let kinds = samples::for_each(|sample| {
        let mut before = namespace.stored(sample.original())?;
        let rewrite = namespace.kubectl("replace --output=json").manifest(&before);
        let after = rewrite.run()?.quiet()?.json()?;
        annotation(&after, ROLLOUT_HASH)?;
        if before["kind"] == "RunnerDeployment" {
            let assumed = json!({"runner-deployment-name": before["metadata"]["name"]});
            before["spec"]["selector"] = json!({"matchLabels": assumed});
        }
        same("the spec", &after["spec"], &before["spec"])?;
        for field in ["labels", "finalizers"] {
            same(field, &after["metadata"][field], &before["metadata"][field])?;
        }
        Ok(())
    })?;

    let label = namespace
        .kubectl("label team=ci")
        .manifest(samples::faulty());
    label.run()?.says("Warning: [scale-bounds] ")?;
    Ok(format!(
        "rewriting {kinds} kinds changes no spec, bar the selector default; an old fault only warns"
    ))
}
