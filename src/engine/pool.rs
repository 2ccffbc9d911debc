//! How a system describes a pool.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Certainty, Effect};
use crate::digest::{FULL, sha256};
use crate::json::Json;

/// Gives one form to all spellings that upstream treats as equal. Null means absent.
pub type Normalise = for<'a> fn(&Json<'a>) -> Json<'a>;
/// Computes upstream's own values. It runs only for a pool that is affected.
pub type Upstream<'a> = Box<dyn Fn() -> BTreeMap<&'static str, String> + 'a>;
/// Given the old and the new input, says how the user could have avoided the rollout.
pub type Advise = fn(&Input<'_>, &Input<'_>) -> Option<&'static str>;
/// Given the old and the new value, says how sure the effect is, or that there is none.
pub type Weigh = fn(&Json<'_>, &Json<'_>) -> Option<Certainty>;

/// The words for a pool's members.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Nodes,
    Runners,
    Listener,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Impact {
    pub effect: Effect,
    pub certainty: Certainty,
}

#[derive(Clone, Copy)]
pub enum Timing {
    WithPool,
    /// Not held even if the pool is.
    Now,
    /// Completes "deferred …".
    Held(&'static str),
}

/// A set of things that are replaced together.
pub struct Pool<'a> {
    pub name: Rc<str>,
    pub unit: Unit,
    /// Where the pool is declared, if it can be removed.
    pub path: Option<Rc<str>>,
    pub count: Option<u64>,
    /// What holds changes to this pool. Completes "deferred …".
    pub held: Option<&'static str>,
    /// The same paths in the same order on both sides of a write.
    pub inputs: Vec<Input<'a>>,
    /// What an effect means for this kind of pool.
    pub notes: Vec<(Effect, &'static str)>,
    pub upstream: Option<Upstream<'a>>,
}

impl<'a> Pool<'a> {
    #[inline(never)]
    pub fn new(name: &str, unit: Unit, count: Option<u64>, inputs: Vec<Input<'a>>) -> Self {
        Pool {
            name: name.into(),
            unit,
            path: None,
            count,
            held: None,
            inputs,
            notes: Vec::new(),
            upstream: None,
        }
    }

    pub fn note(mut self, effect: Effect, note: &'static str) -> Self {
        self.notes.push((effect, note));
        self
    }
}

/// A value that matters to a pool.
#[derive(Clone)]
pub struct Input<'a> {
    /// Where the value is, below `scope`. It is also the input's name in the hash.
    pub path: &'static str,
    /// The path of the pool's own entry, if the value is not the object's.
    pub scope: Option<Rc<str>>,
    /// Where the value is, if `path` is only its name.
    pub source: Option<&'static str>,
    pub value: Json<'a>,
    pub normalise: Normalise,
    /// Set by [`Input::remembered`].
    pub memo: Option<Rc<Memo<'a>>>,
    /// The new side's counts.
    pub impact: Option<Impact>,
    pub weigh: Option<Weigh>,
    pub timing: Timing,
    pub is_hashed: bool,
    pub is_gated: bool,
    /// Values are printed only for paths with one of these endings.
    pub printable: &'static [&'static str],
    pub note: Option<&'static str>,
    pub advise: Option<Advise>,
}

pub struct Memo<'a> {
    value: Json<'a>,
    normal: OnceCell<Json<'a>>,
    digest: OnceCell<String>,
}

impl<'a> Input<'a> {
    /// An input without effect, in which absent equals empty.
    #[inline(never)]
    pub fn new(path: &'static str, value: &Json<'a>) -> Self {
        Input {
            path,
            scope: None,
            source: None,
            value: value.clone(),
            normalise: |value| value.pruned(),
            memo: None,
            impact: None,
            weigh: None,
            timing: Timing::WithPool,
            is_hashed: false,
            is_gated: true,
            printable: &[],
            note: None,
            advise: None,
        }
    }

    pub fn causes(mut self, effect: impl Into<Option<Effect>>, certainty: Certainty) -> Self {
        self.impact = effect.into().map(|effect| Impact { effect, certainty });
        self
    }

    pub fn hashed(mut self, is_hashed: bool) -> Self {
        self.is_hashed = is_hashed;
        self
    }

    #[inline(never)]
    pub fn normalised(mut self, normalise: Normalise) -> Self {
        self.normalise = normalise;
        self.memo = None;
        self
    }

    /// For a value that can be large: this input and its clones normalise and hash it once.
    #[inline(never)]
    pub fn remembered(mut self) -> Self {
        self.memo = self.value.is_container().then(|| {
            Rc::new(Memo {
                value: self.value.clone(),
                normal: OnceCell::new(),
                digest: OnceCell::new(),
            })
        });
        self
    }

    pub fn weighed(mut self, weigh: Weigh) -> Self {
        self.weigh = Some(weigh);
        self
    }

    pub fn printable(self) -> Self {
        self.printable_at(&[""])
    }

    pub fn printable_at(mut self, endings: &'static [&'static str]) -> Self {
        self.printable = endings;
        self
    }

    pub fn note(mut self, note: &'static str) -> Self {
        self.note = Some(note);
        self
    }

    pub fn advised(mut self, advise: Advise) -> Self {
        self.advise = Some(advise);
        self
    }

    #[inline(never)]
    pub fn normal(&self) -> Json<'a> {
        let normalise = || (self.normalise)(&self.value);
        match self.memo() {
            Some(memo) => memo.normal.get_or_init(normalise).clone(),
            None => normalise(),
        }
    }

    /// The SHA-256 of `normal`, which is what [`Input::normal`] gave.
    pub fn digest(&self, normal: &Json<'a>) -> String {
        let digest = || sha256(&normal.to_json(), FULL);
        match self.memo() {
            Some(memo) => memo.digest.get_or_init(digest).clone(),
            None => digest(),
        }
    }

    /// A clone that was given another value has no use for it.
    fn memo(&self) -> Option<&Memo<'a>> {
        let memo = self.memo.as_deref();
        memo.filter(|memo| memo.value.is_clone_of(&self.value))
    }

    /// Whether a change of it counts towards `approval`.
    pub fn needs_approval(&self) -> bool {
        self.is_gated
            && self
                .impact
                .is_some_and(|impact| impact.effect.is_disruptive())
    }
}
