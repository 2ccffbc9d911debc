//! The shell blocks of docs/guide/gitops.md, run as they are written.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use poolwarden_e2e::cluster::Overlay;
use poolwarden_e2e::process::Output;
use poolwarden_e2e::repository_path;

use crate::stage::{Said, Stage};

const UPGRADE: &str = "helm upgrade --install linux ./chart -n runners -f values.yaml";

pub fn as_documented(stage: &Stage) -> Result<String> {
    let page = fs::read_to_string(repository_path("docs/guide/gitops.md"))?;
    let blocks = page.split("```sh\n").skip(1);
    let recipes = Vec::from_iter(blocks.filter_map(|rest| rest.split("```").next()));
    let [diff, dry_run, deployed, stored, post_renderer] = recipes[..] else {
        bail!(
            "the page has {} recipes, and this step knows five",
            recipes.len()
        );
    };
    let server = stage.install(&Overlay::with(&["approval"]))?;
    stage.namespace("runners")?;
    let shell = Shell::new(stage)?;

    shell.passes(
        "git init --quiet && git add runners.yaml
        git -c user.name=test -c user.email=test@example.com commit --quiet --message=first
        git update-ref refs/remotes/origin/main HEAD
        kubectl apply -n runners -f runners.yaml
        echo '      group: large' >>runners.yaml",
    )?;
    for recipe in [&format!("echo '*' >.gitignore\n{diff}"), stored] {
        let said = shell.passes(recipe)?.stdout;
        ensure!(
            said.contains("will be replaced (up to 12 runners)"),
            "{said}"
        );
    }

    // A field that is removed shows only to its own manager.
    shell.passes(&format!(
        "echo 'nodeSelector: {{disk: ssd}}' >values.yaml\n{UPGRADE}"
    ))?;
    let denied = shell
        .run(&format!("echo 'unused: 1' >values.yaml\n{UPGRADE}"))?
        .failed()?;
    let real = token(&denied.stderr)?;
    shell.run(dry_run)?.failed()?.says(real)?;
    shell.passes(&dry_run.replace("--field-manager helm", ""))?;
    let gated = deployed.replace(
        "check -",
        "check - --settings <(echo 'approval: {minAffected: 10}')",
    );
    let said = shell.run(&gated)?.failed()?.stdout;
    ensure!(
        token(&said)? == real,
        "the server's token is {real}, but: {said}"
    );

    drop(server);
    stage.cluster.set_webhooks(&[])?;
    shell.passes(post_renderer)?;
    let set = shell.passes("kubectl get autoscalingrunnerset windows -n runners -o yaml")?;
    ensure!(
        set.stdout.contains("poolwarden.io/rollout-hash"),
        "{}",
        set.stdout
    );
    Ok("all five recipes run; a removed field gets the token that Helm's upgrade gets".to_owned())
}

fn token(text: &str) -> Result<&str> {
    let after = text.split_once("poolwarden.io/approve-rollout=");
    let token = after.and_then(|(_, rest)| rest.get(..16));
    token.with_context(|| format!("no token in:\n{text}"))
}

/// Bash, in a folder with the files that the recipes name.
struct Shell<'a> {
    stage: &'a Stage,
    folder: PathBuf,
}

impl<'a> Shell<'a> {
    fn new(stage: &'a Stage) -> Result<Self> {
        let folder = stage.cluster.folder().join("recipes");
        fs::create_dir(&folder)?;
        let fixtures = repository_path("e2e-tests/fixtures");
        fs::copy(
            fixtures.join("runner-deployment.yaml"),
            folder.join("runners.yaml"),
        )?;
        std::os::unix::fs::symlink(fixtures.join("chart"), folder.join("chart"))?;
        std::os::unix::fs::symlink(repository_path("cli"), folder.join("cli"))?;
        Ok(Self { stage, folder })
    }

    fn run(&self, script: &str) -> Result<Output> {
        let script = format!("cd \"$1\"\n{script}");
        let folder = self.folder.to_string_lossy();
        let arguments = ["-eo", "pipefail", "-c", &script, "bash", &folder];
        self.stage.cluster.invoke("bash").args(&arguments).output()
    }

    fn passes(&self, script: &str) -> Result<Output> {
        self.run(script)?.succeeded()
    }
}
