//! `--format sarif`: SARIF 2.1.0, with a result for each diagnostic.

use std::io::Write;

use anyhow::Result;
use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};

use super::issues::{Issue, Rule, issues};
use super::spot::Spot;
use super::{ESCAPED_IN_URI, Report, printable, wording};
use crate::workspace::{Severity, Skipped};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const HELP: &str = "Call the existing code, or move what the copies share into one method. If they are meant \
                    to stay apart, mark one with @SuppressWarnings(\"twinlens\").";

pub fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let rules = Rule::ALL.map(|rule| {
        json!({"id": rule.id(), "shortDescription": {"text": rule.summary()},
               "fullDescription": {"text": format!("{}, so a fix to one can miss the other.", rule.summary())},
               "help": {"text": HELP}, "properties": {"tags": ["maintainability", "duplication"]}})
    });
    let notification = |skipped: &Skipped| {
        json!({"level": "error", "message": message(&skipped.reason),
               "locations": [{"physicalLocation": {"artifactLocation": artifact(&report.relative(&skipped.path))}}]})
    };
    let mut run = json!({
        "tool": {"driver": {"name": "twinlens", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "invocations": [{
            "executionSuccessful": report.skipped.is_empty(),
            "toolExecutionNotifications": report.skipped.iter().map(notification).collect::<Value>(),
        }],
    });
    run["results"] = issues(report).iter().map(|issue| result(report, issue)).collect();
    let mut log = json!({"$schema": SCHEMA, "version": "2.1.0"});
    log["runs"] = Value::Array(vec![run]);
    Ok(writeln!(out, "{log}")?)
}

fn result(report: &Report, issue: &Issue) -> Value {
    let name = |copy: &Spot| wording::method_at(report.index, copy.method, copy.lines.start);
    let related = (1..).zip(&issue.copies).map(|(id, copy)| {
        json!({"id": id, "physicalLocation": location(report, copy), "message": message(&name(copy))})
    });
    // GitHub shows only the related locations that the message links to.
    let links = (1..).zip(&issue.copies).map(|(id, copy)| {
        let file = wording::file_name(report.index, copy.method.file);
        format!("[{}:{}]({id})", literal(&file), copy.lines.start)
    });
    let level = match report.project.settings().severity {
        Severity::Error => "error",
        Severity::Auto | Severity::Warning => "warning",
        Severity::Information | Severity::Hint => "note",
    };
    let signature = report.index.method(issue.spot.method).signature.as_str();
    json!({
        "ruleId": issue.rule.id(),
        "ruleIndex": issue.rule as usize,
        "level": level,
        "message": {"text": format!("{}. See {}.", literal(&issue.message), links.collect::<Vec<_>>().join(", "))},
        "locations": [{
            "physicalLocation": location(report, &issue.spot),
            "logicalLocations": [{"fullyQualifiedName": signature, "kind": "function"}],
        }],
        "relatedLocations": related.collect::<Value>(),
        "partialFingerprints": {"twinlens/v1": issue.fingerprint},
    })
}

fn location(report: &Report, spot: &Spot) -> Value {
    json!({"artifactLocation": artifact(report.path(spot.method.file)),
           "region": {"startLine": spot.lines.start, "endLine": spot.lines.end}})
}

fn artifact(path: &str) -> Value {
    json!({"uri": utf8_percent_encode(path, ESCAPED_IN_URI).to_string()})
}

fn message(text: &str) -> Value {
    json!({"text": literal(text)})
}

/// In a message, brackets would make a link and braces a placeholder.
fn literal(text: &str) -> String {
    let mut literal = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '\\' | '[' | ']' => literal.extend(['\\', character]),
            '{' | '}' => literal.extend([character; 2]),
            _ => literal.push(character),
        }
    }
    literal
}
