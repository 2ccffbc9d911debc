//! Edits that roll a topology only because its class's patches read a builtin variable.
//!
//! Labels, annotations and replica counts change every day, and few classes read them. So they are
//! forecast only where a lookup shows that this class does.

use std::collections::BTreeSet;

use super::class::{class_namespace, member};
use super::functions::either;
use super::timing::WORKERS;
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::describe::functions::{Member, Side};
use crate::json::{Json, NULL};
use crate::kube::lookups::Failure;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::forecast::Effect;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const CONTROL_PLANE: &str = "spec.topology.controlPlane";
/// Cluster API keeps these from its patches.
const HIDDEN_ANNOTATIONS: [&str; 2] = [
    "cluster.x-k8s.io/conversion-data",
    "kubectl.kubernetes.io/last-applied-configuration",
];

/// The three sorts of pool, as each is called in a topology, a selector and a builtin variable.
struct Sort {
    list: Option<&'static str>,
    selector: &'static str,
    variable: &'static str,
}

const SORTS: [Sort; 3] = [
    Sort {
        list: None,
        selector: "controlPlane",
        variable: ".controlPlane",
    },
    Sort {
        list: Some("machineDeployments"),
        selector: "machineDeploymentClass",
        variable: ".machineDeployment",
    },
    Sort {
        list: Some("machinePools"),
        selector: "machinePoolClass",
        variable: ".machinePool",
    },
];

impl Sort {
    /// Which of `labels`, `annotations`, `metadata` and `replicas` the class's patches for such
    /// pools read. The first two are the Cluster's, and the others the pool's own.
    fn read_by<'a>(&self, class: &Object<'_>) -> Json<'a> {
        let mut text = String::new();
        for patch in class.at("spec.patches").items() {
            let mut condition = patch.get("enabledIf").text();
            for definition in patch.get("definitions").items() {
                let selected = definition.at("selector.matchResources").get(self.selector);
                if selected.is_true() || selected.is_container() {
                    text += &definition.get("jsonPatches").to_json();
                    text += std::mem::take(&mut condition);
                }
            }
        }
        let variables = [
            ("labels", ".cluster.metadata"),
            ("annotations", ".cluster.metadata"),
            ("metadata", self.variable),
            ("replicas", self.variable),
        ];
        Json::map(variables.map(|(key, parent)| {
            let is_read = names_builtin(&text, &[parent, ".", key].concat());
            (key.into(), Json::Flag(is_read))
        }))
    }

    fn pools<'o, 'a>(&self, cluster: &'o Object<'a>) -> &'o [Json<'a>] {
        match self.list {
            Some(list) => cluster.at(WORKERS).get(list).items(),
            None => std::slice::from_ref(cluster.at(CONTROL_PLANE)),
        }
    }

    /// The part of a pool that is read, at its place below `spec.topology`.
    fn part<'a>(&self, pool: &Json<'a>, read: &Json<'_>) -> Json<'a> {
        let part = pool.rewrite(|key, value| match value {
            _ if key != "name" && !read.get(key).is_true() => Json::Null,
            Json::Map(_) => value.rewrite(|_, map| map.unless_empty()).unless_empty(),
            _ => value.clone(),
        });
        match self.list {
            Some(list) => NULL.with(&["workers", list], Json::list([part])),
            None => Json::single("controlPlane", part.unless_empty()),
        }
    }
}

/// Whether the text names this path below `builtin`, a part of it, or a block that holds it.
fn names_builtin(text: &str, wanted: &str) -> bool {
    text.split("builtin").skip(1).any(|rest| {
        let mut words = rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '.');
        let path = words.next().unwrap_or_default();
        path.starts_with(wanted) || wanted.starts_with(path)
    })
}

/// Each member is a pool's item with `read`, and with the part that is read `before` and `after`.
pub fn of_update(context: Context<'_>) -> Consequences {
    let (write, mut found) = (context.write, Consequences::default());
    let topology = write.new.at("spec.topology");
    let paths = [
        "metadata.labels",
        "metadata.annotations",
        CONTROL_PLANE,
        WORKERS,
    ];
    let is_edited = |path| write.stored().at(path) != write.new.at(path);
    if topology.is_null() || !paths.into_iter().any(is_edited) {
        return found;
    }
    let namespace = Object::new(NULL, class_namespace(write.new));
    let name = either(topology, "classRef.name", "class").text();
    let class = match (context.cluster).get(Resource::ClusterClasses, &namespace, name) {
        Some(Ok(class)) => class,
        // Without its class, a topology is not reconciled.
        None | Some(Err(Failure::NotFound)) => return found,
        Some(Err(failure)) => {
            let cause = failure.cause();
            let text =
                format!("could not read the ClusterClass, so this answer is incomplete: {cause}");
            found
                .notes
                .push(Note::new(Rule::Rollout, "", text).warning());
            return found;
        }
    };
    let own = context.rollouts();
    let rolling = own.iter().filter(|it| it.impact.effect == Effect::Replace);
    let mut forecast = BTreeSet::new();
    forecast.extend(rolling.map(|rollout| rollout.pool.as_str()));
    let mut pools = Vec::new();
    for sort in &SORTS {
        let read = sort.read_by(&class);
        let old = Json::list(sort.pools(write.stored()).iter().cloned());
        let by_name = old.by_name().unwrap_or_default();
        for pool in sort.pools(write.new) {
            let (name, before) = match sort.list {
                Some(_) => (pool.name(), by_name.get(pool.name()).copied()),
                None => ("control-plane", old.items().first()),
            };
            if let Some(before) = before.filter(|_| forecast.insert(name)) {
                let item = (pool.with(&["read"], read.clone()))
                    .with(&["before"], sort.part(before, &read))
                    .with(&["after"], sort.part(pool, &read));
                pools.push(member(&item, name.to_owned(), sort.list));
            }
        }
    }
    let members: Vec<_> = pools.iter().map(Member::new).collect();
    found.rollouts = context.member_rollouts(&members);
    found
}

pub fn part_that_patches_read(side: Side<'_>) -> Json<'_> {
    let key = if side.is_new() { "after" } else { "before" };
    side.item.get(key).clone()
}

/// Holds only on the new side, so that a row of this fact differs between the sides.
pub fn has_other_annotations(side: Side<'_>) -> bool {
    let [old, new] = [side.write.stored(), side.write.new].map(|cluster| {
        cluster
            .annotations()
            .without(&HIDDEN_ANNOTATIONS)
            .unless_empty()
    });
    side.is_new() && old != new
}

/// Of a ClusterClass, whose own metadata for a pool is part of that variable.
pub fn patches_read_pool_metadata(side: Side<'_>) -> bool {
    let reads = |sort: &Sort| sort.read_by(side.object).get("metadata").is_true();
    SORTS.iter().any(reads)
}
