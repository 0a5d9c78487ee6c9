//! What a method says, apart from where it stands and how it is laid out.

use std::sync::OnceLock;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::counts::Counts;
use super::lexer::Lexeme;
use super::shingles;
use super::token::Token;
use super::word_set::WordSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeKind {
    Method,
    Constructor,
    /// An initialiser block or a lambda in a field: searched for copied blocks, but never a twin.
    Block,
}

/// The tokens of one declaration. Methods with equal hashes can share one.
#[derive(Debug)]
pub struct Code {
    pub kind: CodeKind,
    /// The simple name.
    pub name: Box<str>,
    pub hash: u64,
    /// The words of the body's identifiers.
    pub words: WordSet,
    tokens: Box<[Token]>,
    body_start: u32,
    shingles: OnceLock<Box<[u32]>>,
    counts: OnceLock<Counts>,
    name_words: OnceLock<Box<[u32]>>,
}

impl Code {
    pub(super) fn new(kind: CodeKind, name: &str, text: &str, lexemes: &[Lexeme], body_start: usize) -> Code {
        let tokens: Box<[Token]> = lexemes.iter().map(|lexeme| lexeme.token).collect();
        let seed = xxh3_64_with_seed(name.as_bytes(), kind as u64);
        let hash = hash_symbols(seed ^ xxh3_64(bytemuck::cast_slice(&tokens)), []);
        Code {
            kind,
            name: name.into(),
            hash,
            words: WordSet::of(text, &lexemes[body_start..]),
            tokens,
            body_start: body_start as u32,
            shingles: OnceLock::new(),
            counts: OnceLock::new(),
            name_words: OnceLock::new(),
        }
    }

    /// The whole declaration, annotations and modifiers included.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The body with its braces.
    pub fn body(&self) -> &[Token] {
        &self.tokens[self.body_start as usize..]
    }

    /// The body's distinct call shingles.
    pub fn shingles(&self) -> &[u32] {
        self.shingles.get_or_init(|| shingles::distinct(self.body()))
    }

    /// A hash of each word of the name, whatever its case.
    pub fn name_words(&self) -> &[u32] {
        let hash = |word: &str| {
            hash_symbols(0, word.bytes().map(|byte| u32::from(byte.to_ascii_lowercase()))) as u32
        };
        self.name_words.get_or_init(|| super::words(&self.name).map(hash).collect())
    }

    pub fn counts(&self) -> &Counts {
        self.counts.get_or_init(|| Counts::of(self.body()))
    }

    /// Whether `Object` dictates its form.
    pub fn is_object_method(&self) -> bool {
        matches!(&*self.name, "equals" | "hashCode" | "toString")
    }

    /// Whether the body lists data: an array of literals, or one call repeated over many of them.
    /// Two tables look alike whatever they hold.
    pub fn is_table(&self) -> bool {
        let counts @ Counts { tokens, work, literals, .. } = *self.counts();
        let is_long_list = || tokens > 500 && work <= literals && 6 * self.shingles().len() < tokens as usize;
        12 * work < literals || counts.decisions() == 0 && (3 * work < literals || is_long_list())
    }

    /// Whether this can be the twin of another method.
    pub fn is_comparable(&self) -> bool {
        self.kind != CodeKind::Block && !self.is_table()
    }
}

/// A hash of a sequence that is the same on every platform and in every release.
pub fn hash_symbols(seed: u64, symbols: impl IntoIterator<Item = u32>) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let step = |hash: u64, symbol: u32| (hash.rotate_left(29) ^ u64::from(symbol)).wrapping_mul(ODD);
    let hash = symbols.into_iter().fold(seed ^ ODD, step);
    step(hash ^ (hash >> 32), 0)
}
