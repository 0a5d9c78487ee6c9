//! How many files have each message: [`Commons`]. One that a hundred classes have was not forgotten in any.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::java::{Kind, Token};

#[derive(Default)]
pub struct Commons(FxHashMap<Token, u32>);

impl Commons {
    /// What is to be counted for the bodies of one file: texts, and the classes of class literals.
    pub fn words<'a>(bodies: impl Iterator<Item = &'a [Token]>) -> FxHashSet<Token> {
        let counted = |body: &'a [Token]| {
            let is_class = move |at: usize| body.get(at + 2).is_some_and(|next| next.kind == Kind::Class);
            (0..body.len()).filter(move |&at| body[at].kind == Kind::Text || is_class(at)).map(|at| body[at])
        };
        bodies.flat_map(counted).collect()
    }

    pub fn add(&mut self, words: FxHashSet<Token>) {
        words.into_iter().for_each(|word| *self.0.entry(word).or_default() += 1);
    }

    pub fn files_with(&self, word: Token) -> usize {
        self.0.get(&word).map_or(0, |&files| files as usize)
    }
}
