//! Data that is either part of the program or read from the settings.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// Built-in kinds are compiled into statics, so that a request pays nothing to load them.
/// Declared kinds have the same types, on the heap. Unlike `Cow`, this can be recursive.
pub enum Held<T: ?Sized + 'static> {
    Static(&'static T),
    Shared(Arc<T>),
}

pub type Text = Held<str>;
pub type List<T> = Held<[T]>;

impl<T: ?Sized> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Held::Static(value) => value,
            Held::Shared(value) => value,
        }
    }
}

impl<T: ?Sized> Clone for Held<T> {
    fn clone(&self) -> Self {
        match self {
            Held::Static(value) => Held::Static(value),
            Held::Shared(value) => Held::Shared(Arc::clone(value)),
        }
    }
}

impl<T: ?Sized + PartialEq> PartialEq for Held<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ?Sized + Eq> Eq for Held<T> {}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Held<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl<S: AsRef<str> + ?Sized> From<&S> for Text {
    fn from(text: &S) -> Self {
        Held::Shared(text.as_ref().into())
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Held::Shared(items.into())
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Held::Static(&[])
    }
}
