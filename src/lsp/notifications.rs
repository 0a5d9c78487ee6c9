//! What the editor tells the server: buffers that open, change and close, folders, and cancellations.

use gen_lsp_types::{
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, LanguageKind, PublishDiagnosticsParams, Uri, VersionedTextDocumentIdentifier,
};
use lsp_server::Notification;
use serde::Deserialize;
use serde_json::from_value;

use super::convert::{self, Folder};
use super::document::{ContentChange, Document};
use super::server::Server;
use super::status::Topic;
use crate::workspace::is_java;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChangeParams {
    text_document: VersionedTextDocumentIdentifier,
    content_changes: Vec<ContentChange>,
}

impl Server {
    pub(super) fn notified(
        &mut self,
        Notification { method, mut params }: Notification,
    ) -> serde_json::Result<()> {
        match &*method {
            "initialized" => {
                self.configure();
                self.subscribe_to_configuration();
            }
            "textDocument/didOpen" => self.opened(from_value(params)?),
            "textDocument/didChange" => self.changed(from_value(params)?),
            "textDocument/didSave" => self.saved(from_value(params)?),
            "textDocument/didClose" => self.closed(from_value(params)?),
            "workspace/didChangeConfiguration" => self.configuration_changed(&params["settings"]),
            "workspace/didChangeWorkspaceFolders" => self.folders_changed(from_value(params)?),
            "window/workDoneProgress/cancel" => self.cancel_same_job(&params["token"]),
            "$/cancelRequest" => {
                if let Some(id) = params.get_mut("id").and_then(|id| from_value(id.take()).ok()) {
                    self.cancel(id);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn opened(&mut self, DidOpenTextDocumentParams { text_document: item }: DidOpenTextDocumentParams) {
        let Some(path) = convert::path_of(&item.uri) else { return };
        if item.language_id == LanguageKind::Java || is_java(&path) {
            self.forget(&item.uri);
            self.edits += 1;
            self.analysis.opened(&path, &item.text);
            self.historian.iter().for_each(|historian| historian.open(path.clone()));
            self.documents.insert(item.uri, Document::new(path, item.version, &item.text, self.edits));
            self.end_doubt();
        }
    }

    fn changed(&mut self, params: ChangeParams) {
        let uri = params.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(&uri) else { return };
        self.edits += 1;
        (document.version, document.last_edit) = (params.text_document.version, self.edits);
        for change in params.content_changes {
            if !document.edit(change, self.client.capabilities.encoding) {
                let path = document.path.display();
                let problem =
                    format!("An edit did not fit {path}, so results may be stale until it is opened again.");
                self.status.set_problem(Topic::Sync, Some(problem));
            }
        }
        self.end_doubt();
        self.drop_outdated_requests(&uri);
    }

    /// Withdraws the warning of a lost edit once every buffer that it may concern is closed or sent whole.
    fn end_doubt(&mut self) {
        if !self.documents.values().any(|document| document.doubtful) {
            self.status.set_problem(Topic::Sync, None);
        }
    }

    fn saved(&mut self, params: DidSaveTextDocumentParams) {
        if let (Some(mirror), Some(document)) = (&self.mirror, self.documents.get(&params.text_document.uri))
        {
            mirror.touch(document.path.clone());
        }
    }

    fn closed(&mut self, params: DidCloseTextDocumentParams) {
        self.forget(&params.text_document.uri);
        self.end_doubt();
    }

    fn forget(&mut self, uri: &Uri) {
        let Some(closed) = self.documents.remove(uri) else { return };
        // Through a link, one file can be open under two names.
        match self.documents.values_mut().find(|other| other.path == closed.path) {
            Some(other) => other.unread = true,
            None => {
                self.analysis.close_buffer(&closed.path);
                self.historian.iter().for_each(|historian| historian.close(closed.path.clone()));
            }
        }
        if !closed.diagnostics.is_empty() && !self.client.capabilities.pulls_diagnostics {
            let none = PublishDiagnosticsParams { uri: uri.clone(), version: None, diagnostics: Vec::new() };
            self.client.notify("textDocument/publishDiagnostics", none);
        }
    }

    fn folders_changed(
        &mut self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) {
        for removed in event.removed {
            let path = convert::path_of(&removed.uri);
            let same_name = self.folders.iter().position(|folder| folder.uri == removed.uri);
            let found = same_name
                .or_else(|| self.folders.iter().position(|folder| Some(&folder.path) == path.as_ref()));
            found.map(|at| self.folders.remove(at));
        }
        self.folders.extend(event.added.into_iter().filter_map(|added| Folder::new(added.uri)));
        self.configure();
    }
}
