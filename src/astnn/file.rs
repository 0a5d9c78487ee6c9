//! Model and checkpoint files: a magic line, a version, a checksum, then postcard.

use anyhow::{Context, Result, ensure};
use half::f16;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::network::{Network, Widths};
use super::vocabulary::Vocabulary;
use super::{Astnn, Calibration};

/// It covers the statement trees and their labels too: weights mean nothing with any others.
const VERSION: u8 = 1;
const DAMAGED: &str = "the file is truncated or damaged";
const MODEL: &str = "twinlens astnn model\n";

pub fn seal(magic: &str, content: &impl Serialize) -> Result<Vec<u8>> {
    let body = postcard::to_vec(content)?;
    Ok([magic.as_bytes(), &[VERSION], &xxh3_64(&body).to_le_bytes(), &body].concat())
}

pub fn unseal<T: DeserializeOwned>(magic: &str, bytes: &[u8]) -> Result<T> {
    let rest = bytes.strip_prefix(magic.as_bytes()).with_context(|| format!("not a {}", magic.trim_end()))?;
    let (&version, rest) = rest.split_first().context(DAMAGED)?;
    ensure!(version == VERSION, "the file has format {version}, which needs a newer twinlens");
    let (checksum, body) = rest.split_first_chunk().context(DAMAGED)?;
    ensure!(u64::from_le_bytes(*checksum) == xxh3_64(body), DAMAGED);
    postcard::from_bytes(body).context(DAMAGED)
}

#[derive(Serialize, Deserialize)]
struct Stored {
    widths: Widths,
    vocabulary: Vocabulary,
    threshold: f32,
    margin: f32,
    /// Half-precision numbers, as bytes because postcard would spend three on most `u16`s.
    weights: Vec<Vec<[u8; 2]>>,
}

impl Astnn {
    /// Whether a file that starts with these bytes is meant to be such a model.
    pub fn is_model(start: &[u8]) -> bool {
        start.starts_with(MODEL.as_bytes())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Astnn> {
        let Stored { widths, vocabulary, threshold, margin, weights } = unseal(MODEL, bytes)?;
        let widen =
            |part: Vec<[u8; 2]>| part.into_iter().map(|bytes| f16::from_le_bytes(bytes).to_f32()).collect();
        let values: Vec<Vec<f32>> = weights.into_iter().map(widen).collect();
        ensure!(values.iter().flatten().all(|value| value.is_finite()), DAMAGED);
        widths.check()?;
        let network = Network::new(widths, vocabulary.height(), values).ok().context(DAMAGED)?;
        Ok(Astnn { widths, vocabulary, network, calibration: Calibration::new(threshold, margin)? })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let narrow =
            |part: Vec<f32>| part.into_iter().map(|value| f16::from_f32(value).to_le_bytes()).collect();
        let stored = Stored {
            widths: self.widths,
            vocabulary: self.vocabulary.clone(),
            threshold: self.calibration.threshold(),
            margin: self.calibration.margin(),
            weights: self.network.values()?.into_iter().map(narrow).collect(),
        };
        seal(MODEL, &stored)
    }
}
