//! Code actions on the header of a method with twins and on the first line of a copied block.
//! They offer all that a lens does, since Helix shows no lenses.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind, Command, Range, TextEdit, Uri,
    WorkspaceEdit,
};
use serde_json::{Value, json};

use super::view::{OpenFile, Side, Target};
use super::{accept, commands, convert, drift, lenses};
use crate::clones::{CopiedBlock, MethodFinding, Twin};
use crate::java::{Insertion, LineSpan, suppress_lines, suppress_method};
use crate::report::wording;

/// The twins that get actions of their own. More would bury the actions of the Java server.
pub const MAX_OFFERED: usize = 3;

pub fn actions(file: &OpenFile, params: &CodeActionParams) -> Vec<Value> {
    let is_wanted = |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    if params.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(is_wanted)) {
        return Vec::new();
    }
    let lines = convert::lines_of(params.range);
    let method = file.methods().find(|(finding, _)| {
        let method = file.view.index().method(finding.id);
        lines.overlap(LineSpan { start: method.lines.start, end: method.name_start.line }) > 0
    });
    let block = lenses::blocks(file).find(|block| lines.contains(block.place.lines.start));
    let of_method = method.into_iter().flat_map(|(method, twins)| of_method(file, method, twins));
    let of_block = block.into_iter().flat_map(|block| of_block(file, block));
    let all =
        drift::actions(file, lines).into_iter().chain(of_hint(file, lines)).chain(of_method).chain(of_block);
    let all = all.chain(same_job(file, params));
    if file.view.capabilities.action_literals {
        all.map(|action| json!(action)).collect()
    } else {
        all.filter_map(|action| Some(json!(action.command?))).collect()
    }
}

fn of_method(file: &OpenFile, finding: &MethodFinding, twins: &[Twin]) -> Vec<CodeAction> {
    let (view, index) = (&file.view, file.view.index());
    let copies = twins.iter().map(|twin| (wording::method(index, twin.id), view.method(twin.id)));
    let mut actions = visits(file, &view.method(finding.id).side, copies);
    let insertions = suppress_method(file.text, index.method(finding.id));
    actions.push(edit(file, "Mark as intended with @SuppressWarnings(\"twinlens\")", insertions));
    if accept::is_possible(view, finding) {
        let title = "Accept the whole group in twinlens.toml".to_owned();
        actions.push(run(commands::accept_group(title, file.uri, view.name_range(finding.id).start)));
    }
    actions
}

/// Only for a user who asks, or every method would have a light bulb.
fn same_job(file: &OpenFile, params: &CodeActionParams) -> Option<CodeAction> {
    let java = &file.view.index().file(file.view.file_id(file.uri)?).java;
    let line = convert::lines_of(params.range).start;
    let is_asked = params.context.trigger_kind == Some(CodeActionTriggerKind::Invoked);
    java.method_at(line).filter(|&at| is_asked && line <= java.methods[at].name_start.line)?;
    let title = "Find methods that do the same job".to_owned();
    Some(run(commands::same_job(title, file.view.capabilities, file.uri, params.range.start)))
}

fn of_hint(file: &OpenFile, lines: LineSpan) -> Option<CodeAction> {
    let has_lens = |id| file.methods().any(|(method, _)| Some(method.id) == id);
    let hint =
        file.verdicts.hint.filter(|hint| lines.contains(hint.name[0].line) && !has_lens(hint.indexed))?;
    let title = format!("Go to {}", wording::method(file.view.index(), hint.existing));
    Some(run(commands::go_to_twin(title, &file.view.method(hint.existing).location())))
}

fn of_block(file: &OpenFile, block: &CopiedBlock) -> Vec<CodeAction> {
    let view = &file.view;
    let copies = block
        .copies
        .iter()
        .map(|copy| (wording::method_at(view.index(), copy.method, copy.lines.start), view.block(copy)));
    let mut actions = visits(file, &view.block(&block.place).side, copies);
    actions.push(edit(
        file,
        "Mark as intended with // twinlens:off",
        suppress_lines(file.text, block.place.lines),
    ));
    actions
}

/// "Go to" and "Compare with" for the first few copies, each given with its label.
fn visits(file: &OpenFile, own: &Side, copies: impl Iterator<Item = (String, Target)>) -> Vec<CodeAction> {
    let visit = |(label, copy): (String, Target)| {
        let compare =
            commands::compare(format!("Compare with {label}"), file.view.capabilities, [own, &copy.side]);
        [commands::go_to_twin(format!("Go to {label}"), &copy.location()), compare]
    };
    copies.take(MAX_OFFERED).flat_map(visit).map(run).collect()
}

pub fn run(command: Command) -> CodeAction {
    CodeAction { command: Some(command.clone()), ..action(command.title) }
}

fn edit(file: &OpenFile, title: &str, insertions: Vec<Insertion>) -> CodeAction {
    let edit = |insertion: Insertion| {
        let at = file.view.capabilities.encoding.position(file.lines().position(insertion.offset));
        TextEdit { range: Range { start: at, end: at }, new_text: insertion.text }
    };
    change(title.to_owned(), file.uri.clone(), insertions.into_iter().map(edit).collect())
}

pub fn change(title: String, uri: Uri, edits: Vec<TextEdit>) -> CodeAction {
    let edit = WorkspaceEdit { changes: Some([(uri, edits)].into()), ..WorkspaceEdit::default() };
    CodeAction { edit: Some(edit), ..action(title) }
}

fn action(title: String) -> CodeAction {
    CodeAction { title, kind: Some(CodeActionKind::QuickFix), ..CodeAction::default() }
}
