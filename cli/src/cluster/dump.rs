//! What `kubectl get -o yaml` or `-o json` printed. A large file is read page by page.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, BufRead, BufReader, Read as _};
use std::rc::Rc;

use poolwarden::registry::kind_covers;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::objects::{Address, Objects, Read, Selection, Stored, packed, unpacked};
use crate::estimate::pods::{POD, Pods};
use crate::manifest::key_of;
use crate::manifest::source::{InputError, Manifest, Source};
use crate::output::Progress;
use crate::yaml;

/// A parsed page takes about twenty times its size.
const PAGE_BYTES: usize = 1 << 20;

/// By namespace and name, so that an object in two dumps counts once.
type ByName = BTreeMap<(String, String), Box<str>>;

/// The objects of one or more dumps.
#[derive(Default)]
pub struct Dump {
    /// By group and kind.
    objects: BTreeMap<(String, String), ByName>,
    pods: Option<Rc<Pods>>,
    namespaces: BTreeSet<String>,
    has_documents: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    api_version: Option<String>,
    kind: Option<String>,
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').unwrap_or_default().0
}

impl Dump {
    /// Whether its files held nothing, not even an empty List.
    pub fn is_blank(&self) -> bool {
        !self.has_documents && self.objects.is_empty() && self.pods.is_none()
    }

    /// Adds the objects of a file that has been parsed.
    ///
    /// # Errors
    /// Something in it is no Kubernetes object.
    pub fn add(&mut self, source: &Source) -> Result<(), InputError> {
        self.has_documents |= !source.is_empty();
        for manifest in Manifest::all_in(std::slice::from_ref(source))? {
            let json = manifest.sent_to(manifest.namespace).to_string();
            let added = self.add_json(&json, (manifest.api_version, manifest.kind));
            added.map_err(|cause| manifest.error(cause))?;
        }
        Ok(())
    }

    /// Adds the objects of a file of any size. `name` is what messages call it.
    ///
    /// # Errors
    /// It cannot be read, is neither YAML nor JSON, or holds something that is no object.
    pub fn read(&mut self, name: &str, input: &mut dyn io::Read) -> Result<(), InputError> {
        let _progress = Progress::start(&format!("Reading {name}"));
        let mut start = Vec::new();
        let first_page = (&mut *input)
            .take(PAGE_BYTES as u64)
            .read_to_end(&mut start);
        if first_page.map_err(|error| unreadable(name, &error))? < PAGE_BYTES {
            return self.add(&Source::read(name, &start)?);
        }
        // Only UTF-8 without a byte order mark is read in pieces. Windows saves the other forms.
        if encoding_rs::Encoding::for_bom(&start).is_some() {
            (input.read_to_end(&mut start)).map_err(|error| unreadable(name, &error))?;
            let text = yaml::decode(&start).map_err(|error| InputError {
                file: name.to_owned(),
                line: Some(error.line),
                cause: error.cause,
            })?;
            return self.read(name, &mut text.as_bytes());
        }
        let is_json = start.trim_ascii_start().starts_with(b"{");
        let input = BufReader::new(start.chain(input));
        match is_json {
            true => self.read_json(name, input),
            false => self.read_yaml(name, input),
        }
    }

    /// Cuts between documents, and between the items of a List as kubectl writes it.
    fn read_yaml(&mut self, name: &str, mut input: impl BufRead) -> Result<(), InputError> {
        let (mut page, mut line) = (Vec::new(), Vec::new());
        // The lines of the current document up to `items:`, with which each of its pages begins.
        let (mut document_start, mut head) = (0, None::<Vec<u8>>);
        let mut lines_before = 0;
        let count_lines = |text: &[u8]| text.iter().filter(|byte| **byte == b'\n').count();
        let mut add = |page: &[u8], lines_before: usize| {
            let added = Source::read(name, page).and_then(|source| self.add(&source));
            added.map_err(|error| InputError {
                line: error.line.map(|line| line + lines_before),
                ..error
            })
        };
        while input
            .read_until(b'\n', &mut line)
            .map_err(|it| unreadable(name, &it))?
            > 0
        {
            let is_separator = str::from_utf8(&line).is_ok_and(yaml::is_separator);
            let continued = head.as_deref().filter(|_| line.starts_with(b"- "));
            if page.len() >= PAGE_BYTES && (is_separator || continued.is_some()) {
                let next = continued.unwrap_or_default().to_vec();
                let lines = count_lines(&page) - count_lines(&next);
                let has_kind = next
                    .split(|byte| *byte == b'\n')
                    .any(|it| it.starts_with(b"kind:"));
                if continued.is_some() && !has_kind {
                    page.extend(b"kind: List\n");
                }
                add(&page, lines_before)?;
                (page, document_start, lines_before) = (next, 0, lines_before + lines);
            }
            if is_separator {
                (document_start, head) = (page.len(), None);
            }
            let opens_items = line.trim_ascii_end() == b"items:";
            page.append(&mut line);
            if opens_items {
                head = Some(page[document_start..].to_vec());
            }
        }
        add(&page, lines_before)
    }

