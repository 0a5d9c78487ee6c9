//! The settings of a training run. Each is declared once, and is also a flag.

use anyhow::{Result, ensure};
use clap::Parser;
use serde::Serialize;

use super::Loss;
use crate::astnn::{Embedding, Widths};

#[derive(Clone, Debug, Serialize, Parser)]
#[command(about = None, long_about = None)]
pub struct Recipe {
    /// What training minimises.
    #[arg(long, value_enum, default_value_t = Loss::InBatch)]
    pub loss: Loss,
    /// The number of batches to learn from.
    #[arg(long, value_name = "N", default_value_t = 1200)]
    pub steps: usize,
    /// The texts in a batch.
    #[arg(long, value_name = "N", default_value_t = 320)]
    pub batch: usize,
    /// The highest learning rate. It warms up to this, then falls to nothing.
    #[arg(long, value_name = "X", default_value_t = 0.003)]
    pub rate: f32,
    /// How fast weights shrink, as a multiple of the learning rate.
    #[arg(long, value_name = "X", default_value_t = 0.05)]
    pub weight_decay: f32,
    /// For the contrastive loss: how far apart texts that are not clones are pushed.
    #[arg(long, value_name = "DISTANCE", default_value_t = 1.0)]
    pub margin: f32,
    /// For the in-batch loss: what cosines are divided by.
    #[arg(long, value_name = "X", default_value_t = 0.07)]
    pub temperature: f32,
    /// The probability that a text is seen without the names that it declares.
    #[arg(long, value_name = "P", default_value_t = 0.3)]
    pub hide_names: f32,
    /// The probability that a statement is left out.
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    pub hide_statements: f32,
    /// The probability that a known literal is treated as a new one.
    #[arg(long, value_name = "P", default_value_t = 0.1)]
    pub hide_literals: f32,
    /// The probability that a pooled feature is left out.
    #[arg(long, value_name = "P", default_value_t = 0.3)]
    pub dropout: f32,
    #[command(flatten)]
    pub widths: Widths,
    /// The seed of the random choices.
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe::parse_from([""])
    }
}

impl Recipe {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(self.steps > 0, "--steps must be at least 1");
        ensure!((2..=4096).contains(&self.batch), "--batch must be from 2 to 4096");
        for (flag, value, least, most) in [
            ("rate", self.rate, 1e-6, 1.0),
            ("weight-decay", self.weight_decay, 0.0, 1.0),
            ("margin", self.margin, 0.01, Embedding::MAX_DISTANCE),
            // Below this the exponentials of the in-batch loss could overflow.
            ("temperature", self.temperature, 0.025, 10.0),
            ("hide-names", self.hide_names, 0.0, 1.0),
            ("hide-statements", self.hide_statements, 0.0, 0.9),
            ("hide-literals", self.hide_literals, 0.0, 1.0),
            ("dropout", self.dropout, 0.0, 0.9),
        ] {
            ensure!((least..=most).contains(&value), "--{flag} must be from {least} to {most}");
        }
        self.widths.check()
    }

    /// Steps count from 1.
    pub(super) fn rate_at(&self, step: usize) -> f32 {
        let (step, steps) = (step as f32, self.steps as f32);
        self.rate * (step / (0.03 * steps)).min(1.0) * (1.0 - (step - 1.0) / steps)
    }
}
