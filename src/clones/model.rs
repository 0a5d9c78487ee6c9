//! The verdict on one pair of methods, and the cache of verdicts.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::Result;
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::Detector;
use super::strength::Interest;
use crate::forest::{Forest, Probability};
use crate::java::Code;
use crate::similarity::{
    CloneKind, Comparison, LEAST_SCREENED_THRESHOLD, Similarity, Subject, TOKEN_FEATURE_NAMES,
    all_feature_names,
};

/// The least that the built-in model gives a renamed copy: enough for a lens and a group.
const RENAMED_COPY: f32 = 0.75;

/// A forest over the features of [`crate::similarity`].
#[derive(Clone)]
pub struct Model {
    forest: Arc<Forest>,
    /// Only of this model is it known which pairs it would reject, and which it would miss.
    is_shipped: bool,
    reads_tokens: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub probability: Probability,
    pub similarity: Similarity,
    pub kind: CloneKind,
    pub(super) interest: Interest,
}

impl Model {
    /// The model in the binary.
    pub fn shipped() -> Result<Model> {
        Ok(Model { is_shipped: true, ..Model::from_bytes(include_bytes!("../../models/default.forest"))? })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Model> {
        let forest = Forest::from_bytes(bytes, &all_feature_names())?;
        let reads_tokens = forest.features().iter().any(|name| TOKEN_FEATURE_NAMES.contains(&name.as_str()));
        Ok(Model { forest: Arc::new(forest), is_shipped: false, reads_tokens })
    }

    pub fn forest(&self) -> &Forest {
        &self.forest
    }

    pub fn score(&self, comparison: &Comparison) -> Score {
        let least = if self.is_shipped && comparison.is_renamed_copy { RENAMED_COPY } else { 0.0 };
        let predicted = match self.reads_tokens {
            true => self.forest.predict(&comparison.all_features()),
            false => self.forest.predict(&comparison.features),
        };
        Score {
            probability: Probability(predicted.0.max(least)),
            similarity: comparison.similarity,
            kind: comparison.kind,
            interest: Interest::of(comparison),
        }
    }
}

impl Detector {
    /// Whether unpromising pairs are rejected without asking the forest.
    pub(super) fn screens_pairs(&self) -> bool {
        self.model.is_shipped && self.policy.threshold.0 >= LEAST_SCREENED_THRESHOLD
    }
}

/// Scores by the content of their pair, so that no edit can make one stale.
pub(super) struct ScoreCache(DashMap<u64, Option<Score>, FxBuildHasher>);

impl Default for ScoreCache {
    fn default() -> ScoreCache {
        // Many small shards grow in memory that the allocator has at hand.
        ScoreCache(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 256))
    }
}

impl ScoreCache {
    /// Forgets everything once edits have left more scores than a workspace of this size needs.
    pub fn limit_to(&mut self, methods: usize) {
        if self.0.len() > 20_000 + 8 * methods {
            self.0.clear();
        }
    }
}

/// Scores one method against others. It is prepared only if some score is not in the cache.
pub(super) struct Scorer<'a> {
    detector: &'a Detector,
    code: &'a Code,
    subject: OnceCell<Subject<'a>>,
}

impl<'a> Scorer<'a> {
    pub fn new(detector: &'a Detector, code: &'a Code) -> Scorer<'a> {
        Scorer { detector, code, subject: OnceCell::new() }
    }

    pub fn subject(&self) -> &Subject<'a> {
        self.subject.get_or_init(|| Subject::new(self.code))
    }

    /// The score, if the two are clones.
    pub fn clone_score(&self, other: &Code) -> Option<Score> {
        let (low, high) = (self.code.hash.min(other.hash), self.code.hash.max(other.hash));
        let key = low ^ high.rotate_left(31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let cache = &self.detector.scores.0;
        let score = cache.get(&key).map(|known| *known).unwrap_or_else(|| {
            let (model, subject) = (&self.detector.model, self.subject());
            let comparison = if self.detector.screens_pairs() {
                subject.compare_if_promising(other)
            } else {
                Some(subject.compare(other))
            };
            let score = comparison.map(|comparison| model.score(&comparison));
            cache.insert(key, score);
            score
        });
        score.filter(|score| score.probability >= self.detector.policy.threshold)
    }
}
