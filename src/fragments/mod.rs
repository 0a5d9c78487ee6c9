//! Runs of statements that two bodies share, exact or renamed: [`anchors`] to find the bodies,
//! [`shared_runs`] to find the runs. Knows nothing of models or editors.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::java::{Counts, Kind, Token, hash_symbols, retain_unpredictably, shingles};

/// The shortest run that is reported.
pub const MIN_RUN_TOKENS: usize = 70;

/// An anchor hashes this many tokens from the start of a statement.
const ANCHOR_TOKENS: usize = 40;

/// A run with fewer distinct shingles repeats one statement over a list of data.
const MIN_SHINGLES: usize = 32;
const MIN_SHINGLES_IF_EXACT: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Anchor {
    pub hash: u32,
    pub token: u32,
}

/// The same statements in two bodies, as ranges of their tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub here: Range<usize>,
    pub there: Range<usize>,
}

/// The winnowed anchors of a body, by hash. Of the statements that start early enough in a run to
/// have their anchor inside it, the one with the least hash is kept, so copies keep the same one.
pub fn anchors(body: &[Token]) -> Box<[Anchor]> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    const LEAVING: u64 = BASE.wrapping_pow(ANCHOR_TOKENS as u32);
    if body.len() <= MIN_RUN_TOKENS {
        return Box::default();
    }
    let mut sum = 0u64;
    let sums = body.iter().map(|token| {
        sum = sum.wrapping_mul(BASE).wrapping_add(u64::from(token.calls_view()));
        sum
    });
    let sums: Vec<u64> = sums.collect();
    let anchor = |before: usize| {
        let hash = sums[before + ANCHOR_TOKENS].wrapping_sub(sums[before].wrapping_mul(LEAVING));
        Anchor { hash: (hash.wrapping_mul(BASE) >> 32) as u32, token: before as u32 + 1 }
    };
    let mut ends: Vec<u32> = (0..(body.len() - ANCHOR_TOKENS) as u32).collect();
    retain_unpredictably(&mut ends, |at| body[at as usize].kind.ends_statement());
    let all: Vec<Anchor> = ends.into_iter().map(|at| anchor(at as usize)).collect();
    let mut kept: Vec<Anchor> = (0..all.len())
        .take_while(|&first| all[first].token as usize + MIN_RUN_TOKENS <= body.len())
        .filter_map(|first| {
            let last = all[first].token + (MIN_RUN_TOKENS - ANCHOR_TOKENS) as u32;
            all[first..].iter().take_while(|anchor| anchor.token <= last).min().copied()
        })
        .collect();
    kept.dedup();
    kept.sort_unstable();
    kept.as_slice().into()
}

/// A body with its anchors.
#[derive(Clone, Copy)]
pub struct Anchored<'a> {
    pub body: &'a [Token],
    pub anchors: &'a [Anchor],
}

/// The runs of `here` that `there` has too. With `itself`, the two are one method, and the runs
/// are its repeats.
pub fn shared_runs(here: Anchored, there: Anchored, itself: bool) -> Vec<Run> {
    let mut seeds = Vec::new();
    for anchor in here.anchors {
        let first = there.anchors.partition_point(|other| other.hash < anchor.hash);
        let same = there.anchors[first..].iter().take_while(|other| other.hash == anchor.hash);
        let apart =
            same.filter(|other| !itself || other.token.abs_diff(anchor.token) as usize >= MIN_RUN_TOKENS);
        seeds.extend(apart.take(3).map(|other| (anchor.token as usize, other.token as usize)));
    }
    seeds.sort_unstable();
    let (mut runs, mut done) = (Vec::new(), 0);
    for from_one_anchor in seeds.chunk_by(|a, b| a.0 == b.0) {
        if from_one_anchor[0].0 + ANCHOR_TOKENS <= done {
            continue;
        }
        let grown = from_one_anchor.iter().map(|&(at, other)| grow(here.body, at, there.body, other, itself));
        let Some(longest) = grown.rev().max_by_key(|run| run.here.len()) else { continue };
        if longest.here.len() >= MIN_RUN_TOKENS {
            done = longest.here.end;
        }
        let run = whole_statements(here.body, longest);
        if run.here.len() >= MIN_RUN_TOKENS
            && is_copy(&here.body[run.here.clone()], &there.body[run.there.clone()])
        {
            runs.push(run);
        }
    }
    runs
}

