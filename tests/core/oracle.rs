//! The methods of a text according to tree-sitter, to check the method finder against.

use std::ops::Range;

/// The bytes of every method and constructor with a body, or `None` where the grammar sees an error.
pub fn tree_sitter_methods(text: &str) -> Option<Vec<Range<u32>>> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into()).ok()?;
    let tree = parser.parse(text, None).filter(|tree| !tree.root_node().has_error())?;
    let (mut cursor, mut found) = (tree.walk(), Vec::new());
    loop {
        let node = cursor.node();
        let kinds = ["method_declaration", "constructor_declaration", "compact_constructor_declaration"];
        if kinds.contains(&node.kind()) && node.child_by_field_name("body").is_some() {
            found.push(node.start_byte() as u32..node.end_byte() as u32);
        }
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Some(found);
                }
            }
        }
    }
}

/// The same according to twinlens.
pub fn twinlens_methods(text: &str) -> Vec<Range<u32>> {
    let methods = twinlens::java::parse(text, 0).unwrap_or_default().methods.into_iter();
    methods
        .filter(|method| method.code.kind != twinlens::java::CodeKind::Block)
        .map(|method| method.bytes)
        .collect()
}
