//! Bad input and faults leave the server answering, and it ends when it should.

use std::io::Write;

use serde_json::{Value, json};

use crate::editor::initialize_params;
use crate::java::{TOTAL, class};
use crate::{Editor, Workspace, server};

fn error_code(editor: &mut Editor, method: &str, params: Value) -> Value {
    let id = editor.ask(method, params);
    editor.response(id)["error"]["code"].take()
}

fn assert_answers(editor: &mut Editor, workspace: &Workspace) {
    let a = workspace.open(editor, "A.java");
    assert_eq!(editor.messages(&a), ["Possible clone of B.total (B.java:2), 100% similar"]);
}

#[test]
fn malformed_messages_are_rejected_one_by_one() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    for content in [&b"{\"id\": 1, \"meth"[..], b"", b"42", b"\xff\xfe", "[".repeat(100_000).as_bytes()] {
        editor.send_bytes(content);
        assert_eq!(editor.take(|message| message.get("error").is_some())["error"]["code"], -32700);
    }
    assert!(editor.warning().contains("may be stale"));
    editor
        .server
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"noise\r\n\r\nContent-Length: 3\r\n\r\n{\"too\": \"short\"}")
        .unwrap();
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));
    editor.notify("$/cancelRequest", json!([]));
    assert_eq!(error_code(&mut editor, "textDocument/hover", json!({"position": "here"})), -32602);
    assert_eq!(error_code(&mut editor, "textDocument/rename", json!({})), -32601);
    assert_answers(&mut editor, &workspace);
}

#[test]
fn a_lone_surrogate_takes_one_column() {
    let workspace = Workspace::with_twins();
    let (mut editor, a) = (workspace.editor(), workspace.uri("A.java"));
    let document =
        json!({"uri": a, "languageId": "java", "version": 0, "text": class("A", &["/*?*/", TOTAL])});
    let message = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
    editor.send_bytes(message.to_string().replace("/*?*/", r"/*\ud83d*/").as_bytes());
    editor.lenses(&a);
    assert_eq!(editor.diagnostics[&a][0]["range"]["start"]["character"], 14);
}

#[test]
fn edits_out_of_range_and_unknown_documents_do_no_harm() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let (far, end) =
        (json!({"line": u32::MAX, "character": u32::MAX}), json!({"line": 13, "character": 500}));
    for uri in [&a, &workspace.uri("Unknown.java"), "nonsense"] {
        let document = json!({"uri": uri, "version": 1});
        let change = json!({"range": {"start": far, "end": end}, "text": " // é"});
        editor
            .notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        let at = json!({"textDocument": document, "position": far, "range": {"start": far, "end": far}, "context": {"diagnostics": []}});
        assert_eq!(editor.request("textDocument/hover", at.clone()), Value::Null);
        assert_eq!(editor.request("twinlens/twins", at.clone()), Value::Null);
        assert_eq!(editor.request("textDocument/codeAction", at), json!([]));
    }
    editor.close("nonsense");
    let change = json!({"range": {"start": {"line": -1, "character": 0}, "end": end}, "text": "x"});
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": {"uri": a, "version": 2}, "contentChanges": [change]}),
    );
    assert!(editor.warning().contains("A.java, so results may be stale"));
    assert_eq!(editor.messages(&a).len(), 1);
}

#[test]
fn a_buffer_past_the_limits_is_left_out() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    editor.open(&workspace.uri("Deep.java"), &"class A { ".repeat(100_000));
    assert!(editor.hear("window/logMessage")["message"].as_str().unwrap().contains("Deep.java"));
    assert_answers(&mut editor, &workspace);
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_fails_only_its_own_request() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    assert_eq!(error_code(&mut editor, "twinlens/panic", Value::Null), -32603);
    assert!(editor.warning().contains("may be stale"));
    assert_answers(&mut editor, &workspace);
}

#[test]
fn a_cancelled_request_gets_exactly_one_response() {
    let workspace = Workspace::new();
    (0..300).for_each(|copy| workspace.write_class(&format!("Copy{copy}.java"), TOTAL));
    let mut editor = workspace.editor();
    let id = editor.ask("twinlens/groups", json!({}));
    editor.notify("$/cancelRequest", json!({"id": id}));
    let response = editor.response(id);
    assert!(response["error"]["code"] == -32800 || response["result"]["total"] == 1, "{response}");
    assert_eq!(editor.request("twinlens/groups", json!({}))["total"], 1);
    assert!(editor.heard.iter().all(|message| message.get("method").is_some()));
}

#[test]
fn a_deleted_root_is_reported_and_found_again() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.until_twin(&a, Some("B.total"));
    std::fs::remove_dir_all(&workspace.root).unwrap();
    editor
        .until(|editor| editor.status["problem"].as_str().is_some_and(|problem| problem.contains("is gone")));
    editor.until_twin(&a, None);
    workspace.write_class("src/C.java", TOTAL);
    editor.until_twin(&a, Some("C.total"));
    editor.until(|editor| editor.status["problem"].is_null());
}

/// The limit is lowered in a user namespace of the server's own, so the system's stays as it is.
#[cfg(target_os = "linux")]
#[test]
fn without_watches_the_user_is_told_and_saves_still_count() {
    let limited = |command: &str| {
        let mut unshare = std::process::Command::new("unshare");
        let script = format!("echo 1 > /proc/sys/user/max_inotify_watches && exec {command}");
        unshare.args(["--user", "--map-root-user", "sh", "-c", &script, crate::BINARY]);
        unshare
    };
    if !limited("true").status().is_ok_and(|status| status.success()) {
        return eprintln!("skipped: this system gives no user namespace with limits of its own");
    }
    let workspace = Workspace::new();
    workspace.write_class("src/A.java", TOTAL);
    let mut editor = Editor::spawn(&mut limited("\"$0\" lsp"));
    editor.initialize(initialize_params(&[&workspace.root]));
    assert!(editor.warning().contains("no file watches left"));
    workspace.write_class("src/B.java", TOTAL);
    let [a, b] = ["src/A.java", "src/B.java"].map(|path| workspace.open(&mut editor, path));
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": b}}));
    editor.close(&b);
    editor.lenses(&a);
    editor.until_twin(&a, Some("B.total"));
}

#[test]
fn the_server_ends_with_its_editor() {
    let mut editor = server();
    assert_eq!(error_code(&mut editor, "twinlens/groups", json!({})), -32002);
    editor.initialize(initialize_params(&[]));
    editor.request("shutdown", Value::Null);
    assert_eq!(error_code(&mut editor, "twinlens/groups", json!({})), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Workspace::with_twins().editor();
    editor.server.stdin.take();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_lost_edit_is_a_problem_until_its_own_file_is_opened_again() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.send_bytes(b"{");
    editor.open(&workspace.uri("Other.java"), "class Other {}");
    editor.until(|editor| editor.status["files"] == 3);
    assert!(editor.status["problem"].is_string());
    editor.close(&a);
    workspace.open(&mut editor, "A.java");
    editor.until(|editor| editor.status["problem"].is_null());
}
