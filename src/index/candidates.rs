//! The search for the few methods that are worth scoring against one.
//!
//! Reading every posting would be quadratic over a workspace. The search reads a method's rarest
//! shingles up to a budget, and checks the entries met most often against the bounds.

use std::cell::RefCell;

use super::postings::window;
use super::{Entry, EntryId, Index, MethodId, Role};
use crate::java::{Code, CodeKind};

/// Postings read for one method.
const BUDGET: usize = 1500;
/// Entries checked against the bounds, in each class.
const CHECKED: usize = 24;
/// The bounds. Each keeps 99% of the labelled clones of the training projects.
const MIN_JACCARD: f32 = 0.25;
const MIN_LENGTH_RATIO: f32 = 0.4;
/// Where the budget covers few of a method's shingles, it has a large family. Then this many more
/// lists are read, each only around the method's own rank.
const WINDOWED_LISTS: usize = 16;
const WINDOW: usize = 32;
/// Entries read for each anchor of a method.
const ANCHOR_WINDOW: usize = 12;

pub struct Candidate<'a> {
    pub entry: &'a Entry,
    /// Of the two sets of call shingles.
    pub jaccard: f32,
}

/// A thread's working memory, all zero between searches.
struct Scratch {
    hits: Vec<u16>,
    met: Vec<EntryId>,
    shingles: Box<[bool; 1 << 16]>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        RefCell::new(Scratch { hits: Vec::new(), met: Vec::new(), shingles: Box::new([false; 1 << 16]) });
}

