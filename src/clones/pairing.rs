//! The verdict on two lists of methods, such as two files: each method is paired with its best match.

use rayon::prelude::*;

use super::{Model, Score};
use crate::forest::Probability;
use crate::java::Method;
use crate::similarity::{Features, Subject};

/// Methods of the other list that one is scored against: those sharing most shingles with it.
const SCORED: usize = 8;

pub struct Pairing {
    /// No method is in two. Most probable first.
    pub matches: Vec<Match>,
    /// The matches' probabilities, as a mean over the tokens of the list that has fewer.
    pub score: Probability,
    pub threshold: Probability,
}

pub struct Match {
    /// An index into each list.
    pub methods: [usize; 2],
    pub score: Score,
    pub features: Features,
}

impl Pairing {
    pub fn between(a: &[Method], b: &[Method], model: &Model, threshold: Probability) -> Pairing {
        let score_one = |(at, method): (usize, &Method)| -> Vec<Match> {
            let subject = Subject::new(&method.code);
            let mut nearest: Vec<usize> = (0..b.len()).collect();
            nearest.sort_by_cached_key(|&other| {
                let other_code = &b[other].code;
                let sizes = (method.code.shingles().len() + other_code.shingles().len()).max(1);
                (
                    std::cmp::Reverse(1000 * subject.shared_shingles(other_code) as usize / sizes),
                    other.abs_diff(at),
                )
            });
            let score = |other: usize| {
                let comparison = subject.compare(&b[other].code);
                Match { methods: [at, other], score: model.score(&comparison), features: comparison.features }
            };
            nearest.into_iter().take(SCORED).map(score).collect()
        };
        let mut matches: Vec<Match> = a.par_iter().enumerate().flat_map_iter(score_one).collect();
        matches.sort_by(|a, b| {
            b.score.probability.0.total_cmp(&a.score.probability.0).then(a.score.kind.cmp(&b.score.kind))
        });
        let mut taken = [vec![false; a.len()], vec![false; b.len()]];
        matches.retain(|Match { methods: [a, b], .. }| {
            let free = !taken[0][*a] && !taken[1][*b];
            taken[0][*a] |= free;
            taken[1][*b] |= free;
            free
        });
        let tokens = |method: &Method| method.code.body().len() as f32;
        let totals = [a, b].map(|methods| methods.iter().map(tokens).sum::<f32>());
        let side = usize::from(totals[1] < totals[0]);
        let weighted = matches.iter().map(|found| {
            found.score.probability.0 * (tokens(&[a, b][side][found.methods[side]]) / totals[side])
        });
        Pairing { score: Probability(weighted.sum()), matches, threshold }
    }

    pub fn is_clone(&self) -> bool {
        self.score >= self.threshold
    }
}
