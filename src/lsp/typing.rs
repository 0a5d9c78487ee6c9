//! Finds the method that is being written, and what it is turning into: [`hint`].

use std::borrow::Cow;

use super::past::OldFile;
use crate::clones::{Detector, Draft, MIN_TYPED_TOKENS};
use crate::index::{FileId, MethodId};
use crate::java::{self, JavaFile, Kind, Lines, Method, Position};

/// A method in the making, by the place of its name, and the one that it looks like the start of.
#[derive(Clone, Copy)]
pub struct Hint {
    pub name: [Position; 2],
    pub indexed: Option<MethodId>,
    pub existing: MethodId,
}

/// `cursor` is the byte at which the last edit ended. A method is being written if it is not in the
/// old file, and either lacks its last brace or has only closing brackets after the cursor's line.
pub fn hint(detector: &Detector, file: FileId, text: &str, cursor: u32, before: &OldFile) -> Option<Hint> {
    let java = &detector.index().file(file).java;
    let around = |methods: &[Method], cursor: u32| {
        // The editor may have put the cursor on a new line after the last token.
        let is_around =
            |method: &Method| method.bytes.start < cursor && (cursor < method.bytes.end || !method.closed);
        let last_started = methods.iter().rposition(|method| method.bytes.start < cursor)?;
        let mut outwards =
            std::iter::successors(Some(last_started), |&at| methods[at].parent.map(|at| at as usize));
        outwards.find(|&at| is_around(&methods[at]))
    };
    let indexed = around(&java.methods, cursor).map(|index| MethodId { file, index: index as u32 });
    let (method, offset) = match indexed {
        Some(id) => (Cow::Borrowed(detector.index().method(id)), 0),
        None => {
            let (start, mut short) = short_methods(java, text, cursor)?;
            (Cow::Owned(short.swap_remove(around(&short, cursor - start)?)), start)
        }
    };
    let end = (offset + method.bytes.end) as usize;
    let after_line = text
        .get(cursor as usize..end)
        .and_then(|rest| rest.split_once(['\n', '\r']))
        .map_or("", |(_, rest)| rest);
    let is_closer = |kind| matches!(kind, Kind::CloseBrace | Kind::CloseParen | Kind::Semicolon);
    let closers = java::lex(after_line).lexemes;
    if !closers.iter().all(|lexeme| is_closer(lexeme.kind())) || was_there(&method, before.java()) {
        return None;
    }
    let typed = method.code.body().len().checked_sub(closers.len())?;
    let placed = Method::clone(&method);
    let existing = detector.beginning(Draft { file, method: &moved(placed, offset), indexed, typed })?;
    let name = match indexed {
        Some(_) => [method.name_start, method.name_end],
        None => {
            let (part, whole) = (Lines::new(&text[offset as usize..end]), Lines::new(text));
            [method.name_start, method.name_end]
                .map(|at| whole.position(offset + part.start(at.line) + at.utf8_column))
        }
    };
    Some(Hint { name, indexed, existing })
}

/// The methods that are too short for the index, between the indexed ones on each side of the cursor,
/// and the offset that their places count from. Parsing the whole text again would slow each edit.
fn short_methods(java: &JavaFile, text: &str, cursor: u32) -> Option<(u32, Vec<Method>)> {
    let spans = || java.methods.iter().map(|method| &method.bytes);
    let start = spans().map(|bytes| bytes.end).filter(|&end| end <= cursor).max().unwrap_or(0);
    let end =
        spans().map(|bytes| bytes.start).filter(|&start| start >= cursor).min().unwrap_or(text.len() as u32);
    Some((start, java::parse(&text[start as usize..end as usize], MIN_TYPED_TOKENS).ok()?.methods))
}

fn moved(mut method: Method, offset: u32) -> Method {
    method.bytes = offset + method.bytes.start..offset + method.bytes.end;
    method
}

/// Without the class, which a method parsed on its own does not know.
fn was_there(method: &Method, before: &JavaFile) -> bool {
    let own = &method.signature;
    before
        .methods
        .iter()
        .any(|old| old.signature.name() == own.name() && old.signature.parameters().eq(own.parameters()))
}
