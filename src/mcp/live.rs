//! One thread owns the index, keeps it up with the disk, and answers questions in turn: [`LiveIndex`].

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use anstream::eprintln;
use anyhow::{Context, Result, anyhow, bail};
use crossbeam_channel::{Receiver, Sender, never, select_biased};

use crate::clones::Detector;
use crate::index::Change;
use crate::report::wording::counted;
use crate::report::{printable, relative};
use crate::workspace::{DiskUpdate, Mirror, Overrides, Roots, Skipped};

/// The unreadable files that an answer names.
const MAX_NAMED: usize = 5;

type Question = Box<dyn FnOnce(&mut Workspace) + Send>;

pub struct LiveIndex {
    questions: Sender<Question>,
}

pub struct Workspace {
    pub folder: PathBuf,
    pub roots: Arc<Roots>,
    pub detector: Detector,
    overrides: Overrides,
    /// Why the settings in force are not those of the file.
    bad_settings: Option<String>,
    /// Why changes on disk may go unseen.
    bad_watch: Option<String>,
    /// The files and folders that could not be read, and why.
    skipped: BTreeMap<PathBuf, String>,
}

/// One reading of the disk. Dropping it drops the updates that it still had to deliver.
struct Reading {
    _mirror: Mirror,
    updates: Receiver<DiskUpdate>,
    is_indexed: bool,
}

impl Reading {
    fn start(roots: &Arc<Roots>) -> Result<Reading> {
        let (sender, updates) = crossbeam_channel::unbounded();
        let mirror = Mirror::start(Arc::clone(roots), move |update| _ = sender.send(update))?;
        Ok(Reading { _mirror: mirror, updates, is_indexed: false })
    }
}

impl LiveIndex {
    pub fn start(folder: PathBuf, overrides: Overrides) -> Result<LiveIndex> {
        let roots = match Roots::open(std::slice::from_ref(&folder), &overrides, None)? {
            (_, Some(error)) => return Err(error),
            (roots, None) => Arc::new(roots),
        };
        let detector = roots.detector();
        let (bad_settings, bad_watch, skipped) = Default::default();
        let mut workspace =
            Workspace { folder, roots, detector, overrides, bad_settings, bad_watch, skipped };
        let (questions, inbox) = crossbeam_channel::unbounded();
        std::thread::Builder::new().name("index".into()).spawn(move || {
            if let Err(error) = workspace.run(&inbox) {
                eprintln!("twinlens: {}", printable(&format!("{error:#}")));
            }
        })?;
        Ok(LiveIndex { questions })
    }

    /// Waits until the project has been read, so that "none" is never said of half of it.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Workspace) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, answer) = tokio::sync::oneshot::channel();
        let question: Question = Box::new(move |workspace| _ = sender.send(question(workspace)));
        self.questions.send(question).map_err(|_| anyhow!("the index has stopped; restart the server"))?;
        answer.await.context("an internal error in twinlens")?
    }
}

impl Workspace {
    pub fn warnings(&self) -> Vec<String> {
        let mut skipped = self.skipped.iter().filter(|(path, _)| path.exists());
        let name =
            |(path, reason): (&PathBuf, _)| format!("skipped {}: {reason}", relative(path, &self.folder));
        let mut warnings: Vec<String> = self.bad_settings.iter().chain(&self.bad_watch).cloned().collect();
        warnings.extend(skipped.by_ref().take(MAX_NAMED).map(name));
        if let more @ 1.. = skipped.count() {
            warnings.push(format!("skipped {}", counted(more, "more file")));
        }
        warnings
    }

    /// Takes the files that were read, and those that could not be.
    pub fn update(&mut self, changes: Vec<Change>, skipped: Vec<Skipped>) {
        for change in &changes {
            self.skipped.remove(match change {
                Change::Put(source) => &source.path,
                Change::Remove(path) => path,
            });
        }
        self.skipped.extend(skipped.into_iter().map(|file| (file.path, file.reason)));
        self.detector.update(changes);
    }

    fn run(&mut self, inbox: &Receiver<Question>) -> Result<()> {
        let (mut reading, waiting) = (Reading::start(&self.roots)?, never());
        loop {
            select_biased! {
                recv(reading.updates) -> update => match update {
                    Ok(update) => self.follow(update, &mut reading)?,
                    Err(_) => bail!("the reading of the disk has stopped"),
                },
                recv(if reading.is_indexed { inbox } else { &waiting }) -> question => match question {
                    // The asker learns of a panic, since its channel is dropped.
                    Ok(question) => _ = catch_unwind(AssertUnwindSafe(|| question(self))),
                    Err(_) => return Ok(()),
                },
            }
        }
    }

    fn follow(&mut self, update: DiskUpdate, reading: &mut Reading) -> Result<()> {
        match update {
            DiskUpdate::Indexed(detector) => (self.detector, reading.is_indexed) = (*detector, true),
            DiskUpdate::Changed(changes) => self.update(changes, Vec::new()),
            DiskUpdate::Problem(problem) => self.bad_watch = problem,
            DiskUpdate::Skipped(file) => _ = self.skipped.insert(file.path, file.reason),
            DiskUpdate::RulesChanged => {
                let (roots, problem) =
                    Roots::open(std::slice::from_ref(&self.folder), &self.overrides, Some(&self.roots))?;
                self.bad_settings = problem.map(|error| format!("{error:#}"));
                let previous = std::mem::replace(&mut self.roots, Arc::new(roots));
                match self.roots.reads_like(&previous) {
                    true => self.detector.set_policy(self.roots.policy()),
                    false => (*reading, self.skipped) = (Reading::start(&self.roots)?, BTreeMap::new()),
                }
            }
            _ => {}
        }
        Ok(())
    }
}
