//! Weighs code that one copy has and the other lacks: is it a fix that was not passed on, or a feature?

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::SignKind;
use super::correspondence::Correspondence;
use super::drift::is_declared_at;
use crate::java::{Code, JavaFile, Kind, Token, lex};

/// Tokens keep only a hash of their spelling, so names are known by lexing them.
fn calls(names: &str) -> FxHashSet<Token> {
    let text: String = names.split_whitespace().flat_map(|name| [name, "("]).collect();
    lex(&text).lexemes.iter().map(|lexeme| lexeme.token).filter(|token| token.kind == Kind::Call).collect()
}

static LOGGING: LazyLock<FxHashSet<Token>> = LazyLock::new(|| {
    calls(
        "log debug trace info warn warning error fine finer finest severe println print printf printStackTrace \
         isDebugEnabled isTraceEnabled isInfoEnabled isWarnEnabled isLoggable entering exiting debugCode debugCodeCall",
    )
});

static CLEANUP: LazyLock<FxHashSet<Token>> = LazyLock::new(|| {
    calls("close closeQuietly release unlock lock flush dispose interrupt clear reset shutdown cancel clone")
});

/// Some tokens of one copy, in a place where the other has none.
pub(super) struct Addition<'a> {
    own: &'a [Token],
    other: &'a [Token],
    range: Range<usize>,
    /// The file of the other copy.
    other_file: &'a JavaFile,
    /// The names of this copy that the other has under another name.
    renamed: FxHashSet<Token>,
}

impl<'a> Addition<'a> {
    pub fn new(
        codes: [&'a Code; 2],
        side: usize,
        range: Range<usize>,
        steps: &Correspondence,
        other_file: &'a JavaFile,
    ) -> Addition<'a> {
        let own = codes[side].tokens();
        let renamed = steps.renames.iter().map(|pair| own[pair[side]]).collect();
        Addition { own, other: codes[1 - side].tokens(), range, other_file, renamed }
    }

