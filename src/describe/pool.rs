//! One side of a write, as pools.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::format::model::{Case, Form, PoolNote, PoolRules, Row, Source};
use super::forms::normalise;
use super::functions::Functions;
use super::size::Size;
use crate::base::held::Text;
use crate::json::Json;
use crate::json::path::joined_path;
use crate::outcome::forecast::Cover;

/// A set of things that are replaced together.
pub struct Pool<'a> {
    pub rules: &'a PoolRules,
    pub name: String,
    /// Where the pool is declared, if it is an item of a list and so can be removed.
    pub path: Option<String>,
    pub count: Option<u64>,
    pub size: Size<'a>,
    /// What holds changes to this pool. Completes "deferred …".
    pub held: Option<&'a Text>,
    pub notes: Vec<&'a PoolNote>,
    /// One for each row of `rules`, so that the two sides of a write line up.
    pub cells: Vec<Cell<'a>>,
}

/// One row, for one pool on one side.
pub struct Cell<'a> {
    pub row: &'a Row,
    pub(super) source: &'a Source,
    pub value: Rc<Value<'a>>,
    /// What a change of the value does here, if anything, as far as hash and token go.
    pub case: Option<&'a Case>,
    /// The same two for the forecast, which a correction of the row can have narrowed.
    pub forecast_value: Rc<Value<'a>>,
    pub forecast_case: Option<&'a Case>,
    pub is_hashed: bool,
    /// A hold of the row's own.
    pub held: Option<&'a Text>,
    pub shown_at: Option<&'a Text>,
}

impl<'a> Cell<'a> {
    pub(super) fn without_effect(row: &'a Row, source: &'a Source, value: &Rc<Value<'a>>) -> Self {
        Cell {
            row,
            source,
            value: Rc::clone(value),
            case: None,
            forecast_value: Rc::clone(value),
            forecast_case: None,
            is_hashed: false,
            held: None,
            shown_at: None,
        }
    }

    pub fn cover(&self) -> Option<Cover> {
        self.row.cover_in(self.case?)
    }

    /// Whether a change of it is a rollout that needs approval, and so is part of its token.
    pub fn needs_approval(&self) -> bool {
        self.cover() == Some(Cover::Rollout)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Where its row says.
    Own,
    /// In the shared block at this position of the pool's `inherit`.
    Inherited(usize),
    /// At its row's `else`.
    Fallback,
}

/// The lists and maps of one side that have been digested, each with its digest.
pub type Digests<'a> = RefCell<Vec<(Json<'a>, String)>>;

/// A value in one form. One that is not the pool's own is shared by all pools of a side, so
/// that it is normalised and digested once.
pub struct Value<'a> {
    pub written: Json<'a>,
    pub origin: Origin,
    pub functions: &'a Functions,
    form: &'a [Form],
    normal: OnceCell<Json<'a>>,
    /// How many cells hold it.
    pub uses: std::cell::Cell<usize>,
    /// Only a shared value has these. Several forms of one value often come to the same.
    pub digests: Option<Rc<Digests<'a>>>,
    /// Its text in hashes and tokens, once `rollout/stored/` has made it.
    pub stored_text: OnceCell<String>,
    /// The digest of that text, where it is too long to repeat.
    pub abridged_text: OnceCell<String>,
    /// While set, that text is repeated however long it is.
    pub is_kept_whole: std::cell::Cell<bool>,
}

impl<'a> Value<'a> {
    pub(super) fn new(
        written: Json<'a>,
        origin: Origin,
        form: &'a [Form],
        functions: &'a Functions,
    ) -> Self {
        Value {
            written,
            origin,
            functions,
            form,
            normal: OnceCell::new(),
            uses: 0.into(),
            digests: None,
            stored_text: OnceCell::new(),
            abridged_text: OnceCell::new(),
            is_kept_whole: false.into(),
        }
    }

    pub(super) fn shared(self, digests: &Rc<Digests<'a>>) -> Self {
        Value {
            digests: Some(Rc::clone(digests)),
            ..self
        }
    }

    pub fn normal(&self) -> &Json<'a> {
        self.normal
            .get_or_init(|| normalise(&self.written, self.form, self.functions))
    }

    pub fn is_shared(&self) -> bool {
        self.digests.is_some()
    }

    pub fn is_inherited(&self) -> bool {
        matches!(self.origin, Origin::Inherited(_))
    }
}

impl<'a> Pool<'a> {
    /// What finds it on the other side. A name that moves to another list is another pool.
    pub fn identity(&self) -> (&str, *const PoolRules) {
        (&self.name, self.rules)
    }

    /// Where a row that differs was edited. `new` is this pool's cell.
    pub fn edited_path(&self, old: &Cell<'a>, new: &Cell<'a>) -> String {
        let place = match (new.source, new.value.origin, new.shown_at) {
            (_, _, Some(path)) => return path.to_string(),
            (Source::Place(_, Some(fallback)), Origin::Fallback, _) => fallback,
            (Source::Place(place, _), ..) => place,
            (Source::TopLevel, ..) => return String::new(),
            // A value without a path is shown by its name, in which a leading dot is the pool.
            _ => {
                let item = self
                    .path
                    .as_deref()
                    .filter(|_| new.row.name.starts_with('.'));
                return [item.unwrap_or_default(), &new.row.name].concat();
            }
        };
        // Of an inherited value and the pool's own, the latter is the one that was edited.
        if let (Origin::Inherited(position), true) = (new.value.origin, old.value.is_inherited())
            && let Some((own, shared)) = self.rules.inherit.get(position)
        {
            let rest = place.path.0.get(own.0.len()..).unwrap_or_default();
            return joined_path(&shared.to_string(), rest);
        }
        let item = self.path.as_deref().filter(|_| place.is_in_item);
        joined_path(item.unwrap_or_default(), &place.path.0)
    }
}
