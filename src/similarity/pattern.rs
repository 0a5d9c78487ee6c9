//! One body as bit masks, to match other bodies against in four views at once.
//!
//! Bit `i` of a mask says that token `i` of the pattern equals a given token. Longest common
//! subsequences (Hyyrö's recurrence) and shared shingles both follow from those masks, 60 tokens
//! to a word, with one view in each lane of a vector.

use multiversion::multiversion;

use crate::java::shingles::SHINGLE_TOKENS;
use crate::java::{Kind, SymbolSet, Token, Vocabulary, is_work};

/// The ways in which two tokens can be taken as equal.
#[derive(Clone, Copy)]
pub enum View {
    /// By their text.
    Raw,
    /// With all names, types and literals alike.
    Blank,
    /// The same, but called names must be equal.
    Calls,
    /// Only calls, keywords and operators match.
    Work,
}

type Lanes = [u64; 4];

/// The tokens of one word. Below them are the three tokens before, so that no shingle spans two
/// words, and above them a bit for the carry.
const BLOCK: usize = 60;
const CONTEXT: usize = SHINGLE_TOKENS - 1;
const OWN_BITS: u64 = ((1 << BLOCK) - 1) << CONTEXT;
/// A state of the subsequence in which nothing has matched. A carry into bit 0 runs up to the block.
const UNMATCHED: u64 = u64::MAX >> 1;

pub struct Pattern {
    length: usize,
    spellings: SymbolSet,
    /// For each slot of `spellings`, its row, or 0. A token without one has the row of its kind.
    spelling_rows: Vec<u16>,
    /// The kind of each row after those of the kinds.
    kinds: Vec<Kind>,
    /// For each block, one mask for each row.
    masks: Vec<Lanes>,
}

/// What a body has in common with the pattern, by view.
#[derive(Default)]
pub struct Overlap {
    pub subsequence: [u32; 4],
    /// How many of the pattern's shingles are in the body, and of the body's in the pattern.
    pub shingles: [[u32; 2]; 4],
    pub vocabulary: Vocabulary,
}

impl Pattern {
    pub fn new(body: &[Token]) -> Pattern {
        let mut spellings = SymbolSet::new(body.len());
        let mut spelling_rows = vec![0; spellings.slot_count()];
        let mut kinds = Vec::with_capacity(body.len() / 2);
        let mut row_of = |token: &Token| {
            if !token.kind.has_spelling() {
                return token.kind as u16;
            }
            let row = &mut spelling_rows[spellings.slot(token.raw())];
            if spellings.insert(token.raw()) {
                *row = (Kind::COUNT + kinds.len()) as u16;
                kinds.push(token.kind);
            }
            *row
        };
        let rows: Vec<u16> = body.iter().map(&mut row_of).collect();
        let height = Kind::COUNT + kinds.len();
        let mut masks = vec![Lanes::default(); height * body.len().div_ceil(BLOCK)];
        for (block, masks) in masks.chunks_mut(height).enumerate() {
            let (mut blanks, mut calls) = ([0u64; Kind::COUNT], 0);
            for at in (block * BLOCK).saturating_sub(CONTEXT)..body.len().min((block + 1) * BLOCK) {
                let (bit, row, token) = (at + CONTEXT - block * BLOCK, rows[at], body[at]);
                masks[row as usize][View::Raw as usize] |= 1 << bit;
                blanks[token.kind.blank() as usize] |= 1 << bit;
                calls |= u64::from(token.kind == Kind::Call) << bit;
            }
            let (of_kinds, of_spellings) = masks.split_at_mut(Kind::COUNT);
            for (lanes, &kind) in
                of_kinds.iter_mut().zip(Kind::ALL).chain(of_spellings.iter_mut().zip(&kinds))
            {
                let (raw, blank) = (lanes[View::Raw as usize], blanks[kind.blank() as usize]);
                let called = if kind == Kind::Call { raw } else { blank & !calls };
                *lanes = [raw, blank, called, if is_work(kind) { raw } else { 0 }];
            }
        }
        Pattern { length: body.len(), spellings, spelling_rows, kinds, masks }
    }

    fn height(&self) -> usize {
        Kind::COUNT + self.kinds.len()
    }

    fn row(&self, token: Token) -> u16 {
        self.spelling_rows[self.spellings.slot(token.raw())].max(token.kind as u16)
    }

    pub fn overlap(&self, body: &[Token]) -> Overlap {
        let rows: Vec<u16> = body.iter().map(|&token| self.row(token)).collect();
        let mut overlap = sweep(&self.masks, self.height(), &rows);
        let mut met = vec![false; self.height()];
        rows.iter().for_each(|&row| met[row as usize] = true);
        for (&kind, &met) in self.kinds.iter().zip(&met[Kind::COUNT..]) {
            overlap.vocabulary.add(kind, u32::from(met));
        }
        overlap
    }

