//! `twinlens compare`.

use serde_json::json;

use crate::fixtures::*;

#[test]
fn tells_renames_from_changes() {
    let folder = Folder::new();
    folder.write("A.java", class("A", &[WRAP, TOTAL].concat()));
    folder.write("B.java", class("B", &edited_total().replace(">= limit", "> limit")));
    let answer = folder.json("compare A.java:25 B.java:2");
    assert_eq!(answer["clone"], true);
    assert_eq!(
        answer["pairs"][0]["renames"],
        json!([["total", "turnover"], ["sum", "amount"], ["seen", "count"]])
    );
    assert_eq!(answer["pairs"][0]["changes"], json!([[">=", ">"], ["", "audit.record(order);"]]));
    let text = folder.run("compare A.java:25 B.java:2").out;
    for part in [
        "Clone: score",
        "   20     3 ~         long sum = 0;",
        "   26       -             if (seen >= limit) {",
        "         16 +             audit.record(order);",
        "jaro_winkler",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn files_are_compared_method_by_method() {
    let folder = Folder::new();
    folder.write("A.java", class("A", &[WRAP, TOTAL].concat()));
    folder.write("B.java", class("B", &[&renamed_total(), WRAP].concat()));
    folder.write("C.java", class("C", FETCH));
    let (same, other) = (folder.json("compare A.java B.java"), folder.json("compare A.java C.java"));
    assert_eq!((&same["clone"], same["pairs"].as_array().unwrap().len()), (&json!(true), 2));
    assert!(other["clone"] == false && other["score"].as_f64().unwrap() < 0.3);
}

#[test]
fn a_line_without_a_method_is_an_error() {
    let ran = Folder::with_clone().run("compare src/A.java:1 src/B.java:2");
    assert_eq!((ran.status, ran.err.as_str()), (2, "twinlens: no method at src/A.java:1\n"));
}

#[test]
fn another_constant_is_a_change_and_no_rename() {
    let folder = Folder::new();
    for (name, mode) in [("A", "HALF_EVEN"), ("B", "HALF_UP")] {
        folder.write(
            &format!("{name}.java"),
            class(name, &TOTAL.replace("sum, 0", &format!("sum, Mode.{mode}"))),
        );
    }
    let pair = &folder.json("compare A.java B.java")["pairs"][0];
    assert_eq!((&pair["renames"], &pair["changes"]), (&json!([]), &json!([["HALF_EVEN", "HALF_UP"]])));
}
