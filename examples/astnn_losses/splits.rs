//! BigCloneBench's pairs, and two ways to split them 60/20/20 with balanced classes.

use std::collections::HashMap;

use anyhow::{Result, bail};
use fastrand::Rng;
use serde::Deserialize;
use twinlens::astnn::Trees;
use twinlens::astnn::training::Pair;

pub const KINDS: [&str; 5] = ["T1", "T2", "ST3", "MT3", "WT3T4"];

pub struct Benchmark {
    pub texts: Vec<Trees>,
    pub pairs: Vec<Pair>,
    pub kinds: HashMap<Pair, String>,
}

pub struct Split {
    pub training: Vec<Pair>,
    pub validation: Vec<Pair>,
    pub test: Vec<Pair>,
}

impl Benchmark {
    pub fn read(functions: &str, pairs: &str) -> Result<Benchmark> {
        #[derive(Deserialize)]
        struct Function {
            id: u64,
            code: String,
        }
        let mut benchmark = Benchmark { texts: Vec::new(), pairs: Vec::new(), kinds: HashMap::new() };
        let mut places = HashMap::new();
        for line in std::fs::read_to_string(functions)?.lines() {
            let function: Function = serde_json::from_str(line)?;
            match Trees::parse(&function.code) {
                Ok(trees) => {
                    places.insert(function.id.to_string(), benchmark.texts.len());
                    benchmark.texts.push(trees);
                }
                Err(error) => eprintln!("left out method {}: {error}", function.id),
            }
        }
        for line in std::fs::read_to_string(pairs)?.lines().skip(1) {
            let [a, b, label, kind] = line.split(',').collect::<Vec<_>>()[..] else {
                bail!("not a pair: {line}")
            };
            if let (Some(&a), Some(&b)) = (places.get(a), places.get(b)) {
                let pair = Pair { texts: [a, b], is_clone: label == "1" };
                benchmark.pairs.push(pair);
                benchmark.kinds.insert(pair, kind.to_owned());
            }
        }
        Ok(benchmark)
    }

    /// The paper's split, in which most methods of the test pairs are also trained on.
    pub fn by_pair(&self) -> Split {
        let mut random = Rng::with_seed(1);
        self.split(|_| Some(part(&mut random)))
    }

    /// Methods with equal trees go to one part, and pairs across two parts are dropped.
    pub fn by_method(&self) -> Split {
        let (mut random, mut by_trees) = (Rng::with_seed(1), HashMap::new());
        let parts: Vec<_> = self
            .texts
            .iter()
            .map(|trees| *by_trees.entry(trees).or_insert_with(|| part(&mut random)))
            .collect();
        self.split(|[a, b]| Some(parts[a]).filter(|&part| part == parts[b]))
    }

    fn split(&self, mut part_of: impl FnMut([usize; 2]) -> Option<usize>) -> Split {
        let mut parts: [[Vec<Pair>; 2]; 3] = Default::default();
        for &pair in &self.pairs {
            if let Some(part) = part_of(pair.texts) {
                parts[part][usize::from(pair.is_clone)].push(pair);
            }
        }
        let mut random = Rng::with_seed(2);
        let [training, validation, test] = parts.map(|mut classes| {
            classes.iter_mut().for_each(|pairs| random.shuffle(pairs));
            let [others, clones] = classes;
            others.into_iter().zip(clones).flat_map(<[Pair; 2]>::from).collect()
        });
        Split { training, validation, test }
    }
}

fn part(random: &mut Rng) -> usize {
    [0, 0, 0, 1, 2][random.usize(..5)]
}
