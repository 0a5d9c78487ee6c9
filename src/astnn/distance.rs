//! Embeddings, the distance between two, and what a distance means.

use anyhow::{Result, ensure};

/// What the network makes of a text: a vector of length 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Embedding(pub(super) Vec<f32>);

impl Embedding {
    /// The distance between opposite embeddings. Unrelated ones are about 1.4 apart.
    pub const MAX_DISTANCE: f32 = 2.0;

    /// The Euclidean distance.
    pub fn distance(&self, other: &Embedding) -> f32 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
    }

    pub fn values(&self) -> &[f32] {
        &self.0
    }
}

/// Two texts are clones up to the threshold, and have nothing in common from the margin on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    threshold: f32,
    margin: f32,
}

impl Calibration {
    pub fn new(threshold: f32, margin: f32) -> Result<Calibration> {
        for (name, distance) in [("threshold", threshold), ("margin", margin)] {
            ensure!(
                distance > 0.0 && distance <= Embedding::MAX_DISTANCE,
                "the {name} is a distance, above 0 and at most {}",
                Embedding::MAX_DISTANCE
            );
        }
        ensure!(threshold <= margin, "the threshold, {threshold}, must not be above the margin, {margin}");
        Ok(Calibration { threshold, margin })
    }

    /// With a user's choices in place of these. The one that is not chosen gives way to the other.
    pub fn overridden(self, threshold: Option<f32>, margin: Option<f32>) -> Result<Calibration> {
        let threshold = threshold.unwrap_or(
            margin.filter(|&margin| margin > 0.0).map_or(self.threshold, |margin| margin.min(self.threshold)),
        );
        Calibration::new(threshold, margin.unwrap_or(self.margin.max(threshold)))
    }

    pub fn threshold(self) -> f32 {
        self.threshold
    }

    pub fn margin(self) -> f32 {
        self.margin
    }

    pub fn is_clone(self, distance: f32) -> bool {
        distance <= self.threshold
    }

    /// 1 at no distance, 0.5 at the threshold and 0 from the margin on, and linear in between.
    pub fn score(self, distance: f32) -> f32 {
        match self.is_clone(distance) {
            true => 1.0 - 0.5 * distance / self.threshold,
            false => (0.5 * (self.margin - distance) / (self.margin - self.threshold)).max(0.0),
        }
    }
}