/// Equal for all copies of a run, renamed or not.
pub fn run_hash(tokens: &[Token]) -> u64 {
    hash_symbols(0, tokens.iter().map(|token| token.calls_view()))
}

fn grow(here: &[Token], at: usize, there: &[Token], other: usize, itself: bool) -> Run {
    let same = |(a, b): &(&Token, &Token)| a.calls_view() == b.calls_view();
    let room = if itself { at.abs_diff(other) } else { usize::MAX };
    let mut before =
        here[1..at].iter().rev().zip(there[1..other].iter().rev()).take(room).take_while(same).count();
    // Both copies must start where a statement does.
    while before > 0
        && !(here[at - before - 1].kind.ends_statement() && there[other - before - 1].kind.ends_statement())
    {
        before -= 1;
    }
    let after = here[at..].iter().zip(&there[other..]).take(room - before).take_while(same).count();
    Run { here: at - before..at + after, there: other - before..other + after }
}

/// Cuts a run down to start and end with a statement.
fn whole_statements(here: &[Token], run: Run) -> Run {
    let tokens = &here[run.here.clone()];
    // A `)` without its `(` shows a start in the head of a `for`, or after a lambda's body.
    let (mut start, mut depth) = (0, 0);
    for (at, token) in tokens.iter().enumerate().take(ANCHOR_TOKENS) {
        match token.kind {
            Kind::OpenParen => depth += 1,
            Kind::CloseParen if depth > 0 => depth -= 1,
            Kind::CloseParen => {
                start = at
                    + tokens[at..]
                        .iter()
                        .position(|token| token.kind.ends_statement())
                        .map_or(0, |end| end + 1)
            }
            _ => {}
        }
    }
    start += tokens[start..].iter().take_while(|token| token.kind == Kind::CloseBrace).count();
    // It may end after a `;` outside any `for (`, or after a `}` that it opened itself.
    let (mut end, mut braces, mut open_heads) = (start, 0, 0);
    for (at, token) in tokens.iter().enumerate().skip(start) {
        match token.kind {
            Kind::For => open_heads = 2,
            Kind::Semicolon if open_heads > 0 => open_heads -= 1,
            Kind::Semicolon => end = at + 1,
            Kind::Colon => open_heads = 0,
            Kind::OpenBrace => braces += 1,
            Kind::CloseBrace if braces > 0 => (braces, end) = (braces - 1, at + 1),
            _ => {}
        }
    }
    let cut = |range: Range<usize>| range.start + start..range.start + end;
    Run { here: cut(run.here), there: cut(run.there) }
}

/// Whether two runs of one shape are copied logic, and not data or chance.
fn is_copy(a: &[Token], b: &[Token]) -> bool {
    let counts = Counts::of(a);
    let variety = shingles::distinct(a).len();
    let is_data = counts.statements < 2 || counts.work < counts.literals;
    !is_data
        && if a == b {
            variety >= MIN_SHINGLES_IF_EXACT
        } else {
            variety >= MIN_SHINGLES && is_renaming(a, b) && is_renaming(b, a)
        }
}

/// Whether nearly every name of `a` always stands for the same name of `b`.
fn is_renaming(a: &[Token], b: &[Token]) -> bool {
    let mut renames = FxHashMap::default();
    let names = a.iter().zip(b).filter(|(a, _)| a.kind == Kind::Name);
    let conflicts = names.clone().filter(|&(&a, &b)| *renames.entry(a).or_insert(b) != b).count();
    conflicts * 10 <= names.count()
}
