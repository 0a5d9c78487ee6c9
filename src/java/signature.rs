//! A method's name as users see it: `Outer.Inner.parse(String, int[])`.

use std::fmt;
use std::ops::Range;

use super::header::Tokens;
use super::token::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    text: Box<str>,
    name: Range<u32>,
}

impl Signature {
    pub(super) fn new(
        owner: &str,
        name: &str,
        tokens: &Tokens,
        parameters: Option<Range<usize>>,
    ) -> Signature {
        let mut text = String::with_capacity(96);
        text.push_str(owner);
        if !owner.is_empty() {
            text.push('.');
        }
        let start = text.len() as u32;
        text.push_str(name);
        let name = start..text.len() as u32;
        if let Some(parameters) = parameters {
            text.push('(');
            push_parameter_types(&mut text, tokens, parameters);
            text.push(')');
        }
        Signature { text: text.as_str().into(), name }
    }

    /// `Outer.Inner.parse(String, int[])`.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `Outer.Inner.parse`, which overloads share.
    pub fn qualified_name(&self) -> &str {
        &self.text[..self.name.end as usize]
    }

    /// `Outer.Inner`.
    pub fn owner(&self) -> &str {
        &self.text[..self.name.start.saturating_sub(1) as usize]
    }

    /// The innermost class of the owner.
    pub fn class_name(&self) -> &str {
        self.owner().rsplit('.').next().unwrap_or_default()
    }

    /// Such methods take their names from a supertype, and share them without being overloads.
    pub fn is_in_anonymous_class(&self) -> bool {
        self.owner().ends_with('}')
    }

    /// `parse`.
    pub fn name(&self) -> &str {
        &self.text[self.name.start as usize..self.name.end as usize]
    }

    /// `String` and `int[]`: types without their packages and type arguments.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.text[self.name.end as usize..].trim_matches(['(', ')']).split_terminator(", ")
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

fn push_parameter_types(text: &mut String, tokens: &Tokens, parameters: Range<usize>) {
    // A parameter's type is the last word but one, outside brackets and annotations.
    let (mut words, mut dimensions, mut variadic, mut depth) = ([""; 2], 0, false, 0);
    for at in parameters.start..=parameters.end {
        match tokens.kind(at) {
            kind if at == parameters.end || kind == Kind::Comma && depth == 0 => {
                text.push_str(words[0]);
                text.extend(std::iter::repeat_n("[]", dimensions));
                text.push_str(if variadic { "..." } else { "" });
                text.push_str(if at == parameters.end { "" } else { ", " });
                (words, dimensions, variadic) = ([""; 2], 0, false);
            }
            Kind::Less | Kind::OpenParen => depth += 1,
            Kind::Greater | Kind::CloseParen => depth -= 1,
            _ if depth != 0 || tokens.before(at) == Kind::At => {}
            Kind::OpenBracket => dimensions += 1,
            Kind::Ellipsis => variadic = true,
            kind if kind.blank() == Kind::Name || kind == Kind::This => {
                words = [words[1], tokens.spelling(at)]
            }
            _ => {}
        }
    }
}

/// Whether a name or a sentence has one of some words, which have spaces between them.
pub fn has_word(text: &str, wanted: &str) -> bool {
    words(text).any(|word| wanted.split(' ').any(|wanted| wanted.eq_ignore_ascii_case(word)))
}

/// The words of an identifier: `parseHTTPDate_2` has `parse`, `HTTP`, `Date` and `2`.
pub fn words(identifier: &str) -> impl Iterator<Item = &str> {
    let mut rest = identifier;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        let bytes = rest.as_bytes();
        let starts_word = |&at: &usize| {
            let (last, this) = (bytes[at - 1], bytes[at]);
            let next_is_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            this.is_ascii() && !this.is_ascii_alphanumeric()
                || this.is_ascii_uppercase() && (!last.is_ascii_uppercase() || next_is_lower)
                || this.is_ascii_digit() != last.is_ascii_digit()
        };
        let word;
        (word, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
        (!word.is_empty()).then_some(word)
    })
}
