//! What the other copy knows of the values that some code uses: where it gets them, and whether it checks them.

use std::ops::Range;

use super::sibling::{Origin, Sibling};
use super::signs::Contrast;
use crate::java::Kind::*;
use crate::java::{Token, has_word, words};

/// How many tokens of two variables' declarations are compared.
const DECLARATION: usize = 30;

/// How surely the values that some code uses reach the other copy too, and by the same way. None if they
/// cannot, or if it is asked about null and they never are.
pub fn same_sources(contrast: &Contrast, code: Range<usize>, about_null: bool) -> Option<f32> {
    let Contrast { own, other, .. } = *contrast;
    let mut least: f32 = 1.0;
    let mut outside = Vec::new();
    for at in own.roots(code.clone()) {
        let theirs = own.translated(at);
        let is_the_value = about_null && code.len() == 1;
        least = least.min(match (own.origin(own.tokens[at]), other.origin(theirs)) {
            (Origin::Local(declared), _) if code.contains(&declared) => 1.0,
            (_, Origin::Parameter(at) | Origin::Local(at))
                if is_the_value && other.kind(at - 1).is_primitive() =>
            {
                return None;
            }
            // The range of a number depends on its type.
            (Origin::Parameter(a) | Origin::Local(a), Origin::Parameter(b) | Origin::Local(b))
                if own.kind(a - 1) != other.kind(b - 1)
                    && [own.kind(a - 1), other.kind(b - 1)].iter().any(|kind| kind.is_primitive()) =>
            {
                0.35
            }
            (Origin::Parameter(a), Origin::Parameter(b)) => {
                let count = |copy: &Sibling| copy.method.signature.parameters().count();
                let is_named_alike = own.tokens[a] == other.tokens[b] || count(own) == count(other);
                let is_typed_alike = own.tokens[a - 1] == other.tokens[b - 1];
                // A private method's few callers may well have made the check.
                let callers = match [own, other].map(Sibling::is_private) {
                    [false, true] => 0.6,
                    [true, true] => 0.85,
                    [_, false] => 1.0,
                };
                let likeness = match () {
                    () if is_typed_alike => 1.0,
                    // One type's methods may not be another's.
                    () if own.kind(at + 1) == Dot && own.kind(at + 2) == Call => 0.5,
                    () if own.tokens[a] == other.tokens[b] => 0.9,
                    () => 0.72,
                };
                callers * likeness * if is_named_alike { 1.0 } else { 0.5 }
            }
            (Origin::Local(a), Origin::Local(b)) => {
                let values = [own.statement(a), other.statement(b)];
                let end = [values[0].end.min(a + DECLARATION), values[1].end.min(b + DECLARATION)];
                let same = own.shared(a + 1..end[0]).min(other.shared(b + 1..end[1]));
                if is_the_value && other.kind(b + 2) == New { 0.15 } else { 0.3 + 0.7 * same * same }
            }
            (Origin::Outside, Origin::Outside) => {
                outside.push(at);
                1.0
            }
            (_, Origin::Outside) if !other.tokens.contains(&theirs) => return None,
            _ => 0.3,
        });
    }
    let own_calls = code.filter(|&at| own.kind(at) == Call && own.kind(at - 1) != New);
    for at in outside.into_iter().chain(own_calls) {
        let is_used = other.tokens.contains(&own.translated(at));
        least = least.min(match () {
            () if own.is_in_class_of(other)
                || is_used && (own.kind(at) == Call || own.is_capitalised(at)) =>
            {
                1.0
            }
            // Each class has its own rules for its fields.
            () if is_used => 0.75,
            () if other.file_mentions(own.spelling(at)) => 0.75,
            () if own.is_member(at) || own.is_capitalised(at) => 0.65,
            () => 0.2,
        });
    }
    Some(least)
}

/// Whether a call is one that tests its arguments, such as `checkRange(…)` or `Assert.notNull(…)`.
pub fn is_validation(copy: &Sibling, call: usize) -> bool {
    let verb = words(copy.spelling(call)).next().unwrap_or_default();
    // A bare `validate()` lays out a widget.
    has_word(verb, "check validate verify require ensure assert")
        && (copy.spelling(call) != "validate" || copy.kind(call + 2) != CloseParen)
        || copy.is_member(call)
            && copy.is_capitalised(call - 2)
            && copy.says(call - 2, "assert check checks preconditions validate args")
}

/// Whether the other copy hands the values of some code to a check that this one does not make.
pub fn is_checked_by_call(contrast: &Contrast, code: Range<usize>) -> bool {
    let Contrast { own, other, .. } = *contrast;
    let values: Vec<Token> = own.roots(code).map(|at| own.translated(at)).collect();
    other.inside().filter(|&at| other.kind(at) == Call && other.partner(at).is_none()).any(|call| {
        (values.is_empty() || (call..other.mate(call + 1)).any(|at| values.contains(&other.tokens[at])))
            && (is_validation(other, call)
                || other.says(call, "null empty blank valid check")
                || other.kind(call - 2) == Super)
    })
}
