//! The `git` commands that `diff` runs. None of them writes, not even to the index.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Mutex;

/// The repository that holds the current directory.
pub(crate) struct Git {
    pub root: PathBuf,
    /// The current directory, from the root.
    pub prefix: String,
    /// One `git cat-file --batch` serves all reads, since a process for each would be slow.
    reader: Mutex<Option<Child>>,
}

/// A path from the root, in the bytes that Git has for it. They need not be UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GitPath(Vec<u8>);

/// An entry of a commit or of the index.
pub(crate) struct Entry {
    pub path: GitPath,
    pub mode: Mode,
    pub id: String,
    /// A sparse checkout leaves it out of the working tree.
    pub is_sparse: bool,
    /// Git was told to take the working tree's file for unchanged.
    pub is_assumed_unchanged: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    File,
    Link,
    Submodule,
}

impl GitPath {
    /// The path as text. A byte that is not UTF-8 is written as `\xE9`, so names stay distinct.
    pub fn name(&self) -> String {
        let chunks = self.0.utf8_chunks();
        let parts = chunks.map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii()));
        String::from_iter(parts).trim_end_matches('/').into()
    }

    pub fn on_disk(&self) -> PathBuf {
        #[cfg(unix)]
        return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&self.0).into();
        #[cfg(not(unix))]
        return self.name().into();
    }

    /// Git lists a repository inside the working tree as one path that ends in a slash.
    pub fn is_nested_repository(&self) -> bool {
        self.0.ends_with(b"/")
    }
}

impl Git {
    pub fn open() -> Result<Self, String> {
        let arguments = ["rev-parse", "--show-toplevel", "--show-prefix"];
        let places = output(&mut command(".".as_ref(), &arguments))
            .map_err(|error| format!("diff works in a Git working tree: {error}"))?;
        let mut lines = places.split(|byte| *byte == b'\n');
        let mut next = || GitPath(lines.next().unwrap_or_default().into());
        Ok(Self {
            root: next().on_disk(),
            prefix: next().name(),
            reader: Mutex::default(),
        })
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        output(&mut command(&self.root, arguments))
    }

    fn text(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.run(arguments)?;
        Ok(String::from_utf8_lossy(&output).trim().into())
    }

    /// The id of the commit, or tree, that a person's name for it stands for.
    pub fn resolve(&self, revision: &str) -> Result<String, String> {
        let verify =
            |name: &str| self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
        let id = verify(revision).and_then(|id| verify(&format!("{id}^{{tree}}")).and(Ok(id)));
        id.map_err(|_| {
            format!("--base: this clone has no revision {revision}; if it is shallow, as in most CI jobs, fetch that first")
        })
    }

    /// Whether `base` has commits that `HEAD` lacks. A shallow clone may not know.
    pub fn has_diverged(&self, base: &str) -> bool {
        self.text(&["merge-base", base, "HEAD"])
            .is_ok_and(|common| {
                common != base
                    && (self.resolve(&format!("{base}^{{commit}}")))
                        .is_ok_and(|base| base != common)
            })
    }

    pub fn committed(&self, base: &str) -> Result<Vec<Entry>, String> {
        let listing = self.run(&["ls-tree", "-r", "-z", base])?;
        let entries = records(&listing).filter_map(|record| {
            let ([mode, _kind, id], path) = fields(record)?;
            Some(Entry::new(path, mode, id, ""))
        });
        Ok(entries.collect())
    }

    pub fn staged(&self) -> Result<Vec<Entry>, String> {
        let listing = self.run(&["ls-files", "--stage", "-v", "-z"])?;
        let entries = records(&listing).filter_map(|record| {
            let ([tag, mode, id], path) = fields(record)?;
            Some(Entry::new(path, mode, id, tag))
        });
        Ok(entries.collect())
    }

    /// The paths at which the working tree may differ from `base`, untracked ones included.
    pub fn touched_since(&self, base: &str) -> Result<Vec<GitPath>, String> {
        // Unlike `git diff`, this does not refresh the index.
        let mut paths = self.run(&[
            "diff-index",
            "--name-only",
            "--no-renames",
            "--ignore-submodules=untracked",
            "-z",
            base,
            "--",
        ])?;
        let mut others = command(
            &self.root,
            &["ls-files", "--others", "--exclude-standard", "-z"],
        );
        let others = finished(others.env("LC_ALL", "C"))?;
        paths.extend(others.stdout);
        // Git only warns about a directory that it may not enter, and lists nothing of it.
        let warnings = String::from_utf8_lossy(&others.stderr);
        let closed = warnings.lines().filter_map(|line| {
            let rest = line.strip_prefix("warning: could not open directory '")?;
            Some(rest.rsplit_once("/': ")?.0.as_bytes())
        });
        let paths = records(&paths).chain(closed);
        Ok(paths.map(|path| GitPath(path.into())).collect())
    }

