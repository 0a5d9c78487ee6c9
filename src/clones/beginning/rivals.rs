//! How a candidate stands among the others. If the methods that open like the draft go on alike, it
//! is likely to join them. If they go separate ways, it is only a preamble.

use super::likeness::Likeness;
use super::surroundings::Acquaintance;
use super::typed::Typed;
use crate::java::{Code, SymbolSet, Token};

/// A lead counts as this much at most, and so does having no rival.
const FAR: f32 = 0.4;
/// In a mean over the rivals, a default has this weight, where one that is level has 1.
const DEFAULT_WEIGHT: f32 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub known: &'a Acquaintance,
    pub code: &'a Code,
    pub like: &'a Likeness,
}

pub(super) struct Rivals<'a> {
    own: Candidate<'a>,
    all: Vec<Rival<'a>>,
}

pub(super) struct Rival<'a> {
    pub candidate: Candidate<'a>,
    /// Whether it is the candidate's twin. The other rivals are dissenters.
    pub is_ally: bool,
    /// The share of the shingles after the typed length that it and the candidate have in common.
    pub same_rest: f32,
    /// Small if its start is less like the draft than the candidate's is.
    weight: f32,
}

impl Candidate<'_> {
    pub fn promise(&self) -> f32 {
        self.like.closeness() + 0.25 * self.known.name_likeness + 0.15 * self.known.header_likeness
    }
}

impl<'a> Rivals<'a> {
    pub fn of(own: Candidate<'a>, all: &[Candidate<'a>], typed: &Typed) -> Rivals<'a> {
        let rest = typed.shingles.rest_of(own.code);
        let set = SymbolSet::of(rest);
        let rival = |&other: &Candidate<'a>| {
            let theirs = typed.shingles.rest_of(other.code);
            let shared = theirs.iter().filter(|&&shingle| set.contains(shingle)).count();
            Rival {
                candidate: other,
                is_ally: other.known.has_twin(own.known.id) || own.known.has_twin(other.known.id),
                same_rest: 2.0 * shared as f32 / (rest.len() + theirs.len() + 1) as f32,
                weight: (8.0 * (other.like.closeness() - own.like.closeness()).min(0.05)).exp(),
            }
        };
        Rivals { own, all: all.iter().filter(|other| other.known.id != own.known.id).map(rival).collect() }
    }

    pub fn weight(&self) -> f32 {
        self.all.iter().map(|rival| rival.weight).sum()
    }

    /// By weight.
    pub fn mean(&self, default: f32, value: impl Fn(&Rival) -> f32) -> f32 {
        let sum: f32 = self.all.iter().map(|rival| rival.weight * value(rival)).sum();
        (sum + DEFAULT_WEIGHT * default) / (self.weight() + DEFAULT_WEIGHT)
    }

    /// In promise, over the best of the dissenters.
    pub fn lead(&self) -> f32 {
        self.dissenters().map(|other| self.own.promise() - other.promise()).fold(FAR, f32::min)
    }

    /// Each spelling counts as 1, and half as much for each dissenter that has it too.
    pub fn exclusive(&self, spellings: &[Token]) -> f32 {
        let sharers = |token| self.dissenters().filter(|other| other.like.spellings.contains(token)).count();
        spellings.iter().map(|token| 0.5f32.powi(sharers(token) as i32)).sum()
    }

    fn dissenters(&self) -> impl Iterator<Item = &Candidate<'a>> {
        self.all.iter().filter(|rival| !rival.is_ally).map(|rival| &rival.candidate)
    }
}
