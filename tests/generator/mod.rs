//! Seeded objects for each registered kind, mixed from its fixtures.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use poolwarden::registry::kind_covers;
use poolwarden::{KindInfo, Settings};
use poolwarden_testkit::path::{edited, set};
use poolwarden_testkit::{declared_kind, fixtures, objects};
use serde_json::{Value, json};

/// A multiple of three bytes, so that its base64 starts every longer text's.
pub const CANARY: &str = "canary_7c1e5";

pub struct Generator {
    pub is_gated: bool,
    rng: Rng,
    sound: Vec<Value>,
    starts: Vec<Value>,
    changes: Vec<Value>,
}

/// Runs a property on every built-in kind, and a declared one. `POOLWARDEN_SEEDS` asks for a longer run.
pub fn for_each_kind(mut property: impl FnMut(&mut Generator)) {
    let seeds = std::env::var("POOLWARDEN_SEEDS").map_or(30, |seeds| seeds.parse().unwrap());
    let fixtures = fixtures();
    let settings = Settings::parse(&json!({"kinds": [declared_kind()]}).to_string()).unwrap();
    for kind in &settings.kinds() {
        let of_kind = || {
            fixtures
                .iter()
                .filter(|fixture| is_of(kind, &fixture.case.request["object"]))
        };
        let mut generator = Generator {
            is_gated: kind.gated,
            rng: Rng::new(),
            sound: objects()
                .values()
                .filter(|object| is_of(kind, object))
                .cloned()
                .collect(),
            starts: of_kind()
                .map(|fixture| fixture.case.request["object"].clone())
                .collect(),
            changes: of_kind()
                .filter_map(|fixture| fixture.change.clone())
                .chain([json!({})])
                .collect(),
        };
        assert!(
            !generator.sound.is_empty(),
            "add a {} to tests/fixtures/objects.yaml",
            kind.kind
        );
        generator.starts.extend(generator.sound.clone());
        generator.starts.retain(|object| {
            object["spec"].as_str().is_none() && object["metadata"]["deletionTimestamp"].is_null()
        });
        generator
            .changes
            .retain(|change| change["metadata.deletionTimestamp"].is_null());
        for seed in 0..seeds {
            generator.rng.seed(seed);
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| property(&mut generator))) {
                eprintln!("failed for {} with seed {seed}", kind.kind);
                resume_unwind(panic);
            }
        }
    }
}

fn is_of(kind: &KindInfo, object: &Value) -> bool {
    let api_version = [kind.group, kind.versions[0]].join("/");
    kind_covers(kind.kind, object["kind"].as_str().unwrap_or_default())
        && object["apiVersion"] == api_version.trim_start_matches('/')
}

fn children(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(map) => map.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    }
}

impl Generator {
    pub fn sound(&mut self) -> Value {
        self.rng.choice(&self.sound).unwrap().clone()
    }

    /// An object that may have faults.
    pub fn object(&mut self) -> Value {
        let start = self.rng.choice(&self.starts).unwrap().clone();
        let edits = self.rng.usize(0..3);
        self.changed(start, edits)
    }

    pub fn pair(&mut self) -> (Value, Value) {
        let old = self.object();
        let edits = self.rng.usize(1..4);
        (old.clone(), self.changed(old, edits))
    }

    pub fn choice(&mut self, among: usize) -> usize {
        self.rng.usize(..among)
    }

    pub fn changed(&mut self, object: Value, edits: usize) -> Value {
        (0..edits).fold(object, |object, _| {
            edited(&object, self.rng.choice(&self.changes).unwrap())
        })
    }

    /// The object with one value replaced by a value of any type.
    pub fn damaged(&mut self, object: &Value) -> Value {
        let mut object = object.clone();
        let mut target = &mut object;
        while self.rng.u8(0..8) > 0 && !children(target).is_empty() {
            target = self.rng.choice(children(target)).unwrap();
        }
        let junk = [
            json!(null),
            json!(-1),
            json!(1.5),
            json!(true),
            json!("\n"),
            json!([[CANARY]]),
            json!({"name": [CANARY]}),
        ];
        *target = self.rng.choice(junk).unwrap();
        object
    }

    /// The object with a new secret wherever people keep them.
    pub fn with_secrets(&mut self, object: &Value) -> Value {
        let secret = format!("{CANARY}{}", self.rng.u32(..));
        let mut object = object.clone();
        let mut paths = vec![
            r#"metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]"#,
            "stringData.password",
            "data.config",
            "spec.template.metadata.annotations.image",
            "spec.template.spec.env[TOKEN].value",
            "spec.template.spec.containers[runner].env[image].value",
            "spec.template.spec.containers[runner].command",
            "spec.githubConfigUrl",
            "spec.githubConfigSecret",
            "spec.proxy.https.url",
            "spec.configuration.proxy.httpsProxy",
            "spec.provider.workers[cpu].providerConfig.key",
            "spec.provider.workers[cpu].caBundle",
            "spec.pools[cpu].providerConfig.key",
            r#"metadata.annotations["hypershift.openshift.io/kubevirt-vm-jsonpatch"]"#,
            "status.registration.token",
        ];
        self.rng.shuffle(&mut paths);
        paths.truncate(8);
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        if api_version.contains("karpenter") || api_version.contains("cattle.io") {
            paths.extend([
                "secretKey",
                "cloudinit[0].name",
                "spec.userData",
                "spec.tags.token",
                "spec.agentEnvVars[TOKEN].value",
                "spec.rkeConfig.machineGlobalConfig.token",
                "spec.rkeConfig.machineGlobalConfig.kubelet-arg[0].name",
                "spec.rkeConfig.machinePools[work].userdata.inlineUserdata",
                "spec.rkeConfig.registries.mirrors.example.endpoint[0]",
            ]);
        }
        for path in &paths {
            set(&mut object, path, secret.clone().into());
        }
        // Too particular to be left to chance among the others.
        if object["apiVersion"]
            .to_string()
            .contains("cluster.x-k8s.io/")
        {
            for path in [
                "spec.kubeadmConfigSpec.files[0].content",
                "spec.kubeadmConfigSpec.users[admin].passwd",
                "spec.kubeadmConfigSpec.joinConfiguration.discovery.bootstrapToken.token",
                "spec.template.spec.files[0].content",
                "spec.topology.variables[password].value.name",
                "spec.topology.controlPlane.variables.overrides[password].value",
                "spec.variables[password].schema.openAPIV3Schema.default",
                "spec.patches[password].definitions[0].jsonPatches[0].value.name",
            ] {
                set(&mut object, path, secret.clone().into());
            }
        }
        for path in [
            "data.github_token",
            r#"data[".dockerconfigjson"]"#,
            r#"data["id_rsa.pub"]"#,
        ] {
            set(&mut object, path, BASE64_STANDARD.encode(&secret).into());
        }
        object
    }
}
