//! "Looks like the start of…", while a method is typed key by key.

use std::time::Duration;

use serde_json::json;
use twinlens::clones::Detector;
use twinlens::clones::beginning::Draft;
use twinlens::workspace::{Project, Settings};

use crate::java::{FETCH, TOTAL, UNQUOTE, class};
use crate::loners::loners;
use crate::{Editor, Workspace};

const HINT: &str = "Looks like the start of Text.unquote (Text.java:2)";

/// `New.java` has a gap between two methods with twins. Returns where that is.
fn start(settings: serde_json::Value) -> (Workspace, Editor, String, usize) {
    let workspace = Workspace::new();
    workspace.write_class("Text.java", UNQUOTE);
    workspace.write("Old.java", &class("Old", &[TOTAL, FETCH]));
    workspace.write("New.java", &class("New", &[TOTAL, FETCH]));
    let mut editor = workspace.editor_with(|params| params["initializationOptions"] = settings);
    let new = workspace.open(&mut editor, "New.java");
    let gap = editor.text(&new).find(FETCH).unwrap();
    (workspace, editor, new, gap)
}

/// Types a text, and returns after each key what is said besides the two clones, which must stay.
fn type_text(
    editor: &mut Editor,
    uri: &str,
    mut at: usize,
    text: &str,
    closes_braces: bool,
) -> Vec<Vec<String>> {
    editor.edit(uri, at..at, "\n");
    let press = |key: char| {
        match key {
            '{' if closes_braces => {
                editor.edit(uri, at..at, "{\n    }");
            }
            '}' if closes_braces => editor.edit(uri, at..at + "\n    }".len(), "}"),
            _ => editor.edit(uri, at..at, &key.to_string()),
        }
        at += 1;
        let messages = editor.messages(uri).into_iter().map(str::to_owned);
        let (old, other): (Vec<_>, Vec<_>) = messages.partition(|message| message.contains("clone of Old."));
        assert_eq!(old.len(), 2, "{}", editor.text(uri));
        other
    };
    text.chars().map(press).collect()
}

#[test]
fn a_copy_is_named_early_and_steadily_until_it_is_a_clone() {
    for closes_braces in [false, true] {
        let (_workspace, mut editor, new, gap) = start(json!({}));
        let mut said =
            type_text(&mut editor, &new, gap, &UNQUOTE.replace("unquote", "unquoteText"), closes_braces);
        assert_eq!(said[UNQUOTE.find("char next").unwrap()], [HINT], "{closes_braces}");
        assert!(said.last().unwrap()[0].starts_with("Possible clone of Text.unquote"));
        said.dedup();
        let first = said.iter().position(|messages| !messages.is_empty()).unwrap();
        assert!(said[first..].iter().all(|messages| messages.len() == 1), "{said:?}");
    }
}

#[test]
fn the_hint_is_on_the_name_leads_to_the_method_and_ends_with_an_edit_elsewhere() {
    let (workspace, mut editor, new, gap) = start(json!({}));
    let half = &UNQUOTE[..UNQUOTE.find("        while").unwrap()];
    editor.edit(&new, gap..gap, &format!("{half}    }}\n"));
    editor.until_rated(&new, &[("clone", 3), ("already-exists", 3), ("clone", 3)]);
    let name = json!({"start": {"line": 13, "character": 11}, "end": {"line": 13, "character": 18}});
    assert_eq!(editor.diagnostics[&new][1]["range"], name);
    let visit = editor.action(&new, "unquote", "Go to Text.unquote").unwrap();
    assert_eq!(visit["command"]["arguments"][0]["uri"], workspace.uri("Text.java"));
    editor.edit(&new, 0..0, "// Orders.\n");
    editor.until_rated(&new, &[("clone", 3), ("clone", 3)]);
}

