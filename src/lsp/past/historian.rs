//! The thread that asks git for old versions and reads baselines, and does so again when they change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};
use lsp_server::RequestId;
use notify::RecommendedWatcher;
use serde_json::Value;

use super::signals::{Signal, Watched};
use super::{OldFile, OldFiles};
use crate::clones::{Known, KnownMethod};
use crate::workspace::{Commit, Project, Repository, Roots};

pub enum News {
    /// The old versions of the open and the changed files, and what is known of those that changed on disk.
    Committed(OldFiles, Box<Known>),
    /// Comes after the first `Committed`.
    Baselines(Vec<(PathBuf, Known)>),
    ModelChanged,
    /// Why results may be wrong, or none once they no longer are.
    Problem(Option<String>),
    /// The answer to a request for diverged copies, with their last commits.
    Annotated(RequestId, Value),
}

enum Task {
    Configure(Arc<Roots>),
    Open(PathBuf),
    Close(PathBuf),
    FilesChanged,
    Signal(Signal),
}

/// The handle of the thread, which ends when this is dropped.
pub struct Historian(Arc<Sender<Task>>);

impl Historian {
    pub fn start(roots: Arc<Roots>, report: impl Fn(News) + Send + 'static) -> Result<Historian> {
        let (tasks, inbox) = crossbeam_channel::unbounded();
        let tasks = Arc::new(tasks);
        let (open, trees, watched, watcher, problems) = Default::default();
        let (handle, report) = (Arc::downgrade(&tasks), Box::new(report));
        let mut archive = Archive { roots, handle, report, open, trees, watched, watcher, problems };
        std::thread::Builder::new().name("historian".into()).spawn(move || archive.run(&inbox))?;
        Ok(Historian(tasks))
    }

    pub fn configure(&self, roots: Arc<Roots>) {
        _ = self.0.send(Task::Configure(roots));
    }

    pub fn open(&self, path: PathBuf) {
        _ = self.0.send(Task::Open(path));
    }

    pub fn close(&self, path: PathBuf) {
        _ = self.0.send(Task::Close(path));
    }

    pub fn files_changed(&self) {
        _ = self.0.send(Task::FilesChanged);
    }
}

/// One working tree, as last seen.
struct Tree {
    repository: Repository,
    head: Option<Commit>,
    /// The files that differ on disk. None once that needs asking again.
    changed: Option<Vec<PathBuf>>,
    old: OldFiles,
}

struct Archive {
    roots: Arc<Roots>,
    handle: Weak<Sender<Task>>,
    report: Box<dyn Fn(News) + Send>,
    open: BTreeSet<PathBuf>,
    /// By their roots. None for a `.git` that git does not take for a repository.
    trees: BTreeMap<PathBuf, Option<Tree>>,
    watched: Watched,
    watcher: Option<RecommendedWatcher>,
    /// With git, and with a baseline.
    problems: [Option<String>; 2],
}

/// What a batch of tasks calls for.
#[derive(Default)]
struct Due {
    heads: bool,
    baselines: bool,
    report: bool,
}

impl Archive {
    fn run(&mut self, inbox: &Receiver<Task>) {
        self.work(Due { heads: true, baselines: true, report: true });
        while let Ok(first) = inbox.recv() {
            let mut due = Due::default();
            [first].into_iter().chain(inbox.try_iter()).for_each(|task| self.note(task, &mut due));
            self.work(due);
        }
    }

    fn note(&mut self, task: Task, due: &mut Due) {
        match task {
            Task::Configure(roots) => {
                (self.roots, *due) = (roots, Due { heads: true, baselines: true, report: true });
                self.trees.clear();
            }
            Task::Open(path) => _ = self.open.insert(path),
            Task::Close(path) => _ = self.open.remove(&path),
            Task::FilesChanged => self.trees.values_mut().flatten().for_each(|tree| tree.changed = None),
            Task::Signal(Signal::Git) => due.heads = true,
            Task::Signal(Signal::Baseline) => due.baselines = true,
            Task::Signal(Signal::Model) => (self.report)(News::ModelChanged),
        }
    }

    fn work(&mut self, mut due: Due) {
        due.report |= self.find_trees(due.heads);
        // Watched before it is read, so that no change falls in between.
        due.heads |= self.watch();
        let mut problem = None;
        for tree in self.trees.values_mut().flatten() {
            match tree.update(&self.roots, &self.open, due.heads) {
                Ok(changed) => due.report |= changed,
                Err(error) => {
                    problem = Some(format!("Uncommitted work cannot be told from the rest: {error:#}."))
                }
            }
        }
        self.problems[0] = problem;
        if due.report {
            self.report_committed();
        }
        if due.baselines {
            self.report_baselines();
        }
        (self.report)(News::Problem(self.problems.iter().flatten().next().cloned()));
    }

