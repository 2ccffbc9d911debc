//! Runs jobs, each in a scratch directory that holds only its inputs.

mod charts;
mod helm;
pub(crate) mod job;
mod kustomize;
pub(crate) mod object;
mod stand_ins;
mod tool;
mod values;
pub(crate) mod variables;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use crate::render::job::{Doubts, Job, Task};
use crate::repository::{Content, Revision};
pub(crate) use charts::Charts;

/// The manifests of a job.
#[derive(Default)]
pub(crate) struct Output {
    pub text: String,
    pub doubts: Doubts,
}

type Contents = Vec<(String, Option<Content>)>;
type Outcome = Result<Arc<Output>, String>;

pub(crate) struct Renderer {
    charts: Charts,
    scratch: PathBuf,
    is_offline: bool,
    /// By the task and its inputs, so that what both revisions share is rendered once.
    done: Memo<(Task, Contents), Outcome>,
}

impl Renderer {
    pub fn new(charts: Charts, scratch: &Path, is_offline: bool) -> Self {
        Self {
            charts,
            // The tools print real paths, and the temporary directory can be behind a link.
            scratch: scratch.canonicalize().unwrap_or_else(|_| scratch.into()),
            is_offline,
            done: Memo::default(),
        }
    }

    pub fn render(&self, job: &Job, revision: &Revision) -> Outcome {
        let content = |file: &String| (file.clone(), revision.tree.content(file).cloned());
        let key = (job.task.clone(), job.inputs.iter().map(content).collect());
        self.done.get(key, || {
            let output = match &job.task {
                Task::File(file) => plain(file, revision),
                Task::Overlay(overlay) => self.build(overlay, &job.inputs, revision),
                Task::Release(release) => self.template(release, revision),
                Task::Impossible { reason, .. } => Err(reason.clone()),
            };
            output.map(Arc::new)
        })
    }

    fn folder(&self) -> Result<TempDir, String> {
        tempfile::tempdir_in(&self.scratch)
            .map_err(|error| format!("cannot make a scratch directory: {error}"))
    }
}

fn plain(file: &str, revision: &Revision) -> Result<Output, String> {
    let text = crate::yaml::decode(&revision.tree.bytes(file)?);
    Ok(Output {
        text: text.map_err(|error| format!("{file}:{}: {}", error.line, error.cause))?,
        doubts: Doubts::new(),
    })
}

/// Computes each key's value once, also if several threads ask at the same time.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = cells.entry(key).or_default().clone();
        drop(cells);
        cell.get_or_init(compute).clone()
    }
}
