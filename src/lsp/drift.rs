//! The code actions on drifted lines: make the same change in a twin, or go there.

use gen_lsp_types::{CodeAction, Location, TextEdit};

use super::actions::{self, MAX_OFFERED};
use super::view::{OpenFile, View};
use super::{commands, convert};
use crate::clones::{Drift, ReplayTexts, Straggler};
use crate::java::{LineSpan, Lines};
use crate::report::wording;

pub fn actions(file: &OpenFile, lines: LineSpan) -> Vec<CodeAction> {
    let mut changes =
        file.verdicts.drifts.iter().flat_map(|drift| drift.changes.iter().map(move |change| (drift, change)));
    let Some((drift, change)) = changes.find(|(_, change)| change.lines.overlap(lines) > 0) else {
        return Vec::new();
    };
    let of_twin = |twin: &Straggler| {
        let label = wording::method_at(file.view.index(), twin.id, twin.line);
        let visit = actions::run(commands::go_to_twin(format!("Go to {label}"), &location(&file.view, twin)));
        let title = format!("Make the same change in {label}");
        let edit =
            edits(file, drift, twin).map(|edits| actions::change(title, file.view.uri(twin.id.file), edits));
        edit.into_iter().chain([visit])
    };
    change.twins.iter().take(MAX_OFFERED).flat_map(of_twin).collect()
}

pub fn location(view: &View, twin: &Straggler) -> Location {
    Location {
        uri: view.uri(twin.id.file),
        range: convert::whole_lines(LineSpan { start: twin.line, end: twin.line }),
    }
}

fn edits(file: &OpenFile, drift: &Drift, twin: &Straggler) -> Option<Vec<TextEdit>> {
    let (analysis, encoding) = (file.view.analysis, file.view.capabilities.encoding);
    let before = analysis.past().before(&analysis.index().file(drift.method.file).path)?;
    let twin_text = analysis.text(twin.id.file)?;
    let texts = ReplayTexts { old: &before.text, new: file.text, twin: &twin_text };
    let lines = Lines::new(&twin_text);
    let replacements = analysis.detector().replay(drift, before.java(), twin.id, &texts)?.into_iter();
    let edits = replacements.map(|found| {
        let [start, end] = [found.bytes.start, found.bytes.end].map(|offset| lines.position(offset));
        // After bytes that could not be decoded, the editor counts other columns than these.
        let before =
            [start, end].map(|at| &twin_text[lines.start(at.line) as usize..][..at.utf8_column as usize]);
        let is_sure = !before.into_iter().chain([&*found.text]).any(|text| text.contains('\u{fffd}'));
        is_sure.then(|| TextEdit { range: encoding.range(start, end), new_text: found.text })
    });
    edits.collect()
}
