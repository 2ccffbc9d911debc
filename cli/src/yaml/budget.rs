//! The guard against alias bombs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Data, Fault, MAX_DEPTH, Node};

/// What aliases may expand to beyond 16 times their own file. The files of a run share one, so
/// that many small files cannot take more than one large file could. Clones share it too.
#[derive(Clone, Debug)]
pub struct AliasReserve(Arc<AtomicUsize>);

impl Default for AliasReserve {
    fn default() -> Self {
        Self(Arc::new(AtomicUsize::new(32 << 20)))
    }
}

impl AliasReserve {
    fn take(&self, bytes: usize) -> bool {
        let take = |left: usize| left.checked_sub(bytes);
        (self
            .0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take))
        .is_ok()
    }
}

/// The bytes that copies of anchored values may still take, in a whole file.
pub(super) struct AliasBudget {
    own: usize,
    reserve: AliasReserve,
}

impl AliasBudget {
    pub(super) fn for_text(text: &str, reserve: &AliasReserve) -> Self {
        Self {
            own: text.len().saturating_mul(16),
            reserve: reserve.clone(),
        }
    }

    pub(super) fn copy(&mut self, node: &Node, depth: usize, offset: usize) -> Result<Node, Fault> {
        self.charge(node, depth, offset).map(|()| node.clone())
    }

    fn charge(&mut self, node: &Node, depth: usize, offset: usize) -> Result<(), Fault> {
        // Fixed, so that a browser and a server draw the line at the same place.
        const NODE_BYTES: usize = 80;
        let own_bytes = match &node.data {
            Data::Scalar(value) => value.as_str().map_or(0, str::len),
            _ if depth >= MAX_DEPTH => return Err(Fault::too_deep(offset)),
            _ => node.fields().iter().map(|field| field.key.len()).sum(),
        };
        let bytes = NODE_BYTES + own_bytes;
        let excess = bytes.saturating_sub(self.own);
        self.own -= bytes - excess;
        if excess > 0 && !self.reserve.take(excess) {
            return Err(Fault::new(
                offset,
                "aliases expand to far more than the input holds",
            ));
        }
        let mut children = node
            .items()
            .iter()
            .chain(node.fields().iter().map(|field| &field.value));
        children.try_for_each(|child| self.charge(child, depth + 1, offset))
    }
}
