//! Every difference of two copies that may be a fault, with its features: [`Detector::signs`].

use std::cell::LazyCell;
use std::ops::Range;

use super::commons::Commons;
use super::conditions::{self, Test};
use super::features::{self, Features};
use super::ignored::{self, Ignored};
use super::leftovers::{self, Leftover};
use super::sibling::Sibling;
use super::unedited::{self, Unedited};
use super::{Piece, Sign, SignKind, boundaries, checks, repeats, safeguards};
use crate::clones::Detector;
use crate::clones::correspondence::Correspondence;
use crate::clones::drift::changed_lines;
use crate::java::{Code, Token, hash_symbols};
use crate::similarity::{Pattern, View};

/// Weighing a pair is quadratic in its length, and among so much code no one difference stands out.
pub(super) const MAX_TOKENS: usize = 4000;
/// So many tokens on either side of a difference are the block that it stands in.
pub(super) const AROUND: usize = 25;
/// The rules give less only to what they have found a reason for.
const MIN_HARM: f32 = 0.15;

/// Two copies, of which `own` is searched for what `other` lacks.
#[derive(Clone, Copy)]
pub(super) struct Contrast<'c, 'a> {
    pub own: &'c Sibling<'a>,
    pub other: &'c Sibling<'a>,
    /// Those of `own`, and those of `other`.
    pub tests: [&'c [Test]; 2],
}

/// What one copy has and the other lacks.
pub(super) struct Lack {
    pub kind: SignKind,
    pub tokens: Range<usize>,
    /// What the other copy has instead, if anything.
    pub theirs: Option<Range<usize>>,
    /// How much it looks like a fault when seen by itself, from 0 to about 1.
    pub harm: f32,
}

impl Lack {
    pub fn of(kind: SignKind, tokens: Range<usize>, harm: f32) -> Lack {
        Lack { kind, tokens, theirs: None, harm }
    }

    pub fn tests<'c>(&self, contrast: &Contrast<'c, '_>) -> impl Iterator<Item = &'c Test> {
        contrast.tests[0].iter().filter(|test| self.tokens.contains(&test.tokens.start))
    }

