//! Why the cluster gave no answer.

use std::error::Error;
use std::{fmt, iter};

use crate::InputError;

const MESSAGE_CHARS: usize = 300;

/// A read that failed. None of these means that an object is absent.
#[derive(Debug)]
#[non_exhaustive]
pub enum ClusterError {
    /// No read can succeed: the kubeconfig, the login or the connection is at fault.
    Unreachable(String),
    /// RBAC refuses this read.
    Forbidden(String),
    /// This read failed, and others may succeed.
    Failed(String),
    /// A file, or what the cluster holds, cannot be used.
    Input(InputError),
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
    pub(crate) fn is_local(&self) -> bool {
        matches!(self, Self::Forbidden(_) | Self::Failed(_))
    }
}

impl fmt::Display for ClusterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(cause) | Self::Forbidden(cause) | Self::Failed(cause) => {
                f.write_str(cause)
            }
            Self::Input(error) => error.fmt(f),
        }
    }
}

impl Error for ClusterError {}

impl From<InputError> for ClusterError {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<kube::Error> for ClusterError {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = &error {
            let message: String = status.message.chars().take(MESSAGE_CHARS).collect();
            return match status.code {
                401 => Self::Unreachable(
                    "the cluster refuses the login, which may have expired; log in again".into(),
                ),
                403 => Self::Forbidden(message),
                code => Self::Failed(format!("the cluster answered {code}: {message}")),
            };
        }
        let causes = || iter::successors(Some(&error as &dyn Error), |&error| error.source());
        // Such an error quotes the command's environment and output, which can hold a token.
        if causes().any(|cause| cause.is::<kube::client::AuthError>()) {
            return Self::Unreachable(
                "the kubeconfig's credentials or login command failed; log in again, and try `kubectl auth whoami`".into(),
            );
        }
        let root_cause = causes().last().unwrap_or(&error);
        Self::Unreachable(format!("cannot reach the cluster: {root_cause}"))
    }
}
