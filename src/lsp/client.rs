//! The editor as the server sees it: what it can do, and the way to send to it.

use std::cell::Cell;
use std::fmt::Display;
use std::rc::Rc;

use gen_lsp_types::{MessageType, ShowMessageParams};
use lsp_server::{ErrorCode, RequestId};
use serde::Serialize;
use serde_json::{Value, json};

use super::capabilities::Capabilities;
use super::transport::Writer;
use crate::report::printable;

/// Why a request has no result.
pub struct Failure {
    code: ErrorCode,
    message: String,
}

pub type Answer = Result<Value, Failure>;

impl Failure {
    pub fn new(code: ErrorCode, message: impl Display) -> Failure {
        Failure { code, message: inert(&message.to_string()) }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Failure {
        Failure::new(ErrorCode::InvalidParams, error)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Failure {
        Failure::new(ErrorCode::RequestFailed, format!("{error:#}"))
    }
}

#[derive(Clone)]
pub struct Client {
    pub capabilities: Capabilities,
    writer: Writer,
    last_request: Rc<Cell<i32>>,
}

impl Client {
    pub fn new(writer: Writer) -> Client {
        Client { capabilities: Capabilities::default(), writer, last_request: Rc::default() }
    }

    pub fn respond(&self, id: RequestId, answer: Answer) {
        self.respond_to(json!(id), answer);
    }

    /// Answers a message whose id could not be read.
    pub fn reject_malformed(&self, reason: &str) {
        self.respond_to(Value::Null, Err(Failure::new(ErrorCode::ParseError, reason)));
    }

    fn respond_to(&self, id: Value, answer: Answer) {
        let outcome = match answer {
            Ok(result) => ("result", result),
            Err(Failure { code, message }) => ("error", json!({"code": code as i32, "message": message})),
        };
        self.writer.send(Value::from_iter([("id", id), outcome]));
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.writer.send(call(method, params));
    }

    pub fn request(&self, method: &str, params: impl Serialize) -> RequestId {
        self.last_request.update(|id| id.wrapping_add(1));
        let mut request = call(method, params);
        request["id"] = self.last_request.get().into();
        self.writer.send(request);
        self.last_request.get().into()
    }

    pub fn show(&self, kind: MessageType, message: &str) {
        let message = format!("twinlens: {}", inert(message));
        self.notify("window/showMessage", ShowMessageParams { kind, message });
    }

    pub fn log(&self, message: &str) {
        self.notify(
            "window/logMessage",
            json!({"type": MessageType::Warning, "message": printable(message)}),
        );
    }

    pub fn close(&self) {
        self.writer.close();
    }
}

/// Users' text for a pop-up. In one, VS Code makes a link of `[label](command:name)`.
fn inert(message: &str) -> String {
    printable(message).replace("](", "] (")
}

/// JSON-RPC has no null parameters: they are left out.
fn call(method: &str, params: impl Serialize) -> Value {
    let params = Some(json!(params)).filter(|params| !params.is_null());
    Value::from_iter([("method", method.into())].into_iter().chain(params.map(|params| ("params", params))))
}
