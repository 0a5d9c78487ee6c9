//! `--since`, in the states that a repository can be in.

use crate::fixtures::{FETCH, Folder, TOTAL, WRAP, class};
use crate::repository::assert_refused;

#[test]
fn committed_staged_unstaged_and_untracked_work_all_count() {
    let folder = Folder::repository();
    folder.git("checkout -q -b work");
    folder.class("Committed", WRAP);
    folder.commit();
    folder.class("Staged", WRAP);
    folder.git("add -A");
    folder.class("D", &format!("{FETCH}{WRAP}"));
    folder.write("src/ü n\u{7f}tracked/Loose.java", class("Loose", WRAP));
    let new = ["src/Committed.java", "src/D.java", "src/Staged.java", "src/ü n\u{7f}tracked/Loose.java"];
    assert_eq!(folder.failing("", "--since main"), new);
    assert_eq!(folder.failing("", "--since HEAD"), new[1..]);
}

#[test]
fn it_compares_with_the_merge_base() {
    let folder = Folder::repository();
    folder.git("branch work");
    folder.remove("src/B.java");
    folder.commit();
    folder.git("checkout -q work");
    assert!(folder.failing("", "--since main").is_empty());
}

#[test]
fn from_a_subfolder_its_changes_are_compared_with_the_whole_project() {
    let folder = Folder::repository();
    folder.write("lib/E.java", class("E", WRAP));
    folder.class("F", FETCH);
    assert_eq!(folder.failing("lib", "--since main"), ["E.java"]);
    assert!(
        folder.run_in("lib", "scan --since main").err.contains("1 changed file outside the scanned paths")
    );
    assert_eq!(folder.failing("lib", ".. --since main"), ["E.java", "../src/F.java"]);
}

#[test]
fn it_works_in_a_linked_worktree() {
    let folder = Folder::repository();
    folder.git("worktree add -q -b work linked");
    assert!(folder.failing("linked", "--since main").is_empty());
    folder.write("linked/src/E.java", class("E", TOTAL));
    assert_eq!(folder.failing("linked", "--since main"), ["src/E.java"]);
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch_and_that_is_enough() {
    let folder = Folder::repository();
    folder.git("checkout -q -b work");
    folder.class("E", WRAP);
    folder.commit();
    for (clone, flags) in [("single", ""), ("both", "--no-single-branch")] {
        folder.git(&format!("clone -q --no-local --depth 1 {flags} . {clone}"));
        let ran = folder.run_in(clone, "scan --since origin/main");
        let advice = ran.err.split('`').nth(1).expect(&ran.err).replacen("git", &format!("-C {clone}"), 1);
        assert_refused(ran, "shallow");
        folder.git(&advice);
        assert_eq!(folder.failing(clone, "--since origin/main"), ["src/E.java"]);
    }
    assert_refused(folder.run_in("both", "scan --since main"), "did you mean origin/main?");
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let folder = Folder::with_clone();
    assert_refused(folder.run("scan --since HEAD"), "not in a git repository");
    folder.git("init -q");
    folder.git("add src/A.java");
    assert_eq!(folder.failing("", "--since HEAD"), ["src/A.java", "src/B.java"]);
}

#[test]
fn a_bad_revision_is_an_error() {
    let folder = Folder::repository();
    assert_refused(folder.run("scan --since nowhere"), "no revision nowhere");
    assert_refused(folder.run("scan --since=--all"), "not a revision");
}

#[test]
fn old_versions_are_decoded_like_new_ones() {
    let folder = Folder::repository();
    let utf16 = |text: String| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    folder.write("src/B.java", utf16(class("B", TOTAL)));
    folder.commit();
    folder.write("src/B.java", utf16(class("B", &format!("int field;{TOTAL}"))));
    assert!(folder.failing("", "--since HEAD").is_empty());
}
