//! Which nodes are outdated now, and which a planned edit makes so.

use std::collections::BTreeSet;
use std::rc::Rc;

use poolwarden::{Certainty, Effect};
use serde_json::Value;

use super::{CLASS_NAME, Claim};
use crate::estimate::group::{Edit, Reference};
use crate::estimate::object::{Labels, Object, items, text};
use crate::estimate::time;

const REQUIREMENTS: &str = "spec.template.spec.requirements";
const IMAGES: &str = "spec.amiSelectorTerms";
const SUBNETS: &str = "spec.subnetSelectorTerms";
const RESERVATIONS: &str = "spec.capacityReservationSelectorTerms";
const ZONE: &str = "topology.kubernetes.io/zone";
const POOL_HASH: &str = "karpenter.sh/nodepool-hash";
const CLASS_HASHES: [&str; 2] = [
    "karpenter.k8s.aws/ec2nodeclass-hash",
    "karpenter.azure.com/aksnodeclass-hash",
];

/// A stored NodePool and its class.
pub(super) struct Drift<'a> {
    pool: &'a Object,
    class: Option<&'a Object>,
}

impl<'a> Drift<'a> {
    pub fn new(pool: &'a Object, class: Option<&'a Object>) -> Self {
        Self { pool, class }
    }

    /// The condition `Drifted` comes some time after an edit, so this also makes the comparisons
    /// that lead to it.
    pub fn is_outdated(&self, claim: &Object) -> bool {
        let fails_class = |class: &Object| {
            let image = claim.text("status.imageID");
            let is_stale = |images: BTreeSet<&str>| !image.is_empty() && !images.contains(image);
            CLASS_HASHES.iter().any(|key| differs(class, claim, key))
                || ids(class.at(IMAGES)).is_some_and(is_stale)
                || ids(class.at("status.amis")).is_some_and(is_stale)
        };
        let fails = |term: &Value| {
            label_of(term, |key| claim.label(key)).is_some_and(|it| !allows(term, Some(it)))
        };
        claim.is("Drifted")
            || differs(self.pool, claim, POOL_HASH)
            || self.class.is_some_and(fails_class)
            || items(self.pool.at(REQUIREMENTS)).iter().any(fails)
    }

    /// The object whose latest edit Karpenter has not seen.
    pub fn unseen(&self, claims: &[Rc<Object>]) -> Option<Reference> {
        let pool = self.pool;
        let was_never_seen = pool.conditions.is_empty() && pool.annotation(POOL_HASH).is_none();
        // Before 1.1 no condition has a generation. There, a claim with the pool's hash and
        // another template shows that the hash is stale.
        let has_stale_hash = pool.observed_generation().is_none()
            && (claims.iter()).any(|it| !self.is_outdated(it) && !has_template(pool, it));
        if pool.is_ahead_of_controller() || was_never_seen || has_stale_hash {
            return Some(pool.reference());
        }
        let class = self.class.filter(|class| class.is_ahead_of_controller());
        class.map(Object::reference)
    }
}

/// Hashes count only if both sides have one, of the same version.
fn differs(source: &Object, claim: &Object, key: &str) -> bool {
    let version = format!("{key}-version");
    let hashes = source.annotation(key).zip(claim.annotation(key));
    source.annotation(&version) == claim.annotation(&version) && hashes.is_some_and(|(a, b)| a != b)
}

fn has_template(pool: &Object, claim: &Object) -> bool {
    let has_all = |path, own: &Labels| {
        let mut wanted = pool.at(path).as_object().into_iter().flatten();
        wanted.all(|(key, value)| own.get(key).is_some_and(|own| own == text(value)))
    };
    let lifetimes = [
        pool.text("spec.template.spec.expireAfter"),
        claim.text("spec.expireAfter"),
    ];
    let classes = [pool.text(CLASS_NAME), claim.text("spec.nodeClassRef.name")];
    has_all("spec.template.metadata.labels", &claim.labels)
        && has_all("spec.template.metadata.annotations", &claim.annotations)
        && (lifetimes.contains(&"") || time::duration(lifetimes[0]) == time::duration(lifetimes[1]))
        && (classes.contains(&"") || classes[0] == classes[1])
}

