//! The `${NAME}` of Flux's `postBuild`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{is_encrypted, title_of};
use crate::forms::engine::Deployment;
use crate::render::job::{Omission, Omissions, text};
use crate::report::secrets::Secrets;
use crate::repository::kustomization::items;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variables {
    known: BTreeMap<String, String>,
    /// Those that SOPS hides, with their ciphertext.
    encrypted: BTreeMap<String, String>,
    /// The names of those whose values belong to a Secret.
    secret: BTreeSet<String>,
    others: Others,
}

/// What holds for a variable that nothing in sight defines.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
enum Others {
    #[default]
    Unset,
    /// This ConfigMap or Secret, which only the cluster has, may define it.
    In(String),
    /// It is no variable, since nothing says that the text is a template.
    Text,
}

/// A text with its variables filled in.
#[derive(Default)]
pub(crate) struct Substituted {
    pub text: String,
    pub omissions: Omissions,
    pub secrets: Secrets,
}

impl Variables {
    /// Fills in these variables, and leaves all other text as it is.
    pub fn only(given: &BTreeMap<String, String>) -> Self {
        Self {
            known: given.clone(),
            others: Others::Text,
            ..Self::default()
        }
    }

    /// The variables of a Kustomization, with those of `--var` below them.
    pub(super) fn of(post_build: &Value, deployment: &mut Deployment<'_>) -> Option<Self> {
        post_build.as_object()?;
        let given = deployment.scope.options.variables;
        let mut variables = Self::default();
        for reference in items(&post_build["substituteFrom"]) {
            let is_secret = reference["kind"] == "Secret";
            let Some(source) = deployment.look_up(reference, deployment.object) else {
                variables.others = Others::In(title_of(reference));
                let stand_ins = given
                    .keys()
                    .filter(|it| is_secret && !variables.known.contains_key(*it));
                variables.secret.extend(stand_ins.cloned());
                continue;
            };
            for (name, value) in source.data() {
                variables.define(name, value, is_secret);
            }
        }
        for (name, value) in post_build["substitute"].as_object().into_iter().flatten() {
            variables.define(name.clone(), text(value), false);
        }
        // Without any variable Flux leaves the text alone.
        if variables == Self::default() && post_build["substituteStrategy"] != "Always" {
            variables.others = Others::Text;
        }
        for (name, value) in given {
            (variables.known.entry(name.clone())).or_insert(value.clone());
        }
        Some(variables)
    }

    fn define(&mut self, name: String, value: String, is_secret: bool) {
        match is_secret {
            true => self.secret.insert(name.clone()),
            false => self.secret.remove(&name),
        };
        if is_encrypted(&value) {
            self.known.remove(&name);
            self.encrypted.insert(name, value);
        } else {
            self.known.insert(name, value.replace('\n', ""));
        }
    }

    /// A variable of unknown value stays as it is written, so that it is equal in both revisions.
    pub fn substitute(&self, text: &str) -> Substituted {
        let mut result = Substituted::default();
        result.text = self.fill(text, &mut result);
        result
    }

    fn fill(&self, text: &str, notes: &mut Substituted) -> String {
        let (mut output, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            output += before;
            let inner = after.strip_prefix('{');
            let Some((inner, end)) = inner.zip(inner.and_then(closing_brace)) else {
                output.push('$');
                let escaped = after
                    .strip_prefix('$')
                    .filter(|_| self.others != Others::Text);
                rest = escaped.unwrap_or(after);
                continue;
            };
            let expression = &inner[..end];
            rest = &inner[end + 1..];
            let is_edge =
                |c: Option<char>| c.is_none_or(|c| c.is_whitespace() || "\"',[]}".contains(c));
            let is_whole = is_edge(output.chars().next_back()) && is_edge(rest.chars().next());
            let value = self.evaluate(expression, is_whole, notes);
            output += &value.unwrap_or_else(|| format!("${{{expression}}}"));
        }
        output + rest
    }

