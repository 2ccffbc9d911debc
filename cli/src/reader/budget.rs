//! The guard against alias bombs.

use super::{Data, Fault, MAX_DEPTH, Node};

/// The bytes that copies of anchored values may still take, in a whole file.
pub(super) struct AliasBudget(usize);

impl AliasBudget {
    pub(super) fn for_text(text: &str) -> Self {
        Self(text.len().saturating_mul(16).saturating_add(32 << 20))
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
        let left = self.0.checked_sub(NODE_BYTES + own_bytes);
        self.0 = left
            .ok_or_else(|| Fault::new(offset, "aliases expand to far more than the file holds"))?;
        let mut children = node
            .items()
            .iter()
            .chain(node.fields().iter().map(|field| &field.value));
        children.try_for_each(|child| self.charge(child, depth + 1, offset))
    }
}
