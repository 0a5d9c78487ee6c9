//! What the editor can do, and what the server offers in return.

use serde_json::{Value, json};

use super::commands;
use super::convert::Encoding;

#[derive(Clone, Copy, Default)]
pub struct Capabilities {
    pub encoding: Encoding,
    /// Only for an editor that takes no pushed diagnostics. Pushing needs no round trip when an edit
    /// in one file changes the diagnostics of another, and Neovim 0.11 cannot be told to pull again.
    pub pulls_diagnostics: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_lenses: bool,
    pub markdown: bool,
    pub action_literals: bool,
    pub progress: bool,
    pub gives_configuration: bool,
    pub registers_configuration: bool,
    pub shows_twins: bool,
    pub compares: bool,
    pub shows_same_job: bool,
    pub status: bool,
    /// Whether a hover has the diagnostics of its place above it.
    pub diagnostics_in_hover: bool,
}

impl Capabilities {
    /// Read field by field, so that one of an unexpected shape costs only its own feature.
    pub fn of(client: &Value) -> Capabilities {
        let get = |pointer: &str| client.pointer(pointer).unwrap_or(&Value::Null);
        let is_set = |pointer: &str| get(pointer) == true;
        let lists = |pointer: &str, item: &str| {
            get(pointer).as_array().is_some_and(|list| list.contains(&item.into()))
        };
        Capabilities {
            encoding: if lists("/general/positionEncodings", "utf-8") {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            pulls_diagnostics: !get("/textDocument/diagnostic").is_null()
                && get("/textDocument/publishDiagnostics").is_null(),
            refreshes_diagnostics: is_set("/workspace/diagnostics/refreshSupport"),
            refreshes_lenses: is_set("/workspace/codeLens/refreshSupport"),
            markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            action_literals: !get("/textDocument/codeAction/codeActionLiteralSupport").is_null(),
            progress: is_set("/window/workDoneProgress"),
            gives_configuration: is_set("/workspace/configuration"),
            registers_configuration: is_set("/workspace/didChangeConfiguration/dynamicRegistration"),
            shows_twins: lists("/experimental/twinlens/commands", commands::SHOW_TWINS),
            compares: lists("/experimental/twinlens/commands", commands::COMPARE),
            shows_same_job: lists("/experimental/twinlens/commands", commands::SHOW_SAME_JOB),
            status: is_set("/experimental/twinlens/status"),
            diagnostics_in_hover: is_set("/experimental/twinlens/diagnosticsInHover"),
        }
    }

    /// The result of `initialize`.
    pub fn answer(&self) -> Value {
        let mut offered = json!({
            "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": {"openClose": true, "change": gen_lsp_types::TextDocumentSyncKind::Incremental, "save": true},
            "hoverProvider": true,
            "codeLensProvider": {"resolveProvider": false},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "executeCommandProvider": {"commands": commands::SERVER_COMMANDS},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        });
        if self.pulls_diagnostics {
            offered["diagnosticProvider"] =
                json!({"interFileDependencies": true, "workspaceDiagnostics": false});
        }
        json!({"capabilities": offered, "serverInfo": {"name": "twinlens", "version": env!("CARGO_PKG_VERSION")}})
    }
}
