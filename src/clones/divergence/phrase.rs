//! A few words of a name or a message, whatever their case and whatever stands between them: [`Phrase`].

use std::ops::Range;

use crate::java::words;

/// A rename of more words than this is another name.
const MAX_WORDS: usize = 4;

/// The text from its first word to its last.
#[derive(Clone, Copy)]
pub struct Phrase<'s>(&'s str);

impl PartialEq for Phrase<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
            || self.0.as_bytes()[0].eq_ignore_ascii_case(&other.0.as_bytes()[0])
                && are_same(words(self.0), words(other.0))
    }
}

impl<'s> Phrase<'s> {
    /// What is left of two texts without the words that both start and end with. A word that was only
    /// added keeps its neighbour.
    pub fn differing(texts: [&'s str; 2]) -> Option<[Phrase<'s>; 2]> {
        let [a, b] = texts.map(|text| words(text).collect::<Vec<_>>());
        let is_same = |(a, b): &(&&str, &&str)| a.eq_ignore_ascii_case(b);
        let mut start = a.iter().zip(&b).take_while(is_same).count();
        let mut end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(is_same).count();
        match (start + end == a.len(), start + end == b.len()) {
            (false, false) => {}
            (true, true) => return None,
            _ if end > 0 => end -= 1,
            _ => start = start.checked_sub(1)?,
        }
        let middle = |text: &'s str, all: &[&'s str]| {
            let middle = Some(&all[start..all.len() - end]).filter(|middle| middle.len() <= MAX_WORDS)?;
            Some(Phrase(&text[place(text, middle.first()?).start..place(text, middle.last()?).end]))
        };
        Some([middle(texts[0], &a)?, middle(texts[1], &b)?])
    }

    pub fn text(self) -> &'s str {
        self.0
    }

    pub fn has(self, part: Phrase) -> bool {
        part.is_in(self.0)
    }

    pub fn is_in(self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Whether a text has these words, and not just as a part of `other`.
    pub fn is_in_apart_from(self, other: Phrase, text: &str) -> bool {
        self.is_in(text) && !(other.has(self) && other.is_in(text))
    }

    /// A text with these words replaced, to be compared by [`has_words_of`].
    pub fn replaced(self, text: &str, new: Phrase) -> String {
        let Range { start, end } = self.find(text).unwrap_or_default();
        format!("{} {} {}", &text[..start], new.0, &text[end..])
    }

    fn find(self, text: &str) -> Option<Range<usize>> {
        // Most texts are ruled out without being split.
        let initial = self.0.as_bytes()[0];
        memchr::memchr2(initial.to_ascii_lowercase(), initial.to_ascii_uppercase(), text.as_bytes())?;
        words(text).filter(|word| word.as_bytes()[0].eq_ignore_ascii_case(&initial)).find_map(|first| {
            let (start, mut end) = (place(text, first).start, 0);
            let mut theirs = words(&text[start..]).inspect(|word| end = place(text, word).end);
            let is_there =
                words(self.0).all(|own| theirs.next().is_some_and(|word| word.eq_ignore_ascii_case(own)));
            drop(theirs);
            is_there.then_some(start..end)
        })
    }
}

/// Whether a text has just these words.
pub fn has_words_of(text: &str, wanted: &[&str]) -> bool {
    are_same(words(text), wanted.iter().copied())
}

fn are_same<'a, 'b>(mut a: impl Iterator<Item = &'a str>, mut b: impl Iterator<Item = &'b str>) -> bool {
    a.all(|own| b.next().is_some_and(|word| word.eq_ignore_ascii_case(own))) && b.next().is_none()
}

/// Of a word within the text that it was split from.
fn place(text: &str, word: &str) -> Range<usize> {
    text.substr_range(word).expect("the word is a part of the text").into()
}
