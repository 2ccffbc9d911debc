//! From a kubeconfig to a client.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::{Cluster, ClusterError};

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
    /// Sends nothing yet.
    ///
    /// # Errors
    /// The kubeconfig cannot be used, or its login command fails.
    pub fn connect(&self) -> Result<Cluster, ClusterError> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| ClusterError::Unreachable(error.to_string()))?;
        let client = runtime.block_on(async {
            let mut config = self.config().await.map_err(unusable)?;
            config.read_timeout = Some(READ_TIMEOUT);
            if is_exempt_from_proxy(&config) {
                config.proxy_url = None;
            }
            Ok::<_, ClusterError>(kube::Client::try_from(config)?)
        })?;
        Ok(Cluster {
            client,
            runtime,
            discovered: Default::default(),
        })
    }

    async fn config(&self) -> Result<Config, KubeconfigError> {
        let is_chosen = self.context.is_some() || env::var_os("KUBECONFIG").is_some();
        let kubeconfig = match &self.kubeconfig {
            Some(path) => Kubeconfig::read_from(path)?,
            None => match Kubeconfig::read() {
                // A pod has no kubeconfig, but its ServiceAccount.
                Err(error) if !is_chosen => return Config::incluster().map_err(|_| error),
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

/// kube follows `HTTPS_PROXY`, but unlike kubectl not `NO_PROXY`.
fn is_exempt_from_proxy(config: &Config) -> bool {
    let mut named = ["HTTPS_PROXY", "https_proxy"]
        .into_iter()
        .flat_map(env::var);
    named.any(|url| url.parse().ok() == config.proxy_url)
        && Matcher::from_env().intercept(&config.cluster_url).is_none()
}

fn unusable(error: KubeconfigError) -> ClusterError {
    ClusterError::Unreachable(match error {
        // The parser's message shows the lines around the fault, which can hold a token.
        KubeconfigError::Parse(_) => {
            "the kubeconfig is not valid; `kubectl config view` says where".into()
        }
        KubeconfigError::LoadContext(name) => format!("the kubeconfig has no context \"{name}\""),
        other => format!("the kubeconfig cannot be used: {other}"),
    })
}
