//! The method that a half-typed one is turning into: [`Detector::beginning`].

use rustc_hash::FxHashSet;

use super::Detector;
use super::correspondence::body_start;
use crate::index::{Entry, FileId, MethodId, may_be_clones};
use crate::java::{Code, CodeKind, Counts, Kind, Method, Token, shingles, words};
use crate::similarity::{Pattern, View, aligned};

/// Fewer tokens say too little.
pub const MIN_TYPED_TOKENS: usize = 8;
const SCORED: usize = 12;

pub const BEGINNING_FEATURES: usize = 30;

/// Fitted to replays of the training projects, by `examples/replay_typing`.
const WEIGHTS: [f32; BEGINNING_FEATURES] = [
    -1.22, 12.62, 5.57, -0.66, 1.09, 7.74, 1.94, 2.15, 5.23, 3.2, -3.62, 3.3, -2.15, -2.91, 4.0, 0.1, 2.08,
    -7.75, -17.3, 0.61, 0.63, -0.04, 0.67, 6.15, 2.09, 8.72, 3.29, 2.58, 2.78, 0.27,
];
const MIN_WEIGHT: f32 = 39.86;
/// A hint that one of the last few statements gave outlasts this much of a fall, so that it does not blink.
const SLACK: f32 = 6.0;
const REMEMBERED_STATEMENTS: usize = 6;

/// A method in the making. It need not be in the index, which keeps no short ones.
#[derive(Clone, Copy)]
pub struct Draft<'a> {
    pub file: FileId,
    pub method: &'a Method,
    pub indexed: Option<MethodId>,
    /// How many of the body's tokens have been typed.
    pub typed: usize,
}

/// A method that a draft may be the start of.
pub struct Continuation {
    pub id: MethodId,
    pub features: [f32; BEGINNING_FEATURES],
}

impl<'a> Draft<'a> {
    /// The whole statements, so that a verdict stands while the next one is typed. Closing braces at
    /// the end may be the editor's, and do not count.
    fn statements(&self) -> &'a [Token] {
        let typed = aligned(&self.method.code.body()[..self.typed]);
        let last = typed.iter().rposition(|token| matches!(token.kind, Kind::Semicolon | Kind::OpenBrace));
        &typed[..last.map_or(0, |last| last + 1)]
    }
}

impl Continuation {
    fn weight(&self) -> f32 {
        self.features.iter().zip(WEIGHTS).map(|(feature, weight)| feature * weight).sum()
    }
}

impl Detector {
    /// The method that a draft looks like the start of.
    pub fn beginning<'a>(&self, draft: Draft<'a>) -> Option<MethodId> {
        let best =
            |draft| self.continuations(draft).into_iter().min_by(|a, b| b.weight().total_cmp(&a.weight()));
        let now = best(draft).filter(|now| now.weight() >= MIN_WEIGHT - SLACK)?;
        let back =
            |draft: &Draft<'a>| Some(Draft { typed: draft.statements().len().checked_sub(1)?, ..*draft });
        let mut earlier =
            std::iter::successors(back(&draft), back).take(REMEMBERED_STATEMENTS).filter_map(best);
        (now.weight() >= MIN_WEIGHT || earlier.any(|then| then.id == now.id && then.weight() >= MIN_WEIGHT))
            .then_some(now.id)
    }

    /// The methods that are worth weighing against a draft.
    pub fn continuations(&self, draft: Draft) -> Vec<Continuation> {
        let (typed, code) = (draft.statements(), &draft.method.code);
        if typed.len() < MIN_TYPED_TOKENS || code.kind == CodeKind::Block || has_returned(typed) {
            return Vec::new();
        }
        let role = self.index.file(draft.file).role(draft.method);
        let subject = Typed::new(self, draft, typed);
        let is_wanted = |entry: &Entry| {
            self.policy.hides(role, entry.role).is_none() && goes_on(entry.code.body(), typed.len())
        };
        let entries = self.index.containing(&subject.shingles, draft.indexed, SCORED, is_wanted);
        let entries: Vec<_> = entries
            .into_iter()
            .map(|entry| (entry, subject.percent_in(&entry.code)))
            .filter(|&(_, percent)| percent >= 50)
            .collect();
        let rivals: Vec<&Code> =
            entries.iter().filter(|(_, percent)| *percent >= 90).map(|(entry, _)| &*entry.code).collect();
        let continuation = |(entry, _): (&Entry, u32)| {
            let id = self.shown_place(entry, draft)?;
            Some(Continuation {
                id,
                features: subject.features(self.index.method(id), id.file == draft.file, &rivals),
            })
        };
        entries.into_iter().filter_map(continuation).collect()
    }

    fn shown_place(&self, entry: &Entry, draft: Draft) -> Option<MethodId> {
        let is_shown = |&id: &MethodId| {
            let (other, same_file) = (self.index.method(id), id.file == draft.file);
            let is_forced = !self.policy.show_overloads
                && super::overloads::are_forced(&draft.method.signature, &other.signature, same_file);
            !(is_forced || same_file && other.overlaps(draft.method))
        };
        self.index.places(entry, MethodId { file: draft.file, index: 0 }, 8).iter().copied().find(is_shown)
    }
}

/// Whether a body has code after so many tokens.
fn goes_on(body: &[Token], typed: usize) -> bool {
    body.iter().skip(typed).any(|token| token.kind != Kind::CloseBrace)
}

