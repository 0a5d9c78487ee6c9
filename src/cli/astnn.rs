//! `twinlens train-astnn` and `twinlens eval-astnn`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::output::{check_outputs, write_atomically, write_plain};
use crate::astnn::training::{Examples, Groups, Recipe, Trainer};
use crate::astnn::{Astnn, Retrieval};
use crate::labels::Figures;
use crate::workspace::read_model;

#[derive(clap::Args)]
pub struct Train {
    /// Files of JSON lines with `code` and `group`. Texts of one group do the same job.
    #[arg(required = true, value_name = "GROUPS")]
    groups: Vec<PathBuf>,
    /// Each file's share of a batch, such as `3,1`. The default is equal shares.
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..))]
    shares: Vec<u16>,
    /// Other groups, which progress is measured on and the threshold is chosen on.
    #[arg(long, value_name = "GROUPS")]
    validation: Option<PathBuf>,
    /// Where to write the model.
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Where to save the state of training. If the file exists, training resumes from it.
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The steps between two reports. Each also saves the model and the checkpoint.
    #[arg(long, value_name = "N", default_value_t = 250, value_parser = clap::value_parser!(u32).range(1..))]
    report_every: u32,
    #[command(flatten, next_help_heading = "Training")]
    recipe: Recipe,
}

#[derive(clap::Args)]
pub struct Eval {
    /// A file of JSON lines with `code` and `group`.
    #[arg(value_name = "GROUPS")]
    groups: PathBuf,
    /// The network to evaluate, in place of the built-in one.
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
}

fn read<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || decode(&std::fs::read(path)?);
    read().with_context(|| path.display().to_string())
}

fn read_groups(path: &Path) -> Result<Groups> {
    let groups = read(path, |bytes| Groups::parse(&encoding_rs::UTF_8.decode(bytes).0))?;
    if groups.refused > 0 {
        eprintln!(
            "{}: left out {} texts that are too large or have no statement",
            path.display(),
            groups.refused
        );
    }
    Ok(groups)
}

impl Train {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.shares.is_empty() || self.shares.len() == self.groups.len(),
            "--shares needs one number for each file"
        );
        check_outputs(
            self.checkpoint.iter().chain([&self.output]),
            self.groups.iter().chain(&self.validation),
        )?;
        let shares = self.shares.iter().map(|&share| usize::from(share)).chain(std::iter::repeat(1));
        let sets = self.groups.iter().zip(shares).map(|(path, share)| Ok((read_groups(path)?, share)));
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let validation = self.validation.as_deref().map(read_groups).transpose()?;
        let (recipe, examples) = (self.recipe.clone(), Examples::Groups(&sets));
        let mut trainer = match self.checkpoint.as_deref().filter(|path| path.exists()) {
            Some(path) => {
                let trainer = read(path, |bytes| Trainer::resume(recipe, examples, bytes))?;
                eprintln!("Resuming after step {}", trainer.steps_done());
                trainer
            }
            None => Trainer::start(recipe, examples)?,
        };
        let bar = ProgressBar::new(self.recipe.steps as u64)
            .with_style(ProgressStyle::with_template("Training  {wide_bar} {pos}/{len} steps, {eta} left")?)
            .with_position(trainer.steps_done() as u64)
            .with_finish(ProgressFinish::AndClear);
        let started = Instant::now();
        loop {
            let mut losses = Vec::new();
            while !trainer.is_done() && losses.len() < self.report_every as usize {
                losses.push(trainer.step()?);
                bar.inc(1);
            }
            let mut line =
                format!("Step {}/{}, {:.0?}", trainer.steps_done(), self.recipe.steps, started.elapsed());
            if !losses.is_empty() {
                line += &format!(": loss {:.4}", losses.iter().sum::<f32>() / losses.len() as f32);
            }
            if let Some(retrieval) = self.save(&trainer, validation.as_ref())? {
                line += &format!(", validation MAP@R {:.3}", retrieval.map_at_r);
            }
            bar.suspend(|| eprintln!("{line}"));
            if trainer.is_done() {
                return Ok(());
            }
        }
    }

    fn save(&self, trainer: &Trainer, validation: Option<&Groups>) -> Result<Option<Retrieval>> {
        if let Some(path) = &self.checkpoint {
            write_atomically(path, |out| Ok(out.write_all(&trainer.checkpoint()?)?))?;
        }
        let (mut model, mut retrieval) = (trainer.model()?, None);
        if let Some(groups) = validation {
            let embeddings = groups.embedded_by(&model)?;
            model.calibrate(&embeddings, &groups.balanced_pairs())?;
            retrieval = Some(Retrieval::measure(&embeddings, &groups.groups)?);
        }
        write_atomically(&self.output, |out| Ok(out.write_all(&model.to_bytes()?)?))?;
        Ok(retrieval)
    }
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let own = self.model.as_deref().map(|path| read_model(path, Astnn::from_bytes)).transpose()?;
        let model = own.as_ref().map_or_else(|| Astnn::shipped(), Ok)?;
        let groups = read_groups(&self.groups)?;
        let (embeddings, calibration) = (groups.embedded_by(model)?, model.calibration());
        let verdicts = groups
            .balanced_pairs()
            .into_iter()
            .map(|pair| (calibration.is_clone(pair.distance(&embeddings)), pair.is_clone));
        let answer = json!({"version": 1, "retrieval": Retrieval::measure(&embeddings, &groups.groups)?,
                            "balanced_pairs": Figures::of(verdicts)});
        write_plain(|out| Ok(writeln!(out, "{answer}")?))
    }
}
