//! `twinlens scan`.

use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Status;
use super::formats::{Format, ReportFile};
use super::history;
use super::known::{Since, write_baseline};
use super::load::{Loaded, canonical, load, open_project};
use super::output::{check_outputs, progress_bar};
use crate::clones::{Detector, Known, Survey};
use crate::index::FileId;
use crate::report::wording::counted;
use crate::report::{Report, printable, relative};
use crate::workspace::{Overrides, Project, is_read_or_gone};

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
    /// Also write a report to a file, such as sarif=twinlens.sarif. May be given several times.
    #[arg(long, value_name = "FORMAT=FILE", value_parser = ReportFile::parse)]
    report: Vec<ReportFile>,
    /// Record today's code in a file, for --baseline.
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Report only the duplication added since HEAD left a git revision, uncommitted work included.
    #[arg(long, value_name = "REV", conflicts_with = "write_baseline")]
    since: Option<String>,
    /// List close copies of which one lacks a check, a call or a fix, or missed a rename, as text or JSON.
    #[arg(long, conflicts_with_all = ["report", "write_baseline", "since", "fail"])]
    diverged: bool,
    /// Exit with status 1 if anything that is reported would get a diagnostic in the editor.
    #[arg(long)]
    fail: bool,
    #[command(flatten)]
    overrides: Overrides,
}

impl Scan {
    pub(super) fn run(mut self) -> Result<Status> {
        self.apply_implied_settings();
        self.check_outputs()?;
        let paths = self.paths.iter().map(|path| canonical(path)).collect::<Result<Vec<_>>>()?;
        // Both come before the slow part, so that a mistake in them shows at once.
        let baseline = open_project(&paths[0], &self.overrides)?.baseline()?;
        let since = self.since.as_deref().map(|revision| Since::ask_git(revision, &paths)).transpose()?;

        let Loaded { project, detector, skipped } = load(&self.paths_to_read(&paths), &self.overrides)?;
        let index = detector.index();
        let mut known = Vec::from_iter(baseline);
        known.iter_mut().for_each(|baseline| baseline.retain(|path| is_read_or_gone(index, path)));
        known.extend(since.as_ref().map(|since| since.known(&project, index)).transpose()?);
        let is_asked = |path: &Path| since.is_none() || paths.iter().any(|start| path.starts_with(start));
        let survey = survey(&detector, &known, is_asked);

        let base = canonical(".".as_ref())?;
        let new_since = self.new_since(&project, &base);
        let mut report = Report::new(&project, index, &survey, &skipped, base);
        report.new_since = new_since;
        if let Some(since) = &since {
            report.drifts = history::drift(since, &project, &detector, is_asked)?;
        }
        self.write(&report, &detector, &paths)?;
        let changed = since.iter().flat_map(|since| &since.changed);
        let elsewhere = changed.filter(|path| !is_asked(path) && index.file_id(path).is_some()).count();
        if elsewhere > 0 {
            eprintln!(
                "twinlens: not checked: {} outside the scanned paths",
                counted(elsewhere, "changed file")
            );
        }
        let status = match () {
            () if !skipped.is_empty() => Status::Error,
            () if self.fail && survey.diagnostic_count() > 0 => Status::Findings,
            () => Status::Done,
        };
        // The process ends here, and freeing millions of small blocks would only delay that.
        std::mem::forget((detector, survey, known));
        Ok(status)
    }

    fn apply_implied_settings(&mut self) {
        let Overrides { tests, overloads, generated, baseline, .. } = &mut self.overrides;
        for switch in [tests, overloads, generated].into_iter().filter(|_| self.all) {
            switch.get_or_insert(true);
        }
        // The file that twinlens.toml names may be missing or damaged until this run has written it.
        // Diverged copies are old code, which a baseline would hide.
        if self.write_baseline.is_some() || self.diverged {
            baseline.get_or_insert_default();
        }
    }

    fn check_outputs(&self) -> Result<()> {
        let is_plain = matches!(self.format, Format::Text | Format::Json);
        ensure!(is_plain || !self.diverged, "--diverged is reported as text or json");
        check_outputs(self.report.iter().map(|file| &file.path).chain(&self.write_baseline), [])
    }

    /// With `--since`, changes are compared with the whole project.
    fn paths_to_read(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        if self.since.is_none() {
            return self.paths.clone();
        }
        let mut roots: Vec<PathBuf> = paths.iter().map(|path| Project::root_of(path).to_owned()).collect();
        roots.dedup();
        roots
    }

    fn new_since(&self, project: &Project, base: &Path) -> Option<String> {
        let baseline = project.baseline_path().map(|file| format!("the baseline {}", relative(&file, base)));
        let both: Vec<String> = baseline.into_iter().chain(self.since.clone()).collect();
        (!both.is_empty()).then(|| both.join(" and "))
    }

    fn write(&self, report: &Report, detector: &Detector, paths: &[PathBuf]) -> Result<()> {
        match self.diverged {
            true => history::print_diverged(report, detector, self.format, self.top)?,
            false => self.format.print(report, self.top)?,
        }
        for file in &self.report {
            file.write(report, self.top)?;
        }
        if let Some(file) = &self.write_baseline {
            write_baseline(file, report, paths)?;
            eprintln!("twinlens: wrote the baseline {}", printable(&file.to_string_lossy()));
        }
        for skipped in report.skipped {
            let path = report.relative(&skipped.path);
            eprintln!("twinlens: skipped {}: {}", printable(&path), printable(&skipped.reason));
        }
        Ok(())
    }
}

/// Everything, or where there is known code, what is new beside all of it.
fn survey(detector: &Detector, known: &[Known], is_asked: impl Fn(&Path) -> bool + Sync) -> Survey {
    let index = detector.index();
    let bar = progress_bar("Comparing", index.file_count());
    if known.is_empty() {
        return detector.survey(|| bar.inc(1));
    }
    let reviews: Vec<_> = known.iter().map(|known| known.review(index)).collect();
    let is_edited = |&file: &FileId| {
        is_asked(&index.file(file).path) && reviews.iter().all(|review| review.is_edited(file))
    };
    let edited: Vec<FileId> = index.files().into_par_iter().filter(is_edited).collect();
    bar.set_length(edited.len() as u64);
    let ask = |file| {
        bar.inc(1);
        reviews.iter().fold(detector.findings(file), |findings, review| review.only_new(findings))
    };
    detector.survey_of(edited.into_par_iter().map(ask).collect())
}
