//! The flags that choose a cluster.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use poolwarden_cli::cluster::Login;

#[derive(Args)]
pub struct LoginFlags {
    /// The kubeconfig's context to use [default: the current one]
    #[arg(long, value_name = "NAME")]
    kube_context: Option<String>,
    /// The kubeconfig to use [default: that of kubectl]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    kubeconfig: Option<PathBuf>,
}

impl LoginFlags {
    pub fn login(self) -> Login {
        let mut login = Login::default();
        login.context = self.kube_context;
        login.kubeconfig = self.kubeconfig;
        login
    }
}
