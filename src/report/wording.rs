//! The sentences that the editor and every report share. They are plain text: each format escapes them.

use std::fmt::Write;

use crate::clones::{CopiedBlock, Difference, Entry, Group, Hunk, MAX_TWINS, Twin};
use crate::index::{FileId, Index, MethodId};
use crate::java::{Kind, TokenType};
use crate::similarity::CloneKind;

/// "1 method", "1,200 methods".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}

pub fn file_name(index: &Index, file: FileId) -> String {
    index.file(file).path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// "Text.pad (Text.java:41)".
pub fn method_at(index: &Index, id: MethodId, line: u32) -> String {
    format!("{} ({}:{line})", index.method(id).signature.qualified_name(), file_name(index, id.file))
}

/// "Text.pad (Text.java:41)", with the line of the method's name.
pub fn method(index: &Index, id: MethodId) -> String {
    method_at(index, id, index.method(id).name_start.line)
}

/// "Possible clone of Text.pad (Text.java:41), 91% similar, and 2 more". `twins` is not empty.
pub fn clone_message(index: &Index, twins: &[Twin]) -> String {
    let best = twins[0];
    format!(
        "Possible clone of {}, {}% similar{}",
        method(index, best.id),
        best.score.similarity.percent(),
        others(twins.len())
    )
}

/// "These 12 lines are also in Text.pad (Text.java:44), and 1 more".
pub fn block_message(index: &Index, block: &CopiedBlock) -> String {
    let copy = &block.copies[0];
    let lines = match block.place.lines.count() {
        1 => "This line is".to_owned(),
        count => format!("These {count} lines are"),
    };
    format!(
        "{lines} also in {}{}",
        method_at(index, copy.method, copy.lines.start),
        others(block.copies.len())
    )
}

fn others(count: usize) -> String {
    match count {
        0 | 1 => String::new(),
        2..MAX_TWINS => format!(", and {} more", count - 1),
        _ => format!(", and at least {} more", count - 1),
    }
}

/// "3 copies of Text.pad", or "A and B share 9 methods".
pub fn entry_title(index: &Index, entry: &Entry, groups: &[Group]) -> String {
    if let [only] = entry.groups[..] {
        let group = &groups[only];
        return format!(
            "{} copies of {}",
            group.members.len(),
            index.method(group.centre).signature.qualified_name()
        );
    }
    let class = |&file: &FileId| file_name(index, file).trim_end_matches(".java").to_owned();
    let mut names: Vec<String> = entry.files.iter().map(class).collect();
    names.sort();
    names.dedup();
    let classes = match &names[..] {
        [name] => format!("{} classes named {name}", entry.files.len()),
        [first @ .., last] if names.len() <= 3 && names.len() == entry.files.len() => {
            format!("{} and {last}", first.join(", "))
        }
        _ => format!("{}, {} and {}", names[0], names[1], counted(entry.files.len() - 2, "other file")),
    };
    format!("{classes} share {} methods", entry.groups.len())
}

/// "identical", "renamed" or "at least 85% similar".
pub fn likeness(group: &Group) -> String {
    match group.kind {
        CloneKind::Exact => "identical".to_owned(),
        CloneKind::Renamed if group.similarity.percent() == 100 => {
            "the same but for names and literals".to_owned()
        }
        _ if group.members.len() == 2 => format!("{}% similar", group.similarity.percent()),
        _ => format!("at least {}% similar", group.similarity.percent()),
    }
}

/// "count → total, Foo → Bar, and 2 more", or nothing without renames.
pub fn renames(difference: &Difference, most: usize) -> String {
    list(difference.renames.iter().map(|[from, to]| format!("{from} → {to}")).collect(), most, ", ")
}

/// "`<` → `<=`; adds `log(x);`": the real changes from the first body to the second, or nothing.
pub fn changes(difference: &Difference, most: usize) -> String {
    let describe =
        |[a, b]: Hunk| match [difference.sides[0].code(a), difference.sides[1].code(b)].map(shorten) {
            [old, new] if old.is_empty() => format!("adds `{new}`"),
            [old, new] if new.is_empty() => format!("drops `{old}`"),
            [old, new] => format!("`{old}` → `{new}`"),
        };
    // Brackets and `final` alone tell a reader nothing.
    let is_telling = |hunk: &Hunk| {
        let mut lexemes =
            difference.sides.iter().zip(hunk).flat_map(|(side, range)| &side.lexemes[range.clone()]);
        lexemes
            .any(|lexeme| lexeme.kind() != Kind::Final && lexeme.kind().token_type() != TokenType::Separator)
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let changes = difference.body_hunks().into_iter().filter(is_telling).map(describe);
    list(changes.filter(|change| seen.insert(change.clone())).collect(), most, "; ")
}

fn list(items: Vec<String>, most: usize, separator: &str) -> String {
    let mut text = items[..items.len().min(most)].join(separator);
    if items.len() > most {
        let _ = write!(text, "{separator}and {} more", items.len() - most);
    }
    text
}

fn shorten(code: String) -> String {
    const LONGEST: usize = 40;
    let line = code.split_whitespace().take(LONGEST).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
