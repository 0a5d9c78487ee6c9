//! The network that weighs a continuation: one hidden layer of hard-swish units.
//! `examples/replay_typing` trains it.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::features::{FEATURE_COUNT, Features, NAMES};

pub const UNITS: usize = 96;

/// A number for each hidden unit.
pub type Units = [f32; UNITS];

#[derive(Clone)]
pub struct Network {
    /// The weights of each feature.
    pub inputs: [Units; FEATURE_COUNT],
    pub biases: Units,
    pub outputs: Units,
    /// What the units must add up to for a hint, in a workspace that has not set its own threshold.
    pub threshold: f32,
}

/// The file is only ever read by the binary that embeds it, so the features' names serve as its version.
#[derive(Serialize, Deserialize)]
struct Stored {
    features: Vec<String>,
    /// The inputs, the biases, then the outputs.
    weights: Vec<f32>,
    threshold: f32,
}

impl Network {
    pub fn shipped() -> &'static Network {
        static SHIPPED: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!("../../../models/beginning.model"))
                .expect("models/beginning-rebuild makes a model that fits")
        });
        &SHIPPED
    }

    fn from_bytes(bytes: &[u8]) -> Result<Network> {
        let Stored { features, weights, threshold } = postcard::from_bytes(bytes)?;
        let (rows, _) = weights.as_chunks::<UNITS>();
        ensure!(features == NAMES && rows.len() == FEATURE_COUNT + 2, "the model has other features");
        let inputs = rows[..FEATURE_COUNT].try_into()?;
        Ok(Network { inputs, biases: rows[FEATURE_COUNT], outputs: rows[FEATURE_COUNT + 1], threshold })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(postcard::to_vec(&Stored {
            features: NAMES.iter().map(|&name| name.to_owned()).collect(),
            weights: [self.inputs.as_flattened(), &self.biases, &self.outputs].concat(),
            threshold: self.threshold,
        })?)
    }

    /// What each unit is given.
    pub fn sums(&self, features: &Features) -> Units {
        add_up(&self.inputs, &self.biases, features)
    }

    /// The weight that follows from those sums.
    pub fn conclude(&self, sums: &Units) -> f32 {
        sums.iter().zip(&self.outputs).map(|(&sum, weight)| activate(sum) * weight).sum::<f32>()
            - self.threshold
    }

    pub fn weigh(&self, features: &Features) -> f32 {
        self.conclude(&self.sums(features))
    }

    /// With its weight less the `caution`: above 0 if it is worth a hint. Of equals, the first.
    pub fn weightiest<'a, T>(
        &self,
        candidates: impl Iterator<Item = (T, &'a Features)>,
        caution: f32,
    ) -> Option<(T, f32)> {
        let weigh = |(one, features)| (one, self.weigh(features) - caution);
        candidates.map(weigh).min_by(|a, b| b.1.total_cmp(&a.1))
    }
}

/// Hard swish: a rectifier that bends smoothly, and is the same on every platform.
pub fn activate(sum: f32) -> f32 {
    sum * (0.5 + sum * (1.0 / 6.0)).clamp(0.0, 1.0)
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_up(inputs: &[Units; FEATURE_COUNT], biases: &Units, features: &Features) -> Units {
    let mut units = *biases;
    for (weights, feature) in inputs.iter().zip(features) {
        for (unit, weight) in units.iter_mut().zip(weights) {
            *unit += feature * weight;
        }
    }
    units
}
