//! From a kubeconfig to a client.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::client::Cluster;
use super::error::ClusterError;

/// The API server itself gives up on a request after a minute.
const READ_TIMEOUT: Duration = Duration::from_secs(70);

/// Which cluster to read. The default is the one that kubectl would take.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Login {
    /// In place of `KUBECONFIG` and `~/.kube/config`.
    pub kubeconfig: Option<PathBuf>,
    /// In place of the current context.
    pub context: Option<String>,
}

impl Login {
    /// Logs in, and makes sure that an API server answers.
    ///
    /// # Errors
    /// The kubeconfig cannot be used, the login fails, or nothing answers.
    pub fn connect(&self) -> Result<Cluster, ClusterError> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| ClusterError::Unreachable(error.to_string()))?;
        let mut config = runtime.block_on(self.config()).map_err(unusable)?;
        config.read_timeout = Some(READ_TIMEOUT);
        // kube would go on trying for minutes, in silence.
        config.default_retry = false;
        if is_exempt_from_proxy(&config) {
            config.proxy_url = None;
        }
        Cluster::new(config, runtime)
    }

    async fn config(&self) -> Result<Config, KubeconfigError> {
        let listed = env::var_os("KUBECONFIG").filter(|list| !list.is_empty());
        let kubeconfig = match (&self.kubeconfig, listed) {
            (Some(path), _) => Kubeconfig::read_from(path)?,
            (None, Some(list)) => merged(env::split_paths(&list).collect())?,
            (None, None) => match Kubeconfig::read() {
                // A pod has no kubeconfig, but its ServiceAccount.
                Err(error) if self.context.is_none() => {
                    return Config::incluster().map_err(|_| error);
                }
                read => read?,
            },
        };
        let options = KubeConfigOptions {
            context: self.context.clone(),
            ..KubeConfigOptions::default()
        };
        Config::from_custom_kubeconfig(kubeconfig, &options).await
    }
}

/// As kubectl does, this skips a file that is missing. If all are, it names the first.
fn merged(mut paths: Vec<PathBuf>) -> Result<Kubeconfig, KubeconfigError> {
    if paths.iter().any(|path| path.exists()) {
        paths.retain(|path| path.exists());
    }
    (paths.iter()).try_fold(Kubeconfig::default(), |all, path| {
        all.merge(Kubeconfig::read_from(path)?)
    })
}

/// kube follows `HTTPS_PROXY`, but unlike kubectl not `NO_PROXY`.
fn is_exempt_from_proxy(config: &Config) -> bool {
    let mut named = ["HTTPS_PROXY", "https_proxy"]
        .into_iter()
        .flat_map(env::var);
    named.any(|url| url.parse().ok() == config.proxy_url)
        && Matcher::from_env().intercept(&config.cluster_url).is_none()
}

fn unusable(error: KubeconfigError) -> ClusterError {
    ClusterError::Login(match error {
        // The parser's message shows the lines around the fault, which can hold a token.
        KubeconfigError::Parse(_) => {
            "the kubeconfig is not valid; `kubectl config view` says where".into()
        }
        KubeconfigError::LoadContext(name) => format!("the kubeconfig has no context \"{name}\""),
        other => format!("the kubeconfig cannot be used: {other}"),
    })
}
