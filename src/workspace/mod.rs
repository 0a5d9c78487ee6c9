//! The disk: settings, discovery and decoding. Knows nothing of scoring.

mod accept;
mod baseline;
mod discover;
mod git;
mod layout;
mod mirror;
mod read;
mod replace;
mod roots;
mod settings;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use encoding_rs::Encoding;
use globset::{GlobBuilder, GlobSet};

pub use baseline::{Baseline, NewerBaseline, is_read_or_gone};
pub use discover::{Discovery, is_java};
pub use git::{Commit, History, LastChange, Repository};
pub use mirror::{DiskUpdate, Mirror};
pub use read::{MAX_FILE_BYTES, Skipped};
pub use replace::replace_file;
pub use roots::Roots;
pub use settings::{Acceptance, Overrides, SETTINGS_FILE, Settings, Severity};

use crate::clones::{Accepted, Detector, Model, Policy};
use crate::forest::Probability;
use crate::index::Change;

/// A tree of sources under one set of settings.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    settings: Settings,
    encoding: &'static Encoding,
    include: GlobSet,
    exclude: GlobSet,
}

impl Project {
    /// The project that a canonical path belongs to. Its root is the nearest folder, from the path
    /// up, with a `twinlens.toml` or a `.git`; without one, the path's own folder.
    pub fn open(path: &Path, overrides: &Overrides) -> Result<Project> {
        let root = Project::root_of(path);
        let file = root.join(SETTINGS_FILE);
        let settings = Settings::parse(&encoding_rs::UTF_8.decode(&settings_bytes(&file)?).0)
            .map_err(|error| anyhow!("{}:{error}", file.display()))?;
        Project::new(root.to_owned(), settings.overridden(overrides))
    }

    pub fn root_of(path: &Path) -> &Path {
        let own = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        own.ancestors()
            .find(|folder| folder.join(SETTINGS_FILE).exists() || folder.join(".git").exists())
            .unwrap_or(own)
    }

    pub fn new(root: PathBuf, settings: Settings) -> Result<Project> {
        settings.check()?;
        let encoding = Encoding::for_label_no_replacement(settings.encoding.as_bytes());
        Ok(Project {
            encoding: encoding.with_context(|| format!("unknown encoding {:?}", settings.encoding))?,
            include: glob_set(&settings.include)?,
            exclude: glob_set(&settings.exclude)?,
            root,
            settings,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// An empty detector with this project's model and policy.
    pub fn detector(&self) -> Result<Detector> {
        Ok(Detector::new(self.model()?, self.policy()?))
    }

    /// A detector that holds every file under a folder. Those that cannot be read are left out in silence.
    pub fn filled_detector(&self, folder: &Path) -> Result<Detector> {
        let mut detector = self.detector()?;
        let (sources, _) = self.load(&self.discover(folder, None).files, || {});
        detector.update(sources.into_iter().map(Change::Put));
        Ok(detector)
    }

    pub fn model(&self) -> Result<Model> {
        if self.settings.model.is_empty() {
            return Model::shipped();
        }
        read_model(&self.root.join(&self.settings.model), Model::from_bytes)
    }

    pub fn policy(&self) -> Result<Policy> {
        let settings = &self.settings;
        let mut accepted = Accepted::default();
        for group in &settings.accept {
            let methods = group.paths_and_names().collect::<Result<Vec<_>>>()?;
            accepted.add_group(methods.into_iter().map(|(path, name)| (self.root.join(path), name)));
        }
        Ok(Policy {
            threshold: Probability(settings.threshold as f32),
            show_tests: settings.tests,
            show_overloads: settings.overloads,
            show_generated: settings.generated,
            fragments: settings.fragments,
            accepted,
        })
    }

    /// Whether the `exclude` setting leaves out a file or folder.
    pub fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty() && self.exclude.is_match(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// Whether a path is that of a Java file which the `include` setting lets in.
    pub fn includes(&self, path: &Path) -> bool {
        is_java(path)
            && (self.include.is_empty()
                || self.include.is_match(path.strip_prefix(&self.root).unwrap_or(path)))
    }
}

/// Reads a forest or a network, within the limits of any other file.
pub fn read_model<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    read::read_bytes(path).and_then(|bytes| decode(&bytes)).with_context(|| path.display().to_string())
}

/// A missing file is an empty one.
fn settings_bytes(file: &Path) -> Result<Vec<u8>> {
    match file.try_exists() {
        Ok(false) => Ok(Vec::new()),
        _ => read::read_bytes(file).with_context(|| file.display().to_string()),
    }
}

/// The path that git or a URI spells with these bytes. On Unix they need not be UTF-8.
pub fn path_from_bytes(name: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(name).replace('/', "\\").into();
}

/// As in `.gitignore`: a glob without a `/` matches at any depth, and a folder stands for all in it.
fn glob_set(globs: &[String]) -> Result<GlobSet> {
    let mut set = GlobSet::builder();
    for glob in globs {
        let glob = glob.trim_end_matches('/');
        let depth = if glob.contains('/') { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        for pattern in [format!("{depth}{glob}"), format!("{depth}{glob}/**")] {
            set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
        }
    }
    Ok(set.build()?)
}
