//! Values that a report must not show.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Object, Report, Reviewed};

/// What a report shows in place of a secret.
const HIDDEN: char = '…';
/// What the policy writes where it cuts a long value.
const CUT: &str = "...";
/// A shorter number is a count or a line, and hiding it would only confuse.
const NUMBER_DIGITS: usize = 4;

/// Values from a Secret, or that Terraform marks as sensitive. The policy needs them to compute
/// tokens, so they are taken out of its texts afterwards.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Secrets(BTreeSet<String>);

impl Secrets {
    pub fn add(&mut self, value: &str) {
        let value = value.trim();
        let is_trivial = matches!(value, "true" | "false")
            || (value.len() < NUMBER_DIGITS && !value.contains(char::is_alphabetic));
        if !is_trivial {
            self.0.insert(value.to_ascii_lowercase());
        }
    }

    /// Adds every string and number in a value, but not its keys.
    pub fn add_scalars(&mut self, value: &Value) {
        match value {
            Value::Object(fields) => fields.values().for_each(|it| self.add_scalars(it)),
            Value::Array(items) => items.iter().for_each(|it| self.add_scalars(it)),
            Value::String(text) => self.add(text),
            Value::Number(number) => self.add(&number.to_string()),
            Value::Bool(_) | Value::Null => {}
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// The text with `…` for each secret, whatever the case of its letters.
    pub fn hide(&self, text: &str) -> String {
        let lowered = text.to_ascii_lowercase();
        let mut is_hidden = vec![false; text.len()];
        for secret in &self.0 {
            for (start, _) in lowered.match_indices(secret) {
                let place = start..start + secret.len();
                let is_in_word = lowered[..place.start].ends_with(char::is_alphanumeric)
                    || lowered[place.end..].starts_with(char::is_alphanumeric);
                if !(is_in_word && could_be_chance(secret)) {
                    is_hidden[place].fill(true);
                }
            }
        }
        let mut start = 0;
        for word in lowered.split(' ') {
            if self.is_cut_in(word) {
                is_hidden[start..start + word.len()].fill(true);
            }
            start += word.len() + 1;
        }
        let shown = text
            .char_indices()
            .filter_map(|(at, c)| match is_hidden[at] {
                false => Some(c),
                true => (at == 0 || !is_hidden[at - 1]).then_some(HIDDEN),
            });
        shown.collect()
    }

    /// Whether a cut in this word may run through a secret, and so leave a part of it behind.
    fn is_cut_in(&self, word: &str) -> bool {
        const EDGE: usize = 3;
        let mut edges = word.match_indices(CUT).flat_map(|(at, _)| {
            let after = at + CUT.len();
            [at.saturating_sub(EDGE)..at, after..after + EDGE].map(|edge| word.get(edge))
        });
        edges.any(|edge| {
            edge.is_some_and(|edge| edge.len() == EDGE && self.0.iter().any(|it| it.contains(edge)))
        })
    }
}

impl Report {
    /// Takes secrets out of every text that can quote an object, names included.
    pub(crate) fn hide(&mut self, secrets: &Secrets) {
        if secrets.0.is_empty() {
            return;
        }
        let mut texts = Vec::from_iter(self.objects.iter_mut().flat_map(texts_of_verdict));
        let others = self.disappearing.iter_mut().chain(&mut self.unguarded);
        texts.extend(others.flat_map(names));
        for removal in &mut self.removed {
            texts.extend(names(&mut removal.object).chain(&mut removal.renamed_to));
            texts.extend(removal.pools.iter_mut().map(|it| &mut it.pool));
        }
        for gap in &mut self.unchecked {
            texts.extend([&mut gap.what, &mut gap.reason]);
            texts.extend(&mut gap.command);
        }
        for text in texts.into_iter().chain(&mut self.notes) {
            *text = secrets.hide(text);
        }
    }
}

fn names(object: &mut Object) -> impl Iterator<Item = &mut String> {
    object.namespace.iter_mut().chain([&mut object.name])
}

fn texts_of_verdict(reviewed: &mut Reviewed) -> Vec<&mut String> {
    let mut texts = Vec::from_iter(names(&mut reviewed.object));
    for finding in reviewed.findings.iter_mut().map(|it| &mut it.finding) {
        texts.extend([&mut finding.message, &mut finding.path]);
        texts.extend(&mut finding.help);
    }
    for entry in &mut reviewed.forecast {
        texts.push(&mut entry.pool);
        texts.extend(entry.fields.iter_mut().chain(entry.upstream.values_mut()));
    }
    texts.extend(reviewed.pools.iter_mut().map(|it| &mut it.pool));
    texts.extend(reviewed.approval.iter_mut().map(|it| &mut it.command));
    texts.extend(reviewed.origin.iter_mut().flat_map(|it| &mut it.via));
    texts
}

/// Whether a value can be part of a longer word by chance, as `runner` is of `runners`.
fn could_be_chance(secret: &str) -> bool {
    secret.len() < 4 || (secret.len() < 8 && secret.chars().all(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_go_and_ordinary_words_stay() {
        let mut secrets = Secrets::default();
        for value in [
            "mirror.example/ä",
            "runner",
            "12",
            "123456789012",
            "true",
            "",
        ] {
            secrets.add(value);
        }
        for (text, expected) in [
            ("a MIRROR.example/ä:1 b", "a …:1 b"),
            ("up to 12 runners, true", "up to 12 runners, true"),
            ("[runner] x123456789012.dkr", "[…] x….dkr"),
            ("a/mirror.ex...:1 -> ...ample/ä:2", "… -> …"),
            ("other...thing", "other...thing"),
        ] {
            assert_eq!(secrets.hide(text), expected);
        }
    }
}
