//! `scan --diverged`: copies that have drifted apart, with just the lines that differ.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::text::{FAINT, PLACE, TITLE};
use super::wording::counted;
use super::{Report, printable};
use crate::clones::divergence::Slot;
use crate::clones::{Divergence, Excerpt, Sign, SignKind};
use crate::index::Index;
use crate::java::Lines;
use crate::workspace::{History, LastChange};

const MAX_LINES: usize = 6;
const MAX_CODE_CHARS: usize = 60;

pub struct Listed {
    pub divergence: Divergence,
    pub histories: [Option<History>; 2],
}

/// Which copy changed after the other, if that is known.
fn changed_last(histories: &[Option<History>; 2]) -> Option<usize> {
    let time = |history: &Option<History>| match history.as_ref()? {
        History::Committed(change) => Some(change.time),
        History::Uncommitted => Some(i64::MAX),
    };
    let [a, b] = [time(&histories[0])?, time(&histories[1])?];
    (a != b).then_some(usize::from(b > a))
}

/// "the later change: 5f0c2e91ab Allow no orders".
pub fn history_line(histories: &[Option<History>; 2], side: usize) -> Option<String> {
    let changed = if changed_last(histories) == Some(side) { "the later change" } else { "last change" };
    Some(match histories[side].as_ref()? {
        History::Committed(LastChange { commit, subject, .. }) => {
            format!("{changed}: {commit:.10} {}", printable(subject))
        }
        History::Uncommitted => format!("{changed}: not committed"),
    })
}

/// "A.parse has a check that B.parse lacks". `texts` are those of the two files.
pub fn title(index: &Index, divergence: &Divergence, texts: [&str; 2]) -> String {
    let (sign, methods) =
        (&divergence.signs[0], divergence.methods.each_ref().map(|piece| piece.method(index)));
    let mut names = methods.map(|method| method.signature.qualified_name());
    if names[0] == names[1] {
        names[1] = if divergence.methods[0].file() == divergence.methods[1].file() {
            "its overload"
        } else {
            "its namesake"
        };
    }
    let ([a, b], code) = (names, |side| code(index, divergence, sign, side, texts[side]));
    match &sign.kind {
        SignKind::Check => format!("{a} has a check that {b} lacks"),
        SignKind::Safeguard => format!("{a} has a safeguard that {b} lacks"),
        SignKind::Call => format!("{a} makes a call that {b} does not"),
        SignKind::Boundary => format!("{a} has `{}` where {b} has `{}`", code(0), code(1)),
        SignKind::Ignored { name, is_exception } => {
            let variable = if *is_exception { "an exception" } else { "a parameter" };
            format!("{a} uses {variable} that {b} ignores: `{name}`")
        }
        SignKind::Unedited(Slot::Condition | Slot::Operand) => format!("{a} has `{}` twice", code(0)),
        SignKind::Unedited(Slot::Branch) => format!("{a} has two branches that are the same"),
        SignKind::Unedited(Slot::Side) => format!("{a} has `{}` on both sides", code(0)),
        SignKind::MissedRename { old, new } => {
            let lines = if divergence.is_within_one(index) { "repeated lines of " } else { "" };
            let (name, line) = (methods[1].signature.qualified_name(), sign.lines[1].start);
            format!("`{old}` became `{new}` in {lines}{name}, but not on line {line}")
        }
    }
}

/// The start of one side of a sign, on one line.
pub fn code(index: &Index, divergence: &Divergence, sign: &Sign, side: usize, text: &str) -> String {
    let lexemes = Excerpt::of(divergence.methods[side].method(index), text).lexemes();
    let ([first, .., last] | [first @ last]) = &lexemes[sign.tokens[side].clone()] else {
        return String::new();
    };
    let words: Vec<&str> = text[first.start as usize..last.end as usize].split_whitespace().collect();
    let code = words.join(" ");
    code.char_indices().nth(MAX_CODE_CHARS).map(|(end, _)| format!("{}…", &code[..end])).unwrap_or(code)
}

fn texts(report: &Report, divergence: &Divergence) -> Option<[String; 2]> {
    Some([report.text(divergence.methods[0].file())?, report.text(divergence.methods[1].file())?])
}

