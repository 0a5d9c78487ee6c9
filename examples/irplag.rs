//! Measures `twinlens submissions` on IR-Plag, each task as one class. `docs/submissions.md` has the results.

use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use serde::Deserialize;
use twinlens::submissions::Class;
use twinlens::workspace::{Project, Settings};

#[derive(Parser)]
struct Arguments {
    /// IR-Plag's functions.jsonl.xz.
    file: PathBuf,
    /// Develop on 1 to 3, and keep 4 to 7 for a finished design.
    #[arg(required = true)]
    tasks: Vec<u32>,
}

#[derive(Deserialize)]
struct Record {
    task: u32,
    /// `original`, `plagiarised` or `independent`.
    role: String,
    code: String,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut bytes = Vec::new();
    lzma_rs::xz_decompress(&mut BufReader::new(std::fs::File::open(&arguments.file)?), &mut bytes)?;
    let records =
        serde_json::Deserializer::from_slice(&bytes).into_iter().collect::<Result<Vec<Record>, _>>()?;
    let mut sum = 0.0;
    for &task in &arguments.tasks {
        let auc = area_under_curve(&records.iter().filter(|record| record.task == task).collect::<Vec<_>>())?;
        println!("task {task}: AUC {auc:.3}");
        sum += auc;
    }
    println!("mean: {:.3}", sum / arguments.tasks.len() as f64);
    Ok(())
}

/// How often the original scores higher with a copy than with an independent solution.
fn area_under_curve(records: &[&Record]) -> Result<f64> {
    let original = records.iter().position(|record| record.role == "original").context("no such task")?;
    let folder = tempfile::tempdir()?;
    for (at, record) in records.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{at:05}.java")), &record.code)?;
    }
    let project = Project::new(folder.path().to_owned(), Settings::default())?;
    let class = Class::read(&Class::entries(folder.path(), None)?, None, project, || ())?;
    anyhow::ensure!(class.submissions.len() == records.len(), "a file could not be read");
    let pairs = class.ranking(1.0, true).pairs;
    let scores = |role: &str| -> Vec<f32> {
        let with_original = pairs.iter().filter(|pair| pair.sides().contains(&original));
        with_original
            .filter(|pair| pair.sides().iter().any(|&at| records[at].role == role))
            .map(|pair| pair.score)
            .collect()
    };
    let (copies, independent) = (scores("plagiarised"), scores("independent"));
    let outcome = |copy: f32, other: f32| if copy == other { 0.5 } else { f64::from(copy > other) };
    let wins = copies.iter().flat_map(|&copy| independent.iter().map(move |&other| outcome(copy, other)));
    Ok(wins.sum::<f64>() / (copies.len() * independent.len()) as f64)
}
