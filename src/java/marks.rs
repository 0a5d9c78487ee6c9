//! What a file says about itself: suppressions, and whether it is generated or a test.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::finder::Declaration;
use super::header::Tokens;
use super::lines::{LineSpan, Lines};
use super::token::Kind;

/// The `@SuppressWarnings` values and `//noinspection` names that silence a declaration.
const SUPPRESSIONS: [&str; 4] = ["twinlens", "DuplicatedCode", "Duplicates", "CPD"];
const NO_INSPECTION: &str = "noinspection";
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
    /// Tokens in which a further mark adds nothing.
    last_suppressed: Range<usize>,
}

/// The line of a mark that turns detection off, or on again.
type Switch = (u32, bool);

pub(super) fn read(
    tokens: &Tokens,
    comments: &[Range<usize>],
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
    let mut headers = comments.iter().take_while(|comment| comment.start < first_type);
    marks.generated_header = headers.any(|comment| says_generated(&tokens.text[comment.clone()]));
    // Comments are most of a file, and one search of it all is faster than one for each.
    static STEMS: LazyLock<[Finder; 4]> =
        LazyLock::new(|| ["CPD-O", "jscpd:", "twinlens:", NO_INSPECTION].map(Finder::new));
    for at in STEMS.iter().flat_map(|stem| stem.find_iter(tokens.text.as_bytes())) {
        let comment = comments.get(comments.partition_point(|comment| comment.end <= at));
        if let Some(comment) = comment.filter(|comment| comment.start <= at) {
            marks.read_comment(at..comment.end, tokens, declarations, lines, &mut switches);
        }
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
                Kind::Extends => self.test |= tokens.spelling(at + 1).ends_with("TestCase"),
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
                value if SUPPRESSIONS.contains(&value) => self.suppress_from(at, false, tokens, lines),
                _ => {}
            }
        }
    }

    /// `rest` runs from a possible mark to the end of its comment.
    fn read_comment(
        &mut self,
        rest: Range<usize>,
        tokens: &Tokens,
        declarations: &[Declaration],
        lines: &Lines,
        switches: &mut Vec<Switch>,
    ) {
        let line = lines.line_of(rest.start as u32);
        let text = &tokens.text[rest.start..rest.end.min(lines.start(line + 1) as usize)];
        let starts_with = |marks: [&str; 3]| {
            marks.iter().any(|mark| {
                text.strip_prefix(mark).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
            })
        };
        if starts_with(RANGE_STARTS) || starts_with(RANGE_ENDS) {
            switches.push((line, starts_with(RANGE_ENDS)));
        } else if text.starts_with(NO_INSPECTION)
            && text.split(|c: char| !c.is_alphabetic()).any(|name| SUPPRESSIONS.contains(&name))
        {
            let next = tokens.lexemes.partition_point(|lexeme| (lexeme.start as usize) < rest.end);
            // The mark stands before the first statement of a duplicate, and means the rest of its block.
            let before = declarations.partition_point(|declaration| declaration.body < next).checked_sub(1);
            let outwards = std::iter::successors(before, |&at| declarations[at].parent);
            let around = outwards.map(|at| &declarations[at]).find(|around| next < around.tokens.end);
            self.suppress_from(next, around.is_some_and(|around| !around.is_type()), tokens, lines);
        }
    }

    /// Suppresses the declaration or statement that starts at token `first`, or all the rest of its block.
    fn suppress_from(&mut self, first: usize, whole_block: bool, tokens: &Tokens, lines: &Lines) {
        if first >= tokens.lexemes.len() || self.last_suppressed.contains(&first) {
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
            depth < 0
                || !whole_block
                    && depth == 0
                    && matches!(kind, Kind::Semicolon | Kind::CloseBrace)
                    && !continues
        };
        let last = (first..tokens.lexemes.len()).find(ends).unwrap_or(tokens.lexemes.len() - 1);
        self.last_suppressed = first..last + 1;
        self.suppressed.push(span(tokens, lines, first, last));
    }
}

pub(super) fn imports_widgets(tokens: &Tokens) -> bool {
    const TOOLKITS: [&str; 4] = ["javax.swing.", "javafx.scene.", "org.eclipse.swt.", "android.widget."];
    let header = tokens.lexemes.iter().take_while(|lexeme| lexeme.kind() != Kind::OpenBrace);
    let mut imports = header
        .filter(|lexeme| lexeme.kind() == Kind::Import)
        .map(|import| tokens.text[import.end as usize..].trim_start());
    imports.any(|imported| TOOLKITS.iter().any(|toolkit| imported.starts_with(toolkit)))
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
    static HINTS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["generated", "do not edit"].map(Finder::new));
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
    let lowercase = comment.to_ascii_lowercase();
    HINTS.iter().any(|hint| hint.find(lowercase.as_bytes()).is_some())
        && lowercase.split(['\n', '\r']).any(|line| {
            let said = from_first_word(line);
            // In a class comment a wrapped line may start with these words by chance.
            let opens = OPENINGS.iter().any(|opening| said.starts_with(opening))
                && (!comment.starts_with("/**") || from_first_word(&lowercase).starts_with(said));
            opens
                || said.contains("do not edit")
                || said.contains("generated") && SUBJECTS.iter().any(|subject| said.contains(subject))
        })
}

fn from_first_word(comment: &str) -> &str {
    comment.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '@')
}
