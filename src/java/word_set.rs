//! The words that a body's identifiers are made of, so that `maxWidth` and `minWidth` have one in common.

use super::lexer::{Lexeme, unescape};

const BITS: usize = 512;

/// A set of words, one bit for each hash.
#[derive(Clone, Copy, Debug)]
pub struct WordSet {
    bits: [u64; BITS / 64],
    count: u32,
}

impl WordSet {
    pub(super) fn of(text: &str, lexemes: &[Lexeme]) -> WordSet {
        // One byte for each bit, and one more to write to in the middle of a word, which saves a branch.
        let mut seen = [0u8; BITS + 1];
        // Most names come several times.
        let mut recent = [0; 256];
        for name in lexemes.iter().filter(|lexeme| lexeme.kind().is_name()) {
            if std::mem::replace(&mut recent[name.token.raw() as usize >> 24], name.token.raw())
                == name.token.raw()
            {
                continue;
            }
            let name = &text.as_bytes()[name.bytes()];
            if name.contains(&b'\\') {
                add_words(&mut seen, unescape(&String::from_utf8_lossy(name)).as_bytes());
            } else {
                add_words(&mut seen, name);
            }
        }
        // The product gathers the low bit of each of eight bytes.
        let byte =
            |seen: &[u8; 8]| (u64::from_le_bytes(*seen).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        let word = |at: usize| {
            u64::from_le_bytes(std::array::from_fn(|part| byte(&seen.as_chunks().0[8 * at + part])))
        };
        let bits = std::array::from_fn(word);
        WordSet { bits, count: shared_bits(&bits, &bits) }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn shared(&self, other: &WordSet) -> u32 {
        shared_bits(&self.bits, &other.bits)
    }
}

#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn shared_bits(a: &[u64; BITS / 64], b: &[u64; BITS / 64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

fn add_words(seen: &mut [u8; BITS + 1], name: &[u8]) {
    let slot = |hash: u32| (hash.wrapping_mul(0x9e37_79b9) >> (32 - BITS.ilog2())) as usize;
    let (mut hash, mut last_is_lower) = (0u32, false);
    for &byte in name {
        let is_letter = byte.is_ascii_alphabetic() | !byte.is_ascii();
        let ends_word = !is_letter | byte.is_ascii_uppercase() & last_is_lower;
        seen[if ends_word & (hash != 0) { slot(hash) } else { BITS }] = 1;
        let start = if ends_word { 0 } else { hash };
        hash = if is_letter { start.wrapping_mul(33).wrapping_add(u32::from(byte | 0x20)) } else { 0 };
        last_is_lower = !byte.is_ascii_uppercase();
    }
    seen[if hash != 0 { slot(hash) } else { BITS }] = 1;
}
