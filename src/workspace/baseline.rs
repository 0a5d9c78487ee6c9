//! Where known code comes from: a [`Baseline`] file, or the old versions of files in git.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;

use super::{Commit, Project, Repository};
use crate::clones::{Fingerprint, Known, KnownMethod};
use crate::index::Index;
use crate::java;

const VERSION: u64 = 1;

/// Methods this large are remembered whatever `min-tokens` says, so that lowering it makes nothing new.
const REMEMBERED_TOKENS: usize = 40;

/// The methods of some files, by their paths from the project's root, with `/`.
#[derive(Default)]
pub struct Baseline {
    pub files: BTreeMap<String, Vec<KnownMethod>>,
}

/// A baseline in a format that this release does not know.
#[derive(Debug)]
pub struct NewerBaseline(u64);

impl std::fmt::Display for NewerBaseline {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "this baseline has version {}, from a newer twinlens; upgrade twinlens", self.0)
    }
}

impl std::error::Error for NewerBaseline {}

#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct Body {
    methods: Vec<Option<(String, String, String)>>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Baseline> {
        let read = || {
            ensure!(
                path.exists(),
                "there is no such baseline; `twinlens scan --write-baseline FILE` makes one"
            );
            ensure!(path.is_file(), "not a regular file");
            Baseline::parse(&encoding_rs::UTF_8.decode(&std::fs::read(path)?).0)
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn parse(text: &str) -> Result<Baseline> {
        let damaged = |cause: &dyn std::fmt::Display| {
            let has_conflict = text.lines().any(|line| line.starts_with("<<<<<<<"));
            let cause = if has_conflict { &"it has a merge conflict" } else { cause };
            anyhow!("this baseline is damaged ({cause}); restore it, or write it again with --write-baseline")
        };
        match serde_json::from_str::<Header>(text).map_err(|error| damaged(&error))?.version {
            VERSION => {}
            0 => return Err(damaged(&"there is no version 0")),
            newer => bail!(NewerBaseline(newer)),
        }
        let body: Body = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        let mut baseline = Baseline::default();
        for (path, signature, fingerprint) in body.methods.into_iter().flatten() {
            let fingerprint = Fingerprint::parse(&fingerprint)
                .ok_or_else(|| damaged(&format!("{signature} has no valid fingerprint")))?;
            baseline.files.entry(path).or_default().push(KnownMethod { signature, fingerprint });
        }
        Ok(baseline)
    }

    /// JSON, laid out for git's merges: a sorted line for each method, a blank line between files, no
    /// totals, and a `null` at the end so that every line has its comma.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(
            out,
            r#"{{"version": {VERSION}, "written_by": "twinlens scan --write-baseline", "methods": ["#
        )?;
        for (path, methods) in self.files.iter().filter(|(_, methods)| !methods.is_empty()) {
            let line =
                |old: &KnownMethod| serde_json::json!([path, old.signature, old.fingerprint.to_string()]);
            let mut lines: Vec<String> = methods.iter().map(|method| line(method).to_string()).collect();
            lines.sort_unstable();
            writeln!(out, "\n{},", lines.join(",\n"))?;
        }
        Ok(writeln!(out, "\nnull]}}")?)
    }

    pub fn into_known(self, root: &Path) -> Known {
        let locate = |path: &str| {
            path.split('/').fold(root.to_owned(), |mut whole, name| {
                if name == ".." {
                    _ = whole.pop()
                } else {
                    whole.push(name)
                }
                whole
            })
        };
        Known::of_all(self.files.into_iter().map(|(path, methods)| (locate(&path), methods)))
    }
}

/// Whether a known file takes part in a review. One that exists but is not read would seem deleted.
pub fn is_read_or_gone(index: &Index, path: &Path) -> bool {
    index.file_id(path).is_some() || !path.exists()
}

impl Project {
    /// The file that the `baseline` setting names.
    pub fn baseline_path(&self) -> Option<PathBuf> {
        (!self.settings.baseline.is_empty()).then(|| self.root.join(&self.settings.baseline))
    }

    /// The code in the baseline that the settings name.
    pub fn baseline(&self) -> Result<Option<Known>> {
        self.baseline_path().map(|path| Ok(Baseline::read(&path)?.into_known(&self.root))).transpose()
    }

    /// What is remembered of one text.
    pub fn known_methods(&self, text: &str) -> Result<Vec<KnownMethod>> {
        Ok(KnownMethod::all_of(&java::parse(text, self.settings.min_tokens.min(REMEMBERED_TOKENS))?))
    }

    /// The code at a commit, given the files that have changed since.
    pub fn known_at(
        &self,
        repository: &Repository,
        commit: Option<&Commit>,
        changed: &[PathBuf],
        index: &Index,
    ) -> Result<Known> {
        let files = changed.iter().filter(|path| is_read_or_gone(index, path)).cloned().collect();
        Ok(Known::of_changed(self.old_versions(repository, commit, files)?))
    }

    /// The methods of each file at a commit, for [`Known::of_changed`]. A file that was not there, or
    /// could not have been read, has none.
    pub fn old_versions(
        &self,
        repository: &Repository,
        commit: Option<&Commit>,
        files: Vec<PathBuf>,
    ) -> Result<Vec<(PathBuf, Vec<KnownMethod>)>> {
        let contents = match commit {
            Some(commit) => repository.read_at(commit, &files)?,
            None => vec![None; files.len()],
        };
        let methods = |bytes: Option<Vec<u8>>| self.known_methods(&self.decode(&bytes?).ok()?).ok();
        Ok(files
            .into_par_iter()
            .zip(contents)
            .map(|(file, bytes)| (file, methods(bytes).unwrap_or_default()))
            .collect())
    }
}
