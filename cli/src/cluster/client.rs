//! Requests to one API server.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use kube::api::ListParams;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::discovery::{Collection, Discovery, escaped};
use super::error::ClusterError;
use super::exec;
use super::objects::{Address, Objects, Read, Selection, Stored};
use crate::estimate::pods::{POD, Pods};
use crate::output::Progress;

/// kubectl's own page size.
const PAGE_ITEMS: u32 = 500;
const PARALLEL_REQUESTS: usize = 16;
/// The pauses before each new try of a request that a busy server has turned away.
const PAUSES_WHEN_THROTTLED: [u64; 5] = [250, 500, 1_000, 2_000, 4_000];
/// An API that is down answers 503 for as long as it is down, so it gets one more try.
const PAUSES_WHEN_UNAVAILABLE: [u64; 1] = [250];
/// Discovery is answered from memory, unless it waits for an aggregated API that hangs.
const DISCOVERY_TIMEOUT: Duration = Duration::from_secs(15);

/// A connection to one API server.
pub struct Cluster {
    config: kube::Config,
    client: RefCell<kube::Client>,
    pub(super) runtime: tokio::runtime::Runtime,
    /// Discovery's answers, by path. A failure is kept too, so that no kind waits for it again.
    discovered: RefCell<HashMap<String, Read<Option<Value>>>>,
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
    /// Logs in, and makes sure that an API server answers.
    pub(super) fn new(config: kube::Config, runtime: tokio::runtime::Runtime) -> Read<Self> {
        let client = runtime.block_on(async { exec::client(&config) })?;
        let cluster = Self {
            config,
            client: RefCell::new(client),
            runtime,
            discovered: RefCell::default(),
        };
        // Any other web server's 404 would read as "not served".
        let secrets = cluster.collection("v1", "Secret");
        match secrets.and_then(|found| found.ok_or_else(ClusterError::garbled)) {
            Ok(_) => Ok(cluster),
            Err(error) if error.is_local() => Err(ClusterError::Unreachable(error.to_string())),
            Err(error) => Err(error),
        }
    }

    pub(super) fn client(&self) -> kube::Client {
        self.client.borrow().clone()
    }

    /// Runs the kubeconfig's login command again. It is false if there is none.
    pub(super) fn renew_login(&self) -> Read<bool> {
        let can_renew = self.config.auth_info.exec.is_some();
        if can_renew {
            let _inside = self.runtime.enter();
            self.client.replace(exec::client(&self.config)?);
        }
        Ok(can_renew)
    }

    /// Lets discovery try again where it has failed.
    pub(super) fn forget_failures(&self) {
        (self.discovered.borrow_mut()).retain(|_, answer| answer.is_ok());
    }

    /// Hands over the JSON of each object, and holds one page at a time.
    fn pages(
        &self,
        collection: &Collection,
        selection: Selection<'_>,
        visit: &mut dyn FnMut(&str) -> Read<()>,
    ) -> Read<()> {
        let progress = Progress::start(&format!("Reading {}", collection.plural));
        let requests = kube::core::Request::new(collection.path(selection.namespace));
        let mut parameters = ListParams::default().limit(PAGE_ITEMS);
        parameters.label_selector = selection.labels.map(str::to_owned);
        let mut count = 0;
        loop {
            let request = match selection.is_metadata_only {
                true => requests.list_metadata(&parameters),
                false => requests.list(&parameters),
            };
            let request = request.map_err(kube::Error::BuildRequest)?;
            let text = self.runtime.block_on(self.send(request))?;
            let page: Page<'_> = parse(&text)?;
            if !page.kind.ends_with("List") {
                return Err(ClusterError::garbled());
            }
            for item in page.items.unwrap_or_default() {
                visit(item.get())?;
                count += 1;
            }
            progress.update(&format!("Reading {}: {count} so far", collection.plural));
            match page.metadata["continue"].as_str() {
                None | Some("") => return Ok(()),
                Some(token) => parameters.continue_token = Some(token.to_owned()),
            }
        }
    }

    async fn object(&self, collection: Option<Collection>, address: Address<'_>) -> Read<Stored> {
        let Some(collection) = collection else {
            return Ok(Stored::NoSuchKind);
        };
        // No object has such a name, and as a part of a path it would lead elsewhere.
        let is_impossible = |name: &str| matches!(name, "." | "..") || name.contains('/');
        let Address {
            namespace, name, ..
        } = address;
        if name.is_empty() || is_impossible(name) || is_impossible(namespace) {
            return Ok(Stored::Absent);
        }
        let path = format!("{}/{}", collection.path(Some(namespace)), escaped(name));
        match self.fetch(&path).await? {
            Some(object) => collection.stored(object).map(Stored::Found),
            None => Ok(Stored::Absent),
        }
    }

