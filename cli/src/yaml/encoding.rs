//! Bytes to text.

use super::{ReadError, split};

/// UTF-8, or UTF-16 if a byte order mark says so, as kubectl reads a file.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, ReadError> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let error = |offset: usize, cause: String| ReadError {
        line: split::line_starts(&text[..offset]).len(),
        cause,
    };
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let name = encoding.name();
        let cause = format!("the text is not valid {name}; save it as UTF-8");
        return Err(error(offset, cause));
    }
    let is_control = |byte: u8| byte < b' ' && !matches!(byte, b'\t' | b'\n' | b'\r');
    match text.bytes().position(is_control) {
        Some(offset) => {
            let cause =
                "control characters are not allowed; save it as UTF-8 text, without colour codes";
            Err(error(offset, cause.into()))
        }
        None => Ok(text.into_owned()),
    }
}
