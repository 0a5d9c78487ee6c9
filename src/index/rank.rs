//! The order of postings: by shape, so that renamed copies are neighbours, then by content.

use super::Role;
use crate::java::{Code, hash_symbols};

/// The low bits of a rank, which come from the content. Those above come from the shape.
pub(super) const CONTENT_BITS: u32 = 40;
/// The ranks of one shape lie close together, where guessing is slow. So after this many, the search halves.
const GUESSES: usize = 8;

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

    /// How many of some items, which are in order of rank, rank lower.
    ///
    /// Ranks are hashes, so a few guesses by proportion come as close as many halvings. In a large
    /// index each look at a rank waits for memory.
    pub fn place_among<T>(self, items: &[T], rank: impl Fn(&T) -> Rank) -> usize {
        let (mut start, mut end, mut low, mut high) = (0, items.len(), 0, u64::MAX);
        for _ in 0..GUESSES {
            if start == end {
                break;
            }
            let share = (self.0 - low) as f32 / (high - low) as f32;
            let guess = (start + (share * (end - start) as f32) as usize).min(end - 1);
            match rank(&items[guess]) {
                lower if lower < self => (start, low) = (guess + 1, lower.0),
                other => (end, high) = (guess, other.0),
            }
        }
        start + items[start..end].partition_point(|item| rank(item) < self)
    }

    /// [`CONTENT_BITS`] bits that order equally good entries by content alone, with renamed copies first.
    pub fn tie_break(self, other: Rank) -> u64 {
        let content = (self.0 ^ other.0) & ((1 << CONTENT_BITS) - 1);
        u64::from(!self.has_shape_of(other)) << (CONTENT_BITS - 1) | content >> 1
    }
}

#[cfg(test)]
mod tests {
    use super::Rank;

    #[test]
    fn guessing_finds_the_place_that_halving_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 2, 50, 3000] {
            let mut rank = || Rank(random.u64(..) >> random.choice([0, 0, 40, 62]).unwrap());
            let mut ranks: Vec<Rank> = (0..count).map(|_| rank()).collect();
            ranks.sort();
            for own in ranks.iter().copied().chain([Rank(0), Rank(u64::MAX), rank()]) {
                assert_eq!(
                    own.place_among(&ranks, |&rank| rank),
                    ranks.partition_point(|&other| other < own)
                );
            }
        }
    }
}