pub fn write_text(out: &mut dyn Write, report: &Report, all: &[Listed], top: usize) -> Result<()> {
    for (rank, listed) in (1..).zip(all.iter().take(top)) {
        let divergence = &listed.divergence;
        let Some(texts) = texts(report, divergence) else { continue };
        let title = title(report.index, divergence, texts.each_ref().map(String::as_str));
        write!(out, "{TITLE}{rank:>2}. {}{TITLE:#}", printable(&title))?;
        if !divergence.is_within_one(report.index) {
            write!(out, ", {}% similar", divergence.similarity.percent())?;
        }
        writeln!(out)?;
        let copies: &[&[usize]] =
            if divergence.is_within_one(report.index) { &[&[1, 0]] } else { &[&[0], &[1]] };
        for sides in copies {
            write_copy(out, report, listed, sides, &Lines::new(&texts[sides[0]]))?;
        }
        writeln!(out)?;
    }
    let scanned = report.totals().scanned();
    match all.len() {
        0 => writeln!(out, "{TITLE}No diverged copies{TITLE:#} in {scanned}.")?,
        count => {
            writeln!(out, "{TITLE}{} of diverged copies{TITLE:#} in {scanned}.", counted(count, "pair"))?
        }
    }
    if all.len() > top {
        writeln!(out, "The likeliest faults are listed: --top N lists more, and --format json all.")?;
    }
    Ok(())
}

/// `sides` are those that one method has. Its heading is for the first.
fn write_copy(
    out: &mut dyn Write,
    report: &Report,
    listed: &Listed,
    sides: &[usize],
    lines: &Lines,
) -> Result<()> {
    let (Divergence { methods, signs, .. }, side) = (&listed.divergence, sides[0]);
    let (path, name) =
        (report.path(methods[side].file()), methods[side].method(report.index).signature.as_str());
    writeln!(
        out,
        "    {PLACE}{}:{}{PLACE:#}  {}",
        printable(path),
        signs[0].lines[side].start,
        printable(name)
    )?;
    let own = sides.iter().flat_map(|&side| {
        signs.iter().filter(move |sign| !sign.tokens[side].is_empty()).map(move |sign| sign.lines[side])
    });
    let mut numbers: Vec<u32> = own.flat_map(|span| (span.start..=span.end).take(MAX_LINES)).collect();
    let evidence: Vec<u32> = sides
        .iter()
        .filter_map(|&side| signs[0].evidence[side])
        .filter(|line| !numbers.contains(line))
        .collect();
    numbers.extend(&evidence);
    numbers.sort_unstable();
    numbers.dedup();
    let indent = |number: u32| lines.text(number).bytes().take_while(|byte| b" \t".contains(byte)).count();
    numbers.retain(|&number| !lines.text(number).trim().is_empty());
    let margin = numbers.iter().map(|&number| indent(number)).min().unwrap_or(0);
    for number in numbers {
        let code: String = lines.text(number)[margin..].replace('\t', "    ").chars().take(160).collect();
        match evidence.contains(&number) {
            true => writeln!(out, "    {FAINT}{number:>6} : {}{FAINT:#}", printable(&code))?,
            false => writeln!(out, "    {FAINT}{number:>6} |{FAINT:#} {}", printable(&code))?,
        }
    }
    if let Some(line) = history_line(&listed.histories, side) {
        writeln!(out, "      {FAINT}{line}{FAINT:#}")?;
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, report: &Report, all: &[Listed]) -> Result<()> {
    let entry = |listed: &Listed| {
        let divergence = &listed.divergence;
        let texts = texts(report, divergence)?;
        let copy = |side: usize| {
            let (file, method) =
                (divergence.methods[side].file(), divergence.methods[side].method(report.index));
            let last_change = match &listed.histories[side] {
                Some(History::Committed(change)) => json!(change),
                Some(History::Uncommitted) => json!({"commit": null}),
                None => Value::Null,
            };
            json!({"path": report.path(file), "name": method.signature.as_str(), "start_line": method.lines.start,
                   "end_line": method.lines.end, "last_change": last_change})
        };
        let sign = |sign: &Sign| {
            let place = |side: usize| {
                let code = code(report.index, divergence, sign, side, &texts[side]);
                json!({"start_line": sign.lines[side].start, "end_line": sign.lines[side].end, "code": code})
            };
            json!({"kind": sign.kind.name(), "places": [place(0), place(1)]})
        };
        Some(json!({
            "title": title(report.index, divergence, texts.each_ref().map(String::as_str)),
            "similarity": divergence.similarity.share(),
            "copies": [copy(0), copy(1)],
            "changed_last": changed_last(&listed.histories),
            "differences": divergence.signs.iter().map(sign).collect::<Value>(),
        }))
    };
    Ok(writeln!(
        out,
        "{}",
        json!({"version": 1, "diverged": all.iter().filter_map(entry).collect::<Value>()})
    )?)
}
