//! What the editor asks. Requests wait until every queued message is read, so that they can be
//! cancelled, and cost nothing once an edit has overtaken them.

use gen_lsp_types::{CodeActionParams, TextDocumentIdentifier, TextDocumentPositionParams, Uri};
use lsp_server::{ErrorCode, Request, RequestId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json};

use super::client::{Answer, Failure};
use super::server::Server;
use super::view::OpenFile;
use super::{actions, commands, hover, lenses, twins};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DocumentParams {
    text_document: TextDocumentIdentifier,
}

impl Server {
    pub(super) fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = if method == "twinlens/groups" {
            match from_value::<Option<_>>(params) {
                Ok(params) => return self.groups.ask(id, params.unwrap_or_default()),
                Err(error) => Err(error.into()),
            }
        } else {
            let is_search =
                method == "workspace/executeCommand" && params["command"] == commands::FIND_SAME_JOB;
            let answer = self.guarded(|server| match is_search {
                true => {
                    let (uri, position) = from_value(params["arguments"].clone())?;
                    server.find_same_job(id.clone(), &uri, position)?;
                    Ok(Value::Null)
                }
                false => server.route(&method, params),
            });
            if is_search && matches!(answer, Some(Ok(_))) {
                return;
            }
            answer.unwrap_or_else(|| Err(Failure::new(ErrorCode::InternalError, "an internal error")))
        };
        self.client.respond(id, answer);
    }

    fn route(&mut self, method: &str, params: Value) -> Answer {
        match method {
            "textDocument/hover" => {
                let params: TextDocumentPositionParams = from_value(params)?;
                Ok(json!(self.read(&params.text_document.uri, |file| hover::hover(file, params.position))))
            }
            "twinlens/twins" => {
                let params: TextDocumentPositionParams = from_value(params)?;
                Ok(json!(self.read(&params.text_document.uri, |file| twins::twins(file, params.position))))
            }
            "textDocument/codeAction" => {
                let params: CodeActionParams = from_value(params)?;
                Ok(self.read(&params.text_document.uri, |file| actions::actions(file, &params)).into())
            }
            "textDocument/codeLens" => {
                let uri = from_value::<DocumentParams>(params)?.text_document.uri;
                let lenses = self.read(&uri, lenses::lenses);
                let answer = json!(lenses);
                self.documents.entry(uri).and_modify(|document| document.lenses = Some(lenses));
                Ok(answer)
            }
            "textDocument/diagnostic" if self.client.capabilities.pulls_diagnostics => {
                let uri = from_value::<DocumentParams>(params)?.text_document.uri;
                self.refresh(&uri);
                let items = self.documents.get(&uri).map_or(&[][..], |document| &document.diagnostics);
                Ok(json!({"kind": "full", "items": items}))
            }
            "workspace/executeCommand" => self.execute(from_value(params)?),
            "initialize" => Err(Failure::new(ErrorCode::InvalidRequest, "already initialised")),
            #[cfg(debug_assertions)]
            "twinlens/panic" => panic!("as asked"),
            _ => Err(Failure::new(ErrorCode::MethodNotFound, format!("unknown method {method}"))),
        }
    }

    /// A feature's answer for an open file, or its empty answer for any other.
    fn read<T: Default + Serialize>(&mut self, uri: &Uri, feature: impl FnOnce(&OpenFile) -> T) -> T {
        self.refresh(uri);
        self.view().open_file(uri).map_or_default(|file| feature(&file))
    }

    pub(super) fn cancel(&mut self, id: RequestId) {
        self.cancel_same_job(&json!(id));
        let queued = self.requests.iter().position(|request| request.id == id);
        if queued.and_then(|at| self.requests.remove(at)).is_some() || self.groups.cancel(&id) {
            self.client.respond(id, Err(Failure::new(ErrorCode::RequestCanceled, "cancelled")));
        }
    }

    /// Fails the waiting requests whose positions refer to a text that an edit has replaced.
    pub(super) fn drop_outdated_requests(&mut self, uri: &Uri) {
        self.requests.retain(|Request { id, params, .. }| {
            let has_place = params.get("position").or(params.get("range")).is_some();
            let is_outdated = has_place && params["textDocument"]["uri"] == uri.0;
            if is_outdated {
                self.client.respond(
                    id.clone(),
                    Err(Failure::new(ErrorCode::ContentModified, "the text has changed")),
                );
            }
            !is_outdated
        });
    }
}
