//! A cluster whose lists are kept up to date by watches.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Instant;
use std::{future, mem};

use futures_util::stream::{LocalBoxStream, StreamExt};
use kube::api::{Api, ApiResource, DynamicObject};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};
use serde_json::Value;

use super::client::Cluster;
use super::discovery::{Collection, Discovery};
use super::error::ClusterError;
use super::objects::{Address, Objects, Read, Selection, Stored, packed, unpacked};
use crate::estimate::pods::Pods;
use crate::manifest::key_of;

/// The server ends each watch after this long, which is before the client's read would time out.
const WATCH_SECONDS: u32 = 60;

/// The first list of a kind starts a watch, and later lists are answered from memory.
pub(crate) struct Watched<'c> {
    cluster: &'c Cluster,
    /// By the path that is watched, and its label selector.
    watches: RefCell<BTreeMap<(String, Option<String>), Watch>>,
}

type ByName = BTreeMap<(String, String), Box<str>>;

struct Watch {
    collection: Collection,
    events: LocalBoxStream<'static, Result<Event<DynamicObject>, watcher::Error>>,
    /// `None` until the first list has ended.
    objects: Option<ByName>,
    /// A list that is under way. It takes the place of the objects when it ends.
    listed: ByName,
}

impl Watch {
    fn new(cluster: &Cluster, collection: Collection, selection: Selection<'_>) -> Self {
        let api_version = &collection.api_version;
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        let resource = ApiResource {
            group: group.into(),
            version: version.into(),
            api_version: api_version.clone(),
            kind: collection.kind.clone(),
            plural: collection.plural.clone(),
        };
        let api = match selection.namespace.filter(|_| collection.is_namespaced) {
            Some(namespace) => Api::namespaced_with(cluster.client(), namespace, &resource),
            None => Api::all_with(cluster.client(), &resource),
        };
        let mut config = watcher::Config::default().timeout(WATCH_SECONDS);
        config.label_selector = selection.labels.map(str::to_owned);
        Self {
            collection,
            events: watcher::watcher(api, config)
                .default_backoff()
                .boxed_local(),
            objects: None,
            listed: ByName::new(),
        }
    }

    /// Takes one event in. After a failure, the watcher resumes or lists again by itself.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<Read<()>> {
        let Poll::Ready(Some(event)) = self.events.poll_next_unpin(context) else {
            return Poll::Pending;
        };
        let stored = |object| {
            self.collection
                .stored(serde_json::to_value(object).unwrap_or_default())
        };
        let entry = |object| stored(object).map(|it| (key_of(&it), packed(it)));
        match event.map_err(failure)? {
            Event::Init => self.listed.clear(),
            Event::InitApply(object) => self.listed.extend([entry(object)?]),
            Event::InitDone => self.objects = Some(mem::take(&mut self.listed)),
            Event::Apply(object) => self
                .objects
                .get_or_insert_default()
                .extend([entry(object)?]),
            Event::Delete(object) => {
                _ = self
                    .objects
                    .get_or_insert_default()
                    .remove(&entry(object)?.0)
            }
        }
        Poll::Ready(Ok(()))
    }
}

fn failure(error: watcher::Error) -> ClusterError {
    match error {
        watcher::Error::InitialListFailed(error)
        | watcher::Error::WatchStartFailed(error)
        | watcher::Error::WatchFailed(error) => error.into(),
        watcher::Error::WatchError(status) => kube::Error::Api(status).into(),
        watcher::Error::NoResourceVersion => ClusterError::garbled(),
    }
}

impl<'c> Watched<'c> {
    pub fn new(cluster: &'c Cluster) -> Self {
        Self {
            cluster,
            watches: RefCell::default(),
        }
    }

    /// Takes events in until the deadline, and tells whether there were any.
    ///
    /// # Errors
    /// A watch failed. The next call goes on where this one stopped.
    pub fn follow(&self, deadline: Instant) -> Read<bool> {
        let mut watches = self.watches.borrow_mut();
        let mut has_changed = false;
        let events = future::poll_fn(|context| {
            for watch in watches.values_mut() {
                while watch.poll(context)?.is_ready() {
                    has_changed = true;
                }
            }
            Poll::<Read<()>>::Pending
        });
        let until_deadline = async { tokio::time::timeout_at(deadline.into(), events).await };
        match self.cluster.runtime.block_on(until_deadline) {
            Ok(Err(error @ ClusterError::Login(_))) => {
                // The watches hold the old login. The next lists start new ones.
                watches.clear();
                self.cluster.renew_login()?.then_some(true).ok_or(error)
            }
            Ok(Err(error)) => Err(error),
            _ => Ok(has_changed),
        }
    }

    /// Makes the next lists ask the cluster again.
    pub fn start_over(&self) {
        self.watches.borrow_mut().clear();
        self.cluster.forget_failures();
    }

    fn start(&self, collection: Collection, selection: Selection<'_>) -> Read<Watch> {
        let mut watch = Watch::new(self.cluster, collection, selection);
        while watch.objects.is_none() {
            (self.cluster.runtime).block_on(future::poll_fn(|context| watch.poll(context)))?;
        }
        Ok(watch)
    }
}

impl Objects for Watched<'_> {
    fn default_namespace(&self) -> &str {
        self.cluster.default_namespace()
    }

    fn list(&self, selection: Selection<'_>, visit: &mut dyn FnMut(Value)) -> Read<bool> {
        let collections = self.cluster.collections(selection)?;
        let is_there = !collections.is_empty();
        for collection in collections {
            let key = (
                collection.path(selection.namespace),
                selection.labels.map(str::to_owned),
            );
            if !self.watches.borrow().contains_key(&key) {
                let watch = self.start(collection, selection)?;
                self.watches.borrow_mut().insert(key.clone(), watch);
            }
            // A visit may list another kind, so nothing stays borrowed during it.
            let objects = self.watches.borrow()[&key].objects.clone();
            (objects.iter().flatten()).for_each(|(_, json)| visit(unpacked(json)));
        }
        Ok(is_there)
    }

    fn get_all(&self, wanted: &[Address<'_>]) -> Vec<Read<Stored>> {
        self.cluster.get_all(wanted)
    }

    fn pods(&self) -> Read<Option<Rc<Pods>>> {
        self.cluster.pods()
    }
}
