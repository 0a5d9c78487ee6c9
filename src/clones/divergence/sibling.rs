//! One of two close methods, read beside the other: what they share, and what its tokens say.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Piece;
use crate::clones::Mark;
use crate::clones::correspondence::{Correspondence, body_start};
use crate::clones::drift::is_declared_at;
use crate::index::{FileId, Index, SourceFile};
use crate::java::{Kind, Lexed, Method, Token, TokenType, has_word, lex};

/// All of nearly every file. Searching a huge one for each of its methods would take the square of its size.
const NEARBY_BYTES: usize = 100_000;

/// Tokens are named by their index in the declaration.
pub struct Sibling<'a> {
    pub method: &'a Method,
    pub file: &'a SourceFile,
    pub file_id: FileId,
    pub tokens: &'a [Token],
    /// The body's first brace.
    pub body: usize,
    /// For a bracket the one that matches it, and for any other token itself.
    mates: Vec<usize>,
    /// The token that stands in the same place in the other copy, unless it was changed.
    partners: Vec<Option<usize>>,
    /// The other copy's name for each variable that it renames.
    names: FxHashMap<Token, Token>,
    /// All of the file's.
    text: &'a str,
    /// Of the declaration. Tokens keep only a hash of their spelling.
    lexed: OnceCell<Lexed>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// With the place of its declaration.
    Parameter(usize),
    Local(usize),
    /// A field, a constant or a type.
    Outside,
}

impl<'a> Sibling<'a> {
    /// With no other copy.
    pub fn alone(index: &'a Index, piece: &'a Piece, text: &'a str) -> Self {
        let (method, file) = (piece.method(index), index.file(piece.file()));
        let tokens = method.code.tokens();
        Sibling {
            method,
            file,
            file_id: piece.file(),
            tokens,
            body: body_start(&method.code),
            mates: mates(tokens),
            partners: vec![None; tokens.len()],
            names: FxHashMap::default(),
            text,
            lexed: OnceCell::new(),
        }
    }

    pub fn both(
        index: &'a Index,
        pair: [&'a Piece; 2],
        steps: &Correspondence,
        texts: [&'a str; 2],
    ) -> [Self; 2] {
        [0, 1].map(|side| {
            let mut copy = Sibling::alone(index, pair[side], texts[side]);
            let (tokens, others) = (copy.tokens, pair[1 - side].method(index).code.tokens());
            for (pair, &mark) in steps.pairs.iter().zip(&steps.marks) {
                copy.partners[pair[side]] = (mark != Mark::Changed).then_some(pair[1 - side]);
            }
            let renames = steps.renames.iter().map(|pair| (tokens[pair[side]], others[pair[1 - side]]));
            // Where both copies have a name, a few meetings with another name are chance.
            let is_firm = |&(own, _): &(Token, Token)| {
                !others.contains(&own) || tokens.iter().filter(|&&token| token == own).count() > 3
            };
            copy.names = renames.filter(is_firm).collect();
            copy
        })
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::Stray, |token| token.kind)
    }

    pub fn mate(&self, at: usize) -> usize {
        self.mates.get(at).copied().unwrap_or(at)
    }

    pub fn inside(&self) -> Range<usize> {
        self.body + 1..self.tokens.len().saturating_sub(1)
    }

    pub fn has(&self, range: &Range<usize>, kinds: &[Kind]) -> bool {
        range.clone().any(|at| kinds.contains(&self.kind(at)))
    }

    /// The tokens of a range that are outside its brackets, and the opening brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.mate(at).max(at) + 1))
            .take_while(move |&at| at < range.end)
    }

    /// Those of the call, or the `this` or `super`, at a token.
    pub fn arguments(&self, call: usize) -> Vec<Range<usize>> {
        let (mut start, end) = (call + 2, self.mate(call + 1));
        let commas = self.outermost(start..end).filter(|&at| self.kind(at) == Kind::Comma);
        commas
            .chain((start < end).then_some(end))
            .map(|end| std::mem::replace(&mut start, end + 1)..end)
            .collect()
    }

