//! Scalars as kubectl reads them: YAML 1.1 in go-yaml v2's dialect, then JSON.

use base64::Engine;
use serde_json::Value;

const NOT_FINITE: &str = "infinity and NaN have no JSON form; quote the value if it is text";

/// The meaning of an unquoted scalar.
pub(crate) fn plain(text: &str) -> Result<Value, &'static str> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            false.into()
        }
        ".nan" | ".NaN" | ".NAN" | ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF"
        | "-.inf" | "-.Inf" | "-.INF" => return Err(NOT_FINITE),
        _ => number(text).unwrap_or_else(|| text.into()),
    })
}

/// The meaning of a scalar under one of YAML's own tags, such as `!!int`.
pub(super) fn tagged(text: &str, tag: &str) -> Result<Value, &'static str> {
    let fits: fn(&Value) -> bool = match tag {
        "null" => Value::is_null,
        "bool" => Value::is_boolean,
        "int" => |value| value.is_i64() || value.is_u64(),
        "float" => Value::is_number,
        "binary" => return binary(text),
        _ => return Ok(text.into()),
    };
    Some(plain(text)?)
        .filter(fits)
        .ok_or("the value does not fit its tag")
}

/// The string that a scalar becomes as a key.
pub(super) fn key(value: Value) -> Result<String, &'static str> {
    match value {
        Value::String(text) => Ok(text),
        Value::Null => Err("a key is empty or null"),
        Value::Number(number) if number.is_f64() => {
            Ok(float_key(number.as_f64().unwrap_or_default()))
        }
        other => Ok(other.to_string()),
    }
}

/// Go writes a whole float without a fraction, so `1.0` arrives as an integer.
pub(super) fn as_sent(value: &Value) -> Value {
    match value.as_f64().filter(|_| value.is_f64()) {
        Some(float) if float.fract() == 0.0 && float.abs() < i64::MAX as f64 => {
            (float as i64).into()
        }
        _ => value.clone(),
    }
}

fn number(text: &str) -> Option<Value> {
    let first = text.bytes().next()?;
    if !matches!(first, b'0'..=b'9' | b'+' | b'-' | b'.') {
        return None;
    }
    // After a leading dot, Go takes an underscore only between two digits.
    let is_digit = |c: char| c.is_ascii_digit();
    let is_loose = |(at, _): (usize, &str)| {
        !text[..at].ends_with(is_digit) || !text[at + 1..].starts_with(is_digit)
    };
    if first == b'.' && text.match_indices('_').any(is_loose) {
        return None;
    }
    let digits = text.replace('_', "");
    integer(&digits).or_else(|| {
        digits
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
            .map(Value::from)
    })
}

fn integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    if text.starts_with('-') {
        0_i64.checked_sub_unsigned(magnitude).map(Value::from)
    } else {
        Some(magnitude.into())
    }
}

fn binary(text: &str) -> Result<Value, &'static str> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace(['\r', '\n'], ""));
    let bytes = bytes.map_err(|_| "a !!binary value is not base64")?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// Go's shortest `%g` of a 32-bit float.
fn float_key(value: f64) -> String {
    let value = value as f32;
    let scientific = format!("{value:e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => {
            format!("{digits}e{exponent:+03}")
        }
        _ => value.to_string(),
    }
}
