//! "Find methods that do the same job".

use serde_json::{Value, json};

use crate::java::{FETCH, TOTAL, UNQUOTE, class};
use crate::{Editor, Workspace};

const FOR_LOOP: &str = "    int largest(int[] values) {
        int best = values[0];
        for (int at = 1; at < values.length; at++) {
            if (values[at] > best) best = values[at];
        }
        return best;
    }
";

const WHILE_LOOP: &str = "    int peak(int[] heights) {
        int top = heights[0];
        int next = 1;
        while (next < heights.length) {
            top = Math.max(top, heights[next]);
            next += 1;
        }
        return top;
    }
";

/// Returns the command of the code action.
fn start(workspace: &Workspace) -> (Editor, Value) {
    workspace.write("Other.java", &class("Other", &[TOTAL, UNQUOTE, WHILE_LOOP, FETCH]));
    workspace.write_class("A.java", FOR_LOOP);
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let mut params = editor.at(&a, editor.text(&a).find("largest").unwrap());
    params["context"]["triggerKind"] = 2.into();
    assert_eq!(editor.request("textDocument/codeAction", params.clone()), json!([]));
    params["context"]["triggerKind"] = 1.into();
    let action = editor.request("textDocument/codeAction", params)[0].take();
    assert_eq!(action["title"], "Find methods that do the same job");
    (editor, action["command"].clone())
}

/// The kinds of the progress that has come since the last call.
fn progress(editor: &mut Editor) -> Vec<Value> {
    let is_own = |message: &mut Value| {
        message["method"] == "$/progress" && message["params"]["token"].as_str().unwrap().contains("sameJob")
    };
    editor.heard.extract_if(.., is_own).map(|message| message["params"]["value"]["kind"].clone()).collect()
}

#[test]
fn the_nearest_method_comes_first_and_is_embedded_once() {
    let workspace = Workspace::new();
    let (mut editor, command) = start(&workspace);
    let answer = editor.request("workspace/executeCommand", command.clone());
    let methods = answer["methods"].as_array().unwrap();
    assert_eq!((methods.len(), &methods[0]["name"]), (4, &json!("Other.peak(int[])")));
    assert!(methods.is_sorted_by_key(|method| method["distance"].as_f64().unwrap()));
    assert!(editor.warning().contains("Nearest to A.largest: Other.peak (Other.java:"));
    assert_eq!(progress(&mut editor), ["begin", "report", "end"]);
    assert_eq!(editor.request("workspace/executeCommand", command), answer);
    assert_eq!(progress(&mut editor), ["begin", "end"]);
}

#[test]
fn a_search_leaves_the_server_answering_and_can_be_cancelled() {
    let workspace = Workspace::new();
    for file in 0..40 {
        let methods: Vec<String> =
            (0..100).map(|at| FETCH.replace("fetch", &format!("fetch{file}x{at}"))).collect();
        workspace.write_class(&format!("Many{file}.java"), &methods.concat());
    }
    let (mut editor, command) = start(&workspace);
    for by_token in [false, true] {
        let id = editor.ask("workspace/executeCommand", command.clone());
        let is_begin = |message: &Value| message["params"]["value"]["cancellable"] == true;
        let token = editor.take(is_begin)["params"]["token"].take();
        editor.lenses(&workspace.uri("A.java"));
        match by_token {
            true => editor.notify("window/workDoneProgress/cancel", json!({"token": token})),
            false => editor.notify("$/cancelRequest", json!({"id": id})),
        }
        assert_eq!(editor.response(id)["error"]["code"], -32800);
        assert_eq!(progress(&mut editor).last().unwrap(), "end");
    }
}
