//! The network's verdict on two texts, and on the methods in them: [`Likeness::between`].

use std::cmp::Reverse;

use anyhow::{Context, Result};

use super::{Astnn, Embedding};
use crate::java::Method;

/// Only so many of a text's methods, the largest, are paired, since every pair is measured.
const MAX_METHODS: usize = 500;

/// A method or a whole file.
pub struct Operand<'t> {
    /// What errors call it.
    pub name: &'t str,
    /// The part of the file that is compared.
    pub text: &'t str,
    pub file: &'t str,
    pub methods: &'t [Method],
}

pub struct Likeness {
    pub distance: f32,
    /// No method is in two. Nearest first.
    pub pairs: Vec<NearPair>,
}

pub struct NearPair {
    /// An index into each operand's methods.
    pub methods: [usize; 2],
    pub distance: f32,
}

impl Likeness {
    pub fn between(operands: [Operand; 2], model: &Astnn) -> Result<Likeness> {
        let wholes = model.embed(&operands.each_ref().map(|operand| operand.text));
        let wholes =
            wholes.into_iter().zip(&operands).map(|(whole, operand)| whole.context(operand.name.to_owned()));
        let wholes = wholes.collect::<Result<Vec<_>>>()?;
        let [left, right] = operands.each_ref().map(|operand| operand.embedded_methods(model));
        let mut pairs = Vec::new();
        for (a, one) in &left {
            pairs.extend(
                right.iter().map(|(b, other)| NearPair { methods: [*a, *b], distance: one.distance(other) }),
            );
        }
        pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut taken = operands.map(|operand| vec![false; operand.methods.len()]);
        pairs.retain(|&NearPair { methods: [a, b], .. }| {
            let free = !taken[0][a] && !taken[1][b];
            if free {
                (taken[0][a], taken[1][b]) = (true, true);
            }
            free
        });
        Ok(Likeness { distance: wholes[0].distance(&wholes[1]), pairs })
    }
}

impl Operand<'_> {
    fn embedded_methods(&self, model: &Astnn) -> Vec<(usize, Embedding)> {
        let mut largest: Vec<_> = self.methods.iter().enumerate().collect();
        largest.sort_by_key(|(_, method)| Reverse(method.code.body().len()));
        largest.truncate(MAX_METHODS);
        let texts: Vec<_> = largest
            .iter()
            .map(|(_, method)| &self.file[method.bytes.start as usize..method.bytes.end as usize])
            .collect();
        let embedded = largest.iter().zip(model.embed(&texts));
        embedded.filter_map(|(&(at, _), embedding)| Some((at, embedding.ok()?))).collect()
    }
}
