//! Answers the module's lookups as Kubewarden would.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use poolwarden_e2e::host::{Backend, Objects};
use serde_json::Value;
use wasmtime_provider::wasmtime::{Error, Result};

/// By the bytes of the query.
type Replies = HashMap<Vec<u8>, Arc<[u8]>>;

/// Clones share their replies. Each is made once, so that only a first run pays for the host.
#[derive(Clone, Default)]
pub struct Cluster {
    objects: Arc<Objects>,
    replies: Arc<Mutex<Replies>>,
}

impl Cluster {
    pub fn new(objects: Vec<Value>) -> Self {
        Cluster {
            objects: Arc::new(Objects(objects)),
            replies: Arc::default(),
        }
    }

    pub fn answer(&self, query: &[u8]) -> Result<Arc<[u8]>> {
        let mut replies = self.replies.lock().expect("no run has panicked");
        if !replies.contains_key(query) {
            let reply = self.objects.answer(&serde_json::from_slice(query)?);
            replies.insert(query.to_vec(), reply.map_err(Error::msg)?.into());
        }
        Ok(replies[query].clone())
    }

    /// The size of all replies so far.
    pub fn replied_bytes(&self) -> usize {
        let replies = self.replies.lock().expect("no run has panicked");
        replies.values().map(|reply| reply.len()).sum()
    }
}
