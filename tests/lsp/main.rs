//! The language server, through the real binary.

mod actions;
mod diagnostics;
mod disk;
mod editor;
mod features;
mod history;
mod java;
mod oracle;
mod settings;
mod survival;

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

    fn warning(&mut self) -> String {
        self.hear("window/showMessage")["message"].as_str().unwrap().to_owned()
    }
}