#[test]
fn other_code_old_methods_and_the_setting_raise_no_hint() {
    let (_workspace, mut editor, new, gap) = start(json!({}));
    let other = "    int depth(Node node) {\n        int most = 0;\n        for (Node child : node.children()) {\n            most = Math.max(most, depth(child));\n        }\n        return most + 1;\n    }";
    assert!(type_text(&mut editor, &new, gap, other, true).iter().all(Vec::is_empty));

    let half = &UNQUOTE[..UNQUOTE.find("        while").unwrap()];
    let (workspace, mut editor, new, gap) = start(json!({"already-exists": false}));
    assert!(type_text(&mut editor, &new, gap, half, false).iter().all(Vec::is_empty));

    workspace.write_class("Short.java", &format!("{half}    }}\n"));
    let mut editor = workspace.editor();
    let short = workspace.open(&mut editor, "Short.java");
    editor.replace(&short, "+ 1;", "+ 1 ;");
    assert_eq!(editor.messages(&short), [""; 0]);
}

#[test]
fn a_forced_overload_gets_no_hint_even_while_it_is_short() {
    let of_type = |name: &str, element: &str| {
        format!(
            "    int {name}({element}[] cells, int from) {{\n        Ranges.checkStart(from, cells.length);\n        \
             int found = tracker.firstAfter(cells, from);\n        while (found > 0 && cells[found] == 0) {{\n            \
             found--;\n        }}\n        return found;\n    }}\n"
        )
    };
    for (name, element, is_hinted) in [("lastUsed", "long", false), ("lastUsedCell", "int", true)] {
        let workspace = Workspace::new();
        workspace.write("Cells.java", &class("Cells", &[&of_type("lastUsed", "int")]));
        let mut editor = workspace.editor();
        let cells = workspace.open(&mut editor, "Cells.java");
        let (method, end) = (of_type(name, element), editor.text(&cells).rfind('}').unwrap());
        editor.edit(
            &cells,
            end..end,
            &format!("{}    }}\n", &method[..method.find("        while").unwrap()]),
        );
        assert_eq!(editor.messages(&cells).len(), usize::from(is_hinted), "{name}");
    }
}

/// The start of a method for `New.java` that gets a hint by the workspace's threshold, and none by the
/// shipped one. It is too short for the index, so typing it changes neither.
fn doubtful_start(workspace: &Workspace, files: &[(String, String)]) -> String {
    let project = Project::new(workspace.root.clone(), Settings::default()).unwrap();
    let mut detector = project.filled_detector(project.root()).unwrap();
    let file = detector.index().file_id(&workspace.root.join("New.java")).unwrap();
    let is_hinted = |detector: &Detector, text: &str| {
        let method = &twinlens::java::parse(text, 1).unwrap().methods[0];
        let typed = method.code.body().len();
        typed < project.settings().min_tokens
            && detector.beginning(Draft { file, method, indexed: None, typed }).is_some()
    };
    let starts = files.iter().flat_map(|(_, text)| text.match_indices(";\n").map(|(end, _)| &text[..=end]));
    let mut starts: Vec<String> = starts.map(|start| start.replace("load", "restore")).collect();
    starts.retain(|start| !is_hinted(&detector, start));
    while detector.calibrate() {}
    starts.into_iter().find(|start| is_hinted(&detector, start)).unwrap()
}

#[test]
fn the_workspace_sets_its_threshold_in_pauses_and_hints_follow_it() {
    let (workspace, files) = (Workspace::new(), loners(60, false));
    files.iter().for_each(|(path, text)| workspace.write(path, text));
    workspace.write("New.java", "");
    let start = doubtful_start(&workspace, &files);
    let mut editor = workspace.editor();
    let new = workspace.open(&mut editor, "New.java");
    editor.edit(&new, 0..0, &start);
    let hints_after_pause = |_| {
        std::thread::sleep(Duration::from_secs(1));
        let end = editor.text(&new).len();
        editor.edit(&new, end..end, " ");
        editor.messages(&new).iter().any(|message| message.starts_with("Looks like the start of"))
    };
    assert!((0..60).any(hints_after_pause), "{start}");
}
