//! Lines that a method repeats with other names, as for `x` and then for `y`.

use std::ops::{Range, RangeInclusive};

use super::leftovers::{self, Leftover};
use super::sibling::Sibling;
use crate::java::{Kind, Token, hash_symbols};

/// The most statements in one repetition of a row.
const MAX_STATEMENTS: usize = 8;
/// How many statements ahead a block is looked for again.
const REACH: usize = 60;
/// Fewer tokens are alike by chance: end to end, and with other code between them.
const MIN_ROW_TOKENS: usize = 6;
const MIN_BLOCK_TOKENS: usize = 12;
const OPERAND_TOKENS: RangeInclusive<usize> = 3..=30;

/// Repetitions of one shape, at even distances. Counted in the body's tokens.
struct Row {
    first: Range<usize>,
    step: usize,
    count: usize,
}

/// What the whole row says of a word that one repetition kept from its neighbour.
#[derive(Clone, Copy)]
pub struct Run {
    pub repetitions: usize,
    /// How many different tokens they have in that place.
    pub variants: usize,
    /// How many of them have the kept one there.
    pub keepers: usize,
    /// How many places differ between the two.
    pub changes: usize,
    /// How many tokens lie between them.
    pub gap: usize,
}

pub fn leftovers<'s>(method: &'s Sibling) -> Vec<(Leftover<'s>, Run)> {
    let mut found = Vec::new();
    let body = &method.tokens[method.body..];
    for Row { first, step, count } in statement_rows(body).into_iter().chain(operand_rows(body)) {
        let start = |number: usize| method.body + first.start + number * step;
        for number in 1..count {
            let runs = [number - 1, number].map(|number| start(number)..start(number) + first.len());
            let changes = runs[0].clone().filter(|&at| method.tokens[at] != method.tokens[at + step]).count();
            for left in leftovers::within(method, runs) {
                let offset = (left.at[1] - start(0)) % step;
                let mut column: Vec<u32> =
                    (0..count).map(|one| method.tokens[start(one) + offset].raw()).collect();
                let keepers =
                    column.iter().filter(|&&token| token == method.tokens[left.at[1]].raw()).count();
                column.sort_unstable();
                column.dedup();
                let (variants, gap) = (column.len(), step - first.len());
                found.push((left, Run { repetitions: count, variants, keepers, changes, gap }));
            }
        }
    }
    found
}

/// Rows end to end, each with the shortest repetition that fits, and between them blocks that come again.
fn statement_rows(body: &[Token]) -> Vec<Row> {
    let (mut starts, mut shapes) = (vec![0], Vec::new());
    for statement in body.split_inclusive(|token| token.kind.ends_statement()) {
        starts.push(starts[shapes.len()] + statement.len());
        shapes.push(hash_symbols(0, statement.iter().map(|token| token.kind.blank() as u32)));
    }
    let (mut rows, mut at) = (Vec::new(), 0);
    while at < shapes.len() {
        let row = |statements: usize, period: usize, count: usize| Row {
            first: starts[at]..starts[at + statements],
            step: starts[at + period] - starts[at],
            count,
        };
        let end_to_end = |period: usize| {
            let first = shapes.get(at..at + period)?;
            let count = shapes[at..].chunks_exact(period).take_while(|next| *next == first).count();
            let row = row(period, period, count);
            (count >= 2 && row.step >= MIN_ROW_TOKENS).then_some((period * count, row))
        };
        let again = |period: usize| {
            let same = shapes[at..at + period]
                .iter()
                .zip(&shapes[at + period..])
                .take_while(|(a, b)| a == b)
                .count();
            let row = row(same, period, 2);
            (row.first.len() >= MIN_BLOCK_TOKENS).then_some((same, row))
        };
        let found = (1..=MAX_STATEMENTS).find_map(end_to_end);
        let found = found.or_else(|| (2..REACH.min(shapes.len() - at)).find_map(again));
        match found.filter(|_| body[starts[at]].kind != Kind::CloseBrace) {
            Some((statements, row)) => {
                at += statements;
                rows.push(row);
            }
            None => at += 1,
        }
    }
    rows
}

/// Operands or arguments of one shape, as in `x == other.x && y == other.y`.
fn operand_rows(body: &[Token]) -> Vec<Row> {
    use Kind::*;
    let kind = |at: usize| body.get(at).map_or(Stray, |token| token.kind);
    let (mut rows, mut taken) = (Vec::new(), [0; Kind::COUNT]);
    for at in (0..body.len()).filter(|&at| matches!(kind(at), AndAlso | OrElse | Comma | Plus)) {
        let row = |length: usize| {
            let (start, step) = (at.checked_sub(length + 1)? + 1, length + 1);
            let is_edge =
                |at: usize, edges: &[Kind]| kind(at) == kind(start + length) || edges.contains(&kind(at));
            let is_repetition = |number: &usize| {
                let next = start + number * step;
                kind(next - 1) == kind(at)
                    && is_edge(
                        next + length,
                        &[CloseParen, Semicolon, CloseBrace, Question, Comma, AndAlso, OrElse],
                    )
                    && (0..length).all(|offset| kind(start + offset).blank() == kind(next + offset).blank())
            };
            let is_start =
                is_edge(start - 1, &[OpenParen, OpenBrace, Return, Assign, Comma, AndAlso, OrElse]);
            let count = 1 + (1..).take_while(|number| is_start && is_repetition(number)).count();
            (count >= 2).then_some(Row { first: start..at, step, count })
        };
        let taken = &mut taken[kind(at) as usize];
        if let Some(row) = (at >= *taken).then(|| OPERAND_TOKENS.into_iter().find_map(row)).flatten() {
            *taken = row.first.start + row.count * row.step;
            rows.push(row);
        }
    }
    rows
}
