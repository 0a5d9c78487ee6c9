//! Writes a copy of a project in which every method is renamed and edited, to build a large corpus
//! whose methods do not collapse: `cargo run --release --example grow -- FROM TO SEED`.

#[path = "injected/mutate.rs"]
mod mutate;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use mutate::Draft;
use rayon::prelude::*;
use twinlens::workspace::{Project, Settings};

fn main() -> Result<()> {
    let [from, to, seed] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: grow FROM TO SEED")
    };
    let (from, seed) = (dunce::canonicalize(from)?, seed.parse::<u64>()?);
    let project = Project::new(from.clone(), Settings::default())?;
    let copy = |(number, path): (usize, &PathBuf)| -> Result<()> {
        let target = Path::new(to).join(path.strip_prefix(&from)?);
        std::fs::create_dir_all(target.parent().context("no folder")?)?;
        Ok(std::fs::write(
            target,
            mutated(&project.read(path)?, &mut Rng::with_seed(seed << 32 | number as u64))?,
        )?)
    };
    project.discover(&from, None).files.par_iter().enumerate().try_for_each(copy)
}

fn mutated(text: &str, random: &mut Rng) -> Result<String> {
    let methods =
        twinlens::java::parse(text, 40)?.methods.into_iter().filter(|method| method.parent.is_none());
    let spans: Vec<_> =
        methods.map(|method| method.bytes.start as usize..method.bytes.end as usize).collect();
    let drafts: Vec<Draft> = spans.iter().map(|span| Draft::of(&text[span.clone()])).collect();
    let (mut copy, mut done) = (String::new(), 0);
    for (span, draft) in spans.iter().zip(&drafts) {
        let (mut draft, donor) = (draft.clone(), &drafts[random.usize(..drafts.len())]);
        if draft.statement_count() < 500 {
            draft.edit(0.25, donor, random);
        }
        draft.rename(donor, random);
        copy += &text[done.min(span.start)..span.start];
        copy += &draft.text(random);
        done = span.end;
    }
    Ok(copy + &text[done..])
}
