//! Text to tokens. Any text lexes: what is not Java becomes stray tokens.

use std::cell::RefCell;
use std::ops::Range;

use logos::{Lexer, Logos};
use memchr::{memchr2, memmem};
use xxhash_rust::xxh3::xxh3_64;

use super::escapes::{escaped_offsets, escapes, unescape};
use super::runs::{BLOCK, Key, RunMemory, Runs};
use super::token::{Kind, Token};

/// A token and its bytes in the text.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub start: u32,
    pub end: u32,
}

impl Lexeme {
    pub fn kind(&self) -> Kind {
        self.token.kind
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A text's tokens, with its comments apart.
pub struct Lexed {
    pub lexemes: Vec<Lexeme>,
    pub comments: Vec<Range<usize>>,
}

pub fn lex(text: &str) -> Lexed {
    let mut lexed = lex_up_to(text, usize::MAX);
    // Callers may keep many.
    lexed.lexemes.shrink_to_fit();
    lexed
}

/// Stops soon after `most` tokens.
pub(super) fn lex_up_to(text: &str, most: usize) -> Lexed {
    let Reader { lexed, has_escaped_syntax, .. } = read(text, most);
    if !has_escaped_syntax {
        return lexed;
    }
    let (mut lexed, offset) = (read(&unescape(text), most).lexed, escaped_offsets(text));
    for Lexeme { start, end, .. } in &mut lexed.lexemes {
        (*start, *end) = (offset(*start as usize) as u32, offset(*end as usize) as u32);
    }
    lexed.comments.iter_mut().for_each(|bytes| *bytes = offset(bytes.start)..offset(bytes.end));
    lexed
}

fn read(text: &str, most: usize) -> Reader<'_> {
    thread_local! {
        static TOKENS: RefCell<RunMemory<Token>> = RefCell::new(RunMemory::new(Token::new(Kind::Stray, 0)));
    }
    let lexed = Lexed { lexemes: super::scratch(text.len() / 8), comments: Vec::new() };
    let mut reader = Reader { text, rules: Kind::lexer(text.as_bytes()), lexed, has_escaped_syntax: false };
    let mut at = if text.starts_with('\u{feff}') { 3 } else { 0 };
    TOKENS.with_borrow_mut(|known| {
        while at < text.len() && reader.lexed.lexemes.len() <= most {
            at = match text.as_bytes()[at..].first_chunk() {
                Some(window) => reader.read_block(at, window, known),
                None => reader.read_by_rules(at),
            };
        }
    });
    let mut next = Kind::Stray;
    for Lexeme { token: Token { kind, .. }, .. } in reader.lexed.lexemes.iter_mut().rev() {
        let is_called = (*kind == Kind::Name) & (next == Kind::OpenParen);
        next = *kind;
        *kind = std::hint::select_unpredictable(is_called, Kind::Call, *kind);
    }
    reader
}

struct Reader<'t> {
    text: &'t str,
    rules: Lexer<'t, Kind>,
    lexed: Lexed,
    /// Whether a seeming name has an escape that may spell a keyword, a bracket or the like.
    has_escaped_syntax: bool,
}

