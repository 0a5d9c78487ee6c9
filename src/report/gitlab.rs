//! `--format gitlab`: a Code Quality report, with an issue for each diagnostic.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::Report;
use super::issues::{Issue, issues};
use super::spot::Spot;
use crate::workspace::Severity;

pub fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let severity = match report.project.settings().severity {
        Severity::Error => "major",
        Severity::Auto | Severity::Warning => "minor",
        Severity::Information | Severity::Hint => "info",
    };
    let location = |spot: &Spot| json!({"path": report.path(spot.method.file), "lines": {"begin": spot.lines.start, "end": spot.lines.end}});
    let describe = |issue: Issue| {
        json!({
            "type": "issue",
            "check_name": format!("twinlens/{}", issue.rule.id()),
            "categories": ["Duplication"],
            "description": issue.message,
            "severity": severity,
            "fingerprint": issue.fingerprint,
            "location": location(&issue.spot),
            "other_locations": issue.copies.iter().map(location).collect::<Value>(),
        })
    };
    Ok(writeln!(out, "{}", issues(report).into_iter().map(describe).collect::<Value>())?)
}
