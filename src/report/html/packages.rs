//! Where duplication lies: the packages that have some, and their map.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::treemap::{Rectangle, lay_out};
use crate::index::FileId;
use crate::java::LineSpan;
use crate::report::{Report, printable};

/// More would be too small to read.
const MAX_TILES: usize = 36;

/// The map's width and height in the style sheet, at its widest.
const MAP: [f64; 2] = [1200.0, 280.0];

/// The duplicated shares of a package, in percent, at which its tile gets darker.
const SHADES: [usize; 3] = [5, 15, 30];

pub struct Package {
    /// As in the index.
    pub key: String,
    pub name: String,
    pub lines: usize,
    /// The lines that are in some group's member or in a copied block.
    pub duplicated: usize,
}

pub struct Tile {
    /// Among the packages.
    pub package: usize,
    /// Its name without the start that all have, or in a small tile only the end of that.
    pub label: String,
    pub shade: usize,
    pub style: String,
}

impl Package {
    pub fn percent(&self) -> usize {
        (100 * self.duplicated).div_ceil(self.lines.max(1))
    }
}

/// In order of name.
pub fn with_duplication(report: &Report) -> Vec<Package> {
    let Report { index, survey, .. } = report;
    let members =
        survey.groups.iter().flat_map(|group| &group.members).map(|&id| (id, index.method(id).lines));
    let blocks =
        survey.fragments.iter().flat_map(|found| &found.places).map(|place| (place.method, place.lines));
    let mut spans: FxHashMap<FileId, Vec<LineSpan>> = FxHashMap::default();
    members.chain(blocks).for_each(|(id, lines)| spans.entry(id.file).or_default().push(lines));
    let mut totals: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    for file in index.files() {
        let java = &index.file(file).java;
        let [lines, duplicated] = totals.entry(&java.package).or_default();
        *lines += java.lines as usize;
        *duplicated += spans.remove(&file).map_or(0, lines_covered);
    }
    let package = |(key, [lines, duplicated]): (&str, [usize; 2])| {
        let name = printable(if key.is_empty() { "(default package)" } else { key }).into_owned();
        Package { key: key.to_owned(), name, lines, duplicated }
    };
    totals.into_iter().map(package).filter(|package| package.duplicated > 0).collect()
}

fn lines_covered(mut spans: Vec<LineSpan>) -> usize {
    spans.sort_unstable();
    let (mut covered, mut done) = (0, 0);
    for span in spans {
        covered += span.end.saturating_sub(done.max(span.start - 1));
        done = done.max(span.end);
    }
    covered as usize
}

/// The packages with the most duplicated lines, each as large as that count.
pub fn tiles(packages: &[Package]) -> Vec<Tile> {
    let mut largest: Vec<usize> = (0..packages.len()).collect();
    largest.sort_by_key(|&at| Reverse(packages[at].duplicated));
    largest.truncate(MAX_TILES);
    let weights: Vec<f64> = largest.iter().map(|&at| packages[at].duplicated as f64).collect();
    let names = || largest.iter().map(|&at| &*packages[at].name);
    let first = names().next().unwrap_or_default();
    let mut starts = first.rmatch_indices('.').map(|(dot, _)| &first[..=dot]);
    let shared = starts.find(|start| names().all(|name| name.starts_with(start))).map_or(0, str::len);
    let tile = |(&at, Rectangle { corner, size }): (&usize, Rectangle)| {
        let [[left, top], [width, height]] =
            [corner, size].map(|pair| [0, 1].map(|axis| 100.0 * pair[axis] / MAP[axis]));
        Tile {
            package: at,
            label: label(&packages[at].name[shared..], size),
            shade: SHADES.partition_point(|&share| share <= packages[at].percent()),
            style: format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%"),
        }
    };
    largest.iter().zip(lay_out(&weights, Rectangle { corner: [0.0; 2], size: MAP })).map(tile).collect()
}

/// As many of a name's last parts as a tile has room for. A line may break after any dot.
fn label(name: &str, [width, height]: [f64; 2]) -> String {
    const AREA_OF_A_CHARACTER: f64 = 280.0;
    let fits = |end: &&str| end.chars().count() as f64 * AREA_OF_A_CHARACTER <= width * height;
    let ends: Vec<&str> =
        [name].into_iter().chain(name.match_indices('.').map(|(dot, _)| &name[dot + 1..])).collect();
    let end = ends.iter().copied().find(fits).unwrap_or(ends[ends.len() - 1]);
    format!("{}{}", if end == name { "" } else { "…" }, end.replace('.', ".\u{200b}"))
}
