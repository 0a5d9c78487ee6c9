//! The named features of a draft and a method that it may be the start of.

use std::path::Path;

use rapidfuzz::distance::indel;

use super::EARLY_PERCENT;
use super::heading::declared;
use super::likeness::{Detail, Likeness};
use super::outlook::Outlook;
use super::rivals::{Candidate, Rivals};
use super::splice::{Matches, Splice};
use super::surroundings::{Acquaintance, Neighbour, Surroundings};
use super::typed::{Typed, depth, statement_ends};
use crate::index::{MethodId, rarity};
use crate::java::{Code, CodeKind, Counts, Kind, Method, Signature, Token, words};
use crate::similarity::{View, log, shared_words};

pub const FEATURE_COUNT: usize = NAMES.len();

pub type Features = [f32; FEATURE_COUNT];

/// With more holders than this, a shingle says nothing.
const COMMON: usize = 5000;
/// Twin lists are capped, and the draft may have taken a place in one. So their count stops earlier.
const COUNTED_TWINS: usize = 6;

struct Evidence<'a> {
    around: &'a Surroundings<'a>,
    typed: &'a Typed<'a>,
    other: &'a Acquaintance,
    method: &'a Method,
    code: &'a Code,
    /// Of the draft's file and the candidate's.
    file_words: [Vec<&'a str>; 2],
    like: &'a Likeness,
    detail: Detail,
    splice: Splice,
    outlook: Outlook<'a>,
    rest: Counts,
    /// How many runs of the rest the draft has already, by [`View`].
    repeats: [u32; 4],
    rivals: &'a Rivals<'a>,
}

