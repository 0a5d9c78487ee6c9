//! Measures the hint "Looks like the start of…" by typing real methods again, a statement at a time,
//! or trains its network on such replays.
//!
//!     cargo run --release --example replay_typing -- PAIRS... SOURCES [--fit MODEL]

mod descent;
mod fit;
mod measure;
mod replays;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;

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
}

fn main() -> Result<()> {
    let Arguments { pairs: files, sources, fit } = Arguments::parse();
    let mut projects: BTreeMap<String, Vec<Pair>> = BTreeMap::new();
    for (file, path) in files.iter().enumerate() {
        for line in std::fs::read_to_string(path).with_context(|| path.display().to_string())?.lines() {
            let pair = Pair { file, ..serde_json::from_str(line)? };
            projects.entry(pair.project.clone()).or_default().push(pair);
        }
    }
    let workspaces = projects.into_iter().map(|(name, pairs)| Workspace::load(&sources.join(name), pairs));
    match fit {
        Some(model) => Ok(std::fs::write(model, fit::fit(workspaces, &files)?.to_bytes()?)?),
        None => measure::measure(workspaces),
    }
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
