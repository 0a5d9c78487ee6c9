//! The thread that adds each copy's last commit to a list of diverged copies, so that no edit waits for git.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use lsp_server::RequestId;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::News;
use crate::java::Method;
use crate::report::diverged::history_line;
use crate::workspace::{Commit, History, Repository, Roots};

/// In a long history one `git blame` takes seconds. After this time the list goes out with what is known.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_REMEMBERED: usize = 1000;

pub struct Job {
    pub request: RequestId,
    pub answer: Value,
    /// The copies of the answer's first pairs.
    pub pairs: Vec<[(PathBuf, Method); 2]>,
    pub roots: Arc<Roots>,
}

/// The handle of the thread, which ends when this is dropped.
pub struct Annotator(Sender<Job>);

impl Annotator {
    pub fn start(report: impl Fn(News) + Send + 'static) -> std::io::Result<Annotator> {
        let (jobs, inbox) = crossbeam_channel::unbounded::<Job>();
        let run = move || {
            let mut memory = Memory::default();
            while let Ok(mut job) = inbox.recv() {
                memory.annotate(&mut job, &inbox);
                report(News::Annotated(job.request, job.answer));
            }
        };
        std::thread::Builder::new().name("annotator".into()).spawn(run)?;
        Ok(Annotator(jobs))
    }

    pub fn annotate(&self, job: Job) {
        _ = self.0.send(job);
    }
}

/// An editor asks again after every edit, mostly about the same methods.
#[derive(Default)]
struct Memory {
    /// By working tree. They hold for one job.
    heads: FxHashMap<PathBuf, Option<(Repository, Commit)>>,
    /// By commit, path, signature and the hash of the code.
    histories: FxHashMap<(String, PathBuf, String, u64), Option<History>>,
}

impl Memory {
    fn annotate(&mut self, job: &mut Job, inbox: &Receiver<Job>) {
        self.heads.clear();
        if self.histories.len() > MAX_REMEMBERED {
            self.histories.clear();
        }
        let start = Instant::now();
        for (rank, pair) in job.pairs.iter().enumerate() {
            // A newer request has most often replaced this one.
            let may_ask = start.elapsed() < PATIENCE && inbox.is_empty();
            let histories =
                pair.each_ref().map(|(path, method)| self.history(&job.roots, path, method, may_ask));
            for side in 0..2 {
                if let Some(line) = history_line(&histories, side) {
                    job.answer["diverged"][rank]["copies"][side]["history"] = line.into();
                }
            }
        }
    }

    fn history(&mut self, roots: &Roots, path: &Path, method: &Method, may_ask: bool) -> Option<History> {
        let head = self.heads.entry(Repository::top_of(path)?.to_owned());
        let (repository, head) = head.or_insert_with(|| Repository::with_head(path)).as_ref()?;
        let key = (head.id().to_owned(), path.to_owned(), method.signature.to_string(), method.code.hash);
        if !may_ask {
            return self.histories.get(&key)?.clone();
        }
        let ask = || repository.history(head, roots.project_around(path), path, method);
        self.histories.entry(key).or_insert_with(ask).clone()
    }
}
