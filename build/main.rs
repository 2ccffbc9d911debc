//! Compiles the kinds of each folder in `src/systems/` into statics, with the same compiler
//! that takes the kinds of the settings. A faulty kind file fails the build.

#![expect(
    dead_code,
    unused_imports,
    reason = "only a part of the included modules is needed here"
)]

#[path = "../src/base/mod.rs"]
mod base;
#[path = "../src/json/mod.rs"]
mod json;
#[path = "../src/kube"]
mod kube {
    pub mod resource;
    pub mod version;
}
#[path = "../src/outcome"]
mod outcome {
    pub mod forecast;
}
#[path = "../src/describe"]
mod describe {
    pub mod format;
}

mod emit;
mod systems;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/systems");
    match systems::source(Path::new("src/systems")) {
        Ok(source) => fs::write(Path::new(&env::var("OUT_DIR")?).join("systems.rs"), source)?,
        Err(problem) => println!("cargo::error={problem}"),
    }
    Ok(())
}
