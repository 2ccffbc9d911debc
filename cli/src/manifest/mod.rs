//! Files, the Kubernetes objects in them, and which old object each new one replaces.

pub(crate) mod change;
pub(crate) mod kinds;
pub(crate) mod pairing;
pub(crate) mod recognise;
pub(crate) mod settings;
pub(crate) mod source;