/// How sure it is that the edit, of a NodePool or of a class, replaces this node.
pub(super) fn caused_by(edit: Edit<'_>, new: &Object, claim: &Claim) -> Option<Certainty> {
    let forecast = edit.forecast;
    if forecast.effect == Effect::Remove || forecast.fields.is_empty() {
        return Some(forecast.certainty);
    }
    let is_restored = differs(edit.old, &claim.claim, POOL_HASH)
        && has_template(new, &claim.claim)
        && !has_template(edit.old, &claim.claim);
    let by_field = forecast.fields.iter().map(|field| match field {
        _ if field.starts_with(REQUIREMENTS) => {
            let fails = |term: &Value| !allows(term, label_of(term, |key| claim.label(key)));
            (items(new.at(REQUIREMENTS)).iter().any(fails)).then_some(Certainty::Will)
        }
        // A forecast is certain about these terms only if they change the AMI family, which is hashed.
        _ if field.starts_with(IMAGES) && forecast.certainty < Certainty::Will => {
            by_image(edit, new, claim.claim.text("status.imageID"))
        }
        _ if field.starts_with(SUBNETS) => by_subnet(edit.old, new, claim.label(ZONE)),
        _ if field.starts_with(RESERVATIONS) => {
            let capacity = claim.label("karpenter.sh/capacity-type");
            (capacity.is_none_or(|it| it == "reserved")).then_some(Certainty::May)
        }
        // An edit that is taken back halfway can spare the nodes that it had not reached.
        _ if is_restored => Some(Certainty::May),
        _ => Some(forecast.certainty),
    });
    by_field.max().flatten()
}

/// The ids of a list that is not empty, and whose items all have one.
fn ids(list: &Value) -> Option<BTreeSet<&str>> {
    let ids = items(list).iter().map(|item| item["id"].as_str());
    ids.collect::<Option<BTreeSet<_>>>()
        .filter(|ids| !ids.is_empty())
}

fn by_image(edit: Edit<'_>, new: &Object, image: &str) -> Option<Certainty> {
    let Some(wanted) = ids(new.at(IMAGES)).filter(|_| !image.is_empty()) else {
        return Some(edit.forecast.certainty);
    };
    // An image that replaces none, unlike one that replaces another architecture's, can be a
    // newer one for this node.
    let before = ids(edit.old.at(IMAGES)).or_else(|| ids(edit.old.at("status.amis")));
    let has_rival = wanted.len() > before.map_or(1, |before| before.len());
    match wanted.contains(image) {
        true => has_rival.then_some(Certainty::May),
        false => Some(Certainty::Will),
    }
}

/// A claim does not name its subnet, but the class's status tells the subnets of each zone.
fn by_subnet(old: &Object, new: &Object, zone: Option<&str>) -> Option<Certainty> {
    let subnets = items(old.at("status.subnets")).iter();
    let of_zone = Vec::from_iter(subnets.filter(|it| zone.is_some_and(|zone| it["zone"] == zone)));
    let Some(wanted) = ids(new.at(SUBNETS)).filter(|_| !of_zone.is_empty()) else {
        return Some(Certainty::May);
    };
    match (of_zone.iter().filter(|it| wanted.contains(text(&it["id"])))).count() {
        0 => Some(Certainty::Will),
        kept => (kept < of_zone.len()).then_some(Certainty::May),
    }
}

/// The node's value for a requirement. Karpenter reads five old keys as their successors.
fn label_of<'l>(term: &Value, label: impl Fn(&str) -> Option<&'l str>) -> Option<&'l str> {
    label(match text(&term["key"]) {
        "beta.kubernetes.io/arch" => "kubernetes.io/arch",
        "beta.kubernetes.io/os" => "kubernetes.io/os",
        "beta.kubernetes.io/instance-type" => "node.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/zone" => ZONE,
        "failure-domain.beta.kubernetes.io/region" => "topology.kubernetes.io/region",
        key => key,
    })
}

fn allows(term: &Value, label: Option<&str>) -> bool {
    let values = items(&term["values"]);
    let is_listed = label.is_some_and(|label| values.iter().any(|value| value == label));
    let order = || {
        let (own, bound): (i64, i64) = (label?.parse().ok()?, text(values.first()?).parse().ok()?);
        Some(own.cmp(&bound))
    };
    match text(&term["operator"]) {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => label.is_some(),
        "DoesNotExist" => label.is_none(),
        "Gt" => order().is_some_and(|order| order.is_gt()),
        "Gte" => order().is_some_and(|order| order.is_ge()),
        "Lt" => order().is_some_and(|order| order.is_lt()),
        "Lte" => order().is_some_and(|order| order.is_le()),
        _ => true,
    }
}
