//! Rule `credentials-changed`: what running members hold, against what a Secret holds now.
//! **The baseline is a stored format**: see `docs/guide/credentials.md`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::digest::{SHORT, sha256};
use crate::json::{Json, Shape};
use crate::keys::{CREDENTIALS_HASH, TRACK_CREDENTIALS, WATCH};
use crate::lookup::{Answer, Failure, Resource};
use crate::object::{Object, Sections, Write};
use crate::registry::{Kind, Label};
use crate::review::Review;
use crate::text::reference;
use crate::{Action, Rule};

const RULE: Rule = Rule::CredentialsChanged;
const PATH: &str = "metadata.annotations";
const TAG_DIGITS: usize = 8;

pub const TRACKED: Label = Label {
    key: TRACK_CREDENTIALS,
    value: Some("true"),
};
pub const WATCHED: Label = Label {
    key: WATCH,
    value: None,
};
const SECTIONS: Sections = &[("data", Shape::TEXT_MAP), ("stringData", Shape::TEXT_MAP)];

/// A Secret or ConfigMap that pools refer to.
pub const fn referenced(
    kind: &'static str,
    plural: &'static str,
    remark: fn(&mut Review<'_, '_>),
) -> Kind {
    Kind {
        labels: &[TRACKED, WATCHED],
        needs_lookups: true,
        sections: SECTIONS,
        remark,
        ..Kind::new(("", "v1"), kind, plural)
    }
}

/// The object's `data`, with a manifest's `stringData` merged in as the API server does.
pub fn data<'a>(object: &Object<'a>) -> Json<'a> {
    let encoded = object
        .at("stringData")
        .rewrite(|_, text| BASE64_STANDARD.encode(text.text()).into());
    Json::map(
        object
            .at("data")
            .members()
            .iter()
            .chain(encoded.members())
            .cloned(),
    )
}

/// Whether an UPDATE changes the data, or only this key of it.
pub fn is_edited(write: Write<'_, '_>, key: Option<&str>) -> bool {
    write
        .old
        .is_some_and(|old| content(old, key) != content(write.new, key))
}

/// Without a lookup that lists, nobody can be told that they use an edited Secret.
pub fn warn_if_blind(review: &mut Review<'_, '_>) {
    let mut lookups = review.settings.lookups().iter();
    let is_blind = !lookups.any(|resource| resource.is_listed());
    if is_blind && !review.report.has(RULE) && is_edited(review.write(), None) {
        let message = "cannot tell who uses this, or enforce a rotation: the policy's lookups setting needs autoscalingrunnersets or hostedclusters";
        review.report.warn(RULE, "data", message);
    }
}

fn content<'a>(object: &Object<'a>, key: Option<&str>) -> Json<'a> {
    key.map_or_else(|| data(object), |key| data(object).only(&[key]))
}

/// `<tag>.<digest>`. The uid salts the digest and the tag hides the uid, so that a reader of
/// the annotation cannot test guesses.
fn fingerprint(secret: &Object<'_>, key: Option<&str>) -> Option<String> {
    let uid = Some(secret.at("metadata.uid").text()).filter(|uid| !uid.is_empty())?;
    Some(format!(
        "{}.{}",
        sha256(uid, TAG_DIGITS),
        digest(secret, key)
    ))
}

pub fn digest(secret: &Object<'_>, key: Option<&str>) -> String {
    let uid = secret.at("metadata.uid").text();
    sha256(
        &[uid, "\n", &content(secret, key).to_json()].concat(),
        SHORT,
    )
}

/// How a kind tracks its credentials.
pub struct Tracking {
    /// The mode that it has besides `warn`.
    pub strong_mode: &'static str,
    /// The one key that upstream reads, if there is such.
    pub key: Option<&'static str>,
}

impl Tracking {
    /// The object's mode, if it has opted in.
    pub fn mode<'o>(&self, object: &'o Object<'_>) -> Option<&'o str> {
        let mode = object.annotation(TRACK_CREDENTIALS).text();
        (mode == "warn" || mode == self.strong_mode).then_some(mode)
    }

    pub fn is_strong(&self, object: &Object<'_>) -> bool {
        self.mode(object) == Some(self.strong_mode)
    }

    /// Whether the object has opted in and knows what its members hold of this Secret.
    pub fn has_baseline(&self, object: &Object<'_>, secret: &str) -> bool {
        let known = parse(object.annotation(CREDENTIALS_HASH).text());
        self.mode(object).is_some() && known.is_some_and(|known| known.contains_key(secret))
    }

