//! The `git` commands that `diff` runs. None of them writes, not even to the index.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

/// The repository that holds the current directory.
pub(super) struct Git {
    pub root: PathBuf,
    /// The current directory, from the root.
    pub prefix: String,
    /// One `git cat-file --batch` for all reads, since a process for each would be slow.
    reader: Mutex<Child>,
}

/// An entry of a commit's tree.
pub(super) struct Listed {
    pub path: String,
    pub mode: String,
    pub id: String,
}

impl Git {
    pub fn open() -> Result<Self, String> {
        let places = output(
            ".".as_ref(),
            &["rev-parse", "--show-toplevel", "--show-prefix"],
        )
        .map_err(|error| format!("diff works in a Git working tree: {error}"))?;
        let mut lines = places.lines();
        let root = PathBuf::from(lines.next().unwrap_or_default());
        let reader = command(&root, &["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|error| format!("cannot run git: {error}"))?;
        Ok(Self {
            root,
            prefix: lines.next().unwrap_or_default().into(),
            reader: Mutex::new(reader),
        })
    }

    /// The id of the commit, or tree, that a person's name for it stands for.
    pub fn resolve(&self, revision: &str) -> Result<String, String> {
        let verify = |name: &str| {
            let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", name];
            output(&self.root, &arguments).map(|id| id.trim().to_owned())
        };
        let id = verify(revision).and_then(|id| verify(&format!("{id}^{{tree}}")).and(Ok(id)));
        id.map_err(|_| {
            format!("--base: this clone has no revision {revision}; if it is shallow, as in most CI jobs, fetch that first")
        })
    }

    /// Whether `base` has commits that `HEAD` lacks. A shallow clone may not know.
    pub fn has_diverged(&self, base: &str) -> bool {
        output(&self.root, &["merge-base", base, "HEAD"]).is_ok_and(|common| {
            self.resolve(&format!("{base}^{{commit}}"))
                .is_ok_and(|base| base != common.trim())
        })
    }

    pub fn files_of(&self, base: &str) -> Result<Vec<Listed>, String> {
        let entry = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let mut words = about.split(' ');
            Some(Listed {
                path: path.into(),
                mode: words.next()?.into(),
                id: words.nth(1)?.into(),
            })
        };
        let listing = output(&self.root, &["ls-tree", "-r", "-z", base])?;
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    /// The paths at which the working tree may differ from `base`, untracked ones included.
    pub fn touched_since(&self, base: &str) -> Result<Vec<String>, String> {
        // Unlike `git diff`, this does not refresh the index.
        let tracked = [
            "diff-index",
            "--name-only",
            "--no-renames",
            "-z",
            base,
            "--",
        ];
        let untracked = ["ls-files", "--others", "--exclude-standard", "-z"];
        let paths = output(&self.root, &tracked)? + &output(&self.root, &untracked)?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn remote_urls(&self) -> Vec<String> {
        let urls = output(
            &self.root,
            &["config", "--get-regexp", r"^remote\..*\.url$"],
        );
        let urls = urls.unwrap_or_default();
        let values = urls.lines().filter_map(|line| line.split_once(' '));
        values.map(|(_, url)| url.to_owned()).collect()
    }

    pub fn blob(&self, id: &str) -> Option<Vec<u8>> {
        let mut child = self.reader.lock().ok()?;
        writeln!(child.stdin.as_mut()?, "{id}").ok()?;
        // Nothing follows an answer until the next question, so the buffer cannot read too far.
        let mut answer = BufReader::new(child.stdout.as_mut()?);
        let mut header = String::new();
        answer.read_line(&mut header).ok()?;
        let size: usize = header.split_whitespace().nth(2)?.parse().ok()?;
        let mut bytes = vec![0; size + 1];
        answer.read_exact(&mut bytes).ok()?;
        bytes.pop();
        Some(bytes)
    }
}

impl Drop for Git {
    fn drop(&mut self) {
        if let Ok(child) = self.reader.get_mut() {
            // Waiting closes its input first, which ends it.
            let _ = child.wait();
        }
    }
}

fn command(directory: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.current_dir(directory).args(arguments);
    command.env("GIT_OPTIONAL_LOCKS", "0");
    command
}

fn output(directory: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = command(directory, arguments)
        .output()
        .map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        let complaint = String::from_utf8_lossy(&output.stderr);
        Err(complaint.lines().next().unwrap_or_default().into())
    }
}
