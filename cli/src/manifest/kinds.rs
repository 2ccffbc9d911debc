//! The kinds that are judged, always told apart by group and kind.

use std::collections::HashSet;
use std::sync::LazyLock;

use poolwarden::Settings;
use poolwarden::registry::kind_covers;

use crate::manifest::source::{InputError, Manifest};

/// One guarded kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Kind {
    pub group: String,
    pub versions: Vec<String>,
    pub kind: String,
    pub plural: String,
    /// If any, only objects with one of these labels are judged. No value stands for any.
    pub labels: Vec<(String, Option<String>)>,
    pub has_pools: bool,
    /// Whether the members of those pools go away with the object.
    pub owns_members: bool,
    pub is_cluster_scoped: bool,
    /// Whether the settings describe it, so that nothing is known of its server.
    pub is_declared: bool,
}

impl Kind {
    /// For [`super::change::Change::deletes_namespace`].
    pub fn namespace() -> Self {
        Self {
            versions: vec!["v1".into()],
            kind: "Namespace".into(),
            plural: "namespaces".into(),
            is_cluster_scoped: true,
            ..Self::default()
        }
    }

    fn covers(&self, group: &str, kind: &str) -> bool {
        self.group == group && kind_covers(&self.kind, kind)
    }

    /// What the name of each kind that it covers ends in.
    fn ending(&self) -> &str {
        self.kind.trim_start_matches('*')
    }

    /// The resource name of a kind that it covers. Those behind a wildcard are all regular.
    pub fn plural_of(&self, kind: &str) -> String {
        match &*self.plural {
            "*" => kind.to_ascii_lowercase() + "s",
            plural => plural.to_owned(),
        }
    }
}

/// Every guarded kind. One that several systems guard, such as Secret, is there for each.
#[derive(Debug)]
pub(crate) struct Kinds(Vec<Kind>);

impl Kinds {
    pub fn of<'s>(settings: impl Iterator<Item = &'s Settings>) -> Self {
        let kinds = settings.flat_map(Settings::kinds);
        let kinds = kinds.map(|kind| Kind {
            group: kind.group.into(),
            versions: kind.versions.into_iter().map(str::to_owned).collect(),
            kind: kind.kind.into(),
            plural: kind.plural.into(),
            labels: (kind.labels.iter())
                .map(|label| (label.key.into(), label.value.map(str::to_owned)))
                .collect(),
            has_pools: kind.has_pools,
            owns_members: kind.owns_members,
            is_cluster_scoped: kind.is_cluster_scoped,
            is_declared: kind.is_declared,
        });
        // Each of a cluster's many policies knows all the built-in kinds.
        let mut seen = HashSet::new();
        Self(kinds.filter(|kind| seen.insert(kind.clone())).collect())
    }

    pub fn built_in() -> &'static Self {
        static KINDS: LazyLock<Kinds> =
            LazyLock::new(|| Kinds::of([&Settings::default()].into_iter()));
        &KINDS
    }

    /// `namespace`, unless the object is cluster-scoped.
    pub fn namespace_for<'n>(
        &self,
        manifest: &Manifest<'_>,
        namespace: &'n str,
    ) -> Option<&'n str> {
        let kind = self.find(manifest.group(), manifest.kind);
        let is_cluster_scoped = kind.is_some_and(|kind| kind.is_cluster_scoped);
        (!is_cluster_scoped).then_some(namespace)
    }

    /// The guarded kind that has this group and name, in any version.
    pub fn find(&self, group: &str, kind: &str) -> Option<&Kind> {
        let covering = self.0.iter().filter(|known| known.covers(group, kind));
        // One that is described by name comes before a wildcard.
        covering.min_by_key(|known| known.kind != kind)
    }

    /// The server ignores the namespace of a cluster-scoped object, and Kustomize often adds one.
    pub fn drop_namespaces(&self, manifests: &mut [Manifest<'_>]) {
        for manifest in manifests {
            let kind = self.find(manifest.group(), manifest.kind);
            if kind.is_some_and(|kind| kind.is_cluster_scoped) {
                manifest.namespace = None;
            }
        }
    }

    /// The kinds that are judged whatever their labels, unlike the core and RBAC kinds.
    pub fn custom(&self) -> impl Iterator<Item = &Kind> {
        self.0.iter().filter(|known| known.labels.is_empty())
    }

    /// Whether the object is of a guarded kind, and has the labels which that kind asks for.
    pub fn guards(&self, manifest: &Manifest<'_>) -> bool {
        let has = |(key, value): &(String, Option<String>)| {
            manifest.metadata("labels").is_some_and(|labels| {
                labels.get(key).is_some()
                    && (value.is_none() || labels.text(key) == value.as_deref())
            })
        };
        (self.0.iter())
            .filter(|known| known.covers(manifest.group(), manifest.kind))
            .any(|known| known.labels.is_empty() || known.labels.iter().any(has))
    }

    /// Whether a text that may not parse names a guarded kind: with its group, or by its label.
    pub fn are_named_in(&self, text: &str) -> bool {
        self.0.iter().any(|known| {
            let is_selected = match &known.labels[..] {
                [] => text.contains(&known.group) || is_given_as_kind(text, &known.kind),
                labels => labels.iter().any(|(key, value)| {
                    text.contains(key) && value.as_ref().is_none_or(|value| text.contains(value))
                }),
            };
            is_selected && text.contains(known.ending())
        })
    }

    /// A mistyped kind must not pass as one that the policy does not guard.
    pub fn check_spelling(&self, manifest: &Manifest<'_>) -> Result<(), InputError> {
        let (group, kind) = (manifest.group(), manifest.kind);
        let is_miscased = |known: &&Kind| {
            known.group.eq_ignore_ascii_case(group)
                && known.kind.eq_ignore_ascii_case(kind)
                && (known.group != group || known.kind != kind)
        };
        let cause = match self.0.iter().find(is_miscased) {
            Some(known) if known.kind != kind => format!("the kind is spelled {}", known.kind),
            Some(known) => format!("the group in apiVersion is spelled {}", known.group),
            None if kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') => return Ok(()),
            None => "a kind has only ASCII letters, digits and hyphens".to_owned(),
        };
        Err((manifest.source).error_at(manifest.node.locate("kind"), cause))
    }
}

/// Whether some line reads `kind: <kind>` while no `apiVersion` is written out, as in a template.
fn is_given_as_kind(text: &str, kind: &str) -> bool {
    let values = |key| text.lines().filter_map(move |line| line.strip_prefix(key));
    text.contains(kind)
        && values("kind:").any(|value| value.trim().trim_matches(['"', '\'']) == kind)
        && values("apiVersion:").all(|value| value.contains(['{', '$']))
}
