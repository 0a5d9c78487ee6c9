//! `<` in one copy for `<=` in the other, or the like, between the same operands.

use super::SignKind;
use super::sibling::{Origin, Sibling};
use super::signs::{Contrast, Lack};
use crate::java::Kind::{self, *};

pub fn find(contrast: &Contrast) -> Vec<Lack> {
    let Contrast { own, other, .. } = *contrast;
    let lack = |at: usize| {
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
            || Lack {
                kind: SignKind::Boundary,
                tokens: at..at + 1,
                theirs: Some(theirs..theirs + 1),
                harm: 0.85 * kinship * around.powi(3),
            },
        )
    };
    let found: Vec<Lack> = own.inside().filter_map(lack).collect();
    // A slip is not made again and again.
    if found.len() > 2 { Vec::new() } else { found }
}
