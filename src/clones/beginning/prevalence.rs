//! How much of a workspace is twinned. Where people copy much, many a method starts as a copy and ends
//! as something else, so a hint needs more evidence there.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::clones::Detector;
use crate::index::{Index, MethodId, Role};

/// Methods that are asked for their twins. The share is then known to about two points.
const SAMPLE: usize = 512;
/// A small workspace says little, so it is taken together with so many methods of a usual one.
const USUAL_METHODS: f32 = 40.0;
const USUAL_SHARE: f32 = 0.3;
/// The share is measured again when the number of methods has changed by one in so many.
const DRIFT: usize = 16;

/// The share, and the number of methods when it was measured. Single edits hardly move it.
#[derive(Default)]
pub(in crate::clones) struct Prevalence(OnceLock<(f32, usize)>);

impl Prevalence {
    pub fn forget_if_outgrown(&mut self, index: &Index) {
        if self.0.get().is_some_and(|&(_, methods)| DRIFT * methods.abs_diff(index.entry_count()) > methods) {
            self.0.take();
        }
    }
}

impl Detector {
    /// The share of the methods that have a twin, tests and generated code aside.
    pub fn twinned_share(&self) -> f32 {
        if self.prevalence.0.get().is_none() {
            // Not `get_or_init`: a thread that waits for parallel work may take up another caller's.
            _ = self.prevalence.0.set((self.sample_twinned_share(), self.index.entry_count()));
        }
        self.prevalence.0.wait().0
    }

    fn sample_twinned_share(&self) -> f32 {
        let index = &self.index;
        let all = index.files().into_iter().flat_map(|file| index.methods_of(file));
        let all: Vec<MethodId> = all.filter(|&id| index.entry(id).role == Role::default()).collect();
        let sample = all.par_iter().step_by(all.len().div_ceil(SAMPLE).max(1));
        let count = sample.len() as f32;
        let twinned = sample.filter(|&&id| self.twins(id).iter().any(|twin| twin.hidden.is_none())).count();
        (twinned as f32 + USUAL_METHODS * USUAL_SHARE) / (count + USUAL_METHODS)
    }
}
