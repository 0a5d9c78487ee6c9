//! Hover on a name that has twins, or on a flagged block: the copies, and how the best one differs.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Position, Range};

use super::view::{OpenFile, Target};
use crate::clones::{CopiedBlock, Difference, Excerpt, Mark, Twin};
use crate::index::{Index, MethodId};
use crate::report::spot::Spot;
use crate::report::{printable, wording};

const MAX_RENAMES: usize = 6;
const MAX_CHANGED_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 120;

pub fn hover(file: &OpenFile, position: Position) -> Option<Hover> {
    let holds = |range: &Range| range.start <= position && position <= range.end;
    let mut page = Page { markdown: file.view.capabilities.markdown, text: String::new() };
    let mut names = file.methods().map(|(method, twins)| (file.view.name_range(method.id), method.id, twins));
    let range = if let Some((range, id, twins)) = names.find(|(range, ..)| holds(range)) {
        describe_method(&mut page, file, id, twins);
        range
    } else {
        let is_here = |block: &&CopiedBlock| block.diagnostic && block.place.lines.start - 1 == position.line;
        let block = file.findings.blocks.iter().find(is_here)?;
        describe_block(&mut page, file, block);
        Some(file.first_line(&block.place)).filter(holds)?
    };
    let kind = if page.markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let value = Some(page.text.trim().to_owned()).filter(|text| !text.is_empty())?;
    Some(Hover { contents: Contents::MarkupContent(MarkupContent { kind, value }), range: Some(range) })
}

fn describe_method(page: &mut Page, file: &OpenFile, id: MethodId, twins: &[Twin]) {
    let (view, index) = (&file.view, file.view.index());
    let flagged = file.verdicts.methods.iter().find(|(method, _)| method.id == id);
    let named = flagged
        .filter(|_| view.capabilities.diagnostics_in_hover)
        .map_or(&[][..], |(method, _)| method.shown());
    let listed: Vec<&Twin> =
        twins.iter().filter(|twin| named.iter().all(|named| named.id != twin.id)).collect();
    match listed.len() {
        0 => {}
        _ if !named.is_empty() => page.paragraph("Also:"),
        1 => page.paragraph("Twin:"),
        _ => page.paragraph("Twins:"),
    }
    for twin in listed {
        let similarity = format!(", {}% similar", twin.score.similarity.percent());
        page.item(index, twin.id, view.method(twin.id), &similarity);
    }
    let best = index.method(twins[0].id);
    if let Some(text) = view.analysis.text(twins[0].id.file) {
        let difference =
            Difference::between(Excerpt::of(index.method(id), file.text), Excerpt::of(best, &text));
        describe_difference(page, &difference, best.signature.qualified_name());
    }
}

fn describe_block(page: &mut Page, file: &OpenFile, block: &CopiedBlock) {
    let (view, index) = (&file.view, file.view.index());
    let is_flagged = file.verdicts.blocks.iter().any(|(flagged, _)| flagged.place == block.place);
    if !(is_flagged && view.capabilities.diagnostics_in_hover) {
        let lines = wording::counted(block.place.lines.count() as usize, "line");
        page.paragraph(&format!("This block of {lines} is also in:"));
        for copy in &block.copies {
            page.item(index, copy.method, view.block(copy), "");
        }
    }
    let best = &block.copies[0];
    if let Some(text) = view.analysis.text(best.method.file) {
        let [own, other] = [&block.place, best].map(Spot::of_block);
        let difference = Difference::between(own.excerpt(index, file.text), other.excerpt(index, &text));
        describe_difference(page, &difference, index.method(best.method).signature.qualified_name());
    }
}

fn describe_difference(page: &mut Page, difference: &Difference, other: &str) {
    let other = page.code(other);
    let renames = wording::renames(difference, MAX_RENAMES);
    if !renames.is_empty() {
        page.paragraph(&format!("Renamed in {other}: {}", page.code(&renames)));
    }
    let changed = changed_lines(difference);
    if changed.is_empty() {
        page.paragraph(&if renames.is_empty() {
            format!("Identical to {other}.")
        } else {
            "Nothing else differs.".into()
        });
        return;
    }
    page.paragraph(&format!("From here (-) to {other} (+):"));
    page.difference(&changed[..changed.len().min(MAX_CHANGED_LINES)]);
    if changed.len() > MAX_CHANGED_LINES {
        page.paragraph(&format!(
            "and {}",
            wording::counted(changed.len() - MAX_CHANGED_LINES, "more changed line")
        ));
    }
}

/// The lines with real changes, each after its sign.
fn changed_lines(difference: &Difference) -> Vec<String> {
    let rows = difference.rows();
    let mut lines = Vec::new();
    for run in rows.chunk_by(|a, b| a.mark == b.mark).filter(|run| run[0].mark == Mark::Changed) {
        for (side, sign) in ['-', '+'].into_iter().enumerate() {
            let own = run.iter().filter_map(|row| Some(&difference.sides[side].lines[row.lines[side]?]));
            lines.extend(own.filter(|line| !line.lexemes.is_empty()).map(|line| {
                let code = line.text.trim().replace('\t', " ");
                match code.char_indices().nth(MAX_LINE_CHARS) {
                    Some((end, _)) => format!("{sign} {}…", printable(&code[..end])),
                    None => format!("{sign} {}", printable(&code)),
                }
            }));
        }
    }
    lines
}

/// Markdown or plain text. Users' text only ever goes in code spans and fences that it cannot close.
struct Page {
    markdown: bool,
    text: String,
}

impl Page {
    fn paragraph(&mut self, text: &str) {
        self.text += &format!("\n\n{text}");
    }

    fn item(&mut self, index: &Index, id: MethodId, target: Target, detail: &str) {
        let line = target.selection_range.start.line + 1;
        let name = self.code(index.method(id).signature.qualified_name());
        let place = self.code(&format!("{}:{line}", wording::file_name(index, id.file)));
        self.text += &format!("\n- {name} ({place}){detail}");
    }

    fn difference(&mut self, lines: &[String]) {
        let lines = lines.join("\n");
        let fence = "`".repeat(longest_backticks(&lines).max(2) + 1);
        self.text +=
            &if self.markdown { format!("\n{fence}diff\n{lines}\n{fence}") } else { format!("\n{lines}") };
    }

    fn code(&self, text: &str) -> String {
        let text = printable(text);
        match longest_backticks(&text) {
            _ if !self.markdown => text.into_owned(),
            0 => format!("`{text}`"),
            longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
        }
    }
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
