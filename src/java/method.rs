//! A method as it stands in one text: its code, its name and its lines.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::code::{Code, CodeKind};
use super::escapes::unescape;
use super::finder::{Declaration, Declared};
use super::header::Tokens;
use super::lines::{LineSpan, Lines, Position};
use super::signature::Signature;
use super::token::Kind;

#[derive(Clone, Debug)]
pub struct Method {
    pub code: Arc<Code>,
    pub signature: Signature,
    /// The whole declaration, from its first annotation to its last brace.
    pub lines: LineSpan,
    pub bytes: Range<u32>,
    pub name_start: Position,
    pub name_end: Position,
    /// The index, among the file's methods, of the method around this one.
    pub parent: Option<u32>,
    /// False while its last brace is missing.
    pub closed: bool,
    pub generated: bool,
    body_lines: Box<[BodyLine]>,
}

/// A line of a body that has tokens.
#[derive(Clone, Copy, Debug)]
struct BodyLine {
    first_token: u32,
    line: u32,
}

impl Method {
    /// The line of a token of the body.
    pub fn line_of(&self, body_token: usize) -> u32 {
        let after = self.body_lines.partition_point(|line| line.first_token as usize <= body_token);
        self.body_lines[after - 1].line
    }

    /// The lines of a run of the body's tokens.
    pub fn lines_of(&self, body_tokens: &Range<usize>) -> LineSpan {
        LineSpan { start: self.line_of(body_tokens.start), end: self.line_of(body_tokens.end - 1) }
    }

    /// Each line of the body that has tokens, and which of the body's tokens they are.
    pub fn body_lines(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        let ends = self.body_lines[1..].iter().map(|next| next.first_token as usize);
        let ends = ends.chain([self.code.body().len()]);
        self.body_lines.iter().zip(ends).map(|(line, end)| (line.line, line.first_token as usize..end))
    }

    /// Whether one of two methods of a file lies inside the other.
    pub fn overlaps(&self, other: &Method) -> bool {
        self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end
    }
}

pub(super) fn build(
    tokens: &Tokens,
    declarations: &[Declaration],
    lines: &Lines,
    min_tokens: usize,
) -> Vec<Method> {
    let mut methods = Vec::new();
    // For each declaration, the innermost type's name and the innermost method that is kept.
    let mut contexts: Vec<(Arc<str>, Option<u32>)> = Vec::with_capacity(declarations.len());
    // What follows a stray `}` still belongs to the type that it seemed to close.
    let mut last_top_level = Arc::from("");
    for declaration in declarations {
        let (mut owner, mut parent) = match declaration.parent {
            Some(parent) => contexts[parent].clone(),
            None if declaration.is_type() => (Arc::from(""), None),
            None => (Arc::clone(&last_top_level), None),
        };
        let name = name(tokens, declaration);
        if declaration.is_type() {
            owner = if owner.is_empty() { name.into() } else { format!("{owner}.{name}").into() };
            if declaration.parent.is_none() {
                last_top_level = Arc::clone(&owner);
            }
        } else if declaration.tokens.end - declaration.body >= min_tokens {
            methods.push(method(tokens, declaration, lines, &owner, &name, parent));
            parent = Some(methods.len() as u32 - 1);
        }
        contexts.push((owner, parent));
    }
    methods.shrink_to_fit();
    methods
}

fn name<'t>(tokens: &Tokens<'t>, declaration: &Declaration) -> Cow<'t, str> {
    let spelling = tokens.spelling(declaration.name);
    match (declaration.declared, tokens.kind(declaration.name)) {
        (Declared::Anonymous, _) => format!("{{{spelling}}}").into(),
        (_, Kind::Static) => "<static>".into(),
        (_, Kind::OpenBrace) => "<initialiser>".into(),
        _ => unescape(spelling),
    }
}

fn method(
    tokens: &Tokens,
    declaration: &Declaration,
    lines: &Lines,
    owner: &str,
    name: &str,
    parent: Option<u32>,
) -> Method {
    let lexemes = &tokens.lexemes[declaration.tokens.clone()];
    let body_start = declaration.body - declaration.tokens.start;
    let kind = match declaration.declared {
        Declared::Constructor => CodeKind::Constructor,
        Declared::Block => CodeKind::Block,
        _ => CodeKind::Method,
    };
    let mut body_lines = Vec::with_capacity(lexemes.len() / 4);
    let (mut line, mut next_line_start) = (lines.line_of(lexemes[body_start].start) - 1, 0);
    for (at, lexeme) in lexemes[body_start..].iter().enumerate() {
        if lexeme.start >= next_line_start {
            while lexeme.start >= next_line_start {
                line += 1;
                next_line_start = lines.start(line + 1);
            }
            body_lines.push(BodyLine { first_token: at as u32, line });
        }
    }
    let bytes = lexemes[0].start..lexemes[lexemes.len() - 1].end;
    let parameters = (kind != CodeKind::Block).then(|| declaration.parameters.clone());
    Method {
        code: Arc::new(Code::new(kind, name, tokens.text, lexemes, body_start)),
        signature: Signature::new(owner, name, tokens, parameters),
        lines: LineSpan { start: lines.line_of(bytes.start), end: lines.line_of(bytes.end - 1) },
        bytes,
        name_start: lines.position(tokens.lexemes[declaration.name].start),
        name_end: lines.position(tokens.lexemes[declaration.name].end),
        parent,
        closed: declaration.closed,
        generated: false,
        body_lines: body_lines.as_slice().into(),
    }
}
