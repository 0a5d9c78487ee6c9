//! Which tokens of two pieces of code stand in the same place, as a reader would pair them.

use std::cell::LazyCell;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Pattern, View, aligned};
use crate::fragments::run_hash;
use crate::java::{Token, hash_symbols};

/// Between equal statements, at most this many pairs of the others are compared.
const MAX_STATEMENT_PAIRS: usize = 4096;

type Pairs = Vec<[usize; 2]>;

/// Matches equal statements first, then similar ones, and tokens only within those, so that stray
/// brackets cannot tie unrelated code together.
///
/// Statements are equal to the letter in [`View::Raw`], and otherwise by their calls and their shape.
pub fn align_statements(a: &[Token], b: &[Token], view: View) -> Pairs {
    let (a_statements, b_statements) = (statements(a), statements(b));
    let hashes = |tokens: &[Token], statements: &[Range<usize>]| -> Vec<u64> {
        let hash = |statement: &[Token]| match view {
            View::Raw => hash_symbols(0, statement.iter().map(|token| token.raw())),
            _ => run_hash(statement),
        };
        statements.iter().map(|statement| hash(&tokens[statement.clone()])).collect()
    };
    let mut pairs = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &hashes(a, &a_statements), &hashes(b, &b_statements)) {
        let (tag, old, new) = step.as_tag_tuple();
        let (old, new) = (&a_statements[old], &b_statements[new]);
        if tag == DiffTag::Equal {
            pairs.extend(
                old.iter().cloned().flatten().zip(new.iter().cloned().flatten()).map(|(a, b)| [a, b]),
            );
        } else if tag != DiffTag::Replace {
            continue;
        } else if old.len() * new.len() <= MAX_STATEMENT_PAIRS {
            pairs.extend(align_similar(a, old, b, new));
        } else {
            let whole =
                |statements: &[Range<usize>]| statements[0].start..statements[statements.len() - 1].end;
            pairs.extend(align_similar(a, &[whole(old)], b, &[whole(new)]));
        }
    }
    pairs
}

fn statements(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |statement: &[Token]| {
        end += statement.len();
        end - statement.len()..end
    };
    tokens.split_inclusive(|token| token.kind.ends_statement()).map(range).collect()
}

/// Pairs statements in order so that most tokens match.
fn align_similar(a: &[Token], old: &[Range<usize>], b: &[Token], new: &[Range<usize>]) -> Pairs {
    let matches_of = |old: &Range<usize>| -> Vec<Pairs> {
        let pattern = LazyCell::new(|| Pattern::new(aligned(&a[old.clone()])));
        let against = |new: &Range<usize>| {
            // Statements that share less than half are different statements.
            let is_enough = |count: usize| 4 * count >= old.len() + new.len();
            let may_be_alike = is_enough(old.len().min(new.len()));
            let matched = may_be_alike.then(|| pattern.align(aligned(&b[new.clone()]), View::Calls));
            let matched = matched.filter(|matched| is_enough(matched.len())).unwrap_or_default();
            matched.into_iter().map(|(i, j)| [old.start + i, new.start + j]).collect()
        };
        new.iter().map(against).collect()
    };
    let matches: Vec<Vec<Pairs>> = old.iter().map(matches_of).collect();
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = (best[i + 1][j + 1] + matches[i][j].len()).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while i < old.len() && j < new.len() {
        if best[i][j] == best[i + 1][j + 1] + matches[i][j].len() {
            pairs.extend(&matches[i][j]);
            (i, j) = (i + 1, j + 1);
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}
