//! The one query: a method's twins.

use std::cmp::Reverse;

use super::Detector;
use super::hiding::{Hidden, class};
use super::model::{Score, Scorer};
use crate::index::MethodId;

/// The most twins listed for a method, for each reason of hiding and for none.
pub const MAX_TWINS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twin {
    pub id: MethodId,
    pub score: Score,
    pub hidden: Option<Hidden>,
    /// Worth a diagnostic. Never true of a hidden twin.
    pub strong: bool,
}

impl Twin {
    /// Tests and forced overloads are hidden from reports and diagnostics, but keep their lens.
    pub fn has_lens(&self) -> bool {
        matches!(self.hidden, None | Some(Hidden::Tests | Hidden::Overloads))
    }
}

impl Detector {
    /// A method's twins: shown before hidden, strong before weak, then the most similar first.
    pub fn twins(&self, id: MethodId) -> Vec<Twin> {
        self.twins_within(id, &Scorer::new(self, &self.index.method(id).code), MAX_TWINS)
    }

    /// As [`Detector::twins`], with at most `max_hidden` for each reason of hiding.
    pub(super) fn twins_within(&self, id: MethodId, scorer: &Scorer, max_hidden: usize) -> Vec<Twin> {
        let role = self.index.entry(id).role;
        let mut room = [MAX_TWINS, max_hidden, max_hidden, max_hidden, max_hidden];
        let mut twins = Vec::new();
        for candidate in self.index.candidates(id, |other| class(self.policy.hides(role, other))) {
            if room[class(self.policy.hides(role, candidate.role)) as usize] == 0 {
                continue;
            }
            let places = self.index.places(candidate, id, 2 * MAX_TWINS + 1);
            for other in self.nearest_first(id, places).filter(|&other| self.are_apart(id, other)) {
                let hidden = self.hides(id, other);
                let room = &mut room[class(hidden) as usize];
                if *room == 0 {
                    continue;
                }
                let Some(score) = scorer.clone_score(&candidate.code) else { break };
                if !self.is_told_better(id, other, score.similarity) {
                    *room -= 1;
                    let strong = hidden.is_none() && self.is_strong(id, other, score);
                    twins.push(Twin { id: other, score, hidden, strong });
                }
            }
        }
        twins
            .sort_by_key(|twin| (twin.hidden, !twin.strong, Reverse(twin.score.similarity), twin.score.kind));
        twins
    }

    /// Copies from both sides of `id` in turn, so that twin lists join a family of any size.
    fn nearest_first(&self, id: MethodId, places: &[MethodId]) -> impl Iterator<Item = MethodId> {
        let middle = match places {
            [_] => 0,
            _ => places.partition_point(|&place| self.index.order(place) < self.index.order(id)),
        };
        let (before, after) = places.split_at(middle);
        let turns = (0..before.len().max(after.len()))
            .flat_map(|step| [after.get(step), before.iter().nth_back(step)]);
        turns.flatten().copied()
    }

    /// A method is never the twin of itself, or of one around or inside it.
    pub(super) fn are_apart(&self, a: MethodId, b: MethodId) -> bool {
        a.file != b.file || !self.index.method(a).overlaps(self.index.method(b))
    }

    /// The score of two given methods if they are clones, where `scorer` is that of `own`.
    pub(super) fn pair_score(&self, scorer: &Scorer, own: MethodId, other: MethodId) -> Option<Score> {
        let other = &self.index.method(other).code;
        crate::index::may_be_clones(&self.index.method(own).code, other).then(|| scorer.clone_score(other))?
    }
}
