//! Which twins are worth a diagnostic. The others get only a code lens.

use super::{Detector, Score};
use crate::index::MethodId;

impl Detector {
    pub(super) fn is_strong(&self, own: MethodId, other: MethodId, score: Score) -> bool {
        let tokens = [own, other].map(|id| self.index.method(id).code.body().len());
        tokens[0].min(tokens[1]) >= 60 && score.probability.0 >= 0.8
    }
}
