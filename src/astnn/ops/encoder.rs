//! The recursive tree encoder, batched by level: [`encode`].
//!
//! A node's vector is `clamp(embedding + [lead child, sum of the other children] × weights)`.
//! All nodes of one height share one matrix product.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor};
use multiversion::multiversion;

use super::math::{Matrix, add, add_product, row, row_mut};
use super::{Lists, floats, kept, shaped_like, with_floats};
use crate::astnn::vocabulary::Rows;

/// The activation is a rectifier with a ceiling, so that no depth or width of tree can overflow.
const CEILING: f32 = 6.0;

/// Nodes in order of height. A node may be the child of many.
#[derive(Default)]
pub struct Levels {
    pub rows: Vec<Rows>,
    pub leads: Vec<Option<u32>>,
    pub others: Lists,
    /// The nodes of each height, leaves first.
    pub ranges: Vec<Range<usize>>,
}

impl Levels {
    fn leaves(&self) -> usize {
        self.ranges.first().map_or(0, |leaves| leaves.end)
    }
}

/// One row for each node. `weights` is twice as high as the table is wide.
pub fn encode(table: &Tensor, weights: &Tensor, levels: &Arc<Levels>) -> Result<Tensor> {
    table.apply_op2(weights, Encoder { levels: Arc::clone(levels), inputs: OnceLock::new() })
}

struct Encoder {
    levels: Arc<Levels>,
    /// For each node that is no leaf, what was multiplied by the weights.
    inputs: OnceLock<Vec<f32>>,
}

impl CustomOp2 for Encoder {
    fn name(&self) -> &'static str {
        "tree-encoder"
    }

    fn cpu_fwd(
        &self,
        table: &CpuStorage,
        of_table: &Layout,
        weights: &CpuStorage,
        of_weights: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (_, width) = of_table.shape().dims2()?;
        let (nodes, inputs) =
            forward(&self.levels, floats(table, of_table)?, floats(weights, of_weights)?, width);
        self.inputs.get_or_init(|| inputs);
        Ok((CpuStorage::F32(nodes), (self.levels.rows.len(), width).into()))
    }

    fn bwd(
        &self,
        table: &Tensor,
        weights: &Tensor,
        nodes: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        let width = table.dim(1)?;
        let mut gradient = with_floats(gradient, <[f32]>::to_vec)?;
        let transposed = with_floats(&weights.t()?, <[f32]>::to_vec)?;
        let mut of_table = vec![0.0; table.elem_count()];
        with_floats(nodes, |nodes| {
            backward(&self.levels, nodes, &transposed, width, &mut gradient, &mut of_table)
        })?;
        let mut of_weights = vec![0.0; weights.elem_count()];
        add_product(
            &mut of_weights,
            Matrix::new(kept(&self.inputs)?, 2 * width).transposed(),
            Matrix::new(&gradient[self.levels.leaves() * width..], width),
        );
        Ok((shaped_like(table, of_table)?, shaped_like(weights, of_weights)?))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn forward(levels: &Levels, table: &[f32], weights: &[f32], width: usize) -> (Vec<f32>, Vec<f32>) {
    let mut nodes = vec![0.0; levels.rows.len() * width];
    let mut inputs = vec![0.0; (levels.rows.len() - levels.leaves()) * 2 * width];
    for range in &levels.ranges {
        let (below, level) = nodes[..range.end * width].split_at_mut(range.start * width);
        for (node, rows) in level.chunks_mut(width).zip(&levels.rows[range.clone()]) {
            for &at in rows.iter().flatten() {
                add(node, row(table, at as usize, width));
            }
        }
        if range.start > 0 {
            let inputs = &mut inputs[(range.start - levels.leaves()) * 2 * width..][..2 * level.len()];
            for (input, node) in inputs.chunks_mut(2 * width).zip(range.clone()) {
                let (lead, others) = input.split_at_mut(width);
                if let Some(child) = levels.leads[node] {
                    add(lead, row(below, child as usize, width));
                }
                for &child in levels.others.get(node) {
                    add(others, row(below, child as usize, width));
                }
            }
            add_product(level, Matrix::new(inputs, 2 * width), Matrix::new(weights, width));
        }
        for value in level {
            *value = value.clamp(0.0, CEILING);
        }
    }
    (nodes, inputs)
}

/// Turns `gradient` from that of the nodes into that of their sums before the activation.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn backward(
    levels: &Levels,
    nodes: &[f32],
    transposed: &[f32],
    width: usize,
    gradient: &mut [f32],
    of_table: &mut [f32],
) {
    let mut of_inputs = Vec::new();
    for range in levels.ranges.iter().rev() {
        let (below, level) = gradient[..range.end * width].split_at_mut(range.start * width);
        for (gradient, &value) in level.iter_mut().zip(&nodes[range.start * width..]) {
            *gradient = if (value > 0.0) & (value < CEILING) { *gradient } else { 0.0 };
        }
        for (gradient, rows) in level.chunks(width).zip(&levels.rows[range.clone()]) {
            for &at in rows.iter().flatten() {
                add(row_mut(of_table, at as usize, width), gradient);
            }
        }
        if range.start > 0 {
            of_inputs.clear();
            of_inputs.resize(2 * level.len(), 0.0);
            add_product(&mut of_inputs, Matrix::new(level, width), Matrix::new(transposed, 2 * width));
            for (of_input, node) in of_inputs.chunks(2 * width).zip(range.clone()) {
                let (lead, others) = of_input.split_at(width);
                if let Some(child) = levels.leads[node] {
                    add(row_mut(below, child as usize, width), lead);
                }
                for &child in levels.others.get(node) {
                    add(row_mut(below, child as usize, width), others);
                }
            }
        }
    }
}
