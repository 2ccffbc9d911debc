//! Kubernetes quantities: their amount, and the text that the API server stores.

use crate::json::{Json, Member};

const NANO: i128 = 1_000_000_000;
/// From 10^-9 upwards, in steps of 10^3.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// From 1024^1 upwards.
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Decimal(i32),
    Exponent(i32),
    Binary(u32),
}

impl Notation {
    fn parse(suffix: &str) -> Option<Self> {
        if let Some(step) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
            return Some(Notation::Decimal(step as i32 * 3 - 9));
        }
        if let Some(step) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
            return Some(Notation::Binary(step as u32 + 1));
        }
        let exponent: i8 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
        Some(Notation::Exponent(exponent.into()))
    }
}

struct Quantity {
    /// In units of 10^-9, rounded away from zero as Kubernetes does.
    nanos: i128,
    notation: Notation,
    /// Kubernetes keeps the written text when a quick test takes it for canonical.
    keeps_spelling: bool,
}

impl Quantity {
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
        let (number, suffix) =
            unsigned.split_at_checked(unsigned.bytes().take_while(is_numeric).count())?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.len() + fraction.len() == 0 || number.len() > 40 {
            return None;
        }
        let whole = match whole.trim_start_matches('0') {
            "" => "0",
            trimmed => trimmed,
        };
        let digits = format!("{whole}{fraction}");
        let mantissa: i128 = digits.parse().ok()?;
        let notation = Notation::parse(suffix)?;

        let shift = -(fraction.len() as i32);
        let (scaled, exponent, keeps_spelling) = match notation {
            Notation::Decimal(exponent) | Notation::Exponent(exponent) => {
                let exponent = exponent + shift;
                let is_tidy = !digits.ends_with("000") && !digits.starts_with('0');
                let is_small = digits.len() <= 18 && exponent >= -9;
                (mantissa, exponent, is_small && is_tidy && exponent % 3 == 0)
            }
            Notation::Binary(power) => {
                let is_small = fraction.is_empty() && whole.len() as u32 + power * 3 <= 14;
                let scaled = mantissa.checked_mul(1024_i128.pow(power))?;
                (scaled, shift, is_small && mantissa % 8 != 0)
            }
        };
        let factor = 10_i128.checked_pow((exponent + 9).unsigned_abs())?;
        let magnitude = if exponent >= -9 {
            scaled.checked_mul(factor)?
        } else {
            scaled.checked_add(factor - 1)? / factor
        };
        let magnitude = match notation {
            Notation::Binary(_) => magnitude.min(i128::from(i64::MAX) * NANO),
            _ => magnitude,
        };
        Some(Quantity {
            nanos: if text.starts_with('-') {
                -magnitude
            } else {
                magnitude
            },
            notation,
            keeps_spelling,
        })
    }

    fn canonical(&self) -> Option<String> {
        if self.nanos == 0 {
            return Some("0".to_owned());
        }
        let is_binary = matches!(self.notation, Notation::Binary(_));
        if is_binary && self.nanos % NANO == 0 && self.nanos.abs() >= 1024 * NANO {
            let (number, steps) = factor_out(self.nanos / NANO, 1024);
            let suffix = match steps.checked_sub(1) {
                Some(step) => BINARY_SUFFIXES.get(step)?,
                None => "",
            };
            return Some(format!("{number}{suffix}"));
        }
        let (number, steps) = factor_out(self.nanos, 1000);
        Some(match (self.notation, steps as i32 * 3 - 9) {
            (Notation::Exponent(_), exponent) if exponent != 0 => format!("{number}e{exponent}"),
            _ => format!("{number}{}", DECIMAL_SUFFIXES.get(steps)?),
        })
    }
}

fn factor_out(mut number: i128, factor: i128) -> (i128, usize) {
    let mut steps = 0;
    while number % factor == 0 {
        number /= factor;
        steps += 1;
    }
    (number, steps)
}

/// A quantity as it was written, with a number turned into its text.
pub fn written<'a>(value: &Json<'a>) -> Json<'a> {
    match value {
        Json::Int(_) | Json::Float(_) => value.to_json().into(),
        other => other.clone(),
    }
}

/// The text that Go prints: `1024Mi` becomes `1Gi`, but `1073741824` stays.
/// What is no quantity stays as it is.
pub fn printed<'a>(value: &Json<'a>) -> Json<'a> {
    let value = written(value);
    let quantity = Quantity::parse(value.text().trim()).filter(|parsed| !parsed.keeps_spelling);
    let text = quantity.and_then(|quantity| quantity.canonical());
    text.map_or(value, Json::from)
}

/// A quantity as the API server stores it, such as `1Gi` for `1024Mi`. Other text stays as it is.
pub fn printed_quantity(text: &str) -> String {
    printed(&text.into()).text().to_owned()
}

/// Whether one quantity is more than another. Text that is no quantity is neither more nor less.
pub fn quantity_exceeds(one: &str, other: &str) -> bool {
    let amounts = nanos(&one.into()).zip(nanos(&other.into()));
    amounts.is_some_and(|(one, other)| one > other)
}

/// A quantity's amount in units of 10^-9.
pub fn nanos(value: &Json<'_>) -> Option<i128> {
    Some(Quantity::parse(written(value).text())?.nanos)
}

/// One text for all spellings of an amount: its number of 10^-9 units, then `n`.
/// What is no quantity stays as it is.
pub fn amount<'a>(value: &Json<'a>) -> Json<'a> {
    let value = written(value);
    Quantity::parse(value.text()).map_or(value, |quantity| format!("{}n", quantity.nanos).into())
}

/// Whether a pod spec has a map of quantities at this key.
pub fn is_quantity_map(key: &str) -> bool {
    matches!(key, "limits" | "overhead" | "requests")
}

/// How many values of a spec with a pod in it could be read as quantities.
pub fn count_in(value: &Json<'_>) -> usize {
    let of_member = |(key, value): &Member<'_>| match value {
        Json::Map(members) if is_quantity_map(key) => members.len(),
        _ if value.is_container() => count_in(value),
        _ => usize::from(key == "divisor" || key == "sizeLimit" || key.ends_with("SizeLimit")),
    };
    let in_items = value.items().iter().map(count_in);
    in_items.chain(value.members().iter().map(of_member)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_kubernetes_does() {
        for (text, expected) in [
            ("2048Mi", "2Gi"),
            ("2.5Gi", "2560Mi"),
            ("1.5Ki", "1536"),
            ("0.5Ki", "512"),
            ("0.1Mi", "104857600m"),
            ("2147483648", "2147483648"),
            ("0.25", "250m"),
            ("3000m", "3"),
            ("-3000m", "-3"),
            ("40000", "40k"),
            ("12e2", "1200"),
            ("10e5", "1e6"),
            ("0.0000000001", "1n"),
            ("0Gi", "0"),
            ("8Ei", "9223372036854775807"),
            ("1.500", "1.500"),
            ("+1Gi", "+1Gi"),
            ("lots", "lots"),
            ("1.2.3", "1.2.3"),
        ] {
            assert_eq!(printed(&text.into()).text(), expected, "{text}");
        }
    }

    #[test]
    fn spellings_of_one_amount_are_equal() {
        assert_eq!(amount(&"1Gi".into()), amount(&Json::Int(1 << 30)));
        assert_eq!(amount(&"500m".into()), amount(&Json::Float(0.5)));
        assert_ne!(amount(&"1Gi".into()), amount(&"1G".into()));
    }
}
