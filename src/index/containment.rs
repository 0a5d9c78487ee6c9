//! The search for the methods that hold some code, however much longer than it they are.

use rustc_hash::FxHashMap;

use super::{Entry, EntryId, Index, MethodId};

/// Postings read for one search, the rarest shingles first.
const BUDGET: usize = 2000;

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
        let own =
            own.map(|own| self.entry_id(own)).filter(|&own| self.entries[own as usize].places.len() == 1);
        let mut lists: Vec<&[EntryId]> = shingles.iter().map(|&shingle| self.shingles.get(shingle)).collect();
        lists.sort_by_key(|list| list.len());
        let (mut votes, mut spent) = (FxHashMap::<EntryId, f32>::default(), 0);
        for list in lists {
            spent += list.len();
            if spent > BUDGET {
                break;
            }
            let weight = rarity(list.len());
            list.iter().for_each(|&entry| *votes.entry(entry).or_default() += weight);
        }
        let mut met: Vec<(EntryId, f32)> =
            votes.into_iter().filter(|&(entry, _)| Some(entry) != own).collect();
        // Of equals, the shorter has less room to hold the shingles by chance.
        let tie_break = |entry: EntryId| {
            let summary = self.summaries[entry as usize];
            (summary.tokens, summary.rank)
        };
        met.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| tie_break(a.0).cmp(&tie_break(b.0))));
        let entries = met.into_iter().map(|(entry, _)| &self.entries[entry as usize]);
        entries.filter(|entry| is_wanted(entry)).take(limit).collect()
    }

    /// How much it says that a method has a shingle, where `own` is a method known to have it.
    pub fn rarity(&self, shingle: u32, own: Option<MethodId>) -> f32 {
        let is_alone = own.is_some_and(|own| self.entry(own).places.len() == 1);
        rarity(self.shingles.get(shingle).len().saturating_sub(usize::from(is_alone)))
    }
}

/// From 1, for a shingle of one method, towards 0. It does not depend on the size of the workspace,
/// since what is rare in a small one may be an idiom.
fn rarity(methods: usize) -> f32 {
    1.0 / (methods.max(1) as f32).sqrt()
}
