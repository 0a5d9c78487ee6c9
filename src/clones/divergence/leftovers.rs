//! Words that a rename left behind: `width` became `height` all over a copy, but for one name or message.

use std::ops::Range;

use super::phrase::Phrase;
use super::sibling::{Origin, Sibling};
use crate::clones::correspondence::{Correspondence, gaps};
use crate::java::{Kind, Token};

/// Words that stay more often than this were not being renamed.
const MAX_LEFT: usize = 3;
/// Copies with more different renames than this are different code.
const MAX_SWAPS: usize = 24;

/// How some words of the original stand for others in the copy. Each pair has the original first.
#[derive(Clone)]
pub struct Swap<'s> {
    pub words: [Phrase<'s>; 2],
    /// The original's token at each place in the bodies.
    pub places: Vec<Token>,
    pub first: Option<[usize; 2]>,
    pub in_method_name: bool,
    pub in_class_name: bool,
    pub in_header: bool,
}

pub struct Leftover<'s> {
    /// Which of the two is the original.
    pub side: usize,
    pub swap: Swap<'s>,
    /// The token that has the old words, in the original and in the copy.
    pub at: [usize; 2],
    /// How many tokens were left so.
    pub count: usize,
    /// How many more tokens of the copy have the old words.
    pub elsewhere: usize,
    /// What was compared of the original and of the copy.
    pub scopes: [Range<usize>; 2],
}

/// Of two methods, either of which may be the original.
pub fn between<'s>(copies: &'s [Sibling; 2], steps: &Correspondence) -> Vec<Leftover<'s>> {
    let copies = copies.each_ref();
    // Called names are aligned only where they are equal.
    let is_call =
        |side: usize, gap: &Range<usize>| gap.len() == 1 && copies[side].kind(gap.start) == Kind::Call;
    let gaps = gaps(steps.pairs.iter().copied(), copies.map(|copy| copy.tokens.len()));
    let calls = gaps.iter().filter(|[a, b]| is_call(0, a) && is_call(1, b)).map(|[a, b]| [a.start, b.start]);
    let mut pairs: Vec<[usize; 2]> = calls.chain(steps.pairs.iter().copied()).collect();
    pairs.sort_unstable();
    let mut swaps = swaps(copies, &pairs);
    let [a, b] = copies.map(|copy| &copy.method.signature);
    if let Some(swap) = swap_of(&mut swaps, [a.name(), b.name()]) {
        swap.in_method_name = true;
    }
    if let Some(swap) = swap_of(&mut swaps, [a.owner(), b.owner()]) {
        swap.in_class_name = true;
    }
    swaps
        .retain(|swap| swap.places.len() >= 2 || swap.in_method_name || swap.in_class_name || swap.in_header);
    let mut found = left(copies, &pairs, &swaps, copies.map(Sibling::inside));
    // A method's own name says what it is about.
    found.retain(|left| !left.swap.is_old([b, a][left.side].name()));
    // `this.sum` is told apart from a local `sum` on purpose, and stays when that is renamed.
    found.retain(|left| {
        let (own, at) = (copies[left.side], left.at[0]);
        own.kind(at.wrapping_sub(2)) != Kind::This || !matches!(own.origin(own.tokens[at]), Origin::Local(_))
    });
    found
}

/// Of two runs of one method that are token for token alike.
pub fn within<'s>(method: &'s Sibling, runs: [Range<usize>; 2]) -> Vec<Leftover<'s>> {
    let pairs: Vec<[usize; 2]> = runs[0].clone().zip(runs[1].clone()).map(Into::into).collect();
    left([method; 2], &pairs, &swaps([method; 2], &pairs), runs)
}

