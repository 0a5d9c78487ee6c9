//! From a hash to the entries that have it, in shards that threads update side by side.

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

use super::EntryId;
use super::rank::Rank;

/// A hash's low byte names its shard.
const SHARDS: usize = 256;

/// Every list is in the order of its entries' ranks, which come from their content alone.
pub(super) struct Postings {
    shards: Box<[Shard]>,
}

#[derive(Default)]
struct Shard {
    slots: FxHashMap<u32, Slot>,
    lists: Slab<Vec<EntryId>>,
}

/// A search asks for the length of many more lists than it reads, so that is kept here.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub length: u32,
    /// The key of the list. Most hashes have only one entry, and then this is the entry itself.
    item: u32,
}

#[derive(Clone, Copy)]
struct Posting {
    hash: u32,
    entry: EntryId,
}

/// The postings of up to 256 entries, sorted by shard. In place of the shard's byte each hash holds
/// the number of its entry, which halves the memory that a large update needs on top of the index.
struct Batch<'a> {
    entries: &'a [EntryId],
    postings: Vec<u32>,
    starts: [u32; SHARDS + 1],
}

impl Default for Postings {
    fn default() -> Postings {
        Postings { shards: (0..SHARDS).map(|_| Shard::default()).collect() }
    }
}

impl Postings {
    /// Valid until the next update.
    #[inline]
    pub fn slot(&self, hash: u32) -> &Slot {
        self.shards[hash as usize % SHARDS].slots.get(&hash).unwrap_or(&Slot { length: 0, item: 0 })
    }

    #[inline]
    pub fn get(&self, hash: u32) -> &[EntryId] {
        self.list(hash, self.slot(hash))
    }

    #[inline]
    pub fn list<'a>(&'a self, hash: u32, slot: &'a Slot) -> &'a [EntryId] {
        match slot.length {
            0 | 1 => &std::slice::from_ref(&slot.item)[..slot.length as usize],
            _ => &self.shards[hash as usize % SHARDS].lists[slot.item as usize],
        }
    }

    /// Adds entries, which must come in rank order.
    pub fn add<H: Iterator<Item = u32>>(
        &mut self,
        entries: &[EntryId],
        hashes: impl Fn(EntryId) -> H + Sync,
        rank: impl Fn(EntryId) -> Rank + Sync,
    ) {
        self.update(entries, hashes, |shard, postings| {
            if shard.slots.is_empty() {
                shard.reserve_for(postings);
            }
            by_hash(postings).for_each(|of_hash| shard.insert(of_hash, &rank));
        });
    }

    pub fn remove<H: Iterator<Item = u32>>(
        &mut self,
        entries: &[EntryId],
        hashes: impl Fn(EntryId) -> H + Sync,
        rank: impl Fn(EntryId) -> Rank + Sync,
    ) {
        let leaving: FxHashSet<EntryId> = entries.iter().copied().collect();
        self.update(entries, hashes, |shard, postings| {
            by_hash(postings).for_each(|of_hash| shard.remove(of_hash, &leaving, &rank));
        });
    }

    /// Hands each shard its postings, sorted by hash and otherwise in the order of `entries`.
    fn update<H: Iterator<Item = u32>>(
        &mut self,
        entries: &[EntryId],
        hashes: impl Fn(EntryId) -> H + Sync,
        apply: impl Fn(&mut Shard, &[Posting]) + Sync,
    ) {
        if entries.is_empty() {
            return;
        }
        let batches: Vec<Batch> = entries.par_chunks(SHARDS).map(|some| Batch::new(some, &hashes)).collect();
        // Waking other threads would take longer than an edit's few postings do.
        let per_thread = if entries.len() < 64 { SHARDS } else { 1 };
        let shards = self.shards.par_iter_mut().enumerate().with_min_len(per_thread);
        shards.for_each_init(Vec::new, |postings, (number, shard)| {
            postings.clear();
            batches.iter().for_each(|batch| postings.extend(batch.of_shard(number)));
            if postings.len() < 64 {
                postings.sort_by_key(|posting| posting.hash);
            } else {
                radsort::sort_by_key(postings, |posting| posting.hash);
            }
            apply(shard, postings);
        });
    }
}

fn by_hash(postings: &[Posting]) -> impl Iterator<Item = &[Posting]> {
    postings.chunk_by(|a, b| a.hash == b.hash)
}

