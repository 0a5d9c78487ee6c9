//! The search for the few methods that are worth scoring against one.
//!
//! Reading every posting would be quadratic over a workspace. The search reads the rarest of a
//! method's shingles up to a budget, and checks the entries met most often against the bounds.

use std::cell::RefCell;
use std::mem::take;

use super::memo::Classes;
use super::postings::{Slot, window};
use super::rank::CONTENT_BITS;
use super::{Entry, EntryId, Index, MethodId, Role};
use crate::java::{Code, retain_unpredictably};

/// A search reads the rarest quarter of a method's lists, or this many if that is more. Reading on
/// finds one twin in a thousand more.
const LEAST_LISTS: usize = 24;
/// The most postings read for one method.
const BUDGET: usize = 1500;
/// Entries whose hits promise a lower Jaccard are not checked. They hold under 1 in 1,000 of the twins.
const MIN_PROMISE: f32 = 0.07;
/// Entries checked against the bounds, in each class.
const CHECKED: usize = 28;
/// The bounds. Each keeps 99% of the labelled clones of the training projects.
const MIN_JACCARD: f32 = 0.25;
/// Of the shingles' Jaccard plus half that of the words.
const MIN_LIKENESS: f32 = 0.45;
const MIN_LENGTH_PERCENT: usize = 30;
/// Where the budget covers few of a method's shingles, it has a large family. Then this many more
/// lists are read, each only around the method's own rank. More would crowd out the rare ones.
const WINDOWED_LISTS: usize = 4;
/// With this many whole lists, no window is needed.
const ENOUGH_LISTS: usize = 16;
const WINDOW: usize = 32;
/// With more postings than this, an entry met only once is passed over.
const CROWD: usize = 200;
/// Enough for a position among all that a search can meet.
const POSITION_BITS: u32 = 12;
const _: () = assert!(BUDGET + WINDOWED_LISTS * WINDOW < 1 << POSITION_BITS);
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

/// A thread's working memory. `hits` and `shingles` are all zero between searches.
struct Scratch {
    /// By entry.
    hits: Vec<u16>,
    /// The entries met, and in how many lists.
    met: Vec<(EntryId, u32)>,
    shingles: Box<[bool; 1 << SLOT_BITS]>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> =
        RefCell::new(Scratch { hits: Vec::new(), met: Vec::new(), shingles: Box::new([false; 1 << SLOT_BITS]) });
}

impl Scratch {
    /// Notes in `met` the entries that are in enough of the lists.
    fn count_hits(&mut self, lists: &[&[EntryId]], entries: usize) {
        self.hits.resize(entries, 0);
        let (hits, postings) = (&mut self.hits[..], lists.concat());
        postings.iter().for_each(|&other| hits[other as usize] += 1);
        self.met.clear();
        self.met.extend(postings.iter().map(|&other| (other, u32::from(take(&mut hits[other as usize])))));
        let enough = if postings.len() > CROWD && lists.len() >= 6 { 2 } else { 1 };
        retain_unpredictably(&mut self.met, |(_, hits)| hits >= enough);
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
            (std::cmp::Reverse(count), rank(id).tie_break(rank(other)))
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
        window(list, size, || rank(id).place_among(list, |&other| rank(other)))
    }

    fn rarest_lists(&self, id: EntryId) -> Reading<'_> {
        let shingles = self.entries[id as usize].code.shingles();
        let slots: Vec<&Slot> = shingles.iter().map(|&shingle| self.shingles.slot(shingle)).collect();
        let mut by_rarity: Vec<u64> =
            (0..).zip(&slots).map(|(at, slot)| u64::from(slot.length) << 32 | at).collect();
        let length = |key: u64| (key >> 32) as usize;
        retain_unpredictably(&mut by_rarity, |key| length(key) > 1);
        let (unique, quarter) = (shingles.len() - by_rarity.len(), by_rarity.len().div_ceil(4));
        let wanted = quarter.max(LEAST_LISTS);
        if wanted < by_rarity.len() {
            by_rarity.select_nth_unstable(wanted);
            by_rarity.truncate(wanted);
        }
        by_rarity.sort_unstable();