fn swaps<'s>(copies: [&'s Sibling; 2], pairs: &[[usize; 2]]) -> Vec<Swap<'s>> {
    let mut swaps = Vec::new();
    for &pair in pairs {
        let tokens = [0, 1].map(|side| copies[side].tokens[pair[side]]);
        if tokens[0] == tokens[1] || !tokens.iter().all(|token| has_words(token.kind)) {
            continue;
        }
        let Some(swap) = swap_of(&mut swaps, [0, 1].map(|side| copies[side].spelling(pair[side]))) else {
            continue;
        };
        if pair[0] < copies[0].body {
            swap.in_header |= tokens[0].kind != Kind::Call;
        } else {
            swap.places.push(tokens[0]);
            swap.first.get_or_insert(pair);
        }
    }
    swaps
}

fn has_words(kind: Kind) -> bool {
    kind.is_name() || kind.is_primitive() || kind == Kind::Text
}

/// The swap that makes one name or message of the other, which is added if it is new.
fn swap_of<'l, 's>(swaps: &'l mut Vec<Swap<'s>>, texts: [&'s str; 2]) -> Option<&'l mut Swap<'s>> {
    let words = Phrase::differing(texts)?;
    let at = swaps.iter().position(|swap| swap.words == words).unwrap_or(swaps.len());
    if at == swaps.len() && at < MAX_SWAPS {
        let places = Vec::new();
        swaps.push(Swap {
            words,
            places,
            first: None,
            in_method_name: false,
            in_class_name: false,
            in_header: false,
        });
    }
    swaps.get_mut(at)
}

fn left<'s>(
    copies: [&'s Sibling; 2],
    pairs: &[[usize; 2]],
    swaps: &[Swap<'s>],
    scopes: [Range<usize>; 2],
) -> Vec<Leftover<'s>> {
    let mut found = Vec::new();
    for (forward, side) in swaps.iter().flat_map(|swap| [(swap, 0), (swap, 1)]) {
        let order = [side, 1 - side];
        let (swap, copies, scopes) =
            (forward.seen_from(side), order.map(|at| copies[at]), order.map(|at| scopes[at].clone()));
        let is_old = |side: usize, at: usize| {
            has_words(copies[side].kind(at)) && swap.is_old(copies[side].spelling(at))
        };
        let is_kept = |&[a, b]: &[usize; 2]| scopes[1].contains(&b) && is_old(1, b) && is_old(0, a);
        let kept: Vec<[usize; 2]> =
            pairs.iter().map(|pair| order.map(|at| pair[at])).filter(is_kept).collect();
        if kept.is_empty() || kept.len() > MAX_LEFT {
            continue;
        }
        let elsewhere = scopes[1].clone().filter(|&at| is_old(1, at)).count() - kept.len();
        // A mirror image has the old words wherever the original has the new.
        let is_mirrored = swaps
            .iter()
            .any(|other| other.words[0] == forward.words[1] && other.words[1] == forward.words[0]);
        if elsewhere + kept.len() > MAX_LEFT && !is_mirrored {
            continue;
        }
        for (number, &at) in kept.iter().enumerate() {
            let is_told =
                kept[..number].iter().any(|pair| copies[1].tokens[pair[1]] == copies[1].tokens[at[1]]);
            let has_both =
                swap.words[1].is_in(copies[1].spelling(at[1])) && !swap.words[0].has(swap.words[1]);
            if !is_told && !has_both {
                let (swap, scopes) = (swap.clone(), scopes.clone());
                found.push(Leftover { side, swap, at, count: kept.len(), elsewhere, scopes });
            }
        }
    }
    found
}

impl<'s> Swap<'s> {
    /// Whether a name or a message has the old words, and not just as a part of the new.
    pub fn is_old(&self, text: &str) -> bool {
        let [old, new] = self.words;
        old.is_in_apart_from(new, text)
    }

    fn seen_from(&self, side: usize) -> Swap<'s> {
        let mut swap = self.clone();
        swap.words.rotate_left(side);
        swap.first.iter_mut().for_each(|first| first.rotate_left(side));
        swap
    }
}
