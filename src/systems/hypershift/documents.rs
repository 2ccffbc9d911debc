//! How sure it is that an edit of a NodePool's ConfigMap changes the nodes' configuration.

use crate::json::Json;
use crate::outcome::forecast::Certainty;

/// HyperShift hashes these as text, and the other kinds after decoding them.
const RAW_KINDS: [&str; 3] = [
    "ClusterImagePolicy",
    "ImageContentSourcePolicy",
    "ImageDigestMirrorSet",
];

/// Judged by the text: the module has no YAML parser.
pub fn other_document(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    fn meaning(text: &str) -> impl Iterator<Item = &str> {
        text.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
    }
    let (old, new) = (old.text(), new.text());
    let mut kinds = new
        .lines()
        .filter_map(|line| line.strip_prefix("kind:"))
        .peekable();
    let is_raw =
        kinds.peek().is_some() && kinds.all(|kind| RAW_KINDS.iter().any(|raw| kind.contains(raw)));
    Some(if is_raw {
        Certainty::Will
    } else if meaning(old).eq(meaning(new)) {
        Certainty::May
    } else {
        Certainty::Likely
    })
}
