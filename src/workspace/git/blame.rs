//! The commit that last changed some lines: [`Repository::last_change`].

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::{Commit, Repository, git, stdout};
use crate::java::LineSpan;

#[derive(Clone, Debug, Default, Serialize)]
pub struct LastChange {
    pub commit: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub subject: String,
}

impl Repository {
    /// The newest commit among those that wrote some lines of a file as it is at `commit`, white space
    /// aside. None where a shallow clone does not reach that far.
    pub fn last_change(&self, commit: &Commit, file: &Path, lines: LineSpan) -> Result<Option<LastChange>> {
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
