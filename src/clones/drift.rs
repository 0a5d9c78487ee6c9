//! Changes to a method that its close twins did not get: [`Detector::drift`].
//!
//! Only the changed method's old version is needed. A twin "was not changed" if it still has the old
//! code and lacks the new, whatever else has happened to it.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::correspondence::{Correspondence, Uses, body_start};
use super::model::Scorer;
use super::{Detector, Hidden, Hunk, MAX_TWINS};
use crate::index::{Entry, FileId, MethodId, may_be_clones};
use crate::java::{Code, JavaFile, Kind, LineSpan, Method, Token};

/// How similar two methods were, at least, to be kept in step.
const CLOSE_PERCENT: u8 = 85;

/// A changed method, and the twins that it has left behind.
#[derive(Clone, Debug)]
pub struct Drift {
    pub method: MethodId,
    /// Its index among the methods of the old file.
    pub(super) old: usize,
    /// In the order of the file. Never empty.
    pub changes: Vec<DriftedLines>,
}

#[derive(Clone, Debug)]
pub struct DriftedLines {
    /// Where code was only removed, the line that now follows it.
    pub lines: LineSpan,
    /// The closest first. Never empty.
    pub twins: Vec<Straggler>,
}

/// The place in a twin that a change has not reached.
#[derive(Clone, Copy, Debug)]
pub struct Straggler {
    pub id: MethodId,
    pub line: u32,
}

/// One method's edit: from the tokens of its old declaration to those of the new.
pub(super) struct Revision<'a> {
    pub old: &'a Code,
    pub new: &'a Code,
    pub steps: Correspondence,
}

/// How one twin stands to both versions.
pub(super) struct Standing {
    pub to_old: Correspondence,
    pub to_new: Correspondence,
}

impl Detector {
    /// The drift in a file since `before`, its old version.
    pub fn drift(&self, file: FileId, before: &JavaFile) -> Vec<Drift> {
        let now = &self.index.file(file).java;
        let mut drifts: Vec<Drift> = Vec::new();
        for (old, index) in successors(before, now) {
            let method = MethodId { file, index: index as u32 };
            let mut changes = self.drifted_lines(method, &before.methods[old]);
            // The method around this one has spoken for it.
            let told = || drifts.iter().flat_map(|drift| &drift.changes);
            changes.retain(|change| told().all(|told| told.lines.overlap(change.lines) == 0));
            if !changes.is_empty() {
                drifts.push(Drift { method, old, changes });
            }
        }
        drifts
    }

    fn drifted_lines(&self, id: MethodId, old: &Method) -> Vec<DriftedLines> {
        let twins = self.close_twins(id, &old.code);
        if twins.is_empty() {
            return Vec::new();
        }
        let (method, java) = (self.index.method(id), &self.index.file(id.file).java);
        let revision = Revision::new(&old.code, &method.code, java);
        if revision.is_rewrite() {
            return Vec::new();
        }
        let standings: Vec<_> =
            twins.iter().map(|&twin| revision.standing(&self.index.method(twin).code)).collect();
        let mut changes: Vec<DriftedLines> = Vec::new();
        for hunk in revision.hunks().into_iter().filter(|hunk| revision.is_telling(hunk)) {
            let straggler = |(&id, standing): (&MethodId, &Standing)| {
                let twin = self.index.method(id);
                let place = standing.lacks(&hunk)?.checked_sub(body_start(&twin.code))?;
                Some(Straggler { id, line: twin.line_of(place) })
            };
            let twins: Vec<Straggler> = twins.iter().zip(&standings).filter_map(straggler).collect();
            let lines = changed_lines(method, &hunk[1]);
            match changes.last_mut() {
                _ if twins.is_empty() || java.suppresses(lines) => {}
                Some(last) if last.lines.end + 1 >= lines.start && last.twins[0].id == twins[0].id => {
                    last.lines.end = last.lines.end.max(lines.end);
                }
                _ => changes.push(DriftedLines { lines, twins }),
            }
        }
        changes
    }

