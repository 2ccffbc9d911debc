//! The variables that Argo CD fills into an Application's parameters, such as `$ARGOCD_APP_NAME`.

use serde_json::Value;

use crate::forms::engine::Deployment;
use crate::render::job::{Omission, text};

/// As in Argo CD, a variable that does not exist is empty, and `$$` is one `$`.
pub(super) fn expand(written: &str, source: &Value, deployment: &mut Deployment<'_>) -> String {
    let (mut output, mut rest) = (String::new(), written);
    while let Some((before, after)) = rest.split_once('$') {
        output += before;
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let braced = after.strip_prefix('{').and_then(|it| it.split_once('}'));
        let bare = after.split_at(after.len() - after.trim_start_matches(is_in_name).len());
        let name;
        (name, rest) = braced.unwrap_or(bare);
        match name {
            "" => {
                output.push('$');
                rest = rest.strip_prefix('$').unwrap_or(rest);
            }
            name => output += &value_of(name, source, deployment),
        }
    }
    output + rest
}

fn value_of(name: &str, source: &Value, deployment: &mut Deployment<'_>) -> String {
    let spec = deployment.spec();
    match name.strip_prefix("ARGOCD_APP_").unwrap_or_default() {
        "NAME" => deployment.object.name().into(),
        "NAMESPACE" => text(&spec["destination"]["namespace"]),
        "PROJECT_NAME" => text(&spec["project"]),
        "SOURCE_REPO_URL" => text(&source["repoURL"]),
        "SOURCE_PATH" => text(&source["path"]),
        "SOURCE_TARGET_REVISION" => text(&source["targetRevision"]),
        "REVISION" | "REVISION_SHORT" | "REVISION_SHORT_8" => {
            let reason = format!("the variable {name} changes with every commit");
            let omission = Omission::Unresolved {
                fingerprint: String::new(),
                may_be_size: false,
            };
            deployment.setting.omissions.insert(reason, omission);
            format!("${name}")
        }
        _ => String::new(),
    }
}
