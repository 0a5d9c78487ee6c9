//! The formats of `twinlens scan`, and where each goes.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use super::output::{write_atomically, write_coloured, write_plain};
use crate::report::{self, Report};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// The list to refactor from
    Text,
    /// Everything that was found
    Json,
    /// SARIF 2.1.0, for GitHub code scanning and others
    Sarif,
    /// The XML of PMD's CPD, for Jenkins and Maven
    CpdXml,
    /// GitLab Code Quality
    Gitlab,
    /// One self-contained page
    Html,
}

/// The value of `--report`.
#[derive(Clone)]
pub struct ReportFile {
    format: Format,
    pub path: PathBuf,
}

impl Format {
    /// `top` is how many entries the text report lists.
    pub fn print(self, report: &Report, top: usize) -> Result<()> {
        match self {
            Format::Text => write_coloured(|out| self.write(out, report, top)),
            _ => write_plain(|out| self.write(out, report, top)),
        }
    }

    fn write(self, out: &mut dyn Write, report: &Report, top: usize) -> Result<()> {
        match self {
            Format::Text => report::text::write(out, report, top),
            Format::Json => report::json::write(out, report),
            Format::Sarif => report::sarif::write(out, report),
            Format::CpdXml => report::cpd::write(out, report),
            Format::Gitlab => report::gitlab::write(out, report),
            Format::Html => report::html::write(out, report),
        }
    }
}

impl ReportFile {
    pub fn parse(value: &str) -> Result<ReportFile, String> {
        let parts = value.split_once('=').filter(|(_, path)| !path.is_empty());
        let (format, path) = parts.ok_or("expected FORMAT=FILE, such as sarif=twinlens.sarif")?;
        let format = Format::from_str(format, false).map_err(|_| {
            let values = Format::value_variants().iter().filter_map(Format::to_possible_value);
            let names: Vec<String> = values.map(|value| value.get_name().to_owned()).collect();
            format!("the formats are {}", names.join(", "))
        })?;
        Ok(ReportFile { format, path: path.into() })
    }

    pub fn write(&self, report: &Report, top: usize) -> Result<()> {
        write_atomically(&self.path, |out| match self.format {
            Format::Text => {
                let mut plain = anstream::StripStream::new(Vec::new());
                self.format.write(&mut plain, report, top)?;
                Ok(out.write_all(&plain.into_inner())?)
            }
            format => format.write(out, report, top),
        })
    }
}
