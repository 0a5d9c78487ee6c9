//! The search for the few methods that are worth scoring against one.
//!
//! Reading every posting would be quadratic over a workspace. The search reads a method's rarest
//! shingles up to a budget, and checks the entries met most often against the bounds.

use std::cell::RefCell;

use super::memo::Classes;
use super::postings::window;
use super::{Entry, EntryId, Index, MethodId, Role};
use crate::java::Code;

/// Postings read for one method.
const BUDGET: usize = 1500;
/// Entries checked against the bounds, in each class.
const CHECKED: usize = 24;
/// The bounds. Each keeps 99% of the labelled clones of the training projects.
const MIN_JACCARD: f32 = 0.25;
/// Of the shingles' Jaccard plus half that of the words.
const MIN_LIKENESS: f32 = 0.45;
const MIN_LENGTH_PERCENT: usize = 30;
/// Where the budget covers few of a method's shingles, it has a large family. Then this many more
/// lists are read, each only around the method's own rank.
const WINDOWED_LISTS: usize = 16;
const WINDOW: usize = 32;
/// With more postings than this, an entry met only once is passed over.
const CROWD: usize = 200;
/// One more than a search can meet. A position among them must fit in 12 bits.
const MOST_MET: usize = BUDGET + WINDOWED_LISTS * WINDOW + 1;
/// Few enough for a table of shingles to stay in the first-level cache.
const SLOT_BITS: usize = 14;
/// Entries read for each anchor of a method.
const ANCHOR_WINDOW: usize = 12;

/// What a search reads.
struct Reading<'a> {
    /// Rarest first.
    lists: Vec<&'a [EntryId]>,
    /// How many of the method's shingles they cover, with those that no other method has.
    shingles: usize,
    /// The length of the longest list looked at.
    reach: usize,
}

/// A thread's working memory. `shingles` is all false between searches.
struct Scratch {
    /// Counts start from `base`, which rises with each search, so that none needs clearing.
    hits: Vec<u32>,
    base: u32,
    met: Vec<EntryId>,
    shingles: Box<[bool; 1 << SLOT_BITS]>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        RefCell::new(Scratch { hits: Vec::new(), base: 0, met: Vec::new(), shingles: Box::new([false; 1 << SLOT_BITS]) });
}

impl Scratch {
    /// Counts in how many lists each entry is, and notes in `met` those that are in enough.
    fn count_hits(&mut self, lists: &[&[EntryId]], entries: usize) {
        self.hits.resize(entries, 0);
        self.met.clear();
        if self.base > u32::MAX - 2 * MOST_MET as u32 {
            self.hits.fill(0);
            self.base = 0;
        }
        self.base += MOST_MET as u32;
        let postings: usize = lists.iter().map(|list| list.len()).sum();
        let enough = self.base + if postings > CROWD && lists.len() >= 6 { 2 } else { 1 };
        warm(lists);
        let (hits, base) = (&mut self.hits[..], self.base);
        for chunk in lists.iter().flat_map(|list| list.chunks(64)) {
            // Noted as bits: a branch here is mispredicted, and a store that waits on the count stalls the loads.
            let mut reached = 0u64;
            for &other in chunk.iter().rev() {
                let hits = &mut hits[other as usize];
                *hits = base.max(*hits) + 1;
                reached = reached << 1 | u64::from(*hits == enough);
            }
            while reached != 0 {
                self.met.push(chunk[reached.trailing_zeros() as usize]);
                reached &= reached - 1;
            }
        }
    }
}

