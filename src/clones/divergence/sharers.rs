//! Methods that share statements which few others have, however unlike the rest of them is.

use rayon::prelude::*;

use crate::java::{Code, Kind, Token, hash_symbols};

/// A statement of more methods than this is an idiom.
const MAX_HOLDERS: usize = 24;
const MIN_STATEMENT_TOKENS: usize = 4;
/// What the shared statements must be worth: their tokens, over the root of how many methods have them.
const MIN_WORTH: f32 = 6.0;
/// A method's further partners mostly repeat what its first show.
const PARTNERS: usize = 5;

/// A statement's key, the index of a method that has it, and its worth.
type Holding = (u64, u32, u32);

/// Pairs of indexes into `codes`, those that share most first.
pub fn pairs(codes: &[&Code]) -> Vec<[usize; 2]> {
    let holdings = holdings(codes);
    // For each holder of a statement, the holders after it and what the statement is worth to a pair.
    let mut shares: Vec<(u32, &[Holding], f32)> = Vec::new();
    for holders in holdings.chunk_by(|a, b| a.0 == b.0) {
        let worth = holders[0].2 as f32 / (holders.len() as f32).sqrt();
        shares.extend((1..holders.len()).map(|at| (holders[at - 1].1, &holders[at..], worth)));
    }
    shares.par_sort_unstable_by_key(|&(code, later, _)| (code, later[0].0));
    let pairs_of = |shares: &[(u32, &[Holding], f32)]| {
        let others =
            shares.iter().flat_map(|&(_, later, worth)| later.iter().map(move |other| (other.1, worth)));
        let mut others: Vec<(u32, f32)> = others.collect();
        others.sort_by_key(|&(other, _)| other);
        let several = others.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() >= 2);
        let pairs = several.map(|all| ([shares[0].0, all[0].0], all.iter().map(|one| one.1).sum::<f32>()));
        pairs.filter(|&(_, worth)| worth >= MIN_WORTH).collect::<Vec<_>>()
    };
    let mut pairs: Vec<_> = shares.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(pairs_of).collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut partners = vec![0; codes.len()];
    let has_room = |pair: &[usize; 2]| {
        let has_room = pair.iter().any(|&at| partners[at] < PARTNERS);
        pair.iter().for_each(|&at| partners[at] += usize::from(has_room));
        has_room
    };
    pairs.into_iter().map(|(pair, _)| pair.map(|at| at as usize)).filter(has_room).collect()
}

/// The statements that several methods have, but not many, in order.
fn holdings(codes: &[&Code]) -> Vec<Holding> {
    let statements = |(at, code): (usize, &&Code)| {
        let all = code.body().split(|token| token.kind.ends_statement());
        let keys = all.filter(|tokens| tokens.len() >= MIN_STATEMENT_TOKENS).flat_map(keys);
        keys.map(|(key, worth)| (key, at as u32, worth)).collect::<Vec<_>>()
    };
    let mut all: Vec<Holding> = codes.iter().enumerate().flat_map(statements).collect();
    all.par_sort_unstable();
    all.dedup_by_key(|&mut (key, code, _)| (key, code));
    let shared = all.chunk_by(|a, b| a.0 == b.0).filter(|holders| (2..=MAX_HOLDERS).contains(&holders.len()));
    shared.flatten().copied().collect()
}

/// Whether code has a message or a class literal, which may name the place that it was copied from.
pub fn is_telling(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token.kind, Kind::Text | Kind::Class))
}

/// A statement is known by its calls or, if it makes none, to the letter. A telling one counts twice more
/// to the letter, so that it alone makes a pair.
fn keys(tokens: &[Token]) -> impl Iterator<Item = (u64, u32)> {
    let view =
        if tokens.iter().any(|token| token.kind == Kind::Call) { Token::calls_view } else { Token::raw };
    let worth = tokens.len().min(20) as u32;
    let verbatim = is_telling(tokens)
        .then(|| [1, 2].map(|seed| (hash_symbols(seed, tokens.iter().map(|token| token.raw())), worth)));
    verbatim.into_iter().flatten().chain([(hash_symbols(0, tokens.iter().map(|&token| view(token))), worth)])
}
