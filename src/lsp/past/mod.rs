//! What the workspace was before today's work, as the server holds it: [`Past`].
//!
//! "Before" is a file at git's `HEAD`, or outside git the file as it was opened. A [`Historian`] asks
//! git on a thread of its own, so that no edit waits for a process.

mod annotator;
mod historian;
mod signals;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use annotator::{Annotator, Job};
pub use historian::{Historian, News};

use crate::clones::beginning::MIN_TYPED_TOKENS;
use crate::clones::{Known, KnownMethod};
use crate::java::{self, JavaFile};

/// An earlier version of a file. It is parsed only once it is needed.
#[derive(Default)]
pub struct OldFile {
    pub text: String,
    java: OnceLock<JavaFile>,
}

impl OldFile {
    pub fn new(text: String) -> Arc<OldFile> {
        Arc::new(OldFile { text, java: OnceLock::new() })
    }

    /// With the short methods too, which may since have grown.
    pub fn java(&self) -> &JavaFile {
        self.java.get_or_init(|| java::parse(&self.text, MIN_TYPED_TOKENS).unwrap_or_default())
    }
}

type OldFiles = FxHashMap<PathBuf, Arc<OldFile>>;

pub struct Past {
    as_opened: OldFiles,
    /// From git: the open files, and those that differ on disk. One that is not committed is empty.
    committed: OldFiles,
    /// Of the files that are known to have changed. Any other is as it was.
    known: Known,
    /// By the root of their project. None until they have been read.
    baselines: Option<Vec<(PathBuf, Known)>>,
}

impl Default for Past {
    fn default() -> Past {
        let (as_opened, committed) = Default::default();
        Past { as_opened, committed, known: Known::of_changed([]), baselines: None }
    }
}

impl Past {
    pub fn before(&self, path: &Path) -> Option<&OldFile> {
        self.committed.get(path).or_else(|| self.as_opened.get(path)).map(|old| &**old)
    }

    pub fn known(&self) -> &Known {
        &self.known
    }

    pub fn is_loaded(&self) -> bool {
        self.baselines.is_some()
    }

    /// That of the innermost project around a path.
    pub fn baseline(&self, path: &Path) -> Option<&Known> {
        let around = self.baselines.iter().flatten().filter(|(root, _)| path.starts_with(root));
        around.max_by_key(|(root, _)| root.as_os_str().len()).map(|(_, known)| known)
    }

    /// Whether the historian need not hear of a change to a file.
    pub fn follows(&self, path: &Path) -> bool {
        self.committed.contains_key(path)
    }

    pub fn opened(&mut self, path: &Path, text: &str) {
        self.as_opened.entry(path.to_owned()).or_insert_with(|| OldFile::new(text.to_owned()));
    }

    /// Takes note of a buffer's text. One that is as it was costs nothing more.
    pub fn saw(&mut self, path: &Path, text: &str) {
        if !self.known.lists(path)
            && let Some(old) = self.before(path).filter(|old| old.text != text)
        {
            self.known.insert(path.to_owned(), KnownMethod::all_of(old.java()));
        }
    }

    pub fn closed(&mut self, path: &Path) {
        self.as_opened.remove(path);
        if !self.follows(path) {
            self.known.retain(|listed| listed != path);
        }
    }

    /// Every buffer must then be seen again.
    pub fn set_committed(&mut self, committed: OldFiles, known: Known) {
        (self.committed, self.known) = (committed, known);
    }

    pub fn set_baselines(&mut self, baselines: Vec<(PathBuf, Known)>) {
        self.baselines = Some(baselines);
    }
}