    /// Only a 404 gives `None`.
    async fn fetch(&self, path: &str) -> Read<Option<Value>> {
        let request = http::Request::get(path).body(Vec::new());
        match self.send(request.map_err(kube::Error::HttpError)?).await {
            Ok(text) => parse(&text).map(Some),
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Tries again for a few seconds at most, and once with a renewed login.
    async fn send(&self, request: http::Request<Vec<u8>>) -> Result<String, kube::Error> {
        let mut tries = 0;
        loop {
            let answer = self.client().request_text(request.clone()).await;
            let pauses: &[u64] = match &answer {
                Err(kube::Error::Api(status)) => match status.code {
                    401 if tries == 0 && self.renew_login().unwrap_or(false) => &[0],
                    429 => &PAUSES_WHEN_THROTTLED,
                    503 => &PAUSES_WHEN_UNAVAILABLE,
                    _ => &[],
                },
                _ => &[],
            };
            let Some(&pause) = pauses.get(tries) else {
                return answer;
            };
            tokio::time::sleep(Duration::from_millis(pause)).await;
            tries += 1;
        }
    }
}

impl Discovery for Cluster {
    fn discover(&self, path: String) -> Read<Option<Value>> {
        let mut discovered = self.discovered.borrow_mut();
        let answer = discovered.entry(path).or_insert_with_key(|path| {
            let _progress = Progress::start(&format!("Asking the cluster for {path}"));
            let answer = async { tokio::time::timeout(DISCOVERY_TIMEOUT, self.fetch(path)).await };
            self.runtime.block_on(answer).unwrap_or_else(|_| {
                let seconds = DISCOVERY_TIMEOUT.as_secs();
                let cause = format!("the cluster gave no answer on {path} within {seconds} s");
                Err(ClusterError::Failed(cause))
            })
        });
        answer.clone()
    }
}

impl Objects for Cluster {
    fn default_namespace(&self) -> &str {
        &self.config.default_namespace
    }

    /// This is the one request that is no GET. It stores nothing, as `kubectl auth whoami` does.
    fn identity(&self) -> Option<(String, Vec<String>)> {
        let review = json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"});
        let request = http::Request::post("/apis/authentication.k8s.io/v1/selfsubjectreviews")
            .header(http::header::CONTENT_TYPE, "application/json")
            .body(review.to_string().into_bytes());
        let text = self.runtime.block_on(self.send(request.ok()?)).ok()?;
        let user = &parse::<Value>(&text).ok()?["status"]["userInfo"];
        let groups = Vec::deserialize(&user["groups"]).unwrap_or_default();
        Some((user["username"].as_str()?.to_owned(), groups))
    }

    fn list(&self, selection: Selection<'_>, visit: &mut dyn FnMut(Value)) -> Read<bool> {
        let collections = self.collections(selection)?;
        for collection in &collections {
            self.pages(collection, selection, &mut |json| {
                collection.stored(parse(json)?).map(&mut *visit)
            })?;
        }
        Ok(!collections.is_empty())
    }

    fn get_all(&self, wanted: &[Address<'_>]) -> Vec<Read<Stored>> {
        let collection = |it: &Address<'_>| self.collection(it.api_version, it.kind);
        let collections = Vec::from_iter(wanted.iter().map(collection));
        let _progress = Progress::start("Reading the stored objects");
        let answers = stream::iter(collections.into_iter().zip(wanted))
            .map(async |(collection, address)| self.object(collection?, *address).await)
            .buffered(PARALLEL_REQUESTS);
        self.runtime.block_on(answers.collect())
    }

    fn pods(&self) -> Read<Option<Rc<Pods>>> {
        let Some(collection) = self.collection("v1", POD.name)? else {
            return Ok(None);
        };
        let mut pods = Pods::default();
        self.pages(&collection, Selection::default(), &mut |json| {
            pods.add(json).ok_or_else(ClusterError::garbled)
        })?;
        Ok(Some(pods.into()))
    }
}

/// serde's own message could quote a Secret.
fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Read<T> {
    serde_json::from_str(text).map_err(|_| ClusterError::garbled())
}
