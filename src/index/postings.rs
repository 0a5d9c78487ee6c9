//! From a hash to the entries that have it, in shards that threads update side by side.

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

use super::EntryId;

const SHARDS: usize = 64;

/// Set in a slot that holds the index of a list. Most hashes have one entry, kept in the slot itself.
const LIST: u32 = 1 << 31;

/// Entries added in one round. It bounds the memory that a large update needs on top of the index.
const BATCH: usize = 8192;

#[derive(Default)]
struct Shard {
    slots: FxHashMap<u32, u32>,
    lists: Slab<Vec<EntryId>>,
}

/// Every list is in the order of its entries' ranks, which come from their content alone.
pub(super) struct Postings {
    shards: [Shard; SHARDS],
}

impl Default for Postings {
    fn default() -> Postings {
        Postings { shards: std::array::from_fn(|_| Shard::default()) }
    }
}

impl Postings {
    pub fn get(&self, hash: u32) -> &[EntryId] {
        let shard = &self.shards[hash as usize % SHARDS];
        match shard.slots.get(&hash) {
            None => &[],
            Some(slot) if slot & LIST == 0 => std::slice::from_ref(slot),
            Some(slot) => &shard.lists[(slot & !LIST) as usize],
        }
    }

    /// Adds entries, fastest when they come in rank order.
    pub fn add<H: Iterator<Item = u32>>(
        &mut self,
        entries: &[EntryId],
        hashes: impl Fn(EntryId) -> H + Sync,
        rank: impl Fn(EntryId) -> u64 + Sync,
    ) {
        self.update(entries, hashes, |shard, postings| {
            postings.iter().for_each(|&(hash, entry)| shard.insert(hash, entry, &rank));
        });
    }

    pub fn remove<H: Iterator<Item = u32>>(
        &mut self,
        entries: &[EntryId],
        hashes: impl Fn(EntryId) -> H + Sync,
        rank: impl Fn(EntryId) -> u64 + Sync,
    ) {
        let leaving: FxHashSet<EntryId> = entries.iter().copied().collect();
        self.update(entries, hashes, |shard, postings| {
            postings.sort_unstable();
            for of_hash in postings.chunk_by(|a, b| a.0 == b.0) {
                shard.remove(of_hash, &leaving, &rank);
            }
        });
    }

    fn update<H: Iterator<Item = u32>>(
        &mut self,
        entries: &[EntryId],
        hashes: impl Fn(EntryId) -> H,
        apply: impl Fn(&mut Shard, &mut [(u32, EntryId)]) + Sync,
    ) {
        let mut by_shard = vec![Vec::new(); SHARDS];
        for batch in entries.chunks(BATCH) {
            for &entry in batch {
                hashes(entry).for_each(|hash| by_shard[hash as usize % SHARDS].push((hash, entry)));
            }
            // Waking other threads would take longer than an edit's few postings do.
            let per_thread = if batch.len() < 16 { SHARDS } else { 1 };
            self.shards.par_iter_mut().zip(&mut by_shard).with_min_len(per_thread).for_each(
                |(shard, postings)| {
                    apply(shard, postings);
                    postings.clear();
                },
            );
        }
    }
}

impl Shard {
    fn insert(&mut self, hash: u32, entry: EntryId, rank: impl Fn(EntryId) -> u64) {
        let slot = match self.slots.entry(hash) {
            Entry::Vacant(vacant) => {
                vacant.insert(entry);
                return;
            }
            Entry::Occupied(occupied) => occupied.into_mut(),
        };
        if *slot & LIST == 0 {
            let mut list = Vec::with_capacity(4);
            list.push(*slot);
            *slot = self.lists.insert(list) as u32 | LIST;
        }
        let (list, own) = (&mut self.lists[(*slot & !LIST) as usize], rank(entry));
        if list.last().is_none_or(|&last| rank(last) < own) {
            list.push(entry);
        } else {
            list.insert(list.partition_point(|&other| rank(other) < own), entry);
        }
    }

    /// Removes postings that all have one hash.
    fn remove(
        &mut self,
        postings: &[(u32, EntryId)],
        leaving: &FxHashSet<EntryId>,
        rank: impl Fn(EntryId) -> u64,
    ) {
        let (hash, first) = postings[0];
        let Entry::Occupied(mut slot) = self.slots.entry(hash) else { return };
        if slot.get() & LIST == 0 {
            if leaving.contains(slot.get()) {
                slot.remove();
            }
            return;
        }
        let key = (slot.get() & !LIST) as usize;
        let list = &mut self.lists[key];
        let at = list.partition_point(|&other| rank(other) < rank(first));
        if postings.len() == 1 && list.get(at) == Some(&first) {
            list.remove(at);
        } else {
            list.retain(|entry| !leaving.contains(entry));
        }
        if list.len() <= 1 {
            match self.lists.remove(key).first() {
                Some(&only) => *slot.get_mut() = only,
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
