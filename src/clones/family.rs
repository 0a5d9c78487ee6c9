//! All the clones of one method, however many: what a user accepts in one go.

use rustc_hash::FxHashSet;

use super::Detector;
use super::model::Scorer;
use crate::index::MethodId;

impl Detector {
    /// A method and every clone of it that is shown, in order of path and position.
    /// Twin lists are capped, so the search goes on from each clone that it finds.
    pub fn family(&self, id: MethodId) -> Vec<MethodId> {
        let scorer = Scorer::new(self, &self.index.method(id).code);
        let mut members: Vec<MethodId> = vec![id];
        let (mut tried, mut searched, mut next) = (FxHashSet::from_iter([id]), FxHashSet::default(), 0);
        while let Some(&member) = members.get(next) {
            next += 1;
            if !searched.insert(self.index.method(member).code.hash) {
                continue;
            }
            let entries = self.index.candidates(member, |_| 0).into_iter();
            let copies = entries.flat_map(|entry| self.index.places(entry, member, usize::MAX)).copied();
            let near = self.twins(member).into_iter().map(|twin| twin.id).chain(copies);
            members.extend(near.filter(|&other| {
                tried.insert(other)
                    && self.are_apart(id, other)
                    && self.hides(id, other).is_none()
                    && self.pair_score(&scorer, id, other).is_some()
            }));
        }
        members.sort_by_key(|&member| self.index.order(member));
        members
    }
}
