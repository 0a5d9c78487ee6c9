//! From the paths on a command line to a detector that holds their files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::output::progress_bar;
use crate::clones::Detector;
use crate::index::Change;
use crate::workspace::{Overrides, Project, Skipped};

pub struct Loaded {
    /// That of the first path. Its settings decide the verdicts; each path's own decide what is read.
    pub project: Project,
    pub detector: Detector,
    pub skipped: Vec<Skipped>,
}

pub fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).with_context(|| path.display().to_string())
}

/// The project of a canonical path.
pub fn open_project(path: &Path, overrides: &Overrides) -> Result<Project> {
    Project::open(path, &from_working_directory(overrides)?)
}

/// A file named by a flag is relative to the working directory, and not to the project's root.
pub fn from_working_directory(overrides: &Overrides) -> Result<Overrides> {
    let mut overrides = overrides.clone();
    for file in [&mut overrides.model, &mut overrides.baseline].into_iter().flatten() {
        if !file.is_empty() {
            *file = std::path::absolute(&file)?.to_string_lossy().into_owned();
        }
    }
    Ok(overrides)
}

pub fn load(paths: &[PathBuf], overrides: &Overrides) -> Result<Loaded> {
    let starts = paths.iter().map(|path| canonical(path)).collect::<Result<Vec<_>>>()?;
    let project = open_project(starts.first().context("no path to scan")?, overrides)?;
    let mut detector = project.detector()?;
    let (mut batches, mut skipped) = (Vec::<(Project, Vec<PathBuf>)>::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for start in &starts {
        if batches.last().is_none_or(|(last, _)| last.root() != Project::root_of(start)) {
            batches.push((open_project(start, overrides)?, Vec::new()));
        }
        let Some((project, files)) = batches.last_mut() else { continue };
        let found = project.discover(start, None);
        files.extend(found.files.into_iter().filter(|file| starts.len() == 1 || seen.insert(file.clone())));
        skipped.extend(found.skipped);
    }
    let count = batches.iter().map(|(_, files)| files.len()).sum();
    if count == 0 && skipped.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        bail!("no Java files in {} (ignored, hidden and excluded files do not count)", names.join(", "));
    }
    let bar = progress_bar("Reading", count);
    let mut sources = Vec::new();
    for (project, files) in &batches {
        let (read, unreadable) = project.load(files, || bar.inc(1));
        sources.extend(read);
        skipped.extend(unreadable);
    }
    detector.update(sources.into_iter().map(Change::Put));
    skipped.sort();
    skipped.dedup();
    Ok(Loaded { project, detector, skipped })
}
