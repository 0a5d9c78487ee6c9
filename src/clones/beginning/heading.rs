//! What is known of a draft before its body. It holds nothing of that, so that a replay cannot look ahead.

use std::ops::Range;

use super::Draft;
use crate::clones::correspondence::body_start;
use crate::index::{FileId, Index, MethodId, Role};
use crate::java::{Code, CodeKind, Kind, Signature, Token};
use crate::similarity::{Pattern, View, aligned};

pub(super) struct Heading<'a> {
    pub file: FileId,
    pub indexed: Option<MethodId>,
    pub role: Role,
    pub kind: CodeKind,
    pub is_object_method: bool,
    pub signature: &'a Signature,
    pub name_words: &'a [u32],
    pub header: Header<'a>,
    pub bytes: Range<u32>,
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
            bytes: method.bytes.clone(),
            pattern: Pattern::new(header.tokens),
        }
    }

    pub fn name_likeness(&self, other: &Code) -> f32 {
        shared_words(self.name_words, other.name_words())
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

    pub fn is_called_in(&self, body: &[Token]) -> bool {
        self.tokens.get(self.name).is_some_and(|name| aligned(body).contains(name))
    }
}

/// The share of their words that two names have in common.
pub(super) fn shared_words<T: PartialEq>(a: &[T], b: &[T]) -> f32 {
    let found = |of: &[T], among: &[T]| of.iter().filter(|word| among.contains(word)).count();
    (found(a, b) + found(b, a)) as f32 / (a.len() + b.len()).max(1) as f32
}
