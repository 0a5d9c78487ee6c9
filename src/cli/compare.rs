//! `twinlens compare`.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::load::{canonical, open_project};
use super::output::{write_coloured, write_plain};
use crate::astnn::{self, Astnn, Likeness};
use crate::clones::{Pairing, compared_methods};
use crate::java::{self, Method};
use crate::report::comparison::{self, Compared, Measured};
use crate::workspace::{Overrides, Project, read_model};

#[derive(clap::Args)]
pub struct Compare {
    /// A Java file, or FILE:LINE for the method on that line.
    a: String,
    /// The same for the other side.
    b: String,
    /// `forest` for copies, `astnn` for code that does the same job, or a model that you trained.
    #[arg(long, value_name = "forest|astnn|FILE")]
    model: Option<String>,
    /// The probability, from 0 to 1, at which two methods count as clones. For an ASTNN, the
    /// distance, from 0 to 2, up to which they do.
    #[arg(long, value_name = "X")]
    threshold: Option<f64>,
    /// For an ASTNN, the distance at which the score reaches 0.
    #[arg(long, value_name = "X")]
    margin: Option<f32>,
    /// The form of the answer.
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// One argument: a file, and the methods of it that are meant.
struct Operand {
    path: PathBuf,
    text: String,
    /// The bytes of the one method, or of the whole file.
    meant: Range<usize>,
    methods: Vec<Method>,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        match self.model.as_deref() {
            Some("astnn") => self.run_astnn(Astnn::shipped()?),
            Some(path) if path != "forest" && is_astnn(path) => {
                self.run_astnn(&read_model(Path::new(path), Astnn::from_bytes)?)
            }
            _ => self.run_forest(),
        }
    }

    fn read(&self, overrides: &Overrides) -> Result<(Project, [Operand; 2])> {
        let project = open_project(&canonical(split_line(&self.a).0)?, overrides)?;
        let operands = [Operand::read(&self.a, &project)?, Operand::read(&self.b, &project)?];
        Ok((project, operands))
    }

    fn run_forest(&self) -> Result<()> {
        ensure!(self.margin.is_none(), "--margin needs --model astnn");
        let model = self.model.clone().map(|model| if model == "forest" { String::new() } else { model });
        let (project, [a, b]) =
            self.read(&Overrides { model, threshold: self.threshold, ..Overrides::default() })?;
        let pairing =
            Pairing::between(&a.methods, &b.methods, &project.model()?, project.policy()?.threshold);
        let compared = Compared { pairing, sides: [a.side(), b.side()] };
        match self.format {
            Format::Text => write_coloured(|out| comparison::write_text(out, &compared)),
            Format::Json => write_plain(|out| comparison::write_json(out, &compared)),
        }
    }

    fn run_astnn(&self, model: &Astnn) -> Result<()> {
        let calibration = model.calibration().overridden(self.threshold.map(|it| it as f32), self.margin)?;
        let (_, [a, b]) = self.read(&Overrides::default())?;
        let likeness = Likeness::between([a.for_astnn(&self.a), b.for_astnn(&self.b)], model)?;
        let measured = Measured { likeness, calibration, sides: [a.side(), b.side()] };
        match self.format {
            Format::Text => write_coloured(|out| measured.write_text(out)),
            Format::Json => write_plain(|out| measured.write_json(out)),
        }
    }
}

/// Whether a model file is an ASTNN. One that cannot be read is left for the forest to report.
fn is_astnn(path: &str) -> bool {
    let mut start = [0; 64];
    Path::new(path).is_file()
        && File::open(path).and_then(|mut file| file.read(&mut start)).is_ok()
        && Astnn::is_model(&start)
}

/// `A.java:12` to the path and the line. A file that really has such a name wins.
fn split_line(argument: &str) -> (&Path, Option<u32>) {
    match argument.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))) {
        Some((path, line)) if !Path::new(argument).exists() => (Path::new(path), Some(line)),
        _ => (Path::new(argument), None),
    }
}

impl Operand {
    fn read(argument: &str, project: &Project) -> Result<Operand> {
        let (path, line) = split_line(argument);
        let text = project.read(path).with_context(|| path.display().to_string())?;
        let mut file = java::parse(&text, 0).with_context(|| path.display().to_string())?;
        let methods = match line {
            Some(line) => vec![
                file.methods
                    .swap_remove(file.method_at(line).with_context(|| format!("no method at {argument}"))?),
            ],
            None => compared_methods(file, project.settings().min_tokens),
        };
        ensure!(!methods.is_empty(), "no method in {argument}");
        let meant =
            line.map_or(0..text.len(), |_| methods[0].bytes.start as usize..methods[0].bytes.end as usize);
        Ok(Operand { path: path.to_owned(), text, meant, methods })
    }

    fn for_astnn<'t>(&'t self, name: &'t str) -> astnn::Operand<'t> {
        astnn::Operand {
            name,
            text: &self.text[self.meant.clone()],
            file: &self.text,
            methods: &self.methods,
        }
    }

    fn side(&self) -> comparison::Side<'_> {
        comparison::Side {
            path: self.path.to_string_lossy().into_owned(),
            text: &self.text,
            methods: &self.methods,
        }
    }
}
