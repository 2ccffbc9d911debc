//! Edits of the Secrets and ConfigMaps that pools refer to.

use super::cluster::belongs;
use super::pull_secret;
use super::strategy::{self, Class, Strategy, hold_with_cluster};
use crate::engine::{self, Certainty, Effect, Input};
use crate::json::Json;
use crate::lookup::{Listing, Resource};
use crate::object::Object;
use crate::review::Review;
use crate::{Rule, credentials};

pub const SSH_KEY: &str = "id_rsa.pub";
/// HyperShift hashes these as text, and the other kinds after decoding them.
const RAW_KINDS: [&str; 3] = [
    "ClusterImagePolicy",
    "ImageContentSourcePolicy",
    "ImageDigestMirrorSet",
];

/// One way in which the edited content reaches pools.
#[derive(Clone, Copy)]
enum Use {
    PullSecret,
    SshKey,
    TrustBundle,
    Config(Certainty),
    Tuning,
}

impl Use {
    fn key(self) -> &'static str {
        match self {
            Use::PullSecret => pull_secret::KEY,
            Use::SshKey => SSH_KEY,
            Use::TrustBundle => "ca-bundle.crt",
            Use::Config(_) => "config",
            Use::Tuning => "tuning",
        }
    }

    /// The HostedCluster's field that names the object, if it is not the NodePool that does.
    fn cluster_field(self) -> Option<&'static str> {
        match self {
            Use::PullSecret => Some(pull_secret::NAME),
            Use::SshKey => Some("spec.sshKey.name"),
            Use::TrustBundle => Some("spec.additionalTrustBundle.name"),
            Use::Config(_) | Use::Tuning => None,
        }
    }

    fn reaches(self, name: &str, pool: &Object<'_>, cluster: Option<&Object<'_>>) -> bool {
        match (self, self.cluster_field()) {
            (_, Some(path)) => cluster.is_some_and(|cluster| cluster.at(path).text() == name),
            (Use::Tuning, _) => pool.at("spec.tuningConfig").named(name).is_set(),
            _ => pool.at("spec.config").named(name).is_set(),
        }
    }

    fn input(self, pool: &Object<'_>, content: &Json<'static>) -> Input<'static> {
        let strategy = Strategy::of(pool);
        let config = |path, certainty| {
            let input = strategy.feeds(Class::Config, certainty, Input::new(path, content));
            input.note(
                "HyperShift watches this object, so the edit acts without a write to the NodePool",
            )
        };
        match self {
            Use::PullSecret => {
                // There a DaemonSet copies the new credentials to running nodes.
                let is_synced = strategy.replaces() && matches!(pool.at("spec.platform.type").text(), "AWS" | "Azure");
                Input::new(pull_secret::KEY_PATH, content).causes((!is_synced).then_some(Effect::NewOnly), Certainty::Will)
            }
            Use::TrustBundle => (Input::new(r#"data["ca-bundle.crt"]"#, content).causes(Effect::NewOnly, Certainty::Will))
                .note("new nodes can fail to join after this edit; make a ConfigMap with a new name, and set spec.additionalTrustBundle.name to it"),
            Use::SshKey => config(r#"data["id_rsa.pub"]"#, Certainty::Will),
            Use::Config(certainty) => config("data.config", certainty),
            Use::Tuning => config("data.tuning", Certainty::May),
        }
    }
}

pub fn secret_edit(review: &mut Review<'_, '_>) {
    credentials::warn_if_blind(review);
    forecast(review, &[Use::PullSecret, Use::SshKey]);
}

pub fn config_map_edit(review: &mut Review<'_, '_>) {
    let Some(old) = &review.old else { return };
    let certainty = config_certainty(
        old.at("data.config").text(),
        review.new.at("data.config").text(),
    );
    forecast(
        review,
        &[Use::Config(certainty), Use::Tuning, Use::TrustBundle],
    );
}

/// Judged by the text: the module has no YAML parser.
fn config_certainty(old: &str, new: &str) -> Certainty {
    fn meaning(text: &str) -> impl Iterator<Item = &str> {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
    }
    let mut kinds = new
        .lines()
        .filter_map(|line| line.strip_prefix("kind:"))
        .peekable();
    let is_raw =
        kinds.peek().is_some() && kinds.all(|kind| RAW_KINDS.iter().any(|raw| kind.contains(raw)));
    if is_raw {
        Certainty::Will
    } else if meaning(old).eq(meaning(new)) {
        Certainty::May
    } else {
        Certainty::Likely
    }
}

fn forecast(review: &mut Review<'_, '_>, uses: &[Use]) {
    let mut uses = uses.to_vec();
    uses.retain(|used| credentials::is_edited(review.write(), Some(used.key())));
    let edited = review.new.clone();
    let (name, namespace) = (edited.name(), edited.namespace());

    let needs_clusters = uses.iter().any(|used| used.cluster_field().is_some());
    let listing = needs_clusters.then(|| review.cluster.list(Resource::HostedClusters));
    let listing = listing.flatten().map(Listing::if_served);
    let clusters = listing
        .as_ref()
        .and_then(|listing| listing.in_namespace(namespace, Rule::Rollout, &mut review.report));
    let clusters = clusters.unwrap_or_default();
    uses.retain(|used| {
        used.cluster_field().is_none_or(|path| {
            clusters
                .iter()
                .any(|cluster| cluster.at(path).text() == name)
        })
    });
    if uses.is_empty() {
        return;
    }
    if uses.iter().any(|used| matches!(used, Use::PullSecret)) {
        for cluster in clusters
            .iter()
            .filter(|cluster| cluster.at(pull_secret::NAME).text() == name)
        {
            pull_secret::judge_edit(review, cluster);
        }
    }

    let Some(listing) = review
        .cluster
        .list(Resource::NodePools)
        .map(Listing::if_served)
    else {
        if !matches!(uses.as_slice(), [Use::PullSecret]) {
            review.report.warn_at(
                Rule::Rollout,
                "data",
                "may roll, or miss, the nodes that use it; the nodepools lookup would tell which",
            );
        }
        return;
    };
    let node_pools = listing.in_namespace(namespace, Rule::Rollout, &mut review.report);
    let node_pools = node_pools.unwrap_or_default();
    review.announce(&engine::referenced_edit(&|content| {
        let describe = |node_pool: &Object<'_>| {
            let cluster = clusters.iter().find(|cluster| belongs(node_pool, cluster));
            let reaching = uses
                .iter()
                .filter(|used| used.reaches(name, node_pool, cluster));
            let inputs = reaching
                .map(|used| used.input(node_pool, content))
                .collect();
            let mut pool = strategy::pool(node_pool.name(), node_pool, Some(node_pool), inputs);
            if let Some(cluster) = cluster {
                hold_with_cluster(&mut pool, Strategy::of(node_pool), cluster);
            }
            pool
        };
        node_pools.iter().map(describe).collect()
    }));
}
