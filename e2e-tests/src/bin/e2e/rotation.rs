//! Credentials tracking, through lookups with the RBAC of `deploy/`.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use poolwarden::keys::{CREDENTIALS_HASH, TRACK_CREDENTIALS};
use poolwarden_e2e::cluster::Overlay;
use poolwarden_e2e::process::{Output, wait_until};
use poolwarden_e2e::server::PolicyServer;
use serde_json::{Value, json};

use crate::samples::{HOSTED_CLUSTER, NODE_POOL, SCALE_SET};
use crate::stage::{Namespace, Said, Stage, annotation, same};

/// In every Secret's data. Its length is a multiple of three, so that it shows in base64.
const CANARY: &str = "canary-canary-canary-";

pub fn restarts_the_listener(stage: &Stage) -> Result<String> {
    let server = stage.install(&Overlay::with(&["lookups"]))?;
    let namespace = stage.namespace("rotation-arc")?;
    let secret = |n: u8| tracked_secret("github", "github_token", &format!("{CANARY}{n}"));
    let mut set = SCALE_SET.original();
    namespace
        .apply(&set)?
        .says("Warning: [missing-reference] ")?;
    namespace.apply(secret(1))?;

    let untracked = namespace.stored(&set)?;
    set["metadata"]["annotations"] = json!({TRACK_CREDENTIALS: "restart"});
    namespace.apply(&set)?.quiet()?;
    let tracked = namespace.stored(&set)?;
    annotation(&tracked, CREDENTIALS_HASH)?;
    same(
        "the spec after opting in",
        &tracked["spec"],
        &untracked["spec"],
    )?;

    await_notice(&namespace, &secret(2), "linux")?;
    let edit = namespace.apply(secret(2))?.says("[credentials-changed] ")?;
    let completed = namespace.paste_commands(&edit)?;
    let completed = completed.says("[rollout] ")?.says("listener")?;
    let rotated = namespace.stored(&set)?;
    let mut rest = rotated["spec"].clone();
    let template = rest
        .as_object_mut()
        .and_then(|it| it.remove("listenerTemplate"));
    ensure!(template.is_some(), "the listener would not restart");
    same("the rest of the spec", &rest, &tracked["spec"])?;

    for verb in ["apply", "replace"] {
        namespace.kubectl(verb).manifest(&set).run()?.quiet()?;
        let spec = &namespace.stored(&set)?["spec"];
        same(&format!("the spec after {verb}"), spec, &rotated["spec"])?;
    }
    keeps_the_secret(&server, &[edit, completed])?;

    let mut second = set.clone();
    second["metadata"]["name"] = json!("second");
    namespace.apply(&second)?;
    let first_spec = rotated["spec"].clone();
    let second_spec = namespace.stored(&second)?["spec"].take();
    let misnamed = tracked_secret("github", "token", CANARY);
    namespace
        .kubectl("replace")
        .manifest(misnamed)
        .run()?
        .says("[credentials-invalid] ")?;
    namespace.apply(&set)?.says("would not come back")?;
    same(
        "the spec beside a broken Secret",
        &namespace.stored(&set)?["spec"],
        &first_spec,
    )?;

    namespace.kubectl("delete secret github").run()?;
    namespace.paste_commands(&namespace.apply(secret(3))?)?;
    for (set, spec) in [(&set, first_spec), (&second, second_spec)] {
        ensure!(
            namespace.stored(set)?["spec"] != spec,
            "a listener would not restart"
        );
    }
    Ok(
        "the printed command changes only spec.listenerTemplate, once, of each set; a broken Secret restarts nothing, and a re-created one is delivered"
            .to_owned(),
    )
}

pub fn refuses_an_edit_in_place(stage: &Stage) -> Result<String> {
    let server = stage.install(&Overlay::with(&["lookups"]))?;
    let namespace = stage.namespace("rotation-hypershift")?;
    let config = |n: u8| {
        let auth = BASE64_STANDARD.encode(format!("{CANARY}:{n}"));
        json!({"auths": {"registry.example.com": {"auth": auth}}}).to_string()
    };
    let secret = |n| tracked_secret("pull-1", ".dockerconfigjson", &config(n));
    let mut cluster = HOSTED_CLUSTER.original();
    cluster["metadata"]["annotations"] = json!({TRACK_CREDENTIALS: "enforce"});
    namespace.apply(secret(1))?;
    namespace.apply(&cluster)?.quiet()?;
    namespace.apply(NODE_POOL.original())?;
    let before = namespace.stored(&cluster)?;

    await_notice(&namespace, &secret(2), "\"workers\"")?;
    let edit = namespace.kubectl("replace").manifest(secret(2)).refused()?;
    let edit = edit.says("denied the request: [credentials-changed]")?;
    namespace
        .kubectl("label secret pull-1 team=ci")
        .run()?
        .quiet()?;

    // The commands read the new content from a file of this name.
    std::fs::write(stage.cluster.folder().join("FILE"), config(2))?;
    let renamed = namespace.paste_commands(&edit)?.says("[rollout] ")?;
    let after = namespace.stored(&cluster)?;
    let stale = annotation(&after, CREDENTIALS_HASH)? == annotation(&before, CREDENTIALS_HASH)?;
    ensure!(!stale, "the baseline is still that of the old Secret");
    keeps_the_secret(&server, &[edit, renamed])?;
    Ok("an edit of the pull Secret is denied; the printed commands rotate it by name".to_owned())
}

fn tracked_secret(name: &str, key: &str, value: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "labels": {TRACK_CREDENTIALS: "true"}},
        "data": {key: BASE64_STANDARD.encode(value)},
    })
}

/// Kubewarden serves lists from a watch, which may not have seen the Secret's user yet.
fn await_notice(namespace: &Namespace, edited: &Value, user: &str) -> Result<()> {
    wait_until(&format!("an edit of the Secret to name {user}"), || {
        let edit = namespace
            .kubectl("replace --dry-run=server")
            .manifest(edited);
        let said = edit.output()?.stderr;
        Ok(said.contains("[credentials-changed]") && said.contains(user))
    })
}

fn keeps_the_secret(server: &PolicyServer, outputs: &[Output]) -> Result<()> {
    let log = server.log()?;
    let spellings = [CANARY.to_owned(), BASE64_STANDARD.encode(CANARY)];
    for text in outputs.iter().map(|output| &output.stderr).chain([&log]) {
        let leaks = spellings.iter().any(|canary| text.contains(canary));
        ensure!(!leaks, "Secret data in:\n{text}");
    }
    Ok(())
}
