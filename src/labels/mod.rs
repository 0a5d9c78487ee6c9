//! Labelled pairs of methods, to train and evaluate on: [`read`].

mod figures;
mod preset;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;

pub use figures::Figures;
pub use preset::Preset;

use crate::java::{self, Code};
use crate::similarity::Subject;
use crate::workspace::Project;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Clone,
    /// Alike only because Java or a framework dictates the form.
    Idiom,
    Different,
}

/// One line of a pairs file.
#[derive(Deserialize)]
struct Record {
    #[serde(default)]
    project: String,
    label: Label,
    #[serde(default)]
    sure: bool,
    a: Source,
    b: Source,
}

#[derive(Deserialize)]
struct Source {
    code: Option<String>,
    path: Option<PathBuf>,
    /// The first line of the declaration.
    start: Option<u32>,
}

pub struct Pair {
    pub project: String,
    pub label: Label,
    pub sure: bool,
    pub codes: [Arc<Code>; 2],
}

impl Pair {
    pub fn is_clone(&self) -> bool {
        self.label == Label::Clone
    }

    /// One value for each of [`crate::similarity::all_feature_names`].
    pub fn features(&self) -> Vec<f32> {
        Subject::new(&self.codes[0]).compare(&self.codes[1]).all_features()
    }
}

/// Reads a file of JSON lines. A method given by its path is read from `sources/PROJECT/PATH`.
pub fn read(file: &Path, sources: &Project) -> Result<Vec<Pair>> {
    let bytes = std::fs::read(file).with_context(|| file.display().to_string())?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let pair = |line: &str| -> Result<Pair> {
        let Record { project, label, sure, a, b } = serde_json::from_str(line)?;
        let codes = [a.code(sources, &project)?, b.code(sources, &project)?];
        Ok(Pair { project, label, sure, codes })
    };
    let pairs: Vec<_> = lines
        .par_iter()
        .map(|&(number, line)| pair(line).with_context(|| format!("{}:{number}", file.display())))
        .collect();
    pairs.into_iter().collect()
}

impl Source {
    fn code(&self, sources: &Project, project: &str) -> Result<Arc<Code>> {
        if let (Some(code), None) = (&self.code, &self.path) {
            let first = java::parse(code, 0)?.methods.into_iter().next();
            return Ok(first.context("`code` holds no method")?.code);
        }
        let (path, start) =
            self.path.as_ref().zip(self.start).context("a method needs `path` and `start`, or `code`")?;
        let path = sources.root().join(project).join(path);
        let file = java::parse(&sources.read(&path).with_context(|| path.display().to_string())?, 0)?;
        let starts_here = file.methods.iter().position(|method| method.lines.start == start);
        let at = starts_here
            .or(file.method_at(start))
            .with_context(|| format!("no method at {}:{start}", path.display()))?;
        Ok(Arc::clone(&file.methods[at].code))
    }
}
