//! What a scan asks of git's history: drift for `--since`, and each copy's last change for `--diverged`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::formats::Format;
use super::known::Since;
use super::output::{write_coloured, write_plain};
use crate::clones::divergence::{Ground, Piece, Search};
use crate::clones::{Detector, Drift};
use crate::report::Report;
use crate::report::diverged::{self, Listed};
use crate::workspace::{Project, Repository};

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
        Some(detector.drift(index.file_id(path)?, &project.parse_old(&bytes?)?))
    };
    Ok(paths.par_iter().zip(old).filter_map(of_file).flatten_iter().collect())
}

/// `scan --diverged`. Git is asked only about the first `top`.
pub fn print_diverged(report: &Report, detector: &Detector, format: Format, top: usize) -> Result<()> {
    let (least, texts) =
        (report.project.settings().diverged_similarity, &|file| report.text(file).map(Into::into));
    let ground = Ground { detector, survey: report.survey, least, texts };
    let ranked = detector
        .rank_divergences(Search::run(&ground, &|pair: [&Piece; 2], signs| detector.divergence(pair, signs)));
    let path = |piece: &Piece| &*report.index.file(piece.file()).path;
    let copies = ranked.iter().take(top).flat_map(|divergence| &divergence.methods);
    let trees: FxHashSet<&Path> = copies.filter_map(|piece| Repository::top_of(path(piece))).collect();
    let heads: FxHashMap<&Path, _> =
        trees.into_iter().filter_map(|tree| Some((tree, Repository::with_head(tree)?))).collect();
    let listed = ranked.into_par_iter().enumerate().map(|(rank, divergence)| {
        let history = |piece: &Piece| {
            let (repository, head) = (rank < top).then(|| heads.get(Repository::top_of(path(piece))?))??;
            repository.history(head, report.project, path(piece), piece.method(report.index))
        };
        Listed { histories: divergence.methods.each_ref().map(history), divergence }
    });
    let listed: Vec<Listed> = listed.collect();
    match format {
        Format::Json => write_plain(|out| diverged::write_json(out, report, &listed)),
        _ => write_coloured(|out| diverged::write_text(out, report, &listed, top)),
    }
}
