//! The search for the methods nearest to one by the ASTNN, on threads of its own: [`Embeddings::start`].

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use crate::astnn::{Astnn, Embedding};
use crate::index::{FileId, MethodId};
use crate::java::{CodeKind, Method};
use crate::workspace::Roots;

/// Methods that each thread embeds between two looks at whether the work is still wanted.
const BATCH: usize = 128;

/// By the hash of a method's code. None for one that the network refuses.
type Cache = FxHashMap<u64, Option<Embedding>>;

/// Empty until the first search. What a cancelled search has embedded is kept.
#[derive(Default)]
pub struct Embeddings(Arc<Mutex<Cache>>);

/// All that a search needs of the workspace, so that edits can go on meanwhile.
pub struct Search {
    text: String,
    files: Vec<File>,
    roots: Arc<Roots>,
    limit: usize,
}

struct File {
    path: PathBuf,
    text_hash: u64,
    buffer: Option<String>,
    /// Each as its index in the file, the hash of its code, and its bytes.
    methods: Vec<(u32, u64, Range<u32>)>,
}

pub struct Neighbour {
    pub path: PathBuf,
    pub index: u32,
    pub code: u64,
    pub distance: f32,
    /// Whether the distance is within the network's threshold.
    pub is_likely: bool,
}

pub enum Searched {
    Progress {
        done: usize,
        total: usize,
    },
    /// The nearest first.
    Done(Result<Vec<Neighbour>>),
}

impl Search {
    /// For a method of `own`, which has this text.
    pub fn new(analysis: &Analysis, own: FileId, method: &Method, text: &str, limit: usize) -> Search {
        let (index, settings) = (analysis.index(), analysis.roots().settings());
        let is_wanted = |&id: &MethodId| {
            let (other, role) = (index.method(id), index.entry(id).role);
            other.code.kind != CodeKind::Block
                && (settings.tests || !role.test)
                && (settings.generated || !role.generated)
                && !(id.file == own && other.overlaps(method))
        };
        let file = |file: FileId| {
            let source = index.file(file);
            let described =
                |id: MethodId| (id.index, index.method(id).code.hash, index.method(id).bytes.clone());
            File {
                path: source.path.clone(),
                text_hash: source.java.text_hash,
                buffer: analysis.buffer_text(&source.path).map(str::to_owned),
                methods: index.methods_of(file).filter(is_wanted).map(described).collect(),
            }
        };
        let (text, files) = (slice(text, &method.bytes), index.files().into_iter().map(file).collect());
        Search { text, files, roots: Arc::clone(analysis.roots()), limit }
    }

    fn run(
        &self,
        cache: &mut Cache,
        is_cancelled: &AtomicBool,
        report: &dyn Fn(Searched),
    ) -> Result<Vec<Neighbour>> {
        let model = Astnn::shipped()?;
        let own = model.embed(&[&self.text]).remove(0)?;
        let mut missing: FxHashSet<u64> =
            self.files.iter().flat_map(|file| &file.methods).map(|method| method.1).collect();
        cache.retain(|code, _| missing.remove(code));
        let (total, mut codes, mut texts) = (missing.len(), Vec::new(), Vec::new());
        for (left, file) in (0..self.files.len()).rev().zip(&self.files) {
            ensure!(!is_cancelled.load(Ordering::Relaxed), "cancelled");
            if file.methods.iter().any(|method| missing.contains(&method.1))
                && let Some(text) = self.read(file)
            {
                for (_, code, bytes) in file.methods.iter().filter(|method| missing.remove(&method.1)) {
                    codes.push(*code);
                    texts.push(slice(&text, bytes));
                }
            }
            if texts.len() >= BATCH * rayon::current_num_threads() || left == 0 && !texts.is_empty() {
                let embedded = model.embed(&std::mem::take(&mut texts));
                cache.extend(codes.drain(..).zip(embedded.into_iter().map(Result::ok)));
                report(Searched::Progress { done: total - missing.len(), total });
            }
        }
        let methods =
            self.files.iter().flat_map(|file| file.methods.iter().map(move |method| (file, method)));
        let mut all: Vec<_> = methods
            .filter_map(|(file, method)| Some((own.distance(cache.get(&method.1)?.as_ref()?), file, method)))
            .collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = all.into_iter().take(self.limit).map(|(distance, file, &(index, code, _))| Neighbour {
            path: file.path.clone(),
            index,
            code,
            distance,
            is_likely: model.calibration().is_clone(distance),
        });
        Ok(nearest.collect())
    }

    /// None once the disk has moved on.
    fn read(&self, file: &File) -> Option<String> {
        let text =
            file.buffer.clone().or_else(|| self.roots.project_around(&file.path).read(&file.path).ok())?;
        (xxhash_rust::xxh3::xxh3_64(text.as_bytes()) == file.text_hash).then_some(text)
    }
}

fn slice(text: &str, bytes: &Range<u32>) -> String {
    text[bytes.start as usize..bytes.end as usize].to_owned()
}

impl Embeddings {
    /// Ends by reporting [`Searched::Done`], whatever happens.
    pub fn start(
        &self,
        search: Search,
        is_cancelled: Arc<AtomicBool>,
        report: impl Fn(Searched) + Send + Sync + 'static,
    ) -> Result<()> {
        // A pool of its own, with a core left over, so that no edit queues behind the network.
        let threads = rayon::current_num_threads().saturating_sub(1).max(1);
        let (pool, cache) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, Arc::clone(&self.0));
        std::thread::Builder::new().name("embeddings".into()).spawn(move || {
            let cache = &mut *cache.lock().unwrap_or_else(PoisonError::into_inner);
            let outcome =
                catch_unwind(AssertUnwindSafe(|| pool.install(|| search.run(cache, &is_cancelled, &report))));
            report(Searched::Done(outcome.unwrap_or_else(|_| Err(anyhow!("an internal error")))));
        })?;
        Ok(())
    }
}
