//! How much a method starts like what has been typed: [`Likeness`] to choose among many, and
//! [`Detail`] for the few that are weighed.

use super::typed::{Typed, statement_ends};
use crate::java::{Code, Token, Vocabulary, hash_symbols};
use crate::similarity::View;

/// Arrays are by [`View`].
pub(super) struct Likeness {
    /// How much of what has been typed the method starts with.
    pub share: f32,
    /// The typed tokens that its start has in order.
    pub in_order: [u32; 4],
    pub vocabulary: Vocabulary,
    /// The typed names and literals that it has within reach.
    pub spellings: Vec<Token>,
    /// The end of its statement that is nearest to the typed length, and the match of both up to there.
    pub level_end: usize,
    pub level: [f32; 4],
    /// The share of the typed runs that it has anywhere within reach, to the letter and with names aside.
    pub verbatim_anywhere: f32,
    pub renamed_anywhere: f32,
}

impl Likeness {
    pub fn of(typed: &Typed, code: &Code) -> Likeness {
        let (length, start) = (typed.tokens.len(), typed.start_of(code));
        let (overlap, anywhere) = (typed.pattern.overlap(start), typed.pattern.overlap(typed.reach_of(code)));
        let level_end = statement_ends(start).min_by_key(|end| end.abs_diff(length)).unwrap_or(0);
        let level = typed.pattern.overlap(&start[..level_end]).subsequence;
        let runs = |view: View| anywhere.shingles[view as usize][0] as f32 / (length - 2) as f32;
        let raw: Vec<u32> = typed.reach_of(code).iter().map(|token| token.raw()).collect();
        Likeness {
            share: overlap.subsequence[View::Calls as usize] as f32 / length as f32,
            in_order: overlap.subsequence,
            vocabulary: overlap.vocabulary,
            spellings: typed.spellings.iter().copied().filter(|token| raw.contains(&token.raw())).collect(),
            level_end,
            level: level.map(|found| 2.0 * found as f32 / (length + level_end) as f32),
            verbatim_anywhere: runs(View::Raw),
            renamed_anywhere: runs(View::Calls),
        }
    }

    pub fn closeness(&self) -> f32 {
        (self.level[View::Raw as usize] + self.level[View::Calls as usize]) / 2.0
    }
}

pub(super) struct Detail {
    /// The typed shingles that the method has within reach, each with its holders.
    pub shingles: Vec<(u32, usize)>,
    pub calls: Statements,
    pub blank: Statements,
}

/// Counts of typed tokens that are the same in one view.
pub(super) struct Statements {
    pub from_start: usize,
    /// In whole statements in a row.
    pub longest: usize,
}

impl Detail {
    pub fn of(typed: &Typed, code: &Code) -> Detail {
        let (own, reach) = (typed.tokens, typed.reach_of(code));
        Detail {
            shingles: typed.shared_with(reach),
            calls: Statements::of(own, reach, Token::calls_view),
            blank: Statements::of(own, reach, |token| token.kind.blank() as u32),
        }
    }
}

impl Statements {
    fn of(typed: &[Token], other: &[Token], view: impl Fn(Token) -> u32) -> Statements {
        let [own, theirs] = [typed, other].map(|tokens| {
            let statements = tokens.split_inclusive(|token| token.kind.ends_statement());
            let hash = |statement: &[Token]| hash_symbols(0, statement.iter().map(|&token| view(token)));
            statements.map(|statement| (hash(statement), statement.len())).collect::<Vec<_>>()
        });
        let (mut runs, mut longest) = (vec![0; theirs.len() + 1], 0);
        for statement in &own {
            for at in (0..theirs.len()).rev() {
                runs[at + 1] = if theirs[at] == *statement { runs[at] + statement.1 } else { 0 };
                longest = longest.max(runs[at + 1]);
            }
        }
        Statements {
            from_start: typed.iter().zip(other).take_while(|&(&a, &b)| view(a) == view(b)).count(),
            longest,
        }
    }
}
