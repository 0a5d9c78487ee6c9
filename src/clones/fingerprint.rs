//! What is remembered of a body: 12 bits for each phrase, which is a statement or a part of a long one.
//!
//! Baselines store these, so every constant here is part of their format, and so is the hash of a
//! name's spelling. Layout, comments, braces, `final`, qualifiers, variable names and literals do not count.

use std::ops::Range;

use crate::java::{Kind, Token, hash_symbols};

/// A phrase this long ends at the next comma, bracket or logical operator.
const LONG: usize = 8;

const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";

/// A kind's number is its place here, from 1, whatever the order of [`Kind`]. Other kinds are 0.
#[rustfmt::skip]
const NUMBERED: &[Kind] = {
    use Kind::*;
    &[
        Name, Text, Null, OpenParen, CloseParen, OpenBracket, CloseBracket, Semicolon, Comma, Dot,
        Assert, Break, Case, Catch, Class, Continue, Do, Else, Finally, For, If, Instanceof, New, Return,
        Super, Switch, This, Throw, Try, While, Default, Synchronized, Assign, Greater, Less, Not, Tilde,
        Question, Colon, Arrow, Reference, Equal, AtLeast, AtMost, Unequal, AndAlso, OrElse, Increment,
        Decrement, Plus, Minus, Times, Divide, And, Or, Xor, Remainder, ShiftLeft, PlusAssign, MinusAssign,
    ]
};

const NUMBERS: [u8; Kind::COUNT] = {
    let (mut numbers, mut at) = ([0; Kind::COUNT], 0);
    while at < NUMBERED.len() {
        numbers[NUMBERED[at] as usize] = at as u8 + 1;
        at += 1;
    }
    numbers
};

/// Six bits of a phrase's shape, and six that also depend on the methods that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Phrase {
    pub shape: u8,
    calls: u8,
}

/// The phrases of a body, in order. As text, each is two characters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub(super) Box<[Phrase]>);

impl Fingerprint {
    pub fn of(body: &[Token]) -> Fingerprint {
        Fingerprint(phrases(body).map(|(phrase, _)| phrase).collect())
    }

    pub fn parse(text: &str) -> Option<Fingerprint> {
        let value = |&digit: &u8| memchr::memchr(digit, DIGITS).map(|value| value as u8);
        let phrase = |pair: &[u8]| Some(Phrase { shape: value(&pair[0])?, calls: value(pair.get(1)?)? });
        text.as_bytes().chunks(2).map(phrase).collect::<Option<_>>().map(Fingerprint)
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let values = self.0.iter().flat_map(|phrase| [phrase.shape, phrase.calls]);
        out.write_str(&values.map(|value| char::from(DIGITS[usize::from(value)])).collect::<String>())
    }
}

/// Each phrase of a body, and its tokens.
pub(super) fn phrases(body: &[Token]) -> impl Iterator<Item = (Phrase, Range<usize>)> {
    let (mut at, mut shape, mut calls) = (0, Vec::new(), Vec::new());
    std::iter::from_fn(move || {
        let start = at;
        shape.clear();
        calls.clear();
        while let Some(token) = body.get(at) {
            at += 1;
            match token.kind {
                Kind::OpenBrace | Kind::CloseBrace if !shape.is_empty() => break,
                Kind::OpenBrace | Kind::CloseBrace | Kind::Final => {}
                Kind::Name | Kind::This if body.get(at).is_some_and(|next| next.kind == Kind::Dot) => at += 1,
                kind => {
                    shape.push(u32::from(NUMBERS[kind.blank() as usize]));
                    calls.extend((kind == Kind::Call).then(|| token.raw() >> 8));
                    if kind == Kind::Semicolon || shape.len() >= LONG && is_joint(kind) {
                        break;
                    }
                }
            }
        }
        let shape_hash = hash_symbols(0, shape.iter().copied());
        let calls_hash = hash_symbols(shape_hash, calls.iter().copied());
        let phrase = Phrase { shape: (shape_hash >> 58) as u8, calls: (calls_hash >> 58) as u8 };
        (!shape.is_empty()).then_some((phrase, start..at))
    })
}

fn is_joint(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Comma | Dot | OpenParen | AndAlso | OrElse | Plus | Question | Colon | Arrow)
}
