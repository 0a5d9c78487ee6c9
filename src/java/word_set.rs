//! The words that a body's identifiers are made of, so that `maxWidth` and `minWidth` have one in common.

use std::cell::RefCell;

use super::escapes::unescape;
use super::lexer::Lexeme;
use super::runs::{Key, RunMemory};
use super::vectors::retain_unpredictably;

const BITS: usize = 512;
const REMEMBERED_WORDS: usize = 4;

thread_local! {
    /// Most names come many times.
    static SLOTS: RefCell<RunMemory<[u16; REMEMBERED_WORDS]>> = RefCell::new(RunMemory::new([0; REMEMBERED_WORDS]));
}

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
        let mut names = lexemes.to_vec();
        retain_unpredictably(&mut names, |lexeme| lexeme.kind().is_name());
        SLOTS.with_borrow_mut(|known| {
            for name in names {
                let key = text.as_bytes()[name.start as usize..].first_chunk();
                let key = key.map(|bytes| Key::new(bytes, name.bytes().len()));
                if let Some(slots) = key.and_then(|key| known.get(key)) {
                    slots.into_iter().for_each(|slot| seen[usize::from(slot)] = 1);
                    continue;
                }
                let (mut slots, mut count) = ([BITS as u16; REMEMBERED_WORDS + 1], 0);
                word_slots(&text[name.bytes()], |slot| {
                    seen[slot] = 1;
                    slots[count.min(REMEMBERED_WORDS)] = slot as u16;
                    count += usize::from(slot != BITS);
                });
                if let Some(key) = key.filter(|_| count <= REMEMBERED_WORDS) {
                    known.put(key, std::array::from_fn(|at| slots[at]));
                }
            }
        });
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

/// Gives each word's bit, and [`BITS`] in between.
fn word_slots(name: &str, mut give: impl FnMut(usize)) {
    let slot = |hash: u32| (hash.wrapping_mul(0x9e37_79b9) >> (32 - BITS.ilog2())) as usize;
    let (mut hash, mut last_is_lower) = (0u32, false);
    for byte in unescape(name).bytes() {
        let is_letter = byte.is_ascii_alphabetic() | !byte.is_ascii();
        let ends_word = !is_letter | byte.is_ascii_uppercase() & last_is_lower;
        give(std::hint::select_unpredictable(ends_word & (hash != 0), slot(hash), BITS));
        let start = if ends_word { 0 } else { hash };
        hash = if is_letter { start.wrapping_mul(33).wrapping_add(u32::from(byte | 0x20)) } else { 0 };
        last_is_lower = !byte.is_ascii_uppercase();
    }
    give(if hash != 0 { slot(hash) } else { BITS });
}
