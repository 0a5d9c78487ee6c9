//! BigCloneBench's pairs, and samples of them in the paper's mix of types.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;
use twinlens::java::{self, Code, hash_symbols};
use twinlens::similarity::Subject;

/// The clone pairs of each type in the paper, beside about as many other pairs.
pub const TYPES: [(&str, usize); 5] =
    [("T1", 48_116), ("T2", 4_234), ("ST3", 21_395), ("MT3", 86_341), ("WT3T4", 109_914)];

pub struct Function {
    pub text: String,
    pub code: Arc<Code>,
}

pub struct Pair {
    pub functions: [Arc<Function>; 2],
    /// An index into [`TYPES`], for a clone.
    pub clone_type: Option<usize>,
    features: OnceLock<Vec<f32>>,
}

pub struct Benchmark {
    pub functions: Vec<Arc<Function>>,
    pub pairs: Vec<Pair>,
    /// Pairs of which a text holds no method.
    pub dropped: usize,
}

#[derive(Deserialize)]
struct FunctionRecord {
    id: u64,
    code: String,
}

#[derive(Deserialize)]
struct PairRecord {
    a: u64,
    b: u64,
    kind: String,
}

fn unpack(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).with_context(|| path.display().to_string())?;
    lzma_rs::xz_decompress(&mut BufReader::new(file), &mut bytes)?;
    Ok(bytes)
}

impl Benchmark {
    pub fn read(folder: &Path) -> Result<Benchmark> {
        let (mut functions, mut by_id) = (Vec::new(), HashMap::new());
        for record in
            serde_json::Deserializer::from_slice(&unpack(&folder.join("functions.jsonl.xz"))?).into_iter()
        {
            let FunctionRecord { id, code: text } = record?;
            if let Some(method) = java::parse(&text, 0)?.methods.into_iter().next() {
                let function = Arc::new(Function { text, code: method.code });
                by_id.insert(id, Arc::clone(&function));
                functions.push(function);
            }
        }
        let (mut pairs, mut dropped) = (Vec::new(), 0);
        for record in csv::Reader::from_reader(&unpack(&folder.join("pairs.csv.xz"))?[..]).deserialize() {
            let PairRecord { a, b, kind } = record?;
            let clone_type = TYPES.iter().position(|&(name, _)| name == kind);
            anyhow::ensure!(clone_type.is_some() || kind == "none", "unknown kind of pair: {kind}");
            match [a, b].map(|id| by_id.get(&id).cloned()) {
                [Some(a), Some(b)] => {
                    pairs.push(Pair { functions: [a, b], clone_type, features: OnceLock::new() })
                }
                _ => dropped += 1,
            }
        }
        Ok(Benchmark { functions, pairs, dropped })
    }
}

impl Pair {
    pub fn is_clone(&self) -> bool {
        self.clone_type.is_some()
    }

    pub fn features(&self) -> &[f32] {
        let [a, b] = &self.functions;
        self.features.get_or_init(|| Subject::new(&a.code).compare(&b.code).all_features())
    }

    /// Which of some groups each method is in. Methods with the same body are in the same one.
    pub fn groups(&self, count: usize) -> [usize; 2] {
        let hash = |code: &Code| hash_symbols(0, code.body().iter().map(|token| token.raw())) >> 32;
        self.functions.each_ref().map(|function| hash(&function.code) as usize % count)
    }
}

/// As many clones as other pairs, the clones in the paper's mix, as large as the pairs allow. Shuffled.
pub fn in_papers_mix<'a>(pairs: impl Iterator<Item = &'a Pair>) -> Vec<&'a Pair> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pairs: Vec<&Pair> = pairs.collect();
    random.shuffle(&mut pairs);
    let of_type = |wanted: Option<usize>| pairs.iter().copied().filter(move |pair| pair.clone_type == wanted);
    let total: usize = TYPES.iter().map(|&(_, count)| count).sum();
    let allowed = TYPES.iter().enumerate().map(|(at, &(_, count))| of_type(Some(at)).count() * total / count);
    let size = allowed.fold(of_type(None).count(), usize::min);
    let mut sample: Vec<&Pair> = of_type(None).take(size).collect();
    for (at, &(_, count)) in TYPES.iter().enumerate() {
        sample.extend(of_type(Some(at)).take((size * count + total / 2) / total));
    }
    random.shuffle(&mut sample);
    sample.par_iter().for_each(|pair| _ = pair.features());
    sample
}

/// In the form that `twinlens train` reads, each with its fold as its project.
pub fn export(pairs: &[&Pair], folds: usize, file: &Path) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::fs::File::create(file)?);
    for (at, pair) in pairs.iter().enumerate() {
        let [a, b] = pair.functions.each_ref().map(|function| serde_json::json!({"code": function.text}));
        let label = if pair.is_clone() { "clone" } else { "different" };
        writeln!(
            out,
            "{}",
            serde_json::json!({"project": format!("fold {}", at % folds), "label": label, "a": a, "b": b})
        )?;
    }
    Ok(out.flush()?)
}
