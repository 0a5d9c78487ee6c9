//! The search for the methods that hold some code, however much longer than it they are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Entry, EntryId, Index, MethodId};

/// Postings read for one search, the rarest shingles first.
const BUDGET: usize = 2000;
/// With more holders than this, one more or less says nothing, and is not worth looking for.
const MANY: usize = 256;

impl Index {
    /// Up to `limit` wanted entries that have most of these shingles, the rare ones above all.
    /// `own` is the method that they come from, if it is indexed, and is left out.
    pub fn containing(
        &self,
        shingles: &[u32],
        own: Option<MethodId>,
        limit: usize,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<&Entry> {
        let own = self.sole_entry(own);
        let mut lists: Vec<&[EntryId]> = shingles.iter().map(|&shingle| self.shingles.get(shingle)).collect();
        lists.sort_by_key(|list| list.len());
        let (mut votes, mut spent) = (FxHashMap::<EntryId, f32>::default(), 0);
        votes.reserve(BUDGET);
        for list in lists {
            let holders = list.len().saturating_sub(usize::from(own.is_some()));
            spent += holders;
            if spent > BUDGET {
                break;
            }
            let weight = rarity(holders);
            list.iter().for_each(|&entry| *votes.entry(entry).or_default() += weight);
        }
        // Positive numbers sort as their bits do. Of equals, the shorter has less room to hold the
        // shingles by chance.
        let key = |(entry, votes): (EntryId, f32)| {
            let summary = self.summaries[entry as usize];
            (votes.to_bits(), Reverse((summary.tokens, summary.rank)), entry)
        };
        let mut met: BinaryHeap<_> =
            votes.into_iter().filter(|&(entry, _)| Some(entry) != own).map(key).collect();
        let entries = std::iter::from_fn(|| met.pop()).map(|(_, _, entry)| &self.entries[entry as usize]);
        entries.filter(|entry| is_wanted(entry)).take(limit).collect()
    }

    /// How many different methods have a shingle, leaving out `own`.
    pub fn holders(&self, shingle: u32, own: Option<MethodId>) -> usize {
        let list = self.shingles.get(shingle);
        let has_own = self.sole_entry(own).is_some_and(|own| list.len() > MANY || list.contains(&own));
        list.len() - usize::from(has_own)
    }

    /// A method's entry, unless a copy of it would keep the entry in the index without it.
    fn sole_entry(&self, method: Option<MethodId>) -> Option<EntryId> {
        method.map(|method| self.entry_id(method)).filter(|&id| self.entries[id as usize].places.len() == 1)
    }
}

/// From 1, for a shingle of one method, towards 0. It does not depend on the size of the workspace,
/// since what is rare in a small one may be an idiom.
pub fn rarity(methods: usize) -> f32 {
    1.0 / (methods.max(1) as f32).sqrt()
}
