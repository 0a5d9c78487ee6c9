//! What the workspace says of a draft whatever its body: its neighbours, their twins, and the files
//! that those are in. A class that is like another in three methods tends to be so in a fourth.

use std::cell::OnceCell;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::best;
use super::heading::{Header, Heading};
use super::splice::Swap;
use super::typed::spellings;
use crate::clones::{Detector, Twin, overloads};
use crate::index::{Entry, FileId, Index, MethodId};
use crate::java::{Code, SymbolSet, Token};
use crate::similarity::View;

const NEIGHBOURS: usize = 24;
/// The files with most twins of the neighbours, the methods looked at in each, and those kept of all.
const KIN_FILES: usize = 6;
const KIN_METHODS: usize = 64;
const KIN: usize = 96;
const MIN_COPY_PERCENT: u8 = 95;
/// Of a neighbour, and of the rest of a candidate, so many tokens or shingles are read.
pub(super) const SAMPLE: usize = 400;

pub(super) struct Surroundings<'a> {
    pub heading: Heading<'a>,
    /// Nearest first.
    pub neighbours: Vec<Neighbour>,
    /// The methods of this file and those like it, each with a mark for its header and place.
    pub kin: Vec<(MethodId, f32)>,
    detector: &'a Detector,
    /// For each spelling and shingle, how many neighbours have it.
    usage: FxHashMap<u32, u32>,
}

pub(super) struct Neighbour {
    pub id: MethodId,
    /// -1 for the method just above the draft, and 1 for that just below.
    pub offset: i64,
    pub twins: Vec<Twin>,
    pub tokens: usize,
    /// In [`Surroundings::typical`].
    weight: f32,
}

/// What is worked out once of a candidate, for all of the draft's statements.
pub(super) struct Acquaintance {
    pub id: MethodId,
    pub twins: Vec<Twin>,
    pub name_likeness: f32,
    pub header_likeness: f32,
    pub header_swaps: Vec<Swap>,
    /// Its offset, if it is a neighbour.
    pub offset: Option<i64>,
    holders: OnceCell<Vec<usize>>,
}

impl Acquaintance {
    pub fn has_twin(&self, id: MethodId) -> bool {
        self.twins.iter().any(|twin| twin.id == id)
    }
}

