//! Rule `cleanup-list`. The controller releases only what the runner set's annotations name,
//! and skips a name that does not exist.

use super::chart::{self, Chart, MANAGER_ROLE, PROTECTED, Protected, Purpose};
use super::version::VERSION_LABEL;
use crate::base::text::clip;
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::json::path::member_path;
use crate::kube::object::Object;
use crate::kube::version::Version;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::CleanupList;

pub fn complete(context: Context<'_>) -> Vec<Proposal> {
    let set = context.write.new;
    let render = Render::of(set);
    let proposal = |row: &Protected| {
        let stored = context
            .write
            .old
            .map_or("", |old| old.annotation(row.annotation).text());
        match set.annotation(row.annotation).text() {
            "" => {
                let implied = render.as_ref().and_then(|render| render.name_of(row));
                restore(context, row, stored, implied.as_deref())
            }
            given if !stored.is_empty() && given != stored => {
                let message = format!(
                    "{} is no longer in the cleanup list, so nothing will release it; remove its finalizer once it is unused",
                    describe(row, stored)
                );
                Some(Proposal::Say(note(row, message).warning()))
            }
            _ => None,
        }
    };
    PROTECTED.iter().filter_map(proposal).collect()
}

/// Whether the set's cleanup list names this object, and the set still uses it. The list also
/// keeps the names of objects that an upgrade has dropped.
pub fn is_in_use(set: &Object<'_>, kind: &str, name: &str) -> bool {
    let render = Render::of(set);
    PROTECTED.iter().any(|row| {
        row.kind == kind
            && set.annotation(row.annotation).text() == name
            && render.as_ref().is_none_or(|it| it.name_of(row).is_some())
    })
}

fn restore(
    context: Context<'_>,
    row: &Protected,
    stored: &str,
    implied: Option<&str>,
) -> Option<Proposal> {
    let name = Some(stored).filter(|name| !name.is_empty()).or(implied)?;
    let (object, key) = (describe(row, name), row.annotation);
    if !context.policy.fixes(RULE) {
        let message =
            format!("{object} would stay Terminating for ever; name it in the annotation {key}");
        return Some(Proposal::Say(note(row, message)));
    }
    let mut notes = vec![note(row, format!("put {object} into the cleanup list"))];
    if implied != Some(name) {
        let message = format!(
            "this update drops {object} from the cleanup list, where it is kept: once pruned, it stays Terminating until the runner set is deleted"
        );
        notes.push(note(row, message).warning());
    }
    Some(Proposal::Annotate {
        rule: RULE,
        key,
        value: name.to_owned(),
        notes,
    })
}

fn describe(row: &Protected, name: &str) -> String {
    format!("{} \"{}\"", row.kind, clip(name, 70))
}

fn note(row: &Protected, message: String) -> Note {
    Note::new(
        RULE,
        &member_path("metadata.annotations", row.annotation),
        message,
    )
}

/// What the chart rendered beside a runner set, as far as the set shows it.
struct Render<'o, 'a> {
    set: &'o Object<'a>,
    scale_set: &'o str,
    chart: Chart,
}

impl<'o, 'a> Render<'o, 'a> {
    fn of(set: &'o Object<'a>) -> Option<Self> {
        let scale_set = chart::scale_set(set).filter(|_| chart::made_set(set))?;
        let render = |chart| Render {
            set,
            scale_set,
            chart,
        };
        let manager = set.annotation(MANAGER_ROLE).text().strip_prefix(scale_set);
        let shown = Chart::ALL.map(render).into_iter().find(|render| {
            manager == Some(render.chart.suffix(Purpose::Manager))
                || render.runs_as(Purpose::NoPermission)
                || render.runs_as(Purpose::KubernetesMode)
        });
        // Failing that: only the experimental chart puts its labels on the pods.
        let labels_pods = || {
            set.at("spec.template.metadata.labels")
                .get("helm.sh/chart")
                .is_set()
        };
        shown.or_else(|| {
            Some(render(if labels_pods() {
                Chart::Experimental
            } else {
                Chart::Standard
            }))
        })
    }

    fn name_of(&self, row: &Protected) -> Option<String> {
        let is_rendered = match row.purpose {
            Purpose::Manager => true,
            Purpose::Credentials => self.refers("spec.githubConfigSecret", row.purpose),
            Purpose::KubernetesMode => self.runs_as(row.purpose),
            Purpose::NoPermission => self.runs_as(row.purpose) || self.has_unused_account(),
        };
        is_rendered.then(|| row.name(self.chart, self.scale_set))
    }

    fn refers(&self, path: &str, purpose: Purpose) -> bool {
        self.set.at(path).text().strip_prefix(self.set.name()) == Some(self.chart.suffix(purpose))
    }

    fn runs_as(&self, purpose: Purpose) -> bool {
        self.refers("spec.template.spec.serviceAccountName", purpose)
    }

    /// Two charts render the no-permission account although the runners use another.
    fn has_unused_account(&self) -> bool {
        let pod = self.set.at("spec.template.spec");
        let hooks = pod
            .get("containers")
            .named("runner")
            .get("env")
            .named("ACTIONS_RUNNER_CONTAINER_HOOKS");
        if self.chart == Chart::Experimental {
            return hooks.is_null() && !self.runs_as(Purpose::KubernetesMode);
        }
        let is_novolume = hooks.get("value").text().contains("novolume")
            || pod.get("volumes").named("work").is_null();
        let version = Version::parse(self.set.label(VERSION_LABEL).text());
        let is_affected = version
            .is_some_and(|version| (Version(0, 13, 0)..=Version(0, 14, 1)).contains(&version));
        is_novolume && is_affected && self.runs_as(Purpose::KubernetesMode)
    }
}
