//! Measures the hint "Looks like the start of…" by typing real methods again, a statement at a time,
//! or trains its network on such replays.
//!
//!     cargo run --release --example replay_typing -- PAIRS... SOURCES [--fit MODEL [--unlabelled PROJECT...]]

mod descent;
mod fit;
mod lessons;
mod measure;
mod replays;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use rayon::prelude::*;

use lessons::Course;
use replays::{Pair, Workspace};

/// The server's, since the cost of a question is measured.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Arguments {
    /// Files of labelled pairs, as for `twinlens eval`.
    #[arg(required = true)]
    pairs: Vec<PathBuf>,
    /// The folder that holds each project of the pairs.
    sources: PathBuf,
    /// Train a network on the projects of these pairs, and write it here.
    #[arg(long, value_name = "MODEL")]
    fit: Option<PathBuf>,
    /// More projects to train on, in which only the detector's own twins count as clones.
    #[arg(long, value_name = "PROJECT", num_args = 1.., requires = "fit")]
    unlabelled: Vec<String>,
}

fn main() -> Result<()> {
    let Arguments { pairs: files, sources, fit, unlabelled } = Arguments::parse();
    let mut projects: BTreeMap<String, Vec<Pair>> =
        unlabelled.into_iter().map(|name| (name, vec![])).collect();
    for (file, path) in files.iter().enumerate() {
        for line in std::fs::read_to_string(path).with_context(|| path.display().to_string())?.lines() {
            let pair = Pair { file, ..serde_json::from_str(line)? };
            projects.entry(pair.project.clone()).or_default().push(pair);
        }
    }
    let load = |name: &str, pairs| Workspace::load(&sources.join(name), pairs);
    let Some(model) = fit else {
        return measure::measure(projects.into_iter().map(|(name, pairs)| Ok((load(&name, pairs)?, name))));
    };
    let replay = |(name, pairs): (String, _)| Course::of(load(&name, pairs)?, name);
    let courses = Vec::from_iter(projects).into_par_iter().with_max_len(1).map(replay);
    let network = fit::fit(&courses.collect::<Result<Vec<Course>>>()?, &files)?;
    Ok(std::fs::write(model, network.to_bytes()?)?)
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
