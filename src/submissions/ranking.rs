//! The score of every pair, and the clusters that suspicious pairs form.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Class;
use super::traits::{Sort, Trait};

/// The least weight that a score is a share of. A submission with less to tell it from the class,
/// such as untouched starter code, proves little by being found in another.
const MIN_WEIGHT: f32 = 8.0;
/// The score of a submission against its median classmate, at most.
const ORDINARY: f32 = 0.2;
/// A higher median means that most of the class copied, which must not erase their scores.
const MAX_MEDIAN: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// Indices into the class's submissions, the lower first.
    pub submissions: [u32; 2],
    /// The share of the lesser submission's weight that the other has too, from 0 to 1.
    pub score: f32,
}

impl Pair {
    pub fn sides(&self) -> [usize; 2] {
        self.submissions.map(|index| index as usize)
    }
}

/// Submissions joined by suspicious pairs.
#[derive(Debug, PartialEq)]
pub struct Cluster {
    pub members: Vec<usize>,
    pub pairs: usize,
    pub highest: f32,
}

pub struct Ranking {
    /// The highest score first.
    pub pairs: Vec<Pair>,
    /// How many of `pairs` reach the threshold.
    pub suspicious: usize,
    pub threshold: f32,
    /// Those of three or more first, then in the order of their highest pairs.
    pub clusters: Vec<Cluster>,
}

impl Class {
    /// The pairs that reach `threshold`, or with `all` every pair.
    pub fn ranking(&self, threshold: f32, all: bool) -> Ranking {
        let mut holders = FxHashMap::<Trait, Vec<u32>>::default();
        for (index, submission) in (0..).zip(&self.submissions) {
            submission.traits.iter().for_each(|&held| holders.entry(held).or_default().push(index));
        }
        let code_weight = |traits: &[Trait]| -> f32 {
            traits.iter().filter(|held| held.sort != Sort::Remark).map(|&held| self.weight(held)).sum()
        };
        let totals: Vec<f32> = self.submissions.iter().map(|each| code_weight(&each.traits)).collect();
        let pairs_of = |a: usize| {
            let mut scores = self.shares(a, totals[a], &holders);
            discount_ordinary(&mut scores, a);
            let totals = &totals;
            let is_greater = move |&(b, _): &(usize, f32)| (totals[a], a) < (totals[b], b);
            let pair = move |(b, score): (usize, f32)| Pair {
                submissions: [a.min(b) as u32, a.max(b) as u32],
                score,
            };
            scores.into_iter().enumerate().filter(is_greater).map(pair)
        };
        let every_pair = (0..self.submissions.len()).into_par_iter().flat_map_iter(pairs_of);
        let mut pairs: Vec<Pair> = every_pair.filter(|pair| all || pair.score >= threshold).collect();
        pairs
            .par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.submissions.cmp(&b.submissions)));
        let suspicious = pairs.partition_point(|pair| pair.score >= threshold);
        Ranking {
            clusters: clusters(&pairs[..suspicious], self.submissions.len()),
            pairs,
            suspicious,
            threshold,
        }
    }

    /// The share of one submission's weight, `total`, that each submission has.
    fn shares(&self, of: usize, total: f32, holders: &FxHashMap<Trait, Vec<u32>>) -> Vec<f32> {
        let mut shared = vec![[0.0f32; 2]; self.submissions.len()];
        for &held in &self.submissions[of].traits {
            let (weight, part) = (self.weight(held), usize::from(held.sort == Sort::Remark));
            holders[&held].iter().for_each(|&other| shared[other as usize][part] += weight);
        }
        // Comments are the first thing to be rewritten, so they only ever raise a score, and a
        // licence that two submissions quote cannot outweigh their code.
        let share = |[code, remarks]: [f32; 2]| {
            (code + remarks.min(code)) / (total.max(MIN_WEIGHT) + remarks.min(code))
        };
        shared.into_iter().map(share).collect()
    }
}

/// Much of a short, plain solution is in everyone's. This bends its shares down until their median
/// is [`ORDINARY`], which keeps their order, and keeps a whole copy at 1.
fn discount_ordinary(shares: &mut [f32], own: usize) {
    let mut others = shares.to_vec();
    others.swap_remove(own);
    // In a smaller class the median may well be a copy.
    if others.len() >= 4 {
        let middle = (others.len() - 1) / 2;
        let median = *others.select_nth_unstable_by(middle, f32::total_cmp).1;
        if median > ORDINARY {
            let power = ORDINARY.log(median.min(MAX_MEDIAN));
            shares.iter_mut().for_each(|share| *share = share.powf(power));
        }
    }
}

fn clusters(pairs: &[Pair], submissions: usize) -> Vec<Cluster> {
    let mut neighbours = vec![Vec::new(); submissions];
    for [a, b] in pairs.iter().map(Pair::sides) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut seen = vec![false; submissions];
    let mut grow = |pair: &Pair| {
        let mut unseen = |member: &usize| !std::mem::replace(&mut seen[*member], true);
        let mut members = vec![Some(pair.sides()[0]).filter(&mut unseen)?];
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            members.extend(neighbours[member].iter().copied().filter(&mut unseen));
            next += 1;
        }
        members.sort_unstable();
        let ends: usize = members.iter().map(|&member| neighbours[member].len()).sum();
        Some(Cluster { members, pairs: ends / 2, highest: pair.score })
    };
    let mut clusters: Vec<Cluster> = pairs.iter().filter_map(&mut grow).collect();
    clusters.sort_by_key(|cluster| cluster.members.len() == 2);
    clusters
}
