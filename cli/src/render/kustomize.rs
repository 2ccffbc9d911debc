//! `kustomize build`, on a copy of an overlay's files.
//!
//! The copy's kustomizations are edited as Flux and Argo CD edit them. Plugins are taken out, and
//! `helmCharts` are rendered beforehand, so that kustomize starts no program.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::complaint::Given;
use super::tool::Tool;
use super::{Output, Renderer};
use crate::manifest::recognise::is_remote;
use crate::render::job::{Chart, Omission, Omissions, Overlay, Release, Values, given, text};
use crate::report::secrets::Secrets;
use crate::repository::kustomization::{self, items};
use crate::repository::{Revision, path, write};

impl Renderer {
    pub(super) fn build(
        &self,
        overlay: &Overlay,
        inputs: &BTreeSet<String>,
        revision: &Revision,
    ) -> Result<Output, String> {
        let tree = &revision.tree;
        let folder = self.folder()?;
        let own = tree.kustomization_in(&overlay.directory);
        let own = own.unwrap_or_else(|| path::child(&overlay.directory, "kustomization.yaml"));
        let mut omissions = Omissions::new();
        for file in inputs.iter().filter(|file| **file != own).chain([&own]) {
            let copy = folder.path().join(file);
            if !kustomization::FILE_NAMES.contains(&path::name(file)) {
                // Kustomize names a missing file better, with the way that led to it.
                if tree.has(file) {
                    tree.copy(file, &copy)?;
                }
                continue;
            }
            let written = if tree.has(file) {
                tree.value(file)?
            } else {
                Value::Null
            };
            let mut fields = match written {
                Value::Object(fields) => fields,
                Value::Null => Map::new(),
                _ => return Err(format!("{file} is no kustomization")),
            };
            if *file == own {
                edit(&mut fields, &overlay.edits);
            }
            let mut copied = Copied {
                value: fields.into(),
                file,
                revision,
                omissions: &mut omissions,
            };
            copied.drop_plugins();
            self.inflate_charts(&mut copied, &copy, overlay)?;
            if self.limits.is_offline {
                copied.drop_remote_resources();
                copied.drop_remote_data();
            }
            write(&copy, copied.value.to_string().as_bytes())?;
        }
        let (tool, verb) = (Tool::find("kustomize", self.limits).map(|it| (it, "build")))
            .or_else(|_| Tool::find("kubectl", self.limits).map(|it| (it, "kustomize")))
            .map_err(|_| "neither kustomize nor kubectl is on PATH")?;
        let directory = folder.path().join(&overlay.directory).display().to_string();
        // Flux lifts this limit too, so that an overlay can read any file of the repository.
        let arguments =
            [verb, "--load-restrictor=LoadRestrictionsNone", &directory].map(String::from);
        let text = tool.run(&arguments, folder.path(), || {
            private(overlay, inputs, revision)
        })?;
        Ok(Output { text, omissions })
    }

    /// Puts each entry of `helmCharts` among the resources, rendered.
    fn inflate_charts(
        &self,
        copied: &mut Copied<'_>,
        copy: &Path,
        overlay: &Overlay,
    ) -> Result<(), String> {
        let written = copied.value.clone();
        for (index, entry) in items(&written["helmCharts"]).iter().enumerate() {
            let release = Release {
                capabilities: overlay.capabilities.below(entry),
                ..copied.release(&written, entry)?
            };
            let output = self.template(&release, copied.revision)?;
            let name = format!("poolwarden-chart-{index}.yaml");
            write(&copy.with_file_name(&name), output.text.as_bytes())?;
            copied.omissions.extend(output.omissions);
            let resources = items(&copied.value["resources"]).iter().cloned();
            copied.value["resources"] = resources.chain([name.into()]).collect();
        }
        if let Some(fields) = copied.value.as_object_mut() {
            fields.retain(|key, _| key != "helmCharts" && key != "helmGlobals");
        }
        Ok(())
    }
}

/// The values that kustomize's error must not show.
fn private(overlay: &Overlay, inputs: &BTreeSet<String>, revision: &Revision) -> Secrets {
    let mut given = Given::default();
    let mut kustomizations = vec![Value::Object(overlay.edits.clone())];
    for file in inputs {
        given.add_path(file);
        given.add_file(&revision.tree.text(file).unwrap_or_default());
        if kustomization::FILE_NAMES.contains(&path::name(file)) {
            kustomizations.extend(revision.tree.value(file));
        }
    }
    for value in &kustomizations {
        given.add_value(value);
        (kustomization::references(value).iter()).for_each(|entry| given.add_path(entry));
    }
    given.secrets()
}

fn edit(fields: &mut Map<String, Value>, edits: &Map<String, Value>) {
    for (key, value) in edits {
        match (fields.get_mut(key), value) {
            (Some(Value::Array(own)), Value::Array(added)) => {
                // An image or a replica count replaces its namesake.
                let is_replaced = |it: &Value| {
                    it["name"].is_string() && added.iter().any(|new| new["name"] == it["name"])
                };
                own.retain(|it| !is_replaced(it));
                own.extend(added.iter().cloned());
            }
            (Some(Value::Object(own)), Value::Object(added)) => own.extend(added.clone()),
            _ => drop(fields.insert(key.clone(), value.clone())),
        }
    }
    let mut wanted = items(fields.get("buildMetadata").unwrap_or(&Value::Null)).to_vec();
    wanted.push("originAnnotations".into());
    fields.insert("buildMetadata".into(), wanted.into());
}

