//! Each of kubectl's ways to write, for every system.

use anyhow::{Context, Result, ensure};
use poolwarden::keys::ROLLOUT_HASH;
use poolwarden_e2e::cluster::Overlay;
use serde_json::json;

use crate::samples::{self, RUNNER_DEPLOYMENT, Sample};
use crate::stage::{Namespace, Said, Stage, annotation, same};

/// How an object is made, and how it is changed.
const WAYS: [(&str, &str, &str); 3] = [
    ("replace", "create", "replace"),
    ("apply", "apply", "apply"),
    ("server-side", "apply --server-side", "apply --server-side"),
];

pub fn every_way_of_writing(stage: &Stage) -> Result<String> {
    let _server = stage.install(&Overlay::default())?;
    let mut kinds = 0;
    for (way, create, update) in WAYS {
        let namespace = stage.namespace(&format!("writes-{way}"))?;
        kinds =
            samples::for_each(|sample| life_of(sample, &namespace, create, update)).context(way)?;
        let denied = namespace.kubectl(create).manifest(samples::faulty());
        denied
            .refused()?
            .says("denied the request: [scale-bounds]")?;
    }
    Ok(format!(
        "{kinds} kinds by create, replace, apply, server-side apply and dry run; a repeat changes nothing"
    ))
}

fn life_of(sample: &Sample, namespace: &Namespace, create: &str, update: &str) -> Result<()> {
    let (original, edited) = (sample.original(), sample.edited());
    let write = |verb: &str, object| {
        let command = namespace.kubectl(&format!("{verb} --output=json"));
        command.manifest(object).run()
    };
    let created = write(create, &original)?.quiet()?.json()?;
    let repeated = write(update, &original)?.quiet()?.json()?;
    same("the object written twice", &repeated, &created)?;

    let dry_run = write(&format!("{update} --dry-run=server"), &edited)?;
    let promised = dry_run.says("Warning: [rollout] ")?.json()?;
    same(
        "the object after a dry run",
        &namespace.stored(&original)?,
        &created,
    )?;

    let updated = write(update, &edited)?
        .says("Warning: [rollout] ")?
        .json()?;
    let hash = annotation(&updated, ROLLOUT_HASH)?;
    ensure!(
        hash != annotation(&created, ROLLOUT_HASH)?,
        "the hash stayed"
    );
    ensure!(
        hash == annotation(&promised, ROLLOUT_HASH)?,
        "the dry run had another hash"
    );
    let repeated = write(update, &edited)?.quiet()?.json()?;
    same("the object edited twice", &repeated, &updated)
}

pub fn monitor_mode_only_warns(stage: &Stage) -> Result<String> {
    let _server = stage.install(&Overlay {
        spec: Some(json!({"mode": "monitor"})),
        ..Overlay::default()
    })?;
    let namespace = stage.namespace("monitor")?;
    let faulty = namespace.apply(samples::faulty())?;
    faulty.says("Warning: [scale-bounds] ")?;
    namespace.apply(RUNNER_DEPLOYMENT.original())?.quiet()?;
    let edited = RUNNER_DEPLOYMENT.edited();
    namespace.apply(&edited)?.says("Warning: [rollout] ")?;
    let stored = namespace.stored(&edited)?;
    ensure!(
        annotation(&stored, ROLLOUT_HASH).is_err(),
        "a hash was stamped"
    );
    same("the spec", &stored["spec"], &edited["spec"])?;
    Ok("denials and forecasts arrive as warnings, and nothing is changed".to_owned())
}
