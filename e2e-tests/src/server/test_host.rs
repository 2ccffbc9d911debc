//! policy-server's two endpoints, on top of the test host.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde_json::Value;

use super::https::Listener;
use super::{Mode, Policy, admission_review};
use crate::cluster::{Cluster, User};
use crate::host::{Capabilities, Module};

pub(super) fn start(cluster: &Cluster, module: &Module, policies: &[Policy]) -> Result<Listener> {
    let lookups = Capabilities::new(cluster.api(User::PolicyServer));
    let mut routes = HashMap::new();
    for policy in policies {
        let settings = module.validate_settings(&policy.settings);
        settings.with_context(|| format!("the settings of {}", policy.name))?;
        let grants = policy.context_aware_resources.iter();
        let grants = grants.map(|grant| (grant.api_version.as_str(), grant.kind.as_str()));
        let served = (policy.clone(), lookups.clone().granting(grants));
        routes.insert(policy.name.clone(), served);
    }
    let module = module.clone();
    Listener::start(cluster.identity.server_config()?, move |path, body| {
        let (endpoint, name) = path.rsplit_once('/').context("no policy named")?;
        let (policy, capabilities) = routes.get(name).context("no such policy")?;
        let review: Value = serde_json::from_slice(body)?;
        let request = &review["request"];
        let outcome = module.validate(request, &policy.settings, capabilities)?;
        let outcome = match (endpoint, policy.mode) {
            ("/audit", _) => outcome,
            (_, Mode::Monitor) => outcome.monitored(),
            _ if policy.mutating => outcome,
            _ => outcome.forbidding_mutation(),
        };
        let response = outcome.admission_response(&request["uid"]);
        Ok(admission_review("response", &response))
    })
}
