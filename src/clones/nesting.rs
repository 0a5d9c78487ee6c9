//! Methods inside methods share their code, and only one of them should be reported for it.

use super::model::Scorer;
use super::{Detector, Score};
use crate::index::MethodId;
use crate::similarity::Similarity;

/// Methods inside or around one that are tried in its place.
const TRIED: usize = 8;

impl Detector {
    /// Whether two twins of this similarity give way to methods around or inside them.
    pub(super) fn is_told_better(&self, a: MethodId, b: MethodId, similarity: Similarity) -> bool {
        let has_better = |own: MethodId, other: MethodId| {
            let similarity_of = |nested| self.nested_score(nested, other).map(|score| score.similarity);
            self.around(own).filter_map(similarity_of).any(|outer| outer >= similarity)
                || self.inside(own).take(TRIED).filter_map(similarity_of).any(|inner| inner > similarity)
        };
        self.are_inside_twins(a, b, similarity) || has_better(a, b) || has_better(b, a)
    }

    /// Whether the methods around both are twins, and strong or nearly as similar.
    fn are_inside_twins(&self, a: MethodId, b: MethodId, similarity: Similarity) -> bool {
        let mut outer = self.around(a).flat_map(|a| self.around(b).map(move |b| (a, b)));
        outer.any(|(a, b)| {
            self.nested_score(a, b).is_some_and(|score| {
                score.similarity.percent() + 10 >= similarity.percent() || self.is_strong(a, b, score)
            })
        })
    }

    /// Whether a method around either is a twin of the other, or of one around it.
    pub(super) fn lie_in_twins(&self, a: MethodId, b: MethodId) -> bool {
        let outwards = |id| [id].into_iter().chain(self.around(id));
        outwards(a)
            .flat_map(|a| outwards(b).map(move |b| (a, b)))
            .skip(1)
            .any(|(a, b)| self.nested_score(a, b).is_some())
    }

    /// The methods that lie inside one, at any depth.
    pub(super) fn inside(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        let outer = self.index.method(id);
        let later = self.index.file(id.file).java.methods[id.index as usize + 1..].iter();
        (id.index + 1..)
            .zip(later.take_while(|inner| inner.overlaps(outer)))
            .map(move |(index, _)| MethodId { index, ..id })
    }

    fn around(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        let parent = move |&id: &MethodId| self.index.method(id).parent.map(|index| MethodId { index, ..id });
        std::iter::successors(parent(&id), parent).take(TRIED)
    }

    fn nested_score(&self, a: MethodId, b: MethodId) -> Option<Score> {
        self.are_apart(a, b).then(|| self.pair_score(&Scorer::new(self, &self.index.method(a).code), a, b))?
    }
}
