//! A random forest over named features: train, save, load, predict. Knows nothing of Java.

mod file;
mod train;

pub use train::{Parameters, Trained, train};

/// How many features a forest can be given.
pub const MAX_FEATURES: usize = 127;

/// Trees walked side by side, so that the processor overlaps their memory reads.
const LANES: usize = 10;

/// The feature that leaves test. Its value is below every threshold, so a walk stays at a leaf.
const LEAF: u32 = MAX_FEATURES as u32;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Probability(pub f32);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    /// Of a leaf, its probability.
    threshold: f32,
    /// The feature in the low 7 bits, and above them the child for values up to the threshold.
    /// The other child follows that one.
    link: u32,
}

impl Node {
    fn new(threshold: f32, feature: u32, child: usize) -> Node {
        Node { threshold, link: (child as u32) << 7 | feature }
    }

    fn feature(self) -> u32 {
        self.link & LEAF
    }

    fn child(self) -> usize {
        (self.link >> 7) as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Forest {
    features: Vec<String>,
    nodes: Vec<Node>,
    roots: Vec<u32>,
}

impl Forest {
    pub fn tree_count(&self) -> usize {
        self.roots.len()
    }

    /// The mean of the trees' leaves. `features` are in the order of the names given to
    /// [`train`] or [`Forest::from_bytes`].
    pub fn predict(&self, features: &[f32]) -> Probability {
        let mut inputs = [f32::NEG_INFINITY; MAX_FEATURES + 1];
        inputs[..features.len()].copy_from_slice(features);
        let (groups, rest) = self.roots.as_chunks::<LANES>();
        let sum: f32 = groups.iter().map(|&roots| self.walk(roots, &inputs)).sum::<f32>()
            + rest.iter().map(|&root| self.walk([root], &inputs)).sum::<f32>();
        Probability(sum / self.roots.len() as f32)
    }

    fn walk<const N: usize>(&self, roots: [u32; N], inputs: &[f32; MAX_FEATURES + 1]) -> f32 {
        let mut nodes = roots.map(|root| self.nodes[root as usize]);
        while nodes.iter().fold(LEAF, |all, node| all & node.link) != LEAF {
            for node in &mut nodes {
                *node =
                    self.nodes[node.child() + usize::from(inputs[node.feature() as usize] > node.threshold)];
            }
        }
        nodes.iter().map(|leaf| leaf.threshold).sum()
    }
}
