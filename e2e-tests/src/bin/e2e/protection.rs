//! What `approval.covers`, a second person, a freeze and house rules do under kubectl.

use anyhow::{Context, Result, ensure};
use poolwarden::Rule;
use poolwarden::keys::{APPROVE_ROLLOUT, APPROVED_BY, DEFAULTS, PROTECT};
use poolwarden_e2e::cluster::{Invocation, Overlay};
use poolwarden_e2e::process::Output;
use poolwarden_e2e::server::PolicyServer;
use poolwarden_testkit::path::edited;
use serde_json::{Value, json};

use crate::helm::CONTROLLER;
use crate::samples::{NODE_POOL, RUNNER_DEPLOYMENT, SCALE_SET, SHARED_SET, SHOOT};
use crate::stage::{Namespace, Said, Stage, annotation, same};

/// The policies and their gates, with these settings.
pub fn install(stage: &Stage, settings: Value) -> Result<PolicyServer> {
    stage.install(&Overlay::with(&["approval"]).and_settings(settings))
}

/// The whole value that a denial prints.
pub fn printed_tokens(denial: &Output) -> Result<String> {
    let (_, rest) = denial
        .stderr
        .split_once(&format!("{APPROVE_ROLLOUT}="))
        .context("no token")?;
    Ok(rest
        .chars()
        .take_while(|it| it.is_ascii_alphanumeric() || *it == ',')
        .collect())
}

struct Applier<'a> {
    namespace: Namespace<'a>,
    verb: &'static str,
}

/// Runs a check with client-side and with server-side apply, each in a namespace of its own.
fn both_ways(stage: &Stage, name: &str, check: impl Fn(&Applier) -> Result<()>) -> Result<()> {
    for (suffix, verb) in [("client", "apply"), ("server", "apply --server-side")] {
        let namespace = stage.namespace(&format!("{name}-{suffix}"))?;
        check(&Applier { namespace, verb }).context(verb)?;
    }
    Ok(())
}

impl Applier<'_> {
    fn apply(&self, object: &Value) -> Invocation {
        self.namespace.kubectl(self.verb).manifest(object)
    }

    fn delete(&self, object: &Value) -> Invocation {
        self.namespace
            .kubectl("delete --wait=false")
            .manifest(object)
    }

    fn annotate(&self, object: &Value, assignment: &str) -> Invocation {
        self.namespace
            .kubectl("annotate --overwrite")
            .manifest(object)
            .args(&[assignment])
    }
}

pub fn by(invocation: Invocation, user: &str, group: &str) -> Invocation {
    invocation.args(&[
        "--as",
        user,
        "--as-group=system:masters",
        "--as-group",
        group,
    ])
}

fn annotated(object: &Value, key: &str, value: &str) -> Value {
    edited(
        object,
        &json!({format!("metadata.annotations[\"{key}\"]"): value}),
    )
}

pub fn gates_what_is_covered(stage: &Stage) -> Result<String> {
    let covers = ["rollout", "restart", "scale-down", "hibernate", "delete"];
    let _server = install(
        stage,
        json!({"approval": {"minAffected": 10, "covers": covers}}),
    )?;
    both_ways(stage, "covers", |it| {
        for (object, change, forecast) in [
            (
                NODE_POOL.original(),
                json!({"spec.replicas": 0}),
                "will lose up to 12 nodes",
            ),
            (
                SHOOT.original(),
                json!({"spec.kubernetes.version": "1.33.2"}),
                "will restart kubelet",
            ),
            (
                SHOOT.original(),
                json!({"spec.hibernation.enabled": true}),
                "will be removed",
            ),
        ] {
            it.apply(&object).run()?;
            let changed = edited(&object, &change);
            let denial = it.apply(&changed).refused()?.says(forecast)?;
            it.namespace
                .paste_commands(&denial.says("needs approval")?)?;
            it.apply(&changed).run()?;
            it.apply(&object).run()?;
        }

        let pool = annotated(&NODE_POOL.original(), PROTECT, "true");
        it.apply(&pool).run()?;
        for collector in ["generic-garbage-collector", "namespace-controller"] {
            let deletion = it.delete(&pool).args(&["--dry-run=server"]);
            by(
                deletion,
                &format!("system:serviceaccount:kube-system:{collector}"),
                "any",
            )
            .run()?
            .quiet()?;
        }
        let denial = it
            .delete(&pool)
            .refused()?
            .says("[protected]")?
            .says("needs approval")?;
        it.namespace.paste_commands(&denial)?;
        it.delete(&pool)
            .run()?
            .says("will lose up to 12 nodes")
            .map(drop)
    })?;
    Ok("a scale-down, a restart, a hibernation and a deletion wait for their tokens".to_owned())
}

pub fn only_the_last_change_is_undone(stage: &Stage) -> Result<String> {
    let _server = install(stage, json!({}))?;
    both_ways(stage, "rollback", |it| {
        let with_image = |tag| {
            edited(
                &RUNNER_DEPLOYMENT.original(),
                &json!({"spec.template.spec.image": format!("runner:{tag}")}),
            )
        };
        it.apply(&with_image(0)).run()?;
        let mut approved = Value::Null;
        for tag in [1, 2] {
            let denial = it
                .apply(&with_image(tag))
                .refused()?
                .says(&format!("-> runner:{tag}"))?;
            // Once a manifest holds the annotation, a command would conflict with it.
            ensure!(
                denial.stderr.contains("kubectl annotate") == (tag == 1),
                "{}",
                denial.stderr
            );
            approved = annotated(&with_image(tag), APPROVE_ROLLOUT, &printed_tokens(&denial)?);
            it.apply(&approved).run()?;
        }
        it.apply(&with_image(0)).refused()?.says("needs approval")?;
        let undone = edited(&approved, &json!({"spec": with_image(1)["spec"]}));
        it.apply(&undone).run()?;
        it.apply(&approved).run().map(drop)
    })?;
    Ok("the last of two approved changes is undone and made again, and not both".to_owned())
}

