//! Lenses, hover, and the requests of twinlens's own.

use serde_json::{Value, json};

use crate::Workspace;
use crate::java::{FETCH, TOTAL, class, sharing_a_block};

#[test]
fn a_lens_leads_to_the_twins_by_a_command_that_the_editor_has() {
    let workspace = Workspace::with_twins();
    let name = json!({"start": {"line": 1, "character": 9}, "end": {"line": 1, "character": 14}});
    let twin = json!({"uri": workspace.uri("B.java"), "range": name});
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let title = "1 twin: B.total (B.java:2), 100% similar";
    let command =
        json!({"title": title, "command": "twinlens.showTwins", "arguments": [a, name["start"], [twin]]});
    assert_eq!(editor.lenses(&a), [json!({"range": name, "command": command})]);

    let mut editor = workspace
        .editor_with(|params| params["capabilities"]["experimental"]["twinlens"]["commands"] = json!([]));
    workspace.open(&mut editor, "A.java");
    let command = editor.lenses(&a)[0]["command"].take();
    assert_eq!(command, json!({"title": title, "command": "twinlens.goToTwin", "arguments": [twin]}));
    editor.request("workspace/executeCommand", command);
    let shown = editor.hear("window/showDocument");
    assert_eq!((&shown["uri"], &shown["selection"]["start"]), (&twin["uri"], &name["start"]));
    // This editor does not answer that it succeeded.
    assert!(editor.warning().ends_with("B.java:2"));
}

#[test]
fn twins_among_tests_have_a_lens_and_no_diagnostic() {
    let workspace = Workspace::new();
    workspace.write_class("src/test/java/A.java", TOTAL);
    workspace.write_class("src/test/java/B.java", TOTAL);
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "src/test/java/A.java");
    assert_eq!(editor.lenses(&a).len(), 1);
    assert_eq!(editor.messages(&a), [""; 0]);
}

#[test]
fn lenses_are_refreshed_when_another_file_changes_them() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let [a, b] = ["A.java", "B.java"].map(|path| workspace.open(&mut editor, path));
    assert_eq!(editor.lenses(&a).len(), 1);
    editor.replace(&b, TOTAL, FETCH);
    editor.hear("workspace/codeLens/refresh");
    assert_eq!(editor.lenses(&a).len(), 0);
}

#[test]
fn hover_tells_renames_from_changes_and_keeps_code_as_text() {
    let workspace = Workspace::with_twins();
    workspace.write_class("B.java", &TOTAL.replace("sum", "__sum__").replace("skipping {}", "``` <b>[x](y)"));
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let hover = editor.request_at("textDocument/hover", &a, "total");
    let wanted = "Twin:\n- `B.total` (`B.java:2`), 100% similar\n\n\
        Renamed in `B.total`: `sum → __sum__`\n\n\
        From here (-) to `B.total` (+):\n````diff\n\
        - log.warn(\"skipping {}\", order.id());\n\
        + log.warn(\"``` <b>[x](y)\", order.id());\n````";
    assert_eq!(hover["contents"], json!({"kind": "markdown", "value": wanted}));
    assert_eq!(editor.request_at("textDocument/hover", &a, "orders"), Value::Null);
}

#[test]
fn a_block_has_a_lens_and_a_hover_in_plain_text_too() {
    let (workspace, [long, short]) = (Workspace::new(), sharing_a_block());
    workspace.write_class("A.java", &long);
    workspace.write_class("B.java", &short.replace("margin", "inset"));
    let mut editor =
        workspace.editor_with(|params| params["capabilities"]["textDocument"]["hover"] = json!({}));
    let b = workspace.open(&mut editor, "B.java");
    assert_eq!(editor.lenses(&b)[0]["command"]["arguments"][2][0]["range"]["start"]["line"], 40);
    let wanted = "This block of 7 lines is also in:\n- A.report (A.java:41)\n\n\
        Renamed in A.report: inset → margin\n\nNothing else differs.";
    let hover = editor.request_at("textDocument/hover", &b, "Canvas");
    assert_eq!(hover["contents"], json!({"kind": "plaintext", "value": wanted}));
}

#[test]
fn twins_are_given_for_any_place_in_a_method() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let answer = editor.request_at("twinlens/twins", &a, "audit");
    let range = json!({"start": {"line": 1, "character": 0}, "end": {"line": 12, "character": i32::MAX}});
    assert_eq!(answer["method"], json!({"uri": a, "range": range, "name": "A.total(List, int)"}));
    let twin = &answer["twins"][0];
    assert_eq!((&twin["uri"], &twin["range"]), (&json!(workspace.uri("B.java")), &range));
    assert_eq!((&twin["similarity"], &twin["kind"]), (&json!(1.0), &json!("exact")));
    assert_eq!(twin["selectionRange"]["start"], json!({"line": 1, "character": 9}));
    assert!(twin["probability"].as_f64().unwrap() > 0.5);
    assert_eq!(editor.request_at("twinlens/twins", &a, "class"), Value::Null);
}

