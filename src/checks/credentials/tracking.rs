//! Rule `credentials-changed`: what running members hold, against what a Secret holds now.

use super::TRACKED;
use super::baseline::{self, Baseline, tracking_note};
use crate::base::keys::{CREDENTIALS_HASH, CREDENTIALS_RECREATED, TRACK_CREDENTIALS};
use crate::base::text::reference;
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::rules::Rule;

/// How a kind tracks its credentials.
pub struct Tracking {
    /// The mode that it has besides `warn`.
    pub strong_mode: &'static str,
    /// The one key that upstream reads, if there is such.
    pub key: Option<&'static str>,
}

/// What came of comparing Secrets with the stored baseline.
#[derive(Default)]
pub struct Inspection {
    /// `None` if nothing is tracked.
    pub baseline: Option<Baseline>,
    pub proposals: Vec<Proposal>,
}

impl Inspection {
    fn warn(&mut self, message: impl Into<String>) {
        self.proposals.push(Proposal::Say(tracking_note(message)));
    }
}

/// Whether the object asks for tracking, in a valid mode or not, and the rule is on.
pub fn is_asked_for(context: Context<'_>) -> bool {
    context.write.new.annotation(TRACK_CREDENTIALS).is_set()
        && context.policy.is_on(Rule::CredentialsChanged)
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
        let known = baseline::parse(object.annotation(CREDENTIALS_HASH).text());
        self.mode(object).is_some() && known.is_some_and(|known| known.contains_key(secret))
    }

    /// Compares the named Secrets with the stored baseline.
    pub fn inspect(&self, context: Context<'_>, names: &[&str]) -> Inspection {
        let (write, mut inspection) = (context.write, Inspection::default());
        if !is_asked_for(context) {
            return inspection;
        }
        if self.mode(write.new).is_none() {
            let mode = self.strong_mode;
            inspection.warn(format!(
                "{TRACK_CREDENTIALS} must be \"warn\" or \"{mode}\" here; nothing is tracked"
            ));
            return inspection;
        }
        // Only the stored baseline counts, and an audit replays the stored object.
        let stored = if context.request.is_audit() {
            Some(write.new)
        } else {
            write.old
        };
        let stored = stored.filter(|stored| self.mode(stored).is_some());
        let text = stored.map_or("", |stored| stored.annotation(CREDENTIALS_HASH).text());
        let known = baseline::parse(text);

        let (mut baseline, mut is_complete) = (Baseline::new(write.new), true);
        let doubted = stored.map_or("", |stored| stored.annotation(CREDENTIALS_RECREATED).text());
        for name in names {
            if doubted.split(',').any(|doubted| doubted == *name) {
                baseline.doubt(name);
            }
            let before = known.as_ref().and_then(|known| known.get(name)).copied();
            match self.look_at(context, name, before) {
                Some(Ok(Some(now))) => {
                    let note = baseline.add(name, before, &now);
                    inspection.proposals.extend(note.map(Proposal::Say));
                    continue;
                }
                Some(Ok(None)) => continue,
                Some(Err(cause)) => inspection.warn(format!(
                    "could not read Secret {}: {cause}; its baseline stays, and nothing restarts",
                    reference(name)
                )),
                None => {}
            }
            is_complete = false;
            if let Some(before) = before {
                baseline.keep(name, before);
            }
        }
        if stored.is_none() && !context.cluster.allows(Resource::Secrets) {
            inspection.warn("nothing is tracked until the policy's lookups setting has secrets");
        } else if stored.is_none() && is_complete && baseline.is_empty() {
            inspection.warn(format!(
                "nothing is tracked until a Secret of this object has the label {TRACK_CREDENTIALS}=true"
            ));
        }
        if known.is_none() {
            inspection.warn(format!(
                "{CREDENTIALS_HASH} has an unknown version, so it is unknown whether the credentials changed; nothing restarts, and tracking starts anew"
            ));
        }
        if known.is_some() || is_complete {
            inspection.baseline = Some(baseline);
        } else {
            inspection
                .proposals
                .push(baseline::annotation(text.to_owned(), Vec::new()));
        }
        inspection
    }

    /// The Secret's fingerprint if it consents, or why that is unknown. `None` if the settings
    /// forbid the lookup. `before` is the stored fingerprint.
    fn look_at(
        &self,
        context: Context<'_>,
        name: &str,
        before: Option<&str>,
    ) -> Option<Result<Option<String>, &'static str>> {
        let secret = match context
            .cluster
            .get(Resource::Secrets, context.write.new, name)?
        {
            Ok(secret) => secret,
            Err(failure) => return Some(Err(failure.cause())),
        };
        let now = baseline::fingerprint(&secret, self.key);
        if TRACKED.is_on(&secret) {
            return Some(now.map(Some).ok_or("it has no uid"));
        }
        // `kubectl create secret` sets no label, which withdraws nobody's consent.
        Some(match (before, now) {
            (Some(before), Some(now)) if baseline::is_recreated(before, &now) => {
                Err("it was re-created without the label poolwarden.io/track-credentials=true")
            }
            _ => Ok(None),
        })
    }
}
