//! Trains the network. A method is hinted if any candidate at any of its statements is, so the loss is
//! that of the weightiest. That leaves the network free to wait for the statement that tells most.

use fastrand::Rng;
use multiversion::multiversion;
use twinlens::clones::beginning::{FEATURE_COUNT, Features, Network, UNITS, Units, activate};

use crate::lessons::Lesson;
use crate::replays::Sort;

/// Each round picks the weightiest few of each bag anew, and passes over them several times.
const ROUNDS: usize = 6;
const PASSES: usize = 3;
const PICKED: usize = 4;
/// After the first rounds, only so many of each bag stay in the running.
const KEPT: usize = 16;
const BATCH: usize = 512;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.4;
const DROPOUT: f32 = 0.1;
/// A rare flag is not blown up to a spread of 1.
const MIN_SPREAD: f32 = 0.15;

/// Candidates of one replay, of which one should give a hint, or none.
struct Bag<'a> {
    is_right: bool,
    importance: f32,
    rows: Vec<&'a Features>,
}

/// The same lessons give the same network.
pub fn train(lessons: &[&Lesson]) -> Network {
    let mut bags: Vec<Bag> =
        lessons.iter().flat_map(|lesson| [true, false].map(|right| bag(lesson, right))).flatten().collect();
    let (scale, mut random) = (Scale::of(&bags), Rng::with_seed(1));
    let mut network = zero();
    network.inputs.as_flattened_mut().fill_with(|| 0.18 * (random.f32() - 0.5));
    network.outputs.fill_with(|| 0.2 * (random.f32() - 0.5));
    let mut adam = Adam { momentum: zero(), energy: zero(), faded: 1.0 };
    for round in 0..ROUNDS {
        let unscaled = scale.undo(&network);
        for Bag { rows, .. } in &mut bags {
            match round {
                0 => random.shuffle(rows),
                1 => keep_weightiest(rows, &unscaled, usize::MAX),
                _ => keep_weightiest(rows, &unscaled, KEPT),
            }
        }
        let mut picked: Vec<(&Bag, Vec<Features>)> = bags
            .iter()
            .map(|bag| (bag, bag.rows.iter().take(PICKED).map(|row| scale.apply(row)).collect()))
            .collect();
        // The logistic loss first. Then a bounded one, which gives up on the loners that start exactly
        // like another method, and on the clones that do not.
        let patience = 0.25 * round.min(2) as f32;
        for pass in 0..PASSES {
            let rate = RATE * (1.0 - (round * PASSES + pass) as f32 / (ROUNDS * PASSES) as f32);
            random.shuffle(&mut picked);
            for batch in picked.as_chunks::<BATCH>().0 {
                let mut slopes = zero();
                for (bag, rows) in batch {
                    add_slopes(
                        &mut slopes,
                        &network,
                        bag,
                        &weightiest_with_dropout(rows, &network, &mut random),
                        patience,
                    );
                }
                adam.step(&mut network, &mut slopes, rate);
            }
        }
    }
    scale.undo(&network)
}

fn bag(lesson: &Lesson, is_right: bool) -> Option<Bag<'_>> {
    let candidates = lesson.steps.iter().flatten().filter(|one| one.is_right == is_right);
    let rows: Vec<&Features> = candidates.map(|one| &one.features).collect();
    let importance = match (lesson.sort, is_right) {
        (Sort::Loner, _) => 3.0,
        (Sort::Short, _) => 0.7,
        (Sort::Labelled(_), true) => 2.0,
        // A twin that the forest barely accepts is often no clone.
        (Sort::Twinned, true) => (3.0 * (lesson.certainty - 0.5)).max(0.12),
        (Sort::Labelled(_) | Sort::Twinned, false) => 0.15,
    };
    (!rows.is_empty()).then_some(Bag { is_right, importance, rows })
}

fn keep_weightiest(rows: &mut Vec<&Features>, network: &Network, count: usize) {
    let mut weighed: Vec<(f32, &Features)> = rows.iter().map(|&row| (network.weigh(row), row)).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    *rows = weighed.into_iter().take(count).map(|(_, row)| row).collect();
}

