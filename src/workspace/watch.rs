//! The system's reports of changes in a set of folders: [`Watcher`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::{EventKind, ModifyKind};
use notify::{ErrorKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{SETTINGS_FILE, is_java};

/// macOS and Windows watch a tree for the price of a folder. On Linux each folder costs one of a
/// limited number of watches, so ignored trees are left alone.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

pub(super) enum Touch {
    /// A Java file or a file of rules was written.
    Content(PathBuf),
    /// Anything at all was created, removed or renamed.
    Entry(PathBuf),
    /// Reports were lost.
    Unknown,
}

/// Whether a path bears on the settings, or on what is ignored.
pub(super) fn holds_rules(path: &Path) -> bool {
    matches!(
        path.file_name().and_then(|name| name.to_str()),
        Some(SETTINGS_FILE | ".gitignore" | ".ignore" | ".git")
    )
}

pub(super) struct Watcher {
    system: notify::Result<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    exhausted: bool,
}

impl Watcher {
    pub fn new(report: impl Fn(Touch) + Send + 'static) -> Watcher {
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            Ok(event) if !event.need_rescan() => match event.kind {
                EventKind::Access(_) => {}
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                    event.paths.into_iter().for_each(|path| report(Touch::Entry(path)));
                }
                _ => {
                    let is_read =
                        |path: &PathBuf| is_java(path) || holds_rules(path) && !path.ends_with(".git");
                    event.paths.into_iter().filter(is_read).for_each(|path| report(Touch::Content(path)));
                }
            },
            _ => report(Touch::Unknown),
        });
        Watcher { system, watched: BTreeSet::new(), exhausted: false }
    }

    pub fn watches(&self, folder: &Path) -> bool {
        self.watched.contains(folder)
    }

    /// Watches these folders and no others. Says whether any is new or gone, and so may have changed unseen.
    pub fn watch_only(&mut self, folders: &BTreeSet<PathBuf>) -> bool {
        self.unwatch(self.watched.difference(folders).cloned().collect());
        let Ok(system) = &mut self.system else { return false };
        let mode = if WATCHES_TREES { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        let (before, mut vanished) = (self.watched.len(), false);
        self.exhausted = false;
        for folder in folders {
            if self.watched.contains(folder) {
                continue;
            }
            let is_covered =
                WATCHES_TREES && folder.parent().is_some_and(|above| self.watched.contains(above));
            match if is_covered { Ok(()) } else { system.watch(folder, mode) } {
                Ok(()) => _ = self.watched.insert(folder.clone()),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => self.exhausted = true,
                Err(error) if matches!(error.kind, ErrorKind::PathNotFound) => vanished = true,
                // An unreadable folder, which discovery reports.
                Err(_) => {}
            }
        }
        vanished || self.watched.len() > before
    }

    /// Drops the watches at and under a path. A watch follows its folder, and another may have the name now.
    pub fn forget(&mut self, path: &Path) {
        let under = self.watched.range(path.to_owned()..).take_while(|folder| folder.starts_with(path));
        self.unwatch(under.cloned().collect());
    }

    pub fn forget_all(&mut self) {
        self.unwatch(self.watched.iter().cloned().collect());
    }

    fn unwatch(&mut self, folders: Vec<PathBuf>) {
        for folder in folders {
            self.watched.remove(&folder);
            if let Ok(system) = &mut self.system {
                // Fails where the system has already dropped the watch of a deleted folder.
                _ = system.unwatch(&folder);
            }
        }
    }

    /// Why some changes go unseen, if they do.
    pub fn problem(&self) -> Option<String> {
        let cause = match &self.system {
            Err(error) => format!("The disk cannot be watched ({error})"),
            Ok(_) if self.exhausted => {
                "The system has no file watches left (raise fs.inotify.max_user_watches, or exclude folders)"
                    .into()
            }
            Ok(_) => return None,
        };
        Some(format!("{cause}, so results may be stale after changes made outside the editor."))
    }
}
