//! The steps to a normal form. **Their results are hashed**, so every corner of them stays.

use std::collections::BTreeMap;

use super::format::model::{Form, Literal};
use super::functions::Functions;
use crate::base::digest::{FULL, sha256};
use crate::json::Json;
use crate::kube::quantity;
use crate::kube::version::{Version, image_tag};

/// An absent value ends the steps.
pub fn normalise<'a>(value: &Json<'a>, steps: &[Form], functions: &Functions) -> Json<'a> {
    steps.iter().fold(value.clone(), |value, step| match value {
        Json::Null => value,
        _ => apply(&value, step, functions),
    })
}

fn apply<'a>(value: &Json<'a>, step: &Form, functions: &Functions) -> Json<'a> {
    match step {
        Form::Pruned => value.pruned(),
        Form::Labels => value.unless_empty(),
        Form::LabelSelector => label_selector(value),
        Form::ByName => value.sorted_by_name(),
        Form::Set => as_set(value),
        Form::ZeroIsAbsent => without_zeros(value),
        Form::Text => value.when(!value.text().is_empty()),
        Form::Trimmed => match value {
            Json::Text(text) => text.trim().to_owned().into(),
            other => other.clone(),
        },
        Form::Minor => minor(value),
        Form::ImageTag => image_tag(value.text()).map_or(Json::Null, |tag| tag.to_owned().into()),
        Form::Printed => quantity::printed(value),
        Form::Amount => quantity::amount(value),
        Form::Digest => sha256(&value.to_json(), FULL).into(),
        Form::Only(keys) => value.only(keys),
        Form::Without(keys) => value.without(keys),
        Form::Keep(literals) => value.when(is_among(value, literals)),
        Form::Drop(literals) => value.when(!is_among(value, literals)),
        Form::As(Literal::Null) => Json::Null,
        Form::As(Literal::Flag(flag)) => Json::Flag(*flag),
        Form::As(Literal::Int(number)) => Json::Int(*number),
        Form::As(Literal::Text(text)) => text.to_string().into(),
        Form::Items(steps) => value.each(&|item| normalise(item, steps, functions)),
        Form::Values(steps) => value.rewrite(|_, value| normalise(value, steps, functions)),
        Form::Code(function) => function
            .among(functions.forms)
            .map_or(Json::Null, |form| form(value)),
    }
}

pub fn is_among(value: &Json<'_>, literals: &[Literal]) -> bool {
    literals.iter().any(|literal| match (literal, value) {
        (Literal::Null, Json::Null) => true,
        (Literal::Flag(literal), Json::Flag(flag)) => literal == flag,
        (Literal::Int(literal), Json::Int(number)) => literal == number,
        (Literal::Text(literal), Json::Text(text)) => **literal == **text,
        _ => false,
    })
}

/// `major.minor`, or the value itself if it is no version.
pub fn minor<'a>(version: &Json<'a>) -> Json<'a> {
    Version::parse(version.text()).map_or_else(
        || version.pruned(),
        |Version(major, minor, _)| format!("{major}.{minor}").into(),
    )
}

/// A label's value may be empty, so `matchLabels` is not pruned like the rest.
fn label_selector<'a>(selector: &Json<'a>) -> Json<'a> {
    let normal = selector.rewrite(|key, value| match key {
        "matchLabels" => value.unless_empty(),
        _ => value.pruned(),
    });
    normal.unless_empty()
}

/// A list in which neither order nor repetition counts.
fn as_set<'a>(value: &Json<'a>) -> Json<'a> {
    let Json::List(items) = value else {
        return value.clone();
    };
    let mut by_text = BTreeMap::new();
    by_text.extend(items.iter().map(|item| (item.to_json(), item.clone())));
    Json::list(by_text.into_values())
}

/// As `pruned`, and also without `false` and `0`, which Go's `omitempty` leaves out.
fn without_zeros<'a>(value: &Json<'a>) -> Json<'a> {
    match value {
        Json::Flag(false) | Json::Int(0) => Json::Null,
        Json::List(items) if !items.is_empty() => value.each(&without_zeros),
        Json::Map(_) => value
            .rewrite(|_, value| without_zeros(value))
            .unless_empty(),
        other => other.pruned(),
    }
}
