//! A waPC host that treats a module as Kubewarden 1.36 does, bar the time limit.
//!
//! ```no_run
//! use poolwarden_e2e::host::{Capabilities, Module, Objects};
//! use serde_json::json;
//!
//! # let (request, secret) = (json!({}), json!({}));
//! let settings = json!({"lookups": ["secrets"]});
//! let cluster = Capabilities::new(Objects(vec![secret]));
//! let outcome = Module::built().validate(&request, &settings, &cluster)?;
//! assert!(outcome.allowed);
//! assert_eq!(outcome.host_calls.len(), 1);
//! # anyhow::Ok(())
//! ```

mod capabilities;
pub mod failure;
mod objects;
mod outcome;
mod payload;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, mpsc};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;
use wapc::WapcHost;
use wasmtime_provider::{WasmtimeEngineProviderBuilder, WasmtimeEngineProviderPre};

pub use capabilities::{Backend, Capabilities, HostCall, Query};
pub use objects::Objects;
pub use outcome::Outcome;
pub use payload::payload;

/// Where `make annotated-policy.wasm` puts the module.
pub fn built_module_path() -> PathBuf {
    crate::repository_path("annotated-policy.wasm")
}

/// A module that is compiled once and instantiated anew for every call.
#[derive(Clone)]
pub struct Module(Arc<WasmtimeEngineProviderPre>);

/// What one call of a waPC function gave.
#[derive(Debug)]
pub struct Call {
    /// The guest's bytes, or its error or trap.
    pub reply: Result<Vec<u8>, String>,
    pub host_calls: Vec<HostCall>,
}

impl Module {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("reading {}", path.display()))?;
        Self::compile(&bytes).with_context(|| format!("compiling {}", path.display()))
    }

    pub fn compile(bytes: &[u8]) -> Result<Self> {
        let builder = WasmtimeEngineProviderBuilder::new().module_bytes(bytes);
        Ok(Self(Arc::new(builder.build_pre()?)))
    }

    /// The module at [`built_module_path`], compiled once for the whole process.
    ///
    /// # Panics
    /// If it has not been built.
    pub fn built() -> &'static Self {
        static BUILT: LazyLock<Result<Module>> =
            LazyLock::new(|| Module::load(&built_module_path()));
        match &*BUILT {
            Ok(module) => module,
            Err(error) => panic!("{error:#}; run `make annotated-policy.wasm`"),
        }
    }

    /// Calls a waPC function with any bytes.
    pub fn call(&self, function: &str, payload: &[u8], capabilities: &Capabilities) -> Call {
        let (recorder, recorded) = mpsc::channel();
        let capabilities = capabilities.clone();
        let callback = move |_, binding: &str, namespace: &str, operation: &str, body: &[u8]| {
            let call = capabilities.serve(binding, namespace, operation, body);
            let reply = call.reply.clone();
            recorder.send(call)?;
            Ok(reply?)
        };
        let run = || -> Result<Vec<u8>> {
            let instance = Box::new(self.0.rehydrate(None)?);
            Ok(WapcHost::new(instance, Some(Box::new(callback)))?.call(function, payload)?)
        };
        Call {
            reply: run().map_err(|error| error.to_string()),
            host_calls: recorded.try_iter().collect(),
        }
    }

    /// Judges a bare AdmissionRequest. Fails only for a request that Kubewarden
    /// would not pass on; a guest error is a denial with code 500, as it is there.
    pub fn validate(
        &self,
        request: &Value,
        settings: &Value,
        capabilities: &Capabilities,
    ) -> Result<Outcome> {
        let call = self.call("validate", &payload(request, settings)?, capabilities);
        let object = request.get("object").filter(|object| !object.is_null());
        Ok(Outcome::new(object, call))
    }

    /// Fails with the module's message if it refuses the settings.
    pub fn validate_settings(&self, settings: &Value) -> Result<()> {
        #[derive(Deserialize)]
        struct Reply {
            valid: bool,
            message: Option<String>,
        }
        let payload = payload::settings_object(settings).to_string();
        let call = self.call(
            "validate_settings",
            payload.as_bytes(),
            &Capabilities::none(),
        );
        let reply: Reply = serde_json::from_slice(&call.reply.map_err(|error| anyhow!(error))?)?;
        anyhow::ensure!(reply.valid, reply.message.unwrap_or_default());
        Ok(())
    }
}
