//! A stand-in for an API server on loopback: discovery, paged lists, single objects and watches.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Bound;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

/// The objects of one kind, by `namespace_name`.
struct Collection {
    api_version: String,
    kind: String,
    is_namespaced: bool,
    objects: BTreeMap<String, String>,
}

#[derive(Default)]
struct State {
    /// By plural.
    collections: BTreeMap<String, Collection>,
    /// Each with its plural. A resource version is an index into this.
    events: Vec<(String, Value)>,
    /// The paths that start like this get this status. A status of 0 drops the connection.
    fault: Option<(String, u16)>,
    requests: Vec<String>,
}

#[derive(Clone)]
pub struct Server {
    pub url: String,
    shared: Arc<(Mutex<State>, Condvar)>,
}

fn key(object: &Value) -> String {
    let text = |key| object["metadata"][key].as_str().unwrap_or_default();
    format!("{}_{}", text("namespace"), text("name"))
}

impl State {
    fn collection_of(&mut self, object: &Value) -> (String, &mut Collection) {
        let kind = object["kind"].as_str().unwrap();
        let plural = kind.to_lowercase() + if kind.ends_with('s') { "es" } else { "s" };
        let collection = self
            .collections
            .entry(plural.clone())
            .or_insert_with(|| Collection {
                api_version: object["apiVersion"].as_str().unwrap().into(),
                kind: kind.into(),
                is_namespaced: object["metadata"]["namespace"].is_string(),
                objects: BTreeMap::new(),
            });
        (plural, collection)
    }

    fn discovery(&self, path: &[&str]) -> Option<Value> {
        let group = |api_version: &str| {
            let (name, version) = api_version.split_once('/')?;
            let version = json!({"groupVersion": api_version, "version": version});
            Some((
                name.to_owned(),
                json!({"name": name, "versions": [version], "preferredVersion": version}),
            ))
        };
        let mut groups = BTreeMap::from_iter(
            self.collections
                .values()
                .filter_map(|it| group(&it.api_version)),
        );
        match path {
            ["api"] => Some(json!({"versions": ["v1"]})),
            ["apis"] => Some(json!({"groups": Vec::from_iter(groups.values())})),
            ["apis", name] => groups.remove(*name),
            ["api", _] | ["apis", _, _] => {
                let api_version = path[1..].join("/");
                let served = self
                    .collections
                    .iter()
                    .filter(|(_, it)| it.api_version == api_version);
                let resources = served.map(|(name, it)| json!({"name": name, "kind": it.kind, "namespaced": it.is_namespaced, "verbs": ["list"]}));
                Some(json!({"groupVersion": api_version, "resources": Vec::from_iter(resources)}))
            }
            _ => None,
        }
    }

    fn page(
        &self,
        plural: &str,
        namespace: Option<&str>,
        query: &BTreeMap<&str, String>,
    ) -> Option<String> {
        let Collection {
            api_version,
            kind,
            objects,
            ..
        } = self.collections.get(plural)?;
        let after = query
            .get("continue")
            .map_or(Bound::Unbounded, Bound::Excluded);
        let limit = query
            .get("limit")
            .map_or(usize::MAX, |it| it.parse().unwrap());
        let is_selected = |(key, json): &(&String, &String)| {
            let has_label = |selector: &String| {
                json.contains(&format!("\"{}\"", selector.replace('=', "\":\"")))
            };
            namespace.is_none_or(|it| key.split('_').next() == Some(it))
                && query.get("labelSelector").is_none_or(has_label)
        };
        let found = objects
            .range::<String, _>((after, Bound::Unbounded))
            .filter(is_selected);
        let (keys, items): (Vec<_>, Vec<&str>) =
            found.take(limit).map(|(key, json)| (key, &**json)).unzip();
        let next = keys.last().filter(|_| keys.len() == limit);
        let metadata = json!({"resourceVersion": self.events.len().to_string(), "continue": next});
        let items = items.join(",");
        Some(format!(
            r#"{{"apiVersion":"{api_version}","kind":"{kind}List","metadata":{metadata},"items":[{items}]}}"#
        ))
    }
}

