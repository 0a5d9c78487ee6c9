//! `--format json`: everything that a scan found.

use std::io::Write;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Report, wording};
use crate::clones::Place;
use crate::index::MethodId;
use crate::similarity::CloneKind;

/// Items that one thread writes in one go, and the goes that are held before they are passed on.
const CHUNK: usize = 256;
const CHUNKS_HELD: usize = 32;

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
    let Report { index, survey, .. } = report;
    let ids: FxHashMap<MethodId, u32> = survey.methods.iter().map(|method| method.id).zip(0..).collect();
    write!(out, r#"{{"version":1"#)?;
    if let Some(since) = &report.new_since {
        write_field(out, "new_since", since)?;
    }
    write_list(out, "methods", &survey.methods, |finding| {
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
    })?;
    write_list(out, "groups", &survey.groups, |group| Group {
        centre: ids[&group.centre],
        members: group.members.iter().map(|member| ids[member]).collect(),
        removable_lines: group.removable_lines,
        similarity: group.similarity.share(),
        kind: group.kind,
    })?;
    write_list(out, "entries", &survey.entries, |entry| Entry {
        title: wording::entry_title(index, entry, &survey.groups),
        groups: &entry.groups,
        removable_lines: entry.removable_lines,
        crosses_modules: entry.crosses_modules,
    })?;
    write_field(out, "hidden", &survey.hidden)?;
    let flagged: FxHashSet<&Place> =
        survey.blocks.iter().filter(|block| block.diagnostic).map(|block| &block.place).collect();
    let place = |place: &Place| FragmentPlace {
        path: report.path(place.method.file),
        method: index.method(place.method).signature.as_str(),
        start_line: place.lines.start,
        end_line: place.lines.end,
        diagnostic: flagged.contains(place),
    };
    write_list(out, "fragments", &survey.fragments, |fragment| Fragment {
        tokens: fragment.tokens,
        places: fragment.places.iter().map(place).collect(),
    })?;
    if report.new_since.is_some() {
        write_field(out, "drift", &super::drift::json(report))?;
    }
    write_list(out, "skipped", report.skipped, |skipped| Skipped {
        path: report.relative(&skipped.path),
        reason: &skipped.reason,
    })?;
    Ok(writeln!(out, "}}")?)
}

fn write_field(out: &mut dyn Write, name: &str, value: &impl Serialize) -> Result<()> {
    Ok(write!(out, r#","{name}":{}"#, serde_json::to_string(value)?)?)
}

/// On all threads, and a part at a time: the whole can take a fifth as much memory as the index.
fn write_list<'a, T: Sync, S: Serialize>(
    out: &mut dyn Write,
    name: &str,
    items: &'a [T],
    describe: impl Fn(&'a T) -> S + Sync,
) -> Result<()> {
    let array = |chunk: &'a [T]| serde_json::to_vec(&chunk.iter().map(&describe).collect::<Vec<S>>());
    write!(out, r#","{name}":["#)?;
    let mut separator = "";
    for held in items.chunks(CHUNK * CHUNKS_HELD) {
        for array in held.par_chunks(CHUNK).map(array).collect::<Result<Vec<_>, _>>()? {
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            out.write_all(&array[1..array.len() - 1])?;
        }
    }
    Ok(write!(out, "]")?)
}
