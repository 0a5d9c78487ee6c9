//! The configurations that a forest can be trained in.

use std::ops::Range;

use anyhow::Result;

use crate::forest::{self, Parameters, Trained};
use crate::similarity::{FEATURE_NAMES, TOKEN_FEATURE_NAMES, all_feature_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// The built-in model's features: 60 trees, depth 10, leaves of 3 pairs.
    Full,
    /// The Toma paper's six measures on token types: 100 trees, depth 32, leaves of 1 pair.
    Toma,
    /// The same on tokens.
    TomaTokens,
}

impl Preset {
    /// Its features, among [`all_feature_names`].
    pub fn columns(self) -> Range<usize> {
        let measures = TOKEN_FEATURE_NAMES.len();
        match self {
            Preset::Full => 0..FEATURE_NAMES.len(),
            Preset::Toma => 0..measures,
            Preset::TomaTokens => FEATURE_NAMES.len()..FEATURE_NAMES.len() + measures,
        }
    }

    pub fn parameters(self) -> Parameters {
        match self {
            Preset::Full => Parameters { trees: 60, max_depth: 10, min_leaf: 3, seed: 1 },
            Preset::Toma | Preset::TomaTokens => {
                Parameters { trees: 100, max_depth: 32, min_leaf: 1, seed: 1 }
            }
        }
    }

    /// Each example has a value for each of [`all_feature_names`], and says whether it is a clone.
    pub fn train<'a>(
        self,
        examples: impl Iterator<Item = (&'a [f32], bool)>,
        parameters: Parameters,
    ) -> Result<Trained> {
        let (rows, labels): (Vec<_>, Vec<_>) =
            examples.map(|(features, is_clone)| (features[self.columns()].to_vec(), is_clone)).unzip();
        forest::train(&all_feature_names()[self.columns()], &rows, &labels, parameters)
    }
}
