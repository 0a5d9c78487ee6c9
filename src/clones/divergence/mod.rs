//! Close copies that have already drifted apart, and how likely that is to be a fault: [`Divergence`].
//!
//! [`checks`], [`safeguards`] and [`slips`] each find one sort of difference and weigh it by itself. That
//! weight is then scaled by the [`intent`] that names and comments show, and by how close the copies are.
//! All weights were set by reading the lists of nineteen projects.

mod checks;
mod conditions;
mod intent;
mod pairs;
mod safeguards;
mod sibling;
mod slips;
mod values;

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::correspondence::Correspondence;
use super::drift::changed_lines;
use super::{Detector, Hunk};
use crate::index::{FileId, MethodId};
use crate::java::{Code, Kind, LineSpan, hash_symbols};
use crate::similarity::{CloneKind, Pattern, Similarity, Subject, View};
use conditions::Test;
use intent::MAX_FACTOR;
use sibling::{Sibling, is_punctuation};

/// Pairs that weigh less are not listed.
const MIN_WEIGHT: f32 = 0.15;
const MAX_SIGNS: usize = 4;
/// Weighing a pair is quadratic in its length, and among so much code no one difference stands out.
const MAX_TOKENS: usize = 4000;

/// Gives the text that a file was indexed from. It is asked only for pairs that may be listed.
pub type Texts<'a> = &'a dyn Fn(FileId) -> Option<Cow<'a, str>>;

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

/// Two copies, of which `own` is searched for what `other` lacks.
#[derive(Clone, Copy)]
struct Contrast<'c, 'a> {
    own: &'c Sibling<'a>,
    other: &'c Sibling<'a>,
    /// Those of `own`, and those of `other`.
    tests: [&'c [Test]; 2],
}

/// A difference, and how much it looks like a fault when seen by itself, from 0 to about 1.
struct Hint {
    kind: SignKind,
    tokens: Range<usize>,
    /// What the other copy has instead, if anything.
    theirs: Option<Range<usize>>,
    weight: f32,
}

impl Hint {
    fn lacked(kind: SignKind, tokens: Range<usize>, weight: f32) -> Hint {
        Hint { kind, tokens, theirs: None, weight }
    }
}

impl Detector {
    /// How one of [`Detector::close_pairs`] has diverged, if in any way that may be a fault.
    pub fn divergence<'a>(&'a self, pair: [MethodId; 2], least: f64, texts: Texts<'a>) -> Option<Divergence> {
        let codes = pair.map(|id| &*self.index.method(id).code);
        if !pair.iter().all(|&id| self.index.method(id).closed)
            || are_renamed_throughout(codes)
            || !are_close(codes, least)
        {
            return None;
        }
        let steps = Correspondence::of(codes[0], codes[1]);
        let copies = Sibling::both(&self.index, pair, &steps, texts);
        let tests = copies.each_ref().map(conditions::tests);
        let renames = slips::renames(&copies, &steps);
        let mut signs = Vec::new();
        for side in 0..2 {
            let (own, other) = (&copies[side], &copies[1 - side]);
            let contrast = Contrast { own, other, tests: [&tests[side], &tests[1 - side]] };
            let mut hints = checks::find(&contrast);
            hints.extend(safeguards::find(&contrast));
            hints.extend(slips::missed_renames(&contrast, &renames, side));
            if side == 0 {
                hints.extend(slips::boundaries(&contrast));
            }
            signs.extend(hints.iter().filter_map(|hint| sign(&contrast, side, hint, &steps)));
        }
        signs.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut told = FxHashSet::default();
        signs.retain(|sign| told.insert((sign.side, sign.lines[sign.side].start)));
        signs.truncate(MAX_SIGNS);
        let weight = signs.first()?.weight;
        let similarity = Subject::new(codes[0]).compare(codes[1]).similarity;
        let mut divergence = Divergence { methods: pair, similarity, signs, weight };
        if divergence.signs[0].side == 1 {
            divergence.swap();
        }
        Some(divergence)
    }