    /// The close twins of a method's old code, but for those that it now calls.
    fn close_twins(&self, id: MethodId, old: &Code) -> Vec<MethodId> {
        let (role, scorer) = (self.index.entry(id).role, Scorer::new(self, old));
        let is_wanted =
            |entry: &Entry| self.policy.hides(role, entry.role).is_none() && may_be_clones(old, &entry.code);
        let mut twins = Vec::new();
        for entry in self.index.containing(old.shingles(), Some(id), 2 * MAX_TWINS, is_wanted) {
            let score =
                scorer.clone_score(&entry.code).filter(|score| score.similarity.percent() >= CLOSE_PERCENT);
            let Some(score) = score else { continue };
            let calls = |code: &Code| {
                code.body().iter().filter(|&&token| Some(token) == name_of(&entry.code)).count()
            };
            if calls(&self.index.method(id).code) > calls(old) {
                continue;
            }
            // Forced overloads are not worth merging, and so have all the more need to be kept in step.
            let is_shown = |&&other: &&MethodId| {
                self.are_apart(id, other) && matches!(self.hides(id, other), None | Some(Hidden::Overloads))
            };
            let places = self.index.places(entry, id, MAX_TWINS + 1).iter().filter(is_shown);
            twins.extend(places.map(|&other| (Reverse(score.similarity), score.kind, other)));
        }
        twins.sort_by_key(|&(similarity, kind, other)| (similarity, kind, self.index.order(other)));
        twins.into_iter().map(|(.., other)| other).take(MAX_TWINS).collect()
    }
}

/// The name in a declaration, which is spelt like a call.
fn name_of(code: &Code) -> Option<Token> {
    let header = &code.tokens()[..body_start(code)];
    let is_name =
        |pair: &&[Token]| pair[1].kind == Kind::Call && !matches!(pair[0].kind, Kind::At | Kind::Dot);
    header.windows(2).find(is_name).map(|pair| pair[1])
}

/// The lines of some tokens of a declaration that lie in its body.
pub(super) fn changed_lines(method: &Method, tokens: &Range<usize>) -> LineSpan {
    let (body, last) = (body_start(&method.code), method.code.body().len() - 1);
    let [start, end] = [tokens.start, tokens.end.max(tokens.start + 1) - 1];
    method.lines_of(&(start.saturating_sub(body).min(last)..end.saturating_sub(body).min(last) + 1))
}

/// The methods whose code has changed, each as its index in the old file and in the new.
fn successors(before: &JavaFile, now: &JavaFile) -> Vec<(usize, usize)> {
    fn left<'a>(own: &'a JavaFile, other: &JavaFile) -> Vec<(usize, &'a Method)> {
        let key = |method: &Method| {
            (method.code.hash, xxhash_rust::xxh3::xxh3_64(method.signature.as_str().as_bytes()))
        };
        let others: FxHashSet<_> = other.methods.iter().map(key).collect();
        own.methods.iter().enumerate().filter(|(_, method)| !others.contains(&key(method))).collect()
    }
    /// Renamed methods are looked for among this many, since the search is quadratic.
    const MAX_RENAMED: usize = 64;
    let (mut olds, mut news, mut pairs) = (left(before, now), left(now, before), Vec::new());
    for needs_signature in [true, false] {
        if olds.is_empty() || !needs_signature && olds.len().min(news.len()) > MAX_RENAMED {
            break;
        }
        news.retain(|&(index, new)| {
            let eligible = olds
                .iter()
                .enumerate()
                .filter(|(_, (_, old))| !needs_signature || old.signature == new.signature);
            let own: FxHashSet<u32> = new.code.shingles().iter().copied().collect();
            let shares = eligible.map(|(at, (_, old))| {
                let shingles = old.code.shingles();
                (
                    Reverse(
                        100 * shingles.iter().filter(|shingle| own.contains(shingle)).count()
                            / shingles.len().max(1),
                    ),
                    at,
                )
            });
            let best = shares.min().filter(|&(Reverse(share), _)| needs_signature || share >= 70);
            pairs.extend(best.map(|(_, at)| (olds.remove(at).0, index)));
            best.is_none()
        });
    }
    pairs.sort_unstable_by_key(|&(_, index)| index);
    pairs
}

