//! SHA-256 as lower-case hex.

use sha2::{Digest, Sha256};

pub const FULL: usize = 64;
/// The length of the values that people see.
pub const SHORT: usize = 16;

/// The first `digits` hex digits of the text's SHA-256.
pub fn sha256(text: &str, digits: usize) -> String {
    let digit = |nibble: u8| char::from(if nibble < 10 { b'0' } else { b'a' - 10 } + nibble);
    let mut hex = String::with_capacity(digits);
    for byte in Sha256::digest(text).iter().take(digits / 2) {
        hex.push(digit(byte >> 4));
        hex.push(digit(byte & 15));
    }
    hex
}
