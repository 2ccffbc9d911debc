//! Does what `kwctl annotate` does, so that a build needs no kwctl.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::metadata::Metadata;

const SECTION_NAME: &[u8] = b"io.kubewarden.metadata";
const WASM_HEADER: &[u8] = b"\0asm\x01\0\0\0";
const CUSTOM_SECTION: u8 = 0;

pub fn run(module: &Path, metadata: &Path, out: &Path) -> Result<()> {
    let metadata = Metadata {
        protocol_version: Some("v1".to_owned()),
        ..Metadata::read(metadata)?
    };
    let annotated = fs::read(module)
        .map_err(anyhow::Error::from)
        .and_then(|bytes| annotated(&bytes, &serde_json::to_vec(&metadata)?))
        .with_context(|| format!("annotating {}", module.display()))?;
    fs::write(out, annotated).with_context(|| format!("writing {}", out.display()))
}

fn annotated(module: &[u8], metadata: &[u8]) -> Result<Vec<u8>> {
    ensure!(module.starts_with(WASM_HEADER), "not a wasm module");
    let name = with_length(SECTION_NAME);
    // Kubewarden reads the first such section, so a second one would be ignored.
    ensure!(
        !module.windows(name.len()).any(|bytes| bytes == name),
        "the module is already annotated"
    );
    let section = with_length(&[&name, metadata].concat());
    Ok([module, &[CUSTOM_SECTION], &section].concat())
}

/// The bytes, after their length in LEB128.
fn with_length(bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut length = bytes.len();
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
    out.extend(bytes);
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appends_one_custom_section() {
        let metadata = [b'x'; 277];
        let header = b"\0\xac\x02\x16io.kubewarden.metadata";
        assert_eq!(
            annotated(WASM_HEADER, &metadata).unwrap(),
            [WASM_HEADER, header, &metadata].concat()
        );
    }

    #[test]
    fn refuses_other_files_and_a_second_annotation() {
        let error = |module: &[u8]| annotated(module, b"{}").unwrap_err().to_string();
        assert_eq!(error(b"rules: []"), "not a wasm module");
        let once = annotated(WASM_HEADER, b"{}").unwrap();
        assert_eq!(error(&once), "the module is already annotated");
    }
}
