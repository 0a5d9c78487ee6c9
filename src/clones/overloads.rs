//! Recognises the copies that Java forces, because generics do not cover primitives.

use crate::java::{Signature, words};

/// Whether two methods are one method written out for two types.
pub(super) fn are_forced(a: &Signature, b: &Signature, same_file: bool) -> bool {
    if same_file && a.qualified_name() == b.qualified_name() {
        let same_count = a.parameters().count() == b.parameters().count();
        let compared = a.parameters().zip(b.parameters()).take(if same_count { usize::MAX } else { 1 });
        compared.filter(|(a, b)| a != b).any(|(a, b)| differ_by_force(a, b))
    } else {
        differ_by_type_words(a.qualified_name(), b.qualified_name())
            || same_file && a.owner() == b.owner() && differ_in_primitives(a, b)
    }
}

/// Whether no generic parameter could stand for both types.
fn differ_by_force(a: &str, b: &str) -> bool {
    let is_array = |name: &str| element(name) != name;
    let is_boxed = |name| is_type_word(element(name));
    is_primitive(a) || is_primitive(b) || is_array(a) && is_array(b) && is_boxed(a) && is_boxed(b)
}

/// `first(int[])` and `last(long[])`: whatever else they share, `first(long[])` is the one to compare with.
fn differ_in_primitives(a: &Signature, b: &Signature) -> bool {
    let is_array = |name: &str| name.ends_with("[]") || name.ends_with("...");
    a.parameters().zip(b.parameters()).next().is_some_and(|(a, b)| {
        is_array(a) && is_array(b) && element(a) != element(b) && (is_primitive(a) || is_primitive(b))
    })
}

/// `IntList.add` and `LongList.add`, or `Bits.getShort` and `Bits.getChar`.
fn differ_by_type_words(a: &str, b: &str) -> bool {
    let (mut a, mut b, mut differ) = (words(a), words(b), false);
    loop {
        match (a.next(), b.next()) {
            (None, None) => return differ,
            (Some(a), Some(b)) if a == b => {}
            (Some(a), Some(b)) if is_type_word(a) && is_type_word(b) => differ = true,
            _ => return false,
        }
    }
}

fn element(type_name: &str) -> &str {
    type_name.trim_end_matches(['[', ']', '.'])
}

/// Also true of arrays of primitives.
fn is_primitive(type_name: &str) -> bool {
    matches!(element(type_name), "boolean" | "byte" | "char" | "double" | "float" | "int" | "long" | "short")
}

fn is_type_word(word: &str) -> bool {
    const TYPES: [&str; 10] =
        ["boolean", "byte", "char", "character", "double", "float", "int", "integer", "long", "short"];
    TYPES.iter().any(|name| name.eq_ignore_ascii_case(word.trim_end_matches('s')))
}
