//! One thread owns the index, keeps it up with the disk, and answers questions in turn: [`LiveIndex`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use crossbeam_channel::{Receiver, Sender, never, select_biased};

use crate::clones::Detector;
use crate::report::printable;
use crate::workspace::{DiskUpdate, Mirror, Overrides, Roots};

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
        let mut workspace =
            Workspace { folder, roots, detector, overrides, bad_settings: None, bad_watch: None };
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
        self.bad_settings.iter().chain(&self.bad_watch).cloned().collect()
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
            DiskUpdate::Changed(changes) => self.detector.update(changes),
            DiskUpdate::Problem(problem) => self.bad_watch = problem,
            DiskUpdate::Skipped(file) => {
                eprintln!(
                    "twinlens: skipped {}",
                    printable(&format!("{}: {}", file.path.display(), file.reason))
                )
            }
            DiskUpdate::RulesChanged => {
                let (roots, problem) =
                    Roots::open(std::slice::from_ref(&self.folder), &self.overrides, Some(&self.roots))?;
                self.bad_settings = problem.map(|error| format!("{error:#}"));
                let previous = std::mem::replace(&mut self.roots, Arc::new(roots));
                match self.roots.reads_like(&previous) {
                    true => self.detector.set_policy(self.roots.policy()),
                    false => *reading = Reading::start(&self.roots)?,
                }
            }
            _ => {}
        }
        Ok(())
    }
}
