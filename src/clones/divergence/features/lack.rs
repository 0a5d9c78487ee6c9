//! The features of something that one copy lacks. Its sorts are a test for null, and what is no test at all.

use std::ops::Range;

use super::super::sibling::{Origin, Sibling, is_punctuation};
use super::super::signs::{AROUND, Contrast, Lack};
use super::super::values::same_sources;
use super::super::{SignKind, intent};
use super::{Features, kinship, named, nulls, share, size};
use crate::java::Kind::{self, *};
use crate::java::Token;

/// Of a longer addition, the start is read.
const READ: usize = 60;

/// `place` is where the other copy lacks it.
pub fn of_lack(contrast: &Contrast, lack: &Lack, place: &Range<usize>) -> Features {
    let Contrast { own, other, tests } = *contrast;
    let Range { start, end } = lack.tokens;
    let read = start..end.min(start + READ);
    let added: Vec<usize> = read.clone().filter(|&at| own.partner(at).is_none()).collect();
    let adds = |kind: Kind| added.iter().any(|&at| own.kind(at) == kind);
    let names = added.iter().copied().filter(|&at| own.kind(at).is_name());
    let (known, foreign): (Vec<usize>, Vec<usize>) =
        names.partition(|&at| other.tokens.contains(&own.translated(at)));
    let origin = |at: usize| if own.is_member(at) { Origin::Outside } else { own.origin(own.tokens[at]) };
    let is_used_elsewhere = |&at: &usize| {
        own.inside().any(|used| !lack.tokens.contains(&used) && own.tokens[used] == own.tokens[at])
    };
    let run: Vec<Token> = read.clone().map(|at| own.translated(at)).collect();
    let triples = || run.windows(3).filter(|triple| triple.iter().any(|token| token.kind.is_name()));
    let moved = triples().filter(|&triple| other.tokens.windows(3).any(|theirs| theirs == triple));
    let tested = lack.tested(contrast);
    let tests_them = |is_shared: bool| {
        let mut theirs =
            tests[1].iter().filter(|test| (other.shared(test.tokens.clone()) == 1.0) == is_shared);
        theirs.any(|test| other.tokens[test.tokens.clone()].iter().any(|token| tested.contains(token)))
    };
    let value = lack
        .tests(contrast)
        .filter(|test| own.shared(test.tokens.clone()) < 1.0)
        .find_map(|test| test.null_tested(own));
    let more = |kind: Kind| {
        let [own, other] =
            [own, other].map(|copy| copy.tokens.iter().filter(|token| token.kind == kind).count() as f32);
        (own - other).clamp(-2.0, 2.0)
    };
    let is_alike = |copy: &Sibling, at: usize| copy.partner(at).is_some() || is_punctuation(copy.kind(at));
    let features = named! {
        harm = lack.harm;
        names = intent::names(contrast, lack);
        comments = intent::comments(contrast, lack, place);
        call = lack.kind == SignKind::Call;
        boundary = lack.kind == SignKind::Boundary;
        shared_before = own.shared(start.saturating_sub(AROUND)..start);
        shared_after = own.shared(end..end + AROUND);
        theirs_shared_before = other.shared(place.start.saturating_sub(AROUND)..place.start);
        alike_before = size((other.body..place.start).rev().take_while(|&at| is_alike(other, at)).count());
        alike_after = size((end..own.tokens.len()).take_while(|&at| is_alike(own, at)).count());
        adds_text = adds(Text);
        adds_throw = adds(Throw);
        more_nulls = more(Null);
        more_tries = more(Try);
        sources = same_sources(contrast, read.clone(), false).unwrap_or(0.0);
        known_local = known.iter().any(|&at| matches!(origin(at), Origin::Local(_)));
        renamed = read.clone().any(|at| own.translated(at) != own.tokens[at]);
        foreign_names = share(foreign.len(), foreign.len() + known.len());
        used_elsewhere = foreign.iter().any(is_used_elsewhere);
        announced = intent::is_announced(own, other, &added, 0);
        announced_there = intent::is_announced(own, other, &added, 1);
        moved = share(moved.count(), triples().count());
        rival_test = tests_them(false);
        shared_test = tests_them(true);
        public = other.has(&(0..other.body), &[Public]);
        commented = own.comments(&lack.tokens).any(|comment| !other.has_comment(comment));
        lone_comments_there = size(other.comments(&other.inside()).filter(|comment| !own.has_comment(comment)).count());
    };
    let sorts = [value.is_some(), lack.kind != SignKind::Check];
    Features::new(
        &[&features, &nulls::of(contrast, value.unwrap_or_default(), place.start), &kinship::of(own, other)],
        sorts,
    )
}
