//! Watches the few files outside the sources that bear on verdicts: git's references, baselines and models.

use std::path::{Path, PathBuf};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    Git,
    Baseline,
    Model,
}

/// What to watch. A file is watched through its folder, since it may be replaced or not yet be there.
#[derive(Clone, Default, PartialEq)]
pub struct Watched {
    pub git_folders: Vec<PathBuf>,
    pub files: Vec<(PathBuf, Signal)>,
}

impl Watched {
    /// Reports until the watcher is dropped. Where the system has no watches left, the mirror says so.
    pub fn start(&self, report: impl Fn(Signal) + Send + 'static) -> Option<RecommendedWatcher> {
        let watched = self.clone();
        let on_event = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            Ok(event) if !event.need_rescan() => {
                event.paths.iter().filter_map(|path| watched.signal_of(path)).for_each(&report)
            }
            _ => [Signal::Git, Signal::Baseline].into_iter().for_each(&report),
        };
        let mut watcher = notify::recommended_watcher(on_event).ok()?;
        // A repository has either `refs` or `reftable` in use, so a failure is no fault.
        for folder in &self.git_folders {
            _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            for references in ["refs/heads", "reftable"] {
                _ = watcher.watch(&folder.join(references), RecursiveMode::Recursive);
            }
        }
        for folder in self.files.iter().filter_map(|(file, _)| file.parent()) {
            _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        Some(watcher)
    }

    fn signal_of(&self, path: &Path) -> Option<Signal> {
        let is_git = self.git_folders.iter().any(|folder| path.starts_with(folder))
            && path.extension().is_none_or(|extension| extension != "lock")
            && !path.ends_with("index");
        let file = self.files.iter().find(|(file, _)| file == path);
        file.map(|&(_, signal)| signal).or(is_git.then_some(Signal::Git))
    }
}
