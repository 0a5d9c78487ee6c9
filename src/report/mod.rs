//! A survey, written out for people and for programs.

pub mod comparison;
pub mod cpd;
pub mod diverged;
pub mod drift;
pub mod gitlab;
pub mod html;
mod issues;
pub mod json;
pub mod sarif;
pub mod spot;
pub mod submissions;
mod summary;
pub mod text;
pub mod wording;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::clones::{Drift, Group, Survey};
use crate::index::{FileId, Index, MethodId};
use crate::workspace::{Project, Skipped};
use summary::Totals;

/// All but `/` and the unreserved characters.
pub(crate) const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What every format is written from.
pub struct Report<'a> {
    pub project: &'a Project,
    pub index: &'a Index,
    pub survey: &'a Survey,
    pub skipped: &'a [Skipped],
    /// The baseline or revision, if the survey has only what is new since one.
    pub new_since: Option<String>,
    /// With `--since`, the changes that close twins did not get.
    pub drifts: Vec<Drift>,
    /// The folder that paths are relative to.
    base: PathBuf,
    paths: FxHashMap<FileId, String>,
}

impl<'a> Report<'a> {
    pub fn new(
        project: &'a Project,
        index: &'a Index,
        survey: &'a Survey,
        skipped: &'a [Skipped],
        base: PathBuf,
    ) -> Report<'a> {
        let paths = index
            .files()
            .into_par_iter()
            .with_min_len(256)
            .map(|file| (file, relative(&index.file(file).path, &base)))
            .collect();
        Report { project, index, survey, skipped, new_since: None, drifts: Vec::new(), base, paths }
    }

    /// A file's path from the working directory, with `/`.
    pub fn path(&self, file: FileId) -> &str {
        &self.paths[&file]
    }

    pub fn relative(&self, path: &Path) -> String {
        relative(path, &self.base)
    }

    /// A file's text, unless it has changed since it was indexed.
    pub fn text(&self, file: FileId) -> Option<String> {
        let source = self.index.file(file);
        self.project.read(&source.path).ok().filter(|text| source.java.is_of(text))
    }
}

pub(crate) fn centre_first(group: &Group) -> impl Iterator<Item = MethodId> {
    let others = group.members.iter().filter(|&&member| member != group.centre);
    [&group.centre].into_iter().chain(others).copied()
}

/// A path from `base`, with `/`.
pub fn relative(path: &Path, base: &Path) -> String {
    let inside = path.strip_prefix(base).map(Cow::Borrowed).ok();
    let path =
        inside.or_else(|| pathdiff::diff_paths(path, base).map(Cow::Owned)).unwrap_or(Cow::Borrowed(path));
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// Users' text for a terminal: characters that would move the cursor or reorder the line are spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
