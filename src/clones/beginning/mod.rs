//! The method that a half-typed one is turning into: [`Detector::beginning`].

mod calibration;
mod features;
mod heading;
mod likeness;
mod network;
mod outlook;
mod rivals;
mod splice;
mod surroundings;
mod typed;

use rustc_hash::FxHashMap;

use super::Detector;
use crate::index::{Entry, FileId, MethodId};
use crate::java::{CodeKind, Kind, Method, Token};
use crate::similarity::aligned;
pub(super) use calibration::Calibration;
pub use calibration::{HINTED_LONERS, caution};
pub use features::{FEATURE_COUNT, Features};
use heading::Heading;
use likeness::Likeness;
pub use network::{Network, UNITS, Units, activate};
use rivals::{Candidate, Rivals};
use surroundings::{Acquaintance, Surroundings};
pub use typed::statement_ends;
use typed::{Shingles, Typed, goes_on};

/// Fewer tokens say too little.
pub const MIN_TYPED_TOKENS: usize = 5;
/// A hint is of use until this much of a body has been typed. The network is trained to give it by then.
pub const EARLY_PERCENT: usize = 60;

/// Candidates from the index, and from the draft's own file and those like it. One of them is right
/// at some early statement for 98% of the labelled clones of the training projects.
const FROM_INDEX: usize = 12;
const FROM_KIN: usize = 6;
/// The most promising candidates are each other's rivals, and the first of those are weighed.
const RIVALS: usize = 8;
const WEIGHED: usize = 4;
/// No hint starts after so many tokens, since the cost of comparing grows with their square.
const MAX_TYPED_TOKENS: usize = 256;
/// A hint lasts while the method has this share of the typed shingles.
const LASTING_SHARE: f32 = 0.45;
/// A hint is looked for so many statements back, but not past one whose weight is this far below 0.
const REMEMBERED_STATEMENTS: usize = 6;
const SLACK: f32 = 2.5;

/// A method in the making. It need not be in the index, which keeps no short ones.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub file: FileId,
    pub method: &'a Method,
    pub indexed: Option<MethodId>,
    /// How many of the body's tokens have been typed.
    pub typed: usize,
}

/// A method that a draft may be the start of.
pub struct Continuation {
    pub id: MethodId,
    pub features: Features,
}

/// The search for one draft's continuations, at any of its statements.
pub struct Search<'a> {
    around: Surroundings<'a>,
    acquaintances: FxHashMap<MethodId, Acquaintance>,
}

impl Detector {
    /// The method that a draft looks like the start of.
    pub fn beginning(&self, draft: Draft) -> Option<MethodId> {
        let tokens = statements(&draft.method.code.body()[..draft.typed])?;
        let mut search = self.search(draft);
        self.latest_hint(&mut search, tokens).map(|id| search.around.nearest_copy(id))
    }

    /// What the latest statement to give a hint named, if the draft has kept to it. So a hint does
    /// not blink, and needs no memory.
    fn latest_hint(&self, search: &mut Search, tokens: &[Token]) -> Option<MethodId> {
        let code = |id: MethodId| &*self.index.method(id).code;
        let ends: Vec<usize> = statement_ends(tokens).take_while(|&end| end <= MAX_TYPED_TOKENS).collect();
        let last = *ends.last()?;
        let found = search.continuations(&tokens[..last]);
        let weightiest = |found: &[Continuation]| {
            Network::shipped().weightiest(found.iter().map(|one| (one.id, &one.features)), self.caution())
        };
        let now = weightiest(&found)?;
        if now.1 > 0.0 && last == tokens.len() {
            return Some(now.0);
        }
        let typed = Shingles::of(tokens);
        let lasts = |&id: &MethodId| goes_on(code(id), tokens) && typed.share_in(code(id)) >= LASTING_SHARE;
        let likeliest = found.iter().map(|one| one.id).find(lasts)?;
        let mut verdicts = FxHashMap::from_iter([(last, Some(now))]);
        let mut recall = |ends: &[usize]| {
            let verdict = |&end: &usize| {
                *verdicts.entry(end).or_insert_with(|| weightiest(&search.continuations(&tokens[..end])))
            };
            let verdicts = ends.iter().rev().take(REMEMBERED_STATEMENTS).map_while(verdict);
            let hints =
                verdicts.take_while(|&(_, weight)| weight > -SLACK).filter(|&(_, weight)| weight > 0.0);
            hints.map(|(id, _)| id).find(lasts)
        };
        // The network was taught to hint early, so a low weight after that takes no hint back.
        let early = code(likeliest).body().len() * EARLY_PERCENT / 100;
        recall(&ends).or_else(|| recall(&ends[..ends.partition_point(|&end| end <= early)]))
    }

