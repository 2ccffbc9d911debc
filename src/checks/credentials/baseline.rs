//! What running members hold of each Secret. **The baseline is a stored format**: see
//! "The credentials baseline" in `docs/reference/hash.md`.

use std::collections::BTreeMap;

use super::digest;
use crate::base::digest::sha256;
use crate::base::keys::{CREDENTIALS_HASH, CREDENTIALS_RECREATED};
use crate::base::text::reference;
use crate::checks::Proposal;
use crate::kube::object::Object;
use crate::outcome::note::{Level, Note};
use crate::outcome::rules::Rule;

const TAG_DIGITS: usize = 8;
/// The user's value of [`CREDENTIALS_RECREATED`]. No Secret can have this name.
pub const CHANGED: &str = "Changed";

/// A note on the object's tracking annotations.
pub(super) fn tracking_note(message: impl Into<String>) -> Note {
    Note::new(Rule::CredentialsChanged, "metadata.annotations", message)
}

/// `<tag>.<digest>`. The tag tells a re-created Secret from an edited one, and hides its uid.
pub(super) fn fingerprint(secret: &Object<'_>, key: Option<&str>) -> Option<String> {
    let uid = Some(secret.at("metadata.uid").text()).filter(|uid| !uid.is_empty())?;
    Some(format!(
        "{}.{}",
        sha256(uid, TAG_DIGITS),
        digest(secret, key)
    ))
}

pub(super) fn is_recreated(before: &str, now: &str) -> bool {
    before.get(..TAG_DIGITS) != now.get(..TAG_DIGITS)
}

/// The fingerprints by Secret, or `None` for a format of another release.
pub(super) fn parse(text: &str) -> Option<BTreeMap<&str, &str>> {
    let entries = if text.is_empty() {
        text
    } else {
        text.strip_prefix("v1:")?
    };
    let mut known = BTreeMap::new();
    for entry in entries.split_terminator(',') {
        let (name, fingerprint) = entry.split_once('=')?;
        known.insert(name, fingerprint);
    }
    Some(known)
}

#[derive(Default)]
pub struct Baseline {
    held: BTreeMap<String, String>,
    /// The Secrets that hold something else by now, with their fingerprints.
    changed: Vec<(String, String)>,
    has_sure_change: bool,
    /// The Secrets whose entry in `held` was renewed on their re-creation, without a delivery.
    doubted: Vec<String>,
    recreated_is_changed: bool,
}

impl Baseline {
    pub(super) fn new(object: &Object<'_>) -> Self {
        Baseline {
            recreated_is_changed: object.annotation(CREDENTIALS_RECREATED).text() == CHANGED,
            ..Baseline::default()
        }
    }

    pub(super) fn keep(&mut self, name: &str, fingerprint: &str) {
        self.held.insert(name.to_owned(), fingerprint.to_owned());
    }

    /// Adds a Secret, with the fingerprint that was stored and the one that it has now.
    pub(super) fn add(&mut self, name: &str, before: Option<&str>, now: &str) -> Option<Note> {
        let before = before.unwrap_or(now);
        let is_recreated = is_recreated(before, now);
        // A doubt that stays takes the place of the user's value, so it must give the same entry.
        if is_recreated && (!self.recreated_is_changed || self.is_doubted(name)) {
            self.doubt(name);
            self.keep(name, now);
        } else {
            self.keep(name, before);
            self.has_sure_change |= before != now;
        }
        let is_doubted = self.is_doubted(name);
        self.has_sure_change |= is_doubted && self.recreated_is_changed;
        if before != now || is_doubted {
            self.changed.push((name.to_owned(), now.to_owned()));
        }
        (is_recreated || is_doubted).then(|| {
            tracking_note(format!(
                "Secret {} was re-created or restored, so its content cannot be compared, and counts as changed",
                reference(name)
            ))
        })
    }

    fn is_doubted(&self, name: &str) -> bool {
        self.doubted.iter().any(|doubted| doubted == name)
    }

    pub(super) fn doubt(&mut self, name: &str) {
        if !self.is_doubted(name) {
            self.doubted.push(name.to_owned());
        }
    }

    /// Whether there is more than a doubt. A restore re-creates every Secret, and must not restart
    /// a whole fleet.
    pub fn has_sure_change(&self) -> bool {
        self.has_sure_change
    }

    pub(super) fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub fn changed(&self) -> Vec<String> {
        self.changed.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The digest of what a changed Secret holds now.
    pub fn short_digest(&self, secret: &str) -> &str {
        let changed = self.changed.iter().find(|(name, _)| name == secret);
        changed
            .and_then(|(_, now)| now.get(TAG_DIGITS + 1..))
            .unwrap_or_default()
    }

    /// Records that this write delivers the Secret's new content.
    pub fn deliver(&mut self, secret: &str) {
        let delivered = self.changed.iter().find(|(name, _)| name == secret);
        self.held.extend(delivered.cloned());
        self.doubted.retain(|name| name != secret);
    }

    pub fn text(&self) -> String {
        let entries: Vec<_> = self
            .held
            .iter()
            .map(|(name, held)| format!("{name}={held}"))
            .collect();
        format!("v1:{}", entries.join(","))
    }

    /// The edits that store it in the object, if that has any use for it.
    pub fn store_in(&self, object: &Object<'_>) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        if !self.is_empty() || object.annotation(CREDENTIALS_HASH).is_set() {
            let message = format!("recorded the credentials' baseline in {CREDENTIALS_HASH}");
            let note = tracking_note(message).with_level(Level::Fixed);
            proposals.push(annotation(self.text(), vec![note]));
        }
        let doubted = self
            .doubted
            .iter()
            .filter(|name| self.held.contains_key(*name));
        let value = Vec::from_iter(doubted.map(String::as_str)).join(",");
        let submitted = object.annotation(CREDENTIALS_RECREATED).text();
        if !value.is_empty() || !matches!(submitted, "" | CHANGED) {
            proposals.push(Proposal::Annotate {
                rule: Rule::CredentialsChanged,
                key: CREDENTIALS_RECREATED,
                value,
                notes: Vec::new(),
            });
        }
        proposals
    }
}

pub(super) fn annotation(value: String, notes: Vec<Note>) -> Proposal {
    Proposal::Annotate {
        rule: Rule::CredentialsChanged,
        key: CREDENTIALS_HASH,
        value,
        notes,
    }
}
