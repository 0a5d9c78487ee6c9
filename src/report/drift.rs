//! Drift, in the editor's words and in the reports of `scan --since`.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::text::PLACE;
use super::{Report, printable, wording};
use crate::clones::{DriftedLines, Straggler};
use crate::index::{Index, MethodId};

/// "The same code in B.parse (B.java:88) was not changed, nor in 2 more".
pub fn message(index: &Index, change: &DriftedLines) -> String {
    let first = wording::method_at(index, change.twins[0].id, change.twins[0].line);
    match change.twins.len() - 1 {
        0 => format!("The same code in {first} was not changed"),
        more => format!("The same code in {first} was not changed, nor in {more} more"),
    }
}

/// A line for each drifted change, as a compiler would give it.
pub(super) fn write_text(out: &mut dyn Write, report: &Report) -> Result<()> {
    for (method, change) in report.drifted() {
        let (path, message) = (printable(report.path(method.file)), message(report.index, change));
        writeln!(out, "{PLACE}{path}:{}{PLACE:#}: drift: {}", change.lines.start, printable(&message))?;
    }
    if !report.drifts.is_empty() {
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn json(report: &Report) -> Value {
    let name = |id: MethodId| report.index.method(id).signature.as_str();
    let twin = |twin: &Straggler| json!({"path": report.path(twin.id.file), "method": name(twin.id), "line": twin.line});
    let entry = |(method, change): (MethodId, &DriftedLines)| {
        json!({"path": report.path(method.file), "method": name(method), "start_line": change.lines.start,
               "end_line": change.lines.end, "twins": change.twins.iter().map(twin).collect::<Value>()})
    };
    report.drifted().map(entry).collect()
}

impl Report<'_> {
    pub(super) fn drifted(&self) -> impl Iterator<Item = (MethodId, &DriftedLines)> {
        self.drifts.iter().flat_map(|drift| drift.changes.iter().map(|change| (drift.method, change)))
    }
}
