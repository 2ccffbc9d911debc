use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::tools::{self, CHART};

pub const RUNNERS: &str = "\
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerDeployment
metadata:
  name: ci
spec:
  replicas: 12
  template:
    spec:
      repository: example/app
      image: runner:1
";

/// A HelmRelease of ARC's chart. Its image is on line 12.
pub fn release(name: &str) -> String {
    format!(
        "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: {name}, namespace: ci}}
spec:
  chart:
    spec:
      chart: gha-runner-scale-set
      version: 0.1.0
      sourceRef: {{kind: HelmRepository, name: arc}}
  values:
    maxRunners: 50
    image: runner:1
"
    )
}

/// A Git repository, with a home directory and tools that log each call.
pub struct Repo(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Such as `helm template`, in alphabetical order.
    pub calls: Vec<String>,
}

impl Repo {
    /// Commits these files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self(TempDir::new().unwrap());
        for tool in ["helm", "kustomize"] {
            // A confined tool can open no log, and can run only its namesakes on PATH.
            let real = tools::find(tool);
            let script =
                format!("#!/bin/sh\necho {tool} \"$1\" 2>/dev/null >&9\nexec {real:?} \"$@\"\n");
            repo.executable(&format!("../bin/{tool}"), &script);
        }
        for (name, text) in files {
            repo.write(name, text);
        }
        repo.git("init --quiet");
        repo.commit();
        repo
    }

    /// Commits these files, and the test's chart as `chart`.
    pub fn with_chart(files: &[(&str, &str)]) -> Self {
        let repo = Self::new(files);
        repo.add_chart("chart");
        repo.commit();
        repo
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.beside("work")).unwrap();
        self.beside("work").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn executable(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "no {from:?} in {text}");
        self.write(name, &text.replace(from, to));
    }

    pub fn add_chart(&self, directory: &str) {
        for file in ["Chart.yaml", "values.yaml", "templates/set.yaml"] {
            let text = fs::read_to_string(Path::new(CHART).join(file)).unwrap();
            self.write(&format!("{directory}/{file}"), &text);
        }
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("-c user.name=test -c user.email=test@example.com commit --quiet --allow-empty --message=change");
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        let binary = Path::new(env!("CARGO_BIN_EXE_poolwarden"));
        let path = std::env::var("PATH").unwrap();
        let path = format!(
            "{}:{}:{path}:{}:{}",
            self.beside("bin").display(),
            binary.parent().unwrap().display(),
            tools::find("helm").with_file_name("").display(),
            tools::find("kustomize").with_file_name("").display(),
        );
        command.current_dir(self.path("")).env_clear();
        command.env("PATH", path).env("HOME", self.beside("home"));
        command
    }

    pub fn git(&self, arguments: &str) {
        let run = self.output(self.command("git").args(arguments.split(' ')));
        assert_eq!(run.status, 0, "{run:?}");
    }

    pub fn output(&self, command: &mut Command) -> Run {
        fs::write(self.beside("calls"), "").unwrap();
        let output = command.output().unwrap();
        let calls = fs::read_to_string(self.beside("calls")).unwrap();
        let mut calls = Vec::from_iter(calls.lines().map(str::to_owned));
        calls.sort();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            calls,
        }
    }

    /// `ARC` stands for the options that take the test's chart for ARC's.
    pub fn run(&self, arguments: &str) -> Run {
        let mut command = self.command("sh");
        command
            .args(["-c", r#"exec poolwarden "$@" 9>>"$0""#])
            .arg(self.beside("calls"));
        for argument in arguments.split_whitespace() {
            match argument {
                "ARC" => command.args([
                    "--offline",
                    &format!("--chart=gha-runner-scale-set={CHART}"),
                ]),
                _ => command.arg(argument),
            };
        }
        self.output(&mut command)
    }

    pub fn diff(&self, arguments: &str) -> Run {
        self.run(&format!("diff --base HEAD --output json {arguments}"))
    }
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    fn list(&self, key: &str) -> Vec<Value> {
        self.json()[key].as_array().unwrap().clone()
    }

    /// Each object whose runners are replaced, as `namespace/name count at file:line`.
    #[track_caller]
    pub fn replaced(&self) -> Vec<String> {
        let line = |object: &Value| {
            let entry = object["forecast"]
                .as_array()?
                .iter()
                .find(|it| it["effect"] == "replace")?;
            let finding = object["findings"]
                .as_array()?
                .iter()
                .find(|it| it["rule"] == "rollout")?;
            let [namespace, name, file] =
                ["namespace", "name", "file"].map(|key| object[key].as_str().unwrap());
            Some(format!(
                "{namespace}/{name} {} at {file}:{}",
                entry["count"], finding["line"]
            ))
        };
        let mut lines = Vec::from_iter(self.list("objects").iter().filter_map(line));
        lines.sort();
        lines
    }

    /// Each as `cause file: reason`.
    #[track_caller]
    pub fn unchecked(&self) -> Vec<String> {
        let line = |gap: &Value| {
            let [cause, file, reason] =
                ["cause", "file", "reason"].map(|key| gap[key].as_str().unwrap());
            format!("{cause} {file}: {reason}")
        };
        self.list("unchecked").iter().map(line).collect()
    }

    /// Everything was judged, nothing goes away, and these are replaced.
    #[track_caller]
    pub fn forecasts(&self, expected: &[&str]) {
        assert_eq!(self.replaced(), expected, "{}", self.stdout);
        assert_eq!(
            (self.status, self.unchecked(), self.list("disappearing")),
            (0, vec![], vec![])
        );
    }

    /// Everything was judged, and one object gets this image.
    #[track_caller]
    pub fn rolls_to(&self, image: &str) {
        let findings = self.json()["objects"][0]["findings"].to_string();
        let is_shown = findings.contains(&format!("-> {image}"));
        assert!(is_shown && self.replaced().len() == 1, "{self:?}");
        assert_eq!((self.status, self.unchecked()), (0, vec![]));
    }

    /// Exactly one thing is unchecked, and its line starts and goes on like this.
    #[track_caller]
    pub fn names(&self, status: i32, start: &str, part: &str) {
        let gaps = self.unchecked();
        assert!(
            matches!(&gaps[..], [gap] if gap.starts_with(start) && gap.contains(part)),
            "{gaps:#?}"
        );
        assert_eq!(self.status, status, "{self:?}");
    }
}
