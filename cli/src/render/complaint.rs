//! Makes a tool's error fit for a report. Helm and kustomize quote the values that they refuse.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::report::secrets::Secrets;

const MESSAGE_CHARS: usize = 500;
/// Where a tool begins to quote a whole object or patch, or to give advice that does not apply.
const ENDS: [&str; 7] = [
    " from [",
    " from source [",
    "{",
    "map[",
    "apiVersion:",
    "\"apiVersion",
    "Use --debug",
];

/// The tool's own error, which can follow its warnings.
pub fn error_in(said: &str) -> Option<&str> {
    ["Error: ", "error: "].iter().find_map(|mark| {
        (said.strip_prefix(mark)).or_else(|| Some(said.split_once(&format!("\n{mark}"))?.1))
    })
}

/// The error on one line, without quoted objects and without `private`.
pub fn gist(said: &str, private: &Secrets) -> String {
    // The YAML parser puts the start of a value in backticks.
    let error = String::from_iter(error_in(said).unwrap_or(said).split('`').step_by(2));
    let end = ENDS.iter().filter_map(|mark| error.find(mark)).min();
    let error = &error[..end.unwrap_or(error.len())];
    let (place, cause) = error.split_at(end_of_place(error));
    let error = place.to_owned() + &private.hide(cause);
    let line = Vec::from_iter(error.split_whitespace()).join(" ");
    // Kustomize puts the cause last, after the way that led to it.
    match line.char_indices().nth_back(MESSAGE_CHARS) {
        Some((at, _)) => format!("…{}", &line[at..]),
        None => line,
    }
}

/// Helm begins with the template that failed. Its path holds no value, though it may share a word
/// with one.
fn end_of_place(error: &str) -> usize {
    let has_place = ["execution error at (", "parse error at ("]
        .iter()
        .any(|it| error.starts_with(it));
    error.find("): ").filter(|_| has_place).unwrap_or(0)
}

/// What a tool was given. Nothing tells a token from another value, so every value counts as
/// secret, apart from the names of files and objects.
#[derive(Default)]
pub struct Given {
    values: HashSet<String>,
    names: HashSet<String>,
}

impl Given {
    pub fn add_path(&mut self, path: &str) {
        let parts = path.split(['/', '.']).chain(path.split('/')).chain([path]);
        self.names.extend(parts.map(str::to_owned));
    }

    /// A file of YAML gives its values, and any other file all of its text.
    pub fn add_file(&mut self, text: &str) {
        let stream = crate::yaml::read(text.as_bytes()).ok();
        let roots = stream.iter().flat_map(|stream| stream.roots());
        let documents = Vec::from_iter(roots.map(|root| root.to_value()));
        if stream.is_none() || !documents.iter().all(Value::is_object) {
            self.add_text(text);
        }
        for document in &documents {
            let name = ["/kind", "/metadata/name", "/metadata/namespace"].iter();
            let name = name.filter_map(|field| document.pointer(field)?.as_str());
            self.names.extend(name.map(str::to_owned));
            self.add_value(document);
        }
    }

    pub fn add_value(&mut self, value: &Value) {
        match value {
            Value::Object(fields) => fields.values().for_each(|it| self.add_value(it)),
            Value::Array(items) => items.iter().for_each(|it| self.add_value(it)),
            Value::String(text) => self.add_text(text),
            other => self.add_text(&other.to_string()),
        }
    }

    /// A chart often encodes or decodes a value before the step that fails.
    pub fn add_text(&mut self, text: &str) {
        self.values.insert(STANDARD.encode(text));
        self.add_words(text);
        if let Ok(Ok(decoded)) = STANDARD.decode(text).map(String::from_utf8) {
            self.add_words(&decoded);
        }
    }

    fn add_words(&mut self, text: &str) {
        let is_separator = |c: char| c.is_whitespace() || "\"'`,:=@{}[]\\".contains(c);
        for line in text.lines() {
            let mut words = line.split(is_separator).filter(|word| !word.is_empty());
            // In `KEY=value` the last word is the value. The plain words before it are prose or a
            // script, and the tool's own sentence is likely to have them too.
            let last = words.next_back();
            let odd = words.filter(|word| !word.chars().all(char::is_lowercase));
            self.values
                .extend(odd.chain(last).chain([line]).map(str::to_owned));
        }
    }

    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        (self.values.difference(&self.names)).for_each(|value| secrets.add(value));
        secrets
    }
}
