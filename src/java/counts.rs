//! How much of each thing a run of tokens holds.

use super::symbol_set::SymbolSet;
use super::token::{Kind, Token, TokenType};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub tokens: u32,
    pub statements: u32,
    pub branches: u32,
    pub loops: u32,
    pub literals: u32,
    pub calls: u32,
    pub assignments: u32,
    /// Operators other than `=`.
    pub operators: u32,
    /// Calls, keywords and operators: see [`is_work`].
    pub work: u32,
    pub distinct: Vocabulary,
}

/// A number of distinct spellings of each sort.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vocabulary {
    pub calls: u32,
    pub names: u32,
    pub strings: u32,
    pub numbers: u32,
}

impl Vocabulary {
    pub fn add(&mut self, kind: Kind, count: u32) {
        self.calls += u32::from(kind == Kind::Call) * count;
        self.names += u32::from(kind == Kind::Name) * count;
        self.strings += u32::from(kind == Kind::Text) * count;
        self.numbers += u32::from(kind.is_number()) * count;
    }
}

/// Whether a token says what is done, and not only to what.
pub fn is_work(kind: Kind) -> bool {
    kind == Kind::Call || matches!(kind.token_type(), TokenType::Keyword | TokenType::Operator)
}

impl Counts {
    pub fn decisions(&self) -> u32 {
        self.branches + self.loops
    }

    pub fn of(tokens: &[Token]) -> Counts {
        let mut kinds = [0u32; Kind::COUNT];
        let mut firsts = [0u32; Kind::COUNT];
        let mut seen = SymbolSet::new(tokens.len());
        for token in tokens {
            kinds[token.kind as usize] += 1;
            firsts[token.kind as usize] += u32::from(seen.insert(token.raw() + 1));
        }
        let mut distinct = Vocabulary::default();
        Kind::ALL
            .iter()
            .filter(|kind| kind.has_spelling())
            .for_each(|&kind| distinct.add(kind, firsts[kind as usize]));
        let sum = |wanted: &[Kind]| wanted.iter().map(|&kind| kinds[kind as usize]).sum::<u32>();
        let sum_if = |wanted: fn(Kind) -> bool| -> u32 {
            Kind::ALL.iter().filter(|&&kind| wanted(kind)).map(|&kind| kinds[kind as usize]).sum()
        };
        Counts {
            tokens: tokens.len() as u32,
            statements: sum(&[Kind::Semicolon]),
            branches: sum(&[Kind::If, Kind::Case, Kind::Question, Kind::Catch]),
            loops: sum(&[Kind::For, Kind::While]),
            literals: sum_if(Kind::is_literal),
            calls: sum(&[Kind::Call]),
            assignments: sum(&[Kind::Assign]),
            operators: sum_if(|kind| kind.token_type() == TokenType::Operator && kind != Kind::Assign),
            work: sum_if(is_work),
            distinct,
        }
    }
}
