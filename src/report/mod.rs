//! A survey, written out for people and for programs.

pub mod comparison;
pub mod html;
pub mod json;
pub mod text;
pub mod wording;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::clones::Survey;
use crate::index::{FileId, Index};
use crate::workspace::{Project, Skipped};

/// What every format is written from.
pub struct Report<'a> {
    pub project: &'a Project,
    pub index: &'a Index,
    pub survey: &'a Survey,
    pub skipped: &'a [Skipped],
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
        let paths =
            index.files().into_iter().map(|file| (file, relative(&index.file(file).path, &base))).collect();
        Report { project, index, survey, skipped, base, paths }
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
