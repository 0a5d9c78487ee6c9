//! `--format html`: one self-contained page.

mod cards;
mod packages;
pub mod side_by_side;
mod treemap;

use std::io::Write;

use anyhow::Result;
use askama::Template;

use super::{Report, Totals, printable};
use cards::Card;
use packages::{Package, Tile};

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    project: String,
    new_since: Option<String>,
    totals: Totals,
    left_out: Option<String>,
    skipped: Vec<String>,
    packages: &'a [Package],
    tiles: Vec<Tile>,
    cards: Vec<Card>,
}

pub fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let packages = packages::with_duplication(report);
    let name = report.project.root().file_name().unwrap_or_default().to_string_lossy();
    let skipped =
        report.skipped.iter().map(|file| format!("{}: {}", report.relative(&file.path), file.reason));
    let page = Page {
        project: printable(&name).into_owned(),
        new_since: report.new_since.as_deref().map(|since| printable(since).into_owned()),
        totals: report.totals(),
        left_out: report.left_out(),
        skipped: skipped.map(|line| printable(&line).into_owned()).collect(),
        cards: cards::all(report, &packages)?,
        tiles: packages::tiles(&packages),
        packages: &packages,
    };
    Ok(writeln!(out, "{}", page.render()?)?)
}

fn number(count: &usize) -> indicatif::HumanCount {
    indicatif::HumanCount(*count as u64)
}
