//! Says how to approve a change, in the way that fits how its object is managed.

use crate::base::keys::APPROVE_ROLLOUT;
use crate::checks::context::Context;
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::kube::request::Route;

/// Where the annotation has to be set. Setting it in two ways makes server-side apply, and with
/// it Helm 4, report a conflict.
enum Place {
    HelmValues,
    Git,
    Manifest,
    LiveObject,
    /// Nothing shows that one way is better.
    ManifestOrLive,
}

/// `is_stuck`: the object has a token for this change, which this requester cannot use.
pub fn how_to_approve(context: Context<'_>, value: &str, is_stuck: bool) -> Vec<String> {
    let Context {
        policy, request, ..
    } = context;
    let assignment = format!("{APPROVE_ROLLOUT}={value}");
    let command = context.annotate_command(&assignment);
    let again = match request.route {
        Route::Scale => "scale",
        _ if request.is_delete() => "delete",
        _ => "apply",
    };
    let needs_another = policy.needs_second_person || !policy.may_approve(request);
    if needs_another {
        let who = match (&policy.approvers, policy.needs_second_person) {
            (Some(_), true) => "an approver other than you",
            (Some(_), false) => "an approver",
            (None, _) => "someone else",
        };
        if is_stuck {
            let text = format!(
                "the object has its token, but not from {who}; ask for these, then {again} again:"
            );
            return vec![
                text,
                context.annotate_command(&format!("{APPROVE_ROLLOUT}-")),
                command,
            ];
        }
        return vec![
            format!("ask {who} to run this, then {again} again:"),
            command,
        ];
    }
    // Neither a DELETE nor a Scale can bring an annotation along.
    let place = if request.is_delete() || request.route == Route::Scale {
        Place::LiveObject
    } else {
        place(context.write)
    };
    let for_helm = matches!(place, Place::HelmValues).then(|| as_helm_flag(value));
    let (text, last_line) = match place {
        Place::HelmValues => (
            format!(
                "if it is meant, upgrade again with this annotation in the Helm release's values, which in ARC's chart and most others is annotations.\"{APPROVE_ROLLOUT}\":"
            ),
            assignment,
        ),
        Place::Git => (
            "if it is meant, commit this annotation with the change, as `poolwarden approve` does:"
                .to_owned(),
            assignment,
        ),
        Place::Manifest => (
            "if it is meant, set this annotation in the manifest and apply again:".to_owned(),
            assignment,
        ),
        Place::LiveObject => (
            format!("if it is meant, run this and {again} again:"),
            command,
        ),
        Place::ManifestOrLive => (
            "if it is meant, put this annotation into the manifest, or run this and apply again:"
                .to_owned(),
            command,
        ),
    };
    [text, last_line].into_iter().chain(for_helm).collect()
}

/// Helm splits the argument of `--set` at commas, and its key at dots.
fn as_helm_flag(value: &str) -> String {
    // The change's own tokens come first, and more would not fit into one warning.
    let tokens = Vec::from_iter(value.split(',').take(8)).join("\\,");
    let key = APPROVE_ROLLOUT.replace('.', "\\.");
    format!("or on the command line: --set-string 'annotations.{key}={tokens}'")
}

fn place(write: WriteSides<'_>) -> Place {
    let is_helms = |object: &Object<'_>| {
        object.label("app.kubernetes.io/managed-by").text() == "Helm"
            || object.annotation("meta.helm.sh/release-name").is_set()
    };
    let is_synced = |object: &Object<'_>| {
        object.label("kustomize.toolkit.fluxcd.io/name").is_set()
            || object.label("argocd.argoproj.io/instance").is_set()
            || object.annotation("argocd.argoproj.io/tracking-id").is_set()
    };
    match owner_of_annotation(write.stored()).as_deref() {
        Some("kubectl-annotate" | "kubectl-edit" | "kubectl-patch") => Place::LiveObject,
        _ if write.any(is_helms) => Place::HelmValues,
        _ if write.any(is_synced) => Place::Git,
        Some(_) => Place::Manifest,
        None => Place::ManifestOrLive,
    }
}

/// The field manager that last set the annotation.
fn owner_of_annotation(object: &Object<'_>) -> Option<String> {
    if object.annotation(APPROVE_ROLLOUT).is_null() {
        return None;
    }
    let key = format!("f:{APPROVE_ROLLOUT}");
    let entries = object.metadata().get("managedFields").opened();
    entries.items().iter().map(Json::opened).find_map(|entry| {
        let path = ["fieldsV1", "f:metadata", "f:annotations", &key];
        let owned = path
            .iter()
            .fold(entry.clone(), |value, key| value.get(key).opened());
        owned
            .is_set()
            .then(|| entry.get("manager").opened().text().to_owned())
    })
}
