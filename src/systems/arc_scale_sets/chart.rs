//! Recognises what the scale-set charts make, and gives it the finalizers that it needs.

use crate::checks::context::Context;
use crate::checks::{Proposal, finalizers};
use crate::kube::object::Object;
use crate::kube::selector::Label;

const PART_OF: Label = Label {
    key: "app.kubernetes.io/part-of",
    value: Some("gha-rs"),
};

#[derive(Clone, Copy, PartialEq)]
pub enum Chart {
    Standard,
    Experimental,
}

/// When the chart renders an object.
#[derive(Clone, Copy)]
pub enum Purpose {
    Manager,
    Credentials,
    KubernetesMode,
    NoPermission,
}

/// An object that the chart protects and the controller releases.
pub struct Protected {
    /// The runner set's annotation that holds its name.
    pub annotation: &'static str,
    pub kind: &'static str,
    pub purpose: Purpose,
}

pub const MANAGER_ROLE: &str = "actions.github.com/cleanup-manager-role-name";

pub const PROTECTED: [Protected; 7] = {
    const fn row(annotation: &'static str, kind: &'static str, purpose: Purpose) -> Protected {
        Protected {
            annotation,
            kind,
            purpose,
        }
    }
    [
        row(
            "actions.github.com/cleanup-github-secret-name",
            "Secret",
            Purpose::Credentials,
        ),
        row(
            "actions.github.com/cleanup-kubernetes-mode-role-binding-name",
            "RoleBinding",
            Purpose::KubernetesMode,
        ),
        row(
            "actions.github.com/cleanup-kubernetes-mode-role-name",
            "Role",
            Purpose::KubernetesMode,
        ),
        row(
            "actions.github.com/cleanup-kubernetes-mode-service-account-name",
            "ServiceAccount",
            Purpose::KubernetesMode,
        ),
        row(
            "actions.github.com/cleanup-manager-role-binding",
            "RoleBinding",
            Purpose::Manager,
        ),
        row(MANAGER_ROLE, "Role", Purpose::Manager),
        row(
            "actions.github.com/cleanup-no-permission-service-account-name",
            "ServiceAccount",
            Purpose::NoPermission,
        ),
    ]
};

impl Chart {
    pub const ALL: [Chart; 2] = [Chart::Standard, Chart::Experimental];

    pub fn suffix(self, purpose: Purpose) -> &'static str {
        match (self, purpose) {
            (Chart::Standard, Purpose::Manager) => "-gha-rs-manager",
            (Chart::Standard, Purpose::Credentials) => "-gha-rs-github-secret",
            (Chart::Standard, Purpose::KubernetesMode) => "-gha-rs-kube-mode",
            (Chart::Standard, Purpose::NoPermission) => "-gha-rs-no-permission",
            (Chart::Experimental, Purpose::Manager) => "-manager-role",
            (Chart::Experimental, Purpose::Credentials) => "-github-secret",
            (Chart::Experimental, Purpose::KubernetesMode) => "-kube-mode",
            (Chart::Experimental, Purpose::NoPermission) => "-no-permission",
        }
    }
}

impl Protected {
    /// Only RBAC names can hold the underscores that a scale set's name may have.
    pub fn name(&self, chart: Chart, scale_set: &str) -> String {
        let name = [scale_set, chart.suffix(self.purpose)].concat();
        if self.kind.starts_with("Role") {
            name
        } else {
            name.replace('_', "-")
        }
    }
}

/// The scale set's name, if the object has the chart's marks. The controller's look-alikes
/// have another `part-of`.
pub fn scale_set<'o>(object: &'o Object<'_>) -> Option<&'o str> {
    let name = object.label("actions.github.com/scale-set-name").text();
    let namespace = object.label("actions.github.com/scale-set-namespace");
    let is_marked =
        PART_OF.is_on(object) && namespace.is_set() && namespace.text() == object.namespace();
    (is_marked && !name.is_empty()).then_some(name)
}

pub fn made_set(set: &Object<'_>) -> bool {
    scale_set(set).is_some_and(|name| name == set.name() || name.replace('_', "-") == set.name())
}

fn made_object(kind: &str, object: &Object<'_>) -> bool {
    let Some(scale_set) = scale_set(object) else {
        return false;
    };
    // The experimental chart's names are ones that a user might pick, but it labels each object.
    let has_component = object.label("app.kubernetes.io/component").is_set();
    let mut rows = PROTECTED.iter().filter(|row| row.kind == kind);
    rows.any(|row| {
        row.name(Chart::Standard, scale_set) == object.name()
            || (has_component && row.name(Chart::Experimental, scale_set) == object.name())
    })
}

pub fn protect_set(context: Context<'_>) -> Vec<Proposal> {
    protect_if(made_set(context.write.new), context)
}

pub fn protect_object(context: Context<'_>) -> Vec<Proposal> {
    protect_if(
        made_object(&context.kind.description.kind, context.write.new),
        context,
    )
}

fn protect_if(is_chart_made: bool, context: Context<'_>) -> Vec<Proposal> {
    if !is_chart_made {
        return Vec::new();
    }
    finalizers::require(context, &context.kind.description.finalizers)
}
