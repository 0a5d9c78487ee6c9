//! Finds a project's Java files.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{WalkBuilder, WalkState};

use super::{Project, Skipped};

#[derive(Default)]
pub struct Discovery {
    /// Sorted, each once, and with no symbolic link in its path.
    pub files: Vec<PathBuf>,
    /// The folders that were read, which are the ones to watch.
    pub folders: Vec<PathBuf>,
    pub skipped: Vec<Skipped>,
}

enum Found {
    File(PathBuf),
    Folder(PathBuf),
    Link(PathBuf),
    Unreadable(Skipped),
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

impl Project {
    /// The Java files at or under `start`, a canonical path, to `max_depth` levels if given.
    /// Ignored, hidden and excluded files and folders are left out.
    pub fn discover(&self, start: &Path, max_depth: Option<usize>) -> Discovery {
        let mut discovery = Discovery::default();
        let (mut starts, mut next) = (vec![start.to_owned()], 0);
        while let Some(folder) = starts.get(next) {
            let found = self.walk(folder, max_depth.filter(|_| next == 0));
            next += 1;
            for found in found {
                match found {
                    Found::File(path) => discovery.files.push(path),
                    Found::Folder(path) => discovery.folders.push(path),
                    Found::Unreadable(skipped) => discovery.skipped.push(skipped),
                    // Links are followed to their real paths, but not into what is read anyway, nor upwards.
                    Found::Link(link) => match dunce::canonicalize(&link) {
                        Ok(target) if target.starts_with(&self.root) || self.root.starts_with(&target) => {}
                        Ok(target) if starts.iter().any(|start| target.starts_with(start)) => {}
                        Ok(target) => starts.push(target),
                        Err(error) if is_java(&link) => discovery.skipped.push(Skipped::new(link, &error)),
                        Err(_) => {}
                    },
                }
            }
        }
        discovery.files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        discovery.files.dedup();
        discovery.skipped.sort();
        discovery
    }

    /// Whether discovery from `start` would find a file at `path`, which need not exist yet.
    pub fn would_discover(&self, start: &Path, path: &Path) -> bool {
        let Ok(inside) = path.strip_prefix(start) else { return false };
        let is_ignored = |mut rules: ignore::IncrementalIgnore| rules.matched(inside, false).is_ignore();
        self.includes(path)
            && !self.excludes(path)
            && !self.walker(start, None).build_matchers().into_iter().any(is_ignored)
    }

    fn walker(&self, start: &Path, max_depth: Option<usize>) -> WalkBuilder {
        // In a repository git's rules apply. Outside one, only the ignore files from `start` down.
        let in_repository = start.ancestors().any(|folder| folder.join(".git").exists());
        let mut builder = WalkBuilder::new(start);
        builder.max_depth(max_depth).git_global(false).require_git(in_repository);
        builder.parents(in_repository || start != self.root).threads(rayon::current_num_threads());
        builder
    }

    fn walk(&self, start: &Path, max_depth: Option<usize>) -> Vec<Found> {
        let found = Mutex::new(Vec::new());
        self.walker(start, max_depth).build_parallel().run(|| {
            Box::new(|entry| {
                let item = match entry {
                    Err(error) => error
                        .io_error()
                        .map(|cause| Found::Unreadable(Skipped::new(path_of(&error, start), cause))),
                    Ok(entry) if self.excludes(entry.path()) => return WalkState::Skip,
                    Ok(entry) if entry.path_is_symlink() => Some(Found::Link(entry.into_path())),
                    Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                        Some(Found::Folder(entry.into_path()))
                    }
                    Ok(entry) => self.includes(entry.path()).then(|| Found::File(entry.into_path())),
                };
                found.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).extend(item);
                WalkState::Continue
            })
        });
        found.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

fn path_of(error: &ignore::Error, start: &Path) -> PathBuf {
    match error {
        ignore::Error::WithPath { path, .. } => path.clone(),
        ignore::Error::WithDepth { err, .. } => path_of(err, start),
        _ => start.to_owned(),
    }
}
