//! The vocabulary, and its first vectors: skip-gram with negative sampling (Mikolov et al., 2013).

use std::cmp::Reverse;

use fastrand::Rng;
use multiversion::multiversion;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::astnn::Trees;
use crate::astnn::ops::math::{add, row_mut, sigmoid};
use crate::astnn::vocabulary::Vocabulary;

/// A spelling in fewer groups would let the network learn those groups by heart. A set of few
/// groups asks for a third of them, or it would have no vocabulary at all.
const MIN_GROUPS: usize = 6;
/// The most spellings that one set of examples adds.
const MAX_SPELLINGS: usize = 2500;
const WINDOW: usize = 4;
const NEGATIVES: usize = 5;
const RATE: f32 = 0.05;
/// Words more frequent than this are thinned out.
const FREQUENT: f32 = 1e-3;
/// The most words that are read. Training goes on to move the vectors, so rough ones do.
const MAX_WORDS: usize = 600_000;

pub fn vocabulary(sets: &[Vec<(usize, &Trees)>]) -> Vocabulary {
    let mut chosen = Vec::new();
    for set in sets {
        let spellings = set
            .iter()
            .flat_map(|&(group, text)| text.nodes().iter().map(move |node| (node.label.spelling, group)));
        let mut counts = FxHashMap::<u32, usize>::default();
        let mut seen = FxHashSet::default();
        for (spelling, _) in spellings.filter(|&found| seen.insert(found)) {
            *counts.entry(spelling).or_default() += 1;
        }
        let groups: FxHashSet<usize> = set.iter().map(|&(group, _)| group).collect();
        let least = MIN_GROUPS.min(groups.len() / 3);
        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, groups)| groups >= least).collect();
        counts.sort_by_key(|&(spelling, groups)| (Reverse(groups), spelling));
        chosen.extend(counts.into_iter().take(MAX_SPELLINGS).map(|(spelling, _)| spelling));
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into()
}

/// A vector for each row of the table: centred, and of length 1 or, if it has no word, 0.
pub fn train(texts: &[&Trees], vocabulary: &Vocabulary, width: usize, random: &mut Rng) -> Vec<f32> {
    let words = sample(texts, vocabulary, random);
    let mut vectors: Vec<f32> =
        (0..vocabulary.height() * width).map(|_| (random.f32() - 0.5) / width as f32).collect();
    skip_gram(&words, &mut vectors, width, random);
    let seen: std::collections::BTreeSet<usize> = words.into_iter().collect();
    let mut sum = vec![0.0; width];
    seen.iter().for_each(|&word| add(&mut sum, row_mut(&mut vectors, word, width)));
    for (word, vector) in vectors.chunks_mut(width).enumerate() {
        vector.iter_mut().zip(&sum).for_each(|(value, sum)| *value -= sum / seen.len().max(1) as f32);
        let scale = f32::from(seen.contains(&word)) / dot(vector, vector).sqrt().max(1e-9);
        vector.iter_mut().for_each(|value| *value *= scale);
    }
    vectors
}

/// The known words of random texts, end to end.
fn sample(texts: &[&Trees], vocabulary: &Vocabulary, random: &mut Rng) -> Vec<usize> {
    let words_of =
        |at: usize| texts[at].nodes().iter().filter_map(|node| Some(vocabulary.row(node.label)? as usize));
    let mut counts = vec![0.0f32; vocabulary.height()];
    let some: Vec<usize> = (0..10 * texts.len())
        .flat_map(|_| words_of(random.usize(..texts.len())))
        .take(4 * MAX_WORDS)
        .collect();
    some.iter().for_each(|&word| counts[word] += 1.0);
    let frequent = FREQUENT * some.len() as f32;
    some.into_iter().filter(|&word| random.f32() < (frequent / counts[word]).sqrt()).take(MAX_WORDS).collect()
}

#[multiversion(targets("x86_64+avx2"))]
fn skip_gram(words: &[usize], vectors: &mut [f32], width: usize, random: &mut Rng) {
    let mut contexts = vec![0.0; vectors.len()];
    let mut change = vec![0.0; width];
    for (at, &word) in words.iter().enumerate() {
        let rate = RATE * (1.0 - at as f32 / words.len() as f32);
        let reach = random.usize(1..=WINDOW);
        let vector = row_mut(vectors, word, width);
        for near in (at.saturating_sub(reach)..words.len().min(at + reach + 1)).filter(|&near| near != at) {
            change.fill(0.0);
            for sample in 0..=NEGATIVES {
                let other = if sample == 0 { near } else { random.usize(..words.len()) };
                let context = row_mut(&mut contexts, words[other], width);
                let step = rate * (f32::from(sample == 0) - sigmoid(dot(vector, context)));
                for ((change, context), value) in change.iter_mut().zip(context).zip(&*vector) {
                    *change += step * *context;
                    *context += step * value;
                }
            }
            add(vector, &change);
        }
    }
}

/// Summed in lanes, since the compiler may not reorder one sum to vectorise it.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