    fn read_json(&mut self, name: &str, input: impl BufRead) -> Result<(), InputError> {
        let mut values = serde_json::Deserializer::from_reader(input);
        while values.end().is_err() {
            let read = de::Deserializer::deserialize_map(&mut values, JsonDocument(self));
            read.map_err(|error| InputError {
                file: name.to_owned(),
                line: Some(error.line()),
                // serde's own message could quote a Secret.
                cause: match error.classify() {
                    serde_json::error::Category::Eof => "the dump ends too early".into(),
                    _ => "this is not the JSON of Kubernetes objects".into(),
                },
            })?;
        }
        Ok(())
    }

    /// `implied` is the type of an object that does not state its own.
    fn add_json(&mut self, json: &str, implied: (&str, &str)) -> Result<(), &'static str> {
        let head: Head = serde_json::from_str(json).map_err(|_| "expected a Kubernetes object")?;
        let api_version = head.api_version.as_deref().unwrap_or(implied.0);
        let kind = head.kind.as_deref().unwrap_or(implied.1);
        if (api_version, kind) == ("v1", POD.name) {
            let pods = Rc::get_mut(self.pods.get_or_insert_default());
            let added = pods.and_then(|pods| pods.add(json));
            return added
                .ok_or("this Pod lacks its name or spec, or has a value of the wrong type");
        }
        let mut object = unpacked(json);
        if kind.is_empty() || !object.is_object() {
            return Err("the object has no kind");
        }
        object["apiVersion"] = api_version.into();
        object["kind"] = kind.into();
        let key = key_of(&object);
        self.namespaces.insert(key.0.clone());
        let of_kind = self
            .objects
            .entry((group_of(api_version).into(), kind.into()));
        of_kind.or_default().insert(key, packed(object));
        Ok(())
    }
}

fn unreadable(name: &str, error: &io::Error) -> InputError {
    InputError {
        file: name.to_owned(),
        line: None,
        cause: format!("cannot be read: {error}"),
    }
}

impl Objects for Dump {
    fn is_dump(&self) -> bool {
        true
    }

    fn default_namespace(&self) -> &str {
        "default"
    }

    fn list(&self, selection: Selection<'_>, visit: &mut dyn FnMut(Value)) -> Read<bool> {
        let mut is_there = false;
        for ((group, kind), objects) in &self.objects {
            if group == selection.group && kind_covers(selection.kind, kind) {
                is_there = true;
                let is_selected =
                    |own: &str| own.is_empty() || selection.namespace.is_none_or(|it| it == own);
                let selected = objects
                    .iter()
                    .filter(|((namespace, _), _)| is_selected(namespace));
                selected.for_each(|(_, json)| visit(unpacked(json)));
            }
        }
        Ok(is_there)
    }

    fn get_all(&self, wanted: &[Address<'_>]) -> Vec<Read<Stored>> {
        let get = |address: &Address<'_>| {
            let kind = (group_of(address.api_version).into(), address.kind.into());
            let Some(objects) = self.objects.get(&kind) else {
                return Stored::NoSuchKind;
            };
            let at = |namespace: &str| objects.get(&(namespace.into(), address.name.into()));
            let found = at(address.namespace).or_else(|| at(""));
            found.map_or(Stored::Absent, |json| Stored::Found(unpacked(json)))
        };
        wanted.iter().map(get).map(Ok).collect()
    }

    fn pods(&self) -> Read<Option<Rc<Pods>>> {
        Ok(self.pods.clone())
    }

    fn has_namespace(&self, name: &str) -> Read<bool> {
        let stored = self.get(Address::core("Namespace", "", name))?;
        let mut pods = self.pods.iter().flat_map(|pods| pods.all());
        Ok(self.namespaces.contains(name)
            || stored.found().is_some()
            || pods.any(|pod| *pod.namespace == *name))
    }
}

/// One JSON value of a dump: an object, or a List whose items are taken one at a time.
struct JsonDocument<'d>(&'d mut Dump);

impl<'de> Visitor<'de> for JsonDocument<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Kubernetes object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (mut object, mut is_list) = (Map::new(), false);
        while let Some(key) = map.next_key::<String>()? {
            if key == "items" {
                let text = |key| object.get(key).and_then(Value::as_str).unwrap_or_default();
                let implied = (text("apiVersion"), text("kind").trim_end_matches("List"));
                map.next_value_seed(JsonItems(&mut *self.0, implied))?;
                is_list = true;
            } else {
                object.insert(key, map.next_value()?);
            }
        }
        match is_list {
            true => Ok(()),
            false => (self
                .0
                .add_json(&Value::Object(object).to_string(), ("", "")))
            .map_err(de::Error::custom),
        }
    }
}

struct JsonItems<'d>(&'d mut Dump, (&'d str, &'d str));

impl<'de> DeserializeSeed<'de> for JsonItems<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, items: D) -> Result<(), D::Error> {
        items.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for JsonItems<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<Box<RawValue>>()? {
            (self.0.add_json(item.get(), self.1)).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}
