//! The network's verdict on two texts, and on the methods in them: [`Likeness::between`].

use std::cmp::Reverse;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::{Astnn, Embedding, Trees};
use crate::java::{CodeKind, Method};

/// Only so many of a text's methods, the largest, are paired, since every pair is measured.
const MAX_METHODS: usize = 500;
/// The most statements of a file that is embedded whole. Maxima over many jobs look alike: in jEdit and
/// H2, files of 150 to 300 statements passed for clones four times as often as those of 60 to 100.
const CLASS_STATEMENTS: usize = 100;
/// The same for a file with `main`, whose methods serve one job.
const PROGRAM_STATEMENTS: usize = 300;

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
    /// Whether a file was too long to embed whole, so that the distance is a mean over `pairs`.
    pub is_by_method: bool,
    /// No method is in two. Nearest first.
    pub pairs: Vec<NearPair>,
}

pub struct NearPair {
    /// An index into each operand's methods.
    pub methods: [usize; 2],
    pub distance: f32,
}

struct Embedded {
    /// An index into the operand's methods.
    at: usize,
    tokens: f32,
    embedding: Embedding,
}

impl Likeness {
    pub fn between(operands: [Operand; 2], model: &Astnn) -> Result<Likeness> {
        let sides = [operands[0].embedded_methods(model)?, operands[1].embedded_methods(model)?];
        let pairs = nearest_pairs(&sides);
        if sides.iter().all(|side| !side.is_empty()) && operands.iter().any(Operand::is_many_jobs) {
            let distance = mean_distance(&sides, &pairs, model.calibration().margin());
            return Ok(Likeness { distance, is_by_method: true, pairs });
        }
        let [a, b] = operands.map(|operand| Trees::parse(operand.text).context(operand.name.to_owned()));
        let wholes = model.embed_trees(&[&a?, &b?])?;
        Ok(Likeness { distance: wholes[0].distance(&wholes[1]), is_by_method: false, pairs })
    }
}

fn nearest_pairs([left, right]: &[Vec<Embedded>; 2]) -> Vec<NearPair> {
    let pair = |a: &Embedded, b: &Embedded| NearPair {
        methods: [a.at, b.at],
        distance: a.embedding.distance(&b.embedding),
    };
    let mut pairs: Vec<_> = left.iter().flat_map(|a| right.iter().map(|b| pair(a, b))).collect();
    pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let mut taken = [FxHashSet::default(), FxHashSet::default()];
    pairs.retain(|&NearPair { methods: [a, b], .. }| {
        !taken[0].contains(&a) && taken[1].insert(b) && taken[0].insert(a)
    });
    pairs
}

/// The mean over the tokens of the side that has fewer. A method with no partner counts as `unpaired`.
fn mean_distance(sides: &[Vec<Embedded>; 2], pairs: &[NearPair], unpaired: f32) -> f32 {
    let totals = sides.each_ref().map(|side| side.iter().map(|method| method.tokens).sum::<f32>());
    let side = usize::from(totals[1] < totals[0]);
    let distance = |method: &Embedded| {
        pairs.iter().find(|pair| pair.methods[side] == method.at).map_or(unpaired, |pair| pair.distance)
    };
    sides[side].iter().map(|method| method.tokens * distance(method)).sum::<f32>() / totals[side]
}

impl Operand<'_> {
    fn is_many_jobs(&self) -> bool {
        let has_main = self.methods.iter().any(|method| &*method.code.name == "main");
        let most = if has_main { PROGRAM_STATEMENTS } else { CLASS_STATEMENTS };
        self.methods.len() > 1 && !Trees::parse(self.text).is_ok_and(|trees| trees.statements().len() <= most)
    }

    fn embedded_methods(&self, model: &Astnn) -> Result<Vec<Embedded>> {
        let mut largest: Vec<_> = self.methods.iter().enumerate().collect();
        largest.sort_by_key(|(_, method)| Reverse(method.code.body().len()));
        largest.truncate(MAX_METHODS);
        let text = |method: &Method| &self.file[method.bytes.start as usize..method.bytes.end as usize];
        let embeddings = model.embed(&largest.iter().map(|(_, method)| text(method)).collect::<Vec<_>>());
        let embedded = largest.into_iter().zip(embeddings).filter_map(|((at, method), embedding)| {
            let tokens = method.code.body().len();
            match embedding.context(self.name.to_owned()) {
                // An initialiser may have no statement to embed.
                Err(_) if method.code.kind == CodeKind::Block => None,
                embedding => {
                    Some(embedding.map(|embedding| Embedded { at, tokens: tokens as f32, embedding }))
                }
            }
        });
        embedded.collect()
    }
}
