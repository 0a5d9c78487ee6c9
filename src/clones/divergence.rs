//! Close copies that have already drifted apart, and how likely that is to be a fault: [`Divergence`].

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::correspondence::{Correspondence, body_start, substitutions};
use super::drift::{changed_lines, is_declared_at};
use super::signs::{Addition, is_boundary_change};
use super::{Detector, Hunk, MAX_TWINS, Mark, Survey, Twin};
use crate::index::{FileId, MethodId, may_be_clones};
use crate::java::{Code, Kind, LineSpan, Token};
use crate::similarity::{CloneKind, Similarity, Subject};

/// Pairs that weigh less are not listed.
const MIN_WEIGHT: f32 = 0.8;
const MAX_SIGNS: usize = 4;

#[derive(Clone, Debug)]
pub struct Divergence {
    /// The first has what the second lacks, or has the rename that the second missed.
    pub methods: [MethodId; 2],
    pub similarity: Similarity,
    /// The weightiest first. Never empty.
    pub signs: Vec<Sign>,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub struct Sign {
    pub kind: SignKind,
    /// Which of the two methods has the addition.
    pub side: usize,
    /// Among each declaration's tokens. One is empty where that copy lacks the code.
    pub tokens: Hunk,
    /// For a copy that lacks the code, the line that it would come before.
    pub lines: [LineSpan; 2],
    weight: f32,
    /// Equal for the same difference between other copies.
    key: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignKind {
    Check,
    /// Closing, locking, or handling an exception.
    Safeguard,
    Call,
    /// `<` for `<=`, or the like.
    Boundary,
    /// Holds a token of the second copy that has the new name.
    MissedRename {
        renamed: usize,
    },
}

impl SignKind {
    pub fn name(self) -> &'static str {
        match self {
            SignKind::Check => "check",
            SignKind::Safeguard => "safeguard",
            SignKind::Call => "call",
            SignKind::Boundary => "boundary",
            SignKind::MissedRename { .. } => "missed-rename",
        }
    }
}

impl Detector {
    /// The pairs that may have diverged, once for all exact copies of the two: twins that are at least
    /// so similar, and overloads. Those are meant to agree even where they are no clones.
    pub fn close_pairs(&self, survey: &Survey, least: f64) -> Vec<[MethodId; 2]> {
        let twins = survey.methods.iter().flat_map(|method| {
            let is_close =
                |twin: &&Twin| twin.score.kind != CloneKind::Exact && twin.score.similarity.share() >= least;
            method.twins.iter().filter(is_close).map(|twin| [method.id, twin.id])
        });
        let overloads = self.index.files().into_iter().flat_map(|file| self.overloads_in(file));
        let mut seen = FxHashSet::default();
        let is_wanted = |pair: &[MethodId; 2]| {
            let [a, b] = pair.map(|id| self.index.entry(id));
            // A test's stand-in leaves things out on purpose.
            a.role.test == b.role.test
                && seen.insert([a.code.hash.min(b.code.hash), a.code.hash.max(b.code.hash)])
        };
        twins.chain(overloads).filter(is_wanted).collect()
    }

    fn overloads_in(&self, file: FileId) -> Vec<[MethodId; 2]> {
        let name = |id: &MethodId| self.index.method(*id).signature.qualified_name();
        // Methods of anonymous classes share names without being overloads.
        let is_named = |id: &MethodId| !self.index.method(*id).signature.owner().ends_with('}');
        let mut ids: Vec<MethodId> = self.index.methods_of(file).filter(is_named).collect();
        ids.sort_by_key(name);
        let near = ids.iter().enumerate().flat_map(|(at, a)| {
            ids[at + 1..]
                .iter()
                .take(MAX_TWINS)
                .take_while(move |b| name(a) == name(b))
                .map(move |b| [*a, *b])
        });
        let is_pair = |&[a, b]: &[MethodId; 2]| {
            self.are_apart(a, b)
                && self.hides(a, b).is_none()
                && may_be_clones(&self.index.method(a).code, &self.index.method(b).code)
        };
        near.filter(is_pair).collect()
    }

