//! SHA-256 as lower-case hex.

use sha2::{Digest, Sha256};

pub const FULL: usize = 64;
/// The length of the values that people see.
pub const SHORT: usize = 16;

/// The first `digits` hex digits of the text's SHA-256.
pub fn sha256(text: &str, digits: usize) -> String {
    let digit = |nibble: u8| if nibble < 10 { b'0' } else { b'a' - 10 } + nibble;
    let digest: [u8; FULL / 2] = Sha256::digest(text).into();
    let pairs = digest.map(|byte| [digit(byte >> 4), digit(byte & 15)]);
    let hex = pairs.as_flattened().get(..digits).unwrap_or_default();
    str::from_utf8(hex).unwrap_or_default().to_owned()
}
