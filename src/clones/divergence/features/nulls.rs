//! Of a test for null that one copy lacks: where the value comes from, and what the other copy does with it.

use std::ops::Range;

use super::super::sibling::{Origin, Sibling, is_punctuation};
use super::super::signs::Contrast;
use super::{Named, named};
use crate::java::Kind::*;
use crate::java::Token;

/// `value` is empty if no such test is lacked. `place` is where the other copy lacks it.
pub fn of(contrast: &Contrast, value: Range<usize>, place: usize) -> [Named; 6] {
    let Contrast { own, other, .. } = *contrast;
    let theirs: Vec<Token> = value.clone().map(|at| own.translated(at)).collect();
    let uses: Vec<Range<usize>> = other.places_of(&theirs).filter(|place| !place.is_empty()).collect();
    let failing = || uses.iter().filter(|place| other.is_dereferenced(place));
    let call = source(own, &value);
    let is_the_same = |at: usize| {
        is_punctuation(own.kind(at))
            || own.partner(at).is_some_and(|theirs| {
                own.tokens[at] == other.tokens[theirs] || own.origin(own.tokens[at]) != Origin::Outside
            })
    };
    named! {
        same_call = call.is_some_and(|at| other.tokens.contains(&own.tokens[at]));
        same_source = call.is_some_and(|at| own.statement_around(at).all(is_the_same));
        own_callee = call.is_some_and(|at| !own.is_member(at) && !own.is_in_class_of(other));
        used_there = failing().any(|used| used.start >= place);
        used_there_before = failing().any(|used| used.start < place);
        tested_there = uses.iter().any(|used| other.kind(used.end + 1) == Null);
    }
}

/// The call whose result a value is.
fn source(copy: &Sibling, value: &Range<usize>) -> Option<usize> {
    let last_call = |range: Range<usize>| copy.outermost(range).filter(|&at| copy.kind(at) == Call).last();
    let name = copy.tokens[value.clone()].first()?;
    let assigned = || {
        let at = (copy.body..value.start)
            .rev()
            .find(|&at| copy.tokens[at] == *name && copy.kind(at + 1) == Assign)?;
        last_call(at..copy.statement(at).end)
    };
    last_call(value.clone()).or_else(assigned).filter(|&at| copy.kind(at - 1) != New)
}
