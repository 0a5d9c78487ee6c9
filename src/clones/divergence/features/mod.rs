//! What is known of a sign, as numbers: [`Features`].

mod ignored;
mod kinship;
mod lack;
mod leftover;
mod nulls;
mod unedited;

pub(super) use ignored::of_ignored;
pub(super) use lack::of_lack;
pub(super) use leftover::of_leftover;
pub(super) use unedited::of_unedited;

use super::scale::SORTS;

type Named = (&'static str, f32);

pub struct Features {
    /// The first is always 1.
    values: Vec<Named>,
    /// Whether the sign is of each sort. The first is always true.
    sorts: [bool; SORTS],
}

impl Features {
    fn new(groups: &[&[Named]], [a, b]: [bool; 2]) -> Features {
        Features { values: [&[("bias", 1.0)], &groups.concat()[..]].concat(), sorts: [true, a, b] }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.values.iter().map(|&(name, _)| name)
    }

    /// Each value once for each sort, and 0 for a sort that the sign is not of.
    pub fn terms(&self) -> impl Iterator<Item = f32> {
        self.values.iter().flat_map(|&(_, value)| self.sorts.map(|is_of| if is_of { value } else { 0.0 }))
    }
}

macro_rules! named {
    ($($name:ident = $value:expr;)+) => {
        [$((stringify!($name), f32::from($value))),+]
    };
}
use named;

fn size(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}
