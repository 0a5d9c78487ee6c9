//! Max pooling over lists of rows: [`max_pool`].

use std::sync::{Arc, OnceLock};

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor};
use multiversion::multiversion;

use super::math::row;
use super::{Lists, floats, kept, shaped_like, with_floats};

/// One row for each list: the greatest value of each column among the list's rows.
pub fn max_pool(rows: &Tensor, lists: &Arc<Lists>) -> Result<Tensor> {
    rows.apply_op1(MaxPool { lists: Arc::clone(lists), winners: OnceLock::new() })
}

struct MaxPool {
    lists: Arc<Lists>,
    /// The row that each result came from.
    winners: OnceLock<Vec<u32>>,
}

impl CustomOp1 for MaxPool {
    fn name(&self) -> &'static str {
        "max-pool"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (_, width) = layout.shape().dims2()?;
        let (greatest, winners) = forward(floats(storage, layout)?, width, &self.lists);
        self.winners.get_or_init(|| winners);
        Ok((CpuStorage::F32(greatest), (self.lists.len(), width).into()))
    }

    fn bwd(&self, rows: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let (width, winners) = (rows.dim(1)?, kept(&self.winners)?);
        let mut sums = vec![0.0; rows.elem_count()];
        with_floats(gradient, |gradient| {
            for (gradient, winners) in gradient.chunks(width).zip(winners.chunks(width)) {
                for (column, (gradient, &winner)) in gradient.iter().zip(winners).enumerate() {
                    sums[winner as usize * width + column] += gradient;
                }
            }
        })?;
        shaped_like(rows, sums)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn forward(rows: &[f32], width: usize, lists: &Lists) -> (Vec<f32>, Vec<u32>) {
    let mut greatest = vec![f32::MIN; lists.len() * width];
    let mut winners = vec![0; greatest.len()];
    for (list, (greatest, winners)) in greatest.chunks_mut(width).zip(winners.chunks_mut(width)).enumerate() {
        for &at in lists.get(list) {
            for ((greatest, winner), &value) in
                greatest.iter_mut().zip(&mut *winners).zip(row(rows, at as usize, width))
            {
                *winner = if value > *greatest { at } else { *winner };
                *greatest = if value > *greatest { value } else { *greatest };
            }
        }
    }
    (greatest, winners)
}
