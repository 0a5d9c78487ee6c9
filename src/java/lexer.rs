//! Text to tokens. Any text lexes: what is not Java becomes stray tokens.

use std::ops::Range;

use logos::{Lexer, Logos};
use memchr::{memchr2, memmem};
use xxhash_rust::xxh3::xxh3_64;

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
    let mut lexemes: Vec<Lexeme> = Vec::with_capacity(text.len() / 8);
    let mut comments = Vec::new();
    let mut lexer = Kind::lexer(text.as_bytes());
    lexer.bump(if text.starts_with('\u{feff}') { 3 } else { 0 });
    while let Some(kind) = lexer.next() {
        let kind = kind.unwrap_or(Kind::Stray);
        if kind == Kind::Stray {
            let end = lexer.span().end;
            lexer.bump(text.ceil_char_boundary(end) - end);
        }
        let bytes = lexer.span();
        let mut hash = 0;
        if kind.has_spelling() {
            hash = spelling_hash(kind, lexer.slice());
        } else if kind == Kind::Comment {
            comments.push(bytes);
            continue;
        } else if kind == Kind::OpenParen
            && let Some(name) = lexemes.last_mut().filter(|last| last.kind() == Kind::Name)
        {
            name.token.kind = Kind::Call;
        }
        let (start, end) = (bytes.start as u32, bytes.end as u32);
        lexemes.push(Lexeme { token: Token::new(kind, hash), start, end });
    }
    Lexed { lexemes, comments }
}

/// Equal for spellings that mean the same: escaped or not, and text blocks however they are
/// indented and whatever ends their lines.
fn spelling_hash(kind: Kind, spelling: &[u8]) -> u64 {
    let block = kind == Kind::Text && spelling.starts_with(b"\"\"\"");
    if !block && !spelling.contains(&b'\\') {
        return xxh3_64(spelling);
    }
    let plain = unescape(&String::from_utf8_lossy(spelling));
    if block {
        xxh3_64(plain.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes())
    } else {
        xxh3_64(plain.as_bytes())
    }
}

/// Replaces `\u` escapes with their characters.
pub(super) fn unescape(spelling: &str) -> String {
    let mut parts = spelling.split("\\u");
    let mut units: Vec<u16> = parts.next().unwrap_or_default().encode_utf16().collect();
    for part in parts {
        let digits = part.trim_start_matches('u');
        match digits.get(..4).and_then(|hex| u16::from_str_radix(hex, 16).ok()) {
            Some(unit) => units.extend([unit].into_iter().chain(digits[4..].encode_utf16())),
            None => units.extend("\\u".encode_utf16().chain(part.encode_utf16())),
        }
    }
    String::from_utf16_lossy(&units)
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
            b'\\' if escapes(rest, at) => at += 2,
            _ => at += 1,
        }
    }
    lexer.bump(at);
}

/// Whether the backslash at `at` takes the next byte with it. In Shift-JIS and GBK read as UTF-8
/// it can be the second half of a character, and must not hide the string's closing quote.
fn escapes(rest: &[u8], at: usize) -> bool {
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