    /// How one of [`Detector::close_pairs`] has diverged, if in any way that may be a fault.
    pub fn divergence(&self, pair: [MethodId; 2], least: f64) -> Option<Divergence> {
        let methods = pair.map(|id| self.index.method(id));
        let codes = methods.map(|method| &*method.code);
        let similarity = Subject::new(codes[0]).compare(codes[1]).similarity;
        let [a, b] = codes.map(|code| code.body().len() as f64);
        if similarity.share() * (a + b) / 2.0 < least * a.min(b) {
            return None;
        }
        let steps = Correspondence::of(codes[0], codes[1]);
        let mut hunks = steps.hunks();
        hunks.retain(|hunk| hunk[0].start > body_start(codes[0]));
        let sign = |kind, side: usize, tokens: Hunk, weight| {
            let own = &codes[side].tokens()[tokens[side].clone()];
            let key = crate::java::hash_symbols(0, own.iter().map(|token| token.calls_view()));
            Sign {
                kind,
                side,
                lines: [0, 1].map(|side| changed_lines(methods[side], &tokens[side])),
                tokens,
                weight,
                key,
            }
        };
        let (mut signs, mut changed) = (Vec::new(), 0.0);
        for hunk in &hunks {
            let tokens = [0, 1].map(|side| &codes[side].tokens()[hunk[side].clone()]);
            let side = usize::from(tokens[0].len() < tokens[1].len());
            let addition = tokens[1 - side].is_empty().then(|| {
                Addition::new(
                    codes,
                    side,
                    hunk[side].clone(),
                    &steps,
                    &self.index.file(pair[1 - side].file).java,
                )
            });
            if let Some((kind, weight)) = addition.and_then(|addition| addition.weigh()) {
                signs.push(sign(kind, side, hunk.clone(), weight));
            } else if is_boundary_change(tokens) {
                signs.push(sign(SignKind::Boundary, 0, hunk.clone(), 2.5));
            }
            changed += distraction(tokens);
        }
        signs.extend(
            missed_renames(codes, &steps).map(|(kind, side, hunk, weight)| sign(kind, side, hunk, weight)),
        );
        signs.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        signs.truncate(MAX_SIGNS);
        let best = signs.first()?;
        let is_overload = pair[0].file == pair[1].file && codes[0].name == codes[1].name;
        if is_overload && hunks.first() == Some(&best.tokens) && best.weight >= 2.5 {
            // Overloads check their arguments alike, however they go on.
            changed = f32::min(changed, 2.0);
        }
        // A lone difference in much shared code stands out. Among many, each is likely to be meant.
        let shared = (steps.pairs.len().min(300) as f32 / 20.0).ln().max(0.0);
        let changed = f32::max(changed + 0.2 * steps.renames.len() as f32, 1.0);
        let weight = best.weight * shared * similarity.share() as f32 * purpose(codes, best.kind)
            / (0.8 + 0.2 * changed);
        let mut divergence = Divergence { methods: pair, similarity, signs, weight };
        if divergence.signs[0].side == 1 {
            divergence.swap();
        }
        (weight >= MIN_WEIGHT).then_some(divergence)
    }

    /// The likeliest faults first. What one copy has or lacks is told once, however many others there are.
    pub fn rank_divergences(&self, mut all: Vec<Divergence>) -> Vec<Divergence> {
        let order = |found: &Divergence| found.methods.map(|id| self.index.order(id));
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight).then_with(|| order(a).cmp(&order(b))));
        let (mut told, mut repeats) = (FxHashSet::default(), FxHashMap::<_, i32>::default());
        all.retain(|found| found.methods.map(|id| told.insert((id, found.signs[0].key))) == [true; 2]);
        // A method that lacks many things is another method.
        let mut lacking = FxHashSet::default();
        all.retain(|found| lacking.insert(found.methods[1]));
        // The same difference all over two files is their design, and one entry is enough to judge it.
        for found in &mut all {
            let repeats = repeats.entry((found.methods.map(|id| id.file), found.signs[0].key)).or_default();
            found.weight *= if *repeats > 0 { 0.4 } else { 1.0 };
            *repeats += 1;
        }
        all.retain(|found| found.weight >= MIN_WEIGHT);
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        all
    }
}

