//! A parameter, or a caught exception, that both copies have and only one of them uses.

use std::ops::Range;

use super::sibling::Sibling;
use crate::clones::drift::is_declared_at;
use crate::java::Kind::*;

/// In a variable's name, or in an annotation, one of these says that it is not needed.
pub const WAIVERS: &str = "ignore ignored ignores unused dummy deprecated";

/// `own` uses it, and `other` does not.
pub struct Ignored {
    /// In `own` and in `other`.
    pub declared: [usize; 2],
    /// How often `own` uses it.
    pub uses: usize,
    /// The use whose statement `other` has most of.
    pub at: usize,
    /// That statement, and what `other` has for it, which may be nothing.
    pub statements: [Range<usize>; 2],
}

pub fn find(own: &Sibling, other: &Sibling) -> Vec<Ignored> {
    let is_idle = |&at: &usize| uses(other, at).next().is_none();
    let ignored = |theirs: usize| {
        let is_caught = is_caught(other, theirs);
        let is_alike = |&at: &usize| {
            if is_caught {
                self::is_caught(own, at) && own.tokens[at - 1] == other.tokens[theirs - 1]
            } else {
                is_parameter(own, at)
            }
        };
        let namesake = || parameters(own).find(|&at| own.tokens[at] == other.tokens[theirs] && !is_caught);
        let declared = other.partner(theirs).filter(is_alike).or_else(namesake)?;
        let mut all: Vec<usize> = uses(own, declared).collect();
        all.sort_by_cached_key(|&at| (-100.0 * own.shared(own.statement_around(at))) as i32);
        let statement = own.statement_around(*all.first()?);
        let scope = scope(other, theirs);
        let counterpart =
            Some(own.counterpart(&statement, other)).filter(|found| scope.contains(&found.start));
        let sole = Some(other.statement_around(scope.start)).filter(|first| first.end + 1 == scope.end);
        let statements = [statement, sole.or(counterpart).unwrap_or(scope.start..scope.start)];
        // A capital is the bound of a type parameter.
        let is_waived =
            other.is_capitalised(theirs) || (0..other.body).chain([theirs]).any(|at| other.says(at, WAIVERS));
        (!is_waived).then(|| Ignored {
            declared: [declared, theirs],
            uses: all.len(),
            at: all[0],
            statements,
        })
    };
    let caught = other.inside().filter(|&at| is_caught(other, at));
    parameters(other).chain(caught).filter(is_idle).filter_map(ignored).collect()
}

pub fn parameters(copy: &Sibling) -> impl Iterator<Item = usize> {
    (1..copy.body).filter(|&at| is_parameter(copy, at))
}

fn is_parameter(copy: &Sibling, at: usize) -> bool {
    at < copy.body
        && matches!([copy.kind(at), copy.kind(at + 1)], [Name, Comma | CloseParen])
        && is_declared_at(copy.tokens, at)
}

pub fn is_caught(copy: &Sibling, at: usize) -> bool {
    [copy.kind(at), copy.kind(at + 1)] == [Name, CloseParen]
        && copy.kind(copy.mate(at + 1).wrapping_sub(1)) == Catch
}

/// Where a variable may be used.
pub fn scope(copy: &Sibling, declared: usize) -> Range<usize> {
    if is_caught(copy, declared) { declared + 3..copy.mate(declared + 2) } else { copy.inside() }
}

/// Where a variable is read.
fn uses(copy: &Sibling, declared: usize) -> impl Iterator<Item = usize> {
    scope(copy, declared).filter(move |&at| {
        copy.tokens[at] == copy.tokens[declared] && copy.kind(at - 1) != Dot && copy.kind(at + 1) != Assign
    })
}