    /// Compares the named Secrets with the stored baseline. `None` if nothing is tracked.
    pub fn inspect(&self, review: &mut Review<'_, '_>, names: &[&str]) -> Option<Baseline> {
        if review.new.annotation(TRACK_CREDENTIALS).is_null() || !review.report.is_on(RULE) {
            return None;
        }
        if self.mode(&review.new).is_none() {
            let message = format!(
                "{TRACK_CREDENTIALS} must be \"warn\" or \"{}\" here; nothing is tracked",
                self.strong_mode
            );
            review.report.warn(RULE, PATH, &message);
            return None;
        }
        // Only the stored baseline counts, and an audit replays the stored object.
        let stored = if review.request.is_audit() {
            Some(&review.new)
        } else {
            review.old.as_ref()
        };
        let stored = stored.filter(|stored| self.mode(stored).is_some());
        let is_opt_in = stored.is_none();
        let text = stored
            .map_or("", |stored| stored.annotation(CREDENTIALS_HASH).text())
            .to_owned();

        let mut baseline = Baseline::default();
        let known = parse(&text);
        let mut is_complete = true;
        for name in names {
            let before = known.as_ref().and_then(|known| known.get(name)).copied();
            match self.look_at(review, name) {
                Ok(Some(now)) => baseline.add(review, name, before, now),
                Ok(None) => {}
                Err(()) => {
                    is_complete = false;
                    baseline
                        .held
                        .extend(before.map(|before| ((*name).to_owned(), before.to_owned())));
                }
            }
        }
        if is_opt_in && !review.cluster.allows(Resource::Secrets) {
            let message = "nothing is tracked until the policy's lookups setting has secrets";
            review.report.warn(RULE, PATH, message);
        } else if is_opt_in && is_complete && baseline.held.is_empty() {
            let message = format!(
                "nothing is tracked until a Secret of this object has the label {TRACK_CREDENTIALS}=true"
            );
            review.report.warn(RULE, PATH, &message);
        }
        if known.is_none() {
            let message = format!(
                "{CREDENTIALS_HASH} has an unknown version, so it is unknown whether the credentials changed; nothing restarts, and tracking starts anew"
            );
            review.report.warn(RULE, PATH, &message);
            if !is_complete {
                review.annotate(RULE, CREDENTIALS_HASH, &text);
                return None;
            }
        }
        Some(baseline)
    }

    /// The Secret's fingerprint, `None` without its consent, or an error if that is unknown.
    fn look_at(&self, review: &mut Review<'_, '_>, name: &str) -> Result<Option<String>, ()> {
        let fetched = review
            .cluster
            .get(Resource::Secrets, &review.new, name)
            .ok_or(())?;
        let cause = match fetched.answer() {
            Answer::Found(secret) if !TRACKED.is_on(&secret) => return Ok(None),
            Answer::Found(secret) => match fingerprint(&secret, self.key) {
                Some(fingerprint) => return Ok(Some(fingerprint)),
                None => "it has no uid",
            },
            Answer::Absent => Failure::NotFound.cause(),
            Answer::Unknown(failure) => failure.cause(),
        };
        let name = reference(name);
        let message = format!(
            "could not read Secret {name}: {cause}; its baseline stays, and nothing restarts"
        );
        review.report.warn(RULE, PATH, &message);
        Err(())
    }
}

/// The fingerprints by Secret, or `None` for a format of another release.
fn parse(text: &str) -> Option<BTreeMap<&str, &str>> {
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

/// What running members hold, by Secret.
#[derive(Default)]
pub struct Baseline {
    held: BTreeMap<String, String>,
    /// The Secrets that hold something else by now, with their fingerprints.
    changed: Vec<(String, String)>,
}

impl Baseline {
    fn add(&mut self, review: &mut Review<'_, '_>, name: &str, before: Option<&str>, now: String) {
        let held = match before {
            Some(before) if before.get(..TAG_DIGITS) != now.get(..TAG_DIGITS) => {
                let name = reference(name);
                let message = format!(
                    "Secret {name} was re-created or restored, so it is unknown whether its content changed; nothing restarts, and tracking starts anew"
                );
                review.report.warn(RULE, PATH, &message);
                now
            }
            Some(before) if before != now => {
                self.changed.push((name.to_owned(), now));
                before.to_owned()
            }
            _ => now,
        };
        self.held.insert(name.to_owned(), held);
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
        self.held.extend(
            self.changed
                .iter()
                .find(|(name, _)| name == secret)
                .cloned(),
        );
    }

    pub fn text(&self) -> String {
        let entries: Vec<_> = self
            .held
            .iter()
            .map(|(name, held)| format!("{name}={held}"))
            .collect();
        format!("v1:{}", entries.join(","))
    }

    pub fn store(&self, review: &mut Review<'_, '_>) {
        let is_needed = !self.held.is_empty() || review.new.annotation(CREDENTIALS_HASH).is_set();
        if is_needed && review.annotate(RULE, CREDENTIALS_HASH, &self.text()) {
            let message = format!("recorded the credentials' baseline in {CREDENTIALS_HASH}");
            review.report.add_as(Action::Fix, RULE, PATH, &message);
        }
    }
}
