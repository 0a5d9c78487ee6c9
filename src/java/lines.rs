//! Byte offsets to lines and columns. LF, CRLF and CR each end a line.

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

/// Where the lines of one text start.
pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<u32>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Lines<'t> {
        let bytes = text.as_bytes();
        let mut starts = Vec::with_capacity(text.len() / 24);
        starts.push(0);
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n') {
                starts.push(at as u32 + 1);
            }
        }
        Lines { text, starts }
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
        let before = &self.text[self.start(line) as usize..offset as usize];
        let utf16 = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Position { line, utf8_column: before.len() as u32, utf16_column: utf16 as u32 }
    }

    /// How much white space opens the line that holds `offset`.
    pub(super) fn indent(&self, offset: u32) -> usize {
        let line = &self.text.as_bytes()[self.start(self.line_of(offset)) as usize..];
        let blanks = line.iter().take_while(|byte| b" \t".contains(byte));
        blanks.map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum()
    }
}
