//! What two methods' names and comments say of a difference: that it is meant, or that it is a fix.

use std::collections::BTreeSet;
use std::ops::Range;

use super::SignKind;
use super::sibling::Sibling;
use super::signs::{Contrast, Lack};
use crate::java::{CodeKind, Kind, has_word, words};

/// A name with one of these words, beside one without, promises more or less care.
const MANNERS: &str = "checked unchecked check no non not strict lenient safe safely unsafe quiet quietly silent \
                       silently null nullable optional if try or fast raw internal impl concurrent sync \
                       synchronized locked blocking validating required default force all";
const FIXES: &str = "bug bugs bugzilla fix fixed fixes issue jira npe workaround crash leak overflow race deadlock \
                     regression cve avoid prevent guard happen";
const SHORTCUTS: &str = "optimization optimisation optimize optimise shortcut fast faster speed performance";
const EXCUSES: &str = "need needed needn unnecessary already never cannot caller callers assume assumes assumed \
                       guaranteed intentionally deliberately purpose ok allowed allow checked handled thrown";

/// Below 1 if the names of the methods and their classes make it likelier that the difference is meant.
pub fn names(contrast: &Contrast, lack: &Lack) -> f32 {
    let Contrast { own, other, .. } = *contrast;
    let [a, b] = [own, other].map(|copy| &copy.method.signature);
    let [only_own, only_other] = swapped_words(a.qualified_name(), b.qualified_name());
    let has_manner = only_own.iter().chain(&only_other).any(|word| has_word(word, MANNERS));
    let kinship = match () {
        // One class in two packages is a copy, and no sibling.
        () if a.qualified_name() == b.qualified_name() && own.file_id != other.file_id => 1.15,
        () if a.name() == "main" || a.name().starts_with("test") => 0.5,
        () if a.name() == b.name() => 1.0,
        () if own.method.code.kind == CodeKind::Constructor => 0.85,
        // Whatever two methods are for, the same use of the same null fails in both.
        () if lack.kind == SignKind::Check
            && own.has(&(lack.tokens.start..lack.tokens.end.min(lack.tokens.start + 12)), &[Kind::Null]) =>
        {
            0.85
        }
        () if words(a.name()).next() == words(b.name()).next() => 0.78,
        () => 0.55,
    };
    kinship * if has_manner { 0.7 } else { 1.0 }
}

/// Whether some tokens say a word that only one of the two signatures has: `own`'s for a `side` of 0.
/// `PayloadQuery.run` asks `hasPayloads()`, and the plain query has no call to.
pub fn is_announced(own: &Sibling, other: &Sibling, tokens: &[usize], side: usize) -> bool {
    let only = &swapped_words(own.method.signature.as_str(), other.method.signature.as_str())[side];
    let stem = |word: &str| word.to_lowercase().chars().take(4).collect::<String>();
    let stems: Vec<String> = only.iter().map(|word| stem(word)).collect();
    tokens.iter().flat_map(|&at| words(own.spelling(at))).any(|word| stems.contains(&stem(word)))
}

/// Above 1 if comments tell of a fix, and below if they give a reason. `place` is where the code is lacked.
pub fn comments(contrast: &Contrast, lack: &Lack, place: &Range<usize>) -> f32 {
    let Contrast { own, other, .. } = *contrast;
    let added: Vec<&str> = own.comments(&lack.tokens).filter(|comment| !other.has_comment(comment)).collect();
    let mut theirs = other.comments(place).filter(|comment| !own.has_comment(comment));
    // Comments are copied with the code, and seldom written twice.
    let is_pasted =
        own.comments(&own.inside()).any(|comment| comment.len() > 20 && other.has_comment(comment));
    let reason = match () {
        () if theirs.any(|comment| has_word(comment, EXCUSES)) => 0.4,
        () if added.iter().any(|comment| has_word(comment, FIXES) || names_a_ticket(comment)) => 1.4,
        () if added.iter().any(|comment| has_word(comment, SHORTCUTS)) => 0.6,
        () => 1.0,
    };
    reason * if is_pasted { 1.1 } else { 1.0 }
}

/// `SHOP-1234` or `#1234`.
fn names_a_ticket(comment: &str) -> bool {
    comment.as_bytes().windows(6).any(|run| match run {
        [a, b, b'-', digits @ ..] if a.is_ascii_uppercase() && b.is_ascii_uppercase() => {
            digits.iter().all(u8::is_ascii_digit)
        }
        [_, _, b'#', digits @ ..] => digits.iter().all(u8::is_ascii_digit),
        _ => false,
    })
}

/// The words that only the first name has, and those that only the second has.
pub fn swapped_words(a: &str, b: &str) -> [BTreeSet<String>; 2] {
    let [a, b] = [a, b].map(|name| words(name).map(str::to_lowercase).collect::<BTreeSet<_>>());
    [&a - &b, &b - &a]
}
