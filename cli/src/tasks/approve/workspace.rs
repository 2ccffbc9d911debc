//! The files that tokens go into. Each try starts from what they held at first.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::edit;
use super::spot::{self, Spot};
use crate::manifest::source::{Manifest, Source};

pub(super) struct Workspace {
    root: PathBuf,
    files: HashMap<String, Result<File, String>>,
}

struct File {
    bytes: Vec<u8>,
    source: Source,
    objects: Vec<Listed>,
    is_changed: bool,
}

/// Where an object is in its file.
struct Listed {
    line: usize,
    kind: String,
    name: String,
    document: usize,
    /// Not empty inside a List.
    path: Vec<String>,
}

/// An object or other data, as it was written at first.
pub(super) struct Document {
    pub file: String,
    pub value: Value,
    index: usize,
    path: Vec<String>,
}

impl Document {
    pub fn spot(&self, path: &[String]) -> Spot {
        Spot {
            file: self.file.clone(),
            document: self.index,
            holder: spot::Holder::Document,
            path: [&self.path, path].concat(),
        }
    }
}

impl Workspace {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            files: HashMap::new(),
        }
    }

    fn file(&mut self, name: &str) -> Result<&File, String> {
        let path = self.root.join(name);
        let file = self
            .files
            .entry(name.into())
            .or_insert_with(|| File::read(name, &path));
        file.as_ref().map_err(String::clone)
    }

    /// The object that begins at a line, or else the file's first document. A line of JSON can
    /// hold many objects, and then `name` chooses.
    pub fn document(&mut self, file: &str, line: usize, name: &str) -> Result<Document, String> {
        let file = self.file(file)?;
        let from = file.objects.partition_point(|it| it.line < line);
        let mut on_line = file.objects[from..].iter().take_while(|it| it.line == line);
        Ok(
            match on_line
                .clone()
                .find(|it| it.name == name)
                .or(on_line.next())
            {
                Some(object) => file.at(object.document, &object.path),
                None => {
                    let mut documents = file.source.stream.documents.iter();
                    file.at(documents.position(|it| it.root.is_some()).unwrap_or(0), &[])
                }
            },
        )
    }

    pub fn object(&mut self, file: &str, kind: &str, name: &str) -> Option<Document> {
        let file = self.file(file).ok()?;
        let object = file
            .objects
            .iter()
            .find(|it| it.kind == kind && it.name == name)?;
        Some(file.at(object.document, &object.path))
    }

    /// Gives the places that cannot be written, each with its reason.
    pub fn write(
        &mut self,
        tokens: BTreeMap<Spot, Vec<String>>,
        in_use: &HashSet<Spot>,
    ) -> Result<HashMap<Spot, String>, Box<dyn Error>> {
        self.restore()?;
        let mut refusals = HashMap::new();
        let tokens = Vec::from_iter(tokens);
        for of_file in tokens.chunk_by(|one, next| one.0.file == next.0.file) {
            let name = &of_file[0].0.file;
            let Some(Ok(file)) = self.files.get_mut(name) else {
                continue;
            };
            let mut refuse = |spots: &[(Spot, _)], why: &str| {
                refusals.extend(
                    spots
                        .iter()
                        .map(|(spot, _)| (spot.clone(), format!("{name}: {why}"))),
                );
            };
            let stream = &file.source.stream;
            let (mut text, mut copied_to) = (String::new(), 0);
            for of_document in of_file.chunk_by(|one, next| one.0.document == next.0.document) {
                let range = stream
                    .documents
                    .get(of_document[0].0.document)
                    .map_or(0..0, |it| it.range.clone());
                match edit::with_tokens(&stream.text[range.clone()], of_document, in_use) {
                    Ok(edited) => {
                        text.extend([&stream.text[copied_to..range.start], &edited]);
                        copied_to = range.end;
                    }
                    Err(why) => refuse(of_document, why),
                }
            }
            text += &stream.text[copied_to..];
            if text != stream.text {
                match fs::write(self.root.join(name), file.encode(&text)) {
                    Ok(()) => file.is_changed = true,
                    Err(error) => refuse(of_file, &format!("cannot be written: {error}")),
                }
            }
        }
        Ok(refusals)
    }

    pub fn restore(&mut self) -> Result<(), Box<dyn Error>> {
        for (name, file) in &mut self.files {
            if let Some(file) = file.as_mut().ok().filter(|file| file.is_changed) {
                fs::write(self.root.join(name), &file.bytes)
                    .map_err(|error| format!("{name}: cannot be put back as it was: {error}"))?;
                file.is_changed = false;
            }
        }
        Ok(())
    }
}

impl File {
    fn read(name: &str, path: &Path) -> Result<Self, String> {
        if !path.is_file() {
            return Err(format!("{name} is no file that can be edited"));
        }
        let bytes = fs::read(path).map_err(|error| format!("{name}: cannot be read: {error}"))?;
        let source = Source::read(name, &bytes).map_err(|error| error.to_string())?;
        let listed = |it: &Manifest<'_>| Listed {
            line: it.line(),
            kind: it.kind.into(),
            name: it.name.into(),
            document: it.document,
            path: it.pointer.split('/').skip(1).map(str::to_owned).collect(),
        };
        let manifests = Manifest::all_in(std::slice::from_ref(&source)).unwrap_or_default();
        Ok(Self {
            objects: manifests.iter().map(listed).collect(),
            bytes,
            source,
            is_changed: false,
        })
    }

    fn at(&self, index: usize, path: &[String]) -> Document {
        let root = self
            .source
            .stream
            .documents
            .get(index)
            .and_then(|it| it.root.as_ref());
        let node = path
            .iter()
            .fold(root, |node, key| match key.parse::<usize>() {
                Ok(index) => node?.items().get(index),
                Err(_) => node?.get(key),
            });
        Document {
            file: self.source.name.clone(),
            value: node.map(|node| node.to_value()).unwrap_or_default(),
            index,
            path: path.to_vec(),
        }
    }

    /// A text in the file's own encoding, after its byte order mark.
    fn encode(&self, text: &str) -> Vec<u8> {
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let encoded = encodings.iter().find_map(|encode| {
            let mark = self
                .bytes
                .strip_suffix(&*encode(&self.source.stream.text))?;
            Some([mark, &encode(text)].concat())
        });
        encoded.unwrap_or_else(|| text.into())
    }
}