    fn tokens(&self) -> &'a [Token] {
        &self.own[self.range.clone()]
    }

    fn has(&self, kinds: &[Kind]) -> bool {
        self.tokens().iter().any(|token| kinds.contains(&token.kind))
    }

    fn calls_any(&self, names: &FxHashSet<Token>) -> bool {
        self.tokens().iter().any(|token| names.contains(token))
    }

    pub fn weigh(&self) -> Option<(SignKind, f32)> {
        use Kind::*;
        let (leaves, is_condition) =
            (self.has(&[Return, Throw, Continue, Break]), self.has(&[If, AndAlso, OrElse]));
        let tests_null = self
            .tokens()
            .windows(2)
            .any(|pair| matches!(pair[0].kind, Equal | Unequal) && pair[1].kind == Null);
        let (kind, weight) = match () {
            () if self.calls_any(&LOGGING) && !leaves
                || self.has(&[Case, Else, For, While, Assert])
                || self.is_moved() =>
            {
                return None;
            }
            () if is_condition && tests_null => (SignKind::Check, 3.0),
            () if is_condition && self.has(&[Throw]) => (SignKind::Check, 3.2),
            () if self.has(&[AndAlso, OrElse]) || is_condition && leaves => (SignKind::Check, 2.4),
            () if is_condition => (SignKind::Check, 1.6),
            () if self.has(&[Finally, Synchronized]) || self.calls_any(&CLEANUP) => {
                (SignKind::Safeguard, 2.8)
            }
            () if self.has(&[Catch]) => (SignKind::Safeguard, 1.8),
            () if self.is_statement() && self.has(&[Call]) && !self.has(&[Assign, Return]) => {
                (SignKind::Call, self.call_weight())
            }
            () => return None,
        };
        // What one copy refuses as an argument, the other is handed too.
        let is_refusal = kind == SignKind::Check
            && weight >= 3.0
            && self.tokens().iter().any(|name| self.is_parameter(name));
        let weight = if is_refusal { 1.25 * weight } else { weight };
        let brevity = (30.0 / self.range.len() as f32).min(1.0);
        Some((
            kind,
            weight
                * brevity
                * self.familiarity(kind)
                * if self.needs_more_than_the_other_has() { 0.15 } else { 1.0 },
        ))
    }

    /// Code that calls what the other copy's file never does is likely about something that it does not
    /// have, above all where the method is one of this class's own.
    fn familiarity(&self, kind: SignKind) -> f32 {
        let is_known =
            |call: &Token| self.other_file.methods.iter().any(|method| method.code.tokens().contains(call));
        let thrown =
            self.range.clone().find(|&at| self.own[at].kind == Kind::Throw).unwrap_or(self.range.end);
        let calls = (self.range.start..thrown)
            .filter(|&at| self.own[at].kind == Kind::Call && !is_known(&self.own[at]));
        let factor = |at: usize| match self.own[at - 1].kind {
            Kind::Dot | Kind::New if kind == SignKind::Safeguard => 1.0,
            Kind::Dot | Kind::New => 0.65,
            _ => 0.35,
        };
        calls.map(factor).fold(1.0, f32::min)
    }

    fn is_parameter(&self, name: &Token) -> bool {
        let mut header = self.own.iter().take_while(|token| token.kind != Kind::OpenBrace);
        name.kind == Kind::Name && header.any(|token| token == name)
    }

    fn is_statement(&self) -> bool {
        self.own[self.range.start - 1].kind.ends_statement()
            && self.own[self.range.end - 1].kind == Kind::Semicolon
    }

    /// One more of a row of like calls is data. A call that is only handed a parameter is often its check.
    fn call_weight(&self) -> f32 {
        let first_call = self.tokens().iter().find(|token| token.kind == Kind::Call);
        let checks_parameter = matches!(self.tokens(), [call, _, name, ..] | [_, _, call, _, name, ..]
            if call.kind == Kind::Call && self.is_parameter(name));
        match () {
            () if first_call.is_some_and(|call| self.other.contains(call)) => 0.7,
            () if checks_parameter && self.range.len() <= 9 => 2.6,
            () => 1.6,
        }
    }

    /// Whether the other copy has the same code in another place.
    fn is_moved(&self) -> bool {
        let count = |tokens: &[Token]| {
            let is_same =
                |run: &&[Token]| run.iter().zip(self.tokens()).all(|(a, b)| a.calls_view() == b.calls_view());
            tokens.windows(self.range.len()).filter(is_same).count()
        };
        count(self.other) >= count(self.own)
    }

    /// Whether it uses a variable or field that the other copy does not, and so serves an ability of its own.
    fn needs_more_than_the_other_has(&self) -> bool {
        let declared_in = |range: Range<usize>, name| {
            range.clone().any(|at| self.own[at] == name && is_declared_at(self.own, at))
        };
        self.range.clone().any(|at| {
            let (name, before, after) = (
                self.own[at],
                self.own[at - 1].kind,
                self.own.get(at + 1).map_or(Kind::Stray, |next| next.kind),
            );
            if name.kind != Kind::Name
                || self.other.contains(&name)
                || self.renamed.contains(&name)
                || declared_in(self.range.clone(), name)
            {
                return false;
            }
            // Before a dot it may be a class, and after one a constant.
            let is_field = (before != Kind::Dot || self.own[at - 2].kind == Kind::This)
                && !matches!(after, Kind::Dot | Kind::Name)
                && !matches!(before, Kind::New | Kind::Instanceof);
            is_field || declared_in(0..self.own.len(), name)
        })
    }
}

pub(super) fn is_boundary_change(tokens: [&[Token]; 2]) -> bool {
    use Kind::*;
    let [[a], [b]] = tokens else { return false };
    matches!([a.kind, b.kind], [Less, AtMost] | [AtMost, Less] | [Greater, AtLeast] | [AtLeast, Greater])
}
