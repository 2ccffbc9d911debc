//! Requests of Kubewarden's largest size. The worst ones stay just inside the limits, since
//! past them the policy stops reading. All have `approval` on, which adds the token's work.

use poolwarden::limits;
use poolwarden_testkit::Case;
use serde_json::{Value, json};

use super::growth::with_env_vars;
use super::shared_values;
use super::subject::{RUNNER, Subject, WORKERS, env_vars, list, map, name};
use crate::workload::Answer::{self, Denied, Mutated, PastLimit};
use crate::workload::{Workload, payload_of};

const CEILING: usize = 2 << 20;
/// As many as fit in a section beside the rest of the object.
const VALUES: usize = limits::SECTION_VALUES - 200;
const KUBELET: &str = "/spec/kubernetes/kubelet";

/// Makes a case whose size grows evenly with the number.
type Grow = fn(usize) -> Case;

const ROWS: &[(&str, Grow, Answer)] = &[
    ("realistic: pools", pools, Denied),
    ("realistic: env vars", env, Denied),
    ("realistic: managedFields", managed_fields, Denied),
    (
        "most pools, largest inherited block",
        inherited_block,
        Denied,
    ),
    ("most pools, each with long paths", long_paths, Denied),
    ("most pools, many inputs edited", edited_pools, Denied),
    ("most pools, long shared class", shared_class, Denied),
    ("most pools, long shared script", shared_script, Denied),
    ("the same, pools all different", unhashed_script, Denied),
    ("the same, most that is hashed", hashed_script, Denied),
    ("tiny values", tiny_values, Denied),
    ("tiny maps", tiny_maps, Denied),
    ("tiny values in every section", full_sections, Denied),
    ("quantities and fractions", quantities, Denied),
    ("deep nesting", deep_nesting, Denied),
    ("very many faults", faults, Denied),
    ("very many old faults", old_faults, Denied),
    ("one long string, created", long_string_created, Mutated),
    ("one long string, edited", long_string, Denied),
    ("escapes", escapes, Denied),
    ("past the limit of values", too_many_values, PastLimit),
    ("very many annotations", many_annotations, PastLimit),
    ("unknown top-level members", unknown_members, Mutated),
];

/// Only those whose name passes, since each takes a moment to make.
pub fn all(is_wanted: impl Fn(&str) -> bool) -> Vec<Workload> {
    let wanted = ROWS.iter().filter(|(name, ..)| is_wanted(name));
    let workload = |&(name, grow, answer)| Workload::new(name, &largest(grow), answer);
    wanted.map(workload).collect()
}

fn largest(grow: Grow) -> Case {
    let gated = |count| {
        let mut case = grow(count);
        case.settings["approval"] = json!({"minAffected": 1});
        case
    };
    let [small, large] = [10, 30].map(|count| payload_of(&gated(count)).len());
    gated(10 + (CEILING - small) * 20 / (large - small))
}

/// Fills what the limits leave with text that is hashed.
fn padded(subject: Subject, bytes: usize) -> Subject {
    subject.with(&format!("{RUNNER}/workingDir"), "x".repeat(bytes).into())
}

/// An update that changes everything under one pointer.
fn rewrite(subject: Subject, pointer: &str, value: impl Fn(u8) -> Value) -> Case {
    let old = subject.with(pointer, value(1));
    old.update_to(&old.edited().with(pointer, value(2)))
}

fn pools(bytes: usize) -> Case {
    let shoot = Subject::shoot_of(limits::POOLS);
    let bundle = json!("x".repeat(bytes));
    let shoot = (0..limits::POOLS).fold(shoot, |shoot, index| {
        shoot.with(&format!("{WORKERS}/{index}/caBundle"), bundle.clone())
    });
    shoot.applied().rolling_update()
}

fn env(count: usize) -> Case {
    with_env_vars(count).applied().rolling_update()
}

fn managed_fields(count: usize) -> Case {
    let mut set = with_env_vars(20).applied();
    let managers = &mut set.object["metadata"]["managedFields"];
    *managers = list(count, |_| managers[0].clone());
    set.rolling_update()
}

/// Every other pool has a block of its own, so that no two neighbours are alike.
fn inherited_block(bytes: usize) -> Case {
    let pool = |index| {
        let own = (index % 2 == 0).then(|| json!({"kubelet": {"maxPods": index}}));
        json!({"name": name(index), "maximum": 9, "caBundle": "x".repeat(bytes), "kubernetes": own})
    };
    let shoot = Subject::shoot().with(WORKERS, list(limits::POOLS, pool));
    rewrite(shoot, KUBELET, |side| {
        let text = side.to_string().repeat(limits::INHERITED_TEXT_BYTES);
        json!({
            "cpuManagerPolicy": text,
            "evictionHard": {"imageFSAvailable": text, "memoryAvailable": text, "nodeFSAvailable": text},
            "kubeReserved": {"cpu": text, "ephemeralStorage": text, "memory": text, "pid": text},
            "featureGates": map(limits::INHERITED_VALUES - 12, &json!(side == 1)),
        })
    })
}

