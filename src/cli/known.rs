//! `--baseline`, `--write-baseline` and `--since`: the code that a scan takes as known.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::output::write_atomically;
use crate::clones::{Known, KnownMethod};
use crate::index::Index;
use crate::report::{Report, relative};
use crate::workspace::{Baseline, Commit, NewerBaseline, Project, Repository};

/// What `--since` compares the working tree with.
pub struct Since {
    pub repository: Repository,
    /// None before the first commit.
    pub base: Option<Commit>,
    /// As from [`Repository::changed_files`].
    pub changed: Vec<PathBuf>,
}

impl Since {
    /// `paths` are canonical.
    pub fn ask_git(revision: &str, paths: &[PathBuf]) -> Result<Since> {
        let repository = Repository::around(paths.first().context("no path to scan")?)?;
        for path in paths {
            let is_inside = Repository::around(path)? == repository;
            ensure!(is_inside, "--since needs one repository, and {} is in another", path.display());
        }
        let base = repository.merge_base(revision)?;
        Ok(Since { changed: repository.changed_files(base.as_ref())?, repository, base })
    }

    pub fn known(&self, project: &Project, index: &Index) -> Result<Known> {
        project.known_at(&self.repository, self.base.as_ref(), &self.changed, index)
    }
}

/// Writes the methods of the scanned files. What the file says of others that still exist is kept,
/// and so is what it says of those that could not be read.
pub fn write_baseline(file: &Path, report: &Report, scanned: &[PathBuf]) -> Result<()> {
    let Report { project, index, .. } = report;
    let mut baseline = match Baseline::read(file) {
        Err(error) if error.is::<NewerBaseline>() => return Err(error),
        old => old.unwrap_or_default(),
    };
    baseline.files.retain(|path, _| {
        let path = project.root().join(path);
        report.skipped.iter().any(|unread| path.starts_with(&unread.path))
            || dunce::canonicalize(path)
                .is_ok_and(|path| !scanned.iter().any(|start| path.starts_with(start)))
    });
    let remember = |file| {
        // The index lacks the methods that `min-tokens` leaves out.
        let methods = report.text(file).and_then(|text| project.known_methods(&text).ok());
        let source = index.file(file);
        (relative(&source.path, project.root()), methods.unwrap_or_else(|| KnownMethod::all_of(&source.java)))
    };
    baseline.files.par_extend(index.files().into_par_iter().map(remember));
    write_atomically(file, |out| baseline.write(out))
}