impl Server {
    /// Serves until the process ends.
    pub fn start(objects: impl IntoIterator<Item = Value>) -> Self {
        let mut state = State::default();
        state.collection_of(
            &json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": ""}}),
        );
        let default =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default"}});
        for object in objects.into_iter().chain([default]) {
            state
                .collection_of(&object)
                .1
                .objects
                .insert(key(&object), object.to_string());
        }
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            shared: Arc::new((Mutex::new(state), Condvar::new())),
        };
        let serving = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = serving.clone();
                thread::spawn(move || server.answer(&stream));
            }
        });
        server
    }

    pub fn kubeconfig(&self, user: &Value) -> String {
        let config = json!({
            "current-context": "a",
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "clusters": [{"name": "a", "cluster": {"server": self.url}}],
            "users": [{"name": "a", "user": user}],
        });
        config.to_string()
    }

    /// `event` is `ADDED`, `MODIFIED` or `DELETED`.
    pub fn write(&self, event: &str, mut object: Value) {
        let mut state = self.shared.0.lock().unwrap();
        object["metadata"]["resourceVersion"] = (state.events.len() + 1).to_string().into();
        let (plural, collection) = state.collection_of(&object);
        match event {
            "DELETED" => collection.objects.remove(&key(&object)),
            _ => collection.objects.insert(key(&object), object.to_string()),
        };
        state
            .events
            .push((plural, json!({"type": event, "object": object})));
        self.shared.1.notify_all();
    }

    /// Also ends the watches that it concerns.
    pub fn set_fault(&self, fault: Option<(&str, u16)>) {
        self.shared.0.lock().unwrap().fault = fault.map(|(start, code)| (start.into(), code));
        self.shared.1.notify_all();
    }

    /// How many requests so far have this in their path or query.
    pub fn requests(&self, part: &str) -> usize {
        let state = self.shared.0.lock().unwrap();
        state.requests.iter().filter(|it| it.contains(part)).count()
    }

    fn answer(&self, mut stream: &TcpStream) -> io::Result<()> {
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        let length = head
            .iter()
            .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        reader.read_exact(&mut vec![0; length.unwrap_or(0)])?;
        let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else {
            return Ok(());
        };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let query = query.split('&').filter_map(|pair| pair.split_once('='));
        let query = BTreeMap::from_iter(query.map(|(key, value)| {
            (
                key,
                percent_decode_str(value).decode_utf8_lossy().into_owned(),
            )
        }));
        let fault = |state: &State| {
            state
                .fault
                .as_ref()
                .filter(|it| path.starts_with(&it.0))
                .map(|it| it.1)
        };
        let head = |code| {
            format!(
                "HTTP/1.1 {code} X\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n"
            )
        };

        let mut state = self.shared.0.lock().unwrap();
        state.requests.push(target.into());
        let segments = Vec::from_iter(path.split('/').skip(1));
        let rest = segments.get(if segments[0] == "api" { 2.. } else { 3.. });
        let (namespace, rest) = match rest.unwrap_or_default() {
            ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (Some(*namespace), rest),
            rest => (None, rest),
        };
        let body = match rest {
            _ if fault(&state).is_some() => None,
            [] => state.discovery(&segments).map(|it| it.to_string()),
            ["selfsubjectreviews"] => Some(
                json!({"status": {"userInfo": {"username": "jane", "groups": ["ops"]}}})
                    .to_string(),
            ),
            [plural] if query.contains_key("watch") => {
                stream.write_all(head(200).as_bytes())?;
                let mut version: usize = query["resourceVersion"].parse().unwrap();
                while fault(&state).is_none() {
                    let mut news = state.events[version..]
                        .iter()
                        .filter(|(own, _)| own == plural);
                    news.try_for_each(|(_, event)| {
                        stream.write_all(format!("{event}\n").as_bytes())
                    })?;
                    version = state.events.len();
                    state = self.shared.1.wait(state).unwrap();
                }
                return Ok(());
            }
            [plural] => state.page(plural, namespace, &query),
            [plural, name, ..] => {
                let key = format!("{}_{name}", namespace.unwrap_or_default());
                (state.collections.get(*plural)).and_then(|it| it.objects.get(&key).cloned())
            }
        };
        let code = fault(&state).unwrap_or(if body.is_some() { 200 } else { 404 });
        drop(state);
        let failure = || {
            json!({"kind": "Status", "status": "Failure", "code": code, "message": "refused"})
                .to_string()
        };
        match code {
            0 => Ok(()),
            _ => stream.write_all((head(code) + &body.unwrap_or_else(failure)).as_bytes()),
        }
    }
}
