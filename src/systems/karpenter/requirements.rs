//! A NodePool's requirements, as one set of allowed values for each label.
//!
//! Karpenter does not hash them. It replaces a node whose labels fail them.

use std::collections::{BTreeMap, BTreeSet};

use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::forecast::Certainty;

pub const REQUIREMENTS: &str = "spec.template.spec.requirements";
pub const TEMPLATE_LABELS: &str = "spec.template.metadata.labels";

/// The labels in Kubernetes' own domains that a provider gives to nodes. Any other label there, such
/// as one under `node-restriction.kubernetes.io`, is a team's own.
const WELL_KNOWN: [&str; 6] = [
    "kubernetes.io/arch",
    "kubernetes.io/os",
    "node.kubernetes.io/instance-type",
    "node.kubernetes.io/windows-build",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];
/// The ends of the clouds' own domains.
const CLOUD_DOMAINS: [&str; 6] = [
    ".amazonaws.com",
    ".aws",
    ".aws.com",
    ".azure.com",
    ".gke.io",
    ".google.com",
];

/// What all entries with one key allow together.
struct Allowed<'t> {
    /// Whether `values` are the ones that are refused.
    is_open: bool,
    values: BTreeSet<&'t str>,
    least: Option<i64>,
    most: Option<i64>,
}

impl<'t> Allowed<'t> {
    fn anything() -> Self {
        Allowed {
            is_open: true,
            values: BTreeSet::new(),
            least: None,
            most: None,
        }
    }

    fn narrow(&mut self, operator: &str, values: &[&'t str]) {
        let bound = values.first().and_then(|value| value.parse::<i64>().ok());
        match operator {
            "In" | "DoesNotExist" => {
                let mut kept = BTreeSet::new();
                kept.extend(
                    values
                        .iter()
                        .filter(|value| operator == "In" && self.has(value)),
                );
                (self.is_open, self.values) = (false, kept);
            }
            "NotIn" if self.is_open => self.values.extend(values),
            "NotIn" => values
                .iter()
                .for_each(|value| _ = self.values.remove(value)),
            "Gt" => self.least = self.least.max(bound.map(|it| it.saturating_add(1))),
            "Gte" => self.least = self.least.max(bound),
            "Lt" => self.most = lower(self.most, bound.map(|it| it.saturating_sub(1))),
            "Lte" => self.most = lower(self.most, bound),
            _ => {}
        }
    }

    fn is_in_bounds(&self, value: &str) -> bool {
        let number = value.parse::<i64>().ok();
        (self.least).is_none_or(|least| number.is_some_and(|number| number >= least))
            && (self.most).is_none_or(|most| number.is_some_and(|number| number <= most))
    }

    fn has(&self, value: &str) -> bool {
        self.values.contains(value) != self.is_open && self.is_in_bounds(value)
    }

    fn is_empty(&self) -> bool {
        let lists_a_value = || self.values.iter().any(|value| self.is_in_bounds(value));
        !(self.is_open || lists_a_value()) || crosses(self.least, self.most)
    }

    /// A node without the label passes what amounts to `NotIn` or `DoesNotExist`.
    fn has_absence(&self) -> bool {
        self.values.is_empty() != self.is_open
    }

    /// One spelling for each set, with the operators as keys.
    fn written(&self) -> Json<'static> {
        let values = self.values.iter().filter(|value| self.is_in_bounds(value));
        let values: Vec<_> = values.copied().collect();
        let listed = Json::from(values.join(",")).when(!values.is_empty());
        let [least, most] = [self.least, self.most].map(|it| it.map_or(Json::Null, Json::Int));
        match (self.is_empty(), self.is_open) {
            (true, _) => Json::single("DoesNotExist", Json::Flag(true)),
            (_, false) => Json::single("In", listed),
            _ if listed.is_null() && least.is_null() && most.is_null() => {
                Json::single("Exists", Json::Flag(true))
            }
            _ => {
                let members = [("Gte", least), ("Lte", most), ("NotIn", listed)].into_iter();
                let members = members.filter(|(_, value)| value.is_set());
                Json::map(members.map(|(key, value)| (key.into(), value)))
            }
        }
    }

    /// The reverse of [`Allowed::written`]. No label value holds a comma.
    fn read(written: &'t Json<'_>) -> Self {
        let mut allowed = Allowed::anything();
        for (operator, values) in written.members() {
            match &**operator {
                "Gte" => allowed.least = values.int(),
                "Lte" => allowed.most = values.int(),
                _ => allowed.narrow(operator, &Vec::from_iter(values.text().split(','))),
            }
        }
        allowed
    }
}

fn lower(one: Option<i64>, other: Option<i64>) -> Option<i64> {
    one.into_iter().chain(other).min()
}

fn crosses(least: Option<i64>, most: Option<i64>) -> bool {
    least.zip(most).is_some_and(|(least, most)| least > most)
}

