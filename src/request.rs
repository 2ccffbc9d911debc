//! An AdmissionRequest.

use std::fmt;

use crate::json::{self, Json, Plan, Shape};

const SHAPE: Shape = Shape::Fields(&[
    (
        "kind",
        Shape::Fields(&[("group", Shape::Text), ("kind", Shape::Text)]),
    ),
    ("operation", Shape::Text),
    ("subResource", Shape::Text),
]);

/// An AdmissionRequest, borrowed from its JSON text.
#[derive(Clone)]
pub struct Request<'a>(Json<'a>);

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
        if let Err(misfit) = SHAPE.check(&request) {
            return Err(InvalidRequest(format!(
                "request{} {}",
                misfit.path, misfit.problem
            )));
        }
        let mut required = ["kind.kind", "operation"].into_iter();
        match required.find(|path| request.at(path).is_null()) {
            Some(path) => Err(InvalidRequest(format!("request.{path} is missing"))),
            None => Ok(Request(request)),
        }
    }

    pub(crate) fn at(&self, path: &str) -> &Json<'a> {
        self.0.at(path)
    }

    pub(crate) fn username(&self) -> &str {
        self.at("userInfo.username").text()
    }

    pub(crate) fn is_update(&self) -> bool {
        self.at("operation").text() == "UPDATE"
    }

    /// A CREATE or UPDATE of the main resource. Nothing else is ever judged.
    pub(crate) fn is_write(&self) -> bool {
        matches!(self.at("operation").text(), "CREATE" | "UPDATE")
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
