//! One direction of a GRU over sequences of any lengths, with no padding: [`gru`].

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use candle_core::{CpuStorage, CustomOp3, Layout, Result, Shape, Tensor};
use multiversion::multiversion;

use super::math::{Matrix, add, add_product, row, row_mut, sigmoid, tanh};
use super::{Lists, floats, kept, shaped_like, with_floats};

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Backward,
}

/// The states of all sequences, step by step. Within a step the longest sequence is first, so
/// those that go on are always a prefix of those before.
pub struct Steps {
    ranges: Vec<Range<usize>>,
    /// In each direction, the input of each state.
    inputs: [Vec<u32>; 2],
    /// The states of each sequence.
    pub states: Arc<Lists>,
}

impl Steps {
    pub fn new(sequences: &Lists) -> Steps {
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(sequences.get(at).len()));
        let (mut ranges, mut inputs) = (Vec::new(), [Vec::new(), Vec::new()]);
        let mut states = vec![Vec::new(); order.len()];
        for step in 0..order.first().map_or(0, |&longest| sequences.get(longest).len()) {
            let start = inputs[0].len();
            for &at in order.iter().take_while(|&&at| step < sequences.get(at).len()) {
                let sequence = sequences.get(at);
                states[at].push(inputs[0].len() as u32);
                inputs[0].push(sequence[step]);
                inputs[1].push(sequence[sequence.len() - 1 - step]);
            }
            ranges.push(start..inputs[0].len());
        }
        let mut lists = Lists::default();
        states.into_iter().for_each(|states| lists.push(states));
        Steps { ranges, inputs, states: Arc::new(lists) }
    }
}

/// One row for each state. The columns of all three arguments are the reset gate's, the update
/// gate's and the candidate's. `projected` has the inputs, already multiplied by their weights.
pub fn gru(
    projected: &Tensor,
    weights: &Tensor,
    bias: &Tensor,
    steps: &Arc<Steps>,
    direction: Direction,
) -> Result<Tensor> {
    projected.apply_op3(weights, bias, Gru { steps: Arc::clone(steps), direction, trace: OnceLock::new() })
}

struct Gru {
    steps: Arc<Steps>,
    direction: Direction,
    trace: OnceLock<Trace>,
}

/// A row of each for every state.
struct Trace {
    previous: Vec<f32>,
    /// The two gates, then the previous state's part in the candidate.
    gates: Vec<f32>,
    candidates: Vec<f32>,
}

struct Gradients {
    projected: Vec<f32>,
    weights: Vec<f32>,
    bias: Vec<f32>,
}