    /// The values that it tests, under the other copy's names.
    pub fn tested(&self, contrast: &Contrast) -> Vec<Token> {
        let roots = self.tests(contrast).flat_map(|test| contrast.own.roots(test.tokens.clone()));
        roots.map(|at| contrast.own.translated(at)).collect()
    }
}

impl Detector {
    /// Unweighed. `least` is the share of the two methods, or of the block around a sign, that must match.
    pub(super) fn signs(
        &self,
        pair: [&Piece; 2],
        texts: [&str; 2],
        least: f64,
        commons: &Commons,
    ) -> Vec<(Sign, Features)> {
        let methods = pair.map(|piece| piece.method(&self.index));
        if methods.iter().any(|method| !method.closed || method.code.body().len() > MAX_TOKENS) {
            return Vec::new();
        }
        if std::ptr::eq(methods[0], methods[1]) {
            return signs_within(&Sibling::alone(&self.index, pair[0], texts[0]), commons);
        }
        let codes = methods.map(|method| &*method.code);
        let (steps, is_close) =
            (Correspondence::of(codes[0], codes[1]), LazyCell::new(|| are_close(codes, least)));
        let copies = Sibling::both(&self.index, pair, &steps, texts);
        let tests = LazyCell::new(|| copies.each_ref().map(conditions::tests));
        let matches =
            |copy: &Sibling, range: Range<usize>| f64::from(copy.shared(range)) >= least || *is_close;
        let mut signs = Vec::new();
        // A small piece has too little code to show that it should have a check.
        for side in (0..2).filter(|_| !pair.iter().any(|piece| piece.is_small())) {
            let (own, other) = (&copies[side], &copies[1 - side]);
            let contrast = Contrast { own, other, tests: [&tests[side], &tests[1 - side]] };
            let mut lacks = checks::find(&contrast);
            lacks.extend(safeguards::find(&contrast));
            lacks.extend((side == 0).then(|| boundaries::find(&contrast)).into_iter().flatten());
            let is_wanted = |lack: &Lack| {
                let Range { start, end } = lack.tokens;
                lack.harm >= MIN_HARM
                    && end <= own.tokens.len()
                    && (matches(own, start.saturating_sub(AROUND)..start) || matches(own, end..end + AROUND))
            };
            signs.extend(lacks.into_iter().filter(is_wanted).map(|lack| lack_sign(&contrast, side, lack)));
        }
        for (side, sides @ [own, other]) in [(0, [&copies[0], &copies[1]]), (1, [&copies[1], &copies[0]])] {
            let is_wanted = |&Ignored { at, .. }: &Ignored| {
                own.overloads(other)
                    || matches(own, at.saturating_sub(AROUND)..at)
                    || matches(own, at + 1..at + 1 + AROUND)
            };
            signs.extend(
                ignored::find(own, other)
                    .into_iter()
                    .filter(is_wanted)
                    .map(|ignored| ignored_sign(sides, side, ignored)),
            );
        }
        for left in leftovers::between(&copies, &steps) {
            let sides = [&copies[left.side], &copies[1 - left.side]];
            if matches(sides[1], sides[1].statement_around(left.at[1])) {
                let features = features::of_leftover(sides, &left, None, commons);
                signs.push((leftover_sign(sides, left), features));
            }
        }
        signs
    }
}

/// Those between the parts of one method.
fn signs_within(method: &Sibling, commons: &Commons) -> Vec<(Sign, Features)> {
    let left = |(left, run): (Leftover, repeats::Run)| {
        let features = features::of_leftover([method; 2], &left, Some(run), commons);
        (leftover_sign([method; 2], left), features)
    };
    let pasted = |copy: Unedited| {
        let features = features::of_unedited(method, &copy);
        let key = hash_symbols(0, method.tokens[copy.tokens[0].clone()].iter().map(|token| token.raw()));
        (sign([method; 2], 0, SignKind::Unedited(copy.slot), copy.tokens, [None; 2], key), features)
    };
    repeats::leftovers(method)
        .into_iter()
        .map(left)
        .chain(unedited::find(method).into_iter().map(pasted))
        .collect()
}

/// Whether the share `least` of two bodies matches. For namesakes, that share of the shorter is nearly enough.
fn are_close(codes: [&Code; 2], least: f64) -> bool {
    let [a, b] = codes.map(|code| code.body().len() as f64);
    let length = if codes[0].name == codes[1].name { a.min(b).max(0.45 * (a + b)) } else { 0.5 * (a + b) };
    let matched = Pattern::new(codes[0].body()).overlap(codes[1].body()).subsequence[View::Calls as usize];
    f64::from(matched) >= least * length
}

fn lack_sign(contrast: &Contrast, side: usize, lack: Lack) -> (Sign, Features) {
    let Contrast { own, other, .. } = *contrast;
    let start = own.opposite(&lack.tokens, other).start;
    let place = lack.theirs.clone().unwrap_or(start..start);
    let features = features::of_lack(contrast, &lack, &place);
    let values = lack.tested(contrast);
    let open = (start..other.tokens.len()).find(|&at| values.contains(&other.tokens[at]));
    let key = hash_symbols(0, own.tokens[lack.tokens.clone()].iter().map(|token| token.calls_view()));
    let evidence = [None, open.or(Some(start)).filter(|_| lack.theirs.is_none())];
    (sign([own, other], side, lack.kind, [lack.tokens, place], evidence, key), features)
}

/// `copies` are the one that uses the variable and the one that ignores it.
fn ignored_sign(copies: [&Sibling; 2], side: usize, ignored: Ignored) -> (Sign, Features) {
    let (features, other, idle) = (features::of_ignored(copies, &ignored), copies[1], ignored.declared[1]);
    let kind = SignKind::Ignored { name: other.spelling(idle).to_owned(), is_exception: idle > other.body };
    let theirs = &ignored.statements[1];
    let evidence = [None, theirs.is_empty().then_some(theirs.start)];
    (sign(copies, side, kind, ignored.statements, evidence, other.tokens[idle].raw().into()), features)
}

/// `copies` are the original and the one that missed the rename.
fn leftover_sign(copies: [&Sibling; 2], left: Leftover) -> Sign {
    let key = u64::from(copies[1].tokens[left.at[1]].raw());
    let evidence = [0, 1].map(|side| Some(left.swap.first?[side]));
    let [old, new] = left.swap.words.map(|words| words.text().to_owned());
    let kind = SignKind::MissedRename { old, new };
    sign(copies, left.side, kind, left.at.map(|at| at..at + 1), evidence, key)
}

/// The pairs are given with `side` first.
fn sign(
    copies: [&Sibling; 2],
    side: usize,
    kind: SignKind,
    tokens: [Range<usize>; 2],
    evidence: [Option<usize>; 2],
    key: u64,
) -> Sign {
    let lines = |at: usize, tokens: &Range<usize>| changed_lines(copies[at].method, tokens);
    let order = [side, 1 - side];
    Sign {
        kind,
        side,
        lines: order.map(|at| lines(at, &tokens[at])),
        evidence: order.map(|at| evidence[at].map(|token| lines(at, &(token..token)).start)),
        tokens: order.map(|at| tokens[at].clone()),
        weight: 0.0,
        key,
    }
}
