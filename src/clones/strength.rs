//! Which twins are worth a diagnostic. The others get only a code lens.
//!
//! Many true clones are not worth an interruption: small siblings and mirror images in one file,
//! sync and async forms, scaffolding. What sets the others apart is a good deal of branching code
//! that is the same to the letter. The weights are a logistic fit to `models/labels/tuning.jsonl`.

use super::{Detector, Score};
use crate::index::MethodId;
use crate::similarity::{CloneKind, Comparison, Similarity, log};

const MIN_TOKENS: usize = 60;
const MIN_PROBABILITY: f32 = 0.8;
/// The odds at which 85% of the tuning set's diagnostics are wanted.
const MIN_LOG_ODDS: f32 = 0.65;
const SAME_FILE_LOG_ODDS: f32 = -1.6;

/// The log odds that a lead wants a pair in two files marked, in sixteenths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interest(i8);

impl Interest {
    pub fn of(comparison: &Comparison) -> Interest {
        let Comparison { verbatim, renamed, shared_shingles, decisions, .. } = *comparison;
        let copied = verbatim.max(renamed - 0.15);
        let log_odds = 5.9 * copied + 1.8 * log(shared_shingles) + 0.45 * decisions.min(3) as f32 - 12.2;
        // A paste, renamed or not, is always worth knowing of.
        let is_paste = comparison.kind == CloneKind::Exact
            || comparison.similarity == Similarity::WHOLE && decisions > 0;
        Interest(if is_paste { i8::MAX } else { (16.0 * log_odds) as i8 })
    }
}

impl Detector {
    pub(super) fn is_strong(&self, own: MethodId, other: MethodId, score: Score) -> bool {
        let log_odds = f32::from(score.interest.0) / 16.0
            + if own.file == other.file { SAME_FILE_LOG_ODDS } else { 0.0 };
        log_odds >= MIN_LOG_ODDS
            && score.probability.0 >= MIN_PROBABILITY
            && [own, other].iter().all(|&id| self.index.method(id).code.body().len() >= MIN_TOKENS)
    }
}
