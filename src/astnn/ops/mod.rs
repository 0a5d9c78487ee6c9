//! The network's three heavy steps, each one candle operation with a gradient of its own.
//!
//! Built from candle's general operations they would allocate a whole tensor of gradients for every
//! level of the trees and every step of the GRU.

mod encoder;
mod gru;
pub mod math;
mod pool;

use candle_core::{CpuStorage, Error, Layout, Result, Storage, Tensor};

pub use encoder::{Levels, encode};
pub use gru::{Direction, Steps, gru};
pub use pool::max_pool;

/// Lists of row numbers, end to end.
#[derive(Default)]
pub struct Lists {
    items: Vec<u32>,
    ends: Vec<usize>,
}

impl Lists {
    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, at: usize) -> &[u32] {
        &self.items[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    pub fn rename(&mut self, names: &[u32]) {
        self.items.iter_mut().for_each(|item| *item = names[*item as usize]);
    }
}

/// The numbers of an operation's argument.
fn floats<'s>(storage: &'s CpuStorage, layout: &Layout) -> Result<&'s [f32]> {
    let (start, end) = layout.contiguous_offsets().ok_or(Error::RequiresContiguous { op: "astnn" })?;
    Ok(&storage.as_slice()?[start..end])
}

/// Lends a tensor's numbers, with no copy if they are contiguous.
pub fn with_floats<T>(tensor: &Tensor, read: impl FnOnce(&[f32]) -> T) -> Result<T> {
    let tensor = tensor.contiguous()?;
    let (storage, layout) = tensor.storage_and_layout();
    match &*storage {
        Storage::Cpu(storage) => Ok(read(floats(storage, layout)?)),
        _ => Err(Error::msg("the network runs on the CPU")),
    }
}

fn shaped_like(tensor: &Tensor, values: Vec<f32>) -> Result<Option<Tensor>> {
    Tensor::from_vec(values, tensor.shape(), tensor.device()).map(Some)
}

/// What the forward pass kept for the backward one.
fn kept<T>(cell: &std::sync::OnceLock<T>) -> Result<&T> {
    cell.get().ok_or_else(|| Error::msg("a backward pass before the forward one"))
}
