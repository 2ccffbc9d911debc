//! Label selectors.

use crate::json::{Json, Shape, member_path};

const EXPRESSION: Shape = Shape::Fields(&[
    ("key", Shape::Text),
    ("operator", Shape::Text),
    ("values", Shape::TEXTS),
]);
pub const SHAPE: Shape = Shape::Fields(&[
    ("matchLabels", Shape::TEXT_MAP),
    ("matchExpressions", Shape::List(&EXPRESSION)),
]);

pub enum Test<'s, 'a> {
    /// An entry of `matchLabels`.
    Equals(&'s str),
    In(&'s Json<'a>),
    NotIn(&'s Json<'a>),
    Exists,
    DoesNotExist,
}

/// One well-formed term of a selector.
pub struct Requirement<'s, 'a> {
    pub key: &'s str,
    pub test: Test<'s, 'a>,
}

/// A term that Kubernetes refuses.
pub struct BadTerm {
    pub path: String,
    pub problem: &'static str,
}

impl Requirement<'_, '_> {
    pub fn matches(&self, label: Option<&str>) -> bool {
        match self.test {
            Test::Equals(value) => label == Some(value),
            Test::In(values) => label.is_some_and(|label| values.holds(label)),
            Test::NotIn(values) => !label.is_some_and(|label| values.holds(label)),
            Test::Exists => label.is_some(),
            Test::DoesNotExist => label.is_none(),
        }
    }

    pub fn path(&self) -> String {
        term_path(self.key, matches!(self.test, Test::Equals(_)))
    }

    fn checked(self, values: &[Json<'_>]) -> Result<Self, BadTerm> {
        let problem = if !is_key(self.key) {
            "is not a valid label key"
        } else if !values.iter().all(|value| is_value(value.text())) {
            "has a value that is not a valid label value"
        } else {
            return Ok(self);
        };
        let path = self.path();
        Err(BadTerm { path, problem })
    }
}

/// The terms of `spec.selector`.
pub fn terms<'s, 'a>(
    selector: &'s Json<'a>,
) -> impl Iterator<Item = Result<Requirement<'s, 'a>, BadTerm>> {
    let labels = selector
        .get("matchLabels")
        .members()
        .iter()
        .map(|(key, value)| {
            let test = Test::Equals(value.text());
            Requirement { key, test }.checked(std::slice::from_ref(value))
        });
    labels.chain(
        selector
            .get("matchExpressions")
            .items()
            .iter()
            .map(expression),
    )
}

fn expression<'s, 'a>(term: &'s Json<'a>) -> Result<Requirement<'s, 'a>, BadTerm> {
    let (key, values) = (term.get("key").text(), term.get("values"));
    let test = match (term.get("operator").text(), values.items().is_empty()) {
        ("In", false) => Ok(Test::In(values)),
        ("NotIn", false) => Ok(Test::NotIn(values)),
        ("Exists", true) => Ok(Test::Exists),
        ("DoesNotExist", true) => Ok(Test::DoesNotExist),
        ("In" | "NotIn", true) => Err("needs values for its operator"),
        ("Exists" | "DoesNotExist", false) => Err("must have no values for its operator"),
        _ => Err("needs the operator In, NotIn, Exists or DoesNotExist"),
    };
    let test = test.map_err(|problem| BadTerm {
        path: term_path(key, false),
        problem,
    })?;
    Requirement { key, test }.checked(values.items())
}

/// An expression goes by its key, so that it stays the same fault when others come and go.
fn term_path(key: &str, is_label: bool) -> String {
    if is_label {
        member_path("spec.selector.matchLabels", key)
    } else {
        format!("spec.selector.matchExpressions[{key}]")
    }
}

pub fn is_value(text: &str) -> bool {
    text.is_empty() || is_word(text, 63, |byte| byte.is_ascii_alphanumeric(), b"-_.")
}

fn is_key(text: &str) -> bool {
    let is_dns_byte = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_prefix = |prefix: &str| {
        prefix.len() <= 253
            && prefix
                .split('.')
                .all(|part| is_word(part, 253, is_dns_byte, b"-"))
    };
    let name = match text.split_once('/') {
        Some((prefix, _)) if !is_prefix(prefix) => return false,
        Some((_, name)) => name,
        None => text,
    };
    !name.is_empty() && is_value(name)
}

fn is_word(text: &str, longest: usize, is_letter: fn(u8) -> bool, inner: &[u8]) -> bool {
    text.len() <= longest
        && text.bytes().next().is_some_and(is_letter)
        && text.bytes().last().is_some_and(is_letter)
        && text
            .bytes()
            .all(|byte| is_letter(byte) || inner.contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_follow_kubernetes() {
        let prefixed = |length| format!("{}/a", "a".repeat(length));
        for key in [
            "a",
            "A_b.c-9",
            "example.com/a",
            "a-1.b/c",
            &"a".repeat(63),
            &prefixed(253),
        ] {
            assert!(is_key(key), "{key}");
        }
        let long = format!("a.{}", prefixed(252));
        for key in [
            "",
            "-a",
            "a-",
            "a b",
            "/a",
            "a/",
            "A/b",
            "a_b/c",
            "a..b/c",
            "a/b/c",
            &"a".repeat(64),
            &long,
        ] {
            assert!(!is_key(key), "{key}");
        }
    }
}