pub fn needs_two_people(stage: &Stage) -> Result<String> {
    let approval =
        json!({"minAffected": 10, "approvers": {"groups": ["sre"]}, "secondPerson": true});
    let _server = install(
        stage,
        json!({"scopes": [{"namespaces": ["two-*"], "approval": approval}]}),
    )?;
    both_ways(stage, "two", |it| {
        let (ann, bob) = (|run| by(run, "ann", "sre"), |run| by(run, "bob", "dev"));
        let (pool, changed) = (NODE_POOL.original(), NODE_POOL.edited());
        bob(it.apply(&pool)).run()?;
        let denial = bob(it.apply(&changed))
            .refused()?
            .says("ask an approver other than you")?;
        let assignment = format!("{APPROVE_ROLLOUT}={}", printed_tokens(&denial)?);
        bob(it.annotate(&pool, &assignment))
            .refused()?
            .says("not among approval.approvers")?;
        ann(it.annotate(&pool, &assignment)).run()?;

        let forged = annotation(&it.namespace.stored(&pool)?, APPROVED_BY)?.replace("ann", "eve");
        ann(it.annotate(&pool, &format!("{APPROVED_BY}={forged}"))).run()?;
        ann(it.apply(&changed))
            .refused()?
            .says("the object has its token")?;
        bob(it.apply(&changed)).run().map(drop)
    })?;
    Ok("only ann can add the token, only bob can use it, and a forged record is undone".to_owned())
}

pub fn freeze_spares_the_exempt(stage: &Stage) -> Result<String> {
    let scope = json!({"namespaces": ["frozen-*"], "freeze": {"message": "until 4 January"}, "exemptGroups": ["on-call"]});
    let server = install(stage, json!({"scopes": [scope]}))?;
    both_ways(stage, "frozen", |it| {
        it.apply(&SCALE_SET.original()).run()?;
        by(it.apply(&SCALE_SET.edited()), "bob", "dev")
            .refused()?
            .says("[freeze] until 4 January")?;
        by(it.apply(&SCALE_SET.edited()), "ann", "on-call")
            .run()
            .map(drop)
    })?;
    let namespace = stage.namespace("frozen-outage")?;
    let controllers = [
        (SCALE_SET, CONTROLLER),
        (
            RUNNER_DEPLOYMENT,
            "system:serviceaccount:actions-runner-system:actions-runner-controller",
        ),
    ];
    for (sample, _) in &controllers {
        namespace.apply(sample.original())?;
    }
    drop(server);
    for (sample, controller) in &controllers {
        let edit = || namespace.kubectl("apply").manifest(sample.edited());
        edit().refused()?.says("failed calling webhook")?;
        by(edit(), controller, "any").run()?;
    }
    Ok(
        "a freeze holds bob and not the on-call group; ARC's controllers pass in an outage"
            .to_owned(),
    )
}

pub fn house_rules_roll_nothing(stage: &Stage) -> Result<String> {
    let rules = |pool| {
        json!({
            "rules": {SHARED_SET: "off"},
            "finalizers": {"required": ["example.com/billing"]},
            "defaults": {"nodeSelector": {"pool": pool}, "tolerations": [{"key": pool, "operator": "Exists"}]},
        })
    };
    let own = json!({"spec.template.spec.nodeSelector.arch": "arm64", "spec.template.spec.tolerations": [{"key": "own"}]});
    let manifests = [SCALE_SET, RUNNER_DEPLOYMENT].map(|sample| edited(&sample.original(), &own));
    let mut server = Some(install(stage, rules("one"))?);
    let mut pools = Vec::new();
    for (name, verb) in [
        ("house-client", "apply"),
        ("house-server", "apply --server-side"),
    ] {
        let it = Applier {
            namespace: stage.namespace(name)?,
            verb,
        };
        let mut specs = Vec::new();
        for manifest in &manifests {
            it.apply(manifest).run()?.quiet()?;
            let stored = it.namespace.stored(manifest)?;
            same(
                "the record",
                &json!(annotation(&stored, DEFAULTS)?),
                &json!("v1:nodeSelector=pool,tolerations=one"),
            )?;
            same(
                "the finalizers",
                &stored["metadata"]["finalizers"],
                &json!(["example.com/billing"]),
            )?;
            specs.push(stored["spec"].clone());
        }
        pools.push((it, specs));
    }
    for (settings, replaces) in [
        (rules("two"), false),
        (
            json!({"rules": {SHARED_SET: "off"}, "finalizers": {"known": ["example.com/billing"]}}),
            true,
        ),
    ] {
        drop(server.take());
        server = Some(install(stage, settings)?);
        for (it, specs) in &pools {
            for (manifest, spec) in manifests.iter().zip(specs) {
                it.apply(manifest).run()?.quiet()?;
                if replaces {
                    // The manifest has neither the defaults nor the finalizer.
                    let replaced = it.namespace.kubectl("replace").manifest(manifest).run()?;
                    replaced.says_only(Rule::FinalizerRemoved)?;
                }
                same("the spec", &it.namespace.stored(manifest)?["spec"], spec)?;
            }
        }
    }
    Ok("defaults outlive apply, replace, other defaults and none".to_owned())
}
