//! Reads backwards from a `{` over the declaration that it opens.
//!
//! A header says what it is without its context, which is what lets the finder pick up the next
//! method after one that is half typed.

use super::lexer::Lexeme;
use super::token::{Kind, TokenType};

pub(super) const UNPAIRED: u32 = u32::MAX;

/// The tokens of a file, and for each `)` read so far the index of its `(`.
pub(super) struct Tokens<'a> {
    pub text: &'a str,
    pub lexemes: &'a [Lexeme],
    pub openers: Vec<u32>,
}

/// What a `{` after a parenthesised list opens.
pub(super) enum Header {
    Method { name: usize, close: usize },
    Anonymous { name: usize },
}

impl<'a> Tokens<'a> {
    pub fn kind(&self, at: usize) -> Kind {
        self.lexemes.get(at).map_or(Kind::Stray, Lexeme::kind)
    }

    pub fn before(&self, at: usize) -> Kind {
        self.kind(at.wrapping_sub(1))
    }

    pub fn spelling(&self, at: usize) -> &'a str {
        self.lexemes.get(at).map_or("", |lexeme| &self.text[lexeme.bytes()])
    }

    pub fn opener(&self, close: usize) -> Option<usize> {
        self.openers.get(close).filter(|&&open| open != UNPAIRED).map(|&open| open as usize)
    }

    pub fn header(&self, brace: usize) -> Option<Header> {
        let end = self.skip_dimensions(self.skip_throws(brace));
        let close = end.checked_sub(1)?;
        let open = self.opener(close)?;
        let name = self.skip_type_arguments(open).checked_sub(1)?;
        if !self.kind(name).is_name() {
            return None;
        }
        if self.before(self.skip_annotations(self.skip_type(open))) == Kind::New {
            return Some(Header::Anonymous { name });
        }
        let declares = name + 1 == open && !matches!(self.before(name), Kind::Dot | Kind::At);
        declares.then_some(Header::Method { name, close })
    }

    /// The first token of the method whose name is at `name`.
    pub fn method_start(&self, name: usize) -> usize {
        let annotated = self.skip_annotations(name) < name;
        let after_type = if annotated { name } else { self.skip_type(name) };
        self.skip_modifiers(self.skip_type_arguments(self.skip_annotations(after_type)))
    }

    pub fn skip_modifiers(&self, mut at: usize) -> usize {
        loop {
            at = self.skip_annotations(at);
            if self.before(at).token_type() == TokenType::Modifier
                || self.spelling(at.wrapping_sub(1)) == "sealed"
            {
                at -= 1;
            } else if self.before(at) == Kind::Minus && self.spelling(at.wrapping_sub(2)) == "non" {
                at -= 2;
            } else {
                return at;
            }
        }
    }

    fn ends_line(&self, at: usize) -> bool {
        self.text[self.lexemes[at].end as usize..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n'])
    }

    fn skip_throws(&self, brace: usize) -> usize {
        let mut at = brace;
        while matches!(self.before(at), Kind::Name | Kind::Dot | Kind::Comma) {
            at = self.skip_annotations(at - 1);
        }
        if self.before(at) == Kind::Throws { at - 1 } else { brace }
    }

    fn skip_dimensions(&self, mut at: usize) -> usize {
        while self.before(at) == Kind::CloseBracket && self.before(at - 1) == Kind::OpenBracket {
            at = self.skip_annotations(at - 2);
        }
        at
    }

    /// Skips `a.b.C<D>.E[]`. Returns `end` where no type ends there.
    fn skip_type(&self, end: usize) -> usize {
        let (mut at, mut start) = (self.skip_dimensions(end), end);
        loop {
            at = self.skip_type_arguments(at);
            let kind = self.before(at);
            if !(kind.is_name() || kind.is_primitive() || kind == Kind::Void) {
                return start;
            }
            start = at - 1;
            at = self.skip_annotations(start);
            // A dot at the end of a line is a call being typed above this declaration.
            if self.before(at) != Kind::Dot || self.ends_line(at - 1) {
                return start;
            }
            at -= 1;
        }
    }

    fn skip_type_arguments(&self, end: usize) -> usize {
        if self.before(end) != Kind::Greater {
            return end;
        }
        let (mut at, mut depth) = (end, 0);
        while at > 0 {
            at -= 1;
            match self.kind(at) {
                Kind::Greater => depth += 1,
                Kind::Less if depth == 1 => return at,
                Kind::Less => depth -= 1,
                Kind::CloseParen => at = self.opener(at).unwrap_or(0),
                kind if kind.ends_statement() || kind == Kind::OpenParen => break,
                _ => {}
            }
        }
        end
    }

    fn skip_annotations(&self, mut end: usize) -> usize {
        loop {
            let mut at = self.opener(end.wrapping_sub(1)).unwrap_or(end);
            if !self.before(at).is_name() {
                return end;
            }
            at -= 1;
            while self.before(at) == Kind::Dot && self.before(at - 1).is_name() {
                at -= 2;
            }
            if self.before(at) != Kind::At {
                return end;
            }
            end = at - 1;
        }
    }
}
