//! Writes the policy's mutations back into the manifests.

mod patch;

use std::collections::HashMap;

use poolwarden::keys;
use serde_json::Value;

use crate::admission::{Inputs, Outcome};
use crate::manifest::source::{InputError, Source};
use crate::report::Report;
use crate::yaml::{Document, Stream, comments, edit, emit, is_separator};

impl Inputs {
    /// The verdicts, and the new manifests with the policy's mutations, as YAML.
    ///
    /// # Errors
    /// As [`Self::assess`].
    pub fn fix(&self) -> Result<(Report, String), InputError> {
        let mut fixer = Fixer::new(&self.new);
        let mut report = self.assess_with(None, |outcome| fixer.record(outcome))?;
        let (fixed, notes) = fixer.finish();
        report.notes.extend(notes);
        Ok((report, fixed))
    }

    /// What [`Self::fix`] prints when the policy changes nothing.
    pub fn as_yaml(&self) -> String {
        Fixer::new(&self.new).finish().0
    }
}

/// Gathers the mutated objects, then prints every document.
struct Fixer<'a> {
    sources: &'a [Source],
    /// By the source's address and the document's index: each changed object and its pointer.
    changes: HashMap<(*const Source, usize), Vec<(String, Value)>>,
}

impl<'a> Fixer<'a> {
    fn new(sources: &'a [Source]) -> Self {
        Self {
            sources,
            changes: HashMap::new(),
        }
    }

    fn record(&mut self, outcome: &Outcome<'_>) {
        let Outcome {
            admission, verdict, ..
        } = outcome;
        let Some(manifest) = &outcome.change.new else {
            return;
        };
        if !admission.is_simulated || !verdict.allowed() {
            return;
        }
        let mut sent = admission.request["object"].clone();
        let mutated = verdict
            .mutated
            .as_deref()
            .and_then(|json| serde_json::from_str(json).ok());
        let stored = mutated.unwrap_or_else(|| sent.clone());
        // The hash is the policy's own even where the old object had it already.
        if let Some(Value::Object(annotations)) = sent.pointer_mut("/metadata/annotations")
            && annotations.get(keys::ROLLOUT_HASH).and_then(Value::as_str)
                == verdict.rollout_hash.as_deref()
        {
            annotations.remove(keys::ROLLOUT_HASH);
        }
        let written = manifest.node.to_value();
        let mut fixed = written.clone();
        patch::apply(&mut fixed, &sent, &stored);
        if fixed != written {
            let changes = self
                .changes
                .entry((manifest.source, manifest.document))
                .or_default();
            changes.push((manifest.pointer.clone(), fixed));
        }
    }

    /// The manifests, and a note on each document that lost comments.
    fn finish(mut self) -> (String, Vec<String>) {
        let (mut output, mut notes) = (String::new(), Vec::new());
        for source in self.sources {
            for (index, document) in source.stream.documents.iter().enumerate() {
                let changes = self.changes.remove(&(source, index)).unwrap_or_default();
                let fixed = rewrite(&source.stream, document, changes);
                notes.extend(note_on_loss(source, document, &fixed));
                append(&mut output, &fixed);
            }
        }
        (output, notes)
    }
}

fn note_on_loss(source: &Source, document: &Document, fixed: &str) -> Option<String> {
    let written = &source.stream.text[document.range.clone()];
    if written == fixed {
        return None;
    }
    let lost = match comments::lost(written, fixed) {
        0 => return None,
        1 => "1 comment".to_owned(),
        count => format!("{count} comments"),
    };
    let line = source.stream.line_at(document.root.as_ref()?.span.start);
    Some(format!(
        "{}:{line}: The fixed document lost {lost}, because all or part of it had to be written afresh.",
        source.name
    ))
}

fn rewrite(stream: &Stream, document: &Document, changes: Vec<(String, Value)>) -> String {
    let written = &stream.text[document.range.clone()];
    // JSON becomes YAML, because kubectl cannot read the two in one stream.
    let Some(root) = document
        .root
        .as_ref()
        .filter(|_| document.is_json || !changes.is_empty())
    else {
        return written.to_owned();
    };
    let mut wanted = root.to_value();
    for (pointer, object) in changes {
        if let Some(slot) = wanted.pointer_mut(&pointer) {
            *slot = object;
        }
    }
    let edit = || edit::in_place(&stream.text, document.range.clone(), root, &wanted);
    (!document.is_json).then(edit).flatten().unwrap_or_else(|| {
        // The comments above the object, such as Helm's `# Source:`, can always stay.
        let is_preamble = |line: &&str| {
            line.trim_end() == "---" || line.trim().is_empty() || line.starts_with('#')
        };
        let preamble: String = written
            .split_inclusive('\n')
            .take_while(is_preamble)
            .collect();
        preamble + &emit::document(&wanted, root)
    })
}

fn append(output: &mut String, document: &str) {
    let document = document.trim_start_matches('\u{FEFF}');
    if document.is_empty() {
        return;
    }
    // A leading brace would make kubectl take the whole stream for JSON.
    let needs_separator = !output.is_empty() || document.trim_start().starts_with('{');
    if needs_separator && !is_separator(document) {
        output.push_str("---\n");
    }
    output.push_str(document);
    if !document.ends_with(['\n', '\r']) {
        output.push('\n');
    }
}
