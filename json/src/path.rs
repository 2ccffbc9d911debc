//! A place in a JSON value, parsed once: `a.b`, `a["x.y/z"]`, `list[name]` or `list[0]`.

use std::fmt;

use crate::held::{List, Text};
use crate::text::clip;
use crate::{Json, NULL};

/// Keeps a path short when a key is absurdly long. Kubernetes' longest key has 317 characters.
const KEY_CHARS: usize = 320;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub List<Step>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(Text),
    /// The list item with this `name`.
    Named(Text),
    Index(usize),
    /// `[]`, which stands for every item in a shape.
    EachItem,
}

impl Path {
    /// The error continues the path's own place in the settings.
    pub fn parse(text: &str) -> Result<Path, &'static str> {
        const MALFORMED: &str = r#"must be a path such as spec.image, spec.containers[runner] or metadata.labels["example.com/key"]"#;
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() || steps.is_empty() {
            let (step, after) = next_step(rest, steps.is_empty()).ok_or(MALFORMED)?;
            steps.push(step);
            rest = after;
        }
        Ok(Path(steps.into()))
    }

    /// The key of the step at this position, or an empty text.
    pub fn key(&self, position: usize) -> &str {
        match self.0.get(position) {
            Some(Step::Key(key)) => key,
            _ => "",
        }
    }
}

fn next_step(text: &str, is_first: bool) -> Option<(Step, &str)> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let (key, rest) = quoted.split_once("\"]")?;
        return Some((Step::Key(key.into()), rest));
    }
    if let Some(bracketed) = text.strip_prefix('[') {
        let step = |(name, rest): (&str, _)| match name.parse() {
            Ok(index) => Some((Step::Index(index), rest)),
            Err(_) if name.is_empty() => Some((Step::EachItem, rest)),
            Err(_) => is_plain(&name.replace('.', "")).then(|| (Step::Named(name.into()), rest)),
        };
        return bracketed.split_once(']').and_then(step);
    }
    let text = if is_first {
        text
    } else {
        text.strip_prefix('.')?
    };
    let (key, rest) = text.split_at_checked(text.find(['.', '[']).unwrap_or(text.len()))?;
    is_plain(key).then(|| (Step::Key(key.into()), rest))
}

fn is_plain(key: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    !key.is_empty() && key.bytes().all(is_plain)
}

/// `path.key`, or `path["key"]` for a key that would be ambiguous.
pub fn member_path(path: &str, key: &str) -> String {
    let key = clip(key, KEY_CHARS);
    match (is_plain(&key), path.is_empty()) {
        (true, true) => key.into_owned(),
        (true, false) => [path, ".", &key].concat(),
        (false, _) => [path, "[\"", &key, "\"]"].concat(),
    }
}

/// `path[name]` or `path[0]`.
pub fn item_path(path: &str, item: impl fmt::Display) -> String {
    format!("{path}[{}]", clip(&item.to_string(), KEY_CHARS))
}

/// `path`, continued by a path that starts at its value.
pub fn continued_path(path: &str, rest: &str) -> String {
    let needs_dot = !(path.is_empty() || rest.is_empty() || rest.starts_with('['));
    [path, if needs_dot { "." } else { "" }, rest].concat()
}

/// The text of `path`, continued by these steps.
pub fn joined_path(path: &str, steps: &[Step]) -> String {
    steps.iter().fold(path.to_owned(), |path, step| match step {
        Step::Key(key) => member_path(&path, key),
        Step::Named(name) => item_path(&path, name),
        Step::Index(index) => item_path(&path, index),
        Step::EachItem => item_path(&path, ""),
    })
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&joined_path("", &self.0))
    }
}

impl<'a> Json<'a> {
    pub fn follow(&self, steps: &[Step]) -> &Json<'a> {
        let mut value = self;
        for step in steps {
            value = match step {
                _ if value.is_null() => return NULL,
                Step::Key(key) => value.get(key),
                Step::Named(name) => value.named(name),
                Step::Index(index) => value.items().get(*index).unwrap_or(NULL),
                Step::EachItem => NULL,
            };
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree;

    #[test]
    fn a_path_reads_its_value_and_prints_as_it_was_written() {
        let value = tree(r#"{"a":{"b.c/d":[{"name":"x.y","v":1},{"v":2}]}}"#);
        for (text, expected) in [
            (r#"a["b.c/d"][x.y].v"#, "1"),
            (r#"a["b.c/d"][1].v"#, "2"),
            (r#"a["b.c/d"][2].v"#, "null"),
            ("a.missing.v", "null"),
        ] {
            let path = Path::parse(text).unwrap();
            assert_eq!(value.follow(&path.0).to_json(), expected, "{text}");
            assert_eq!(path.to_string(), text);
        }
    }

    #[test]
    fn what_would_silently_read_nothing_is_refused() {
        for text in [
            "", "a.", "a..b", "a b", "a[x", "a[x]b", "a[*]", "a['b']", "a.b/c", "$.a", "a[\"b]",
        ] {
            assert!(Path::parse(text).is_err(), "{text}");
        }
    }
}
