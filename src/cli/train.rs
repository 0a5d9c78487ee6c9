//! `twinlens train` and `twinlens eval`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::output::{check_outputs, write_atomically, write_plain};
use crate::clones::Model;
use crate::forest::Parameters;
use crate::labels::{self, Figures, Pair, Preset};
use crate::similarity::all_feature_names;
use crate::workspace::{Project, Settings};

#[derive(clap::Args)]
struct Data {
    /// Files of labelled pairs, one JSON object a line.
    #[arg(required = true, value_name = "PAIRS")]
    pairs: Vec<PathBuf>,
    /// The folder that the pairs' paths start from.
    #[arg(long, value_name = "DIR", default_value = ".")]
    sources: PathBuf,
}

#[derive(clap::Args)]
struct Training {
    /// The features, and the defaults of the next three options.
    #[arg(long, value_enum, default_value_t = Preset::Full)]
    preset: Preset,
    /// The number of trees.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    trees: Option<u16>,
    /// The greatest depth of a tree.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    depth: Option<u16>,
    /// The fewest pairs in a leaf.
    #[arg(long, value_name = "N")]
    min_leaf: Option<usize>,
    /// The seed of the random choices.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    data: Data,
    /// Where to write the model.
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    training: Training,
}

#[derive(clap::Args)]
#[command(mut_group("Training", |training| training.requires("cross_validate")))]
pub struct Eval {
    #[command(flatten)]
    data: Data,
    /// The model to evaluate, in place of the built-in one.
    #[arg(long, value_name = "FILE")]
    model: Option<String>,
    /// Score each project with a forest trained on the other projects.
    #[arg(long, conflicts_with = "model")]
    cross_validate: bool,
    /// The probability at which two methods count as clones.
    #[arg(long, value_name = "P", default_value_t = Settings::default().threshold)]
    threshold: f64,
    /// Also write each pair's label, probability and features, as JSON lines.
    #[arg(long, value_name = "FILE")]
    details: Option<PathBuf>,
    #[command(flatten, next_help_heading = "With --cross-validate")]
    training: Training,
}

type Example = (Pair, Vec<f32>);

impl Data {
    fn read(&self) -> Result<Vec<Example>> {
        let sources = Project::new(self.sources.clone(), Settings::default())?;
        let files = self.pairs.iter().map(|file| labels::read(file, &sources)).collect::<Result<Vec<_>>>()?;
        let pairs: Vec<Pair> = files.into_iter().flatten().collect();
        ensure!(!pairs.is_empty(), "there are no pairs in the files given");
        let features: Vec<_> = pairs.par_iter().map(Pair::features).collect();
        Ok(pairs.into_iter().zip(features).collect())
    }
}

impl Training {
    fn parameters(&self) -> Parameters {
        let preset = self.preset.parameters();
        Parameters {
            trees: self.trees.map_or(preset.trees, usize::from),
            max_depth: self.depth.unwrap_or(preset.max_depth),
            min_leaf: self.min_leaf.unwrap_or(preset.min_leaf),
            seed: self.seed,
        }
    }

    fn run<'a>(&self, examples: impl Iterator<Item = &'a Example>) -> Result<Vec<u8>> {
        let examples = examples.map(|(pair, features)| (&features[..], pair.is_clone()));
        Ok(self.preset.train(examples, self.parameters())?.bytes)
    }
}

impl Train {
    pub fn run(self) -> Result<()> {
        check_outputs([&self.output], &self.data.pairs)?;
        let examples = self.data.read()?;
        let model = self.training.run(examples.iter())?;
        write_atomically(&self.output, |out| Ok(out.write_all(&model)?))?;
        eprintln!(
            "Trained {} trees on {} pairs: {}",
            self.training.parameters().trees,
            examples.len(),
            self.output.display()
        );
        Ok(())
    }
}

impl Eval {
    pub fn run(self) -> Result<()> {
        check_outputs(&self.details, self.data.pairs.iter().chain(&self.model.as_ref().map(PathBuf::from)))?;
        let examples = self.data.read()?;
        let settings = Settings {
            model: self.model.clone().unwrap_or_default(),
            threshold: self.threshold,
            ..Settings::default()
        };
        let model = Project::new(PathBuf::new(), settings)?.model()?;
        let mut probabilities = vec![0.0; examples.len()];
        let projects: BTreeSet<&str> = examples.iter().map(|(pair, _)| pair.project.as_str()).collect();
        for project in projects {
            let model = match self.cross_validate {
                true => {
                    let others = examples.iter().filter(|(pair, _)| pair.project != project);
                    Model::from_bytes(
                        &self
                            .training
                            .run(others)
                            .context("--cross-validate needs pairs from several projects")?,
                    )?
                }
                false => model.clone(),
            };
            for ((_, features), probability) in
                examples.iter().zip(&mut probabilities).filter(|((pair, _), _)| pair.project == project)
            {
                *probability = model.forest().predict(features).0;
            }
        }
        if let Some(file) = &self.details {
            write_atomically(file, |out| write_details(out, &examples, &probabilities))?;
        }
        let figures = |only_sure: bool| {
            let scored = examples.iter().zip(&probabilities).filter(|((pair, _), _)| pair.sure || !only_sure);
            Figures::of(
                scored
                    .map(|((pair, _), &probability)| (probability >= self.threshold as f32, pair.is_clone())),
            )
        };
        let answer = serde_json::json!({"version": 1, "all": figures(false), "sure": figures(true)});
        write_plain(|out| Ok(writeln!(out, "{answer}")?))
    }
}

fn write_details(out: &mut dyn Write, examples: &[Example], probabilities: &[f32]) -> Result<()> {
    let names = all_feature_names();
    for ((pair, features), probability) in examples.iter().zip(probabilities) {
        let features: serde_json::Map<_, _> =
            names.iter().zip(features).map(|(&name, &value)| (name.to_owned(), value.into())).collect();
        let line = serde_json::json!({"project": pair.project, "clone": pair.is_clone(), "probability": probability, "features": features});
        writeln!(out, "{line}")?;
    }
    Ok(())
}
