//! A request with its settings and its cluster.

use poolwarden::lookup::{Lookups, Snapshot};
use poolwarden::{ForecastEntry, Request, Settings, Verdict};
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub title: String,
    /// An AdmissionRequest.
    pub request: Value,
    pub settings: Value,
    /// The objects that lookups see.
    pub context: Vec<Value>,
}

impl Case {
    pub fn create(object: &Value) -> Self {
        let api_version = object["apiVersion"].as_str().expect("an apiVersion");
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let kind = object["kind"].as_str().expect("a kind");
        let resource = format!("{}s", kind.to_lowercase());
        Case {
            name: String::new(),
            title: String::new(),
            request: json!({
                "uid": "00000000-0000-0000-0000-000000000000",
                "kind": {"group": group, "version": version, "kind": kind},
                "resource": {"group": group, "version": version, "resource": resource},
                "name": object["metadata"]["name"].as_str().unwrap_or_default(),
                "namespace": object["metadata"]["namespace"].as_str().unwrap_or_default(),
                "operation": "CREATE",
                "userInfo": {"username": "dev@example.com"},
                "object": object,
            }),
            settings: json!({}),
            context: Vec::new(),
        }
        .with_settings(json!({}))
    }

    pub fn update(old: &Value, new: &Value) -> Self {
        let mut case = Case::create(old);
        case.request["operation"] = "UPDATE".into();
        case.request["oldObject"] = old.clone();
        case.request["object"] = new.clone();
        case
    }

    pub fn delete(stored: &Value) -> Self {
        let mut case = Case::create(stored);
        case.request["operation"] = "DELETE".into();
        case.request["oldObject"] = case.request["object"].take();
        case
    }

    /// What `kubectl scale` sends. A Scale has no `replicas` at zero.
    pub fn scale(parent: &Value, replicas: u64) -> Self {
        let scale = |replicas: u64| {
            let (name, namespace) = (
                &parent["metadata"]["name"],
                &parent["metadata"]["namespace"],
            );
            let spec = if replicas == 0 {
                json!({})
            } else {
                json!({"replicas": replicas})
            };
            json!({
                "apiVersion": "autoscaling/v1",
                "kind": "Scale",
                "metadata": {"name": name, "namespace": namespace.as_str().unwrap_or_default()},
                "spec": spec,
                "status": {"replicas": parent["status"]["replicas"].as_u64().unwrap_or(0)},
            })
        };
        let mut case = Case::update(parent, &scale(replicas));
        case.request["oldObject"] = scale(parent["spec"]["replicas"].as_u64().unwrap_or(0));
        case.request["kind"] = json!({"group": "autoscaling", "version": "v1", "kind": "Scale"});
        case.request["subResource"] = "scale".into();
        case
    }

    pub fn in_group(mut self, group: &str) -> Self {
        self.request["userInfo"]["groups"] = json!(["system:authenticated", group]);
        self
    }

    pub fn by(mut self, username: &str) -> Self {
        self.request["userInfo"]["username"] = username.into();
        self
    }

    /// A case of the fixtures' declared kind keeps that, unless the settings have `kinds`.
    pub fn with_settings(mut self, settings: Value) -> Self {
        self.settings = settings;
        let declared = crate::declared_kind();
        let groups = ["kind", "resource"].map(|key| &self.request[key]["group"]);
        if groups.contains(&&declared["group"]) && self.settings["kinds"].is_null() {
            self.settings["kinds"] = json!([declared]);
        }
        self
    }

    pub fn with_context(mut self, context: &[Value]) -> Self {
        self.context = context.to_vec();
        self
    }

    /// The core's verdict, checked against the promises.
    #[track_caller]
    pub fn review(&self) -> Verdict {
        let mut lookups = Snapshot::new(self.context.clone());
        crate::promises::check(&self.request, &self.settings, &mut lookups)
    }

    /// The object as the API server would store it.
    #[track_caller]
    pub fn stored(&self) -> Value {
        let verdict = self.review();
        assert!(verdict.allowed(), "{:?}", verdict.denial());
        stored(&self.request, &verdict)
    }
}

/// The verdict on a valid request, without a check of the promises.
pub fn review(request: &Value, settings: &Value, lookups: &mut dyn Lookups) -> Verdict {
    let settings = Settings::parse(&settings.to_string()).expect("valid settings");
    let request = request.to_string();
    poolwarden::review(
        &Request::parse(&request).expect("a valid request"),
        &settings,
        lookups,
    )
}

/// The request's object, with the verdict's mutation if it has one.
pub fn stored(request: &Value, verdict: &Verdict) -> Value {
    let mutated = verdict
        .mutated
        .as_deref()
        .map(|json| serde_json::from_str(json).expect("JSON"));
    mutated.unwrap_or_else(|| request["object"].clone())
}

/// A forecast in one line, such as `cpu replace will 40 deferred, db in-place may 6`.
pub fn summary(forecast: &[ForecastEntry]) -> String {
    let words = |entry: &ForecastEntry| {
        let count = entry
            .count
            .map(|count| format!(" {count}"))
            .unwrap_or_default();
        let deferred = if entry.deferred { " deferred" } else { "" };
        format!(
            "{} {} {}{count}{deferred}",
            entry.pool,
            entry.effect.as_str(),
            entry.certainty.as_str()
        )
    };
    forecast.iter().map(words).collect::<Vec<_>>().join(", ")
}
