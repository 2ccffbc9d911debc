//! Files, and the Kubernetes objects in them.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::manifest::recognise;
use crate::report::{Cause, Unchecked};
use crate::yaml::{self, AliasReserve, Data, Node, Stream};

/// Input that cannot be used, and where.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct InputError {
    /// The file's name as it was given.
    pub file: String,
    /// Counted from 1; absent when the whole file is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for InputError {}

/// A file that was read.
#[derive(Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) stream: Stream,
}

impl Source {
    /// Reads `bytes`; `name` is what messages call them.
    ///
    /// # Errors
    /// Those of [`yaml::read`].
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, InputError> {
        Self::read_within(name, bytes, &AliasReserve::default())
    }

    /// As [`Self::read`], for one of many files that share a limit on what aliases expand to.
    ///
    /// # Errors
    /// Those of [`yaml::read`].
    pub fn read_within(
        name: &str,
        bytes: &[u8],
        reserve: &AliasReserve,
    ) -> Result<Self, InputError> {
        let name = name.to_owned();
        match yaml::read_within(bytes, reserve) {
            Ok(stream) => Ok(Self { name, stream }),
            Err(error) => Err(InputError {
                file: name,
                line: Some(error.line),
                cause: error.cause,
            }),
        }
    }

    /// For objects that come from no file. Each is a line.
    pub(crate) fn of_objects(name: &str, objects: &[Value]) -> Result<Self, InputError> {
        let lines = String::from_iter(objects.iter().map(|object| format!("{object}\n")));
        Self::read(name, lines.as_bytes())
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it holds nothing but comments and white space.
    pub fn is_empty(&self) -> bool {
        self.stream.roots().next().is_none()
    }

    /// Whether it holds only other data, such as Helm values or a kustomization.
    pub fn is_other_data(&self) -> bool {
        let is_object = |root: &Node| {
            let has = |key| root.get(key).is_some();
            has("metadata") || has("spec") || (has("kind") && (has("items") || has("request")))
        };
        self.stream.roots().next().is_some() && !self.stream.roots().any(is_object)
    }

    /// Whether it holds any object, which an empty List does not.
    pub fn has_objects(&self) -> bool {
        Manifest::all_in(std::slice::from_ref(self)).is_ok_and(|all| !all.is_empty())
    }

    pub(crate) fn error_at(&self, offset: usize, cause: impl Into<String>) -> InputError {
        InputError {
            file: self.name.clone(),
            line: Some(self.stream.line_at(offset)),
            cause: cause.into(),
        }
    }
}

/// One object in a [`Source`].
#[derive(Clone)]
pub(crate) struct Manifest<'a> {
    pub source: &'a Source,
    /// The index of its document in the source.
    pub document: usize,
    /// A JSON pointer from that document's root: not empty inside a List.
    pub pointer: String,
    pub node: &'a Node,
    pub api_version: &'a str,
    pub kind: &'a str,
    pub namespace: Option<&'a str>,
    /// Empty under `generateName`.
    pub name: &'a str,
}

impl<'a> Manifest<'a> {
    /// The objects of all sources in order, with Lists opened.
    pub fn all_in(sources: &'a [Source]) -> Result<Vec<Self>, InputError> {
        let mut found = Vec::new();
        for source in sources {
            for (index, document) in source.stream.documents.iter().enumerate() {
                if let Some(root) = &document.root {
                    Self::new(source, index, root, None)?.open_into(&mut found)?;
                }
            }
        }
        Ok(found)
    }

