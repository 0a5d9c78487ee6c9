//! What an ASTNN makes of real projects: its speed, how many pairs of methods and of files it calls
//! clones, and some nearest neighbours to read.
//! `cargo run --release --example astnn_project -- models/astnn.model FOLDER...`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use twinlens::astnn::{Astnn, Embedding, Likeness, Operand};
use twinlens::java::Method;
use twinlens::workspace::{Project, Settings};

const METHOD_PAIRS: usize = 50_000;
const FILE_PAIRS: usize = 400;
const NEIGHBOURS: usize = 15;

/// A text and its methods.
type File = (String, Vec<Method>);

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (model, folders) = arguments.split_first().context("usage: MODEL FOLDER...")?;
    let (bytes, started) = (std::fs::read(model)?, Instant::now());
    let model = Astnn::from_bytes(&bytes)?;
    println!("decoded in {:.1?}; {:?}", started.elapsed(), model.calibration());
    for folder in folders {
        println!("{}", folder.display());
        let files = read(folder)?;
        let embedded = embed(&model, &files);
        let of_methods = clones(&model, &embedded, METHOD_PAIRS, |[a, b]| Ok(a.1.distance(&b.1)))?;
        let of_files = clones(&model, &files, FILE_PAIRS, |pair| {
            let operands = pair.map(|(text, methods)| Operand { name: "a file", text, file: text, methods });
            Ok(Likeness::between(operands, &model)?.distance)
        })?;
        println!("  clones: {of_methods:.1}% of random pairs of methods, {of_files:.1}% of files");
        for (at, (name, embedding)) in
            embedded.iter().enumerate().step_by(embedded.len().div_ceil(NEIGHBOURS))
        {
            let others = embedded.iter().enumerate().filter(|(other, _)| *other != at);
            let distances = others.map(|(_, (name, other))| (embedding.distance(other), name));
            if let Some((distance, nearest)) = distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
                println!("    {distance:.2}  {name}  ~  {nearest}");
            }
        }
    }
    Ok(())
}

/// The files that have methods, without tests.
fn read(folder: &Path) -> Result<Vec<File>> {
    let project = Project::new(folder.to_owned(), Settings::default())?;
    let mut paths = project.discover(folder, None).files;
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        let text = project.read(&path)?;
        let mut source = project.source(&path, &text)?;
        source.java.methods.retain(|method| method.parent.is_none());
        if !source.test && !source.java.methods.is_empty() {
            files.push((text, source.java.methods));
        }
    }
    Ok(files)
}

fn embed<'f>(model: &Astnn, files: &'f [File]) -> Vec<(&'f str, Embedding)> {
    let (mut names, mut texts) = (Vec::new(), Vec::new());
    for (text, methods) in files {
        names.extend(methods.iter().map(|method| method.signature.as_str()));
        texts.extend(
            methods.iter().map(|method| &text[method.bytes.start as usize..method.bytes.end as usize]),
        );
    }
    let started = Instant::now();
    let results = model.embed(&texts);
    println!(
        "  {} methods, {:.0} a second",
        texts.len(),
        texts.len() as f64 / started.elapsed().as_secs_f64()
    );
    names.into_iter().zip(results).filter_map(|(name, embedding)| Some((name, embedding.ok()?))).collect()
}

/// The percentage of some random pairs that are clones.
fn clones<T>(
    model: &Astnn,
    all: &[T],
    pairs: usize,
    distance: impl Fn([&T; 2]) -> Result<f32>,
) -> Result<f64> {
    ensure!(all.len() > 1, "fewer than two files with methods");
    let (mut random, mut clones) = (Rng::with_seed(1), 0);
    for _ in 0..pairs {
        let a = random.usize(..all.len());
        let b = (a + random.usize(1..all.len())) % all.len();
        clones += u32::from(model.calibration().is_clone(distance([&all[a], &all[b]])?));
    }
    Ok(100.0 * f64::from(clones) / pairs as f64)
}
