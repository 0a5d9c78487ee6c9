//! Training, one batch at a time: [`Trainer`].
//!
//! A step's random choices come from the seed and the step's number alone, so a run that is resumed
//! from a checkpoint ends with the same weights as one that never stopped.

mod adam;
mod examples;
#[cfg(test)]
mod gradients;
mod loss;
mod recipe;
mod word2vec;

use std::hash::BuildHasher;

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor, Var};
use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

pub use examples::{Examples, Groups, Pair, Pairs};
pub use loss::Loss;
pub use recipe::Recipe;

use super::batch::{Batch, Noise};
use super::network::{Network, Part, standardise};
use super::ops::with_floats;
use super::vocabulary::Vocabulary;
use super::{Astnn, Calibration, Embedding, file};
use adam::Moments;
use examples::Drawn;
use loss::Differences;

const CHECKPOINT: &str = "twinlens astnn checkpoint\n";
/// Training reads this many statements of a text. Few are longer, and they would take most of the time.
const LONGEST: usize = 150;
/// The weight of one batch in the running statistics of the features, once there have been many.
const STATISTICS_RATE: f64 = 0.05;
/// The share of unrelated pairs that the default threshold lets through.
const FALSE_ALARMS: f64 = 0.005;

pub struct Trainer<'e> {
    recipe: Recipe,
    examples: Examples<'e>,
    state: State,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    /// A hash of the recipe and the examples.
    run: u64,
    step: usize,
    vocabulary: Vocabulary,
    weights: Vec<Vec<f32>>,
    moments: Vec<Moments>,
}

/// What the network says of some pairs.
pub struct Judged {
    /// The run's loss, or for an in-batch run the contrastive one.
    pub loss: f32,
    /// For each pair, above 0 if it is taken for a clone: the classifier's log-odds if the run trains
    /// one, or else by how much the distance is under half the margin.
    pub leanings: Vec<f32>,
}

/// The loss of one batch, and the statistics of its features.
struct Pass {
    loss: Tensor,
    mean: Tensor,
    deviation: Tensor,
}

