//! Small tools for messages.

use std::borrow::Cow;
use std::fmt;

/// At most `chars` characters, ending in `...` if some were cut.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    if text.len() <= chars || text.chars().nth(chars).is_none() {
        return text.into();
    }
    let kept = text.chars().take(chars.saturating_sub(3));
    kept.chain("...".chars()).collect::<String>().into()
}

/// The API server drops a warning that holds a control character.
pub fn without_controls(text: String) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text;
    }
    text.replace(char::is_control, " ")
}

/// Whether Go's `ParseBool` reads it as true.
pub fn is_go_true(text: &str) -> bool {
    matches!(text, "1" | "t" | "T" | "true" | "True" | "TRUE")
}

/// Whether Go's `ParseBool` reads it as false.
pub fn is_go_false(text: &str) -> bool {
    matches!(text, "0" | "f" | "F" | "false" | "False" | "FALSE")
}

/// Whether an object could have this name.
pub fn is_object_name(name: &str) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.len() <= 253
        && name.bytes().next().is_some_and(is_letter)
        && name
            .bytes()
            .all(|byte| is_letter(byte) || b"-.".contains(&byte))
}

/// A reference's name in quotes. What is no name is not repeated: it could be a misplaced token.
pub fn reference(name: &str) -> String {
    if is_object_name(name) {
        quoted_list(&[name])
    } else {
        "(not a valid name)".to_owned()
    }
}

/// A name as one word of a shell command.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    if word.bytes().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// `"a", "b", "c" and 2 more`.
pub fn quoted_list(names: &[&str]) -> String {
    const SHOWN: usize = 3;
    let quote = |name: &&str| format!("\"{}\"", clip(name, 63));
    let shown: Vec<_> = names.iter().take(SHOWN).map(quote).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A name that is not among the valid ones. It displays with the nearest of those.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownName {
    what: &'static str,
    given: String,
    nearest: &'static str,
}

impl UnknownName {
    pub(crate) fn new(what: &'static str, given: &str, valid: &[&'static str]) -> Self {
        let given = without_controls(clip(given, 40).into_owned());
        let distance = |name: &&&str| strsim::levenshtein(&given, name);
        let nearest = valid
            .iter()
            .min_by_key(distance)
            .copied()
            .unwrap_or_default();
        UnknownName {
            what,
            given,
            nearest,
        }
    }

    /// For a value, which could be anything: it is repeated only if it is plainly a typo.
    pub(crate) fn of_value(what: &'static str, given: &str, valid: &[&'static str]) -> Self {
        let mut unknown = Self::new(what, given, valid);
        if strsim::levenshtein(&unknown.given, unknown.nearest) > 3 {
            unknown.given.clear();
        }
        unknown
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown {}", self.what)?;
        if !self.given.is_empty() {
            write!(formatter, " \"{}\"", self.given)?;
        }
        write!(formatter, "; did you mean \"{}\"?", self.nearest)
    }
}

impl std::error::Error for UnknownName {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("äöüäöü", 6), "äöüäöü");
        assert_eq!(clip("äöüäöüä", 6), "äöü...");
    }

    #[test]
    fn odd_names_are_quoted_for_the_shell() {
        assert_eq!(shell_word("a-b.c"), "a-b.c");
        assert_eq!(shell_word("a'; b"), r"'a'\''; b'");
    }
}
