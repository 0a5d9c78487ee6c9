//! Code that was pasted beside its original and never edited, as in `a == null || a == null`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::series::{self, Series, Slot};
use super::sibling::Sibling;
use crate::java::Kind::*;

/// Where more items than this repeat others, that is the code's way.
const MAX_REPEATS: usize = 3;

pub struct Unedited {
    pub slot: Slot,
    /// The original, and the copy.
    pub tokens: [Range<usize>; 2],
    /// How many items of the series lie between them.
    pub between: usize,
}

pub fn find(method: &Sibling) -> Vec<Unedited> {
    let all = series::find(method).into_iter().map(|series| repeats(method, &series));
    all.filter(|repeats| repeats.len() <= MAX_REPEATS).flatten().collect()
}

fn repeats(method: &Sibling, Series { slot, items }: &Series) -> Vec<Unedited> {
    let is_wanted = |item: &Range<usize>| match slot {
        Slot::Branch => method.kind(item.start + 1) != CloseBrace,
        // `bytes[at++] == 0 && bytes[at++] == 0` asks two things.
        _ => method.has(item, &[Name, Call, Text]) && !method.has(item, &[Increment, Decrement]),
    };
    let mut latest = FxHashMap::default();
    let repeat = |(number, item): (usize, &Range<usize>)| {
        let first = latest.insert(&method.tokens[item.clone()], number).filter(|_| is_wanted(item))?;
        Some(Unedited {
            slot: *slot,
            tokens: [items[first].clone(), item.clone()],
            between: number - first - 1,
        })
    };
    items.iter().enumerate().filter_map(repeat).collect()
}
