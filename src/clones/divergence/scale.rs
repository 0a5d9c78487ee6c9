//! The logistic regressions that weigh a sign. `examples/fit_diverged` fits them.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use super::features::Features;

/// A feature has a weight for every sign, and one more for each of two sorts of sign.
pub const SORTS: usize = 3;

/// As text, a line for each feature: its name and its weights.
pub struct Scale {
    pub rows: Vec<(String, [f32; SORTS])>,
}

/// The signs that one scale weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Lacks,
    Renames,
    Ignored,
    Unedited,
}

impl Family {
    pub const ALL: [Family; 4] = [Family::Lacks, Family::Renames, Family::Ignored, Family::Unedited];
}

impl Scale {
    pub(super) fn shipped(family: Family) -> &'static Scale {
        static SHIPPED: LazyLock<[Scale; 4]> = LazyLock::new(|| {
            let texts = [
                include_str!("../../../models/lacks.weights"),
                include_str!("../../../models/renames.weights"),
                include_str!("../../../models/ignored.weights"),
                include_str!("../../../models/unedited.weights"),
            ];
            texts.map(|text| {
                Scale::parse(text).expect("models/diverged-rebuild writes weights that can be read")
            })
        });
        &SHIPPED[family as usize]
    }

    fn parse(text: &str) -> Option<Scale> {
        let row = |line: &str| {
            let mut fields = line.split_whitespace();
            let name = fields.next()?.to_owned();
            let weights: Vec<f32> = fields.map(|field| field.parse().ok()).collect::<Option<_>>()?;
            Some((name, weights.try_into().ok()?))
        };
        Some(Scale { rows: text.lines().map(row).collect::<Option<_>>()? })
    }

    /// The chance that a sign deserves a look.
    pub fn weigh(&self, features: &Features) -> f32 {
        debug_assert!(
            features.names().eq(self.rows.iter().map(|(name, _)| name)),
            "the weights are for other features"
        );
        let weights = self.rows.iter().flat_map(|(_, weights)| weights);
        1.0 / (1.0 + (-features.terms().zip(weights).map(|(term, weight)| term * weight).sum::<f32>()).exp())
    }
}

impl Display for Scale {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.rows
            .iter()
            .try_for_each(|(name, [all, a, b])| writeln!(out, "{name:24} {all:7.3} {a:7.3} {b:7.3}"))
    }
}
