//! A whole method or a block of one, which reports show alike: [`Spot`].

use std::ops::Range;

use crate::clones::{Excerpt, Place};
use crate::index::{Index, MethodId};
use crate::java::{LineSpan, lex};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub method: MethodId,
    pub lines: LineSpan,
    /// A block's tokens, among those of the body.
    block: Option<Range<usize>>,
}

impl Spot {
    pub fn of_method(index: &Index, method: MethodId) -> Spot {
        Spot { method, lines: index.method(method).lines, block: None }
    }

    /// Some lines of a method, which is otherwise taken as a whole.
    pub fn of_lines(method: MethodId, lines: LineSpan) -> Spot {
        Spot { method, lines, block: None }
    }

    pub fn of_block(place: &Place) -> Spot {
        Spot { method: place.method, lines: place.lines, block: Some(place.tokens.clone()) }
    }

    /// Its tokens, among those of the whole declaration.
    pub fn tokens(&self, index: &Index) -> Range<usize> {
        let code = &index.method(self.method).code;
        let header = code.tokens().len() - code.body().len();
        self.block.as_ref().map_or(0..code.tokens().len(), |block| header + block.start..header + block.end)
    }

    /// `text` is the one that its method was found in.
    pub fn excerpt<'t>(&self, index: &Index, text: &'t str) -> Excerpt<'t> {
        let Excerpt { mut bytes, .. } = Excerpt::of(index.method(self.method), text);
        if self.block.is_some() {
            let lexemes = lex(&text[bytes.start as usize..bytes.end as usize]).lexemes;
            if let Some([first, .., last]) = lexemes.get(self.tokens(index)) {
                bytes = bytes.start + first.start..bytes.start + last.end;
            }
        }
        Excerpt { text, bytes }
    }
}
