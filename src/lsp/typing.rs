//! Finds the method that is being written, and what it is turning into: [`hint`].

use std::borrow::Cow;

use super::past::OldFile;
use crate::clones::Detector;
use crate::clones::beginning::{Draft, MIN_TYPED_TOKENS};
use crate::index::{FileId, MethodId};
use crate::java::{self, JavaFile, Kind, LineSpan, Lines, Method, Position};

/// A method in the making, by the place of its name, and the one that it looks like the start of.
#[derive(Clone, Copy)]
pub struct Hint {
    pub name: [Position; 2],
    pub indexed: Option<MethodId>,
    pub existing: MethodId,
}

/// `cursor` is the byte at which the last edit ended. A method is being written if it is not in the
/// old file, and either lacks its last brace or has only closing brackets after the cursor's line.
/// One that `is_flagged` as a clone needs no hint.
pub fn hint(
    detector: &Detector,
    file: FileId,
    text: &str,
    cursor: u32,
    before: &OldFile,
    is_flagged: impl Fn(MethodId) -> bool,
) -> Option<Hint> {
    let java = &detector.index().file(file).java;
    let indexed = around(&java.methods, cursor).map(|index| MethodId { file, index: index as u32 });
    let method = match indexed {
        Some(id) if is_flagged(id) => return None,
        Some(id) => Cow::Borrowed(detector.index().method(id)),
        None => Cow::Owned(short_method(java, text, cursor)?),
    };
    let after_line = text
        .get(cursor as usize..method.bytes.end as usize)
        .and_then(|rest| rest.split_once(['\n', '\r']))
        .map_or("", |(_, rest)| rest);
    let is_closer = |kind| matches!(kind, Kind::CloseBrace | Kind::CloseParen | Kind::Semicolon);
    let closers = java::lex(after_line).lexemes;
    if !closers.iter().all(|lexeme| is_closer(lexeme.kind())) || was_there(&method, before.java()) {
        return None;
    }
    let typed = method.code.body().len().checked_sub(closers.len())?;
    let existing = detector.beginning(Draft { file, method: &method, indexed, typed })?;
    Some(Hint { name: [method.name_start, method.name_end], indexed, existing })
}

/// The innermost method around the cursor.
fn around(methods: &[Method], cursor: u32) -> Option<usize> {
    // The editor may have put the cursor on a new line after the last token.
    let is_around =
        |method: &Method| method.bytes.start < cursor && (cursor < method.bytes.end || !method.closed);
    let last_started = methods.iter().rposition(|method| method.bytes.start < cursor)?;
    let mut outwards =
        std::iter::successors(Some(last_started), |&at| methods[at].parent.map(|at| at as usize));
    outwards.find(|&at| is_around(&methods[at]))
}

/// The method around the cursor, which is too short for the index. Parsing the whole text again would
/// slow each edit, so this reads between the indexed methods on each side, after the heads of the
/// classes that are open there: they tell a constructor, and a forced overload.
fn short_method(java: &JavaFile, text: &str, cursor: u32) -> Option<Method> {
    let above = java.methods.iter().filter(|method| method.bytes.end <= cursor);
    let above = above.max_by_key(|method| method.bytes.end);
    let below = java.methods.iter().map(|method| method.bytes.start).filter(|&start| start >= cursor).min();
    let start = above.map_or(0, |method| method.bytes.end);
    let classes = above.into_iter().flat_map(|method| method.signature.owner().split_terminator('.'));
    let heads: String = classes.map(|name| format!("class {}{{", name.trim_matches(['{', '}']))).collect();
    let part = [&heads, &text[start as usize..below.map_or(text.len(), |end| end as usize)]].concat();
    let mut methods = java::parse(&part, MIN_TYPED_TOKENS).ok()?.methods;
    let mut method = methods.swap_remove(around(&methods, cursor - start + heads.len() as u32)?);

    let in_text = |byte: u32| (start + byte).saturating_sub(heads.len() as u32);
    let (part, whole) = (Lines::new(&part), Lines::new(text));
    let position = |at: Position| whole.position(in_text(part.start(at.line) + at.utf8_column));
    (method.name_start, method.name_end) = (position(method.name_start), position(method.name_end));
    method.bytes = in_text(method.bytes.start)..in_text(method.bytes.end);
    method.lines =
        LineSpan { start: whole.line_of(method.bytes.start), end: whole.line_of(method.bytes.end - 1) };
    Some(method)
}

/// Without the class, which may have been renamed.
fn was_there(method: &Method, before: &JavaFile) -> bool {
    let own = &method.signature;
    before
        .methods
        .iter()
        .any(|old| old.signature.name() == own.name() && old.signature.parameters().eq(own.parameters()))
}
