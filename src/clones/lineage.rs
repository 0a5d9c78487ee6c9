//! Traces today's code back to known code. A known phrase vouches for one phrase of today and no more,
//! so code that moved is told apart from code that was copied.

use std::cmp::Reverse;
use std::hash::Hash;
use std::ops::Range;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp};

use super::fingerprint::{Phrase, phrases};
use super::known::KnownMethod;
use crate::java::Method;

/// A small edit adds or changes up to this share of the tokens. In short code it may be
/// [`EDIT_TOKENS`], about two statements, but never more than half.
const EDIT_PERCENT: usize = 30;
const EDIT_TOKENS: usize = 24;

/// Fewer tokens in common with removed code can be chance.
const MOVED_TOKENS: usize = 30;

/// Bounds on the search for moved code: places read for a pair of phrases, and places aligned.
const READ: usize = 32;
const ALIGNED: usize = 4;

/// Alignment is quadratic. Past this many phrases, only their counts are compared.
const MAX_ALIGNED_PHRASES: usize = 4000;

/// A method of today, and which of its phrases no known code has vouched for yet.
#[derive(Clone)]
pub(super) struct Heir {
    phrases: Box<[Phrase]>,
    tokens: Box<[Range<usize>]>,
    untraced: Vec<usize>,
}

/// A known method, and which of its phrases have not vouched for any yet.
#[derive(Clone)]
pub(super) struct Source {
    phrases: Box<[Phrase]>,
    unclaimed: Vec<usize>,
}

/// Phrases that an heir and a source have in common, as an index into each.
type Claim = Vec<[usize; 2]>;

/// An heir or a source, with where it stands.
pub(super) struct Placed<'a, T> {
    pub path: &'a Path,
    pub signature: &'a str,
    pub code: T,
}

impl Source {
    pub fn of(method: &KnownMethod) -> Source {
        let phrases = method.fingerprint.0.clone();
        Source { unclaimed: (0..phrases.len()).collect(), phrases }
    }

    /// Whether enough is left of it to have moved elsewhere.
    pub fn has_remains(&self) -> bool {
        self.unclaimed.len() >= self.phrases.len().clamp(1, 3)
    }

    fn is_whole(&self) -> bool {
        self.unclaimed.len() == self.phrases.len()
    }
}

impl Heir {
    pub fn of(method: &Method) -> Heir {
        let (phrases, tokens): (Vec<_>, Vec<_>) = phrases(method.code.body()).unzip();
        Heir { untraced: (0..phrases.len()).collect(), phrases: phrases.into(), tokens: tokens.into() }
    }

    pub fn is_traced(&self) -> bool {
        self.untraced.is_empty()
    }

    /// Whether more than a small edit of these tokens is untraced.
    pub fn is_new_in(&self, tokens: &Range<usize>) -> bool {
        let inside = |at: &usize| {
            self.tokens[*at].end.min(tokens.end).saturating_sub(self.tokens[*at].start.max(tokens.start))
        };
        !is_small_edit(self.untraced.iter().map(inside).sum(), tokens.len())
    }

    /// Whether code from elsewhere could change a verdict on it.
    pub fn is_seeking(&self) -> bool {
        self.untraced_tokens() >= MOVED_TOKENS || !self.is_settled_by(&Claim::new())
    }

    fn untraced_tokens(&self) -> usize {
        self.untraced.iter().map(|&at| self.tokens[at].len()).sum()
    }

    fn worth(&self, claim: &Claim) -> usize {
        claim.iter().map(|&[at, _]| self.tokens[at].len()).sum()
    }

    fn is_settled_by(&self, claim: &Claim) -> bool {
        is_small_edit(
            self.untraced_tokens() - self.worth(claim),
            self.tokens.last().map_or(0, |last| last.end),
        )
    }

