//! The search of a whole workspace, which the server does in slices between edits: [`Search`].

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::commons::Commons;
use super::pieces::{Piece, idlers, neighbours};
use super::{Features, Sign, sharers};
use crate::clones::{Detector, Survey};
use crate::index::{FileId, Role};
use crate::java::Token;

/// What a search is of, and how it reads.
pub struct Ground<'a> {
    pub detector: &'a Detector,
    pub survey: &'a Survey,
    /// The share of two methods, or of the block around a sign, that must match.
    pub least: f64,
    /// Gives the text that a file was indexed from.
    pub texts: &'a (dyn Fn(FileId) -> Option<Cow<'a, str>> + Sync),
}

/// Reads each file for what it repeats of itself, and then compares the pairs. It is valid until the
/// index changes.
#[derive(Default)]
pub struct Search {
    /// Those still to be read. None before the first step.
    files: Option<Vec<FileId>>,
    /// The small pieces that may have been copied from another file.
    small: Vec<Piece>,
    commons: Commons,
    /// Those still to be compared, by the file of the first. None until the files are read.
    pairs: Option<Vec<[Piece; 2]>>,
}

/// What one file gives.
struct Reading<T> {
    /// Within the file.
    found: Vec<T>,
    /// Those that may have been copied from another file.
    small: Vec<Piece>,
    words: FxHashSet<Token>,
}

/// What is made of the signs of one pair.
pub trait Judge<T>: Fn([&Piece; 2], Vec<(Sign, Features)>) -> Option<T> + Sync {}
impl<T, F: Fn([&Piece; 2], Vec<(Sign, Features)>) -> Option<T> + Sync> Judge<T> for F {}

impl Search {
    /// All of it at once.
    pub fn run<T: Send>(ground: &Ground, judge: &impl Judge<T>) -> Vec<T> {
        let mut search = Search::default();
        std::iter::from_fn(|| search.step(ground, usize::MAX, judge)).flatten().collect()
    }

    /// Reads `slice` files, or compares eight times as many pairs. None once all is done.
    pub fn step<T: Send>(&mut self, ground: &Ground, slice: usize, judge: &impl Judge<T>) -> Option<Vec<T>> {
        let files = self.files.get_or_insert_with(|| ground.detector.index.files());
        if !files.is_empty() {
            let files = files.split_off(files.len().saturating_sub(slice));
            let read =
                files.into_par_iter().rev().with_max_len(16).filter_map(|file| ground.read(file, judge));
            let mut found = Vec::new();
            for reading in read.collect::<Vec<_>>() {
                found.extend(reading.found);
                self.small.extend(reading.small);
                self.commons.add(reading.words);
            }
            return Some(found);
        }
        let pairs = self.pairs.get_or_insert_with(|| {
            ground.detector.close_pairs(ground.survey, std::mem::take(&mut self.small))
        });
        let pairs = pairs.split_off(pairs.len().saturating_sub(slice.saturating_mul(8)));
        let by_file: Vec<_> = pairs.chunk_by(|a, b| a[0].file() == b[0].file()).collect();
        let found = by_file
            .into_par_iter()
            .with_max_len(4)
            .flat_map_iter(|pairs| ground.compare(pairs, &self.commons, judge));
        (!pairs.is_empty()).then(|| found.collect())
    }
}

impl Ground<'_> {
    fn read<T>(&self, file: FileId, judge: &impl Judge<T>) -> Option<Reading<T>> {
        let (detector, index) = (self.detector, &self.detector.index);
        let source = index.file(file);
        let role = Role { test: source.test, generated: source.generated, suppressed: false };
        let text = detector.policy.shows(role).then(|| (self.texts)(file))??;
        let mut small = detector.small_pieces(file, &text);
        let indexed: Vec<Piece> =
            index.methods_of(file).filter(|&id| detector.is_shown(id)).map(Piece::Indexed).collect();
        let pieces: Vec<&Piece> = small.iter().chain(&indexed).collect();
        let codes: Vec<_> = pieces.iter().map(|piece| &*piece.method(index).code).collect();
        let mut pairs = neighbours(&codes[..small.len()]);
        // Two of the index are compared later, if they are close.
        pairs.extend(idlers(&codes).into_iter().filter(|pair| pair[0] < small.len()));
        // Paired with itself, a piece is searched for what it repeats.
        pairs.extend((0..pieces.len()).map(|at| [at; 2]));
        pairs.sort_unstable();
        pairs.dedup();
        let found = pairs
            .into_iter()
            .map(|pair| pair.map(|at| pieces[at]))
            .filter_map(|pair| judge(pair, detector.signs(pair, [&text; 2], self.least, &Commons::default())))
            .collect();
        let words = Commons::words(codes.iter().map(|code| code.body()));
        small.retain(|piece| sharers::is_telling(piece.method(index).code.body()));
        Some(Reading { found, small, words })
    }

    fn compare<T>(&self, pairs: &[[Piece; 2]], commons: &Commons, judge: &impl Judge<T>) -> Vec<T> {
        let mut texts = FxHashMap::default();
        let compare = |pair: &[Piece; 2]| {
            let files = pair.each_ref().map(Piece::file);
            for file in files {
                texts.entry(file).or_insert_with(|| (self.texts)(file));
            }
            let [a, b] = files.map(|file| texts[&file].as_deref());
            judge(pair.each_ref(), self.detector.signs(pair.each_ref(), [a?, b?], self.least, commons))
        };
        pairs.iter().filter_map(compare).collect()
    }
}
