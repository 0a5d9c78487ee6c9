//! What can be a copy here: an indexed method, or a method or a field's value that is too small for the index.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::clones::Detector;
use crate::index::{FileId, Index, MethodId};
use crate::java::{self, Code, Kind, Method};

/// The shortest value of a field, `= x;`.
const MIN_TOKENS: usize = 3;
/// A small piece is compared with the first few of its shape among so many that follow it.
const REACH: usize = 40;
const NEIGHBOURS: usize = 3;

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
                && self.policy.shows(role)
                && !(body[0].kind == Kind::Assign && has_statements())
        };
        let methods = java::parse_with_fields(text, MIN_TOKENS).unwrap_or_default().methods;
        methods.into_iter().filter(is_wanted).map(|method| Piece::Small(file, Arc::new(method))).collect()
    }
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
