//! Build chores. The Makefile is their front door.

mod annotate;
mod chart;
mod generate;
mod metadata;
mod push;
mod sbom;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "usage: xtask annotate MODULE METADATA OUT
       xtask generate [--check]
       xtask sbom
       xtask push MODULE METADATA CHART REGISTRY [--plain-http]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    match *arguments.iter().map(String::as_str).collect::<Vec<_>>() {
        ["annotate", module, metadata, out] => {
            annotate::run(module.as_ref(), metadata.as_ref(), out.as_ref())
        }
        ["generate"] => generate::files()?.write(&root),
        ["generate", "--check"] => generate::files()?.check(&root),
        ["push", module, metadata, chart, registry, ref flags @ ..]
            if matches!(flags, [] | ["--plain-http"]) =>
        {
            let url = push::run(module, metadata.as_ref(), registry, !flags.is_empty())?;
            chart::push(chart.as_ref(), registry, &url, !flags.is_empty())
        }
        ["sbom"] => {
            println!("{:#}", sbom::document(&root)?);
            Ok(())
        }
        _ => bail!(USAGE),
    }
}
