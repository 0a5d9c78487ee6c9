//! The tests that a method's conditions are made of, and what hangs on each: [`tests`].

use std::ops::Range;

use super::sibling::Sibling;
use crate::java::Kind::{self, *};

/// One operand of a condition's `&&` and `||`, without its brackets and its `!`.
pub struct Test {
    pub tokens: Range<usize>,
    /// All of the condition.
    pub condition: Range<usize>,
    /// What runs if the condition holds, where it is that of an `if`.
    pub branch: Option<Range<usize>>,
}

/// In order of their conditions.
pub fn tests(copy: &Sibling) -> Vec<Test> {
    let mut tests = Vec::new();
    for at in copy.inside() {
        let condition = match copy.kind(at) {
            If | While => at + 2..copy.mate(at + 1),
            Question if !matches!(copy.kind(at - 1), Less | Comma) => start_of_expression(copy, at)..at,
            Return => {
                let value = at + 1..copy.statement(at).end.saturating_sub(1);
                let has =
                    |kinds: &[Kind]| copy.outermost(value.clone()).any(|at| kinds.contains(&copy.kind(at)));
                if !copy.has(&value, &[AndAlso, OrElse]) || has(&[Question]) {
                    continue;
                }
                value
            }
            _ => continue,
        };
        let branch = (copy.kind(at) == If).then(|| copy.statement(condition.end + 1));
        let test = |tokens| Test { tokens, condition: condition.clone(), branch: branch.clone() };
        tests.extend(operands(copy, condition.clone()).into_iter().map(test));
    }
    tests
}

fn start_of_expression(copy: &Sibling, end: usize) -> usize {
    let mut start = end;
    loop {
        match copy.kind(start - 1) {
            CloseParen | CloseBracket if copy.mate(start - 1) > copy.body => start = copy.mate(start - 1),
            OpenParen | OpenBracket | Comma | Assign | PlusAssign | Return | Question | Colon | Arrow => {
                break;
            }
            kind if kind.ends_statement() || start - 1 <= copy.body => break,
            _ => start -= 1,
        }
    }
    start
}

fn operands(copy: &Sibling, condition: Range<usize>) -> Vec<Range<usize>> {
    let (mut waiting, mut found) = (vec![condition], Vec::new());
    while let Some(range) = waiting.pop() {
        let Range { start, end } = range;
        match copy.outermost(range.clone()).find(|&at| matches!(copy.kind(at), AndAlso | OrElse)) {
            _ if range.is_empty() => {}
            Some(operator) => waiting.extend([operator + 1..end, start..operator]),
            None if copy.kind(start) == Not => waiting.push(start + 1..end),
            None if copy.kind(start) == OpenParen && copy.mate(start) == end - 1 => {
                waiting.push(start + 1..end - 1)
            }
            None => found.push(range),
        }
    }
    found
}

impl Test {
    /// The expression that is compared with null, without a `this.`.
    pub fn null_tested(&self, copy: &Sibling) -> Option<Range<usize>> {
        let Range { start, end } = self.tokens;
        let value = match &copy.tokens[start..end] {
            [_, .., operator, null] if null.kind == Null && matches!(operator.kind, Equal | Unequal) => {
                start..end - 2
            }
            [null, operator, _, ..] if null.kind == Null && matches!(operator.kind, Equal | Unequal) => {
                start + 2..end
            }
            _ => return None,
        };
        Some(if copy.kind(value.start) == This && value.len() > 2 {
            value.start + 2..value.end
        } else {
            value
        })
    }
}

/// What a test leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Throws,
    /// Returns or continues at once, with nothing worked out.
    Leaves,
    /// Decides whether code that both copies have is run.
    Protects,
    /// Gives the tested variable a value.
    Repairs,
    /// Leads to work that the other copy does not do.
    Extends,
}

/// `is_new` says that the other copy lacks the whole condition, and not only this test.
pub fn effect(own: &Sibling, test: &Test, is_new: bool) -> Effect {
    let Some(branch) = &test.branch else { return Effect::Protects };
    let inner =
        if own.kind(branch.start) == OpenBrace { branch.start + 1..branch.end - 1 } else { branch.clone() };
    let mut statements =
        std::iter::successors(Some(own.statement(inner.start)), |last| Some(own.statement(last.end)))
            .take_while(|statement| !statement.is_empty() && statement.start < inner.end);
    let Some(first) = statements.next() else { return Effect::Extends };
    let (count, last) = statements.fold((1, first.clone()), |(count, _), last| (count + 1, last));
    let reports = || first.clone().take(6).any(|at| own.says(at, "log logger error warn fail report err"));
    let assigned = own.roots(first.clone()).next().filter(|&at| own.kind(at + 1) == Assign);
    let has_value = last.len() > 4 && !last.clone().any(|at| own.says(at, "empty"));
    match own.kind(last.start) {
        Throw if count <= 3 => Effect::Throws,
        Return | Continue | Break if !has_value && count == 1 => Effect::Leaves,
        Return | Continue | Break if !has_value && count == 2 && reports() => Effect::Throws,
        _ if !is_new || own.shared(inner) >= 0.6 => Effect::Protects,
        _ if count == 1
            && assigned.is_some_and(|at| own.tokens[test.tokens.clone()].contains(&own.tokens[at])) =>
        {
            Effect::Repairs
        }
        _ if count == 1 && reports() && own.has(&first, &[Call]) => Effect::Leaves,
        _ => Effect::Extends,
    }
}
