//! What a teacher should look at in a pair: [`Class::evidence`].

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::traits::{OwnNames, Sort, Trait};
use super::{Class, SourceText};
use crate::java::{self, Lexed, lex};

/// Passages and quotations of each sort that are shown for one pair.
const SHOWN: usize = 8;
/// The heaviest methods or files of each side that are compared with the other's.
const COMPARED: usize = 200;
/// A longer passage is cut to about this, since aligning two is quadratic.
const MAX_PASSAGE_BYTES: u32 = 100_000;
/// Methods are shown, and not whole files, if they hold this share of what the files share.
const ENOUGH: f32 = 0.8;
/// A quotation has at least this share of the weight that it would have in two submissions only.
const RARE: f32 = 0.3;

/// A method, or a whole file.
#[derive(Clone)]
pub struct Passage<'t> {
    pub file: &'t SourceText,
    pub method: Option<String>,
    pub bytes: Range<u32>,
}

pub struct Evidence<'t> {
    /// No passage is in two. The one that shares most comes first.
    pub matches: Vec<[Passage<'t>; 2]>,
    /// In both submissions and in few others, as the first spells them.
    pub literals: Vec<&'t str>,
    pub comments: Vec<&'t str>,
}

struct Side<'t> {
    files: Vec<(&'t SourceText, Lexed)>,
    own: OwnNames<'t>,
}

type Weighed<'t> = (Passage<'t>, Vec<(Trait, f32)>);

impl Class {
    /// From the files of two of the class's submissions.
    pub fn evidence<'t>(&self, files: [&'t [SourceText]; 2]) -> Evidence<'t> {
        let sides = files.map(Side::new);
        let [a, b] = sides.each_ref().map(Side::traits);
        let shared: FxHashMap<Trait, f32> = a
            .into_iter()
            .filter(|held| b.binary_search(held).is_ok())
            .map(|held| (held, self.weight(held)))
            .collect();
        let [(methods, in_methods), (files, in_files)] = [true, false]
            .map(|by_method| best_matches(sides.each_ref().map(|side| side.passages(by_method, &shared))));
        let mut matches = if in_methods >= ENOUGH * in_files { methods } else { files };
        matches.truncate(SHOWN);

        let rarity = |held: &Trait| shared.get(held).map_or(0.0, |weight| weight / held.sort.weight());
        let lexed = || sides[0].files.iter().map(|(file, lexed)| (file.text.as_str(), lexed));
        let literals = lexed().flat_map(|(text, lexed)| {
            lexed
                .lexemes
                .iter()
                .filter(|lexeme| lexeme.kind().is_literal())
                .map(|lexeme| &text[lexeme.bytes()])
        });
        let comments =
            lexed().flat_map(|(text, lexed)| lexed.comments.iter().map(|bytes| &text[bytes.clone()]));
        let mean_rarity = |comment: &str| {
            let remarks = Trait::remarks(comment);
            remarks.iter().map(rarity).sum::<f32>() / remarks.len().max(1) as f32
        };
        Evidence {
            matches,
            literals: rarest(literals, |literal| rarity(&Trait::literal(literal))),
            comments: rarest(comments, mean_rarity),
        }
    }
}

impl<'t> Side<'t> {
    fn new(files: &'t [SourceText]) -> Side<'t> {
        let files: Vec<_> = files.iter().map(|file| (file, lex(&file.text))).collect();
        Side { own: OwnNames::of(files.iter().map(|(file, lexed)| (file.text.as_str(), lexed))), files }
    }

    fn traits(&self) -> Vec<Trait> {
        self.own
            .traits(self.files.iter().map(|(file, lexed)| (file.text.as_str(), lexed, 0..file.text.len())))
    }

    /// Each with those of its traits that both submissions have. Uses are left out, since they
    /// are numbered through the whole submission.
    fn passages(&self, by_method: bool, shared: &FxHashMap<Trait, f32>) -> Vec<Weighed<'t>> {
        let mut passages = Vec::new();
        for &(file, ref lexed) in &self.files {
            let mut weigh = |method: Option<String>, bytes: Range<u32>| {
                let end = bytes.end.min(bytes.start + MAX_PASSAGE_BYTES);
                let bytes = bytes.start..file.text.floor_char_boundary(end as usize) as u32;
                let traits =
                    self.own.traits([(file.text.as_str(), lexed, bytes.start as usize..bytes.end as usize)]);
                let traits = traits.into_iter().filter(|held| held.sort != Sort::Use);
                let weighed = traits.filter_map(|held| Some((held, *shared.get(&held)?))).collect();
                passages.push((Passage { file, method, bytes }, weighed));
            };
            if by_method {
                let methods = java::parse(&file.text, 0).unwrap_or_default().methods;
                for method in methods.into_iter().filter(|method| method.parent.is_none()) {
                    weigh(Some(method.signature.qualified_name().to_owned()), method.bytes);
                }
            } else if let (Some(first), Some(last)) = (lexed.lexemes.first(), lexed.lexemes.last()) {
                weigh(None, first.start..last.end);
            }
        }
        let total = |(_, traits): &Weighed| traits.iter().map(|(_, weight)| weight).sum::<f32>();
        passages.sort_by(|a, b| total(b).total_cmp(&total(a)));
        passages.truncate(COMPARED);
        passages
    }
}

/// Pairs passages greedily, and gives the weight of the distinct traits that the pairs share.
fn best_matches<'t>([a, b]: [Vec<Weighed<'t>>; 2]) -> (Vec<[Passage<'t>; 2]>, f32) {
    let in_both = |i: usize, j: usize| {
        let others = &b[j].1;
        a[i].1.iter().filter(move |(held, _)| others.binary_search_by_key(held, |other| other.0).is_ok())
    };
    let every = (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j)));
    let mut pairs: Vec<(f32, usize, usize)> =
        every.map(|(i, j)| (in_both(i, j).map(|(_, weight)| weight).sum(), i, j)).collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Any two passages share a little.
    let least = pairs.first().map_or(0.0, |best| best.0 / 20.0);
    let (mut taken, mut counted) = ([vec![false; a.len()], vec![false; b.len()]], FxHashSet::default());
    let (mut matches, mut total) = (Vec::new(), 0.0);
    for (weight, i, j) in pairs {
        if weight > least && !taken[0][i] && !taken[1][j] {
            (taken[0][i], taken[1][j]) = (true, true);
            total += in_both(i, j)
                .filter(|(held, _)| counted.insert(*held))
                .map(|(_, weight)| weight)
                .sum::<f32>();
            matches.push([a[i].0.clone(), b[j].0.clone()]);
        }
    }
    (matches, total)
}

fn rarest<'t>(quotations: impl Iterator<Item = &'t str>, rarity: impl Fn(&str) -> f32) -> Vec<&'t str> {
    let mut seen = FxHashSet::default();
    let distinct = quotations.filter(|&quotation| seen.insert(quotation));
    let mut rare: Vec<_> =
        distinct.map(|text| (rarity(text), text)).filter(|&(rarity, _)| rarity >= RARE).collect();
    rare.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.len().cmp(&a.1.len())));
    rare.into_iter().take(SHOWN).map(|(_, text)| text).collect()
}
