//! Bytes to text.

use super::{ReadError, split};

pub(crate) fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(error_after("", "the text is UTF-32; save it as UTF-8"));
        }
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        // Without a mark, two leading ASCII characters give UTF-16 away.
        [1..=0x7F, 0, 1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=0x7F, 0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?,
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest)?,
        _ => utf8(bytes)?,
    };
    match text
        .bytes()
        .position(|byte| byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r'))
    {
        Some(at) => Err(error_after(
            &text[..at],
            "control characters are not allowed; is this a binary file, or coloured output?",
        )),
        None => Ok(text),
    }
}

fn utf8(bytes: &[u8]) -> Result<String, ReadError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        error_after(
            &valid,
            "the text is neither UTF-8 nor UTF-16; save it as UTF-8",
        )
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ReadError> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| error_after(&text, "the text is not valid UTF-16"))?);
    }
    if odd.is_empty() {
        Ok(text)
    } else {
        Err(error_after(
            &text,
            "the UTF-16 text ends in half a character",
        ))
    }
}

fn error_after(valid: &str, cause: &str) -> ReadError {
    ReadError {
        line: split::line_starts(valid).len(),
        cause: cause.to_owned(),
    }
}
