//! Which members of a file are read, and in what order.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::walk::Walked;
use super::{Class, Label, Node};

/// Methods that the library calls, so that a program uses them without naming them.
pub const CALLBACKS: &[&str] = &["run", "call", "compare", "compareTo", "equals", "hashCode", "toString"];

/// A method, a constructor, a field or a statement of an initialiser.
pub struct Member {
    pub name: Option<u32>,
    /// The name of the class around it.
    pub owner: u32,
    pub is_callback: bool,
    pub statements: Range<usize>,
}

/// A program on its own, with `main` and no package, is read from `main` outwards. What it never
/// uses is left out, since such programs carry whole templates. Anything else is read from the top.
pub fn in_reading_order(walked: &Walked) -> impl Iterator<Item = &Vec<Node>> {
    let main = Some(Label::new(Class::Declared, "main").spelling);
    let order = match walked.members.iter().find(|member| member.name == main && member.statements.len() > 1)
    {
        Some(main) if !walked.has_package => reached_from(main, walked),
        _ => walked.members.iter().collect(),
    };
    order.into_iter().flat_map(|member| &walked.statements[member.statements.clone()])
}

fn reached_from<'w>(main: &Member, walked: &'w Walked) -> Vec<&'w Member> {
    let mut waiting = FxHashMap::<Option<u32>, Vec<&Member>>::default();
    for member in &walked.members {
        waiting
            .entry(if member.is_callback { Some(member.owner) } else { member.name })
            .or_default()
            .push(member);
    }
    let roots = [main.name, Some(main.owner), None];
    let mut reached: Vec<_> = roots.iter().filter_map(|name| waiting.remove(name)).flatten().collect();
    let mut next = 0;
    while let Some(member) = reached.get(next) {
        let labels = walked.statements[member.statements.clone()].iter().flatten().map(|node| node.label);
        for label in labels.filter(|label| !matches!(label.class, Class::Word | Class::DeclaredWord)) {
            reached.extend(waiting.remove(&Some(label.spelling)).unwrap_or_default());
        }
        next += 1;
    }
    reached
}
