//! Reproduces the Toma paper (Feng et al., ICSE 2024) on BigCloneBench, as Markdown tables.
//! `docs/toma.md` has the command and its results.

mod classifiers;
mod data;
mod folds;

use std::io::Seek;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use cpu_time::ProcessTime;
use rayon::prelude::*;
use twinlens::forest::Forest;
use twinlens::labels::Preset;
use twinlens::similarity::{FEATURE_NAMES, TomaMeasures, token_types};

use classifiers::{CLASSIFIERS, Task};
use data::{Benchmark, Pair, TYPES, in_papers_mix};
use folds::{FOLDS, Split, Summary, Trial, Verdicts, folds, trial};

#[derive(Parser)]
struct Arguments {
    /// A folder with functions.jsonl.xz and pairs.csv.xz.
    benchmark: PathBuf,
    /// A Python that has scikit-learn. The run fails if its forest's F1 is over 0.01 from ours.
    #[arg(long, value_name = "PYTHON")]
    sklearn: Option<PathBuf>,
    /// How many of the ten folds to run.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=10))]
    folds: u8,
    /// The same, at most, for all but the paper's own forest.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=10))]
    side_folds: u8,
    /// Only write the sample of pairs, for `twinlens train` and `eval`.
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let benchmark = Benchmark::read(&arguments.benchmark)?;
    let pairs = in_papers_mix(benchmark.pairs.iter());
    println!(
        "{} pairs in the paper's mix; {} left out for want of a method.",
        pairs.len(),
        benchmark.dropped
    );
    if let Some(file) = &arguments.export {
        return data::export(&pairs, FOLDS, file);
    }
    let splits = folds(&pairs, arguments.folds.into());
    let side = &splits[..splits.len().min(arguments.side_folds.into())];

    heading(
        &format!("The paper's forest, {} folds", splits.len()),
        &format!("forest | {}", Summary::COLUMNS),
    );
    let toma = trial(&splits, Preset::Toma, Preset::Toma.parameters())?;
    let ours = Summary::of(&splits, &toma.verdicts);
    println!("| twinlens | {ours} |");
    let reference = arguments.sklearn.map(|python| scikit_learn(&python, &splits)).transpose()?;
    reference.iter().for_each(|theirs| println!("| scikit-learn | {theirs} |"));
    println!("| always \"clone\" | {} |", Summary::of_rule(&splits, |_| true));

    single_measures(&splits);
    importances(&toma);
    million_pairs(&benchmark, toma.last_forest.as_ref().context("no fold was run")?);
    by_type(&pairs, &splits, &toma)?;
    nine_classifiers(side, &toma)?;
    other_features(side, &toma)?;
    unseen_methods(&benchmark)?;
    eprintln!("Done after {:.0?} of CPU time.", ProcessTime::now().as_duration());
    let gap = reference.map_or(0.0, |theirs| (theirs.means[2] - ours.means[2]).abs());
    ensure!(gap <= 0.01, "F1 is {gap:.3} from scikit-learn's");
    Ok(())
}

