//! Fits the weights in `src/clones/beginning.rs`. A method is hinted if any of its steps is, so the
//! loss is that of each method's best step.

use rayon::prelude::*;
use twinlens::clones::BEGINNING_FEATURES;

pub type Features = [f32; BEGINNING_FEATURES];

/// The share of the methods with no clone that get a hint. The target is 3%, on other projects.
const HINTED_LONERS: f32 = 0.026;
const ROUNDS: i32 = 500;
const RATE: f32 = 0.08;
const SHRINKAGE: f32 = 0.3;

/// One replayed method: the right candidates of a clone's early steps, or all of a loner's.
pub struct Replay {
    pub is_clone: bool,
    pub candidates: Vec<Features>,
}

/// The weights, and the least weight that gives a hint.
pub fn fit(replays: &[Replay]) -> (Features, f32) {
    let rows = || replays.iter().flat_map(|replay| &replay.candidates);
    let mean = |value: &dyn Fn(&Features) -> f32| {
        (rows().map(|row| f64::from(value(row))).sum::<f64>() / rows().count() as f64) as f32
    };
    let centre: Features = std::array::from_fn(|at| mean(&|row| row[at]));
    let spread: Features =
        std::array::from_fn(|at| mean(&|row| (row[at] - centre[at]).powi(2)).sqrt().max(1e-3));
    let unscaled = |scaled: &[f32]| -> Features { std::array::from_fn(|at| scaled[at] / spread[at]) };
    // Adam, on features of unit spread. The last parameter is the bias.
    let [mut scaled, mut momentum, mut energy] = [[0.0f32; BEGINNING_FEATURES + 1]; 3];
    for round in 1..=ROUNDS {
        let weights = unscaled(&scaled);
        let bias = scaled[BEGINNING_FEATURES] - weigh(&centre, &weights);
        let bests: Vec<_> = replays.par_iter().map(|replay| replay.best(&weights)).collect();
        let mut slopes = scaled.map(|own| 2.0 * SHRINKAGE * own);
        slopes[BEGINNING_FEATURES] = 0.0;
        for (replay, best) in replays.iter().zip(bests) {
            let Some((weight, row)) = best else { continue };
            let hinted = 1.0 / (1.0 + (-weight - bias).exp());
            // The logistic loss first. Then a bounded one, which gives up on the loners that start
            // exactly like another method.
            let slope = match round < ROUNDS / 4 {
                true => hinted - f32::from(replay.is_clone),
                false => hinted * (1.0 - hinted) * if replay.is_clone { -1.0 } else { 1.0 },
            };
            (0..BEGINNING_FEATURES).for_each(|at| slopes[at] += slope * (row[at] - centre[at]) / spread[at]);
            slopes[BEGINNING_FEATURES] += slope;
        }
        for (at, slope) in slopes.into_iter().enumerate() {
            momentum[at] = 0.9 * momentum[at] + 0.1 * slope;
            energy[at] = 0.95 * energy[at] + 0.05 * slope * slope;
            scaled[at] -= RATE * momentum[at] / (energy[at].sqrt() + 1e-6);
        }
    }
    let weights = unscaled(&scaled).map(|weight| (100.0 * weight).round() / 100.0);
    let loners = replays.iter().filter(|replay| !replay.is_clone);
    let mut highest: Vec<f32> =
        loners.map(|replay| replay.best(&weights).map_or(f32::MIN, |best| best.0)).collect();
    highest.sort_by(|a, b| b.total_cmp(a));
    (weights, highest[(HINTED_LONERS * highest.len() as f32) as usize])
}

impl Replay {
    pub fn best(&self, weights: &Features) -> Option<(f32, &Features)> {
        self.candidates.iter().map(|row| (weigh(row, weights), row)).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

fn weigh(row: &Features, weights: &Features) -> f32 {
    row.iter().zip(weights).map(|(feature, weight)| feature * weight).sum()
}
