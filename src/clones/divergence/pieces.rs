//! What can be a copy here: an indexed method, or a method or a field's value that is too small for the index.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::signs::MAX_TOKENS;
use crate::clones::Detector;
use crate::clones::correspondence::body_start;
use crate::index::{FileId, Index, MethodId};
use crate::java::{self, Code, Kind, Method, Token, words};

/// The shortest value of a field, `= x;`.
const MIN_TOKENS: usize = 3;
/// A small piece is compared with the first few of its shape among so many that follow it.
const REACH: usize = 40;
const NEIGHBOURS: usize = 3;
/// `{ return null; }` ignores its parameters on purpose.
const MAX_STUB_TOKENS: usize = 5;
/// An argument or two more or less.
const LENGTH_SLACK: usize = 4;

#[derive(Clone, Debug)]
pub enum Piece {
    Indexed(MethodId),
    Small(FileId, Arc<Method>),
}

impl Piece {
    pub fn file(&self) -> FileId {
        match self {
            Piece::Indexed(id) => id.file,
            Piece::Small(file, _) => *file,
        }
    }

    pub fn method<'a>(&'a self, index: &'a Index) -> &'a Method {
        match self {
            Piece::Indexed(id) => index.method(*id),
            Piece::Small(_, method) => method,
        }
    }

    /// Its file and its first byte, which no other piece has.
    pub fn place(&self, index: &Index) -> (FileId, u32) {
        (self.file(), self.method(index).bytes.start)
    }

    pub(super) fn is_small(&self) -> bool {
        matches!(self, Piece::Small(..))
    }
}

impl Detector {
    /// Those that users are told of, in order. `text` is what the file was indexed from.
    pub(super) fn small_pieces(&self, file: FileId, text: &str) -> Vec<Piece> {
        let source = self.index.file(file);
        let indexed: FxHashSet<u32> = source.java.methods.iter().map(|method| method.bytes.start).collect();
        let is_wanted = |method: &Method| {
            let (role, body) = (source.role(method), method.code.body());
            // The statements in a field's value belong to pieces of their own.
            let has_statements = || body[..body.len() - 1].iter().any(|token| token.kind == Kind::Semicolon);
            !indexed.contains(&method.bytes.start)
                && body.len() <= MAX_TOKENS
                && self.policy.shows(role)
                && !(body[0].kind == Kind::Assign && has_statements())
        };
        let methods = java::parse_with_fields(text, MIN_TOKENS).unwrap_or_default().methods;
        methods.into_iter().filter(is_wanted).map(|method| Piece::Small(file, Arc::new(method))).collect()
    }
}

/// Pairs of indexes into the pieces of one file: a method with a parameter that it never names, and its
/// nearest overloads, or the neighbours that have its verb and about its length.
pub(super) fn idlers(codes: &[&Code]) -> Vec<[usize; 2]> {
    let is_idle = |code: &&Code| {
        let is_unnamed = |run: &[Token]| {
            matches!([run[0].kind, run[1].kind], [Kind::Name, Kind::Comma | Kind::CloseParen])
                && !code.body().contains(&run[0])
        };
        code.body().len() > MAX_STUB_TOKENS && code.tokens()[..body_start(code)].windows(2).any(is_unnamed)
    };
    let idle: Vec<bool> = codes.iter().map(is_idle).collect();
    let around = |at: usize, reach: usize| {
        (at.saturating_sub(reach)..codes.len().min(at + 1 + reach)).filter(move |&other| other != at)
    };
    let mut by_name: Vec<usize> = (0..codes.len()).collect();
    by_name.sort_by_key(|&at| &codes[at].name);
    let mut pairs = Vec::new();
    for (rank, &at) in by_name.iter().enumerate().filter(|&(_, &at)| idle[at]) {
        let own = codes[at];
        let overloads =
            around(rank, NEIGHBOURS).map(|rank| by_name[rank]).filter(|&other| codes[other].name == own.name);
        let is_alike = |&other: &usize| {
            !idle[other]
                && codes[other].body().len().abs_diff(own.body().len()) <= LENGTH_SLACK
                && words(&codes[other].name).next() == words(&own.name).next()
        };
        let others = overloads.chain(around(at, 2 * NEIGHBOURS).filter(is_alike).take(NEIGHBOURS));
        pairs.extend(others.map(|other| [at.min(other), at.max(other)]));
    }
    pairs
}

/// Pairs of indexes into the small pieces of one file, which have one shape and some word in common.
pub(super) fn neighbours(codes: &[&Code]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (at, own) in codes.iter().enumerate() {
        let places = |other: usize| own.body().iter().zip(codes[other].body());
        let is_alike = |&other: &usize| {
            own.body().len() == codes[other].body().len()
                && places(other).all(|(a, b)| a.kind.blank() == b.kind.blank())
        };
        let is_wanted = |&(rank, other): &(usize, usize)| {
            (rank < NEIGHBOURS || own.body() == codes[other].body())
                && places(other).any(|(a, b)| a == b && (a.kind.is_name() || a.kind == Kind::Text))
        };
        let alike = (at + 1..codes.len()).take(REACH).filter(is_alike).enumerate();
        pairs.extend(alike.filter(is_wanted).take(2 * NEIGHBOURS).map(|(_, other)| [at, other]));
    }
    pairs
}
