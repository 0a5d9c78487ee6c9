//! AdamW. candle's keeps its moments to itself, so training could not resume from a checkpoint.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

const DECAYS: [f32; 2] = [0.9, 0.99];

/// The running means of one tensor's gradient and of its square.
#[derive(Clone, Serialize, Deserialize)]
pub struct Moments([Vec<f32>; 2]);

impl Moments {
    pub fn new(length: usize) -> Moments {
        Moments([vec![0.0; length], vec![0.0; length]])
    }

    /// Steps count from 1.
    pub fn update(
        &mut self,
        weights: &mut [f32],
        gradient: &[f32],
        step: usize,
        rate: f32,
        weight_decay: f32,
    ) {
        let [first, second] = DECAYS.map(|decay| 1.0 - decay.powf(step as f32));
        update(self, weights, gradient, rate * second.sqrt() / first, 1.0 - rate * weight_decay);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn update(moments: &mut Moments, weights: &mut [f32], gradient: &[f32], rate: f32, kept: f32) {
    // The moments of a rare word would decay into subnormal numbers, which are slow.
    let flushed = |value: f32| if value.abs() < 1e-30 { 0.0 } else { value };
    let [means, squares] = &mut moments.0;
    for (((weight, gradient), mean), square) in weights.iter_mut().zip(gradient).zip(means).zip(squares) {
        *mean = flushed(DECAYS[0] * *mean + (1.0 - DECAYS[0]) * gradient);
        *square = flushed(DECAYS[1] * *square + (1.0 - DECAYS[1]) * gradient * gradient);
        *weight = kept * *weight - rate * *mean / (square.sqrt() + 1e-7);
    }
}
