//! The named features of a pair. Each is symmetric in the two methods.
//!
//! Stored models refer to features by name, so a name keeps its meaning for good.

use super::pattern::View;
use super::{Evidence, TomaMeasures};
use crate::java::{Code, CodeKind, Counts, Vocabulary};

macro_rules! features {
    ($pair:ident, $toma:ident; $($name:ident = $value:expr;)+) => {
        /// Every feature, Toma's six first.
        pub const FEATURE_NAMES: &[&str] = &[$(stringify!($name)),+];

        pub(super) fn values($pair: &Evidence, $toma: &TomaMeasures) -> Features {
            [$($value as f32),+]
        }
    };
}

/// One value for each of [`FEATURE_NAMES`].
pub type Features = [f32; FEATURE_NAMES.len()];

features! { pair, toma;
    jaccard = toma.jaccard;
    dice = toma.dice;
    jaro = toma.jaro;
    jaro_winkler = toma.jaro_winkler;
    levenshtein_distance = toma.levenshtein_distance;
    levenshtein_ratio = toma.levenshtein_ratio;

    raw_subsequence = pair.subsequence(View::Raw).ratio();
    raw_subsequence_contained = pair.subsequence(View::Raw).contained();
    blank_subsequence = pair.subsequence(View::Blank).ratio();
    blank_subsequence_contained = pair.subsequence(View::Blank).contained();
    calls_subsequence = pair.subsequence(View::Calls).ratio();
    calls_subsequence_contained = pair.subsequence(View::Calls).contained();
    work_subsequence = pair.subsequence(View::Work).ratio();
    work_subsequence_contained = pair.subsequence(View::Work).contained();
    work_subsequence_length = pair.overlap.subsequence[View::Work as usize];

    raw_shingles = pair.shingles(View::Raw).ratio();
    raw_shingles_contained = pair.shingles(View::Raw).contained();
    blank_shingles = pair.shingles(View::Blank).ratio();
    blank_shingles_contained = pair.shingles(View::Blank).contained();
    calls_shingles = pair.shingles(View::Calls).ratio();
    calls_shingles_contained = pair.shingles(View::Calls).contained();
    distinct_shingles = pair.glance.distinct_shingles().ratio();
    distinct_shingles_contained = pair.glance.distinct_shingles().contained();
    distinct_shingles_shared = pair.glance.shared_shingles;

    called_names = pair.vocabulary(|of| of.calls).ratio();
    called_names_contained = pair.vocabulary(|of| of.calls).contained();
    called_names_shared = pair.overlap.vocabulary.calls;
    identifiers = pair.vocabulary(|of| of.names).ratio();
    identifiers_contained = pair.vocabulary(|of| of.names).contained();
    identifiers_shared = pair.overlap.vocabulary.names;
    identifier_words = pair.glance.words().ratio();
    identifier_words_contained = pair.glance.words().contained();
    strings = pair.vocabulary(|of| of.strings).ratio();
    numbers = pair.vocabulary(|of| of.numbers).ratio();

    least_tokens = pair.least(|of| of.tokens as f32);
    length_ratio = pair.least(|of| of.tokens as f32) / pair.most(|of| of.tokens as f32);
    least_variety = pair.glance.least_variety();
    most_variety = variety(pair.glance.codes[0]).max(variety(pair.glance.codes[1]));
    least_statements = pair.least(|of| of.statements as f32);
    least_branches = pair.least(|of| of.branches as f32);
    branch_difference = pair.difference(|of| of.branches as f32);
    least_loops = pair.least(|of| of.loops as f32);
    loop_difference = pair.difference(|of| of.loops as f32);
    most_literal_share = pair.most(|of| of.literals as f32 / of.tokens as f32);
    least_call_share = pair.least(|of| of.calls as f32 / of.tokens as f32);
    least_call_variety = pair.least(|of| (of.distinct.calls + 1) as f32 / (of.calls + 1) as f32);
    least_operator_share = pair.least(|of| of.operators as f32 / of.tokens as f32);
    most_assignment_share = pair.most(|of| of.assignments as f32 / of.tokens as f32);

    name_words = pair.glance.name_words().ratio();
    constructors = pair.glance.count(|code| code.kind == CodeKind::Constructor);
    setters = pair.glance.count(|code| code.name.starts_with("set"));
    object_methods = pair.glance.count(Code::is_object_method);

    lexical_blend = pair.blend();
}

/// How many of each side's items the other side has too.
pub(super) struct Shared {
    found: [u32; 2],
    sizes: [u32; 2],
}

impl Shared {
    /// Stands for a share of nothing, so that a tree can tell it from a share of 0.
    const UNDEFINED: f32 = -1.0;