impl Index {
    /// The entries that may be clones of a method, its own included, most alike first.
    ///
    /// `class` sorts roles into classes, each with its own quota, so that methods which will be
    /// hidden cannot crowd out those which will be shown.
    pub fn candidates(&self, method: MethodId, class: impl Fn(Role) -> u8) -> Vec<&Entry> {
        let (id, classes) = (self.entry_id(method), Role::all().map(class));
        let entries = |ids: &[EntryId]| ids.iter().map(|&id| &self.entries[id as usize]).collect();
        if let Some(remembered) = self.memo.get(id, classes) {
            return entries(remembered);
        }
        let code = &self.entries[id as usize].code;
        if !code.is_comparable() {
            return Vec::new();
        }
        let reading = self.rarest_lists(id);
        let found = SCRATCH.with_borrow_mut(|scratch| {
            scratch.count_hits(&reading.lists, self.summaries.len());
            let likely = self.most_hit(id, reading.shingles, classes, scratch);
            self.within_bounds(code, &likely, scratch)
        });
        self.memo.put(id, classes, &found, reading.reach);
        entries(&found)
    }

    /// Up to `limit` entries in each class that may share a run of statements with a method,
    /// its own included, those with most anchors in common first.
    pub fn sharing_anchors(&self, method: MethodId, limit: usize, class: impl Fn(Role) -> u8) -> Vec<&Entry> {
        let id = self.entry_id(method);
        let lists = self.entries[id as usize].posted_anchors().map(|hash| self.anchors.get(hash));
        let rank = |id: EntryId| self.summaries[id as usize].rank;
        let mut met: Vec<EntryId> =
            lists.flat_map(|list| self.around(id, list, ANCHOR_WINDOW)).copied().collect();
        met.sort_unstable();
        let mut counted: Vec<_> = met.chunk_by(|a, b| a == b).map(|same| (same.len(), same[0])).collect();
        counted.sort_unstable_by_key(|&(count, other)| {
            (std::cmp::Reverse(count), tie_break(rank(id), rank(other)))
        });
        let mut taken = [0; Role::COUNT];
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

    fn rarest_lists(&self, id: EntryId) -> Reading<'_> {
        let shingles = self.entries[id as usize].code.shingles();
        let all: Vec<&[EntryId]> = shingles.iter().map(|&shingle| self.shingles.get(shingle)).collect();
        let mut by_rarity: Vec<u64> =
            (0..).zip(&all).map(|(at, list)| (list.len() as u64) << 32 | at).collect();
        by_rarity.retain(|key| key >> 32 > 1);
        by_rarity.sort_unstable();

        let mut reach = 1;
        let unique = all.len() - by_rarity.len();
        let (mut lists, mut spent, mut windows) = (Vec::with_capacity(by_rarity.len()), 0, 0);
        for list in by_rarity.iter().map(|&key| all[key as u32 as usize]) {
            spent += list.len();
            reach = list.len();
            if spent <= BUDGET {
                lists.push(list);
            } else if windows < WINDOWED_LISTS
                && 4 * (lists.len() - windows) < by_rarity.len().min(4 * WINDOWED_LISTS)
            {
                windows += 1;
                lists.push(self.around(id, list, WINDOW));
            } else {
                break;
            }
        }
        Reading { shingles: unique + lists.len(), lists, reach }
    }

    /// The entries whose hits promise the highest Jaccard, after the method's own.
    fn most_hit(&self, id: EntryId, read: usize, classes: Classes, scratch: &mut Scratch) -> Vec<EntryId> {
        let own = self.summaries[id as usize];
        let size = own.shingles as f32;
        let (unread, scale) = (size - read as f32, size / read as f32);
        let Scratch { hits, base, met, .. } = scratch;
        let mut present = 0u8;
        // Class, promise, tie-break and position in `met`, packed to sort as one number.
        let key = |(at, &other): (usize, &EntryId)| {
            let hits = (hits[other as usize] - *base) as f32;
            let summary = self.summaries[other as usize];
            let other_size = summary.shingles as f32;
            let share = |shared: f32| if shared < other_size { shared } else { other_size };
            let possible = (other != id)
                & (share(hits + unread) * (1.0 + MIN_JACCARD) >= MIN_JACCARD * (size + other_size))
                & lengths_compare(own.tokens as usize, summary.tokens as usize);
            let promise = (jaccard(share(hits * scale), size, other_size) * 511.0) as u32;
            let class = classes[summary.role.number()];
            present |= 1 << class;
            let key = u64::from(class) << 61
                | u64::from(511 - promise.min(511)) << 52
                | tie_break(own.rank, summary.rank) << 12
                | at as u64;
            std::hint::select_unpredictable(possible, key, u64::MAX)
        };
        let mut keys: Vec<u64> = met.iter().enumerate().map(key).collect();
        let mut likely = Vec::with_capacity(2 * CHECKED);
        likely.push(id);
        for class in (0..8).filter(|class| present >> class & 1 == 1) {
            let count = keys.len().min(CHECKED);
            if keys.len() > CHECKED {
                keys.select_nth_unstable(CHECKED);
            }
            keys[..count].sort_unstable();
            let best = keys[..count].iter().take_while(|&&key| key >> 61 == class && key != u64::MAX);
            likely.extend(best.map(|&key| met[key as usize & 4095]));
            if present >> class > 1 {
                keys.retain(|&key| key >> 61 > class);
            }
        }
        likely
    }