#[test]
fn groups_are_ranked_filtered_and_limited() {
    let (workspace, [long, short]) = (Workspace::with_twins(), sharing_a_block());
    ["C.java", "D.java", "E.java"].iter().for_each(|path| workspace.write_class(path, FETCH));
    workspace.write_class("F.java", &long);
    workspace.write_class("G.java", &short);
    let mut editor = workspace.editor();
    let all = editor.request("twinlens/groups", Value::Null);
    assert_eq!((&all["version"], &all["indexing"], &all["total"]), (&json!(1), &json!(false), &json!(2)));
    assert_eq!(all["entries"][0]["title"], "3 copies of C.fetch");
    let group = &all["entries"][0]["groups"][0];
    assert_eq!(
        (&group["likeness"], &group["members"][0]["name"]),
        (&json!("identical"), &json!("C.fetch(URI)"))
    );
    assert_eq!(group["removableLines"], all["entries"][0]["removableLines"]);
    assert_eq!(
        (&all["fragments"][0]["lines"], &all["fragments"][0]["places"][1]["name"]),
        (&json!(7), &json!("G.banner()"))
    );

    let first = editor.request("twinlens/groups", json!({"limit": 1}));
    assert_eq!((&first["total"], &first["entries"]), (&json!(2), &json!([all["entries"][0]])));
    let of_a = editor.request("twinlens/groups", json!({"uri": workspace.uri("A.java")}));
    assert_eq!((&of_a["entries"], &of_a["fragments"]), (&json!([all["entries"][1]]), &json!([])));
}

#[test]
fn a_change_of_the_groups_is_announced_once_between_requests() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    assert_eq!(editor.request("twinlens/groups", json!({}))["total"], 1);
    editor.heard.clear();
    editor.replace(&a, TOTAL, FETCH);
    editor.hear("twinlens/groupsChanged");
    editor.open(&workspace.uri("C.java"), &class("C", &[]));
    editor.until(|editor| editor.status["files"] == 3);
    assert_eq!(editor.request("twinlens/groups", json!({}))["total"], 0);
    assert!(editor.heard.iter().all(|message| message["method"] != "twinlens/groupsChanged"));
}

#[test]
fn a_name_that_meets_another_in_one_of_its_uses_is_no_rename() {
    let workspace = Workspace::with_twins();
    let other = crate::java::TOTAL.replace("order", "sale").replace("max(sum, 0)", "max(FLOOR, 0)");
    workspace.write_class(
        "A.java",
        &crate::java::TOTAL
            .replace("sum += ", "count += ")
            .replace("id(), sum", "id(), count")
            .replace("max(sum", "max(count"),
    );
    workspace.write_class("B.java", &other.replace("sum += ", "tally += "));
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    let hover = editor.request_at("textDocument/hover", &a, "total")["contents"]["value"].to_string();
    assert!(hover.contains("order → sale") && !hover.contains("count →"), "{hover}");
}

#[test]
fn hover_leaves_out_what_a_diagnostic_above_it_names() {
    let (workspace, [long, short]) = (Workspace::with_twins(), sharing_a_block());
    workspace.write_class("src/test/java/T.java", TOTAL);
    workspace.write_class("F.java", &long);
    workspace.write_class("G.java", &short);
    let mut editor = workspace.editor_with(|params| {
        params["capabilities"]["experimental"]["twinlens"]["diagnosticsInHover"] = true.into()
    });
    let mut hover = |path, needle| {
        let uri = workspace.open(&mut editor, path);
        editor.request_at("textDocument/hover", &uri, needle)["contents"]["value"].take()
    };
    assert_eq!(
        hover("A.java", "total"),
        "Also:\n- `T.total` (`T.java:2`), 100% similar\n\nIdentical to `B.total`."
    );
    assert_eq!(hover("G.java", "Canvas"), "Identical to `F.report`.");
}

#[test]
fn opening_and_closing_a_saved_file_leaves_the_groups_as_they_are() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    editor.request("twinlens/groups", Value::Null);
    editor.heard.clear();
    let a = workspace.open(&mut editor, "A.java");
    // The status is sent when all else is done, and so is any news of the groups.
    let mut settle = |threshold: Value, problem: bool| {
        editor.notify(
            "workspace/didChangeConfiguration",
            json!({"settings": {"twinlens": {"threshold": threshold}}}),
        );
        editor.until(|editor| editor.status["problem"].is_string() == problem);
        editor.close(&a);
    };
    settle("high".into(), true);
    settle(Value::Null, false);
    assert!(editor.heard.iter().all(|message| message["method"] != "twinlens/groupsChanged"));
    editor.open(&a, &class("A", &[FETCH]));
    editor.hear("twinlens/groupsChanged");
    assert_eq!(editor.request("twinlens/groups", Value::Null)["total"], 0);
}
