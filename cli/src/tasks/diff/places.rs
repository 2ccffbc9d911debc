//! Where in the repository a rendered object, and each finding about it, is written.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use poolwarden::Rule;
use serde_json::Value;

use super::edits::{self, Edit, Leaf};
use crate::forms::engine::{Job, Rendered, Task};
use crate::manifest::source::{Manifest, Source};
use crate::report::Reviewed;
use crate::report::{Origin, Place};
use crate::repository::{Repository, Revision, path};
use crate::yaml::Node;

/// A file's source, and by kind and name where each object's document begins.
struct Parsed {
    source: Source,
    objects: HashMap<String, Vec<(String, Option<String>, usize)>>,
}

pub(super) struct Places<'a> {
    repository: &'a Repository,
    parsed: HashMap<(bool, String), Option<Rc<Parsed>>>,
    edits: HashMap<String, Rc<HashMap<String, Vec<Edit>>>>,
}

impl<'a> Places<'a> {
    pub fn new(repository: &'a Repository) -> Self {
        Self {
            repository,
            parsed: HashMap::new(),
            edits: HashMap::new(),
        }
    }

    fn parsed(&mut self, revision: &Revision, file: &str) -> Option<Rc<Parsed>> {
        let parse = || {
            let source = revision.tree.source(file).ok()?;
            let mut objects: HashMap<_, Vec<_>> = HashMap::new();
            for it in Manifest::all_in(std::slice::from_ref(&source)).unwrap_or_default() {
                let entry = (
                    it.kind.to_owned(),
                    it.namespace.map(str::to_owned),
                    it.line(),
                );
                objects.entry(it.name.to_owned()).or_default().push(entry);
            }
            Some(Rc::new(Parsed { source, objects }))
        };
        let key = (revision.is_base, file.to_owned());
        self.parsed.entry(key).or_insert_with(parse).clone()
    }

    /// An object's own document, or else that of what makes it.
    pub fn of_object(&mut self, revision: &Revision, object: &Rendered) -> Place {
        let Some(file) = &object.file else {
            return self.of_job(revision, &object.job);
        };
        let line = self.document(revision, file, object).map(|(_, line)| line);
        at(file, line.unwrap_or(1), "")
    }

    /// The name as written, and the line, of the document in `file` that became `object`.
    fn document(
        &mut self,
        revision: &Revision,
        file: &str,
        object: &Rendered,
    ) -> Option<(String, usize)> {
        if let (Task::Generated(_), Some(maker)) = (&object.job.task, &object.job.parent) {
            return self.document(revision, file, maker);
        }
        let parsed = self.parsed(revision, file)?;
        let exact = parsed.objects.get_key_value(object.name());
        // Kustomize adds prefixes and suffixes, and Flux fills in variables.
        let renamed = (parsed.objects.iter().filter(|_| exact.is_none()))
            .filter(|(name, _)| object.name().contains(*name) || name.contains("${"));
        let documents = exact.into_iter().chain(renamed).flat_map(|(name, all)| {
            all.iter()
                .filter(|(kind, ..)| kind == object.kind())
                .map(move |it| (name, it))
        });
        let best = documents.max_by_key(|(name, (_, namespace, line))| {
            (
                !name.contains("${"),
                name.len(),
                namespace.as_deref() == object.namespace(),
                Reverse(*line),
            )
        });
        best.map(|(name, (.., line))| (name.clone(), *line))
    }

    pub fn of_job(&mut self, revision: &Revision, job: &Job) -> Place {
        match &job.parent {
            Some(deployer) if !matches!(job.task, Task::File(_)) => {
                self.of_object(revision, deployer)
            }
            _ => at(&job.first_file(&revision.tree).unwrap_or_default(), 1, ""),
        }
    }