impl<'a> Batch<'a> {
    fn new<H: Iterator<Item = u32>>(entries: &'a [EntryId], hashes: impl Fn(EntryId) -> H) -> Batch<'a> {
        let mut starts = [0; SHARDS + 1];
        entries
            .iter()
            .flat_map(|&entry| hashes(entry))
            .for_each(|hash| starts[hash as usize % SHARDS + 1] += 1);
        (0..SHARDS).for_each(|shard| starts[shard + 1] += starts[shard]);
        let (mut postings, mut next) = (vec![0; starts[SHARDS] as usize], starts);
        for (number, &entry) in (0..).zip(entries) {
            hashes(entry).for_each(|hash| {
                let next = &mut next[hash as usize % SHARDS];
                postings[*next as usize] = hash & !0xff | number;
                *next += 1;
            });
        }
        Batch { entries, postings, starts }
    }

    fn of_shard(&self, shard: usize) -> impl Iterator<Item = Posting> {
        let packed = &self.postings[self.starts[shard] as usize..self.starts[shard + 1] as usize];
        packed.iter().map(move |&packed| Posting {
            hash: packed & !0xff | shard as u32,
            entry: self.entries[packed as usize & 0xff],
        })
    }
}

impl Shard {
    fn reserve_for(&mut self, sorted: &[Posting]) {
        let hashes = sorted.windows(2).filter(|pair| pair[0].hash != pair[1].hash).count();
        let starts_list =
            |three: &&[Posting]| (three[0].hash != three[1].hash) & (three[1].hash == three[2].hash);
        self.slots.reserve(sorted.len().min(hashes + 1));
        self.lists.reserve(sorted.len().min(sorted.windows(3).filter(starts_list).count() + 1));
    }

    /// Adds postings that all have one hash.
    fn insert(&mut self, new: &[Posting], rank: impl Fn(EntryId) -> Rank) {
        let slot = match self.slots.entry(new[0].hash) {
            Entry::Occupied(occupied) => occupied.into_mut(),
            Entry::Vacant(vacant) => {
                let item = match new {
                    [only] => only.entry,
                    _ => self.lists.insert(new.iter().map(|posting| posting.entry).collect()) as u32,
                };
                vacant.insert(Slot { length: new.len() as u32, item });
                return;
            }
        };
        if slot.length == 1 {
            slot.item = self.lists.insert(vec![slot.item]) as u32;
        }
        slot.length += new.len() as u32;
        let list = &mut self.lists[slot.item as usize];
        // Merged from the end, so that each old entry moves once.
        let mut end = list.len();
        list.reserve_exact(new.len());
        list.resize(slot.length as usize, 0);
        for (earlier, posting) in new.iter().enumerate().rev() {
            let at = rank(posting.entry).place_among(&list[..end], |&other| rank(other));
            list.copy_within(at..end, at + earlier + 1);
            (list[at + earlier], end) = (posting.entry, at);
        }
    }

    /// Removes postings that all have one hash.
    fn remove(&mut self, old: &[Posting], leaving: &FxHashSet<EntryId>, rank: impl Fn(EntryId) -> Rank) {
        let Posting { hash, entry: first } = old[0];
        let Entry::Occupied(mut slot) = self.slots.entry(hash) else { return };
        if slot.get().length == 1 {
            if leaving.contains(&slot.get().item) {
                slot.remove();
            }
            return;
        }
        let key = slot.get().item as usize;
        let list = &mut self.lists[key];
        let at = rank(first).place_among(list, |&other| rank(other));
        if old.len() == 1 && list.get(at) == Some(&first) {
            list.remove(at);
        } else {
            list.retain(|entry| !leaving.contains(entry));
        }
        slot.get_mut().length = list.len() as u32;
        if list.len() <= 1 {
            match self.lists.remove(key).first() {
                Some(&only) => slot.get_mut().item = only,
                None => _ = slot.remove(),
            }
        }
    }
}

/// Up to `size` items around position `centre`.
pub(super) fn window<T>(items: &[T], size: usize, centre: impl FnOnce() -> usize) -> &[T] {
    if items.len() <= size {
        return items;
    }
    let start = centre().saturating_sub(size / 2).min(items.len() - size);
    &items[start..start + size]
}
