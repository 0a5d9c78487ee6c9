//! `twinlens.toml` and the flags that override it.

use crate::fixtures::*;

#[test]
fn globs_choose_files_and_flags_win() {
    let folder = Folder::with_clone();
    folder.write("old/deep/C.java", class("C", TOTAL));
    for (settings, count) in [
        ("", 3),
        ("exclude = ['old']", 2),
        ("exclude = ['**/C.java']", 2),
        ("include = ['src/']", 2),
        ("min-tokens = 500", 0),
    ] {
        folder.write("twinlens.toml", settings);
        assert_eq!(folder.reported("scan").len(), count, "{settings}");
    }
    assert!(folder.reported("scan src").is_empty(), "the file applies in subfolders too");
    assert_eq!(
        folder.reported("scan --min-tokens 40 --exclude B.java --exclude D.java"),
        ["old/deep/C.java", "src/A.java"]
    );
}

#[test]
fn a_bad_setting_gets_its_line_and_a_suggestion() {
    let folder = Folder::with_clone();
    for (settings, message) in [
        (
            "tests = true\r\ntreshold = 0.5",
            "twinlens.toml:2: unknown setting `treshold`; did you mean `threshold`?",
        ),
        (
            "\u{feff}min_tokens = 50",
            "twinlens.toml:1: unknown setting `min_tokens`; did you mean `min-tokens`?",
        ),
        ("\n\ntests = 'yes'", "twinlens.toml:3: invalid type"),
        ("threshold = 80", "threshold must be from 0 to 1, not 80"),
        ("encoding = 'klingon'", "unknown encoding \"klingon\""),
        ("[[accept]]\nmethods = []", "missing field `reason`"),
    ] {
        folder.write("twinlens.toml", settings);
        let ran = folder.run("scan");
        assert!(ran.status == 2 && ran.err.contains(message), "{}", ran.err);
    }
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/twinlens.schema.json");
    let current = Folder::new().run("schema").out;
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        current,
        "run `twinlens schema > twinlens.schema.json`"
    );
}
