//! Makes a method's change again in its twin, with the twin's own names: [`Detector::replay`].

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::correspondence::body_start;
use super::drift::{Revision, Standing, is_declared_at};
use super::{Detector, Drift, Hunk, Mark};
use crate::index::MethodId;
use crate::java::{JavaFile, Kind, Lexeme, Method, Token, lex, line_ending};

/// New text for some bytes of a file.
#[derive(Debug)]
pub struct Replacement {
    pub bytes: Range<u32>,
    pub text: String,
}

/// The whole texts of the changed file, then and now, and of the twin's.
pub struct ReplayTexts<'t> {
    pub old: &'t str,
    pub new: &'t str,
    pub twin: &'t str,
}

/// A method, with the place of each of its tokens in the file.
struct Spelt<'t> {
    text: &'t str,
    method: &'t Method,
    lexemes: Vec<Lexeme>,
}

struct Replay<'t> {
    old: Spelt<'t>,
    new: Spelt<'t>,
    twin: Spelt<'t>,
    standing: Standing,
    /// The twin's word for each name that it has in common with the new code.
    names: FxHashMap<Token, &'t str>,
}

impl Detector {
    /// The edits, in order, that give a twin all of a method's change. None unless each part has one
    /// clear place there, and uses only names that the twin can be expected to know.
    pub fn replay(
        &self,
        drift: &Drift,
        before: &JavaFile,
        twin: MethodId,
        texts: &ReplayTexts,
    ) -> Option<Vec<Replacement>> {
        let (old, new, twin) =
            (&before.methods[drift.old], self.index.method(drift.method), self.index.method(twin));
        let revision = Revision::new(&old.code, &new.code, &self.index.file(drift.method.file).java);
        let after_name = |method: &Method| {
            let header = &method.code.tokens()[..body_start(&method.code)];
            (
                header.iter().skip_while(|token| token.kind != Kind::Throws).count(),
                method.signature.parameters().count(),
            )
        };
        if !new.closed || !twin.closed || after_name(old) != after_name(new) {
            return None;
        }
        let mut replay = Replay {
            old: Spelt::new(texts.old, old),
            new: Spelt::new(texts.new, new),
            twin: Spelt::new(texts.twin, twin),
            standing: revision.standing(&twin.code),
            names: FxHashMap::default(),
        };
        replay.learn_names(&revision);
        let mut missing = revision.hunks();
        missing.retain(|hunk| !replay.standing.has(hunk));
        let around = missing.first()?[0].start - 1..=missing.last()?[0].end;
        let mut edits = missing.iter().map(|hunk| replay.replacement(hunk)).collect::<Option<Vec<_>>>()?;
        let kept = revision.steps.pairs.windows(2).filter(|run| run[1] == run[0].map(|token| token + 1));
        let shifted = kept.filter(|run| around.contains(&run[1][0])).filter_map(|run| replay.shifted(run[1]));
        let shifted: Vec<_> = shifted
            .filter(|own| {
                edits
                    .iter()
                    .all(|edit| edit.bytes.end <= own.bytes.start || own.bytes.end <= edit.bytes.start)
            })
            .collect();
        edits.extend(shifted);
        edits.sort_by_key(|edit| edit.bytes.start);
        Some(edits)
    }
}

impl<'t> Spelt<'t> {
    fn new(text: &'t str, method: &'t Method) -> Spelt<'t> {
        let lexemes = super::Excerpt::of(method, text).lexemes();
        Spelt { text, method, lexemes }
    }

    fn word(&self, token: usize) -> &'t str {
        &self.text[self.lexemes[token].bytes()]
    }

    /// The white space and comments before a token.
    fn gap(&self, token: usize) -> &'t str {
        &self.text[self.lexemes[token - 1].end as usize..self.lexemes[token].start as usize]
    }

    fn comments_around(&self, tokens: &Range<usize>) -> Vec<&'t str> {
        (tokens.start..=tokens.end).flat_map(|token| self.gap(token).split_whitespace()).collect()
    }

    /// That of the line which holds a token.
    fn indent(&self, token: usize) -> &'t str {
        let before = &self.text[..self.lexemes[token].start as usize];
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    /// What one level of nesting adds to the indentation.
    fn indent_step(&self) -> &'t str {
        let first = (body_start(&self.method.code) + 1).min(self.lexemes.len() - 1);
        self.indent(first).strip_prefix(self.indent(0)).unwrap_or_default()
    }

    fn declares(&self, name: Token) -> bool {
        let tokens = self.method.code.tokens();
        (0..tokens.len()).any(|at| tokens[at] == name && is_declared_at(tokens, at))
    }
}

