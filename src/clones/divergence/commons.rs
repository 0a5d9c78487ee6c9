//! How many files have each message: [`Commons`]. One that a hundred classes have was not forgotten in any.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::java::{Kind, Token};

#[derive(Default)]
pub struct Commons(FxHashMap<Token, u32>);

impl Commons {
    /// What is to be counted for the bodies of one file: texts, and the classes of class literals.
    pub fn words<'a>(bodies: impl Iterator<Item = &'a [Token]>) -> FxHashSet<Token> {
        let is_counted = |run: &&[Token]| run[0].kind == Kind::Text || run[2].kind == Kind::Class;
        // A text may be the last token but one.
        let last = |body: &'a [Token]| body.iter().rev().take(2).filter(|token| token.kind == Kind::Text);
        bodies
            .flat_map(|body| body.windows(3).filter(is_counted).map(|run| &run[0]).chain(last(body)))
            .copied()
            .collect()
    }

    pub fn add(&mut self, words: FxHashSet<Token>) {
        words.into_iter().for_each(|word| *self.0.entry(word).or_default() += 1);
    }

    pub fn files_with(&self, word: Token) -> usize {
        self.0.get(&word).map_or(0, |&files| files as usize)
    }
}
