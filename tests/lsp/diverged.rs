//! Copies that have drifted apart: in the editor's list, in `scan --diverged` and in `scan --since`.

use std::process::Command;

use serde_json::{Value, json};

use crate::java::{FETCH, TOTAL, UNQUOTE};
use crate::{BINARY, Workspace};

const GUARD: &str = "if (orders == null) {\n            return 0;\n        }\n        ";

fn checked() -> String {
    TOTAL.replace("long sum", &format!("{GUARD}long sum"))
}

fn titles(a: &str, b: &str) -> Vec<String> {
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
    assert_eq!(titles(TOTAL, &missed), ["`sum` became `net` in B.total, but for one place"]);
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
fn the_report_shows_the_lines_and_which_copy_changed_last() {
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
        lines()[1..8],
        [
            "B.java:3  B.total(List, int)",
            "3 | if (orders == null) {",
            "4 |     return 0;",
            "5 | }",
            &format!("the later change: {} Allow no orders", id("HEAD")),
            "A.java:3  A.total(List, int)",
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
