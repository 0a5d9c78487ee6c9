//! What git knows of a workspace: [`Repository`].
//!
//! A workspace may come from anyone, and its git configuration can name programs. So only plumbing
//! commands run, with hooks, filters, file monitors and every transport switched off.

mod blame;

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustc_hash::FxHashMap;

pub use blame::{History, LastChange};

use super::{MAX_FILE_BYTES, path_from_bytes};

/// More paths than this may not fit on a command line.
const MAX_ARGUMENTS: usize = 64;

/// Set inside a git hook, relative to another folder than the one that is asked about.
const LOCATING_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// A working tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    root: PathBuf,
    git_folder: PathBuf,
    common_folder: PathBuf,
}

/// A commit's full id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit(String);

impl Commit {
    pub fn id(&self) -> &str {
        &self.0
    }
}

impl Repository {
    /// The working tree that holds a canonical path.
    pub fn around(path: &Path) -> Result<Repository> {
        let root = Repository::top_of(path);
        let root = root.with_context(|| format!("{} is not in a git repository", path.display()))?;
        let folder = |flag: &str| -> Result<PathBuf> {
            let answer = stdout(git(root).args(["rev-parse", flag]))?;
            Ok(dunce::canonicalize(root.join(path_from_bytes(answer.trim_suffix(b"\n"))))?)
        };
        Ok(Repository {
            git_folder: folder("--git-dir")?,
            common_folder: folder("--git-common-dir")?,
            root: root.to_owned(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Holds this working tree's `HEAD` and index.
    pub fn git_folder(&self) -> &Path {
        &self.git_folder
    }

    /// Holds the branches. It differs from the git folder in a linked worktree.
    pub fn common_folder(&self) -> &Path {
        &self.common_folder
    }

    /// None before the first commit.
    pub fn head(&self) -> Result<Option<Commit>> {
        self.commit("HEAD")
    }

    /// The commit at which `HEAD` left `revision`. None for `HEAD` itself before the first commit.
    pub fn merge_base(&self, revision: &str) -> Result<Option<Commit>> {
        let head = self.head()?;
        if revision == "HEAD" {
            return Ok(head);
        }
        let Some(other) = self.commit(revision)? else { bail!("{}", self.unknown_revision(revision)?) };
        let head = head.context("the current branch has no commit yet")?;
        match self.ask_for_commit(&["merge-base", head.id(), other.id()])? {
            Some(base) => Ok(Some(base)),
            None if self.is_shallow() => bail!(
                "this clone is shallow, and does not reach back to where HEAD left {revision}; \
                 run `git fetch --unshallow`"
            ),
            None => bail!("HEAD and {revision} have no history in common"),
        }
    }

    /// The Java files that may differ from `commit`, sorted: committed, staged, unstaged and untracked
    /// work, deleted files included. A file that was only touched can be among them. Submodules are not.
    pub fn changed_files(&self, commit: Option<&Commit>) -> Result<Vec<PathBuf>> {
        let list = |arguments: &[&str]| {
            stdout(self.git_without_filters()?.args(arguments).args(["-z", "--", "*.java"]))
        };
        let mut names = list(&["ls-files", "--others", "--exclude-standard"])?;
        names.extend(match commit {
            None => list(&["ls-files", "--cached"])?,
            Some(commit) => {
                list(&["diff-index", "--name-only", "--no-renames", "--ignore-submodules", commit.id()])?
            }
        });
        let mut files: Vec<PathBuf> =
            records(&names).map(|name| self.root.join(path_from_bytes(name))).collect();
        files.sort_unstable();
        files.dedup();
        Ok(files)
    }

    /// The bytes of each file at `commit`: none where it was no regular file, or too large to read.
    pub fn read_at(&self, commit: &Commit, files: &[PathBuf]) -> Result<Vec<Option<Vec<u8>>>> {
        let blobs = self.blobs(commit, files)?;
        let mut questions = tempfile::tempfile()?;
        let ids: String = files.iter().filter_map(|file| blobs.get(file)).flat_map(|id| [id, "\n"]).collect();
        questions.write_all(ids.as_bytes())?;
        questions.rewind()?;
        let missing = || {
            format!(
                "git lacks some files of commit {0}; in a partial clone, `git diff --stat {0}` fetches them",
                &commit.id()[..12]
            )
        };
        let answers =
            stdout(git(&self.root).args(["cat-file", "--batch"]).stdin(questions)).with_context(missing)?;
        let mut rest = &answers[..];
        let mut next = || -> Option<&[u8]> {
            let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
            let size = str::from_utf8(header).ok()?.split_whitespace().nth(2)?.parse().ok()?;
            rest = after.get(size + 1..)?;
            Some(&after[..size])
        };
        let read = |file| match blobs.contains_key(file) {
            true => {
                next().with_context(missing).map(|all| (all.len() <= MAX_FILE_BYTES).then(|| all.to_vec()))
            }
            false => Ok(None),
        };
        files.iter().map(read).collect()
    }

    /// The object ids of regular files, at least of those among `files`.
    fn blobs(&self, commit: &Commit, files: &[PathBuf]) -> Result<FxHashMap<PathBuf, String>> {
        let inside: Vec<&Path> = files.iter().filter_map(|file| file.strip_prefix(&self.root).ok()).collect();
        if inside.is_empty() {
            return Ok(FxHashMap::default());
        }
        let mut command = git(&self.root);
        command.args(["--literal-pathspecs", "ls-tree", "-r", "-z", commit.id(), "--"]);
        let listing = stdout(command.args(inside.iter().filter(|_| inside.len() <= MAX_ARGUMENTS)))?;
        let blob = |record: &[u8]| {
            let (fields, name) = record.split_at(memchr::memchr(b'\t', record)?);
            let id = str::from_utf8(fields.strip_prefix(b"100")?).ok()?.rsplit(' ').next()?;
            Some((self.root.join(path_from_bytes(&name[1..])), id.to_owned()))
        };
        Ok(records(&listing).filter_map(blob).collect())
    }

    fn commit(&self, revision: &str) -> Result<Option<Commit>> {
        ensure!(!revision.starts_with('-'), "{revision} is not a revision");
        self.ask_for_commit(&["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")])
    }

    fn ask_for_commit(&self, arguments: &[&str]) -> Result<Option<Commit>> {
        let id = stdout_if_any(git(&self.root).args(arguments))?;
        Ok((!id.is_empty()).then(|| Commit(String::from_utf8_lossy(id.trim_ascii()).into_owned())))
    }

    fn is_shallow(&self) -> bool {
        self.common_folder.join("shallow").exists()
    }

    fn unknown_revision(&self, revision: &str) -> Result<String> {
        let branch = revision.trim_prefix("origin/");
        let remote = format!("origin/{branch}");
        let depth = if self.is_shallow() { " --unshallow" } else { "" };
        let is_commit =
            revision.contains(['~', '^']) || revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        let advice = if self.commit(&remote)?.is_some() {
            format!("did you mean {remote}?")
        } else if is_commit {
            format!("run `git fetch{depth}`")
        } else {
            format!(
                "if it is a branch, run `git fetch{depth} origin {branch}:refs/remotes/{remote}` and use {remote}"
            )
        };
        let clone = if self.is_shallow() { "shallow clone" } else { "repository" };
        Ok(format!("this {clone} has no revision {revision}; {advice}"))
    }

    /// Git cleans a file through its filter whenever the file's time cannot vouch for its content.
    fn git_without_filters(&self) -> Result<Command> {
        let keys = stdout_if_any(git(&self.root).args([
            "config",
            "-z",
            "--name-only",
            "--get-regexp",
            r"^filter\.",
        ]))?;
        let mut command = git(&self.root);
        for key in records(&keys) {
            let key = str::from_utf8(key).ok().filter(|key| !key.contains('='));
            command.arg("-c").arg(format!("{}=", key.context("a git filter cannot be switched off")?));
        }
        Ok(command)
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).arg("--no-pager").stdin(Stdio::null());
    command.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
    command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")]);
    for name in
        LOCATING_VARIABLES.iter().chain(&["GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_CONFIG"])
    {
        command.env_remove(name);
    }
    command
}

fn stdout(command: &mut Command) -> Result<Vec<u8>> {
    answer(command, &[0])
}

/// For the commands that say "there is none" with status 1.
fn stdout_if_any(command: &mut Command) -> Result<Vec<u8>> {
    answer(command, &[0, 1])
}

fn answer(command: &mut Command, good_statuses: &[i32]) -> Result<Vec<u8>> {
    let Output { status, stdout, stderr } = command.output().context("cannot run git")?;
    match status.code() {
        Some(code) if good_statuses.contains(&code) => Ok(stdout),
        _ => Err(anyhow!(
            "git: {}",
            String::from_utf8_lossy(&stderr).split_whitespace().collect::<Vec<_>>().join(" ")
        )),
    }
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}
