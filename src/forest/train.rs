//! Training with smartcore, a tree to a thread.
//!
//! A regression tree on labels of 0 and 1 splits as a Gini tree does, and its leaves are
//! probabilities. smartcore's nodes are private, so they are reached through serde.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use smartcore::ensemble::random_forest_regressor::{RandomForestRegressor, RandomForestRegressorParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;

use super::file::{Stored, StoredNode};

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub trees: usize,
    pub max_depth: u16,
    pub min_leaf: usize,
    pub seed: u64,
}

pub struct Trained {
    /// A model file.
    pub bytes: Vec<u8>,
    /// Each feature's share of the impurity that the splits remove.
    pub importances: Vec<f64>,
}

#[derive(Deserialize)]
struct TrainedForest {
    forest_regressor: TrainedTrees,
}

#[derive(Deserialize)]
struct TrainedTrees {
    trees: [TrainedTree; 1],
}

#[derive(Deserialize)]
struct TrainedTree {
    nodes: Vec<TrainedNode>,
}

/// As in a model file, the second child follows the first.
#[derive(Deserialize)]
enum TrainedNode {
    Inner { split_feature: u32, split_value: f64, true_child: u32 },
    Leaf { output: f64 },
}

/// The same rows and parameters give the same bytes.
pub fn train(
    features: &[&str],
    rows: &[Vec<f32>],
    labels: &[bool],
    parameters: Parameters,
) -> Result<Trained> {
    ensure!(labels.contains(&true) && labels.contains(&false), "training needs both clones and other pairs");
    ensure!(parameters.trees > 0, "a forest needs at least one tree");
    let values = rows.iter().flatten().map(|&value| f64::from(value)).collect();
    let x = DenseMatrix::new(rows.len(), features.len(), values, false)?;
    let y: Vec<f64> = labels.iter().map(|&label| f64::from(label)).collect();
    let grow = |tree: usize| {
        let settings = RandomForestRegressorParameters::default()
            .with_n_trees(1)
            .with_max_depth(parameters.max_depth)
            .with_min_samples_leaf(parameters.min_leaf)
            .with_seed(parameters.seed.wrapping_mul(1 << 20).wrapping_add(tree as u64));
        let forest = RandomForestRegressor::fit(&x, &y, settings)?;
        let TrainedForest { forest_regressor: TrainedTrees { trees: [tree] } } =
            serde_json::from_slice(&serde_json::to_vec(&forest)?)
                .context("smartcore's trees have a new form")?;
        Ok((tree.nodes.into_iter().map(stored).collect(), forest.compute_feature_importances()?))
    };
    let (trees, shares): (Vec<_>, Vec<_>) =
        (0..parameters.trees).into_par_iter().map(grow).collect::<Result<_>>()?;
    let mean =
        |feature: usize| shares.iter().map(|of_tree| of_tree[feature]).sum::<f64>() / shares.len() as f64;
    Ok(Trained {
        bytes: Stored { features: features.iter().map(|&name| name.to_owned()).collect(), trees }
            .to_bytes()?,
        importances: (0..features.len()).map(mean).collect(),
    })
}

fn stored(node: TrainedNode) -> StoredNode {
    match node {
        TrainedNode::Inner { split_feature, split_value, true_child } => {
            StoredNode::Split { feature: split_feature, threshold: split_value as f32, child: true_child }
        }
        TrainedNode::Leaf { output } => StoredNode::Leaf { probability: output.clamp(0.0, 1.0) as f32 },
    }
}
