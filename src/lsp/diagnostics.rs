//! Diagnostics: on the name of a method with a strong twin, and on the first line of a copied block.

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, Range};

use super::view::{OpenFile, Target};
use crate::clones::{CopiedBlock, MethodFinding, Place, Twin};
use crate::report::wording;
use crate::workspace::Severity;

/// In the order of the file.
pub fn diagnostics(file: &OpenFile) -> Vec<Diagnostic> {
    let methods = file.findings.methods.iter().filter(|method| method.diagnostic);
    let blocks = file.findings.blocks.iter().filter(|block| block.diagnostic);
    let mut all: Vec<Diagnostic> = methods
        .map(|method| of_method(file, method))
        .chain(blocks.map(|block| of_block(file, block)))
        .collect();
    all.sort_by_key(|diagnostic| diagnostic.range);
    all
}

fn of_method(file: &OpenFile, method: &MethodFinding) -> Diagnostic {
    let view = &file.view;
    let twin =
        |twin: &Twin| related(view.method(twin.id), &format!("{}% similar", twin.score.similarity.percent()));
    let message = wording::clone_message(view.index(), method.shown());
    diagnostic(file, "clone", view.name_range(method.id), message, method.shown().iter().map(twin).collect())
}

fn of_block(file: &OpenFile, block: &CopiedBlock) -> Diagnostic {
    let copy =
        |copy: &Place| related(file.view.block(copy), &wording::counted(copy.lines.count() as usize, "line"));
    let message = wording::block_message(file.view.index(), block);
    diagnostic(
        file,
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
    file: &OpenFile,
    code: &str,
    range: Range,
    message: String,
    related: Vec<DiagnosticRelatedInformation>,
) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity(file)),
        code: Some(Code::String(code.to_owned())),
        source: Some("twinlens".to_owned()),
        message: Message::String(message),
        related_information: Some(related),
        ..Diagnostic::default()
    }
}

fn severity(file: &OpenFile) -> DiagnosticSeverity {
    match file.view.analysis.roots().settings().severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Auto | Severity::Information => DiagnosticSeverity::Information,
        Severity::Hint => DiagnosticSeverity::Hint,
    }
}
