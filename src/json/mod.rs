//! Layer 2: the JSON tree of the crate `poolwarden-json`, and checks of the types in one.

pub mod shape;
pub mod typed;

pub use poolwarden_json::{Json, Member, NULL, Plan, diff, parse, path, rewrite};

#[cfg(test)]
pub fn tree(text: &str) -> Json<'_> {
    parse(text, Plan::Tree).unwrap()
}
