//! Two excerpts as an HTML table, highlighted and with their differences marked: [`table`].

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use crate::clones::{Difference, Line, Mark, Side};
use crate::java::{Kind, TokenType};
use crate::report::printable;

/// The table's style, light and dark. Its rules apply only to `.pair` and `.legend`.
pub const CSS: &str = include_str!("side_by_side.css");

/// Says what the marks mean.
pub const LEGEND: &str = r#"<span class="legend"><mark class="r">renamed</mark> <mark>changed</mark></span>"#;

/// Users' text, for an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

/// A `<table class="pair">` with matching lines in one row. The titles are plain text.
pub fn table(difference: &Difference, titles: [&str; 2]) -> String {
    let [a, b] = titles.map(escape);
    let mut html = format!(
        r#"<table class="pair"><col class="n"><col><col class="n"><col><thead><tr><th colspan="2" scope="colgroup">{a}</th><th colspan="2" scope="colgroup">{b}</th></tr></thead><tbody>"#
    );
    let indents = difference.sides.each_ref().map(common_indent);
    for row in difference.rows() {
        html.push_str("<tr>");
        for ((side, line), indent) in difference.sides.iter().zip(row.lines).zip(indents) {
            match line {
                Some(line) => write_cells(&mut html, side, &side.lines[line], indent),
                None => html.push_str(r#"<td class="gap" colspan="2"></td>"#),
            }
        }
        html.push_str("</tr>");
    }
    html + "</tbody></table>"
}

fn indent(line: &Line) -> usize {
    line.text.len() - line.text.trim_start_matches([' ', '\t']).len()
}

fn common_indent(side: &Side) -> usize {
    side.lines.iter().filter(|line| !line.lexemes.is_empty()).map(indent).min().unwrap_or(0)
}

fn write_cells(html: &mut String, side: &Side, line: &Line, common_indent: usize) {
    let class = if line.mark == Mark::Changed { r#" class="x""# } else { "" };
    _ = write!(html, r#"<td class="n">{}</td><td{class}>"#, line.number);
    let (line_start, line_end) = (line.start as usize, line.start as usize + line.text.len());
    let margin = line_start + indent(line);
    html.push_str(&code(&side.text[line_start + common_indent.min(indent(line))..margin]));
    // Other code may share the first and last lines, and a whole file may be one line.
    let (Some(first), Some(last)) = (side.lexemes.first(), side.lexemes.last()) else {
        return html.push_str("</td>");
    };
    let shown = margin.max(first.start as usize)..line_end.min(last.end as usize);
    for (bytes, class, mark) in pieces(side, line, shown) {
        let (open, close) = match mark {
            Mark::Same => ("", ""),
            Mark::Renamed => (r#"<mark class="r">"#, "</mark>"),
            Mark::Changed => ("<mark>", "</mark>"),
        };
        let code = code(&side.text[bytes]);
        _ = match class {
            Some(class) => write!(html, r#"{open}<span class="{class}">{code}</span>{close}"#),
            None => write!(html, "{open}{code}{close}"),
        };
    }
    html.push_str("</td>");
}

type Piece = (Range<usize>, Option<char>, Mark);

/// The shown bytes of a line, cut where their class or mark changes.
fn pieces(side: &Side, line: &Line, shown: Range<usize>) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut add = |bytes: Range<usize>, class, mark| match pieces.last_mut() {
        _ if bytes.is_empty() => {}
        Some(last) if (last.1, last.2) == (class, mark) => last.0.end = bytes.end,
        _ => pieces.push((bytes, class, mark)),
    };
    // What lies between two tokens is white space or a comment.
    let between = |bytes: Range<usize>| (!side.text[bytes].trim().is_empty()).then_some('c');
    let (mut done, mut last_mark) = (shown.start, Mark::Same);
    // The token before the line's own may be a text block that runs into it.
    for at in line.lexemes.start.saturating_sub(1)..line.lexemes.end {
        let (lexeme, mark) = (side.lexemes[at], side.marks[at]);
        let bytes = done.max(lexeme.start as usize)..shown.end.min(lexeme.end as usize);
        if !bytes.is_empty() {
            let class = between(done..bytes.start);
            add(
                done..bytes.start,
                class,
                if class.is_none() && mark == last_mark { mark } else { Mark::Same },
            );
            (done, last_mark) = (bytes.end, mark);
            add(bytes, class_of(lexeme.kind()), mark);
        }
    }
    if done < shown.end {
        add(done..shown.end, between(done..shown.end), Mark::Same);
    }
    pieces
}

fn class_of(kind: Kind) -> Option<char> {
    match kind.token_type() {
        TokenType::Keyword | TokenType::Modifier | TokenType::BasicType | TokenType::Annotation => Some('k'),
        TokenType::String => Some('s'),
        _ if kind.is_literal() || kind == Kind::Null => Some('l'),
        _ => (kind == Kind::Call).then_some('f'),
    }
}

fn code(text: &str) -> String {
    escape(&if text.contains('\t') { text.replace('\t', "    ").into() } else { Cow::Borrowed(text) })
}
