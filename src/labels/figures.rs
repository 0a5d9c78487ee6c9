//! Precision, recall and F1.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub pairs: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Figures {
    /// From (said to be a clone, is one) for each pair.
    pub fn of(verdicts: impl IntoIterator<Item = (bool, bool)>) -> Figures {
        let (mut pairs, mut right, mut said, mut clones) = (0, 0, 0, 0);
        for (verdict, truth) in verdicts {
            pairs += 1;
            right += usize::from(verdict && truth);
            said += usize::from(verdict);
            clones += usize::from(truth);
        }
        let share = |part: usize, whole: usize| (1000.0 * part as f64 / whole.max(1) as f64).round() / 1000.0;
        Figures {
            pairs,
            precision: share(right, said),
            recall: share(right, clones),
            f1: share(2 * right, said + clones),
        }
    }
}
