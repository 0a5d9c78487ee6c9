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
const MIN_LENGTH_PERCENT: usize = 30;
/// Where the budget covers few of a method's shingles, it has a large family. Then this many more
/// lists are read, each only around the method's own rank.
const WINDOWED_LISTS: usize = 16;
const WINDOW: usize = 32;
/// With more postings than this, an entry met only once is passed over.
const CROWD: usize = 200;
/// One more than a search can meet. A position among them must fit in 12 bits.
const MOST_MET: usize = BUDGET + WINDOWED_LISTS * WINDOW + 1;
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
    /// For each class: promise, tie-break and position in `met`, packed to sort as numbers.
    ranked: [Vec<u64>; Role::COUNT],
    shingles: Box<[bool; 1 << 16]>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        RefCell::new(Scratch { hits: Vec::new(), base: 0, met: Vec::new(), ranked: Default::default(), shingles: Box::new([false; 1 << 16]) });
}

impl Scratch {
    /// Counts in how many lists each entry is, and notes in `met` those that are in enough.
    fn count_hits(&mut self, lists: &[&[EntryId]], entries: usize) {
        self.hits.resize(entries, 0);
        self.met.resize(MOST_MET, 0);
        if self.base > u32::MAX - 2 * MOST_MET as u32 {
            self.hits.fill(0);
            self.base = 0;
        }
        self.base += MOST_MET as u32;
        let postings: usize = lists.iter().map(|list| list.len()).sum();
        let enough = self.base + if postings > CROWD && lists.len() >= 6 { 2 } else { 1 };
        let (hits, met, base, mut count) = (&mut self.hits[..], &mut self.met[..], self.base, 0);
        for list in lists {
            for &other in *list {
                let hits = &mut hits[other as usize];
                *hits = base.max(*hits) + 1;
                met[count] = other;
                count += usize::from(*hits == enough);
            }
        }
        self.met.truncate(count);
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
        let Scratch { hits, base, met, ranked, .. } = scratch;
        let mut lengths = [0; Role::COUNT];
        ranked.iter_mut().for_each(|ranked| ranked.resize(MOST_MET, 0));
        // No branch depends on the data, which would be mispredicted for every other entry.
        for (at, &other) in met.iter().enumerate() {
            let hits = (hits[other as usize] - *base) as f32;
            let summary = self.summaries[other as usize];
            let other_size = summary.shingles as f32;
            let share = |shared: f32| if shared < other_size { shared } else { other_size };
            let possible = (other != id)
                & (share(hits + unread) * (1.0 + MIN_JACCARD) >= MIN_JACCARD * (size + other_size))
                & lengths_compare(own.tokens as usize, summary.tokens as usize);
            let promise = (jaccard(share(hits * scale), size, other_size) * 4095.0) as u32;
            let class = classes[summary.role.number()] as usize % Role::COUNT;
            ranked[class][lengths[class]] = u64::from(4095 - promise.min(4095)) << 52
                | tie_break(own.rank, summary.rank) << 12
                | at as u64;
            lengths[class] += usize::from(possible);
        }
        let mut likely = Vec::with_capacity(2 * CHECKED);
        likely.push(id);
        for (ranked, length) in ranked.iter_mut().zip(lengths) {
            if length > CHECKED {
                ranked[..length].select_nth_unstable(CHECKED);
            }
            let best = &mut ranked[..length.min(CHECKED)];
            best.sort_unstable();
            likely.extend(best.iter().map(|&key| met[key as usize & 4095]));
        }
        likely
    }

    /// Those within the Jaccard bound, by that Jaccard plus half the one of their words.
    fn within_bounds(&self, code: &Code, likely: &[EntryId], scratch: &mut Scratch) -> Vec<EntryId> {
        // By 16 bits of each hash: a little too generous, which a bound may be.
        let slot = |shingle: u32| shingle as usize >> 16;
        code.shingles().iter().for_each(|&shingle| scratch.shingles[slot(shingle)] = true);
        // Gathered first, so that the processor fetches them side by side.
        let codes: Vec<&Code> = likely.iter().map(|&other| &*self.entries[other as usize].code).collect();
        let shingles: Vec<&[u32]> = codes.iter().map(|code| code.shingles()).collect();
        let (own, own_words) = (code.shingles().len(), code.words.count().max(1) as f32);
        let mut found = Vec::with_capacity(likely.len());
        for ((&id, other), theirs) in likely.iter().zip(codes).zip(shingles) {
            let shared = theirs.iter().filter(|&&shingle| scratch.shingles[slot(shingle)]).count();
            let likeness = jaccard(shared.min(own) as f32, own as f32, theirs.len() as f32);
            if likeness >= MIN_JACCARD {
                let words =
                    jaccard(code.words.shared(&other.words) as f32, own_words, other.words.count() as f32);
                found.push((likeness + words / 2.0, id));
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