fn current_key(key: &str) -> &str {
    match key {
        "beta.kubernetes.io/arch" => "kubernetes.io/arch",
        "beta.kubernetes.io/os" => "kubernetes.io/os",
        "beta.kubernetes.io/instance-type" => "node.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/zone" => "topology.kubernetes.io/zone",
        "failure-domain.beta.kubernetes.io/region" => "topology.kubernetes.io/region",
        _ => key,
    }
}

fn by_key<'o>(pool: &'o Object<'_>) -> BTreeMap<&'o str, Allowed<'o>> {
    let mut by_key = BTreeMap::new();
    for entry in pool.at(REQUIREMENTS).items() {
        let values: Vec<_> = entry.get("values").items().iter().map(Json::text).collect();
        let allowed = by_key.entry(current_key(entry.get("key").text()));
        (allowed.or_insert_with(Allowed::anything)).narrow(entry.get("operator").text(), &values);
    }
    by_key
}

/// Tells whether the pool's requirements and labels let a node have a key with a value.
pub fn allowed_by<'o>(pool: &'o Object<'_>) -> impl Fn(&str, &str) -> bool + use<'o> {
    let (by_key, labels): (_, &Json<'o>) = (by_key(pool), pool.at(TEMPLATE_LABELS));
    move |key, value| {
        let label = labels.get(key);
        (label.is_null() || label.text() == value)
            && by_key.get(key).is_none_or(|allowed| allowed.has(value))
    }
}

/// The keys that an entry asks to be there, and for which no value meets all entries.
pub fn contradicted_keys<'o>(pool: &'o Object<'_>) -> Vec<&'o str> {
    let (mut by_key, mut keys) = (by_key(pool), Vec::new());
    for entry in pool.at(REQUIREMENTS).items() {
        let key = current_key(entry.get("key").text());
        if !matches!(entry.get("operator").text(), "NotIn" | "DoesNotExist")
            && let Some(allowed) = by_key.remove(key)
        {
            let label = pool.at(TEMPLATE_LABELS).get(key);
            if allowed.is_empty() || (label.is_set() && !allowed.has(label.text())) {
                keys.push(key);
            }
        }
    }
    keys
}

/// A map from each label to its set.
pub fn allowed_labels(side: Side<'_>) -> Json<'_> {
    let (by_key, labels) = (by_key(side.object), side.object.at(TEMPLATE_LABELS));
    Json::map(by_key.iter().filter_map(|(key, allowed)| {
        // Every node has the template's label, so all of them pass or none does.
        let written = match labels.get(key) {
            Json::Null => allowed.written(),
            label if allowed.has(label.text()) => return None,
            _ => Json::single(REFUSES_LABEL, Json::Flag(true)),
        };
        Some(((*key).into(), written))
    }))
}

/// Stands for the set of a label that the template sets to a value outside it.
const REFUSES_LABEL: &str = "RefusesTemplateLabel";

/// How sure it is that nodes which met the old requirements fail the new ones.
pub fn narrowing(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let changed = new
        .members()
        .iter()
        .filter(|(key, set)| old.get(key) != set);
    let of_key = changed.filter_map(|(key, set)| match old.get(key) {
        _ if set.get(REFUSES_LABEL).is_set() => Some(Certainty::Will),
        Json::Null if is_providers(key) => Some(Certainty::May),
        // A node gets a custom label at its launch only.
        Json::Null => (!Allowed::read(set).has_absence()).then_some(Certainty::Likely),
        before => shrinking(&Allowed::read(before), &Allowed::read(set)),
    });
    of_key.max()
}

fn is_providers(key: &str) -> bool {
    let (domain, _) = key.split_once('/').unwrap_or_default();
    WELL_KNOWN.contains(&key)
        || domain.starts_with("karpenter.")
        || domain.contains(".csi.")
        || CLOUD_DOMAINS.iter().any(|end| domain.ends_with(end))
}

fn shrinking(old: &Allowed<'_>, new: &Allowed<'_>) -> Option<Certainty> {
    let (keeps_some, loses_some) = match (old.is_open, new.is_open) {
        (false, _) => (
            old.values.iter().any(|value| new.has(value)),
            old.values.iter().any(|value| !new.has(value)),
        ),
        (true, false) => (new.values.iter().any(|value| old.has(value)), true),
        (true, true) => (
            !crosses(old.least.max(new.least), lower(old.most, new.most)),
            new.values.iter().any(|value| old.has(value))
                || new.least > old.least
                || lower(old.most, new.most) != old.most,
        ),
    };
    let keeps_some = keeps_some || (old.has_absence() && new.has_absence());
    let loses_some = loses_some || (old.has_absence() && !new.has_absence());
    loses_some.then_some(if keeps_some {
        Certainty::May
    } else {
        Certainty::Will
    })
}
