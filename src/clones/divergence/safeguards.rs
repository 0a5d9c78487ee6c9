//! Calls and precautions that one copy has and the other lacks: validation, clean-up, locks and the like.

use std::ops::Range;

use super::SignKind;
use super::conditions::Test;
use super::sibling::{Origin, Sibling, is_punctuation};
use super::signs::{Contrast, Lack};
use super::values::{is_checked_by_call, is_validation, same_sources};
use crate::java::Kind::*;
use crate::java::Token;

const CLEANUP: &str = "close release unlock flush dispose interrupt shutdown cancel destroy free";
const RESETTING: &str = "clear reset invalidate remove restore fire notify";
pub const LOGGING: &str = "log logger debug trace info warn warning error fine finer finest severe println print \
                       printf entering exiting";

pub fn find(contrast: &Contrast) -> Vec<Lack> {
    let own = contrast.own;
    let lack = |at: usize| match own.kind(at) {
        _ if own.partner(at).is_some() && own.kind(at) != Try => None,
        Synchronized if own.kind(at + 1) == OpenParen => lock(contrast, at),
        Finally => finally(contrast, at),
        Catch if own.kind(at + 1) == OpenParen => catch(contrast, at),
        Try if own.kind(at + 1) == OpenParen => resource(contrast, at),
        Call => call(contrast, at).or_else(|| wrapping(contrast, at)),
        Name => locale(contrast, at),
        _ => None,
    };
    own.inside().filter_map(lack).collect()
}

fn says_anywhere(copy: &Sibling, range: Range<usize>, wanted: &str) -> bool {
    range.into_iter().any(|at| copy.kind(at) == Call && copy.says(at, wanted))
}

fn lock(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let head = at..own.mate(at + 1) + 1;
    let locked = own.shared(own.statement(head.end));
    if locked < 0.7
        || other.has(&(0..other.tokens.len()), &[Synchronized])
        || says_anywhere(other, other.inside(), "lock")
    {
        return None;
    }
    // A class that locks nothing is not meant for several threads.
    let habit = if own.is_in_class_of(other) {
        0.75
    } else if other.file_mentions("synchronized") {
        0.5
    } else {
        0.2
    };
    Some(Lack::of(SignKind::Safeguard, head.clone(), habit * locked * same_sources(contrast, head, false)?))
}

fn finally(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let block = own.statement(at + 1);
    let count = |copy: &Sibling| copy.tokens.iter().filter(|token| token.kind == Finally).count();
    let resources = |copy: &Sibling| {
        copy.tokens.windows(2).filter(|run| [run[0].kind, run[1].kind] == [Try, OpenParen]).count()
    };
    if count(other) >= count(own) || resources(other) > resources(own) {
        return None;
    }
    let mut calls = block.clone().filter(|&at| own.kind(at) == Call).peekable();
    // The other copy cleans up too, but only if nothing is thrown.
    let is_unprotected = calls.peek().is_some() && calls.all(|at| other.tokens.contains(&own.tokens[at]));
    let weight = match () {
        () if count(other) > 0 => 0.4,
        () if is_unprotected => 0.95,
        () if says_anywhere(own, block.clone(), "unlock") => 0.35,
        () if says_anywhere(own, block.clone(), CLEANUP) => 0.75,
        () => 0.3,
    };
    let sources = same_sources(contrast, block.clone(), false)?;
    let protected = own.shared(own.mate(at - 1).min(at)..at);
    let weight = weight * (0.4 + 0.6 * protected) * if is_unprotected { sources.max(0.7) } else { sources };
    Some(Lack::of(SignKind::Safeguard, at..block.end, weight))
}

fn catch(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let count = |copy: &Sibling| copy.tokens.iter().filter(|token| token.kind == Catch).count();
    let (class, block) = (own.mate(at + 1).checked_sub(2)?, own.statement(own.mate(at + 1) + 1));
    let only_rethrows = block.len() == 5 && own.kind(block.start + 1) == Throw;
    if count(other) >= count(own) || only_rethrows || other.tokens.contains(&own.tokens[class]) {
        return None;
    }
    let mut start = own.mate(at - 1);
    while own.kind(start.wrapping_sub(1)) == CloseParen
        && own.kind(own.mate(start - 1).wrapping_sub(1)) == Catch
    {
        start = own.mate(own.mate(start - 1).checked_sub(2)?).min(start - 1);
    }
    // Only the same calls throw the same exceptions.
    let is_same = (start..own.mate(start)).all(|at| own.kind(at) != Call || own.partner(at).is_some());
    let is_unchecked =
        || own.says(class, "runtime throwable error illegal format cast bounds pointer security arithmetic");
    is_same.then(|| Lack::of(SignKind::Safeguard, at..block.end, if is_unchecked() { 0.6 } else { 0.3 }))
}

/// `try (…)` around what the other copy opens too, and closes by hand or never.
fn resource(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let head = at..own.mate(at + 1) + 1;
    let is_protected =
        |run: &[Token]| run[0].kind == Finally || [run[0].kind, run[1].kind] == [Try, OpenParen];
    let opens_the_same =
        head.clone().any(|at| own.kind(at) == Call && other.tokens.contains(&own.tokens[at]));
    let name = head.clone().find(|&at| own.kind(at + 1) == Assign)?;
    // What is kept in a field is closed elsewhere.
    let is_local = matches!(other.origin(own.translated(name)), Origin::Local(_));
    (opens_the_same && !other.tokens.windows(2).any(is_protected))
        .then(|| Lack::of(SignKind::Safeguard, head, if is_local { 0.85 } else { 0.4 }))
}

