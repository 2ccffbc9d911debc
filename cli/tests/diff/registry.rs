//! A chart repository on loopback, which speaks both Helm's HTTP and OCI.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::{fs, thread};

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::tools::{self, CHART};

const NAME: &str = "gha-runner-scale-set";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";

/// Serves the test's chart as 0.1.0 and 0.2.0, whose default images differ. Gives the address.
pub fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let files = files();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).concat();
            let path = head.split([' ', '?']).nth(1).unwrap_or_default();
            let (status, body) = files.get(path).map_or((404, &[][..]), |body| (200, body));
            let _ = write!(
                stream,
                "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Type: {MANIFEST}\r\nContent-Length: {}\r\nDocker-Content-Digest: {}\r\n\r\n",
                body.len(),
                digest(body)
            );
            let _ = stream.write_all(if head.starts_with("HEAD") { &[] } else { body });
        }
    });
    address
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

fn files() -> HashMap<String, Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let (mut files, mut entries) = (HashMap::new(), Vec::new());
    let base = format!("/v2/charts/{NAME}");
    for (version, image) in [("0.1.0", "1"), ("0.2.0", "2")] {
        let mut helm = Command::new(tools::find("helm"));
        helm.args([
            "package",
            CHART,
            "--version",
            version,
            "--app-version",
            image,
        ]);
        assert!(helm.current_dir(&folder).output().unwrap().status.success());
        let name = format!("{NAME}-{version}.tgz");
        let archive = fs::read(folder.path().join(&name)).unwrap();
        let entry = json!({"apiVersion": "v2", "name": NAME, "version": version, "urls": [name]});
        let mut blob = |kind: &str, bytes: &[u8]| {
            files.insert(format!("{base}/blobs/{}", digest(bytes)), bytes.to_vec());
            json!({"mediaType": format!("application/vnd.cncf.helm.{kind}"), "digest": digest(bytes), "size": bytes.len()})
        };
        let manifest = json!({
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "config": blob("config.v1+json", entry.to_string().as_bytes()),
            "layers": [blob("chart.content.v1.tar+gzip", &archive)],
        });
        let manifest = manifest.to_string().into_bytes();
        for reference in [version.to_owned(), digest(&manifest)] {
            files.insert(format!("{base}/manifests/{reference}"), manifest.clone());
        }
        files.insert(format!("/{name}"), archive);
        entries.push(entry);
    }
    let index = json!({"apiVersion": "v1", "entries": {NAME: entries}});
    files.insert("/index.yaml".into(), index.to_string().into());
    let tags = json!({"tags": ["0.1.0", "0.2.0"]});
    files.insert(format!("{base}/tags/list"), tags.to_string().into());
    files
}
