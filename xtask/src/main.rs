//! Build chores. The Makefile is their front door.

mod annotate;
mod metadata;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "usage: xtask annotate MODULE METADATA OUT";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match *arguments.iter().map(String::as_str).collect::<Vec<_>>() {
        ["annotate", module, metadata, out] => {
            annotate::run(Path::new(module), Path::new(metadata), Path::new(out))
        }
        _ => bail!(USAGE),
    }
}