impl<'t> Replay<'t> {
    fn learn_names(&mut self, revision: &Revision) {
        for (&[old, new], _) in
            revision.steps.pairs.iter().zip(&revision.steps.marks).filter(|(_, mark)| **mark != Mark::Changed)
        {
            let name = self.new.lexemes[new].token;
            match self.standing.to_old.partner(old) {
                _ if !name.kind.is_name() || self.is_member(new) => {}
                Some((place, Mark::Renamed)) => _ = self.names.insert(name, self.twin.word(place)),
                Some((place, Mark::Same)) => _ = self.names.entry(name).or_insert(self.twin.word(place)),
                _ => {}
            }
        }
        // Names whose every use was changed.
        for (old, lexeme) in
            self.old.lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.kind().blank() == Kind::Name)
        {
            if let Some((place, Mark::Same | Mark::Renamed)) = self.standing.to_old.partner(old) {
                self.names.entry(lexeme.token).or_insert(self.twin.word(place));
            }
        }
    }

    /// Whether a name of the new code belongs to another object or class.
    fn is_member(&self, token: usize) -> bool {
        let before = |back| token.checked_sub(back).map(|at| self.new.lexemes[at].kind());
        matches!(before(1), Some(Kind::Dot | Kind::Reference)) && before(2) != Some(Kind::This)
    }

    fn replacement(&self, [old, new]: &Hunk) -> Option<Replacement> {
        let place = |token: usize| self.standing.to_old.partner(token).map(|(place, _)| place);
        let there = place(old.start - 1)? + 1..place(old.end)?;
        if there.len() != old.len() || self.standing.to_old.kept(old.clone()) != old.len() {
            return None;
        }
        let relaid = |gap: &str| self.relaid(gap, old.start - 1, there.start - 1);
        let keeps_comments = self.twin.comments_around(&there) != self.old.comments_around(old);
        if keeps_comments && (there.start + 1..there.end).any(|token| !self.twin.gap(token).trim().is_empty())
        {
            return None;
        }
        let mut text = if keeps_comments {
            self.twin.gap(there.start).to_owned()
        } else {
            relaid(self.new.gap(new.start))
        };
        for token in new.clone() {
            text += self.word_for(token)?;
            if token + 1 < new.end || !keeps_comments {
                text += &relaid(self.new.gap(token + 1));
            }
        }
        if keeps_comments {
            let last = self.new.gap(new.end);
            text += &if there.is_empty() {
                relaid(&last[last.trim_end().len()..])
            } else {
                self.twin.gap(there.end).to_owned()
            };
        }
        let bytes = self.twin.lexemes[there.start - 1].end..self.twin.lexemes[there.end].start;
        Some(Replacement { bytes, text })
    }

    /// Moves a line that the change has put deeper or taken out, given the token that starts it.
    fn shifted(&self, [old, new]: [usize; 2]) -> Option<Replacement> {
        let there = self.standing.to_old.partner(old)?.0;
        let gaps = [self.old.gap(old), self.new.gap(new), self.twin.gap(there)];
        let is_line_break = |gap: &&str| gap.contains(['\n', '\r']) && gap.trim().is_empty();
        (gaps[0] != gaps[1] && gaps.iter().all(is_line_break)).then(|| Replacement {
            bytes: self.twin.lexemes[there - 1].end..self.twin.lexemes[there].start,
            text: self.relaid(gaps[1], old, there),
        })
    }

    /// How the twin would spell a token of the new code.
    fn word_for(&self, token: usize) -> Option<&'t str> {
        let (name, word) = (self.new.lexemes[token].token, self.new.word(token));
        if self.is_member(token) {
            return Some(word);
        }
        if let Some(&theirs) = self.names.get(&name) {
            return Some(theirs);
        }
        let is_safe = match () {
            () if !name.kind.is_name() => true,
            () if self.old.declares(name) => false,
            () if self.new.declares(name) => !self.twin.method.code.tokens().contains(&name),
            () => !brings_in(self.new.text, word) || brings_in(self.twin.text, word),
        };
        is_safe.then_some(word)
    }

    /// A gap of the new code with the twin's line endings and indentation, given a token that each
    /// has in one place.
    fn relaid(&self, gap: &str, old: usize, there: usize) -> String {
        let (own_step, their_step) = (self.old.indent_step(), self.twin.indent_step());
        let levels = |indent: &str| indent.len().checked_div(own_step.len()).unwrap_or(0);
        let (own, theirs) = (self.old.indent(old), self.twin.indent(there));
        let gap = gap.replace("\r\n", "\n");
        let mut lines = gap.split(['\n', '\r']).peekable();
        let mut relaid = lines.next().unwrap_or_default().to_owned();
        while let Some(line) = lines.next() {
            relaid += line_ending(self.twin.text);
            if line.trim().is_empty() && lines.peek().is_some() {
                continue;
            }
            let indent = &line[..line.len() - line.trim_start().len()];
            match indent.strip_prefix(own) {
                Some(deeper) => {
                    let rest = &deeper[deeper.floor_char_boundary(levels(deeper) * own_step.len())..];
                    relaid.extend([theirs, &their_step.repeat(levels(deeper)), rest]);
                }
                None => {
                    let less = levels(own).saturating_sub(levels(indent)) * their_step.len();
                    relaid += &theirs[..theirs.floor_char_boundary(theirs.len().saturating_sub(less))];
                }
            }
            relaid += line.trim_start();
        }
        relaid
    }
}

/// Whether a file imports or declares a name. One that it does not comes from `java.lang`, its
/// package or a supertype.
fn brings_in(text: &str, word: &str) -> bool {
    let lexemes = lex(text).lexemes;
    let tokens: Vec<Token> = lexemes.iter().map(|lexeme| lexeme.token).collect();
    let is_introduced = |at: usize| {
        let mut before = tokens[..at].iter().rev().map(|token| token.kind);
        let keyword = before.find(|kind| !matches!(kind, Kind::Name | Kind::Dot | Kind::Static));
        keyword == Some(Kind::Import)
            || is_declared_at(&tokens, at)
            || at > 0 && matches!(tokens[at - 1].kind, Kind::Class | Kind::Interface | Kind::Enum)
    };
    (0..lexemes.len()).any(|at| &text[lexemes[at].bytes()] == word && is_introduced(at))
}
