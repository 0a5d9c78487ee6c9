//! The six measures of the Toma paper, on any two sequences of symbols.

use rapidfuzz::distance::{indel, jaro, levenshtein};
use rustc_hash::FxHashMap;

use super::aligned;
use crate::java::{Code, Kind, Token};

/// The features that [`TomaMeasures::of_tokens`] gives. They are computed only for a model that names them.
pub const TOKEN_FEATURE_NAMES: [&str; 6] = [
    "token_jaccard",
    "token_dice",
    "token_jaro",
    "token_jaro_winkler",
    "token_levenshtein_distance",
    "token_levenshtein_ratio",
];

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
    /// On the tokens of two whole declarations, with one symbol for every name that is not called.
    pub fn of_tokens(codes: [&Code; 2]) -> TomaMeasures {
        let mut numbers = FxHashMap::default();
        let mut number = |token: &Token| {
            let next = numbers.len() as u16;
            *numbers.entry((token.kind != Kind::Name).then_some(*token)).or_insert(next)
        };
        let [a, b] = codes.map(|code| aligned(code.tokens()).iter().map(&mut number).collect::<Vec<u16>>());
        TomaMeasures::between(&a, &b)
    }

    /// In the order of their features.
    pub fn values(self) -> [f32; 6] {
        [
            self.jaccard,
            self.dice,
            self.jaro,
            self.jaro_winkler,
            self.levenshtein_distance,
            self.levenshtein_ratio,
        ]
        .map(|value| value as f32)
    }

    /// Symbols are small numbers: memory grows with the largest.
    pub fn between<T: rapidfuzz::HashableChar + Copy + Ord + Into<usize>>(a: &[T], b: &[T]) -> TomaMeasures {
        if a == b && !a.is_empty() {
            let (same, distance) = (1.0, 0.0);
            return TomaMeasures {
                jaccard: same,
                dice: same,
                jaro: same,
                jaro_winkler: same,
                levenshtein_distance: distance,
                levenshtein_ratio: same,
            };
        }
        let (a_items, b_items) = (a.iter().copied(), b.iter().copied());
        let total = (a.len() + b.len()).max(1) as f64;
        let shared = shared_items(a, b) as f64;
        let jaro = jaro::similarity(a_items.clone(), b_items.clone());
        let by_indels = indel::distance(a_items.clone(), b_items.clone());
        // A bound lets the search keep to a band. Replacing can only make the distance shorter.
        let bound = levenshtein::Args::default().score_cutoff(by_indels);
        let by_edits = levenshtein::distance_with_args(a_items, b_items, &bound).unwrap_or(by_indels);
        let prefix = a.iter().zip(b).take(4).take_while(|(a, b)| a == b).count() as f64;
        TomaMeasures {
            jaccard: shared / (total - shared),
            dice: 2.0 * shared / total,
            jaro,
            jaro_winkler: if jaro > 0.7 { jaro + prefix * 0.1 * (1.0 - jaro) } else { jaro },
            levenshtein_distance: by_edits as f64,
            levenshtein_ratio: 1.0 - by_indels as f64 / total,
        }
    }
}

fn shared_items<T: Copy + Ord + Into<usize>>(a: &[T], b: &[T]) -> usize {
    let largest = [a, b].map(|symbols| symbols.iter().copied().max().map_or(0, T::into));
    let mut counts = vec![[0; 2]; largest[0].max(largest[1]) + 1];
    a.iter().for_each(|&symbol| counts[symbol.into()][0] += 1);
    b.iter().for_each(|&symbol| counts[symbol.into()][1] += 1);
    counts.into_iter().map(|[a, b]| usize::min(a, b)).sum()
}
