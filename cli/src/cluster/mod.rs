//! Reads a cluster through the user's kubeconfig. Every request is a GET.

mod connect;
mod discovery;
mod error;
pub(crate) mod installed;
mod live;
mod lookups;
pub(crate) mod objects;

use std::cell::RefCell;
use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use kube::api::ListParams;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub use connect::Login;
pub(crate) use discovery::Collection;
pub use error::ClusterError;
pub use live::LiveCheck;

/// kubectl's own page size.
const PAGE_ITEMS: u32 = 500;
const PARALLEL_REQUESTS: usize = 16;
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

/// A connection to one API server.
pub struct Cluster {
    client: kube::Client,
    runtime: tokio::runtime::Runtime,
    /// Discovery's answers, by path.
    discovered: RefCell<HashMap<String, Option<Value>>>,
}

/// Which objects of a collection to list.
#[derive(Clone, Copy, Default)]
pub(crate) struct Selection<'a> {
    /// `None` for all.
    pub namespace: Option<&'a str>,
    pub labels: Option<&'a str>,
    /// Keeps the data of Secrets on the server.
    pub is_metadata_only: bool,
}

#[derive(Deserialize)]
struct Page<'a> {
    #[serde(default)]
    metadata: Value,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
    kind: String,
}

impl Cluster {
    /// The namespace of the kubeconfig's context.
    pub fn default_namespace(&self) -> &str {
        self.client.default_namespace()
    }

    /// Hands over each object, and holds one page at a time.
    pub(crate) fn list(
        &self,
        collection: &Collection,
        selection: Selection<'_>,
        visit: &mut dyn FnMut(Value),
    ) -> Result<(), ClusterError> {
        let requests = kube::core::Request::new(collection.path(selection.namespace));
        let mut parameters = ListParams::default().limit(PAGE_ITEMS);
        parameters.label_selector = selection.labels.map(str::to_owned);
        loop {
            let request = match selection.is_metadata_only {
                true => requests.list_metadata(&parameters),
                false => requests.list(&parameters),
            };
            let request = request.map_err(kube::Error::BuildRequest)?;
            let text = self.runtime.block_on(self.client.request_text(request))?;
            let page: Page<'_> = parse(&text)?;
            if !page.kind.ends_with("List") {
                return Err(ClusterError::garbled());
            }
            for item in page.items.unwrap_or_default() {
                visit(collection.stored(parse(item.get())?)?);
            }
            match page.metadata["continue"].as_str() {
                None | Some("") => return Ok(()),
                Some(token) => parameters.continue_token = Some(token.to_owned()),
            }
        }
    }

    /// `None` if there is no such object.
    pub(crate) fn get(
        &self,
        collection: &Collection,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Value>, ClusterError> {
        self.runtime
            .block_on(self.object(collection, namespace, name))
    }

    /// [`Self::get`] for many, several at a time. The answers keep their order.
    pub(crate) fn get_all(
        &self,
        wanted: &[(Collection, &str, &str)],
    ) -> Vec<Result<Option<Value>, ClusterError>> {
        let answers = stream::iter(wanted)
            .map(|(collection, namespace, name)| self.object(collection, namespace, name))
            .buffered(PARALLEL_REQUESTS);
        self.runtime.block_on(answers.collect())
    }

    async fn object(
        &self,
        collection: &Collection,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Value>, ClusterError> {
        // No object has such a name, and as a part of a path it would lead elsewhere.
        let is_impossible = |name: &str| matches!(name, "." | "..") || name.contains('/');
        if name.is_empty() || is_impossible(name) || is_impossible(namespace) {
            return Ok(None);
        }
        let path = format!("{}/{}", collection.path(Some(namespace)), escaped(name));
        let object = self.fetch(&path).await?;
        object.map(|object| collection.stored(object)).transpose()
    }

    /// Only a 404 gives `None`.
    async fn fetch(&self, path: &str) -> Result<Option<Value>, ClusterError> {
        let request = http::Request::get(path).body(Vec::new());
        let request = request.map_err(kube::Error::HttpError)?;
        match self.client.request_text(request).await {
            Ok(text) => parse(&text).map(Some),
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

fn escaped(segment: &str) -> String {
    utf8_percent_encode(segment, ESCAPED_IN_PATHS).to_string()
}

/// serde's own message could quote a Secret.
fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ClusterError> {
    serde_json::from_str(text).map_err(|_| ClusterError::garbled())
}
