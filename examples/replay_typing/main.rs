//! Measures the hint "Looks like the start of…" by typing real methods again, a statement at a time.
//!
//!     cargo run --release --example replay_typing -- PAIRS SOURCES [--fit]

mod fit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use serde::Deserialize;
use twinlens::clones::{Detector, Draft};
use twinlens::index::{Change, Index, MethodId, Role};
use twinlens::java::Kind;
use twinlens::workspace::{Project, Settings};

use fit::Replay;

/// A clone counts as caught if it is named when this much of the body has been typed.
const EARLY_PERCENT: usize = 60;
/// Methods with no twin and no copied block that are drawn from each project.
const LONERS: usize = 1000;

#[derive(Parser)]
struct Arguments {
    /// Labelled pairs, as for `twinlens eval`.
    pairs: PathBuf,
    /// The folder that holds each project of the pairs.
    sources: PathBuf,
    /// Also fit new weights to these pairs, and print them.
    #[arg(long)]
    fit: bool,
}

#[derive(Deserialize)]
struct Pair {
    project: String,
    label: String,
    a: Place,
    b: Place,
}

#[derive(Deserialize)]
struct Place {
    path: PathBuf,
    start: u32,
}

#[derive(Default)]
struct Tally {
    clones: usize,
    named_partner: usize,
    named_clone: usize,
    loners: usize,
    hinted_loners: usize,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut projects: BTreeMap<String, Vec<Pair>> = BTreeMap::new();
    for line in std::fs::read_to_string(&arguments.pairs)?.lines() {
        let pair: Pair = serde_json::from_str(line)?;
        if pair.label == "clone" {
            projects.entry(pair.project.clone()).or_default().push(pair);
        }
    }
    let mut replays = Vec::new();
    let mut tally = Tally::default();
    for (name, pairs) in projects {
        let root = dunce::canonicalize(arguments.sources.join(&name)).context(name)?;
        let detector = load(&root)?;
        let index = detector.index();
        let mut record =
            |id, clones: &[MethodId]| replays.extend(arguments.fit.then(|| replay(&detector, id, clones)));
        for Pair { a, b, .. } in &pairs {
            let [a, b] = [a, b].map(|place| find(index, &root, place));
            for (own, partner) in [(a, b), (b, a)] {
                let (Some(own), Some(partner)) = (own, partner) else { continue };
                let is_hidden =
                    detector.twins(own).iter().any(|twin| twin.id == partner && twin.hidden.is_some());
                if is_hidden || !is_watched(index, own) || !is_watched(index, partner) {
                    continue;
                }
                tally.clones += 1;
                let clones = [detector.family(own), vec![partner]].concat();
                let early = drafts(index, own).filter(|draft| is_early(draft));
                let named: Vec<MethodId> = early.filter_map(|draft| detector.beginning(draft)).collect();
                tally.named_partner += usize::from(named.contains(&partner));
                tally.named_clone += usize::from(named.iter().any(|id| clones.contains(id)));
                record(own, &clones);
            }
        }
        let mut all: Vec<MethodId> =
            index.files().into_iter().flat_map(|file| index.methods_of(file)).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut all);
        // An inner method has no twins of its own where the one around it has.
        let is_loner = |&id: &MethodId| {
            let method = index.method(id);
            is_watched(index, id)
                && method.code.is_comparable()
                && method.parent.is_none()
                && detector.twins(id).is_empty()
                && detector.findings(id.file).blocks.iter().all(|block| block.place.method != id)
        };
        for id in all.into_iter().filter(is_loner).take(LONERS) {
            tally.loners += 1;
            tally.hinted_loners +=
                usize::from(drafts(index, id).any(|draft| detector.beginning(draft).is_some()));
            record(id, &[]);
        }
    }
    let Tally { clones, named_partner, named_clone, loners, hinted_loners } = tally;
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    println!("Of {clones} methods with a labelled clone, by {EARLY_PERCENT}% of the body the hint named");
    println!("  that clone or another twin of the finished method: {:.1}%", percent(named_clone, clones));
    println!("  that very clone: {:.1}%", percent(named_partner, clones));
    println!("Of {loners} methods with no clone, ever hinted: {:.1}%", percent(hinted_loners, loners));
    if arguments.fit {
        let (weights, least) = fit::fit(&replays);
        let is_caught =
            |replay: &&Replay| replay.is_clone && replay.best(&weights).is_some_and(|best| best.0 >= least);
        println!("WEIGHTS {weights:?}\nMIN_WEIGHT {least:.2}");
        println!(
            "With these, a right method reaches it for {:.1}%",
            percent(replays.iter().filter(is_caught).count(), clones)
        );
    }
    Ok(())
}

fn load(root: &Path) -> Result<Detector> {
    let project = Project::new(root.to_owned(), Settings::default())?;
    let mut detector = project.detector()?;
    detector.update(project.load(&project.discover(root, None).files, || {}).0.into_iter().map(Change::Put));
    Ok(detector)
}

/// By default, tests and generated code get no hint about each other.
fn is_watched(index: &Index, id: MethodId) -> bool {
    index.entry(id).role == Role::default()
}

fn find(index: &Index, root: &Path, place: &Place) -> Option<MethodId> {
    let file = index.file_id(&root.join(&place.path))?;
    index.methods_of(file).find(|&id| index.method(id).lines.start == place.start)
}

/// The method after each of its statements.
fn drafts(index: &Index, id: MethodId) -> impl Iterator<Item = Draft<'_>> {
    let method = index.method(id);
    let ends = (1..)
        .zip(method.code.body())
        .filter(|(_, token)| matches!(token.kind, Kind::Semicolon | Kind::OpenBrace));
    ends.map(move |(typed, _)| Draft { file: id.file, method, indexed: Some(id), typed })
}

fn is_early(draft: &Draft) -> bool {
    100 * draft.typed <= EARLY_PERCENT * draft.method.code.body().len()
}

/// `clones` is empty for a method that has none.
fn replay(detector: &Detector, id: MethodId, clones: &[MethodId]) -> Replay {
    let steps = drafts(detector.index(), id).filter(|draft| clones.is_empty() || is_early(draft));
    let found = steps.flat_map(|draft| detector.continuations(draft));
    let candidates = found.filter(|found| clones.is_empty() || clones.contains(&found.id));
    Replay { is_clone: !clones.is_empty(), candidates: candidates.map(|found| found.features).collect() }
}
