//! Which rows of the embedding table stand for a label.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::trees::{Class, Label};

/// Rows that unknown spellings are hashed to, two each. Training draws a new hash for every batch, so
/// the network learns that two texts share a rare literal, and not what any one literal means.
const BUCKETS: usize = 256;
const FIRST_KNOWN: usize = Class::COUNT + BUCKETS;

/// The rows whose sum is a label's embedding.
pub type Rows = [Option<u32>; 3];

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub struct Vocabulary {
    spellings: Vec<u32>,
    rows: FxHashMap<u32, u32>,
}

impl From<Vec<u32>> for Vocabulary {
    fn from(spellings: Vec<u32>) -> Vocabulary {
        Vocabulary { rows: spellings.iter().copied().zip(FIRST_KNOWN as u32..).collect(), spellings }
    }
}

impl From<Vocabulary> for Vec<u32> {
    fn from(vocabulary: Vocabulary) -> Vec<u32> {
        vocabulary.spellings
    }
}

impl Vocabulary {
    /// The height of the embedding table.
    pub fn height(&self) -> usize {
        FIRST_KNOWN + self.spellings.len()
    }

    pub fn row(&self, label: Label) -> Option<u32> {
        self.rows.get(&label.spelling).copied()
    }

    pub fn rows(&self, label: Label, salt: u64) -> Rows {
        match self.row(label) {
            Some(row) => [Some(label.class as u32), Some(row), None],
            None => Vocabulary::hashed(label, salt),
        }
    }

    pub fn hashed(label: Label, salt: u64) -> Rows {
        let hash = xxh3_64_with_seed(&label.spelling.to_le_bytes(), salt);
        let bucket = |bits: u64| Some(Class::COUNT as u32 + (bits % BUCKETS as u64) as u32);
        [Some(label.class as u32), bucket(hash), bucket(hash >> 32)]
    }

    pub fn unspelt(class: Class) -> Rows {
        [Some(class as u32), None, None]
    }
}
