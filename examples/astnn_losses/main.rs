//! The paper's comparison of contrastive loss with cross-entropy, on BigCloneBench:
//! `cargo run --release --example astnn_losses -- functions.jsonl pairs.csv CURVES.svg`
//!
//! It prints Markdown tables and draws the curves. The networks are not kept, since BigCloneBench
//! forbids commercial use of what is derived from it.

mod chart;
mod splits;

use anyhow::{Context, Result};
use twinlens::astnn::Widths;
use twinlens::astnn::training::{Examples, Judged, Loss, Pair, Pairs, Recipe, Trainer};
use twinlens::labels::Figures;

use chart::{Line, Panel};
use splits::{Benchmark, KINDS, Split};

const EPOCHS: usize = 5;
const BATCH: usize = 256;
/// The curves are measured on this many pairs of each part.
const CURVE_PAIRS: usize = 1500;
const LOSSES: [(Loss, &str); 2] = [(Loss::CrossEntropy, "cross-entropy"), (Loss::Contrastive, "contrastive")];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [functions, pairs, curves] =
        arguments.first_chunk().context("usage: functions.jsonl pairs.csv CURVES.svg")?;
    let benchmark = Benchmark::read(functions, pairs)?;
    let constant = |pairs: &[Pair]| Figures::of(pairs.iter().map(|pair| (true, pair.is_clone)));
    println!("Always \"clone\", on the raw set: {:?}", constant(&benchmark.pairs));
    let mut panels = Vec::new();
    for (name, split) in
        [("pairs split at random", benchmark.by_pair()), ("no method on both sides", benchmark.by_method())]
    {
        let sizes = [&split.training, &split.validation, &split.test].map(Vec::len);
        println!(
            "\n{name}: {sizes:?} pairs\n\n| | precision | recall | F1 | recall of {} |",
            KINDS.join(", ")
        );
        println!("|---|---|---|---|---|");
        print_row("always \"clone\"", &benchmark, &split.test, &vec![true; split.test.len()]);
        let mut pair =
            ["Loss", "Accuracy"].map(|what| Panel { title: format!("{what}, {name}"), lines: Vec::new() });
        for (series, (loss, name)) in LOSSES.into_iter().enumerate() {
            let (verdicts, curves) = train(&benchmark, &split, loss)?;
            print_row(name, &benchmark, &split.test, &verdicts);
            for (curve, is_dashed) in curves.iter().zip([true, false]) {
                for (at, panel) in pair.iter_mut().enumerate() {
                    panel.lines.push(Line {
                        series,
                        is_dashed,
                        values: curve.iter().map(|point| point[at]).collect(),
                    });
                }
            }
        }
        panels.extend(pair);
    }
    Ok(std::fs::write(curves, chart::svg(&panels, LOSSES.map(|(_, name)| name))?)?)
}

/// Loss and accuracy after each epoch.
type Curve = Vec<[f32; 2]>;

/// The verdicts on the test pairs, and the curves on training and on validation pairs.
fn train(benchmark: &Benchmark, split: &Split, loss: Loss) -> Result<(Vec<bool>, [Curve; 2])> {
    let with_texts = |pairs| Pairs { texts: &benchmark.texts, pairs };
    let steps = split.training.len().div_ceil(BATCH);
    let widths = Widths { statement: 64, state: 64, embedding: 64 };
    let recipe = Recipe {
        loss,
        steps: EPOCHS * steps,
        batch: BATCH,
        rate: 0.004,
        dropout: 0.1,
        widths,
        ..Recipe::default()
    };
    let mut trainer = Trainer::start(recipe, Examples::Pairs(with_texts(&split.training)))?;
    let mut curves = [Curve::new(), Curve::new()];
    for epoch in 1..=EPOCHS {
        (0..steps).try_for_each(|_| trainer.step().map(drop))?;
        for (curve, pairs) in curves.iter_mut().zip([&split.training, &split.validation]) {
            let pairs = &pairs[..pairs.len().min(CURVE_PAIRS)];
            let Judged { loss, leanings } = trainer.judge(with_texts(pairs))?;
            let right =
                leanings.iter().zip(pairs).filter(|(leaning, pair)| (**leaning > 0.0) == pair.is_clone);
            curve.push([loss, right.count() as f32 / pairs.len() as f32]);
        }
        eprintln!("{loss:?}, epoch {epoch}: {:.3?}", curves.each_ref().map(|curve| curve[epoch - 1]));
    }
    let cut = best_cut(&trainer.judge(with_texts(&split.validation))?.leanings, &split.validation);
    let test = trainer.judge(with_texts(&split.test))?;
    Ok((test.leanings.iter().map(|&leaning| leaning >= cut).collect(), curves))
}

/// The least leaning that counts as a clone, chosen for its F1.
fn best_cut(leanings: &[f32], pairs: &[Pair]) -> f32 {
    let f1 = |cut: f32| {
        Figures::of(leanings.iter().zip(pairs).map(|(&leaning, pair)| (leaning >= cut, pair.is_clone))).f1
    };
    leanings.iter().map(|&cut| (f1(cut), cut)).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, cut)| cut)
}

fn print_row(name: &str, benchmark: &Benchmark, pairs: &[Pair], verdicts: &[bool]) {
    let figures = |kind: Option<&str>| {
        let chosen = verdicts
            .iter()
            .zip(pairs)
            .filter(|(_, pair)| kind.is_none_or(|kind| benchmark.kinds[*pair] == kind));
        Figures::of(chosen.map(|(&verdict, pair)| (verdict, pair.is_clone)))
    };
    let Figures { precision, recall, f1, .. } = figures(None);
    let recalls = KINDS.map(|kind| format!("{:.3}", figures(Some(kind)).recall));
    println!("| {name} | {precision:.3} | {recall:.3} | {f1:.3} | {} |", recalls.join(", "));
}