    /// The block or the simple statement that starts at a token.
    pub fn statement(&self, start: usize) -> Range<usize> {
        let is_end = |&at: &usize| self.kind(at).ends_statement();
        let last = self.outermost(start..self.tokens.len()).find(is_end);
        start..last.map_or(start, |last| self.mate(last).max(last) + 1)
    }

    /// The simple statement, or the head of a block, that a token is in, without its end.
    pub fn statement_around(&self, at: usize) -> Range<usize> {
        let is_end = |&at: &usize| self.kind(at).ends_statement();
        let start = (self.body..at).rev().find(is_end).unwrap_or(self.body) + 1;
        start..(at..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len())
    }

    /// Whether a value is used in a way that fails if it is null.
    pub fn is_dereferenced(&self, value: &Range<usize>) -> bool {
        matches!(self.kind(value.end), Kind::Dot | Kind::OpenBracket)
            || [self.kind(value.start - 1), self.kind(value.end)] == [Kind::Colon, Kind::CloseParen]
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        *self.partners.get(at)?
    }

    /// The share of a range's names and keywords that the other copy has in the same place.
    pub fn shared(&self, range: Range<usize>) -> f32 {
        let telling = range.filter(|&at| at < self.tokens.len() && !is_punctuation(self.kind(at)));
        let (kept, all) =
            telling.fold((0, 0), |(kept, all), at| (kept + usize::from(self.partner(at).is_some()), all + 1));
        if all == 0 { 1.0 } else { kept as f32 / all as f32 }
    }

    /// What the other copy has where this one has `range`.
    pub fn opposite(&self, range: &Range<usize>, other: &Sibling) -> Range<usize> {
        let before = (self.body..range.start).rev().find_map(|at| self.partner(at));
        let start = before.unwrap_or(other.body) + 1;
        let end = (range.end..self.tokens.len()).find_map(|at| self.partner(at));
        start..end.unwrap_or(start).max(start)
    }

    /// The other copy's statement for one of this copy. It is empty where that has none like it.
    pub fn counterpart(&self, statement: &Range<usize>, other: &Sibling) -> Range<usize> {
        let telling = statement.clone().filter(|&at| !is_punctuation(self.kind(at)));
        let partners: Vec<usize> = telling.filter_map(|at| self.partner(at)).collect();
        let theirs = partners.get(partners.len() / 2).map(|&at| other.statement_around(at));
        let start = self.opposite(statement, other).start;
        theirs.filter(|theirs| other.shared(theirs.clone()) >= 0.5).unwrap_or(start..start)
    }

    /// A token under the other copy's name for it.
    pub fn translated(&self, at: usize) -> Token {
        *self.names.get(&self.tokens[at]).unwrap_or(&self.tokens[at])
    }

    /// Where the body has a run of tokens that does not continue another expression.
    pub fn places_of<'s>(&'s self, run: &'s [Token]) -> impl Iterator<Item = Range<usize>> + 's {
        let is_there = move |&at: &usize| self.tokens[at..].starts_with(run) && !self.is_member(at);
        self.inside().filter(is_there).map(|at| at..at + run.len())
    }

    /// Whether a name belongs to the expression before it.
    pub fn is_member(&self, at: usize) -> bool {
        at >= 2 && self.kind(at - 1) == Kind::Dot && self.kind(at - 2) != Kind::This
    }

    /// The variables, constants and types that a range starts its expressions from.
    pub fn roots(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        range.filter(|&at| self.kind(at) == Kind::Name && !self.is_member(at))
    }

    pub fn origin(&self, name: Token) -> Origin {
        let declares = |&at: &usize| {
            self.tokens[at] == name && self.kind(at + 1) != Kind::Name && is_declared_at(self.tokens, at)
        };
        match (0..self.tokens.len()).find(declares) {
            Some(at) if at < self.body => Origin::Parameter(at),
            Some(at) => Origin::Local(at),
            None => Origin::Outside,
        }
    }

