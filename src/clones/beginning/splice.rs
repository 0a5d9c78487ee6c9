//! Where a draft has got to in a candidate, and how the two differ up to there.

use super::typed::{Typed, statement_ends};
use crate::java::{Code, Token};
use crate::similarity::{Pattern, View};

/// So many of the candidate's statements around the typed length are tried.
const TRIED: usize = 10;
/// What a token of the candidate costs, where a match to the letter earns 2 and a renamed one 1.
const TOKEN_COST: f32 = 0.6;

pub(super) struct Splice {
    /// The end of the candidate's statement at which its start is most like the typed code.
    pub reached: usize,
    /// The typed tokens that this start has in order, by [`View`], and in verbatim runs of four.
    pub in_order: [u32; 4],
    pub in_runs: u32,
    /// The distinct typed names that it has.
    pub names: u32,
    pub raw: Matches,
    pub blank: Matches,
}

/// Places in the draft and the candidate, in order.
pub(super) struct Matches(Vec<(usize, usize)>);

/// The draft has `own` where the candidate has `theirs`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Swap {
    pub own: Token,
    pub theirs: Token,
}

impl Splice {
    pub fn of(typed: &Typed, code: &Code) -> Splice {
        let (length, reach) = (typed.tokens.len(), typed.reach_of(code));
        let mut ends: Vec<usize> = statement_ends(reach).collect();
        ends.sort_by_key(|end| end.abs_diff(length));
        let mark = |earned: usize, end: usize| earned as f32 - TOKEN_COST * end as f32;
        let (mut highest, mut reached, mut best) = (f32::MIN, 0, Default::default());
        for end in ends.into_iter().take(TRIED) {
            if mark(2 * length.min(end), end) > highest {
                let overlap = typed.pattern.overlap(&reach[..end]);
                let [raw, renamed] = [View::Raw, View::Calls].map(|view| overlap.subsequence[view as usize]);
                let mark = mark((raw + renamed) as usize, end);
                if mark > highest {
                    (highest, reached, best) = (mark, end.min(code.body().len() - 1), overlap);
                }
            }
        }
        Splice {
            reached,
            in_order: best.subsequence,
            in_runs: best.shingles[View::Raw as usize][0],
            names: best.vocabulary.names + best.vocabulary.calls,
            raw: Matches::of(&typed.pattern, &reach[..reached], View::Raw),
            blank: Matches::of(&typed.pattern, &reach[..reached], View::Blank),
        }
    }
}

impl Matches {
    pub fn of(own: &Pattern, theirs: &[Token], view: View) -> Matches {
        Matches(own.align(theirs, view))
    }

    /// How many are at or after a place in the draft.
    pub fn since(&self, place: usize) -> usize {
        self.0.len() - self.0.partition_point(|&(own, _)| own < place)
    }

    /// How often either side has something between two matches.
    pub fn breaks(&self) -> usize {
        self.0.array_windows().filter(|[last, next]| *next != (last.0 + 1, last.1 + 1)).count()
    }

    /// With repeats.
    pub fn swaps(&self, own: &[Token], theirs: &[Token]) -> impl Iterator<Item = Swap> {
        let pairs = self.0.iter().map(|&(here, there)| Swap { own: own[here], theirs: theirs[there] });
        pairs.filter(|swap| swap.own != swap.theirs)
    }
}
