//! Byte offsets to lines and columns. LF, CRLF and CR each end a line.

use std::cell::Cell;

use super::runs::{BLOCK, bits, is};

/// A place in a text. Lines count from 1 and columns from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub utf8_column: u32,
    pub utf16_column: u32,
}

/// The lines from `start` to `end`, both included, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineSpan {
    pub start: u32,
    pub end: u32,
}

impl LineSpan {
    pub fn count(self) -> u32 {
        self.end - self.start + 1
    }

    pub fn contains(self, line: u32) -> bool {
        self.start <= line && line <= self.end
    }

    /// How many lines are in both.
    pub fn overlap(self, other: LineSpan) -> u32 {
        (self.end.min(other.end) + 1).saturating_sub(self.start.max(other.start))
    }
}

/// Lines, as spans that are in order and apart.
#[derive(Clone, Debug, Default)]
pub(super) struct LineSet(Vec<LineSpan>);

impl LineSet {
    pub fn new(mut spans: Vec<LineSpan>) -> LineSet {
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        LineSet(spans)
    }

    /// How many of some lines are in the set.
    pub fn overlap(&self, lines: LineSpan) -> u32 {
        let later = &self.0[self.0.partition_point(|span| span.end < lines.start)..];
        later.iter().take_while(|span| span.start <= lines.end).map(|span| span.overlap(lines)).sum()
    }
}

/// Where the lines of one text start.
pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<u32>,
    /// The last position given. The next on its line is counted from it, since a whole file can be one line.
    last: Cell<Position>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Lines<'t> {
        let bytes = text.as_bytes();
        let mut starts = super::scratch(text.len() / 24);
        starts.push(0);
        let (blocks, rest) = bytes.as_chunks::<BLOCK>();
        let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
        for (first, block) in (0..).step_by(BLOCK).zip(blocks.iter().chain([&last])) {
            let [feeds, returns] = b"\n\r".map(|end| bits(block, |bytes| is(bytes, end)));
            let before_feeds = feeds >> 1 | u64::from(bytes.get(first + BLOCK) == Some(&b'\n')) << 63;
            let mut ends = feeds | returns & !before_feeds;
            // Most blocks hold up to three ends. Writing three and dropping the spare ones needs no branch.
            let count = starts.len() + ends.count_ones() as usize;
            loop {
                starts.extend([(); 3].map(|()| {
                    let start = first as u32 + ends.trailing_zeros() + 1;
                    ends &= ends.wrapping_sub(1);
                    start
                }));
                if ends == 0 {
                    break starts.truncate(count);
                }
            }
        }
        Lines { text, starts, last: Cell::default() }
    }

    pub fn count(&self) -> u32 {
        let ends_empty = self.starts.last() == Some(&(self.text.len() as u32));
        self.starts.len() as u32 - u32::from(ends_empty)
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// The offset at which a line starts; past the last line, the end of the text.
    pub fn start(&self, line: u32) -> u32 {
        self.starts.get(line as usize - 1).copied().unwrap_or(self.text.len() as u32)
    }

    /// A line without its ending.
    pub fn text(&self, line: u32) -> &'t str {
        let bytes = self.start(line) as usize..self.start(line + 1) as usize;
        self.text[bytes].trim_end_matches(['\r', '\n'])
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let start = self.start(line);
        let from = Some(self.last.get()).filter(|last| last.line == line).unwrap_or_default();
        let known = start + from.utf8_column;
        let between =
            self.text[known.min(offset) as usize..known.max(offset) as usize].encode_utf16().count() as u32;
        let utf16_column =
            if offset < known { from.utf16_column - between } else { from.utf16_column + between };
        self.last.set(Position { line, utf8_column: offset - start, utf16_column });
        self.last.get()
    }

    /// How much white space opens the line that holds `offset`.
    pub(super) fn indent(&self, offset: u32) -> usize {
        let line = &self.text.as_bytes()[self.start(self.line_of(offset)) as usize..];
        let blanks = line.iter().take_while(|byte| b" \t".contains(byte));
        blanks.map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum()
    }
}