/// Whether the last statement ends the method, which is then no start of anything.
fn has_returned(typed: &[Token]) -> bool {
    let count = |kind| typed.iter().filter(|token| token.kind == kind).count();
    let last =
        typed[..typed.len() - 1].rsplit(|token| token.kind.ends_statement()).next().unwrap_or_default();
    count(Kind::OpenBrace) == count(Kind::CloseBrace) + 1
        && last.first().is_some_and(|first| matches!(first.kind, Kind::Return | Kind::Throw))
}

/// What has been typed, prepared for comparison with many.
struct Typed<'a> {
    method: &'a Method,
    counts: Counts,
    pattern: Pattern,
    header: Pattern,
    shingles: Box<[u32]>,
    rarities: Vec<f32>,
}

impl<'a> Typed<'a> {
    fn new(detector: &Detector, draft: Draft<'a>, typed: &[Token]) -> Typed<'a> {
        let shingles = shingles::distinct(typed);
        Typed {
            method: draft.method,
            counts: Counts::of(typed),
            pattern: Pattern::new(typed),
            header: Pattern::new(header(&draft.method.code)),
            rarities: shingles.iter().map(|&shingle| detector.index.rarity(shingle, draft.indexed)).collect(),
            shingles,
        }
    }

    /// As much of a body as has been typed, with room for a statement or two that the draft has left out.
    fn start_of<'c>(&self, code: &'c Code) -> &'c [Token] {
        aligned(&code.body()[..code.body().len().min(self.counts.tokens as usize * 5 / 4 + 12)])
    }

    /// How much of what has been typed a method starts with.
    fn percent_in(&self, code: &Code) -> u32 {
        100 * self.pattern.overlap(self.start_of(code)).subsequence[View::Calls as usize] / self.counts.tokens
    }

    /// `rivals` are the methods that open alike. If they go separate ways, the draft is only a preamble.
    fn features(&self, other: &Method, same_file: bool, rivals: &[&Code]) -> [f32; BEGINNING_FEATURES] {
        let (own, body, typed) = (&self.method, other.code.body(), self.counts.tokens as usize);
        let start = self.start_of(&other.code);
        let rest: FxHashSet<u32> = shingles::shingles(&body[typed..]).collect();
        let agrees = |rival: &&&Code| {
            let shared = rival.shingles().iter().filter(|shingle| rest.contains(shingle)).count();
            2 * shared >= rest.len() && may_be_clones(rival, &other.code)
        };
        let others = rivals.iter().filter(|rival| rival.hash != other.code.hash);
        let (allies, dissenters): (Vec<&&Code>, Vec<&&Code>) = others.partition(agrees);
        let headers = [&own.code, &other.code].map(|code| header(code).len() as u32);
        let in_header = self.header.overlap(header(&other.code)).subsequence;
        let overlap = self.pattern.overlap(start);
        let theirs: FxHashSet<u32> = shingles::shingles(start).collect();
        let weighed = self.shingles.iter().zip(&self.rarities);
        let shared: f32 =
            weighed.filter(|(shingle, _)| theirs.contains(shingle)).map(|(_, rarity)| rarity).sum();
        let all: f32 = self.rarities.iter().sum();
        let share = |part: u32, whole: u32| (part as f32 + 0.5) / (whole as f32 + 1.0);
        let in_order = |view: View, whole| share(overlap.subsequence[view as usize], whole);
        let in_runs = |view: View| share(overlap.shingles[view as usize][0], self.counts.tokens);
        let same_start = own.code.body()[..typed]
            .iter()
            .zip(body)
            .take_while(|(a, b)| a.kind.blank() == b.kind.blank())
            .count();
        let size = (typed as f32).ln();
        [
            size,
            in_order(View::Raw, self.counts.tokens),
            in_order(View::Calls, self.counts.tokens),
            in_order(View::Calls, self.counts.tokens) * size,
            in_order(View::Work, self.counts.work),
            in_runs(View::Raw),
            in_runs(View::Calls),
            share(overlap.vocabulary.calls, self.counts.distinct.calls),
            share(overlap.vocabulary.names, self.counts.distinct.names),
            (1.0 + shared).ln(),
            (shared + 0.1) / (all + 0.2),
            (1.0 + overlap.subsequence[View::Work as usize] as f32).ln(),
            (body.len() as f32).ln(),
            f32::from(own.code.name == other.code.name),
            shared_words(&own.code.name, &other.code.name),
            f32::from(own.signature.parameters().eq(other.signature.parameters())),
            f32::from(same_file),
            f32::from(own.code.kind == CodeKind::Constructor || other.code.kind == CodeKind::Constructor),
            f32::from(own.code.is_object_method() || other.code.is_object_method()),
            (self.counts.branches + self.counts.loops).min(3) as f32,
            (1.0 + allies.len() as f32).ln(),
            (1.0 + dissenters.len() as f32).ln(),
            share(2 * in_header[View::Raw as usize], headers[0] + headers[1]),
            share(2 * in_header[View::Blank as usize], headers[0] + headers[1]),
            f32::from(same_file && own.code.name == other.code.name),
            (typed as f32 / body.len() as f32).min(0.6),
            shared_words(own.signature.owner(), other.signature.owner()) * f32::from(!same_file),
            f32::from(own.code.name == other.code.name) * in_order(View::Calls, self.counts.tokens),
            share(same_start as u32, self.counts.tokens),
            (1.0 + (self.counts.tokens - overlap.subsequence[View::Calls as usize]) as f32).ln(),
        ]
    }
}

fn header(code: &Code) -> &[Token] {
    aligned(&code.tokens()[..body_start(code)])
}

fn shared_words(a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|name| words(name).map(str::to_ascii_lowercase).collect::<Vec<_>>());
    a.iter().filter(|word| b.contains(word)).count() as f32 / a.len().max(b.len()).max(1) as f32
}
