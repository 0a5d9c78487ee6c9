//! `twinlens compare`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::load::{canonical, open_project};
use super::output::{write_coloured, write_plain};
use crate::clones::Pairing;
use crate::java::{self, CodeKind, Method};
use crate::report::comparison::{self, Compared};
use crate::workspace::{Overrides, Project};

#[derive(clap::Args)]
pub struct Compare {
    /// A Java file, or FILE:LINE for the method on that line.
    a: String,
    /// The same for the other side.
    b: String,
    /// `forest`, or a model made by `twinlens train`.
    #[arg(long, value_name = "forest|FILE")]
    model: Option<String>,
    /// The probability, from 0 to 1, at which two methods count as clones.
    #[arg(long, value_name = "P")]
    threshold: Option<f64>,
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
    methods: Vec<Method>,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let model = self.model.map(|model| if model == "forest" { String::new() } else { model });
        let overrides = Overrides { model, threshold: self.threshold, ..Overrides::default() };
        let project = open_project(&canonical(split_line(&self.a).0)?, &overrides)?;
        let [a, b] = [Operand::read(&self.a, &project)?, Operand::read(&self.b, &project)?];
        let pairing =
            Pairing::between(&a.methods, &b.methods, &project.model()?, project.policy()?.threshold);
        let compared = Compared { pairing, sides: [a.side(), b.side()] };
        match self.format {
            Format::Text => write_coloured(|out| comparison::write_text(out, &compared)),
            Format::Json => write_plain(|out| comparison::write_json(out, &compared)),
        }
    }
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
            None => {
                file.methods.retain(|method| method.parent.is_none() && method.code.kind != CodeKind::Block);
                // Accessors match anything, so they count only in a file that has nothing else.
                let is_large = |method: &Method| method.code.body().len() >= project.settings().min_tokens;
                if file.methods.iter().any(is_large) {
                    file.methods.retain(is_large);
                }
                file.methods
            }
        };
        ensure!(!methods.is_empty(), "no method in {argument}");
        Ok(Operand { path: path.to_owned(), text, methods })
    }

    fn side(&self) -> comparison::Side<'_> {
        comparison::Side {
            path: self.path.to_string_lossy().into_owned(),
            text: &self.text,
            methods: &self.methods,
        }
    }
}
