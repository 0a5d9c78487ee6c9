//! Copied blocks: runs of statements shared by methods that are not twins, or repeated in one.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hiding::class;
use super::model::Scorer;
use super::{Detector, Twin};
use crate::fragments::{Anchored, Run, run_hash, shared_runs};
use crate::index::{Entry, MethodId};
use crate::java::LineSpan;

/// Methods searched for the blocks of one.
const SEARCHED: usize = 8;
/// Copies listed for one block.
const MAX_COPIES: usize = 8;

/// Where a block stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub method: MethodId,
    /// Among the tokens of the method's body.
    pub tokens: Range<usize>,
    pub lines: LineSpan,
}

/// A block of one method, and its copies.
#[derive(Clone, Debug)]
pub struct CopiedBlock {
    pub place: Place,
    pub copies: Vec<Place>,
    /// Worth a diagnostic, by its first copy.
    pub strong: bool,
    /// False of a strong block where its method, or a longer block over these lines, has one already.
    pub diagnostic: bool,
}

/// A block and all the places that have it.
#[derive(Clone, Debug)]
pub struct Fragment {
    pub tokens: usize,
    pub places: Vec<Place>,
}

impl Detector {
    /// The blocks of a method that users are shown, longest first, none yet marked as a diagnostic.
    pub(super) fn copied_blocks(&self, id: MethodId, scorer: &Scorer, twins: &[Twin]) -> Vec<CopiedBlock> {
        let own = self.index.entry(id);
        let mut blocks: Vec<CopiedBlock> = Vec::new();
        if !self.policy.fragments || own.anchors.is_empty() {
            return blocks;
        }
        let hidden = |role| self.policy.hides(own.role, role);
        for entry in self.index.sharing_anchors(id, SEARCHED, |role| class(hidden(role))) {
            if hidden(entry.role).is_some() {
                continue;
            }
            let mut add = |other: MethodId, runs: &[Run]| {
                for (place, copy) in runs.iter().filter_map(|run| self.places_of(id, other, run)) {
                    match blocks.iter_mut().rev().take(64).find(|block| block.place == place) {
                        Some(block) if block.copies.len() < MAX_COPIES => block.copies.push(copy),
                        Some(_) => {}
                        None => blocks.push(CopiedBlock {
                            place,
                            copies: vec![copy],
                            strong: false,
                            diagnostic: false,
                        }),
                    }
                }
            };
            if std::ptr::eq(entry, own) {
                add(id, &runs_between(own, own, true));
            }
            if twins.iter().any(|twin| std::ptr::eq(self.index.entry(twin.id), entry)) {
                continue;
            }
            let places = self.index.places(entry, id, 3).iter().copied();
            let mut others = places
                .filter(|&other| self.are_apart(id, other) && self.hides(id, other).is_none())
                .peekable();
            let Some(&first) = others.peek() else { continue };
            let runs = runs_between(own, entry, false);
            if !runs.is_empty() && self.pair_score(scorer, id, first).is_none() {
                others.filter(|&other| !self.lie_in_twins(id, other)).for_each(|other| add(other, &runs));
            }
        }
        blocks.sort_by_key(|block| (Reverse(block.place.tokens.len()), block.place.tokens.start));
        // A repetitive stretch matches its copy at several offsets, and the longest says it all.
        let mut kept: Vec<CopiedBlock> = Vec::new();
        for mut block in blocks {
            if let Some(at) = block.copies.iter().position(|copy| self.is_strong_block(&block.place, copy)) {
                block.copies[..=at].rotate_right(1);
                block.strong = true;
            }
            let says_it = |longer: &CopiedBlock| {
                let has = |copy: &Place| longer.copies.iter().any(|known| known.method == copy.method);
                mostly_in(&block.place.tokens, &longer.place.tokens) && block.copies.iter().all(has)
            };
            if !kept.iter().rev().take(64).any(says_it) {
                kept.push(block);
            }
        }
        kept
    }

    fn places_of(&self, own: MethodId, other: MethodId, run: &Run) -> Option<(Place, Place)> {
        let place = |method: MethodId, tokens: &Range<usize>| {
            let lines = self.index.method(method).lines_of(tokens);
            let java = &self.index.file(method.file).java;
            // An inner method answers for its own lines.
            let children = self
                .inside(method)
                .map(|inner| self.index.method(inner))
                .filter(|inner| inner.parent == Some(method.index));
            let inner_lines: u32 = children.map(|inner| inner.lines.overlap(lines)).sum();
            (3 * inner_lines < 2 * lines.count() && !java.suppresses(lines)).then(|| Place {
                method,
                tokens: tokens.clone(),
                lines,
            })
        };
        place(own, &run.here).zip(place(other, &run.there))
    }

    /// Joins the blocks of all methods into fragments, longest first. A fragment is dropped where
    /// longer ones already tell of all its places, and none of those has a diagnostic.
    pub(super) fn fragments<'a>(&self, blocks: impl Iterator<Item = &'a CopiedBlock>) -> Vec<Fragment> {
        let mut by_content: FxHashMap<u64, Vec<Place>> = FxHashMap::default();
        let mut flagged = FxHashSet::default();
        for block in blocks {
            flagged.extend(block.diagnostic.then_some(&block.place));
            let tokens = &self.index.method(block.place.method).code.body()[block.place.tokens.clone()];
            by_content
                .entry(run_hash(tokens))
                .or_default()
                .extend([&block.place].into_iter().chain(&block.copies).cloned());
        }
        let order = |place: &Place| (self.index.order(place.method), place.tokens.start);
        let mut fragments: Vec<Fragment> = by_content
            .into_values()
            .map(|mut places| {
                places.sort_by_key(order);
                places.dedup_by(|next, last| {
                    next.method == last.method
                        && next.tokens.start < last.tokens.end
                        && (next == last || !flagged.contains(next))
                });
                Fragment { tokens: places[0].tokens.len(), places }
            })
            .collect();
        fragments.sort_by_key(|fragment| (Reverse(fragment.tokens), order(&fragment.places[0])));
        let mut told: FxHashMap<MethodId, Vec<Range<usize>>> = FxHashMap::default();
        fragments.retain(|fragment| {
            let is_told = |place: &Place| {
                !flagged.contains(place)
                    && told
                        .get(&place.method)
                        .is_some_and(|told| told.iter().any(|run| mostly_in(&place.tokens, run)))
            };
            let is_news = fragment.places.len() > 1 && !fragment.places.iter().all(is_told);
            for place in fragment.places.iter().filter(|_| is_news) {
                told.entry(place.method).or_default().push(place.tokens.clone());
            }
            is_news
        });
        fragments
    }
}

fn runs_between<'a>(here: &'a Entry, there: &'a Entry, itself: bool) -> Vec<Run> {
    let anchored = |entry: &'a Entry| Anchored { body: entry.code.body(), anchors: &entry.anchors };
    let mut runs = shared_runs(anchored(here), anchored(there), itself);
    // Under other names, one `equals` or `toString` is like any other.
    if here.code.is_object_method() || there.code.is_object_method() {
        runs.retain(|run| here.code.body()[run.here.clone()] == there.code.body()[run.there.clone()]);
    }
    runs
}

fn mostly_in(run: &Range<usize>, other: &Range<usize>) -> bool {
    2 * run.end.min(other.end).saturating_sub(run.start.max(other.start)) > run.len()
}
