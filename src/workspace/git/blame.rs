//! The commit that last changed a method: [`Repository::history`].

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::{Commit, Repository, git, stdout};
use crate::java::{self, LineSpan, Method};
use crate::workspace::Project;

#[derive(Clone, Debug)]
pub enum History {
    Committed(LastChange),
    Uncommitted,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct LastChange {
    pub commit: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub subject: String,
}

impl Repository {
    /// The root of the innermost working tree around a path.
    pub fn top_of(path: &Path) -> Option<&Path> {
        path.ancestors().find(|folder| folder.is_absolute() && folder.join(".git").exists())
    }

    /// The working tree around a path and its `HEAD`, if there are both.
    pub fn with_head(path: &Path) -> Option<(Repository, Commit)> {
        let repository = Repository::around(path).ok()?;
        let head = repository.head().ok()??;
        Some((repository, head))
    }

    /// History only adds to a report, so where git cannot tell, nothing is said.
    pub fn history(&self, head: &Commit, project: &Project, file: &Path, method: &Method) -> Option<History> {
        let bytes = self.read_at(head, &[file.to_owned()]).ok()?.pop()?;
        let old = bytes.and_then(|bytes| project.parse_old(&bytes));
        let mut committed = old.iter().flat_map(|old| &old.methods);
        match committed.find(|old| old.code.hash == method.code.hash && old.signature == method.signature) {
            Some(old) => self.last_change(head, file, old.lines).ok()?.map(History::Committed),
            None => Some(History::Uncommitted),
        }
    }

    /// The newest commit among those that wrote some lines of a file as it is at `commit`, white space
    /// aside. None where a shallow clone does not reach that far.
    fn last_change(&self, commit: &Commit, file: &Path, lines: LineSpan) -> Result<Option<LastChange>> {
        let mut command = git(&self.root);
        command.args([
            "blame",
            "--incremental",
            "--no-textconv",
            "-w",
            "-L",
            &format!("{},{}", lines.start, lines.end),
        ]);
        let output = stdout(command.args([commit.id(), "--"]).arg(file.strip_prefix(&self.root)?))?;
        // Each entry starts with its commit and ends with its file. A commit is described only once.
        let (mut changes, mut entry) = (Vec::new(), None::<LastChange>);
        for line in String::from_utf8_lossy(&output).lines() {
            let (key, value) = line.split_once(' ').unwrap_or((line, ""));
            match (key, &mut entry) {
                (_, None) => entry = Some(LastChange { commit: key.to_owned(), ..LastChange::default() }),
                ("committer-time", Some(entry)) => entry.time = value.parse()?,
                ("summary", Some(entry)) => entry.subject = value.to_owned(),
                ("boundary", Some(entry)) if self.is_shallow() => entry.time = 0,
                ("filename", _) => changes.extend(entry.take().filter(|change| change.time != 0)),
                _ => {}
            }
        }
        // Newer commits come first, which settles those of one second.
        Ok(changes.into_iter().min_by_key(|change| std::cmp::Reverse(change.time)))
    }
}

impl Project {
    /// An earlier version of a file, with methods of every size.
    pub fn parse_old(&self, bytes: &[u8]) -> Option<java::JavaFile> {
        java::parse(&self.decode(bytes).ok()?, 0).ok()
    }
}