    pub fn origin(&mut self, revision: &Revision, object: &Rendered) -> Origin {
        let manifest = self.of_object(revision, object);
        let mut via = object.job.setting.via.clone();
        via.retain(|step| !step.starts_with("file "));
        let built = match (&object.job.task, &object.job.parent) {
            (Task::Release(_), Some(deployer)) => &deployer.job,
            _ => &object.job,
        };
        let overlay = match &built.task {
            Task::Overlay(overlay) => revision.tree.kustomization_in(&overlay.directory),
            _ => None,
        };
        let mut patches = Vec::from_iter(
            built
                .inputs
                .iter()
                .filter(|file| revision.index.is_patch(file))
                .cloned(),
        );
        // The overlay's own come first, since they are applied last.
        patches.sort_by_key(|file| {
            built
                .entry()
                .and_then(|directory| path::below(directory, file))
                .is_none()
        });
        Origin {
            overlay,
            patches,
            via,
            values: self.values(object, &manifest),
            manifest,
        }
    }

    /// The values that count most for an object of a release.
    fn values(&mut self, object: &Rendered, manifest: &Place) -> Option<Place> {
        let Task::Release(release) = &object.job.task else {
            return None;
        };
        if let Some(file) = release.values.last().and_then(|it| it.file.as_ref()) {
            return Some(at(file, 1, ""));
        }
        let spec = &object
            .job
            .parent
            .as_ref()
            .map_or(&Value::Null, |it| &it.value)["spec"];
        // A generated Application is written as the template of its ApplicationSet.
        let is_generated = |it: &Rendered| matches!(it.job.task, Task::Generated(_));
        let template = match object.job.parent.as_deref().is_some_and(is_generated) {
            true => "spec.template.",
            false => "",
        };
        let sources = crate::repository::kustomization::items(&spec["sources"])
            .iter()
            .enumerate();
        let sources = sources.map(|(index, it)| (format!("spec.sources[{index}]"), it));
        let mut sources = sources.chain([
            ("spec.source".into(), &spec["source"]),
            (
                "spec.sourceHydrator.drySource".into(),
                &spec["sourceHydrator"]["drySource"],
            ),
        ]);
        let is_ours = |it: &Value| {
            let chart = it["chart"]
                .as_str()
                .or(it["path"].as_str().filter(|it| *it != "."));
            let chart = chart.or(it["repoURL"].as_str()).unwrap_or_default();
            path::name(chart.trim_end_matches('/')) == release.chart.name
        };
        let path = match sources.find(|(_, source)| is_ours(source)) {
            Some((path, it))
                if it["helm"]["values"].is_string() && it["helm"]["valuesObject"].is_null() =>
            {
                format!("{path}.helm.values")
            }
            Some((path, _)) => format!("{path}.helm.valuesObject"),
            None if object.job.parent.is_some() => "spec.values".into(),
            None => return Some(at(&path::child(object.job.entry()?, "values.yaml"), 1, "")),
        };
        Some(at(
            &manifest.file,
            manifest.line,
            &format!("{template}{path}"),
        ))
    }

    /// Moves a verdict from the rendered text to the file and the lines that the author edited.
    pub fn relocate(
        &mut self,
        reviewed: &mut Reviewed,
        old: Option<&Rendered>,
        new: &Rendered,
        origin: &Origin,
    ) {
        let leaves = edits::leaves(old.map_or(&new.value, |old| &old.value), &new.value);
        let within = |path: &str| {
            Vec::from_iter(
                leaves
                    .iter()
                    .filter(|leaf| !path.is_empty() && leaf.path.starts_with(path)),
            )
        };
        let files = self.edited_files(new).into_iter().filter(|_| old.is_some());
        let files = Vec::from_iter(files);
        let names = self.names(new);
        let paths = reviewed.findings.iter().map(|placed| &*placed.finding.path);
        let telling = paths.chain(["spec"]).map(within).find(|it| !it.is_empty());
        let telling = telling.unwrap_or_else(|| leaves.iter().collect());
        let best = (files.iter().rev())
            .filter_map(|file| Some((self.best_edit(file, &names, &telling)?, file)))
            .max_by_key(|((score, _), _)| *score);
        let home = origin.values.as_ref().unwrap_or(&origin.manifest);
        let (file, line) = best.map_or((&home.file, home.line), |((_, line), file)| (file, line));
        for placed in &mut reviewed.findings {
            let path = &placed.finding.path;
            let leaves = within(path);
            let edited = self
                .best_edit(file, &names, &leaves)
                .filter(|_| best.is_some() && !leaves.is_empty());
            // An approval is about the change as a whole, and its annotation is not written yet.
            let is_about_change = placed.finding.rule == Rule::RolloutApproval && best.is_some();
            let written = || {
                self.line_of(home, path, origin.values.is_some())
                    .filter(|_| *file == home.file && !is_about_change)
            };
            placed.line = edited
                .map(|(_, line)| line)
                .or_else(written)
                .unwrap_or(line);
        }
        reviewed.object.line = if *file == origin.manifest.file {
            origin.manifest.line
        } else {
            line
        };
        reviewed.object.file = file.clone();
    }