        let mut spent = 0;
        let is_affordable = |&&key: &&u64| {
            spent += length(key);
            spent <= BUDGET
        };
        let whole = by_rarity.iter().take_while(is_affordable).count();
        let windows =
            if whole < quarter.min(ENOUGH_LISTS) { WINDOWED_LISTS.min(by_rarity.len() - whole) } else { 0 };
        let list = |&key: &u64| self.shingles.list(shingles[key as u32 as usize], slots[key as u32 as usize]);
        let mut lists: Vec<&[EntryId]> = by_rarity[..whole + windows].iter().map(list).collect();
        lists[whole..].iter_mut().for_each(|list| *list = self.around(id, list, WINDOW));
        let last = by_rarity.get(whole + windows).or(by_rarity.last());
        Reading { shingles: unique + lists.len(), reach: last.map_or(1, |&key| length(key)), lists }
    }

    /// The entries whose hits promise the highest Jaccard, after the method's own.
    fn most_hit(&self, id: EntryId, read: usize, classes: Classes, scratch: &mut Scratch) -> Vec<EntryId> {
        let (own, size) = (self.summaries[id as usize], f32::from(self.outlines[id as usize].shingles));
        let read = size.min(read as f32);
        let (unread, scale) = (size - read, size / read);
        let least = |a: f32, b: f32| if a < b { a } else { b };
        // From here on, an entry's hits give way to its class and its promise, with the best lowest.
        let met = &mut scratch.met;
        for (other, hits) in met.iter_mut() {
            let outline = self.outlines[*other as usize];
            let (seen, other_size) = (*hits as f32, f32::from(outline.shingles));
            let promise = jaccard(least(seen * scale, other_size), size, other_size);
            let most_shared = least(seen + unread, other_size);
            let possible = (*other != id)
                & (promise >= MIN_PROMISE)
                & (most_shared * (1.0 + MIN_JACCARD) >= MIN_JACCARD * (size + other_size));
            let grade = u32::from(classes[usize::from(outline.role)]) << 9
                | (511 - ((promise * 511.0) as u32).min(511));
            *hits = std::hint::select_unpredictable(possible, grade, u32::MAX);
        }
        retain_unpredictably(met, |(_, grade)| grade != u32::MAX);
        let present = met.iter().fold(0u8, |present, (_, grade)| present | 1 << (grade >> 9));
        if present.count_ones() == 1 && met.len() > 3 * CHECKED {
            // Ranks are far apart in memory, and only those that may decide a tie are needed.
            let worst = met.select_nth_unstable_by_key(2 * CHECKED, |&(_, grade)| grade).1.1;
            retain_unpredictably(met, |(_, grade)| grade <= worst);
        }
        // Grade, tie-break and position in `met`, packed to sort as one number.
        let key = |(at, &(other, grade)): (usize, &(EntryId, u32))| {
            let summary = self.summaries[other as usize];
            let key = (u64::from(grade) << CONTENT_BITS | own.rank.tie_break(summary.rank)) << POSITION_BITS
                | at as u64;
            let possible = lengths_compare(own.tokens as usize, summary.tokens as usize);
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
            likely.extend(best.map(|&key| met[key as usize % (1 << POSITION_BITS)].0));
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
                    self.summaries[id as usize].rank.has_shape_of(self.summaries[likely[0] as usize].rank);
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

/// Reads a few words of each list, so that the lists are fetched together and not one by one.
fn warm(lists: &[&[u32]]) {
    let ends = |list: &&[u32]| {
        list.first().unwrap_or(&0) ^ list.get(list.len() / 2).unwrap_or(&0) ^ list.last().unwrap_or(&0)
    };
    std::hint::black_box(lists.iter().map(ends).fold(0, |all, word| all ^ word));
}

fn lengths_compare(a: usize, b: usize) -> bool {
    100 * a.min(b) >= MIN_LENGTH_PERCENT * a.max(b)
}

fn jaccard(shared: f32, size: f32, other_size: f32) -> f32 {
    shared / (size + other_size - shared)
}
