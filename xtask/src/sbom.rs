//! The module's bill of materials, in SPDX.
//!
//! `Cargo.lock` would also name the test host, the command line and every macro.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::generate::CREATED_AT;
use crate::metadata::VERSION;

/// The arguments of the module's build, without what runs only on the building machine.
const TREE: &str = "tree --locked --package poolwarden --features wapc --target wasm32-unknown-unknown \
    --edges normal,no-proc-macro --no-dedupe --prefix none --format {p}|{l}";

pub fn document(root: &Path) -> Result<Value> {
    let mut cargo = Command::new(env!("CARGO"));
    let tree = cargo
        .current_dir(root)
        .args(TREE.split_whitespace())
        .output()?;
    ensure!(
        tree.status.success(),
        "{}",
        String::from_utf8_lossy(&tree.stderr)
    );
    let tree = String::from_utf8(tree.stdout)?;
    let packages = BTreeSet::from_iter(tree.lines()).into_iter().map(package);
    let packages = packages.collect::<Result<Vec<_>>>()?;

    let module = identifier("poolwarden", VERSION);
    let relationship = |package: &Value| {
        let (owner, relation) = match package["SPDXID"] == module {
            true => ("SPDXRef-DOCUMENT", "DESCRIBES"),
            false => (module.as_str(), "STATIC_LINK"),
        };
        json!({"spdxElementId": owner, "relationshipType": relation, "relatedSpdxElement": package["SPDXID"]})
    };
    Ok(json!({
        "spdxVersion": "SPDX-2.3",
        "SPDXID": "SPDXRef-DOCUMENT",
        "dataLicense": "CC0-1.0",
        "name": format!("poolwarden-{VERSION}"),
        "documentNamespace": format!("urn:poolwarden:module:{VERSION}"),
        "creationInfo": {"created": CREATED_AT, "creators": [format!("Tool: poolwarden-xtask-{VERSION}")]},
        "relationships": Vec::from_iter(packages.iter().map(relationship)),
        "packages": packages,
    }))
}

/// From a line such as `sha2 v0.10.9|MIT OR Apache-2.0`.
fn package(line: &str) -> Result<Value> {
    let parts = || {
        let (package, licence) = line.rsplit_once('|')?;
        let mut words = package.split(' ');
        Some((words.next()?, words.next()?.strip_prefix('v')?, licence))
    };
    let (name, version, licence) = parts().with_context(|| format!("cargo tree printed {line}"))?;
    let licence = match licence {
        "" => "NOASSERTION".to_owned(),
        // Older crates write a choice of licences with a slash.
        _ => Vec::from_iter(licence.split('/').map(str::trim)).join(" OR "),
    };
    Ok(json!({
        "SPDXID": identifier(name, version),
        "name": name,
        "versionInfo": version,
        "downloadLocation": "NOASSERTION",
        "filesAnalyzed": false,
        "licenseDeclared": licence,
        "externalRefs": [{
            "referenceCategory": "PACKAGE-MANAGER",
            "referenceType": "purl",
            "referenceLocator": format!("pkg:cargo/{name}@{}", version.replace('+', "%2B")),
        }],
    }))
}

fn identifier(name: &str, version: &str) -> String {
    format!("SPDXRef-{name}-{version}").replace(['_', '+'], "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_lists_the_modules_crates_and_no_others() {
        let document = document(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
        let packages = document["packages"].as_array().unwrap();
        let has = |name: &str| packages.iter().any(|package| package["name"] == name);
        assert!(
            ["poolwarden", "kubewarden-policy-sdk", "sha2"]
                .into_iter()
                .all(has)
        );
        assert!(
            !["clap", "kube", "serde_derive", "syn", "wasmtime"]
                .into_iter()
                .any(has)
        );
        assert!(
            !document
                .to_string()
                .contains(env!("CARGO_MANIFEST_DIR").trim_end_matches("/xtask"))
        );
    }
}