impl<'e> Trainer<'e> {
    /// Chooses the vocabulary and trains its word2vec vectors.
    pub fn start(recipe: Recipe, examples: Examples<'e>) -> Result<Trainer<'e>> {
        let run = identify(&recipe, examples)?;
        let (sets, mut random) = (examples.sets(), Rng::with_seed(recipe.seed));
        let vocabulary = word2vec::vocabulary(&sets);
        let texts: Vec<_> = sets.into_iter().flatten().map(|(_, text)| text).collect();
        let words = word2vec::train(&texts, &vocabulary, recipe.widths.statement, &mut random);
        let initial = |part: Part| -> Vec<f32> {
            let (height, width) = part.shape(recipe.widths, vocabulary.height());
            let mut uniform = |bound: f32| (2.0 * random.f32() - 1.0) * bound;
            let value = |at: usize| match part {
                Part::Table => 0.3 * (width as f32).sqrt() * words[at] + uniform(0.4),
                Part::ForwardBias | Part::BackwardBias | Part::Mean => 0.0,
                // The classifier starts out as a rule on the distance: the nearer, the likelier.
                Part::Judge => -4.0 / height as f32,
                Part::JudgeBias => 3.0,
                Part::Deviation => 1.0,
                _ => uniform((1.0 / height as f32).sqrt()),
            };
            (0..height * width).map(value).collect()
        };
        let weights = Vec::from(Part::ALL.map(initial));
        let moments = weights.iter().map(|values| Moments::new(values.len())).collect();
        Ok(Trainer { recipe, examples, state: State { run, step: 0, vocabulary, weights, moments } })
    }

    pub fn resume(recipe: Recipe, examples: Examples<'e>, checkpoint: &[u8]) -> Result<Trainer<'e>> {
        let state: State = file::unseal(CHECKPOINT, checkpoint)?;
        ensure!(
            state.run == identify(&recipe, examples)?,
            "the checkpoint is of a run with other examples or settings"
        );
        Ok(Trainer { recipe, examples, state })
    }

    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        file::seal(CHECKPOINT, &self.state)
    }

    pub fn steps_done(&self) -> usize {
        self.state.step
    }

    pub fn is_done(&self) -> bool {
        self.state.step >= self.recipe.steps
    }

    /// Learns from one batch, and returns its loss.
    pub fn step(&mut self) -> Result<f32> {
        let step = self.state.step + 1;
        let network = self.trainable()?;
        let pass = self.pass(&network, step)?;
        let loss = pass.loss.to_scalar::<f32>()?;
        ensure!(loss.is_finite(), "training diverged at step {step}: try a lower --rate");
        let gradients = pass.loss.backward()?;
        let (rate, decay) = (self.recipe.rate_at(step), self.recipe.weight_decay);
        let State { weights, moments, .. } = &mut self.state;
        for ((tensor, weights), moments) in network.0.iter().zip(&mut *weights).zip(moments) {
            if let Some(gradient) = gradients.get(tensor) {
                with_floats(gradient, |gradient| moments.update(weights, gradient, step, rate, decay))?;
            }
        }
        let share = STATISTICS_RATE.max(1.0 / step as f64);
        for (part, of_batch) in [(Part::Mean, pass.mean), (Part::Deviation, pass.deviation)] {
            let running = ((&network[part] * (1.0 - share))? + (of_batch * share)?)?;
            weights[part as usize] = running.flatten_all()?.to_vec1()?;
        }
        self.state.step = step;
        Ok(loss)
    }

    fn network(&self) -> Result<Network> {
        Ok(Network::new(self.recipe.widths, self.state.vocabulary.height(), self.state.weights.clone())?)
    }

    fn trainable(&self) -> Result<Network> {
        let variable = |tensor| Ok(Var::from_tensor(tensor)?.into_inner());
        Ok(Network(self.network()?.0.iter().map(variable).collect::<Result<_>>()?))
    }

    fn pass(&self, network: &Network, step: usize) -> Result<Pass> {
        let recipe = &self.recipe;
        let mut random = Rng::with_seed(FxBuildHasher.hash_one((recipe.seed, step as u64)));
        let drawn = self.examples.draw(recipe.batch, &mut random);
        let noise = Noise {
            seed: random.u64(..),
            names: recipe.hide_names,
            statements: recipe.hide_statements,
            literals: recipe.hide_literals,
            longest: Some(LONGEST),
        };
        let features = network.features(&Batch::new(&drawn.texts, &self.state.vocabulary, noise))?;
        let mean = features.mean_keepdim(0)?;
        let deviation = (features.broadcast_sub(&mean)?.sqr()?.mean_keepdim(0)? + 1e-3)?.sqrt()?;
        let kept = (0..features.elem_count()).map(|_| f32::from(random.f32() >= recipe.dropout));
        let kept = Tensor::from_iter(kept, &Device::Cpu)?.reshape(features.shape())?;
        let embeddings = network.project(&(standardise(&features, &mean, &deviation)? * kept)?)?;
        let loss = match recipe.loss {
            Loss::InBatch => loss::in_batch(&embeddings, &drawn.groups, recipe.temperature)?,
            Loss::Contrastive => Differences::new(&embeddings, &drawn.pairs)?.contrastive(recipe.margin)?,
            Loss::CrossEntropy => Differences::new(&embeddings, &drawn.pairs)?.cross_entropy(network)?,
        };
        Ok(Pass { loss, mean, deviation })
    }

    /// The network as it stands. Its threshold is half the margin until it is calibrated.
    pub fn model(&self) -> Result<Astnn> {
        Ok(Astnn {
            widths: self.recipe.widths,
            vocabulary: self.state.vocabulary.clone(),
            network: self.network()?,
            calibration: Calibration::new(self.recipe.margin / 2.0, self.recipe.margin)?,
        })
    }

    pub fn judge(&self, pairs: Pairs) -> Result<Judged> {
        let (model, drawn) = (self.model()?, Drawn::of_pairs(pairs.texts, pairs.pairs));
        let rows: Vec<_> =
            model.embed_trees(&drawn.texts)?.into_iter().map(|embedding| embedding.0).collect();
        let differences = Differences::new(&Tensor::new(rows, &Device::Cpu)?, &drawn.pairs)?;
        let (loss, leanings) = match self.recipe.loss {
            Loss::CrossEntropy => {
                (differences.cross_entropy(&model.network)?, differences.logits(&model.network)?)
            }
            _ => (
                differences.contrastive(self.recipe.margin)?,
                (f64::from(model.calibration.threshold()) - differences.distances()?)?,
            ),
        };
        Ok(Judged { loss: loss.to_scalar()?, leanings: leanings.flatten_all()?.to_vec1()? })
    }
}

impl Astnn {
    /// Sets the threshold so that 1 in 200 of the unrelated pairs pass for clones, and the margin
    /// to the median distance of those pairs.
    pub fn calibrate(&mut self, embeddings: &[Embedding], pairs: &[Pair]) -> Result<()> {
        let unrelated = pairs.iter().filter(|pair| !pair.is_clone);
        let mut distances: Vec<f32> = unrelated.map(|pair| pair.distance(embeddings)).collect();
        ensure!(!distances.is_empty(), "a threshold cannot be chosen without unrelated pairs");
        distances.sort_by(f32::total_cmp);
        let quantile = |share: f64| {
            let distance = distances[(share * distances.len() as f64) as usize];
            ((distance * 100.0).floor() / 100.0).clamp(0.01, Embedding::MAX_DISTANCE)
        };
        self.calibration = Calibration::new(quantile(FALSE_ALARMS), quantile(0.5))?;
        Ok(())
    }
}

/// Checks that the recipe and the examples make a run, and returns a hash of them.
fn identify(recipe: &Recipe, examples: Examples) -> Result<u64> {
    recipe.check()?;
    let (shares, pairs) = match examples {
        Examples::Groups(sets) => (sets.iter().map(|(_, share)| *share).collect(), &[][..]),
        Examples::Pairs(Pairs { pairs, .. }) => {
            ensure!(recipe.loss != Loss::InBatch, "the in-batch loss needs groups, not pairs");
            (Vec::new(), pairs)
        }
    };
    ensure!(!pairs.is_empty() || shares.iter().any(|&share| share > 0), "there is nothing to train on");
    Ok(FxBuildHasher.hash_one((postcard::to_vec(recipe)?, examples.sets(), shares, pairs)))
}