pub(super) fn of(
    around: &Surroundings,
    typed: &Typed,
    Candidate { known: other, code, like }: Candidate,
    rivals: &Rivals,
) -> Features {
    let method = around.index().method(other.id);
    let files = [around.heading.file, other.id.file].map(|file| around.index().file(file));
    let file_words = files.map(|file| words(stem(&file.path)).collect());
    let splice = Splice::of(typed, code);
    let outlook = Outlook::of(around.heading.header, typed, (other, code), &splice);
    values(&Evidence {
        around,
        typed,
        other,
        method,
        code,
        file_words,
        like,
        detail: Detail::of(typed, code),
        splice,
        rest: Counts::of(outlook.rest),
        repeats: typed.pattern.overlap(outlook.rest).shingles.map(|found| found[1]),
        outlook,
        rivals,
    })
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
    typed_depth = size(depth(pair.typed.tokens));
    typed_variety = share(pair.typed.shingles.list.len() as u32, typed.tokens);
    typed_novelty = mean(pair.typed.holders.iter().map(|&holders| f32::from(holders == 0)));
    typed_loops = size(typed.loops as usize);
    typed_tries = occurrences(Kind::Try, pair.typed.tokens);
    typed_statements = size(typed.statements as usize);
    typed_branches = size(typed.branches as usize);
    typed_assignments = share(typed.assignments, typed.tokens);
    typed_calls = share(typed.calls, typed.tokens);
    opens_block = pair.typed.tokens.last().is_some_and(|token| token.kind == Kind::OpenBrace);
    since_exit = size(pair.typed.tokens.iter().rev().take_while(|token| !matches!(token.kind, Kind::Return | Kind::Throw)).count());
    own_constructor = own.kind == CodeKind::Constructor;
    own_object_method = own.is_object_method;
    own_annotated = own.header.has(Kind::At);

    // Where it is written.
    neighbours = size(pair.around.neighbours.len());
    typical_twinning = pair.around.typical(0.3, |one| f32::from(!one.twins.is_empty()));
    typical_length = pair.around.typical(4.5, |one| size(one.tokens));

    // The candidate, and whether it is a thing that people copy.
    variety = pair.of_body(pair.code.shingles().len());
    operators = pair.of_body(pair.code.counts().operators as usize);
    constructor = pair.code.kind == CodeKind::Constructor;
    object_method = pair.code.is_object_method();
    twins = size(pair.other.twins.len().min(COUNTED_TWINS));
    closest_twin_name = most(pair.other.twins.iter().map(|twin| own.name_likeness(pair.code_of(twin.id))));

    // The headers.
    same_name = *pair.code.name == *own.signature.name();
    name_words = pair.other.name_likeness;
    name_letters = indel::normalized_similarity(pair.code.name.bytes(), own.signature.name().bytes()) as f32;
    own_words = size(own.name_words.iter().filter(|word| !pair.code.name_words().contains(word)).count());
    their_words = size(pair.code.name_words().iter().filter(|word| !own.name_words.contains(word)).count());
    parameter_difference = size(own.signature.parameters().count().abs_diff(pair.method.signature.parameters().count()));
    same_modifiers = own.header.has_modifiers_of(pair.outlook.header);
    same_result = own.header.result() == pair.outlook.header.result();
    same_throws = own.header.throws().eq(pair.outlook.header.throws());
    raw_header = pair.other.header_likeness;
    blank_header = own.likeness(pair.outlook.header, View::Blank);
    header_excess = size(own.header.tokens.len()) - size(pair.outlook.header.tokens.len());
    calls_draft = own.header.is_called_in(pair.code.body());

    // The places, and the neighbours' twins in the candidate's file.
    same_file = pair.other.id.file == own.file;
    adjacency = pair.other.offset.map_or(0.0, nearness);
    file_words = shared_words(&pair.file_words[0], &pair.file_words[1]);
    class_words = shared_words(&class_words(own.signature), &class_words(&pair.method.signature));
    namesake_file = pair.other.id.file != own.file && pair.file_words[0] == pair.file_words[1];
    link_similarity = mean(pair.around.links(pair.other.id.file).map(|(_, twin)| twin.score.similarity.share() as f32));
    parallel_links = pair.around.neighbours.iter().filter(|one| pair.is_parallel(one)).map(|one| nearness(one.offset)).sum::<f32>().min(3.0);
    typical_link = pair.around.typical(0.1, |one| f32::from(one.twins.iter().any(|twin| twin.id.file == pair.other.id.file)));

    // How much of what has been typed the candidate has.
    work_length = size(pair.in_order(View::Work) as usize);
    raw_level = pair.like.level[View::Raw as usize];
    blank_level = pair.like.level[View::Blank as usize];
    verbatim_anywhere = pair.like.verbatim_anywhere;
    renamed_anywhere = pair.like.renamed_anywhere;
    called_names = share(pair.like.vocabulary.calls, typed.distinct.calls);
    identifier_count = size(pair.like.vocabulary.names as usize);
    own_locals = size(pair.typed.locals.iter().filter(|name| !pair.outlook.is_in_candidate(name)).count());
    omitted_names = size(pair.outlook.omitted_names().count());
    blank_from_start = share(pair.detail.blank.from_start as u32, typed.tokens);
    calls_longest = size(pair.detail.calls.longest);
    blank_longest = size(pair.detail.blank.longest);

    // How the two differ up to where the draft has got.
    spliced_raw = share(pair.spliced(View::Raw), typed.tokens);
    spliced_theirs = share(pair.spliced(View::Raw), pair.splice.reached as u32);
    spliced_calls = share(pair.spliced(View::Calls), typed.tokens.max(pair.splice.reached as u32));
    spliced_work = share(pair.spliced(View::Work), typed.work.max(Counts::of(pair.outlook.start).work));
    spliced_runs = share(pair.splice.in_runs, typed.tokens);
    inserted = size((typed.tokens - pair.spliced(View::Blank)) as usize);
    deleted = size(pair.splice.reached.saturating_sub(pair.spliced(View::Blank) as usize));
    raw_breaks = size(pair.splice.raw.breaks());
    blank_breaks = size(pair.splice.blank.breaks());
    raw_latest = pair.latest(&pair.splice.raw, 8);
    raw_lately = pair.latest(&pair.splice.raw, 20);
    blank_latest = pair.latest(&pair.splice.blank, 8);
    blank_lately = pair.latest(&pair.splice.blank, 20);
    same_depth = depth(pair.typed.tokens) == depth(pair.outlook.start);
    same_ending = pair.typed.tokens.last() == pair.outlook.start.last();
    swaps = size(pair.outlook.swaps.len());
    swapped_calls = size(pair.outlook.swaps.iter().filter(|swap| swap.own.kind == Kind::Call).count());
    swapped_literals = size(pair.outlook.swaps.iter().filter(|swap| swap.own.kind.is_literal()).count());
    crossed_swaps = size(pair.outlook.swaps.iter().filter(|swap| pair.outlook.is_crossed(swap)).count());
    repeated_swaps = size(pair.outlook.repeated_swaps);

    // How much that says: few others have it, in the workspace or in this file.
    shingles = size(pair.detail.shingles.len());
    rarest = size(pair.detail.shingles.iter().map(|&(_, holders)| holders).fold(COMMON, usize::min));
    family_rarity = pair.detail.shingles.iter().map(|&(_, holders)| (rarity(holders) / rarity(1 + pair.other.twins.len())).min(1.0)).sum::<f32>().ln_1p();
    locally_rare_names = pair.local_rarity(pair.like.spellings.iter().map(|token| token.raw()));
    locally_rare_shingles = pair.local_rarity(pair.detail.shingles.iter().map(|&(shingle, _)| shingle));

    // Whether the rest of it would be at home here.
    rest_rarity = mean(pair.around.holders(pair.other).iter().skip(pair.typed.shingles.list.len()).map(|holders| rarity(holders + 1)));
    rest_loops = size(pair.rest.loops as usize);
    rest_branches = size(pair.rest.branches as usize);
    rest_catches = occurrences(Kind::Catch, pair.outlook.rest);
    rest_throws = occurrences(Kind::Throw, pair.outlook.rest);
    rest_locals = size(declared(pair.outlook.rest).count());
    rest_assignments = share(pair.rest.assignments, pair.rest.tokens);
    rest_calls = share(pair.rest.calls, pair.rest.tokens);
    rest_literals = share(pair.rest.literals, pair.rest.tokens);
    raw_repeats = share(pair.repeats[View::Raw as usize], pair.rest.tokens);
    blank_repeats = share(pair.repeats[View::Blank as usize], pair.rest.tokens);
    calls_repeats = share(pair.repeats[View::Calls as usize], pair.rest.tokens);
    known_uses = pair.of_uses(pair.outlook.uses.iter().filter(|token| pair.outlook.is_in_draft(token)).count());
    near_known_uses = mean(pair.outlook.uses.iter().take(12).map(|token| f32::from(pair.outlook.is_in_draft(token))));
    usable_uses = pair.of_uses(pair.outlook.uses.iter().filter(|token| pair.outlook.is_in_draft(token) || pair.is_familiar(token)).count());
    orphans = pair.of_uses(pair.outlook.orphans.len());
    swapped_orphans = pair.of_rest(pair.outlook.orphans.iter().filter(|token| pair.outlook.is_swapped(token)).count());
    lost_orphans = pair.of_rest(pair.outlook.orphans.iter().filter(|token| !pair.outlook.is_swapped(token)).count());
    strangers = size(pair.strangers().filter(|name| name.kind == Kind::Name).count());
    foreign_members = size(pair.around.count_at_home(pair.other.id, pair.strangers()));
    common_members = size(if pair.other.id.file == own.file { 0 } else { pair.outlook.newcomers.len() - pair.strangers().count() });
    live_variables = size(pair.outlook.live.len());
    missing_variables = pair.of_rest(pair.outlook.uses_of_missing());
    retyped_variables = pair.of_rest(pair.outlook.uses_of_retyped());
    awaited_variables = size(pair.outlook.unused().filter(|name| pair.outlook.is_awaited(name)).count());
    stray_variables = size(pair.outlook.unused().filter(|name| !pair.outlook.is_awaited(name)).count());
    unused_locals = size(pair.typed.unused_locals.len());
    stray_locals = size(pair.typed.unused_locals.iter().filter(|name| !pair.outlook.is_coming(name)).count());
    stray_parameters = size(pair.typed.unused_parameters.iter().filter(|name| !pair.outlook.is_coming(name)).count());
    lacking_parameters = size(pair.outlook.lacking_parameters().count());
    best_case = pair.best_case();

    // How far the draft has got, and so whether the hint can wait for another statement.
    covered = pair.of_body(pair.in_order(View::Raw) as usize);
    shingles_covered = pair.detail.shingles.len() as f32 / pair.code.shingles().len().max(1) as f32;
    names_covered = share(pair.splice.names, pair.code.counts().distinct.names + pair.code.counts().distinct.calls);
    progress = pair.of_body(pair.typed.tokens.len());
    reached = pair.of_body(pair.splice.reached);
    shift = size(pair.splice.reached) - size(pair.typed.tokens.len());
    left = size(pair.left());
    next_progress = pair.ahead(pair.like.level_end);
    next_reached = pair.ahead(pair.splice.reached);
    own_progress = pair.own_progress(0);
    own_next_progress = pair.own_progress(1);
    late = lateness(pair.of_body(pair.typed.tokens.len()));
    next_late = lateness(pair.ahead(pair.like.level_end));
    next_reached_late = lateness(pair.ahead(pair.splice.reached));
    own_late = lateness(pair.own_progress(0));
    own_next_late = lateness(pair.own_progress(1));
    own_later_late = lateness(pair.own_progress(2));

    // The other candidates.
    rivals = pair.rivals.weight().ln_1p();
    twinned_rivals = pair.rivals.mean(0.5, |rival| f32::from(!rival.candidate.known.twins.is_empty()));
    same_rest = pair.rivals.mean(0.3, |rival| rival.same_rest);
    dissenting_rest = pair.rivals.mean(0.0, |rival| if rival.is_ally { 0.0 } else { rival.same_rest });
    rival_length = pair.rivals.mean(size(pair.code.body().len()), |rival| size(rival.candidate.code.body().len())) - size(pair.typed.tokens.len());
    rival_headers = pair.rivals.mean(0.0, |rival| rival.candidate.known.header_likeness);
    exclusive = pair.rivals.exclusive(&pair.like.spellings).ln_1p();
    clear_lead = pair.rivals.lead();
}

