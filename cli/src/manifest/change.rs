//! What every command hands to the policy.

use super::source::Manifest;
use crate::report::Origin;

/// One write that the API server would see. Without `old` it is a CREATE, without `new` a DELETE.
#[derive(Clone)]
pub(crate) struct Change<'a> {
    pub old: Option<Manifest<'a>>,
    pub new: Option<Manifest<'a>>,
    /// Changes with the same text here go to the same cluster, so lookups see them together.
    pub environment: String,
    /// Where the object is written, if its manifest was rendered and is in no file.
    pub origin: Option<Origin>,
    /// For a deletion, the new object that seems to take its place.
    pub renamed_to: Option<String>,
    /// Whether nothing has been applied yet, as in a pull request. A cluster admits some faulty
    /// new objects only because refusing them would strand the rest of their release.
    pub is_strict: bool,
    /// If not, it is not judged, and only there for lookups to find.
    pub is_applied: bool,
}

impl<'a> Change<'a> {
    /// At least one side must be given.
    pub fn new(old: Option<Manifest<'a>>, new: Option<Manifest<'a>>) -> Self {
        Self {
            old,
            new,
            environment: String::new(),
            origin: None,
            renamed_to: None,
            is_strict: false,
            is_applied: true,
        }
    }

    /// An object that stays as it is, beside those that change.
    pub fn bystander(manifest: Manifest<'a>, environment: String) -> Self {
        Self {
            environment,
            is_applied: false,
            ..Self::new(None, Some(manifest))
        }
    }

    /// The new object, or for a deletion the old one.
    pub fn subject(&self) -> &Manifest<'a> {
        let sides = self.new.as_ref().or(self.old.as_ref());
        sides.expect("a change has an old or a new object")
    }

    pub fn operation(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "CREATE",
            (_, None) => "DELETE",
            _ => "UPDATE",
        }
    }

    /// The policy guards no Namespace, but it judges the deletion of one by the pools in it.
    pub fn deletes_namespace(&self) -> bool {
        let subject = self.subject();
        self.new.is_none() && (subject.group(), subject.kind) == ("", "Namespace")
    }

    /// The namespace that the object goes to, if anything names one. `given` is `--namespace`.
    pub fn namespace<'s>(&'s self, given: Option<&'s str>) -> Option<&'s str> {
        let of_old = self.old.as_ref().and_then(|old| old.namespace);
        self.subject().namespace.or(given).or(of_old)
    }
}
