//! The `${NAME}` of Flux's `postBuild`.

use std::collections::BTreeMap;

use super::job::{Doubt, Doubts};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variables {
    pub known: BTreeMap<String, String>,
    /// Those that SOPS hides, with their ciphertext.
    pub encrypted: BTreeMap<String, String>,
    pub others: Others,
}

/// What holds for a variable that nothing in sight defines.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum Others {
    /// It is empty, as in Flux.
    #[default]
    Unset,
    /// This ConfigMap or Secret, which only the cluster has, may define it.
    In(String),
    /// It is no variable, since nothing says that the text is a template.
    Text,
}

impl Variables {
    /// A variable of unknown value stays as it is written, so that it is equal in both revisions.
    pub fn substitute(&self, text: &str, doubts: &mut Doubts) -> String {
        let (mut output, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            output += before;
            rest = after;
            if before.ends_with('$') && self.others != Others::Text {
                output.push('{');
            } else if let Some(end) = closing_brace(after) {
                let expression = &after[..end];
                let value = self.evaluate(expression, doubts);
                output += &value.unwrap_or_else(|| format!("${{{expression}}}"));
                rest = &after[end + 1..];
            } else {
                output += "${";
            }
        }
        output + rest
    }

    fn evaluate(&self, expression: &str, doubts: &mut Doubts) -> Option<String> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let operation = expression.trim_start_matches(is_in_name);
        let name = &expression[..expression.len() - operation.len()];
        let mut doubt = |why: &str, fingerprint: &str| {
            let reason = format!("the variable {name} {why}");
            doubts.insert(reason, Doubt::Missing(fingerprint.into()));
        };
        let default = [":=", ":-", "=", "-"]
            .iter()
            .find_map(|operator| operation.strip_prefix(operator));
        let value = match (self.known.get(name), self.encrypted.get(name), &self.others) {
            _ if name.is_empty() => return None,
            (Some(value), ..) => value,
            (None, Some(ciphertext), _) => {
                doubt("is encrypted; give it with --var", ciphertext);
                return None;
            }
            (None, None, Others::Text) => return None,
            (None, None, Others::Unset) => "",
            (None, None, Others::In(source)) => {
                let why =
                    format!("may be in {source}, which the repository lacks; give it with --var");
                doubt(&why, "");
                default.map(|_| "")?
            }
        };
        match default {
            // A default may hold variables, but its own defaults end the nesting.
            Some(default) if value.is_empty() && default.matches("${").count() < NESTING => {
                Some(self.substitute(default, doubts))
            }
            Some(_) => Some(value.into()),
            None => transform(value, operation).or_else(|| {
                doubt("is used in a form that poolwarden does not evaluate", value);
                None
            }),
        }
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
        };
        let mut doubts = Doubts::new();
        (variables.substitute(text, &mut doubts), doubts.len())
    }

    #[test]
    fn each_form_gives_what_the_shell_would() {
        for (text, expected) in [
            ("${A} $A ${B}.", "eu-west-1 $A ."),
            (
                "${B:=x} ${E:-y} ${A:=z} ${B:=${A}}",
                "x y eu-west-1 eu-west-1",
            ),
            ("$${A} ${", "${A} ${"),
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
    fn what_is_out_of_sight_stays_and_is_doubted() {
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
