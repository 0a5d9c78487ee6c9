//! Splits of the pairs, a forest's verdicts on them, and the figures of verdicts.

use anyhow::Result;
use twinlens::forest::{Forest, Parameters};
use twinlens::labels::{Figures, Preset};
use twinlens::similarity::all_feature_names;

use crate::data::Pair;

pub const FOLDS: usize = 10;

pub struct Split<'a> {
    pub training: Vec<&'a Pair>,
    pub test: Vec<&'a Pair>,
}

/// For each test pair of a split, whether it is said to be a clone.
pub type Verdicts = Vec<bool>;

/// A forest's results on each of some splits.
pub struct Trial {
    pub verdicts: Vec<Verdicts>,
    /// As a mean over the splits.
    pub importances: Vec<f64>,
    pub last_forest: Option<Forest>,
}

/// The first `count` of ten folds, of pairs that are already shuffled.
pub fn folds<'a>(pairs: &[&'a Pair], count: usize) -> Vec<Split<'a>> {
    let part = |fold: usize, in_fold: bool| {
        pairs
            .iter()
            .enumerate()
            .filter(|(at, _)| (at % FOLDS == fold) == in_fold)
            .map(|(_, &pair)| pair)
            .collect()
    };
    (0..count).map(|fold| Split { training: part(fold, false), test: part(fold, true) }).collect()
}

pub fn trial(splits: &[Split], preset: Preset, parameters: Parameters) -> Result<Trial> {
    let mut trial =
        Trial { verdicts: Vec::new(), importances: vec![0.0; preset.columns().len()], last_forest: None };
    for split in splits {
        let trained =
            preset.train(split.training.iter().map(|pair| (pair.features(), pair.is_clone())), parameters)?;
        let forest = Forest::from_bytes(&trained.bytes, &all_feature_names())?;
        trial.verdicts.push(split.test.iter().map(|pair| forest.predict(pair.features()).0 > 0.5).collect());
        for (mean, share) in trial.importances.iter_mut().zip(trained.importances) {
            *mean += share / splits.len() as f64;
        }
        trial.last_forest = Some(forest);
    }
    Ok(trial)
}

/// Precision, recall and F1, each a mean over the splits, and the range of F1.
pub struct Summary {
    pub means: [f64; 3],
    range: [f64; 2],
}

impl Summary {
    pub const COLUMNS: &str = "precision | recall | F1 | F1's range";

    pub fn of(splits: &[Split], verdicts: &[Verdicts]) -> Summary {
        let figures = |(split, verdicts): (&Split, &Verdicts)| {
            Figures::of(verdicts.iter().zip(&split.test).map(|(&verdict, pair)| (verdict, pair.is_clone())))
        };
        let all: Vec<Figures> = splits.iter().zip(verdicts).map(figures).collect();
        let mean = |figure: fn(&Figures) -> f64| all.iter().map(figure).sum::<f64>() / all.len() as f64;
        Summary {
            means: [mean(|of| of.precision), mean(|of| of.recall), mean(|of| of.f1)],
            range: all.iter().fold([1.0, 0.0], |[low, high], of| [of.f1.min(low), of.f1.max(high)]),
        }
    }

    /// Of a rule that needs no training.
    pub fn of_rule(splits: &[Split], rule: impl Fn(&Pair) -> bool) -> Summary {
        let verdicts = splits.iter().map(|split| split.test.iter().map(|pair| rule(pair)).collect());
        Summary::of(splits, &verdicts.collect::<Vec<_>>())
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Summary { means: [precision, recall, f1], range: [low, high] } = self;
        write!(out, "{precision:.3} | {recall:.3} | {f1:.3} | {low:.3} to {high:.3}")
    }
}
