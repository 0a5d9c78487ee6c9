//! The statements typed so far, prepared for comparison with many methods.

use super::heading::{Heading, declared};
use super::surroundings::SAMPLE;
use crate::index::Index;
use crate::java::{Code, Counts, Kind, SymbolSet, Token, shingles};
use crate::similarity::Pattern;

pub(super) struct Typed<'a> {
    pub tokens: &'a [Token],
    pub counts: Counts,
    pub shingles: Shingles,
    /// For each shingle, how many other methods have it.
    pub holders: Vec<usize>,
    pub pattern: Pattern,
    pub spellings: Vec<Token>,
    pub locals: Vec<Token>,
    /// Those that have been declared, and not used since.
    pub unused_locals: Vec<Token>,
    pub unused_parameters: Vec<Token>,
}

/// The distinct shingles of some statements. They tell roughly how alike a method is, at a fraction of
/// the cost of an alignment.
pub(super) struct Shingles {
    pub list: Box<[u32]>,
    set: SymbolSet,
}

impl<'a> Typed<'a> {
    pub fn new(index: &Index, heading: &Heading, tokens: &'a [Token]) -> Typed<'a> {
        let shingles = Shingles::of(tokens);
        let is_unused = |name: &Token| tokens.iter().filter(|&token| token == name).count() == 1;
        let locals: Vec<Token> = declared(tokens).collect();
        Typed {
            tokens,
            counts: Counts::of(tokens),
            holders: shingles.list.iter().map(|&shingle| index.holders(shingle, heading.indexed)).collect(),
            pattern: Pattern::new(tokens),
            spellings: spellings(tokens).collect(),
            unused_locals: locals.iter().copied().filter(is_unused).collect(),
            unused_parameters: heading.header.parameters().filter(|name| !tokens.contains(name)).collect(),
            locals,
            shingles,
        }
    }

    /// As much of a body as has been typed, with room for a statement or two that the draft has left out.
    pub fn start_of<'c>(&self, code: &'c Code) -> &'c [Token] {
        &code.body()[..code.body().len().min(with_room(self.tokens.len()))]
    }

    /// As much of a body as may hold what has been typed, after other statements.
    pub fn reach_of<'c>(&self, code: &'c Code) -> &'c [Token] {
        &code.body()[..code.body().len().min(reach(self.tokens.len()))]
    }

    /// The typed shingles that some tokens have too, each with its holders.
    pub fn shared_with(&self, tokens: &[Token]) -> Vec<(u32, usize)> {
        let set = &self.shingles.set;
        let mut is_met = vec![false; set.slot_count()];
        shingles::shingles(tokens).for_each(|shingle| is_met[set.slot(shingle)] = true);
        let own = self.shingles.list.iter().copied().zip(self.holders.iter().copied());
        own.filter(|&(shingle, _)| is_met[set.slot(shingle)]).collect()
    }
}

impl Shingles {
    pub fn of(tokens: &[Token]) -> Shingles {
        let list = shingles::distinct(tokens);
        Shingles { set: SymbolSet::of(&list), list }
    }

    pub fn share_at_start(&self, code: &Code) -> f32 {
        self.found(code, with_room(self.list.len())) as f32 / (self.list.len() + 4) as f32
    }

    pub fn share_in(&self, code: &Code) -> f32 {
        self.found(code, reach(self.list.len())) as f32 / self.list.len() as f32
    }

    /// Whether a method is worth an alignment. A first statement may have nothing in common but its shape.
    pub fn are_enough_in(&self, code: &Code) -> bool {
        4 * self.found(code, reach(self.list.len())) + 16 >= self.list.len()
    }

    /// Some of a method's shingles after as many as these.
    pub fn rest_of<'c>(&self, code: &'c Code) -> &'c [u32] {
        let rest = code.shingles().get(self.list.len()..).unwrap_or_default();
        &rest[..rest.len().min(SAMPLE)]
    }

    fn found(&self, code: &Code, first: usize) -> usize {
        code.shingles().iter().take(first).filter(|&&shingle| self.set.contains(shingle)).count()
    }
}

fn with_room(length: usize) -> usize {
    length * 5 / 4 + 12
}

fn reach(length: usize) -> usize {
    3 * length + 100
}

/// Whether a method has code after as many tokens as have been typed.
pub(super) fn goes_on(code: &Code, typed: &[Token]) -> bool {
    code.body().iter().skip(typed.len()).any(|token| token.kind != Kind::CloseBrace)
}

/// The lengths at which a draft has only whole statements.
pub fn statement_ends(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let is_end = |token: &Token| matches!(token.kind, Kind::Semicolon | Kind::OpenBrace);
    (1..).zip(tokens).filter_map(move |(end, token)| is_end(token).then_some(end))
}

/// The names and literals, each once.
pub(super) fn spellings(tokens: &[Token]) -> impl Iterator<Item = Token> {
    let mut seen = SymbolSet::new(tokens.len());
    tokens.iter().copied().filter(move |token| token.kind.has_spelling() && seen.insert(token.raw()))
}

/// How many braces are open.
pub(super) fn depth(typed: &[Token]) -> usize {
    let count = |kind| typed.iter().filter(|token| token.kind == kind).count();
    count(Kind::OpenBrace).saturating_sub(count(Kind::CloseBrace))
}

/// With its `;` or `{`.
pub(super) fn last_statement(typed: &[Token]) -> &[Token] {
    let before = typed[..typed.len() - 1].iter().rposition(|token| token.kind.ends_statement());
    &typed[before.map_or(0, |at| at + 1)..]
}
