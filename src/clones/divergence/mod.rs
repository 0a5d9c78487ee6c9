//! Close copies that have already drifted apart, and how likely that is to be a fault: [`Divergence`].
//!
//! [`checks`], [`safeguards`] and [`boundaries`] find what one copy lacks, [`ignored`] what it leaves unused,
//! [`leftovers`] what a rename left behind, and [`unedited`] a copy that no rename reached. Each of those is
//! described by [`features`], and weighed by the [`Scale`] of its [`Family`].

mod boundaries;
mod checks;
mod commons;
mod conditions;
mod features;
mod ignored;
mod intent;
mod leftovers;
mod pairs;
mod phrase;
mod pieces;
mod ranking;
mod repeats;
mod safeguards;
mod scale;
mod search;
mod series;
mod sharers;
mod sibling;
mod signs;
mod unedited;
mod values;

use rustc_hash::FxHashSet;

use super::{Detector, Hunk};
use crate::index::Index;
use crate::java::LineSpan;
use crate::similarity::{Similarity, Subject};
pub use features::Features;
pub use pieces::Piece;
pub use scale::{Family, SORTS, Scale};
pub use search::{Ground, Judge, Search};
pub use series::Slot;

/// Signs that are less likely to deserve a look are not listed.
const MIN_WEIGHT: f32 = 0.07;
const MAX_SIGNS: usize = 4;

#[derive(Clone, Debug)]
pub struct Divergence {
    /// The first has what the second lacks, or was copied with a rename that the second missed. They are one
    /// method if it repeats some of its own lines.
    pub methods: [Piece; 2],
    pub similarity: Similarity,
    /// The weightiest first. Never empty.
    pub signs: Vec<Sign>,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub struct Sign {
    pub kind: SignKind,
    /// Which of the two methods has the addition, or the old name throughout.
    pub side: usize,
    /// Among each declaration's tokens. One is empty where that copy lacks the code.
    pub tokens: Hunk,
    /// For a copy that lacks the code, the line that it would come before.
    pub lines: [LineSpan; 2],
    /// A line of each copy that shows why this matters: what is left open, or where the rename was made.
    pub evidence: [Option<u32>; 2],
    /// The chance that it deserves a look.
    weight: f32,
    /// Equal for the same difference between other copies.
    key: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SignKind {
    Check,
    /// Closing, locking, or handling an exception.
    Safeguard,
    Call,
    /// `<` for `<=`, or the like.
    Boundary,
    /// With the words that were renamed.
    MissedRename {
        old: String,
        new: String,
    },
    /// With its name in the copy that ignores it.
    Ignored {
        name: String,
        is_exception: bool,
    },
    /// Code that a method has twice, side by side.
    Unedited(Slot),
}

impl SignKind {
    pub fn name(&self) -> &'static str {
        match self {
            SignKind::Check => "check",
            SignKind::Safeguard => "safeguard",
            SignKind::Call => "call",
            SignKind::Boundary => "boundary",
            SignKind::MissedRename { .. } => "missed-rename",
            SignKind::Ignored { .. } => "ignored",
            SignKind::Unedited(_) => "unedited",
        }
    }

    pub fn family(&self) -> Family {
        match self {
            SignKind::Check | SignKind::Safeguard | SignKind::Call | SignKind::Boundary => Family::Lacks,
            SignKind::MissedRename { .. } => Family::Renames,
            SignKind::Ignored { .. } => Family::Ignored,
            SignKind::Unedited(_) => Family::Unedited,
        }
    }
}

impl Detector {
    /// How a pair has diverged, if in any way that may be a fault. It is the judge of a [`Search`].
    pub fn divergence(&self, pair: [&Piece; 2], signs: Vec<(Sign, Features)>) -> Option<Divergence> {
        let weigh = |(sign, features): (Sign, Features)| {
            let weight = Scale::shipped(sign.kind.family()).weigh(&features);
            (weight >= MIN_WEIGHT).then_some(Sign { weight, ..sign })
        };
        let mut signs: Vec<Sign> = signs.into_iter().filter_map(weigh).collect();
        signs.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let weight = signs.first()?.weight;
        // A missed rename explains why code came out twice, and says what was meant.
        if let Some(at) = signs.iter().position(|sign| sign.explains(&signs[0])) {
            signs.swap(0, at);
        }
        let family = signs[0].kind.family();
        // The title tells of the first, and the rest must be read in its light.
        let mut told = FxHashSet::default();
        signs.retain(|sign| {
            sign.kind.family() == family && told.insert((sign.side, sign.lines[sign.side].start))
        });
        signs.truncate(if family == Family::Lacks { MAX_SIGNS } else { 1 });
        let [a, b] = pair.map(|piece| &*piece.method(&self.index).code);
        let mut divergence = Divergence {
            methods: pair.map(Piece::clone),
            similarity: Subject::new(a).compare(b).similarity,
            signs,
            weight,
        };
        if divergence.signs[0].side == 1 {
            divergence.swap();
        }
        Some(divergence)
    }
}

impl Sign {
    fn explains(&self, other: &Sign) -> bool {
        [self.kind.family(), other.kind.family()] == [Family::Renames, Family::Unedited]
            && other.tokens.iter().any(|tokens| tokens.contains(&self.tokens[1 - self.side].start))
    }
}

impl Divergence {
    /// Whether it lies between lines that one method repeats.
    pub fn is_within_one(&self, index: &Index) -> bool {
        self.methods[0].place(index) == self.methods[1].place(index)
    }

    fn swap(&mut self) {
        self.methods.reverse();
        for sign in &mut self.signs {
            sign.side = 1 - sign.side;
            sign.tokens.reverse();
            sign.lines.reverse();
            sign.evidence.reverse();
        }
    }
}
