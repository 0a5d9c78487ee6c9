//! The order of postings: by shape, so that renamed copies are neighbours, then by content.

use super::Role;
use crate::java::{Code, hash_symbols};

/// The low bits of a rank, which come from the content. Those above come from the shape.
pub(super) const CONTENT_BITS: u32 = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64);

impl Rank {
    pub fn of(code: &Code, role: Role) -> Rank {
        let content = hash_symbols(code.hash, [role.number() as u32]);
        // A table is in no list, so its rank does not matter.
        let shingles = if code.is_table() { &[] } else { code.shingles() };
        let shape = hash_symbols(code.body().len() as u64, [shingles.iter().fold(0, |all, one| all ^ one)]);
        Rank(shape >> CONTENT_BITS << CONTENT_BITS | content >> (64 - CONTENT_BITS))
    }

    pub fn has_shape_of(self, other: Rank) -> bool {
        (self.0 ^ other.0) >> CONTENT_BITS == 0
    }

    /// [`CONTENT_BITS`] bits that order equally good entries by content alone, with renamed copies first.
    pub fn tie_break(self, other: Rank) -> u64 {
        let content = (self.0 ^ other.0) & ((1 << CONTENT_BITS) - 1);
        u64::from(!self.has_shape_of(other)) << (CONTENT_BITS - 1) | content >> 1
    }
}
