//! After any series of edits and changes on disk, the diagnostics are those of a fresh scan.

use std::fs;
use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::java::{FETCH, TOTAL, UNQUOTE, class, sharing_a_block};
use crate::{BINARY, Editor, Workspace, oracle};

const FOLDERS: [&str; 4] = ["src/main", "src/main/deep", "src/test", "lib"];
const SNIPPETS: [&str; 9] =
    ["{", "}", "\n", "\r\n", "/* é😀 */", "/*", "\"", "count++;", "// twinlens:off\n"];

struct History {
    random: Rng,
    workspace: Workspace,
    editor: Editor,
    paths: Vec<String>,
}

#[test]
fn diagnostics_are_those_of_a_fresh_scan() {
    let mut compared = 0;
    for seed in 0..6 {
        let workspace = Workspace::with_twins();
        let paths =
            FOLDERS.iter().flat_map(|folder| ["C", "D", "E"].map(|name| format!("{folder}/{name}.java")));
        let (random, editor) = (Rng::with_seed(seed), workspace.editor());
        let mut history = History { random, workspace, editor, paths: paths.collect() };
        for round in 0..10 {
            (0..15).for_each(|_| history.step());
            compared += history.check(&format!("seed {seed}, round {round}"));
        }
    }
    assert!(compared > 100, "only {compared} diagnostics were compared");
}

impl History {
    fn method(&mut self) -> String {
        let [long, short] = sharing_a_block();
        let method = self.random.choice([TOTAL, UNQUOTE, FETCH, &long, &short]).unwrap();
        match self.random.u8(..4) {
            0 => method.replace("order", "item").replace("text", "source"),
            1 => method.replace("        return", "        check(state);\n        return"),
            _ => method.to_owned(),
        }
    }

    fn step(&mut self) {
        let path = self.random.choice(&self.paths).unwrap().clone();
        let (uri, root) = (self.workspace.uri(&path), self.workspace.root.clone());
        let is_open = self.editor.buffers.contains_key(&uri);
        let text = class("Type", &[&self.method(), &self.method()]);
        let [folder, other] = [(); 2].map(|()| root.join(self.random.choice(FOLDERS).unwrap()));
        match self.random.u8(..20) {
            0..8 if is_open => self.edit(&uri),
            0..8 => self.editor.open(&uri, &fs::read_to_string(root.join(&path)).unwrap_or(text)),
            8..10 if is_open => {
                self.workspace.write(&path, self.editor.text(&uri));
                self.editor.notify("textDocument/didSave", json!({"textDocument": {"uri": uri}}));
            }
            10..12 if is_open => self.editor.close(&uri),
            8..14 => self.workspace.write(&path, &text),
            // These fail where there is nothing to remove or move, which is as good a step as any.
            14 => _ = fs::remove_file(root.join(&path)),
            15 => _ = fs::rename(root.join(&path), root.join(self.random.choice(&self.paths).unwrap())),
            16 => _ = fs::remove_dir_all(folder),
            17 => _ = fs::rename(folder, other),
            18 => self.workspace.write(".gitignore", self.random.choice(["", "lib/", "D.java"]).unwrap()),
            _ => {
                let settings =
                    ["", "tests = true", "exclude = [\"deep\"]", "fragments = false", "min-tokens = 110"];
                self.workspace.write("twinlens.toml", self.random.choice(settings).unwrap());
            }
        }
    }

    fn edit(&mut self, uri: &str) {
        let text = self.editor.text(uri).to_owned();
        // No position lies between a CR and its LF.
        let boundary = |at: usize| text[..text.floor_char_boundary(at)].trim_end_matches('\r').len();
        let start = boundary(self.random.usize(..=text.len()));
        match self.random.u8(..3) {
            0 => self.editor.edit(uri, start..boundary(start + self.random.usize(..60)), ""),
            1 => self.editor.edit(uri, start..start, self.random.choice(SNIPPETS).unwrap()),
            _ => {
                let (end, method) = (text.rfind('}').unwrap_or(0), self.method());
                self.editor.edit(uri, end..end, &method);
            }
        }
    }

    /// Scans a copy in which every buffer is saved, and returns how many diagnostics agreed.
    fn check(&mut self, when: &str) -> usize {
        let copy = Workspace::new();
        oracle::copy_tree(&self.workspace.root, &copy.root);
        for path in &self.paths {
            if let Some((text, _)) = self.editor.buffers.get(&self.workspace.uri(path)) {
                copy.write(path, text);
            }
        }
        let scan = oracle::scan(Path::new(BINARY), &copy.root, &self.workspace.root);
        self.editor.request("twinlens/groups", json!({}));
        let agrees = |editor: &Editor| oracle::disagreements(editor, &scan).is_empty();
        let agreed = self.editor.comes_true(Duration::from_secs(30), agrees);
        assert!(agreed, "{when}:\n{}", oracle::disagreements(&self.editor, &scan).join("\n"));
        self.editor.heard.clear();
        self.editor.diagnostics.values().map(Vec::len).sum()
    }
}
