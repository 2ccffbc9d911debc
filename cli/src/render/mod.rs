//! Runs jobs, each in a scratch directory that holds only its inputs.

mod charts;
mod complaint;
mod confine;
mod helm;
pub(crate) mod job;
mod kustomize;
mod stand_ins;
mod tool;
mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use crate::interrupt::Deferral;
use crate::render::job::{Omissions, Overlay, Release};
use crate::repository::{Content, Revision};
use charts::Charts;
pub use tool::Limits;

/// The manifests of a job.
#[derive(Default)]
pub(crate) struct Output {
    pub text: String,
    pub omissions: Omissions,
}

type Contents = Vec<(String, Option<Content>)>;
type Outcome = Result<Arc<Output>, String>;

/// What both revisions share is rendered once.
pub(crate) struct Renderer {
    charts: Charts,
    scratch: TempDir,
    limits: Limits,
    overlays: Memo<(Overlay, Contents), Outcome>,
    releases: Memo<(Release, Contents), Outcome>,
    /// Last, so that it is dropped after the scratch directory.
    _no_interrupt: Deferral,
}

impl Renderer {
    /// `charts` has the places that `--chart` gives. `root` is the top of the working tree.
    pub fn new(
        charts: &BTreeMap<String, String>,
        limits: Limits,
        root: &Path,
    ) -> Result<Self, String> {
        let no_interrupt = Deferral::begin();
        // The tools print real paths, and the temporary directory can be behind a link.
        let scratch = (std::env::temp_dir().canonicalize())
            .and_then(|parent| TempDir::with_prefix_in("poolwarden-", parent))
            .map_err(no_scratch)?;
        Ok(Self {
            charts: Charts::new(charts, limits, root, scratch.path())?,
            scratch,
            limits,
            overlays: Memo::default(),
            releases: Memo::default(),
            _no_interrupt: no_interrupt,
        })
    }

    /// Builds an overlay from `inputs` alone.
    pub fn overlay(
        &self,
        overlay: &Overlay,
        inputs: &BTreeSet<String>,
        revision: &Revision,
    ) -> Outcome {
        let key = (overlay.clone(), contents(inputs, revision));
        (self.overlays).get(key, || self.build(overlay, inputs, revision).map(Arc::new))
    }

    /// Renders a release, whose local chart is among `inputs`.
    pub fn release(
        &self,
        release: &Release,
        inputs: &BTreeSet<String>,
        revision: &Revision,
    ) -> Outcome {
        let key = (release.clone(), contents(inputs, revision));
        (self.releases).get(key, || self.template(release, revision).map(Arc::new))
    }

    fn folder(&self) -> Result<TempDir, String> {
        tempfile::tempdir_in(&self.scratch).map_err(no_scratch)
    }
}

fn contents(files: &BTreeSet<String>, revision: &Revision) -> Contents {
    let content = |file: &String| (file.clone(), revision.tree.content(file).cloned());
    files.iter().map(content).collect()
}

fn no_scratch(error: std::io::Error) -> String {
    format!("cannot make a scratch directory: {error}")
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