    /// The changed files that had a part in an object, the nearest first.
    fn edited_files(&self, object: &Rendered) -> Vec<String> {
        let jobs = object.job.chain().flat_map(|job| {
            [job]
                .into_iter()
                .chain(job.suppliers.iter().map(|it| &*it.job))
        });
        let Repository { changed, new, .. } = self.repository;
        let files = jobs.flat_map(|job| job.inputs.intersection(changed));
        files.filter(|file| new.tree.has(file)).cloned().collect()
    }

    /// The names, as written, of the documents that had a part in an object.
    fn names(&mut self, object: &Rendered) -> Vec<String> {
        let suppliers = object
            .job
            .chain()
            .flat_map(|job| &job.suppliers)
            .map(|it| &**it);
        let mut names = Vec::new();
        for part in object.lineage().chain(suppliers) {
            let written = part
                .file
                .as_ref()
                .and_then(|file| self.document(&self.repository.new, file, part));
            names.extend(written.map(|(name, _)| name));
            names.push(part.name().into());
        }
        names
    }

    /// The score and the line of the edit in `file` that best explains some changed leaves.
    fn best_edit(
        &mut self,
        file: &str,
        names: &[String],
        leaves: &[&Leaf],
    ) -> Option<(usize, usize)> {
        if !self.edits.contains_key(file) {
            let Repository { old, new, .. } = self.repository;
            let [before, after] = [old, new].map(|it| it.tree.text(file).unwrap_or_default());
            let parsed = self.parsed(new, file);
            let edits = edits::by_object(&before, &after, parsed.as_ref().map(|it| &it.source));
            self.edits.insert(file.into(), Rc::new(edits));
        }
        let edits = self.edits.get(file)?;
        let of = |name: &str| edits.get(name).into_iter().flatten();
        let own = names
            .iter()
            .flat_map(|name| of(name))
            .map(|edit| (2 * edit.fit(leaves) + 2, edit));
        let nameless = of("").map(|edit| (2 * edit.fit(leaves) + 1, edit));
        // A patch with a target can have any name.
        let is_patch = edits.len() == 1 && self.repository.new.index.is_patch(file);
        let others = (edits.values().next().filter(|_| is_patch).into_iter())
            .flatten()
            .map(|edit| (2 * edit.fit(leaves), edit));
        let best = own
            .chain(nameless)
            .chain(others)
            .max_by_key(|(score, edit)| (*score, Reverse(edit.line)));
        best.map(|(score, edit)| (score, edit.line))
    }

    /// Where a finding's path is written. Charts tend to lay their values out like the spec.
    fn line_of(&mut self, place: &Place, path: &str, is_values: bool) -> Option<usize> {
        let parsed = self.parsed(&self.repository.new, &place.file)?;
        let stream = &parsed.source.stream;
        let begun = stream
            .documents
            .partition_point(|it| stream.line_at(it.range.start) <= place.line);
        let documents = stream.documents[begun.saturating_sub(1)..].iter();
        let root: &Node = documents.filter_map(|it| it.root.as_ref()).next()?;
        let path = match is_values {
            true => format!(
                "{}.{}",
                place.path,
                path.strip_prefix("spec.").unwrap_or_default()
            ),
            false => path.into(),
        };
        Some(stream.line_at(root.locate(&path)).max(place.line))
    }
}

fn at(file: &str, line: usize, path: &str) -> Place {
    Place {
        file: file.into(),
        line,
        path: path.into(),
    }
}
