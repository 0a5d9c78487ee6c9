//! Which token of one piece of code stands for which of another, and what was renamed on the way.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::difference::{Hunk, Mark};
use crate::java::{Code, Kind, Token};
use crate::similarity::{View, align_statements};

/// Two sides' tokens, tied together. A token is named by its index on its side.
pub struct Correspondence {
    /// The tokens that stand in the same place, in order.
    pub pairs: Vec<[usize; 2]>,
    /// One for each pair.
    pub marks: Vec<Mark>,
    /// Each rename as the pair of its first use, in order.
    pub renames: Vec<[usize; 2]>,
    lengths: [usize; 2],
}

/// How often a name stands for another, and how often each is used at all.
#[derive(Clone, Copy)]
pub(super) struct Uses {
    pub together: usize,
    pub each: [usize; 2],
    /// The first pair.
    pub first: [usize; 2],
}

/// Where a declaration's body starts among its tokens.
pub(super) fn body_start(code: &Code) -> usize {
    code.tokens().len() - code.body().len()
}

impl Correspondence {
    /// Of two whole declarations.
    pub fn of(a: &Code, b: &Code) -> Correspondence {
        Correspondence::between([a.tokens(), b.tokens()], [a, b].map(body_start))
    }

    /// `bodies` says where each side's header ends. A name is renamed if it has one partner in most of
    /// its uses.
    pub fn between(tokens: [&[Token]; 2], bodies: [usize; 2]) -> Correspondence {
        let is_rename = |uses: Uses| uses.each.iter().all(|&all| 2 * uses.together > all);
        Correspondence::judging_renames(tokens, bodies, is_rename)
    }

    pub(super) fn judging_renames(
        tokens: [&[Token]; 2],
        bodies: [usize; 2],
        is_rename: impl Fn(Uses) -> bool,
    ) -> Correspondence {
        let blind = Correspondence::marked(tokens, align(tokens, bodies, View::Calls), &is_rename);
        if blind.lengths == [blind.pairs.len(); 2] {
            return blind;
        }
        // Statements of one shape are easily mistaken for each other. Once the renames are known,
        // their names tell them apart.
        let renamed = blind.translated(tokens);
        let sighted =
            Correspondence::marked(tokens, align([&renamed, tokens[1]], bodies, View::Raw), &is_rename);
        if sighted.worth() > blind.worth() { sighted } else { blind }
    }

    fn marked(
        tokens: [&[Token]; 2],
        pairs: Vec<[usize; 2]>,
        is_rename: impl Fn(Uses) -> bool,
    ) -> Correspondence {
        let both = |[a, b]: [usize; 2]| [tokens[0][a], tokens[1][b]];
        let mut renames: Vec<[usize; 2]> =
            substitutions(tokens, &pairs).filter(|&uses| is_rename(uses)).map(|uses| uses.first).collect();
        renames.sort_unstable();
        let partners: FxHashMap<Token, Token> = renames.iter().map(|&pair| both(pair).into()).collect();
        let mark = |&pair: &[usize; 2]| match both(pair) {
            [a, b] if a == b => Mark::Same,
            [a, b] if partners.get(&a) == Some(&b) => Mark::Renamed,
            _ => Mark::Changed,
        };
        Correspondence {
            marks: pairs.iter().map(mark).collect(),
            pairs,
            renames,
            lengths: tokens.map(<[_]>::len),
        }
    }

    fn worth(&self) -> usize {
        self.marks.iter().map(|mark| [3, 2, 1][*mark as usize]).sum()
    }

    /// The first side, with the names of the second.
    fn translated(&self, tokens: [&[Token]; 2]) -> Vec<Token> {
        let names: FxHashMap<Token, Token> =
            self.renames.iter().map(|&[a, b]| (tokens[0][a], tokens[1][b])).collect();
        tokens[0].iter().map(|token| *names.get(token).unwrap_or(token)).collect()
    }

    /// The token of the second side that stands for one of the first, and how they compare.
    pub fn partner(&self, token: usize) -> Option<(usize, Mark)> {
        let at = self.pairs.binary_search_by_key(&token, |pair| pair[0]).ok()?;
        Some((self.pairs[at][1], self.marks[at]))
    }

    /// How many of some tokens of the first side the second has too, renames aside.
    pub fn kept(&self, tokens: Range<usize>) -> usize {
        tokens.filter(|&token| self.partner(token).is_some_and(|(_, mark)| mark != Mark::Changed)).count()
    }

    /// The real changes, renames aside.
    pub fn hunks(&self) -> Vec<Hunk> {
        let unchanged = self.pairs.iter().zip(&self.marks).filter(|(_, mark)| **mark != Mark::Changed);
        gaps(unchanged.map(|(pair, _)| *pair), self.lengths)
    }
}

/// What lies between pairs, on sides of these lengths.
pub(super) fn gaps(pairs: impl Iterator<Item = [usize; 2]>, lengths: [usize; 2]) -> Vec<Hunk> {
    let (mut next, mut hunks) = ([0, 0], Vec::new());
    for [a, b] in pairs.chain([lengths]) {
        if [a, b] != next {
            hunks.push([next[0]..a, next[1]..b]);
        }
        next = [a + 1, b + 1];
    }
    hunks
}

fn align([a, b]: [&[Token]; 2], [a_body, b_body]: [usize; 2], view: View) -> Vec<[usize; 2]> {
    let mut pairs = align_statements(&a[..a_body], &b[..b_body], view);
    // The last braces belong together, whichever blocks they follow.
    let is_closed = |side: &[Token], body| side.len() > body && side[side.len() - 1].kind == Kind::CloseBrace;
    let last = usize::from(a_body.min(b_body) > 0 && is_closed(a, a_body) && is_closed(b, b_body));
    let ends = [a.len() - last, b.len() - last];
    let in_bodies = align_statements(&a[a_body..ends[0]], &b[b_body..ends[1]], view);
    pairs.extend(in_bodies.into_iter().map(|[a, b]| [a_body + a, b_body + b]));
    pairs.extend((last > 0).then_some(ends));
    pairs
}

/// Each two different names that stand in one place.
pub(super) fn substitutions(
    tokens: [&[Token]; 2],
    pairs: &[[usize; 2]],
) -> impl Iterator<Item = Uses> + use<> {
    let counts = tokens.map(|side| {
        let mut counts: FxHashMap<Token, usize> = FxHashMap::default();
        side.iter().filter(|token| is_name(token)).for_each(|&name| *counts.entry(name).or_default() += 1);
        counts
    });
    let mut found: FxHashMap<[Token; 2], Uses> = FxHashMap::default();
    for (at, &first) in pairs.iter().enumerate() {
        let names = [0, 1].map(|side| tokens[side][first[side]]);
        if names[0] != names[1] && names.iter().all(is_name) && is_in_like_company(pairs, at) {
            let each = [0, 1].map(|side| counts[side][&names[side]]);
            found.entry(names).or_insert(Uses { together: 0, each, first }).together += 1;
        }
    }
    found.into_values()
}

fn is_name(token: &Token) -> bool {
    token.kind.blank() == Kind::Name
}

/// Whether a pair is in a run of three. Among unlike neighbours, two names meet by chance.
fn is_in_like_company(pairs: &[[usize; 2]], at: usize) -> bool {
    let around = &pairs[at.saturating_sub(2)..pairs.len().min(at + 3)];
    around.windows(3).any(|run| run[2] == run[0].map(|token| token + 2))
}
