//! `--format json`: everything that a scan found.

use std::io::Write;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Report, wording};
use crate::clones::{HiddenCounts, Place};
use crate::index::MethodId;
use crate::similarity::CloneKind;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_since: Option<&'a str>,
    methods: Vec<Method<'a>>,
    groups: Vec<Group>,
    entries: Vec<Entry<'a>>,
    hidden: HiddenCounts,
    fragments: Vec<Fragment<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drift: Option<serde_json::Value>,
    skipped: Vec<Skipped<'a>>,
}

#[derive(Serialize)]
struct Method<'a> {
    id: u32,
    path: &'a str,
    name: &'a str,
    start_line: u32,
    end_line: u32,
    diagnostic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
    twins: Vec<Twin>,
}

#[derive(Serialize)]
struct Twin {
    id: u32,
    probability: f64,
    similarity: f64,
    kind: CloneKind,
}

#[derive(Serialize)]
struct Group {
    centre: u32,
    members: Vec<u32>,
    removable_lines: u32,
    similarity: f64,
    kind: CloneKind,
}

#[derive(Serialize)]
struct Entry<'a> {
    title: String,
    groups: &'a [usize],
    removable_lines: u32,
    crosses_modules: bool,
}

#[derive(Serialize)]
struct Fragment<'a> {
    tokens: usize,
    places: Vec<FragmentPlace<'a>>,
}

#[derive(Serialize)]
struct FragmentPlace<'a> {
    path: &'a str,
    method: &'a str,
    start_line: u32,
    end_line: u32,
    diagnostic: bool,
}

#[derive(Serialize)]
struct Skipped<'a> {
    path: String,
    reason: &'a str,
}

/// Three decimals, so that the figure reads the same on every machine.
pub(crate) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1000.0).round() / 1000.0
}

pub fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let mut bytes = serde_json::to_vec(&document(report))?;
    bytes.push(b'\n');
    Ok(out.write_all(&bytes)?)
}

fn document<'a>(report: &'a Report) -> Document<'a> {
    let Report { index, survey, .. } = report;
    let ids: FxHashMap<MethodId, u32> = survey.methods.iter().map(|method| method.id).zip(0..).collect();
    let methods = survey.methods.iter().map(|finding| {
        let method = index.method(finding.id);
        let twins = finding.twins.iter().map(|twin| Twin {
            id: ids[&twin.id],
            probability: rounded(twin.score.probability.0),
            similarity: twin.score.similarity.share(),
            kind: twin.score.kind,
        });
        Method {
            id: ids[&finding.id],
            path: report.path(finding.id.file),
            name: method.signature.as_str(),
            start_line: method.lines.start,
            end_line: method.lines.end,
            diagnostic: finding.diagnostic,
            // A known method is listed only as the twin of a new one, without twins of its own.
            new: report.new_since.as_ref().map(|_| !finding.twins.is_empty()),
            twins: twins.collect(),
        }
    });
    let groups = survey.groups.iter().map(|group| Group {
        centre: ids[&group.centre],
        members: group.members.iter().map(|member| ids[member]).collect(),
        removable_lines: group.removable_lines,
        similarity: group.similarity.share(),
        kind: group.kind,
    });
    let entries = survey.entries.iter().map(|entry| Entry {
        title: wording::entry_title(index, entry, &survey.groups),
        groups: &entry.groups,
        removable_lines: entry.removable_lines,
        crosses_modules: entry.crosses_modules,
    });
    let flagged: rustc_hash::FxHashSet<&Place> =
        survey.blocks.iter().filter(|block| block.diagnostic).map(|block| &block.place).collect();
    let place = |place: &Place| FragmentPlace {
        path: report.path(place.method.file),
        method: index.method(place.method).signature.as_str(),
        start_line: place.lines.start,
        end_line: place.lines.end,
        diagnostic: flagged.contains(place),
    };
    let fragments = survey.fragments.iter().map(|fragment| Fragment {
        tokens: fragment.tokens,
        places: fragment.places.iter().map(place).collect(),
    });
    let skipped = report
        .skipped
        .iter()
        .map(|skipped| Skipped { path: report.relative(&skipped.path), reason: &skipped.reason });
    Document {
        version: 1,
        new_since: report.new_since.as_deref(),
        methods: methods.collect(),
        groups: groups.collect(),
        entries: entries.collect(),
        hidden: survey.hidden,
        fragments: fragments.collect(),
        drift: report.new_since.as_ref().map(|_| super::drift::json(report)),
        skipped: skipped.collect(),
    }
}
