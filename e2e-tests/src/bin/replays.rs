//! Writes what `kwctl run` needs for each example: `request.json`, and `replay.yml` if
//! it reads the cluster. With `--check`, fails if they are stale.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use poolwarden_e2e::host::{Capabilities, HostCall, Module, Objects, built_module_path};
use poolwarden_e2e::repository_path;
use serde_json::{Value, json};

fn main() -> Result<()> {
    let only_check = match std::env::args().nth(1).as_deref() {
        None => false,
        Some("--check") => true,
        Some(_) => bail!("usage: replays [--check]"),
    };
    let module = Module::load(&built_module_path())?;
    for example in poolwarden_testkit::examples() {
        let cluster = Capabilities::new(Objects(example.context));
        let outcome = module.validate(&example.request, &example.settings, &cluster)?;
        let request = format!("{:#}\n", example.request);
        let calls = Some(outcome.host_calls).filter(|calls| !calls.is_empty());
        let replay = calls.as_deref().map(recording).transpose()?;
        for (file, wanted) in [("request.json", Some(request)), ("replay.yml", replay)] {
            let name = format!("examples/{}/{file}", example.name);
            let path = repository_path(&name);
            if fs::read_to_string(&path).ok() == wanted {
                continue;
            }
            let text = wanted.with_context(|| format!("{name} is stray: no lookup is made"))?;
            ensure!(!only_check, "{name} is stale; run `make replays`");
            fs::write(&path, text)?;
            println!("Wrote {name}");
        }
    }
    Ok(())
}

/// What `kwctl run --record-host-capabilities-interactions` would write.
fn recording(calls: &[HostCall]) -> Result<String> {
    let exchanges = calls.iter().map(exchange).collect::<Result<Vec<_>>>()?;
    let exchanges = serde_yaml::to_string(&exchanges)?;
    Ok(format!(
        "# Written by `make replays`. Do not edit.\n{exchanges}"
    ))
}

fn exchange(call: &HostCall) -> Result<Value> {
    let query = call.query.as_ref().context("a call that is no lookup")?;
    let tag = match query.name {
        Some(_) => "KubernetesGetResource",
        None => "KubernetesListResourceAll",
    };
    let response = match &call.reply {
        Ok(payload) => json!({"type": "Success", "payload": str::from_utf8(payload)?}),
        Err(message) => json!({"type": "Error", "message": message}),
    };
    let request = format!("!{tag}\n{}", serde_yaml::to_string(query)?);
    Ok(json!({"type": "Exchange", "request": request, "response": response}))
}
