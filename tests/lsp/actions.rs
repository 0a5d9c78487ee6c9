//! Code actions, and what comes of running them.

use serde_json::{Value, json};

use crate::java::{TOTAL, class, sharing_a_block};
use crate::{Editor, Workspace};

fn action(editor: &mut Editor, uri: &str, needle: &str, title: &str) -> Value {
    editor.action(uri, needle, title).unwrap_or_else(|| panic!("no {title}"))
}

#[test]
fn actions_are_offered_on_the_header_only() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let actions = editor.request_at("textDocument/codeAction", &a, "long total");
    assert_eq!(
        actions.as_array().unwrap().iter().map(|action| &action["title"]).collect::<Vec<_>>(),
        [
            "Go to B.total (B.java:2)",
            "Compare with B.total (B.java:2)",
            "Mark as intended with @SuppressWarnings(\"twinlens\")",
            "Accept the whole group in twinlens.toml",
        ]
    );
    let compare = &actions[1]["command"];
    assert_eq!(compare["command"], "twinlens.compare");
    assert_eq!(
        [0, 1].map(|side| &compare["arguments"][side]["name"]),
        ["A.total(List, int)", "B.total(List, int)"]
    );
    assert_eq!(editor.request_at("textDocument/codeAction", &a, "audit"), json!([]));
    let mut on_save = editor.at(&a, editor.text(&a).find("total").unwrap());
    on_save["context"]["only"] = json!(["source.organizeImports"]);
    assert_eq!(editor.request("textDocument/codeAction", on_save), json!([]));
}

#[test]
fn an_editor_that_cannot_compare_is_shown_a_difference() {
    let workspace = Workspace::with_twins();
    workspace.write_class("B.java", &TOTAL.replace("skipping", "leaving"));
    let mut editor = workspace
        .editor_with(|params| params["capabilities"]["experimental"]["twinlens"]["commands"] = json!([]));
    let a = workspace.open(&mut editor, "A.java");
    let command = action(&mut editor, &a, "total", "Compare")["command"].take();
    editor.request("workspace/executeCommand", command);
    let shown = url::Url::parse(editor.hear("window/showDocument")["uri"].as_str().unwrap())
        .unwrap()
        .to_file_path()
        .unwrap();
    let difference = std::fs::read_to_string(&shown).unwrap();
    assert!(difference.starts_with("--- A.total(List, int)\n+++ B.total(List, int)\n"), "{difference}");
    assert!(difference.contains("\n+            log.warn(\"leaving"), "{difference}");
    editor.request("shutdown", Value::Null);
    assert!(!shown.exists());
}

#[test]
fn marking_a_method_silences_both_copies_and_keeps_the_layout() {
    let workspace = Workspace::with_twins();
    let layout = |text: String| text.replace("    ", "\t").replace('\n', "\r\n");
    workspace.write("A.java", &layout(class("A", &[TOTAL])));
    let mut editor = workspace.editor();
    let [a, b] = ["A.java", "B.java"].map(|path| workspace.open(&mut editor, path));
    let mark = action(&mut editor, &a, "total", "Mark");
    editor.apply(&a, &mark);
    assert_eq!(editor.text(&a), layout(class("A", &["    @SuppressWarnings(\"twinlens\")\n", TOTAL])));
    assert_eq!((editor.messages(&a).len(), editor.messages(&b).len(), editor.lenses(&a).len()), (0, 0, 0));
}

#[test]
fn marking_a_block_puts_comments_around_it() {
    let (workspace, [long, short]) = (Workspace::new(), sharing_a_block());
    workspace.write_class("A.java", &long);
    workspace.write_class("B.java", &short);
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let mark = action(&mut editor, &a, "Canvas", "Mark");
    editor.apply(&a, &mark);
    assert!(editor.text(&a).contains("\n        // twinlens:off\n        Canvas canvas"));
    assert!(editor.text(&a).contains("font.ascent());\n        // twinlens:on\n        throw"));
    assert_eq!(editor.messages(&a), [""; 0]);
}

#[test]
fn accepting_a_group_silences_all_of_it_but_not_a_new_copy() {
    let workspace = Workspace::new();
    // More copies than a method lists as twins.
    (0..20).for_each(|copy| workspace.write_class(&format!("src/Copy{copy}.java"), TOTAL));
    workspace.write("twinlens.toml", "# Ours.\r\nthreshold = 0.6");
    let mut editor = workspace.editor();
    let first = workspace.open(&mut editor, "src/Copy0.java");
    let command = action(&mut editor, &first, "total", "Accept")["command"].take();
    editor.request("workspace/executeCommand", command);
    assert!(editor.warning().contains("Accepted 20 methods"));
    let settings = workspace.read("twinlens.toml");
    assert!(settings.starts_with("# Ours.\r\nthreshold = 0.6\r\n\r\n[[accept]]\r\n"), "{settings}");
    assert!(settings.contains("\r\n    \"src/Copy7.java#Copy7.total(List, int)\",\r\n"), "{settings}");
    editor.until_twin(&first, None);
    workspace.write_class("src/Copy00.java", TOTAL);
    editor.until_twin(&first, Some("Copy00.total"));
}

#[test]
fn accepting_never_breaks_the_settings_file() {
    let workspace = Workspace::with_twins();
    workspace.write("twinlens.toml", "accept = []\n");
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let command = action(&mut editor, &a, "total", "Accept")["command"].take();
    let id = editor.ask("workspace/executeCommand", command);
    assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains("would not be valid"));
    assert_eq!(workspace.read("twinlens.toml"), "accept = []\n");
}
