//! Single tokens that look like slips of the hand: a boundary, or a name that a rename left behind.

use std::collections::BTreeSet;
use std::ops::Range;

use super::sibling::{Origin, Sibling, has_word};
use super::{Contrast, Hint, SignKind};
use crate::clones::correspondence::{Correspondence, Uses, substitutions};
use crate::java::Kind::{self, *};
use crate::java::words;

const PRIMITIVES: &str = "boolean byte char short int long float double";

/// `<` for `<=` or the like, between the same operands.
pub fn boundaries(contrast: &Contrast) -> Vec<Hint> {
    let Contrast { own, other, .. } = *contrast;
    let hint = |at: usize| {
        let theirs = own.partner(at - 1).filter(|_| own.partner(at).is_none())? + 1;
        let kinds = [own.kind(at), other.kind(theirs)];
        if !matches!(kinds, [Less, AtMost] | [AtMost, Less] | [Greater, AtLeast] | [AtLeast, Greater]) {
            return None;
        }
        let is_edge = |kind: Kind| kind.ends_statement() || matches!(kind, AndAlso | OrElse);
        let is_same = |copy: &Sibling, at: usize| {
            let before = (0..at).rev().take_while(|&at| !is_edge(copy.kind(at)));
            let after = (at + 1..copy.tokens.len()).take_while(|&at| !is_edge(copy.kind(at))).take(8);
            before.chain(after).all(|at| copy.partner(at).is_some())
        };
        // A loop that starts elsewhere ends elsewhere.
        let around =
            own.shared(at.saturating_sub(12)..at).min(other.shared(theirs.saturating_sub(12)..theirs));
        // Methods such as `floor` and `lower` differ in just this.
        let kinship = if own.method.code.name == other.method.code.name { 1.0 } else { 0.45 };
        // A parameter in place of a field may be an inclusive limit in place of a count.
        let is_field = |copy: &Sibling, at: usize| copy.origin(copy.tokens[at + 1]) == Origin::Outside;
        (is_same(own, at) && is_same(other, theirs) && is_field(own, at) == is_field(other, theirs)).then(
            || Hint {
                kind: SignKind::Boundary,
                tokens: at..at + 1,
                theirs: Some(theirs..theirs + 1),
                weight: 0.85 * kinship * around.powi(3),
            },
        )
    };
    let found: Vec<Hint> = own.inside().filter_map(hint).collect();
    // A slip is not made again and again.
    if found.len() > 2 { Vec::new() } else { found }
}

/// Each two names that stand in one place of the bodies, called names included.
pub fn renames(copies: &[Sibling; 2], steps: &Correspondence) -> Vec<Uses> {
    let is_call =
        |side: usize, range: &Range<usize>| range.len() == 1 && copies[side].kind(range.start) == Call;
    // Called names are aligned only where they are equal.
    let calls = steps.hunks().into_iter().filter(|[a, b]| is_call(0, a) && is_call(1, b));
    let mut pairs: Vec<[usize; 2]> =
        calls.map(|[a, b]| [a.start, b.start]).chain(steps.pairs.iter().copied()).collect();
    pairs.retain(|pair| pair[0] > copies[0].body);
    pairs.sort_unstable();
    let mut renames: Vec<Uses> = substitutions(copies.each_ref().map(|copy| copy.tokens), &pairs).collect();
    renames.sort_unstable_by_key(|uses| uses.first);
    renames
}

