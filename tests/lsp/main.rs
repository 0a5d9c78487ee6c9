//! The language server, through the real binary.

mod actions;
mod commits;
mod diagnostics;
mod disk;
mod diverged;
mod drift;
mod editor;
mod features;
mod history;
mod ignored;
mod java;
mod leftovers;
#[path = "../core/loners.rs"]
mod loners;
mod oracle;
mod same_job;
mod settings;
mod survival;
mod typing;
mod unedited;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use editor::{Editor, initialize_params, uri};

const BINARY: &str = env!("CARGO_BIN_EXE_twinlens");

/// A repository in a temporary folder.
struct Workspace {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Workspace {
    fn new() -> Workspace {
        let folder = tempfile::Builder::new().prefix("twinlens").tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("project");
        std::fs::create_dir_all(root.join(".git")).unwrap();
        Workspace { root, _folder: folder }
    }

    /// With `A.java` and `B.java`, which have the same method.
    fn with_twins() -> Workspace {
        let workspace = Workspace::new();
        workspace.write_class("A.java", java::TOTAL);
        workspace.write_class("B.java", java::TOTAL);
        workspace
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        std::fs::write(self.root.join(path), text).unwrap();
    }

    fn write_class(&self, path: &str, method: &str) {
        self.write(path, &java::class(Path::new(path).file_stem().unwrap().to_str().unwrap(), &[method]));
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.root);
        command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn git(&self, arguments: &[&str]) {
        self.run(
            "git",
            &[&["-c", "user.name=Test", "-c", "user.email=test@example.com"], arguments].concat(),
        );
    }

    /// Commits every file. The first commit makes the repository a real one.
    fn commit(&self, subject: &str) {
        if !self.root.join(".git/HEAD").exists() {
            self.git(&["init", "--initial-branch=main"]);
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", subject]);
    }

    fn uri(&self, path: &str) -> String {
        uri(&self.root.join(path))
    }

    /// An editor whose server has indexed the workspace.
    fn editor(&self) -> Editor {
        self.editor_with(|_| {})
    }

    fn editor_with(&self, change_params: impl FnOnce(&mut Value)) -> Editor {
        let mut params = initialize_params(&[&self.root]);
        change_params(&mut params);
        let mut editor = server();
        editor.initialize(params);
        editor.until_ready();
        editor
    }

    /// Opens a file as it is on disk, and returns its URI.
    fn open(&self, editor: &mut Editor, path: &str) -> String {
        editor.open(&self.uri(path), &self.read(path));
        self.uri(path)
    }
}

fn server() -> Editor {
    Editor::spawn(Command::new(BINARY).args(["lsp", "--stdio"]))
}

impl Editor {
    fn shown(&self, uri: &str) -> Vec<&str> {
        let diagnostics = self.diagnostics.get(uri).into_iter().flatten();
        diagnostics.map(|diagnostic| diagnostic["message"].as_str().unwrap()).collect()
    }

    /// The diagnostics once the server has read all that was sent. It publishes before it answers.
    fn messages(&mut self, uri: &str) -> Vec<&str> {
        self.lenses(uri);
        self.shown(uri)
    }

    /// Waits until a file's only diagnostic names `twin`, or until it has none.
    fn until_twin(&mut self, uri: &str, twin: Option<&str>) {
        self.until(|editor| match (&editor.shown(uri)[..], twin) {
            ([message], Some(twin)) => message.contains(twin),
            (messages, _) => messages.is_empty() && twin.is_none(),
        });
    }

    fn replace(&mut self, uri: &str, old: &str, new: &str) {
        let start = self.text(uri).find(old).unwrap();
        self.edit(uri, start..start + old.len(), new);
    }

    /// A request at the first place that reads `needle`.
    fn request_at(&mut self, method: &str, uri: &str, needle: &str) -> Value {
        self.request(method, self.at(uri, self.text(uri).find(needle).unwrap()))
    }

    /// Waits until a file's diagnostics are these, each a code and a severity.
    fn until_rated(&mut self, uri: &str, wanted: &[(&str, u64)]) {
        self.lenses(uri);
        self.until(|editor| {
            let all = editor.diagnostics.get(uri).into_iter().flatten();
            all.map(|own| (own["code"].as_str().unwrap(), own["severity"].as_u64().unwrap()))
                .eq(wanted.iter().copied())
        });
    }

    /// The code action at `needle` whose title starts so.
    fn action(&mut self, uri: &str, needle: &str, title: &str) -> Option<Value> {
        let actions = self.request_at("textDocument/codeAction", uri, needle);
        actions
            .as_array()
            .unwrap()
            .iter()
            .find(|action| action["title"].as_str().unwrap().starts_with(title))
            .cloned()
    }

    /// Applies an action's edits to a buffer in ASCII.
    fn apply(&mut self, uri: &str, action: &Value) {
        for edit in action["edit"]["changes"][uri].as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|end| {
                let [line, column] =
                    ["line", "character"].map(|key| edit["range"][end][key].as_u64().unwrap() as usize);
                self.text(uri).split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
            });
            self.edit(uri, start..end, edit["newText"].as_str().unwrap());
        }
    }

    fn warning(&mut self) -> String {
        self.hear("window/showMessage")["message"].as_str().unwrap().to_owned()
    }
}
