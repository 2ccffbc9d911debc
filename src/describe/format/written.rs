//! The values of a kind's file that can be written in more than one way.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

/// A scalar, or a list or map that says more. serde's `untagged` would do the same, but could
/// not say what is wrong with the one that was meant.
#[cfg_attr(
    feature = "reference",
    derive(schemars::JsonSchema),
    schemars(untagged, inline)
)]
pub enum ShortOrLong<S, L> {
    /// The short way.
    Short(S),
    /// The long way.
    Long(L),
}

pub type OneOrMore = ShortOrLong<String, Vec<String>>;

impl OneOrMore {
    pub fn as_slice(&self) -> &[String] {
        match self {
            ShortOrLong::Short(one) => std::slice::from_ref(one),
            ShortOrLong::Long(more) => more,
        }
    }
}

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for ShortOrLong<S, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherWay(PhantomData))
    }
}

struct EitherWay<S, L>(PhantomData<(S, L)>);

impl<'de, S: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for EitherWay<S, L> {
    type Value = ShortOrLong<S, L>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a word, a whole number, a list or a map")
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Self::Value, E> {
        S::deserialize(flag.into_deserializer()).map(ShortOrLong::Short)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        S::deserialize(number.into_deserializer()).map(ShortOrLong::Short)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        S::deserialize(text.into_deserializer()).map(ShortOrLong::Short)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list)).map(ShortOrLong::Long)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        L::deserialize(MapAccessDeserializer::new(map)).map(ShortOrLong::Long)
    }
}

/// A string, a whole number, `true`, `false`, or `null` for an absent value.
#[cfg_attr(
    feature = "reference",
    derive(schemars::JsonSchema),
    schemars(untagged)
)]
pub enum Scalar {
    Null,
    Flag(bool),
    Int(i64),
    Text(String),
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyScalar)
    }
}

struct AnyScalar;

impl Visitor<'_> for AnyScalar {
    type Value = Scalar;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a string, a whole number, true, false or null")
    }

    fn visit_unit<E>(self) -> Result<Scalar, E> {
        Ok(Scalar::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Scalar, E> {
        Ok(Scalar::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Scalar, E> {
        Ok(Scalar::Int(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Scalar, E> {
        Ok(Scalar::Text(text.to_owned()))
    }
}
