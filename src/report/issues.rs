//! What the editor would show as diagnostics, for the formats that CI systems read: [`issues`].

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::spot::Spot;
use super::{Report, printable, relative, wording};
use crate::clones::{CopiedBlock, MethodFinding};
use crate::java::LineSpan;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Clone,
    CopiedBlock,
    Drift,
}

impl Rule {
    pub const ALL: [Rule; 3] = [Rule::Clone, Rule::CopiedBlock, Rule::Drift];

    /// The code of its diagnostics in the editor.
    pub fn id(self) -> &'static str {
        match self {
            Rule::Clone => "clone",
            Rule::CopiedBlock => "copied-block",
            Rule::Drift => "drift",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Rule::Clone => "A method is a copy of another",
            Rule::CopiedBlock => "A block of statements is also in another place",
            Rule::Drift => "A method was changed and its copy was not",
        }
    }
}

pub struct Issue {
    pub rule: Rule,
    pub spot: Spot,
    pub message: String,
    /// The best first.
    pub copies: Vec<Spot>,
    /// Unique in a report, and unchanged by edits for as long as the method keeps its file and signature.
    pub fingerprint: String,
}

/// In order of path and position.
pub fn issues(report: &Report) -> Vec<Issue> {
    let Report { index, survey, .. } = report;
    let issue = |rule, spot, message: String, copies| Issue {
        rule,
        spot,
        message: printable(&message).into_owned(),
        copies,
        fingerprint: String::new(),
    };
    let of_method = |finding: &MethodFinding| {
        let copies = finding.shown().iter().map(|twin| Spot::of_method(index, twin.id)).collect();
        let message = wording::clone_message(index, finding.shown());
        issue(Rule::Clone, Spot::of_method(index, finding.id), message, copies)
    };
    let of_block = |block: &CopiedBlock| {
        let copies = block.copies.iter().map(Spot::of_block).collect();
        issue(Rule::CopiedBlock, Spot::of_block(&block.place), wording::block_message(index, block), copies)
    };
    let methods = survey.methods.iter().filter(|finding| finding.diagnostic).map(of_method);
    let blocks = survey.blocks.iter().filter(|block| block.diagnostic).map(of_block);
    let drifts = report.drifted().map(|(method, change)| {
        let copies = change
            .twins
            .iter()
            .map(|twin| Spot::of_lines(twin.id, LineSpan { start: twin.line, end: twin.line }));
        issue(
            Rule::Drift,
            Spot::of_lines(method, change.lines),
            super::drift::message(index, change),
            copies.collect(),
        )
    });
    let mut issues: Vec<Issue> = methods.chain(blocks).chain(drifts).collect();
    issues.sort_by_key(|issue| (index.order(issue.spot.method), issue.spot.lines));
    let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
    for issue in &mut issues {
        let method = issue.spot.method;
        let path = relative(&index.file(method.file).path, report.project.root());
        let name = format!("{}\0{path}\0{}", issue.rule.id(), index.method(method).signature.as_str());
        let repeat = repeats.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        issue.fingerprint = format!("{:032x}", xxh3_128(format!("{name}\0{repeat}").as_bytes()));
    }
    issues
}
