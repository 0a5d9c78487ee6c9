//! Which of a class's submissions were copied from each other: [`Class::ranking`].
//!
//! Solutions to one task are all clones, so the detector's verdict says nothing here. What counts is
//! how much two submissions share that the rest of the class does not.

mod evidence;
mod ranking;
mod read;
mod traits;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use evidence::{Evidence, Passage};
pub use ranking::{Cluster, Pair, Ranking};
pub use read::{Contents, MAX_FILES, MAX_UNPACKED_BYTES, SourceText};
use traits::{OwnNames, Trait};

use crate::java::lex;
use crate::workspace::{Project, Skipped};

/// Every pair is scored, so the cost is quadratic.
pub const MAX_SUBMISSIONS: usize = 10_000;

/// A file, folder or zip. Its texts are not kept: [`Class::contents`] reads them again.
pub struct Submission {
    pub name: String,
    pub files: usize,
    path: PathBuf,
    traits: Vec<Trait>,
}

pub struct Class {
    /// By name.
    pub submissions: Vec<Submission>,
    /// The names of the entries in which there is no Java.
    pub without_java: Vec<String>,
    /// Paths start at the class's folder.
    pub skipped: Vec<Skipped>,
    /// What sharing each trait proves. The base code's traits are absent.
    weights: FxHashMap<Trait, f32>,
    project: Project,
}

impl Class {
    /// What is directly in `folder`, but for hidden entries and the base code. Both paths are canonical.
    pub fn entries(folder: &Path, base_code: Option<&Path>) -> Result<Vec<PathBuf>> {
        let mut entries = Vec::new();
        for entry in std::fs::read_dir(folder).with_context(|| folder.display().to_string())? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') && !read::is_litter(&name) && Some(&*entry.path()) != base_code {
                entries.push(entry.path());
            }
            ensure!(entries.len() <= MAX_SUBMISSIONS, "more than the limit of {MAX_SUBMISSIONS} submissions");
        }
        entries.sort();
        Ok(entries)
    }

    /// Reads each entry as one submission, and calls `on_entry` after each.
    pub fn read(
        entries: &[PathBuf],
        base_code: Option<&Path>,
        project: Project,
        on_entry: impl Fn() + Sync,
    ) -> Result<Class> {
        let given = base_code.map(|path| base_traits(path, &project)).transpose()?.unwrap_or_default();
        let read = |path: &PathBuf| {
            let Contents { files, skipped } = Contents::read(path, &project);
            on_entry();
            let name = read::name_of(path);
            (Submission { name, files: files.len(), path: path.clone(), traits: traits_of(&files) }, skipped)
        };
        let (mut submissions, mut without_java, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for (submission, unread) in entries.par_iter().map(read).collect::<Vec<_>>() {
            if submission.files > 0 {
                submissions.push(submission);
            } else if unread.is_empty() {
                without_java.push(submission.name);
            }
            skipped.extend(unread);
        }
        let mut weights = weights(&submissions);
        weights.retain(|known, _| given.binary_search(known).is_err());
        Ok(Class { submissions, without_java, skipped, weights, project })
    }

    pub fn contents(&self, submission: usize) -> Contents {
        Contents::read(&self.submissions[submission].path, &self.project)
    }

    fn weight(&self, of: Trait) -> f32 {
        self.weights.get(&of).copied().unwrap_or(0.0)
    }
}

fn base_traits(path: &Path, project: &Project) -> Result<Vec<Trait>> {
    let Contents { files, skipped } = Contents::read(path, project);
    if let Some(Skipped { path, reason }) = skipped.first() {
        anyhow::bail!("cannot read the base code: {}: {reason}", path.display());
    }
    ensure!(!files.is_empty(), "no Java in the base code, {}", path.display());
    Ok(traits_of(&files))
}

fn traits_of(files: &[SourceText]) -> Vec<Trait> {
    let lexed: Vec<_> = files.iter().map(|file| (file.text.as_str(), lex(&file.text))).collect();
    let own = OwnNames::of(lexed.iter().map(|(text, lexed)| (*text, lexed)));
    own.traits(lexed.iter().map(|(text, lexed)| (*text, lexed, 0..text.len())))
}

/// A trait that two submissions have counts in full, and one that all have hardly at all.
fn weights(submissions: &[Submission]) -> FxHashMap<Trait, f32> {
    /// On the development tasks a power of 1 left common code too heavy in a class of 17, and
    /// a power of 2 lost copies that had been edited throughout.
    const STEEPNESS: f32 = 1.5;
    let mut holders = FxHashMap::<Trait, u32>::default();
    for &held in submissions.iter().flat_map(|submission| &submission.traits) {
        *holders.entry(held).or_default() += 1;
    }
    let rarity = |holders: u32| ((submissions.len().max(2) + 1) as f32 / holders.max(2) as f32).ln();
    let weigh = |(held, count): (Trait, u32)| {
        (held, held.sort.weight() * (rarity(count) / rarity(2)).powf(STEEPNESS))
    };
    holders.into_iter().map(weigh).collect()
}
