//! HyperShift: a NodePool's Machines, which Cluster API replaces under the NodePool's settings.

use poolwarden::Effect;

use super::cluster_api::rules::{self, Rules, Strategy};
use super::cluster_api::{DEPLOYMENT, MACHINE, machines};
use crate::estimate::fleet::{Gap, Key};
use crate::estimate::group::{Answer, Blocker, Group, Question, Rounding, share, written};
use crate::estimate::object::{Kind, Object, first};
use crate::estimate::time::{self, Time};

const NODE_POOL: Kind = Kind {
    group: "hypershift.openshift.io",
    name: "NodePool",
    plural: "nodepools",
    versions: &["v1beta1"],
    fields: &[],
};

const HOSTED_CLUSTER: Kind = Kind {
    name: "HostedCluster",
    plural: "hostedclusters",
    ..NODE_POOL
};

const POOL_ANNOTATION: Key = Key::Annotation("hypershift.openshift.io/nodePool");

pub(super) fn answer(question: Question<'_>) -> Option<Answer> {
    let object = question.object;
    if object.is_a(&NODE_POOL) {
        return Some(group(question, object).map(|group| vec![group]));
    }
    // ARC calls the pools that use a Secret or a ConfigMap `set/runners`.
    let is_referenced =
        matches!(&*object.kind, "Secret" | "ConfigMap") && !question.pool.contains('/');
    (object.is_a(&HOSTED_CLUSTER) || is_referenced).then(|| of_users(question))
}

/// The forecast names each NodePool that an object reaches, or says `nodes` for all of a cluster.
fn of_users(question: Question<'_>) -> Answer {
    let Object {
        namespace, name, ..
    } = question.object;
    let pools = question.fleet.list(&NODE_POOL, namespace)?;
    let users = match pools.get(namespace, question.pool) {
        Some(pool) => vec![pool],
        None => pools.find(namespace, Key::Field("spec.clusterName"), name),
    };
    users.iter().map(|pool| group(question, pool)).collect()
}

fn group(question: Question<'_>, pool: &Object) -> Result<Group, Gap> {
    let fleet = question.fleet;
    let cluster = pool.text("spec.clusterName");
    let control_plane = format!("{}-{}", pool.namespace, cluster.replace('.', "-"));
    let of_pool = |kind| {
        let all = fleet.list(kind, &control_plane)?;
        Ok(all.find(&control_plane, POOL_ANNOTATION, &pool.reference().path()))
    };
    let found = machines::expect_some(of_pool(&MACHINE)?, pool)?;
    let deployment = of_pool(&DEPLOYMENT).unwrap_or_default().pop();

    let mut rules = Rules::new(pool.reference());
    let management = pool.at("spec.management");
    let scaled = deployment
        .as_ref()
        .filter(|_| !question.has_effect(Effect::Remove));
    let scaled = scaled.and_then(|it| it.at("spec.replicas").as_u64());
    rules.replicas = pool.at("spec.replicas").as_u64().or(scaled);
    rules.take_rolling_update(&management["replace"]["rollingUpdate"]);
    if management["upgradeType"] == "InPlace" {
        let size = rules.replicas.unwrap_or(found.len() as u64);
        let one = 1.into();
        let limit = management["inPlace"].get("maxUnavailable").unwrap_or(&one);
        let count = share(limit, size, Rounding::Down).unwrap_or(1).max(1);
        rules.strategy =
            Strategy::InPlace(count, format!("inPlace.maxUnavailable {}", written(limit)));
    } else if first(management, &["replace.strategy"]) == "OnDelete" {
        rules.strategy = Strategy::OnDelete;
    }
    rules.eviction = Some(match question.has_effect(Effect::InPlace) {
        true => Default::default(),
        false => rules::deadline("nodeDrainTimeout", pool.text("spec.nodeDrainTimeout")),
    });
    // A deletion does not wait for a pause to end.
    let (hold, until) = pause(pool, fleet.now)
        .filter(|_| !question.is_deletion())
        .unzip();
    rules.hold = hold;
    let present = deployment.as_ref().filter(|_| question.edit.is_none());
    rules.template = present.map(|it| it.at("spec.template.spec").clone());

    let mut group = Group::new(pool.reference(), "nodes", "node");
    machines::fill(&mut group, question, &found, &rules);
    group.pace.next_window = until.flatten();
    if let Some(deployment) = &deployment {
        machines::add_status(&mut group, deployment);
    }
    group.unseen = (pool.is_ahead_of_controller().then(|| pool.reference())).or(group.unseen);
    Ok(group)
}

/// The pause, and its end if it has one.
fn pause(pool: &Object, now: Time) -> Option<(Blocker, Option<Time>)> {
    let until = pool.text("spec.pausedUntil");
    let end = time::instant(until);
    let is_paused = end.map_or(until.eq_ignore_ascii_case("true"), |end| now < end);
    is_paused.then(|| {
        (
            Blocker::new(pool.reference(), format!("has pausedUntil: {until}")),
            end,
        )
    })
}
