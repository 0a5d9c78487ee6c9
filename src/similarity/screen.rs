//! Two cheap tests that spare the built-in forest the pairs that it would reject.
//!
//! Each is a logistic fit to that forest's own verdicts on the candidates of the training projects.
//! The first stops 3 in 10 of the candidates before they are aligned, and the second a third of the
//! rest before Toma's measures. Together they stop 1 in 1,000 of the pairs that it would accept.

use super::features::{Glance, log};
use super::{Evidence, View};
use crate::java::{Code, CodeKind};

/// The screens are fitted to the default threshold, and would hide what a much lower one asks for.
pub const LEAST_SCREENED_THRESHOLD: f32 = 0.5;

impl Glance<'_> {
    pub(super) fn is_promising(&self) -> bool {
        let (shingles, words) = (self.distinct_shingles(), self.words());
        let [a, b] = self.codes.map(|code| code.body().len() as f32);
        let odds = 6.9 * shingles.ratio()
            + 8.7 * shingles.contained()
            + 2.1 * log(self.shared_shingles + 1)
            + 6.4 * words.ratio()
            + 6.7 * words.contained()
            + 3.0 * self.name_words().ratio()
            + 7.0 * self.least_variety()
            + 3.1 * a.min(b) / a.max(b)
            - 4.6 * self.count(Code::is_object_method) as f32
            - 0.6 * self.count(|code| code.kind == CodeKind::Constructor) as f32;
        // A renamed copy may share no word at all.
        odds > 32.1 || shingles.ratio() > 0.6
    }
}

impl Evidence<'_> {
    pub(super) fn is_promising(&self) -> bool {
        let (calls, verbatim) = (self.subsequence(View::Calls), self.shingles(View::Raw).contained());
        let odds = 4.1 * self.blend() + 4.9 * calls.ratio() + 6.8 * calls.contained() + 2.5 * verbatim;
        odds > 8.0 || calls.ratio() > 0.8 || verbatim > 0.6
    }
}
