//! The model file: a magic line, a version, a checksum, then the trees in postcard.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Forest, LEAF, MAX_FEATURES, Node};

const MAGIC: &[u8] = b"twinlens forest\n";
const VERSION: u8 = 1;
const MAX_NODES: usize = 1 << 25;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub features: Vec<String>,
    /// Each tree's root comes first, and children come after their parent.
    pub trees: Vec<Vec<StoredNode>>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredNode {
    Leaf {
        probability: f32,
    },
    /// Values up to the threshold go to `child`, others to the node after it.
    Split {
        feature: u32,
        threshold: f32,
        child: u32,
    },
}

impl Stored {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = postcard::to_vec(self)?;
        Ok([MAGIC, &[VERSION], &xxh3_64(&body).to_le_bytes(), &body].concat())
    }
}

impl Forest {
    /// Reads a model, to be given the features named in `available`, in that order.
    pub fn from_bytes(bytes: &[u8], available: &[&str]) -> Result<Forest> {
        const DAMAGED: &str = "the model is truncated or damaged";
        let rest = bytes.strip_prefix(MAGIC).context("not a twinlens forest model")?;
        let (&version, rest) = rest.split_first().context(DAMAGED)?;
        ensure!(version == VERSION, "the model has format {version}, which needs a newer twinlens");
        let (checksum, body) = rest.split_first_chunk().context(DAMAGED)?;
        ensure!(u64::from_le_bytes(*checksum) == xxh3_64(body), DAMAGED);
        let stored: Stored = postcard::from_bytes(body).context(DAMAGED)?;
        ensure!(!stored.trees.is_empty() && stored.trees.iter().all(|tree| !tree.is_empty()), DAMAGED);
        ensure!(stored.trees.iter().map(Vec::len).sum::<usize>() < MAX_NODES, "the model is too large");

        let input = |name: &String| {
            let at = available.iter().take(MAX_FEATURES).position(|known| known == name);
            at.with_context(|| format!("the model uses the feature {name:?}, which needs a newer twinlens"))
        };
        let inputs = stored.features.iter().map(input).collect::<Result<Vec<_>>>()?;
        let mut forest = Forest { features: stored.features, nodes: Vec::new(), roots: Vec::new() };
        for tree in &stored.trees {
            let root = forest.nodes.len();
            forest.roots.push(root as u32);
            for (at, node) in tree.iter().enumerate() {
                forest.nodes.push(match *node {
                    StoredNode::Leaf { probability } if (0.0..=1.0).contains(&probability) => {
                        Node::new(probability, LEAF, root + at)
                    }
                    StoredNode::Split { feature, threshold, child }
                        if (at + 1..tree.len() - 1).contains(&(child as usize)) =>
                    {
                        let feature = *inputs.get(feature as usize).context(DAMAGED)?;
                        Node::new(threshold, feature as u32, root + child as usize)
                    }
                    _ => bail!(DAMAGED),
                });
            }
        }
        Ok(forest)
    }

    /// The names of the features that the forest was trained on.
    pub fn features(&self) -> &[String] {
        &self.features
    }
}
