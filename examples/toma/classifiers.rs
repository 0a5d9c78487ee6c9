//! The eight classifiers that the paper compares with its forest, at the depths that it chose.
//! What it leaves unsaid is as in scikit-learn's and XGBoost's defaults.

use anyhow::Result;
use forust_ml::{GradientBooster, Matrix};
use kdtree::KdTree;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::logistic_regression::{LogisticRegression, LogisticRegressionParameters};
use smartcore::tree::decision_tree_regressor::{DecisionTreeRegressor, DecisionTreeRegressorParameters};
use twinlens::labels::Preset;

use crate::data::Pair;
use crate::folds::{Split, Verdicts};

type Classifier = fn(&Task) -> Result<Verdicts>;

pub const CLASSIFIERS: [(&str, Classifier); 8] = [
    ("1 nearest neighbour", |task| task.neighbours(1)),
    ("3 nearest neighbours", |task| task.neighbours(3)),
    ("5 nearest neighbours", |task| task.neighbours(5)),
    ("decision tree, depth 32", |task| Ok(task.tree(32, &vec![1.0; task.labels.len()])?.1)),
    ("AdaBoost, depth 64", Task::adaboost),
    ("gradient boosting, depth 16", |task| {
        task.boost(GradientBooster::default().set_max_depth(16).set_learning_rate(0.1).set_l2(0.0))
    }),
    ("XGBoost's algorithm, depth 32", |task| task.boost(GradientBooster::default().set_max_depth(32))),
    ("logistic regression", Task::logistic),
];

/// One split, as Toma's six features.
pub struct Task {
    pub training: Vec<Vec<f64>>,
    /// 1 for a clone, and otherwise 0.
    pub labels: Vec<f64>,
    pub test: Vec<Vec<f64>>,
}

impl Task {
    pub fn new(split: &Split) -> Task {
        let row = |pair: &&Pair| {
            pair.features()[Preset::Toma.columns()].iter().map(|&value| value.into()).collect()
        };
        Task {
            training: split.training.iter().map(row).collect(),
            labels: split.training.iter().map(|pair| pair.is_clone().into()).collect(),
            test: split.test.iter().map(row).collect(),
        }
    }

    fn neighbours(&self, count: usize) -> Result<Verdicts> {
        let mut tree = KdTree::new(Preset::Toma.columns().len());
        for (row, &label) in self.training.iter().zip(&self.labels) {
            tree.add(&row[..], label)?;
        }
        let vote = |row: &Vec<f64>| {
            let nearest = tree.nearest(row, count, &kdtree::distance::squared_euclidean)?;
            Ok(2.0 * nearest.iter().map(|(_, label)| **label).sum::<f64>() > count as f64)
        };
        self.test.iter().map(vote).collect()
    }

    /// The verdicts on the training pairs and on the test pairs. On labels of 0 and 1 a regression
    /// tree splits as a Gini tree does.
    fn tree(&self, depth: u16, weights: &[f64]) -> Result<(Verdicts, Verdicts)> {
        let training = DenseMatrix::from_2d_vec(&self.training)?;
        let parameters = DecisionTreeRegressorParameters::default().with_max_depth(depth).with_seed(1);
        let tree = DecisionTreeRegressor::fit_with_weights(&training, &self.labels, weights, parameters)?;
        let verdicts = |shares: Vec<f64>| shares.into_iter().map(|share| share > 0.5).collect();
        Ok((
            verdicts(tree.predict(&training)?),
            verdicts(tree.predict(&DenseMatrix::from_2d_vec(&self.test)?)?),
        ))
    }

    /// Fifty rounds of discrete AdaBoost.
    fn adaboost(&self) -> Result<Verdicts> {
        let (mut weights, mut votes) = (vec![1.0; self.labels.len()], vec![0.0; self.test.len()]);
        for _ in 0..50 {
            let (fitted, verdicts) = self.tree(64, &weights)?;
            let is_wrong = |at: &usize| f64::from(fitted[*at]) != self.labels[*at];
            let wrong: Vec<usize> = (0..weights.len()).filter(is_wrong).collect();
            let error = wrong.iter().map(|&at| weights[at]).sum::<f64>() / weights.iter().sum::<f64>();
            if wrong.is_empty() {
                return Ok(verdicts);
            } else if error >= 0.5 {
                break;
            }
            let odds = (1.0 - error) / error;
            for (vote, verdict) in votes.iter_mut().zip(verdicts) {
                *vote += if verdict { odds.ln() } else { -odds.ln() };
            }
            wrong.into_iter().for_each(|at| weights[at] *= odds);
        }
        Ok(votes.into_iter().map(|vote| vote > 0.0).collect())
    }

    /// A hundred rounds.
    fn boost(&self, booster: GradientBooster) -> Result<Verdicts> {
        let width = Preset::Toma.columns().len();
        let [training, test] = [&self.training, &self.test].map(|rows| {
            (0..width).flat_map(|column| rows.iter().map(move |row| row[column])).collect::<Vec<_>>()
        });
        let mut booster = booster.set_iterations(100).set_parallel(false);
        booster.fit_unweighted(&Matrix::new(&training, self.training.len(), width), &self.labels, None)?;
        let log_odds = booster.predict(&Matrix::new(&test, self.test.len(), width), false);
        Ok(log_odds.into_iter().map(|log_odds| log_odds > 0.0).collect())
    }

    fn logistic(&self) -> Result<Verdicts> {
        let labels: Vec<i32> = self.labels.iter().map(|&label| label as i32).collect();
        let parameters = LogisticRegressionParameters::default().with_alpha(1.0);
        let model = LogisticRegression::fit(&DenseMatrix::from_2d_vec(&self.training)?, &labels, parameters)?;
        Ok(model
            .predict(&DenseMatrix::from_2d_vec(&self.test)?)?
            .into_iter()
            .map(|label| label == 1)
            .collect())
    }
}
