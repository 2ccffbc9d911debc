//! An AdmissionRequest.

use std::fmt;

use super::object::Object;
use crate::base::held::Held;
use crate::base::text::is_object_name;
use crate::json::shape::{Field, Shape, field};
use crate::json::{self, Json, Plan};

static KIND: [Field; 2] = [field("group", Shape::Text), field("kind", Shape::Text)];
static SHAPE: Shape = Shape::Fields(Held::Static(&[
    field("kind", Shape::Fields(Held::Static(&KIND))),
    field("operation", Shape::Text),
    field("subResource", Shape::Text),
]));

/// The identity of a kind. Neither a bare kind nor a plural is one: two systems have a NodePool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct GroupKind<'a> {
    pub group: &'a str,
    pub kind: &'a str,
}

/// Whether a described kind stands for this one: `*Config` does for every kind with that ending.
///
/// ```
/// assert!(poolwarden::registry::kind_covers("*Config", "Amazonec2Config"));
/// assert!(!poolwarden::registry::kind_covers("Config", "Amazonec2Config"));
/// ```
pub fn kind_covers(described: &str, kind: &str) -> bool {
    let Some(ending) = described.strip_prefix('*') else {
        return described == kind;
    };
    // The name goes into printed commands.
    kind.ends_with(ending)
        && (1..=63).contains(&kind.len())
        && kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// An AdmissionRequest, borrowed from its JSON text.
#[derive(Clone)]
pub struct Request<'a> {
    json: Json<'a>,
    pub(crate) is_strict: bool,
    pub(crate) route: Route,
}

/// How the requester came to ask for a write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Direct,
    /// Through the object's `scale` subresource.
    Scale,
    /// By deleting another object, which this one needs.
    NeededObject,
}

/// Why a text is no AdmissionRequest. It never quotes the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidRequest(pub(crate) String);

impl<'a> Request<'a> {
    /// Reads a bare AdmissionRequest: the `request` member of an AdmissionReview.
    pub fn parse(text: &'a str) -> Result<Self, InvalidRequest> {
        let request = json::parse(text, Plan::Request);
        Self::from_json(request.map_err(|error| InvalidRequest(format!("request is {error}")))?)
    }

    pub(crate) fn from_json(request: Json<'a>) -> Result<Self, InvalidRequest> {
        if let Err(error) = SHAPE.check(&request) {
            let error = error.under("request");
            return Err(InvalidRequest(format!("{} {}", error.path, error.problem)));
        }
        let mut required = ["kind.kind", "operation"].into_iter();
        match required.find(|path| request.at(path).is_null()) {
            Some(path) => Err(InvalidRequest(format!("request.{path} is missing"))),
            None => Ok(Request {
                json: request,
                is_strict: false,
                route: Route::Direct,
            }),
        }
    }

    /// The same request for a review before anything is applied. A cluster admits the CREATE of
    /// a faulty chart-made object, since refusing it would strand the rest of its release. That
    /// reason does not hold here, and so the fault is denied.
    #[must_use]
    pub fn strict(self) -> Self {
        Request {
            is_strict: true,
            ..self
        }
    }

    pub(crate) fn by_route(self, route: Route) -> Self {
        Request { route, ..self }
    }

    pub(crate) fn json(&self) -> &Json<'a> {
        &self.json
    }

    pub(crate) fn at(&self, path: &str) -> &Json<'a> {
        self.json.at(path)
    }

    pub(crate) fn group_kind(&self) -> GroupKind<'_> {
        GroupKind {
            group: self.at("kind.group").text(),
            kind: self.at("kind.kind").text(),
        }
    }

    /// The name of its resource. If it gives none, the kind in lower case, which kubectl takes too.
    pub(crate) fn plural(&self) -> String {
        match self.at("resource").opened().get("resource").opened().text() {
            plural if is_object_name(plural) => plural.to_owned(),
            _ => self.group_kind().kind.to_ascii_lowercase(),
        }
    }

    /// `object` or `oldObject`.
    pub(crate) fn object(&self, key: &str) -> Object<'_> {
        Object::new(self.at(key), self.at("namespace").text())
    }

    pub(crate) fn username(&self) -> &str {
        self.at("userInfo.username").text()
    }

    pub(crate) fn is_update(&self) -> bool {
        self.at("operation").text() == "UPDATE"
    }

    pub(crate) fn is_delete(&self) -> bool {
        self.at("operation").text() == "DELETE"
    }

    /// Whether a DELETE leaves the objects that this one owns.
    pub(crate) fn orphans_dependents(&self) -> bool {
        let options = self.at("options").opened();
        // The older field reaches admission unconverted.
        options.get("propagationPolicy").opened().text() == "Orphan"
            || options.get("orphanDependents").opened().is_true()
    }

    /// An UPDATE of the `scale` subresource. Its kind is Scale, and its resource the parent's.
    pub(crate) fn is_scale(&self) -> bool {
        self.at("subResource").text() == "scale" && self.is_update()
    }

    pub(crate) fn deletes_namespace(&self) -> bool {
        let GroupKind { group, kind } = self.group_kind();
        kind == "Namespace" && group.is_empty() && self.is_delete() && self.is_judged()
    }

    /// A CREATE, UPDATE or DELETE of the main resource.
    pub(crate) fn is_judged(&self) -> bool {
        matches!(self.at("operation").text(), "CREATE" | "UPDATE" | "DELETE")
            && self.at("subResource").text().is_empty()
    }

    /// Kubewarden's audit scanner replays a stored object as a CREATE by nobody, under its uid.
    pub(crate) fn is_audit(&self) -> bool {
        let uid = self.at("uid");
        self.username().is_empty()
            && !self.is_update()
            && uid.is_set()
            && uid == self.at("object.metadata.uid")
    }
}

impl fmt::Display for InvalidRequest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for InvalidRequest {}
