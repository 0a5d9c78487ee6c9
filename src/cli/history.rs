//! What a scan asks of git's history: drift for `--since`, and each copy's last change for `--diverged`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::formats::Format;
use super::known::Since;
use super::output::{write_coloured, write_plain};
use crate::clones::{Detector, Drift};
use crate::index::MethodId;
use crate::java::{self, JavaFile};
use crate::report::Report;
use crate::report::diverged::{self, History, Listed};
use crate::workspace::{Commit, Project, Repository};

/// In order of path and position.
pub fn drift(
    since: &Since,
    project: &Project,
    detector: &Detector,
    is_asked: impl Fn(&Path) -> bool,
) -> Result<Vec<Drift>> {
    let Some(base) = since.base.as_ref().filter(|_| project.settings().drift) else { return Ok(Vec::new()) };
    let index = detector.index();
    let paths: Vec<PathBuf> = since
        .changed
        .iter()
        .filter(|path| is_asked(path) && index.file_id(path).is_some())
        .cloned()
        .collect();
    let old = since.repository.read_at(base, &paths)?;
    let of_file = |(path, bytes): (&PathBuf, Option<Vec<u8>>)| {
        Some(detector.drift(index.file_id(path)?, &parse(project, &bytes?)?))
    };
    Ok(paths.par_iter().zip(old).filter_map(of_file).flatten_iter().collect())
}

fn parse(project: &Project, bytes: &[u8]) -> Option<JavaFile> {
    java::parse(&project.decode(bytes).ok()?, 0).ok()
}

/// `scan --diverged`. Git is asked only about the first `top`.
pub fn print_diverged(report: &Report, detector: &Detector, format: Format, top: usize) -> Result<()> {
    let least = report.project.settings().diverged_similarity;
    let pairs = detector.close_pairs(report.survey, least);
    let found = pairs.into_par_iter().filter_map(|pair| detector.divergence(pair, least)).collect();
    let repository = Repository::around(report.project.root()).ok();
    let head = repository.and_then(|repository| Some((repository.head().ok()??, repository)));
    let listed = detector.rank_divergences(found).into_par_iter().enumerate().map(|(rank, divergence)| {
        let history = |id| {
            head.as_ref()
                .filter(|_| rank < top)
                .and_then(|(head, repository)| history(report, repository, head, id))
        };
        Listed { histories: divergence.methods.map(history), divergence }
    });
    let listed: Vec<Listed> = listed.collect();
    match format {
        Format::Json => write_plain(|out| diverged::write_json(out, report, &listed)),
        _ => write_coloured(|out| diverged::write_text(out, report, &listed, top)),
    }
}

/// History only adds to the report, so where git cannot tell, nothing is said.
fn history(report: &Report, repository: &Repository, head: &Commit, id: MethodId) -> Option<History> {
    let (path, method) = (&report.index.file(id.file).path, report.index.method(id));
    if Repository::around(path).ok()? != *repository {
        return None;
    }
    let old = repository
        .read_at(head, std::slice::from_ref(path))
        .ok()?
        .pop()?
        .and_then(|bytes| parse(report.project, &bytes));
    let mut committed = old.iter().flat_map(|old| &old.methods);
    match committed.find(|old| old.code.hash == method.code.hash && old.signature == method.signature) {
        Some(old) => repository.last_change(head, path, old.lines).ok()?.map(History::Committed),
        None => Some(History::Uncommitted),
    }
}