    /// `is_whole` says that the expression is a value by itself, and no part of a longer word.
    fn evaluate(
        &self,
        expression: &str,
        is_whole: bool,
        notes: &mut Substituted,
    ) -> Option<String> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let operation = expression.trim_start_matches(is_in_name);
        let name = &expression[..expression.len() - operation.len()];
        let mut omission = |why: &str, fingerprint: &str| {
            let reason = format!("the variable {name} {why}");
            let earlier = notes.omissions.get(&reason);
            let omission = Omission::Unresolved {
                fingerprint: fingerprint.into(),
                may_be_size: is_whole || earlier.is_some_and(Omission::may_be_size),
            };
            notes.omissions.insert(reason, omission);
        };
        let default = [":=", ":-", "=", "-"]
            .iter()
            .find_map(|operator| operation.strip_prefix(operator));
        let value = match (self.known.get(name), self.encrypted.get(name), &self.others) {
            _ if name.is_empty() => return None,
            (Some(value), ..) => value,
            (None, Some(ciphertext), _) => {
                omission("is encrypted; give it with --var", ciphertext);
                return None;
            }
            (None, None, Others::Text) => return None,
            (None, None, Others::Unset) if default.is_some() => "",
            (None, None, Others::Unset) => {
                omission(
                    "is not set; Flux 1.9 and later refuse that, and older ones leave it empty",
                    "",
                );
                return None;
            }
            (None, None, Others::In(source)) => {
                let why =
                    format!("may be in {source}, which the repository lacks; give it with --var");
                omission(&why, "");
                default.map(|_| "")?
            }
        };
        let result = match default {
            // A default may hold variables, but its own defaults end the nesting.
            Some(default) if value.is_empty() && default.matches("${").count() < NESTING => {
                return Some(self.fill(default, notes));
            }
            Some(_) => value.into(),
            None => transform(value, operation).or_else(|| {
                omission("is used in a form that poolwarden does not evaluate", value);
                None
            })?,
        };
        if self.secret.contains(name) {
            notes.secrets.add(&result);
        }
        Some(result)
    }
}

/// Far more variables than any default holds, and far fewer than would exhaust the stack.
const NESTING: usize = 32;

fn closing_brace(text: &str) -> Option<usize> {
    /// No expression is longer, and a text full of unclosed ones must not be searched for each.
    const LONGEST: usize = 4096;
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate().take(LONGEST) {
        match byte {
            b'{' if text[..at].ends_with('$') => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The shell's operations on a value, where their patterns are plain text.
fn transform(value: &str, operation: &str) -> Option<String> {
    if operation.contains(['*', '?', '[', '$', '\\']) {
        return None;
    }
    let argument = |operator: char| {
        Some(
            operation
                .strip_prefix(operator)?
                .trim_start_matches(operator),
        )
    };
    Some(if operation.is_empty() {
        value.into()
    } else if operation == "^^" {
        value.to_uppercase()
    } else if operation == ",," {
        value.to_lowercase()
    } else if let Some(prefix) = argument('#') {
        value.strip_prefix(prefix).unwrap_or(value).into()
    } else if let Some(suffix) = argument('%') {
        value.strip_suffix(suffix).unwrap_or(value).into()
    } else if let Some(pair) = argument('/').filter(|pair| !pair.starts_with(['#', '%'])) {
        let (from, to) = pair.split_once('/').unwrap_or((pair, ""));
        let count = if operation.starts_with("//") {
            usize::MAX
        } else {
            1
        };
        value.replacen(from, to, count)
    } else {
        let range = operation.strip_prefix(':')?;
        let (start, length) = match range.split_once(':') {
            Some((start, length)) => (start, length.parse().ok()?),
            None => (range, usize::MAX),
        };
        value
            .chars()
            .skip(start.parse().ok()?)
            .take(length)
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn substituted(text: &str, others: Others) -> (String, usize) {
        let variables = Variables {
            known: BTreeMap::from([
                ("A".into(), "eu-west-1".into()),
                ("E".into(), String::new()),
            ]),
            encrypted: BTreeMap::from([("S".into(), "ENC[x]".into())]),
            others,
            ..Variables::default()
        };
        let result = variables.substitute(text);
        (result.text, result.omissions.len())
    }

    #[test]
    fn each_form_gives_what_the_shell_would() {
        for (text, expected) in [
            ("${A} $A ${E}.", "eu-west-1 $A ."),
            (
                "${B:=x} ${E:-y} ${A:=z} ${B:=${A}}",
                "x y eu-west-1 eu-west-1",
            ),
            ("$${A} $$A $$$$ $$${A} ${", "${A} $A $$ $eu-west-1 ${"),
            ("${A:3} ${A:0:2} ${A^^}", "west-1 eu EU-WEST-1"),
            (
                "${A/-/_} ${A//-/} ${A#eu-} ${A%-1}",
                "eu_west-1 euwest1 west-1 eu-west",
            ),
        ] {
            assert_eq!(substituted(text, Others::Unset), (expected.into(), 0));
        }
    }

    #[test]
    fn what_is_out_of_sight_stays_and_is_noted() {
        let hidden = || Others::In("Secret x".into());
        assert_eq!(substituted("${B} ${S}", hidden()), ("${B} ${S}".into(), 2));
        assert_eq!(substituted("${B:=1}", hidden()), ("1".into(), 1));
        assert_eq!(substituted("${A%%-*}", hidden()), ("${A%%-*}".into(), 1));
        assert_eq!(
            substituted("${B:=1} ${A}", Others::Text),
            ("${B:=1} eu-west-1".into(), 0)
        );
    }
}