    fn words<T: PartialEq>(a: &[T], b: &[T]) -> Shared {
        let found = |of: &[T], among: &[T]| of.iter().filter(|word| among.contains(word)).count() as u32;
        Shared { found: [found(a, b), found(b, a)], sizes: [a.len() as u32, b.len() as u32] }
    }

    pub fn ratio(&self) -> f32 {
        match self.sizes[0] + self.sizes[1] {
            0 => Shared::UNDEFINED,
            total => (self.found[0] + self.found[1]) as f32 / total as f32,
        }
    }

    pub fn contained(&self) -> f32 {
        let share = |side: usize| match self.sizes[side] {
            0 => Shared::UNDEFINED,
            size => self.found[side] as f32 / size as f32,
        };
        share(0).max(share(1))
    }
}

/// The share of their words that two names have in common.
pub fn shared_words<T: PartialEq>(a: &[T], b: &[T]) -> f32 {
    Shared::words(a, b).ratio().max(0.0)
}

/// What is known of a pair before its bodies are aligned.
pub(super) struct Glance<'a> {
    pub codes: [&'a Code; 2],
    pub shared_shingles: u32,
    shared_words: u32,
    /// How many words of each name the other has.
    shared_name_words: [u32; 2],
}

impl<'a> Glance<'a> {
    pub fn new(codes @ [a, b]: [&'a Code; 2], shared_shingles: u32) -> Glance<'a> {
        let shared_name_words = Shared::words(a.name_words(), b.name_words()).found;
        Glance { codes, shared_shingles, shared_words: a.words.shared(&b.words), shared_name_words }
    }

    pub fn distinct_shingles(&self) -> Shared {
        Shared {
            found: [self.shared_shingles; 2],
            sizes: self.codes.map(|code| code.shingles().len() as u32),
        }
    }

    pub fn words(&self) -> Shared {
        Shared { found: [self.shared_words; 2], sizes: self.codes.map(|code| code.words.count()) }
    }

    pub fn name_words(&self) -> Shared {
        Shared { found: self.shared_name_words, sizes: self.codes.map(|code| code.name_words().len() as u32) }
    }

    pub fn least_variety(&self) -> f32 {
        variety(self.codes[0]).min(variety(self.codes[1]))
    }

    pub fn count(&self, test: impl Fn(&Code) -> bool) -> usize {
        self.codes.into_iter().filter(|code| test(code)).count()
    }
}

impl Evidence<'_> {
    /// The log odds of a clone by a sparse logistic fit to the training pairs. Trees split on one
    /// feature at a time, and would need far more labels to learn that weak signs add up.
    pub(super) fn blend(&self) -> f32 {
        let glance = &self.glance;
        let (raw, words) = (self.subsequence(View::Raw), glance.words());
        5.3 * raw.ratio()
            + 3.6 * raw.contained()
            + 1.0 * self.subsequence(View::Work).contained()
            + 1.9 * words.ratio()
            + 1.3 * words.contained()
            + 1.3 * log(glance.shared_shingles + 1)
            + 1.2 * glance.name_words().ratio()
            + 1.1 * glance.least_variety()
            - 2.1 * glance.count(Code::is_object_method) as f32
            - 0.3 * glance.count(|code| code.kind == CodeKind::Constructor) as f32
            - 15.4
    }

    pub(super) fn subsequence(&self, view: View) -> Shared {
        let size = |of: Counts| if matches!(view, View::Work) { of.work } else { of.tokens };
        Shared { found: [self.overlap.subsequence[view as usize]; 2], sizes: self.counts.map(size) }
    }

    pub(super) fn shingles(&self, view: View) -> Shared {
        Shared {
            found: self.overlap.shingles[view as usize],
            sizes: self.counts.map(|of| of.tokens.saturating_sub(3)),
        }
    }

    fn vocabulary(&self, sort: fn(Vocabulary) -> u32) -> Shared {
        Shared { found: [sort(self.overlap.vocabulary); 2], sizes: self.counts.map(|of| sort(of.distinct)) }
    }

    fn least(&self, measure: fn(&Counts) -> f32) -> f32 {
        measure(&self.counts[0]).min(measure(&self.counts[1]))
    }

    fn most(&self, measure: fn(&Counts) -> f32) -> f32 {
        measure(&self.counts[0]).max(measure(&self.counts[1]))
    }

    fn difference(&self, measure: fn(&Counts) -> f32) -> f32 {
        (self.most(measure) - self.least(measure)) / self.most(measure).max(1.0)
    }
}

/// The natural logarithm, straight between powers of two, so that it is the same on every platform.
pub fn log(count: u32) -> f32 {
    let power = count.max(1).ilog2();
    (power as f32 + count as f32 / (1u32 << power) as f32 - 0.94) * std::f32::consts::LN_2
}

/// Low for a body that says the same thing many times.
fn variety(code: &Code) -> f32 {
    code.shingles().len() as f32 / code.body().len() as f32
}
