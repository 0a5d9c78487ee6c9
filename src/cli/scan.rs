//! `twinlens scan`.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::load::{Loaded, canonical, load};
use super::output::{progress_bar, write_coloured, write_plain};
use crate::report::{self, Report, printable};
use crate::workspace::Overrides;

#[derive(clap::Args)]
pub struct Scan {
    /// Files and folders to scan.
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Also report tests, forced overloads and generated code.
    #[arg(long)]
    all: bool,
    /// How many entries the text report lists.
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// The form of the report on standard output.
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with status 1 if anything would get a diagnostic in the editor.
    #[arg(long)]
    fail: bool,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Scan {
    pub(super) fn run(mut self) -> Result<Status> {
        if self.all {
            for switch in
                [&mut self.overrides.tests, &mut self.overrides.overloads, &mut self.overrides.generated]
            {
                switch.get_or_insert(true);
            }
        }
        let Loaded { project, detector, skipped } = load(&self.paths, &self.overrides)?;
        let bar = progress_bar("Comparing", detector.index().file_count());
        let survey = detector.survey(|| bar.inc(1));
        drop(bar);
        let report = Report::new(&project, detector.index(), &survey, &skipped, canonical(".".as_ref())?);
        match self.format {
            Format::Text => write_coloured(|out| report::text::write(out, &report, self.top))?,
            Format::Json => write_plain(|out| report::json::write(out, &report))?,
        }
        for skipped in &skipped {
            eprintln!(
                "twinlens: skipped {}: {}",
                printable(&report.relative(&skipped.path)),
                printable(&skipped.reason)
            );
        }
        let status = match () {
            () if !skipped.is_empty() => Status::Error,
            () if self.fail && survey.diagnostic_count() > 0 => Status::Findings,
            () => Status::Done,
        };
        // The process ends here, and freeing millions of small blocks would only delay that.
        std::mem::forget((detector, survey));
        Ok(status)
    }
}
