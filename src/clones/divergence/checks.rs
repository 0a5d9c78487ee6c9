//! Conditions that one copy tests and the other does not, weighed by the harm that the other is open to.
//!
//! A test counts if the other copy has the same values from the same source, goes on to use them in the
//! same way, and tests them in no other way.

use std::cell::LazyCell;
use std::ops::Range;

use super::SignKind;
use super::conditions::{Effect, Test, effect};
use super::sibling::{Origin, Sibling};
use super::signs::{Contrast, Lack};
use super::values::{is_checked_by_call, is_validation, same_sources};
use crate::java::Kind::{self, *};
use crate::java::Token;

/// How many tokens after a check are taken for the code that it protects.
const REACH: usize = 30;

pub fn find(contrast: &Contrast) -> Vec<Lack> {
    let lack = |test: &Test| {
        let own = contrast.own;
        if own.shared(test.tokens.clone()) == 1.0 && own.shared(test.condition.clone()) == 1.0 {
            return None;
        }
        let is_new =
            !own.has(&test.condition, &[AndAlso, OrElse]) || own.shared(test.condition.clone()) < 0.3;
        // It is worked out last, since it may read the text.
        let effect = LazyCell::new(|| effect(own, test, is_new));
        if is_reworded(contrast, test) {
            return None;
        }
        let weight = match test.null_tested(own) {
            Some(value) => null_weight(contrast, test, value, &|| *effect)?,
            None => other_weight(contrast, test, &|| *effect, is_new)?,
        };
        let effect = *effect;
        let head = test.condition.start.saturating_sub(2);
        let tokens = match &test.branch {
            Some(_) if is_new && effect == Effect::Protects => head..test.condition.end + 1,
            Some(branch) if is_new => head..branch.end,
            _ => test.tokens.clone(),
        };
        let is_case = is_new && test.branch.is_some() && own.kind(head - 1) == Else;
        let weight = weight * if is_case && effect != Effect::Throws { 0.6 } else { 1.0 };
        Some(Lack::of(SignKind::Check, tokens, weight * protected_share(own, test, effect)))
    };
    contrast.tests[0].iter().filter_map(lack).collect()
}

/// Whether the other copy has as long a condition in the same place, which then only says something else.
fn is_reworded(contrast: &Contrast, test: &Test) -> bool {
    let Contrast { own, tests, .. } = *contrast;
    let count =
        |side: usize, start: usize| tests[side].iter().filter(|test| test.condition.start == start).count();
    let start = test.condition.start;
    [1, 2]
        .into_iter()
        .any(|back| own.partner(start - back).is_some_and(|head| count(1, head + back) >= count(0, start)))
}

/// A check before code that the other copy lacks is that code's own.
fn protected_share(own: &Sibling, test: &Test, effect: Effect) -> f32 {
    let start = match &test.branch {
        Some(branch) if effect != Effect::Protects => branch.end,
        _ => test.tokens.end,
    };
    let end =
        test.branch.as_ref().filter(|_| effect == Effect::Protects).map_or(usize::MAX, |branch| branch.end);
    0.3 + 0.7 * own.shared(start..end.min(start + REACH))
}

fn null_weight(
    contrast: &Contrast,
    test: &Test,
    value: Range<usize>,
    effect: &dyn Fn() -> Effect,
) -> Option<f32> {
    let Contrast { own, other, tests } = *contrast;
    let theirs: Vec<Token> = value.clone().map(|at| own.translated(at)).collect();
    let tested = |copy: &Sibling, place: &Range<usize>| {
        matches!([copy.kind(place.end), copy.kind(place.end + 1)], [Equal | Unequal, Null] | [Instanceof, _])
            || matches!([copy.kind(place.start - 2), copy.kind(place.start - 1)], [Null, Equal | Unequal])
    };
    let uses: Vec<Range<usize>> = other.places_of(&theirs).collect();
    let here = own.opposite(&test.tokens, other).start;
    let later = || uses.iter().filter(|place| place.start >= here);
    let exposure = match () {
        () if later().any(|place| other.is_dereferenced(place)) => 1.0,
        () if later().next().is_some() => 0.5,
        () => return None,
    };
    let own_tests = own.places_of(&own.tokens[value.clone()]).filter(|place| tested(own, place)).count();
    let rarity = match uses.iter().filter(|place| tested(other, place)).count() {
        0 => 1.0,
        fewer if fewer < own_tests => 0.3,
        _ => return None,
    };
    // `isEmpty(value)` and its like allow for null.
    let is_handed_to_test = |place: &Range<usize>| {
        [other.kind(place.start - 2), other.kind(place.start - 1)] == [Call, OpenParen]
            && other.kind(place.end) != Dot
            && place.start <= here + REACH
            && (exposure < 1.0 && tests[1].iter().any(|test| test.tokens.contains(&place.start))
                || is_validation(other, place.start - 2)
                    && other.says(place.start - 2, "null text length empty"))
    };
    let is_known_to_be_set = own.places_of(&own.tokens[value.clone()]).any(|place| {
        (value.start.saturating_sub(REACH)..value.start).contains(&place.start) && own.kind(place.end) == Dot
    });
    let sources = same_sources(contrast, value.clone(), true)?;
    let otherwise = test.branch.as_ref().filter(|branch| own.kind(branch.end) == Else);
    let is_shared_otherwise = otherwise.map(|branch| own.shared(own.statement(branch.end + 1)) >= 0.5);
    let runs_if_null =
        test.tokens == test.condition && own.has(&test.tokens, &[Equal]) && test.branch.is_some();
    let effect = match (effect(), is_shared_otherwise) {
        // The other copy throws the same, only later.
        (Effect::Throws, _)
            if exposure == 1.0
                && test
                    .branch
                    .iter()
                    .flat_map(|branch| branch.clone().take(4))
                    .any(|at| own.says(at, "pointer")) =>
        {
            0.5
        }
        (Effect::Throws, _) => 0.8,
        (Effect::Leaves, _) => 0.95,
        // A value that is made on demand.
        (Effect::Protects, None) if runs_if_null => 0.25,
        (Effect::Protects, Some(false)) => 0.65,
        (Effect::Protects, _) => 1.0,
        (Effect::Repairs, _) | (Effect::Extends, Some(true)) => 0.6,
        (Effect::Extends, _) => 0.35,
    };
    let is_needless = is_known_to_be_set
        || uses.iter().any(is_handed_to_test)
        || is_checked_by_call(contrast, value.clone());
    // Whether a field can be null is a rule of its class, which the class's other methods show.
    let is_field = value.len() == 1
        && other.origin(theirs[0]) == Origin::Outside
        && !(own.is_in_class_of(other) && theirs[0] == own.tokens[value.start]);
    let is_nullable = || {
        let is_test = |run: &[Token]| {
            run[0] == theirs[0] && matches!([run[1].kind, run[2].kind], [Equal | Unequal, Null])
        };
        other.file.java.methods.iter().any(|method| method.code.body().windows(3).any(is_test))
    };
    let habit = match is_field {
        true if is_nullable() => 1.15,
        true => 0.6,
        false => 1.0,
    };
    Some(effect * exposure * rarity * sources * habit * if is_needless { 0.15 } else { 1.0 })
}

