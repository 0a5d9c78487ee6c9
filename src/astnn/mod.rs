//! The Siamese ASTNN, which turns a method or a file into an [`Embedding`]: [`Astnn::embed`].
//! Texts that do the same job get embeddings that are close. Knows nothing of files or the index.

mod batch;
mod distance;
mod file;
mod likeness;
mod network;
mod ops;
mod retrieval;
pub mod training;
mod trees;
mod vocabulary;

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

pub use distance::{Calibration, Embedding};
pub use likeness::{Likeness, NearPair, Operand};
pub use network::Widths;
pub use retrieval::Retrieval;
pub use trees::{MAX_BYTES, MAX_NODES, Trees};

use batch::{Batch, Noise};
use network::Network;
use vocabulary::Vocabulary;

/// Texts share a batch up to this many nodes, which bounds each thread's memory.
const BATCH_NODES: usize = 20_000;
/// Texts that a thread parses before it embeds them.
const PARSED_AT_ONCE: usize = 128;

/// A trained network.
pub struct Astnn {
    widths: Widths,
    vocabulary: Vocabulary,
    network: Network,
    calibration: Calibration,
}

impl Astnn {
    /// The built-in network, which is decoded on the first call. `models/astnn.md` describes it.
    pub fn shipped() -> Result<&'static Astnn> {
        static SHIPPED: LazyLock<Result<Astnn>> =
            LazyLock::new(|| Astnn::from_bytes(include_bytes!("../../models/astnn.model")));
        SHIPPED.as_ref().map_err(|error| anyhow!("the built-in ASTNN: {error:#}"))
    }

    /// The default threshold and margin.
    pub fn calibration(&self) -> Calibration {
        self.calibration
    }

    /// Embeds methods or whole files, on all threads. A text is refused if it has no statement, or is
    /// over [`MAX_BYTES`] or [`MAX_NODES`]. To show progress or to cancel, pass some hundreds at a time.
    pub fn embed(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Result<Embedding>> {
        let embed = |texts: &[_]| -> Vec<Result<Embedding>> {
            let parsed: Vec<Result<Trees>> =
                texts.iter().map(|text| Trees::parse(AsRef::as_ref(text))).collect();
            let mut embedded =
                self.embed_trees(&parsed.iter().flatten().collect::<Vec<_>>()).map(Vec::into_iter);
            let mut next = || match &mut embedded {
                Ok(embedded) => embedded.next().ok_or_else(|| anyhow!("an embedding is missing")),
                Err(error) => Err(anyhow!("{error:#}")),
            };
            parsed.into_iter().map(|trees| trees.and_then(|_| next())).collect()
        };
        texts.par_chunks(PARSED_AT_ONCE).flat_map_iter(embed).collect()
    }

    /// Embeds texts that are already parsed.
    pub fn embed_trees(&self, texts: &[&Trees]) -> Result<Vec<Embedding>> {
        let (mut batches, mut nodes) = (Vec::<Vec<&Trees>>::new(), 0);
        for &text in texts {
            nodes += text.nodes().len();
            match batches.last_mut().filter(|_| nodes <= BATCH_NODES) {
                Some(batch) => batch.push(text),
                None => {
                    batches.push(vec![text]);
                    nodes = text.nodes().len();
                }
            }
        }
        let embed = |texts: &Vec<&Trees>| {
            self.network.embed(&Batch::new(texts, &self.vocabulary, Noise::default()))?.detach().to_vec2()
        };
        let rows = batches.par_iter().map(embed).collect::<candle_core::Result<Vec<_>>>()?;
        Ok(rows.into_iter().flatten().map(Embedding).collect())
    }
}