/// Where `a` became `b` in the other copy everywhere but in one place. `side` is that of the copy with only `a`.
pub fn missed_renames(contrast: &Contrast, renames: &[Uses], side: usize) -> Vec<Hint> {
    let Contrast { own, other, .. } = *contrast;
    let first = |uses: &Uses| [uses.first[side], uses.first[1 - side]];
    let swapped = |uses: &Uses| swapped_words(own.spelling(first(uses)[0]), other.spelling(first(uses)[1]));
    let hint = |uses: &Uses| {
        if uses.together < 2 || uses.each[side] <= uses.together {
            return None;
        }
        let (old, new) = (own.tokens[first(uses)[0]], other.tokens[first(uses)[1]]);
        let places =
            |copy: &Sibling, name| copy.inside().filter(|&at| copy.tokens[at] == name).collect::<Vec<_>>();
        let renamed = places(other, new);
        let [kept] = places(other, old)[..] else { return None };
        let is_lone = places(own, old).len() == uses.together + 1 && renamed.len() == uses.together;
        let at = other.partner(kept).filter(|_| is_lone && !own.tokens.contains(&new))?;
        // The name that was left must be able to stand where its replacement does.
        let role = |copy: &Sibling, at: usize| {
            ((copy.kind(at - 1) == Dot).then(|| copy.tokens[at - 2]), copy.kind(at + 1) == Dot)
        };
        if !places(own, old).into_iter().any(|same| same != at && role(own, same) == role(own, at)) {
            return None;
        }
        let mut alike = renamed.iter().filter(|&&at| role(other, at) == role(other, kept)).peekable();
        let is_plausible = alike.peek().is_some() && other.origin(old) == Origin::Outside;
        // A call has the same first argument too.
        let neighbours = |at: usize| [at - 1, at + 1, at + 2].map(|at| other.tokens.get(at));
        let is_parallel = alike.any(|&at| neighbours(at) == neighbours(kept));
        if !is_plausible || is_type(other, kept) || is_type(other, first(uses)[1]) {
            return None;
        }
        // `width` for `height` all over two methods, and in their names.
        let change = swapped(uses);
        let echoes = renames.iter().filter(|rename| rename.first != uses.first).map(swapped);
        let names =
            swapped_words(own.method.signature.qualified_name(), other.method.signature.qualified_name());
        let is_echo =
            |echo: &[BTreeSet<String>; 2]| (0..2).all(|side| !echo[side].is_disjoint(&change[side]));
        // `getLong` for `getInt` follows the type of each value.
        if change[0].iter().any(|word| has_word(word, PRIMITIVES)) && !is_echo(&names) {
            return None;
        }
        let echoes = echoes.chain([names]).filter(is_echo).count();
        // A statement that is about the old thing throughout means it.
        let in_statement = |&at: &usize| !other.kind(at).ends_statement();
        let mut statement = (0..kept)
            .rev()
            .take_while(in_statement)
            .chain((kept + 1..other.tokens.len()).take_while(in_statement));
        let is_old = |at: usize| change[0].iter().any(|word| other.says(at, word));
        if statement.any(|at| other.kind(at).is_name() && other.kind(at + 1) != Dot && is_old(at)) {
            return None;
        }
        // A variable of the original that is a field here.
        let is_captured = matches!(own.origin(old), Origin::Local(_))
            && !other.is_member(kept)
            && other.kind(kept - 1) != Dot;
        let is_getter = is_parallel && other.kind(kept + 2) == CloseParen;
        let is_variable = (old.kind == Name || is_getter) && !other.is_capitalised(kept);
        let weight = match () {
            () if echoes > 0 && is_parallel => 1.0,
            () if is_captured || is_variable && (echoes > 0 || is_parallel) => 0.65,
            () => return None,
        };
        let weight = weight * other.shared(kept.saturating_sub(6)..kept + 7).powi(2);
        Some(Hint {
            kind: SignKind::MissedRename { renamed: first(uses)[1] },
            tokens: at..at + 1,
            theirs: Some(kept..kept + 1),
            weight,
        })
    };
    renames.iter().filter_map(hint).collect()
}

/// A supertype can stand for a type in some of its uses. `Type.class` is a value.
fn is_type(copy: &Sibling, at: usize) -> bool {
    let is_type_name = || copy.is_capitalised(at) && copy.spelling(at).contains(char::is_lowercase);
    let is_package = || copy.is_member(at) && copy.kind(at + 1) == Dot && copy.is_capitalised(at + 2);
    copy.kind(at).is_primitive() || copy.kind(at + 2) != Class && is_type_name() || is_package()
}

/// The words that only the first name has, and those that only the second has.
pub fn swapped_words(a: &str, b: &str) -> [BTreeSet<String>; 2] {
    let [a, b] = [a, b].map(|name| words(name).map(str::to_lowercase).collect::<BTreeSet<_>>());
    [&a - &b, &b - &a]
}
