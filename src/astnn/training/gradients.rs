//! Checks the hand-written operations: their values against candle's own, and every gradient of
//! the whole network against finite differences.

use std::sync::Arc;

use super::*;
use crate::astnn::Widths;
use crate::astnn::ops::{Direction, Lists, Steps, gru};

const STEP: f32 = 2e-3;

fn groups() -> Groups {
    let texts = [
        "int sum(int[] a) { int s = 0; for (int x : a) s += x; return s; }",
        "int total(int[] v) { int t = 0; for (int i = 0; i < v.length; i++) { t = t + v[i]; } return t; }",
        "void greet(String name) { if (name == null) return; out.println(\"Hello, \" + name); }",
        "void hello(String who) { out.printf(\"Hello %s\", who, who); }",
        "boolean odd(long n) { return n % 2 > 0; }",
        "boolean isOdd(long n) { while (n > 1) n -= 2; return n == 1; }",
    ];
    let lines =
        (0..).zip(texts).map(|(at, code)| serde_json::json!({"group": at / 2, "code": code}).to_string());
    Groups::parse(&lines.collect::<Vec<_>>().join("\n")).unwrap()
}

/// The median relative error of the tensor's largest gradients. Not the greatest, because a step may
/// cross a kink of a rectifier or a maximum.
fn error(trainer: &mut Trainer, part: Part, gradient: &[f32]) -> f32 {
    let mut places: Vec<usize> = (0..gradient.len()).collect();
    places.sort_by(|&a, &b| gradient[b].abs().total_cmp(&gradient[a].abs()));
    // Each third of a GRU's columns belongs to another gate, whose gradients differ in size.
    let width = part.shape(trainer.recipe.widths, 0).1;
    let third = |third: usize| {
        let chosen = places.iter().filter(|&&at| at % width * 3 / width == third).take(5);
        let mut errors: Vec<f32> =
            chosen.map(|&at| (slope(trainer, part, at) / gradient[at] - 1.0).abs()).collect();
        errors.sort_by(f32::total_cmp);
        errors.get(errors.len() / 2).copied().unwrap_or(0.0)
    };
    (0..3).map(third).max_by(f32::total_cmp).unwrap()
}

fn slope(trainer: &mut Trainer, part: Part, at: usize) -> f32 {
    let weight = trainer.state.weights[part as usize][at];
    let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
        trainer.state.weights[part as usize][at] = weight + step;
        trainer.pass(&trainer.network().unwrap(), 1).unwrap().loss.to_scalar::<f32>().unwrap()
    });
    (above - below) / (2.0 * STEP)
}

#[test]
fn gradients_match_finite_differences() {
    let sets = [(groups(), 1)];
    for (loss, trained) in [(Loss::InBatch, 9), (Loss::Contrastive, 9), (Loss::CrossEntropy, 11)] {
        let widths = Widths { statement: 9, state: 6, embedding: 6 };
        let recipe = Recipe { loss, widths, margin: 2.0, temperature: 0.5, ..Recipe::default() };
        let mut trainer = Trainer::start(recipe, Examples::Groups(&sets)).unwrap();
        let network = trainer.trainable().unwrap();
        let gradients = trainer.pass(&network, 1).unwrap().loss.backward().unwrap();
        for &part in &Part::ALL[..trained] {
            let gradient = with_floats(gradients.get(&network[part]).unwrap(), <[f32]>::to_vec).unwrap();
            let error = error(&mut trainer, part, &gradient);
            assert!(error < 0.03, "{loss:?}, {part:?}: {error}");
        }
    }
}

#[test]
fn the_packed_gru_follows_the_equations_in_both_directions() -> candle_core::Result<()> {
    const WIDTH: usize = 5;
    let mut random = Rng::with_seed(1);
    let mut matrix = |height: usize| {
        let values = (0..height * 3 * WIDTH).map(|_| 2.0 * random.f32() - 1.0);
        Tensor::from_iter(values, &Device::Cpu)?.reshape((height, 3 * WIDTH))
    };
    let (inputs, weights, bias) = (matrix(4)?, matrix(WIDTH)?, matrix(1)?);
    let sequences = [vec![2], vec![0, 1, 3, 1], vec![3, 2]];
    let mut lists = Lists::default();
    sequences.iter().for_each(|sequence| lists.push(sequence.clone()));
    let steps = Arc::new(Steps::new(&lists));
    let sigmoid = |x: Tensor| (x.neg()?.exp()? + 1.0)?.recip();
    for (direction, is_reversed) in [(Direction::Forward, false), (Direction::Backward, true)] {
        let states = gru(&inputs, &weights, &bias, &steps, direction)?;
        for (at, mut sequence) in sequences.clone().into_iter().enumerate() {
            if is_reversed {
                sequence.reverse();
            }
            let mut state = Tensor::zeros((1, WIDTH), inputs.dtype(), &Device::Cpu)?;
            for (input, &place) in sequence.into_iter().zip(steps.states.get(at)) {
                let x = (inputs.narrow(0, input as usize, 1)? + &bias)?.chunk(3, 1)?;
                let h = state.matmul(&weights)?.chunk(3, 1)?;
                let (reset, update) = (sigmoid((&x[0] + &h[0])?)?, sigmoid((&x[1] + &h[1])?)?);
                let candidate = (&x[2] + (reset * &h[2])?)?.tanh()?;
                state = (((1.0 - &update)? * candidate)? + (update * state)?)?;
                let error =
                    (states.narrow(0, place as usize, 1)? - &state)?.abs()?.max_all()?.to_scalar::<f32>()?;
                assert!(error < 1e-3, "sequence {at}: {error}");
            }
        }
    }
    Ok(())
}