fn edited_pools(bytes: usize) -> Case {
    let pool = |index, side: u8| {
        json!({
            "name": name(index),
            "caBundle": side.to_string().repeat(bytes),
            "cri": {"name": format!("cri-{side}")},
            "kubernetes": {
                "kubelet": {"maxPods": side, "kubeReserved": {"cpu": side, "memory": format!("{side}Gi")}},
                "version": format!("1.3{side}.0"),
            },
            "machine": {"type": format!("m{side}"), "image": {"name": "os", "version": format!("{side}.0")}},
            "volume": {"size": format!("{side}0Gi"), "type": format!("gp{side}")},
            "zones": [format!("zone-{side}")],
        })
    };
    rewrite(Subject::shoot(), WORKERS, |side| {
        list(limits::POOLS, |index| pool(index, side))
    })
}

fn long_paths(bytes: usize) -> Case {
    let leaves = VALUES / limits::POOLS - 8;
    rewrite(Subject::shoot(), WORKERS, |side| {
        let config = json!({"k".repeat(bytes): list(leaves, |_| side.into())});
        list(
            limits::POOLS,
            |index| json!({"name": name(index), "providerConfig": config}),
        )
    })
}

fn shared_class(bytes: usize) -> Case {
    shared_values::class(limits::POOLS, bytes)
}

fn shared_script(bytes: usize) -> Case {
    shared_values::script(limits::POOLS, 1, bytes)
}

fn unhashed_script(bytes: usize) -> Case {
    shared_values::script(limits::POOLS, limits::POOLS, bytes)
}

fn hashed_script(bytes: usize) -> Case {
    let mut case = unhashed_script(limits::HASHED_BYTES / limits::POOLS - 100);
    case.request["object"]["spec"]["unread"] = "x".repeat(bytes).into();
    case
}

fn flood(bytes: usize, values: impl Fn(u8) -> Value) -> Case {
    let set = padded(Subject::scale_set(), bytes);
    rewrite(set, &format!("{RUNNER}/args"), values)
}

fn tiny_values(bytes: usize) -> Case {
    flood(bytes, |side| list(VALUES, |_| side.into()))
}

/// Only the last one differs, so that every comparison runs to the end.
fn tiny_maps(bytes: usize) -> Case {
    let count = VALUES / 2;
    flood(bytes, |side| {
        list(
            count,
            |index| json!({"a": if index + 1 == count { side } else { 1 }}),
        )
    })
}

fn full_sections(bytes: usize) -> Case {
    let mut case = tiny_values(bytes);
    for side in ["object", "oldObject"] {
        let object = &mut case.request[side];
        object["status"] = list(VALUES, |_| 0.into());
        object["metadata"]["finalizers"] = list(limits::ENTRIES, |_| "".into());
    }
    case
}

fn quantities(bytes: usize) -> Case {
    let fractions = list(VALUES - limits::QUANTITIES, |_| 0.5.into());
    let set = padded(Subject::scale_set(), bytes).with(&format!("{RUNNER}/args"), fractions);
    let limits = |side| map(limits::QUANTITIES, &json!(f64::from(side) + 0.5));
    rewrite(set, &format!("{RUNNER}/resources/limits"), limits)
}

/// Named lists, which are compared at each level, around one large leaf that differs at its end.
fn deep_nesting(bytes: usize) -> Case {
    flood(0, |side| {
        let mut leaf = vec![json!(0); VALUES];
        leaf.push(format!("{}{side}", "x".repeat(bytes)).into());
        let wrap = |inner, _| json!([{"name": "a", "value": inner}]);
        (0..(limits::DEPTH - 8) / 2).fold(leaf.into(), wrap)
    })
}

fn faulty(bytes: usize) -> Subject {
    let names = list(limits::ENTRIES, |index| name(index).into());
    Subject::runner_deployment()
        .with("/metadata/finalizers", names.clone())
        .with("/spec/template/metadata/finalizers", names)
        .with(
            "/spec/selector/matchExpressions",
            list(limits::ENTRIES, |index| json!({"key": name(index)})),
        )
        .with(
            "/spec/selector/matchLabels",
            map(limits::ENTRIES, &json!("")),
        )
        .with("/spec/template/spec/workDir", "x".repeat(bytes).into())
}

fn faults(bytes: usize) -> Case {
    faulty(bytes).create()
}

fn old_faults(bytes: usize) -> Case {
    faulty(bytes).rolling_update()
}

fn long_string_created(bytes: usize) -> Case {
    padded(Subject::scale_set(), bytes).create()
}

fn long_string(bytes: usize) -> Case {
    padded(Subject::scale_set(), bytes).rolling_update()
}

fn escapes(count: usize) -> Case {
    let vars = env_vars(100, &"\"\n\\é".repeat(count));
    let set = Subject::scale_set().with(&format!("{RUNNER}/env"), vars);
    set.rolling_update()
}

fn too_many_values(count: usize) -> Case {
    flood(0, |side| list(count, |_| side.into()))
}

fn many_annotations(count: usize) -> Case {
    let annotations = Value::from_iter((0..count).map(|index| (name(index), "")));
    let set = Subject::scale_set().with("/metadata/annotations", annotations);
    set.rolling_update()
}

fn unknown_members(count: usize) -> Case {
    let mut set = Subject::scale_set();
    for index in 0..count {
        set.object[name(index)] = 0.into();
    }
    set.create()
}