    /// Those around the folders and the open files. Says whether any has gone.
    fn find_trees(&mut self, retry: bool) -> bool {
        let paths = self
            .roots
            .folders()
            .map(|(folder, _)| folder)
            .chain(self.open.iter().filter_map(|file| file.parent()));
        let folders: BTreeSet<&Path> = paths.filter(|path| path.is_absolute()).collect();
        let tops: BTreeSet<&Path> = folders.into_iter().filter_map(Repository::top_of).collect();
        let before = self.trees.len();
        self.trees.retain(|top, tree| tops.contains(&**top) && (tree.is_some() || !retry));
        let any_gone = self.trees.len() < before;
        for top in tops {
            let tree = |repository| Tree { repository, head: None, changed: None, old: OldFiles::default() };
            self.trees.entry(top.to_owned()).or_insert_with(|| Repository::around(top).ok().map(tree));
        }
        any_gone
    }

    /// Says whether there is anything new to watch.
    fn watch(&mut self) -> bool {
        let mut watched = Watched::default();
        for (top, tree) in &self.trees {
            match tree {
                Some(Tree { repository, .. }) => watched
                    .git_folders
                    .extend([repository.git_folder(), repository.common_folder()].map(Path::to_owned)),
                None => watched.git_folders.push(top.join(".git")),
            }
        }
        watched.git_folders.dedup();
        for (_, project) in self.roots.folders() {
            let model = Some(&project.settings().model).filter(|model| !model.is_empty());
            watched.files.extend(model.map(|model| (project.root().join(model), Signal::Model)));
            watched.files.extend(project.baseline_path().map(|path| (path, Signal::Baseline)));
        }
        let has_unborn =
            self.trees.values().flatten().any(|tree| tree.changed.is_none() && tree.head.is_none());
        if watched == self.watched && !has_unborn {
            return false;
        }
        let handle = self.handle.clone();
        self.watcher =
            watched.start(move |signal| _ = handle.upgrade().map(|tasks| tasks.send(Task::Signal(signal))));
        self.watched = watched;
        true
    }

    fn report_committed(&self) {
        let trees = || self.trees.values().flatten();
        let old = trees().flat_map(|tree| tree.old.clone()).collect();
        let changed = trees()
            .flat_map(|tree| tree.changed.iter().flatten().filter_map(|path| tree.old.get_key_value(path)));
        let known =
            Known::of_changed(changed.map(|(path, old)| (path.clone(), KnownMethod::all_of(old.java()))));
        (self.report)(News::Committed(old, Box::new(known)));
    }

    fn report_baselines(&mut self) {
        let (mut baselines, mut problem) = (Vec::<(PathBuf, Known)>::new(), None);
        for (_, project) in self.roots.folders() {
            match project.baseline() {
                Ok(Some(mut known)) => {
                    known.retain(|path| is_read(&self.roots, project, path) || !path.exists());
                    baselines.push((project.root().to_owned(), known));
                }
                Ok(None) => {}
                Err(error) => problem = Some(format!("{error:#}. Until then, every clone is shown.")),
            }
        }
        self.problems[1] = problem;
        (self.report)(News::Baselines(baselines));
    }
}

impl Tree {
    /// Says whether anything is different.
    fn update(&mut self, roots: &Roots, open: &BTreeSet<PathBuf>, check_head: bool) -> Result<bool> {
        let mut is_different = false;
        if check_head
            && let head = self.repository.head()?
            && head != self.head
        {
            (self.head, self.changed, self.old, is_different) = (head, None, OldFiles::default(), true);
        }
        let changed = match &mut self.changed {
            Some(changed) => changed,
            unknown => {
                let mut changed = self.repository.changed_files(self.head.as_ref())?;
                changed.retain(|path| is_read(roots, roots.project_around(path), path));
                is_different |= !changed.is_empty();
                unknown.insert(changed)
            }
        };
        let root = self.repository.root();
        let unread = open.iter().chain(changed.iter()).filter(|&path| !self.old.contains_key(path));
        let missing: Vec<PathBuf> =
            unread.filter(|path| Repository::top_of(path) == Some(root)).cloned().collect();
        let contents = match &self.head {
            Some(head) if !missing.is_empty() => self.repository.read_at(head, &missing)?,
            _ => vec![None; missing.len()],
        };
        self.old.retain(|path, _| open.contains(path) || changed.binary_search(path).is_ok());
        for (path, bytes) in missing.into_iter().zip(contents) {
            let text =
                bytes.and_then(|bytes| Some(roots.project_around(&path).decode(&bytes).ok()?.into_owned()));
            self.old.insert(path, OldFile::new(text.unwrap_or_default()));
            is_different = true;
        }
        Ok(is_different)
    }
}

/// A known file that exists but is not read would count as deleted, and copies of its code as moves.
fn is_read(roots: &Roots, project: &Project, path: &Path) -> bool {
    project.includes(path)
        && !project.excludes(path)
        && roots.folders().any(|(folder, _)| path.starts_with(folder))
}
