//! Recognises a copy in which nothing but names and literals was changed.

use crate::java::{Code, Kind, SymbolSet, TokenType, hash_symbols};

/// Whether two bodies compute something, have one shape and the same calls, and each variable of
/// one always stands for the same variable of the other.
///
/// Such a copy can share no word with its original, which misleads a model that has learnt from
/// words. Without an operator or a loop, the same shape is as likely to be an idiom.
pub(super) fn is_renamed_copy(a: &Code, b: &Code) -> bool {
    let is_idiom = a.is_object_method() || b.is_object_method();
    let (a, b) = (a.body(), b.body());
    if is_idiom || a.len() != b.len() || a.iter().zip(b).any(|(a, b)| a.calls_view() != b.calls_view()) {
        return false;
    }
    let is_variable = |at: &usize| {
        [a, b].iter().all(|body| body[*at].kind == Kind::Name && body[*at - 1].kind != Kind::Dot)
    };
    let [mut in_a, mut in_b, mut in_both] = [(); 3].map(|()| SymbolSet::new(a.len()));
    let mut repeats = 0;
    for (a, b) in (1..a.len()).filter(is_variable).map(|at| (a[at].raw(), b[at].raw())) {
        match [in_a.insert(a), in_b.insert(b), in_both.insert(hash_symbols(0, [a, b]) as u32 | 1)] {
            [true, true, true] => {}
            [false, false, false] => repeats += 1,
            _ => return false,
        }
    }
    repeats >= 2 && a.iter().any(|token| computes(token.kind))
}

fn computes(kind: Kind) -> bool {
    matches!(kind, Kind::OpenBracket | Kind::For | Kind::While)
        || kind.token_type() == TokenType::Operator && kind != Kind::Assign
}
