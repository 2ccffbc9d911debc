//! What a built-in kind's file can name where data is not enough.

use super::format::model::{Function, Weigher};
use super::pool::Value;
use crate::json::{Json, NULL};
use crate::kube::object::{Object, WriteSides};
use crate::outcome::forecast::Certainty;

/// An object that a lookup found, and whose pools the object under review reaches.
pub struct Member<'a> {
    pub object: &'a Object<'a>,
    /// What the member belongs to, if that is not the object under review.
    pub owner: Option<&'a Object<'a>>,
}

impl<'a> Member<'a> {
    pub fn new(object: &'a Object<'a>) -> Self {
        Member {
            object,
            owner: None,
        }
    }
}

/// What a function is asked about.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// One of the two sides of `write`.
    pub object: &'a Object<'a>,
    pub write: WriteSides<'a>,
    /// The pool's item or member. Only counts, conditions with `of: member`, and the values of
    /// `members` get it.
    pub item: &'a Json<'a>,
    pub member: Option<&'a Member<'a>>,
}

impl<'a> Side<'a> {
    pub fn new(object: &'a Object<'a>, write: WriteSides<'a>) -> Self {
        Side {
            object,
            write,
            item: NULL,
            member: None,
        }
    }

    pub fn is_new(self) -> bool {
        std::ptr::eq(self.object, self.write.new)
    }
}

/// Gives one form to all spellings that upstream treats as equal. Null means absent.
pub type FormFn = for<'a> fn(&Json<'a>) -> Json<'a>;
/// In a pool with `each`, it gives a map from each pool's name to its value.
pub type ValueFn = for<'a> fn(Side<'a>) -> Json<'a>;
/// Given the old and the new normal form, says how sure the effect is, or that there is none.
pub type WeighFn = fn(&Json<'_>, &Json<'_>) -> Option<Certainty>;
/// Given the old and the new value, says how the user could have avoided the rollout.
pub type AdviseFn = for<'a> fn(&Value<'a>, &Value<'a>) -> Option<&'static str>;

/// The build script fills this in from the names in a kind's file: `a-b` is the function `a_b`
/// in the system's `functions.rs`. A wrong name or type does not compile.
pub struct Functions {
    pub forms: &'static [FormFn],
    pub values: &'static [ValueFn],
    pub conditions: &'static [fn(Side<'_>) -> bool],
    pub counts: &'static [fn(Side<'_>) -> Option<u64>],
    pub weighers: &'static [WeighFn],
    pub advisers: &'static [AdviseFn],
}

impl Functions {
    pub const NONE: Functions = Functions {
        forms: &[],
        values: &[],
        conditions: &[],
        counts: &[],
        weighers: &[],
        advisers: &[],
    };

    pub fn weigh(&self, weigher: &Weigher, old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
        match weigher {
            Weigher::UnlessDefault => unless_default(old, new),
            Weigher::TurnedOn => new.is_true().then_some(Certainty::Will),
            Weigher::NewlySet => new.is_set().then_some(Certainty::Will),
            // An item that takes another's place could be its copy under a new name.
            Weigher::SwapIsLikely if old.items().len() == new.items().len() => {
                Some(Certainty::Likely)
            }
            Weigher::SwapIsLikely => Some(Certainty::Will),
            Weigher::Code(function) => function.among(self.weighers)?(old, new),
        }
    }
}

impl Function {
    pub fn among<F: Copy>(&self, functions: &[F]) -> Option<F> {
        functions.get(self.position).copied()
    }
}

/// For a field whose default admission cannot see: setting it could only spell that out.
pub fn unless_default(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    Some(if old.is_set() && new.is_set() {
        Certainty::Will
    } else {
        Certainty::May
    })
}
