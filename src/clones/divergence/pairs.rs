//! Which methods are compared for divergence: [`Detector::close_pairs`].

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::clones::{Detector, Survey, Twin};
use crate::index::{MethodId, may_be_clones};
use crate::java::Code;
use crate::similarity::CloneKind;

/// How many of the methods that follow one, in order of name and path, it is compared with.
const NAMESAKES: usize = 6;
/// Further twins of a method mostly repeat what its closest show.
const TWINS: usize = 4;

impl Detector {
    /// The pairs that may have diverged, once for all exact copies of the two: twins, and methods of one
    /// name. Those are meant to agree even where they have drifted too far to be clones.
    pub fn close_pairs(&self, survey: &Survey) -> Vec<[MethodId; 2]> {
        let twins = survey.methods.iter().flat_map(|method| {
            let differs = |twin: &&Twin| twin.score.kind != CloneKind::Exact;
            method.twins.iter().filter(differs).take(TWINS).map(|twin| [method.id, twin.id])
        });
        let mut seen = FxHashSet::default();
        let is_wanted = |pair: &[MethodId; 2]| {
            let [a, b] = pair.map(|id| self.index.entry(id));
            // A test's stand-in leaves things out on purpose.
            a.role.test == b.role.test
                && seen.insert([a.code.hash.min(b.code.hash), a.code.hash.max(b.code.hash)])
        };
        twins.chain(self.namesakes()).filter(is_wanted).collect()
    }

    fn namesakes(&self) -> Vec<[MethodId; 2]> {
        let all = self.index.files().into_iter().flat_map(|file| self.index.methods_of(file));
        let is_named = |id: &MethodId| !self.index.method(*id).signature.is_in_anonymous_class();
        let mut all: Vec<_> = all.filter(is_named).map(|id| (id, &*self.index.method(id).code)).collect();
        all.par_sort_by_key(|(_, code)| &code.name);
        let pairs_of = |at: usize| {
            let (a, code) = all[at];
            let namesakes =
                all[at + 1..].iter().take(NAMESAKES).take_while(move |(_, other)| other.name == code.name);
            let is_pair = move |&&(b, other): &&(MethodId, &Code)| {
                3 * code.words.shared(&other.words) >= 2 * code.words.count().min(other.words.count())
                    && code.hash != other.hash
                    && may_be_clones(code, other)
                    && self.are_apart(a, b)
                    && self.hides(a, b).is_none()
            };
            namesakes.filter(is_pair).map(move |&(b, _)| [a, b])
        };
        (0..all.len()).into_par_iter().flat_map_iter(pairs_of).collect()
    }
}
