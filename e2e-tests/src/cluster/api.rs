//! Plain HTTP access to the API server, and the policy's lookups on top of it.

use anyhow::{Result, anyhow};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use ureq::{Agent, http};

use crate::host::{Backend, Objects, Query, failure};
use crate::tls::{Identity, cryptography};

#[derive(Clone, Copy, Debug)]
pub enum User {
    /// A person who may do anything.
    Admin,
    /// The ServiceAccount of Kubewarden's default PolicyServer, with only what `deploy/` grants.
    PolicyServer,
}

impl User {
    pub(super) const ALL: [Self; 2] = [Self::Admin, Self::PolicyServer];

    pub fn name(self) -> &'static str {
        match self {
            Self::Admin => "admin@example.com",
            Self::PolicyServer => "system:serviceaccount:kubewarden:policy-server",
        }
    }

    fn group(self) -> &'static str {
        match self {
            Self::Admin => "system:masters",
            Self::PolicyServer => "system:serviceaccounts",
        }
    }
}

/// Random, since other users of the machine can reach loopback too.
pub(super) struct Tokens(String);

impl Tokens {
    pub(super) fn new() -> Result<Self> {
        let mut bytes = [0; 24];
        let random = cryptography().secure_random;
        random.fill(&mut bytes).map_err(|e| anyhow!("{e:?}"))?;
        Ok(Self(BASE64_URL_SAFE_NO_PAD.encode(bytes)))
    }

    pub(super) fn of(&self, user: User) -> String {
        format!("{user:?}-{}", self.0)
    }

    pub(super) fn csv(&self) -> String {
        let line = |u: User| format!("{},{},{u:?},{}\n", self.of(u), u.name(), u.group());
        User::ALL.map(line).concat()
    }
}

#[derive(Clone)]
pub struct Api {
    client: Agent,
    url: String,
    token: String,
}

impl Api {
    pub(super) fn new(identity: &Identity, url: &str, token: &str) -> Self {
        Self {
            client: identity.client(),
            url: url.to_owned(),
            token: token.to_owned(),
        }
    }

    /// The status and the body.
    pub fn get(&self, path: &str) -> Result<(u16, String)> {
        self.send("GET", path, "")
    }

    /// Sends JSON, and gives the status and the body.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Result<(u16, String)> {
        let request = http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Content-Type", "application/json");
        let mut response = self.client.run(request.body(body)?)?;
        let body = response.body_mut().read_to_string()?;
        Ok((response.status().as_u16(), body))
    }

    /// `None` for a 404; any other failure in Kubewarden's words.
    fn find(&self, path: &str) -> Result<Option<Value>, String> {
        let (status, body) = self.get(path).map_err(|error| error.to_string())?;
        let body: Value = serde_json::from_str(&body).unwrap_or_default();
        let text = |key| body[key].as_str().unwrap_or_default();
        match status {
            200 => Ok(Some(body)),
            404 => Ok(None),
            _ => Err(failure::api_error(text("message"), text("reason"))),
        }
    }

    fn plural(&self, group_path: &str, query: &Query) -> Result<String, String> {
        let group = self.find(group_path)?;
        let group = group.ok_or_else(|| failure::group_not_served(query))?;
        let mut resources = group["resources"].as_array().into_iter().flatten();
        let resource = resources.find(|resource| resource["kind"] == query.kind);
        let plural = resource.and_then(|resource| resource["name"].as_str());
        Ok(plural
            .ok_or_else(|| failure::kind_not_served(query))?
            .into())
    }
}

/// Unlike Kubewarden, this lists afresh each time, and fails where a forbidden list would hang.
impl Backend for Api {
    fn answer(&self, query: &Query) -> Result<Vec<u8>, String> {
        let group = match query.api_version.as_str() {
            "v1" => "/api/v1".to_owned(),
            other => format!("/apis/{other}"),
        };
        let plural = self.plural(&group, query)?;
        let mut objects = match (&query.namespace, &query.name) {
            (Some(namespace), Some(name)) => Vec::from_iter(
                self.find(&format!("{group}/namespaces/{namespace}/{plural}/{name}"))?,
            ),
            (None, Some(name)) => Vec::from_iter(self.find(&format!("{group}/{plural}/{name}"))?),
            (_, None) => {
                let list = self.find(&format!("{group}/{plural}"))?.unwrap_or_default();
                list["items"].as_array().cloned().unwrap_or_default()
            }
        };
        // Items of a built-in kind's list lack their type.
        for object in &mut objects {
            object["apiVersion"] = json!(query.api_version);
            object["kind"] = json!(query.kind);
        }
        Objects(objects).answer(query)
    }
}