/// With the units' sums for it, and its weight.
fn weightiest_with_dropout(rows: &[Features], network: &Network, random: &mut Rng) -> (Features, Units, f32) {
    let kept: Features = std::array::from_fn(|_| f32::from(random.f32() >= DROPOUT) / (1.0 - DROPOUT));
    let weigh = |row: &Features| {
        let row = std::array::from_fn(|at| row[at] * kept[at]);
        let sums = network.sums(&row);
        (row, sums, network.conclude(&sums))
    };
    rows.iter().map(weigh).max_by(|a, b| a.2.total_cmp(&b.2)).expect("no bag is empty")
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_slopes(
    slopes: &mut Network,
    network: &Network,
    bag: &Bag,
    picked: &(Features, Units, f32),
    patience: f32,
) {
    let (row, sums, weight) = picked;
    let sign = if bag.is_right { 1.0 } else { -1.0 };
    let success = 1.0 / (1.0 + (-sign * weight).exp());
    let slope = -sign * bag.importance * (1.0 - success) * success.powf(patience);
    if slope.abs() < 1e-3 {
        return;
    }
    let steepness = |sum: f32| if sum.abs() < 3.0 { 0.5 + sum / 3.0 } else { f32::from(sum > 0.0) };
    let inner: Units = std::array::from_fn(|at| slope * network.outputs[at] * steepness(sums[at]));
    for (weights, &feature) in slopes.inputs.iter_mut().zip(row) {
        add(weights, feature, &inner);
    }
    add(&mut slopes.biases, 1.0, &inner);
    add(&mut slopes.outputs, slope, &sums.map(activate));
    slopes.threshold -= slope;
}

#[inline(always)]
fn add(sums: &mut Units, factor: f32, values: &Units) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

fn zero() -> Network {
    Network {
        inputs: [[0.0; UNITS]; FEATURE_COUNT],
        biases: [0.0; UNITS],
        outputs: [0.0; UNITS],
        threshold: 0.0,
    }
}

struct Adam {
    momentum: Network,
    energy: Network,
    /// How much of the energy is still its initial 0.
    faded: f32,
}

impl Adam {
    fn step(&mut self, network: &mut Network, slopes: &mut Network, rate: f32) {
        self.faded = if self.faded < 1e-6 { 0.0 } else { 0.99 * self.faded };
        let [values, slopes, momentum, energy] =
            [network, slopes, &mut self.momentum, &mut self.energy].map(parts);
        for (part, decay) in [DECAY, DECAY, 0.0, 0.0].into_iter().enumerate() {
            let history = momentum[part].iter_mut().zip(&mut *energy[part]);
            for ((value, slope), (momentum, energy)) in
                values[part].iter_mut().zip(&*slopes[part]).zip(history)
            {
                // The tiny terms keep an idle unit's numbers from turning subnormal, which is very slow.
                *momentum += 0.1 * (slope + 1e-12 - *momentum);
                *energy += 0.01 * (slope * slope + 1e-12 - *energy);
                *value -= rate * (*momentum / (*energy / (1.0 - self.faded)).sqrt() + decay * *value);
            }
        }
    }
}

/// The weights, then the biases.
fn parts(network: &mut Network) -> [&mut [f32]; 4] {
    let Network { inputs, biases, outputs, threshold } = network;
    [inputs.as_flattened_mut(), outputs, biases, std::slice::from_mut(threshold)]
}

/// Training sees each feature with a mean of 0 and a spread of 1.
struct Scale {
    centre: Features,
    spread: Features,
}

impl Scale {
    fn of(bags: &[Bag]) -> Scale {
        let sample: Vec<&Features> = bags.iter().flat_map(|bag| &bag.rows).copied().step_by(50).collect();
        let mean = |value: &dyn Fn(&Features) -> f32| {
            (sample.iter().map(|row| f64::from(value(row))).sum::<f64>() / sample.len() as f64) as f32
        };
        let centre: Features = std::array::from_fn(|at| mean(&|row| row[at]));
        let spread =
            std::array::from_fn(|at| mean(&|row| (row[at] - centre[at]).powi(2)).sqrt().max(MIN_SPREAD));
        Scale { centre, spread }
    }

    fn apply(&self, row: &Features) -> Features {
        std::array::from_fn(|at| (row[at] - self.centre[at]) / self.spread[at])
    }

    /// The same network, for features as they come.
    fn undo(&self, scaled: &Network) -> Network {
        let mut network = scaled.clone();
        for (at, weights) in network.inputs.iter_mut().enumerate() {
            *weights = weights.map(|weight| weight / self.spread[at]);
            add(&mut network.biases, -self.centre[at], weights);
        }
        network
    }
}
