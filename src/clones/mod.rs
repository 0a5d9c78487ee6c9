//! What users are told: twins, copied blocks, groups and differences. No I/O and no protocol types.
//!
//! A [`Detector`] holds the workspace. [`Detector::findings`] answers for one file, and
//! [`Detector::survey`] asks that of every file. Both depend only on the texts and the [`Policy`].

pub mod beginning;
mod blocks;
mod compared;
mod correspondence;
mod difference;
pub mod divergence;
mod drift;
mod family;
mod findings;
mod fingerprint;
mod groups;
mod hiding;
mod known;
mod lineage;
mod model;
mod nesting;
mod overloads;
mod pairing;
mod ranking;
mod replay;
mod strength;
mod survey;
mod twins;

pub use blocks::{CopiedBlock, Fragment, Place};
pub use compared::compared_methods;
pub use difference::{Difference, Excerpt, Hunk, Line, Mark, Row, Side};
pub use divergence::{Divergence, Sign, SignKind};
pub use drift::{Drift, DriftedLines, Straggler};
pub use findings::{Findings, MethodFinding};
pub use fingerprint::Fingerprint;
pub use groups::Group;
pub use hiding::{Accepted, Hidden, Policy};
pub use known::{Known, KnownMethod, Review};
pub use model::{Model, Score};
pub use pairing::{Match, Pairing};
pub use ranking::Entry;
pub use replay::{Replacement, ReplayTexts};
pub use survey::{HiddenCounts, Survey};
pub use twins::{MAX_TWINS, Twin};

use crate::index::{Change, Index};
use beginning::Calibration;
use model::ScoreCache;

pub struct Detector {
    index: Index,
    model: Model,
    policy: Policy,
    scores: ScoreCache,
    calibration: Calibration,
}

impl Detector {
    pub fn new(model: Model, policy: Policy) -> Detector {
        Detector {
            index: Index::default(),
            model,
            policy,
            scores: ScoreCache::default(),
            calibration: Calibration::default(),
        }
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn set_policy(&mut self, policy: Policy) {
        let screened = self.screens_pairs();
        self.policy = policy;
        if screened != self.screens_pairs() {
            self.scores = ScoreCache::default();
        }
        self.index.forget_searches();
        self.calibration.start_again();
    }

    /// Adds, replaces and removes files. Every `MethodId` and `FileId` of those files is then stale.
    pub fn update(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.index.update(changes);
        self.scores.limit_to(self.index.entry_count());
    }
}
