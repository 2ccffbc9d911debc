//! A Shoot's pools, with what they inherit.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::inputs::{Entry, INHERITED, Layout, scoped};
use super::operations::{self, AT_MAINTENANCE, AT_MAINTENANCE_PATH, NOW, NOW_PATH, Operations};
use super::recipe::Effective;
use super::timing::{self, CONFINED, HIBERNATION};
use super::{in_place, provider};
use crate::Rule;
use crate::digest::{FULL, sha256};
use crate::engine::{Certainty, Effect, Input, Pool, Timing};
use crate::json::Json;
use crate::object::{Object, Write};
use crate::review::Review;
use crate::text::quoted_list;
use crate::version::Version;

pub const LAYOUT: Layout = Layout {
    list: "spec.provider.workers",
    version: "kubernetes.version",
    machine_type: "machine.type",
    image_name: "machine.image.name",
    image_version: "machine.image.version",
    kubelet: "kubernetes.kubelet",
    reserved: "kubernetes.kubelet.kubeReserved",
    eviction: "kubernetes.kubelet.evictionHard",
    cpu_policy: "kubernetes.kubelet.cpuManagerPolicy",
};
pub const DNS: &str = "spec.systemComponents.nodeLocalDNS.enabled";
const AZURE_IDENTITY: &str = "spec.provider.infrastructureConfig.identity";

/// Whether node-local DNS is part of a pool's key, given that it is on.
pub fn dns_needs_new_nodes(shoot: &Object<'_>, version: &Json<'_>) -> bool {
    let proxy = shoot.at("spec.kubernetes.kubeProxy");
    let is_ipvs = proxy.get("enabled").is_true() && proxy.get("mode").text() == "IPVS";
    is_ipvs || Version::parse(version.text()).is_some_and(|version| version < Version(1, 34, 0))
}

/// The pool's own value if it has one, else the Shoot's. A block is chosen whole.
pub fn effective<'j, 'a>(shoot: &'j Object<'a>, pool: &'j Json<'a>, path: &str) -> &'j Json<'a> {
    Some(pool.at(path))
        .filter(|own| own.is_set())
        .unwrap_or_else(|| shoot.spec().at(path))
}

/// One credential's last rotation, and the pools that still have the one before.
struct Rotation<'s, 'a> {
    block: &'s Json<'a>,
    pending: BTreeMap<&'s str, &'s Json<'a>>,
}

impl<'s, 'a> Rotation<'s, 'a> {
    fn of(shoot: &'s Object<'a>, credential: &str) -> Self {
        let block = shoot.at("status.credentials.rotation").get(credential);
        let mut pending = BTreeMap::new();
        // In reverse, so that the first entry of a name wins, as in Gardener.
        pending.extend(
            block
                .get("pendingWorkersRollouts")
                .items()
                .iter()
                .rev()
                .map(|entry| (entry.name(), entry)),
        );
        Rotation { block, pending }
    }

    fn time(&self, pool: &str) -> Json<'a> {
        let time = self
            .pending
            .get(pool)
            .unwrap_or(&self.block)
            .get("lastInitiationTime");
        time.when(time.text().len() <= 64)
    }
}