impl Index {
    /// The entries that may be clones of a method, its own included, most alike first.
    ///
    /// `class` sorts roles into classes, each with its own quota, so that methods which will be
    /// hidden cannot crowd out those which will be shown.
    pub fn candidates(&self, method: MethodId, class: impl Fn(Role) -> u8) -> Vec<Candidate<'_>> {
        let id = self.entry_id(method);
        let code = &self.entries[id as usize].code;
        if code.kind == CodeKind::Block {
            return Vec::new();
        }
        let mut found: Vec<_> = SCRATCH.with_borrow_mut(|scratch| {
            let read = self.count_hits(id, scratch);
            let likely = self.most_hit(id, read, class, scratch);
            self.within_bounds(code, &likely, scratch)
        });
        found.sort_by(|a, b| b.jaccard.total_cmp(&a.jaccard));
        found
    }

    /// Up to `limit` entries in each class that may share a run of statements with a method,
    /// its own included, those with most anchors in common first.
    pub fn sharing_anchors(&self, method: MethodId, limit: usize, class: impl Fn(Role) -> u8) -> Vec<&Entry> {
        let id = self.entry_id(method);
        let lists = self.entries[id as usize].posted_anchors().map(|hash| self.anchors.get(hash));
        let mut met: Vec<EntryId> =
            lists.flat_map(|list| self.around(id, list, ANCHOR_WINDOW)).copied().collect();
        met.sort_unstable();
        let mut counted: Vec<_> = met.chunk_by(|a, b| a == b).map(|same| (same.len(), same[0])).collect();
        counted.sort_unstable_by_key(|&(count, other)| (std::cmp::Reverse(count), self.distance(id, other)));
        let mut taken = [0; 8];
        let entries = counted.into_iter().map(|(_, other)| &self.entries[other as usize]);
        entries
            .filter(|entry| {
                let taken = &mut taken[class(entry.role) as usize];
                *taken += 1;
                *taken <= limit
            })
            .collect()
    }

    fn around<'a>(&self, id: EntryId, list: &'a [EntryId], size: usize) -> &'a [EntryId] {
        let rank = |id: EntryId| self.summaries[id as usize].rank;
        window(list, size, || list.partition_point(|&other| rank(other) < rank(id)))
    }

    /// Breaks ties by content alone, and puts copies first.
    fn distance(&self, id: EntryId, other: EntryId) -> u64 {
        self.summaries[id as usize].rank ^ self.summaries[other as usize].rank
    }

    /// Counts how many of the entry's rarer shingles each other entry has, and says how many were read.
    fn count_hits(&self, id: EntryId, scratch: &mut Scratch) -> usize {
        let shingles = self.entries[id as usize].code.shingles();
        let lists: Vec<&[EntryId]> = shingles.iter().map(|&shingle| self.shingles.get(shingle)).collect();
        let mut by_rarity: Vec<u64> =
            lists.iter().enumerate().map(|(at, list)| (list.len() as u64) << 32 | at as u64).collect();
        by_rarity.sort_unstable();

        scratch.hits.resize(self.summaries.len(), 0);
        scratch.met.resize(BUDGET + WINDOWED_LISTS * WINDOW + 1, 0);
        let (mut met, mut spent, mut read, mut shared, mut windows) = (0, 0, 0, 0, 0);
        for list in by_rarity.iter().map(|&key| lists[key as u32 as usize]).take(usize::from(u16::MAX)) {
            let list = if list.len() == 1 {
                &[]
            } else if spent + list.len() <= BUDGET {
                spent += list.len();
                shared += 1;
                list
            } else if (4 * read < lists.len() || shared < 4) && windows < WINDOWED_LISTS {
                windows += 1;
                self.around(id, list, WINDOW)
            } else {
                break;
            };
            read += 1;
            for &other in list {
                let hits = &mut scratch.hits[other as usize];
                scratch.met[met] = other;
                met += usize::from(*hits == 0);
                *hits += 1;
            }
        }
        scratch.met.truncate(met);
        read
    }

    /// The entries whose hits promise the highest Jaccard, after the method's own.
    fn most_hit(
        &self,
        id: EntryId,
        read: usize,
        class: impl Fn(Role) -> u8,
        scratch: &mut Scratch,
    ) -> Vec<EntryId> {
        let size = self.summaries[id as usize].shingles as f32;
        let (unread, scale) = (size - read as f32, size / read as f32);
        let mut ranked = Vec::with_capacity(scratch.met.len());
        for &other in &scratch.met {
            let hits = f32::from(std::mem::take(&mut scratch.hits[other as usize]));
            let summary = self.summaries[other as usize];
            let other_size = summary.shingles as f32;
            if other != id && jaccard((hits + unread).min(other_size), size, other_size) >= MIN_JACCARD {
                let promise = jaccard((hits * scale).min(other_size), size, other_size);
                ranked.push((class(summary.role), !promise.to_bits(), self.distance(id, other), other));
            }
        }
        ranked.sort_unstable();
        let classes = ranked.chunk_by(|a, b| a.0 == b.0);
        [id].into_iter()
            .chain(classes.flat_map(|class| class.iter().take(CHECKED).map(|ranked| ranked.3)))
            .collect()
    }

    fn within_bounds(&self, code: &Code, likely: &[EntryId], scratch: &mut Scratch) -> Vec<Candidate<'_>> {
        // By 16 bits of each hash: a little too generous, which a bound may be.
        let mut mark = |present| {
            code.shingles().iter().for_each(|&shingle| scratch.shingles[shingle as usize >> 16] = present)
        };
        mark(true);
        let check = |&other: &EntryId| {
            let entry = &self.entries[other as usize];
            if !may_be_clones(code, &entry.code) {
                return None;
            }
            let theirs = entry.code.shingles();
            let shared = theirs.iter().filter(|&&shingle| scratch.shingles[shingle as usize >> 16]).count();
            let own = code.shingles().len();
            let jaccard = jaccard(shared.min(own) as f32, own as f32, theirs.len() as f32);
            (jaccard >= MIN_JACCARD).then_some(Candidate { entry, jaccard })
        };
        let found = likely.iter().filter_map(check).collect();
        code.shingles().iter().for_each(|&shingle| scratch.shingles[shingle as usize >> 16] = false);
        found
    }
}

/// The bounds that need no shingles: both are methods, and of comparable length.
pub fn may_be_clones(a: &Code, b: &Code) -> bool {
    let lengths = [a, b].map(|code| code.body().len() as f32);
    a.kind != CodeKind::Block
        && b.kind != CodeKind::Block
        && lengths[0].min(lengths[1]) >= MIN_LENGTH_RATIO * lengths[0].max(lengths[1])
}

fn jaccard(shared: f32, size: f32, other_size: f32) -> f32 {
    shared / (size + other_size - shared)
}
