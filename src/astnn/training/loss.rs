//! The three losses.

use candle_core::{Device, Result, Tensor};
use serde::Serialize;

use super::examples::Pair;
use crate::astnn::network::{Network, Part, lengths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
pub enum Loss {
    /// Each text must pick its clones out of the whole batch (supervised contrastive loss).
    InBatch,
    /// Pulls a pair of clones together, and pushes any other pair apart as far as the margin.
    Contrastive,
    /// Binary cross-entropy of a linear classifier on a pair's absolute differences.
    CrossEntropy,
}

/// Pairs of embeddings with their labels.
pub struct Differences {
    differences: Tensor,
    /// A column, with 1 for clones.
    labels: Tensor,
}

impl Differences {
    pub fn new(embeddings: &Tensor, pairs: &[Pair]) -> Result<Differences> {
        let side = |side: usize| {
            let rows = Tensor::from_iter(pairs.iter().map(|pair| pair.texts[side] as u32), &Device::Cpu)?;
            embeddings.index_select(&rows, 0)
        };
        let labels = Tensor::from_iter(pairs.iter().map(|pair| f32::from(pair.is_clone)), &Device::Cpu)?;
        Ok(Differences { differences: (side(0)? - side(1)?)?, labels: labels.unsqueeze(1)? })
    }

    pub fn distances(&self) -> Result<Tensor> {
        lengths(&self.differences)
    }

    /// The classifier's log-odds that each pair is a clone.
    pub fn logits(&self, network: &Network) -> Result<Tensor> {
        // This brings the components of unit vectors to about 1, whatever their number.
        let scale = (self.differences.dim(1)? as f64).sqrt();
        (self.differences.abs()? * scale)?
            .matmul(&network[Part::Judge])?
            .broadcast_add(&network[Part::JudgeBias])
    }

    /// The mean of `y d² + (1 − y) max(0, margin − d)²` (Hadsell, Chopra and LeCun, 2006).
    pub fn contrastive(&self, margin: f32) -> Result<Tensor> {
        let distances = self.distances()?;
        let shortfalls = (f64::from(margin) - &distances)?.relu()?;
        ((&self.labels * distances.sqr()?)? + ((1.0 - &self.labels)? * shortfalls.sqr()?)?)?.mean_all()
    }

    /// The mean of `ln(1 + eˣ) − y x`, in a form that cannot overflow.
    pub fn cross_entropy(&self, network: &Network) -> Result<Tensor> {
        let logits = self.logits(network)?;
        let softplus = (logits.relu()? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?;
        (softplus - (&self.labels * logits)?)?.mean_all()
    }
}

/// The cross-entropy of a softmax over each text's cosines with all the others, against an even
/// choice among its clones (Khosla et al., 2020). Every text must have a clone.
pub fn in_batch(embeddings: &Tensor, groups: &[usize], temperature: f32) -> Result<Tensor> {
    let count = groups.len();
    let matrix = |value: &dyn Fn(usize, usize) -> bool| {
        let values = (0..count * count).map(|at| f32::from(value(at / count, at % count)));
        Tensor::from_iter(values, &Device::Cpu)?.reshape((count, count))
    };
    let (others, clones) = (matrix(&|a, b| a != b)?, matrix(&|a, b| a != b && groups[a] == groups[b])?);
    let logits = (embeddings.matmul(&embeddings.t()?)? / f64::from(temperature))?;
    let totals = (logits.exp()? * others)?.sum(1)?.log()?;
    (totals - ((logits * &clones)?.sum(1)? / clones.sum(1)?)?)?.mean_all()
}
