//! The features of code that was pasted and never edited. Its sorts are two branches, and two sides.

use std::ops::Range;

use super::super::series::Slot;
use super::super::sibling::Sibling;
use super::super::unedited::Unedited;
use super::{Features, named, size};
use crate::java::Kind::*;

/// Calls that give something new each time.
const ADVANCING: &str =
    "next read pop poll take skip advance consume random parse remove match eat create time";

pub fn of_unedited(method: &Sibling, copy: &Unedited) -> Features {
    let Unedited { slot, tokens: [first, second], between } = copy;
    let (gap, code) = (first.end..second.start, &method.tokens[first.clone()]);
    let calls = |range: &Range<usize>| range.clone().filter(|&at| method.kind(at) == Call);
    let (is_branch, is_side) = (*slot == Slot::Branch, *slot == Slot::Side);
    let features = named! {
        operand = *slot == Slot::Operand;
        // Only NaN differs from itself.
        unequal = is_side && method.kind(first.end) == Unequal;
        floating = is_side && (0..method.tokens.len()).any(|at| method.says(at, "double float nan"));
        arithmetic = is_side && matches!(method.kind(first.end), Minus | Divide);
        last_of_chain = is_branch && method.kind(method.mate(first.start - 1).wrapping_sub(2)) == Else;
        single = first.len() == 1;
        between = size(*between);
        statements_between = size(gap.clone().filter(|&at| method.kind(at) == Semicolon).count());
        again_in_method = size(method.tokens.windows(code.len()).filter(|&run| run == code).count().saturating_sub(2));
        calls = size(calls(first).count());
        no_arguments = calls(first).next().is_some_and(|at| method.kind(at + 2) == CloseParen);
        advances = calls(&(first.start..second.start)).any(|at| method.says(at, ADVANCING));
        asks = calls(first).any(|at| method.says(at, "get is has equals"));
        numbers = method.has(first, &[Decimal, Fraction]);
        commented_between = method.comments(&gap).next().is_some();
        other_comments = method.comments(first).ne(method.comments(second));
        sample = method.file.sample;
    };
    Features::new(&[&features], [is_branch, is_side])
}
