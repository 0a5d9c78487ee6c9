//! Diagnostics as buffers open, change and close.

use serde_json::{Value, json};

use crate::editor::initialize_params;
use crate::java::{FETCH, TOTAL, class, sharing_a_block};
use crate::{Workspace, server};

#[test]
fn a_clone_is_flagged_on_its_name_with_its_twin() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.lenses(&a);
    let name = json!({"start": {"line": 1, "character": 9}, "end": {"line": 1, "character": 14}});
    let twin = json!({"location": {"uri": workspace.uri("B.java"), "range": name}, "message": "B.total(List, int), 100% similar"});
    let wanted = json!({
        "range": name, "severity": 3, "code": "clone", "source": "twinlens",
        "message": "Possible clone of B.total (B.java:2), 100% similar", "relatedInformation": [twin],
    });
    assert_eq!(editor.diagnostics[&a], [wanted]);
}

#[test]
fn a_copied_block_is_flagged_on_its_first_line() {
    let (workspace, [long, short]) = (Workspace::new(), sharing_a_block());
    workspace.write_class("A.java", &long);
    workspace.write_class("B.java", &short);
    let mut editor = workspace.editor();
    let b = workspace.open(&mut editor, "B.java");
    assert_eq!(editor.messages(&b), ["These 7 lines are also in A.report (A.java:41)"]);
    let line = json!({"start": {"line": 2, "character": 8}, "end": {"line": 2, "character": 75}});
    assert_eq!(editor.diagnostics[&b][0]["range"], line);
}

#[test]
fn an_edit_updates_other_files_and_closing_goes_back_to_the_disk() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let [a, b] = ["A.java", "B.java"].map(|path| workspace.open(&mut editor, path));
    editor.until_twin(&a, Some("B.java:2"));
    editor.replace(&b, "class", "\n\nclass");
    editor.until_twin(&a, Some("B.java:4"));
    editor.replace(&b, TOTAL, FETCH);
    editor.until_twin(&a, None);
    editor.close(&b);
    editor.until_twin(&a, Some("B.java:2"));
    editor.close(&a);
    editor.until_twin(&a, None);
}

#[test]
fn an_edit_publishes_nothing_for_files_that_it_does_not_concern() {
    let workspace = Workspace::with_twins();
    workspace.write_class("C.java", FETCH);
    let mut editor = workspace.editor();
    let [a, c] = ["A.java", "C.java"].map(|path| workspace.open(&mut editor, path));
    editor.lenses(&a);
    editor.heard.clear();
    editor.replace(&c, "timeouts", "delays");
    editor.lenses(&a);
    assert!(editor.heard.iter().all(|message| message["method"] != "textDocument/publishDiagnostics"));
}

#[test]
fn an_unclosed_brace_costs_only_its_own_method() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    editor.replace(&a, "    long total", "    void typing() {\n        if (x) {\n\n    long total");
    assert_eq!(editor.messages(&a).len(), 1);
}

#[test]
fn columns_follow_the_agreed_encoding() {
    for (offered, agreed, width) in
        [(json!(["utf-16"]), "utf-16", 3), (json!(["utf-16", "utf-8"]), "utf-8", 6)]
    {
        let (workspace, mut editor) = (Workspace::with_twins(), server());
        let mut params = initialize_params(&[&workspace.root]);
        params["capabilities"]["general"] = json!({"positionEncodings": offered});
        assert_eq!(editor.initialize(params)["positionEncoding"], agreed);
        editor.until_ready();
        let a = workspace.uri("A.java");
        editor.open(&a, &class("A", &["/*é😀*/", TOTAL.trim_start()]).replace('\n', "\r\n"));
        let after_comment = json!({"line": 1, "character": 4 + width});
        let change = json!({"range": {"start": after_comment, "end": after_comment}, "text": "final "});
        editor.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": a, "version": 1}, "contentChanges": [change]}),
        );
        editor.lenses(&a);
        assert_eq!(editor.diagnostics[&a][0]["range"]["start"], json!({"line": 1, "character": 15 + width}));
    }
}

