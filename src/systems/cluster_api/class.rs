//! Edits of a ClusterClass, which reach every Cluster that uses it.
//!
//! A member is one pool of such a Cluster: its item of the topology, with the pool's full name as
//! `metadata.name`, and for a worker the key of its list as `list`.

use super::functions::{either, reference};
use super::timing::{WORKER_LISTS, WORKERS};
use crate::base::text::clip;
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::describe::functions::{Member, Side};
use crate::json::Json;
use crate::kube::lookups::Query;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::forecast::Effect;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::rollout::compare::Rollout;

/// A member's object, and the Cluster that it belongs to.
type PoolOf<'a> = (Object<'a>, Option<&'a Object<'a>>);

pub fn of_edit(context: Context<'_>) -> Consequences {
    let mut found = Consequences::default();
    if context.write.stored().spec() == context.write.new.spec() {
        return found;
    }
    let possible = rollouts(context, &one_pool_of_each_class(context.write.stored()));
    let Some(warning) = warning(&possible) else {
        return found;
    };
    let query = Query::default().mentioning(context.write.new.name());
    let listing = context.list(Resource::CapiClusters, &query, Rule::Rollout);
    match listing {
        Some(Ok(clusters)) => {
            let class = context.write.new;
            let users = clusters.iter().filter(|cluster| uses(cluster, class));
            let pools: Vec<_> = users.flat_map(|user| pools_of(user, class)).collect();
            found.rollouts = rollouts(context, &pools);
        }
        Some(Err(incomplete)) => found.notes.extend([warning, incomplete]),
        None => found.notes.push(warning.with_help([
            "the clusters.cluster.x-k8s.io lookup lists those pools with their sizes",
        ])),
    }
    found
}

fn rollouts(context: Context<'_>, pools: &[PoolOf<'_>]) -> Vec<Rollout> {
    let members = pools.iter().map(|(object, owner)| Member {
        object,
        owner: *owner,
    });
    context.member_rollouts(&members.collect::<Vec<_>>())
}

fn warning(possible: &[Rollout]) -> Option<Note> {
    let fields = possible.first()?.fields(Effect::Replace);
    let path = &fields.first()?.path;
    let message = format!(
        "this edit may replace machines in every Cluster of this class at once, in all namespaces: {}",
        clip(path, 140)
    );
    Some(Note::new(Rule::Rollout, path, message))
}

pub fn member<'a>(item: &Json<'a>, name: String, list: Option<&'a str>) -> Object<'a> {
    let named = item.with(&["metadata", "name"], name.into());
    Object::new(
        &named.with(&["list"], list.map_or(Json::Null, Json::from)),
        "",
    )
}

/// Stand-ins, which tell without a lookup whether the edit can reach any pool.
fn one_pool_of_each_class<'a>(class: &Object<'a>) -> Vec<PoolOf<'a>> {
    let mut pools = vec![(member(&Json::Null, String::new(), None), None)];
    for list in WORKER_LISTS {
        for worker in class.at("spec.workers").get(list).items() {
            let name = worker.get("class").text().to_owned();
            pools.push((member(&worker.only(&["class"]), name, Some(list)), None));
        }
    }
    pools
}

pub fn class_namespace<'o>(cluster: &'o Object<'_>) -> &'o str {
    let topology = cluster.at("spec.topology");
    match either(topology, "classRef.namespace", "classNamespace").text() {
        "" => cluster.namespace(),
        namespace => namespace,
    }
}

pub fn changes_class_namespace(side: Side<'_>) -> bool {
    class_namespace(side.write.stored()) != class_namespace(side.write.new)
}

fn uses(cluster: &Object<'_>, class: &Object<'_>) -> bool {
    let name = either(cluster.at("spec.topology"), "classRef.name", "class");
    name.text() == class.name() && class_namespace(cluster) == class.namespace()
}

fn pools_of<'a>(cluster: &'a Object<'a>, class: &Object<'_>) -> Vec<PoolOf<'a>> {
    let pool = |item, name: &str, list| {
        let mut name = [cluster.name(), "/", name].concat();
        if cluster.namespace() != class.namespace() {
            name = [cluster.namespace(), "/", &name].concat();
        }
        (member(item, name, list), Some(cluster))
    };
    let control_plane = cluster.at("spec.topology.controlPlane");
    let mut pools = vec![pool(control_plane, "control-plane", None)];
    for list in WORKER_LISTS {
        let workers = cluster.at(WORKERS).get(list).items().iter();
        pools.extend(workers.map(|worker| pool(worker, worker.name(), Some(list))));
    }
    pools
}

pub fn is_cluster_paused(side: Side<'_>) -> bool {
    let cluster = side.member.and_then(|member| member.owner);
    cluster.is_some_and(super::consequences::is_paused)
}

fn template_of<'a>(holder: &Json<'a>) -> Json<'a> {
    reference(either(holder, "templateRef", "ref"))
}

pub fn cluster_template(side: Side<'_>) -> Json<'_> {
    template_of(side.object.at("spec.infrastructure"))
}

pub fn control_plane_templates(side: Side<'_>) -> Json<'_> {
    let control_plane = side.object.at("spec.controlPlane");
    let machines = template_of(control_plane.get("machineInfrastructure"));
    Json::single("templateRef", template_of(control_plane))
        .with(&["machineInfrastructure", "templateRef"], machines)
}

fn class_of_member(side: Side<'_>) -> Option<&Json<'_>> {
    let (name, list) = (side.item.get("class"), side.item.get("list").text());
    let mut classes = side.object.at("spec.workers").get(list).items().iter();
    classes.find(|class| class.get("class") == name)
}

/// What the member takes from its worker class, as a list of that one class in v1beta2's spelling.
pub fn worker_class(side: Side<'_>) -> Json<'_> {
    let Some(class) = class_of_member(side) else {
        return Json::Null;
    };
    let is_inherited = |key: &str| key.starts_with("failureDomain") && side.item.get(key).is_null();
    let mut taken = class.rewrite(|key, value| value.when(is_inherited(key)));
    for (key, v1beta1) in [
        ("bootstrap", "template.bootstrap"),
        ("infrastructure", "template.infrastructure"),
    ] {
        let template = template_of(either(class, key, v1beta1));
        taken = taken.with(&[key, "templateRef"], template);
    }
    Json::list([taken.with(&["name"], class.get("class").clone())])
}

/// The same for the labels and annotations that the class gives to its pools.
pub fn worker_class_metadata(side: Side<'_>) -> Json<'_> {
    Json::list(class_of_member(side).map(|class| {
        let metadata = either(class, "metadata", "template.metadata");
        Json::single("name", class.get("class").clone()).with(&["metadata"], metadata.clone())
    }))
}

/// The variables that have a default at some depth of their schema, with nothing but those.
pub fn variable_defaults<'a>(variables: &Json<'a>) -> Json<'a> {
    let with_default = variables.items().iter().filter_map(|variable| {
        let defaults = defaults_in(variable.get("schema"));
        let named = variable.only(&["name"]);
        (defaults.is_set()).then(|| named.with(&["schema"], defaults))
    });
    Json::list(with_default).sorted_by_name()
}

fn defaults_in<'a>(schema: &Json<'a>) -> Json<'a> {
    let defaults = schema.rewrite(|key, value| match key {
        // As text, so that an empty default counts, and nothing within one is named.
        "default" => value.to_json().into(),
        _ => defaults_in(value),
    });
    defaults.unless_empty()
}
