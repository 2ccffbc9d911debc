//! Every released item of the crate `poolwarden_cli`. The compiler does the checking: a struct
//! that callers can build is built here, so a new field fails as it would for them.

use std::borrow::Cow;
use std::ops::Range;

use poolwarden::{Entry, Finding};
use poolwarden_cli::reader::{self, Data, Document, Field, Node, ReadError, Stream};
use poolwarden_cli::{
    Caveat, DEFAULT_USER, InputError, Inputs, Object, Placed, Report, Reviewed, Source, render,
};
use serde_json::Value;

use crate::{is_error, is_serializable, is_shareable, is_word};

type Checked<T> = Result<T, InputError>;

const _: &str = DEFAULT_USER;
const _: fn() -> Inputs = Inputs::default;
const _: fn(&Inputs) -> Checked<Report> = Inputs::check;
const _: fn(&Inputs) -> Checked<(Report, String)> = Inputs::fix;
const _: fn(&Inputs) -> String = Inputs::as_yaml;
const _: fn(&Inputs) -> Checked<Vec<Value>> = Inputs::requests;
const _: fn(&str, &[u8]) -> Checked<Source> = Source::read;
const _: fn(&Source) -> bool = Source::is_other_data;
const _: fn() -> Inputs = || Inputs {
    new: Vec::<Source>::new(),
    old: None::<Vec<Source>>,
    settings: None::<Source>,
    context: None::<Vec<Source>>,
    namespace: None::<String>,
    user: None::<String>,
};
const _: fn(String, Option<usize>, String) -> InputError =
    |file, line, cause| InputError { file, line, cause };

const _: fn() -> Report = Report::default;
const _: fn(&Report) -> Vec<String> = Report::remarks;
const _: fn(&Report) -> String = Report::summary;
const _: fn(&Reviewed) -> bool = Reviewed::is_notable;
const _: fn(&Object) -> String = Object::to_string;
const _: fn(Finding, usize) -> Placed = |finding, line| Placed { finding, line };
const _: fn(usize) -> Report = |unguarded| Report {
    allowed: true,
    objects: Vec::<Reviewed>::new(),
    disappearing: Vec::<Object>::new(),
    unguarded,
    notes: Vec::<String>::new(),
};
const _: fn(usize) -> Object = |line| Object {
    kind: String::new(),
    namespace: None::<String>,
    name: String::new(),
    file: String::new(),
    line,
};
const _: fn(Object) -> Reviewed = |object| Reviewed {
    object,
    operation: String::new(),
    allowed: true,
    findings: Vec::<Placed>::new(),
    forecast: Vec::<Entry>::new(),
    rollout_hash: None::<String>,
    approval_token: None::<String>,
    caveats: Vec::<Caveat>::new(),
};
const _: fn(Caveat) -> &'static str = Caveat::message;
const _: fn(Caveat) = |caveat| match caveat {
    Caveat::Defaults
    | Caveat::Kept
    | Caveat::CloudProfile
    | Caveat::UnknownAuthor
    | Caveat::TokenFromManifest
    | Caveat::TokenNamespace
    | Caveat::OtherVersion => (),
};

const _: fn(&Report, bool) -> String = render::text;
const _: fn(&Report) -> String = render::markdown;
const _: fn(&str) -> Cow<'_, str> = render::printable;

const _: fn(&[u8]) -> Result<Stream, ReadError> = reader::read;
const _: fn(Stream) -> (String, Vec<Document>) = |it| (it.text, it.documents);
const _: fn(&Stream) -> Option<&Node> = |it| it.roots().next();
const _: fn(&Stream, usize) -> usize = Stream::line_at;
const _: fn(usize, String) -> ReadError = |line, cause| ReadError { line, cause };
const _: fn(Range<usize>, Option<Node>) -> Document = |range, root| Document {
    range,
    root,
    is_json: true,
};
const _: fn(Range<usize>, Data) -> Node = |span, data| Node {
    span,
    is_block: true,
    data,
};
const _: fn(String, usize, Node) -> Field = |key, start, value| Field {
    key,
    start,
    is_merged: true,
    value,
};
const _: fn(Value) -> Data = Data::Scalar;
const _: fn(Vec<Node>) -> Data = Data::List;
const _: fn(Vec<Field>) -> Data = Data::Map;
const _: fn(&Data) = |(Data::Scalar(_) | Data::List(_) | Data::Map(_))| ();
const _: fn(&Node) -> Value = Node::to_value;
const _: fn(&Node) -> &[Field] = Node::fields;
const _: fn(&Node) -> &[Node] = Node::items;
const _: for<'a> fn(&'a Node, &str) -> Option<&'a Node> = Node::get;
const _: for<'a> fn(&'a Node, &str) -> Option<&'a str> = Node::text;
const _: fn(&Node) -> Node = Node::clone;
const _: fn(&Data) -> Data = Data::clone;
const _: fn(&Field) -> Field = Field::clone;

const _: &[fn()] = &[
    is_shareable::<(Inputs, Source, Report, Reviewed, Placed, Object)>,
    is_shareable::<(Stream, Document, Node, Data, Field)>,
    is_word::<Caveat>,
    is_error::<InputError>,
    is_error::<ReadError>,
    is_serializable::<(Report, Reviewed, Placed, Object, Caveat, InputError)>,
];
