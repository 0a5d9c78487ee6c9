//! Diagnostics: on the name of a method with a strong twin or in the making, on the first line of a
//! copied block, and on changed lines that a twin did not get.

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, Range};

use super::drift;
use super::typing::Hint;
use super::verdicts::Verdicts;
use super::view::{OpenFile, Target};
use crate::clones::{CopiedBlock, DriftedLines, MethodFinding, Place, Straggler, Twin};
use crate::report::{self, wording};
use crate::workspace::Severity;

/// In the order of the file.
pub fn diagnostics(file: &OpenFile) -> Vec<Diagnostic> {
    let Verdicts { methods, blocks, drifts, hint } = file.verdicts;
    let methods = methods.iter().map(|(method, is_new)| (of_method(file, method), *is_new));
    let blocks = blocks.iter().map(|(block, is_new)| (of_block(file, block), *is_new));
    let drifts = drifts.iter().flat_map(|drift| &drift.changes).map(|change| (of_drift(file, change), true));
    let rated = |(diagnostic, is_new)| Diagnostic { severity: Some(severity(file, is_new)), ..diagnostic };
    let mut all: Vec<Diagnostic> = methods.chain(blocks).chain(drifts).map(rated).collect();
    all.extend(hint.map(|hint| of_hint(file, hint)));
    all.sort_by_key(|diagnostic| diagnostic.range);
    all
}

fn of_drift(file: &OpenFile, change: &DriftedLines) -> Diagnostic {
    let index = file.view.index();
    let twin = |twin: &Straggler| DiagnosticRelatedInformation {
        message: format!("{}, not changed", index.method(twin.id).signature),
        location: drift::location(&file.view, twin),
    };
    let message = report::drift::message(index, change);
    diagnostic("drift", file.trimmed(change.lines), message, change.twins.iter().map(twin).collect())
}

/// A guess, so it is never more than information.
fn of_hint(file: &OpenFile, Hint { name: [start, end], existing, .. }: Hint) -> Diagnostic {
    let view = &file.view;
    let message = format!("Looks like the start of {}", wording::method(view.index(), existing));
    let range = view.capabilities.encoding.range(start, end);
    let severity = match severity(file, false) {
        DiagnosticSeverity::Hint => DiagnosticSeverity::Hint,
        _ => DiagnosticSeverity::Information,
    };
    let related = vec![related(view.method(existing), "starts the same way")];
    Diagnostic { severity: Some(severity), ..diagnostic("already-exists", range, message, related) }
}

fn of_method(file: &OpenFile, method: &MethodFinding) -> Diagnostic {
    let view = &file.view;
    let twin =
        |twin: &Twin| related(view.method(twin.id), &format!("{}% similar", twin.score.similarity.percent()));
    let message = wording::clone_message(view.index(), method.shown());
    diagnostic("clone", view.name_range(method.id), message, method.shown().iter().map(twin).collect())
}

fn of_block(file: &OpenFile, block: &CopiedBlock) -> Diagnostic {
    let copy =
        |copy: &Place| related(file.view.block(copy), &wording::counted(copy.lines.count() as usize, "line"));
    let message = wording::block_message(file.view.index(), block);
    diagnostic(
        "copied-block",
        file.first_line(&block.place),
        message,
        block.copies.iter().map(copy).collect(),
    )
}

fn related(target: Target, detail: &str) -> DiagnosticRelatedInformation {
    DiagnosticRelatedInformation {
        message: format!("{}, {detail}", target.side.name),
        location: target.location(),
    }
}

fn diagnostic(
    code: &str,
    range: Range,
    message: String,
    related: Vec<DiagnosticRelatedInformation>,
) -> Diagnostic {
    Diagnostic {
        range,
        code: Some(Code::String(code.to_owned())),
        source: Some("twinlens".to_owned()),
        message: Message::String(message),
        related_information: Some(related),
        ..Diagnostic::default()
    }
}

fn severity(file: &OpenFile, is_new: bool) -> DiagnosticSeverity {
    match file.view.analysis.roots().settings().severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Auto if is_new => DiagnosticSeverity::Warning,
        Severity::Auto | Severity::Information => DiagnosticSeverity::Information,
        Severity::Hint => DiagnosticSeverity::Hint,
    }
}
