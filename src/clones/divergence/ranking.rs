//! The order of the list, and what is told only once: [`Detector::rank_divergences`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Divergence, Family, MIN_WEIGHT};
use crate::clones::Detector;

impl Detector {
    /// The likeliest faults first. A method is told of at most one thing that it lacks, and one missed rename.
    pub fn rank_divergences(&self, mut all: Vec<Divergence>) -> Vec<Divergence> {
        let place = |found: &Divergence, side: usize| found.methods[side].place(&self.index);
        let is_lack = |found: &Divergence| found.signs[0].kind.family() == Family::Lacks;
        // A check that most of a family makes is a rule, and one that a single member makes is its own.
        let mut votes = FxHashMap::<_, f32>::default();
        let ballots = |found: &Divergence| [0, 1].map(|side| (side, place(found, side), found.signs[0].key));
        all.iter().flat_map(ballots).for_each(|ballot| *votes.entry(ballot).or_default() += 1.0);
        for found in all.iter_mut().filter(|found| is_lack(found)) {
            let [lacking, having] = ballots(found).map(|ballot| votes[&ballot]);
            found.weight *= (having / lacking).powf(0.1);
        }
        let order = |found: &Divergence| {
            [0, 1].map(|side| place(found, side)).map(|(file, byte)| (&self.index.file(file).path, byte))
        };
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| order(a).cmp(&order(b))));
        // What one copy has is told once, however many lack it.
        let mut told = FxHashSet::default();
        all.retain(|found| !is_lack(found) || ballots(found).map(|ballot| told.insert(ballot)) == [true; 2]);
        let mut faulty = FxHashSet::default();
        all.retain(|found| faulty.insert((place(found, 1), is_lack(found))));
        // The same difference all over two files is their design. A word that is left again and again
        // is likelier to be meant, but each place needs its own mending.
        let mut repeats = FxHashMap::<_, i32>::default();
        for found in &mut all {
            let files = is_lack(found).then(|| [0, 1].map(|side| place(found, side).0));
            let repeats = repeats.entry((files, found.signs[0].key)).or_default();
            found.weight *= if is_lack(found) { 0.4f32.powi(1.min(*repeats)) } else { 0.9f32.powi(*repeats) };
            *repeats += 1;
        }
        all.retain(|found| found.weight >= MIN_WEIGHT);
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        all
    }
}
