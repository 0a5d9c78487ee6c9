//! Reads an editor's folders in the background, and then reports every change to them: [`Mirror`].

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::watch::{Touch, Watcher, holds_rules};
use super::{Roots, Skipped, is_java};
use crate::clones::Detector;
use crate::index::Change;

/// Files read between two looks at whether the work is still wanted.
const BATCH: usize = 1024;

/// The coarsest clock of a file system. A file younger than this can change and keep its time.
const CLOCK_TICK: Duration = Duration::from_secs(2);

pub enum DiskUpdate {
    /// How far the first reading is.
    Progress {
        read: usize,
        total: usize,
    },
    /// Every file. Comes once, before any `Changed`.
    Indexed(Box<Detector>),
    Changed(Vec<Change>),
    /// A `twinlens.toml` or an ignore file changed.
    RulesChanged,
    Skipped(Skipped),
    /// Why results may be stale, or none once they no longer are.
    Problem(Option<String>),
}

/// The handle of the background work, which ends when this is dropped.
pub struct Mirror {
    touches: Arc<Sender<Touch>>,
}

impl Mirror {
    pub fn start(roots: Arc<Roots>, report: impl Fn(DiskUpdate) + Send + Sync + 'static) -> Result<Mirror> {
        let (touches, inbox) = crossbeam_channel::unbounded();
        let touches = Arc::new(touches);
        let handle = Arc::downgrade(&touches);
        // A pool of its own, so that no search for twins queues behind the reading of a workspace.
        let pool = rayon::ThreadPoolBuilder::new().build()?;
        std::thread::Builder::new().name("mirror".into()).spawn(move || {
            let mut follower = Follower::new(roots, handle, &report);
            if catch_unwind(AssertUnwindSafe(|| pool.install(|| follower.run(&inbox)))).is_err() {
                let problem = "An internal error stopped the reading of the disk, so results may be stale.";
                report(DiskUpdate::Problem(Some(problem.to_owned())));
            }
        })?;
        Ok(Mirror { touches })
    }

    /// Reads a file again, whether or not a watch reports it.
    pub fn touch(&self, path: PathBuf) {
        _ = self.touches.send(Touch::Content(path));
    }
}

/// A file's time and length. None where they cannot vouch for its content.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    let time = metadata.modified().ok()?;
    (time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > CLOCK_TICK).then_some((time, metadata.len()))
}

struct KnownFile {
    /// Among the folders of the roots.
    root: usize,
    stamp: Stamp,
}

#[derive(Default)]
struct Listing {
    /// Each with the first of the roots' folders that has it.
    files: FxHashMap<PathBuf, usize>,
    /// The folders that were read, and those above whose rules apply.
    folders: BTreeSet<PathBuf>,
    skipped: Vec<Skipped>,
}

struct Follower<'a> {
    roots: Arc<Roots>,
    handle: Weak<Sender<Touch>>,
    report: &'a (dyn Fn(DiskUpdate) + Sync),
    watcher: Watcher,
    files: FxHashMap<PathBuf, KnownFile>,
    /// Whether symbolic links lead to files outside the folders.
    follows_links: bool,
}

impl<'a> Follower<'a> {
    fn new(roots: Arc<Roots>, handle: Weak<Sender<Touch>>, report: &'a (dyn Fn(DiskUpdate) + Sync)) -> Self {
        let touches = handle.clone();
        let watcher = Watcher::new(move |touch| _ = touches.upgrade().map(|touches| touches.send(touch)));
        Follower { roots, handle, report, watcher, files: FxHashMap::default(), follows_links: false }
    }

    fn run(&mut self, inbox: &Receiver<Touch>) {
        self.index();
        // Watching starts only now, since each file that is opened in a watched folder raises events.
        // Stamps show what changed in between.
        self.follow(vec![Touch::Unknown]);
        while let Ok(first) = inbox.recv() {
            self.follow([first].into_iter().chain(inbox.try_iter()).collect());
        }
    }

    fn is_wanted(&self) -> bool {
        self.handle.strong_count() > 0
    }

    fn index(&mut self) {
        let listing = self.list();
        listing.skipped.into_iter().for_each(|skipped| (self.report)(DiskUpdate::Skipped(skipped)));
        let (total, count, report) = (listing.files.len(), AtomicUsize::new(0), self.report);
        let on_file = || {
            let read = count.fetch_add(1, Ordering::Relaxed) + 1;
            if read.is_multiple_of(total.div_ceil(20)) {
                report(DiskUpdate::Progress { read, total });
            }
        };
        let mut changes = Vec::with_capacity(total);
        self.read(listing.files.into_iter().collect(), on_file, |batch| changes.extend(batch));
        if self.is_wanted() {
            let mut detector = self.roots.detector();
            detector.update(changes);
            report(DiskUpdate::Indexed(Box::new(detector)));
        }
    }

