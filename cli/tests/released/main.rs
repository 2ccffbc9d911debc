//! A program and a script written against version 0.1.0. If a change stops them from compiling or
//! passing, it breaks users: add to these files, and do not adapt what is there.

mod command;
mod core_api;
mod library_api;

use std::error::Error;
use std::fmt::Debug;

// These compile only for a type that has the traits.
fn is_shareable<T: Debug + Send + Sync>() {}
fn is_value<T: Clone + Debug + Eq + Send + Sync>() {}
fn is_word<T: Copy + Debug + Ord + Send + Sync>() {}
fn is_error<T: Error + Eq + Send + Sync + 'static>() {}
fn is_serializable<T: serde::Serialize>() {}
