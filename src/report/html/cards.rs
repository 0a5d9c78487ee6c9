//! The page's list: a card for each group and each copied block.

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::packages::Package;
use super::side_by_side;
use crate::clones::{Difference, Fragment, Group};
use crate::report::issues::issues;
use crate::report::spot::Spot;
use crate::report::wording::{self, counted};
use crate::report::{Report, printable};
use crate::similarity::CloneKind;

/// So many cards can be read where scripts are blocked. The others' code is compressed until it is
/// opened, which keeps the page of a large project small and quick.
pub const UNPACKED: usize = 20;

/// The copies of one card that are shown beside its first place. All of them are listed.
const MAX_COMPARED: usize = 8;

pub struct Card {
    pub title: String,
    pub place: String,
    pub likeness: String,
    pub removable: String,
    /// The value of the filter by kind.
    pub kind: &'static str,
    pub diagnostic: bool,
    /// Indices among the packages, with spaces between.
    pub packages: String,
    /// Its paths and signatures, in lower case.
    pub search: String,
    /// HTML, or past [`UNPACKED`] cards the Base64 of its zlib stream.
    pub body: String,
}

/// A group or a fragment.
struct Family {
    /// The one to keep comes first.
    spots: Vec<Spot>,
    title: String,
    likeness: String,
    removable: usize,
    kind: &'static str,
}

#[derive(Template)]
#[template(path = "report/copies.html")]
struct Copies {
    first: Label,
    others: Vec<(Label, Option<Comparison>)>,
}

struct Label {
    name: String,
    place: String,
    lines: String,
}

struct Comparison {
    renames: String,
    table: String,
}

/// The groups, most removable lines first, and then the blocks.
pub fn all(report: &Report, packages: &[Package]) -> Result<Vec<Card>> {
    let groups = report.survey.groups.iter().map(|group| of_group(report, group));
    let fragments = report.survey.fragments.iter().map(|fragment| of_fragment(report, fragment));
    let families: Vec<Family> = groups.chain(fragments).collect();
    let flagged: FxHashSet<Spot> = issues(report).into_iter().map(|issue| issue.spot).collect();
    let card = |(rank, Family { spots, title, likeness, removable, kind }): (usize, Family)| {
        let package = |spot: &Spot| {
            let key = &report.index.file(spot.method.file).java.package;
            packages.binary_search_by(|package| package.key.cmp(key)).ok().map(|at| at.to_string())
        };
        let words = spots.iter().flat_map(|spot| {
            [report.path(spot.method.file), report.index.method(spot.method).signature.as_str()]
        });
        let body = copies(report, &spots).render()?;
        let pack = |html: &str| {
            BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(html.as_bytes(), 4))
        };
        Ok(Card {
            title: printable(&title).into_owned(),
            place: label(report, &spots[0]).place,
            likeness,
            removable: counted(removable, "line"),
            kind,
            diagnostic: spots.iter().any(|spot| flagged.contains(spot)),
            packages: distinct(spots.iter().filter_map(package)),
            search: distinct(words.map(|word| printable(word).to_lowercase())),
            body: if rank < UNPACKED { body } else { pack(&body) },
        })
    };
    families.into_par_iter().enumerate().with_max_len(8).map(card).collect()
}

fn distinct(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(std::collections::BTreeSet::from_iter(words)).join(" ")
}

fn of_group(report: &Report, group: &Group) -> Family {
    let name = report.index.method(group.centre).signature.qualified_name();
    Family {
        spots: crate::report::centre_first(group).map(|id| Spot::of_method(report.index, id)).collect(),
        title: format!("{} copies of {name}", group.members.len()),
        likeness: wording::likeness(group),
        removable: group.removable_lines as usize,
        kind: match group.kind {
            CloneKind::Exact => "exact",
            CloneKind::Renamed => "renamed",
            CloneKind::NearMiss => "near-miss",
        },
    }
}

fn of_fragment(report: &Report, Fragment { places, .. }: &Fragment) -> Family {
    let name = report.index.method(places[0].method).signature.qualified_name();
    Family {
        spots: places.iter().map(Spot::of_block).collect(),
        title: format!("{} copies of a block in {name}", places.len()),
        likeness: "copied block".to_owned(),
        removable: places[1..].iter().map(|place| place.lines.count() as usize).sum(),
        kind: "block",
    }
}

fn label(report: &Report, spot: &Spot) -> Label {
    Label {
        name: printable(report.index.method(spot.method).signature.as_str()).into_owned(),
        place: format!("{}:{}", printable(report.path(spot.method.file)), spot.lines.start),
        lines: counted(spot.lines.count() as usize, "line"),
    }
}

fn copies(report: &Report, spots: &[Spot]) -> Copies {
    let (first, index) = (&spots[0], report.index);
    let first_text = report.text(first.method.file);
    let compare = |other: &Spot| {
        let text = report.text(other.method.file)?;
        let difference =
            Difference::between(first.excerpt(index, first_text.as_ref()?), other.excerpt(index, &text));
        let [a, b] = [first, other].map(|spot| wording::method_at(index, spot.method, spot.lines.start));
        Some(Comparison {
            renames: printable(&wording::renames(&difference, 8)).into_owned(),
            table: side_by_side::table(&difference, [&a, &b]),
        })
    };
    let other = |(at, spot)| (label(report, spot), (at < MAX_COMPARED).then(|| compare(spot)).flatten());
    Copies { first: label(report, first), others: spots[1..].iter().enumerate().map(other).collect() }
}
