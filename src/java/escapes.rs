//! `\u` escapes, which Java allows in place of any character.

use std::borrow::Cow;
use std::ops::Range;

/// Replaces the escapes with their characters.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    let (mut plain, mut copied) = (String::new(), 0);
    for (bytes, character) in escapes(text) {
        plain.reserve(text.len() - copied);
        plain.push_str(&text[copied..bytes.start]);
        plain.push(character);
        copied = bytes.end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(plain + &text[copied..]) }
}

/// From an offset in the unescaped form of a text to the same place in the text.
pub(super) fn escaped_offsets(text: &str) -> impl Fn(usize) -> usize {
    // After each escape, the offset in the unescaped text and the bytes saved so far.
    let mut ends = vec![(0, 0)];
    for (bytes, character) in escapes(text) {
        let saved = ends[ends.len() - 1].1 + bytes.len() - character.len_utf8();
        ends.push((bytes.end - saved, saved));
    }
    move |offset| offset + ends[ends.partition_point(|&(end, _)| end <= offset) - 1].1
}

/// The bytes of each escape, or pair of surrogates, and the character that they stand for.
pub(super) fn escapes(text: &str) -> impl Iterator<Item = (Range<usize>, char)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            // Tables of characters have one escape after another.
            let rest = text.as_bytes().get(at..)?;
            let start = at + if rest.first() == Some(&b'\\') { 0 } else { memchr::memchr(b'\\', rest)? };
            let Some((unit, end)) = unit_at(text, start) else {
                // A backslash takes the next byte with it, even another backslash.
                at = start + 2;
                continue;
            };
            let second = (0xd800..0xdc00).contains(&unit).then(|| unit_at(text, end)).flatten();
            let pair = second
                .and_then(|(second, end)| Some((char::decode_utf16([unit, second]).next()?.ok()?, end)));
            let single = || (char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER), end);
            let character;
            (character, at) = pair.unwrap_or_else(single);
            return Some((start..at, character));
        }
    })
}

/// The unit of the escape at `start`, and its end.
fn unit_at(text: &str, start: usize) -> Option<(u16, usize)> {
    let rest = text.as_bytes()[start..].strip_prefix(b"\\u")?;
    let rest = &rest[rest.iter().position(|&byte| byte != b'u')?..];
    let mut digits = rest.first_chunk::<4>()?.iter().map(|&digit| char::from(digit).to_digit(16));
    let unit = digits.try_fold(0, |unit, digit| Some(unit << 4 | digit? as u16))?;
    Some((unit, text.len() - rest.len() + 4))
}
