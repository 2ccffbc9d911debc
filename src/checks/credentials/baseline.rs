//! What running members hold of each Secret. **The baseline is a stored format**: see
//! `docs/guide/credentials.md`.

use std::collections::BTreeMap;

use super::digest;
use crate::base::digest::sha256;
use crate::base::keys::CREDENTIALS_HASH;
use crate::base::text::reference;
use crate::checks::Proposal;
use crate::kube::object::Object;
use crate::outcome::note::{Level, Note};
use crate::outcome::rules::Rule;

const TAG_DIGITS: usize = 8;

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
}

impl Baseline {
    pub(super) fn keep(&mut self, name: &str, fingerprint: &str) {
        self.held.insert(name.to_owned(), fingerprint.to_owned());
    }

    /// Adds a Secret, with the fingerprint that was stored and the one that it has now.
    pub(super) fn add(&mut self, name: &str, before: Option<&str>, now: &str) -> Option<Note> {
        let before = before.unwrap_or(now);
        if before.get(..TAG_DIGITS) != now.get(..TAG_DIGITS) {
            self.keep(name, now);
            return Some(tracking_note(format!(
                "Secret {} was re-created or restored, so it is unknown whether its content changed; nothing restarts, and tracking starts anew",
                reference(name)
            )));
        }
        if before != now {
            self.changed.push((name.to_owned(), now.to_owned()));
        }
        self.keep(name, before);
        None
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
    }

    pub fn text(&self) -> String {
        let entries: Vec<_> = self
            .held
            .iter()
            .map(|(name, held)| format!("{name}={held}"))
            .collect();
        format!("v1:{}", entries.join(","))
    }

    /// The edit that stores it in the object, if that has any use for it.
    pub fn store_in(&self, object: &Object<'_>) -> Option<Proposal> {
        let message = format!("recorded the credentials' baseline in {CREDENTIALS_HASH}");
        let is_needed = !self.is_empty() || object.annotation(CREDENTIALS_HASH).is_set();
        is_needed.then(|| {
            annotation(
                self.text(),
                vec![tracking_note(message).with_level(Level::Fixed)],
            )
        })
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
