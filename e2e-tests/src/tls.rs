//! One self-signed certificate for every server of a test, and a client that trusts it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::ServerConfig;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::PrivatePkcs8KeyDer;
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

#[allow(
    deprecated,
    reason = "ring builds fast, and loopback needs no post-quantum keys"
)]
pub(crate) fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// A certificate for 127.0.0.1 and its key.
pub struct Identity {
    pub certificate_file: PathBuf,
    pub key_file: PathBuf,
    pair: rcgen::CertifiedKey<rcgen::KeyPair>,
}

impl Identity {
    pub fn create_in(folder: &Path) -> Result<Self> {
        let identity = Self {
            certificate_file: folder.join("tls.crt"),
            key_file: folder.join("tls.key"),
            pair: rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?,
        };
        fs::write(&identity.certificate_file, identity.pair.cert.pem())?;
        fs::write(
            &identity.key_file,
            identity.pair.signing_key.serialize_pem(),
        )?;
        Ok(identity)
    }

    /// The certificate as Kubernetes objects hold it.
    pub fn ca_bundle(&self) -> String {
        BASE64_STANDARD.encode(self.pair.cert.pem())
    }

    pub fn server_config(&self) -> Result<ServerConfig> {
        let key = PrivatePkcs8KeyDer::from(self.pair.signing_key.serialize_der());
        Ok(ServerConfig::builder_with_provider(cryptography())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(vec![self.pair.cert.der().clone()], key.into())?)
    }

    /// A client with its own kept-alive connections. An HTTP status is no error to it.
    pub fn client(&self) -> Agent {
        let root = Certificate::from_der(self.pair.cert.der()).to_owned();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(cryptography())
            .root_certs(RootCerts::new_with_certs(&[root]));
        Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(60)))
            .build()
            .into()
    }
}
