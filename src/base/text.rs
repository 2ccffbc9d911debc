//! Small tools for messages.

use std::borrow::Cow;

pub use poolwarden_json::text::clip;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_are_quoted_for_the_shell() {
        assert_eq!(shell_word("a-b.c"), "a-b.c");
        assert_eq!(shell_word("a'; b"), r"'a'\''; b'");
    }
}