    /// Whether it counts as new, and would not with this claim.
    fn is_explained_by(&self, claim: &Claim) -> bool {
        !self.is_settled_by(&Claim::new()) && self.is_settled_by(claim)
    }

    /// The phrases in the same order, and then those that were reordered.
    fn claim_on(&self, source: &Source) -> Claim {
        // Renaming a method changes its callers, however often they call it.
        if source.is_whole() && shapes(&self.phrases).eq(shapes(&source.phrases)) {
            return self.untraced.iter().map(|&at| [at, at]).collect();
        }
        let (own, other) = (pick(&self.phrases, &self.untraced), pick(&source.phrases, &source.unclaimed));
        let mut partners = vec![None; own.len()];
        if own.len().max(other.len()) <= MAX_ALIGNED_PHRASES {
            for operation in similar::capture_diff_slices(Algorithm::Myers, &other, &own) {
                if let DiffOp::Equal { old_index, new_index, len } = operation {
                    (0..len).for_each(|step| partners[new_index + step] = Some(old_index + step));
                }
            }
        }
        let aligned: FxHashSet<usize> = partners.iter().flatten().copied().collect();
        let mut rest = group((0..other.len()).filter(|at| !aligned.contains(at)).map(|at| (other[at], at)));
        let pair = |(at, partner): (usize, Option<usize>)| {
            let partner = partner.or_else(|| rest.get_mut(&own[at])?.pop())?;
            Some([self.untraced[at], source.unclaimed[partner]])
        };
        partners.into_iter().enumerate().filter_map(pair).collect()
    }

    fn take(&mut self, claim: &Claim, source: &mut Source) {
        for (side, open) in [&mut self.untraced, &mut source.unclaimed].into_iter().enumerate() {
            let taken: FxHashSet<usize> = claim.iter().map(|pair| pair[side]).collect();
            open.retain(|at| !taken.contains(at));
        }
    }
}

fn is_small_edit(edited: usize, tokens: usize) -> bool {
    edited <= (tokens * EDIT_PERCENT / 100).max(EDIT_TOKENS).min(tokens / 2)
}

fn shapes(phrases: &[Phrase]) -> impl Iterator<Item = u8> {
    phrases.iter().map(|phrase| phrase.shape)
}

fn pick(phrases: &[Phrase], places: &[usize]) -> Vec<Phrase> {
    places.iter().map(|&at| phrases[at]).collect()
}

/// Each list is in reverse, so that popping takes the first.
fn group<K: Hash + Eq>(items: impl DoubleEndedIterator<Item = (K, usize)>) -> FxHashMap<K, Vec<usize>> {
    let mut groups: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    items.rev().for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups
}

/// Heirs and the sources that they may come from. Of equal claims, the earlier heir's wins.
pub(super) struct Tracing<'a> {
    pub heirs: Vec<Placed<'a, Heir>>,
    pub sources: Vec<Placed<'a, Source>>,
}

impl<'a> Tracing<'a> {
    /// Within one file: the methods that have kept their signature, and most of their code.
    pub fn trace_in_place(&mut self) {
        self.trace_whole(|_, signature, phrases| (signature, phrases.to_vec()));
        self.trace_namesakes();
    }

    /// Across files, the surest evidence first.
    pub fn trace_moves(&mut self) {
        self.trace_whole(|path, _, phrases| (path, phrases.to_vec()));
        self.trace_whole(|_, signature, phrases| (signature, phrases.to_vec()));
        self.trace_namesakes();
        self.trace_whole(|_, signature, phrases| (without_class(signature), phrases.to_vec()));
        self.trace_whole(|_, _, phrases| phrases.to_vec());
        self.trace_whole(|_, _, phrases| shapes(phrases).collect::<Vec<_>>());
        self.trace_parts();
    }

