//! Writes the files of groups that the built-in ASTNN is trained and measured on:
//! `cargo run --release --example astnn_data -- CODENET.jsonl OUT PROJECT...`
//!
//! `CODENET.jsonl` has the `group` and `code` of each program, and each `PROJECT` is a folder of Java.

mod rewrite;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use twinlens::java::CodeKind;
use twinlens::workspace::{Project, Settings};

const METHODS_PER_PROJECT: usize = 1000;
const BODY_TOKENS: std::ops::RangeInclusive<usize> = 25..=400;
const REWRITES_PER_METHOD: usize = 2;

#[derive(Serialize, Deserialize)]
struct Record {
    group: String,
    code: String,
}

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let ([codenet, out], projects) =
        arguments.split_first_chunk().context("usage: CODENET.jsonl OUT PROJECT...")?;
    for (name, records) in split_problems(codenet)? {
        write(&out.join(name), &records)?;
    }
    write(&out.join("rewrites.jsonl"), &rewritten_methods(projects)?)
}

/// Every fifth problem is held out, and every tenth of the others is for validation.
fn split_problems(codenet: &Path) -> Result<BTreeMap<&'static str, Vec<Record>>> {
    let mut problems = BTreeMap::<String, Vec<Record>>::new();
    for line in std::fs::read_to_string(codenet)?.lines() {
        let record: Record = serde_json::from_str(line)?;
        problems.entry(record.group.clone()).or_default().push(record);
    }
    let mut files = BTreeMap::<_, Vec<Record>>::new();
    for (at, programs) in problems.into_values().enumerate() {
        let name = match (at % 5, (at - at / 5) % 10) {
            (4, _) => "held-out.jsonl",
            (_, 5) => "validation.jsonl",
            _ => "training.jsonl",
        };
        files.entry(name).or_default().extend(programs);
    }
    Ok(files)
}

/// Each method is a group with its rewrites.
fn rewritten_methods(projects: &[PathBuf]) -> Result<Vec<Record>> {
    let mut random = Rng::with_seed(1);
    let mut methods = Vec::new();
    for project in projects {
        let mut found = methods_of(project)?;
        random.shuffle(&mut found);
        methods.extend(found.into_iter().take(METHODS_PER_PROJECT));
    }
    let mut rewriter = rewrite::Rewriter::new(&methods, random)?;
    let mut records = Vec::new();
    for (group, method) in methods.iter().enumerate() {
        let mut texts = BTreeSet::from([method.clone()]);
        texts.extend((0..REWRITES_PER_METHOD).filter_map(|_| rewriter.rewrite(method)));
        records.extend(texts.into_iter().map(|code| Record { group: group.to_string(), code }));
    }
    Ok(records)
}

/// One method of each shape, since two copies in different groups would be taught as unrelated.
fn methods_of(folder: &Path) -> Result<Vec<String>> {
    let project = Project::new(folder.to_owned(), Settings::default())?;
    let mut paths = project.discover(folder, None).files;
    paths.sort();
    let mut by_shape = BTreeMap::new();
    for path in paths {
        let Ok(text) = project.read(&path) else { continue };
        let Some(source) = project.source(&path, &text).ok().filter(|source| !source.test) else { continue };
        for method in source.java.methods {
            if method.code.kind == CodeKind::Method && BODY_TOKENS.contains(&method.code.body().len()) {
                let shape: Vec<u32> = method.code.body().iter().map(|token| token.calls_view()).collect();
                by_shape
                    .insert(shape, text[method.bytes.start as usize..method.bytes.end as usize].to_owned());
            }
        }
    }
    Ok(by_shape.into_values().collect())
}

fn write(path: &Path, records: &[Record]) -> Result<()> {
    let mut out = BufWriter::new(File::create(path).with_context(|| path.display().to_string())?);
    for record in records {
        writeln!(out, "{}", serde_json::to_string(record)?)?;
    }
    eprintln!("{}: {} texts", path.display(), records.len());
    Ok(out.flush()?)
}