impl Evidence<'_> {
    fn code_of(&self, id: MethodId) -> &Code {
        &self.around.index().method(id).code
    }

    fn of_body(&self, tokens: usize) -> f32 {
        tokens as f32 / self.code.body().len() as f32
    }

    fn of_uses(&self, some: usize) -> f32 {
        share(some as u32, self.outlook.uses.len() as u32)
    }

    fn of_rest(&self, tokens: usize) -> f32 {
        share(tokens as u32, self.rest.tokens)
    }

    fn in_order(&self, view: View) -> u32 {
        self.like.in_order[view as usize]
    }

    fn spliced(&self, view: View) -> u32 {
        self.splice.in_order[view as usize]
    }

    /// The share of the last few typed tokens that match.
    fn latest(&self, matches: &Matches, tokens: usize) -> f32 {
        let tokens = tokens.min(self.typed.tokens.len());
        share(matches.since(self.typed.tokens.len() - tokens) as u32, tokens as u32)
    }

    /// Whether a neighbour's twin stands to the candidate as the neighbour does to the draft.
    fn is_parallel(&self, neighbour: &Neighbour) -> bool {
        let (file, place) = (self.other.id.file, i64::from(self.other.id.index) + neighbour.offset);
        neighbour.twins.iter().any(|twin| twin.id.file == file && i64::from(twin.id.index) == place)
    }

    fn local_rarity(&self, symbols: impl Iterator<Item = u32>) -> f32 {
        let here = self.other.twins.iter().filter(|twin| twin.id.file == self.around.heading.file).count();
        let strangers = |symbol| self.around.users(symbol, self.other).saturating_sub(here as u32);
        symbols.map(|symbol| 1.0 / (1 + strangers(symbol)) as f32).sum::<f32>().ln_1p()
    }

    fn is_familiar(&self, token: &Token) -> bool {
        self.around.users(token.raw(), self.other) > 0
    }

    fn strangers(&self) -> impl Iterator<Item = Token> {
        self.outlook.newcomers.iter().copied().filter(|name| !self.is_familiar(name))
    }

    /// The candidate's tokens after where the draft has got to.
    fn left(&self) -> usize {
        self.code.body().len() - self.outlook.start.len()
    }

    /// How alike the two end up if the draft goes on as the candidate does, as far as its names allow.
    fn best_case(&self) -> f32 {
        let kept = 1.0 - self.outlook.orphans.len() as f32 / self.outlook.rest.len() as f32;
        let same = self.spliced(View::Raw) as f32 + kept * self.left() as f32;
        2.0 * same / (self.typed.tokens.len() + self.left() + self.code.body().len()) as f32
    }

    /// The share of the draft that is then typed, after some more statements.
    fn own_progress(&self, statements: usize) -> f32 {
        let mut ends = std::iter::once(0).chain(statement_ends(self.outlook.rest));
        let more = ends.nth(statements).unwrap_or(self.left());
        (self.typed.tokens.len() + more) as f32 / (self.typed.tokens.len() + self.left()) as f32
    }

    /// The share of the candidate up to the end of the statement after `from`.
    fn ahead(&self, from: usize) -> f32 {
        let rest = self.code.body().get(from..).unwrap_or_default();
        statement_ends(rest).next().map_or(1.0, |end| self.of_body(from + end))
    }
}

/// From 0 to 1, as a share of a body passes from early to late.
fn lateness(progress: f32) -> f32 {
    (0.5 + 5.0 * (progress - EARLY_PERCENT as f32 / 100.0)).clamp(0.0, 1.0)
}

fn size(count: usize) -> f32 {
    log(count as u32 + 1)
}

fn occurrences(kind: Kind, tokens: &[Token]) -> f32 {
    size(tokens.iter().filter(|token| token.kind == kind).count())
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

fn class_words(signature: &Signature) -> Vec<&str> {
    words(signature.class_name()).collect()
}
