//! What a write to a NodePool or an EC2NodeClass does that its inputs do not show.

use super::budgets::{self, BUDGETS};
use super::image_family::{self, DISKS, USER_DATA};
use super::limits::{self, LIMITS};
use super::node_class::{self, CLASS_REFERENCE};
use super::requirements::{REQUIREMENTS, TEMPLATE_LABELS};
use super::terms::{AMI_FAMILY, AMI_TERMS, alias, is_pinned_alias};
use super::{instance_names, labels};
use crate::checks::context::Context;
use crate::checks::mistakes::{self, Mistake};
use crate::checks::{Consequences, DeletionEffects};
use crate::kube::object::WriteSides;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const REPLICAS: &str = "spec.replicas";

static OF_NODE_POOL: &[Mistake] = &[
    Mistake {
        checks: &[ConfigCheck::BudgetSchedule],
        reads: &[BUDGETS],
        find: budgets::broken_schedules,
    },
    Mistake {
        checks: &[ConfigCheck::EmptyBudgets, ConfigCheck::BudgetGap],
        reads: &[BUDGETS],
        find: budgets::missing_limit,
    },
    Mistake {
        checks: &[ConfigCheck::BudgetWindow],
        reads: &[BUDGETS],
        find: budgets::mistaken_windows,
    },
    // A new lifetime reaches no running node, so only new budgets are checked.
    Mistake {
        checks: &[ConfigCheck::UnpacedExpiry],
        reads: &[BUDGETS],
        find: budgets::unpaced_expiry,
    },
    Mistake {
        checks: &[ConfigCheck::NodeLimit],
        reads: &[LIMITS],
        find: limits::too_low,
    },
    Mistake {
        checks: &[ConfigCheck::ReferenceKind],
        reads: &[CLASS_REFERENCE],
        find: node_class::misspelt_kind,
    },
    Mistake {
        checks: &[ConfigCheck::RequirementKey, ConfigCheck::RequirementValue],
        reads: &[REQUIREMENTS, TEMPLATE_LABELS],
        find: labels::mistaken_requirements,
    },
    Mistake {
        checks: &[ConfigCheck::RequirementValue],
        reads: &[REQUIREMENTS, TEMPLATE_LABELS],
        find: instance_names::all_ruled_out,
    },
];

static OF_EC2_NODE_CLASS: &[Mistake] = &[
    Mistake {
        checks: &[ConfigCheck::KubeletLabel],
        reads: &[USER_DATA],
        find: image_family::refused_labels,
    },
    Mistake {
        checks: &[ConfigCheck::UserData],
        reads: &[USER_DATA, AMI_FAMILY, AMI_TERMS],
        find: image_family::unfit_user_data,
    },
    Mistake {
        checks: &[ConfigCheck::ImageName],
        reads: &[AMI_FAMILY, AMI_TERMS],
        find: image_family::unfit_images,
    },
    Mistake {
        checks: &[ConfigCheck::UnusedDisk],
        reads: &[DISKS, AMI_FAMILY, AMI_TERMS],
        find: image_family::unused_disk,
    },
];

pub fn of_node_pool(context: Context<'_>) -> Consequences {
    let write = context.write;
    (released_drift(write).into_iter())
        .chain(scaled_to_zero(write))
        .chain(mistakes::brought_by(context, OF_NODE_POOL))
        .chain(node_class::check_from_pool(context))
        .collect()
}

pub fn of_ec2_node_class(context: Context<'_>) -> Consequences {
    (unpinned_image(context.write).into_iter())
        .chain(mistakes::brought_by(context, OF_EC2_NODE_CLASS))
        .chain(node_class::check_from_class(context))
        .collect()
}

pub fn of_aks_node_class(context: Context<'_>) -> Consequences {
    node_class::check_from_class(context).into_iter().collect()
}

/// The garbage collector deletes the pool's nodes, and knows nothing of Karpenter's controls.
pub fn of_deleted_node_pool(context: Context<'_>) -> DeletionEffects {
    let text = "does not slow a deletion, and neither does do-not-disrupt on a node: all nodes are drained at once, with no replacement first; to go gently, empty the pool before you delete it";
    let note =
        (!context.request.orphans_dependents()).then(|| Note::at(Rule::Rollout, BUDGETS, text));
    note.into_iter().collect()
}

/// Quiet on a new class: most of upstream's examples follow the latest image.
fn unpinned_image(write: WriteSides<'_>) -> Option<Note> {
    let [old, new] = [write.stored(), write.new].map(|class| class.at(AMI_TERMS));
    let is_unpinned = is_pinned_alias(old) && alias(new).is_some() && !is_pinned_alias(new);
    let text = "follows @latest now, so each image release will replace every node, with no write to review; pin a version to choose when";
    is_unpinned.then(|| Note::at(ConfigCheck::LatestImage, AMI_TERMS, text))
}

fn released_drift(write: WriteSides<'_>) -> Option<Note> {
    let holds = |pool| {
        budgets::always_hold_drift(pool)
            || budgets::all(pool).iter().any(budgets::has_broken_schedule)
    };
    let text = "no longer holds drifted nodes, so any replacement that waited starts now";
    (holds(write.old?) && !holds(write.new)).then(|| Note::at(Rule::Rollout, BUDGETS, text))
}

fn scaled_to_zero(write: WriteSides<'_>) -> Option<Note> {
    let text = "is 0 now, so the pool loses every node, whatever its disruption budgets say";
    (write.old?.at(REPLICAS).count()? > 0 && write.new.at(REPLICAS).count()? == 0)
        .then(|| Note::at(Rule::ScaleToZero, REPLICAS, text))
}
