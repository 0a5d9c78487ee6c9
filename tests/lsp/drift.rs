//! A change that a twin did not get, and making it there too.

use serde_json::json;

use crate::java::{TOTAL, class};
use crate::{Editor, Workspace};

const SAME_CHANGE: &str = "Make the same change in B.add";
const AUDIT: &str = "            audit.record(order.id(), sum);\n";

/// The twin's names for those of [`TOTAL`].
fn renamed(code: &str) -> String {
    code.replace("total", "add").replace("order", "sale").replace("sum", "amount").replace("limit", "most")
}

fn start(twin: &str) -> (Workspace, Editor, [String; 2]) {
    let workspace = Workspace::new();
    workspace.write_class("A.java", TOTAL);
    workspace.write_class("B.java", twin);
    let mut editor = workspace.editor();
    let uris = ["A.java", "B.java"].map(|path| workspace.open(&mut editor, path));
    (workspace, editor, uris)
}

/// Each drift's first line, from 1, and its message.
fn drifts(editor: &mut Editor, uri: &str) -> Vec<String> {
    editor.lenses(uri);
    let all = editor.diagnostics[uri].iter().filter(|diagnostic| diagnostic["code"] == "drift");
    all.map(|own| {
        format!(
            "{}: {}",
            own["range"]["start"]["line"].as_u64().unwrap() + 1,
            own["message"].as_str().unwrap()
        )
    })
    .collect()
}

#[test]
fn each_kind_of_change_is_reported_replayed_and_then_cleared() {
    let guard = "            // Refunds are counted elsewhere.\n            if (order.price() < 0) {\n                throw new IllegalStateException(\"refund: \" + sum);\n            }\n";
    let wrapped = format!("            if (sum > limit) {{\n    {AUDIT}            }}\n");
    for (old, new, line) in [
        ("> limit", ">= limit", 5),
        ("order.isCancelled()", "order == null || order.isCancelled()", 5),
        ("Math.max(sum, 0)", "Math.min(sum, limit)", 12),
        ("sum = 0", "sum = 1", 3),
        (AUDIT, &format!("{guard}{AUDIT}"), 11),
        (AUDIT, &wrapped, 10),
        (AUDIT, "", 10),
    ] {
        for step in ["    ", "\t"] {
            let twins = |code: &str| renamed(code).replace("    ", step);
            let (_workspace, mut editor, [a, b]) = start(&twins(TOTAL));
            editor.replace(&a, old, new);
            let said = drifts(&mut editor, &a);
            assert!(
                said.len() == 1 && said[0].starts_with(&format!("{line}: The same code in B.add (B.java:")),
                "{new}: {said:?}"
            );
            assert_eq!(drifts(&mut editor, &b), [""; 0]);
            let mut params = editor.at(&a, 0);
            params["range"] = editor.diagnostics[&a].last().unwrap()["range"].clone();
            let action = editor.request("textDocument/codeAction", params)[0].take();
            assert!(action["title"].as_str().unwrap().starts_with(SAME_CHANGE), "{new}: {action}");
            editor.apply(&b, &action);
            assert_eq!(editor.text(&b), class("B", &[&twins(&TOTAL.replace(old, new))]));
            assert_eq!([drifts(&mut editor, &a), drifts(&mut editor, &b)], [[""; 0]; 2], "{new}");
        }
    }
}

#[test]
fn drift_names_the_twins_line_and_ends_with_an_undo_or_the_setting() {
    let (_workspace, mut editor, [a, _]) = start(&format!("\n\n{}", renamed(TOTAL)));
    editor.replace(&a, "> limit", ">= limit");
    assert_eq!(drifts(&mut editor, &a), ["5: The same code in B.add (B.java:7) was not changed"]);
    editor.replace(&a, ">= limit", "> limit");
    assert_eq!(drifts(&mut editor, &a), [""; 0]);
    editor.replace(&a, "> limit", ">= limit");
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"twinlens": {"drift": false}}}));
    assert_eq!(drifts(&mut editor, &a), [""; 0]);
}

