//! What a client must know of each system, in a folder that is named after the system's id.

/// The path and the text of each YAML file in those folders, as `build.rs` found them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/system_tables.rs"));

/// The path and the text of every system's file with this name, such as `server.yaml`.
pub(crate) fn tables(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let has_name = move |(path, _): &(&str, &str)| path.rsplit('/').next() == Some(name);
    FILES.iter().copied().filter(has_name)
}
