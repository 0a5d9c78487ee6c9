//! Where the marks go that say a copy is intended: [`suppress_method`] and [`suppress_lines`].

use std::ops::Range;

use super::{Kind, Lexed, Lexeme, LineSpan, Lines, Method, lex};

const VALUE: &str = "\"twinlens\"";

/// Text to add at a byte offset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Insertion {
    pub offset: u32,
    pub text: String,
}

/// What ends the first line of a text, or LF.
pub fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Adds "twinlens" to a method's `@SuppressWarnings`, or gives it one.
pub fn suppress_method(text: &str, method: &Method) -> Vec<Insertion> {
    let lines = Lines::new(text);
    let start = method.bytes.start;
    let name = lines.start(method.name_start.line) + method.name_start.utf8_column;
    let header = &text[start as usize..name as usize];
    let lexemes = lex(header).lexemes;
    let insert = |offset: u32, text: String| Insertion { offset: start + offset, text };
    match suppressed_values(header, &lexemes) {
        Some([.., last, close]) if close.kind() == Kind::CloseBrace => {
            let separator = match last.kind() {
                Kind::OpenBrace => "",
                Kind::Comma => " ",
                _ => ", ",
            };
            vec![insert(last.end, format!("{separator}{VALUE}"))]
        }
        Some([first, .., last] | [first @ last]) => {
            vec![insert(first.start, "{".to_owned()), insert(last.end, format!(", {VALUE}}}"))]
        }
        _ => {
            let before = &text[lines.start(method.lines.start) as usize..start as usize];
            let gap =
                if before.trim().is_empty() { format!("{}{before}", line_ending(text)) } else { " ".into() };
            vec![insert(0, format!("@SuppressWarnings({VALUE}){gap}"))]
        }
    }
}

/// The tokens of the value of a header's `@SuppressWarnings`.
fn suppressed_values<'l>(header: &str, lexemes: &'l [Lexeme]) -> Option<&'l [Lexeme]> {
    let is_name =
        |lexeme: &Lexeme| lexeme.kind() == Kind::Call && &header[lexeme.bytes()] == "SuppressWarnings";
    let inside = &lexemes[lexemes.iter().position(is_name)? + 2..];
    let mut depth = 1;
    let closes = |lexeme: &Lexeme| {
        depth += i32::from(lexeme.kind() == Kind::OpenParen) - i32::from(lexeme.kind() == Kind::CloseParen);
        depth == 0
    };
    match &inside[..inside.iter().position(closes)?] {
        [_, assign, values @ ..] if assign.kind() == Kind::Assign => Some(values),
        values => Some(values),
    }
}

/// Puts `// twinlens:off` above some lines and `// twinlens:on` below them.
pub fn suppress_lines(text: &str, span: LineSpan) -> Vec<Insertion> {
    let lines = Lines::new(text);
    let Lexed { lexemes, comments } = lex(text);
    // A mark inside a text block would change the program, and one inside a comment would hide.
    let cuts = |line: u32| {
        let offset = lines.start(line) as usize;
        let holds = |bytes: Range<usize>| bytes.start < offset && offset < bytes.end;
        lexemes.iter().map(Lexeme::bytes).chain(comments.iter().cloned()).any(holds)
    };
    let first = (1..=span.start).rfind(|&line| !cuts(line)).unwrap_or(1);
    let after = (span.end + 1..).find(|&line| !cuts(line)).unwrap_or(span.end + 1);
    let opening = lines.text(span.start);
    let (indent, ending) = (&opening[..opening.len() - opening.trim_start().len()], line_ending(text));
    let gap = if text[..lines.start(after) as usize].ends_with(['\r', '\n']) { "" } else { ending };
    vec![
        Insertion { offset: lines.start(first), text: format!("{indent}// twinlens:off{ending}") },
        Insertion { offset: lines.start(after), text: format!("{gap}{indent}// twinlens:on{ending}") },
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::parse;

    fn applied(text: &str, insertions: Vec<Insertion>) -> String {
        let mut text = text.to_owned();
        insertions
            .iter()
            .rev()
            .for_each(|insertion| text.insert_str(insertion.offset as usize, &insertion.text));
        text
    }

    #[test]
    fn a_method_ends_up_with_one_annotation_that_suppresses_it() {
        for (before, after) in [
            ("", "@SuppressWarnings(\"twinlens\")\r\n\t"),
            ("/* a */ ", "/* a */ @SuppressWarnings(\"twinlens\") "),
            ("@Override ", "@SuppressWarnings(\"twinlens\")\r\n\t@Override "),
            ("@SuppressWarnings(\"a\") ", "@SuppressWarnings({\"a\", \"twinlens\"}) "),
            ("@SuppressWarnings({\"a\", \"b\"}) ", "@SuppressWarnings({\"a\", \"b\", \"twinlens\"}) "),
            ("@SuppressWarnings({\"a\",}) ", "@SuppressWarnings({\"a\", \"twinlens\"}) "),
            ("@SuppressWarnings({}) ", "@SuppressWarnings({\"twinlens\"}) "),
            (
                "@java.lang.SuppressWarnings(value = A.B) ",
                "@java.lang.SuppressWarnings(value = {A.B, \"twinlens\"}) ",
            ),
        ] {
            let class =
                |header| format!("class A {{\r\n\t{header}void f(@SuppressWarnings(\"x\") int a) {{}}\r\n}}");
            let text = class(before);
            let marked = applied(&text, suppress_method(&text, &parse(&text, 0).unwrap().methods[0]));
            assert_eq!(marked, class(after));
            let file = parse(&marked, 0).unwrap();
            assert!(file.suppresses(file.methods[0].lines), "{marked}");
        }
    }

    #[test]
    fn range_marks_stay_outside_text_blocks_and_comments() {
        let text = "a = \"\"\"\n  x\"\"\"; b();\n  c(); /* one\n two */";
        assert_eq!(
            applied(text, suppress_lines(text, LineSpan { start: 2, end: 3 })),
            format!("  // twinlens:off\n{text}\n  // twinlens:on\n")
        );
    }
}