pub fn describe<'a>(shoot: &Object<'a>, write: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let inherited: Rc<str> = INHERITED.into();
    let provider = shoot.at("spec.provider.type").text();
    let rotations =
        ["certificateAuthorities", "serviceAccountKey"].map(|name| Rotation::of(shoot, name));
    let operations = [
        (
            NOW_PATH,
            Operations::of(shoot, NOW),
            timing::of_operation(write),
        ),
        (
            AT_MAINTENANCE_PATH,
            Operations::of(shoot, AT_MAINTENANCE),
            Timing::Held("to the maintenance window"),
        ),
    ];
    let held = timing::hold(write);
    let has_dns = shoot.at(DNS).is_true();
    // If none of these changed, a pool's version crossed 1.34, and that field is listed anyway.
    let dns_causes = [
        DNS,
        "spec.kubernetes.kubeProxy.mode",
        "spec.kubernetes.kubeProxy.enabled",
    ];
    let dns_cause = dns_causes.into_iter().find(|path| write.changes(path));
    let hibernation = hibernation(shoot);
    let identity = azure_identity(shoot, provider);

    let describe_pool = |json: &Json<'a>| {
        let entry = Entry::new(&LAYOUT, json);
        let [version, kubelet] = [LAYOUT.version, LAYOUT.kubelet].map(|path| {
            let scope = if json.at(path).is_set() {
                &entry.scope
            } else {
                &inherited
            };
            scoped(path, effective(shoot, json, path), scope)
        });
        let effective = Effective {
            pool: json.clone(),
            version: version.value.clone(),
            kubelet: kubelet.value.clone(),
            rotated: rotations
                .each_ref()
                .map(|rotation| rotation.time(json.name())),
            has_dns_item: has_dns && dns_needs_new_nodes(shoot, &version.value),
        };
        let rolls = (!entry.is_in_place).then_some(Effect::Replace);

        let mut inputs = entry.core(&LAYOUT, &version, &kubelet);
        inputs.push(entry.replaces(entry.input("cri.name")));
        let mut dns = Input::new(
            "node-local-dns",
            &Json::Flag(true).when(effective.has_dns_item),
        );
        dns.source = dns_cause;
        inputs.push(
            dns.causes(dns_cause.and(rolls), Certainty::Will)
                .hashed(!entry.is_in_place),
        );
        inputs.extend(provider::inputs(&entry, provider));
        inputs.push(identity.clone().causes(rolls, Certainty::May));
        inputs.extend(entry.restarts(version, kubelet));
        let units = ["caBundle", "sysctls", "machine.image.providerConfig"];
        inputs
            .extend(units.map(|path| entry.input(path).causes(Effect::Restart, Certainty::Likely)));

        let is_pending = rotations
            .iter()
            .any(|rotation| rotation.pending.contains_key(json.name()));
        for (path, operations, timing) in &operations {
            let value = operations.updating(json.name(), entry.is_in_place, is_pending);
            let input = Input {
                timing: *timing,
                ..Input::new(path, &value)
            };
            inputs.push(
                input
                    .causes(entry.update(), Certainty::Will)
                    .weighed(operations::newly_present)
                    .printable(),
            );
        }
        inputs.push(hibernation.clone());

        let mut pool = entry.into_pool(inputs);
        pool.held = held;
        pool.upstream = Some(Box::new(move || effective.upstream()));
        pool
    };
    shoot
        .at(LAYOUT.list)
        .items()
        .iter()
        .map(describe_pool)
        .collect()
}

/// As a digest: the block is free-form, and is compared once for each pool.
fn azure_identity<'a>(shoot: &Object<'a>, provider: &str) -> Input<'a> {
    let identity = shoot.at(AZURE_IDENTITY).pruned();
    let digest =
        (provider == "azure" && identity.is_set()).then(|| sha256(&identity.to_json(), FULL));
    Input::new(AZURE_IDENTITY, &digest.map_or(Json::Null, Json::from))
}

/// Schedules hibernate clusters every night, so this is forecast and not gated.
fn hibernation<'a>(shoot: &Object<'a>) -> Input<'a> {
    let input = Input {
        timing: Timing::Now,
        is_gated: false,
        ..Input::new(HIBERNATION, shoot.at(HIBERNATION))
    };
    (input.causes(Effect::Remove, Certainty::Will).printable())
        .weighed(|_, new| new.is_true().then_some(Certainty::Will))
        .note("hibernation deletes every machine, without a drain")
}

pub fn remark(review: &mut Review<'_, '_>) {
    let write = Write::new(&review.old, &review.new);
    let (Some(old), new, report) = (write.old, write.new, &mut review.report) else {
        return;
    };
    in_place::check_shoot(old, new, report);

    let pairs = in_place::pairs(old, new, &LAYOUT);
    for (before, after) in &pairs {
        let maximum = after.get("maximum").count();
        if maximum.is_some() && maximum < before.get("maximum").count() {
            let path = format!("{}[{}].maximum", LAYOUT.list, after.name());
            report.warn_at(
                Rule::Rollout,
                &path,
                "is lowered, so the nodes above it are removed",
            );
        }
    }
    if write.changes("spec.kubernetes.kubelet") {
        let is_hidden = |before: &Json<'_>, after: &Json<'_>| {
            after.at(LAYOUT.kubelet).is_set()
                && before.at(LAYOUT.kubelet).to_json() == after.at(LAYOUT.kubelet).to_json()
        };
        let hidden: Vec<_> = pairs
            .iter()
            .filter(|(before, after)| is_hidden(before, after))
            .map(|(_, pool)| pool.name())
            .collect();
        if !hidden.is_empty() {
            let text = format!(
                "does not reach a pool with its own kubelet block; edit it there too: {}",
                quoted_list(&hidden)
            );
            report.add_at(Rule::SuspectConfig, "spec.kubernetes.kubelet", &text);
        }
    }
    let was_releasing = Operations::of(old, NOW).reconciles();
    if old.at(CONFINED).is_true()
        && (!new.at(CONFINED).is_true() || (timing::is_released(write) && !was_releasing))
    {
        let message = "this write releases any earlier edits that were confined to the maintenance window, which may replace nodes now";
        report.warn(Rule::Rollout, CONFINED, message);
    }
}
