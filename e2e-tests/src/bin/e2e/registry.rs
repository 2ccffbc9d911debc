//! `make push` to a registry on loopback, and the way back.

use std::fs;
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use poolwarden_e2e::host::{Capabilities, Module, built_module_path};
use poolwarden_e2e::process::{Daemon, Output, free_ports, is_on_path, isolated};
use poolwarden_e2e::repository_path;
use serde_json::{Value, json};

use crate::stage::{Skipped, Stage, same};

pub fn push_pull_run(stage: &Stage) -> Result<String> {
    let folder = stage.cluster.folder().join("registry");
    fs::create_dir(&folder)?;
    let [port] = free_ports()?;
    let host = format!("127.0.0.1:{port}");
    let _registry = start_registry(&folder, &host)?;

    let mut make = Command::new("make");
    make.current_dir(repository_path(""))
        .args(["--assume-old=annotated-policy.wasm", "push", "PLAIN_HTTP=1"])
        .arg(format!("REGISTRY={host}"));
    Output::of(&mut make, "")?.succeeded()?;

    let repository = format!("{host}/poolwarden");
    let reference = format!("{repository}:v{}", env!("CARGO_PKG_VERSION"));
    let manifest = run(&folder, "crane", &["manifest", "--insecure", &reference])?.json()?;
    let layer = kubewardens_layer(&manifest)?;
    let digest = layer["digest"].as_str().context("no digest")?;
    let blob = format!("{repository}@{digest}");
    let fetch = [
        "blob",
        "fetch",
        "--plain-http",
        "--output=pulled.wasm",
        &blob,
    ];
    run(&folder, "oras", &fetch)?;
    let pulled = fs::read(folder.join("pulled.wasm"))?;
    ensure!(
        pulled == fs::read(built_module_path())?,
        "other bytes came back"
    );

    let chart = format!("oci://{host}/charts/poolwarden");
    let template = [
        "template",
        &chart,
        "--plain-http",
        "--set=systems={hypershift}",
    ];
    let rendered = run(&folder, "helm", &template)?.stdout;
    let knows_module = rendered.contains(&format!("module: registry://{reference}\n"));
    ensure!(knows_module, "the pushed chart gives:\n{rendered}");

    let request = &poolwarden_testkit::example("selector-default").request;
    let outcome = Module::compile(&pulled)?.validate(request, &json!({}), &Capabilities::none())?;
    ensure!(outcome.allowed && !outcome.patch.is_empty(), "{outcome:?}");
    if !is_on_path("kwctl") {
        return Ok(format!(
            "pushed with oras, pulled, run by the test host: {digest}"
        ));
    }
    let expected = outcome.admission_response(&request["uid"]);
    let response = kwctl_run(&folder, &host, &reference, request)?;
    same("kwctl's patch", &response["patch"], &expected["patch"])?;
    Ok(format!("pushed, pulled and run with kwctl: {digest}"))
}

fn start_registry(folder: &Path, host: &str) -> Result<Daemon> {
    let mut command;
    if is_on_path("docker-registry") {
        let config = json!({
            "version": "0.1",
            "http": {"addr": host},
            "storage": {"filesystem": {"rootdirectory": folder.join("storage")}},
        });
        fs::write(folder.join("config.yml"), config.to_string())?;
        command = isolated("docker-registry", folder);
        command.args(["serve", "config.yml"]);
    } else if is_on_path("kwctl") {
        // crane's registry omits a Location header that kwctl insists on.
        bail!(Skipped("a push with kwctl needs docker-registry on PATH"));
    } else {
        command = isolated("crane", folder);
        command.args(["registry", "serve", "--address", host]);
    }
    Daemon::start(&mut command, folder, || TcpStream::connect(host).is_ok())
}

/// The only layer, if the manifest is one that Kubewarden pulls.
fn kubewardens_layer(manifest: &Value) -> Result<&Value> {
    let layer = &manifest["layers"][0];
    let shape = json!([
        manifest["config"]["mediaType"],
        layer["mediaType"],
        manifest["layers"][1],
        manifest["annotations"]["io.kubewarden.policy.title"],
    ]);
    let expected = json!([
        "application/vnd.wasm.config.v1+json",
        "application/vnd.wasm.content.layer.v1+wasm",
        null,
        "poolwarden",
    ]);
    same("the manifest", &shape, &expected)?;
    Ok(layer)
}

fn kwctl_run(folder: &Path, host: &str, reference: &str, request: &Value) -> Result<Value> {
    let sources = json!({"insecure_sources": [host]});
    fs::write(folder.join("sources.json"), sources.to_string())?;
    fs::write(folder.join("request.json"), request.to_string())?;
    // Without this it would contact Sigstore's public service.
    fs::write(folder.join("no-trust.json"), "{}")?;
    let arguments = [
        "run",
        "--sources-path=sources.json",
        "--sigstore-trust-config=no-trust.json",
        "--request-path=request.json",
        &format!("registry://{reference}"),
    ];
    run(folder, "kwctl", &arguments)?.json()
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<Output> {
    Output::of(isolated(program, folder).args(arguments), "")?.succeeded()
}