    /// Pairs off untouched heirs and sources with equal keys.
    fn trace_whole<K: Hash + Eq>(&mut self, key: impl Fn(&'a Path, &'a str, &[Phrase]) -> K) {
        let whole = self.sources.iter().enumerate().filter(|(_, source)| source.code.is_whole());
        let mut sources =
            group(whole.map(|(at, source)| (key(source.path, source.signature, &source.code.phrases), at)));
        for Placed { path, signature, code } in &mut self.heirs {
            if code.untraced.len() == code.phrases.len()
                && let Some(at) = sources.get_mut(&key(path, signature, &code.phrases)).and_then(Vec::pop)
            {
                code.untraced.clear();
                self.sources[at].code.unclaimed.clear();
            }
        }
    }

    fn trace_namesakes(&mut self) {
        let mut namesakes = group(self.sources.iter().enumerate().map(|(at, source)| (source.signature, at)));
        for heir in 0..self.heirs.len() {
            let Placed { signature, code, .. } = &self.heirs[heir];
            if let Some(sources) = namesakes.get_mut(signature).filter(|_| code.is_seeking()) {
                let sources = self.with_remains(sources).to_vec();
                self.claim_best(heir, &sources, Heir::is_explained_by);
            }
        }
    }

    /// Finds what was moved and edited at once, and statements that went from one method to another.
    fn trace_parts(&mut self) {
        let neighbours = |phrases: Vec<Phrase>| -> FxHashSet<[Phrase; 2]> {
            phrases.windows(2).map(|pair| [pair[0], pair[1]]).collect()
        };
        let posted = self.sources.iter().enumerate().flat_map(|(at, Placed { code, .. })| {
            neighbours(pick(&code.phrases, &code.unclaimed)).into_iter().map(move |pair| (pair, at))
        });
        let mut postings = group(posted.collect::<Vec<_>>().into_iter());
        let rules: [fn(&Heir, &Claim) -> bool; 2] =
            [Heir::is_explained_by, |heir, claim| heir.worth(claim) >= MOVED_TOKENS];
        for is_enough in rules {
            for heir in 0..self.heirs.len() {
                while let code = &self.heirs[heir].code
                    && code.is_seeking()
                {
                    let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
                    for pair in neighbours(pick(&code.phrases, &code.untraced)) {
                        let Some(sources) = postings.get_mut(&pair) else { continue };
                        self.with_remains(sources).iter().for_each(|&at| *votes.entry(at).or_default() += 1);
                    }
                    let mut sources: Vec<usize> = votes.keys().copied().collect();
                    sources.sort_unstable_by_key(|at| (Reverse(votes[at]), *at));
                    if !self.claim_best(heir, &sources[..sources.len().min(ALIGNED)], is_enough) {
                        break;
                    }
                }
            }
        }
    }

    /// The first few of a list from [`group`], which forgets the spent ones on the way.
    fn with_remains<'l>(&self, sources: &'l mut Vec<usize>) -> &'l [usize] {
        let mut kept = Vec::new();
        while kept.len() < READ
            && let Some(at) = sources.pop()
        {
            kept.extend(self.sources[at].code.has_remains().then_some(at));
        }
        sources.extend(kept.iter().rev());
        &sources[sources.len() - kept.len()..]
    }

    /// Says whether any source gave enough.
    fn claim_best(&mut self, heir: usize, sources: &[usize], is_enough: fn(&Heir, &Claim) -> bool) -> bool {
        let Placed { path, code, .. } = &mut self.heirs[heir];
        let claims = sources.iter().map(|&at| (at, code.claim_on(&self.sources[at].code)));
        let best = claims.filter(|(_, claim)| is_enough(code, claim)).min_by_key(|(at, claim)| {
            let source = &self.sources[*at];
            (Reverse(code.worth(claim)), source.code.unclaimed.len(), source.path != *path, *at)
        });
        best.map(|(at, claim)| code.take(&claim, &mut self.sources[at].code)).is_some()
    }
}

fn without_class(signature: &str) -> &str {
    signature.split_once('.').map_or(signature, |(_, rest)| rest)
}
