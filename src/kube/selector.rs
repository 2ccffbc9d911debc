//! Label selectors.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::object::Object;
use crate::json::Json;
use crate::json::path::member_path;

/// Selects objects of a core or RBAC kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label {
    /// The label's key.
    pub key: &'static str,
    /// Its value, or `None` for any.
    pub value: Option<&'static str>,
}

impl Label {
    pub(crate) fn is_on(&self, object: &Object<'_>) -> bool {
        let found = object.label(self.key);
        found.is_set() && self.value.is_none_or(|value| value == found.text())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// An entry of `matchLabels`.
    Equals,
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

/// One term of a selector.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requirement {
    pub key: String,
    pub operator: Operator,
    values: Vec<String>,
}

/// A term that Kubernetes refuses.
pub struct BadTerm {
    term: Requirement,
    pub problem: &'static str,
}

impl BadTerm {
    pub fn path(&self, selector: &str) -> String {
        self.term.path(selector)
    }
}

impl Requirement {
    /// Without an operator, it is an entry of `matchLabels`.
    fn new(key: &str, operator: Option<&str>, values: Vec<String>) -> Result<Self, BadTerm> {
        let operator = match (operator, values.is_empty()) {
            (None, _) => Ok(Operator::Equals),
            (Some("In"), false) => Ok(Operator::In),
            (Some("NotIn"), false) => Ok(Operator::NotIn),
            (Some("Exists"), true) => Ok(Operator::Exists),
            (Some("DoesNotExist"), true) => Ok(Operator::DoesNotExist),
            (Some("In" | "NotIn"), true) => Err("needs values for its operator"),
            (Some("Exists" | "DoesNotExist"), false) => Err("must have no values for its operator"),
            _ => Err("needs the operator In, NotIn, Exists or DoesNotExist"),
        };
        let term = Requirement {
            key: key.to_owned(),
            operator: operator.unwrap_or(Operator::In),
            values,
        };
        let problem = match operator {
            Err(problem) => problem,
            Ok(_) if !is_key(key) => "is not a valid label key",
            Ok(_) if !term.values.iter().all(|value| is_value(value)) => {
                "has a value that is not a valid label value"
            }
            Ok(_) => return Ok(term),
        };
        Err(BadTerm { term, problem })
    }

    pub fn matches(&self, label: Option<&str>) -> bool {
        let is_listed = || self.values.iter().any(|value| Some(&**value) == label);
        match self.operator {
            Operator::Equals | Operator::In => is_listed(),
            Operator::NotIn => !is_listed(),
            Operator::Exists => label.is_some(),
            Operator::DoesNotExist => label.is_none(),
        }
    }

    /// Whether it asks for one value, and so could be an entry of `matchLabels`.
    pub fn is_equality(&self) -> bool {
        matches!(self.operator, Operator::Equals | Operator::In) && self.values.len() == 1
    }

    pub fn selects(&self, object: &Object<'_>) -> bool {
        let label = object.label(&self.key);
        self.matches(label.is_set().then(|| label.text()))
    }

    /// An expression goes by its key, so that it stays the same fault when others come and go.
    pub fn path(&self, selector: &str) -> String {
        match self.operator {
            Operator::Equals => member_path(&format!("{selector}.matchLabels"), &self.key),
            _ => format!("{selector}.matchExpressions[{}]", self.key),
        }
    }
}

/// The terms of a selector in an object, which may lack what the typed one requires.
pub fn terms(selector: &Json<'_>) -> impl Iterator<Item = Result<Requirement, BadTerm>> {
    let owned = |value: &Json<'_>| value.text().to_owned();
    let labels = selector.get("matchLabels").members().iter();
    let labels = labels.map(move |(key, value)| Requirement::new(key, None, vec![owned(value)]));
    let expressions = selector.get("matchExpressions").items().iter();
    labels.chain(expressions.map(move |term| {
        let values = term.get("values").items().iter().map(owned).collect();
        Requirement::new(
            term.get("key").text(),
            Some(term.get("operator").text()),
            values,
        )
    }))
}

/// The terms of a selector in the settings.
pub fn typed_terms(selector: LabelSelector) -> impl Iterator<Item = Result<Requirement, BadTerm>> {
    let labels = selector.match_labels.into_iter().flatten();
    let labels = labels.map(|(key, value)| Requirement::new(&key, None, vec![value]));
    let expressions = selector.match_expressions.into_iter().flatten();
    labels.chain(expressions.map(|term| {
        Requirement::new(
            &term.key,
            Some(&term.operator),
            term.values.unwrap_or_default(),
        )
    }))
}

pub fn is_value(text: &str) -> bool {
    text.is_empty() || is_word(text, 63, |byte| byte.is_ascii_alphanumeric(), b"-_.")
}

pub fn is_dns_label(text: &str) -> bool {
    is_word(text, 63, is_dns_byte, b"-")
}

pub fn is_dns_name(text: &str) -> bool {
    text.len() <= 253
        && text
            .split('.')
            .all(|part| is_word(part, 253, is_dns_byte, b"-"))
}

fn is_dns_byte(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

pub fn is_key(text: &str) -> bool {
    let name = match text.split_once('/') {
        Some((prefix, _)) if !is_dns_name(prefix) => return false,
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
