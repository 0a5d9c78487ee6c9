//! What is new, by git or by a baseline, and following them as they change.

use serde_json::json;

use crate::java::{FETCH, TOTAL, class};
use crate::{BINARY, Workspace};

const NEW: (&str, u64) = ("clone", 2);
const OLD: (&str, u64) = ("clone", 3);

#[test]
fn an_uncommitted_copy_is_a_warning_on_both_until_it_is_committed() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", TOTAL);
    workspace.commit("Add A");
    workspace.write_class("B.java", TOTAL);
    let mut editor = workspace.editor();
    let [a, b] = ["A.java", "B.java"].map(|path| workspace.open(&mut editor, path));
    editor.until_rated(&a, &[NEW]);
    editor.until_rated(&b, &[NEW]);
    workspace.commit("Add B");
    editor.until_rated(&a, &[OLD]);
    editor.until_rated(&b, &[OLD]);

    // A third copy does not make the old pair new.
    workspace.write_class("C.java", TOTAL);
    let c = workspace.open(&mut editor, "C.java");
    editor.until_rated(&c, &[NEW]);
    editor.until_rated(&a, &[OLD]);

    workspace.git(&["reset", "--soft", "HEAD~"]);
    editor.until_rated(&b, &[NEW]);
}

#[test]
fn a_branch_switch_changes_what_is_new_and_moved_code_is_not() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", TOTAL);
    workspace.commit("Add A");
    workspace.git(&["switch", "--create", "topic/copy"]);
    workspace.write_class("B.java", TOTAL);
    workspace.commit("Add B");
    std::fs::remove_file(workspace.root.join("B.java")).unwrap();
    workspace.write_class("Moved.java", TOTAL);
    let mut editor = workspace.editor();
    let moved = workspace.open(&mut editor, "Moved.java");
    editor.until_rated(&moved, &[OLD]);
    workspace.git(&["switch", "--force", "main"]);
    editor.until_rated(&moved, &[NEW]);
}

#[test]
fn outside_git_new_means_since_the_file_was_opened() {
    let workspace = Workspace::with_twins();
    workspace.write_class("C.java", FETCH);
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.until_rated(&a, &[OLD]);
    editor.replace(&a, TOTAL, &[TOTAL, FETCH].concat());
    editor.until_rated(&a, &[OLD, NEW]);

    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"twinlens": {"only-new": true}}}));
    editor.until_rated(&a, &[NEW]);
    assert_eq!(editor.lenses(&a).len(), 2);
}

#[test]
fn a_baseline_leaves_known_clones_their_lens_only_and_is_followed() {
    let workspace = Workspace::with_twins();
    let write_baseline = || workspace.run(BINARY, &["scan", "--write-baseline", "known.json"]);
    write_baseline();
    workspace.write("twinlens.toml", "baseline = \"known.json\"\n");
    workspace.write("C.java", &class("C", &[TOTAL]));
    let mut editor = workspace.editor();
    let [a, c] = ["A.java", "C.java"].map(|path| workspace.open(&mut editor, path));
    editor.until_rated(&c, &[OLD]);
    assert_eq!((editor.messages(&a).len(), editor.lenses(&a).len()), (0, 1));
    write_baseline();
    editor.until_rated(&c, &[]);

    workspace.write("known.json", "{\"version\": 1, \"meth");
    assert!(editor.warning().contains("this baseline is damaged"));
    editor.until_rated(&a, &[OLD]);
}

#[test]
fn a_changed_model_file_is_read_again() {
    let workspace = Workspace::with_twins();
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/models/default.forest");
    std::fs::copy(shipped, workspace.root.join("team.forest")).unwrap();
    workspace.write("twinlens.toml", "model = \"team.forest\"\n");
    let mut editor = workspace.editor();
    workspace.write("team.forest", "no model");
    editor.until(|editor| editor.status["problem"].as_str().is_some_and(|text| text.contains("team.forest")));
    std::fs::copy(shipped, workspace.root.join("team.forest")).unwrap();
    editor.until(|editor| editor.status["problem"].is_null() && editor.status["state"] == "ready");
}

#[cfg(unix)]
#[test]
fn typing_runs_no_git() {
    let workspace = Workspace::with_twins();
    workspace.commit("Add twins");
    let trace = workspace.root.with_file_name("trace");
    let mut editor =
        crate::Editor::spawn(std::process::Command::new(BINARY).arg("lsp").env("GIT_TRACE", &trace));
    editor.initialize(crate::initialize_params(&[&workspace.root]));
    editor.until_ready();
    // Only git can tell that this text has drifted, so its answer has come once that is said.
    let a = workspace.uri("A.java");
    editor.open(&a, &workspace.read("A.java").replace("> limit", ">= limit"));
    editor.until_rated(&a, &[OLD, ("drift", 2)]);
    let reads = || std::fs::read_to_string(&trace).unwrap().lines().count();
    let before = reads();
    for _ in 0..200 {
        editor.edit(&a, 0..0, " ");
        editor.lenses(&a);
    }
    // The watcher's first look at the disk may still ask once.
    assert!(before > 0 && reads() < before + 20, "{before} {}", reads());
}
