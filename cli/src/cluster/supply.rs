//! Gives an estimate the objects that it asks for.

use std::cell::RefCell;
use std::rc::Rc;

use super::error::ClusterError;
use super::objects::{Objects, Read, Selection};
use crate::estimate::fleet::{Gap, Supply};
use crate::estimate::object::{Kind, Object};
use crate::estimate::pods::{POD, Pods};

/// The API groups whose objects are beside the workloads.
const WORKLOAD_GROUPS: [&str; 3] = ["", "apps", "policy"];

pub(crate) struct Reader<'a> {
    pub pools: &'a dyn Objects,
    /// Where Nodes and pods are.
    workloads: &'a dyn Objects,
    /// Whether all namespaces are of interest, and may be read.
    pub reads_all_namespaces: bool,
    /// Without pods, an estimate has no blockers, and is cheap.
    pub reads_pods: bool,
    /// A failure that no estimate should outlive, such as an expired login.
    fatal: RefCell<Option<ClusterError>>,
}

impl<'a> Reader<'a> {
    pub fn new(pools: &'a dyn Objects, workloads: Option<&'a dyn Objects>) -> Self {
        Self {
            pools,
            workloads: workloads.unwrap_or(pools),
            reads_all_namespaces: pools.is_dump(),
            reads_pods: true,
            fatal: RefCell::default(),
        }
    }

    /// Fails if what was estimated from this reader must not be shown.
    pub fn finish(&self) -> Read<()> {
        self.fatal.take().map_or(Ok(()), Err)
    }

    fn read<T>(
        &self,
        kind: &Kind,
        read: impl FnOnce(&dyn Objects) -> Read<Option<T>>,
    ) -> Result<T, Gap> {
        if let Some(error) = &*self.fatal.borrow() {
            return Err(Gap::new(kind.resource(), error.to_string()));
        }
        let objects = match WORKLOAD_GROUPS.contains(&kind.group) {
            true => self.workloads,
            false => self.pools,
        };
        match read(objects) {
            Ok(Some(found)) => Ok(found),
            Ok(None) if objects.is_dump() => Err(Gap::absent(kind.resource(), "the dump has none")),
            Ok(None) => Err(Gap::absent(
                kind.resource(),
                "the cluster does not serve them",
            )),
            Err(error) => {
                let gap = Gap::new(kind.resource(), error.to_string());
                self.fatal.replace((!error.is_local()).then_some(error));
                Err(gap)
            }
        }
    }
}

impl Supply for Reader<'_> {
    fn list(&self, kind: &'static Kind, namespace: Option<&str>) -> Result<Vec<Object>, Gap> {
        let selection = Selection::of(kind.group, kind.name, kind.versions).within(namespace);
        self.read(kind, |objects| {
            let mut found = Vec::new();
            let is_there = objects.list(selection, &mut |it| {
                found.push(Object::new(it, kind.fields))
            })?;
            Ok(is_there.then_some(found))
        })
    }

    fn pods(&self) -> Result<Rc<Pods>, Gap> {
        match self.reads_pods {
            true => self.read(&POD, |objects| objects.pods()),
            false => Err(Gap::absent(POD.resource(), "they were not asked for")),
        }
    }

    fn prefers_whole_lists(&self) -> bool {
        self.reads_all_namespaces
    }
}