/// A kustomization on its way into the copy.
struct Copied<'a> {
    value: Value,
    file: &'a str,
    revision: &'a Revision,
    omissions: &'a mut Omissions,
}

impl Copied<'_> {
    fn beside(&self, entry: &str) -> Result<String, String> {
        path::join(path::parent(self.file), entry)
            .filter(|_| !Path::new(entry).has_root())
            .ok_or_else(|| {
                format!(
                    "{} names {entry}, which is outside the repository",
                    self.file
                )
            })
    }

    /// The text of an entry of `generators` or `transformers`, and the documents in it.
    fn configuration(&self, entry: &str) -> (String, Vec<Value>) {
        let tree = &self.revision.tree;
        let text = match kustomization::is_inline(entry) {
            true => entry.into(),
            false => (self.beside(entry).and_then(|file| tree.text(&file))).unwrap_or_default(),
        };
        let source = tree.parse(entry, text.as_bytes());
        let roots = source.iter().flat_map(|source| source.stream.roots());
        let documents = roots.map(|root| root.to_value()).collect();
        (text, documents)
    }

    fn drop_plugins(&mut self) {
        for key in kustomization::PLUGIN_LISTS {
            let mut kept = items(&self.value[key]).to_vec();
            kept.retain(|entry| {
                let (written, documents) = self.configuration(&text(entry));
                let plugin = documents.iter().find(|it| it["apiVersion"] != "builtin");
                if let Some(plugin) = plugin {
                    let kind = text(&plugin["kind"]);
                    let reason = format!("the plugin {kind} of {} is not run", self.file);
                    self.omissions.insert(reason, Omission::Missing(written));
                }
                plugin.is_none()
            });
            if let Some(list) = self.value.get_mut(key) {
                *list = kept.into();
            }
        }
    }

    /// Offline, kustomize would fail on these, and the rest of the overlay would go unchecked too.
    fn drop_remote_resources(&mut self) {
        for key in kustomization::RESOURCE_LISTS {
            if let Some(Value::Array(entries)) = self.value.get_mut(key) {
                let remote = Vec::from_iter(entries.extract_if(.., |it| is_remote(&text(it))));
                if !remote.is_empty() {
                    let reason = format!("--offline leaves out the remote {key} of {}", self.file);
                    let urls = Value::from(remote).to_string();
                    self.omissions.insert(reason, Omission::Missing(urls));
                }
            }
        }
    }

    /// A generator's remote files are mostly dashboards, so they count only when their list changes.
    fn drop_remote_data(&mut self) {
        let generators = self
            .value
            .get_mut("configMapGenerator")
            .and_then(Value::as_array_mut);
        let lists = generators
            .into_iter()
            .flatten()
            .filter_map(|it| it.get_mut("files")?.as_array_mut());
        let remote =
            Vec::from_iter(lists.flat_map(|files| files.extract_if(.., |it| is_remote(&text(it)))));
        if !remote.is_empty() {
            let reason = format!("--offline leaves out the remote files of {}", self.file);
            self.omissions
                .insert(reason, Omission::Pinned(Value::from(remote).to_string()));
        }
    }

    fn release(&self, kustomization: &Value, entry: &Value) -> Result<Release, String> {
        let (name, version) = (text(&entry["name"]), text(&entry["version"]));
        let local = self.beside(&kustomization::chart_directory(kustomization, entry))?;
        let chart = match given(&entry["repo"]) {
            _ if self.revision.tree.is_chart(&local) => Chart::local(&local),
            Some(url) => Chart::in_repository(url, &name, &version, false),
            None => Chart::unknown(&name, &version, format!("there is no chart at {local}")),
        };
        let files = kustomization::values_files(entry)
            .map(|file| Values::from_file(self.revision, &self.beside(file)?));
        let mut values = files.collect::<Result<Vec<_>, _>>()?;
        // Inline values belong with `valuesFile`, below any `additionalValuesFiles`.
        let main = usize::from(given(&entry["valuesFile"]).is_some());
        let inline = Values::inline(entry.get("valuesInline").unwrap_or(&json!({})));
        match entry["valuesMerge"].as_str() {
            Some("merge") => values.insert(0, inline),
            Some("replace") => drop(values.splice(..main.min(values.len()), [inline])),
            _ => values.insert(main.min(values.len()), inline),
        }
        let namespace = given(&entry["namespace"]).or(given(&kustomization["namespace"]));
        Ok(Release {
            name: given(&entry["releaseName"])
                .unwrap_or("release-name")
                .into(),
            namespace: namespace.map(str::to_owned),
            chart,
            values,
            ..Release::default()
        })
    }
}