    /// It is given nothing of the draft's body.
    pub fn search<'a>(&'a self, draft: Draft<'a>) -> Search<'a> {
        let heading = Heading::of(&self.index, draft);
        Search { around: Surroundings::new(self, heading), acquaintances: FxHashMap::default() }
    }
}

impl Search<'_> {
    /// The methods that are worth weighing against so much of a body, the most promising first.
    pub fn continuations(&mut self, typed: &[Token]) -> Vec<Continuation> {
        let (around, index) = (&self.around, self.around.index());
        let is_weighed =
            |tokens: &&[Token]| tokens.len() <= MAX_TYPED_TOKENS && around.heading.kind != CodeKind::Block;
        let Some(tokens) = statements(typed).filter(is_weighed) else {
            return Vec::new();
        };
        let typed = Typed::new(index, &around.heading, tokens);
        let promising = self.promising(&typed);
        for &(id, _) in &promising {
            self.acquaintances.entry(id).or_insert_with(|| around.acquaint(id));
        }
        let all: Vec<Candidate> = promising
            .iter()
            .map(|(id, like)| Candidate {
                known: &self.acquaintances[id],
                code: &index.method(*id).code,
                like,
            })
            .collect();
        let continuation = |&other: &Candidate| Continuation {
            id: other.known.id,
            features: features::of(around, &typed, other, &Rivals::of(other, &all, &typed)),
        };
        all.iter().take(WEIGHED).map(continuation).collect()
    }

    fn promising(&self, typed: &Typed) -> Vec<(MethodId, Likeness)> {
        let (around, index) = (&self.around, self.around.index());
        let code = |id: MethodId| &*index.method(id).code;
        let is_wanted = |entry: &Entry| around.may_show(entry) && goes_on(&entry.code, typed.tokens);
        let entries = index.containing(&typed.shingles.list, around.heading.indexed, FROM_INDEX, is_wanted);
        let mut ids: Vec<MethodId> = entries.into_iter().filter_map(|entry| around.place(entry)).collect();
        let kin = around.kin.iter().filter(|(id, _)| goes_on(code(*id), typed.tokens));
        let kin = kin.map(|&(id, prior)| (id, prior + 2.0 * typed.shingles.share_at_start(code(id))));
        for id in best(kin, FROM_KIN) {
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        ids.retain(|&id| typed.shingles.are_enough_in(code(id)));
        let promise = |id: MethodId| {
            let (like, name) = (Likeness::of(typed, code(id)), around.heading.name_likeness(code(id)));
            let promise = like.closeness() + 0.5 * like.verbatim_anywhere + 0.4 * name;
            (like.share >= if name == 1.0 { 0.3 } else { 0.5 }).then_some(((id, like), promise))
        };
        best(ids.into_iter().filter_map(promise), RIVALS)
    }
}

/// Those with the highest marks. Equals keep their order.
fn best<T>(marked: impl Iterator<Item = (T, f32)>, count: usize) -> Vec<T> {
    let mut marked: Vec<(T, f32)> = marked.collect();
    marked.sort_by(|a, b| b.1.total_cmp(&a.1));
    marked.into_iter().take(count).map(|(item, _)| item).collect()
}

/// The whole statements, so that a verdict stands while the next one is typed. Closing braces at the
/// end may be the editor's, and do not count. None if they are too few, or if the last ends the method.
fn statements(typed: &[Token]) -> Option<&[Token]> {
    let whole = &typed[..statement_ends(aligned(typed)).last().filter(|&end| end >= MIN_TYPED_TOKENS)?];
    let has_returned = typed::depth(whole) == 1
        && matches!(typed::last_statement(whole)[0].kind, Kind::Return | Kind::Throw);
    (!has_returned).then_some(whole)
}
