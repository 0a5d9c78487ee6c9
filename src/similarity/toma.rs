//! The six measures of the Toma paper, on any two sequences.

use rapidfuzz::HashableChar;
use rapidfuzz::distance::{indel, jaro, levenshtein};

/// Jaccard and Dice count repeats: as sets of 15 types, nearly all methods would be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TomaMeasures {
    pub jaccard: f64,
    pub dice: f64,
    pub jaro: f64,
    pub jaro_winkler: f64,
    pub levenshtein_distance: f64,
    /// By insertions and deletions only.
    pub levenshtein_ratio: f64,
}

impl TomaMeasures {
    pub fn between<T: HashableChar + Copy + Ord>(a: &[T], b: &[T]) -> TomaMeasures {
        let (a_items, b_items) = (a.iter().copied(), b.iter().copied());
        let total = (a.len() + b.len()).max(1) as f64;
        let shared = shared_items(a, b) as f64;
        let jaro = jaro::similarity(a_items.clone(), b_items.clone());
        let prefix = a.iter().zip(b).take(4).take_while(|(a, b)| a == b).count() as f64;
        TomaMeasures {
            jaccard: shared / (total - shared),
            dice: 2.0 * shared / total,
            jaro,
            jaro_winkler: if jaro > 0.7 { jaro + prefix * 0.1 * (1.0 - jaro) } else { jaro },
            levenshtein_distance: levenshtein::distance(a_items.clone(), b_items.clone()) as f64,
            levenshtein_ratio: 1.0 - indel::distance(a_items, b_items) as f64 / total,
        }
    }
}

fn shared_items<T: Copy + Ord>(a: &[T], b: &[T]) -> usize {
    let [a, b] = [a, b].map(|items| {
        let mut sorted = items.to_vec();
        sorted.sort_unstable();
        sorted
    });
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        let order = a[i].cmp(&b[j]);
        shared += usize::from(order.is_eq());
        i += usize::from(order.is_le());
        j += usize::from(order.is_ge());
    }
    shared
}