impl CustomOp3 for Gru {
    fn name(&self) -> &'static str {
        "gru"
    }

    fn cpu_fwd(
        &self,
        projected: &CpuStorage,
        of_projected: &Layout,
        weights: &CpuStorage,
        of_weights: &Layout,
        bias: &CpuStorage,
        of_bias: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (width, _) = of_weights.shape().dims2()?;
        let (states, trace) = forward(
            self,
            floats(projected, of_projected)?,
            floats(weights, of_weights)?,
            floats(bias, of_bias)?,
        );
        self.trace.get_or_init(|| trace);
        let shape = (states.len() / width, width).into();
        Ok((CpuStorage::F32(states), shape))
    }

    fn bwd(
        &self,
        projected: &Tensor,
        weights: &Tensor,
        bias: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let zeros = |tensor: &Tensor| vec![0.0; tensor.elem_count()];
        let mut of = Gradients { projected: zeros(projected), weights: zeros(weights), bias: zeros(bias) };
        let transposed = with_floats(&weights.t()?, <[f32]>::to_vec)?;
        backward(
            self,
            kept(&self.trace)?,
            &transposed,
            &mut with_floats(gradient, <[f32]>::to_vec)?,
            &mut of,
        );
        Ok((
            shaped_like(projected, of.projected)?,
            shaped_like(weights, of.weights)?,
            shaped_like(bias, of.bias)?,
        ))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn forward(gru: &Gru, projected: &[f32], weights: &[f32], bias: &[f32]) -> (Vec<f32>, Trace) {
    let (inputs, width) = (&gru.steps.inputs[gru.direction as usize], bias.len() / 3);
    let zeros = |columns: usize| vec![0.0; inputs.len() * columns];
    let mut states = zeros(width);
    let mut trace = Trace { previous: zeros(width), gates: zeros(3 * width), candidates: zeros(width) };
    for (step, range) in gru.steps.ranges.iter().enumerate() {
        if let Some(before) = step.checked_sub(1) {
            let previous = &mut trace.previous[range.start * width..range.end * width];
            previous.copy_from_slice(&states[gru.steps.ranges[before].start * width..][..previous.len()]);
            let gates = &mut trace.gates[range.start * 3 * width..range.end * 3 * width];
            add_product(gates, Matrix::new(previous, width), Matrix::new(weights, 3 * width));
        }
        for at in range.clone() {
            let input = row(projected, inputs[at] as usize, 3 * width);
            let (gates, recalled) = row_mut(&mut trace.gates, at, 3 * width).split_at_mut(2 * width);
            for ((gate, input), bias) in gates.iter_mut().zip(input).zip(bias) {
                *gate = sigmoid(*gate + input + bias);
            }
            let (reset, update) = (row(gates, 0, width), row(gates, 1, width));
            let (input, bias, recalled) = (row(input, 2, width), row(bias, 2, width), &recalled[..width]);
            let (state, candidate) =
                (row_mut(&mut states, at, width), row_mut(&mut trace.candidates, at, width));
            let previous = row(&trace.previous, at, width);
            for i in 0..width {
                candidate[i] = tanh(input[i] + bias[i] + reset[i] * recalled[i]);
            }
            for i in 0..width {
                state[i] = candidate[i] + update[i] * (previous[i] - candidate[i]);
            }
        }
    }
    (states, trace)
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn backward(gru: &Gru, trace: &Trace, transposed: &[f32], of_states: &mut [f32], of: &mut Gradients) {
    let (inputs, width) = (&gru.steps.inputs[gru.direction as usize], of.bias.len() / 3);
    let mut of_gates = vec![0.0; trace.gates.len()];
    for (step, range) in gru.steps.ranges.iter().enumerate().rev() {
        for at in range.clone() {
            let gates = row(&trace.gates, at, 3 * width);
            let (reset, update, recalled) =
                (row(gates, 0, width), row(gates, 1, width), row(gates, 2, width));
            let (candidate, previous) = (row(&trace.candidates, at, width), row(&trace.previous, at, width));
            let of_state = row_mut(of_states, at, width);
            let of_row = row_mut(&mut of_gates, at, 3 * width);
            let (of_reset, rest) = of_row.split_at_mut(width);
            let (of_update, of_candidate) = rest.split_at_mut(width);
            let of_candidate = &mut of_candidate[..width];
            for i in 0..width {
                of_candidate[i] = of_state[i] * (1.0 - update[i]) * (1.0 - candidate[i] * candidate[i]);
            }
            for i in 0..width {
                of_update[i] = of_state[i] * (previous[i] - candidate[i]) * update[i] * (1.0 - update[i]);
            }
            for i in 0..width {
                of_reset[i] = of_candidate[i] * recalled[i] * reset[i] * (1.0 - reset[i]);
            }
            add(row_mut(&mut of.projected, inputs[at] as usize, 3 * width), of_row);
            add(&mut of.bias, of_row);
            // From here on both are what flows back to the previous state.
            of_row[2 * width..].iter_mut().zip(reset).for_each(|(gradient, reset)| *gradient *= reset);
            of_state.iter_mut().zip(update).for_each(|(gradient, update)| *gradient *= update);
        }
        if let Some(before) = step.checked_sub(1) {
            let (earlier, carried) = of_states[..range.end * width].split_at_mut(range.start * width);
            let of_previous = &mut earlier[gru.steps.ranges[before].start * width..][..carried.len()];
            add(of_previous, carried);
            let of_gates = &of_gates[range.start * 3 * width..range.end * 3 * width];
            add_product(of_previous, Matrix::new(of_gates, 3 * width), Matrix::new(transposed, width));
        }
    }
    add_product(
        &mut of.weights,
        Matrix::new(&trace.previous, width).transposed(),
        Matrix::new(&of_gates, 3 * width),
    );
}
