//! What the network learns from, and how a batch is drawn from it.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::astnn::{Astnn, Embedding, Trees};

/// Members of one group in a batch.
const PER_GROUP: usize = 4;

/// Texts in groups: any two of a group are clones, and no others are.
pub struct Groups {
    pub texts: Vec<Trees>,
    /// The group of each text.
    pub groups: Vec<usize>,
    /// How many texts the network refused.
    pub refused: usize,
    /// The texts of each group that has two or more.
    members: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    pub texts: [usize; 2],
    pub is_clone: bool,
}

impl Pair {
    pub fn distance(&self, embeddings: &[Embedding]) -> f32 {
        embeddings[self.texts[0]].distance(&embeddings[self.texts[1]])
    }
}

/// Pairs with a label each.
#[derive(Clone, Copy)]
pub struct Pairs<'e> {
    pub texts: &'e [Trees],
    pub pairs: &'e [Pair],
}

#[derive(Clone, Copy)]
pub enum Examples<'e> {
    /// Several sets, each with its share of every batch.
    Groups(&'e [(Groups, usize)]),
    Pairs(Pairs<'e>),
}

/// One step's texts, each of them once.
pub struct Drawn<'e> {
    pub texts: Vec<&'e Trees>,
    pub pairs: Vec<Pair>,
    /// The group of each text, if there are groups.
    pub groups: Vec<usize>,
}

impl Groups {
    /// Reads lines of JSON, each with `code` and a `group` of any type.
    pub fn parse(lines: &str) -> Result<Groups> {
        #[derive(Deserialize)]
        struct Record {
            group: serde_json::Value,
            code: String,
        }
        let lines: Vec<_> = (1..).zip(lines.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
        let parse = |&(number, line): &(usize, &str)| -> Result<_> {
            let record: Record = serde_json::from_str(line).with_context(|| format!("line {number}"))?;
            Ok((record.group.to_string(), Trees::parse(&record.code).ok()))
        };
        let mut set = Groups { texts: Vec::new(), groups: Vec::new(), refused: 0, members: Vec::new() };
        let mut ids = FxHashMap::default();
        for record in lines.par_iter().map(parse).collect::<Vec<_>>() {
            let (name, Some(text)) = record? else {
                set.refused += 1;
                continue;
            };
            let group = *ids.entry(name).or_insert(set.members.len());
            set.members.resize_with(ids.len(), Vec::new);
            set.members[group].push(set.texts.len());
            set.groups.push(group);
            set.texts.push(text);
        }
        set.members.retain(|members| members.len() > 1);
        ensure!(set.members.len() > 1, "at least two groups must have two members with statements");
        Ok(set)
    }

    pub fn embedded_by(&self, model: &Astnn) -> Result<Vec<Embedding>> {
        model.embed_trees(&self.texts.iter().collect::<Vec<_>>())
    }

    /// For each text of a group, one pair with a clone and one with a text of another group.
    pub fn balanced_pairs(&self) -> Vec<Pair> {
        balanced_pairs(&self.members, &mut Rng::with_seed(0))
    }
}

fn balanced_pairs(groups: &[Vec<usize>], random: &mut Rng) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (group, members) in groups.iter().enumerate() {
        for (at, &text) in members.iter().enumerate() {
            let clone = members[(at + random.usize(1..members.len())) % members.len()];
            let others = &groups[(group + random.usize(1..groups.len())) % groups.len()];
            pairs.push(Pair { texts: [text, clone], is_clone: true });
            pairs.push(Pair { texts: [text, others[random.usize(..others.len())]], is_clone: false });
        }
    }
    pairs
}

impl<'e> Drawn<'e> {
    pub fn of_pairs(all: &'e [Trees], pairs: &[Pair]) -> Drawn<'e> {
        let (mut texts, mut places) = (Vec::new(), FxHashMap::default());
        let mut place = |text: usize| {
            *places.entry(text).or_insert_with(|| {
                texts.push(&all[text]);
                texts.len() - 1
            })
        };
        let pairs = pairs.iter().map(|pair| Pair { texts: pair.texts.map(&mut place), ..*pair }).collect();
        Drawn { texts, pairs, groups: Vec::new() }
    }
}

impl<'e> Examples<'e> {
    /// About `size` texts of groups, or `size` pairs.
    pub(super) fn draw(self, size: usize, random: &mut Rng) -> Drawn<'e> {
        let sets = match self {
            Examples::Groups(sets) => sets,
            Examples::Pairs(Pairs { texts, pairs }) => {
                let chosen: Vec<_> = distinct(pairs.len(), random).take(size).map(|at| pairs[at]).collect();
                return Drawn::of_pairs(texts, &chosen);
            }
        };
        let shares: usize = sets.iter().map(|(_, share)| share).sum();
        let (mut texts, mut groups, mut members) = (Vec::new(), Vec::new(), Vec::<Vec<usize>>::new());
        for (set, share) in sets {
            let end = texts.len() + (size * share / shares).max(PER_GROUP + 1);
            for group in distinct(set.members.len(), &mut random.fork()).map(|at| &set.members[at]) {
                let start = texts.len();
                texts.extend(distinct(group.len(), random).take(PER_GROUP).map(|at| &set.texts[group[at]]));
                groups.resize(texts.len(), members.len());
                members.push((start..texts.len()).collect());
                if texts.len() >= end {
                    break;
                }
            }
        }
        Drawn { texts, groups, pairs: balanced_pairs(&members, random) }
    }

    /// For each set, its texts with their groups. A text of a pair is a group of its own.
    pub(super) fn sets(self) -> Vec<Vec<(usize, &'e Trees)>> {
        match self {
            Examples::Groups(sets) => {
                sets.iter().map(|(set, _)| set.groups.iter().copied().zip(&set.texts).collect()).collect()
            }
            Examples::Pairs(Pairs { texts, pairs }) => {
                vec![Drawn::of_pairs(texts, pairs).texts.into_iter().enumerate().collect()]
            }
        }
    }
}

/// The numbers below `count` in a random order: a shuffle that costs only as much as is taken of it.
fn distinct(count: usize, random: &mut Rng) -> impl Iterator<Item = usize> {
    let mut moved = FxHashMap::default();
    (0..count).map(move |at| {
        let displaced = moved.get(&at).copied().unwrap_or(at);
        let chosen = random.usize(at..count);
        moved.insert(chosen, displaced).unwrap_or(chosen)
    })
}
