//! The filter `diverged` of `twinlens/groups`, worked out in slices between edits.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::convert;
use super::view::{Target, View};
use crate::clones::{Divergence, Survey};
use crate::index::{FileId, MethodId};
use crate::report::diverged::{code, title};

/// A few milliseconds.
const PAIRS_PER_STEP: usize = 64;

#[derive(Default)]
pub struct Diverged {
    /// The pairs that are still to be weighed. None before the first step.
    waiting: Option<Vec<[MethodId; 2]>>,
    /// Ranked once none is waiting.
    found: Vec<Divergence>,
}

impl Diverged {
    /// Does a slice of the work, and says whether there was any.
    pub fn step(&mut self, analysis: &Analysis, survey: &Survey) -> bool {
        let (detector, least) = (analysis.detector(), analysis.roots().settings().diverged_similarity);
        let waiting = self.waiting.get_or_insert_with(|| detector.close_pairs(survey, least));
        if waiting.is_empty() {
            return false;
        }
        let slice = waiting.split_off(waiting.len().saturating_sub(PAIRS_PER_STEP));
        self.found.par_extend(slice.into_par_iter().filter_map(|pair| detector.divergence(pair, least)));
        if waiting.is_empty() {
            self.found = detector.rank_divergences(std::mem::take(&mut self.found));
        }
        true
    }

    /// How many pairs touch a wanted file, and the first of them.
    pub fn listed(
        &self,
        view: &View,
        is_wanted: impl Fn(FileId) -> bool,
        limit: usize,
    ) -> (usize, Vec<Value>) {
        let wanted = self.found.iter().filter(|found| found.methods.iter().any(|id| is_wanted(id.file)));
        (wanted.clone().count(), wanted.take(limit).filter_map(|found| pair(view, found)).collect())
    }
}

fn pair(view: &View, found: &Divergence) -> Option<Value> {
    let texts = [view.analysis.text(found.methods[0].file)?, view.analysis.text(found.methods[1].file)?];
    let sign = &found.signs[0];
    let copy = |side: usize| {
        let mut copy = json!(Target {
            selection_range: convert::whole_lines(sign.lines[side]),
            ..view.method(found.methods[side])
        });
        copy["code"] = code(view.index(), found, sign, side, &texts[side]).into();
        copy
    };
    let title = title(view.index(), found, [&texts[0], &texts[1]]);
    Some(json!({"title": title, "similarity": found.similarity.share(), "copies": [copy(0), copy(1)]}))
}
