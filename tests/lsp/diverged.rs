//! Copies that have drifted apart: in the editor's list, in `scan --diverged` and in `scan --since`.

use std::process::Command;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::java::{FETCH, TOTAL, UNQUOTE, sharing_a_block};
use crate::{BINARY, Workspace};

const GUARD: &str = "if (orders == null) {\n            return 0;\n        }\n        ";

fn checked() -> String {
    TOTAL.replace("long sum", &format!("{GUARD}long sum"))
}

pub fn titles(a: &str, b: &str) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.write_class("A.java", a);
    workspace.write_class("B.java", b);
    let report: Value =
        serde_json::from_str(&workspace.run(BINARY, &["scan", "--diverged", "--format", "json"])).unwrap();
    report["diverged"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| pair["title"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn each_kind_of_divergence_is_named() {
    assert_eq!(titles(TOTAL, &checked()), ["B.total has a check that A.total lacks"]);
    assert_eq!(
        titles(TOTAL, &TOTAL.replace("> limit", ">= limit")),
        ["A.total has `>` where B.total has `>=`"]
    );
    assert_eq!(
        titles(&TOTAL.replace("long sum", "validate(orders);\nlong sum"), TOTAL),
        ["A.total makes a call that B.total does not"]
    );
    let flushing = FETCH.replace("pool.release", "connection.flush();\npool.release");
    assert_eq!(titles(&flushing, FETCH), ["A.fetch has a safeguard that B.fetch lacks"]);
    let missed = TOTAL.replace("sum", "net").replace("id(), net", "id(), sum");
    assert_eq!(titles(TOTAL, &missed), ["`sum` became `net` in B.total, but not on line 10"]);
}

#[test]
fn overloads_that_end_differently_are_compared() {
    let start = &TOTAL[..TOTAL.find("        return").unwrap()];
    let later = format!(
        "{start}        executor.submit(new Reply(done, sum)).whenFailed(done::fail).start();\n    }}\n"
    );
    let later = later.replace("long total(", "void total(Callback done, ");
    let both = TOTAL.replace("long sum", "validate(orders);\nlong sum") + &later;
    assert_eq!(titles(&both, FETCH), ["A.total makes a call that its overload does not"]);
}

#[test]
fn renames_logging_and_features_are_no_divergence() {
    assert_eq!(titles(TOTAL, &TOTAL.replace("sum", "net").replace("skipping", "leaving")), [""; 0]);
    assert_eq!(titles(TOTAL, &TOTAL.replace("long sum", "log.debug(\"adding\");\nlong sum")), [""; 0]);
    let feature = TOTAL
        .replace("int limit", "int limit, boolean dry")
        .replace("long sum", "if (dry) return 0;\nlong sum");
    assert_eq!(titles(TOTAL, &feature), [""; 0]);
}

#[test]
fn a_check_that_is_made_another_way_or_cannot_fail_is_no_divergence() {
    let before_sum = |code: &str| TOTAL.replace("long sum", &format!("{code}\nlong sum"));
    assert_eq!(titles(&checked(), &before_sum("Objects.requireNonNull(orders);")), [""; 0]);
    let loop_end = "        return Math";
    let wrapped =
        TOTAL.replace("for (", "if (null != orders) {\nfor (").replace(loop_end, &format!("}}\n{loop_end}"));
    assert_eq!(titles(&checked(), &wrapped), [""; 0]);
    assert_eq!(titles(TOTAL, &wrapped), ["B.total has a check that A.total lacks"]);
    let boxed = before_sum("if (limit == null) return 0;").replace("int limit", "Integer limit");
    assert_eq!(titles(&boxed, TOTAL), [""; 0]);
}

#[test]
fn precautions_within_a_statement_are_found() {
    let lower = |locale: &str| UNQUOTE.replace(".strip()", &format!(".toLowerCase({locale})"));
    assert_eq!(titles(&lower("Locale.ROOT"), &lower("")), ["A.unquote has a safeguard that B.unquote lacks"]);
    let unprotected = FETCH.replace("} finally {\n            pool.release(connection);\n        }", "}");
    let unprotected = unprotected.replace("return content;", "pool.release(connection);\nreturn content;");
    assert_eq!(titles(FETCH, &unprotected), ["A.fetch has a safeguard that B.fetch lacks"]);
}

#[test]
fn names_and_comments_tell_a_fix_from_a_design() {
    let first = |total: &str, unquote: &str| {
        titles(&format!("{total}{unquote}"), &format!("{TOTAL}{UNQUOTE}"))[0][..7].to_owned()
    };
    let guarded = |comment: &str| {
        UNQUOTE.replace(
            "StringBuilder out",
            &format!("{comment}\nif (text == null) return null;\nStringBuilder out"),
        )
    };
    let commented = |comment: &str| checked().replace("if (orders ==", &format!("{comment}\nif (orders =="));
    assert_eq!(first(&commented("// SHOP-1234"), &guarded("")), "A.total");
    assert_eq!(first(&checked(), &guarded("// Fixes a crash.")), "A.unquo");
    assert_eq!(first(&checked(), &guarded("").replace("unquote", "unquoteOrNull")), "A.total");
    assert_eq!(first(&checked().replace("total", "totalOrNull"), &guarded("")), "A.unquo");
}

#[test]
fn a_block_that_unlike_methods_share_is_compared() {
    let [long, short] = sharing_a_block();
    let guarded = short.replace("canvas.setBack", "if (canvas == null) return;\ncanvas.setBack");
    assert_eq!(titles(&long, &short), [""; 0]);
    assert_eq!(titles(&long, &guarded), ["B.banner has a check that A.report lacks"]);
}

#[test]
fn copies_with_any_token_missing_are_compared_without_a_panic() {
    let workspace = Workspace::new();
    let guarded = FETCH
        .replace("byte[] content", "if (stream == null || !ready(address)) throw late; byte[] content")
        .replace("cache.put", "synchronized (cache) { check(cache != null ? a : b); } cache.put");
    let lexemes = twinlens::java::lex(&guarded).lexemes;
    for (at, lexeme) in lexemes.iter().enumerate() {
        let damaged = [&guarded[..lexeme.bytes().start], &guarded[lexeme.bytes().end..]].concat();
        let [damaged, whole] = [&damaged, FETCH].map(|method| method.replace("fetch", &format!("fetch{at}")));
        workspace.write_class(&format!("Damaged{at}.java"), &damaged);
        workspace.write_class(&format!("Whole{at}.java"), &whole);
    }
    assert!(workspace.run(BINARY, &["scan", "--diverged"]).contains("has a check that"));
}

/// Twins that were committed long ago.
fn old_twins() -> Workspace {
    let workspace = Workspace::with_twins();
    workspace.commit("Add twins");
    // Commits of one second cannot be told apart by their times.
    let mut earlier = Command::new("git");
    earlier.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "--quiet",
        "--amend",
        "--no-edit",
    ]);
    earlier.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z");
    assert!(earlier.current_dir(&workspace.root).status().unwrap().success());
    workspace
}

