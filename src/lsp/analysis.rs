//! The detector over the files on disk, with the editor's buffers laid on top. No protocol types.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::past::Past;
use crate::clones::{Detector, Findings};
use crate::index::{Change, FileId, Index, SourceFile};
use crate::workspace::{Project, Roots};

/// Changed files indexed in one step, between which edits and requests get their turn.
const FILES_PER_STEP: usize = 128;

pub struct Analysis {
    roots: Arc<Roots>,
    detector: Detector,
    /// Rises with every change that can alter a diagnostic.
    revision: u64,
    /// Rises only with those that can alter a twin or a group, which opening or closing a saved file cannot.
    twins_revision: u64,
    methods: usize,
    past: Past,
    buffers: FxHashMap<PathBuf, Buffer>,
    /// Changes on disk that are not indexed yet. None is a removal.
    pending: BTreeMap<PathBuf, Option<SourceFile>>,
}

struct Buffer {
    /// None for a file that is ignored or excluded, which stays out of the index.
    project: Option<Project>,
    text: String,
    /// The file on disk, which comes back when the buffer closes.
    saved: Option<SourceFile>,
}

impl Analysis {
    pub fn new(roots: Arc<Roots>) -> Analysis {
        let (past, buffers, pending) = Default::default();
        Analysis {
            detector: roots.detector(),
            roots,
            revision: 0,
            twins_revision: 0,
            methods: 0,
            past,
            buffers,
            pending,
        }
    }

    pub fn roots(&self) -> &Arc<Roots> {
        &self.roots
    }

    pub fn detector(&self) -> &Detector {
        &self.detector
    }

    pub fn index(&self) -> &Index {
        self.detector.index()
    }

    pub fn past(&self) -> &Past {
        &self.past
    }

    /// Changes what "before" means, which alters no twin.
    pub fn change_past(&mut self, change: impl FnOnce(&mut Past)) {
        change(&mut self.past);
        self.buffers.iter().for_each(|(path, buffer)| self.past.saw(path, &buffer.text));
    }

    pub fn opened(&mut self, path: &Path, text: &str) {
        self.past.opened(path, text);
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn twins_revision(&self) -> u64 {
        self.twins_revision
    }

    pub fn method_count(&self) -> usize {
        self.methods
    }

    pub fn findings(&self, path: &Path) -> Findings {
        self.index().file_id(path).map_or_default(|file| self.detector.findings(file))
    }

    pub fn buffer_text(&self, path: &Path) -> Option<&str> {
        self.buffers.get(path).map(|buffer| buffer.text.as_str())
    }

    /// The text that a file was indexed from, unless the disk has moved on.
    pub fn text(&self, file: FileId) -> Option<Cow<'_, str>> {
        let source = self.index().file(file);
        if let Some(text) = self.buffer_text(&source.path) {
            return Some(Cow::Borrowed(text));
        }
        let text = self.roots.project_around(&source.path).read(&source.path).ok()?;
        source.java.is_of(&text).then_some(Cow::Owned(text))
    }

    /// Takes new settings or ignore rules. Every buffer must then be given again.
    pub fn set_roots(&mut self, roots: Arc<Roots>) {
        if !roots.is_like(&self.roots) {
            self.detector.set_policy(roots.policy());
            self.twins_revision += 1;
        }
        for (path, buffer) in &mut self.buffers {
            buffer.project = roots.reader_of(path).cloned();
        }
        self.roots = roots;
        self.revision += 1;
    }

    /// Takes a detector that holds the whole disk. Every buffer must then be given again.
    pub fn replace_disk(&mut self, detector: Detector) {
        let old = std::mem::replace(&mut self.detector, detector);
        std::thread::spawn(move || drop(old));
        self.detector.set_policy(self.roots.policy());
        self.pending.clear();
        let index = self.detector.index();
        for (path, buffer) in &mut self.buffers {
            buffer.saved = indexed(index, path).cloned();
        }
        self.methods = index.files().into_iter().map(|file| index.methods_of(file).len()).sum();
        self.revision += 1;
        self.twins_revision += 1;
    }

    pub fn queue_disk_changes(&mut self, changes: Vec<Change>) {
        for change in changes {
            let (path, source) = match change {
                Change::Put(source) => (source.path.clone(), Some(source)),
                Change::Remove(path) => (path, None),
            };
            match self.buffers.get_mut(&path) {
                Some(buffer) => buffer.saved = source,
                None => _ = self.pending.insert(path, source),
            }
        }
    }

    /// Indexes some of the queued changes, and says whether there were any.
    pub fn index_queued(&mut self) -> bool {
        let files: Vec<_> = std::iter::from_fn(|| self.pending.pop_first()).take(FILES_PER_STEP).collect();
        let any = !files.is_empty();
        self.update(files);
        any
    }

    /// Works a little on the typing hint's threshold, and says whether there was anything to do.
    pub fn calibrate_hint(&mut self) -> bool {
        self.roots.settings().already_exists && self.detector.calibrate()
    }

    /// Lays a buffer over its file. A text that cannot be read leaves the file out.
    pub fn set_buffer(&mut self, path: &Path, text: String) -> Result<()> {
        let buffer = self.buffers.entry(path.to_owned()).or_insert_with(|| Buffer {
            project: self.roots.reader_of(path).cloned(),
            text: String::new(),
            saved: self.pending.remove(path).unwrap_or_else(|| indexed(self.detector.index(), path).cloned()),
        });
        let (source, outcome) = match buffer.project.as_ref().map(|project| project.source(path, &text)) {
            Some(Err(error)) => (None, Err(error)),
            source => (source.and_then(Result::ok), Ok(())),
        };
        self.past.saw(path, &text);
        buffer.text = text;
        self.update(vec![(path.to_owned(), source)]);
        outcome
    }

    pub fn close_buffer(&mut self, path: &Path) {
        self.past.closed(path);
        if let Some((path, buffer)) = self.buffers.remove_entry(path) {
            self.update(vec![(path, buffer.saved)]);
        }
    }

    /// Each path comes once.
    fn update(&mut self, files: Vec<(PathBuf, Option<SourceFile>)>) {
        // Even the same text can be new or old by now, since a buffer brings its past along.
        self.revision += u64::from(!files.is_empty());
        let mut changes = Vec::new();
        for (path, source) in files {
            let old = indexed(self.detector.index(), &path);
            if old.map(reading) == source.as_ref().map(reading) {
                continue;
            }
            let count = |source: Option<&SourceFile>| source.map_or(0, |source| source.java.methods.len());
            self.methods = self.methods + count(source.as_ref()) - count(old);
            changes.extend(source.map(Change::Put).or(old.map(|_| Change::Remove(path))));
        }
        if !changes.is_empty() {
            self.twins_revision += 1;
            self.detector.update(changes);
        }
    }
}

fn indexed<'i>(index: &'i Index, path: &Path) -> Option<&'i SourceFile> {
    index.file_id(path).map(|file| index.file(file))
}

/// What two readings of one file can differ in: the text, `min-tokens`, and the root that classes it.
fn reading(source: &SourceFile) -> impl PartialEq + use<> {
    (source.java.text_hash, source.java.methods.len(), source.test, source.generated, source.module)
}
