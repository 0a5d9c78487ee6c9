//! What two methods' names and comments say of a difference: that it is meant, or that it is a fix.

use std::ops::Range;

use super::sibling::{Sibling, has_word};
use super::slips::swapped_words;
use super::{Contrast, Hint, SignKind};
use crate::java::{CodeKind, Kind, words};

/// About the most that names and comments together raise a weight by.
pub const MAX_FACTOR: f32 = 1.5;

/// A name with one of these words, beside one without, promises more or less care.
const MANNERS: &str = "checked unchecked check no non not strict lenient safe safely unsafe quiet quietly silent \
                       silently null nullable optional if try or fast raw internal impl concurrent sync \
                       synchronized locked blocking validating required default force all";
const FIXES: &str = "bug bugs bugzilla fix fixed fixes issue jira npe workaround crash leak overflow race deadlock \
                     regression cve avoid prevent guard happen";
const SHORTCUTS: &str = "optimization optimisation optimize optimise shortcut fast faster speed performance";
const EXCUSES: &str = "need needed needn unnecessary already never cannot caller callers assume assumes assumed \
                       guaranteed intentionally deliberately purpose ok allowed allow checked handled thrown";

/// By how much a hint's weight is to be multiplied. `place` is where the other copy lacks the code.
pub fn factor(contrast: &Contrast, hint: &Hint, place: &Range<usize>) -> f32 {
    match hint.kind {
        SignKind::MissedRename { .. } => 1.0,
        _ => names(contrast, hint) * comments(contrast, hint, place),
    }
}

fn names(contrast: &Contrast, hint: &Hint) -> f32 {
    let Contrast { own, other, .. } = *contrast;
    let [a, b] = [own, other].map(|copy| &copy.method.signature);
    let [only_own, only_other] = swapped_words(a.qualified_name(), b.qualified_name());
    let stem = |word: &str| word.to_lowercase().trim_end_matches('s').chars().take(4).collect::<String>();
    // `PayloadQuery.run` asks `hasPayloads()`, and the plain query has no call to.
    let said = hint.tokens.clone().take_while(|&at| own.kind(at) != Kind::Throw).take(40);
    let is_announced =
        said.filter(|&at| own.kind(at).is_name() && !other.tokens.contains(&own.translated(at))).any(|at| {
            words(own.spelling(at))
                .any(|word| word.len() > 2 && only_own.iter().any(|own| stem(own) == stem(word)))
        });
    let has_manner = only_own.iter().chain(&only_other).any(|word| has_word(word, MANNERS));
    let kinship = match () {
        // One class in two packages is a copy, and no sibling.
        () if a.qualified_name() == b.qualified_name() && own.file_id != other.file_id => 1.15,
        () if a.name() == "main" || a.name().starts_with("test") => 0.5,
        () if a.name() == b.name() => 1.0,
        () if own.method.code.kind == CodeKind::Constructor => 0.85,
        // Whatever two methods are for, the same use of the same null fails in both.
        () if hint.kind == SignKind::Check
            && own.has(&(hint.tokens.start..hint.tokens.end.min(hint.tokens.start + 12)), &[Kind::Null]) =>
        {
            0.85
        }
        () if words(a.name()).next() == words(b.name()).next() => 0.78,
        () => 0.55,
    };
    kinship * if is_announced { 0.5 } else { 1.0 } * if has_manner { 0.7 } else { 1.0 }
}

fn comments(contrast: &Contrast, hint: &Hint, place: &Range<usize>) -> f32 {
    let Contrast { own, other, .. } = *contrast;
    let is_only_in = |comment: &&str, lacking: &Sibling| {
        lacking.comments(&lacking.inside()).all(|theirs| theirs != *comment)
    };
    let added: Vec<&str> = own.comments(&hint.tokens).filter(|comment| is_only_in(comment, other)).collect();
    let mut theirs = other.comments(place).filter(|comment| is_only_in(comment, own));
    // Comments are copied with the code, and seldom written twice.
    let is_pasted =
        own.comments(&own.inside()).any(|comment| comment.len() > 20 && !is_only_in(&comment, other));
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
