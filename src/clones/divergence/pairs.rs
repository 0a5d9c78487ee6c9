//! Which methods are compared for divergence: [`Detector::close_pairs`].

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Piece, sharers};
use crate::clones::{Detector, Survey};
use crate::index::{FileId, MethodId, may_be_clones};
use crate::java::Code;
use crate::similarity::CloneKind;

/// How many of the methods that follow one, in order of name and path, it is compared with.
const NAMESAKES: usize = 6;
/// Further twins of a method mostly repeat what its closest show.
const TWINS: usize = 4;
/// An exact copy in another class, or under another name, may have kept a word that it should not.
const EXACT_TWINS: usize = 2;

impl Detector {
    /// The pairs that may have diverged, by the file of the first: twins, methods of one name, and
    /// pieces that share a block.
    pub(super) fn close_pairs(&self, survey: &Survey, small: Vec<Piece>) -> Vec<[Piece; 2]> {
        let twins = survey.methods.iter().flat_map(|method| {
            let some = |is_exact: bool| {
                method.twins.iter().filter(move |twin| (twin.score.kind == CloneKind::Exact) == is_exact)
            };
            some(false).take(TWINS).chain(some(true).take(EXACT_TWINS)).map(|twin| [method.id, twin.id])
        });
        let (mut seen, mut seen_exact) = (FxHashSet::default(), FxHashSet::default());
        let is_wanted = |pair: &[Piece; 2]| {
            let [a, b] = pair.each_ref().map(|piece| piece.method(&self.index).code.hash);
            let [from, to] = pair.each_ref().map(|piece| piece.place(&self.index));
            // A test's stand-in leaves things out on purpose.
            self.index.file(from.0).test == self.index.file(to.0).test
                && match a == b {
                    true => !seen_exact.contains(&[to, from]) && seen_exact.insert([from, to]),
                    false => seen.insert([a.min(b), a.max(b)]),
                }
        };
        let (namesakes, sharers) = rayon::join(|| self.namesakes(), || self.sharers(small));
        let indexed = twins.chain(namesakes).map(|pair| pair.map(Piece::Indexed));
        let mut pairs: Vec<_> = indexed.chain(sharers).filter(is_wanted).collect();
        let ranks: FxHashMap<FileId, usize> = self.index.files().into_iter().zip(0..).collect();
        pairs.sort_by_cached_key(|pair| ranks[&pair[0].file()]);
        pairs
    }

    /// Whether users are told of a method's clones.
    pub(super) fn is_shown(&self, id: MethodId) -> bool {
        self.policy.shows(self.index.entry(id).role)
    }

    fn sharers(&self, small: Vec<Piece>) -> Vec<[Piece; 2]> {
        let mut seen = FxHashSet::default();
        let indexed = self.index.methods();
        let distinct =
            indexed.filter(|&id| self.is_shown(id) && seen.insert(self.index.method(id).code.hash));
        let pieces: Vec<Piece> = distinct.map(Piece::Indexed).chain(small).collect();
        let codes: Vec<&Code> = pieces.iter().map(|piece| &*piece.method(&self.index).code).collect();
        let is_wanted = |pair: &[Piece; 2]| match pair {
            [Piece::Indexed(a), Piece::Indexed(b)] => self.are_apart(*a, *b) && self.hides(*a, *b).is_none(),
            [a, b] => a.file() != b.file() || !a.method(&self.index).overlaps(b.method(&self.index)),
        };
        sharers::pairs(&codes)
            .into_iter()
            .map(|pair| pair.map(|at| pieces[at].clone()))
            .filter(is_wanted)
            .collect()
    }

    fn namesakes(&self) -> Vec<[MethodId; 2]> {
        let all = self.index.methods();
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
