//! What a Shoot's status says about rotations of its credentials.

use std::collections::BTreeMap;

use crate::json::Json;
use crate::kube::object::Object;

/// One credential's last rotation, and the pools that still have the one before.
pub struct Rotation<'a> {
    block: &'a Json<'a>,
    pending: BTreeMap<&'a str, &'a Json<'a>>,
}

impl<'a> Rotation<'a> {
    /// Of the CAs and of the ServiceAccount key, which are the two that reach the nodes.
    pub fn both(shoot: &'a Object<'a>) -> [Self; 2] {
        ["certificateAuthorities", "serviceAccountKey"].map(|credential| {
            let block = shoot.at("status.credentials.rotation").get(credential);
            let mut pending = BTreeMap::new();
            // In reverse, so that the first entry of a name wins, as in Gardener.
            let entries = block.get("pendingWorkersRollouts").items().iter().rev();
            pending.extend(entries.map(|entry| (entry.name(), entry)));
            Rotation { block, pending }
        })
    }

    pub fn waits_for(&self, pool: &str) -> bool {
        self.pending.contains_key(pool)
    }

    /// When it last reached this pool.
    pub fn time(&self, pool: &str) -> Json<'a> {
        let time = self
            .pending
            .get(pool)
            .unwrap_or(&self.block)
            .get("lastInitiationTime");
        time.when(time.text().len() <= 64)
    }
}
