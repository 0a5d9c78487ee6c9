//! What is said of an open file beyond its twins: which findings are new, its drift, and the typing hint.

use super::analysis::Analysis;
use super::document::Document;
use super::typing::{self, Hint};
use crate::clones::{CopiedBlock, Drift, Findings, MethodFinding, Review};
use crate::index::MethodId;

/// Its ids hold for one revision of the analysis.
#[derive(Default)]
pub struct Verdicts {
    /// The findings that get a diagnostic, each with whether uncommitted work brought it about.
    pub methods: Vec<(MethodFinding, bool)>,
    pub blocks: Vec<(CopiedBlock, bool)>,
    pub drifts: Vec<Drift>,
    pub hint: Option<Hint>,
}

impl Verdicts {
    pub fn of(analysis: &Analysis, document: &Document) -> Verdicts {
        let (detector, past, settings) = (analysis.detector(), analysis.past(), analysis.roots().settings());
        let Some(file) = analysis.index().file_id(&document.path) else { return Verdicts::default() };
        let review = past.known().review(analysis.index());
        let Findings { methods, blocks } = flagged(analysis, document, &review);
        let mut verdicts = Verdicts {
            methods: methods
                .into_iter()
                .map(|found| (adds_clone(&review, &found), found))
                .map(swap)
                .collect(),
            blocks: blocks.into_iter().map(|found| (adds_copy(&review, &found), found)).map(swap).collect(),
            ..Verdicts::default()
        };
        let texts = past.before(&document.path).zip(analysis.buffer_text(&document.path));
        let Some((before, text)) = texts.filter(|(before, text)| before.text != *text) else {
            return verdicts;
        };
        if settings.drift {
            verdicts.drifts = detector.drift(file, before.java());
        }
        if let Some(cursor) = document.cursor.filter(|_| settings.already_exists && document.text == text) {
            let is_flagged = |id: MethodId| verdicts.methods.iter().any(|(found, _)| found.id == id);
            verdicts.hint = typing::hint(detector, file, text, cursor, before, is_flagged);
        }
        verdicts
    }
}

fn swap<A, B>((a, b): (A, B)) -> (B, A) {
    (b, a)
}

/// The findings with a diagnostic, once a baseline and `only-new` have had their say.
fn flagged(analysis: &Analysis, document: &Document, uncommitted: &Review) -> Findings {
    let (path, past) = (&document.path, analysis.past());
    if !past.is_loaded() && analysis.roots().project_around(path).baseline_path().is_some() {
        return Findings::default();
    }
    let mut findings = document.findings.clone();
    if let Some(baseline) = past.baseline(path) {
        findings = baseline.review(analysis.index()).only_new(findings);
    }
    if analysis.roots().settings().only_new {
        findings = uncommitted.only_new(findings);
    }
    findings.methods.retain(|method| method.diagnostic);
    findings.blocks.retain(|block| block.diagnostic);
    findings
}

/// An original counts too, if only new copies give it its diagnostic.
fn adds_clone(review: &Review, finding: &MethodFinding) -> bool {
    review.is_new_finding(finding)
        || finding.twins.iter().filter(|twin| twin.strong).all(|twin| review.is_new_method(twin.id))
}

fn adds_copy(review: &Review, block: &CopiedBlock) -> bool {
    let seen_from = |place| CopiedBlock { place, ..block.clone() };
    review.is_new_block(block)
        || block.copies.iter().all(|copy| review.is_new_block(&seen_from(copy.clone())))
}