    /// Those within the bounds, most alike first. `likely` starts with the entry of `code`.
    fn within_bounds(&self, code: &Code, likely: &[EntryId], scratch: &mut Scratch) -> Vec<EntryId> {
        // By some bits of each hash: a little too generous, which a bound may be.
        let slot = |shingle: u32| shingle as usize >> (32 - SLOT_BITS);
        code.shingles().iter().for_each(|&shingle| scratch.shingles[slot(shingle)] = true);
        // Gathered first, so that the processor fetches them side by side.
        let codes: Vec<&Code> = likely.iter().map(|&other| &*self.entries[other as usize].code).collect();
        let shingles: Vec<&[u32]> = codes.iter().map(|code| code.shingles()).collect();
        warm(&shingles);
        let (own, own_words) = (code.shingles().len(), code.words.count().max(1) as f32);
        let mut found = Vec::with_capacity(likely.len());
        for ((&id, other), theirs) in likely.iter().zip(codes).zip(shingles) {
            let shared = theirs.iter().filter(|&&shingle| scratch.shingles[slot(shingle)]).count();
            let likeness = jaccard(shared.min(own) as f32, own as f32, theirs.len() as f32);
            if likeness < MIN_JACCARD {
                continue;
            }
            let words =
                jaccard(code.words.shared(&other.words) as f32, own_words, other.words.count() as f32);
            if likeness + words / 2.0 >= MIN_LIKENESS {
                let is_same_shape =
                    self.summaries[id as usize].rank >> 40 == self.summaries[likely[0] as usize].rank >> 40;
                found.push((likeness + words / 2.0 + f32::from(is_same_shape), id));
            }
        }
        code.shingles().iter().for_each(|&shingle| scratch.shingles[slot(shingle)] = false);
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().map(|(_, id)| id).collect()
    }
}

/// The bounds that need no shingles: both are methods, and of comparable length.
pub fn may_be_clones(a: &Code, b: &Code) -> bool {
    lengths_compare(a.body().len(), b.body().len()) && a.is_comparable() && b.is_comparable()
}

/// Reads a word from each cache line, so that the lines are fetched together and not one by one.
fn warm(lists: &[&[u32]]) {
    std::hint::black_box(
        lists.iter().flat_map(|list| list.iter().step_by(16).take(4)).fold(0, |all, word| all ^ word),
    );
}

fn lengths_compare(a: usize, b: usize) -> bool {
    100 * a.min(b) >= MIN_LENGTH_PERCENT * a.max(b)
}

/// 40 bits that order equally good entries by content alone, with renamed copies first.
fn tie_break(own_rank: u64, other_rank: u64) -> u64 {
    let distance = own_rank ^ other_rank;
    u64::from(distance >> 40 != 0) << 39 | (distance >> 1) & ((1 << 39) - 1)
}

fn jaccard(shared: f32, size: f32, other_size: f32) -> f32 {
    shared / (size + other_size - shared)
}
