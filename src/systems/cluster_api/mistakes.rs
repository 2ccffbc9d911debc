//! What upstream's webhooks accept, and what then keeps a pool from getting its machines.

use super::timing::{WORKER_LISTS, WORKERS};
use crate::checks::autoscaler::{annotated_bounds, stranded_pool};
use crate::checks::kubelet::refused_label;
use crate::checks::mistakes::Mistake;
use crate::json::path::item_path;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

const REPLICAS: &str = "spec.replicas";
const TEMPLATE_CONFIG: &str = "spec.template.spec";
const CONTROL_PLANE_CONFIG: &str = "spec.kubeadmConfigSpec";
pub const WORKER_REFERENCES: [&str; 2] = [
    "spec.template.spec.infrastructureRef",
    "spec.template.spec.bootstrap.configRef",
];
/// The same field in v1beta2 and in v1beta1.
pub const CONTROL_PLANE_REFERENCES: [&str; 2] = [
    "spec.machineTemplate.spec.infrastructureRef",
    "spec.machineTemplate.infrastructureRef",
];
const CLUSTER_REFERENCES: [&str; 2] = ["spec.infrastructureRef", "spec.controlPlaneRef"];

const BOUNDS: Mistake = Mistake {
    checks: &[ConfigCheck::ReplicaBounds],
    reads: &["metadata.annotations", REPLICAS],
    find: |pool| {
        let bounds = annotated_bounds(pool.annotations());
        Vec::from_iter(bounds.and_then(|it| stranded_pool(it, pool.at(REPLICAS), REPLICAS)))
    },
};

/// For a MachineDeployment or a MachineSet.
pub static OF_DEPLOYMENT: &[Mistake] = &[
    BOUNDS,
    Mistake {
        checks: &[ConfigCheck::ReferenceKind],
        reads: &WORKER_REFERENCES,
        find: |pool| wrong_kinds(pool, &WORKER_REFERENCES, Wanted::Template),
    },
];

pub static OF_MACHINE_POOL: &[Mistake] = &[
    BOUNDS,
    Mistake {
        checks: &[ConfigCheck::ReferenceKind],
        reads: &WORKER_REFERENCES,
        find: |pool| wrong_kinds(pool, &WORKER_REFERENCES, Wanted::Object),
    },
];

pub static OF_CONFIG_TEMPLATE: &[Mistake] = &[Mistake {
    checks: &[ConfigCheck::KubeletLabel],
    reads: &[TEMPLATE_CONFIG],
    find: |template| refused_labels(template, TEMPLATE_CONFIG),
}];

pub static OF_CONTROL_PLANE: &[Mistake] = &[
    Mistake {
        checks: &[ConfigCheck::KubeletLabel],
        reads: &[CONTROL_PLANE_CONFIG],
        find: |pool| refused_labels(pool, CONTROL_PLANE_CONFIG),
    },
    Mistake {
        checks: &[ConfigCheck::ReferenceKind],
        reads: &CONTROL_PLANE_REFERENCES,
        find: |pool| wrong_kinds(pool, &CONTROL_PLANE_REFERENCES, Wanted::Template),
    },
];

pub static OF_CLUSTER: &[Mistake] = &[
    Mistake {
        checks: &[ConfigCheck::ReferenceKind],
        reads: &CLUSTER_REFERENCES,
        find: |cluster| wrong_kinds(cluster, &CLUSTER_REFERENCES, Wanted::Object),
    },
    Mistake {
        checks: &[ConfigCheck::ReplicaBounds],
        reads: &[WORKERS],
        find: bounds_of_workers,
    },
];

/// What a reference must name.
#[derive(Clone, Copy)]
enum Wanted {
    Template,
    Object,
}

fn wrong_kinds(object: &Object<'_>, references: &[&str], wanted: Wanted) -> Vec<Note> {
    let note = |path: &&str| {
        let kind = object.at(path).get("kind").text();
        let text = match (wanted, kind.ends_with("Template")) {
            (Wanted::Template, false) if !kind.is_empty() => {
                "names no template, so no working machine can be cloned from it; name the kind that ends in Template"
            }
            (Wanted::Object, true) => {
                "names a template, which nothing clones here, so it never becomes ready; name an object of the kind without Template"
            }
            _ => return None,
        };
        Some(Note::at(ConfigCheck::ReferenceKind, path, text))
    };
    references.iter().filter_map(note).collect()
}

fn bounds_of_workers(cluster: &Object<'_>) -> Vec<Note> {
    let mut notes = Vec::new();
    for list in WORKER_LISTS {
        for worker in cluster.at(WORKERS).get(list).items() {
            if let Some(bounds) = annotated_bounds(worker.at("metadata.annotations")) {
                let path = item_path(&format!("{WORKERS}.{list}"), worker.name()) + ".replicas";
                notes.extend(stranded_pool(bounds, worker.get("replicas"), &path));
            }
        }
    }
    notes
}

fn refused_labels(object: &Object<'_>, config: &str) -> Vec<Note> {
    let note = |part: &&str| {
        let path = format!("{config}.{part}.nodeRegistration.kubeletExtraArgs");
        // The arguments are a list in v1beta2, and a map in v1beta1.
        let arguments = object.at(&path);
        let labels = [
            arguments.named("node-labels").get("value"),
            arguments.get("node-labels"),
        ];
        labels
            .iter()
            .find_map(|labels| refused_label(&path, labels.text()))
    };
    ["initConfiguration", "joinConfiguration"]
        .iter()
        .filter_map(note)
        .collect()
}
