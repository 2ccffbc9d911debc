//! The settings under which a pool's Machines are replaced, wherever they are written.

use serde_json::{Value, json};

use crate::estimate::group::{Blocker, Eviction, Reference, Rounding, share, written};
use crate::estimate::object::{first, text};
use crate::estimate::time;

/// HyperShift and Rancher fill these from their own objects, which they copy to a MachineDeployment.
pub(crate) struct Rules {
    /// The object that has these settings.
    pub source: Reference,
    /// `None` if an autoscaler sets it.
    pub replicas: Option<u64>,
    pub strategy: Strategy,
    pub max_surge: Value,
    pub max_unavailable: Value,
    /// `Oldest`, `Newest`, or anything else for the order of names.
    pub deletion_order: String,
    /// `None` leaves it to each Machine.
    pub eviction: Option<Eviction>,
    /// A pause or the like.
    pub hold: Option<Blocker>,
    /// Why no replacement can be created.
    pub no_new_machines: Option<Blocker>,
    /// The Kubernetes version that each Machine is to have.
    pub version: Option<String>,
    /// The `spec` of the Machine template, if it is known.
    pub template: Option<Value>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Strategy {
    Rolling,
    OnDelete,
    /// That of a control plane.
    OneAtATime,
    /// This many are updated at once and keep their machine. The text names the setting.
    InPlace(u64, String),
}

impl Rules {
    /// Cluster API's defaults.
    pub fn new(source: Reference) -> Self {
        Self {
            source,
            replicas: None,
            strategy: Strategy::Rolling,
            max_surge: json!(1),
            max_unavailable: json!(0),
            deletion_order: String::new(),
            eviction: None,
            hold: None,
            no_new_machines: None,
            version: None,
            template: None,
        }
    }

    /// Takes what a MachineDeployment's spec or a worker of a topology sets, in either API version.
    pub fn take_worker(&mut self, worker: &Value, machine: &Value) {
        let strategy = first(worker, &["rollout.strategy", "strategy", "rolloutStrategy"]);
        match text(&strategy["type"]) {
            "OnDelete" => self.strategy = Strategy::OnDelete,
            "RollingUpdate" => self.strategy = Strategy::Rolling,
            _ => {}
        }
        self.take_rolling_update(&strategy["rollingUpdate"]);
        let order = first(
            worker,
            &["deletion.order", "strategy.rollingUpdate.deletePolicy"],
        );
        if let Some(order) = order.as_str() {
            self.deletion_order = order.to_owned();
        }
        self.replicas = worker["replicas"].as_u64().or(self.replicas);
        self.version = (machine["version"].as_str().map(str::to_owned)).or(self.version.take());
        self.eviction = drain_timeout(machine).or(self.eviction.take());
    }

    pub fn take_rolling_update(&mut self, rolling: &Value) {
        let limits = [
            ("maxSurge", &mut self.max_surge),
            ("maxUnavailable", &mut self.max_unavailable),
        ];
        for (key, limit) in limits {
            if !rolling[key].is_null() {
                *limit = rolling[key].clone();
            }
        }
    }

    pub fn rolling_rule(&self) -> String {
        let [surge, unavailable] = [&self.max_surge, &self.max_unavailable].map(written);
        format!("maxSurge {surge} + maxUnavailable {unavailable}")
    }

    /// The surge and the unavailable members of a pool of this size.
    pub fn limits(&self, size: u64) -> Option<(u64, u64)> {
        let surge = share(&self.max_surge, size, Rounding::Up)?;
        match (surge, share(&self.max_unavailable, size, Rounding::Down)?) {
            (0, 0) => Some((0, 1)),
            limits => Some(limits),
        }
    }
}

/// The drain of a Machine with this spec, if the spec says anything about it.
pub(crate) fn drain_timeout(machine: &Value) -> Option<Eviction> {
    let seconds = machine["deletion"]["nodeDrainTimeoutSeconds"].as_u64();
    match seconds {
        Some(seconds) => Some(deadline("nodeDrainTimeoutSeconds", &format!("{seconds}s"))),
        None => Some(deadline(
            "nodeDrainTimeout",
            machine["nodeDrainTimeout"].as_str()?,
        )),
    }
}

/// A timeout of 0 is none.
pub(crate) fn deadline(setting: &str, timeout: &str) -> Eviction {
    match time::duration(timeout).is_some_and(|timeout| !timeout.is_zero()) {
        true => Eviction::Deadline(format!(
            "the node goes anyway after its {setting} of {timeout}"
        )),
        false => Eviction::Drain,
    }
}