impl<'a> Revision<'a> {
    /// `file` is the one that holds the new code.
    pub fn new(old: &'a Code, new: &'a Code, file: &JavaFile) -> Revision<'a> {
        let [old_tokens, new_tokens] =
            [(old, new), (new, old)].map(|(own, other)| with_lone_calls_as_names(own, other));
        let is_rename = |Uses { together, each, first: [from, to] }| {
            let name = old.tokens()[from];
            let is_qualified = from >= 2
                && old_tokens[from - 1].kind == Kind::Dot
                && old_tokens[from - 2].kind != Kind::This;
            let is_gone = || file.methods.iter().all(|method| !method.code.tokens().contains(&name));
            // One use of a field for one of another may be a fix. A rename leaves no use behind.
            each == [together; 2]
                && name.kind.is_name()
                && new.tokens()[to].kind == name.kind
                && (is_declared_at(&old_tokens, from) || !is_qualified && is_gone())
        };
        let steps = Correspondence::judging_renames(
            [&old_tokens, &new_tokens],
            [old, new].map(body_start),
            is_rename,
        );
        Revision { old, new, steps }
    }

    /// Whether so little is left that the method is no longer a copy.
    fn is_rewrite(&self) -> bool {
        2 * self.steps.kept(body_start(self.old)..self.old.tokens().len()) < self.old.body().len()
    }

    /// The changes to the body.
    pub fn hunks(&self) -> Vec<Hunk> {
        let mut hunks = self.steps.hunks();
        hunks.retain(|hunk| hunk[0].start > body_start(self.old));
        hunks
    }

    /// Braces and `final` alone are a matter of style.
    fn is_telling(&self, [old, new]: &Hunk) -> bool {
        let mut tokens = self.old.tokens()[old.clone()].iter().chain(&self.new.tokens()[new.clone()]);
        tokens.any(|token| !matches!(token.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::Final))
    }

    pub fn standing(&self, twin: &Code) -> Standing {
        Standing { to_old: Correspondence::of(self.old, twin), to_new: Correspondence::of(self.new, twin) }
    }
}

/// Called names must be equal to be aligned. Those that the other version lacks may have been renamed.
fn with_lone_calls_as_names(own: &Code, other: &Code) -> Vec<Token> {
    let theirs: FxHashSet<&Token> = other.tokens().iter().collect();
    let mut tokens = own.tokens().to_vec();
    let lone = tokens.iter_mut().filter(|token| token.kind == Kind::Call && !theirs.contains(&**token));
    lone.for_each(|token| token.kind = Kind::Name);
    tokens
}

/// Whether a name follows a type, or is a lambda's parameter.
pub(super) fn is_declared_at(tokens: &[Token], at: usize) -> bool {
    use Kind::*;
    let kind = |at: usize| tokens.get(at).map_or(Stray, |token| token.kind);
    let (before, after) = (kind(at.wrapping_sub(1)), kind(at + 1));
    let follows_type_arguments = || {
        let inside = |token: &&Token| {
            token.kind.blank() == Name
                || matches!(
                    token.kind,
                    Greater | Comma | Dot | Question | Extends | Super | OpenBracket | CloseBracket
                )
        };
        tokens[..at].iter().rev().find(|token| !inside(token)).is_some_and(|token| token.kind == Less)
    };
    after == Arrow
        || before.blank() == Name
        || matches!(before, CloseBracket | Ellipsis | Void)
        || before == Greater && follows_type_arguments()
}

impl Standing {
    /// Whether the twin has the new code. It may say it with other literals.
    pub fn has(&self, [old, new]: &Hunk) -> bool {
        let span = new.start - 1..new.end + 1;
        let places: Option<Vec<usize>> = span.map(|token| Some(self.to_new.partner(token)?.0)).collect();
        let is_alike = places.is_some_and(|places| places[places.len() - 1] - places[0] == new.len() + 1);
        is_alike && (old.len() != new.len() || self.to_new.kept(new.clone()) == new.len())
    }

    /// The twin's token at which a change is missing, if it is.
    fn lacks(&self, hunk: &Hunk) -> Option<usize> {
        let [old, new] = hunk;
        let place = |token: usize| self.to_old.partner(token).map(|(place, _)| place);
        match () {
            () if self.has(hunk) => None,
            () if old.is_empty() => {
                let is_missing = 4 * self.to_new.kept(new.clone()) < 3 * new.len();
                place(old.start).or_else(|| place(old.start - 1)).filter(|_| is_missing)
            }
            () => old.clone().find_map(place).filter(|_| 4 * self.to_old.kept(old.clone()) >= 3 * old.len()),
        }
    }
}
