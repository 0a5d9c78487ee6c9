//! The named features of a draft and a method that it may be the start of.

use std::path::Path;

use rapidfuzz::distance::indel;

use super::EARLY_PERCENT;
use super::heading::{Header, shared_words};
use super::likeness::{Detail, Likeness};
use super::rivals::Rivals;
use super::surroundings::{Acquaintance, Neighbour, SAMPLE, Surroundings};
use super::typed::{Typed, depth, spellings, statement_ends};
use crate::index::{MethodId, SourceFile, rarity};
use crate::java::{Code, CodeKind, Counts, Kind, Method, words};
use crate::similarity::{View, log};

pub const FEATURE_COUNT: usize = NAMES.len();

pub type Features = [f32; FEATURE_COUNT];

struct Evidence<'a> {
    around: &'a Surroundings<'a>,
    typed: &'a Typed<'a>,
    other: &'a Acquaintance,
    method: &'a Method,
    code: &'a Code,
    header: Header<'a>,
    /// The draft's and the candidate's.
    files: [&'a SourceFile; 2],
    file_words: [Vec<&'a str>; 2],
    like: &'a Likeness,
    detail: Detail,
    rivals: &'a Rivals,
}

pub(super) fn of(
    around: &Surroundings,
    typed: &Typed,
    other: &Acquaintance,
    like: &Likeness,
    rivals: &Rivals,
) -> Features {
    let method = around.index().method(other.id);
    let files = [around.heading.file, other.id.file].map(|file| around.index().file(file));
    let file_words = files.map(|file| words(stem(&file.path)).collect());
    let (code, header, detail) = (&method.code, Header::of(&method.code), Detail::of(typed, &method.code));
    values(&Evidence { around, typed, other, method, code, header, files, file_words, like, detail, rivals })
}

macro_rules! features {
    ($pair:ident, $own:ident, $counts:ident; $($name:ident = $value:expr;)+) => {
        pub(super) const NAMES: &[&str] = &[$(stringify!($name)),+];

        fn values($pair: &Evidence) -> Features {
            let ($own, $counts) = (&$pair.around.heading, &$pair.typed.counts);
            [$(f32::from($value)),+]
        }
    };
}

features! { pair, own, typed;
    // The draft.
    typed_tokens = size(pair.typed.tokens.len());
    typed_decisions = size(typed.decisions() as usize);
    typed_depth = size(depth(pair.typed.tokens));
    typed_variety = share(pair.typed.shingles.list.len() as u32, typed.tokens);
    typed_novelty = mean(pair.typed.holders.iter().map(|&holders| f32::from(holders == 0)));
    own_constructor = own.kind == CodeKind::Constructor;
    own_object_method = own.is_object_method;
    own_annotated = own.header.has(Kind::At);
    own_void = own.header.has(Kind::Void);
    neighbours = size(pair.around.neighbours.len());
    twinned_neighbours = pair.of_neighbours(pair.around.neighbours.iter().filter(|one| !one.twins.is_empty()));

    // The candidate, and whether it is a thing that people copy.
    tokens = size(pair.code.body().len());
    decisions = size(pair.code.counts().decisions() as usize);
    variety = pair.of_body(pair.code.shingles().len());
    calls = size(pair.code.counts().distinct.calls as usize);
    operators = pair.of_body(pair.code.counts().operators as usize);
    constructor = pair.code.kind == CodeKind::Constructor;
    object_method = pair.code.is_object_method();
    twins = pair.twins(|_| true);
    twins_here = pair.twins(|twin| twin.file == own.file);
    twins_of_this_name = pair.twins(|twin| *pair.code_of(twin).name == *own.signature.name());
    closest_twin = most(pair.other.twins.iter().map(|twin| twin.score.similarity.share() as f32));
    closest_twin_name = most(pair.other.twins.iter().map(|twin| own.name_likeness(pair.code_of(twin.id))));

    // The headers.
    same_name = *pair.code.name == *own.signature.name();
    name_words = pair.other.name_likeness;
    name_letters = indel::normalized_similarity(pair.code.name.bytes(), own.signature.name().bytes()) as f32;
    same_first_word = own.name_words.first() == pair.code.name_words().first();
    same_last_word = own.name_words.last() == pair.code.name_words().last();
    parameter_difference = size(own.signature.parameters().count().abs_diff(pair.method.signature.parameters().count()));
    same_modifiers = own.header.has_modifiers_of(pair.header);
    raw_header = pair.other.header_likeness;
    blank_header = own.likeness(pair.header, View::Blank);
    calls_draft = own.header.is_called_in(pair.code.body());
    called_by_draft = pair.header.is_called_in(pair.typed.tokens);

    // The places, and the neighbours' twins in the candidate's file.
    same_file = pair.other.id.file == own.file;
    adjacency = pair.other.offset.map_or(0.0, nearness);
    same_folder = pair.files[0].path.parent() == pair.files[1].path.parent();
    path_steps = size(steps(&pair.files[0].path, &pair.files[1].path));
    file_words = shared_words(&pair.file_words[0], &pair.file_words[1]);
    namesake_file = pair.other.id.file != own.file && pair.file_words[0] == pair.file_words[1];
    links = size(pair.linked().count());
    link_share = pair.of_neighbours(pair.linked());
    link_similarity = mean(pair.around.links(pair.other.id.file).map(|(_, twin)| twin.score.similarity.share() as f32));
    link_nearness = pair.linked().map(|one| nearness(one.offset)).sum::<f32>();
    parallel_links = pair.linked().filter(|one| pair.is_parallel(one)).map(|one| nearness(one.offset)).sum::<f32>().min(3.0);

    // How much of what has been typed the candidate has.
    raw_in_order = share(pair.like.in_order[View::Raw as usize], typed.tokens);
    blank_in_order = share(pair.like.in_order[View::Blank as usize], typed.tokens);
    calls_in_order = share(pair.like.in_order[View::Calls as usize], typed.tokens);
    work_in_order = share(pair.like.in_order[View::Work as usize], typed.work);
    work_length = size(pair.like.in_order[View::Work as usize] as usize);
    work_level = share(pair.like.in_order[View::Work as usize], typed.work.max(pair.level_counts().work));
    raw_in_runs = share(pair.like.in_runs[View::Raw as usize], typed.tokens - 3);
    blank_in_runs = share(pair.like.in_runs[View::Blank as usize], typed.tokens - 3);
    calls_in_runs = share(pair.like.in_runs[View::Calls as usize], typed.tokens - 3);
    raw_level = pair.like.level[View::Raw as usize];
    blank_level = pair.like.level[View::Blank as usize];
    verbatim_anywhere = pair.like.verbatim_anywhere;
    renamed_anywhere = pair.like.renamed_anywhere;
    called_names = share(pair.like.vocabulary.calls, typed.distinct.calls);
    identifiers = share(pair.like.vocabulary.names, typed.distinct.names);
    identifier_count = size(pair.like.vocabulary.names as usize);
    identifiers_anywhere = share(pair.detail.spellings.iter().filter(|token| token.kind == Kind::Name).count() as u32, typed.distinct.names);
    strings = share(pair.like.vocabulary.strings, typed.distinct.strings);
    raw_from_start = share(pair.detail.raw.from_start as u32, typed.tokens);
    blank_from_start = share(pair.detail.blank.from_start as u32, typed.tokens);
    raw_statements = share(pair.detail.raw.same as u32, typed.tokens);
    blank_statements = share(pair.detail.blank.same as u32, typed.tokens);
    raw_longest = size(pair.detail.raw.longest);
    calls_longest = size(pair.detail.calls.longest);
    blank_longest = size(pair.detail.blank.longest);
    first_shift = size(pair.detail.first_shift);
    last_shift = (pair.detail.reached + 2) as f32 / (typed.tokens + 2) as f32;
    last_statement = pair.detail.last_statement;

    // How much that says: few others have it, in the workspace or in this file.
    shingles = size(pair.detail.shingles.len());
    rare_start = pair.start_rarity().ln_1p();
    rare_share = (pair.start_rarity() + 0.1) / (pair.typed.holders.iter().copied().map(rarity).sum::<f32>() + 0.2);
    family_only = size(pair.detail.shingles.iter().filter(|&&(_, holders)| holders <= pair.family()).count());
    family_rarity = pair.detail.shingles.iter().map(|&(_, holders)| (rarity(holders) / rarity(pair.family())).min(1.0)).sum::<f32>().ln_1p();
    locally_rare_names = pair.local_rarity(pair.detail.spellings.iter().map(|token| token.raw()));
    locally_rare_shingles = pair.local_rarity(pair.detail.shingles.iter().map(|&(shingle, _)| shingle));

    // Whether the rest of it would be at home here.
    rest_rarity = mean(pair.other.holders.iter().skip(pair.typed.shingles.list.len()).map(|&holders| rarity(holders + 1)));
    rest_familiar = pair.familiar(pair.code.shingles().iter().skip(pair.typed.shingles.list.len()).take(SAMPLE).copied());
    names_familiar = pair.familiar(spellings(pair.typed.reach_of(pair.code)).map(|token| token.raw()));

    // How far the draft has got, and so whether the hint can wait for another statement.
    covered = pair.of_body(pair.like.in_order[View::Raw as usize] as usize);
    shingles_covered = pair.detail.shingles.len() as f32 / pair.code.shingles().len().max(1) as f32;
    progress = pair.of_body(pair.typed.tokens.len());
    reached = pair.of_body(pair.detail.reached);
    next_progress = pair.ahead(pair.like.level_end, 0);
    later_progress = pair.ahead(pair.like.level_end, 1);
    next_reached = pair.ahead(pair.detail.reached, 0);
    late = lateness(pair.of_body(pair.typed.tokens.len()));
    next_late = lateness(pair.ahead(pair.like.level_end, 0));
    later_late = lateness(pair.ahead(pair.like.level_end, 1));
    next_reached_late = lateness(pair.ahead(pair.detail.reached, 0));

    // The other candidates.
    allies = size(pair.rivals.close_allies);
    dissenters = size(pair.rivals.close_dissenters);
    support = pair.rivals.support;
    best_ally = pair.rivals.best_ally;
    lead = pair.rivals.lead;
    clear_lead = pair.rivals.clear_lead;
    code_lead = pair.rivals.code_lead;
    name_lead = pair.rivals.name_lead;
}

impl Evidence<'_> {
    fn code_of(&self, id: MethodId) -> &Code {
        &self.around.index().method(id).code
    }

    fn of_body(&self, tokens: usize) -> f32 {
        tokens as f32 / self.code.body().len() as f32
    }

    fn of_neighbours<T>(&self, some: impl Iterator<Item = T>) -> f32 {
        share(some.count() as u32, self.around.neighbours.len() as u32)
    }

    fn level_counts(&self) -> Counts {
        Counts::of(&self.code.body()[..self.like.level_end])
    }

    /// Twin lists are capped, and the draft may have taken a place in one. So the count stops earlier.
    fn twins(&self, test: impl Fn(MethodId) -> bool) -> f32 {
        size(self.other.twins.iter().filter(|twin| test(twin.id)).take(6).count())
    }

    fn family(&self) -> usize {
        1 + self.other.twins.len()
    }

    fn linked(&self) -> impl Iterator<Item = &Neighbour> {
        self.around.links(self.other.id.file).map(|(neighbour, _)| neighbour)
    }

    /// Whether a neighbour's twin stands to the candidate as the neighbour does to the draft.
    fn is_parallel(&self, neighbour: &Neighbour) -> bool {
        let (file, place) = (self.other.id.file, i64::from(self.other.id.index) + neighbour.offset);
        neighbour.twins.iter().any(|twin| twin.id.file == file && i64::from(twin.id.index) == place)
    }

    fn start_rarity(&self) -> f32 {
        self.detail.at_start.iter().map(|&(_, holders)| rarity(holders)).sum()
    }

    fn local_rarity(&self, symbols: impl Iterator<Item = u32>) -> f32 {
        let here = self.other.twins.iter().filter(|twin| twin.id.file == self.around.heading.file).count();
        let strangers = |symbol| self.around.users(symbol, self.other).saturating_sub(here as u32);
        symbols.map(|symbol| 1.0 / (1 + strangers(symbol)) as f32).sum::<f32>().ln_1p()
    }

    fn familiar(&self, symbols: impl Iterator<Item = u32>) -> f32 {
        mean(symbols.map(|symbol| f32::from(self.around.users(symbol, self.other) > 0)))
    }

    /// The share of the candidate up to the end of a statement after `from`, with some skipped.
    fn ahead(&self, from: usize, skipped: usize) -> f32 {
        let rest = self.code.body().get(from..).unwrap_or_default();
        statement_ends(rest).nth(skipped).map_or(1.0, |end| self.of_body(from + end))
    }
}

/// From 0 to 1, as a share of a body passes from early to late.
fn lateness(progress: f32) -> f32 {
    (0.5 + 5.0 * (progress - EARLY_PERCENT as f32 / 100.0)).clamp(0.0, 1.0)
}

fn size(count: usize) -> f32 {
    log(count as u32 + 1)
}

/// A share of few is drawn towards a half.
fn share(part: u32, whole: u32) -> f32 {
    (part as f32 + 0.5) / (whole as f32 + 1.0)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}

fn most(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

fn nearness(offset: i64) -> f32 {
    1.0 / offset.abs() as f32
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// Up and down from one file to another.
fn steps(a: &Path, b: &Path) -> usize {
    let shared = a.components().zip(b.components()).take_while(|(a, b)| a == b).count();
    a.components().count() + b.components().count() - 2 * shared
}
