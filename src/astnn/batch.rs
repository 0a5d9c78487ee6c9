//! Many texts' statement trees, laid out for the network: [`Batch::new`].
//!
//! A subtree that occurs several times, in one text or in many, is stored and encoded once.

use std::hash::BuildHasher;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ops::{Levels, Lists, Steps};
use super::trees::{Class, Lead, Node, Trees};
use super::vocabulary::{Rows, Vocabulary};

/// What training hides from the network, as probabilities. The default hides nothing.
#[derive(Clone, Copy, Default)]
pub struct Noise {
    pub seed: u64,
    /// That a text loses the names that it declares.
    pub names: f32,
    /// That a statement is left out.
    pub statements: f32,
    /// That a known literal counts as unknown throughout the batch.
    pub literals: f32,
    /// Statements after this many are left out.
    pub longest: Option<usize>,
}

pub struct Batch {
    pub levels: Arc<Levels>,
    /// The nodes of each distinct statement.
    pub statements: Arc<Lists>,
    /// The statements of each text.
    pub texts: Arc<Lists>,
    pub steps: Arc<Steps>,
}

struct Builder<'v> {
    vocabulary: &'v Vocabulary,
    noise: Noise,
    ids: FxHashMap<(Rows, Option<u32>, u128), u32>,
    rows: Vec<Rows>,
    leads: Vec<Option<u32>>,
    others: Lists,
    heights: Vec<u32>,
    /// The subtrees that wait for their parent. `None` is one that is hidden.
    stack: Vec<Option<u32>>,
}

impl Batch {
    pub fn new(texts: &[&Trees], vocabulary: &Vocabulary, noise: Noise) -> Batch {
        let mut random = Rng::with_seed(noise.seed);
        let mut builder = Builder {
            vocabulary,
            noise,
            ids: FxHashMap::default(),
            rows: Vec::new(),
            leads: Vec::new(),
            others: Lists::default(),
            heights: Vec::new(),
            stack: Vec::new(),
        };
        let (mut statements, mut sequences) = (Lists::default(), Lists::default());
        let mut by_root = FxHashMap::default();
        let mut nodes = Vec::new();
        for text in texts {
            let nameless = random.f32() < noise.names;
            let all = text.statements().take(noise.longest.unwrap_or(usize::MAX)).enumerate();
            let kept = all.filter(|&(at, _)| at == 0 || random.f32() >= noise.statements);
            sequences.push(kept.map(|(_, statement)| {
                nodes.clear();
                nodes.extend(statement.iter().filter_map(|node| builder.add(node, nameless)));
                *by_root.entry(builder.stack.pop()).or_insert_with(|| {
                    statements.push(nodes.iter().copied());
                    statements.len() as u32 - 1
                })
            }));
        }
        let (levels, places) = builder.into_levels();
        statements.rename(&places);
        Batch {
            levels: Arc::new(levels),
            statements: Arc::new(statements),
            steps: Arc::new(Steps::new(&sequences)),
            texts: Arc::new(sequences),
        }
    }
}

impl Builder<'_> {
    /// Replaces the node's children on the stack with the node.
    fn add(&mut self, node: &Node, nameless: bool) -> Option<u32> {
        let first = self.stack.len() - node.children as usize;
        let id = self.rows_of(node, nameless).map(|rows| {
            let (lead, others) = match (node.lead, &self.stack[first..]) {
                (Lead::First, [lead, others @ ..]) | (Lead::Last, [others @ .., lead]) => (*lead, others),
                (_, all) => (None, all),
            };
            let others = others.iter().flatten().copied();
            // A sum of hashes, since the encoder adds these children up in any order.
            let hash = |id: u32| xxhash_rust::xxh3::xxh3_128(&id.to_le_bytes());
            let key = (rows, lead, others.clone().map(hash).fold(0, u128::wrapping_add));
            *self.ids.entry(key).or_insert_with(|| {
                let height = others.clone().chain(lead).map(|child| self.heights[child as usize] + 1).max();
                self.heights.push(height.unwrap_or(0));
                self.rows.push(rows);
                self.leads.push(lead);
                self.others.push(others);
                self.rows.len() as u32 - 1
            })
        });
        self.stack.truncate(first);
        self.stack.push(id);
        id
    }

    fn rows_of(&self, node: &Node, nameless: bool) -> Option<Rows> {
        let Noise { seed, literals, .. } = self.noise;
        let is_hidden = || Rng::with_seed(FxBuildHasher.hash_one((node.label, seed))).f32() < literals;
        Some(match node.label.class {
            Class::DeclaredWord if nameless => return None,
            Class::Declared if nameless => Vocabulary::unspelt(Class::Declared),
            Class::Text | Class::Number | Class::Word if is_hidden() => Vocabulary::hashed(node.label, seed),
            _ => self.vocabulary.rows(node.label, seed),
        })
    }

    /// The nodes in order of height, and where each one went.
    fn into_levels(self) -> (Levels, Vec<u32>) {
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        order.sort_by_key(|&id| self.heights[id]);
        let mut places = vec![0; order.len()];
        for (place, &id) in (0..).zip(&order) {
            places[id] = place;
        }
        let mut levels = Levels::default();
        for level in order.chunk_by(|&a, &b| self.heights[a] == self.heights[b]) {
            levels.ranges.push(levels.rows.len()..levels.rows.len() + level.len());
            for &id in level {
                levels.rows.push(self.rows[id]);
                levels.leads.push(self.leads[id].map(|lead| places[lead as usize]));
                levels.others.push(self.others.get(id).iter().map(|&child| places[child as usize]));
            }
        }
        (levels, places)
    }
}
