//! Which twins and blocks are worth a diagnostic. The others get only a code lens.
//!
//! Many true clones are not worth an interruption: small siblings and mirror images in one file,
//! sync and async forms, scaffolding. What sets the others apart is a good deal of branching code
//! that is the same to the letter. The weights are a logistic fit to `models/labels/tuning.jsonl`.

use super::{Detector, Place, Score};
use crate::index::MethodId;
use crate::java::{Counts, Kind, Token, shingles};
use crate::similarity::{CloneKind, Comparison, Similarity, log};

const MIN_TOKENS: usize = 60;
const MIN_PROBABILITY: f32 = 0.8;
/// The odds at which 87% of the tuning set's diagnostics are wanted.
const MIN_LOG_ODDS: f32 = 0.6;
const SAME_FILE_LOG_ODDS: f32 = -1.7;
const SCAFFOLDING_LOG_ODDS: f32 = -2.1;
/// Smaller methods of one file that differ only in names are nearly always siblings.
const MIN_RENAMED_SHINGLES_IN_FILE: usize = 80;
/// A shorter block is worth a diagnostic only in another method: within one, most are parallel cases.
const MIN_REPEATED_TOKENS: usize = 100;
/// With fewer, a block repeats one statement.
const MIN_BLOCK_SHINGLES: usize = 20;

/// The log odds that a lead wants a pair in two files marked, in sixteenths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interest(i8);

impl Interest {
    pub fn of(comparison: &Comparison) -> Interest {
        let Comparison { verbatim, renamed, in_order, shared_shingles, decisions, .. } = *comparison;
        let copied = 7.0 * verbatim.max(renamed - 0.15) + 1.9 * in_order;
        Interest((16.0 * (copied + 2.4 * log(shared_shingles) + 0.2 * decisions.min(3) as f32 - 16.8)) as i8)
    }
}

impl Detector {
    pub(super) fn is_strong(&self, own: MethodId, other: MethodId, score: Score) -> bool {
        let codes = [own, other].map(|id| &self.index.method(id).code);
        if score.probability.0 < MIN_PROBABILITY || codes.iter().any(|code| code.body().len() < MIN_TOKENS) {
            return false;
        }
        let same_file = own.file == other.file;
        let decisions = codes[0].counts().decisions().min(codes[1].counts().decisions());
        let is_scaffolding = self.is_scaffolding(own, decisions);
        let is_renamed = score.similarity == Similarity::WHOLE
            && decisions > 0
            && (!same_file || codes[0].shingles().len() >= MIN_RENAMED_SHINGLES_IN_FILE);
        let log_odds = f32::from(score.interest.0) / 16.0
            + if same_file { SAME_FILE_LOG_ODDS } else { 0.0 }
            + if is_scaffolding { SCAFFOLDING_LOG_ODDS } else { 0.0 };
        log_odds >= MIN_LOG_ODDS || !is_scaffolding && (score.kind == CloneKind::Exact || is_renamed)
    }

    /// Whether a block is a copy with at most its variables renamed, and not the same steps on other data.
    pub(super) fn is_strong_block(&self, own: &Place, copy: &Place) -> bool {
        let [a, b] =
            [own, copy].map(|place| &self.index.method(place.method).code.body()[place.tokens.clone()]);
        let is_data =
            |tokens: &[Token], at: usize| tokens[at].kind.is_literal() || tokens[at - 1].kind == Kind::Dot;
        let other_data = (1..a.len()).filter(|&at| a[at] != b[at] && is_data(a, at)).count();
        let decisions = Counts::of(a).decisions();
        100 * other_data <= a.len()
            && (a == b || decisions > 0)
            && shingles::distinct(a).len() >= MIN_BLOCK_SHINGLES
            && ![own, copy].iter().any(|place| self.index.method(place.method).code.is_object_method())
            && (own.method != copy.method || a.len() >= MIN_REPEATED_TOKENS)
            && !self.is_scaffolding(own.method, decisions)
    }

    /// Code that lays out a window, and the `main` of an example, are alike because their frame is.
    fn is_scaffolding(&self, id: MethodId, decisions: u32) -> bool {
        decisions <= 1 && self.index.file(id.file).java.has_widgets
            || &*self.index.method(id).code.name == "main"
    }
}
