//! Copies of a method as a developer would make them.

use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;
use twinlens::java::{Kind, lex};

#[derive(Clone)]
struct Word {
    kind: Kind,
    text: String,
}

/// A method's tokens, to change and write out again.
#[derive(Clone)]
pub struct Draft(Vec<Word>);

impl Draft {
    pub fn of(method: &str) -> Draft {
        let word = |lexeme: &twinlens::java::Lexeme| Word {
            kind: lexeme.kind(),
            text: method[lexeme.bytes()].to_owned(),
        };
        Draft(lex(method).lexemes.iter().map(word).collect())
    }

    /// With a new layout and new comments.
    pub fn text(&self, random: &mut Rng) -> String {
        let mut text = String::new();
        for word in &self.0 {
            text += &word.text;
            text += match (word.kind.ends_statement(), random.u8(..12)) {
                (true, 0) => " // checked\n",
                (true, 1) => "\n\n/* see above */ ",
                (true, _) => "\n",
                (false, _) => " ",
            };
        }
        text
    }

    /// Gives the method and each variable that it declares a name from `donor`, and changes a
    /// third of the literals and of the declared types.
    pub fn rename(&mut self, donor: &Draft, random: &mut Rng) {
        let names: Vec<&Word> = donor.0.iter().filter(|word| word.kind.is_name()).collect();
        let mut new_names: HashMap<String, String> = HashMap::new();
        let mut rename = |old: &Word, random: &mut Rng| {
            let new = format!("{}{}", random.choice(&names).map_or("v", |word| &word.text), new_names.len());
            let new = if old.kind.is_primitive() {
                if old.text == "long" { "int" } else { "long" }.to_owned()
            } else {
                new
            };
            new_names.entry(old.text.clone()).or_insert(new);
        };
        for [before, name, after] in self.0.array_windows() {
            let is_type = before.kind.blank() == Kind::Name
                || matches!(before.kind, Kind::Greater | Kind::CloseBracket);
            let ends = matches!(
                after.kind,
                Kind::Assign | Kind::Semicolon | Kind::Comma | Kind::CloseParen | Kind::Colon
            );
            if name.kind == Kind::Name && is_type && ends {
                rename(name, random);
                if before.kind.blank() == Kind::Name && random.u8(..3) == 0 {
                    rename(before, random);
                }
            }
        }
        let own_name =
            (1..self.0.len()).find(|&at| self.0[at].kind == Kind::Call && self.0[at - 1].kind != Kind::At);
        for at in 0..self.0.len() {
            let is_member = at > 0 && self.0[at - 1].kind == Kind::Dot;
            let word = &mut self.0[at];
            match new_names.get(&word.text) {
                _ if Some(at) == own_name => word.text = format!("copy{}", random.u16(..)),
                Some(new) if word.kind != Kind::Call && !is_member => word.text.clone_from(new),
                _ if word.kind == Kind::Text && random.u8(..3) == 0 => {
                    word.text = format!("\"text {}\"", random.u16(..))
                }
                _ if word.kind.is_number() && random.u8(..3) == 0 => word.text = random.u8(..).to_string(),
                _ => {}
            }
        }
    }

    /// Adds, removes, replaces or moves this share of the statements, at least one, or turns a
    /// `for` into a `while`. New statements come from `donor`.
    pub fn edit(&mut self, share: f64, donor: &Draft, random: &mut Rng) {
        let heads = self.0.iter().filter(|word| {
            matches!(word.kind, Kind::If | Kind::For | Kind::While | Kind::Switch | Kind::Try)
        });
        let edits = ((self.statements().len() + heads.count()) as f64 * share).round().max(1.0) as usize;
        let donated = donor.statements();
        for _ in 0..edits {
            let own = self.statements();
            let (Some(at), Some(new)) = (random.choice(0..own.len()), random.choice(&donated)) else {
                return;
            };
            let (old, new) = (own[at].clone(), donor.0[new.clone()].to_vec());
            match random.u8(..5) {
                0 if self.turn_a_loop() => {}
                1 => _ = self.0.drain(old),
                2 => _ = self.0.splice(old, new),
                3 if own.get(at + 1).is_some_and(|next| next.start == old.end) => {
                    self.0[old.start..own[at + 1].end].rotate_left(old.len())
                }
                _ => _ = self.0.splice(old.start..old.start, new),
            }
        }
    }

    /// How many statements an edit can choose from.
    pub fn statement_count(&self) -> usize {
        self.statements().len()
    }

    /// The statements that hold no block and are in no `for` head.
    fn statements(&self) -> Vec<Range<usize>> {
        let (mut found, mut start, mut parens) = (Vec::new(), 0, 0);
        for (at, word) in self.0.iter().enumerate() {
            match word.kind {
                Kind::OpenParen => parens += 1,
                Kind::CloseParen => parens -= 1,
                Kind::OpenBrace | Kind::CloseBrace => (start, parens) = (at + 1, 0),
                Kind::Semicolon if parens <= 0 => {
                    found.extend((parens == 0 && at > start).then_some(start..at + 1));
                    (start, parens) = (at + 1, 0);
                }
                _ => {}
            }
        }
        found
    }

    /// `for (a; b; c) { d }` to `a; while (b) { d c; }`, or else `while (b)` to `for (; b;)`.
    fn turn_a_loop(&mut self) -> bool {
        let turned = (0..self.0.len()).find_map(|at| {
            let kind = self.0[at].kind;
            let close = matches!(kind, Kind::For | Kind::While).then(|| self.closer(at + 1))??;
            let end = (self.0.get(close + 1)?.kind == Kind::OpenBrace).then(|| self.closer(close + 1))??;
            let parts: Vec<&[Word]> =
                self.0[at + 2..close].split(|word| word.kind == Kind::Semicolon).collect();
            let (body, words) = (&self.0[close + 2..end], |text| Draft::of(text).0);
            let new = match (kind, &parts[..]) {
                (Kind::For, &[start, test, step]) => {
                    [start, &words("; while ("), test, &words(") {"), body, step, &words("; }")].concat()
                }
                (Kind::While, &[test]) => {
                    [&words("for (;")[..], test, &words(";) {"), body, &words("}")].concat()
                }
                _ => return None,
            };
            Some((at..end + 1, new))
        });
        turned.map(|(old, new)| _ = self.0.splice(old, new)).is_some()
    }

    fn closer(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.0.len()).find(|&at| {
            depth += i32::from(matches!(self.0[at].kind, Kind::OpenParen | Kind::OpenBrace));
            depth -= i32::from(matches!(self.0[at].kind, Kind::CloseParen | Kind::CloseBrace));
            depth == 0
        })
    }
}
