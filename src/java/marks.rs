//! What a file says about itself: suppressions, and whether it is generated or a test.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickBuilder};

use super::finder::Declaration;
use super::header::Tokens;
use super::lines::{LineSpan, Lines};
use super::token::Kind;

/// The `@SuppressWarnings` values and `//noinspection` names that silence a declaration.
const SUPPRESSIONS: [&str; 4] = ["twinlens", "DuplicatedCode", "Duplicates", "CPD"];
const RANGE_STARTS: [&str; 3] = ["CPD-OFF", "jscpd:ignore-start", "twinlens:off"];
const RANGE_ENDS: [&str; 3] = ["CPD-ON", "jscpd:ignore-end", "twinlens:on"];
const TEST_ANNOTATIONS: [&str; 9] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "BeforeEach",
    "AfterEach",
    "RunWith",
    "Theory",
];

#[derive(Default)]
pub(super) struct Marks {
    pub suppressed: Vec<LineSpan>,
    /// The spans of declarations marked `@Generated`.
    pub generated: Vec<LineSpan>,
    pub generated_header: bool,
    pub test: bool,
}

/// The line of a mark that turns detection off, or on again.
type Switch = (u32, bool);

pub(super) fn read(
    tokens: &Tokens,
    comments: &[std::ops::Range<usize>],
    declarations: &[Declaration],
    lines: &Lines,
) -> Marks {
    let mut marks = Marks::default();
    let mut switches = Vec::new();
    for declaration in declarations {
        marks.read_header(tokens, declaration, lines);
    }
    for at in (0..tokens.lexemes.len()).filter(|&at| tokens.kind(at) == Kind::At) {
        marks.read_annotation(tokens, at, lines, &mut switches);
    }
    let first_type =
        declarations.first().map_or(usize::MAX, |first| tokens.lexemes[first.body].start as usize);
    for comment in comments {
        let text = &tokens.text[comment.clone()];
        marks.generated_header |= comment.start < first_type && says_generated(text);
        marks.read_comment(text, comment.end as u32, tokens, lines, &mut switches);
    }
    switches.sort_unstable();
    let mut off_since = None;
    for (line, on) in switches.into_iter().chain([(u32::MAX - 1, true)]) {
        if on {
            marks.suppressed.extend(off_since.take().map(|start| LineSpan { start, end: line }));
        } else {
            off_since.get_or_insert(line);
        }
    }
    marks
}

impl Marks {
    fn read_header(&mut self, tokens: &Tokens, declaration: &Declaration, lines: &Lines) {
        for at in declaration.tokens.start..declaration.body {
            match tokens.kind(at) {
                Kind::At if tokens.spelling(annotation_name(tokens, at)) == "Generated" => {
                    self.generated.push(span(
                        tokens,
                        lines,
                        declaration.tokens.start,
                        declaration.tokens.end - 1,
                    ));
                }
                Kind::Extends => self.test |= tokens.spelling(at + 1) == "TestCase",
                _ => {}
            }
        }
    }

    fn read_annotation(&mut self, tokens: &Tokens, at: usize, lines: &Lines, switches: &mut Vec<Switch>) {
        let name = annotation_name(tokens, at);
        self.test |= TEST_ANNOTATIONS.contains(&tokens.spelling(name));
        if tokens.spelling(name) != "SuppressWarnings" || tokens.kind(name) != Kind::Call {
            return;
        }
        let arguments = (name + 2..tokens.lexemes.len())
            .take_while(|&at| !matches!(tokens.kind(at), Kind::CloseParen | Kind::At));
        for value in arguments.filter(|&at| tokens.kind(at) == Kind::Text) {
            let line = || lines.line_of(tokens.lexemes[at].start);
            match tokens.spelling(value).trim_matches('"') {
                "CPD-START" => switches.push((line(), false)),
                "CPD-END" => switches.push((line(), true)),
                value if SUPPRESSIONS.contains(&value) => self.suppress_from(at, tokens, lines),
                _ => {}
            }
        }
    }

