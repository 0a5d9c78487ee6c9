//! Changes on disk, ignore rules, links and workspace folders.

use std::fs;

use serde_json::json;

use crate::Workspace;
use crate::editor::{initialize_params, uri};
use crate::java::{FETCH, TOTAL, class};

#[test]
fn files_and_folders_are_followed_as_they_come_move_and_go() {
    let workspace = Workspace::with_twins();
    let (mut editor, root) = (workspace.editor(), &workspace.root);
    let a = workspace.open(&mut editor, "A.java");
    editor.until_twin(&a, Some("B.total"));
    workspace.write_class("B.java", FETCH);
    editor.until_twin(&a, None);
    workspace.write_class("new/deep/C.java", TOTAL);
    editor.until_twin(&a, Some("C.total"));
    fs::rename(root.join("new"), root.join("moved")).unwrap();
    editor.until(|editor| json!(editor.diagnostics[&a]).to_string().contains("moved/deep/C.java"));
    workspace.write("moved/deep/C.java", &class("Renamed", &[TOTAL]));
    editor.until_twin(&a, Some("Renamed.total"));
    fs::remove_dir_all(root.join("moved")).unwrap();
    workspace.write_class("moved/deep/D.java", TOTAL);
    editor.until_twin(&a, Some("D.total (D.java:2), 100% similar"));
    fs::remove_file(root.join("moved/deep/D.java")).unwrap();
    editor.until_twin(&a, None);
}

#[test]
fn unsaved_text_wins_over_the_disk_until_it_is_closed() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let [a, b] = ["A.java", "B.java"].map(|path| workspace.open(&mut editor, path));
    workspace.write("B.java", &class("Saved", &[TOTAL]));
    workspace.write_class("Later.java", FETCH);
    editor.until(|editor| editor.status["files"] == 3);
    assert_eq!(editor.messages(&a), ["Possible clone of B.total (B.java:2), 100% similar"]);
    editor.close(&b);
    editor.until_twin(&a, Some("Saved.total"));
}

#[test]
fn an_ignored_excluded_or_hidden_file_is_no_twin_even_while_open() {
    let workspace = Workspace::new();
    workspace.write_class("A.java", TOTAL);
    workspace.write_class("out/B.java", TOTAL);
    workspace.write(".gitignore", "out/\n");
    workspace.write("twinlens.toml", "exclude = [\"legacy\"]\n");
    let mut editor = workspace.editor();
    let [a, _] = ["A.java", "out/B.java"].map(|path| workspace.open(&mut editor, path));
    for unsaved in ["out/new/C.java", "legacy/D.java", ".history/E.java"] {
        editor.open(&workspace.uri(unsaved), &class("Unsaved", &[TOTAL]));
    }
    assert_eq!(editor.messages(&a), [""; 0]);
    workspace.write(".gitignore", "new/\n");
    editor.until_twin(&a, Some("B.total"));
    workspace.write(".gitignore", "out/\n");
    editor.until_twin(&a, None);
}

#[cfg(unix)]
#[test]
fn links_and_overlapping_folders_never_make_a_method_its_own_clone() {
    let workspace = Workspace::new();
    workspace.write_class("src/A.java", TOTAL);
    let (root, link) = (&workspace.root, workspace.root.with_file_name("link"));
    std::os::unix::fs::symlink(root, &link).unwrap();
    std::os::unix::fs::symlink(root.join("src"), root.join("alias")).unwrap();
    std::os::unix::fs::symlink(root, root.join("src/loop")).unwrap();
    let mut editor =
        workspace.editor_with(|params| *params = initialize_params(&[&link, root, &root.join("src")]));
    let names = [uri(&link.join("src/A.java")), workspace.uri("alias/A.java")];
    for a in &names {
        editor.open(a, &workspace.read("src/A.java"));
        assert_eq!(editor.messages(a), [""; 0]);
    }
    editor.close(&names[1]);
    workspace.write_class("B.java", TOTAL);
    editor.until_twin(&names[0], Some("B.total"));
    let twin = &editor.diagnostics[&names[0]][0]["relatedInformation"];
    assert_eq!((&twin[0]["location"]["uri"], twin.get(1)), (&json!(uri(&link.join("B.java"))), None));
}

#[cfg(unix)]
#[test]
fn of_two_buffers_on_one_file_only_the_last_edited_gets_places() {
    let workspace = Workspace::with_twins();
    std::os::unix::fs::symlink(&workspace.root, workspace.root.join("alias")).unwrap();
    let mut editor = workspace.editor();
    let [a, alias] = ["A.java", "alias/A.java"].map(|path| workspace.open(&mut editor, path));
    assert_eq!([&a, &alias].map(|uri| editor.lenses(uri).len()), [1, 1]);
    editor.replace(&alias, "class", "\nclass");
    assert_eq!([&a, &alias].map(|uri| editor.lenses(uri).len()), [0, 1]);
    editor.close(&alias);
    assert_eq!(editor.lenses(&a)[0]["range"]["start"]["line"], 1);
}

#[test]
fn workspace_folders_can_be_added_and_removed() {
    let [first, second] = [Workspace::new(), Workspace::new()];
    first.write_class("A.java", TOTAL);
    second.write_class("B.java", TOTAL);
    let mut editor = first.editor();
    let a = first.open(&mut editor, "A.java");
    let folder = json!([{"uri": uri(&second.root), "name": "second"}]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": folder, "removed": []}}));
    editor.until_twin(&a, Some("B.total"));
    second.write("B.java", &class("Changed", &[TOTAL]));
    editor.until_twin(&a, Some("Changed.total"));
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": folder}}));
    editor.until_twin(&a, None);
}

#[cfg(target_os = "linux")]
#[test]
fn changes_are_found_after_the_system_has_dropped_its_reports() {
    let workspace = Workspace::with_twins();
    let mut editor = workspace.editor();
    let a = workspace.open(&mut editor, "A.java");
    workspace.write("B.java", &class("Watched", &[TOTAL]));
    editor.until_twin(&a, Some("Watched.total"));

    let signal = |name: &str| {
        let command = format!("kill -{name} {}", editor.server.id());
        assert!(std::process::Command::new("sh").args(["-c", &command]).status().unwrap().success());
    };
    let room = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    signal("STOP");
    // Opening a file is an event too. Two take turns, since equal neighbours are merged.
    for name in ["A.java", "B.java"].iter().cycle().take(room.trim().parse::<usize>().unwrap() + 1000) {
        fs::File::open(workspace.root.join(name)).unwrap();
    }
    workspace.write_class("B.java", FETCH);
    workspace.write_class("unseen/C.java", TOTAL);
    signal("CONT");
    editor.until(|editor| editor.shown(&a) == ["Possible clone of C.total (C.java:2), 100% similar"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_path_is_not_utf_8_is_not_its_own_twin() {
    let workspace = Workspace::with_twins();
    let latin = twinlens::workspace::path_from_bytes(b"caf\xe9.java");
    fs::rename(workspace.root.join("B.java"), workspace.root.join(latin)).unwrap();
    let (mut editor, b) = (workspace.editor(), workspace.uri("caf") + "%E9.java");
    let a = workspace.open(&mut editor, "A.java");
    assert_eq!(editor.lenses(&a)[0]["command"]["arguments"][2][0]["uri"], b);
    editor.open(&b, &class("B", &[TOTAL]));
    assert_eq!(editor.messages(&b), ["Possible clone of A.total (A.java:2), 100% similar"]);
}
