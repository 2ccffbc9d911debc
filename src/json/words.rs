//! Looks at text eight bytes at a time. In wasm, `==` and `<` on strings go byte by byte.

/// `left == right`.
#[inline(always)]
pub fn same(left: &str, right: &str) -> bool {
    left.len() == right.len() && same_bytes(left.as_bytes(), right.as_bytes())
}

/// For slices of one length. The end comes first, since Kubernetes keys share their start.
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    if let (Some(left_end), Some(right_end)) = (left.last_chunk(), right.last_chunk()) {
        word(left_end) == word(right_end) && left.len() - equal_start(left, right) < 8
    } else if let (Some(left), Some(right)) = (halves(left), halves(right)) {
        left == right
    } else {
        left == right
    }
}

/// `left < right`.
pub fn precedes(left: &str, right: &str) -> bool {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    match (left.first(), right.first()) {
        (Some(left), Some(right)) if left != right => left < right,
        _ => {
            let start = equal_start(left, right);
            left.get(start..) < right.get(start..)
        }
    }
}

/// Whether JSON can hold the text as it is: it has no `"`, `\` or control character.
pub fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let Some(end) = bytes.last_chunk() else {
        return bytes
            .iter()
            .all(|byte| !matches!(byte, ..b' ' | b'"' | b'\\'));
    };
    let mut found = escapes(word(end));
    for chunk in bytes.as_chunks().0 {
        found |= escapes(word(chunk));
    }
    found == 0
}

/// Zero if no byte needs an escape. Subtracting sets the top bit of a byte that was smaller.
#[inline(always)]
fn escapes(word: u64) -> u64 {
    let each = |byte| u64::from_ne_bytes([byte; 8]);
    let control = word.wrapping_sub(each(b' '));
    let quote = (word ^ each(b'"')).wrapping_sub(each(1));
    let backslash = (word ^ each(b'\\')).wrapping_sub(each(1));
    (control | quote | backslash) & !word & each(0x80)
}

/// The bytes in the equal words that both begin with.
#[inline(always)]
fn equal_start(left: &[u8], right: &[u8]) -> usize {
    let words = left.as_chunks().0.iter().zip(right.as_chunks().0);
    let mut bytes = 0;
    for (left, right) in words {
        if word(left) != word(right) {
            break;
        }
        bytes += 8;
    }
    bytes
}

#[inline(always)]
fn word(bytes: &[u8; 8]) -> u64 {
    u64::from_ne_bytes(*bytes)
}

/// The first and the last four bytes, which cover a slice of up to eight.
#[inline(always)]
fn halves(bytes: &[u8]) -> Option<(u32, u32)> {
    let (first, last) = (bytes.first_chunk()?, bytes.last_chunk()?);
    Some((u32::from_ne_bytes(*first), u32::from_ne_bytes(*last)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Texts of up to three words, with the character at each place.
    fn texts_with(odd: char) -> impl Iterator<Item = String> {
        let text = move |before, after| format!("{}{odd}{}", "m".repeat(before), "m".repeat(after));
        (0..24).flat_map(move |before| (0..24 - before).map(move |after| text(before, after)))
    }

    #[test]
    fn comparisons_agree_with_the_operators() {
        let texts = ['a', 'm', 'é'].into_iter().flat_map(texts_with);
        let texts: Vec<_> = texts.chain([String::new()]).collect();
        for left in &texts {
            for right in &texts {
                assert_eq!(same(left, right), left == right, "{left} {right}");
                assert_eq!(precedes(left, right), left < right, "{left} {right}");
            }
        }
    }

    #[test]
    fn plain_text_is_what_serde_json_leaves_alone() {
        for text in ('\0'..='\u{17f}').flat_map(texts_with) {
            let is_kept = serde_json::to_string(&text).unwrap().len() == text.len() + 2;
            assert_eq!(is_plain(&text), is_kept, "{text:?}");
        }
    }
}
