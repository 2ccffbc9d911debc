//! Lists the tables under `src/systems/`, so that a new system adds a file there and no code.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/systems");
    let mut files = Vec::new();
    for system in fs::read_dir("src/systems")? {
        let system = system?;
        if !system.file_type()?.is_dir() {
            continue;
        }
        let folder = format!("src/systems/{}", system.file_name().to_string_lossy());
        for entry in fs::read_dir(&folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.ends_with(".yaml") {
                files.push(format!("/{folder}/{name}"));
            }
        }
    }
    files.sort();
    let include = |file| {
        format!(r#"({file:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), {file:?})))"#)
    };
    let list: Vec<_> = files.iter().map(include).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(
        out.join("system_tables.rs"),
        format!("&[{}]", list.join(",")),
    )
}
