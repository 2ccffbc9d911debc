//! A stand-in for ARC's controllers, which builds a pool's pod where the policy only reasons
//! about it. It leaves out what cannot make a pod invalid, such as the variables that ARC adds.

use poolwarden_testkit::path::{edited, set};
use serde_json::{Value, json};

/// The error is why the controller makes no pod at all.
type Built<T> = Result<T, &'static str>;

pub fn pod_of(pool: &Value) -> Built<Value> {
    let template = &pool["spec"]["template"];
    let spec = match pool["kind"].as_str() {
        Some("RunnerSet") => of_runner_set(&pool["spec"])?,
        Some("RunnerDeployment") => of_runner(&template["spec"])?,
        _ => template["spec"].clone(),
    };
    let metadata = edited(&template["metadata"], &json!({"name": "runner"}));
    Ok(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}))
}

fn of_runner_set(config: &Value) -> Built<Value> {
    let mut pod = config["template"]["spec"].clone();
    if is_kubernetes_mode(config) {
        pod["serviceAccountName"] = config["serviceAccountName"].clone();
    }
    complete(&mut pod, config)?;
    for claim in items(&config["volumeClaimTemplates"]) {
        // The StatefulSet's claim is validated like an ephemeral volume's, and takes a volume's place.
        let name = claim["metadata"]["name"].as_str().unwrap_or_default();
        let volume =
            json!({"name": name, "ephemeral": {"volumeClaimTemplate": {"spec": claim["spec"]}}});
        set(&mut pod, &format!("volumes[{name}]"), volume);
    }
    Ok(pod)
}

fn of_runner(config: &Value) -> Built<Value> {
    let mut containers = items(&config["containers"]);
    if containers.is_empty() {
        containers.push(json!({"name": "runner"}));
        containers.extend(has_sidecar(config).then(|| json!({"name": "docker"})));
    }
    for container in &mut containers {
        let shared = match container["name"].as_str() {
            Some("runner") => json!({
                "env": config["env"],
                "envFrom": config["envFrom"],
                "resources.limits": config["resources"]["limits"],
                "resources.requests": config["resources"]["requests"],
            }),
            _ => json!({
                "env": config["dockerEnv"],
                "resources.limits": config["dockerdContainerResources"]["limits"],
                "resources.requests": config["dockerdContainerResources"]["requests"],
                "volumeMounts": config["dockerVolumeMounts"],
            }),
        };
        for (path, value) in shared.as_object().into_iter().flatten() {
            if container
                .pointer(&format!("/{}", path.replace('.', "/")))
                .is_none()
            {
                set(container, path, value.clone());
            }
        }
    }
    let mut pod = json!({"containers": containers, "securityContext": config["securityContext"]});
    complete(&mut pod, config)?;

    for (key, list) in [
        ("volumeMounts", "/containers/0/volumeMounts"),
        ("volumes", "/volumes"),
    ] {
        let list = pod.pointer_mut(list).expect("a list that `complete` made");
        if has(&config[key], "work") {
            if is_kubernetes_mode(config) {
                return Err("work is reserved in kubernetes mode");
            }
            set(list, "[work]", Value::Null);
        }
        append(list, items(&config[key]));
    }
    append(&mut pod["containers"], items(&config["sidecarContainers"]));
    for key in [
        "dnsConfig",
        "dnsPolicy",
        "ephemeralContainers",
        "initContainers",
        "nodeSelector",
        "priorityClassName",
        "serviceAccountName",
        "tolerations",
    ] {
        pod[key] = config[key].clone();
    }
    Ok(pod)
}

/// What both kinds get.
fn complete(pod: &mut Value, config: &Value) -> Built<()> {
    let work_dir = config["workDir"].as_str().unwrap_or("/runner/_work");
    let may_be_privileged = pod["securityContext"]["seLinuxOptions"].is_null();
    let mut containers = items(&pod["containers"]);
    let (mut volumes, mut mounts) = (Vec::new(), Vec::new());
    if is_kubernetes_mode(config) {
        containers.retain(|container| container["name"] != "docker");
        let runner = containers.iter().find(|it| it["name"] == "runner");
        let runner = runner.ok_or("kubernetes mode needs the container runner")?;
        if has(&pod["volumes"], "work") || has(&runner["volumeMounts"], "work") {
            return Err("work is reserved in kubernetes mode");
        }
        let claim = json!({"spec": config["workVolumeClaimTemplate"]});
        volumes.push(json!({"name": "work", "ephemeral": {"volumeClaimTemplate": claim}}));
        mounts.push(("work", work_dir));
    }
    if config["volumeSizeLimit"] != 0 {
        volumes.push(json!({"name": "runner"}));
        mounts.push(("runner", "/runner"));
    }
    if !containers.iter().any(|it| it["name"] == "runner") {
        containers.insert(0, json!({"name": "runner"}));
    }
    if has_sidecar(config) {
        if !containers.iter().any(|it| it["name"] == "docker") {
            containers.push(json!({"name": "docker"}));
        }
        volumes.extend((!has(&pod["volumes"], "work")).then(|| json!({"name": "work"})));
        volumes.push(json!({"name": "var-run"}));
        mounts.extend([("work", work_dir), ("var-run", "/run")]);
    }
    for container in &mut containers {
        append(&mut container["volumeMounts"], Vec::new());
        let is_privileged = if container["name"] == "runner" {
            if config["image"].is_string() {
                container["image"] = config["image"].clone();
            }
            config["dockerdWithinRunnerContainer"] == true && !is_kubernetes_mode(config)
        } else if container["name"] == "docker" && has_sidecar(config) {
            container["securityContext"].is_null()
        } else {
            continue;
        };
        if is_privileged && may_be_privileged {
            container["securityContext"]["privileged"] = json!(true);
        }
        if container["image"].is_null() {
            container["image"] = json!("example.com/default:1");
        }
        let own = &mut container["volumeMounts"];
        let added = mounts
            .iter()
            .filter(|(name, _)| *name == "runner" || !has(own, name));
        let added = added
            .map(|(name, path)| json!({"name": name, "mountPath": path}))
            .collect();
        append(own, added);
    }
    pod["containers"] = json!(containers);
    pod["restartPolicy"] = json!("Never");
    append(&mut pod["volumes"], volumes);
    Ok(())
}

fn is_kubernetes_mode(config: &Value) -> bool {
    config["containerMode"] == "kubernetes"
}

fn has_sidecar(config: &Value) -> bool {
    !is_kubernetes_mode(config)
        && config["dockerEnabled"] != false
        && config["dockerdWithinRunnerContainer"] != true
}

fn items(list: &Value) -> Vec<Value> {
    list.as_array().cloned().unwrap_or_default()
}

fn has(list: &Value, name: &str) -> bool {
    items(list).iter().any(|item| item["name"] == name)
}

fn append(list: &mut Value, more: Vec<Value>) {
    *list = json!([items(list), more].concat());
}