    fn read_comment(
        &mut self,
        text: &str,
        end: u32,
        tokens: &Tokens,
        lines: &Lines,
        switches: &mut Vec<Switch>,
    ) {
        static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
            AhoCorasick::new(RANGE_STARTS.iter().chain(&RANGE_ENDS).chain(&["noinspection"]))
                .expect("few words")
        });
        for found in WORDS.find_iter(text) {
            let word = &text[found.range()];
            let line = lines.line_of(end - (text.len() - found.start()) as u32);
            if word != "noinspection" {
                switches.push((line, RANGE_ENDS.contains(&word)));
            } else if text[found.end()..]
                .split(|c: char| !c.is_alphabetic())
                .any(|name| SUPPRESSIONS.contains(&name))
            {
                self.suppress_from(
                    tokens.lexemes.partition_point(|lexeme| lexeme.start < end),
                    tokens,
                    lines,
                );
            }
        }
    }

    /// Suppresses the declaration or statement that starts at token `first`.
    fn suppress_from(&mut self, first: usize, tokens: &Tokens, lines: &Lines) {
        let Some(start) = tokens.lexemes.get(first) else { return };
        if self.suppressed.last().is_some_and(|last| {
            last.start < lines.line_of(start.start) && lines.line_of(start.start) < last.end
        }) {
            return;
        }
        let mut depth = 0;
        let ends = |&at: &usize| {
            let kind = tokens.kind(at);
            match kind {
                Kind::OpenBrace | Kind::OpenParen => depth += 1,
                Kind::CloseBrace | Kind::CloseParen => depth -= 1,
                _ => {}
            }
            let continues = matches!(tokens.kind(at + 1), Kind::Else | Kind::Catch | Kind::Finally);
            depth <= 0 && matches!(kind, Kind::Semicolon | Kind::CloseBrace) && !continues
        };
        let last = (first..tokens.lexemes.len()).find(ends).unwrap_or(tokens.lexemes.len() - 1);
        self.suppressed.push(span(tokens, lines, first, last));
    }
}

fn span(tokens: &Tokens, lines: &Lines, first: usize, last: usize) -> LineSpan {
    let [start, end] = [first, last].map(|at| lines.line_of(tokens.lexemes[at].start));
    LineSpan { start, end }
}

/// The last word of the name after the `@` at `at`.
fn annotation_name(tokens: &Tokens, at: usize) -> usize {
    let mut name = at + 1;
    while tokens.kind(name + 1) == Kind::Dot {
        name += 2;
    }
    name
}

/// Whether a comment above the first type says that a tool wrote the file. A class comment may
/// well speak of "code generated by" something else, so the phrase must be about this file.
fn says_generated(comment: &str) -> bool {
    static HINT: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut builder = AhoCorasickBuilder::new();
        builder.ascii_case_insensitive(true).build(["generated", "do not edit"]).expect("few words")
    });
    const OPENINGS: [&str; 8] = [
        "@generated",
        "generated by",
        "generated from",
        "generated with",
        "autogenerated",
        "auto-generated",
        "automatically generated",
        "code generated by",
    ];
    const SUBJECTS: [&str; 6] = [
        "this file",
        "this class was",
        "this code was",
        "this source",
        "following code was",
        "this class is auto",
    ];
    HINT.is_match(comment)
        && comment.to_lowercase().split(['\n', '\r']).any(|line| {
            let said = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '@');
            // In a class comment a wrapped line may start with these words by chance.
            let opens = OPENINGS.iter().any(|opening| said.starts_with(opening))
                && (!comment.starts_with("/**") || is_first_line(comment, said));
            opens
                || said.contains("do not edit")
                || said.contains("generated") && SUBJECTS.iter().any(|subject| said.contains(subject))
        })
}

fn is_first_line(comment: &str, lowercase_line: &str) -> bool {
    let start = comment.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '@');
    start.to_lowercase().starts_with(lowercase_line)
}
