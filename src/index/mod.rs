//! The store of a workspace's methods, and the search for a method's look-alikes.
//!
//! [`Index::update`] spreads its work over threads, and any number of threads can search at once
//! without a lock. No answer depends on ids or on the order of updates.

mod candidates;
mod containment;
mod memo;
mod postings;
mod rank;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use slab::Slab;

pub use candidates::may_be_clones;
pub use containment::rarity;
use memo::{MAX_TRACKED_CHANGES, Memo};
use postings::{Postings, window};
use rank::Rank;

use crate::fragments::{Anchor, anchors};
use crate::java::{Code, JavaFile, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u32);

/// Valid until its file is next updated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodId {
    pub file: FileId,
    /// Among the file's methods.
    pub index: u32,
}

type EntryId = u32;

/// What is known of a method besides its code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Role {
    pub test: bool,
    pub generated: bool,
    pub suppressed: bool,
}

impl Role {
    const COUNT: usize = 8;

    fn number(self) -> usize {
        usize::from(self.test) | usize::from(self.generated) << 1 | usize::from(self.suppressed) << 2
    }

    /// In order of number.
    fn all() -> [Role; Role::COUNT] {
        std::array::from_fn(|bits| Role {
            test: bits & 1 != 0,
            generated: bits & 2 != 0,
            suppressed: bits & 4 != 0,
        })
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub java: JavaFile,
    pub test: bool,
    /// Whether it lies in a build's output.
    pub generated: bool,
    /// Whether its package, or a folder below the root, is named for examples, benchmarks or tests.
    pub sample: bool,
    /// Equal for the files of one module of the build.
    pub module: u64,
}

impl SourceFile {
    pub fn role(&self, method: &Method) -> Role {
        Role {
            test: self.test,
            generated: self.generated || method.generated,
            suppressed: self.java.suppresses(method.lines),
        }
    }
}

pub enum Change {
    Put(SourceFile),
    Remove(PathBuf),
}

/// The methods that have one code and one role. Copies cost one set of postings.
pub struct Entry {
    pub code: Arc<Code>,
    pub role: Role,
    pub anchors: Box<[Anchor]>,
    /// In order of path and position.
    places: Vec<MethodId>,
}

/// What a search reads of the entries that it weighs, packed apart to stay in the cache.
#[derive(Clone, Copy, Default)]
struct Summary {
    rank: Rank,
    tokens: u32,
}

/// What a search reads of every entry that it meets.
#[derive(Clone, Copy, Default)]
struct Outline {
    shingles: u16,
    /// The role's number.
    role: u8,
}

#[derive(Default)]
pub struct Index {
    files: Slab<SourceFile>,
    by_path: FxHashMap<PathBuf, FileId>,
    /// For each file, its methods' entries.
    file_entries: Vec<Vec<EntryId>>,
    entries: Slab<Entry>,
    by_content: FxHashMap<(u64, Role), EntryId>,
    summaries: Vec<Summary>,
    outlines: Vec<Outline>,
    shingles: Postings,
    anchors: Postings,
    memo: Memo,
}

impl Index {
    pub fn file_id(&self, path: &Path) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Every file, in order of path.
    pub fn files(&self) -> Vec<FileId> {
        let mut ids: Vec<FileId> = self.by_path.values().copied().collect();
        ids.sort_unstable_by_key(|&id| self.file(id).path.as_os_str());
        ids
    }

    pub fn method(&self, id: MethodId) -> &Method {
        &self.file(id.file).java.methods[id.index as usize]
    }

    pub fn methods_of(&self, file: FileId) -> impl ExactSizeIterator<Item = MethodId> + use<> {
        (0..self.file(file).java.methods.len() as u32).map(move |index| MethodId { file, index })
    }

    /// In order of path and position.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> {
        self.files().into_iter().flat_map(|file| self.methods_of(file))
    }

