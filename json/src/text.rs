//! Comparing and shortening text.

use std::borrow::Cow;

/// At most `chars` characters, ending in `...` if some were cut.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    if text.len() <= chars || text.chars().nth(chars).is_none() {
        return text.into();
    }
    let kept = text.chars().take(chars.saturating_sub(3));
    kept.chain("...".chars()).collect::<String>().into()
}

/// The same as `==`, which in wasm compares one byte at a time. This compares whole words.
#[inline]
pub(crate) fn are_equal(one: &str, other: &str) -> bool {
    let (one, other) = (one.as_bytes(), other.as_bytes());
    if one.len() != other.len() {
        return false;
    }
    // The last bytes include those that the whole words leave over.
    match (one.last_chunk::<8>(), other.last_chunk()) {
        (Some(end), Some(other_end)) => {
            let mut words = one.as_chunks::<8>().0.iter().zip(other.as_chunks().0);
            end == other_end && words.all(|(word, other_word)| word == other_word)
        }
        _ if one.len() >= 4 => {
            one.first_chunk::<4>() == other.first_chunk()
                && one.last_chunk::<4>() == other.last_chunk()
        }
        _ => one == other,
    }
}

/// The same as `<`. It passes over equal words, since label keys share long prefixes.
pub(crate) fn is_before(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    while let (Some((word, rest)), Some((other_word, other_rest))) =
        (one.split_first_chunk::<8>(), other.split_first_chunk())
        && word == other_word
    {
        (one, other) = (rest, other_rest);
    }
    one < other
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(clip("äöüäöü", 6), "äöüäöü");
        assert_eq!(clip("äöüäöüä", 6), "äöü...");
    }

    #[test]
    fn a_difference_is_found_at_every_position() {
        for length in 0..40 {
            let text = "a".repeat(length);
            assert!(are_equal(&text, &"a".repeat(length)));
            assert!(!are_equal(&text, &"a".repeat(length + 1)));
            for position in 0..length {
                let other = ["a".repeat(position), "a".repeat(length - position - 1)].join("b");
                assert!(!are_equal(&text, &other), "{other}");
                assert!(is_before(&text, &other) && !is_before(&other, &text));
            }
        }
    }
}
