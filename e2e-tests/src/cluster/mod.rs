//! A real etcd and kube-apiserver on loopback, without controllers or nodes.
//!
//! ```no_run
//! use poolwarden_e2e::cluster::{Cluster, Overlay};
//! use poolwarden_e2e::server::Implementation;
//!
//! let cluster = Cluster::start()?;
//! cluster.install_crds()?;
//! let server = cluster.install(&Overlay::default(), &Implementation::detect()?)?;
//! cluster.kubectl(&["apply", "--filename=pool.yaml"]).run()?;
//! # anyhow::Ok(())
//! ```

mod api;
mod crds;
mod kubectl;
mod overlay;
mod webhooks;

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::json;
use tempfile::TempDir;

use crate::process::{Daemon, free_ports, isolated};
use crate::tls::Identity;

pub use api::{Api, User};
pub use crds::{schemaless_crd, upstream_crds};
pub use kubectl::Invocation;
pub use overlay::Overlay;

/// Stops its servers and removes its files when dropped.
pub struct Cluster {
    // In the order in which they must go.
    _api_server: Daemon,
    _etcd: Daemon,
    folder: TempDir,
    url: String,
    tokens: api::Tokens,
    pub identity: Identity,
}

impl Cluster {
    /// Needs `etcd`, `kube-apiserver` and `kubectl` on PATH.
    pub fn start() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("cluster").tempdir()?;
        let home = folder.path();
        let identity = Identity::create_in(home)?;
        let tokens = api::Tokens::new()?;
        fs::write(home.join("tokens.csv"), tokens.csv())?;

        let [etcd_port, peer_port, port] = free_ports()?;
        let (etcd_url, peer_url) = (
            format!("http://127.0.0.1:{etcd_port}"),
            format!("http://127.0.0.1:{peer_port}"),
        );
        let mut etcd = isolated("etcd", home);
        etcd.arg("--data-dir=etcd")
            .arg(format!("--listen-client-urls={etcd_url}"))
            .arg(format!("--advertise-client-urls={etcd_url}"))
            .arg(format!("--listen-peer-urls={peer_url}"))
            .arg(format!("--initial-advertise-peer-urls={peer_url}"))
            .arg(format!("--initial-cluster=default={peer_url}"));
        let listening = || TcpStream::connect(("127.0.0.1", etcd_port)).is_ok();
        let etcd = Daemon::start(&mut etcd, home, listening)?;

        let url = format!("https://127.0.0.1:{port}");
        let mut api_server = isolated("kube-apiserver", home);
        api_server
            .arg(format!("--etcd-servers={etcd_url}"))
            .arg(format!("--secure-port={port}"))
            .arg(format!("--service-account-issuer={url}"))
            .args([
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--allow-privileged",
                // This etcd cannot stream a list, and newer clients would keep asking for one.
                "--feature-gates=WatchList=false",
                "--authorization-mode=RBAC",
                "--token-auth-file=tokens.csv",
                "--tls-cert-file=tls.crt",
                "--tls-private-key-file=tls.key",
                "--service-account-key-file=tls.crt",
                "--service-account-signing-key-file=tls.key",
            ]);
        let api = Api::new(&identity, &url, &tokens.of(User::Admin));
        let ready = || matches!(api.get("/readyz"), Ok((200, _)));
        let api_server = Daemon::start(&mut api_server, home, ready)?;

        let cluster = Self {
            _api_server: api_server,
            _etcd: etcd,
            folder,
            url,
            tokens,
            identity,
        };
        for user in User::ALL {
            cluster.write_kubeconfig(user)?;
        }
        Ok(cluster)
    }

    /// Room for files that go with the cluster.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// An HTTP client of the API server.
    pub fn api(&self, user: User) -> Api {
        Api::new(&self.identity, &self.url, &self.tokens.of(user))
    }

    /// A command whose only cluster is this one.
    pub fn command(&self, program: &str, user: User) -> Command {
        let mut command = isolated(program, self.folder());
        command.env("KUBECONFIG", self.kubeconfig(user));
        command
    }

    pub fn kubeconfig(&self, user: User) -> PathBuf {
        self.folder().join(format!("{user:?}.kubeconfig"))
    }

    fn write_kubeconfig(&self, user: User) -> Result<()> {
        let cluster =
            json!({"server": self.url, "certificate-authority-data": self.identity.ca_bundle()});
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self.tokens.of(user)}}],
        });
        Ok(fs::write(self.kubeconfig(user), config.to_string())?)
    }
}