fn other_weight(contrast: &Contrast, test: &Test, effect: &dyn Fn() -> Effect, is_new: bool) -> Option<f32> {
    let Contrast { own, other, tests } = *contrast;
    let names = |range: &Range<usize>| range.clone().filter(|&at| own.kind(at).is_name());
    let mentions =
        |copy: &Sibling, test: &Test, name: Token| copy.tokens[test.tokens.clone()].contains(&name);
    let count = |side: usize| {
        let has_all = |candidate: &&Test| match side {
            0 => names(&test.tokens).all(|at| mentions(own, candidate, own.tokens[at])),
            _ => names(&test.tokens).all(|at| mentions(other, candidate, own.translated(at))),
        };
        tests[side].iter().filter(has_all).count()
    };
    let has_rival = || {
        let place = own.opposite(&test.condition, other);
        tests[1].iter().any(|rival| {
            let is_about_the_same =
                own.roots(test.tokens.clone()).any(|at| mentions(other, rival, own.translated(at)));
            other.shared(rival.tokens.clone()) < 0.7
                && (is_about_the_same || place.contains(&rival.tokens.start))
        })
    };
    let theirs: Vec<Token> = test.tokens.clone().map(|at| own.translated(at)).collect();
    if tests[1].len() >= tests[0].len() + 3
        || other.places_of(&theirs).count() >= own.places_of(&own.tokens[test.tokens.clone()]).count()
        || count(1) >= count(0)
        || own.shared(test.tokens.clone()) > 0.7 && is_new
    {
        return None;
    }
    let sources = same_sources(contrast, test.tokens.clone(), false)?;
    let has = |kinds: &[Kind]| own.outermost(test.tokens.clone()).any(|at| kinds.contains(&own.kind(at)));
    let says = |wanted| names(&test.tokens).any(|at| own.says(at, wanted));
    if says("debug trace log logger logging loggable verbose") {
        return None;
    }
    let is_cast = || {
        let (value, class) = (own.translated(test.tokens.start), own.translated(test.tokens.end - 1));
        other.tokens.windows(3).any(|run| run[0] == class && run[1].kind == CloseParen && run[2] == value)
    };
    // For a test that throws, one that leaves, and one that protects or repairs.
    let weights = match () {
        () if has(&[Instanceof]) && is_cast() => [0.7, 0.6, 0.6],
        () if has(&[Instanceof]) || own.has(&test.tokens, &[Class]) => [0.35, 0.15, 0.15],
        () if has(&[Less, Greater, AtMost, AtLeast]) => [0.85, 0.55, 0.5],
        () if says("empty length size") || has(&[Equal, Unequal]) && own.has(&test.tokens, &[Decimal]) => {
            [0.7, 0.42, 0.42]
        }
        () if has(&[Equal, Unequal]) || says("equals") => [0.5, 0.28, 0.25],
        () => [0.6, 0.4, 0.35],
    };
    let effect = effect();
    let weight = match effect {
        Effect::Throws => weights[0],
        Effect::Leaves => weights[1],
        Effect::Protects | Effect::Repairs => weights[2],
        Effect::Extends => 0.5 * weights[2],
    };
    // One more of a row of like tests is one more case.
    let shape = |test: &Test| own.tokens[test.tokens.clone()].iter().map(|token| token.calls_view());
    let row = tests[0].iter().filter(|like| shape(like).eq(shape(test))).count();
    let novelty = if row >= 3 || row == 2 && effect != Effect::Throws { 0.55 } else { 1.0 };
    Some(
        weight
            * sources
            * novelty
            * if has_rival() || is_checked_by_call(contrast, test.tokens.clone()) { 0.4 } else { 1.0 },
    )
}