    /// The likeliest faults first. What one copy has or lacks is told once, however many others there are.
    pub fn rank_divergences(&self, mut all: Vec<Divergence>) -> Vec<Divergence> {
        // A check that most of a family makes is a rule, and one that a single member makes is its own.
        let mut votes = FxHashMap::<_, f32>::default();
        let ballots = |found: &Divergence| [0, 1].map(|side| (side, found.methods[side], found.signs[0].key));
        all.iter().flat_map(ballots).for_each(|ballot| *votes.entry(ballot).or_default() += 1.0);
        for found in &mut all {
            let [lacking, having] = ballots(found).map(|ballot| votes[&ballot]);
            found.weight *= (having / lacking).powf(0.15);
        }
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

/// Whether the share `least` of two bodies matches. For namesakes, that share of the shorter is nearly enough.
fn are_close(codes: [&Code; 2], least: f64) -> bool {
    let [a, b] = codes.map(|code| code.body().len() as f64);
    let length = if codes[0].name == codes[1].name { a.min(b).max(0.45 * (a + b)) } else { 0.5 * (a + b) };
    let matched = || Pattern::new(codes[0].body()).overlap(codes[1].body()).subsequence[View::Calls as usize];
    a.max(b) <= MAX_TOKENS as f64 && f64::from(matched()) >= least * length
}

/// Whether two bodies differ only in names and literals, none of which was left behind somewhere.
fn are_renamed_throughout(codes: [&Code; 2]) -> bool {
    let places = || codes[0].body().iter().zip(codes[1].body());
    let is_left_behind = || {
        let changed: FxHashSet<_> = places().filter(|(a, b)| a != b).flat_map(|(a, b)| [a, b]).collect();
        places().any(|(a, b)| a == b && a.kind.is_name() && changed.contains(a))
    };
    CloneKind::between(codes[0].body(), codes[1].body()) != CloneKind::NearMiss && !is_left_behind()
}

fn sign(contrast: &Contrast, side: usize, hint: &Hint, steps: &Correspondence) -> Option<Sign> {
    let Contrast { own, other, .. } = *contrast;
    if MAX_FACTOR * hint.weight < MIN_WEIGHT {
        return None;
    }
    let start = own.opposite(&hint.tokens, other).start;
    let place = hint.theirs.clone().unwrap_or(start..start);
    let weight = hint.weight * closeness(contrast, side, hint, steps);
    // Names and comments are read only if they can matter.
    let weight =
        (MAX_FACTOR * weight >= MIN_WEIGHT).then(|| weight * intent::factor(contrast, hint, &place))?;
    let key = hash_symbols(0, own.tokens.get(hint.tokens.clone())?.iter().map(|token| token.calls_view()));
    let mut lines = [changed_lines(own.method, &hint.tokens), changed_lines(other.method, &place)];
    let mut tokens = [hint.tokens.clone(), place];
    tokens.rotate_left(side);
    lines.rotate_left(side);
    (weight >= MIN_WEIGHT).then_some(Sign { kind: hint.kind, side, tokens, lines, weight, key })
}

/// A lone difference in much shared code stands out. Among many, each is likely to be meant.
fn closeness(contrast: &Contrast, side: usize, hint: &Hint, steps: &Correspondence) -> f32 {
    let Contrast { own, other, .. } = *contrast;
    let cost = |copy: &Sibling, at: usize| match copy.kind(at) {
        kind if copy.partner(at).is_some() || is_punctuation(kind) => 0.0,
        Kind::Text => 0.3,
        Kind::Call => 2.0,
        _ => 1.0,
    };
    let own_changes: f32 = own.inside().filter(|at| !hint.tokens.contains(at)).map(|at| cost(own, at)).sum();
    let changes = own_changes + other.inside().map(|at| cost(other, at)).sum::<f32>();
    let changes = changes + steps.renames.iter().filter(|pair| pair[side] > own.body).count() as f32 * 0.5;
    let shared =
        own.inside().filter(|&at| own.partner(at).is_some() && !is_punctuation(own.kind(at))).count() as f32;
    let size = (shared / 60.0).min(1.0).powf(0.25);
    size * (shared / (shared + changes).max(1.0)).powf(0.8) / (1.0 + changes / 300.0)
}
