//! Times the everyday edits inside Kubewarden's policy-server, over TLS on loopback.

use std::path::{Path, absolute};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use poolwarden_e2e::process::isolated;
use poolwarden_e2e::server::{Policy, PolicyServer};
use poolwarden_e2e::tls::Identity;
use serde_json::{Value, json};

use crate::cases::everyday;
use crate::table::{heading, row};
use crate::workload::{Answer, Workload};

const ROUNDS: usize = 601;
const NAMES: [&str; 3] = ["poolwarden", "usual", "accept"];

/// `modules` are in the order of [`NAMES`].
pub fn measure(program: &str, modules: [&Path; 3]) -> Result<()> {
    // The server runs in a folder of its own. A bare name is looked up on the PATH.
    let program = match program.contains('/') {
        true => absolute(program)?,
        false => program.into(),
    };
    println!("Medians of {ROUNDS} requests, as a ratio to the module that reads nothing.");
    heading(&["Request", "poolwarden", "usual", "accept, µs"]);
    for (edit, _) in everyday::edits() {
        let [policy, usual, accept] = medians(&program, modules, &edit)?;
        let ratio = |time: Duration| format!("{:.2}", time.div_duration_f64(accept));
        let microseconds = accept.as_micros().to_string();
        row(&[&edit.name, &ratio(policy), &ratio(usual), &microseconds]);
    }
    Ok(())
}

fn medians(program: &Path, modules: [&Path; 3], edit: &Workload) -> Result<[Duration; 3]> {
    let payload: Value = serde_json::from_slice(&edit.payload)?;
    let mut policies = Vec::new();
    for (name, module) in NAMES.into_iter().zip(modules) {
        let policy = Policy::mutating(name, payload["settings"].clone());
        policies.push((absolute(module)?, policy));
    }
    let folder = tempfile::tempdir()?;
    let identity = Identity::create_in(folder.path())?;
    let mut command = isolated(&program.to_string_lossy(), folder.path());
    command.args(["--ignore-kubernetes-connection-failure", "--log-level=warn"]);
    let server = PolicyServer::start_real(command, folder.path(), &identity, &policies)?;

    let client = identity.client();
    let review = json!({
        "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": payload["request"],
    });
    let review = review.to_string();
    let mut samples = NAMES.map(|_| Vec::new());
    // The modules take turns, so that other load on the machine falls on all alike.
    for _ in 0..ROUNDS {
        for (name, samples) in NAMES.into_iter().zip(&mut samples) {
            let post = client.post(server.url("validate", name));
            let start = Instant::now();
            let mut reply = post.content_type("application/json").send(&review)?;
            let body = reply.body_mut().read_to_string()?;
            samples.push(start.elapsed());

            let is_allowed = name != NAMES[0] || edit.expected != Answer::Denied;
            let response = &serde_json::from_str::<Value>(&body)?["response"];
            ensure!(response["allowed"] == is_allowed, "{name} answered {body}");
        }
    }
    Ok(samples.map(|mut samples| *samples.select_nth_unstable(ROUNDS / 2).1))
}
