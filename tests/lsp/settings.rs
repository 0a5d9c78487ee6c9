//! Settings from `twinlens.toml` and from the editor.

use serde_json::{Value, json};

use crate::{Editor, Workspace};

fn configure(editor: &mut Editor, section: Value) {
    editor.section = section;
    editor.notify("workspace/didChangeConfiguration", json!({"settings": null}));
}

fn until_severity(editor: &mut Editor, uri: &str, severity: u8) {
    editor.until(|editor| json!(editor.diagnostics.get(uri))[0]["severity"] == severity);
}

#[test]
fn the_section_wins_over_the_options_which_win_over_the_file() {
    let workspace = Workspace::with_twins();
    workspace.write("twinlens.toml", "severity = \"hint\"\n");
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    until_severity(&mut editor, &a, 4);

    let mut editor =
        workspace.editor_with(|params| params["initializationOptions"] = json!({"severity": "warning"}));
    workspace.open(&mut editor, "A.java");
    until_severity(&mut editor, &a, 2);
    configure(&mut editor, json!({"severity": "error", "server": {"path": "of the extension"}}));
    until_severity(&mut editor, &a, 1);
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"twinlens": {"severity": null}}}));
    until_severity(&mut editor, &a, 2);
}

#[test]
fn settings_that_change_what_is_read_take_effect_at_once() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.until_twin(&a, Some("B.total"));
    workspace.write("twinlens.toml", "min-tokens = 500\n");
    editor.until_twin(&a, None);
    configure(&mut editor, json!({"min-tokens": 40}));
    editor.until_twin(&a, Some("B.total"));
    configure(&mut editor, json!({"min-tokens": 40, "exclude": ["B.java"]}));
    editor.until_twin(&a, None);
}

#[test]
fn bad_settings_are_named_and_the_last_good_ones_stay() {
    let workspace = Workspace::with_twins();
    workspace.write("twinlens.toml", "severity = \"hint\"\n");
    workspace.write("foreign.forest", "not a model");
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    for (section, named) in [
        (json!({"model": "foreign.forest", "severity": "error"}), "foreign.forest"),
        (json!({"threshold": "high", "severity": "error"}), "`threshold`"),
        (json!({"minTokens": 60, "severity": "error"}), "did you mean `min-tokens`"),
        (json!({"encoding": "[Fix it](command:name)"}), "[Fix it] (command:name)"),
        (json!({"threshold": 7, "severity": "error"}), "from 0 to 1"),
    ] {
        configure(&mut editor, section);
        assert!(editor.warning().contains(named));
        editor.lenses(&a);
        assert_eq!(editor.diagnostics[&a][0]["severity"], 4);
    }
    editor.until(|editor| editor.status["problem"].is_string());
    configure(&mut editor, json!({}));
    editor.until(|editor| editor.status["problem"].is_null());
}

#[test]
fn a_bad_file_at_the_start_leaves_the_defaults() {
    let workspace = Workspace::with_twins();
    workspace.write("twinlens.toml", "min-tokns = 50\n");
    let mut editor = workspace.editor();
    assert!(editor.warning().contains("min-tokns"));
    let a = workspace.open(&mut editor, "A.java");
    assert_eq!(editor.messages(&a).len(), 1);
}
