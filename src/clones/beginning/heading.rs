//! What is known of a draft before its body. It holds nothing of that, so that a replay cannot look ahead.

use super::Draft;
use super::splice::{Matches, Swap};
use super::surroundings::SAMPLE;
use crate::clones::correspondence::body_start;
use crate::index::{FileId, Index, MethodId, Role};
use crate::java::{Code, CodeKind, Kind, Method, Signature, Token};
use crate::similarity::{Pattern, View, aligned, shared_words};

pub(super) struct Heading<'a> {
    pub file: FileId,
    pub indexed: Option<MethodId>,
    pub role: Role,
    pub kind: CodeKind,
    pub is_object_method: bool,
    pub signature: &'a Signature,
    pub name_words: &'a [u32],
    pub header: Header<'a>,
    method: &'a Method,
    pattern: Pattern,
}

/// A declaration up to its body.
#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    pub tokens: &'a [Token],
    name: usize,
}

impl<'a> Heading<'a> {
    pub fn of(index: &Index, Draft { file, method, indexed, .. }: Draft<'a>) -> Heading<'a> {
        let header = Header::of(&method.code);
        Heading {
            file,
            indexed,
            role: index.file(file).role(method),
            kind: method.code.kind,
            is_object_method: method.code.is_object_method(),
            signature: &method.signature,
            name_words: method.code.name_words(),
            header,
            method,
            pattern: Pattern::new(header.tokens),
        }
    }

    /// Whether a method is neither the draft, nor around or inside it.
    pub fn is_apart(&self, index: &Index, id: MethodId) -> bool {
        id.file != self.file || !self.method.overlaps(index.method(id))
    }

    pub fn follows(&self, other: &Method) -> bool {
        other.bytes.start < self.method.bytes.start
    }

    pub fn name_likeness(&self, other: &Code) -> f32 {
        shared_words(self.name_words, other.name_words())
    }

    pub fn swaps(&self, other: Header) -> Vec<Swap> {
        let matches = Matches::of(&self.pattern, other.tokens, View::Blank);
        matches.swaps(self.header.tokens, other.tokens).take(SAMPLE).collect()
    }

    /// The share of two headers that matches in order.
    pub fn likeness(&self, other: Header, view: View) -> f32 {
        let shared = self.pattern.overlap(other.tokens).subsequence[view as usize];
        2.0 * shared as f32 / (self.header.tokens.len() + other.tokens.len()).max(1) as f32
    }
}

impl<'a> Header<'a> {
    pub fn of(code: &'a Code) -> Header<'a> {
        let tokens = aligned(&code.tokens()[..body_start(code)]);
        let is_annotation = |at: usize| at > 0 && matches!(tokens[at - 1].kind, Kind::At | Kind::Dot);
        let name = (0..tokens.len()).find(|&at| tokens[at].kind == Kind::Call && !is_annotation(at));
        Header { tokens, name: name.unwrap_or(tokens.len()) }
    }

    /// Among the annotations, the modifiers and the type of the result.
    pub fn has(&self, kind: Kind) -> bool {
        self.tokens[..self.name].iter().any(|token| token.kind == kind)
    }

    pub fn has_modifiers_of(&self, other: Header) -> bool {
        [Kind::At, Kind::Public, Kind::Private, Kind::Protected, Kind::Static, Kind::Void]
            .into_iter()
            .all(|kind| self.has(kind) == other.has(kind))
    }

    /// The last token of the result's type.
    pub fn result(self) -> Option<&'a Token> {
        self.tokens[..self.name].last()
    }

    pub fn parameters(self) -> impl Iterator<Item = Token> {
        declared(&self.tokens[self.name..])
    }

    pub fn throws(self) -> impl Iterator<Item = &'a Token> {
        self.tokens.iter().skip_while(|token| token.kind != Kind::Throws)
    }

    pub fn is_called_in(&self, body: &[Token]) -> bool {
        self.tokens.get(self.name).is_some_and(|name| aligned(body).contains(name))
    }
}

/// The variables and parameters that some tokens declare.
pub(super) fn declared(tokens: &[Token]) -> impl Iterator<Item = Token> {
    declarations(tokens).map(|[_, name]| name)
}

/// The last token of a type, and the name after it. The two sides of a `>` may pass for those.
pub(super) fn declarations(tokens: &[Token]) -> impl Iterator<Item = [Token; 2]> {
    use Kind::*;
    let declares = |[before, name, after]: &&[Token; 3]| {
        name.kind == Name
            && matches!(before.kind.blank(), Name | Greater | CloseBracket | Ellipsis)
            && matches!(after.kind, Assign | Semicolon | Colon | Comma | CloseParen)
    };
    tokens.array_windows().filter(declares).map(|&[before, name, _]| [before, name])
}
