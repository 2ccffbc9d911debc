//! ARC's controller deletes each runner scale set whose version does not fit its own.

use poolwarden::{Certainty, Finding, Rule};
use serde_json::Value;

/// The name of the controller's chart and of its image.
pub(crate) const CONTROLLER: &str = "gha-runner-scale-set-controller";
const VERSION_LABEL: &str = "app.kubernetes.io/version";
/// Only this controller takes the flag, whatever its image is called.
const OWN_FLAG: &str = "--auto-scaling-runner-set-only";

/// The controller, as its Deployment describes it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Controller {
    /// The tag of its image, which is the version that is compiled in. The Deployment's own label
    /// is the chart's version, and is wrong when `image.tag` is set. An image without a tag has its
    /// digest here.
    version: String,
    /// The only namespace that it watches, if it has one.
    namespace: Option<String>,
}

pub(crate) fn is_scale_set(group: &str, kind: &str) -> bool {
    (group, kind) == ("actions.github.com", "AutoscalingRunnerSet")
}

impl Controller {
    pub fn of(object: &Value) -> Option<Self> {
        let containers = object["spec"]["template"]["spec"]["containers"].as_array();
        let containers = containers.filter(|_| object["kind"] == "Deployment")?;
        containers.iter().find_map(|container| {
            let arguments = container["args"].as_array().into_iter().flatten();
            let arguments = Vec::from_iter(arguments.filter_map(Value::as_str));
            let image = container["image"].as_str()?.rsplit('/').next()?;
            let (image, digest) = image.split_once('@').unwrap_or((image, "latest"));
            let (name, version) = image.split_once(':').unwrap_or((image, digest));
            let watched =
                (arguments.iter()).find_map(|it| it.strip_prefix("--watch-single-namespace="));
            (name == CONTROLLER || arguments.contains(&OWN_FLAG)).then(|| Self {
                version: version.into(),
                namespace: watched.map(str::to_owned),
            })
        })
    }

    /// The controller that ARC's chart installs unless its values say otherwise.
    pub fn of_chart(version: &str) -> Self {
        Self {
            version: version.into(),
            namespace: None,
        }
    }

    /// Whether it keeps every scale set that ran under `old`, and watches no others.
    pub fn can_follow(&self, old: &Self) -> bool {
        self.namespace == old.namespace && self.refuses(&old.version).is_none()
    }

    /// Says what becomes of the scale sets of `old`, for when they cannot be named.
    pub fn threat(&self, old: &Self) -> String {
        let verb = match self.refuses(&old.version) {
            Some(Certainty::Will) => "deletes",
            _ => "may delete",
        };
        format!(
            "ARC's controller {} {verb} every runner scale set that stays at {}",
            self.version, old.version
        )
    }

    /// How sure it is that this controller deletes the scale set. `None` if it keeps it.
    pub fn deletes(&self, set: &Value) -> Option<Certainty> {
        let reach = match (&self.namespace, set["metadata"]["namespace"].as_str()) {
            (Some(watched), Some(own)) if watched != own => return None,
            (Some(_), None) => Certainty::May,
            _ => Certainty::Will,
        };
        Some(self.refuses(version_of(set))?.min(reach))
    }

    /// How sure it is that a scale set of this version does not fit.
    fn refuses(&self, label: &str) -> Option<Certainty> {
        let tag = &*self.version;
        let keeps = label == tag
            || tag == "dev"
            || tag.starts_with("canary-")
            || minor(tag)
                .is_some_and(|own| own < (0, 5) || (own >= (0, 12) && minor(label) == Some(own)));
        // Any other tag is someone's own, and does not tell which version was built.
        let is_release = tag
            .split('.')
            .map(|part| number(part).is_some())
            .eq([true; 3]);
        (!keeps).then_some(if is_release {
            Certainty::Will
        } else {
            Certainty::May
        })
    }

    pub fn warning(&self, set: &Value, certainty: Certainty) -> Finding {
        let own = match version_of(set) {
            "" => "has no version label".into(),
            label => format!("has version {label}"),
        };
        let (version, verb) = (&self.version, certainty.as_str());
        Finding::warning(
            Rule::VersionLabel,
            format!("metadata.labels[\"{VERSION_LABEL}\"]"),
            format!("ARC's controller {version} {verb} delete this runner scale set, which {own}"),
            "move the set's chart to the controller's version in the same change; running jobs finish, but no new job is taken until then",
        )
    }
}

fn version_of(set: &Value) -> &str {
    let label = &set["metadata"]["labels"][VERSION_LABEL];
    label.as_str().unwrap_or_default()
}

/// The major and minor version as the controller reads them. It ignores what follows a patch number.
fn minor(version: &str) -> Option<(u64, u64)> {
    let mut parts = version.splitn(3, '.');
    let major = number(parts.next()?)?;
    let minor = parts.next().map_or(Some(0), number)?;
    if let Some(rest) = parts.next() {
        number(rest.split(|c: char| !c.is_ascii_digit()).next()?)?;
    }
    Some((major, minor))
}

/// Digits without a leading zero.
fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|it: &u64| it.to_string() == text)
}

#[cfg(test)]
mod tests {
    use Certainty::{May, Will};
    use serde_json::json;

    use super::*;

    #[test]
    fn each_release_keeps_the_sets_that_it_does_upstream() {
        for (image, label, expected) in [
            (":0.4.0", "0.3.0", None),
            (":0.9.3", "0.9.3", None),
            (":0.9.3", "0.9.2", Some(Will)),
            (":0.12.1", "0.12.0", None),
            (":0.14.2", "0.14.0-rc.1", None),
            (":0.14.2", "0.14", None),
            (":0.14.2@sha256:ab", "0.13.1", Some(Will)),
            (":0.13.1", "0.14.2", Some(Will)),
            (":0.14.2", "v0.14.2", Some(Will)),
            (":0.14.2", "0.14-rc", Some(Will)),
            (":0.14.2", "0.014.2", Some(Will)),
            (":0.14.2", "", Some(Will)),
            (":canary-ab12", "", None),
            (":patched", "0.14.2", Some(May)),
            ("@sha256:ab", "0.14.2", Some(May)),
        ] {
            let container = json!({"image": format!("mirror:5000/{CONTROLLER}{image}")});
            let pod = json!({"spec": {"containers": [container]}});
            let controller =
                Controller::of(&json!({"kind": "Deployment", "spec": {"template": pod}}));
            let set = json!({"metadata": {"labels": {VERSION_LABEL: label}}});
            assert_eq!(
                controller.unwrap().deletes(&set),
                expected,
                "{image} {label}"
            );
        }
    }
}
