//! Why the cluster gave no answer.

use std::error::Error;
use std::{fmt, iter};

use crate::manifest::source::InputError;

const MESSAGE_CHARS: usize = 300;

/// A read that failed. None of these means that an object is absent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ClusterError {
    /// No read can succeed, because of the kubeconfig or its credentials.
    Login(String),
    /// No read succeeds for now, because of the connection.
    Unreachable(String),
    /// RBAC refuses this read.
    Forbidden(String),
    /// This read failed, and others may succeed.
    Failed(String),
    /// A file, or what the cluster holds, cannot be used.
    Input(String),
}

impl ClusterError {
    pub(super) fn garbled() -> Self {
        Self::Failed("the reply is not that of a Kubernetes API server".into())
    }

    /// Says which read it was.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        match self {
            Self::Forbidden(cause) => Self::Forbidden(format!("{subject}: {cause}")),
            Self::Failed(cause) => Self::Failed(format!("{subject}: {cause}")),
            other => other,
        }
    }

    /// Whether it concerns this read alone.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Forbidden(_) | Self::Failed(_))
    }
}

impl fmt::Display for ClusterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Login(cause)
        | Self::Unreachable(cause)
        | Self::Forbidden(cause)
        | Self::Failed(cause)
        | Self::Input(cause)) = self;
        f.write_str(cause)
    }
}

impl Error for ClusterError {}

impl From<InputError> for ClusterError {
    fn from(error: InputError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<kube::Error> for ClusterError {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = &error {
            let message: String = status.message.chars().take(MESSAGE_CHARS).collect();
            return match status.code {
                401 => Self::Login(
                    "the cluster refuses the login, which may have expired; log in again".into(),
                ),
                403 => Self::Forbidden(message),
                code => Self::Failed(format!("the cluster answered {code}: {message}")),
            };
        }
        let causes = || iter::successors(Some(&error as &dyn Error), |&error| error.source());
        // Such an error quotes the command's environment and output, which can hold a token.
        if causes().any(|cause| cause.is::<kube::client::AuthError>()) {
            return Self::Login(
                "the kubeconfig's credentials failed; log in again, and try `kubectl auth whoami`"
                    .into(),
            );
        }
        let root_cause = causes().last().unwrap_or(&error);
        match certificate_fault(&error, &root_cause.to_string()) {
            Some(fault) => Self::Login(format!("{fault}. {WITHOUT_TLS}")),
            None => Self::Unreachable(format!("cannot reach the cluster: {root_cause}")),
        }
    }
}

const WITHOUT_TLS: &str = "If kubectl works, you can also run `kubectl proxy` and use a kubeconfig whose server is http://127.0.0.1:8001";

/// rustls refuses some certificates that kubectl takes. kube passes its errors on only as text.
fn certificate_fault(error: &kube::Error, cause: &str) -> Option<String> {
    let is_own = matches!(error, kube::Error::RustlsTls(_));
    let whose = if is_own {
        "a certificate or key in the kubeconfig"
    } else {
        "the server's certificate"
    };
    let fault = if cause.contains("UnsupportedCertVersion") {
        "is of X.509 version 1; have it issued again with an extension such as extendedKeyUsage, which makes it version 3".to_owned()
    } else if cause.contains("CaUsedAsEndEntity") {
        "is that of a CA; give the server a certificate of its own, with CA:FALSE".to_owned()
    } else if is_own {
        format!(
            "cannot be used ({cause}); a key must be RSA of at least 2048 bits, ECDSA on P-256 or P-384, or Ed25519"
        )
    } else if cause.contains("certificate") {
        format!("is refused ({cause})")
    } else {
        return None;
    };
    Some(format!("{whose} {fault}"))
}