    /// How many different methods there are.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, id: MethodId) -> &Entry {
        &self.entries[self.entry_id(id) as usize]
    }

    /// Sorts methods by path and position.
    pub fn order(&self, id: MethodId) -> impl Ord + '_ {
        (self.file(id.file).path.as_os_str(), id.index)
    }

    /// Up to `limit` of an entry's methods: those whose paths sort nearest to that of `near`.
    pub fn places<'a>(&self, entry: &'a Entry, near: MethodId, limit: usize) -> &'a [MethodId] {
        window(&entry.places, limit, || {
            entry.places.partition_point(|&place| self.order(place) < self.order(near))
        })
    }

    /// Applies changes; of several to one path the last counts. Unchanged methods keep their postings.
    pub fn update(&mut self, changes: impl IntoIterator<Item = Change>) {
        let (mut touched, mut added) = (Vec::new(), Vec::new());
        let changes: Vec<Change> = changes.into_iter().collect();
        if self.files.is_empty() {
            self.reserve_for(&changes);
        }
        for change in changes {
            match change {
                Change::Remove(path) => self.remove_file(&path, &mut touched),
                Change::Put(file) => {
                    self.remove_file(&file.path, &mut touched);
                    self.add_file(file, &mut touched, &mut added);
                }
            }
        }
        self.post(&mut added);
        touched.sort_unstable();
        touched.dedup();
        touched.retain(|&id| {
            let mut places = std::mem::take(&mut self.entries[id as usize].places);
            places.sort_by(|&a, &b| self.order(a).cmp(&self.order(b)));
            self.entries[id as usize].places = places;
            self.entries[id as usize].places.is_empty()
        });
        self.forget_affected(&[added, touched.clone()].concat());
        self.withdraw(&touched);
    }

    fn reserve_for(&mut self, changes: &[Change]) {
        let methods = changes.iter().map(|change| match change {
            Change::Put(file) => file.java.methods.len(),
            Change::Remove(_) => 0,
        });
        let methods = methods.sum();
        self.files.reserve(changes.len());
        self.by_path.reserve(changes.len());
        self.entries.reserve(methods);
        self.by_content.reserve(methods);
    }

    /// Drops the remembered searches that `changed` entries bear on. Their postings are all in place.
    fn forget_affected(&mut self, changed: &[EntryId]) {
        self.memo.make_room(self.summaries.len());
        if changed.len() > MAX_TRACKED_CHANGES {
            return self.memo.forget_all();
        }
        let mut shingles: Vec<u32> =
            changed.iter().flat_map(|&id| self.entries[id as usize].shingles()).copied().collect();
        shingles.sort_unstable();
        for same in shingles.chunk_by(|a, b| a == b) {
            self.memo.forget_readers(self.shingles.get(same[0]), same.len());
        }
        changed.iter().for_each(|&id| self.memo.forget(id));
    }

    /// Makes room to remember searches with other classes.
    pub fn forget_searches(&mut self) {
        self.memo.forget_all();
    }

    fn entry_id(&self, id: MethodId) -> EntryId {
        self.file_entries[id.file.0 as usize][id.index as usize]
    }

    fn remove_file(&mut self, path: &Path, touched: &mut Vec<EntryId>) {
        let Some(file) = self.by_path.remove(path) else { return };
        self.files.remove(file.0 as usize);
        let mut entries = std::mem::take(&mut self.file_entries[file.0 as usize]);
        entries.sort_unstable();
        entries.dedup();
        for &id in &entries {
            self.entries[id as usize].places.retain(|place| place.file != file);
        }
        touched.extend(entries);
    }

    fn add_file(&mut self, mut source: SourceFile, touched: &mut Vec<EntryId>, added: &mut Vec<EntryId>) {
        let file = FileId(self.files.vacant_key() as u32);
        let mut entries = Vec::with_capacity(source.java.methods.len());
        for index in 0..source.java.methods.len() {
            let role = source.role(&source.java.methods[index]);
            let code = &mut source.java.methods[index].code;
            let id = *self.by_content.entry((code.hash, role)).or_insert_with(|| {
                let entry = Entry {
                    code: Arc::clone(code),
                    role,
                    anchors: Box::default(),
                    places: Vec::with_capacity(1),
                };
                added.push(self.entries.insert(entry) as EntryId);
                added[added.len() - 1]
            });
            let entry = &mut self.entries[id as usize];
            if !entry.places.is_empty() {
                touched.push(id);
            }
            entry.places.push(MethodId { file, index: index as u32 });
            *code = Arc::clone(&entry.code);
            entries.push(id);
        }
        self.file_entries.resize(self.file_entries.len().max(file.0 as usize + 1), Vec::new());
        self.file_entries[file.0 as usize] = entries;
        self.by_path.insert(source.path.clone(), file);
        self.files.insert(source);
    }

    fn post(&mut self, added: &mut [EntryId]) {
        let describe = |&id: &EntryId| {
            let entry @ Entry { code, role, .. } = &self.entries[id as usize];
            let summary = Summary { rank: Rank::of(code, *role), tokens: code.body().len() as u32 };
            let shingles = u16::try_from(entry.shingles().len()).unwrap_or(u16::MAX);
            let outline = Outline { shingles, role: role.number() as u8 };
            (summary, outline, if code.is_table() { Box::default() } else { anchors(code.body()) })
        };
        let described: Vec<_> = added.par_iter().with_min_len(16).map(describe).collect();
        let ids = added.iter().map(|&id| id as usize + 1).fold(self.outlines.len(), usize::max);
        self.summaries.resize(ids, Summary::default());
        self.outlines.resize(ids, Outline::default());
        for (&id, described) in added.iter().zip(described) {
            let id = id as usize;
            (self.summaries[id], self.outlines[id], self.entries[id].anchors) = described;
        }
        let rank = |id: EntryId| self.summaries[id as usize].rank;
        added.sort_by_cached_key(|&id| rank(id));
        self.shingles.add(added, |id| self.entries[id as usize].shingles().iter().copied(), rank);
        self.anchors.add(added, |id| self.entries[id as usize].posted_anchors(), rank);
    }

    fn withdraw(&mut self, unused: &[EntryId]) {
        let rank = |id: EntryId| self.summaries[id as usize].rank;
        self.shingles.remove(unused, |id| self.entries[id as usize].shingles().iter().copied(), rank);
        self.anchors.remove(unused, |id| self.entries[id as usize].posted_anchors(), rank);
        for &id in unused {
            let entry = self.entries.remove(id as usize);
            self.by_content.remove(&(entry.code.hash, entry.role));
        }
    }
}

impl Entry {
    fn shingles(&self) -> &[u32] {
        if self.code.is_comparable() { self.code.shingles() } else { &[] }
    }

    fn posted_anchors(&self) -> impl Iterator<Item = u32> {
        self.anchors.chunk_by(|a, b| a.hash == b.hash).map(|same| same[0].hash)
    }
}
