//! The state of every pool, from a cluster or from a dump of one.
//!
//! ```
//! use poolwarden_cli::cluster::Dump;
//! use poolwarden_cli::tasks::status::{Scope, State};
//!
//! let runners = "
//! apiVersion: actions.summerwind.dev/v1alpha1
//! kind: RunnerDeployment
//! metadata: {name: builders, namespace: ci}
//! spec: {replicas: 4, template: {spec: {repository: example/app}}}
//! status: {replicas: 4, updatedReplicas: 1}
//! ";
//! let mut dump = Dump::default();
//! dump.read("dump.yaml", &mut runners.as_bytes())?;
//! let survey = Scope::default().survey(std::rc::Rc::new(dump), None, chrono::Utc::now())?;
//! assert_eq!(survey.pools[0].states, [State::Rolling]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod deletion;
mod inspect;
mod rollout;
mod rows;
mod signs;
pub(crate) mod survey;
pub(crate) mod text;

pub use rows::{Alike, Identity, Reason, Row, State, Survey, Unread};
pub use survey::Scope;
