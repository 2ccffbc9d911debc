//! The files that tokens can go into. Each draft starts from what the file held at first.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::edit::{self, Tokens};
use super::target::{self, Holder, Target};
use super::{save, splice};
use crate::interrupt::Deferral;
use crate::manifest::source::{Manifest, Source};

/// Edited copies of files, by their absolute paths with links resolved.
pub type Drafts = BTreeMap<PathBuf, Vec<u8>>;

pub(super) struct Workspace {
    repository: Option<PathBuf>,
    /// Links can give a file several names.
    paths: HashMap<String, Result<PathBuf, String>>,
    files: HashMap<PathBuf, File>,
}

struct File {
    bytes: Vec<u8>,
    source: Source,
    /// The first document, which need not be an object.
    first: Rc<Part>,
    /// Each with its line and name, in the order of those.
    objects: Vec<(usize, String, Rc<Part>)>,
    by_kind_and_name: HashMap<(String, String), Rc<Part>>,
}

/// A document, or an item of a List.
struct Part {
    value: Value,
    target: Target,
}

/// An object or other data, as it was written at first.
pub(super) struct Document {
    /// The name by which it was asked for.
    pub file: String,
    part: Rc<Part>,
}

impl Document {
    pub fn value(&self) -> &Value {
        &self.part.value
    }

    pub fn target(&self, path: &[String]) -> Target {
        let mut target = self.part.target.clone();
        target.path.extend_from_slice(path);
        target
    }
}

impl Workspace {
    pub fn new(repository: Option<&Path>) -> Self {
        Self {
            repository: repository.map(Path::to_owned),
            paths: HashMap::new(),
            files: HashMap::new(),
        }
    }

    /// What messages call a file that was read.
    pub fn name(&self, file: &Path) -> &str {
        &self.files[file].source.name
    }

    /// The object that begins at a line, or else the file's first document. A line of JSON can
    /// hold many objects, and then `name` chooses.
    pub fn document(&mut self, file: &str, line: usize, name: &str) -> Result<Document, String> {
        let File { objects, first, .. } = self.file(file)?;
        let from = |name: &str| {
            let index = objects.partition_point(|it| (it.0, &*it.1) < (line, name));
            objects.get(index).filter(|it| it.0 == line)
        };
        let object = from(name).filter(|it| it.1 == name).or_else(|| from(""));
        Ok(Document {
            file: file.into(),
            part: object.map_or(first, |it| &it.2).clone(),
        })
    }

    pub fn object(&mut self, file: &str, kind: &str, name: &str) -> Option<Document> {
        let objects = &self.file(file).ok()?.by_kind_and_name;
        Some(Document {
            file: file.into(),
            part: objects.get(&(kind.into(), name.into()))?.clone(),
        })
    }

    /// Also gives the places that cannot be edited, each with its reason.
    pub fn draft(&self, tokens: BTreeMap<Target, Tokens>) -> (Drafts, HashMap<Target, String>) {
        let (mut drafts, mut refusals) = (Drafts::new(), HashMap::new());
        let tokens = Vec::from_iter(tokens);
        for of_file in tokens.chunk_by(|one, next| one.0.file == next.0.file) {
            let path = &of_file[0].0.file;
            let file = &self.files[path];
            let mut refuse = |entries: &[(Target, Tokens)], why: &str| {
                let why = format!("{}: {why}", file.source.name);
                refusals.extend(entries.iter().map(|it| (it.0.clone(), why.clone())));
            };
            let (stream, mut edits) = (&file.source.stream, Vec::new());
            for entries in of_file.chunk_by(|one, next| one.0.document == next.0.document) {
                let document = stream.documents.get(entries[0].0.document);
                let range = document.map_or(0..0, |it| it.range.clone());
                match edit::with_tokens(&stream.text[range.clone()], entries) {
                    Ok(edited) => edits.push((range, edited)),
                    Err(why) => refuse(entries, why),
                }
            }
            match splice::applied(&stream.text, edits).and_then(|text| file.encode(&text)) {
                Some(bytes) if bytes == file.bytes => {}
                Some(bytes) => drop(drafts.insert(path.clone(), bytes)),
                None => refuse(of_file, "its encoding cannot be kept; save it as UTF-8"),
            }
        }
        (drafts, refusals)
    }

