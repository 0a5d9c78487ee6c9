//! Call shingles: four consecutive tokens, with names and literals blanked but called names kept.

use super::symbol_set::SymbolSet;
use super::token::Token;
use super::vectors::retain_unpredictably;

pub const SHINGLE_TOKENS: usize = 4;

/// The shingles of `tokens` in order, repeats included. None is 0.
pub fn shingles(tokens: &[Token]) -> impl Iterator<Item = u32> {
    let mut window = 0u128;
    let rolled = tokens.iter().map(move |token| {
        window = window << 32 | u128::from(token.calls_view());
        let product = u128::from(window as u64 ^ 0x243f_6a88_85a3_08d3)
            * u128::from((window >> 64) as u64 ^ 0x1319_8a2e_0370_7344);
        let folded = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((folded >> 32) as u32).max(1)
    });
    rolled.skip(SHINGLE_TOKENS - 1)
}

/// The shingles of `tokens` without repeats.
pub fn distinct(tokens: &[Token]) -> Box<[u32]> {
    let mut all: Vec<u32> = shingles(tokens).collect();
    let mut seen = SymbolSet::new(all.len());
    retain_unpredictably(&mut all, |shingle| seen.insert(shingle));
    all[..].into()
}