fn heading(title: &str, columns: &str) {
    eprintln!("[{:.0?} of CPU time]", ProcessTime::now().as_duration());
    println!("\n## {title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}

fn scikit_learn(python: &Path, splits: &[Split]) -> Result<Summary> {
    let verdicts = |split: &Split| -> Result<Verdicts> {
        let Task { training, labels, test } = Task::new(split);
        let mut input = tempfile::tempfile()?;
        serde_json::to_writer(std::io::BufWriter::new(&input), &(training, labels, test))?;
        input.rewind()?;
        let mut command = Command::new(python);
        command.args(["-c", include_str!("reference.py")]).stdin(input).stderr(Stdio::inherit());
        let output = command.output().with_context(|| python.display().to_string())?;
        ensure!(output.status.success(), "scikit-learn failed");
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    Ok(Summary::of(splits, &splits.iter().map(verdicts).collect::<Result<Vec<_>>>()?))
}

/// The paper's table 2.
fn single_measures(splits: &[Split]) {
    heading(
        "Each measure alone: precision, recall, F1",
        "measure | 0.7 (distance 150) | 0.8 (100) | 0.9 (50)",
    );
    for column in Preset::Toma.columns() {
        let cells = [(0.7, 150.0), (0.8, 100.0), (0.9, 50.0)].map(|(similarity, distance)| {
            let rule = |pair: &Pair| match FEATURE_NAMES[column] {
                "levenshtein_distance" => pair.features()[column] <= distance,
                _ => pair.features()[column] >= similarity,
            };
            Summary::of_rule(splits, rule).means.map(|mean| format!("{mean:.3}")).join(", ")
        });
        println!("| `{}` | {} |", FEATURE_NAMES[column], cells.join(" | "));
    }
}

/// The paper's table 7.
fn importances(toma: &Trial) {
    heading("Importances", "measure | share of the impurity removed");
    let mut ranked: Vec<_> = FEATURE_NAMES.iter().zip(&toma.importances).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(a.1));
    ranked.iter().for_each(|(name, share)| println!("| `{name}` | {share:.3} |"));
}

/// The paper's table 8: from token types to verdicts, with no cache.
fn million_pairs(benchmark: &Benchmark, forest: &Forest) {
    heading("A million random pairs", "step | CPU seconds");
    let types: Vec<_> = benchmark.functions.iter().map(|function| token_types(&function.code)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let pairs: Vec<_> =
        (0..1_000_000).map(|_| [(); 2].map(|()| &types[random.usize(..types.len())])).collect();
    let start = ProcessTime::now();
    let rows: Vec<_> = pairs.par_iter().map(|[a, b]| TomaMeasures::between(a, b).values()).collect();
    println!("| the six measures | {:.1} |", start.elapsed().as_secs_f64());
    let start = ProcessTime::now();
    let clones = rows.par_iter().filter(|row| forest.predict(&row[..]).0 > 0.5).count();
    println!("| the forest, which calls {clones} of them clones | {:.1} |", start.elapsed().as_secs_f64());
}

/// The paper's table 5, which fits a forest for each type against as many other pairs.
fn by_type(pairs: &[&Pair], splits: &[Split], toma: &Trial) -> Result<()> {
    heading(
        "By type",
        &format!("type | clones | recall of the one forest | own forest's {}", Summary::COLUMNS),
    );
    for (at, (name, _)) in TYPES.iter().enumerate() {
        let verdicts = splits.iter().flat_map(|split| &split.test).zip(toma.verdicts.iter().flatten());
        let found: Vec<bool> =
            verdicts.filter(|(pair, _)| pair.clone_type == Some(at)).map(|(_, &said)| said).collect();
        let recall = found.iter().filter(|&&said| said).count() as f64 / found.len() as f64;
        let mut sample: Vec<&Pair> =
            pairs.iter().copied().filter(|pair| pair.clone_type == Some(at)).collect();
        let clones = sample.len();
        sample.extend(pairs.iter().filter(|pair| !pair.is_clone()).take(clones));
        let splits = folds(&sample, splits.len());
        let own = trial(&splits, Preset::Toma, Preset::Toma.parameters())?;
        println!("| {name} | {clones} | {recall:.3} | {} |", Summary::of(&splits, &own.verdicts));
    }
    Ok(())
}

/// The paper's figure 4 and table 3.
fn nine_classifiers(splits: &[Split], toma: &Trial) -> Result<()> {
    heading(
        &format!("Nine classifiers, {} folds", splits.len()),
        &format!("classifier | {}", Summary::COLUMNS),
    );
    let tasks: Vec<Task> = splits.iter().map(Task::new).collect();
    let mut all = vec![toma.verdicts.clone()];
    println!("| random forest, depth 32 | {} |", Summary::of(splits, &toma.verdicts));
    for (name, classify) in CLASSIFIERS {
        let verdicts = tasks.par_iter().map(classify).collect::<Result<Vec<_>>>()?;
        println!("| {name} | {} |", Summary::of(splits, &verdicts));
        all.push(verdicts);
    }
    let majority =
        |fold: usize, pair: usize| 2 * all.iter().filter(|said| said[fold][pair]).count() > all.len();
    let vote = |fold: usize| (0..splits[fold].test.len()).map(|pair| majority(fold, pair)).collect();
    println!(
        "| five or more of the nine | {} |",
        Summary::of(splits, &(0..splits.len()).map(vote).collect::<Vec<_>>())
    );
    Ok(())
}

const FEATURE_SETS: [(&str, Preset); 3] = [
    ("six, on token types", Preset::Toma),
    ("six, on tokens", Preset::TomaTokens),
    ("twinlens's full set", Preset::Full),
];

/// The paper's forest, on other features.
fn other_features(splits: &[Split], toma: &Trial) -> Result<()> {
    heading(&format!("Features, {} folds", splits.len()), &format!("features | {}", Summary::COLUMNS));
    for (name, preset) in FEATURE_SETS {
        let verdicts = match preset {
            Preset::Toma => toma.verdicts.clone(),
            _ => trial(splits, preset, Preset::Toma.parameters())?.verdicts,
        };
        println!("| {name} | {} |", Summary::of(splits, &verdicts));
    }
    Ok(())
}

/// Each third of the methods is tested in turn, by a forest that saw none of them.
fn unseen_methods(benchmark: &Benchmark) -> Result<()> {
    const GROUPS: usize = 3;
    let split = |group: usize| Split {
        training: in_papers_mix(benchmark.pairs.iter().filter(|pair| !pair.groups(GROUPS).contains(&group))),
        test: in_papers_mix(benchmark.pairs.iter().filter(|pair| pair.groups(GROUPS) == [group; 2])),
    };
    let splits: Vec<Split> = (0..GROUPS).map(split).collect();
    let sizes: Vec<_> =
        splits.iter().map(|split| format!("{}/{}", split.training.len(), split.test.len())).collect();
    let title = format!("No method on both sides (training/test pairs: {})", sizes.join(", "));
    heading(&title, &format!("features | {}", Summary::COLUMNS));
    for (name, preset) in FEATURE_SETS {
        println!(
            "| {name} | {} |",
            Summary::of(&splits, &trial(&splits, preset, Preset::Toma.parameters())?.verdicts)
        );
    }
    Ok(())
}