impl<'a> Surroundings<'a> {
    pub fn new(detector: &'a Detector, heading: Heading<'a>) -> Surroundings<'a> {
        let mut around =
            Surroundings { detector, heading, neighbours: vec![], kin: vec![], usage: FxHashMap::default() };
        around.neighbours = around.find_neighbours();
        around.kin = around.find_kin();
        around.usage.reserve(64 * around.neighbours.len());
        for neighbour in &around.neighbours {
            let code = &detector.index.method(neighbour.id).code;
            let names = spellings(sample(code)).map(|token| token.raw());
            for symbol in names.chain(code.shingles().iter().take(SAMPLE).copied()) {
                *around.usage.entry(symbol).or_default() += 1;
            }
        }
        around
    }

    pub fn index(&self) -> &'a Index {
        &self.detector.index
    }

    pub fn may_show(&self, entry: &Entry) -> bool {
        self.detector.policy.hides(self.heading.role, entry.role).is_none() && entry.code.is_comparable()
    }

    /// The copy of some code to name: one in this file, or else in the file that is most like it.
    pub fn place(&self, entry: &Entry) -> Option<MethodId> {
        let places = self.index().places(entry, MethodId { file: self.heading.file, index: 0 }, 8);
        let shown = places.iter().copied().filter(|&id| self.may_name(id));
        shown.min_by_key(|id| (id.file != self.heading.file, Reverse(self.links(id.file).count())))
    }

    /// A method, or all but the same code in the draft's own file, where it is easier to call.
    pub fn nearest_copy(&self, id: MethodId) -> MethodId {
        let is_nearer = |twin: &Twin| {
            id.file != self.heading.file
                && twin.id.file == self.heading.file
                && twin.score.similarity.percent() >= MIN_COPY_PERCENT
                && self.may_show(self.index().entry(twin.id))
                && self.may_name(twin.id)
        };
        self.twins(id).into_iter().find(is_nearer).map_or(id, |twin| twin.id)
    }

    /// The neighbours that have a twin in a file, each with the best one.
    pub fn links(&self, file: FileId) -> impl Iterator<Item = (&Neighbour, &Twin)> {
        let neighbours = self.neighbours.iter();
        neighbours.filter_map(move |own| Some((own, own.twins.iter().find(|twin| twin.id.file == file)?)))
    }

    /// How many neighbours have a spelling or shingle of a candidate's, besides the candidate.
    pub fn users(&self, symbol: u32, other: &Acquaintance) -> u32 {
        self.usage.get(&symbol).map_or(0, |&users| users - u32::from(other.offset.is_some()))
    }

    /// How many of some names the methods beside a candidate in another file have. Those are likely to be
    /// members of its class.
    pub fn count_at_home(&self, other: MethodId, names: impl Iterator<Item = Token>) -> usize {
        let names: Vec<u32> = names.map(Token::raw).collect();
        if names.is_empty() || other.file == self.heading.file {
            return 0;
        }
        let (index, names) = (self.index(), SymbolSet::of(&names));
        let first = (other.index as usize).saturating_sub(NEIGHBOURS / 2);
        let near = index.methods_of(other.file).skip(first).take(NEIGHBOURS).map(|id| index.method(id));
        let mut is_met = vec![false; names.slot_count()];
        for method in near.filter(|method| !method.overlaps(index.method(other))) {
            let met = sample(&method.code).iter().filter(|token| names.contains(token.raw()));
            met.for_each(|name| is_met[names.slot(name.raw())] = true);
        }
        is_met.into_iter().filter(|&is_met| is_met).count()
    }

    /// For each of a candidate's first shingles, how many other methods have it.
    pub fn holders<'b>(&self, other: &'b Acquaintance) -> &'b [usize] {
        let holders = |&shingle: &u32| self.index().holders(shingle, self.heading.indexed).saturating_sub(1);
        let shingles = self.index().method(other.id).code.shingles();
        other.holders.get_or_init(|| shingles.iter().take(SAMPLE).map(holders).collect())
    }

    /// A mean over the neighbours, in which those that are near and are named like the draft count most.
    pub fn typical(&self, default: f32, value: impl Fn(&Neighbour) -> f32) -> f32 {
        let sum: f32 = self.neighbours.iter().map(|one| one.weight * value(one)).sum();
        (sum + default) / (self.neighbours.iter().map(|one| one.weight).sum::<f32>() + 1.0)
    }

    pub fn acquaint(&self, id: MethodId) -> Acquaintance {
        let code = &self.index().method(id).code;
        Acquaintance {
            id,
            twins: self.twins(id),
            name_likeness: self.heading.name_likeness(code),
            header_likeness: self.heading.likeness(Header::of(code), View::Raw),
            header_swaps: self.heading.swaps(Header::of(code)),
            offset: self.neighbours.iter().find(|own| own.id == id).map(|own| own.offset),
            holders: OnceCell::new(),
        }
    }

    fn may_name(&self, id: MethodId) -> bool {
        let (own, other) = (self.heading.signature, &self.index().method(id).signature);
        let is_forced = || overloads::are_forced(own, other, id.file == self.heading.file);
        self.heading.is_apart(self.index(), id) && (self.detector.policy.show_overloads || !is_forced())
    }

    fn twins(&self, id: MethodId) -> Vec<Twin> {
        let mut twins = self.detector.twins(id);
        twins.retain(|twin| twin.has_lens() && self.heading.is_apart(self.index(), twin.id));
        twins
    }

    fn find_neighbours(&self) -> Vec<Neighbour> {
        let others =
            self.index().methods_of(self.heading.file).filter(|&id| self.heading.is_apart(self.index(), id));
        let (above, below): (Vec<_>, Vec<_>) =
            others.partition(|&id| self.heading.follows(self.index().method(id)));
        let upwards = (1..).map(|step: i64| -step).zip(above.into_iter().rev());
        let all = upwards.chain((1..).zip(below)).map(|placed| (placed, -placed.0.abs() as f32));
        let neighbour = |(offset, id): (i64, MethodId)| {
            let code = &self.index().method(id).code;
            let weight = (4.0 * self.heading.name_likeness(code)).exp() / (offset.abs() as f32).sqrt();
            Neighbour { id, offset, twins: self.twins(id), tokens: code.body().len(), weight }
        };
        best(all, NEIGHBOURS).into_iter().map(neighbour).collect()
    }

    fn find_kin(&self) -> Vec<(MethodId, f32)> {
        let (index, own) = (self.index(), &self.heading);
        // In each other file, the twin of the nearest neighbour that has one there.
        let mut centres: Vec<MethodId> = Vec::new();
        for twin in self.neighbours.iter().flat_map(|neighbour| &neighbour.twins) {
            if twin.id.file != own.file && centres.iter().all(|id| id.file != twin.id.file) {
                centres.push(twin.id);
            }
        }
        let centres = best(centres.into_iter().map(|id| (id, self.links(id.file).count() as f32)), KIN_FILES);
        let is_adjacent = |id| self.neighbours.iter().take(2).any(|next| next.id == id);
        let marked = |centre: MethodId| {
            let links = self.links(centre.file).take(4).count() as f32;
            let first = (centre.index as usize).saturating_sub(KIN_METHODS / 2);
            let near = index.methods_of(centre.file).skip(first).take(KIN_METHODS);
            near.filter(|&id| self.may_show(index.entry(id)) && self.may_name(id)).map(move |id| {
                let other = index.method(id);
                let same_parameters = own.signature.parameters().eq(other.signature.parameters());
                let mark = own.name_likeness(&other.code)
                    + 0.25 * f32::from(same_parameters)
                    + 0.2 * f32::from(is_adjacent(id))
                    + 0.05 * links;
                ((id, mark), mark)
            })
        };
        best(
            self.neighbours.first().map(|nearest| nearest.id).into_iter().chain(centres).flat_map(marked),
            KIN,
        )
    }
}

/// With the header, since a method that is declared here can be called here.
fn sample(code: &Code) -> &[Token] {
    &code.tokens()[..code.tokens().len().min(SAMPLE)]
}