impl Reader<'_> {
    /// Reads the tokens of the block at `at`, up to one that is no whole run. Returns where to go on.
    #[inline(always)]
    fn read_block(&mut self, at: usize, window: &[u8; 2 * BLOCK], known: &mut RunMemory<Token>) -> usize {
        let Runs { starts, blanks } = Runs::of(&window.as_chunks().0[0]);
        // The last run may go on in the next block.
        let last = starts.ilog2() as usize;
        if last == 0 {
            return self.read_by_rules(at);
        }
        let mut unread = starts & !blanks & !(1 << last);
        while unread != 0 {
            let offset = unread.trailing_zeros() as usize % BLOCK;
            let length = (starts >> offset >> 1).trailing_zeros() as usize % BLOCK + 1;
            let (start, end) = (at + offset, at + offset + length);
            let key = Key::new(&window[offset..].as_chunks().0[0], length);
            // A run is a token wherever it stands, except on either side of a number's point.
            let (first, next) = (window[offset], window[offset + length]);
            let joins_next =
                first.is_ascii_digit() & (next == b'.') | (first == b'.') & next.is_ascii_digit();
            match known.get(key).filter(|_| !joins_next) {
                Some(token) => {
                    self.lexed.lexemes.push(Lexeme { token, start: start as u32, end: end as u32 })
                }
                None => {
                    let read = self.read_by_rules(start);
                    if read != end {
                        return read;
                    }
                    let whole = self.lexed.lexemes.last().filter(|last| last.bytes() == (start..end));
                    let is_plain = |whole: &&Lexeme| {
                        !matches!(whole.kind(), Kind::Text | Kind::Stray) && !self.has_escaped_syntax
                    };
                    whole.filter(is_plain).into_iter().for_each(|whole| known.put(key, whole.token));
                }
            }
            unread &= unread - 1;
        }
        at + last
    }

    /// Reads the first token or comment from `at` on, and returns its end.
    #[inline(never)]
    fn read_by_rules(&mut self, at: usize) -> usize {
        let Reader { text, rules, lexed, has_escaped_syntax } = self;
        rules.bump(at - rules.span().end);
        let Some(kind) = rules.next() else { return text.len() };
        let kind = kind.unwrap_or(Kind::Stray);
        if kind == Kind::Stray {
            let end = rules.span().end;
            rules.bump(text.ceil_char_boundary(end) - end);
        }
        let bytes = rules.span();
        if kind == Kind::Comment {
            lexed.comments.push(bytes.clone());
        } else {
            *has_escaped_syntax |=
                kind == Kind::Name && escapes(&text[bytes.clone()]).any(|(_, plain)| plain.is_ascii());
            let hash = if kind.has_spelling() { spelling_hash(kind, &text[bytes.clone()]) } else { 0 };
            let (start, end) = (bytes.start as u32, bytes.end as u32);
            lexed.lexemes.push(Lexeme { token: Token::new(kind, hash), start, end });
        }
        bytes.end
    }
}

/// Equal for spellings that mean the same: escaped or not, and text blocks however they are
/// indented and whatever ends their lines.
fn spelling_hash(kind: Kind, spelling: &str) -> u64 {
    let plain = unescape(spelling);
    if kind == Kind::Text && spelling.starts_with("\"\"\"") {
        xxh3_64(plain.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes())
    } else {
        xxh3_64(plain.as_bytes())
    }
}

fn line_length(rest: &[u8]) -> usize {
    memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}

pub(super) fn line_comment(lexer: &mut Lexer<Kind>) {
    lexer.bump(line_length(lexer.remainder()));
}

pub(super) fn block_comment(lexer: &mut Lexer<Kind>) {
    static END: std::sync::LazyLock<memmem::Finder> = std::sync::LazyLock::new(|| memmem::Finder::new("*/"));
    let rest = lexer.remainder();
    lexer.bump(END.find(rest).map_or(rest.len(), |at| at + 2));
}

/// A merge conflict's mark counts as a comment, but only at the start of a line.
pub(super) fn conflict_mark(lexer: &mut Lexer<Kind>) -> bool {
    let starts_line = matches!(lexer.source()[..lexer.span().start], [] | [.., b'\n' | b'\r']);
    if starts_line {
        line_comment(lexer);
    }
    starts_line
}

/// An unclosed string ends with its line.
pub(super) fn string(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    let mut at = 0;
    while let Some(&byte) = rest.get(at) {
        match byte {
            b'\n' | b'\r' => break,
            b'"' => return lexer.bump(at + 1),
            b'\\' if takes_next(rest, at) => at += 2,
            _ => at += 1,
        }
    }
    lexer.bump(at);
}

/// Whether the backslash at `at` takes the next byte with it. In Shift-JIS and GBK read as UTF-8
/// it can be the second half of a character, and must not hide the string's closing quote.
fn takes_next(rest: &[u8], at: usize) -> bool {
    match rest.get(at + 1) {
        None | Some(b'\n' | b'\r') => false,
        Some(b'"') if rest[..at].ends_with("\u{fffd}".as_bytes()) => {
            let after = &rest[at + 2..rest.len().min(at + 1000)];
            let line = &after[..line_length(after)];
            line.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
        }
        Some(_) => true,
    }
}

pub(super) fn text_block(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    // A text block opens at the end of a line. Elsewhere this is a quote typed beside `""`.
    if rest.iter().find(|byte| !b" \t\x0c".contains(byte)).is_some_and(|b| !b"\r\n".contains(b)) {
        return;
    }
    let mut at = 0;
    while at < rest.len() && !rest[at..].starts_with(b"\"\"\"") {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    lexer.bump(rest.len().min(at + 3));
}
