//! One body as bit masks, to match other bodies against in four views at once.
//!
//! Bit `i` of a mask says that token `i` of the pattern equals a given token. Longest common
//! subsequences (Hyyrö's recurrence) and shared shingles both follow from those masks, 64 tokens
//! to a word, with one view in each lane of a vector.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use crate::java::{Kind, Token, Vocabulary, is_work};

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

pub struct Pattern {
    length: usize,
    /// The rows of the pattern's spellings. Any other token has the row of its kind.
    spellings: FxHashMap<u32, u16>,
    /// For each block of 64 tokens, one mask for each row.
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
        let mut spellings = FxHashMap::with_capacity_and_hasher(body.len() / 2, Default::default());
        let mut kinds = Vec::with_capacity(body.len() / 2);
        let mut row_of = |token: &Token| match token.kind.has_spelling() {
            true => *spellings.entry(token.raw()).or_insert_with(|| {
                kinds.push(token.kind);
                (Kind::COUNT + kinds.len() - 1) as u16
            }),
            false => token.kind as u16,
        };
        let rows: Vec<u16> = body.iter().map(&mut row_of).collect();
        let height = Kind::COUNT + kinds.len();
        let mut masks = vec![Lanes::default(); height * body.len().div_ceil(64)];
        for ((masks, rows), tokens) in masks.chunks_mut(height).zip(rows.chunks(64)).zip(body.chunks(64)) {
            let (mut blanks, mut calls) = ([0u64; Kind::COUNT], 0);
            for (bit, (&row, token)) in rows.iter().zip(tokens).enumerate() {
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
        Pattern { length: body.len(), spellings, masks }
    }

    fn height(&self) -> usize {
        Kind::COUNT + self.spellings.len()
    }

    fn row(&self, token: Token) -> u16 {
        let spelled = token.kind.has_spelling().then(|| self.spellings.get(&token.raw())).flatten();
        spelled.copied().unwrap_or(token.kind as u16)
    }

    pub fn overlap(&self, body: &[Token]) -> Overlap {
        let rows: Vec<u16> = body.iter().map(|&token| self.row(token)).collect();
        let mut overlap = sweep(&self.masks, self.height(), &rows);
        let mut met = vec![None; self.height()];
        for (&row, token) in rows.iter().zip(body) {
            met[row as usize] = Some(token.kind);
        }
        met[Kind::COUNT..].iter().flatten().for_each(|&kind| overlap.vocabulary.add(kind));
        overlap
    }

    /// The pairs (pattern token, body token) of a longest common subsequence, in order.
    pub fn align(&self, body: &[Token], view: View) -> Vec<(usize, usize)> {
        let rows: Vec<u16> = body.iter().map(|&token| self.row(token)).collect();
        let mut carries = vec![false; body.len()];
        let mut states = Vec::with_capacity(self.length.div_ceil(64) * body.len());
        for masks in self.masks.chunks(self.height()) {
            let mut state = u64::MAX;
            for (&row, carry) in rows.iter().zip(&mut carries) {
                let mask = masks[row as usize][view as usize];
                let sum;
                (sum, *carry) = state.carrying_add(state & mask, *carry);
                state = sum | state & !mask;
                states.push(state);
            }
        }
        let grows = |i: usize, j: usize| states[i / 64 * body.len() + j] >> (i % 64) & 1 == 0;
        let (mut i, mut j, mut pairs) = (self.length, body.len(), Vec::with_capacity(body.len()));
        while i > 0 && j > 0 {
            // Taking a match as soon as it is met keeps runs of matches together.
            if self.masks[(i - 1) / 64 * self.height() + rows[j - 1] as usize][view as usize]
                >> ((i - 1) % 64)
                & 1
                == 1
            {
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

/// What one token of the body hands from a block of the pattern to the next.
#[derive(Clone, Copy, Default)]
struct Column {
    /// Bit 0 is the carry of the subsequence; bits 1 to 3, whether a run of that length ends the block.
    carries: Lanes,
    shingle_ends: Lanes,
}

#[multiversion(targets("x86_64+avx2+popcnt+bmi1"))]
fn sweep(masks: &[Lanes], height: usize, rows: &[u16]) -> Overlap {
    let mut overlap = Overlap::default();
    let mut columns = vec![Column::default(); rows.len()];
    for masks in masks.chunks(height) {
        let mut state = [u64::MAX; 4];
        // Where runs of one, two and three matches end, moved on by a token.
        let [mut ones, mut twos, mut threes, mut covered] = [Lanes::default(); 4];
        for (&row, column) in rows.iter().zip(&mut columns) {
            let masks = masks[row as usize];
            for lane in 0..4 {
                let (mask, old, carries) = (masks[lane], state[lane], column.carries[lane]);
                let matched = old & mask;
                let sum = old.wrapping_add(matched).wrapping_add(carries & 1);
                let carry = (matched | old & !sum) >> 63;
                state[lane] = sum | old & !mask;
                let (two, three, four) = (mask & ones[lane], mask & twos[lane], mask & threes[lane]);
                covered[lane] |= four;
                column.shingle_ends[lane] |= four;
                column.carries[lane] = carry | (mask >> 63) << 1 | (two >> 63) << 2 | (three >> 63) << 3;
                ones[lane] = mask << 1 | carries >> 1 & 1;
                twos[lane] = two << 1 | carries >> 2 & 1;
                threes[lane] = three << 1 | carries >> 3;
            }
        }
        for lane in 0..4 {
            overlap.subsequence[lane] += state[lane].count_zeros();
            overlap.shingles[lane][0] += covered[lane].count_ones();
        }
    }
    for column in &columns {
        for lane in 0..4 {
            overlap.shingles[lane][1] += u32::from(column.shingle_ends[lane] != 0);
        }
    }
    overlap
}
