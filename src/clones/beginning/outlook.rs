//! Whether a draft can go on as a candidate does. Each has variables that it is yet to use, and the
//! rest of the candidate needs names that the draft may lack.

use super::heading::{Header, declared};
use super::surroundings::SAMPLE;
use super::typed::{Typed, spellings};
use crate::java::{Code, Kind, SymbolSet, Token};

/// A candidate, cut where the draft has got to in it.
pub(super) struct Outlook<'a> {
    pub start: &'a [Token],
    pub rest: &'a [Token],
    typed: &'a Typed<'a>,
    own_header: Header<'a>,
    header: Header<'a>,
    /// The spellings that each has so far, with its header, and those of the rest.
    own: SymbolSet,
    theirs: SymbolSet,
    coming: SymbolSet,
}

impl<'a> Outlook<'a> {
    pub fn of(own_header: Header<'a>, typed: &'a Typed<'a>, code: &'a Code, reached: usize) -> Outlook<'a> {
        let (start, rest) = code.body().split_at(reached.min(code.body().len() - 1));
        let (header, rest) = (Header::of(code), &rest[..rest.len().min(SAMPLE)]);
        let [own, theirs, coming] =
            [[own_header.tokens, typed.tokens], [header.tokens, start], [rest, &[]]].map(set_of);
        Outlook { start, rest, typed, own_header, header, own, theirs, coming }
    }

    pub fn is_coming(&self, token: &Token) -> bool {
        self.coming.contains(token.raw())
    }

    pub fn is_in_candidate(&self, token: &Token) -> bool {
        self.theirs.contains(token.raw()) || self.is_coming(token)
    }

    pub fn is_in_draft(&self, token: &Token) -> bool {
        self.own.contains(token.raw())
    }

    /// The draft's parameters that it has not used, and that the rest would not either.
    pub fn stray_parameters(&self) -> impl Iterator<Item = Token> {
        self.own_header.parameters().filter(|name| !self.typed.tokens.contains(name) && !self.is_coming(name))
    }

    /// The candidate's parameters that only its rest uses, and that the draft does not have.
    pub fn lacking_parameters(&self) -> impl Iterator<Item = Token> {
        let parameters = self.header.parameters().filter(|name| !self.start.contains(name));
        parameters.filter(|name| self.is_coming(name) && !self.is_in_draft(name))
    }

    /// The names and literals of the rest, with repeats.
    pub fn uses(&self) -> impl Iterator<Item = &Token> {
        self.rest.iter().filter(|token| token.kind.has_spelling())
    }

    /// The uses of what the candidate has had so far, and the draft has not.
    pub fn orphans(&self) -> impl Iterator<Item = &Token> {
        self.uses().filter(|token| self.theirs.contains(token.raw()) && !self.is_in_draft(token))
    }

    /// The names that the rest brings in from outside the method: fields, constants and types.
    pub fn newcomers(&self) -> impl Iterator<Item = Token> {
        let locals = set_of([&declared(self.rest).collect::<Vec<_>>(), &[]]);
        let names = spellings(self.rest).filter(|token| token.kind == Kind::Name);
        names.filter(move |name| {
            [&self.own, &self.theirs, &locals].iter().all(|set| !set.contains(name.raw()))
        })
    }

    /// The names of the candidate's start that the draft has left out.
    pub fn omitted_names(&self) -> impl Iterator<Item = Token> {
        spellings(self.start).filter(|token| token.kind == Kind::Name && !self.is_in_draft(token))
    }
}

fn set_of(parts: [&[Token]; 2]) -> SymbolSet {
    let mut set = SymbolSet::new(parts[0].len() + parts[1].len());
    let spelled = parts.into_iter().flatten().filter(|token| token.kind.has_spelling());
    spelled.for_each(|token| _ = set.insert(token.raw()));
    set
}