    /// The pairs (pattern token, body token) of a longest common subsequence, in order.
    pub fn align(&self, body: &[Token], view: View) -> Vec<(usize, usize)> {
        let rows: Vec<u16> = body.iter().map(|&token| self.row(token)).collect();
        let mut carries = vec![0; body.len()];
        let mut states = Vec::with_capacity(self.length.div_ceil(BLOCK) * body.len());
        for masks in self.masks.chunks(self.height()) {
            let mut state = UNMATCHED;
            for (&row, carry) in rows.iter().zip(&mut carries) {
                (state, *carry) = advance(state, masks[row as usize][view as usize], *carry);
                states.push(state);
            }
        }
        let has = |word: u64, i: usize| word >> (i % BLOCK + CONTEXT) & 1 == 1;
        let grows = |i: usize, j: usize| !has(states[i / BLOCK * body.len() + j], i);
        let matches = |i: usize, j: usize| {
            has(self.masks[i / BLOCK * self.height() + rows[j] as usize][view as usize], i)
        };
        let (mut i, mut j, mut pairs) = (self.length, body.len(), Vec::with_capacity(body.len()));
        while i > 0 && j > 0 {
            // Taking a match as soon as it is met keeps runs of matches together.
            if matches(i - 1, j - 1) {
                (i, j) = (i - 1, j - 1);
                pairs.push((i, j));
            } else if grows(i - 1, j - 1) {
                j -= 1;
            } else {
                i -= 1;
            }
        }
        pairs.reverse();
        pairs
    }
}

/// One token further in one block of the subsequence: the new state, and the carry to the next block.
#[inline(always)]
fn advance(state: u64, mask: u64, carry: u64) -> (u64, u64) {
    let own = mask & OWN_BITS;
    let sum = state.wrapping_add(state & own | carry);
    ((sum | state & !own) & UNMATCHED, sum >> 63)
}

/// One block of the pattern on its way over a body.
#[derive(Clone, Copy)]
struct BlockSweep {
    state: Lanes,
    /// Where runs of one, two and three matches end.
    runs: [Lanes; 3],
    /// Where shingles that have matched end.
    covered: Lanes,
}

impl BlockSweep {
    fn new() -> BlockSweep {
        BlockSweep { state: [UNMATCHED; 4], runs: Default::default(), covered: Lanes::default() }
    }

    #[inline(always)]
    fn step(&mut self, masks: Lanes, mut column: Lanes) -> Lanes {
        let [ones, twos, threes] = &mut self.runs;
        for lane in 0..4 {
            let mask = masks[lane];
            let carry;
            (self.state[lane], carry) = advance(self.state[lane], mask, column[lane] & 1);
            let four = mask & threes[lane] << 1;
            (ones[lane], twos[lane], threes[lane]) = (mask, mask & ones[lane] << 1, mask & twos[lane] << 1);
            self.covered[lane] |= four;
            column[lane] = column[lane] & !1 | four | carry;
        }
        column
    }

    #[inline(always)]
    fn add_to(&self, overlap: &mut Overlap) {
        // Seen through, the counts below make the compiler split the loop's vectors in halves.
        let [state, covered] = [self.state, self.covered].map(std::hint::black_box);
        for lane in 0..4 {
            overlap.subsequence[lane] += (!state[lane] & OWN_BITS).count_ones();
            overlap.shingles[lane][0] += covered[lane].count_ones();
        }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+popcnt", "x86_64+avx2+popcnt"))]
fn sweep(masks: &[Lanes], height: usize, rows: &[u16]) -> Overlap {
    let mut overlap = Overlap::default();
    // For each token of the body: in bit 0 the carry, and above it where shingles that end with it match.
    let mut columns = vec![Lanes::default(); rows.len()];
    // Each step of a block waits for the one before, so two blocks take little longer than one.
    for masks in masks.chunks(2 * height) {
        let (first, second) = masks.split_at(height);
        let [mut one, mut two] = [BlockSweep::new(); 2];
        if second.is_empty() {
            for (&row, column) in rows.iter().zip(&mut columns) {
                *column = one.step(first[row as usize], *column);
            }
        } else {
            for (&row, column) in rows.iter().zip(&mut columns) {
                *column = two.step(second[row as usize], one.step(first[row as usize], *column));
            }
        }
        one.add_to(&mut overlap);
        two.add_to(&mut overlap);
    }
    let mut ends = Lanes::default();
    for column in &columns {
        ends = std::array::from_fn(|lane| ends[lane] + u64::from(column[lane] > 1));
    }
    overlap.shingles.iter_mut().zip(ends).for_each(|(shingles, ends)| shingles[1] = ends as u32);
    overlap
}
