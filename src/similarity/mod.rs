//! Two methods to named features: [`Subject::compare`]. Knows nothing of the index.

mod alignment;
mod features;
mod pattern;
mod renaming;
mod screen;
mod toma;

use std::sync::OnceLock;

use serde::Serialize;

pub use alignment::align_statements;
use features::Glance;
pub use features::{FEATURE_NAMES, Features, log, shared_words};
use pattern::Overlap;
pub use pattern::{Pattern, View};
pub use screen::LEAST_SCREENED_THRESHOLD;
pub use toma::{TOKEN_FEATURE_NAMES, TomaMeasures};

use crate::java::{Code, Counts, SymbolSet, Token};

/// Alignment is quadratic, so a longer method is aligned by this many tokens from its start.
/// Its shingles are still compared in full.
pub const MAX_ALIGNED_TOKENS: usize = 8192;

/// The part of a token sequence that is aligned.
pub fn aligned(tokens: &[Token]) -> &[Token] {
    &tokens[..tokens.len().min(MAX_ALIGNED_TOKENS)]
}

fn is_cut(code: &Code) -> bool {
    code.body().len() > MAX_ALIGNED_TOKENS
}

/// Toma's token-type sequence of a whole declaration.
pub fn token_types(code: &Code) -> Vec<u8> {
    aligned(code.tokens()).iter().map(|token| token.kind.token_type() as u8).collect()
}

/// How two bodies differ, layout and comments aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CloneKind {
    Exact,
    /// Only in names, types and literals.
    Renamed,
    NearMiss,
}

impl CloneKind {
    pub fn between(a: &[Token], b: &[Token]) -> CloneKind {
        if a == b {
            CloneKind::Exact
        } else if a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.kind.blank() == b.kind.blank()) {
            CloneKind::Renamed
        } else {
            CloneKind::NearMiss
        }
    }
}

/// The share of two bodies' tokens that match in order, variable names, types and literals aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Similarity(u8);

impl Similarity {
    pub const WHOLE: Similarity = Similarity(100);

    /// Rounded down, so that 100 means all of it.
    pub fn percent(self) -> u8 {
        self.0
    }

    pub fn share(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

pub struct Comparison<'a> {
    pub codes: [&'a Code; 2],
    pub features: Features,
    pub similarity: Similarity,
    pub kind: CloneKind,
    /// The greater share of either body that the other has, to the letter and with names aside.
    pub verbatim: f32,
    pub renamed: f32,
    /// The share of both that is the same to the letter and in order.
    pub in_order: f32,
    pub shared_shingles: u32,
    /// The branches and loops of the body that has fewer.
    pub decisions: u32,
    /// Whether one is the other with its variables renamed throughout, and no idiom.
    pub is_renamed_copy: bool,
}

/// [`FEATURE_NAMES`], then [`TOKEN_FEATURE_NAMES`].
pub fn all_feature_names() -> Vec<&'static str> {
    [FEATURE_NAMES, &TOKEN_FEATURE_NAMES].concat()
}

impl Comparison<'_> {
    /// One value for each of [`all_feature_names`].
    pub fn all_features(&self) -> Vec<f32> {
        [&self.features[..], &TomaMeasures::of_tokens(self.codes).values()].concat()
    }
}

/// One method, prepared for comparison with many.
pub struct Subject<'a> {
    code: &'a Code,
    shingles: SymbolSet,
    pattern: OnceLock<Pattern>,
    types: OnceLock<Vec<u8>>,
}

/// The measurements that the features are worked out from.
struct Evidence<'a> {
    glance: Glance<'a>,
    counts: [Counts; 2],
    overlap: Overlap,
}

impl<'a> Subject<'a> {
    pub fn new(code: &'a Code) -> Subject<'a> {
        let shingles = SymbolSet::of(code.shingles());
        Subject { code, shingles, pattern: OnceLock::new(), types: OnceLock::new() }
    }

    pub fn shared_shingles(&self, other: &Code) -> u32 {
        other.shingles().iter().filter(|&&shingle| self.shingles.contains(shingle)).count() as u32
    }

    pub fn compare<'b>(&'b self, other: &'b Code) -> Comparison<'b> {
        self.conclude(&self.evidence(self.glance(other)))
    }

    /// The same, unless the built-in model is all but sure to reject the pair.
    pub fn compare_if_promising<'b>(&'b self, other: &'b Code) -> Option<Comparison<'b>> {
        let glance = Some(self.glance(other)).filter(Glance::is_promising)?;
        let evidence = self.evidence(glance);
        evidence.is_promising().then(|| self.conclude(&evidence))
    }

    fn glance<'b>(&'b self, other: &'b Code) -> Glance<'b> {
        Glance::new([self.code, other], self.shared_shingles(other))
    }

    fn evidence<'b>(&'b self, glance: Glance<'b>) -> Evidence<'b> {
        let counts =
            |code: &Code| if is_cut(code) { Counts::of(aligned(code.body())) } else { *code.counts() };
        let pattern = self.pattern.get_or_init(|| Pattern::new(aligned(self.code.body())));
        Evidence {
            counts: glance.codes.map(counts),
            overlap: pattern.overlap(aligned(glance.codes[1].body())),
            glance,
        }
    }

    fn conclude<'b>(&self, evidence: &Evidence<'b>) -> Comparison<'b> {
        let codes @ [_, other] = evidence.glance.codes;
        let toma =
            TomaMeasures::between(self.types.get_or_init(|| token_types(self.code)), &token_types(other));
        let mut share = evidence.subsequence(View::Calls).ratio();
        if codes.into_iter().any(is_cut) {
            share = share.min(evidence.glance.distinct_shingles().ratio());
        }
        Comparison {
            codes,
            features: features::values(evidence, &toma),
            similarity: Similarity((share * 100.0 + 1e-4) as u8),
            kind: CloneKind::between(self.code.body(), other.body()),
            verbatim: evidence.shingles(View::Raw).contained(),
            in_order: evidence.subsequence(View::Raw).ratio(),
            renamed: evidence.shingles(View::Calls).contained(),
            shared_shingles: evidence.glance.shared_shingles,
            is_renamed_copy: renaming::is_renamed_copy(self.code, other),
            decisions: evidence.counts.iter().map(Counts::decisions).min().unwrap_or(0),
        }
    }
}