    /// Gives the files that stay as they were, each with the reason.
    pub fn save(&self, drafts: &Drafts) -> HashMap<PathBuf, String> {
        let _no_interrupt = Deferral::begin();
        let failures = drafts.iter().filter_map(|(path, bytes)| {
            let why = save::replace(path, &self.files[path].bytes, bytes).err()?;
            Some((path.clone(), why))
        });
        failures.collect()
    }

    fn file(&mut self, name: &str) -> Result<&File, String> {
        if !self.paths.contains_key(name) {
            let path = self.open(name);
            self.paths.insert(name.into(), path);
        }
        let path = self.paths[name].as_ref().map_err(String::clone)?;
        Ok(&self.files[path])
    }

    fn open(&mut self, name: &str) -> Result<PathBuf, String> {
        let root = self.repository.as_deref();
        let path = root.map_or_else(|| name.into(), |root| root.join(name));
        let path = path.canonicalize().ok().filter(|path| path.is_file());
        let path = path.ok_or_else(|| format!("{name} is no file that can be edited"))?;
        if root.is_some_and(|root| !path.starts_with(root)) {
            return Err(format!(
                "{name} is behind a link that leaves the repository"
            ));
        }
        if !self.files.contains_key(&path) {
            self.files.insert(path.clone(), File::read(name, &path)?);
        }
        Ok(path)
    }
}

impl File {
    fn read(name: &str, path: &Path) -> Result<Self, String> {
        let bytes = fs::read(path).map_err(|error| format!("{name}: cannot be read: {error}"))?;
        let source = Source::read(name, &bytes).map_err(|error| error.to_string())?;
        let documents = &source.stream.documents;
        let part = |document: usize, keys: Vec<String>| {
            let root = documents.get(document).and_then(|it| it.root.as_ref());
            let node = root.and_then(|root| target::node_at(root, &keys));
            Rc::new(Part {
                value: node.map(|node| node.to_value()).unwrap_or_default(),
                target: Target {
                    file: path.into(),
                    document,
                    holder: Holder::Document,
                    path: keys,
                },
            })
        };
        let (mut objects, mut by_kind_and_name) = (Vec::new(), HashMap::new());
        for object in Manifest::all_in(std::slice::from_ref(&source)).unwrap_or_default() {
            let keys = object.pointer.split('/').skip(1).map(str::to_owned);
            let part = part(object.document, keys.collect());
            let identity = (object.kind.into(), object.name.into());
            by_kind_and_name.entry(identity).or_insert(part.clone());
            objects.push((object.line(), object.name.to_owned(), part));
        }
        objects.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
        let first = documents.iter().position(|it| it.root.is_some());
        Ok(Self {
            first: part(first.unwrap_or(0), Vec::new()),
            objects,
            by_kind_and_name,
            bytes,
            source,
        })
    }

    /// A text in the file's own encoding, after its byte order mark.
    fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let (encoding, mark) =
            encoding_rs::Encoding::for_bom(&self.bytes).unwrap_or((encoding_rs::UTF_8, 0));
        // encoding_rs reads UTF-16, but does not write it.
        let encode = |text: &str| -> Vec<u8> {
            let units = text.encode_utf16();
            match encoding.name() {
                "UTF-16LE" => units.flat_map(u16::to_le_bytes).collect(),
                "UTF-16BE" => units.flat_map(u16::to_be_bytes).collect(),
                _ => text.into(),
            }
        };
        let (mark, content) = self.bytes.split_at(mark);
        (encode(&self.source.stream.text) == content).then(|| [mark, &encode(text)].concat())
    }
}