/// A statement that is one call, which the other copy makes nowhere.
fn call(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let end = own.mate(at + 1) + 1;
    let start = (own.body..at).rev().find(|&at| !matches!(own.kind(at), Name | Dot | This | Super))? + 1;
    if own.kind(end) != Semicolon || !own.kind(start - 1).ends_statement() {
        return None;
    }
    let statement = start..end + 1;
    let count = |copy: &Sibling| copy.tokens.iter().filter(|&&token| token == own.tokens[at]).count();
    // The statements around it must be shared, or it is a part of some larger difference.
    let before = own.shared(start.saturating_sub(8).max(own.body)..start);
    let after = own.shared(statement.end..statement.end + 8);
    if count(other) >= count(own) || before.max(after) < 0.7 {
        return None;
    }
    let opposite = own.opposite(&statement, other);
    let is_replaced = opposite.clone().any(|at| other.kind(at) == Call && other.partner(at).is_none());
    // The same statement with another name called.
    if is_replaced && own.partner(at + 1).is_some() {
        return None;
    }
    let sources = same_sources(contrast, statement.clone(), false);
    let sources = sources.filter(|_| !(start..=at).any(|at| own.says(at, LOGGING)))?;
    let validates = is_validation(own, at);
    let is_made_by_callee = || {
        other.file.java.methods.iter().any(|callee| {
            callee.code.hash != other.method.code.hash
                && callee.code.body().contains(&own.tokens[at])
                && other.inside().any(|at| {
                    other.kind(at) == Call && !other.is_member(at) && other.spelling(at) == &*callee.code.name
                })
        })
    };
    let (kind, weight) = match () {
        () if validates && is_checked_otherwise(contrast, at + 2..end) => return None,
        // Assertions state what is known to hold, and `ensure` often does work.
        () if validates && own.says(at, "assert ensure") => (SignKind::Call, 0.5),
        // Without it the other copy most often throws the same, only later.
        () if validates && own.spelling(at) == "requireNonNull" => (SignKind::Call, 0.55),
        () if validates && own.says(at, "null") => (SignKind::Call, 0.8),
        () if validates => (SignKind::Call, 0.95),
        () if count(other) > 0 => return None,
        () if own.says(at, CLEANUP) && !says_anywhere(other, other.inside(), "close") => {
            (SignKind::Safeguard, 0.7)
        }
        () if own.says(at, RESETTING) => (SignKind::Call, 0.5),
        () => (SignKind::Call, 0.36),
    };
    // A library's check is open to every class, whether or not its file has used it yet.
    let sources =
        if validates && own.is_member(at) { same_sources(contrast, at + 2..end, false)? } else { sources };
    let company = if validates { 0.6 + 0.4 * after } else { 0.3 + 0.7 * before * after };
    let doubt = match () {
        () if is_replaced && !validates => 0.3,
        () if is_made_by_callee() => 0.4,
        () if is_replaced => 0.7,
        () => 1.0,
    };
    let is_in_own_branch =
        own.kind(start - 1) == OpenBrace && start - 1 > own.body && own.partner(start - 1).is_none();
    Some(Lack::of(
        kind,
        statement,
        weight * sources * company * doubt * if is_in_own_branch { 0.5 } else { 1.0 },
    ))
}

/// Whether the other copy has a check of its own for what a validating call is handed.
fn is_checked_otherwise(contrast: &Contrast, arguments: Range<usize>) -> bool {
    let Contrast { own, other, tests } = *contrast;
    let is_about_them = |test: &Test| {
        let mut values = own.roots(arguments.clone()).peekable();
        values.peek().is_none()
            || values.any(|at| other.tokens[test.tokens.clone()].contains(&own.translated(at)))
    };
    tests[1]
        .iter()
        .any(|test| other.shared(test.condition.start - 2..test.condition.end) < 0.8 && is_about_them(test))
        || is_checked_by_call(contrast, arguments)
}

/// A call that copies, escapes or checks a value, in a statement that is otherwise the same.
fn wrapping(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let Range { start, end } = own.statement_around(at);
    let added = (start..end).filter(|&at| own.partner(at).is_none() && !is_punctuation(own.kind(at))).count();
    let is_lone = added <= 2
        && own.shared(start..end) >= 0.5
        && other.shared(own.opposite(&(start..end), other)) == 1.0;
    (is_lone
        && !other.tokens.contains(&own.tokens[at])
        && own.says(at, "clone unmodifiable escape quote trim require sanitize normalize"))
    .then(|| Lack::of(SignKind::Safeguard, at..own.mate(at + 1) + 1, 0.55))
}

/// A locale or a character set that the other copy leaves to the platform.
fn locale(contrast: &Contrast, at: usize) -> Option<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let end = if own.kind(at + 1) == Dot { at + 3 } else { at + 1 };
    let is_argument =
        matches!([own.kind(at - 1), own.kind(end)], [OpenParen | Comma, CloseParen] | [OpenParen, Comma]);
    let is_around = |&open: &usize| own.kind(open) == OpenParen && own.mate(open) >= end;
    let call = is_argument.then(|| (own.body..at).rev().find(is_around))?? - 1;
    let theirs = own.partner(call).filter(|_| own.kind(call) == Call)?;
    let takes_one = || own.says(call, "case bytes string reader writer format");
    (other.arguments(theirs).len() < own.arguments(call).len()
        && own.is_capitalised(at)
        && own.says(at, "locale charsets utf ascii")
        && takes_one())
    .then(|| Lack::of(SignKind::Safeguard, call..own.mate(call + 1) + 1, 0.95))
}
