//! What the controller makes of a RunnerSet's template before it hashes the pod.

use crate::json::Json;
use crate::kube::quantity;
use crate::systems::arc_pod::arc_decoded;

/// How a RunnerSet runs Docker.
pub struct Docker {
    pub is_possible: bool,
    pub is_within_runner: bool,
    pub has_sidecar: bool,
    /// The sidecar needs a volume that `volumeSizeLimit: 0` turns off.
    pub lacks_volume: bool,
}

impl Docker {
    pub fn of(spec: &Json<'_>) -> Self {
        let is_possible = spec.get("containerMode").text() != "kubernetes";
        let is_within_runner = is_possible && spec.get("dockerdWithinRunnerContainer").is_true();
        let is_enabled = *spec.get("dockerEnabled") != Json::Flag(false);
        let has_sidecar = is_possible && is_enabled && !is_within_runner;
        let has_no_volume = quantity::printed(spec.get("volumeSizeLimit")).text() == "0";
        Docker {
            is_possible,
            is_within_runner,
            has_sidecar,
            lacks_volume: has_sidecar && has_no_volume,
        }
    }

    /// The pod spec without what the controller overwrites or fills in anyway.
    pub fn rendered<'a>(&self, pod: &Json<'a>) -> Json<'a> {
        let is_privileged =
            self.is_within_runner && pod.at("securityContext.seLinuxOptions").is_null();
        let containers = self.containers(pod.get("containers"), is_privileged);
        let pod = pod.rewrite(|key, value| match key {
            "restartPolicy" => Json::Null,
            "serviceAccountName" => value.when(self.is_possible),
            "volumes" => value.when(!value.items().is_empty()),
            _ => value.clone(),
        });
        pod.with(&["containers"], containers)
    }

    fn containers<'a>(&self, written: &Json<'a>, is_privileged: bool) -> Json<'a> {
        let rendered = |container: &Json<'a>| match container.name() {
            "runner" => Some(runner(container, is_privileged)),
            "docker" if !self.is_possible => None,
            "docker" if self.has_sidecar => Some(container.without(&["lifecycle"])),
            _ => Some(container.clone()),
        };
        let mut containers: Vec<_> = written.items().iter().filter_map(rendered).collect();
        // Where they are missing, the controller puts the runner first and the sidecar last.
        containers.pop_if(|last| self.has_sidecar && is_bare_sidecar(last));
        if written.named("runner").is_null() {
            containers.insert(0, Json::single("name", "runner"));
        }
        Json::list(containers)
    }
}

pub fn is_bare_sidecar(container: &Json<'_>) -> bool {
    arc_decoded(container) == Json::single("name", "docker")
}

fn runner<'a>(container: &Json<'a>, is_privileged: bool) -> Json<'a> {
    container.rewrite(|key, value| match key {
        "image" => Json::Null,
        "imagePullPolicy" => value.when(value.text() != "Always"),
        "env" => value.when(!value.items().is_empty()),
        "securityContext" if is_privileged => value.without(&["privileged"]).unless_empty(),
        "securityContext" => value.unless_empty(),
        _ => value.clone(),
    })
}
