//! `twinlens scan`.

use serde_json::json;

use crate::fixtures::*;

#[test]
fn the_text_report_gives_places_changes_and_a_summary() {
    let ran = Folder::with_clone().run("scan");
    let expected = " 1. 2 copies of A.total, 17 removable lines
    src/A.java:2  A.total(List, int), 17 lines
    src/B.java:2  B.turnover(List, int), 18 lines
      96% similar: adds `audit.record(order);`

1 clone group (2 methods, 17 removable lines) and 0 copied blocks in 2 files (39 lines).
The editor would show 2 diagnostics.
";
    assert_eq!((ran.status, ran.out.as_str(), ran.err.as_str()), (0, expected, ""));
}

#[test]
fn json_follows_the_contract() {
    let report = Folder::with_clone().json("scan src");
    let mut method = report["methods"][1].clone();
    assert!(
        method["twins"][0].as_object_mut().unwrap().remove("probability").unwrap().as_f64().unwrap() > 0.8
    );
    for (field, value) in [
        ("id", json!(1)),
        ("path", json!("src/B.java")),
        ("name", json!("B.turnover(List, int)")),
        ("start_line", json!(2)),
        ("end_line", json!(19)),
        ("diagnostic", json!(true)),
        ("twins", json!([{"id": 0, "similarity": 0.96, "kind": "near-miss"}])),
    ] {
        assert_eq!(method[field], value, "{field}");
    }
    assert_eq!((&report["version"], &report["groups"][0]["members"]), (&json!(1), &json!([0, 1])));
    assert_eq!(report["hidden"], json!({"tests": 0, "overloads": 0, "generated": 0, "suppressed": 0}));
    assert_eq!((&report["fragments"], &report["skipped"]), (&json!([]), &json!([])));
}

#[test]
fn exit_status_tells_findings_from_errors() {
    let folder = Folder::with_clone();
    assert_eq!(
        ["scan", "scan --fail", "scan --fail src/A.java"].map(|arguments| folder.run(arguments).status),
        [0, 1, 0]
    );
    folder.write("docs/notes.txt", "no Java here");
    for (arguments, message) in
        [("scan nowhere", "nowhere: No such file"), ("scan docs", "no Java files in docs")]
    {
        let ran = folder.run(arguments);
        assert!(ran.status == 2 && ran.err.contains(message), "{}", ran.err);
    }
}

#[test]
fn top_shortens_only_the_text() {
    let folder = Folder::with_clone();
    folder.write("C.java", class("C", WRAP));
    folder.write("D.java", class("D", WRAP));
    let text = folder.run("scan --top 1").out;
    assert!(text.contains(" 1. ") && !text.contains(" 2. ") && text.contains("2 clone groups"), "{text}");
    assert_eq!(folder.reported("scan --top 1").len(), 4);
}

#[test]
fn honours_gitignore_in_and_outside_a_repository() {
    let folder = Folder::with_clone();
    folder.write("vendor/C.java", class("C", TOTAL));
    folder.write(".gitignore", "vendor/\n");
    assert_eq!(folder.reported("scan"), ["src/A.java", "src/B.java"]);
    folder.write(".git/info/exclude", "B.java\n");
    assert!(folder.reported("scan src").is_empty());
}

#[test]
fn all_shows_what_is_left_out() {
    let folder = Folder::new();
    folder.write("src/test/java/A.java", class("A", TOTAL));
    folder.write("src/test/java/B.java", class("B", TOTAL));
    assert!(folder.run("scan").out.contains("Left out: 2 test methods. --all shows them."));
    assert!(folder.reported("scan src/test/java").is_empty());
    assert_eq!(folder.reported("scan --all").len(), 2);
}

#[test]
fn a_closed_pipe_ends_the_scan_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::with_clone();
    let output = folder.command("scan").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}
