//! The built-in systems and kinds. `deploy/` and the policy's metadata come from here.

pub use crate::kube::request::kind_covers;
pub use crate::kube::selector::Label;
pub use crate::systems::registry::{Kind, SYSTEMS, System};
