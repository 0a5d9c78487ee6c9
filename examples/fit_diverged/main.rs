//! Fits the scales that rank diverged copies to graded signs, and says how they do on projects held out.
//!
//!     cargo run --release --example fit_diverged -- LABELS SOURCES OUT

mod labels;
mod regression;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use twinlens::clones::divergence::Family;

use labels::Graded;

/// Each project is held out of one of this many fits.
const FOLDS: usize = 5;

#[derive(Parser)]
struct Arguments {
    /// Graded signs, as in models/labels/diverged.tsv.
    labels: PathBuf,
    /// The folder that holds each project of the labels.
    sources: PathBuf,
    /// The folder for `lacks.weights` and the others.
    out: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { labels, sources, out } = Arguments::parse();
    let text = std::fs::read_to_string(&labels).with_context(|| labels.display().to_string())?;
    let graded = labels::find(&text, &sources)?;
    for family in Family::ALL {
        let name = format!("{family:?}").to_lowercase();
        let all: Vec<&Graded> = graded.iter().filter(|sign| sign.family == family).collect();
        std::fs::write(out.join(format!("{name}.weights")), regression::fit(&all)?.to_string())?;
        let mut held_out = Vec::new();
        for fold in 0..FOLDS {
            let (unseen, seen): (Vec<&Graded>, _) = all.iter().partition(|sign| sign.project % FOLDS == fold);
            let scale = regression::fit(&seen)?;
            held_out.extend(unseen.iter().map(|sign| (scale.weigh(&sign.features), sign.grade >= 2)));
        }
        println!("{name}, held out: the weight, and how many were graded 2 or 3");
        for band in 0..5 {
            let within = held_out.iter().filter(|(weight, _)| ((5.0 * weight) as usize).min(4) == band);
            let (good, count) = (within.clone().filter(|(_, is_good)| *is_good).count(), within.count());
            println!("  from {:.1}: {good:>5} of {count:>5}", band as f32 / 5.0);
        }
    }
    Ok(())
}
