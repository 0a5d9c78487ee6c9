//! Whether a draft can go on as a candidate does. Each has variables that it is yet to use, and the
//! rest of the candidate needs names that the draft may lack, or may spell otherwise.

use super::heading::{Header, declarations, declared};
use super::splice::{Splice, Swap};
use super::surroundings::{Acquaintance, SAMPLE};
use super::typed::{Typed, spellings};
use crate::java::{Code, Kind, SymbolSet, Token};

/// A candidate, cut where the draft has got to in it.
pub(super) struct Outlook<'a> {
    pub header: Header<'a>,
    pub start: &'a [Token],
    pub rest: &'a [Token],
    /// The names and literals of the rest, with repeats.
    pub uses: Vec<Token>,
    /// Those that the candidate has had so far, and the draft has not.
    pub orphans: Vec<Token>,
    /// The names that the rest brings in from outside the method: fields, constants, types and methods.
    pub newcomers: Vec<Token>,
    /// The variables and parameters that the candidate has so far and that its rest uses, after their types.
    pub live: Vec<[Token; 2]>,
    /// Those of the bodies so far and of the headers, each once, and how many were repeats.
    pub swaps: Vec<Swap>,
    pub repeated_swaps: usize,
    typed: &'a Typed<'a>,
    own_header: Header<'a>,
    /// The spellings that each has so far, with its header, and those of the rest.
    own: SymbolSet,
    theirs: SymbolSet,
    coming: SymbolSet,
}

impl<'a> Outlook<'a> {
    pub fn of(
        own_header: Header<'a>,
        typed: &'a Typed<'a>,
        (other, code): (&Acquaintance, &'a Code),
        splice: &Splice,
    ) -> Outlook<'a> {
        let (start, rest) = code.body().split_at(splice.reached);
        let (header, rest) = (Header::of(code), &rest[..rest.len().min(SAMPLE)]);
        let uses: Vec<Token> = rest.iter().copied().filter(|token| token.kind.has_spelling()).collect();
        let locals: Vec<Token> = declared(rest).collect();
        let [own, theirs, coming, locals] =
            [[own_header.tokens, typed.tokens], [header.tokens, start], [&uses, &[]], [&locals, &[]]]
                .map(set_of);
        let is_orphan = |token: &Token| theirs.contains(token.raw()) && !own.contains(token.raw());
        let is_new = |name: &Token| [&own, &theirs, &locals].iter().all(|set| !set.contains(name.raw()));
        let variables = declarations(header.tokens).chain(declarations(start));
        let (mut swaps, mut repeated_swaps) = (Vec::new(), 0);
        for swap in splice.blank.swaps(typed.tokens, start).chain(other.header_swaps.iter().copied()) {
            if swaps.contains(&swap) {
                repeated_swaps += 1;
            } else {
                swaps.push(swap);
            }
        }
        Outlook {
            orphans: uses.iter().copied().filter(is_orphan).collect(),
            newcomers: spellings(&uses).filter(|token| token.kind.is_name()).filter(is_new).collect(),
            live: variables.filter(|[_, name]| coming.contains(name.raw())).take(SAMPLE).collect(),
            start,
            rest,
            uses,
            swaps,
            repeated_swaps,
            typed,
            own_header,
            header,
            own,
            theirs,
            coming,
        }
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

    /// Whether the draft has something else in the place of a token of the candidate.
    pub fn is_swapped(&self, token: &Token) -> bool {
        self.swaps.iter().any(|swap| swap.theirs == *token)
    }

    /// Whether the rest uses a name of the draft's, or what the candidate has in its place.
    pub fn is_awaited(&self, name: &Token) -> bool {
        self.is_coming(name)
            || self.swaps.iter().any(|swap| swap.own == *name && self.is_coming(&swap.theirs))
    }

    /// Whether a swap is no plain renaming, as one side has the other's token too.
    pub fn is_crossed(&self, swap: &Swap) -> bool {
        self.is_in_draft(&swap.theirs) || self.theirs.contains(swap.own.raw())
    }

    /// How often the rest uses a variable for which the draft has none.
    pub fn uses_of_missing(&self) -> usize {
        self.uses_of(|[_, name]| !self.is_in_draft(name) && !self.is_swapped(name))
    }

    /// How often the rest uses a variable that has another type in the draft.
    pub fn uses_of_retyped(&self) -> usize {
        let own = declarations(self.typed.tokens).chain(declarations(self.own_header.tokens));
        let own: Vec<[Token; 2]> = own.take(SAMPLE).collect();
        self.uses_of(|&[their_type, theirs]| {
            let is_counterpart = |own| own == theirs || self.swaps.contains(&Swap { own, theirs });
            own.iter().any(|&[own_type, own]| own_type != their_type && is_counterpart(own))
        })
    }

    fn uses_of(&self, is_counted: impl Fn(&[Token; 2]) -> bool) -> usize {
        let names = self.live.iter().filter(|&variable| is_counted(variable));
        names.map(|[_, name]| self.uses.iter().filter(|&token| token == name).count()).sum()
    }

    /// The variables and parameters that the draft is yet to use.
    pub fn unused(&self) -> impl Iterator<Item = &Token> {
        self.typed.unused_parameters.iter().chain(&self.typed.unused_locals)
    }

    /// The candidate's parameters that only its rest uses, and that the draft does not have.
    pub fn lacking_parameters(&self) -> impl Iterator<Item = Token> {
        let parameters = self.header.parameters().filter(|name| !self.start.contains(name));
        parameters.filter(|name| self.is_coming(name) && !self.is_in_draft(name))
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
