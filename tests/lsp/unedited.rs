//! Code that was pasted beside its original and never edited.

use crate::diverged::titles;
use crate::java::UNQUOTE;
use crate::{BINARY, Workspace};

pub const CHOICES: &str = r#"        if (box.kind() == Kind.SMALL) {
            stack(box);
        } else if (box.kind() == Kind.LARGE) {
            lift(box);
        } else if (box.kind() == Kind.SMALL) {
            wheel(box);
        }
"#;

fn found(body: &str) -> Vec<String> {
    titles(&format!("boolean pack(Box box, Box other) {{\n{body}\n}}"), UNQUOTE)
}

#[test]
fn an_operand_or_a_condition_that_comes_twice_is_found() {
    assert_eq!(found("return box == null || box == null;"), ["A.pack has `box == null` twice"]);
    assert_eq!(found(CHOICES), ["A.pack has `box.kind() == Kind.SMALL` twice"]);
    let guards = "if (box.isFull()) return false;\nif (box.isFull()) return true;\nreturn ready;";
    assert_eq!(found(guards), ["A.pack has `box.isFull()` twice"]);
}

#[test]
fn branches_and_sides_that_are_the_same_are_found() {
    let same = ["A.pack has two branches that are the same"];
    assert_eq!(found("if (box.isFull()) { send(box, DEPOT); } else { send(box, DEPOT); }"), same);
    assert_eq!(found("return send(box.isFull() ? depot.door() : depot.door());"), same);
    assert_eq!(
        found("return box.getLabel().equals(box.getLabel());"),
        ["A.pack has `box.getLabel()` on both sides"]
    );
    assert_eq!(found("return box.getSize() < box.getSize();"), ["A.pack has `box.getSize()` on both sides"]);
}

#[test]
fn code_that_is_meant_twice_is_not() {
    for body in [
        "return bytes[at++] == 0 && bytes[at++] == 0;",
        "return box.isFull() && ready || box.isFull() && forced;",
        "if (box.isFull()) { box.empty(); }\nif (box.isFull()) { return false; }\nreturn true;",
        "List<List<Box>> rows = rows(); return rows.isEmpty();",
        "return box.side * box.side + box.side > 0 && bits << shift >>> shift == 0;",
        "double weight = box.weight(); return weight != weight;",
        "return ready ? forced ? box.isFull() : false : false;",
        "return other.box.equals(box);",
        "if (box.isFull()) { } else { }",
    ] {
        assert_eq!(found(body), [""; 0], "{body}");
    }
}

#[test]
fn the_report_shows_one_method_with_both_lines() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", &format!("    void pack(Box box) {{\n{CHOICES}    }}\n"));
    let report = workspace.run(BINARY, &["scan", "--diverged"]);
    let lines: Vec<&str> = report.lines().map(str::trim).collect();
    assert_eq!(
        lines[1..5],
        [
            "A.java:7  A.pack(Box)",
            "3 | if (box.kind() == Kind.SMALL) {",
            "7 | } else if (box.kind() == Kind.SMALL) {",
            ""
        ]
    );
}