#[test]
fn layout_comments_renames_deleting_and_delegating_raise_nothing() {
    let (_workspace, mut editor, [a, _]) = start(&renamed(TOTAL).replace("skipping", "leaving"));
    let header = TOTAL.lines().next().unwrap();
    for method in [
        TOTAL.replace('\n', " /* a note */\n\n").replace(", ", ","),
        TOTAL.replace("sum", "result").replace("total", "worth").replace("audit", "journal"),
        TOTAL
            .replace("long sum", "final long sum")
            .replace("    long total", "    @Deprecated public long total"),
        // The twin never had these words.
        TOTAL.replace("skipping", "passing over"),
        String::new(),
        format!("{header}\n        return new B().add(orders, limit);\n    }}\n"),
        TOTAL.replace("long sum = 0;", "long sum = new B().add(orders, limit);"),
    ] {
        editor.edit(&a, 0..editor.text(&a).len(), &class("A", &[&method]));
        assert_eq!(drifts(&mut editor, &a), [""; 0], "{method}");
    }
    // One use of a variable for another is no rename.
    editor.edit(&a, 0..editor.text(&a).len(), &class("A", &[&TOTAL.replace("id(), sum", "id(), limit")]));
    assert_eq!(drifts(&mut editor, &a).len(), 1);
}

#[test]
fn no_change_is_offered_where_it_has_no_clear_place_or_needs_names_that_the_twin_lacks() {
    let own_line = renamed(&TOTAL.replace(AUDIT, &format!("            seen++;\n{AUDIT}")));
    let (_workspace, mut editor, [a, _]) = start(&own_line);
    editor.replace(&a, AUDIT, &format!("            ledger.flush(order);\n{AUDIT}"));
    assert_eq!(drifts(&mut editor, &a).len(), 1);
    assert!(editor.action(&a, "ledger", "Go to B.add").is_some());
    assert_eq!(editor.action(&a, "ledger", SAME_CHANGE), None);

    let (_workspace, mut editor, [a, _]) = start(&renamed(TOTAL));
    editor.replace(&a, AUDIT, &format!("            ledger.flush(order);\n{AUDIT}"));
    assert!(editor.action(&a, "ledger.", SAME_CHANGE).is_some());
    editor.replace(&a, "class A {", "class A { private Ledger ledger;");
    assert_eq!(drifts(&mut editor, &a).len(), 1);
    assert_eq!(editor.action(&a, "ledger.", SAME_CHANGE), None);
}

#[test]
fn in_git_drift_outlasts_a_save_and_ends_with_the_commit() {
    let workspace = Workspace::with_twins();
    workspace.commit("Add twins");
    workspace.write_class("A.java", &TOTAL.replace("> limit", ">= limit"));
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.until_rated(&a, &[("clone", 3), ("drift", 2)]);
    workspace.commit("Include the limit");
    editor.until_rated(&a, &[("clone", 3)]);
}

#[test]
fn no_edit_is_offered_at_a_column_after_bytes_that_were_not_decoded() {
    for (comment, is_offered) in [(&b"e"[..], true), (b"\xe9", false)] {
        let workspace = Workspace::new();
        workspace.write_class("A.java", TOTAL);
        let twin = class("B", &[&renamed(TOTAL)]);
        let (before, after) = twin.split_at(twin.find("long amount").unwrap());
        let bytes = [before.as_bytes(), b"/* ", comment, b" */ ", after.as_bytes()].concat();
        std::fs::write(workspace.root.join("B.java"), bytes).unwrap();
        let mut editor = workspace.editor();
        let a = workspace.open(&mut editor, "A.java");
        editor.replace(&a, "sum = 0", "sum = 1");
        assert_eq!(drifts(&mut editor, &a).len(), 1);
        assert_eq!(editor.action(&a, "sum = 1", SAME_CHANGE).is_some(), is_offered);
    }
}
