//! `twinlens submissions`.

use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Result, ensure};

use super::Status;
use super::load::{canonical, open_project};
use super::output::{progress_bar, write_plain};
use crate::report::printable;
use crate::report::submissions::ClassReport;
use crate::submissions::Class;
use crate::workspace::Overrides;

#[derive(clap::Args)]
pub struct Submissions {
    /// The class: each Java file, folder or zip directly in it is one submission.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// List every pair, not only those that reach the threshold.
    #[arg(long)]
    all: bool,
    /// The code that the class was given, as a folder, zip or file. Sharing it counts for nothing.
    #[arg(long, value_name = "DIR")]
    base_code: Option<PathBuf>,
    /// The score, from 0 to 1, at which a pair is suspicious.
    #[arg(long, value_name = "SCORE", default_value_t = 0.7)]
    threshold: f32,
    /// How many pairs the text lists, and the page shows side by side [default: 50, or every pair
    /// in the text with --all].
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The encoding of files that have no byte-order mark [default: that of twinlens.toml, or UTF-8].
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The form of the report on standard output.
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Html,
}

impl Submissions {
    pub(super) fn run(self) -> Result<Status> {
        ensure!((0.0..=1.0).contains(&self.threshold), "--threshold must be from 0 to 1");
        let folder = canonical(&self.folder)?;
        let base_code = self.base_code.as_deref().map(canonical).transpose()?;
        let project = open_project(&folder, &Overrides { encoding: self.encoding, ..Overrides::default() })?;
        let entries = Class::entries(&folder, base_code.as_deref())?;
        let bar = progress_bar("Reading", entries.len());
        let class = Class::read(&entries, base_code.as_deref(), project, || bar.inc(1))?;
        drop(bar);
        for name in &class.without_java {
            eprintln!("twinlens: no Java in {}", printable(name));
        }
        for skipped in &class.skipped {
            let line = format!("{}: {}", skipped.path.display(), skipped.reason);
            eprintln!("twinlens: skipped {}", printable(&line));
        }
        ensure!(
            class.submissions.len() >= 2,
            "{} holds fewer than two submissions: each must be a Java file, folder or zip directly in it",
            self.folder.display()
        );
        let top = self.top.unwrap_or(if self.all && self.format == Format::Text { usize::MAX } else { 50 });
        let report = ClassReport { class: &class, ranking: &class.ranking(self.threshold, self.all), top };
        write_plain(|out| match self.format {
            Format::Text => report.write_text(out),
            Format::Json => report.write_json(out),
            Format::Csv => report.write_csv(out),
            Format::Html => report.write_html(out),
        })?;
        Ok(if class.skipped.is_empty() { Status::Done } else { Status::Error })
    }
}
