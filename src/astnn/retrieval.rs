//! How well embeddings find the other members of their group: [`Retrieval::measure`].

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use super::Embedding;
use super::ops::math::{Matrix, add_product};

/// Queries whose similarities are computed in one product.
const QUERIES_AT_ONCE: usize = 128;

/// Means over all texts, each a query against all the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Retrieval {
    /// Those with another text in their group.
    pub queries: usize,
    /// Average precision over the R nearest texts, where R others are in the query's group
    /// (Musgrave, Belongie and Lim, "A Metric Learning Reality Check", 2020).
    pub map_at_r: f64,
    /// How often the nearest text is in the query's group.
    pub precision_at_1: f64,
}

impl Retrieval {
    pub fn measure(embeddings: &[Embedding], groups: &[usize]) -> Result<Retrieval> {
        let width = embeddings.first().map_or(1, |first| first.0.len());
        let all: Vec<f32> = embeddings.iter().flat_map(Embedding::values).copied().collect();
        let block = |(block, queries): (usize, &[f32])| -> Vec<[f64; 2]> {
            let mut cosines = vec![0.0; queries.len() / width * groups.len()];
            add_product(&mut cosines, Matrix::new(queries, width), Matrix::new(&all, width).transposed());
            let rows = cosines.chunks(groups.len()).zip(block * QUERIES_AT_ONCE..);
            rows.filter_map(|(cosines, query)| precisions(cosines, query, groups)).collect()
        };
        let scores: Vec<_> =
            all.par_chunks(QUERIES_AT_ONCE * width).enumerate().flat_map_iter(block).collect();
        ensure!(!scores.is_empty(), "no group has two members");
        let mean = |at: usize| scores.iter().map(|score| score[at]).sum::<f64>() / scores.len() as f64;
        Ok(Retrieval { queries: scores.len(), map_at_r: mean(0), precision_at_1: mean(1) })
    }
}

fn precisions(cosines: &[f32], query: usize, groups: &[usize]) -> Option<[f64; 2]> {
    let others = cosines.iter().zip(groups).enumerate().filter(|&(at, _)| at != query);
    let mut others: Vec<_> = others.map(|(_, (&cosine, &group))| (cosine, group == groups[query])).collect();
    let relevant = others.iter().filter(|(_, is_relevant)| *is_relevant).count();
    // A tie counts against the model.
    let nearer = |a: &(f32, bool), b: &(f32, bool)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    others.select_nth_unstable_by(relevant.checked_sub(1)?, nearer);
    others[..relevant].sort_unstable_by(nearer);
    let ranks = (1..).zip(&others[..relevant]).filter(|(_, other)| other.1).map(|(rank, _)| f64::from(rank));
    let sum: f64 = ranks.zip(1..).map(|(rank, found)| f64::from(found) / rank).sum();
    Some([sum / relevant as f64, f64::from(u8::from(others[0].1))])
}