    fn follow(&mut self, touches: Vec<Touch>) {
        let (mut touched, mut lost, mut relist, mut rules) = (FxHashSet::default(), false, false, false);
        for touch in touches {
            let (path, is_entry) = match touch {
                Touch::Content(path) => (path, false),
                Touch::Entry(path) => (path, true),
                Touch::Unknown => {
                    lost = true;
                    continue;
                }
            };
            if self.files.contains_key(&path) {
                relist = relist || is_entry && !path.symlink_metadata().is_ok_and(|entry| entry.is_file());
            } else if self.roots.folders().any(|(folder, _)| folder.starts_with(&path)) || holds_rules(&path)
            {
                (relist, rules) = (true, true);
            } else if is_java(&path) || self.may_hold_files(&path) {
                relist = true;
            } else {
                continue;
            }
            self.watcher.forget(&path);
            touched.insert(path);
        }
        if lost {
            self.watcher.forget_all();
        }
        let stale = if lost || relist {
            self.relist(&touched, lost)
        } else {
            touched
                .into_iter()
                .filter_map(|path| self.files.get(&path).map(|file| (path, file.root)))
                .collect()
        };
        let report = self.report;
        if lost || rules {
            report(DiskUpdate::RulesChanged);
        }
        self.read(stale, || {}, |batch| report(DiskUpdate::Changed(batch)));
    }

    /// Whether a path is or was a folder or a link in the workspace.
    fn may_hold_files(&self, path: &Path) -> bool {
        let is_inside =
            self.follows_links || self.roots.folders().any(|(folder, _)| path.starts_with(folder));
        self.watcher.watches(path)
            || is_inside
                && path.parent().is_some_and(|folder| self.watcher.watches(folder))
                && path.symlink_metadata().map_or(self.follows_links, |entry| !entry.is_file())
    }

    /// Lists the folders again, reports the files that are gone, and returns those to read.
    fn relist(&mut self, touched: &FxHashSet<PathBuf>, check_stamps: bool) -> Vec<(PathBuf, usize)> {
        // A file can arrive in a folder between its listing and its watch, so a new watch means another listing.
        let mut listing = self.list();
        while self.is_wanted() && self.watcher.watch_only(&listing.folders) {
            listing = self.list();
        }
        let missing = self.roots.folders().find(|(folder, _)| !folder.exists());
        let missing =
            missing.map(|(folder, _)| format!("The workspace folder {} is gone.", folder.display()));
        (self.report)(DiskUpdate::Problem(missing.or_else(|| self.watcher.problem())));

        let gone = self.files.extract_if(|path, _| !listing.files.contains_key(path));
        let gone: Vec<Change> = gone.map(|(path, _)| Change::Remove(path)).collect();
        if !gone.is_empty() {
            (self.report)(DiskUpdate::Changed(gone));
        }
        let is_stale = |(path, root): &(PathBuf, usize)| {
            self.files.get(path).is_none_or(|known| {
                known.root != *root
                    || path.ancestors().any(|above| touched.contains(above))
                    || check_stamps && (known.stamp.is_none() || known.stamp != stamp(path))
            })
        };
        listing.files.into_iter().filter(is_stale).collect()
    }

    fn list(&mut self) -> Listing {
        let mut listing = Listing::default();
        self.follows_links = false;
        for (root, (folder, project)) in self.roots.folders().enumerate() {
            if !folder.exists() {
                // To see it come back.
                listing.folders.extend(folder.ancestors().find(|above| above.exists()).map(Path::to_owned));
                continue;
            }
            let found = project.discover(folder, None);
            self.follows_links |=
                found.folders.iter().chain(&found.files).any(|path| !path.starts_with(folder));
            let top = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(project.root());
            let above = folder.ancestors().take_while(|above| above.starts_with(top));
            let linked =
                found.files.iter().filter(|file| !file.starts_with(folder)).filter_map(|file| file.parent());
            listing.folders.extend(above.chain(linked).map(Path::to_owned).chain(found.folders));
            listing.skipped.extend(found.skipped);
            for file in found.files {
                listing.files.entry(file).or_insert(root);
            }
        }
        listing
    }

    fn read(
        &mut self,
        mut files: Vec<(PathBuf, usize)>,
        on_file: impl Fn() + Sync,
        mut deliver: impl FnMut(Vec<Change>),
    ) {
        files.sort_unstable_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        for (root, (_, project)) in self.roots.folders().enumerate() {
            let paths: Vec<PathBuf> =
                files.extract_if(.., |(_, reader)| *reader == root).map(|(path, _)| path).collect();
            for paths in paths.chunks(BATCH) {
                if !self.is_wanted() {
                    return;
                }
                // Stamped first, so that a write during the reading leaves the stamp behind.
                self.files.par_extend(
                    paths.par_iter().map(|path| (path.clone(), KnownFile { root, stamp: stamp(path) })),
                );
                let (sources, unreadable) = project.load(paths, &on_file);
                let gone = unreadable.iter().map(|skipped| Change::Remove(skipped.path.clone()));
                deliver(sources.into_iter().map(Change::Put).chain(gone).collect());
                for skipped in unreadable.into_iter().filter(|skipped| skipped.path.exists()) {
                    (self.report)(DiskUpdate::Skipped(skipped));
                }
            }
        }
    }
}
