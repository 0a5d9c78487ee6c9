//! Code that stands side by side in a method and is meant to differ, as the operands of one `&&` are.

use std::ops::Range;

use super::sibling::Sibling;
use crate::java::Kind::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Of `if` statements that exclude each other.
    Condition,
    /// The two ways of an `if` or a `?`.
    Branch,
    /// Of `&&`, `||` or `|`.
    Operand,
    /// The two of a comparison, a difference or a quotient.
    Side,
}

pub struct Series {
    pub slot: Slot,
    pub items: Vec<Range<usize>>,
}

/// From the loosest, with what their operands are. An operand ends at an operator that is no tighter.
const OPERATORS: [(&[Kind], Option<Slot>); 10] = [
    (&[Semicolon, OpenBrace, Comma, Return, Throw, Assert, Arrow, Case, Else, If, While], None),
    (&[Assign, PlusAssign, MinusAssign, TimesAssign, DivideAssign, AndAssign, OrAssign, XorAssign], None),
    (&[Question, Colon], Some(Slot::Branch)),
    (&[OrElse], Some(Slot::Operand)),
    (&[AndAlso], Some(Slot::Operand)),
    (&[Or], Some(Slot::Operand)),
    (&[Xor, And], None),
    (&[Equal, Unequal, Less, Greater, AtMost, AtLeast, ShiftLeft], Some(Slot::Side)),
    (&[Plus, Minus], Some(Slot::Side)),
    (&[Times, Divide, Remainder], Some(Slot::Side)),
];
/// Calls that are pointless with one value twice.
const COMPARING: &str = "equals equal compare contains same min max";

pub fn find(method: &Sibling) -> Vec<Series> {
    let mut all = Vec::new();
    for open in method.body..method.tokens.len() {
        // A field's value has no brackets around it.
        let inside = if open == method.body { method.inside() } else { open + 1..method.mate(open) };
        if inside.len() >= 3 {
            operands(method, inside.clone(), &mut all);
        }
        match method.kind(open) {
            OpenBrace => choices(method, inside, &mut all),
            Call => all.extend(compared(method, open)),
            _ => {}
        }
    }
    all
}

/// The conditions and branches of the `if` statements of one block.
fn choices(method: &Sibling, block: Range<usize>, all: &mut Vec<Series>) {
    let (mut at, mut conditions) = (block.start, Vec::new());
    // The branch of the `if` before.
    let mut taken: Option<Range<usize>> = None;
    while let end = method.statement(at).end
        && at < end
        && end <= block.end
    {
        let is_else = method.kind(at) == Else;
        let start = at + usize::from(is_else);
        let is_exclusive = is_else || taken.as_ref().is_some_and(|branch| jumps(method, branch));
        if !(method.kind(start) == If && is_exclusive || conditions.is_empty()) {
            all.push(Series { slot: Slot::Condition, items: std::mem::take(&mut conditions) });
        }
        let close = method.mate(start + 1);
        if method.kind(start) == If && (start + 2..end - 1).contains(&close) {
            conditions.push(start + 2..close);
            taken = Some(close + 1..end);
        } else if let Some(branch) = taken.take().filter(|_| is_else) {
            all.push(Series { slot: Slot::Branch, items: vec![branch, start..end] });
        }
        at = end;
    }
    all.push(Series { slot: Slot::Condition, items: conditions });
}

fn jumps(method: &Sibling, branch: &Range<usize>) -> bool {
    let first = branch.start + usize::from(method.kind(branch.start) == OpenBrace);
    matches!(method.kind(first), Return | Throw | Continue | Break)
}

/// Of the expressions that lie directly within one pair of brackets.
fn operands(method: &Sibling, inside: Range<usize>, all: &mut Vec<Series>) {
    let level = |at: usize| OPERATORS.iter().position(|(kinds, _)| kinds.contains(&method.kind(at)));
    let operators: Vec<(usize, usize)> =
        method.outermost(inside.clone()).filter_map(|at| Some((at, level(at)?))).collect();
    for (wanted, slot) in
        OPERATORS.iter().enumerate().filter_map(|(level, (_, slot))| Some((level, (*slot)?)))
    {
        if !operators.iter().any(|&(_, level)| level == wanted) {
            continue;
        }
        let (mut items, mut start) = (Vec::new(), inside.start);
        for &(at, level) in operators.iter().filter(|(_, level)| *level <= wanted).chain(&[(inside.end, 0)]) {
            items.extend((start < at).then_some(start..at));
            start = method.mate(at).max(at) + 1;
            // A sum or a product may well have one term twice.
            if level != wanted || matches!(method.kind(at), Question | Plus | Times | ShiftLeft) {
                if items.len() >= 2 && is_whole(method, slot, &items) {
                    all.push(Series { slot, items: items.clone() });
                }
                items.clear();
            }
        }
    }
}

/// Whether the operators between some items are what they seem.
fn is_whole(method: &Sibling, slot: Slot, items: &[Range<usize>]) -> bool {
    let (before, first, after) = (method.kind(items[0].start - 1), items[0].start, method.kind(items[0].end));
    match slot {
        // A colon may end a label, or belong to another `?`.
        Slot::Branch => before == Question && items.len() == 2 && method.kind(items[1].end) != Question,
        // `List<List<T>>` compares nothing, and neither does `bits << n >>> n`.
        Slot::Side => {
            let is_type =
                || method.tokens[first] == method.tokens[items[1].start] && method.is_capitalised(first);
            items.len() == 2 && before != ShiftLeft && !(matches!(after, Less | Greater) && is_type())
        }
        _ => true,
    }
}

/// The two values of `a.equals(b)` or `max(a, b)`, if they start alike.
fn compared(method: &Sibling, call: usize) -> Option<Series> {
    let mut items = method.arguments(call);
    if let [argument] = &items[..] {
        let start = (call - 1).checked_sub(argument.len()).filter(|&start| start > method.body)?;
        let is_receiver = method.kind(call - 1) == Dot && method.kind(start - 1) != Dot;
        items.insert(0, is_receiver.then_some(start..call - 1)?);
    }
    let are_alike = matches!(&items[..], [a, b] if method.tokens[a.start] == method.tokens[b.start]);
    (are_alike && method.says(call, COMPARING)).then_some(Series { slot: Slot::Side, items })
}
