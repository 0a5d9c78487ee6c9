//! Splits text into runs of like bytes, 64 at a time, and remembers what short runs mean.
//!
//! Reading a byte at a time mispredicts a branch or two for every token. Nearly every token is a
//! whole run that was met before, so the lexer looks runs up, and applies its rules only to the rest.

use wide::u8x16;

pub(super) const BLOCK: usize = 64;

/// One bit for each byte of a block that passes a test.
#[inline(always)]
pub(super) fn bits(block: &[u8; BLOCK], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let parts = block.as_chunks::<16>().0.iter().rev();
    parts.fold(0, |bits, &part| bits << 16 | u64::from(test(u8x16::from_array(part)).to_bitmask()))
}

#[inline(always)]
pub(super) fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn is_within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let offsets = bytes - u8x16::splat(first);
    offsets.min(u8x16::splat(last - first)).simd_eq(offsets)
}

/// A run is the bytes of a word or number, those of an operator, or one other byte.
pub(super) struct Runs {
    /// A bit for the first byte of each run.
    pub starts: u64,
    pub blanks: u64,
}

impl Runs {
    #[inline(always)]
    pub fn of(block: &[u8; BLOCK]) -> Runs {
        let folded = |bytes: u8x16| bytes | u8x16::splat(0x20);
        let words = bits(block, |bytes| {
            // A mask is read from each byte's high bit, so the bytes themselves stand for all that is not ASCII.
            let letters = is_within(folded(bytes), b'a', b'z') | is(bytes, b'_') | is(bytes, b'$') | bytes;
            letters | is_within(bytes, b'0', b'9') | is(bytes, b'\\')
        });
        let blanks = bits(block, |bytes| is(bytes, b' ') | is_within(bytes, b'\t', b'\n') | is(bytes, b'\r'));
        let separators = bits(block, |bytes| {
            let brackets = is(folded(bytes), b'{') | is(folded(bytes), b'}') | is_within(bytes, b'\'', b')');
            // A zero inside a run could not be told from the end of its key.
            brackets | is(bytes, 0) | is(bytes, b';') | is(bytes, b',') | is(bytes, b'"')
        });
        let operators = !(words | blanks | separators);
        Runs { starts: !(words & words << 1 | operators & operators << 1), blanks }
    }
}

/// The bytes of a run, filled up with zeros.
#[derive(Clone, Copy)]
pub(super) struct Key([u64; 3]);

impl Key {
    pub const BYTES: usize = 24;

    /// Of the first `length` bytes. A run that fills the key is never remembered.
    #[inline(always)]
    pub fn new(bytes: &[u8; Key::BYTES], length: usize) -> Key {
        static MASKS: [[u8; Key::BYTES]; 2] = [[0xff; Key::BYTES], [0; Key::BYTES]];
        let mask = &MASKS.as_flattened()[Key::BYTES.saturating_sub(length)..][..Key::BYTES];
        let word = |of: &[u8], at: usize| u64::from_le_bytes(of.as_chunks().0[at]);
        Key(std::array::from_fn(|at| word(bytes, at) & word(mask, at)))
    }

    /// Whether the run ended before the key did.
    fn is_whole(self) -> bool {
        self.0[2] >> 56 == 0
    }
}

/// The values of the runs met last. A run is known by all its bytes, so an answer never depends on
/// what was read before.
pub(super) struct RunMemory<T>(Box<[(Key, T); SLOTS]>);

/// 128 KB. Four times as many make a scan no faster.
const SLOTS: usize = 1 << 12;

impl<T: Copy> RunMemory<T> {
    pub fn new(filler: T) -> RunMemory<T> {
        // No run has this key: its first byte is a run of its own.
        let slots = vec![(Key([u64::from_le_bytes(*b"(       "), 0, 0]), filler); SLOTS];
        RunMemory(slots.try_into().unwrap_or_else(|_| unreachable!()))
    }

    #[inline(always)]
    fn slot(Key([a, b, c]): Key) -> usize {
        let mixed = (a ^ b.rotate_left(29) ^ c.rotate_left(13)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (64 - SLOTS.ilog2())) as usize
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<T> {
        let (Key(known), value) = self.0[Self::slot(key)];
        ((known[0] ^ key.0[0]) | (known[1] ^ key.0[1]) | (known[2] ^ key.0[2]) == 0).then_some(value)
    }

    pub fn put(&mut self, key: Key, value: T) {
        if key.is_whole() {
            self.0[Self::slot(key)] = (key, value);
        }
    }
}