    pub fn is_private(&self) -> bool {
        self.has(&(0..self.body), &[Kind::Private])
    }

    pub fn is_in_class_of(&self, other: &Sibling) -> bool {
        self.file_id == other.file_id && self.method.signature.owner() == other.method.signature.owner()
    }

    pub fn overloads(&self, other: &Sibling) -> bool {
        self.is_in_class_of(other) && self.method.code.name == other.method.code.name
    }

    /// The declaration's text and its lexemes.
    fn source(&self) -> (&'a str, &Lexed) {
        let text = &self.text[self.method.bytes.start as usize..self.method.bytes.end as usize];
        (text, self.lexed.get_or_init(|| lex(text)))
    }

    pub fn spelling(&self, at: usize) -> &'a str {
        let (text, lexed) = self.source();
        lexed.lexemes.get(at).map_or("", |lexeme| &text[lexeme.bytes()])
    }

    /// Whether a name is a type's or a constant's, by Java's custom.
    pub fn is_capitalised(&self, at: usize) -> bool {
        self.spelling(at).starts_with(char::is_uppercase)
    }

    /// Whether a name has one of some words, which are in lower case with spaces between them.
    pub fn says(&self, at: usize, wanted: &str) -> bool {
        has_word(self.spelling(at), wanted)
    }

    /// The file's text, as far as [`NEARBY_BYTES`] from the method.
    pub fn nearby(&self) -> &'a str {
        let Range { start, end } = self.method.bytes;
        let edges = [(start as usize).saturating_sub(NEARBY_BYTES), end as usize + NEARBY_BYTES];
        let [start, end] = edges.map(|at| self.text.floor_char_boundary(at));
        &self.text[start..end]
    }

    /// The comment that ends just before the method.
    pub fn documentation(&self) -> &'a str {
        let before = self.text[..self.method.bytes.start as usize].trim_end().strip_suffix("*/");
        before.and_then(|text| Some(text.rsplit_once("/*")?.1)).unwrap_or_default()
    }

    /// Whether the method's file has a name.
    pub fn file_mentions(&self, name: &str) -> bool {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let text = self.nearby();
        memchr::memmem::find_iter(text.as_bytes(), name).any(|at| {
            !name.is_empty()
                && !text[..at].ends_with(is_letter)
                && !text[at + name.len()..].starts_with(is_letter)
        })
    }

    pub fn has_comment(&self, comment: &str) -> bool {
        self.comments(&self.inside()).any(|own| own == comment)
    }

    /// The comments inside a range of tokens, and on either side of it.
    pub fn comments(&self, range: &Range<usize>) -> impl Iterator<Item = &str> {
        let (text, lexed) = self.source();
        let start = lexed.lexemes.get(range.start.wrapping_sub(1)).map_or(0, |before| before.bytes().end);
        let end = lexed.lexemes.get(range.end).map_or(text.len(), |after| after.bytes().start);
        let near = lexed.comments.iter().filter(move |comment| (start..end).contains(&comment.start));
        near.map(move |comment| text[comment.clone()].trim())
    }
}

pub fn is_punctuation(kind: Kind) -> bool {
    kind.token_type() == TokenType::Separator || matches!(kind, Kind::Final | Kind::This)
}

fn mates(tokens: &[Token]) -> Vec<usize> {
    let (mut mates, mut open): (Vec<usize>, Vec<usize>) = ((0..tokens.len()).collect(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::OpenParen | Kind::OpenBrace | Kind::OpenBracket => open.push(at),
            Kind::CloseParen | Kind::CloseBrace | Kind::CloseBracket => {
                open.pop().into_iter().for_each(|opener| mates.swap(opener, at))
            }
            _ => {}
        }
    }
    mates
}