impl Divergence {
    fn swap(&mut self) {
        self.methods.reverse();
        for sign in &mut self.signs {
            sign.side = 1 - sign.side;
            sign.tokens.reverse();
            sign.lines.reverse();
        }
    }
}

/// How much a hunk adds to the impression that two methods are meant to differ.
fn distraction(tokens: [&[Token]; 2]) -> f32 {
    let mut all = tokens.into_iter().flatten();
    let size = all.clone().count();
    match () {
        () if all.all(|token| {
            matches!(token.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Final | Kind::This | Kind::Dot)
        }) =>
        {
            0.0
        }
        () if tokens.iter().all(|side| side.len() == 1 && side[0].kind == Kind::Text) => 0.3,
        () => 1.0 + (size as f32 / 40.0).min(3.0),
    }
}

/// Methods with other names are often meant to differ, in just the way that they do.
fn purpose(codes: [&Code; 2], kind: SignKind) -> f32 {
    match kind {
        SignKind::MissedRename { .. } => 1.0,
        _ if codes[0].name == codes[1].name => 1.0,
        SignKind::Boundary => 0.35,
        _ => 0.5,
    }
}

/// Where `a` became `b` in the other copy everywhere but in one place. The side is the one with only `a`.
fn missed_renames(
    codes: [&Code; 2],
    steps: &Correspondence,
) -> impl Iterator<Item = (SignKind, usize, Hunk, f32)> {
    let tokens = codes.map(Code::tokens);
    // Called names are aligned only where they are equal.
    let is_call =
        |side: usize, range: &Range<usize>| range.len() == 1 && tokens[side][range.start].kind == Kind::Call;
    let calls = steps.hunks().into_iter().filter(|[a, b]| is_call(0, a) && is_call(1, b));
    let mut pairs: Vec<[usize; 2]> =
        calls.map(|[a, b]| [a.start, b.start]).chain(steps.pairs.iter().copied()).collect();
    pairs.retain(|pair| pair[0] >= body_start(codes[0]));
    pairs.sort_unstable();
    let bodies = codes.map(Code::body);
    let uses_in = |tokens: &[Token], name: Token| tokens.iter().filter(|&&token| token == name).count();
    let mut found = Vec::new();
    for uses in substitutions(tokens, &pairs).filter(|uses| uses.together >= 2) {
        for side in 0..2 {
            let (other, [old, new]) = (1 - side, [side, 1 - side].map(|side| tokens[side][uses.first[side]]));
            let is_lone = uses_in(bodies[side], old) == uses.together + 1
                && uses_in(tokens[other], old) == 1
                && uses_in(bodies[other], new) == uses.together
                && uses_in(tokens[side], new) == 0;
            let kept = steps
                .pairs
                .iter()
                .zip(&steps.marks)
                .find(|(pair, mark)| **mark == Mark::Same && tokens[other][pair[other]] == old);
            let Some((&kept, _)) = kept.filter(|(pair, _)| is_lone && pair[0] > body_start(codes[0])) else {
                continue;
            };
            // A field and a variable, or a type and its use, can share a name without being one thing.
            let is_qualified = |at: usize| tokens[other][at - 1].kind == Kind::Dot;
            let is_type = |at: usize| {
                tokens[other].get(at + 1).is_some_and(|next| next.kind == Kind::Name)
                    || tokens[other][at - 1].kind == Kind::New
            };
            let mut renamed =
                (body_start(codes[other])..tokens[other].len()).filter(|&at| tokens[other][at] == new);
            let is_own_variable = renamed.clone().any(|at| is_declared_at(tokens[other], at));
            if renamed.any(|at| is_qualified(at) == is_qualified(kept[other]))
                && !is_declared_at(tokens[other], kept[other])
                && !is_type(kept[other])
                && !is_type(uses.first[other])
            {
                let weight =
                    (1.0 + 0.6 * uses.together.min(4) as f32) * if is_own_variable { 0.8 } else { 1.0 };
                found.push((
                    SignKind::MissedRename { renamed: uses.first[other] },
                    side,
                    kept.map(|at| at..at + 1),
                    weight,
                ));
            }
        }
    }
    found.sort_by_key(|(_, _, hunk, _)| hunk[0].start);
    found.into_iter()
}