    fn new(
        source: &'a Source,
        document: usize,
        node: &'a Node,
        list: Option<&Self>,
    ) -> Result<Self, InputError> {
        let error = |path: &str, cause: &str| source.error_at(node.locate(path), cause);
        if !matches!(node.data, Data::Map(_)) {
            return Err(error(
                "",
                "expected a Kubernetes object, with apiVersion and kind",
            ));
        }
        // The API server leaves the type off the items of a list such as SecretList.
        let item_type =
            list.and_then(|list| Some((list.api_version, list.kind.strip_suffix("List")?)));
        let (api_version, kind) = item_type.filter(|(_, kind)| !kind.is_empty()).unzip();
        let required = |key, implied| {
            node.text(key).or(implied).ok_or_else(|| {
                let hint = if node.get("spec").is_none() && recognise::is_scale_set_values(node) {
                    "; these look like a chart's values, which poolwarden diff --chart renders"
                } else {
                    ""
                };
                error(key, &format!("the object has no {key}{hint}"))
            })
        };
        let identity = |key| match node
            .get("metadata")
            .and_then(|metadata| metadata.get(key))
            .map(|value| &value.data)
        {
            None | Some(Data::Scalar(Value::Null)) => Ok(None),
            Some(Data::Scalar(Value::String(text))) => {
                Ok(Some(text.as_str()).filter(|text| !text.is_empty()))
            }
            Some(_) => Err(error(
                &format!("metadata.{key}"),
                &format!("metadata.{key} is not a string; quote it"),
            )),
        };
        Ok(Self {
            source,
            document,
            pointer: String::new(),
            node,
            api_version: required("apiVersion", api_version)?,
            kind: required("kind", kind)?,
            namespace: identity("namespace")?,
            name: identity("name")?.unwrap_or_default(),
        })
    }

    fn open_into(self, found: &mut Vec<Self>) -> Result<(), InputError> {
        match self
            .node
            .get("items")
            .filter(|_| self.kind.ends_with("List"))
        {
            None => found.push(self),
            Some(items) if !items.is_null() && !matches!(items.data, Data::List(_)) => {
                return Err(self
                    .source
                    .error_at(items.span.start, "items is not a list"));
            }
            Some(items) => {
                for (index, item) in items.items().iter().enumerate() {
                    let pointer = format!("{}/items/{index}", self.pointer);
                    Self {
                        pointer,
                        ..Self::new(self.source, self.document, item, Some(&self))?
                    }
                    .open_into(found)?;
                }
            }
        }
        Ok(())
    }

    pub fn group(&self) -> &'a str {
        self.api_version
            .split_once('/')
            .map_or("", |(group, _)| group)
    }

    pub fn version(&self) -> &'a str {
        self.api_version
            .split_once('/')
            .map_or(self.api_version, |(_, version)| version)
    }

    pub fn metadata(&self, key: &str) -> Option<&'a Node> {
        self.node.get("metadata")?.get(key)
    }

    pub fn line(&self) -> usize {
        self.source.stream.line_at(self.node.span.start)
    }

    pub fn error(&self, cause: impl Into<String>) -> InputError {
        self.source.error_at(self.node.span.start, cause)
    }

    /// The API server refuses an object without a name before any policy sees it.
    pub fn check_name(&self) -> Result<(), InputError> {
        let metadata = self.node.get("metadata");
        if self.name.is_empty() && metadata.and_then(|it| it.text("generateName")).is_none() {
            return Err(self.error(format!("the {} has no metadata.name", self.kind)));
        }
        Ok(())
    }

    /// Such as `HelmRelease ci/linux`.
    pub fn title(&self) -> String {
        match self.namespace {
            Some(namespace) => format!("{} {namespace}/{}", self.kind, self.name),
            None => format!("{} {}", self.kind, self.name),
        }
    }

    /// The object as the server takes it: with its type, and in `namespace` unless it names one.
    /// Without a `namespace` it is cluster-scoped, and the server drops the one that it names.
    pub fn sent_to(&self, namespace: Option<&str>) -> Value {
        let mut object = self.node.to_value();
        object["apiVersion"] = self.api_version.into();
        object["kind"] = self.kind.into();
        if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
            match namespace {
                Some(fallback) => metadata.insert(
                    "namespace".into(),
                    self.namespace.unwrap_or(fallback).into(),
                ),
                None => metadata.remove("namespace"),
            };
        }
        object
    }
}

impl Unchecked {
    pub(crate) fn object(cause: Cause, manifest: &Manifest<'_>, reason: impl Into<String>) -> Self {
        Self {
            line: Some(manifest.line()),
            ..Self::new(cause, manifest.title(), &manifest.source.name, reason)
        }
    }
}
