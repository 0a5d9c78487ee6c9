//! What is left of a program after the usual disguises: [`OwnNames::traits`].
//!
//! No trait spans two statements or depends on a syntax tree, so reordering code, moving it into
//! methods and breaking it all change little.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::java::{Kind, Lexed, Lexeme, TokenType, hash_symbols};

/// Uses of one token that are counted. More would only make the longest submissions look alike.
const MAX_USES: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Sort {
    /// The nth use of a token.
    Use,
    /// Two or three tokens in a row.
    Phrase,
    Literal,
    /// Two words in a row of a comment.
    Remark,
}

impl Sort {
    /// Chosen on tasks 1 to 3 of IR-Plag, where literals alone reach an AUC of 0.92 and phrases 0.82.
    pub fn weight(self) -> f32 {
        match self {
            Sort::Use | Sort::Remark => 1.0,
            Sort::Phrase => 0.5,
            Sort::Literal => 5.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Trait {
    pub sort: Sort,
    hash: u64,
}

impl Trait {
    fn new(sort: Sort, symbols: impl IntoIterator<Item = u32>) -> Trait {
        Trait { sort, hash: hash_symbols(0, symbols) }
    }

    /// By the bytes, since a class has enough literals for tokens' short hashes to collide.
    pub fn literal(spelling: &str) -> Trait {
        Trait { sort: Sort::Literal, hash: xxh3_64_with_seed(spelling.as_bytes(), 0) }
    }

    pub fn remarks(comment: &str) -> Vec<Trait> {
        let comment = comment.to_lowercase();
        let words: Vec<&str> =
            comment.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let remark = |pair: &[&str]| Trait {
            sort: Sort::Remark,
            hash: xxh3_64_with_seed(pair[1].as_bytes(), xxh3_64_with_seed(pair[0].as_bytes(), 0)),
        };
        words.windows(2).map(remark).collect()
    }
}

/// The names that a submission declares. Its author is free to change those, and not the library's.
pub(super) struct OwnNames<'t>(FxHashSet<&'t str>);

impl<'t> OwnNames<'t> {
    pub fn of<'l>(files: impl Iterator<Item = (&'t str, &'l Lexed)>) -> OwnNames<'t> {
        use Kind::*;
        let mut names = FxHashSet::default();
        for (text, lexed) in files {
            for [before, name, after] in lexed.lexemes.array_windows() {
                let follows_type = before.kind().is_primitive()
                    || matches!(
                        before.kind(),
                        Name | Void | CloseBracket | Greater | Class | Interface | Enum
                    );
                if follows_type && name.kind().is_name() && after.kind() != Dot {
                    names.insert(&text[name.bytes()]);
                }
            }
        }
        OwnNames(names)
    }

    /// The sorted, distinct traits of some bytes of each of some files.
    pub fn traits<'l>(
        &self,
        parts: impl IntoIterator<Item = (&'t str, &'l Lexed, Range<usize>)>,
    ) -> Vec<Trait> {
        let (mut traits, mut uses) = (FxHashSet::default(), FxHashMap::<u32, u32>::default());
        for (text, Lexed { lexemes, comments }, bytes) in parts {
            let [first, end] = [bytes.start, bytes.end]
                .map(|at| lexemes.partition_point(|lexeme| (lexeme.start as usize) < at));
            let statements = lexemes[first..end].split_inclusive(|lexeme| lexeme.kind() == Kind::Semicolon);
            for statement in
                statements.filter(|tokens| !matches!(tokens[0].kind(), Kind::Import | Kind::Package))
            {
                let mut phrase = Vec::with_capacity(statement.len());
                for (at, lexeme) in
                    statement.iter().enumerate().filter(|(_, lexeme)| !is_optional(lexeme.kind()))
                {
                    let symbol = self.symbol(text, statement, at);
                    *uses.entry(symbol).or_default() += 1;
                    if lexeme.kind().is_literal() && lexeme.kind().has_spelling() {
                        traits.insert(Trait::literal(&text[lexeme.bytes()]));
                    }
                    // Without its type, `int n = 0;` is the same phrase as `n = 0;`.
                    let is_type = (lexeme.kind().is_primitive() || lexeme.kind() == Kind::Name)
                        && statement.get(at + 1).is_some_and(|next| next.kind().is_name());
                    phrase.extend((!is_type).then_some(symbol));
                }
                let phrases = phrase.windows(2).chain(phrase.windows(3));
                traits.extend(phrases.map(|phrase| Trait::new(Sort::Phrase, phrase.iter().copied())));
            }
            let [first, end] =
                [bytes.start, bytes.end].map(|at| comments.partition_point(|comment| comment.start < at));
            traits.extend(
                comments[first..end].iter().flat_map(|comment| Trait::remarks(&text[comment.clone()])),
            );
        }
        for (symbol, count) in uses {
            traits.extend((0..count.min(MAX_USES)).map(|nth| Trait::new(Sort::Use, [symbol, nth])));
        }
        let mut traits: Vec<Trait> = traits.into_iter().collect();
        traits.sort_unstable();
        traits
    }

    /// A token, with the author's own names blanked.
    fn symbol(&self, text: &str, statement: &[Lexeme], at: usize) -> u32 {
        let lexeme = statement[at];
        if !lexeme.kind().is_name() {
            return lexeme.token.raw();
        }
        let name = &text[lexeme.bytes()];
        let is_member = at > 0 && matches!(statement[at - 1].kind(), Kind::Dot | Kind::Reference);
        let is_library_type = |name: &str| {
            name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)
                && !self.0.contains(name)
        };
        // A variable named `out` says nothing of `System.out`.
        let has_library_owner = || at > 1 && is_library_type(&text[statement[at - 2].bytes()]);
        let is_library =
            is_library_type(name) || is_member && (!self.0.contains(name) || has_library_owner());
        if is_library { lexeme.token.raw() } else { lexeme.kind() as u32 }
    }
}

/// Whether a token can be added or dropped without changing what the program does.
fn is_optional(kind: Kind) -> bool {
    matches!(kind, Kind::OpenBrace | Kind::CloseBrace) || kind.token_type() == TokenType::Modifier
}
