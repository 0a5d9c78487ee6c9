//! The baseline as a file: its bytes, its errors, and its life in git.

use crate::fixtures::{FETCH, Folder, TOTAL, WRAP, class};
use crate::repository::assert_refused;

const WRITE: &str = "scan --write-baseline known.json";

/// Users have files like this one. If this fails, their builds will: restore the fingerprints, or add
/// a version and go on reading this one.
#[test]
fn version_1_is_read_and_written_as_it_always_was() {
    let (folder, pinned) = (Folder::new(), include_str!("version-1/baseline.json"));
    for copy in ["one", "two"] {
        folder.write(&format!("{copy}/Syntax.java"), include_str!("version-1/Syntax.java"));
    }
    folder.write("known.json", pinned);
    assert!(!folder.failing("", "").is_empty());
    assert!(folder.failing("", "--baseline known.json").is_empty());
    folder.run(WRITE);
    assert_eq!(folder.read("known.json"), pinned.replace("\r\n", "\n"));
}

#[test]
fn it_does_not_change_with_layout_or_the_order_of_methods() {
    let folder = Folder::repository();
    folder.class("E", &format!("{WRAP}{FETCH}"));
    folder.run(WRITE);
    let before = folder.read("known.json");
    folder.class("E", &format!("\n// Note\n{FETCH}{}", WRAP.replace('\n', " ")));
    folder.run(WRITE);
    assert_eq!(folder.read("known.json"), before);
    assert!(before.lines().filter(|line| line.starts_with('[')).is_sorted());
}

#[test]
fn branches_that_change_neighbouring_files_merge() {
    let folder = Folder::repository();
    folder.run(WRITE);
    folder.commit();
    for (branch, name, members) in [("one", "B", [TOTAL, WRAP]), ("two", "C", [FETCH, WRAP])] {
        folder.git(&format!("checkout -q -b {branch} main"));
        folder.class(name, &members.concat());
        folder.run(WRITE);
        folder.commit();
    }
    folder.git("merge -q --no-edit one");
    let merged = folder.read("known.json");
    assert!(folder.failing("", "--baseline known.json").is_empty());
    folder.run(WRITE);
    assert_eq!(folder.read("known.json"), merged);
}

#[test]
fn files_added_at_the_same_place_merge_by_union() {
    let folder = Folder::repository();
    folder.write(".gitattributes", "known.json merge=union\n");
    folder.run(WRITE);
    folder.commit();
    for name in ["Y", "Z"] {
        folder.git(&format!("checkout -q -b {name} main"));
        folder.class(name, WRAP);
        folder.run(WRITE);
        folder.commit();
    }
    folder.git("merge -q --no-edit Y");
    assert!(folder.failing("", "--baseline known.json").is_empty());
}

#[test]
fn a_damaged_newer_or_missing_one_is_a_clear_error() {
    let folder = Folder::repository();
    assert_refused(folder.run("scan --baseline known.json"), "no such baseline");
    folder.run(WRITE);
    let good = folder.read("known.json");
    let cases = [
        (String::new(), "damaged"),
        ("{}".to_owned(), "damaged"),
        (good[..good.find("[\"src/C").unwrap()].to_owned(), "damaged"),
        (good.replace("\"],", "!\"],"), "no valid fingerprint"),
        (good.replace("[\"src/C", "<<<<<<< HEAD\n[\"src/C"), "merge conflict"),
        (r#"{"version": 2, "methods": 7}"#.to_owned(), "upgrade twinlens"),
    ];
    for (text, words) in cases {
        folder.write("known.json", &text);
        assert_refused(folder.run("scan --baseline known.json --fail"), words);
        let is_newer = words.starts_with("upgrade");
        assert_eq!(folder.run(WRITE).status, if is_newer { 2 } else { 0 });
        assert_eq!(&folder.read("known.json"), if is_newer { &text } else { &good });
    }
    folder.write("known.json", format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert!(folder.failing("", "--baseline known.json").is_empty());
}

#[test]
fn the_setting_is_relative_to_the_root_and_the_flag_to_the_working_directory() {
    let folder = Folder::repository();
    folder.write("twinlens.toml", "baseline = \"config/known.json\"");
    assert_eq!(folder.run_in("src", "scan --write-baseline ../config/known.json").status, 0);
    assert!(folder.failing("src", "").is_empty());
    assert!(folder.failing("src", "--baseline ../config/known.json").is_empty());
    assert_eq!(folder.failing("src", "--baseline="), ["A.java", "B.java"]);
}

#[test]
fn writing_it_for_one_folder_keeps_the_others() {
    let folder = Folder::repository();
    folder.write("lib/E.java", class("E", WRAP));
    folder.run(WRITE);
    let whole = folder.read("known.json");
    folder.run("scan lib --write-baseline known.json");
    assert_eq!(folder.read("known.json"), whole);
}

#[test]
fn reports_say_which_copy_is_new() {
    let folder = Folder::repository();
    folder.run(WRITE);
    assert!(
        folder
            .run("scan --baseline known.json")
            .out
            .starts_with("No new clones since the baseline known.json")
    );
    folder.class("E", WRAP);
    assert!(
        folder.run("scan --baseline known.json").out.contains("src/E.java:2: new: Possible clone of C.wrap")
    );
    let methods = &folder.json("scan --baseline known.json")["methods"];
    let flags =
        |at: usize| ["path", "new", "diagnostic"].map(|field| methods[at][field].to_string()).join(" ");
    assert_eq!([flags(0), flags(1)], ["\"src/C.java\" false false", "\"src/E.java\" true true"]);
}

#[test]
fn writing_it_keeps_what_it_knew_of_a_file_that_cannot_be_read() {
    let folder = Folder::repository();
    folder.run(WRITE);
    let before = folder.read("known.json");
    folder.write("src/B.java", [0; 100]);
    assert_eq!(folder.run(WRITE).status, 2);
    assert_eq!(folder.read("known.json"), before);
}