#[test]
fn the_editors_list_says_which_copy_changed_last() {
    let workspace = old_twins();
    let id = |revision| workspace.run("git", &["rev-parse", revision])[..10].to_owned();
    let first = format!("last change: {} Add twins", id("HEAD"));
    let histories = |editor: &mut Editor| {
        let answer = editor.request("twinlens/groups", json!({"diverged": true}));
        [0, 1].map(|side| answer["diverged"][0]["copies"][side]["history"].as_str().unwrap().to_owned())
    };
    let mut editor = workspace.editor();
    editor.hear("twinlens/groupsChanged");
    let b = workspace.open(&mut editor, "B.java");
    editor.replace(&b, TOTAL, &checked());
    assert_eq!(histories(&mut editor), ["the later change: not committed", &first]);
    workspace.write_class("B.java", &checked());
    workspace.commit("Allow no orders");
    editor.hear("twinlens/groupsChanged");
    assert_eq!(histories(&mut editor), [format!("the later change: {} Allow no orders", id("HEAD")), first]);
}

#[test]
fn the_report_shows_the_lines_and_which_copy_changed_last() {
    let workspace = old_twins();
    workspace.write_class("B.java", &checked());
    let lines = || {
        workspace
            .run(BINARY, &["scan", "--diverged"])
            .lines()
            .map(|line| line.trim().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines()[5], "the later change: not committed");
    workspace.commit("Allow no orders");
    let id = |revision| workspace.run("git", &["rev-parse", revision])[..10].to_owned();
    assert_eq!(
        lines()[1..9],
        [
            "B.java:3  B.total(List, int)",
            "3 | if (orders == null) {",
            "4 |     return 0;",
            "5 | }",
            &format!("the later change: {} Allow no orders", id("HEAD")),
            "A.java:3  A.total(List, int)",
            "4 : for (Order order : orders) {",
            &format!("last change: {} Add twins", id("HEAD~")),
        ]
    );
}

#[test]
fn the_editors_list_has_a_filter() {
    let workspace = Workspace::with_twins();
    workspace.write_class("C.java", UNQUOTE);
    workspace.write_class("D.java", UNQUOTE);
    let mut editor = workspace.editor();
    assert_eq!(editor.request("twinlens/groups", json!({"diverged": true}))["diverged"], json!([]));
    let a = workspace.open(&mut editor, "A.java");
    editor.replace(&a, TOTAL, &checked());
    let answer = editor.request("twinlens/groups", json!({"diverged": true}));
    let pair = &answer["diverged"][0];
    assert_eq!(
        (&answer["total"], &pair["title"]),
        (&json!(1), &json!("A.total has a check that B.total lacks"))
    );
    assert_eq!(pair["copies"][0]["code"], "if (orders == null) { return 0; }");
    assert_eq!(pair["copies"][0]["history"], Value::Null, "outside git");
    assert_eq!(pair["copies"][1]["selectionRange"]["start"]["line"], 2);
    let elsewhere = json!({"diverged": true, "uri": workspace.uri("C.java")});
    assert_eq!(editor.request("twinlens/groups", elsewhere)["total"], 0);
}

#[test]
fn a_scan_since_a_revision_reports_drift_until_the_twin_follows() {
    let workspace = Workspace::with_twins();
    workspace.commit("Add twins");
    workspace.git(&["switch", "--create", "fix"]);
    let fixed = TOTAL.replace("> limit", ">= limit");
    workspace.write_class("A.java", &fixed);
    workspace.commit("Include the limit");
    let scan = |more: &[&str]| workspace.run(BINARY, &[&["scan", "--since", "main"], more].concat());
    let message = "The same code in B.total (B.java:5) was not changed";
    assert!(scan(&[]).contains(&format!("A.java:5: drift: {message}")));
    for format in ["sarif", "gitlab"] {
        assert!(scan(&["--format", format]).contains(message), "{format}");
    }
    let report: Value = serde_json::from_str(&scan(&["--format", "json"])).unwrap();
    assert_eq!(
        report["drift"][0]["twins"],
        json!([{"path": "B.java", "method": "B.total(List, int)", "line": 5}])
    );
    let failing = Command::new(BINARY)
        .args(["scan", "--since", "main", "--fail"])
        .current_dir(&workspace.root)
        .output();
    assert_eq!(failing.unwrap().status.code(), Some(0), "a small edit to a known copy fails no build");
    assert!(!scan(&["--fail", "--drift=false"]).contains("drift"));
    workspace.write_class("B.java", &fixed);
    assert!(!scan(&["--fail"]).contains("drift"));
}