    /// For each of these paths that is stored through a filter, such as git-crypt, its name.
    pub fn filters<'p>(
        &self,
        paths: impl Iterator<Item = &'p GitPath>,
    ) -> Result<HashMap<String, String>, String> {
        let list = Vec::from_iter(paths.map(|path| &*path.0)).join(&0);
        let input = tempfile::tempfile()
            .and_then(|mut file| file.write_all(&list).and(file.rewind()).and(Ok(file)))
            .map_err(|error| format!("cannot write a temporary file: {error}"))?;
        let arguments = ["check-attr", "--stdin", "-z", "filter"];
        let answer = output(command(&self.root, &arguments).stdin(input))?;
        let answer = Vec::from_iter(answer.split(|byte| *byte == 0));
        let filters = answer.chunks_exact(3).filter_map(|record| {
            let filter = String::from_utf8_lossy(record[2]);
            let is_named = !["unspecified", "unset", "set"].contains(&&*filter);
            is_named.then(|| (GitPath(record[0].into()).name(), filter.into()))
        });
        Ok(filters.collect())
    }

    /// The keys and values of the settings whose keys match a regular expression.
    pub fn settings(&self, pattern: &str) -> Vec<(String, String)> {
        let found = self.text(&["config", "--get-regexp", pattern]);
        let found = found.unwrap_or_default();
        let pairs = found.lines().filter_map(|line| line.split_once(' '));
        pairs.map(|(key, it)| (key.into(), it.into())).collect()
    }

    /// The bytes of a file. A partial clone may be unable to get them.
    pub fn blob(&self, id: &str) -> Option<Vec<u8>> {
        let mut reader = self.reader.lock().ok()?;
        if reader.is_none() {
            let mut command = command(&self.root, &["cat-file", "--batch"]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            *reader = command.stderr(Stdio::null()).spawn().ok();
        }
        let bytes = ask(reader.as_mut()?, id);
        if bytes.is_none() {
            // Git ends when a fetch fails, so the next read needs a new process.
            end(reader.take());
        }
        bytes
    }
}

impl Entry {
    fn new(path: GitPath, mode: &str, id: &str, tag: &str) -> Self {
        Self {
            path,
            mode: match mode {
                "120000" => Mode::Link,
                "160000" => Mode::Submodule,
                _ => Mode::File,
            },
            id: id.into(),
            is_sparse: tag.eq_ignore_ascii_case("S"),
            is_assumed_unchanged: tag.starts_with(char::is_lowercase),
        }
    }
}

impl Drop for Git {
    fn drop(&mut self) {
        end(self.reader.get_mut().ok().and_then(Option::take));
    }
}

fn end(reader: Option<Child>) {
    // Waiting closes its input first, which ends it.
    let _ = reader.map(|mut child| child.wait());
}

fn ask(reader: &mut Child, id: &str) -> Option<Vec<u8>> {
    writeln!(reader.stdin.as_mut()?, "{id}").ok()?;
    // Nothing follows an answer until the next question, so the buffer cannot read too far.
    let mut answer = BufReader::new(reader.stdout.as_mut()?);
    let mut header = String::new();
    answer.read_line(&mut header).ok()?;
    let size: usize = header.split_whitespace().nth(2)?.parse().ok()?;
    let mut bytes = vec![0; size + 1];
    answer.read_exact(&mut bytes).ok()?;
    bytes.pop();
    Some(bytes)
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    (output.split(|byte| *byte == 0)).filter(|record| !record.is_empty())
}

/// The first three words of a record, and the path after its tab.
fn fields(record: &[u8]) -> Option<([&str; 3], GitPath)> {
    let mut halves = record.splitn(2, |byte| *byte == b'\t');
    let mut words = std::str::from_utf8(halves.next()?).ok()?.split(' ');
    let words = [words.next()?, words.next()?, words.next()?];
    Some((words, GitPath(halves.next()?.into())))
}

fn command(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(directory).args(arguments);
    command.env("GIT_OPTIONAL_LOCKS", "0");
    // A partial clone fetches what it lacks, and nobody is there to give a password.
    command.env("GIT_TERMINAL_PROMPT", "0");
    command
}

fn output(command: &mut Command) -> Result<Vec<u8>, String> {
    finished(command).map(|output| output.stdout)
}

fn finished(command: &mut Command) -> Result<Output, String> {
    let output = (command.output()).map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        Ok(output)
    } else {
        let complaint = String::from_utf8_lossy(&output.stderr);
        Err(complaint.lines().next().unwrap_or_default().into())
    }
}