#[test]
fn diagnostics_are_pulled_only_by_an_editor_that_takes_no_pushed_ones() {
    let workspace = Workspace::with_twins();
    let mut params = initialize_params(&[&workspace.root]);
    assert_eq!(server().initialize(params.clone())["diagnosticProvider"], Value::Null);

    params["capabilities"]["textDocument"]["publishDiagnostics"].take();
    params["capabilities"]["workspace"]["diagnostics"] = json!({"refreshSupport": true});
    let mut editor = server();
    assert_eq!(editor.initialize(params)["diagnosticProvider"]["interFileDependencies"], true);
    editor.until_ready();
    let a = workspace.open(&mut editor, "A.java");
    let pull = json!({"textDocument": {"uri": a}});
    assert_eq!(editor.request("textDocument/diagnostic", pull.clone())["items"][0]["code"], "clone");
    std::fs::remove_file(workspace.root.join("B.java")).unwrap();
    editor.hear("workspace/diagnostic/refresh");
    assert_eq!(editor.request("textDocument/diagnostic", pull)["items"], json!([]));
    assert!(editor.diagnostics.is_empty());
}

#[test]
fn untitled_buffers_count_and_other_schemes_do_not() {
    let mut editor = server();
    editor.initialize(initialize_params(&[]));
    for uri in ["untitled:Untitled-1", "jdt://contents/rt.jar/A.java", "git:/project/A.java?ref=HEAD"] {
        editor.open(uri, &class("A", &[TOTAL]));
    }
    assert_eq!(editor.messages("untitled:Untitled-1"), [""; 0]);
    editor.open("untitled:Untitled-2", &class("B", &[TOTAL]));
    assert_eq!(
        editor.messages("untitled:Untitled-1"),
        ["Possible clone of B.total (Untitled-2:2), 100% similar"]
    );
    assert_eq!(
        editor.diagnostics["untitled:Untitled-1"][0]["relatedInformation"][0]["location"]["uri"],
        "untitled:Untitled-2"
    );
}

#[test]
fn every_spelling_of_a_uri_names_the_same_file_and_is_echoed() {
    let workspace = Workspace::new();
    workspace.write_class("a b/é[1] 50%/A.java", TOTAL);
    workspace.write_class("B.java", TOTAL);
    let mut editor = workspace.editor();
    let b = workspace.open(&mut editor, "B.java");
    let twin_of_b = |editor: &mut crate::Editor| {
        assert_eq!(editor.messages(&b), ["Possible clone of A.total (A.java:2), 100% similar"]);
        editor.diagnostics[&b][0]["relatedInformation"][0]["location"]["uri"].clone()
    };
    let spelt = |folders: &str| format!("{}/{folders}/A.java", crate::uri(&workspace.root));
    assert_eq!(twin_of_b(&mut editor), spelt("a%20b/%C3%A9%5B1%5D%2050%25"));
    for a in ["a b/é[1] 50%", "a%20b/%c3%a9%5b1%5d%2050%25", "a%20b/%C3%A9[1]%2050%25"].map(spelt) {
        editor.open(&a, &class("A", &[TOTAL]));
        assert_eq!(editor.messages(&a), ["Possible clone of B.total (B.java:2), 100% similar"]);
        assert_eq!(twin_of_b(&mut editor), a);
        editor.close(&a);
    }
}

#[test]
fn indexing_reports_its_progress_and_its_end() {
    let mut editor = Workspace::with_twins().editor();
    assert_eq!((&editor.status["files"], &editor.status["methods"]), (&json!(2), &json!(2)));
    let token = editor.hear("window/workDoneProgress/create")["token"].take();
    let progress = editor.heard.iter().filter(|message| message["params"]["token"] == token);
    let kinds: Vec<&Value> = progress.map(|message| &message["params"]["value"]["kind"]).collect();
    assert_eq!(kinds, ["begin", "report", "report", "end"]);
}
